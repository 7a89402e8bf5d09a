//! The ports that Ray listens on. Services, policies and routes all take their numbers from here.

use crate::krm::Field;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Role {
    #[strum(serialize = "gcs-server")]
    Gcs,
    Dashboard,
    Client,
    Serve,
    /// A container port named `serve-…`, such as that of Serve's gRPC proxy.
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
pub(super) const HEAD: [(Role, &str, u16); 3] = [
    (Role::Gcs, "port", 6379),
    (Role::Dashboard, "dashboard-port", 8265),
    (Role::Client, "ray-client-server-port", 10001),
];

/// The ports of every node: role, `ray start` flag and default. Ray picks a random port where the default is 0.
pub(super) const NODE: [(Role, &str, u16); 6] = [
    (Role::NodeManager, "node-manager-port", 0),
    (Role::ObjectManager, "object-manager-port", 0),
    (Role::RuntimeEnvAgent, "runtime-env-agent-port", 0),
    (Role::AgentGrpc, "dashboard-agent-grpc-port", 0),
    (Role::AgentHttp, "dashboard-agent-listen-port", 52365),
    (Role::Metrics, "metrics-export-port", 8080),
];

/// The head's further metrics ports, each with the environment variable that alone can change it.
pub(super) const HEAD_METRICS: [(Role, &str, u16); 2] = [
    (Role::AutoscalerMetrics, "AUTOSCALER_METRIC_PORT", 44217),
    (Role::DashboardMetrics, "DASHBOARD_METRIC_PORT", 44227),
];

impl Role {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Returns the flag of `ray start` that sets this port, if every node has such a port.
    pub fn flag(self) -> Option<&'static str> {
        NODE.iter().find(|(role, ..)| *role == self).map(|(_, flag, _)| *flag)
    }

    pub fn is_serve(self) -> bool {
        matches!(self, Self::Serve | Self::ServeExtra)
    }

    pub fn is_metrics(self) -> bool {
        matches!(self, Self::Metrics | Self::AutoscalerMetrics | Self::DashboardMetrics)
    }

    /// Whether a grant can admit callers from outside the Ray cluster to this port alone.
    pub fn is_public(self) -> bool {
        self.is_metrics() || matches!(self, Self::Dashboard | Self::Client | Self::Serve | Self::ServeExtra)
    }
}

#[derive(Clone, Debug)]
pub struct Port {
    pub role: Role,
    pub number: u16,
    /// The field in which the user set the port, or `None` for a default.
    pub field: Option<Field>,
}
