//! `mesh.mode: direct`. Sidecars take the ports that callers from outside use, and the rest passes no proxy.
//!
//! A NetworkPolicy guards that rest. Both ends of a call must agree: a port that one pod's sidecar takes in is
//! refused unless the caller's sidecar took it out, and the other way round.

use std::collections::{BTreeMap, BTreeSet};

use super::mesh::{Member, Mode};
use super::protected::Proxied;
use super::{Edit, Grant, Input, Plan, mtls, ports, routes, sidecar};
use crate::config::Endpoint;
use crate::krm::Field;
use crate::ray::{Group, Role};
use crate::report::{Code, Report};

const TRAFFIC: &str = "traffic.sidecar.istio.io";

pub struct Direct;

impl Mode for Direct {
    fn connect(&self, input: &Input, member: &Member, plan: &mut Plan, report: &mut Report) -> BTreeMap<u16, Role> {
        let &Member { index, workload, cluster, routed } = member;
        let edits = &mut plan.edits[index];
        sidecar::report_missing_injection(input, workload, report);
        let ports: BTreeMap<_, _> = ports::settle(input, member, edits, report).into_iter().rev().flatten().collect();
        sidecar::equip(input, workload, cluster, edits, report);
        for group in workload.groups() {
            group.report_literal_namespace(&workload.subject, report);
        }

        let served = routed.iter().map(|target| target.endpoint).filter(|&endpoint| endpoint == Endpoint::Serve);
        for endpoint in served.take(1).chain([Endpoint::Dashboard]) {
            routes::mark_protocol(index, workload, endpoint, cluster, plan);
        }
        plan.services.extend(mtls::address_services(input.config, index, workload, &ports));
        ports
    }

    fn guard(&self, input: &Input, member: &Member, grants: &[Grant], plan: &mut Plan, report: &mut Report) -> Proxied {
        let &Member { index, workload, cluster, .. } = member;
        let declared = workload.groups().flat_map(|group| &group.ports);
        let serve = declared.filter(|port| matches!(port.role, Role::Serve | Role::ServeExtra)).map(|port| port.number);
        let endpoints = [Endpoint::Dashboard, Endpoint::Client, Endpoint::Serve].map(|one| cluster.port(one));
        let endpoints: BTreeSet<_> = serve.chain(endpoints).collect();
        // One NetworkPolicy opens these on every pod, so every pod's sidecar takes them.
        let guarded: BTreeSet<_> = grants.iter().filter_map(|grant| grant.port).chain(endpoints.clone()).collect();

        let ranges = listed(input.config.service_ranges());
        // Workers find GCS through the head Service. If that has an address, it lies in the ranges.
        let gcs = cluster.head.port(Role::Gcs).filter(|_| !ranges.is_empty() && !cluster.head_is_headless());
        let settings = [
            ("includeInboundPorts", Some(listed(&guarded))),
            // Ray's state API calls the dashboard from any node, by the head's address.
            ("includeOutboundPorts", Some(listed(&endpoints))),
            ("includeOutboundIPRanges", Some(ranges)),
            ("excludeOutboundPorts", gcs.map(|port| port.to_string())),
        ];
        for group in workload.groups().filter(|_| !workload.is_external()) {
            for (name, value) in settings.iter().filter_map(|(name, value)| Some((name, value.as_deref()?))) {
                if own_setting(group, name).is_none() {
                    plan.edits[index].push(Edit::Set(field(group, name), value.into()));
                }
            }
            report_unguarded(member, group, &guarded, report);
            report_captured(member, group, &guarded, gcs, report);
        }
        Proxied::Only(guarded)
    }
}

fn listed<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(",")
}

fn field(group: &Group, setting: &str) -> Field {
    group.pod.field.join("metadata.annotations").key(&format!("{TRAFFIC}/{setting}"))
}

fn own_setting<'g>(group: &'g Group, setting: &str) -> Option<Vec<&'g str>> {
    Some(group.pod.annotations.get(&format!("{TRAFFIC}/{setting}"))?.split(',').map(str::trim).collect())
}

fn report_unguarded(member: &Member, group: &Group, guarded: &BTreeSet<u16>, report: &mut Report) {
    let Some((port, field)) = guarded.iter().find_map(|&port| Some((port, group.pod.bypasses_sidecar(port)?))) else {
        return;
    };
    // The NetworkPolicy's own planning reports the host's network.
    if !group.pod.spec.host_network {
        let message = format!(
            "under `mesh.mode: direct` the sidecar checks who calls port {port}, and this keeps it from doing so. \
             Remove it"
        );
        report.add(Code::PortUnguarded, &member.workload.subject.field(&field), message);
    }
}

/// Reports what would hand the nodes' own traffic to a sidecar at one end.
fn report_captured(member: &Member, group: &Group, guarded: &BTreeSet<u16>, gcs: Option<u16>, report: &mut Report) {
    let subject = &member.workload.subject;
    let internal = |port: u16| {
        let mut ranges = member.workload.groups().flat_map(|group| group.listening(&member.cluster.head));
        ranges.any(|(role, first, last)| !role.is_public() && (first..=last).contains(&port))
    };
    let takes_nodes = |entry: &&str| {
        ["*", "0.0.0.0/0", "::/0"].contains(entry) || entry.parse().is_ok_and(|p| !guarded.contains(&p) && internal(p))
    };
    for setting in ["includeInboundPorts", "includeOutboundPorts", "includeOutboundIPRanges"] {
        if own_setting(group, setting).is_some_and(|entries| entries.iter().any(takes_nodes)) {
            let message = "under `mesh.mode: direct` this gives calls between the nodes to the sidecar of one end \
                           only, so workers never join. Remove it, and raygate sets it";
            report.add(Code::NodesCaptured, &subject.field(&field(group, setting)), message);
        }
    }
    if let Some((port, own)) = gcs.zip(own_setting(group, "excludeOutboundPorts"))
        && !own.contains(&port.to_string().as_str())
    {
        let message = format!(
            "the head Service has an address in mesh.serviceRanges, so calls to GCS would pass the sidecar of one end \
             only, and workers never join. Add {port} here"
        );
        report.add(Code::NodesCaptured, &subject.field(&field(group, "excludeOutboundPorts")), message);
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
