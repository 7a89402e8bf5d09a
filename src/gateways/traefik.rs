//! Traefik: its Ingress provider, and IngressRoute and IngressRouteTCP with the TraefikServices that they lead through.
//! All behaviour comes from Middlewares, which an Ingress lists in an annotation.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::{Value, json};

use super::gateway_api::{self, GATEWAY_API};
use super::ingress::{Balancer, IngressPath, Rule, Writer, check_regex, escaped, is_literal};
use super::routes::{below, or_else};
use super::{BackendRef, Evidence, Gateway, Parent, RouteRule, check_fields};
use crate::cluster::{Inventory, Objects};
use crate::config::{Account, AuthMode, CLASS_ANNOTATION, Config, PathType, names};
use crate::emit::Object;
use crate::json::{Json, compact};
use crate::krm::{Field, Labels, Resource, each};
use crate::model::{Demand, Guard, Input, Login, Meta, NAMESPACE_WAYS, Route, Via};
use crate::report::{Code, Report};

const PREFIX: &str = "traefik.ingress.kubernetes.io/";

/// TraefikServices may name each other in a circle.
const MAX_SERVICES: usize = 100;
const LOGINS: [&str; 3] = ["forwardAuth", "basicAuth", "digestAuth"];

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
    logins: &[AuthMode::Forward],
    other_logins: "It offers `forward` and `annotations`. For more, use `httpRoute`",
    removes_authorization: true,
    port_name: |route| Some(port_name(route)),
    // It ranks routers by the length of their rule.
    shadows: |outer, inner| {
        outer.path_type == PathType::ImplementationSpecific
            && !is_literal(&outer.path)
            && outer.path.len() >= inner.path.len()
    },
    service_annotations,
    check,
    objects: |routes, input| {
        Writer { balancer: Balancer::Shared, rules, companions, ..Writer::PLAIN }.objects(routes, input)
    },
    ..Gateway::PLAIN
};

/// Its provider for the Gateway API, under which a Middleware is a filter of the route.
pub const TRAEFIK_GATEWAY: Gateway = Gateway {
    name: "Traefik's Gateway",
    controller: TRAEFIK.controller,
    classes: &["traefik"],
    kinds: &[],
    policies: &[("traefik.io", "Middleware")],
    guard: |way| {
        let references = way.filters().map(|filter| &filter["extensionRef"]).filter(|it| it["kind"] == "Middleware");
        let middlewares = references
            .map(|it| way.inventory.objects.find("traefik.io", "Middleware", way.namespace, it["name"].as_str()?))
            .collect_vec();
        match login_among(&middlewares, false).unwrap_or_default() {
            Login::Controller => {
                let settings = middlewares
                    .iter()
                    .flatten()
                    .flat_map(|it| LOGINS.map(|kind| it.value["spec"][kind].to_string()))
                    .join("");
                Demand::Service("the consent of a Middleware".into(), settings).into()
            }
            other => Guard::of_kind(other),
        }
    },
    caller: |_, _| TRAEFIK.account.map(|(namespace, name)| Account::new(namespace, name).into()),
    logins: &[AuthMode::Forward],
    other_logins: "It offers `forward`",
    needs_http_port: true,
    check: |routes, input, report| {
        for auth in routes.iter().filter_map(|route| route.auth.as_deref()) {
            check_fields(
                Via::HttpRoute,
                auth.mode.unwrap_or_default(),
                &[("url", true), ("signIn", false)],
                input,
                report,
            );
        }
        check_services(routes, report);
    },
    objects: |routes, input| {
        gateway_api::objects(routes, input, |route, rule| {
            gateway_api::call_by_service(route, rule, input);
            let login = middlewares(route)
                .into_iter()
                .find(|(role, _)| *role == "login")
                .map(|(role, spec)| middleware(&route.meta, role, spec));
            if let (Some(login), Some(filters)) = (&login, rule["filters"].as_array_mut()) {
                let reference =
                    json!({"group": "traefik.io", "kind": "Middleware", "name": login.value["metadata"]["name"]});
                filters.insert(0, json!({"type": "ExtensionRef", "extensionRef": reference}));
            }
            login.into_iter().collect()
        })
    },
    ..GATEWAY_API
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

/// Traefik's name for a Middleware or a Service: each run of other characters becomes one hyphen. So `b-c` in the
/// namespace `a` is taken for `c` in `a-b`.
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
        // Mostly the reference spells its namespace and its name.
        let spelled = wanted.split('@').next().unwrap_or_default();
        let splits = spelled.match_indices('-').map(|(at, _)| (&spelled[..at], &spelled[at + 1..]));
        let mut found = splits
            .filter_map(|(there, name)| objects.find("traefik.io", "Middleware", Some(there), name))
            .filter(is)
            .collect_vec();
        if found.is_empty() {
            found.extend(objects.of_kind("traefik.io", "Middleware").filter(is));
        }
        // Of several under one name, either may be the one that runs.
        found.into_iter().exactly_one().ok()
    };
    let middlewares: Vec<_> = references.iter().map(defined).collect();
    login_among(&middlewares, path.annotations.filled(PREFIX, "router.tls.options").is_some())
}

