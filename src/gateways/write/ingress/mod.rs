//! Holds the code that all ingress controllers share. Each controller turns a route into rules, and `merge` gathers the
//! rules into Ingresses.

mod merge;
mod paths;

use std::collections::BTreeMap;

pub use merge::{Balancer, Writer};
pub use paths::{check_regex, check_wildcard_path, escaped};
use serde_json::Value;

use crate::config::{Endpoint, PathType, ServicePort};
use crate::krm::Labels;
use crate::model::Route;
use crate::ray::dashboard::SERVE_HEALTH;

/// The seconds for which a connection may be idle. Log tailing uses a websocket, which is idle while the job is silent.
pub const IDLE_TIMEOUT: u32 = 3600;

/// One path of an Ingress, with everything that the path requires of that Ingress.
#[derive(Clone)]
pub struct Rule {
    /// The suffix of the name of the rule's Ingress.
    pub suffix: &'static str,
    pub path: String,
    pub path_type: PathType,
    pub service: String,
    pub port: ServicePort,
    /// Annotations cover a whole Ingress, so rules share an Ingress only if their annotations are equal.
    pub annotations: Labels,
    /// These annotations concern one backend, and need only not conflict. A key with `None` must be absent.
    pub backend_annotations: BTreeMap<String, Option<String>>,
    /// The role and spec of each supporting object, such as a Middleware. Rules share an Ingress only if these are
    /// equal.
    pub companions: Vec<(&'static str, Value)>,
}

impl Rule {
    /// Returns the rule for the route as the user wrote it.
    pub fn plain(route: &Route) -> Self {
        Self {
            suffix: "",
            path: route.path.clone(),
            path_type: route.path_type,
            service: route.backend.service.clone(),
            port: route.backend.port.clone(),
            annotations: route.annotations.clone(),
            backend_annotations: BTreeMap::new(),
            companions: Vec::new(),
        }
    }

    /// Sets an annotation, unless the user did.
    pub fn preset(&mut self, prefix: &str, key: &str, value: impl std::fmt::Display) {
        self.annotations.set_default(&format!("{prefix}{key}"), &value.to_string());
    }
}

/// Returns a path that answers 200 without a login, for load balancers that probe their targets.
pub fn health_path(route: &Route) -> Option<&'static str> {
    match route.endpoint()? {
        Endpoint::Dashboard => Some("/api/gcs_healthz"),
        Endpoint::Serve => Some(SERVE_HEALTH),
        Endpoint::ServeGrpc => Some("/ray.serve.RayServeAPIService/Healthz"),
        Endpoint::Client => None,
    }
}

/// Whether cert-manager makes the Secret of the route's Ingress.
pub fn orders_certificate(route: &Route) -> bool {
    route.tls.iter().any(|tls| tls.secret_name.is_some()) && route.asks_cert_manager()
}
