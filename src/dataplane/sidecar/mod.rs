//! `mesh.mode: sidecar`. The pods of a cluster call each other by address, with mTLS on whichever port they listen.
//!
//! A sidecar can recognize such a call in two ways. A headless Service matches the address and port, but costs a
//! listener for each pod and port, so it is used for single ports. For ranges an EnvoyFilter matches the port alone,
//! and so must leave out the ports of services outside the mesh.

mod peers;
mod sysctl;

use std::collections::{BTreeMap, BTreeSet};

use itertools::{Itertools, chain};

use super::shared::sidecars;
use super::shared::sidecars::Sidecars;
use super::{ClusterOutput, Dataplane, PlannedCluster};
use crate::cluster::Injection;
use crate::config::{Endpoint, Ports};
use crate::emit;
use crate::emit::network_policy::Proxied;
use crate::istio::Protocol;
use crate::krm::Field;
use crate::model::{AppProtocol, Edit, Export, Input, Service, naming};
use crate::ray::{Group, LibraryPorts, Role, SIDECAR_PORTS, Start, WORKER_BOUNDS, WORKER_RANGE, Workload};
use crate::report::{Code, Report};

/// A range of `mesh.extraPorts` with more ports than this costs too much in a Service.
const MOST_LISTED: u16 = 16;

pub const SIDECAR: Dataplane =
    Dataplane { plan, enroll: sidecars::enroll, guards_every_port, admission: sidecars::admission };

fn guards_every_port(input: &Input, workload: &Workload, group: &Group) -> bool {
    let metrics: Ports = group.ports.iter().filter(|it| it.role.is_metrics()).map(|it| it.number).collect();
    (input.config.configures_mesh() || input.inventory.injection(workload, &group.pod) == Injection::Injected)
        && group.pod.bypasses().all(|(_, ports)| ports.without(&metrics).is_empty())
}

fn plan(planned: &PlannedCluster, report: &mut Report) -> ClusterOutput {
    let &PlannedCluster { input, workload, cluster, routes, .. } = planned;
    if input.config.configures_mesh() && !workload.is_external() {
        return plan_sidecars(planned, report).parts(planned, report);
    }
    for group in workload.groups() {
        if let Some(field) = group.worker_port_bounds(&workload.subject, report) {
            report_worker_ports(planned, group, &field, &group.worker_ports().unwrap_or_default(), report);
        }
    }
    // Kubeflow's rule for the profile's owner needs a Service that marks the port as HTTP, even if no route uses that
    // Service.
    let targets = routes.iter().filter(|route| route.passes_kubeflows_gateway()).filter_map(|route| route.ray);
    let marked = targets.filter(|it| it.port == Some(cluster.port(it.endpoint))).map(|it| it.endpoint).collect_vec();
    let (edits, services) = (Vec::new(), planned.endpoint_services(&marked));
    Sidecars { edits, services, proxied: Proxied::AllTcp, tcp: BTreeSet::new(), peers: Vec::new() }
        .parts(planned, report)
}

/// Plans injection, and mTLS between the nodes, for a cluster whose pods raygate sets up for the mesh.
fn plan_sidecars(planned: &PlannedCluster, report: &mut Report) -> Sidecars {
    let &PlannedCluster { input, workload, .. } = planned;
    // Ray and Serve bind the ports of these ranges by number, so the kernel cannot keep any of them from Ray.
    let LibraryPorts { uncommon: mut in_turn, common } = workload.library_ports();
    let mut edits = Vec::new();
    for group in workload.groups() {
        let (workers, bounds) = worker_ports(planned, group, report);
        in_turn.merge(&workers);
        in_turn.merge(&group.replica_ports());
        edits.extend(chain(bounds, sysctl::edit(planned, group, report)));
    }
    edits.extend(sidecars::inject_groups(planned, report));

    let extra = input.config.extra_ports();
    let wide: Ports = extra.ranges().filter(|(first, last)| last - first >= MOST_LISTED).collect();
    let narrow = extra.without(&wide);
    if let Some(port) = SIDECAR_PORTS.into_iter().find(|&port| narrow.contains(port)) {
        let message = format!("port {port} is a port of Istio's sidecar. Choose another");
        report.add(Code::PortClash, &input.config.at("mesh.extraPorts"), message);
    }
    in_turn.merge(&wide);
    // Whether the workers of a runtime cluster use Ray's own port range is known only at admission.
    let if_bounded =
        if workload.is_runtime() { Ports::range(WORKER_RANGE.0, WORKER_RANGE.1) } else { Ports::default() };
    let external = &input.external_ports;
    let shared = Ports::from_iter([&in_turn, &if_bounded]).within(external);
    let (groups, proxies) = headless_services(planned, &[&narrow, &shared, &common].into_iter().collect());

    workload.groups().for_each(|group| in_turn.merge(&group.ephemeral_ports()));
    let (meta, ports) = (naming::object(workload, "peers"), in_turn.without(external));
    let mut peers = Vec::new();
    // A pod without a sidecar could not answer mTLS.
    if workload.groups().all(|group| group.pod.refuses_sidecar().is_none()) {
        let if_bounded = if_bounded.without(external).without(&ports);
        peers = emit::peers::emit(input, &meta, &workload.selector(), &ports, &if_bounded);
        let (labels, inbound) = peers::plan(planned, &groups);
        edits.extend(labels);
        peers.extend(inbound);
    }
    let client = planned.targets().map(|(endpoint, _)| endpoint).find(|&endpoint| endpoint == Endpoint::Client);
    let endpoints = planned.endpoint_services(&chain([Endpoint::Dashboard], client).collect_vec());
    let services = chain!(endpoints, [groups], proxies).collect();
    let tcp = planned.ports_of(|role| matches!(role, Role::Gcs | Role::Client));
    let tcp = tcp.filter(|&port| planned.targets().all(|(_, routed)| routed != port)).collect();
    Sidecars { edits, services, proxied: Proxied::AllTcp, tcp, peers }
}

