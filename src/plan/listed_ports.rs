//! The Services that give a cluster's fixed ports a protocol, and mTLS for calls to a pod's address.
//!
//! Such a call gets mTLS only on a port that a headless Service lists as TCP, or leaves to be detected. A rule on a path
//! or a header holds only where the first Service for the port says HTTP. A port that needs both is in two Services.

use std::collections::BTreeMap;

use super::mesh::Member;

use super::{AppProtocol, Export, Input, Listener, Plan, Service, naming, routes};
use crate::config::{Endpoint, Ports};
use crate::istio::Protocol;
use crate::krm::Labels;
use crate::ray::{Role, SIDECAR_PORTS};

/// `fixed` are Ray's own ports, and `further` any others that the nodes call.
pub fn plan(input: &Input, member: &Member, fixed: &BTreeMap<u16, Role>, further: &Ports, plan: &mut Plan) {
    let &Member { index, workload, cluster, routed } = member;
    let mut ports: BTreeMap<_, _> = further.iter().map(|number| (number, ("extra", AppProtocol::Tcp))).collect();
    ports.extend(declared(input, member).into_iter().map(|(number, protocol)| (number, ("extra", protocol))));
    for (&number, &role) in fixed {
        let protocol = match role {
            // Listed as HTTP, a port of the ephemeral range would take the plaintext way in the whole namespace.
            Role::AutoscalerMetrics | Role::DashboardMetrics if !ports.contains_key(&number) => continue,
            Role::ServeExtra if routed.iter().any(|target| target.port == Some(number)) => AppProtocol::Grpc,
            _ if role == Role::Serve || role.is_metrics() => AppProtocol::Http,
            _ => AppProtocol::Tcp,
        };
        ports.insert(number, (role.name(), protocol));
    }
    ports.retain(|number, _| !SIDECAR_PORTS.contains(number));

    let service = |role, ports: Vec<(u16, (&str, AppProtocol))>| Service {
        meta: naming::service_meta(index, workload, role),
        selector: workload.selector(),
        // Otherwise every sidecar of the mesh would learn every pod.
        headless: Some(Export::OwnNamespace),
        labels: Labels::new(),
        annotations: Labels::new(),
        ports: (ports.into_iter())
            .map(|(number, (name, protocol))| Listener { name: format!("{name}-{number}").into(), number, protocol })
            .collect(),
    };
    let is_serve = |number| matches!(fixed.get(number), Some(Role::Serve | Role::ServeExtra));
    let of_serve = ports.iter().filter(|(number, (_, protocol))| is_serve(number) && *protocol != AppProtocol::Tcp);
    let as_tcp: Vec<_> = of_serve.map(|(&number, &(name, _))| (number, (name, AppProtocol::Tcp))).collect();
    plan.services.push(service("groups", ports.clone().into_iter().collect()));
    if !as_tcp.is_empty() {
        plan.services.push(service("proxies", as_tcp));
    }
    routes::mark_protocol(index, workload, Endpoint::Dashboard, cluster, plan);
    if routed.iter().any(|target| target.endpoint == Endpoint::Client) {
        routes::mark_protocol(index, workload, Endpoint::Client, cluster, plan);
    }
}

/// The TCP ports that the containers declare.
fn declared(input: &Input, Member { workload, .. }: &Member) -> BTreeMap<u16, AppProtocol> {
    let mut ports = BTreeMap::new();
    for group in workload.groups().filter(|group| group.pod.ports().next().is_some()) {
        let (namespaces, labels) = ([workload.namespace.as_deref(), None], workload.pod_labels(group));
        let services = input.inventory.services().selecting(&namespaces, &labels);
        let listed = services.iter().filter(|service| service.resource.is_some()).flat_map(|service| &*service.ports);
        let http: Vec<_> =
            listed.filter(|p| p.protocol == Protocol::Http).filter_map(|p| p.target(&group.pod)).collect();
        for port in group.pod.ports().filter(|port| port.is_tcp() && port.container_port > 0) {
            // On a TCP port no rule can read a path or a header, and those that admit scrapers and owners do.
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
