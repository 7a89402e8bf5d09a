//! `mesh.mode: direct`. Sidecars take the ports that callers from outside use, and the rest passes no proxy.
//!
//! A NetworkPolicy guards the other ports. Both ends of a call must agree: a call fails if only the caller's sidecar or
//! only the receiver's sidecar captures its port.

use std::collections::BTreeSet;

use itertools::{Itertools, chain};

use super::shared::sidecars;
use super::shared::sidecars::Sidecars;
use super::{ClusterOutput, Dataplane, PlannedCluster};
use crate::config::Endpoint;
use crate::emit::network_policy::Proxied;
use crate::model::Edit;
use crate::ray::{Group, Role};
use crate::report::{Code, Report};

pub const DIRECT: Dataplane =
    Dataplane { plan, enroll: sidecars::enroll, guards_every_port: |_, _, _| false, admission: sidecars::admission };

fn plan(planned: &PlannedCluster, report: &mut Report) -> ClusterOutput {
    let &PlannedCluster { input, workload, cluster, .. } = planned;
    let endpoints = [Endpoint::Dashboard, Endpoint::Client, Endpoint::Serve].map(|one| cluster.port(one));
    let declared = workload.groups().flat_map(|group| &group.ports).filter(|port| port.role.is_serve());
    let endpoints: BTreeSet<_> = declared.map(|port| port.number).chain(endpoints).collect();
    // One NetworkPolicy opens these ports on every pod, so every pod's sidecar must capture them.
    let guarded: BTreeSet<_> =
        planned.protected.grants.iter().filter_map(|grant| grant.port).chain(endpoints.clone()).collect();
    let ranges = input.config.service_ranges().join(",");
    // Workers find GCS through the head Service. Its ClusterIP, if it has one, lies in the captured ranges.
    let gcs = if ranges.is_empty() || cluster.head_is_headless() { None } else { cluster.head.port(Role::Gcs) };
    let settings = [
        ("includeInboundPorts", Some(guarded.iter().join(","))),
        // Ray's state API calls the dashboard from any node, by the head's address.
        ("includeOutboundPorts", Some(endpoints.iter().join(","))),
        ("includeOutboundIPRanges", Some(ranges)),
        ("excludeOutboundPorts", gcs.map(|port| port.to_string())),
    ];
    let mut edits = Vec::new();
    if !workload.is_external() {
        edits = sidecars::inject_groups(planned, report);
        for group in workload.groups() {
            let unset = settings.iter().filter(|(name, _)| group.pod.traffic(name).is_none());
            edits.extend(
                unset.filter_map(|(name, value)| {
                    Some(Edit::Set(group.pod.traffic_field(name), value.as_deref()?.into()))
                }),
            );
            report_sidecar_bypass(planned, group, &guarded, report);
            report_captured(planned, group, &guarded, gcs, report);
        }
    }
    let serve = planned.targets().map(|(endpoint, _)| endpoint).find(|&endpoint| endpoint == Endpoint::Serve);
    let services = planned.endpoint_services(&chain(serve, [Endpoint::Dashboard]).collect_vec());
    Sidecars { edits, services, proxied: Proxied::Only(guarded), tcp: BTreeSet::new(), peers: Vec::new() }
        .parts(planned, report)
}

fn traffic_annotation_entries<'g>(group: &'g Group, setting: &str) -> Option<Vec<&'g str>> {
    Some(group.pod.traffic(setting)?.split(',').map(str::trim).collect())
}

fn report_sidecar_bypass(planned: &PlannedCluster, group: &Group, guarded: &BTreeSet<u16>, report: &mut Report) {
    let Some((port, field)) = guarded.iter().find_map(|&port| Some((port, group.pod.bypasses_sidecar(port)?))) else {
        return;
    };
    // `network::policy` already reports a pod with `hostNetwork`.
    if !group.pod.spec.host_network {
        let message = format!(
            "under `mesh.mode: direct` the sidecar checks who calls port {port}, and this keeps it from doing so. \
             Remove it"
        );
        report.add(Code::PortUnguarded, &planned.workload.at(&field), message);
    }
}

/// Reports settings that would send a call between Ray's nodes through the sidecar of only one end, and a port of
/// `guarded` that is also a worker port.
fn report_captured(
    planned: &PlannedCluster,
    group: &Group,
    guarded: &BTreeSet<u16>,
    gcs: Option<u16>,
    report: &mut Report,
) {
    let subject = &planned.workload.subject;
    let internal = |port: u16| {
        let mut ranges = planned.workload.groups().flat_map(|group| group.listening(&planned.cluster.head));
        ranges.any(|(role, first, last)| !role.is_public() && (first..=last).contains(&port))
    };
    let takes_nodes = |entry: &&str| {
        ["*", "0.0.0.0/0", "::/0"].contains(entry) || entry.parse().is_ok_and(|p| !guarded.contains(&p) && internal(p))
    };
    for setting in ["includeInboundPorts", "includeOutboundPorts", "includeOutboundIPRanges"] {
        if traffic_annotation_entries(group, setting).is_some_and(|entries| entries.iter().any(takes_nodes)) {
            let message = "under `mesh.mode: direct` this gives calls between the nodes to the sidecar of one end \
                           only, so workers never join. Remove it, and raygate sets it";
            report.add(Code::NodesCaptured, &subject.field(&group.pod.traffic_field(setting)), message);
        }
    }
    if let Some((port, own)) = gcs.zip(traffic_annotation_entries(group, "excludeOutboundPorts"))
        && !own.contains(&port.to_string().as_str())
    {
        let message = format!(
            "the head Service has an address in mesh.serviceRanges, so calls to GCS would pass the sidecar of one end \
             only, and workers never join. Add {port} here"
        );
        report.add(Code::NodesCaptured, &subject.field(&group.pod.traffic_field("excludeOutboundPorts")), message);
    }
    let workers = group.worker_ports().unwrap_or_default();
    if let Some(port) = guarded.iter().find(|&&port| workers.contains(port)) {
        let message = format!(
            "the sidecar takes port {port}, which is also one of this group's worker ports. Move it, or set \
             min-worker-port and max-worker-port to leave it out"
        );
        report.add(Code::PortClash, &subject.field(&group.field.key("rayStartParams")), message);
    }
}
