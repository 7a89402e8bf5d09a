//! Decides which workloads get a NetworkPolicy, and gathers what it must know besides their grants.

use super::PlannedCluster;
use crate::config::{AccessRole, Config, Endpoint, Principal, Version};
use crate::emit::Object;
use crate::emit::network_policy::{self, Ingress, NetworkPolicy, Proxied};
use crate::krm::{Labels, Place};
use crate::model::{Caller, Edit, Input, ProtectedPods, Risk, Route, Template, naming};
use crate::ray::{Cluster, Role, Workload};
use crate::report::{Code, Report};

/// This label on a submitter's pod names the workload to whose cluster it submits.
const SUBMITS_TO: &str = "raygate.fn/submits-to";

/// A sidecar publishes its own metrics on these ports, and the application's merged with them.
const SIDECAR_METRICS: [u16; 2] = [15020, 15090];

/// Returns whether KubeRay's own policy denies ingress and egress. Both are false if raygate is not to add to it.
fn kuberay_denies(input: &Input, cluster: &Cluster) -> (bool, bool) {
    let known = input.installation.may_have_kuberay(Version(1, 7, 0));
    let wanted = known && input.config.spec.network_policy.enabled != Some(false);
    match &cluster.spec.network_policy {
        Some(policy) if wanted => (policy.denies_ingress(), policy.denies_egress()),
        _ => (false, false),
    }
}

/// Returns which grants the workload's NetworkPolicy admits, or `None` if raygate writes no ingress rules for it.
pub fn ingress(input: &Input, workload: &Workload) -> Option<Ingress> {
    if !workload.managed {
        return None;
    }
    let cluster = workload.cluster.as_ref()?;
    let asked_for = input.config.wants_network_policy().then_some(Ingress::AllGrants);
    asked_for.or(kuberay_denies(input, cluster).0.then_some(Ingress::PortGrants))
}

/// Whether raygate's policy only adds the callers that KubeRay's own policy would keep out.
pub fn adds_to_kuberay_policy(input: &Input, workload: &Workload) -> bool {
    ingress(input, workload) == Some(Ingress::PortGrants)
}

/// Whether raygate writes a NetworkPolicy for `workload`, for ingress or for egress.
pub fn is_planned(input: &Input, workload: &Workload) -> bool {
    ingress(input, workload).is_some() || workload.cluster.iter().any(|cluster| kuberay_denies(input, cluster).1)
}

/// Returns the workload's NetworkPolicy, if it needs one. The grants in `protected` name callers as the pods see them.
pub fn policy(
    planned: &PlannedCluster,
    protected: &ProtectedPods,
    proxied: Proxied,
    report: &mut Report,
) -> Option<Object> {
    let &PlannedCluster { input, workload, cluster, .. } = planned;
    let (ingress, egress) = (ingress(input, workload), kuberay_denies(input, cluster).1);
    if ingress == Some(Ingress::AllGrants) {
        report_host_network(input.config, workload, report);
    }
    let sidecar = || if input.has_sidecars(workload.namespace.as_deref()) { &SIDECAR_METRICS[..] } else { &[] };
    let ports_of = |role| match role {
        AccessRole::View => [cluster.port(Endpoint::Dashboard)].into(),
        AccessRole::Run => [cluster.port(Endpoint::Dashboard), cluster.port(Endpoint::Client)].into(),
        AccessRole::Metrics => planned.ports_of(Role::is_metrics).chain(sidecar().iter().copied()).collect(),
        AccessRole::Serve => planned.ports_of(Role::is_serve).chain([cluster.port(Endpoint::Serve)]).collect(),
    };
    let peers = if ingress == Some(Ingress::AllGrants) { &input.config.spec.network_policy.from[..] } else { &[] };
    let policy = || NetworkPolicy {
        protected,
        ingress,
        egress,
        proxied,
        submitter: Labels::of([(SUBMITS_TO, &*naming::stem(workload))]),
        peers: peers.iter().filter_map(|peer| Some((peer, ports_of(peer.role?)))).collect(),
        scraped_with: cluster.head.port(Role::Metrics).map(|port| (port, sidecar().iter().copied().collect())),
    };
    (ingress.is_some() || egress).then(|| network_policy::emit(input, &policy()))
}

/// Returns `fix`, followed by how to switch the NetworkPolicy off if the user did not ask for it.
fn with_opt_out(config: &Config, fix: &str) -> String {
    let other = ". Or set networkPolicy.enabled: false, which leaves Ray open to every pod of the cluster";
    format!("{fix}{}", if config.has_default_network_policy() { other } else { "" })
}

/// Reports a caller that a policy keeps out. If the user did not ask for the policy, the finding is an error, since
/// kustomize shows no warnings.
pub fn report_shut_out(config: &Config, code: Code, place: &Place, fix: &str, report: &mut Report) {
    let code = if config.has_default_network_policy() { Code::SourceUnknown } else { code };
    report.add(code, place, with_opt_out(config, fix));
}

/// Returns the edit that adds the label by which the NetworkPolicy of `target` admits a submitter.
pub fn submitter_label(submitter: &Template, target: &Workload) -> Option<Edit> {
    submitter.default_label(SUBMITS_TO, &naming::stem(target))
}

/// Reports that the controller of `route` is guessed or unknown, where no mesh gives it an identity.
pub fn report_controller(input: &Input, route: &Route, workload: &Workload, report: &mut Report) {
    let (config, Some(ingress)) = (input.config, ingress(input, workload)) else { return };
    let (source, place) = route.via.source(config);
    match route.callers.first() {
        Some(Caller::Principal(Principal::Account(usual)))
            if source.service_account.is_none() && config.has_default_network_policy() =>
        {
            let message = format!(
                "the NetworkPolicy admits the controller from {}, where it usually runs. If yours runs elsewhere, set \
                 `serviceAccount` to its NAMESPACE/ACCOUNT",
                usual.namespace
            );
            report.add(Code::SourceAssumed, &place, message);
        }
        None if ingress == Ingress::AllGrants => {
            let Risk { place, message } = unknown_controller(config, route);
            report.add(Code::SourceUnknown, &place, message);
        }
        _ => {}
    }
}

pub fn unknown_controller(config: &Config, route: &Route) -> Risk {
    let message = "the NetworkPolicy must admit the controller, and raygate cannot tell where that runs. Set \
                   `serviceAccount` to its NAMESPACE/ACCOUNT, or `ipBlocks` for one outside the cluster";
    Risk::new(route.via.source(config).1, with_opt_out(config, message))
}

fn report_host_network(config: &Config, workload: &Workload, report: &mut Report) {
    for pod in workload.groups().map(|group| &group.pod).filter(|pod| pod.spec.host_network) {
        let message = "neither a NetworkPolicy nor a sidecar guards a pod on its node's network, and the other pods' \
                       policy does not know it for one of the cluster. Remove this";
        report.add(
            Code::PortUnguarded,
            &workload.at(&pod.field.join("spec.hostNetwork")),
            with_opt_out(config, message),
        );
    }
}
