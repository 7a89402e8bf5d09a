//! Ray ports that admit plaintext, other profiles, or every logged-in user.

use super::example;
use crate::access::Deployed;
use crate::access::Ports;
use crate::access::callers::{Caller, STRANGER, Witness};
use crate::access::foreign::ForeignAccounts;
use crate::access::{Pods, PortGroup, Purpose};
use crate::cluster::kubeflow::{OPEN_PATHS, USER_HEADER};
use crate::config::EDITOR;
use crate::istio::{Action, Attribute, Author, Ground, Policy, Rule, Verdict};
use crate::krm::{Code, Place, Severity, Step};
use crate::ray::INJECT;

pub struct Opening {
    pub code: Code,
    pub place: Place,
    pub message: String,
}

/// One way in, with all the ports on which it has the same meaning.
struct Found<'v, 's> {
    code: Code,
    class: Class,
    pods: &'v Pods<'s>,
    caller: Caller,
    witness: Witness<'s>,
    ports: Ports,
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Plaintext,
    AnyNamespace,
    NamedNamespace,
    AnyUser,
}

pub fn of(deployed: &Deployed) -> Vec<Opening> {
    let mut found = Vec::new();
    for (pods, port_groups) in deployed.groups.iter().filter(|_| deployed.inventory.installation.has_mesh()) {
        let mut note = |class, caller: &Caller, port_group: &PortGroup, witness| {
            note(&mut found, deployed, class, pods, caller, port_group, witness);
        };
        // Where no rule is needed everyone gets in, and the widest caller stands for all.
        let anyone = candidates(deployed, &Rule::default());
        for port_group in port_groups {
            let witness = |(class, caller): &(Class, Caller)| {
                Some((
                    *class,
                    caller.clone(),
                    caller.unguarded_witness(pods, &deployed.inventory.installation.trust, port_group.sample)?,
                ))
            };
            if let Some((class, caller, witness)) = anyone.iter().find_map(witness) {
                note(class, &caller, port_group, witness);
            }
        }
        for policy in pods.policies().filter(|policy| policy.enforces(Action::Allow)) {
            for (index, rule) in policy.rules.iter().enumerate() {
                for (class, caller) in candidates(deployed, rule) {
                    for port_group in port_groups {
                        if let Some(witness) = caller.witness_by(pods, port_group.sample, policy, index) {
                            note(class, &caller, port_group, witness);
                        }
                    }
                }
            }
        }
    }
    let mut openings: Vec<_> = found.into_iter().map(|found| describe(deployed, found)).collect();
    // Beside a way to run code, the metrics that the same rule opens are noise.
    let grave: Vec<_> = openings.iter().filter(|o| o.code != Code::MetricsOpen).map(|o| o.place.clone()).collect();
    openings.retain(|opening| opening.code != Code::MetricsOpen || !grave.contains(&opening.place));
    openings
}

/// The callers to try on `rule`, the widest first.
fn candidates(deployed: &Deployed, rule: &Rule) -> Vec<(Class, Caller)> {
    let ForeignAccounts { unnamed, mut named } = ForeignAccounts::of(rule, deployed.namespace);
    // One account of another namespace is how an operator, a controller or a scraper is admitted.
    named.retain(|account| account.name == EDITOR || deployed.inventory.policies().is_profile(&account.namespace));
    let unnamed = unnamed.into_iter().map(|account| (Class::AnyNamespace, Caller::of(account)));
    let named = named.into_iter().map(|account| (Class::NamedNamespace, Caller::of(account)));
    // A pattern such as `*@example.com` is every user of a company.
    let header = Attribute::Header(USER_HEADER.into());
    let patterns = rule.wants(&header).filter(|user| user.contains('*')).map(|user| user.replace('*', "stranger"));
    let users =
        [STRANGER.into()].into_iter().chain(patterns).filter(|_| deployed.inventory.installation.kubeflow.is_some());
    let users = users.map(|user| (Class::AnyUser, Caller::user(&user)));
    [(Class::Plaintext, Caller::default())].into_iter().chain(unnamed).chain(named).chain(users).collect()
}

