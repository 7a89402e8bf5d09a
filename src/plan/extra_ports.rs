//! Ports between a cluster's pods that are not Ray's own: those that sidecars can carry, and signs of the others.

use std::collections::BTreeMap;

use super::mesh::Member;
use super::ports::SIDECAR_PORTS;
use super::{AppProtocol, Input, Listener};
use crate::istio::Protocol;
use crate::krm::{Code, Field, Report};
use crate::ray::{Group, Role};
use crate::yaml::truth;

/// Each makes Serve's replicas listen on ports of their own choice.
const SERVE_MODES: [&str; 5] = [
    "RAY_SERVE_THROUGHPUT_OPTIMIZED",
    "RAY_SERVE_ENABLE_HA_PROXY",
    "RAY_SERVE_ENABLE_DIRECT_INGRESS",
    "RAY_SERVE_USE_GRPC_BY_DEFAULT",
    "RAY_SERVE_PROXY_USE_GRPC",
];

/// The ports that the pods declare and those of `mesh.extraPorts`, without Ray's `own`.
pub fn listeners(input: &Input, member: &Member, own: &BTreeMap<u16, Role>, report: &mut Report) -> Vec<Listener> {
    let workload = member.workload;
    let mut ports: BTreeMap<_, _> = input.config.extra_ports().into_iter().map(|n| (n, AppProtocol::Tcp)).collect();
    if let Some(port) = SIDECAR_PORTS.iter().find(|port| ports.contains_key(port)) {
        let message = format!("port {port} is a port of Istio's sidecar. Choose another");
        report.add(Code::PortClash, &input.config.at("mesh.extraPorts"), message);
    }
    for group in workload.groups() {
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
    let further = ports.into_iter().filter(|(number, _)| !own.contains_key(number) && !SIDECAR_PORTS.contains(number));
    further.map(|(number, protocol)| Listener { name: format!("extra-{number}").into(), number, protocol }).collect()
}

/// Reports the first sign that the pods will call each other on ports that nobody can list.
pub fn report_random_ports(Member { workload, .. }: &Member, report: &mut Report) {
    if let Some((field, who)) = workload.groups().find_map(sign_of_random_ports) {
        let message = format!(
            "{who} on ports chosen at random. Sidecars carry only listed ports, so such calls time out. Set \
             mesh.mode: direct"
        );
        report.add(Code::NeedsDirect, &workload.subject.field(&field), message);
    }
}

fn sign_of_random_ports(group: &Group) -> Option<(Field, String)> {
    let pod = &group.pod;
    if group.hosts > 1 {
        return Some((group.field.key("numOfHosts"), "the hosts of one replica call each other".into()));
    }
    let is_fabric = |name: &&String| {
        let mut words = name.split(['/', '.', '_', '-']);
        words.any(|word| word.starts_with("rdma") || ["efa", "roce", "infiniband", "mlnxnics"].contains(&word))
    };
    if let Some(name) = pod.main.resources.limits.keys().chain(pod.main.resources.requests.keys()).find(is_fabric) {
        return Some((pod.main_field().key("resources"), format!("the libraries that use {name} find each other")));
    }
    let is_on = |name: &&str| pod.env(name).is_some_and(|v| v.value == "1" || truth(&v.value) == Some(true));
    let mode = SERVE_MODES.into_iter().find(is_on)?;
    Some((pod.main_field().key("env"), format!("with {mode}, Serve's replicas are called")))
}
