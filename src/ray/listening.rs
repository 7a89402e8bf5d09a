//! The ports that a group can listen on as its manifest stands, before any edit of raygate's.

use itertools::Itertools;

use super::ports::NODE;
use super::{Group, Role, Start};
use crate::config::Ports;

pub const WORKER_BOUNDS: [&str; 2] = ["min-worker-port", "max-worker-port"];
/// The kernel gives none of these ports to a program that asks for any.
pub const RESERVED_PORTS: &str = "net.ipv4.ip_local_reserved_ports";
/// The kernel gives only these ports to a program that asks for any.
pub const PORT_RANGE: &str = "net.ipv4.ip_local_port_range";
/// Ray's default for the two bounds.
pub const WORKER_RANGE: (u16, u16) = (10002, 19999);
/// Linux's range ends at 60999, but older releases of Ray draw their agents' ports from the rest too.
const EPHEMERAL: (u16, u16) = (32768, u16::MAX);

/// Each makes Serve's replicas listen for HTTP and gRPC themselves.
const DIRECT_INGRESS: [&str; 3] =
    ["RAY_SERVE_THROUGHPUT_OPTIMIZED", "RAY_SERVE_ENABLE_HA_PROXY", "RAY_SERVE_ENABLE_DIRECT_INGRESS"];

impl Group {
    /// The value of a flag that does reach `ray start`.
    fn passed(&self, flag: &str) -> Option<&str> {
        self.setting(flag).filter(|_| self.start != Start::Own || self.command_has(flag)).map(|(value, _)| value)
    }

    /// The ports that its worker processes take in turn. Nothing if the kernel picks them.
    pub fn worker_ports(&self) -> Option<Ports> {
        if let Some(list) = self.passed("worker-port-list") {
            return Some(Ports::from_list(list));
        }
        let [min, max] = WORKER_BOUNDS.map(|flag| self.passed(flag).and_then(|port| port.parse().ok()));
        match (min.unwrap_or(WORKER_RANGE.0), max.unwrap_or(WORKER_RANGE.1)) {
            (0, _) => None,
            (first, 0) => Some(Ports::range(first, u16::MAX)),
            (first, last) => Some(Ports::range(first, last)),
        }
    }

    /// The ports from which Ray, Gloo, NCCL and any other program get one when they name none, reserved ones included.
    pub fn ephemeral_ports(&self) -> Ports {
        Ports::range(self.kernel_ports().first().unwrap_or(EPHEMERAL.0), EPHEMERAL.1)
    }

    /// Those of [`Self::ephemeral_ports`] that the kernel may hand out.
    pub fn kernel_ports(&self) -> Ports {
        let own = Ports::from_list(&self.pod.sysctl(PORT_RANGE).unwrap_or_default().split_whitespace().join("-"));
        if own.is_empty() { Ports::range(EPHEMERAL.0, EPHEMERAL.1) } else { own }
    }

    /// The ports on which only an agent of an older Ray may listen, since it draws a number and does not ask the kernel.
    pub fn ports_beyond_kernel(&self) -> Ports {
        let fixed: Ports = self.ports.iter().map(|port| port.number).collect();
        let in_turn = self.worker_ports().unwrap_or_default();
        self.ephemeral_ports().without(&[&self.kernel_ports(), &fixed, &in_turn].into_iter().collect())
    }

    /// The ports on which Serve's replicas and HAProxy's fallback take calls, where one of Serve's modes opens them.
    pub fn replica_ports(&self) -> Ports {
        let value = |name: &str| self.pod.env(name).map(|variable| variable.value.as_str());
        if DIRECT_INGRESS.into_iter().all(|name| value(name).is_none_or(|value| value == "0")) {
            return Ports::default();
        }
        let number = |name: String, default| value(&name).and_then(|port| port.parse().ok()).unwrap_or(default);
        let of_protocol = |(protocol, first, last, fallback)| {
            let end = |end, default| number(format!("RAY_SERVE_DIRECT_INGRESS_{end}_{protocol}_PORT"), default);
            let mut ports = Ports::range(end("MIN", first), end("MAX", last));
            let fallback = number(format!("RAY_SERVE_FALLBACK_PROXY_{protocol}_PORT"), fallback);
            ports.add(fallback, fallback);
            ports
        };
        [("HTTP", 30000, 31000, 8500), ("GRPC", 31500, 32500, 9500)].map(of_protocol).iter().collect()
    }

    /// As ranges with both ends included. A port that Ray picks at random counts as a worker's.
    pub fn listening(&self, head: &Group) -> Vec<(Role, u16, u16)> {
        // A start command of the user's own gets no number from `rayStartParams`, but Ray has one for the agent.
        let is_passed = |role: Role| {
            matches!(role, Role::AgentHttp | Role::Metrics)
                || role.flag().is_none_or(|flag| self.passed(flag).is_some())
        };
        let fixed = self.ports.iter().filter(|port| is_passed(port.role));
        let mut ranges: Vec<_> = fixed.map(|port| (port.role, port.number, port.number)).collect();
        let open_proxies = self.proxy_ports().into_iter().filter(|port| !port.may_have_login);
        ranges.extend(open_proxies.filter_map(|port| Some((port.upstream?, port.number, port.number))));

        let workers = self.worker_ports();
        let is_pinned = |&(role, ..): &(Role, &str, u16)| is_passed(role) && self.port(role).is_some();
        let mut drawn = Ports::default();
        if workers.is_none() || !NODE.iter().all(is_pinned) {
            // A number keeps one meaning in the cluster, although a worker could draw one of the head's by chance.
            let mut taken: Ports = self.ports.iter().chain(&head.ports).map(|port| port.number).collect();
            let declared: Ports = self.pod.ports().chain(head.pod.ports()).map(|port| port.container_port).collect();
            taken.merge(&declared.without(&self.kernel_ports()));
            let reserved = Ports::from_list(self.pod.sysctl(RESERVED_PORTS).unwrap_or_default());
            drawn = self.ephemeral_ports().without(&taken).without(&reserved);
        }
        drawn.merge(&workers.unwrap_or_default());
        ranges.extend(drawn.ranges().map(|(first, last)| (Role::Worker, first, last)));
        ranges
    }
}
