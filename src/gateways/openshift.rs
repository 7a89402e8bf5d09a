//! OpenShift's Route. The router has no login of its own.

use super::routes::below;
use super::{BackendRef, Gateway, Parent, RouteRule};
use crate::cluster::Inventory;
use crate::json::Json;
use crate::krm::{Field, Resource, each};

pub const OPENSHIFT: Gateway = Gateway { kinds: &[("route.openshift.io", "Route")], read, ..Gateway::PLAIN };

fn read<'a>(resource: Resource<'a>, Inventory { objects, .. }: &Inventory<'a>) -> Vec<RouteRule<'a>> {
    let (spec, here) = (&resource.value["spec"], resource.namespace());
    let targets = [(&spec["to"], Field::new("spec.to"))].into_iter();
    let route = |(to, field): (&'a Json, Field)| {
        let service = to["name"].as_str()?;
        // A number is the pod's port, and a name that of the Service's port.
        let wanted = &spec["port"]["targetPort"];
        let mut ports =
            objects.find_service(here, service).into_iter().flat_map(|found| each(&found.value["spec"]["ports"]));
        let port =
            ports.find(|port| wanted.is_number() && port["targetPort"] == *wanted).map_or(wanted, |port| &port["port"]);
        Some(RouteRule {
            scheme: Some(if spec["tls"].is_null() { "http" } else { "https" }),
            hosts: vec![spec["host"].as_str().unwrap_or("*")],
            paths: vec![spec["path"].as_str().unwrap_or("/")],
            backend: Some(BackendRef::new(here, service, port)),
            ..RouteRule::new(resource, field, Parent::IngressClass(Some("openshift-default")))
        })
    };
    targets.chain(below(spec, &Field::new("spec"), "alternateBackends")).filter_map(route).collect()
}
