//! Reports what plaintext callers, other profiles and every logged-in user can do to a workload.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use crate::access::{Ability, AuditedWorkload, CallerKind, Opening, Pods, Purpose, TooComplex};
use crate::audit::example;
use crate::cluster::AUTHORIZATION;
use crate::cluster::kubeflow::OPEN_PATHS;
use crate::config::{Account, EDITOR};
use crate::istio::{Action, Author, Clause, DecidedBy, Policy};
use crate::krm::{Place, Step};
use crate::ray::{DATAPLANE_MODE, INJECT};
use crate::report::{Code, Report, Severity};

/// Openings with one code and cause. They are reported once, with the most severe ability and the ports of all.
struct GroupedFinding<'d, 's> {
    code: Code,
    place: Place,
    opening: Opening<'d, 's>,
    /// The admitted namespaces and accounts, if the finding is about named callers.
    named: BTreeSet<String>,
}

pub fn check(audited: &AuditedWorkload, report: &mut Report) -> Result<(), TooComplex> {
    let (mut found, mut positions) = (Vec::<GroupedFinding>::new(), HashMap::new());
    for mut opening in audited.openings()? {
        let Some(code) = code(audited, &opening) else { continue };
        let named = match &opening.caller_kind {
            CallerKind::Namespace(namespace) => Some(format!("callers of the namespace {namespace}")),
            CallerKind::Account(account) => Some(account.to_string()),
            _ => None,
        };
        let is_standing = matches!(code, Code::KubeflowPaths | Code::KubeflowPathsOnServe);
        let place = if is_standing {
            audited.workload.subject.at("")
        } else {
            place_of(audited, opening.pods, opening.decided_by)
        };
        // One field may remove the sidecar from several groups of pods, and is reported once. A missing policy has a
        // different place in each group, so its key has no place.
        let own = (matches!(
            opening.decided_by,
            DecidedBy::Rule(..) | DecidedBy::NetworkRule(_) | DecidedBy::NoSidecar(_) | DecidedBy::OpenWaypoint(_)
        ))
        .then(|| place.clone());
        let key = (code, own, code.severity() == Severity::Error && named.is_some());
        let position = *positions.entry(key).or_insert(found.len());
        let Some(earlier) = found.get_mut(position) else {
            found.push(GroupedFinding { code, place, opening, named: named.into_iter().collect() });
            continue;
        };
        earlier.opening.ports.merge(&opening.ports);
        if !earlier.named.is_empty() {
            earlier.named.extend(named);
        }
        if opening.ability < earlier.opening.ability {
            opening.ports = std::mem::take(&mut earlier.opening.ports);
            earlier.opening = opening;
        }
    }
    // If a rule lets callers run code, its lesser openings are noise.
    // Without a rule, only the widest caller is reported.
    let mut gravest: HashMap<Place, (Ability, Severity)> = HashMap::new();
    for GroupedFinding { code, place, opening, .. } in &found {
        let known = gravest.entry(place.clone()).or_insert((opening.ability, code.severity()));
        *known = (known.0.min(opening.ability), known.1.max(code.severity()));
    }
    let mut told = None;
    for found in found {
        let (ability, severity) = gravest[&found.place];
        let is_noise = match (found.opening.decided_by, found.code) {
            (_, Code::MetricsOpen | Code::DashboardReadable) if ability < found.opening.ability => true,
            (DecidedBy::Rule(..) | DecidedBy::NetworkRule(_), _) => false,
            _ => found.code.severity() < severity || told.replace(found.place.clone()).as_ref() == Some(&found.place),
        };
        if !is_noise {
            report.add(found.code, &found.place, message(audited, &found));
        }
    }
    Ok(())
}

/// Whether `account` is the operator's or a proxy's. A policy admits those as single accounts of other namespaces.
fn is_part_of_the_platform(audited: &AuditedWorkload, account: &Account) -> bool {
    let proxies = audited.destinations.iter().filter_map(|route| route.account(audited));
    proxies.chain(audited.installation.operator.clone()).any(|known| known == *account)
}

fn is_generated_network_policy(audited: &AuditedWorkload, Place { subject, .. }: &Place) -> bool {
    let objects = &audited.inventory.objects;
    let policy = objects.find("networking.k8s.io", &subject.kind, subject.namespace.as_deref(), &subject.name);
    policy.is_some_and(crate::k8s::Object::claims_to_be_generated)
}

/// Whether `namespace` is probably admitted for a scraper, a client of Serve, a proxy or the operator. A NetworkPolicy
/// can admit those only by their namespace.
fn is_intended_namespace(audited: &AuditedWorkload, namespace: &str, opening: &Opening, author: Author) -> bool {
    let mut routes = audited.destinations.iter().filter(|route| route.purpose == Some(opening.purpose));
    let has_operator = audited.installation.operator.as_ref().is_some_and(|account| account.namespace == namespace);
    matches!(opening.purpose, Purpose::Metrics | Purpose::Serve)
        || (opening.purpose == Purpose::Dashboard && has_operator)
        || routes.any(|route| {
            // Only the RayAccess knows where a controller runs if that is not its usual namespace.
            route.account(audited).is_some_and(|account| account.namespace == namespace)
                || (author == Author::Raygate && !audited.inventory.policies().is_profile(namespace))
        })
}

