//! What applying a change does to the work that is running.

use itertools::{Itertools, chain};
use serde::Serialize;

use crate::access::{AuditedWorkload, Pods};
use crate::ray::Update;

/// One way in which applying a change disrupts running work, such as by recreating pods or closing connections.
#[derive(Serialize)]
pub(super) struct Cost {
    effect: Effect,
    pub message: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
enum Effect {
    ReplacesCluster,
    RecreatesPods,
    OutdatesPods,
    ClosesNodeConnections,
    ClosesCallerConnections,
}

pub(super) fn of(old: &AuditedWorkload, new: &AuditedWorkload) -> Vec<Cost> {
    let cost = |effect, message: &str| Cost { effect, message: message.into() };
    let of_pods = match new.workload.update(old.workload) {
        Update::Nothing => None,
        Update::NewCluster => Some(cost(
            Effect::ReplacesCluster,
            "KubeRay replaces its cluster, and needs room for both until the new one serves",
        )),
        Update::RecreatesPods => {
            Some(cost(Effect::RecreatesPods, "KubeRay recreates every pod, which ends running jobs"))
        }
        Update::OutdatedPods(groups) => {
            let groups = groups.join(", ");
            let message =
                format!("the pods of {groups} get the change only when you delete them, which ends their work");
            Some(cost(Effect::OutdatesPods, &message))
        }
    };
    // A running pod keeps its old labels, so the new objects are matched against the old labels.
    let running = old.groups.iter().filter(|pods| pods.has_sidecar());
    let pairs = running.map(|pods| (pods, Pods::new(new.inventory, old.workload, old.namespace, pods.group)));
    let pairs = pairs.collect_vec();
    let of_connections = if pairs.iter().any(|(before, after)| closes_node_connections(before, after)) {
        let message = "the connections between its nodes close within a minute, which ends a running training job";
        Some(cost(Effect::ClosesNodeConnections, message))
    } else if pairs.iter().any(|(before, after)| before.chains(true) != after.chains(true)) {
        let message = "open connections of its callers, such as Ray Client sessions and log tails, close within a \
                       minute, and those between its nodes stay";
        Some(cost(Effect::ClosesCallerConnections, message))
    } else {
        None
    };
    chain(of_pods, of_connections).collect()
}

fn closes_node_connections(before: &Pods, after: &Pods) -> bool {
    match (before.peer_chains().next(), after.peer_chains().next()) {
        _ if before.group.pod.is_direct() => false,
        (Some((_, old)), Some((_, new))) => {
            (&old.server_name, &old.accounts) != (&new.server_name, &new.accounts)
                || !old.listed_ports.is_subset(&new.listed_ports)
        }
        (None, None) => before.chains(false) != after.chains(false),
        _ => true,
    }
}
