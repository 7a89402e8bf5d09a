//! OpenShift's Route. The router has no login of its own.

use super::route::{Backend, Context, Login, Route, RouteKind, below};
use crate::cluster::{Objects, Parent, Proxy};
use crate::json::Json;
use crate::krm::{Field, Labels, Resource, each};

pub struct OpenShift;

impl RouteKind for OpenShift {
    fn reads(&self, resource: Resource) -> bool {
        resource.is("route.openshift.io", "Route")
    }

    fn routes<'a>(&self, resource: Resource<'a>, objects: &Objects<'a>) -> Vec<Route<'a>> {
        let (spec, here) = (&resource.value["spec"], resource.namespace());
        let targets = [(&spec["to"], Field::new("spec.to"))].into_iter();
        let route = |(to, field): (&'a Json, Field)| {
            let service = to["name"].as_str()?;
            // A number is the pod's port, and a name that of the Service's port.
            let wanted = &spec["port"]["targetPort"];
            let mut ports =
                objects.find_service(here, service).into_iter().flat_map(|found| each(&found.value["spec"]["ports"]));
            let port = ports
                .find(|port| wanted.is_number() && port["targetPort"] == *wanted)
                .map_or(wanted, |port| &port["port"]);
            Some(Route {
                scheme: Some(if spec["tls"].is_null() { "http" } else { "https" }),
                hosts: vec![spec["host"].as_str().unwrap_or("*")],
                paths: vec![spec["path"].as_str().unwrap_or("/")],
                backend: Some(Backend::new(here, service, port)),
                ..Route::new(&Self, resource, field, Parent::IngressClass(Some("openshift-default")))
            })
        };
        targets.chain(below(spec, &Field::new("spec"), "alternateBackends")).filter_map(route).collect()
    }

    fn login(&self, _: &Route, _: Proxy, _: &Labels, _: &Context) -> Login {
        Login::Absent
    }
}
