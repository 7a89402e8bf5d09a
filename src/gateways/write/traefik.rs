//! Writes routes for Traefik's Ingress and Gateway API providers. All behaviour comes from Middlewares.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::{Value, json};

use super::gateway_api::{self, GATEWAY_API};
use super::ingress::{Balancer, Rule, Writer, check_regex, escaped};
use super::{Gateway, check_fields};
use crate::config::{AuthMode, Config, PathType, names};
use crate::emit::Object;
use crate::gateways::is_literal;
use crate::gateways::read::ingress::{TRAEFIK_PREFIX as PREFIX, traefik_reference as reference};
use crate::json::compact;
use crate::krm::Labels;
use crate::model::{Input, Meta, NAMESPACE_WAYS, Route};
use crate::report::{Code, Report};

pub const TRAEFIK: Gateway = Gateway {
    logins: &[AuthMode::Forward],
    other_logins: "It offers `forward` and `annotations`. For more, use `httpRoute`",
    removes_authorization: true,
    port_name: |route| Some(port_name(route)),
    // Traefik ranks routers by the length of their rule.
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

/// Traefik's provider for the Gateway API, under which a Middleware is a filter of the route.
pub const TRAEFIK_GATEWAY: Gateway = Gateway {
    name: "Traefik's Gateway",
    logins: &[AuthMode::Forward],
    other_logins: "It offers `forward`",
    needs_http_port: true,
    check: |routes, input, report| {
        for (route, auth) in routes.iter().filter_map(|route| Some((route, route.auth.as_deref()?))) {
            check_fields(route, auth.mode.unwrap_or_default(), &[("url", true), ("signIn", false)], input, report);
        }
        check_service_name_clashes(routes, report);
    },
    objects: |routes, input| {
        gateway_api::objects(routes, input, |route, rule| {
            gateway_api::call_by_service(route, rule, input);
            let login = middlewares(route)
                .into_iter()
                .find(|(role, _)| *role == "login")
                .map(|(role, spec)| middleware(&route.meta, role, spec));
            if let (Some(login), Some(filters)) = (&login, rule["filters"].as_array_mut()) {
                let reference = json!({"group": "traefik.io", "kind": "Middleware", "name": login.name()});
                filters.insert(0, json!({"type": "ExtensionRef", "extensionRef": reference}));
            }
            login.into_iter().collect()
        })
    },
    ..GATEWAY_API
};

/// Appends a digest to `stem`, so that Traefik cannot confuse the name with one from another namespace.
fn with_digest(meta: &Meta, stem: &str) -> String {
    format!("{stem}-{}", names::digest(&format!("{}/{}", meta.namespace.as_deref().unwrap_or_default(), meta.name)))
}

fn port_name(route: &Route) -> String {
    with_digest(&route.meta.named(&route.backend.service), if route.leads_to_serve() { "serve" } else { "ray" })
}

fn middleware(owner: &Meta, role: &str, spec: Value) -> Object {
    Object::new(
        "traefik.io/v1alpha1",
        "Middleware",
        &owner.named(with_digest(owner, &format!("{}-{role}", owner.name))),
        spec,
    )
}

fn check_service_name_clashes(routes: &[&Route], report: &mut Report) {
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
    // By default Traefik calls pods by address under the public host name, and its sidecar passes such calls on as
    // plaintext.
    let by_service = [("service.nativelb", "true"), ("service.passhostheader", "false")];
    let by_service = if route.controller_in_mesh && !route.backend.headless { &by_service[..] } else { &[] };
    by_service.iter().copied().chain(grpc).map(|(key, value)| (format!("{PREFIX}{key}"), value)).collect()
}

fn check(routes: &[&Route], _: &Input, report: &mut Report) {
    check_service_name_clashes(routes, report);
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

/// Returns the role and spec of each Middleware that the route needs, in the order in which they run.
fn middlewares(route: &Route) -> Vec<(&'static str, Value)> {
    let mut chain = Vec::new();
    if let Some((url, sign_in)) = route.forward() {
        chain.push(("login", json!({"forwardAuth": compact(json!({"address": url, "authSigninURL": sign_in}))})));
    }
    if let Some(prefix) = route.redirected() {
        let regex = format!(r"^(https?://[^/]+{})(\?.*)?$", escaped(prefix));
        chain.push(("slash", json!({"redirectRegex": {"regex": regex, "replacement": "$1/$2", "permanent": true}})));
    }
    if let Some(prefix) = route.stripped() {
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
    let prefix = route.stripped().or(route.kept());
    if prefix.is_some() || route.path_type == PathType::Exact {
        // Traefik ranks routers by the length of their rule, so `PathPrefix("/")` would beat `Path("/a")`.
        let host = if route.host.is_empty() { String::new() } else { format!("Host({:?}) && ", route.host) };
        rule.preset(
            PREFIX,
            "router.priority",
            format!("{host}PathPrefix(\"{}/\")", route.path.trim_end_matches('/')).len(),
        );
    }
    let Some(prefix) = prefix else { return vec![rule] };
    // Traefik's `Prefix` matches by character: without the slash, /a/c1 would also take /a/c10.
    let below = Rule { suffix: "-prefix", path: format!("{prefix}/"), ..rule };
    vec![below.clone(), Rule { path: prefix.into(), path_type: PathType::Exact, ..below }]
}

fn companions(ingress: &Meta, rule: &Rule, annotations: &mut Labels) -> Vec<Object> {
    let key = format!("{PREFIX}router.middlewares");
    // The user's Middlewares run first, so that the user's login sees the request unchanged.
    let mut references: Vec<_> = annotations
        .remove(&*key)
        .map(|list| list.to_string())
        .filter(|list| !list.trim().is_empty())
        .into_iter()
        .collect();
    let objects = rule.companions.iter().map(|(role, spec)| middleware(ingress, role, spec.clone())).collect_vec();
    let names = objects.iter().map(Object::name);
    references.extend(names.map(|name| reference(ingress.namespace.as_deref().unwrap_or_default(), name)));
    if !references.is_empty() {
        annotations.set(&key, &references.join(","));
    }
    objects
}
