//! The plan as Kubernetes objects: grants through each enforcer, and routes through each controller.

mod admission;
mod destination_rule;
mod enforcers;
mod envoy_filter;
mod http_route;
mod ingress;
mod login_filter;
mod object;
mod peers;
mod service;
mod virtual_service;

pub use object::Object;

use serde_json::Value;

use crate::config::Config;
use crate::plan::{Controller, Input, Plan, Route, Via};
use crate::report::Report;
use object::{compact, istio_api};

/// A controller, and the objects that it reads its routes from.
trait RouteWriter: Controller {
    fn objects(&self, config: &Config, routes: &[&Route]) -> Vec<Object>;
}

fn writer(config: &Config, via: Via) -> &'static dyn RouteWriter {
    match via {
        Via::Ingress => ingress::writer(config.controller),
        Via::KubeflowGateway => &virtual_service::KubeflowGateway,
        Via::HttpRoute => &http_route::Gateway,
    }
}

pub fn controller(config: &Config, via: Via) -> &'static dyn Controller {
    writer(config, via)
}

/// In the order in which they are best applied: a policy before the route that it guards.
pub fn objects(input: &Input, plan: &Plan, report: &mut Report) -> Vec<Object> {
    let config = input.config;
    let mut objects = Vec::new();
    objects.extend(plan.accounts.iter().map(|meta| Object::new("v1", "ServiceAccount", meta, Value::Null)));
    objects.extend(plan.protected.iter().flat_map(|protected| enforcers::objects(input, protected, report)));
    objects.extend(plan.services.iter().map(service::emit));
    objects.extend(plan.destination_rules.iter().map(|rule| destination_rule::emit(config, rule)));
    objects.extend(plan.peers.iter().flat_map(|peers| peers::emit(config, peers)));
    objects.extend(plan.header_filters.iter().map(envoy_filter::emit));
    objects.extend(plan.login_filters.iter().map(login_filter::emit));
    for via in Via::ALL {
        let routes: Vec<_> = plan.routes.iter().filter(|route| route.via == via).collect();
        objects.extend(writer(config, via).objects(config, &routes));
    }
    objects.extend(admission::objects(input, plan));
    objects
}
