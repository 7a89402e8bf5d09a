//! Istio's VirtualService, where it is bound to a gateway, with the VirtualServices that it delegates to.

use super::route::{Backend, Context, Login, Route, RouteKind, below, or_else};
use crate::cluster::objects::in_cluster;
use crate::cluster::{Objects, Parent, Proxy};
use crate::json::Json;
use crate::krm::{Field, Labels, Resource, each};

const GROUP: &str = "networking.istio.io";

pub struct VirtualService;

impl RouteKind for VirtualService {
    fn reads(&self, resource: Resource) -> bool {
        resource.is(GROUP, "VirtualService")
    }

    fn routes<'a>(&self, resource: Resource<'a>, objects: &Objects<'a>) -> Vec<Route<'a>> {
        let (spec, here) = (&resource.value["spec"], resource.namespace());
        let hosts = or_else(each(&spec["hosts"]).filter_map(Json::as_str), "*");
        let mut found = Vec::new();
        for (rule, at) in ["http", "tcp", "tls"].into_iter().flat_map(|kind| below(spec, &Field::new("spec"), kind)) {
            let parents = parents(rule, &spec["gateways"], here);
            let mut add = |paths: &[&'a str], backend: Option<Backend<'a>>, field: Field| {
                found.extend(parents.iter().map(|&parent| Route {
                    hosts: hosts.clone(),
                    paths: paths.into(),
                    backend: backend.clone(),
                    ..Route::new(&Self, resource, field.clone(), parent)
                }));
            };
            let (own_paths, own_backends) = (paths(rule), backends(rule, &at, here));
            if own_backends.is_empty() {
                add(&own_paths, None, at.clone());
            }
            for (backend, field) in own_backends {
                add(&own_paths, Some(backend), field);
            }
            // Istio follows one level, and resolves the delegate's hosts in its own namespace.
            let there = rule["delegate"]["namespace"].as_str().or(here);
            let delegate =
                rule["delegate"]["name"].as_str().and_then(|name| objects.find(GROUP, "VirtualService", there, name));
            for inner in delegate.into_iter().flat_map(|delegate| each(&delegate.value["spec"]["http"])) {
                let paths = if inner["match"][0].is_null() { own_paths.clone() } else { paths(inner) };
                for (backend, _) in backends(inner, &at, there) {
                    add(&paths, Some(backend), at.key("delegate"));
                }
            }
        }
        found
    }

    fn login(&self, route: &Route, _: Proxy, _: &Labels, context: &Context) -> Login {
        context.gateway_login(route)
    }
}

/// A match that lists gateways replaces the VirtualService's own list.
fn parents<'a>(rule: &'a Json, default: &'a Json, here: Option<&'a str>) -> Vec<Parent<'a>> {
    let lists = each(&rule["match"]).map(|one| if one["gateways"][0].is_null() { default } else { &one["gateways"] });
    let lists = lists.chain(rule["match"][0].is_null().then_some(default));
    let mut parents = Vec::new();
    for text in lists.flat_map(each).filter_map(Json::as_str).filter(|gateway| *gateway != "mesh") {
        let named = text.split_once('/').map(|(there, name)| (Some(there), name)).or_else(|| in_cluster(text));
        let parent =
            named.map(|(there, name)| Parent::IstioGateway(there.filter(|there| *there != ".").or(here), name));
        parents.extend(parent.filter(|parent| !parents.contains(parent)));
    }
    parents
}

fn paths(rule: &Json) -> Vec<&str> {
    let path = |one| ["prefix", "exact", "regex"].iter().find_map(|key| Json::as_str(&Json::get(one, "uri")?[key]));
    or_else(each(&rule["match"]).map(|one| path(one).unwrap_or("/")), "/")
}

/// A mirrored request runs its code too.
fn backends<'a>(rule: &'a Json, at: &Field, here: Option<&'a str>) -> Vec<(Backend<'a>, Field)> {
    let listed = ["route", "mirrors"].into_iter().flat_map(|key| below(rule, at, key));
    let destinations = listed.map(|(to, at)| (&to["destination"], at.key("destination")));
    let backend = |(destination, field): (&'a Json, Field)| {
        let (there, service) = in_cluster(destination["host"].as_str()?)?;
        Some((Backend::new(there.or(here), service, &destination["port"]["number"]), field))
    };
    destinations.chain([(&rule["mirror"], at.key("mirror"))]).filter_map(backend).collect()
}