/// Returns the ports that the worker processes of `group` take in turn, and the edits that set their bounds. Without
/// bounds the kernel picks the ports.
fn worker_ports(planned: &PlannedCluster, group: &Group, report: &mut Report) -> (Ports, Vec<Edit>) {
    let own = group.worker_ports().unwrap_or_default();
    if let Some(field) = group.worker_port_bounds(&planned.workload.subject, report) {
        report_worker_ports(planned, group, &field, &own, report);
        return (own, Vec::new());
    }
    if group.start == Start::Own {
        return (own, Vec::new());
    }
    let (first, last) = planned.input.config.worker_ports.unwrap_or_default();
    let ports = Ports::range(first.max(1), last);
    report_worker_ports(planned, group, &group.field, &ports, report);
    let bound = |(flag, port): (_, u16)| Edit::Set(group.param_field(flag), port.to_string().into());
    (ports, WORKER_BOUNDS.into_iter().zip([first, last]).map(bound).collect())
}

/// Reports at `field` if the worker ports `workers` include one of Ray's fixed ports, or are too few for the CPUs.
fn report_worker_ports(planned: &PlannedCluster, group: &Group, field: &Field, workers: &Ports, report: &mut Report) {
    let place = planned.workload.at(field);

    // Ray refuses to start with its own port in the range, and a grant of that port would reach a worker process.
    let is_own = |number: u16| group.ports.iter().any(|port| port.number == number);
    let mut inside = planned.ports.iter().filter(|(number, _)| workers.contains(**number));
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

/// Returns the Services `groups` and `proxies`, which give the fixed ports and `further` ones a protocol, and mTLS for
/// calls to a pod's address.
///
/// Such a call gets mTLS only on a port that a headless Service lists as TCP, or leaves to be detected. A rule on a
/// path or a header holds only where the first Service for the port says HTTP. So `proxies` lists Serve's HTTP and gRPC
/// ports again, as TCP.
fn headless_services(planned: &PlannedCluster, further: &Ports) -> (Service, Option<Service>) {
    let mut ports: BTreeMap<_, _> = further.iter().map(|number| (number, ("extra", AppProtocol::Tcp))).collect();
    ports.extend(declared_ports(planned).into_iter().map(|(number, protocol)| (number, ("extra", protocol))));
    for (&number, &role) in &planned.ports {
        let protocol = match role {
            // If a Service listed an ephemeral port as HTTP, calls to it would be plaintext in the whole namespace.
            Role::AutoscalerMetrics | Role::DashboardMetrics if !ports.contains_key(&number) => continue,
            Role::ServeExtra if planned.targets().any(|(_, port)| port == number) => AppProtocol::Grpc,
            _ if role == Role::Serve || role.is_metrics() => AppProtocol::Http,
            _ => AppProtocol::Tcp,
        };
        ports.insert(number, (role.name(), protocol));
    }
    ports.retain(|number, _| !SIDECAR_PORTS.contains(number));
    let of_serve = planned.ports_of(Role::is_serve).filter_map(|number| Some((number, *ports.get(&number)?)));
    let as_tcp =
        of_serve.filter(|(_, it)| it.1 != AppProtocol::Tcp).map(|(number, it)| (number, (it.0, AppProtocol::Tcp)));
    // If these Services were exported, every sidecar of the mesh would learn every pod.
    let proxies = Some(planned.headless("proxies", Export::OwnNamespace, as_tcp)).filter(|it| !it.ports.is_empty());
    (planned.headless("groups", Export::OwnNamespace, ports.into_iter()), proxies)
}

/// Returns the TCP ports that the containers declare, each with the protocol under which to list it.
fn declared_ports(PlannedCluster { input, workload, .. }: &PlannedCluster) -> BTreeMap<u16, AppProtocol> {
    let mut ports = BTreeMap::new();
    for group in workload.groups().filter(|group| group.pod.ports().next().is_some()) {
        let (namespaces, labels) = ([workload.namespace.as_deref(), None], workload.pod_labels(group));
        let services = input.inventory.services().selecting(&namespaces, &labels);
        let listed = services.iter().filter(|service| service.object.is_some()).flat_map(|service| &*service.ports);
        let http: Vec<_> =
            listed.filter(|p| p.protocol == Protocol::Http).filter_map(|p| p.target(&group.pod)).collect();
        for port in group.pod.ports().filter(|port| port.is_tcp() && port.container_port > 0) {
            // On a TCP port no rule can read a path or a header, as the rules for scrapers and owners must.
            let speaks_http = http.contains(&port.container_port)
                || ["http", "grpc", "metrics", "prom", "web"].iter().any(|word| port.name.contains(word));
            let protocol = ports.entry(port.container_port).or_insert(AppProtocol::Tcp);
            if speaks_http {
                *protocol = AppProtocol::Detected;
            }
        }
    }
    ports
}
