//! Traefik's Ingress provider. All behaviour comes from Middlewares, which an Ingress lists in an annotation.

use serde_json::{Value, json};

use super::{IngressWriter, Rule, check_regex, escaped, own};
use crate::cluster::Inventory;
use crate::cluster::controllers::traefik::{PREFIX as TRAEFIK, reference};
use crate::config::{Config, PathType};
use crate::emit::{Object, compact};
use crate::krm::Labels;
use crate::plan::{Abilities, Controller, Login, Meta, NAMESPACE_WAYS, Route, is_literal};
use crate::report::{Code, Report};

pub struct Traefik;

impl Controller for Traefik {
    fn abilities(&self) -> Abilities {
        Abilities { strips_prefix: Ok(()), forwards_auth: Ok(()), carries_grpc: Ok(()), removes_authorization: true }
    }

    fn service_annotations(&self, route: &Route) -> Labels {
        let grpc = route.is_grpc().then_some(("service.serversscheme", "h2c"));
        // By default it calls pods by address under the public host name, which its sidecar passes on as plaintext.
        let by_service = [("service.nativelb", "true"), ("service.passhostheader", "false")];
        let by_service = by_service.into_iter().filter(|_| route.controller_in_mesh() && !route.backend.headless);
        by_service.chain(grpc).map(|(key, value)| (format!("{TRAEFIK}{key}"), value)).collect()
    }

    fn check(&self, routes: &[&Route], _: &Config, _: &Inventory, report: &mut Report) {
        for route in routes {
            if route.meta.namespace.is_none() && !middlewares(route).is_empty() {
                let message =
                    format!("Traefik refers to a Middleware by namespace, and that is unknown. {NAMESPACE_WAYS}");
                report.add(Code::NamespaceUnknown, &route.place, message);
            }
            let is_pattern = route.path_type == PathType::ImplementationSpecific && !is_literal(&route.path);
            if is_pattern && own(route, TRAEFIK, "router.pathmatcher") != Some("PathRegexp") {
                let message = format!(
                    "Traefik would take this path literally. Use pathType: Prefix, or add \
                     {TRAEFIK}router.pathmatcher: PathRegexp"
                );
                report.add(Code::InvalidPath, &route.place, message);
            } else {
                check_regex(route, false, report);
            }
        }
    }
}

/// In the order in which they run.
fn middlewares(route: &Route) -> Vec<(&'static str, Value)> {
    let mut chain = Vec::new();
    if let Login::Forward { url, sign_in } = &route.login {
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

impl IngressWriter for Traefik {
    fn rules(&self, _: &Config, route: &Route) -> Vec<Rule> {
        let mut rule = Rule { companions: middlewares(route), ..Rule::plain(route) };
        if !route.tls.is_empty() {
            rule.preset(TRAEFIK, "router.tls", true);
        }
        if route.stripped().is_some() || route.path_type == PathType::Exact {
            // Traefik ranks routers by the length of their rule, so `PathPrefix("/")` would beat `Path("/a")`.
            let host = if route.host.is_empty() { String::new() } else { format!("Host({:?}) && ", route.host) };
            rule.preset(
                TRAEFIK,
                "router.priority",
                format!("{host}PathPrefix(\"{}/\")", route.path.trim_end_matches('/')).len(),
            );
        }
        let Some(prefix) = route.stripped() else { return vec![rule] };
        // Traefik's `Prefix` matches by character: without the slash, /a/c1 would also take /a/c10.
        let below = Rule { suffix: "-prefix", path: format!("{prefix}/"), ..rule };
        vec![below.clone(), Rule { path: prefix.into(), path_type: PathType::Exact, ..below }]
    }

    fn ingress_companions(&self, ingress: &Meta, rule: &Rule, annotations: &mut Labels) -> Vec<Object> {
        let key = format!("{TRAEFIK}router.middlewares");
        // The user's run first, so that their login sees the request as it came.
        let mut references: Vec<_> = annotations
            .remove(&*key)
            .map(|list| list.to_string())
            .filter(|list| !list.trim().is_empty())
            .into_iter()
            .collect();
        let mut objects = Vec::new();
        for (role, spec) in &rule.companions {
            let meta = Meta { name: format!("{}-{role}", ingress.name), ..ingress.clone() };
            references.push(reference(meta.namespace.as_deref().unwrap_or_default(), &meta.name));
            objects.push(Object::new("traefik.io/v1alpha1", "Middleware", &meta, spec.clone()));
        }
        if !references.is_empty() {
            annotations.set(&key, &references.join(","));
        }
        objects
    }
}