fn note<'v, 's>(
    found: &mut Vec<Found<'v, 's>>,
    deployed: &Deployed,
    class: Class,
    pods: &'v Pods<'s>,
    caller: &Caller,
    port_group: &PortGroup,
    witness: Witness<'s>,
) {
    let code = severity(deployed, class, caller, port_group, &witness);
    let is_mild = code.severity() != Severity::Error;
    let same_ground = |other: &Ground| match (other, &witness.decision.ground) {
        (Ground::Rule(a, i), Ground::Rule(b, j)) => std::ptr::eq(*a, *b) && i == j,
        (Ground::NoSidecar(a), Ground::NoSidecar(b)) => a == b,
        (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
    };
    let same = |other: &&mut Found| {
        other.code == code && (is_mild || other.class == class) && same_ground(&other.witness.decision.ground)
    };
    match found.iter_mut().find(same) {
        Some(earlier) => earlier.ports.merge(&port_group.ports),
        None => {
            found.push(Found { code, class, pods, caller: caller.clone(), witness, ports: port_group.ports.clone() });
        }
    }
}

fn severity(deployed: &Deployed, class: Class, caller: &Caller, port_group: &PortGroup, witness: &Witness) -> Code {
    let policy = match witness.decision.ground {
        Ground::Rule(policy, _) => Some(policy),
        _ => None,
    };
    let author = policy.map_or(Author::User, |policy| policy.author);
    let is_profile = || {
        let named_editor = policy.into_iter().flat_map(Policy::clauses).flat_map(|clause| &clause.values);
        caller.account.as_ref().is_some_and(|account| {
            let spellings = [account.principal(), account.to_string()];
            deployed.inventory.policies().is_profile(&account.namespace)
                || named_editor.into_iter().any(|value| spellings.contains(value))
        })
    };
    match class {
        _ if witness.is_probe() && author == Author::Kubeflow && port_group.purpose == Purpose::Serve => {
            Code::KubeflowPathsOnServe
        }
        _ if witness.is_probe() && author == Author::Kubeflow => Code::KubeflowPaths,
        _ if witness.is_probe() || port_group.purpose == Purpose::Metrics => Code::MetricsOpen,
        _ if witness.decision.verdict == Verdict::Conditional => Code::OpenOnCondition,
        Class::AnyUser if deployed.token_guards(port_group.purpose) => Code::OpenOnCondition,
        Class::AnyUser => Code::OpenToUsers,
        Class::Plaintext => Code::OpenToPlaintext,
        // In raygate's policy a name is one that the RayAccess lists. By hand, it is mostly left from a copy.
        Class::NamedNamespace if author == Author::Raygate || !is_profile() => Code::NamedGrant,
        Class::AnyNamespace | Class::NamedNamespace => Code::OpenToProfiles,
    }
}

fn describe(deployed: &Deployed, Found { code, class, pods, caller, witness, ports }: Found) -> Opening {
    let (workload, ground) = (&deployed.workload.subject, witness.decision.ground.clone());
    let who = match (class, &caller.account) {
        (Class::NamedNamespace, Some(account)) => format!("callers of the namespace {}", account.namespace),
        (Class::Plaintext, _) => "plaintext callers".into(),
        (Class::AnyUser, _) => "every logged-in user".into(),
        _ => "callers of other namespaces".into(),
    };
    let render = "Run the manifests through raygate";
    let (place, cause, fix) = match &ground {
        Ground::Rule(policy, index) => {
            let fix = match class {
                _ if class == Class::Plaintext || policy.rules[*index].from.is_empty() => {
                    "Give the rule a `from` that names who may call"
                }
                Class::AnyUser => "Do not admit the gateway's account: the profile's own policy admits its members",
                _ => "Write `serviceAccounts: [NAME]`, which means this namespace's account alone",
            };
            (policy.rule_place(*index), "this rule admits", fix)
        }
        Ground::NoSidecar(place) if place.field.0.last() == Some(&Step::Key(INJECT.into())) => {
            ((**place).clone(), "these pods get no sidecar, which admits", "Set this label to \"true\"")
        }
        Ground::NoSidecar(place) => ((**place).clone(), "this keeps the sidecar out, which admits", "Remove it"),
        _ => (workload.field(&pods.group.field), "no ALLOW policy selects these pods, which admits", render),
    };
    let paths = OPEN_PATHS.join(", ");
    let target = format!("{workload} on {ports}");
    let text = match code {
        Code::KubeflowPaths | Code::KubeflowPathsOnServe => {
            let serve = if code == Code::KubeflowPaths { "" } else { ", where the Serve application answers them" };
            let (who, fix) = match class {
                Class::Plaintext => ("anyone", "`access.isolation: strict` closes them to all but the gateway's users"),
                _ => (who.as_str(), "Only a DENY policy of your own closes them"),
            };
            format!("Kubeflow's own policy opens {paths} to {who}, on {ports}{serve}. {fix}")
        }
        Code::MetricsOpen => format!("{cause} {who} to the metrics or health checks of {target}. {fix}"),
        Code::OpenOnCondition => {
            let condition = witness.decision.condition.as_deref().unwrap_or("Ray's token");
            format!(
                "{cause} {who} to {target}, depending on {condition}. Make sure that this keeps out all but those who \
                 may run code"
            )
        }
        Code::NamedGrant => format!("{cause} {who} to {target}. Remove the grant unless they all may run code there"),
        _ => format!("{cause} {who} to {target}, where they can run code. {fix}"),
    };
    let standing = matches!(code, Code::KubeflowPaths | Code::KubeflowPathsOnServe);
    let example = example(deployed, pods, &caller, witness.request.port, Some(&witness));
    Opening { code, place: if standing { workload.at("") } else { place }, message: format!("{text}. {example}") }
}