fn denies_kubeflow_open_paths(policy: &Policy) -> bool {
    let names_them = |clause: &Clause| OPEN_PATHS.iter().all(|path| clause.values.iter().any(|value| value == path));
    policy.author == Author::Raygate && policy.enforces(Action::Deny) && policy.clauses().any(names_them)
}

/// Returns the code under which `opening` is reported, or `None` if it is intended or reported elsewhere.
fn code(audited: &AuditedWorkload, opening: &Opening) -> Option<Code> {
    let author = match opening.decided_by {
        // A NetworkPolicy sees no identity, so the finding about plaintext callers covers this opening too.
        DecidedBy::NetworkRule(_) if opening.caller_kind == CallerKind::AnyNamespace => return None,
        DecidedBy::Rule(policy, _) => policy.author,
        DecidedBy::NetworkRule(rule) if is_generated_network_policy(audited, rule) => Author::Raygate,
        // `network::unguarded` reports pods that have neither a mesh nor a NetworkPolicy.
        DecidedBy::NoMesh => return None,
        // Whoever may not list the cluster's policies sees none at the waypoint.
        DecidedBy::OpenWaypoint(_)
            if audited.inventory.live_cluster.is_some_and(|it| it.lacks(AUTHORIZATION, audited.namespace)) =>
        {
            return None;
        }
        _ => Author::User,
    };
    if let (DecidedBy::NetworkRule(_), CallerKind::Namespace(namespace)) = (opening.decided_by, &opening.caller_kind)
        && is_intended_namespace(audited, namespace, opening, author)
    {
        return None;
    }

    let is_profile = |namespace| audited.inventory.policies().is_profile(namespace);
    let is_listed = author == Author::Kubeflow || (author == Author::Raygate && audited.inventory.trusts_annotations);
    let of_a_profile = match &opening.caller_kind {
        CallerKind::Namespace(namespace) => is_profile(namespace),
        CallerKind::Account(account) if account.name == EDITOR || is_profile(&account.namespace) => true,
        // Naming a scraper, a client of Serve or an account that a RayAccess lists is intended.
        CallerKind::Account(_) if is_listed || opening.ability > Ability::Manage => return None,
        CallerKind::Account(account) if is_part_of_the_platform(audited, account) => return None,
        _ => false,
    };
    Some(match (opening.ability, &opening.caller_kind) {
        // raygate's DENY leaves open only the metrics and what the RayAccess grants.
        (Ability::Health | Ability::Metrics, _)
            if author == Author::Kubeflow && opening.pods.policies().any(denies_kubeflow_open_paths) =>
        {
            return None;
        }
        (Ability::Health | Ability::Metrics, _) if author == Author::Kubeflow => match opening.purpose {
            Purpose::Serve if audited.shows_serve() => Code::KubeflowPathsOnServe,
            _ => Code::KubeflowPaths,
        },
        // This is a scraper that a RayAccess names by its addresses.
        (Ability::Metrics, _) if author == Author::Raygate && !opening.conditions.is_empty() => return None,
        (Ability::Health | Ability::Metrics, _) => Code::MetricsOpen,
        (Ability::View, _) => Code::DashboardReadable,
        _ if !opening.conditions.is_empty() => Code::OpenOnCondition,
        (_, CallerKind::Plaintext) => Code::OpenToPlaintext,
        (_, CallerKind::AnyUser) => Code::OpenToUsers,
        (_, CallerKind::AnyNamespace) => Code::OpenToProfiles,
        // A name in raygate's policy comes from the RayAccess. In a hand-written policy it is mostly left from a copy.
        _ if of_a_profile && author != Author::Raygate => Code::OpenToProfiles,
        _ => Code::NamedGrant,
    })
}

/// Returns the place that a finding points to when `pods` admit a caller because of `decided_by`.
pub(super) fn place_of(audited: &AuditedWorkload, pods: &Pods, decided_by: &DecidedBy) -> Place {
    match decided_by {
        DecidedBy::Rule(policy, index) => policy.rule_place(*index),
        DecidedBy::NoSidecar(place) | DecidedBy::OpenWaypoint(place) => (**place).clone(),
        DecidedBy::NetworkRule(place) => (*place).clone(),
        _ => audited.workload.at(&pods.group.field),
    }
}

