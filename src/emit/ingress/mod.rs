//! Ingress. Each controller's file turns a route into rules; `merge` puts the rules into as few Ingresses as it can.

mod alb;
mod gce;
mod generic;
mod istio;
mod merge;
mod nginx;
mod paths;
mod traefik;

use std::collections::BTreeMap;

use paths::{check_regex, check_wildcard_path, escaped};
use serde_json::Value;

use super::{Object, RouteWriter};
use crate::config::{Config, ControllerName, Endpoint, PathType, ServicePort};
use crate::krm::Labels;
use crate::plan::{Controller, Meta, Route};

/// Seconds that a connection may be quiet. Log tailing is a websocket, silent while the job is.
const IDLE_TIMEOUT: u32 = 3600;

pub(super) fn writer(name: ControllerName) -> &'static dyn RouteWriter {
    match name {
        ControllerName::Istio => &istio::Istio,
        ControllerName::Nginx => &nginx::Nginx,
        ControllerName::Traefik => &traefik::Traefik,
        ControllerName::Alb => &alb::Alb,
        ControllerName::Gce | ControllerName::GceInternal => &gce::Gce,
        ControllerName::Generic => &generic::Generic,
    }
}

impl<T: IngressWriter> RouteWriter for T {
    fn objects(&self, config: &Config, routes: &[&Route]) -> Vec<Object> {
        merge::emit(self, config, routes)
    }
}

trait IngressWriter: Controller {
    /// Whether it reads the class from the annotation alone.
    fn class_is_annotation(&self) -> bool {
        false
    }

    fn rules(&self, _config: &Config, route: &Route) -> Vec<Rule> {
        vec![Rule::plain(route)]
    }

    /// The objects that go with one Ingress, now that it has a name. It may add annotations that refer to them.
    fn ingress_companions(&self, _meta: &Meta, _rule: &Rule, _annotations: &mut Labels) -> Vec<Object> {
        Vec::new()
    }

    /// The object that goes with a route's Service.
    fn service_companion(&self, _route: &Route) -> Option<Object> {
        None
    }
}

/// One path of an Ingress, with all that it asks of the Ingress around it.
#[derive(Clone)]
struct Rule {
    /// Ends the name of its Ingress.
    suffix: &'static str,
    path: String,
    path_type: PathType,
    service: String,
    port: ServicePort,
    /// They cover a whole Ingress, so rules share one only if these are equal.
    annotations: Labels,
    /// Annotations that concern one backend, and need only not conflict. `None` must be absent.
    backend_annotations: BTreeMap<String, Option<String>>,
    /// The role and spec of each companion that the Ingress needs. These must be equal too.
    companions: Vec<(&'static str, Value)>,
}

impl Rule {
    /// The route as the user wrote it.
    fn plain(route: &Route) -> Self {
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
    fn preset(&mut self, prefix: &str, key: &str, value: impl std::fmt::Display) {
        self.annotations.set_default(&format!("{prefix}{key}"), &value.to_string());
    }
}

/// The user's annotation, unless it is blank.
fn own<'a>(route: &'a Route, prefix: &str, key: &str) -> Option<&'a str> {
    route.annotations.get(&format!("{prefix}{key}")).map(|value| value.trim()).filter(|value| !value.is_empty())
}

/// A path that answers 200 without a login, for balancers that probe their targets.
fn health_path(route: &Route) -> Option<&'static str> {
    match route.endpoint()? {
        Endpoint::Dashboard => Some("/api/gcs_healthz"),
        Endpoint::Serve => Some("/-/healthz"),
        Endpoint::ServeGrpc => Some("/ray.serve.RayServeAPIService/Healthz"),
        Endpoint::Client => None,
    }
}
