//! A Service that is published itself, on the nodes or by a load balancer.

use super::route::{Backend, Context, Login, Route, RouteKind};
use crate::cluster::{Objects, Parent, Proxy};
use crate::json::Json;
use crate::krm::{Field, Labels, Resource};

pub struct Published;

impl RouteKind for Published {
    fn reads(&self, resource: Resource) -> bool {
        resource.is("", "Service")
    }

    fn routes<'a>(&self, resource: Resource<'a>, _: &Objects<'a>) -> Vec<Route<'a>> {
        let spec = &resource.value["spec"];
        let field = match spec["type"].as_str() {
            Some("NodePort" | "LoadBalancer") => "spec.type",
            _ if spec["externalIPs"][0].is_string() => "spec.externalIPs",
            _ => return Vec::new(),
        };
        let backend = Some(Backend::new(resource.namespace(), resource.name(), &Json::Null));
        vec![Route { backend, ..Route::new(&Self, resource, Field::new(field), Parent::Address) }]
    }

    fn login(&self, _: &Route, _: Proxy, _: &Labels, _: &Context) -> Login {
        Login::Absent
    }
}
