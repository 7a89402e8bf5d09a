//! Writes routes for GKE's Gateway. The timeout, the health check and the login (Identity-Aware Proxy) are set for each
//! Service.

use std::collections::HashSet;

use itertools::chain;
use serde_json::{Value, json};

use super::gateway_api::{self, GATEWAY_API, for_each_route_rule};
use super::ingress::{IDLE_TIMEOUT, health_path};
use super::{Gateway, check_fields};
use crate::config::AuthMode;
use crate::emit::Object;
use crate::gateways::read::EntranceReader;
use crate::gateways::read::gateway_api::{RouteRule, gke_policies as attached, has_iap};
use crate::json::compact;
use crate::k8s::cloud::GKE as GROUP;
use crate::model::{Input, Risk, Route};
use crate::report::{Code, Report};

const POLICY: &str = "GCPBackendPolicy";

pub const GKE: Gateway = Gateway {
    name: "GKE's Gateway",
    logins: &[AuthMode::Iap],
    other_logins: "It offers `iap`, under which IAM decides who gets in",
    needs_http_port: true,
    health_checks_from: &super::gce::HEALTH_CHECKS,
    has_login_per_service: true,
    risks,
    check,
    objects,
    ..GATEWAY_API
};

fn check(routes: &[&Route], input: &Input, report: &mut Report) {
    for (route, auth) in routes.iter().filter_map(|route| Some((route, route.auth.as_deref()?))) {
        let is_own_client = auth.client_id.is_some() || auth.client_secret.is_some();
        check_fields(
            route,
            auth.mode.unwrap_or_default(),
            &[("clientID", is_own_client), ("clientSecret", is_own_client)],
            input,
            report,
        );
        let theirs = attached(input.inventory, POLICY, route.meta.namespace.as_deref(), &route.backend.service);
        for policy in theirs.into_iter().filter(|policy| !has_iap(policy)) {
            let message = "a Service has only one such policy, so Identity-Aware Proxy has to be enabled in this one";
            report.add(Code::LoginIneffective, &policy.subject().at("spec.default.iap"), message);
        }
    }
}

fn risks(routes: &[&Route], input: &Input) -> Vec<Risk> {
    let (reader, mut found) = (&EntranceReader::new(input.inventory), Vec::new());
    for route in routes.iter().filter(|route| route.auth.is_some()) {
        for_each_route_rule(reader, route, input, |RouteRule { gateway, listeners, .. }| {
            if !listeners.is_empty() && listeners.iter().all(|it| it.protocol != "HTTPS") {
                let message =
                    format!("Identity-Aware Proxy needs HTTPS. Give the Gateway {} such a listener", gateway.name);
                found.push(Risk::new(route.configured_auth(input.config).1, message));
            }
        });
    }
    found
}

fn objects(routes: &[&Route], input: &Input) -> Vec<Object> {
    let (logins, mut seen) = (super::logins_by_service(routes), HashSet::new());
    gateway_api::objects(routes, input, |route, rule| {
        // GKE refuses a route that has `timeouts`.
        rule["timeouts"] = Value::Null;
        let (namespace, service) = route.service();
        if !seen.insert((route.meta.namespace.clone(), service.to_owned())) {
            return Vec::new();
        }
        let iap = logins.get(&route.service()).map_or(&route.auth, |it| &it.auth).as_ref().map(|auth| {
            let secret = auth.client_secret.as_ref().map(|name| json!({"name": name}));
            compact(json!({"enabled": true, "clientID": auth.client_id, "oauth2ClientSecret": secret}))
        });
        // `timeoutSec` bounds a websocket's whole connection, and defaults to 30 seconds.
        let backend = compact(json!({"timeoutSec": route.ray.map(|_| IDLE_TIMEOUT), "iap": iap}));
        let health = route.ray.map(|_| match health_path(route) {
            Some(path) if !route.is_grpc() => {
                json!({"config": {"type": "HTTP", "httpHealthCheck": {"requestPath": path}}})
            }
            _ => json!({"config": {"type": "TCP", "tcpHealthCheck": {"portSpecification": "USE_SERVING_PORT"}}}),
        });
        let wanted = chain((backend != json!({})).then_some((POLICY, backend)), Some("HealthCheckPolicy").zip(health));
        let policy = |(kind, default)| {
            let spec = json!({"targetRef": {"group": "", "kind": "Service", "name": service}, "default": default});
            Object::new(&format!("{GROUP}/v1"), kind, &route.meta.named(format!("{service}-raygate")), spec)
        };
        wanted.filter(|(kind, _)| attached(input.inventory, kind, namespace, service).is_empty()).map(policy).collect()
    })
}
