//! Computes the ports that a group can listen on as its manifest stands, before raygate edits it.

use itertools::Itertools;

use super::ports::NODE;
use super::{Group, Role, Start};
use crate::config::Ports;

pub const WORKER_BOUNDS: [&str; 2] = ["min-worker-port", "max-worker-port"];
/// This sysctl lists the ports that the kernel never hands out as ephemeral ports.
pub const RESERVED_PORTS: &str = "net.ipv4.ip_local_reserved_ports";
/// This sysctl sets the range from which the kernel hands out ephemeral ports.
pub const PORT_RANGE: &str = "net.ipv4.ip_local_port_range";
/// Ray's defaults for [`WORKER_BOUNDS`].
pub const WORKER_RANGE: (u16, u16) = (10002, 19999);
/// Linux's ephemeral range ends at 60999, but older releases of Ray also pick their agents' ports above it.
const EPHEMERAL: (u16, u16) = (32768, u16::MAX);

/// Each of these variables makes Serve's replicas listen for HTTP and gRPC themselves.
const DIRECT_INGRESS: [&str; 3] =
    ["RAY_SERVE_THROUGHPUT_OPTIMIZED", "RAY_SERVE_ENABLE_HA_PROXY", "RAY_SERVE_ENABLE_DIRECT_INGRESS"];

impl Group {
    /// Returns the value of `flag` if that value reaches `ray start`.
    fn passed_value(&self, flag: &str) -> Option<&str> {
        let (value, _) = self.setting(flag)?;
        (self.start != Start::Own || self.command_has(flag)).then_some(value)
    }

    /// Returns the ports that the group's worker processes take in turn, or `None` if the kernel picks them.
    pub fn worker_ports(&self) -> Option<Ports> {
        if let Some(list) = self.passed_value("worker-port-list") {
            return Some(Ports::from_list(list));
        }
        let [min, max] = WORKER_BOUNDS.map(|flag| self.passed_value(flag).and_then(|port| port.parse().ok()));
        match (min.unwrap_or(WORKER_RANGE.0), max.unwrap_or(WORKER_RANGE.1)) {
            (0, _) => None,
            (first, 0) => Some(Ports::range(first, u16::MAX)),
            (first, last) => Some(Ports::range(first, last)),
        }
    }

    /// Returns the ports that Ray, Gloo, NCCL or any other program may get when it names none, reserved ones included.
    pub fn ephemeral_ports(&self) -> Ports {
        Ports::range(self.kernel_ports().first().unwrap_or(EPHEMERAL.0), EPHEMERAL.1)
    }

    /// Returns the part of [`Self::ephemeral_ports`] that the kernel may hand out.
    pub fn kernel_ports(&self) -> Ports {
        let own = Ports::from_list(&self.pod.sysctl(PORT_RANGE).unwrap_or_default().split_whitespace().join("-"));
        if own.is_empty() { Ports::range(EPHEMERAL.0, EPHEMERAL.1) } else { own }
    }

    /// Returns the ports that only an agent of an older Ray may use, since it picks a number without asking the kernel.
    pub fn ports_beyond_kernel(&self) -> Ports {
        let fixed: Ports = self.ports.iter().map(|port| port.number).collect();
        let in_turn = self.worker_ports().unwrap_or_default();
        self.ephemeral_ports().without(&[&self.kernel_ports(), &fixed, &in_turn].into_iter().collect())
    }

    /// Returns the ports of Serve's replicas and of HAProxy's fallback, if a variable of `DIRECT_INGRESS` opens them.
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

    /// Returns the role, first port and last port of each range on which the group listens. A port that Ray picks at
    /// random has `Role::Worker`.
    pub fn listening(&self, head: &Group) -> Vec<(Role, u16, u16)> {
        // The user's own start command gets no port from `rayStartParams`, but Ray has a default for the agent.
        let is_passed = |role: Role| {
            matches!(role, Role::AgentHttp | Role::Metrics)
                || role.flag().is_none_or(|flag| self.passed_value(flag).is_some())
        };
        let fixed = self.ports.iter().filter(|port| is_passed(port.role));
        let mut ranges: Vec<_> = fixed.map(|port| (port.role, port.number, port.number)).collect();
        let open_proxies = self.proxy_ports().into_iter().filter(|port| !port.may_have_login);
        ranges.extend(open_proxies.filter_map(|port| Some((port.upstream?, port.number, port.number))));

        let workers = self.worker_ports();
        let is_pinned = |&(role, ..): &(Role, &str, u16)| is_passed(role) && self.port(role).is_some();
        let mut drawn = Ports::default();
        if workers.is_none() || !NODE.iter().all(is_pinned) {
            // A port number keeps one role in the cluster, although a worker could pick one of the head's by chance.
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
