//! The ports of a cluster that have a fixed number, and the clashes among them.

use std::collections::{BTreeMap, BTreeSet};

use super::mesh::Member;
use super::{AppProtocol, Edit, Input};
use crate::config::{Endpoint, Ports};
use crate::krm::Field;
use crate::ray::{Group, Port, Role, SIDECAR_PORTS};
use crate::report::{Code, Report};

/// Where the search for a free port starts: after those of Ray's Istio guide.
const FIRST_SPARE: u16 = 6384;

/// The ports of each group by number. Where one of Ray's defaults is in use, `edits` moves it.
pub fn settle(input: &Input, member: &Member, edits: &mut Vec<Edit>, report: &mut Report) -> Vec<BTreeMap<u16, Role>> {
    let workload = member.workload;
    let chosen = workload.groups().flat_map(|group| &group.ports).filter(|port| !is_movable(port));
    let chosen: BTreeSet<_> = chosen.map(|port| (port.number, port.role)).collect();
    let mut all: BTreeMap<u16, Port> = BTreeMap::new();
    let mut by_group = Vec::new();
    for group in workload.groups() {
        // Without a mesh, a login proxy may share a number with a port that Ray has on loopback.
        let foreign = if input.installation.has_mesh() { foreign_ports(group) } else { BTreeMap::new() };
        let mut ports = with_routed(member, group);
        let fixed = ports.iter().filter(|port| !is_movable(port)).map(|port| port.number);
        let taken = fixed.chain(foreign.keys().copied()).collect();
        let elsewhere = chosen.iter().copied().chain(all.values().map(|port| (port.number, port.role))).collect();
        for (flag, number) in move_defaults(&mut ports, taken, &elsewhere) {
            edits.push(Edit::Set(group.param_field(flag), number.to_string().into()));
        }

        let mut clash = |a: &Port, other: &str, other_field: Option<&Field>| {
            let field = a.field.as_ref().or(other_field).unwrap_or(&group.field);
            let fix = match a.role.flag() {
                Some(flag) => format!("Move the other, or give rayStartParams.{flag} a free port"),
                None => "Move one of them".into(),
            };
            let message = format!("port {} is both Ray's {} port and {other}. {fix}", a.number, a.role.name());
            report.add(Code::PortClash, &workload.subject.field(field), message);
        };
        let mut here: BTreeMap<u16, &Port> = BTreeMap::new();
        for port in &ports {
            if let Some((owner, field)) = foreign.get(&port.number) {
                clash(port, owner, field.as_ref());
            }
            let twin = here.insert(port.number, port).filter(|twin| twin.role != port.role);
            // One policy covers all groups, so a port that is granted alone must mean the same in each.
            let elsewhere = all.get(&port.number).filter(|other| other.role != port.role);
            let elsewhere = elsewhere.filter(|other| other.role.is_public() || port.role.is_public());
            if let Some(other) = twin.or(elsewhere) {
                clash(port, &format!("its {} port", other.role.name()), other.field.as_ref());
            }
        }
        by_group.push(ports.iter().map(|port| (port.number, port.role)).collect());
        for port in ports {
            all.entry(port.number).or_insert(port);
        }
    }
    by_group
}

/// The ports of `group`, and those of Serve that only a route or a grant shows.
fn with_routed(Member { cluster, routed, .. }: &Member, group: &Group) -> Vec<Port> {
    let mut ports = group.ports.clone();
    for target in routed.iter().filter(|target| target.port == Some(cluster.port(target.endpoint))) {
        let (role, number) = (Role::from(target.endpoint), cluster.port(target.endpoint));
        let is_here = target.endpoint == Endpoint::ServeGrpc || (target.endpoint == Endpoint::Serve && group.is_head);
        if is_here && !ports.iter().any(|port| (port.role, port.number) == (role, number)) {
            ports.push(Port { role, number, field: None });
        }
    }
    ports
}

/// Whether it has its number by a default that a parameter can change.
fn is_movable(port: &Port) -> bool {
    port.field.is_none() && port.role.flag().is_some()
}

/// Gives each default that is in use a free number, and returns those with their flags. `elsewhere` has the ports of
/// the other groups.
fn move_defaults(
    ports: &mut [Port],
    mut taken: BTreeSet<u16>,
    elsewhere: &BTreeSet<(u16, Role)>,
) -> Vec<(&'static str, u16)> {
    let mut moved = Vec::new();
    for port in ports.iter_mut().filter(|port| is_movable(port)) {
        let other_roles = |number| {
            let uses = elsewhere.range((number, Role::Gcs)..=(number, Role::Worker));
            uses.map(|(_, role)| *role).filter(|role| *role != port.role)
        };
        if taken.contains(&port.number) || other_roles(port.number).any(|r| r.is_public() || port.role.is_public()) {
            let mut spare = FIRST_SPARE..=u16::MAX;
            port.number =
                spare.find(|&n| !taken.contains(&n) && other_roles(n).next().is_none()).unwrap_or(port.number);
            moved.extend(port.role.flag().map(|flag| (flag, port.number)));
        }
        taken.insert(port.number);
    }
    moved
}

/// The ports that other containers of the pod take.
fn foreign_ports(group: &Group) -> BTreeMap<u16, (&'static str, Option<Field>)> {
    let spec = &group.pod.spec;
    let others = spec.containers.iter().zip(1..).map(|(container, index)| (container, "spec.containers", index));
    let init = spec.init_containers.iter().zip(0..).map(|(container, index)| (container, "spec.initContainers", index));
    let declared = others.chain(init).flat_map(|(container, list, index)| {
        let field = group.pod.field.join(list).index(index).key("ports");
        container
            .ports
            .iter()
            .map(move |port| (port.container_port, ("a port of another container", Some(field.clone()))))
    });
    SIDECAR_PORTS.into_iter().map(|number| (number, ("a port of Istio's sidecar", None))).chain(declared).collect()
}

/// Reports what goes wrong with the worker ports that a user has bounded at `field`. `fixed` are the cluster's others.
pub fn report_bounds(
    Member { workload, .. }: &Member,
    (group, field): (&Group, &Field),
    workers: &Ports,
    fixed: &BTreeMap<u16, Role>,
    report: &mut Report,
) {
    let place = workload.subject.field(field);
    // Ray refuses to start with its own port in the range, and a grant of that port would reach a worker process.
    let is_own = |number: u16| group.ports.iter().any(|port| port.number == number);
    let mut inside = fixed.iter().filter(|(number, _)| workers.contains(**number));
    if let Some((number, role)) = inside.find(|(number, role)| role.is_public() || is_own(**number)) {
        let message = format!("port {number} is both Ray's {} port and a worker port. Move one of them", role.name());
        report.add(Code::PortClash, &place, message);
    }
    let (count, needed) = (workers.iter().count(), usize::from(group.cpus) + 12);
    if (1..needed).contains(&count) {
        let message = format!(
            "each task worker, actor and driver takes one of these {count} worker ports, and when they run out actors \
             hang with no error. Remove the bounds, here or in mesh.workerPorts, or give this group at least {needed}"
        );
        report.add(Code::FewWorkerPorts, &place, message);
    }
}

/// The protocol of an endpoint's port on its own Service.
pub fn endpoint_protocol(endpoint: Endpoint) -> AppProtocol {
    if endpoint.is_grpc() { AppProtocol::Grpc } else { AppProtocol::Http }
}
