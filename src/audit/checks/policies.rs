//! Reports mistakes in how an AuthorizationPolicy is written, most of which Istio accepts without a warning.

use std::collections::{HashMap, HashSet};

use super::Reached;
use super::stale::Generated;
use crate::access::OTHER_PROFILE;
use crate::cluster::kubeflow::OPEN_PATHS;
use crate::cluster::{Inventory, has_ray_label};
use crate::config::{EDITOR, literal_part};
use crate::gateways::Entrances;
use crate::istio::{Action, Attribute, Author, Clause, Policy, Rule};
use crate::k8s::core::Service;
use crate::krm::{Labels, selects};
use crate::ray::Workload;
use crate::report::{Code, Report};

pub(super) fn check(
    inventory: &Inventory,
    entrances: &Entrances,
    reached: &Reached,
    generated: &Generated,
    report: &mut Report,
) {
    let with_ray: HashSet<_> = inventory.workloads.iter().map(|workload| workload.namespace.as_deref()).collect();
    let others = std::cell::LazyCell::new(|| other_pods(inventory, entrances));
    for policy in &inventory.policies().authorization.all {
        // Only the policies that may concern Ray are checked.
        let selected = reached.policies.get(&std::ptr::from_ref(policy)).copied();
        let namespace = policy.namespace.as_deref();
        let beside_ray = namespace.is_none() || with_ray.contains(&namespace);
        let for_ray = selected.is_some()
            || has_ray_label(&policy.selector)
            || (policy.has_targets() && beside_ray && !with_ray.is_empty())
            || (inventory.workloads.is_empty() && may_be_for_absent_ray(policy));
        if for_ray {
            for (field, message) in &policy.flaws {
                report.add(Code::InvalidPolicy, &policy.subject.field(field), message.as_str());
            }
            policy.clauses().for_each(|clause| check_literal_stars(policy, clause, report));
        }
        if for_ray && policy.author == Author::User {
            check_split_rules(policy, report);
            policy.clauses().for_each(|clause| check_hard_coded_namespace(policy, clause, report));
        }
        let near_ray = for_ray || beside_ray;
        let selects_other = || {
            let nearby =
                others.iter().filter(|(there, _)| namespace.is_none() || there.is_none() || **there == namespace);
            nearby.flat_map(|(_, pods)| pods).any(|labels| selects(&policy.selector, labels))
        };
        match selected {
            Some(workload) if policy.author == Author::User => check_scope(policy, workload, report),
            None if inventory.workloads.is_empty()
                || !inventory.installation.has_mesh()
                || policy.has_targets()
                || policy.selector.is_empty() => {}
            None if near_ray && generated.served(&policy.subject).is_none() && !selects_other() => {
                let message = "this selects no pod of the input, so whoever it is meant to admit or refuse is not. \
                               Check the labels and the namespace: a RayCluster's pods have `ray.io/cluster: NAME`";
                report.add(Code::SelectsNothing, &policy.subject.at("spec.selector"), message);
            }
            _ => {}
        }
    }
}

/// Whether the policy names one of Ray's usual ports, or would select every pod of any namespace that it is applied to.
fn may_be_for_absent_ray(policy: &Policy) -> bool {
    let mut ports = policy.rules.iter().flat_map(|rule| rule.wants(&Attribute::Port));
    (policy.selector.is_empty() && policy.subject.namespace.is_none())
        || ports.any(|port| ["8265", "10001"].contains(&port))
}

/// Returns the labels of pods that are not Ray's, by namespace. They come from pod templates and Service selectors.
fn other_pods<'s>(inventory: &Inventory<'s>, entrances: &Entrances) -> HashMap<Option<&'s str>, Vec<Labels>> {
    let mut pods: HashMap<_, Vec<_>> = HashMap::new();
    pods.insert(None, entrances.gateway_pods(inventory));
    for object in inventory.objects.iter() {
        let selector =
            object.is_a::<Service>().then(|| object.read::<Service>().spec.selector).filter(|it| !has_ray_label(it));
        for labels in
            object.templates().map(|pod| pod.metadata.labels).chain(selector).filter(|labels| !labels.is_empty())
        {
            pods.entry(object.namespace()).or_default().push(labels);
        }
    }
    pods
}

/// Reports a policy that selects `workload` and names no namespace, or that is an ALLOW with no selector.
fn check_scope(policy: &Policy, workload: &Workload, report: &mut Report) {
    let admits = policy.enforces(Action::Allow) && !policy.rules.is_empty();
    if admits && policy.selector.is_empty() && !policy.has_targets() {
        let message = format!(
            "with no selector, whoever this admits to Ray is admitted to the same ports of every other pod within its \
             reach, such as a notebook. Add `selector: {{matchLabels: {{{}: {}}}}}`",
            workload.pod_label(),
            workload.name
        );
        report.add(Code::NoSelector, &policy.subject.at("spec"), message);
    }
    if policy.namespace.is_none()
        && let Some(namespace) = &workload.subject.namespace
    {
        let message = format!(
            "this names no namespace, so it selects {} only if it is applied to {namespace}, as is assumed here. Add \
             the namespace, or pass -n",
            workload.subject
        );
        report.add(Code::SelectsNothing, &policy.subject.at("metadata"), message);
    }
}

