//! Traefik's Ingress provider. All behaviour comes from Middlewares, which an Ingress lists in an annotation.

use serde_json::{Value, json};

use super::{Dialect, Rule, escaped, own};
use crate::config::{Account, Config, PathType};
use crate::emit::{Object, compact};
use crate::krm::{Code, Labels, Report, Resource};
use crate::plan::{Abilities, Controller, Evidence, Login, Meta, NAMESPACE_WAYS, Neighbours, Route, is_literal};

const TRAEFIK: &str = "traefik.ingress.kubernetes.io/";

pub struct Traefik;

impl Controller for Traefik {
    fn abilities(&self) -> Abilities {
        Abilities {
            account: Some(Account::new("traefik", "traefik")),
            strips_prefix: Ok(()),
            forwards_auth: Ok(()),
            carries_grpc: Ok(()),
            removes_authorization: true,
        }
    }

    fn login(&self, route: &Route, neighbours: &Neighbours) -> Evidence {
        let listed = own(route, TRAEFIK, "router.middlewares");
        let references: Vec<_> = listed.into_iter().flat_map(|list| list.split(',')).map(str::trim).collect();
        let here = route.meta.namespace.as_deref();
        let defined = |wanted: &&str| {
            let is = |middleware: &Resource| {
                reference(middleware.namespace().or(here).unwrap_or_default(), middleware.name()) == *wanted
            };
            // Mostly it is in the route's own namespace, under the name that the reference spells.
            let name = wanted
                .strip_prefix(here.unwrap_or_default())
                .and_then(|rest| rest.strip_prefix('-')?.split('@').next());
            let near = name.and_then(|name| neighbours.find("traefik.io", "Middleware", here, name));
            near.into_iter().chain(neighbours.of_kind("traefik.io", "Middleware")).find(is)
        };
        let specs: Vec<_> = references.iter().filter_map(defined).map(|middleware| &middleware.value["spec"]).collect();
        let any = |kinds: &[&str]| specs.iter().any(|spec| kinds.iter().any(|kind| !spec[kind].is_null()));
        if any(&["forwardAuth", "basicAuth", "digestAuth"]) {
            Evidence::Evident
        } else if specs.len() < references.len()
            || any(&["chain", "plugin"])
            || own(route, TRAEFIK, "router.tls.options").is_some()
        {
            Evidence::Possible
        } else {
            Evidence::Absent("List your login's Middleware in traefik.ingress.kubernetes.io/router.middlewares")
        }
    }

    fn service_annotations(&self, route: &Route) -> Labels {
        let grpc = route.is_grpc().then_some(("service.serversscheme", "h2c"));
        // By default it calls pods by address under the public host name, which its sidecar passes on as plaintext.
        let by_service = [("service.nativelb", "true"), ("service.passhostheader", "false")];
        let by_service = by_service.into_iter().filter(|_| route.controller_in_mesh() && !route.backend.headless);
        by_service.chain(grpc).map(|(key, value)| (format!("{TRAEFIK}{key}"), value.into())).collect()
    }

    fn check(&self, routes: &[&Route], _: &Config, _: &Neighbours, report: &mut Report) {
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
            }
        }
    }
}

/// Traefik's name for a Middleware: each run of other characters becomes one hyphen.
fn reference(namespace: &str, name: &str) -> String {
    let parts = [namespace, name].into_iter().flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric()));
    format!("{}@kubernetescrd", parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-"))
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

impl Dialect for Traefik {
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
        let mut references: Vec<_> =
            annotations.remove(&key).filter(|list| !list.trim().is_empty()).into_iter().collect();
        let mut objects = Vec::new();
        for (role, spec) in &rule.companions {
            let meta = Meta { name: format!("{}-{role}", ingress.name), ..ingress.clone() };
            references.push(reference(meta.namespace.as_deref().unwrap_or_default(), &meta.name));
            objects.push(Object::new("traefik.io/v1alpha1", "Middleware", &meta, spec.clone()));
        }
        if !references.is_empty() {
            annotations.insert(key, references.join(","));
        }
        objects
    }
}
