//! GKE's balancers, external and internal. Each Ingress is a balancer, and behaviour is set for each Service.
//! The login is Identity-Aware Proxy, which a BackendConfig turns on.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::json;

use super::ingress::{IDLE_TIMEOUT, IngressPath, Rule, Writer, check_wildcard_path, health_path};
use super::{Evidence, Gateway};
use crate::cluster::Inventory;
use crate::config::{Config, Ingress, Layout};
use crate::emit::Object;
use crate::json::{Json, compact};
use crate::krm::Labels;
use crate::model::{Input, Login, Owner, Route};
use crate::report::{Code, Report};

/// An annotation of Services. Given in `ingress.annotations`, it names a BackendConfig to use in place of ours.
const BACKEND_CONFIG: &str = "cloud.google.com/backend-config";

pub const GCE: Gateway = Gateway {
    login,
    strips_prefix: Err("Give it a host of its own, or use `httpRoute` with GKE's Gateway"),
    other_logins: "Say mode `annotations`, which turns on Identity-Aware Proxy",
    carries_grpc: Err("It speaks HTTP/2 to a backend only over TLS. Use nginx or traefik, or submit jobs through the \
                 dashboard"),
    has_tls,
    service_annotations,
    check,
    objects,
    ..Gateway::PLAIN
};

/// The name of the BackendConfig that raygate makes for `service`.
fn config_name(service: &str) -> String {
    format!("{service}-raygate")
}

fn login(path: &IngressPath, Inventory { objects, .. }: &Inventory) -> Evidence {
    let annotations = path.service_annotations.unwrap_or(path.annotations);
    let in_force = annotations.get(BACKEND_CONFIG).or(annotations.get(&format!("beta.{BACKEND_CONFIG}")));
    let named = in_force.map(Json::from_text);
    let name = named.as_ref().filter(|named| named["ports"].is_null()).and_then(|named| named["default"].as_str());
    let theirs = name.and_then(|name| objects.find("cloud.google.com", "BackendConfig", path.namespace, name));
    let ours = (in_force.is_none() && path.service_annotations.is_none())
        || (name == Some(&config_name(path.service)) && !path.annotations.contains_key(BACKEND_CONFIG));
    if theirs.is_some_and(|config| config.value["spec"]["iap"]["enabled"] == true) {
        Ok(Login::Controller)
    } else if ours && theirs.is_none() {
        Ok(Login::Unverified)
    } else {
        Err("Identity-Aware Proxy is set for each Service. Annotate the backend with \
             cloud.google.com/backend-config: '{\"default\":\"NAME\"}', NAME being raygate's `<Service>-raygate` or a \
             BackendConfig in the input that enables it")
    }
}

fn has_tls(route: &Route) -> bool {
    let certificates = ["ingress.gcp.kubernetes.io/pre-shared-cert", "networking.gke.io/managed-certificates"];
    !route.tls.is_empty() || certificates.iter().any(|key| route.annotations.contains_key(key))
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
    let (mut by_host, mut by_namespace) = (HashMap::new(), HashMap::new());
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
        let first = *by_namespace.entry(&route.meta.namespace).or_insert(route);
        if input.config.spec.ingress.layout == Some(Layout::PerHost) && first.host != route.host {
            let message = "on GKE each Ingress is a balancer of its own. Use `merged` to share one";
            report.add(Code::RouteAtRisk, &input.config.at("ingress.layout"), message);
        }
        let Ingress { name, layout, .. } = &input.config.spec.ingress;
        if name.is_none()
            && *layout != Some(Layout::PerHost)
            && first.meta.workload.zip(route.meta.workload).is_some_and(|(a, b)| a != b)
        {
            let message = "this Ingress is named after the first of its workloads by name, and with another name it gets a \
                           new balancer and address. Set this to the name that it has in the cluster";
            report.add(Code::RouteAtRisk, &input.config.at("ingress.name"), message);
        }
        if route.login == Login::Controller && !has_tls(route) {
            let message = "Identity-Aware Proxy needs HTTPS. Add a certificate here, or as the annotation \
                               ingress.gcp.kubernetes.io/pre-shared-cert";
            report.add(Code::TlsGap, &input.config.at("ingress.tls"), message);
        }
    }
}

/// Ray needs the longer timeout. Another backend gets ours only for the login, and only if it asks for it.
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

fn objects(routes: &[&Route], input: &Input) -> Vec<Object> {
    let services = routes.iter().unique_by(|route| (&route.meta.namespace, &route.backend.service));
    // GKE ignores the field for the class, and with no annotation makes a public balancer.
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
        // For a websocket this bounds the whole connection; the default is 30 seconds.
        "timeoutSec": IDLE_TIMEOUT,
        "healthCheck": health_path(route).map(|path| json!({"type": "HTTP", "requestPath": path})),
        "iap": (route.login == Login::Controller).then(|| json!({"enabled": true})),
    }));
    let meta = route.meta.named(config_name(&route.backend.service));
    generates_config(route).then(|| Object::new("cloud.google.com/v1", "BackendConfig", &meta, spec))
}
