//! Istio's VirtualService, where it is bound to a gateway.

use serde_json::Value;

use super::route::{Backend, Context, Login, Route, RouteKind, below, or_else};
use crate::cluster::objects::in_cluster;
use crate::cluster::{Objects, Parent, Proxy};
use crate::krm::{Field, Labels, Resource, each};

pub struct VirtualService;

impl RouteKind for VirtualService {
    fn read<'a>(&self, resource: Resource<'a>, _: &Objects<'a>) -> Vec<Route<'a>> {
        if !resource.is("networking.istio.io", "VirtualService") {
            return Vec::new();
        }
        let (spec, here) = (&resource.value["spec"], resource.namespace());
        let parents = gateways(&spec["gateways"], here);
        let hosts = or_else(each(&spec["hosts"]).filter_map(Value::as_str), "*");
        let mut found = Vec::new();
        for (rule, at) in ["http", "tcp", "tls"].into_iter().flat_map(|kind| below(spec, &Field::new("spec"), kind)) {
            let path = |one: &'a Value| ["prefix", "exact", "regex"].iter().find_map(|key| one["uri"][key].as_str());
            let paths = or_else(each(&rule["match"]).map(|one| path(one).unwrap_or("/")), "/");
            let targets =
                below(rule, &at, "route").map(|(to, at)| (backend(&to["destination"], here), at.key("destination")));
            let mut backends: Vec<_> = targets.collect();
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

    fn login(&self, route: &Route, proxy: Proxy, _: &Labels, context: &Context) -> Login {
        context.gateway_login(route, proxy)
    }
}

fn gateways<'a>(list: &'a Value, here: Option<&'a str>) -> Vec<Parent<'a>> {
    let names = each(list).filter_map(Value::as_str).filter(|gateway| *gateway != "mesh");
    let split =
        |text: &'a str| text.split_once('/').map(|(there, name)| (Some(there), name)).or_else(|| in_cluster(text));
    let own = |there: Option<&'a str>| there.filter(|there| *there != ".").or(here);
    names.filter_map(split).map(|(there, name)| Parent::IstioGateway(own(there), name)).collect()
}

fn backend<'a>(destination: &'a Value, here: Option<&'a str>) -> Option<Backend<'a>> {
    let (there, service) = in_cluster(destination["host"].as_str()?)?;
    Some(Backend::new(there.or(here), service, &destination["port"]["number"]))
}
