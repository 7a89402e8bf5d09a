//! Pins a cluster's ports, finds clashes among them, and lists them for its headless Service.

use std::collections::{BTreeMap, BTreeSet};

use super::{AppProtocol, Edit, Listener, Target};
use crate::config::{Config, Endpoint, MeshMode, PortRange};
use crate::krm::{Code, Field, Report};
use crate::ray::{Group, Kind, Port, Role, Start, Workload};

/// Ports that Istio's sidecar takes in every pod.
pub const SIDECAR_PORTS: [u16; 10] = [15000, 15001, 15002, 15004, 15006, 15008, 15020, 15021, 15053, 15090];

/// Where the search for a free port starts: after the pins of Ray's Istio guide.
const FIRST_SPARE: u16 = 6384;

/// The ports of each group by number. Where sidecars carry them all, `edits` gets the pins.
pub fn settle(
    config: &Config,
    workload: &Workload,
    routed: &[Target],
    edits: &mut Vec<Edit>,
    report: &mut Report,
) -> Vec<BTreeMap<u16, Role>> {
    // KubeRay replaces a RayService's cluster if an appended group changes the earlier ones. So there, no later
    // group sizes a range.
    let largest = workload.groups().map(|group| group.cpus).max().filter(|_| workload.kind != Kind::Service);
    let mut cpus = largest.unwrap_or(0);
    let mut all: BTreeMap<u16, Port> = BTreeMap::new();
    let own = workload.groups().flat_map(|group| &group.ports).filter(|port| !is_movable(port));
    let own: BTreeSet<_> = own.map(|port| (port.number, port.role)).collect();
    let mut by_group = Vec::new();
    for group in workload.groups() {
        cpus = cpus.max(group.cpus);
        let foreign = foreign_ports(group);
        let mut ports = group.ports.clone();
        if let Some(cluster) = workload.cluster.as_ref().filter(|_| group.is_head && group.port(Role::Serve).is_none())
        {
            let number = cluster.port(Endpoint::Serve);
            let is_routed =
                routed.iter().any(|target| target.endpoint == Endpoint::Serve && target.port == Some(number));
            ports.extend(is_routed.then_some(Port { role: Role::Serve, number, field: None }));
        }
        let grpc = routed.iter().find(|target| target.endpoint == Endpoint::ServeGrpc).and_then(|target| target.port);
        let unlisted = |number: &u16| !ports.iter().any(|port| (port.role, port.number) == (Role::ServeExtra, *number));
        let grpc = grpc.filter(unlisted).map(|number| Port { role: Role::ServeExtra, number, field: None });
        ports.extend(grpc);
        if config.plumbs_mesh() && config.spec.mesh.mode == MeshMode::Sidecar {
            let fixed = ports.iter().filter(|port| !is_movable(port)).map(|port| port.number);
            let mut taken: BTreeSet<_> = fixed.chain(foreign.keys().copied()).chain(config.extra_ports()).collect();
            let range = config.worker_ports.unwrap_or_else(|| {
                let public = own.iter().filter(|(_, role)| role.is_public()).map(|(number, _)| *number);
                let default = PortRange::for_cpus(cpus);
                let chosen = ["min-worker-port", "max-worker-port"].iter().any(|flag| group.setting(flag).is_some());
                if chosen { default } else { default.clear_of(&public.chain(taken.iter().copied()).collect()) }
            });
            let (workers, field) = group.worker_ports(range, &workload.subject, report);
            taken.extend(&workers);
            let elsewhere = own.iter().copied().chain(all.values().map(|port| (port.number, port.role)));
            move_pins(&mut ports, taken, &elsewhere.collect());
            pin(workload, group, &ports, (&workers, field.as_ref()), edits, report);
            ports.extend(workers.into_iter().map(|number| Port { role: Role::Worker, number, field: field.clone() }));
        } else {
            ports.retain(|port| port.field.is_some() || port.role.is_public() || port.role.pin().is_none());
        }
        let mut clash = |a: &Port, other: &str, other_field: Option<&Field>| {
            let field = a.field.as_ref().or(other_field).unwrap_or(&group.field);
            let fix = match a.role.pin() {
                Some(flag) => format!("Move the other, or give rayStartParams.{flag} a free port"),
                None if a.role == Role::Worker => "Move the other, or set mesh.workerPorts".into(),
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

/// Whether raygate chooses its number.
fn is_movable(port: &Port) -> bool {
    port.field.is_none() && port.role.pin().is_some()
}

/// Gives each pin whose usual number is in use a free one. `elsewhere` has the ports of the other groups.
fn move_pins(ports: &mut [Port], mut taken: BTreeSet<u16>, elsewhere: &BTreeSet<(u16, Role)>) {
    for port in ports.iter_mut().filter(|port| is_movable(port)) {
        let other_roles = |number| {
            let uses = elsewhere.range((number, Role::Gcs)..=(number, Role::Worker));
            uses.map(|(_, role)| *role).filter(|role| *role != port.role)
        };
        if taken.contains(&port.number) || other_roles(port.number).any(|r| r.is_public() || port.role.is_public()) {
            let mut spare = FIRST_SPARE..=u16::MAX;
            port.number =
                spare.find(|&n| !taken.contains(&n) && other_roles(n).next().is_none()).unwrap_or(port.number);
        }
        taken.insert(port.number);
    }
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

/// Pins what the user left open. `field` is where the user set the worker ports.
fn pin(
    workload: &Workload,
    group: &Group,
    ports: &[Port],
    (workers, field): (&[u16], Option<&Field>),
    edits: &mut Vec<Edit>,
    report: &mut Report,
) {
    let mut pins: Vec<_> = ports.iter().filter_map(|port| Some((port.role.pin()?, port.number))).collect();
    if let (Some(&first), Some(&last), None) = (workers.first(), workers.last(), group.setting("worker-port-list")) {
        pins.extend([("min-worker-port", first), ("max-worker-port", last)]);
    }
    for (flag, number) in pins.iter().filter(|(flag, _)| !group.params.contains_key(flag) && !group.command_has(flag)) {
        edits.push(Edit::Set(group.param_field(flag), number.to_string().into()));
    }

    let missing = pins.iter().filter(|(flag, _)| group.start == Start::Own && !group.command_has(flag));
    let missing: Vec<_> = missing.map(|(flag, number)| format!("--{flag}={number}")).collect();
    if !missing.is_empty() {
        let message = format!(
            "rayStartParams do not reach this command, so Ray would pick ports that the mesh does not know. Run \
             $KUBERAY_GEN_RAY_START_CMD in it, or pass {}",
            missing.join(" ")
        );
        report.add(Code::UnpinnedPorts, &workload.subject.field(&group.pod.main_field()), message);
    }
    let needed = usize::from(group.cpus) + 12;
    if (1..needed).contains(&workers.len()) {
        let message = format!(
            "each task worker, actor and driver takes one of these {} worker ports, and when they run out actors hang \
             with no error. Give this group at least {needed}, here or in mesh.workerPorts",
            workers.len()
        );
        report.add(Code::FewWorkerPorts, &workload.subject.field(field.unwrap_or(&group.field)), message);
    }
}

/// The protocol of an endpoint's port on every Service of ours, so that no two of them disagree.
pub fn endpoint_protocol(endpoint: Endpoint) -> AppProtocol {
    if endpoint.is_grpc() { AppProtocol::Grpc } else { AppProtocol::Http }
}

/// `by_name` says that nodes call each other by DNS name. Calls to a pod's address get mTLS only on TCP ports.
pub fn listeners(ports: &BTreeMap<u16, Role>, by_name: bool, routed: &[Target]) -> Vec<Listener> {
    let routed_as_grpc = |number| routed.iter().any(|target| target.endpoint.is_grpc() && target.port == Some(number));
    let protocol = |number, role| match role {
        // Kubeflow's owner rule reads a header, which takes HTTP.
        Role::Dashboard => endpoint_protocol(Endpoint::Dashboard),
        Role::Serve => endpoint_protocol(Endpoint::Serve),
        Role::Client | Role::ServeExtra if routed_as_grpc(number) => AppProtocol::Grpc,
        Role::Gcs | Role::Client | Role::ServeExtra => AppProtocol::Tcp,
        _ if !by_name => AppProtocol::Tcp,
        // Ray's Istio guide lists the runtime environment agent as gRPC, but it speaks HTTP/1.1.
        Role::RuntimeEnvAgent | Role::AgentHttp | Role::Metrics | Role::AutoscalerMetrics | Role::DashboardMetrics => {
            AppProtocol::Http
        }
        Role::NodeManager | Role::ObjectManager | Role::AgentGrpc | Role::Worker => AppProtocol::Grpc,
    };
    let listener = |(&number, &role): (&u16, &Role)| Listener {
        name: format!("{}-{number}", role.name()).into(),
        number,
        protocol: protocol(number, role),
    };
    ports.iter().map(listener).collect()
}
