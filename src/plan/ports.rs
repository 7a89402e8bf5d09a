//! Lists the ports of a cluster that have a fixed number, moves defaults that are taken, and reports other clashes.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::config::Endpoint;
use crate::krm::Field;
use crate::model::{Edit, Input};
use crate::ray::{Group, Port, Role, SIDECAR_PORTS, Workload};
use crate::report::{Code, Report};

/// The search for a free port starts here, after the ports that Ray's Istio guide uses.
const FIRST_SPARE: u16 = 6384;

/// Returns the ports as the manifest gives them, for a cluster whose ports raygate does not move.
pub fn as_written(workload: &Workload) -> BTreeMap<u16, Role> {
    let ports = workload.groups().flat_map(|group| &group.ports);
    ports.unique_by(|port| port.number).map(|port| (port.number, port.role)).collect()
}

/// Returns the ports by number, and the edits that move each default port of Ray that is already taken. `served` has
/// the endpoints to which a route or a grant leads.
pub fn assign(
    input: &Input,
    workload: &Workload,
    served: &[Endpoint],
    report: &mut Report,
) -> (BTreeMap<u16, Role>, Vec<Edit>) {
    let chosen = workload.groups().flat_map(|group| &group.ports).filter(|port| !is_movable(port));
    let chosen: BTreeSet<_> = chosen.map(|port| (port.number, port.role)).collect();
    let mut all: BTreeMap<u16, Port> = BTreeMap::new();
    let mut edits = Vec::new();
    for group in workload.groups() {
        // Without a mesh, a login proxy may share a number with a port that Ray has on loopback.
        let foreign = if input.installation.has_mesh() { foreign_ports(group) } else { BTreeMap::new() };
        let mut ports = with_served(workload, group, served);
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
            report.add(Code::PortClash, &workload.at(field), message);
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
        for port in ports {
            all.entry(port.number).or_insert(port);
        }
    }
    (all.into_iter().map(|(number, port)| (number, port.role)).collect(), edits)
}

/// Returns the ports of `group`, and those of Serve that only a route or a grant shows.
fn with_served(workload: &Workload, group: &Group, served: &[Endpoint]) -> Vec<Port> {
    let here = served.iter().filter(|&&it| it == Endpoint::ServeGrpc || (it == Endpoint::Serve && group.is_head));
    let further =
        here.filter_map(|&it| Some(Port { role: it.into(), number: workload.cluster.as_ref()?.port(it), field: None }));
    group.ports.iter().cloned().chain(further).unique_by(|port| (port.role, port.number)).collect()
}

/// Whether `port` has a default number that `rayStartParams` can change.
fn is_movable(port: &Port) -> bool {
    port.field.is_none() && port.role.flag().is_some()
}

/// Gives each default port that is taken a free number, and returns the flags with the new numbers. `elsewhere` has
/// every group's fixed ports, and those that earlier groups were given.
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

/// Returns the ports of Istio's sidecar and of the pod's other containers, each with its owner in words and its field.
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
