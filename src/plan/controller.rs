//! What the plan needs to know about whatever serves a route. Each answers in its own file under `emit`.

use super::model::Route;
use crate::cluster::controllers::Evidence;
use crate::cluster::{Inventory, Objects, Parent};
use crate::config::{Account, Config};
use crate::krm::Labels;
use crate::report::Report;

/// What a controller can do. Where it cannot, the text names the alternative.
pub struct Abilities {
    pub strips_prefix: Result<(), &'static str>,
    pub forwards_auth: Result<(), &'static str>,
    pub carries_grpc: Result<(), &'static str>,
    pub removes_authorization: bool,
}

/// The defaults are those of an ingress controller.
pub trait Controller {
    fn abilities(&self) -> Abilities;

    /// Its name in a sentence.
    fn name(&self, config: &Config) -> String {
        format!("the {} controller", config.controller)
    }

    /// What the routes for a workload in `namespace` attach to; nothing if the configuration has none of this kind.
    fn parents<'c>(&self, config: &'c Config, _namespace: Option<&'c str>) -> Vec<Parent<'c>> {
        Vec::from_iter(
            (config.spec.ingress.enabled != Some(false)).then_some(Parent::IngressClass(config.class.as_deref())),
        )
    }

    /// Whether, on Kubeflow, it is the gateway behind Kubeflow's login.
    fn is_kubeflows_gateway(&self, _config: &Config) -> bool {
        false
    }

    /// Its account, unless `ingress.source` names one; nothing for a balancer outside the cluster.
    fn usual_account(&self, config: &Config) -> Option<Account> {
        crate::cluster::Proxy::Controller(config.controller).account()
    }

    /// Whether `ingress.auth` and `ingress.backend` hold for its routes.
    fn obeys_ingress_settings(&self) -> bool {
        true
    }

    /// Whether its routes carry `ingress.annotations`.
    fn takes_annotations(&self, _config: &Config) -> bool {
        true
    }

    /// Whether a path may be more than a plain prefix.
    fn takes_patterns(&self) -> bool {
        true
    }

    fn login(&self, config: &Config, route: &Route, objects: &Objects) -> Evidence {
        crate::cluster::controllers::login(config.controller, &route.as_ingress_path(), objects)
    }

    /// Whether the route has TLS, which some controllers take from an annotation.
    fn has_tls(&self, route: &Route) -> bool {
        !route.tls.is_empty()
    }

    /// The annotations that it needs on the route's Service.
    fn service_annotations(&self, _route: &Route) -> Labels {
        Labels::new()
    }

    /// Whether `outer` would take requests that are meant for `inner`, whose path lies below its own.
    fn shadows(&self, _outer: &Route, _inner: &Route) -> bool {
        false
    }

    /// Reports what it alone refuses or mishandles in these routes.
    fn check(&self, _routes: &[&Route], _config: &Config, _inventory: &Inventory, _report: &mut Report) {}
}
