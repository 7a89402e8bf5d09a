//! The ports that a group listens on as its manifest stands, before any edit of raygate's.

use super::{Group, Role, Start, group_ports};

/// Ray's own default.
const WORKER_RANGE: (u16, u16) = (10002, 19999);

impl Group {
    /// The value of a flag that does reach `ray start`.
    fn passed(&self, flag: &str) -> Option<&str> {
        self.setting(flag).filter(|_| self.start != Start::Own || self.command_has(flag)).map(|(value, _)| value)
    }

    /// The flag whose absence leaves this port to chance. The agent's and the metrics port have defaults.
    fn missing_pin(&self, role: Role) -> Option<&'static str> {
        role.pin().filter(|flag| !matches!(role, Role::AgentHttp | Role::Metrics) && self.passed(flag).is_none())
    }

    /// The flags without which Ray picks a port at random.
    pub fn unpinned(&self) -> Vec<&'static str> {
        self.ports.iter().filter_map(|port| self.missing_pin(port.role)).collect()
    }

    /// The ports whose numbers are known, as ranges with both ends included.
    pub fn listening(&self) -> Vec<(Role, u16, u16)> {
        let fixed = self.ports.iter().filter(|port| self.missing_pin(port.role).is_none());
        let mut ranges: Vec<_> = fixed.map(|port| (port.role, port.number, port.number)).collect();
        let open_proxies = self.proxy_ports().into_iter().filter(|port| !port.may_have_login);
        ranges.extend(open_proxies.filter_map(|port| Some((port.upstream?, port.number, port.number))));
        if let Some(list) = self.passed("worker-port-list") {
            ranges.extend(group_ports::numbers(list).flatten().map(|port| (Role::Worker, port, port)));
        } else {
            let end = |flag, default| self.passed(flag).and_then(|port| port.parse().ok()).unwrap_or(default);
            let first = end("min-worker-port", WORKER_RANGE.0);
            ranges.push((Role::Worker, first, end("max-worker-port", WORKER_RANGE.1).max(first)));
        }
        ranges
    }
}
