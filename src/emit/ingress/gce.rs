//! GKE's balancers, external and internal. Each Ingress is a balancer, and behaviour is set for each Service.

use std::collections::HashMap;

use serde_json::json;

use super::{IDLE_TIMEOUT, IngressWriter, Rule, check_wildcard_path, health_path};
use crate::cluster::Inventory;
use crate::cluster::controllers::gce::{self, BACKEND_CONFIG};
use crate::config::{Config, Layout};
use crate::emit::{Object, compact};
use crate::krm::Labels;
use crate::plan::{Abilities, Controller, Login, Meta, Owner, Route};
use crate::report::{Code, Report};

pub struct Gce;

impl Controller for Gce {
    fn abilities(&self) -> Abilities {
        Abilities {
            strips_prefix: Err("Give it a host of its own, or use `httpRoute` with GKE's Gateway"),
            forwards_auth: Err("Say mode `annotations`, which turns on Identity-Aware Proxy"),
            carries_grpc: Err(
                "It speaks HTTP/2 to a backend only over TLS. Use nginx or traefik, or submit jobs through the \
                 dashboard",
            ),
            removes_authorization: false,
        }
    }

    fn has_tls(&self, route: &Route) -> bool {
        let certificates = ["ingress.gcp.kubernetes.io/pre-shared-cert", "networking.gke.io/managed-certificates"];
        !route.tls.is_empty() || certificates.iter().any(|key| route.annotations.contains_key(key))
    }

    fn service_annotations(&self, route: &Route) -> Labels {
        let config = route.annotations.get(BACKEND_CONFIG).map(String::from);
        let config =
            config.or_else(|| generates_config(route).then(|| json!({"default": config_name(route)}).to_string()));
        let neg = ("cloud.google.com/neg".to_owned(), json!({"ingress": true}).to_string());
        config.map(|value| (BACKEND_CONFIG.to_owned(), value)).into_iter().chain([neg]).collect()
    }

    fn check(&self, routes: &[&Route], config: &Config, _: &Inventory, report: &mut Report) {
        if !matches!(config.class.as_deref(), Some("gce" | "gce-internal" | "gce-regional-external")) {
            report.add(
                Code::Unsupported,
                &config.at("ingress.className"),
                "GKE knows only its own classes. Remove this field",
            );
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
            if config.spec.ingress.layout == Layout::PerHost && first.host != route.host {
                report.add(
                    Code::RouteAtRisk,
                    &config.at("ingress.layout"),
                    "on GKE each Ingress is a balancer of its own. Use `merged` to share one",
                );
            }
            if route.login == Login::Annotations && !self.has_tls(route) {
                let message = "Identity-Aware Proxy needs HTTPS. Add a certificate here, or as the annotation \
                               ingress.gcp.kubernetes.io/pre-shared-cert";
                report.add(Code::TlsGap, &config.at("ingress.tls"), message);
            }
        }
    }
}

fn config_name(route: &Route) -> String {
    gce::config_name(&route.backend.service)
}

/// Ray needs the longer timeout. Another backend gets ours only for the login, and only if it asks for it.
fn generates_config(route: &Route) -> bool {
    let asks = match &route.backend.owner {
        Owner::Other { annotations, .. } => {
            annotations.get(BACKEND_CONFIG).map(|text| text.contains(&format!("\"{}\"", config_name(route))))
        }
        Owner::Raygate | Owner::Unseen => None,
    };
    let wanted = asks.unwrap_or(route.ray.is_some()) && (route.ray.is_some() || route.login == Login::Annotations);
    wanted && !route.annotations.contains_key(BACKEND_CONFIG)
}

impl IngressWriter for Gce {
    /// GKE ignores the field, and with no annotation makes a public balancer.
    fn class_is_annotation(&self) -> bool {
        true
    }

    fn rules(&self, _: &Config, route: &Route) -> Vec<Rule> {
        let mut rule = Rule::plain(route);
        rule.annotations.remove(BACKEND_CONFIG);
        if self.has_tls(route) {
            rule.preset("kubernetes.io/", "ingress.allow-http", false);
        }
        vec![rule]
    }

    fn service_companion(&self, route: &Route) -> Option<Object> {
        let spec = compact(json!({
            // For a websocket this bounds the whole connection; the default is 30 seconds.
            "timeoutSec": IDLE_TIMEOUT,
            "healthCheck": health_path(route).map(|path| json!({"type": "HTTP", "requestPath": path})),
            "iap": (route.login == Login::Annotations).then(|| json!({"enabled": true})),
        }));
        let meta = Meta { name: config_name(route), ..route.meta.clone() };
        generates_config(route).then(|| Object::new("cloud.google.com/v1", "BackendConfig", &meta, spec))
    }
}
