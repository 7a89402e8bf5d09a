//! Traefik: its Ingress provider, and IngressRoute and IngressRouteTCP with the TraefikServices that they lead through.
//! All behaviour comes from Middlewares, which an Ingress lists in an annotation.

use itertools::Itertools;
use serde_json::{Value, json};

use super::ingress::{IngressPath, Rule, Writer, check_regex, escaped, is_literal};
use super::routes::{below, or_else};
use super::{BackendRef, Evidence, Gateway, Parent, RouteRule};
use crate::cluster::{Inventory, Objects};
use crate::config::{CLASS_ANNOTATION, Config, PathType};
use crate::emit::Object;
use crate::json::{Json, compact};
use crate::krm::{Field, Labels, Resource, each};
use crate::model::{ForwardAuth, Input, Login, Meta, NAMESPACE_WAYS, Route};
use crate::report::{Code, Report};

const PREFIX: &str = "traefik.ingress.kubernetes.io/";

/// TraefikServices may name each other in a circle.
const MAX_SERVICES: usize = 100;

pub const TRAEFIK: Gateway = Gateway {
    controller: Some("traefik.io/"),
    account: Some(("traefik", "traefik")),
    // The second group is that of Traefik 2.
    kinds: &[
        ("traefik.io", "IngressRoute"),
        ("traefik.io", "IngressRouteTCP"),
        ("traefik.io", "TraefikService"),
        ("traefik.containo.us", "IngressRoute"),
        ("traefik.containo.us", "IngressRouteTCP"),
        ("traefik.containo.us", "TraefikService"),
    ],
    read,
    login,
    removes_authorization: true,
    service_annotations,
    check,
    objects: |routes, input| Writer { rules, companions, ..Writer::PLAIN }.objects(routes, input),
    ..Gateway::PLAIN
};

fn read<'a>(resource: Resource<'a>, inventory: &Inventory<'a>) -> Vec<RouteRule<'a>> {
    let spec = &resource.value["spec"];
    let class = spec["ingressClassName"].as_str().or(resource.annotation(CLASS_ANNOTATION)).or(Some("traefik"));
    let scheme = match resource.kind() {
        "IngressRouteTCP" => "tcp",
        _ if spec["tls"].is_null() => "http",
        _ => "https",
    };
    let mut found = Vec::new();
    for (rule, at) in below(spec, &Field::new("spec"), "routes") {
        let matched = rule["match"].as_str().unwrap_or_default();
        // Those of a TCP route only count connections or filter addresses.
        let middlewares = each(&rule["middlewares"]).take_while(|_| scheme != "tcp").map(|one| {
            let there = one["namespace"].as_str().or(resource.namespace()).or(inventory.namespace);
            inventory.objects.find(resource.group(), "Middleware", there, one["name"].as_str()?)
        });
        let login = login_among(&middlewares.collect_vec(), !spec["tls"]["options"].is_null()).unwrap_or_default();
        for (service, at) in below(rule, &at, "services") {
            found.extend(backends(service, resource, &inventory.objects).into_iter().map(|backend| RouteRule {
                login,
                scheme: Some(scheme),
                hosts: or_else(arguments(matched, &["Host", "HostSNI"]), "*"),
                paths: or_else(arguments(matched, &["Path", "PathPrefix"]), "/"),
                backend: Some(backend),
                ..RouteRule::new(resource, at.clone(), Parent::IngressClass(class))
            }));
        }
    }
    found
}

/// The text in backquotes after each of `matchers` in a rule such as ``Host(`a`) && PathPrefix(`/b`)``.
fn arguments<'a>(rule: &'a str, matchers: &'static [&str]) -> impl Iterator<Item = &'a str> {
    rule.split(')').filter_map(|call| {
        let (before, argument) = call.rsplit_once('(')?;
        let name = before.rsplit([' ', '(', '&', '|']).next()?;
        matchers.contains(&name).then(|| argument.split(['`', '"']).nth(1))?
    })
}

fn backends<'a>(service: &'a Json, route: Resource<'a>, objects: &Objects<'a>) -> Vec<BackendRef<'a>> {
    let (mut found, mut open) = (Vec::new(), vec![(service, route.namespace())]);
    for _ in 0..MAX_SERVICES {
        let Some((reference, here)) = open.pop() else { break };
        let (Some(name), there) = (reference["name"].as_str(), reference["namespace"].as_str().or(here)) else {
            continue;
        };
        if reference["kind"] != "TraefikService" {
            found.push(BackendRef::new(there, name, &reference["port"]));
        } else if let Some(inner) = objects.find(route.group(), "TraefikService", there, name) {
            let spec = &inner.value["spec"];
            let lists = [
                &spec["weighted"]["services"],
                &spec["highestRandomWeight"]["services"],
                &spec["mirroring"]["mirrors"],
            ];
            let single = [&spec["mirroring"], &spec["failover"]["service"], &spec["failover"]["fallback"]];
            open.extend(lists.into_iter().flat_map(each).chain(single).map(|reference| (reference, there)));
        }
    }
    found
}

/// Traefik's name for a Middleware: each run of other characters becomes one hyphen.
fn reference(namespace: &str, name: &str) -> String {
    let parts = [namespace, name].into_iter().flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric()));
    format!("{}@kubernetescrd", parts.filter(|part| !part.is_empty()).join("-"))
}

