//! Writes Ingresses for GKE's external and internal load balancers. Each Ingress is a balancer, and behaviour is set
//! for each Service. The login is Identity-Aware Proxy, which a BackendConfig turns on.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::json;

use super::Gateway;
use super::ingress::{IDLE_TIMEOUT, Rule, Writer, check_wildcard_path, health_path};
use crate::config::Config;
use crate::emit::Object;
use crate::gateways::read::ingress::{BACKEND_CONFIG, config_name};
use crate::json::compact;
use crate::krm::Labels;
use crate::model::{Input, Login, Owner, Risk, Route};
use crate::report::{Code, Report};

pub(super) const HEALTH_CHECKS: [&str; 2] = ["35.191.0.0/16", "130.211.0.0/22"];

pub const GCE: Gateway = Gateway {
    strips_prefix: Err("Give it a host of its own, or use `httpRoute` with GKE's Gateway"),
    other_logins: "Say mode `annotations`, which turns on Identity-Aware Proxy",
    carries_grpc: Err("It speaks HTTP/2 to a backend only over TLS. Use nginx or traefik, or submit jobs through the \
                 dashboard"),
    has_tls,
    service_annotations,
    health_checks_from: &HEALTH_CHECKS,
    ingress_is_balancer: true,
    has_login_per_service: true,
    risks,
    check,
    objects,
    ..Gateway::PLAIN
};

fn has_tls(route: &Route) -> bool {
    let certificates = ["ingress.gcp.kubernetes.io/pre-shared-cert", "networking.gke.io/managed-certificates"];
    route.tls.iter().any(|it| it.secret_name.is_some())
        || certificates.iter().any(|key| route.annotations.contains_key(key))
}

fn service_annotations(route: &Route) -> Labels {
    let config = route.annotations.get(BACKEND_CONFIG).map(String::from);
    let config = config.or_else(|| {
        generates_config(route).then(|| json!({"default": config_name(&route.backend.service)}).to_string())
    });
    let neg = ("cloud.google.com/neg".to_owned(), json!({"ingress": true}).to_string());
    config.map(|value| (BACKEND_CONFIG.to_owned(), value)).into_iter().chain([neg]).collect()
}

fn check(routes: &[&Route], input: &Input, report: &mut Report) {
    if !matches!(input.config.class.as_deref(), Some("gce" | "gce-internal" | "gce-regional-external")) {
        let message = "GKE knows only its own classes. Remove this field";
        report.add(Code::Unsupported, &input.config.at("ingress.className"), message);
    }
    let mut by_host = HashMap::new();
    for &route in routes {
        check_wildcard_path(route, &["/*"], report);
        let first = *by_host.entry(&route.host).or_insert(route);
        if !route.host.is_empty()
            && (first.meta.namespace != route.meta.namespace || first.annotations != route.annotations)
        {
            let message = format!(
                "{} would need two balancers, since an Ingress cannot span namespaces or annotations. Use two \
                     hosts",
                route.host
            );
            report.add(Code::Unsupported, &route.place, message);
        }
        if route.login == Login::Controller && !has_tls(route) {
            let message = "Identity-Aware Proxy needs HTTPS. Add a certificate here, or as the annotation \
                               ingress.gcp.kubernetes.io/pre-shared-cert";
            report.add(Code::TlsGap, &input.config.at("ingress.tls"), message);
        }
    }
}

fn risks(routes: &[&Route], Input { config, .. }: &Input) -> Vec<Risk> {
    let message = "raygate does not know that this class takes Identity-Aware Proxy from a BackendConfig, so the route \
                   may have no login. Use `httpRoute` with GKE's regional Gateway";
    let is_regional = config.class.as_deref() == Some("gce-regional-external");
    let has_login = routes.iter().any(|it| it.login == Login::Controller);
    Vec::from_iter((is_regional && has_login).then(|| Risk::new(config.at("ingress.className"), message)))
}

/// Whether raygate writes a BackendConfig for the route. Ray needs one for the longer timeout. Another backend gets one
/// only for the login, and only if its Service names raygate's BackendConfig.
fn generates_config(route: &Route) -> bool {
    let asks = match &route.backend.owner {
        Owner::Other { annotations, .. } => annotations
            .get(BACKEND_CONFIG)
            .map(|text| text.contains(&format!("\"{}\"", config_name(&route.backend.service)))),
        Owner::Raygate | Owner::Unseen => None,
    };
    let wanted = asks.unwrap_or(route.ray.is_some()) && (route.ray.is_some() || route.login == Login::Controller);
    wanted && !route.annotations.contains_key(BACKEND_CONFIG)
}

/// Returns the first of `routes` that has a login, for each Service that has such a route.
pub fn logins_by_service<'r>(routes: &[&'r Route]) -> HashMap<(Option<&'r str>, &'r str), &'r Route> {
    routes
        .iter()
        .rev()
        .filter(|route| route.login == Login::Controller)
        .map(|&route| (route.service(), route))
        .collect()
}

fn objects(routes: &[&Route], input: &Input) -> Vec<Object> {
    let logins = logins_by_service(routes);
    let services =
        routes.iter().unique_by(|route| route.service()).map(|route| logins.get(&route.service()).unwrap_or(route));
    // GKE ignores `ingressClassName`, and makes a public balancer if the class annotation is missing.
    let ingresses = Writer { class_is_annotation: true, rules, ..Writer::PLAIN }.objects(routes, input);
    services.filter_map(|route| backend_config(route)).chain(ingresses).collect()
}

fn rules(route: &Route, _: &Config) -> Vec<Rule> {
    let mut rule = Rule::plain(route);
    rule.annotations.remove(BACKEND_CONFIG);
    if has_tls(route) {
        rule.preset("kubernetes.io/", "ingress.allow-http", false);
    }
    vec![rule]
}

fn backend_config(route: &Route) -> Option<Object> {
    let spec = compact(json!({
        // This timeout bounds a websocket's whole connection, and defaults to 30 seconds.
        "timeoutSec": IDLE_TIMEOUT,
        "healthCheck": health_path(route).map(|path| json!({"type": "HTTP", "requestPath": path})),
        "iap": (route.login == Login::Controller).then(|| json!({"enabled": true})),
    }));
    let meta = route.meta.named(config_name(&route.backend.service));
    generates_config(route).then(|| Object::new("cloud.google.com/v1", "BackendConfig", &meta, spec))
}
