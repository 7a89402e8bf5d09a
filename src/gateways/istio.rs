//! Istio's gateways: its Ingress support, which reads no annotation but the class, and VirtualServices with those that
//! they delegate to.

use itertools::Itertools;

use super::ingress::{Balancer, Writer, annotations, check_wildcard_path, suggests_login};
use super::istio_gateway::GatewayPolicies;
use super::routes::{below, or_else, sets_user};
use super::{BackendRef, Gateway, Parent, RouteRule};
use crate::cluster::{Inventory, Objects, default_gateway_pods, in_cluster};
use crate::json::Json;
use crate::krm::{Field, Labels, Resource, each, labels, selects};
use crate::model::{Input, Login, Owner, Route, Via};
use crate::report::{Code, Report};

const GROUP: &str = "networking.istio.io";

pub const ISTIO: Gateway = Gateway {
    kinds: &[(GROUP, "VirtualService")],
    read,
    login: |_, _| Err("Istio reads none. Use `rayToken`, or put a login policy on the gateway and say mode `none`"),
    strips_prefix: Err("Give it a host of its own, or use `kubeflowGateway` or `httpRoute` for a path"),
    other_logins: "Use `rayToken`, or put a CUSTOM AuthorizationPolicy on the gateway and say mode `none`",
    check,
    secrets_in: |_, input| {
        Ok(Some(
            Via::Ingress
                .source(input.config)
                .0
                .account()
                .unwrap_or_else(|| input.installation.gateway.clone())
                .namespace,
        ))
    },
    // Kubeflow ships no IngressClass.
    objects: |routes, input| {
        Writer { class_is_annotation: true, balancer: Balancer::Shared, ..Writer::PLAIN }.objects(routes, input)
    },
    ..Gateway::PLAIN
};

fn check(routes: &[&Route], _: &Input, report: &mut Report) {
    for route in routes {
        check_wildcard_path(route, &["/*", ".*"], report);
        if route.is_grpc() && route.backend.owner != Owner::Raygate {
            let message = "KubeRay's Service marks Ray Client's port as TCP, so Istio would not speak gRPC to it. Use \
                           ingress.backend: dedicated on a RayCluster or RayJob";
            report.add(Code::Unsupported, &route.place, message);
        }
    }
}

fn read<'a>(resource: Resource<'a>, inventory: &Inventory<'a>) -> Vec<RouteRule<'a>> {
    let (spec, here) = (&resource.value["spec"], resource.namespace());
    let hosts = or_else(each(&spec["hosts"]).filter_map(Json::as_str), "*");
    let mut found = Vec::new();
    for (rule, at) in ["http", "tcp", "tls"].into_iter().flat_map(|kind| below(spec, &Field::new("spec"), kind)) {
        let parents = parents(rule, &spec["gateways"], here);
        let own_sets_user = sets_user(resource, rule, inventory);
        let mut add = |paths: &[&'a str], backend: Option<BackendRef<'a>>, field: Field, sets_user| {
            found.extend(parents.iter().map(|&parent| RouteRule {
                sets_user,
                hosts: hosts.clone(),
                paths: paths.into(),
                backend: backend.clone(),
                ..RouteRule::new(resource, field.clone(), parent)
            }));
        };
        let (own_paths, own_backends) = (paths(rule), backends(rule, &at, here));
        if own_backends.is_empty() {
            add(&own_paths, None, at.clone(), false);
        }
        for (backend, field) in own_backends {
            add(&own_paths, Some(backend), field, own_sets_user);
        }
        // Istio follows one level, and resolves the delegate's hosts in its own namespace.
        let there = rule["delegate"]["namespace"].as_str().or(here);
        let delegate = rule["delegate"]["name"]
            .as_str()
            .and_then(|name| inventory.objects.find(GROUP, "VirtualService", there, name));
        for inner in delegate.into_iter().flat_map(|delegate| each(&delegate.value["spec"]["http"])) {
            let paths = if inner["match"][0].is_null() { own_paths.clone() } else { paths(inner) };
            for (backend, _) in backends(inner, &at, there) {
                add(&paths, Some(backend), at.key("delegate"), own_sets_user || sets_user(resource, inner, inventory));
            }
        }
    }
    found
}

/// A match that lists gateways replaces the VirtualService's own list.
fn parents<'a>(rule: &'a Json, default: &'a Json, here: Option<&'a str>) -> Vec<Parent<'a>> {
    let lists = each(&rule["match"]).map(|one| if one["gateways"][0].is_null() { default } else { &one["gateways"] });
    let lists = lists.chain(rule["match"][0].is_null().then_some(default));
    let parent = |text: &'a str| {
        let named = text.split_once('/').map(|(there, name)| (Some(there), name)).or_else(|| in_cluster(text));
        named.map(|(there, name)| Parent::IstioGateway(there.filter(|there| *there != ".").or(here), name))
    };
    lists
        .flat_map(each)
        .filter_map(Json::as_str)
        .filter(|gateway| *gateway != "mesh")
        .filter_map(parent)
        .unique()
        .collect()
}

fn paths(rule: &Json) -> Vec<&str> {
    let path = |one| ["prefix", "exact", "regex"].iter().find_map(|key| Json::as_str(&Json::get(one, "uri")?[key]));
    or_else(each(&rule["match"]).map(|one| path(one).unwrap_or("/")), "/")
}

/// A mirrored request runs its code too.
fn backends<'a>(rule: &'a Json, at: &Field, here: Option<&'a str>) -> Vec<(BackendRef<'a>, Field)> {
    let listed = ["route", "mirrors"].into_iter().flat_map(|key| below(rule, at, key));
    let destinations = listed.map(|(to, at)| (&to["destination"], at.key("destination")));
    let backend = |(destination, field): (&'a Json, Field)| {
        let (there, service) = in_cluster(destination["host"].as_str()?)?;
        Some((BackendRef::new(there.or(here), service, &destination["port"]["number"]), field))
    };
    destinations.chain([(&rule["mirror"], at.key("mirror"))]).filter_map(backend).collect()
}

/// The labels of the pods that serve `parent`, where that is a gateway of Istio's.
pub fn pods(parent: Parent, objects: &Objects) -> Labels {
    match parent {
        Parent::Gateway(_, name) => Labels::of([(super::GATEWAY_NAME, name), ("istio.io/gateway-name", name)]),
        Parent::IstioGateway(namespace, name) => {
            let gateway = objects.find("networking.istio.io", "Gateway", namespace, name);
            let selector = gateway.map(|gateway| labels(&gateway.value["spec"]["selector"])).unwrap_or_default();
            if selects(&selector, &default_gateway_pods()) { default_gateway_pods() } else { selector }
        }
        Parent::IngressClass(_) | Parent::Address => default_gateway_pods(),
    }
}

/// Whether a policy on the gateway's pods may turn a stranger away. Nothing shows where those pods run, so it is never sure.
pub fn may_have_login(route: &RouteRule, inventory: &Inventory) -> bool {
    let namespace =
        if let Parent::IstioGateway(namespace, _) = route.parent { namespace.or(inventory.namespace) } else { None };
    let is_local = namespace == route.resource.namespace().or(inventory.namespace);
    let policies = GatewayPolicies::new(inventory, namespace, None, is_local, &pods(route.parent, &inventory.objects));
    let is_annotated =
        || route.resource.kind() != "Ingress" && suggests_login(route.parent, &annotations(route.resource));
    policies.guard(&route.hosts, &route.paths).login() != Login::None || is_annotated()
}
