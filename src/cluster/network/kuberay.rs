//! Predicts the NetworkPolicies that KubeRay makes from `spec.networkPolicy`, from 1.7: one for each group.

use serde_json::json;

use super::NetworkPolicy;
use crate::k8s::Read;
use crate::ray::{Group, Workload};

/// Returns the policy of each group. `is_certain` is false if KubeRay may be too old to make them.
pub fn policies(workload: &Workload, is_certain: bool) -> impl Iterator<Item = NetworkPolicy> {
    workload.groups().filter_map(move |group| policy(workload, group, is_certain))
}

fn policy(workload: &Workload, group: &Group, is_certain: bool) -> Option<NetworkPolicy> {
    let cluster = workload.cluster.as_ref()?;
    let written = cluster.spec.network_policy.as_ref()?;
    let of_group = written.worker_groups.iter().find(|rules| rules.group_name == group.name);
    let own = if group.is_head { &written.head } else { of_group.unwrap_or(&written.worker) };

    let name = workload.cluster_name();
    let nodes = json!([{"podSelector": {"matchLabels": {"ray.io/cluster": name}}}]);
    let submitter = workload.job.iter().filter(|job| job.has_submitter && group.is_head).map(|_| {
        let from = json!({"podSelector": {"matchLabels": workload.submitter_origin()}});
        json!({"from": [from], "ports": [{"port": cluster.port(crate::config::Endpoint::Dashboard)}]})
    });
    let ingress = [json!({"from": nodes})].into_iter().chain(submitter).chain(own.ingress_rules.iter().map(Into::into));
    let egress = [json!({"to": nodes})].into_iter().chain(own.egress_rules.iter().map(Into::into));
    let types = [written.denies_ingress().then_some("Ingress"), written.denies_egress().then_some("Egress")];
    let spec = json!({
        "podSelector": {"matchLabels": {"ray.io/cluster": name, "ray.io/group": group.name}},
        "policyTypes": types.into_iter().flatten().collect::<Vec<_>>(),
        "ingress": ingress.collect::<Vec<_>>(),
        "egress": egress.collect::<Vec<_>>(),
    });
    let place = workload.at(&cluster.field.key("networkPolicy"));
    let mut policy = NetworkPolicy::read(Read::of_root(spec), place.clone(), workload.namespace.as_deref()).ok()?;
    for rule in policy.ingress.iter_mut().chain(&mut policy.egress).flatten() {
        rule.place = place.clone();
    }
    Some(NetworkPolicy { is_certain, unknown: None, ..policy })
}
