//! `mesh.mode: sidecar`. The pods of a cluster call each other by address, with mTLS on whichever port they listen.
//!
//! A sidecar has two ways to know such a call. A headless Service tells it by address and port, at the cost of a
//! listener for each pod and port, so that is for single ports. For ranges an EnvoyFilter tells it by the port alone,
//! and so must leave out the ports of services outside the mesh.

use std::collections::BTreeMap;

use super::mesh::{Member, Mode};
use super::{Edit, Grant, Input, Peers, Plan, Proxied, listed_ports, mtls, naming, ports, sidecar};
use crate::config::{PortRange, Ports};
use crate::json::literal;
use crate::ray::{Group, RESERVED_PORTS, Role, SIDECAR_PORTS, Start, WORKER_BOUNDS, WORKER_RANGE};
use crate::report::{Code, Report};

/// The rendezvous of PyTorch and of JAX.
const TRAINING: [u16; 2] = [29500, 8471];
/// A range of `mesh.extraPorts` with more ports than this costs too much in a Service.
const MOST_LISTED: u16 = 16;

pub struct Sidecars;

impl Mode for Sidecars {
    fn guard(&self, _: &Input, _: &Member, _: &[Grant], _: &mut Plan, _: &mut Report) -> Proxied {
        Proxied::AllTcp
    }

    fn connect(&self, input: &Input, member: &Member, plan: &mut Plan, report: &mut Report) -> BTreeMap<u16, Role> {
        let &Member { index, workload, cluster, .. } = member;
        let (config, edits) = (input.config, &mut plan.edits[index]);
        sidecar::report_missing_injection(input, workload, report);
        let by_group = ports::settle(input, member, edits, report);
        let fixed: BTreeMap<_, _> = by_group.iter().rev().flatten().map(|(&number, &role)| (number, role)).collect();

        // Ray and Serve bind the ports of these ranges by number, so the kernel cannot keep any of them from Ray.
        let (mut in_turn, mut ephemeral, mut listening) = (Ports::default(), Ports::default(), Vec::new());
        for (group, own) in workload.groups().zip(&by_group) {
            group.report_literal_namespace(&workload.subject, report);
            let mut ports = worker_ports(input, member, group, &fixed, edits, report);
            ports.merge(&group.replica_ports());
            in_turn.merge(&ports);
            ephemeral.merge(&group.ephemeral_ports());
            ports.merge(&group.ephemeral_ports().without(&reserve(input, member, group, edits, report)));
            ports.merge(&own.iter().filter(|(_, role)| !role.is_metrics()).map(|(&number, _)| number).collect());
            listening.push(ports);
        }
        sidecar::report_bypasses(workload, &listening, report);
        if !config.plumbs_mesh() {
            return fixed;
        }
        sidecar::equip(input, workload, cluster, edits, report);

        let extra = config.extra_ports();
        let wide: Ports = extra.ranges().filter(|(first, last)| last - first >= MOST_LISTED).collect();
        let narrow = extra.without(&wide);
        if let Some(port) = SIDECAR_PORTS.into_iter().find(|&port| narrow.contains(port)) {
            let message = format!("port {port} is a port of Istio's sidecar. Choose another");
            report.add(Code::PortClash, &config.at("mesh.extraPorts"), message);
        }
        in_turn.merge(&wide);
        in_turn.merge(&TRAINING.into_iter().collect());
        // Admission shows only later whether such a cluster's workers take Ray's own range.
        let if_bounded =
            if workload.is_runtime() { Ports::range(WORKER_RANGE.0, WORKER_RANGE.1) } else { Ports::default() };

        let external = input.external_ports();
        let shared = Ports::from_iter([&in_turn, &if_bounded]).within(external);
        listed_ports::plan(input, member, &fixed, &[&narrow, &shared].into_iter().collect(), plan);
        plan.services.extend(mtls::address_services(config, index, workload, &fixed));
        // A pod without a sidecar could not answer.
        if workload.groups().any(|group| group.pod.refuses_sidecar().is_some()) {
            return fixed;
        }
        let ports = Ports::from_iter([&in_turn, &ephemeral]).without(external);
        plan.peers.push(Peers {
            meta: naming::object(index, workload, "peers"),
            selector: workload.selector(),
            if_bounded: if_bounded.without(external).without(&ports),
            ports,
        });
        fixed
    }
}

/// The ports that the worker processes of `group` take in turn. Where nobody bounds them, the kernel picks them.
fn worker_ports(
    input: &Input,
    member: &Member,
    group: &Group,
    fixed: &BTreeMap<u16, Role>,
    edits: &mut Vec<Edit>,
    report: &mut Report,
) -> Ports {
    let (ports, field) = match group.worker_port_bounds(&member.workload.subject, report) {
        Some(field) => (group.worker_ports().unwrap_or_default(), field),
        None if group.start == Start::Own || !input.config.plumbs_mesh() => {
            return group.worker_ports().unwrap_or_default();
        }
        None => {
            let PortRange { first, last } = input.config.worker_ports.unwrap_or(PortRange { first: 0, last: 0 });
            for (flag, port) in WORKER_BOUNDS.into_iter().zip([first, last]) {
                edits.push(Edit::Set(group.param_field(flag), port.to_string().into()));
            }
            (if first == 0 { Ports::default() } else { Ports::range(first, last) }, group.field.clone())
        }
    };
    ports::report_bounds(member, (group, &field), &ports, fixed, report);
    ports
}

/// Keeps the kernel from giving the pods of `group` a port on which they would get no mTLS, or one that is granted
/// alone. Returns the ports that are kept from them.
fn reserve(input: &Input, member: &Member, group: &Group, edits: &mut Vec<Edit>, report: &mut Report) -> Ports {
    // No other group counts, since KubeRay replaces a RayService's cluster if an appended group changes the earlier.
    let fixed = group.ports.iter().chain(&member.cluster.head.ports).map(|port| port.number);
    let declared = group.pod.ports().chain(member.cluster.head.pod.ports()).map(|port| port.container_port);
    let ephemeral = group.ephemeral_ports();
    let external = input.external_ports().within(&ephemeral);
    let field = group.pod.field.join("spec.securityContext.sysctls");
    if let Some(own) = group.pod.sysctl(RESERVED_PORTS).map(Ports::from_list) {
        let missing = external.without(&own);
        if !missing.is_empty() && input.config.plumbs_mesh() {
            let message = format!(
                "calls to {missing} get no mTLS, since services outside the mesh listen there, so an actor that draws \
                 one of them hangs. Add them to {RESERVED_PORTS}"
            );
            report.add(Code::PlaintextCalls, &member.workload.subject.field(&field), message);
        }
        return own;
    }
    // The API server refuses this setting on the node's network.
    if !input.config.plumbs_mesh() || group.pod.spec.host_network {
        return Ports::default();
    }
    let ports = Ports::from_iter([&external, &fixed.chain(declared).collect()]).within(&ephemeral);
    edits.push(Edit::Append(field, literal!({"name": RESERVED_PORTS, "value": ports.spelled().join(",")})));
    ports
}