fn login(path: &IngressPath, Inventory { objects, .. }: &Inventory) -> Evidence {
    let listed = path.annotations.filled(PREFIX, "router.middlewares");
    let references: Vec<_> = listed.into_iter().flat_map(|list| list.split(',')).map(str::trim).collect();
    let here = path.namespace;
    let defined = |wanted: &&str| {
        let is = |middleware: &Resource| {
            reference(middleware.namespace().or(here).unwrap_or_default(), middleware.name()) == *wanted
        };
        // Mostly it is in the route's own namespace, under the name that the reference spells.
        let name =
            wanted.strip_prefix(here.unwrap_or_default()).and_then(|rest| rest.strip_prefix('-')?.split('@').next());
        let near = name.and_then(|name| objects.find("traefik.io", "Middleware", here, name));
        near.into_iter().chain(objects.of_kind("traefik.io", "Middleware")).find(is)
    };
    let middlewares: Vec<_> = references.iter().map(defined).collect();
    login_among(&middlewares, path.annotations.filled(PREFIX, "router.tls.options").is_some())
}

/// `middlewares` has nothing for one that is not in the input. TLS options may ask for a client's certificate.
fn login_among(middlewares: &[Option<Resource>], has_tls_options: bool) -> Evidence {
    let specs = || middlewares.iter().flatten().map(|middleware| &middleware.value["spec"]);
    let any = |kinds: &[&str]| specs().any(|spec| kinds.iter().any(|kind| !spec[kind].is_null()));
    if any(&["forwardAuth", "basicAuth", "digestAuth"]) {
        Ok(Login::Controller)
    } else if middlewares.iter().any(Option::is_none) || any(&["chain", "plugin"]) || has_tls_options {
        Ok(Login::Unverified)
    } else {
        Err("List your login's Middleware in traefik.ingress.kubernetes.io/router.middlewares")
    }
}

fn service_annotations(route: &Route) -> Labels {
    let grpc = route.is_grpc().then_some(("service.serversscheme", "h2c"));
    // By default it calls pods by address under the public host name, which its sidecar passes on as plaintext.
    let by_service = [("service.nativelb", "true"), ("service.passhostheader", "false")];
    let by_service = by_service.into_iter().filter(|_| route.controller_in_mesh && !route.backend.headless);
    by_service.chain(grpc).map(|(key, value)| (format!("{PREFIX}{key}"), value)).collect()
}

fn check(routes: &[&Route], _: &Input, report: &mut Report) {
    for route in routes {
        if route.meta.namespace.is_none() && !middlewares(route).is_empty() {
            let message = format!("Traefik refers to a Middleware by namespace, and that is unknown. {NAMESPACE_WAYS}");
            report.add(Code::NamespaceUnknown, &route.place, message);
        }
        let is_pattern = route.path_type == PathType::ImplementationSpecific && !is_literal(&route.path);
        if is_pattern && route.annotation(PREFIX, "router.pathmatcher") != Some("PathRegexp") {
            let message = format!(
                "Traefik would take this path literally. Use pathType: Prefix, or add \
                     {PREFIX}router.pathmatcher: PathRegexp"
            );
            report.add(Code::InvalidPath, &route.place, message);
        } else {
            check_regex(route, false, report);
        }
    }
}

/// In the order in which they run.
fn middlewares(route: &Route) -> Vec<(&'static str, Value)> {
    let mut chain = Vec::new();
    if let Some(ForwardAuth { url, sign_in }) = &route.forward {
        chain.push(("login", json!({"forwardAuth": compact(json!({"address": url, "authSigninURL": sign_in}))})));
    }
    if let Some(prefix) = route.stripped() {
        let regex = format!(r"^(https?://[^/]+{})(\?.*)?$", escaped(prefix));
        chain.push(("slash", json!({"redirectRegex": {"regex": regex, "replacement": "$1/$2", "permanent": true}})));
        chain.push(("strip", json!({"stripPrefix": {"prefixes": [prefix]}})));
    }
    if route.hides_authorization {
        chain.push(("headers", json!({"headers": {"customRequestHeaders": {"Authorization": ""}}})));
    }
    chain
}

fn rules(route: &Route, _: &Config) -> Vec<Rule> {
    let mut rule = Rule { companions: middlewares(route), ..Rule::plain(route) };
    if !route.tls.is_empty() {
        rule.preset(PREFIX, "router.tls", true);
    }
    if route.stripped().is_some() || route.path_type == PathType::Exact {
        // Traefik ranks routers by the length of their rule, so `PathPrefix("/")` would beat `Path("/a")`.
        let host = if route.host.is_empty() { String::new() } else { format!("Host({:?}) && ", route.host) };
        rule.preset(
            PREFIX,
            "router.priority",
            format!("{host}PathPrefix(\"{}/\")", route.path.trim_end_matches('/')).len(),
        );
    }
    let Some(prefix) = route.stripped() else { return vec![rule] };
    // Traefik's `Prefix` matches by character: without the slash, /a/c1 would also take /a/c10.
    let below = Rule { suffix: "-prefix", path: format!("{prefix}/"), ..rule };
    vec![below.clone(), Rule { path: prefix.into(), path_type: PathType::Exact, ..below }]
}

fn companions(ingress: &Meta, rule: &Rule, annotations: &mut Labels) -> Vec<Object> {
    let key = format!("{PREFIX}router.middlewares");
    // The user's run first, so that their login sees the request as it came.
    let mut references: Vec<_> = annotations
        .remove(&*key)
        .map(|list| list.to_string())
        .filter(|list| !list.trim().is_empty())
        .into_iter()
        .collect();
    let mut objects = Vec::new();
    for (role, spec) in &rule.companions {
        let meta = ingress.named(format!("{}-{role}", ingress.name));
        references.push(reference(meta.namespace.as_deref().unwrap_or_default(), &meta.name));
        objects.push(Object::new("traefik.io/v1alpha1", "Middleware", &meta, spec.clone()));
    }
    if !references.is_empty() {
        annotations.set(&key, &references.join(","));
    }
    objects
}
