//! The ports that Ray listens on. Services, policies and routes all take their numbers from here.

use anyhow::{Context, Result};

use super::Group;
use crate::config::PortRange;
use crate::krm::{Code, Field, Report, Subject};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Gcs,
    Dashboard,
    Client,
    Serve,
    /// Declared as `serve-…`, such as Serve's gRPC proxy.
    ServeExtra,
    NodeManager,
    ObjectManager,
    RuntimeEnvAgent,
    AgentGrpc,
    AgentHttp,
    Metrics,
    AutoscalerMetrics,
    DashboardMetrics,
    Worker,
}

/// The head's own ports: role, `ray start` flag and Ray's default.
const HEAD: [(Role, &str, u16); 3] = [
    (Role::Gcs, "port", 6379),
    (Role::Dashboard, "dashboard-port", 8265),
    (Role::Client, "ray-client-server-port", 10001),
];

/// The ports that every node pins, at the numbers of Ray's Istio guide.
const PINNED: [(Role, &str, u16); 6] = [
    (Role::NodeManager, "node-manager-port", 6380),
    (Role::ObjectManager, "object-manager-port", 6381),
    (Role::RuntimeEnvAgent, "runtime-env-agent-port", 6382),
    (Role::AgentGrpc, "dashboard-agent-grpc-port", 6383),
    (Role::AgentHttp, "dashboard-agent-listen-port", 52365),
    (Role::Metrics, "metrics-export-port", 8080),
];

/// The head's further metrics ports, which only the environment moves.
const HEAD_METRICS: [(Role, &str, u16); 2] = [
    (Role::AutoscalerMetrics, "AUTOSCALER_METRIC_PORT", 44217),
    (Role::DashboardMetrics, "DASHBOARD_METRIC_PORT", 44227),
];

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Gcs => "gcs-server",
            Self::Dashboard => "dashboard",
            Self::Client => "client",
            Self::Serve => "serve",
            Self::ServeExtra => "serve-extra",
            Self::NodeManager => "node-manager",
            Self::ObjectManager => "object-manager",
            Self::RuntimeEnvAgent => "runtime-env-agent",
            Self::AgentGrpc => "agent-grpc",
            Self::AgentHttp => "agent-http",
            Self::Metrics => "metrics",
            Self::AutoscalerMetrics => "autoscaler-metrics",
            Self::DashboardMetrics => "dashboard-metrics",
            Self::Worker => "worker",
        }
    }

    /// The flag by which raygate pins it.
    pub fn pin(self) -> Option<&'static str> {
        PINNED.iter().find(|(role, ..)| *role == self).map(|(_, flag, _)| *flag)
    }

    pub fn is_metrics(self) -> bool {
        matches!(self, Self::Metrics | Self::AutoscalerMetrics | Self::DashboardMetrics)
    }

    /// Whether callers from outside the cluster can be admitted to this port alone.
    pub fn is_public(self) -> bool {
        self.is_metrics() || matches!(self, Self::Dashboard | Self::Client | Self::Serve | Self::ServeExtra)
    }
}

#[derive(Clone, Debug)]
pub struct Port {
    pub role: Role,
    pub number: u16,
    /// Where the user set it; nothing for a default.
    pub field: Option<Field>,
}

pub(super) fn of(group: &Group, subject: &Subject, report: &mut Report) -> Vec<Port> {
    let mut ports = Vec::new();
    for &(role, flag, default) in HEAD.iter().filter(|_| group.is_head).chain(&PINNED) {
        let own = own_port(group, flag, subject, report);
        ports.push(Port { role, number: own.as_ref().map_or(default, |own| own.0), field: own.map(|own| own.1) });
    }
    for &(role, variable, default) in HEAD_METRICS.iter().filter(|_| group.is_head) {
        let own = group.pod.env(variable).and_then(|variable| number(&variable.value).ok());
        ports.push(Port {
            role,
            number: own.unwrap_or(default),
            field: own.map(|_| group.pod.main_field().key("env")),
        });
    }
    for (index, port) in group.pod.main.ports.iter().enumerate() {
        let field = group.pod.main_field().key("ports").index(index);
        if port.container_port == 0 {
            report.add(Code::InvalidPort, &subject.field(&field), "give `containerPort` a number from 1 to 65535");
        } else if port.name == "serve" || port.name.starts_with("serve-") {
            let role = if port.name == "serve" { Role::Serve } else { Role::ServeExtra };
            ports.push(Port { role, number: port.container_port, field: Some(field) });
        }
    }
    ports
}

fn number(text: &str) -> Result<u16> {
    let number = text.trim().parse().ok().filter(|&number| number > 0);
    number.with_context(|| {
        format!("{text:?} is not a fixed port. Write a number from 1 to 65535, or remove the parameter")
    })
}

/// The entries of `worker-port-list`.
pub(super) fn numbers(list: &str) -> impl Iterator<Item = Result<u16>> {
    list.trim_matches(['"', '\'']).split(',').map(number)
}

fn own_port(group: &Group, flag: &str, subject: &Subject, report: &mut Report) -> Option<(u16, Field)> {
    if let Some(word) = group.unknown_setting(flag) {
        let message = format!(
            "the manifest does not show the number in --{flag}={word}, so routes and policies assume Ray's usual \
             port. Write the number, or give the variable a `value` in `env`"
        );
        report.add(Code::PortUnknown, &subject.field(&group.pod.main_field()), message);
    }
    let (text, field) = group.setting(flag)?;
    Some((report.check(Code::InvalidPort, &subject.field(&field), number(text))?, field))
}

impl Group {
    /// Its worker ports, and where the user set them. An end that the user left open comes from `default`.
    pub fn worker_ports(
        &self,
        default: PortRange,
        subject: &Subject,
        report: &mut Report,
    ) -> (Vec<u16>, Option<Field>) {
        if let Some((list, field)) = self.setting("worker-port-list") {
            let ports = numbers(list).collect::<Result<Vec<_>>>();
            return (report.check(Code::InvalidPort, &subject.field(&field), ports).unwrap_or_default(), Some(field));
        }
        let min = own_port(self, "min-worker-port", subject, report);
        let max = own_port(self, "max-worker-port", subject, report);
        let first = min.as_ref().map_or(default.first(), |own| own.0);
        let last = max.as_ref().map_or(first.saturating_add(default.last() - default.first()), |own| own.0);
        let field = max.or(min).map(|own| own.1);
        let place = subject.field(field.as_ref().unwrap_or(&self.field));
        let range = report.check(Code::InvalidPort, &place, PortRange::new(first, last));
        (range.map(|range| (range.first()..=range.last()).collect()).unwrap_or_default(), field)
    }

    pub fn port(&self, role: Role) -> Option<u16> {
        self.ports.iter().find(|port| port.role == role).map(|port| port.number)
    }
}