/// `middlewares` has nothing for one that is not in the input. TLS options may ask for a client's certificate.
fn login_among(middlewares: &[Option<Resource>], has_tls_options: bool) -> Evidence {
    let specs = || middlewares.iter().flatten().map(|middleware| &middleware.value["spec"]);
    let any = |kinds: &[&str]| specs().any(|spec| kinds.iter().any(|kind| !spec[kind].is_null()));
    if any(&LOGINS) {
        Ok(Login::Controller)
    } else if middlewares.iter().any(Option::is_none) || any(&["chain", "plugin"]) || has_tls_options {
        Ok(Login::Unverified)
    } else {
        Err("List your login's Middleware in traefik.ingress.kubernetes.io/router.middlewares")
    }
}

/// It ends in a digest, by which Traefik tells it from that of another namespace.
fn unambiguous(meta: &Meta, stem: &str) -> String {
    format!("{stem}-{}", names::digest(&format!("{}/{}", meta.namespace.as_deref().unwrap_or_default(), meta.name)))
}

fn port_name(route: &Route) -> String {
    unambiguous(&route.meta.named(&route.backend.service), if route.leads_to_serve() { "serve" } else { "ray" })
}

fn middleware(owner: &Meta, role: &str, spec: Value) -> Object {
    Object::new(
        "traefik.io/v1alpha1",
        "Middleware",
        &owner.named(unambiguous(owner, &format!("{}-{role}", owner.name))),
        spec,
    )
}

fn check_services(routes: &[&Route], report: &mut Report) {
    let mut known = HashMap::new();
    for route in routes {
        let own = (route.meta.namespace.as_deref().unwrap_or_default(), &route.backend.service);
        let other = *known.entry(reference(own.0, &format!("{}-{}", own.1, route.backend.port))).or_insert(own);
        if other != own {
            let message = format!(
                "Traefik takes the Services {}/{} and {}/{} for one, so the users of one would reach the other. Rename one",
                own.0, own.1, other.0, other.1
            );
            report.add(Code::NameTaken, &route.place, message);
        }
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
    check_services(routes, report);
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
    if let Some((url, sign_in)) = route.forward() {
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
    let objects = rule.companions.iter().map(|(role, spec)| middleware(ingress, role, spec.clone())).collect_vec();
    let names = objects.iter().filter_map(|it| it.value["metadata"]["name"].as_str());
    references.extend(names.map(|name| reference(ingress.namespace.as_deref().unwrap_or_default(), name)));
    if !references.is_empty() {
        annotations.set(&key, &references.join(","));
    }
    objects
}
