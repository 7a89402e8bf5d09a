//! Compiles grants into Istio's rules.

mod allow;
mod strict;

use std::collections::BTreeSet;

pub use allow::rules as allow_rules;

use super::{Caller, Grant, Policy, naming};
use crate::config::{Account, Config, GATEWAY_GRANTED, Version};
use crate::krm::{Code, Place, Report};
use crate::ray::Workload;

/// Istio's limit on `serviceAccounts` and `notServiceAccounts` in one source.
const MAX_ACCOUNTS: usize = 16;

pub const NAMESPACE_WAYS: &str = "Set metadata.namespace on the workload (in kustomize, `namespace:` beside \
                                  `transformers:`), pass --namespace, set RAYGATE_NAMESPACE, or set spec.namespace";

pub fn for_workload(
    config: &Config,
    index: usize,
    workload: &Workload,
    grants: &[Grant],
    report: &mut Report,
) -> Vec<Policy> {
    let namespace = workload.namespace.as_deref();
    let place = workload.subject.at("");
    let gateway = Account::kubeflow_gateway();
    let is_gateway = |grant: &Grant| match &grant.caller {
        Caller::Principal(crate::config::Principal::Spanning(_)) | Caller::Addresses(_) | Caller::KubeflowGateway => {
            false
        }
        Caller::Principal(principal) => principal.covers(&gateway, namespace),
    };
    if config.on_kubeflow() && grants.iter().any(is_gateway) {
        report.add(Code::GatewayGranted, &place, GATEWAY_GRANTED);
    }
    let policy = |role, deny, rules| Policy {
        meta: naming::object(index, workload, role),
        selector: workload.selector(),
        deny,
        rules,
    };
    let mut policies = vec![policy("ray", false, allow::rules(config, namespace, grants, &place, report))];
    if config.strict() {
        policies.push(policy("ray-strict", true, strict::rules(config, namespace, grants, &place, report)));
    }
    policies
}

/// The callers of every port, each once.
fn on_every_port(grants: &[Grant]) -> Vec<&Caller> {
    distinct(grants.iter().filter(|grant| grant.port.is_none()).map(|grant| &grant.caller))
}

/// The remaining callers, as sets of ports that have the same ones.
fn by_port(grants: &[Grant]) -> Vec<(BTreeSet<u16>, Vec<&Caller>)> {
    let everywhere = on_every_port(grants);
    let mut classes: Vec<(BTreeSet<u16>, Vec<&Caller>)> = Vec::new();
    for port in grants.iter().filter_map(|grant| grant.port).collect::<BTreeSet<_>>() {
        let callers = grants.iter().filter(|grant| grant.port == Some(port)).map(|grant| &grant.caller);
        let callers = distinct(callers.filter(|caller| !everywhere.contains(caller)));
        match classes.iter_mut().find(|(_, same)| *same == callers) {
            Some((ports, _)) => drop(ports.insert(port)),
            None if callers.is_empty() => {}
            None => classes.push(([port].into(), callers)),
        }
    }
    classes
}

fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut out = Vec::new();
    for item in items {
        if !out.contains(&item) {
            out.push(item);
        }
    }
    out
}

/// Why Istio cannot match `account` exactly through `serviceAccounts`.
fn needs_principal(istio: Version, account: &str) -> Option<String> {
    if istio < Version(1, 25, 0) {
        return Some("before Istio 1.25 a policy must spell out its own namespace".into());
    }
    let escapes_dots = istio >= Version(1, 29, 2) || (Version(1, 28, 6)..Version(1, 29, 0)).contains(&istio);
    (account.contains('.') && !escapes_dots).then(|| {
        format!("before Istio 1.28.6 and 1.29.2 a dot in {account} would match any character (see access.istioVersion)")
    })
}

fn report_unknown_namespace(reason: &str, place: &Place, report: &mut Report) {
    report.add(Code::NamespaceUnknown, place, format!("{reason}, and the namespace is unknown. {NAMESPACE_WAYS}"));
}
