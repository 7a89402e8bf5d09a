//! GKE's Gateway. Its timeout, its health check and its login, Identity-Aware Proxy, are set for each Service.

use std::collections::HashSet;

use itertools::chain;
use serde_json::{Value, json};

use super::gateway_api::{self, GATEWAY_API, Way};
use super::ingress::{IDLE_TIMEOUT, health_path};
use super::{Gateway, check_fields};
use crate::cluster::Inventory;
use crate::config::AuthMode;
use crate::emit::Object;
use crate::json::compact;
use crate::krm::{Labels, Resource};
use crate::model::{Caller, Demand, Guard, Input, Route, Via};
use crate::report::{Code, Report};

const GROUP: &str = "networking.gke.io";
const POLICY: &str = "GCPBackendPolicy";
/// Where a global balancer and all health checks call from. The others call from a subnet of the user's.
const FRONT_ENDS: [&str; 2] = ["35.191.0.0/16", "130.211.0.0/22"];

pub const GKE: Gateway = Gateway {
    name: "GKE's Gateway",
    controller: Some("networking.gke.io/"),
    classes: &["gke-l7-*"],
    kinds: &[],
    policies: &[(GROUP, POLICY), (GROUP, "HealthCheckPolicy"), (GROUP, "GCPGatewayPolicy")],
    guard,
    caller: |gateway, _| {
        let is_global = ["gke-l7-global-", "gke-l7-gxlb"]
            .iter()
            .any(|it| gateway.class_name.is_some_and(|name| name.starts_with(it)));
        is_global.then(|| Caller::Addresses(FRONT_ENDS.map(Into::into).into()))
    },
    logins: &[AuthMode::Iap],
    other_logins: "It offers `iap`, under which IAM decides who gets in",
    needs_http_port: true,
    check,
    objects,
    ..GATEWAY_API
};

fn attached<'a>(inventory: &Inventory<'a>, kind: &str, namespace: Option<&str>, service: &str) -> Vec<Resource<'a>> {
    let policies = inventory.objects.attached("Service", namespace, service, &Labels::new()).into_iter();
    policies.map(|(policy, _)| policy).filter(|policy| policy.is(GROUP, kind)).collect()
}

fn has_iap(policy: &Resource) -> bool {
    policy.value["spec"]["default"]["iap"]["enabled"] == true
}

/// Only the oldest of a Service's policies holds.
fn guard(way: &Way) -> Guard {
    let Some(backend) = way.backend else { return Guard::open() };
    let policies = attached(way.inventory, POLICY, backend.namespace.or(way.namespace), backend.service);
    let iap = Demand::Service("the consent of Identity-Aware Proxy".into(), String::new());
    if !policies.is_empty() && policies.iter().all(has_iap) { iap.into() } else { Guard::open() }
}

fn check(routes: &[&Route], input: &Input, report: &mut Report) {
    for (route, auth) in routes.iter().filter_map(|route| Some((route, route.auth.as_deref()?))) {
        let is_own_client = auth.client_id.is_some() || auth.client_secret.is_some();
        check_fields(
            Via::HttpRoute,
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
        Way::of_planned(route, input, |way| {
            if !way.listeners.is_empty() && way.listeners.iter().all(|it| it["protocol"] != "HTTPS") {
                let message =
                    format!("Identity-Aware Proxy needs HTTPS. Give the Gateway {} such a listener", way.gateway.name);
                report.add(Code::RouteAtRisk, &Via::HttpRoute.auth(input.config).1, message);
            }
        });
    }
}

fn objects(routes: &[&Route], input: &Input) -> Vec<Object> {
    let mut seen = HashSet::new();
    gateway_api::objects(routes, input, |route, rule| {
        // GKE refuses a route that has them.
        rule["timeouts"] = Value::Null;
        let (namespace, service) = (route.meta.namespace.as_deref(), &route.backend.service);
        if !seen.insert((route.meta.namespace.clone(), service.clone())) {
            return Vec::new();
        }
        let iap = route.auth.as_ref().map(|auth| {
            let secret = auth.client_secret.as_ref().map(|name| json!({"name": name}));
            compact(json!({"enabled": true, "clientID": auth.client_id, "oauth2ClientSecret": secret}))
        });
        // For a websocket this bounds the whole connection; the default is 30 seconds.
        let backend = compact(json!({"timeoutSec": route.ray.map(|_| IDLE_TIMEOUT), "iap": iap}));
        let health = route.ray.map(|_| match health_path(route).filter(|_| !route.is_grpc()) {
            Some(path) => json!({"config": {"type": "HTTP", "httpHealthCheck": {"requestPath": path}}}),
            None => json!({"config": {"type": "TCP", "tcpHealthCheck": {"portSpecification": "USE_SERVING_PORT"}}}),
        });
        let wanted = chain((backend != json!({})).then_some((POLICY, backend)), Some("HealthCheckPolicy").zip(health));
        let policy = |(kind, default)| {
            let spec = json!({"targetRef": {"group": "", "kind": "Service", "name": service}, "default": default});
            Object::new(&format!("{GROUP}/v1"), kind, &route.meta.named(format!("{service}-raygate")), spec)
        };
        wanted.filter(|(kind, _)| attached(input.inventory, kind, namespace, service).is_empty()).map(policy).collect()
    })
}
