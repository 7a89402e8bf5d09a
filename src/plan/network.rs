//! Which workloads get a NetworkPolicy, and what it must know besides their grants.

use std::collections::BTreeMap;

use super::mesh::Member;
use super::{Caller, Edit, Ingress, Input, Network, Proxied, Route, naming};
use crate::config::{AccessRole, Config, Endpoint, Version};
use crate::krm::{Field, Labels, Place};
use crate::ray::{Cluster, Pod, Role, Workload};
use crate::report::{Code, Report};

/// On a submitter's pod. Its value names the workload to whose cluster it submits.
const SUBMITS_TO: &str = "raygate.fn/submits-to";

/// Where a sidecar publishes its own metrics, and the application's merged with them.
const SIDECAR_METRICS: [u16; 2] = [15020, 15090];

/// Whether KubeRay's own policy denies ingress, and whether egress, where raygate is to complete it.
fn kuberay_denies(input: &Input, cluster: &Cluster) -> (bool, bool) {
    let known = input.config.kuberay.is_none_or(|version| version >= Version(1, 7, 0));
    let wanted = known && input.config.spec.network_policy.enabled != Some(false);
    let policy = cluster.spec.network_policy.as_ref().filter(|_| wanted);
    policy.map_or((false, false), |policy| (policy.denies_ingress(), policy.denies_egress()))
}

pub fn ingress(input: &Input, workload: &Workload) -> Option<Ingress> {
    let cluster = workload.cluster.as_ref().filter(|_| workload.managed)?;
    let asked_for = input.config.wants_network_policy().then_some(Ingress::AllGrants);
    asked_for.or(kuberay_denies(input, cluster).0.then_some(Ingress::PortGrants))
}

pub fn is_planned(input: &Input, workload: &Workload) -> bool {
    ingress(input, workload).is_some() || workload.cluster.iter().any(|cluster| kuberay_denies(input, cluster).1)
}

pub fn plan(
    input: &Input,
    member: &Member,
    ports: &BTreeMap<u16, Role>,
    proxied: Proxied,
    report: &mut Report,
) -> Option<Network> {
    let &Member { workload, cluster, .. } = member;
    let ingress = ingress(input, workload);
    let egress = kuberay_denies(input, cluster).1;
    if ingress == Some(Ingress::AllGrants) {
        report_host_network(input.config, workload, report);
    }
    if egress {
        report_further_egress(member, report);
    }
    let sidecar = || SIDECAR_METRICS.into_iter().filter(|_| input.has_sidecars());
    let of = |wanted: fn(Role) -> bool| ports.iter().filter(move |(_, role)| wanted(**role)).map(|(&port, _)| port);
    let ports_of = |role| match role {
        AccessRole::View => [cluster.port(Endpoint::Dashboard)].into(),
        AccessRole::Run => [cluster.port(Endpoint::Dashboard), cluster.port(Endpoint::Client)].into(),
        AccessRole::Metrics => of(Role::is_metrics).chain(sidecar()).collect(),
        AccessRole::Serve => {
            of(|role| matches!(role, Role::Serve | Role::ServeExtra)).chain([cluster.port(Endpoint::Serve)]).collect()
        }
    };
    let peers = input.config.spec.network_policy.from.iter().filter(|_| ingress == Some(Ingress::AllGrants));
    (ingress.is_some() || egress).then(|| Network {
        ingress,
        egress,
        proxied,
        submitter: Labels::of([(SUBMITS_TO, &*naming::stem(workload))]),
        peers: peers.filter_map(|peer| Some((peer.clone(), ports_of(peer.role?)))).collect(),
        scraped_with: cluster.head.port(Role::Metrics).map(|port| (port, sidecar().collect())),
    })
}

/// `fix`, and the other way out where the user has not asked for the NetworkPolicy.
fn or_off(config: &Config, fix: &str) -> String {
    let other = ". Or set networkPolicy.enabled: false, which leaves Ray open to every pod of the cluster";
    format!("{fix}{}", if config.has_default_network_policy() { other } else { "" })
}

/// Reports a caller that a policy keeps out. Under one that the user has not asked for it is an error, since kustomize
/// shows no warning.
pub fn report_shut_out(config: &Config, code: Code, place: &Place, fix: &str, report: &mut Report) {
    report.add(
        if config.has_default_network_policy() { Code::SourceUnknown } else { code },
        place,
        or_off(config, fix),
    );
}

/// The label by which the NetworkPolicy of `target` knows a submitter.
pub fn submitter_label(pod: Option<&Pod>, template: &Field, target: &Workload) -> Option<Edit> {
    pod.is_none_or(|pod| !pod.labels.contains_key(SUBMITS_TO))
        .then(|| Edit::Set(template.join("metadata.labels").key(SUBMITS_TO), naming::stem(target).into()))
}

/// Who arrives by `route` where there is no mesh, and so no identity that the route has settled on.
pub fn controller(input: &Input, route: &Route, workload: &Workload, report: &mut Report) -> Vec<Caller> {
    let (config, Some(ingress)) = (input.config, ingress(input, workload)) else { return Vec::new() };
    let blocks = &config.spec.ingress.source.ip_blocks;
    let usual = input.controller(route.via).usual_account(config).filter(|_| blocks.is_empty());
    if let Some(usual) = usual.as_ref().filter(|_| config.source.is_none() && config.has_default_network_policy()) {
        let message = format!(
            "the NetworkPolicy admits the controller from {}, where it usually runs. If yours runs elsewhere, set \
             `serviceAccount` to its NAMESPACE/ACCOUNT",
            usual.namespace
        );
        report.add(Code::SourceAssumed, &config.at("ingress.source"), message);
    }
    let by_address = (!blocks.is_empty()).then(|| Caller::Addresses(blocks.clone()));
    let callers: Vec<_> = config.source.clone().or(usual).map(Caller::from).into_iter().chain(by_address).collect();
    if callers.is_empty() {
        let code = if ingress == Ingress::AllGrants { Code::SourceUnknown } else { Code::RouteAtRisk };
        let message = "the NetworkPolicy must admit the controller, and raygate cannot tell where that runs. Set \
                       `serviceAccount` to its NAMESPACE/ACCOUNT, or `ipBlocks` for one outside the cluster";
        report.add(code, &config.at("ingress.source"), or_off(config, message));
    }
    callers
}

fn report_host_network(config: &Config, workload: &Workload, report: &mut Report) {
    for pod in workload.groups().map(|group| &group.pod).filter(|pod| pod.spec.host_network) {
        let message = "neither a NetworkPolicy nor a sidecar guards a pod on its node's network, and the other pods' \
                       policy does not know it for one of the cluster. Remove this";
        report.add(
            Code::PortUnguarded,
            &workload.subject.field(&pod.field.join("spec.hostNetwork")),
            or_off(config, message),
        );
    }
}

/// Only the user knows these addresses.
fn report_further_egress(Member { workload, cluster, .. }: &Member, report: &mut Report) {
    let spec = &cluster.spec;
    let needs = [
        spec.enable_in_tree_autoscaling.then_some("the API server, which the autoscaler calls"),
        spec.gcs_fault_tolerance_options.as_ref().map(|_| "Redis"),
    ];
    let needs: Vec<_> = needs.into_iter().flatten().collect();
    if !needs.is_empty() && spec.network_policy.iter().all(|policy| policy.head.egress_rules.is_empty()) {
        let message = format!("this cuts the head off from {}. Add rules to `head.egressRules`", needs.join(", and "));
        report.add(Code::EgressBlocked, &workload.subject.field(&cluster.field.key("networkPolicy")), message);
    }
}
