//! The Gateway API's routes: HTTPRoute, GRPCRoute, TCPRoute and TLSRoute.

use super::route::{Backend, Context, Login, Route, RouteKind, below, or_else};
use crate::cluster::{Objects, Parent, Proxy};
use crate::json::Json;
use crate::krm::{Field, Labels, Resource, each};

pub struct GatewayApi;

impl RouteKind for GatewayApi {
    fn reads(&self, resource: Resource) -> bool {
        resource.group() == "gateway.networking.k8s.io"
    }

    fn routes<'a>(&self, resource: Resource<'a>, _: &Objects<'a>) -> Vec<Route<'a>> {
        let (spec, here) = (&resource.value["spec"], resource.namespace());
        // A route whose parent is a Service steers traffic within the mesh.
        let gateways = each(&spec["parentRefs"]).filter(|parent| parent["kind"] != "Service");
        let named =
            |parent: &'a Json| Some(Parent::Gateway(parent["namespace"].as_str().or(here), parent["name"].as_str()?));
        let unnamed = spec["parentRefs"][0].is_null().then_some(Parent::Gateway(None, ""));
        let parents: Vec<_> = gateways.filter_map(named).chain(unnamed).collect();
        let hosts = or_else(each(&spec["hostnames"]).filter_map(Json::as_str), "*");

        let mut found = Vec::new();
        for (rule, at) in below(spec, &Field::new("spec"), "rules") {
            let paths = or_else(each(&rule["matches"]).map(|one| one["path"]["value"].as_str().unwrap_or("/")), "/");
            let mut backends: Vec<_> =
                below(rule, &at, "backendRefs").map(|(to, at)| (backend(to, here), at)).collect();
            // A mirrored request runs its code too.
            let of_backends = below(rule, &at, "backendRefs").flat_map(|(to, at)| below(to, &at, "filters"));
            let mirrors =
                below(rule, &at, "filters").chain(of_backends).filter(|(filter, _)| filter["type"] == "RequestMirror");
            backends.extend(mirrors.map(|(filter, at)| (backend(&filter["requestMirror"]["backendRef"], here), at)));
            backends.extend(backends.is_empty().then_some((None, at)));
            for (backend, at) in backends {
                found.extend(parents.iter().map(|&parent| Route {
                    hosts: hosts.clone(),
                    paths: paths.clone(),
                    backend: backend.clone(),
                    ..Route::new(&Self, resource, at.clone(), parent)
                }));
            }
        }
        found
    }

    fn login(&self, route: &Route, _: Proxy, _: &Labels, context: &Context) -> Login {
        let mut filters = each(&route.resource.value["spec"]["rules"]).flat_map(|rule| each(&rule["filters"]));
        let filtered = filters.any(|filter| filter["type"] == "ExtensionRef" || filter["type"] == "ExternalAuth");
        context.gateway_login(route).max(Login::possible_if(filtered))
    }
}

fn backend<'a>(reference: &'a Json, here: Option<&'a str>) -> Option<Backend<'a>> {
    let service =
        reference["name"].as_str().filter(|_| reference["kind"].as_str().is_none_or(|kind| kind == "Service"))?;
    Some(Backend::new(reference["namespace"].as_str().or(here), service, &reference["port"]))
}