/// Reports each value with a `*` that Istio takes literally, and not as a wildcard.
fn check_literal_stars(policy: &Policy, clause: &Clause, report: &mut Report) {
    for value in &clause.values {
        let inner = literal_part(value);
        let (literal, fix) = match clause.attribute {
            // A namespace or a trust domain takes a wildcard anywhere, and a header or metadata may hold a literal `*`.
            Attribute::Namespace | Attribute::TrustDomain | Attribute::Header(_) | Attribute::Metadata(_) => continue,
            Attribute::Path if value.contains("{*") => continue,
            Attribute::Account => (value.contains('*'), "Name each account, or use `namespaces`"),
            Attribute::Principal => (
                inner.contains('*'),
                "For this namespace's account write `serviceAccounts: [NAME]`, or run raygate, which compiles `ns/*`",
            ),
            Attribute::Path => (inner.contains('*'), "Write `{*}` for one segment"),
            _ => (inner.contains('*'), "Put one `*` at the start or the end"),
        };
        if literal {
            let missed = value.replace('*', if clause.attribute == Attribute::Principal { OTHER_PROFILE } else { "x" });
            let message = format!(
                "Istio takes the `*` in {value:?} literally, so it matches no caller, not even {missed:?}. {fix}"
            );
            report.add(Code::LiteralStar, &policy.subject.field(&clause.field), message);
        }
    }
}

/// Reports a stray dash before `to`, which makes one rule into two that are ORed. In a DENY that is often intended.
fn check_split_rules(policy: &Policy, report: &mut Report) {
    let only_from = |rule: &Rule| !rule.from.is_empty() && rule.to.is_empty() && rule.when.is_empty();
    let only_to = |rule: &Rule| {
        let probes = rule.clauses().all(|clause| clause.values.iter().all(|path| OPEN_PATHS.contains(&path.as_str())));
        rule.from.is_empty() && !rule.to.is_empty() && rule.when.is_empty() && !probes
    };
    for (index, rule) in
        policy.rules.iter().enumerate().filter(|(_, rule)| policy.action == Action::Allow && only_to(rule))
    {
        let beside = [index.checked_sub(1), Some(index + 1)].into_iter().flatten();
        let Some(other) = beside.into_iter().find(|&at| policy.rules.get(at).is_some_and(only_from)) else { continue };
        let port = rule.wants(&Attribute::Port).next().map(|port| format!(" to port {port}")).unwrap_or_default();

        let message = format!(
            "this `to` is a rule of its own, so it admits anyone, such as a plaintext caller{port}, and the `from` of \
             rules[{other}] is admitted to every port. Remove the dash between them"
        );
        report.add(Code::SplitRule, &policy.rule_place(index), message);
    }
}

/// Reports a policy that hard-codes its own namespace, or that has no namespace and names some profile's editor.
fn check_hard_coded_namespace(policy: &Policy, clause: &Clause, report: &mut Report) {
    for value in &clause.values {
        let (namespace, account) = match (&clause.attribute, value.split_once('/')) {
            (Attribute::Principal, _) => namespace_and_account(value),
            (Attribute::Account, Some((namespace, account))) => (namespace.into(), account.into()),
            (Attribute::Namespace, _) => (value.clone(), "*".into()),
            _ => continue,
        };
        let is_own = policy.namespace.as_ref() == Some(&namespace);
        if is_own || (policy.subject.namespace.is_none() && account == EDITOR && !namespace.contains('*')) {
            let message = format!(
                "this spells out the namespace {namespace}. Applied to any other, it still means {namespace}/{account} \
                 and not that namespace's own. Write `serviceAccounts: [NAME]` (Istio 1.25 and later), or let raygate \
                 write the policy"
            );
            report.add(Code::HardCodedNamespace, &policy.subject.field(&clause.field), message);
        }
    }
}

/// Returns the patterns that a value of `principals` sets for the namespace and for the account.
fn namespace_and_account(principal: &str) -> (String, String) {
    let mut parts: Vec<_> = principal.split('/').collect();
    let missing = vec!["*"; 5_usize.saturating_sub(parts.len())];
    parts.splice(if principal.starts_with('*') { 0..0 } else { parts.len()..parts.len() }, missing);
    (parts[2].into(), parts[4].into())
}