/// Returns the start of a sentence that says what admits the callers, such as "this rule admits", and then the fix.
fn cause_and_fix(opening: &Opening) -> (&'static str, &'static str) {
    match opening.decided_by {
        DecidedBy::Rule(policy, index) => {
            let fix = match opening.caller_kind {
                _ if opening.caller_kind == CallerKind::Plaintext || policy.rules[*index].from.is_empty() => {
                    "Give the rule a `from` that names who may call"
                }
                CallerKind::AnyUser => {
                    "Do not admit the gateway's account: the profile's own policy admits its members"
                }
                _ => "Write `serviceAccounts: [NAME]`, which means this namespace's account alone",
            };
            ("this rule admits", fix)
        }
        DecidedBy::OpenWaypoint(_) => (
            "the pods admit a waypoint that has no ALLOW policy, which admits",
            "Attach one with `targetRefs`: no other policy holds at a waypoint, not even the mesh-wide one",
        ),
        DecidedBy::NoSidecar(place)
            if opening.pods.is_ambient() || place.field.0.last() == Some(&Step::Key(DATAPLANE_MODE.into())) =>
        {
            ("this keeps ztunnel out, which admits", "Remove it")
        }
        DecidedBy::NoSidecar(place) if place.field.0.last() == Some(&Step::Key(INJECT.into())) => {
            ("these pods get no sidecar, which admits", "Set this label to \"true\"")
        }
        DecidedBy::NetworkRule(_) => {
            ("this rule admits", "Name the namespaces and the ports that need it, and no others")
        }
        DecidedBy::NoSidecar(_) if opening.pods.group.pod.is_direct() => (
            "this keeps the sidecar out, and no NetworkPolicy selects the pods, which admits",
            "Apply the NetworkPolicy that raygate makes under `mesh.mode: direct`",
        ),
        DecidedBy::NoSidecar(_) if opening.pods.group.pod.has_sidecar == Some(false) => (
            "a pod of this group runs with no sidecar, which admits",
            "See that no label keeps it out, and delete the pod",
        ),
        DecidedBy::NoSidecar(_) => ("this keeps the sidecar out, which admits", "Remove it"),
        _ => ("no ALLOW policy selects these pods, which admits", "Run the manifests through raygate"),
    }
}

fn message(audited: &AuditedWorkload, GroupedFinding { code, opening, named, .. }: &GroupedFinding) -> String {
    const MOST_NAMES: usize = 5;
    let Opening { ports, caller_kind, ability, conditions, .. } = opening;
    let who = match caller_kind {
        CallerKind::Plaintext => "plaintext callers".into(),
        CallerKind::AnyNamespace => "callers of other namespaces".into(),
        CallerKind::AnyUser => "every logged-in user".into(),
        CallerKind::Namespace(_) | CallerKind::Account(_) => {
            let more = (named.len() > MOST_NAMES).then(|| format!("{} more", named.len() - MOST_NAMES));
            named.iter().take(MOST_NAMES).cloned().chain(more).join(" and ")
        }
    };
    let (cause, fix) = cause_and_fix(opening);
    let by_hand = "Give these pods a policy that admits only those who may";
    let fix = if fix.starts_with("Run the manifests") && !audited.workload.has_kuberay() { by_hand } else { fix };
    let target = format!("{} on {ports}", audited.workload.subject);
    let condition = conditions.iter().map(String::as_str).join(" and ");
    let condition = if condition.is_empty() { condition } else { format!(", depending on {condition}") };
    let deed = match ability {
        Ability::Serve => "call the Serve applications",
        Ability::Manage => "do more than read",
        _ => "run code",
    };
    let text = match code {
        Code::KubeflowPaths | Code::KubeflowPathsOnServe => {
            let serve = if *code == Code::KubeflowPaths { "" } else { ", where the Serve application answers them" };
            let who = if *caller_kind == CallerKind::Plaintext { "anyone" } else { &who };
            let fix = if audited.workload.has_kuberay() {
                "Run the manifests through raygate, which closes them"
            } else {
                "A DENY closes them"
            };
            format!("Kubeflow's own policy opens {} to {who}, on {ports}{serve}. {fix}", OPEN_PATHS.join(", "))
        }
        Code::MetricsOpen => format!("{cause} {who} to the metrics or health checks of {target}. {fix}"),
        Code::DashboardReadable => format!(
            "{cause} {who} to {target}{condition}, where they can read the dashboard. Jobs and actors show their \
             runtime_env there, which often holds secrets. {fix}"
        ),
        Code::OpenOnCondition => {
            format!("{cause} {who} to {target}{condition}. Make sure that this keeps out all but those who may {deed}")
        }
        Code::NamedGrant => format!("{cause} {who} to {target}. Remove the grant unless they all may {deed} there"),
        _ => format!("{cause} {who} to {target}, where they can {deed}. {fix}"),
    };
    format!("{text}. {}", example(audited, opening.pods.name(), &opening.witness(&audited.installation.trust)))
}
