//! The AWS Load Balancer Controller. Ingresses of one `group.name` share a balancer.

use serde_json::json;

use super::{IDLE_TIMEOUT, IngressWriter, Rule, check_regex, check_wildcard_path, escaped, health_path, own};
use crate::cluster::Inventory;
use crate::cluster::controllers::alb::{self, PREFIX as ALB};
use crate::config::{Config, Endpoint, PathType, ServicePort, names};
use crate::krm::Labels;
use crate::plan::{Abilities, Controller, Owner, Route};
use crate::report::{Code, Report};

const ADD_SLASH: &str = "raygate-add-slash";

pub struct Alb;

impl Controller for Alb {
    fn abilities(&self) -> Abilities {
        Abilities {
            strips_prefix: Ok(()),
            forwards_auth: Err("Use its own login: the annotation auth-type, as oidc or cognito"),
            carries_grpc: Ok(()),
            removes_authorization: false,
        }
    }

    fn has_tls(&self, route: &Route) -> bool {
        alb::has_tls(&route.as_ingress_path())
    }

    /// Health checks are set on Services, so that they do not split the Ingress.
    fn service_annotations(&self, route: &Route) -> Labels {
        // The default check asks for `/`, which a dashboard answers and a Serve application may not.
        let needed = route.backend.owner == Owner::Raygate || route.leads_to_serve();
        let path = health_path(route).filter(|_| needed && own(route, ALB, "healthcheck-path").is_none());
        // For gRPC the default expects status 12, that of an unknown method.
        let status = path.filter(|_| route.endpoint() == Some(Endpoint::ServeGrpc)).map(|_| ("success-codes", "0"));
        let settings = path.map(|path| ("healthcheck-path", path)).into_iter().chain(status);
        settings.map(|(key, value)| (format!("{ALB}{key}"), value)).collect()
    }

    /// The controller sorts prefixes by length only within one rule of one Ingress. Otherwise the first match wins.
    fn shadows(&self, outer: &Route, inner: &Route) -> bool {
        let apart = outer.meta.namespace != inner.meta.namespace || outer.annotations != inner.annotations;
        let unsorted = [outer, inner].iter().any(|route| route.path_type == PathType::ImplementationSpecific);
        apart
            || (unsorted && outer.path_type == PathType::Prefix)
            || (outer.backend.service == inner.backend.service && inner.stripped().is_some())
    }

    fn check(&self, routes: &[&Route], config: &Config, _: &Inventory, report: &mut Report) {
        for route in routes {
            if own(route, ALB, "use-regex-path-match") == Some("true") {
                check_regex(route, false, report);
            } else {
                check_wildcard_path(route, &["*"], report);
            }
            if route.stripped().is_some() && names::annotation_key(&transforms_key(route)).is_err() {
                let message = format!(
                    "the rewrite's annotation is named after {}, which may have at most 52 characters. Shorten the \
                     name, or give it a host of its own",
                    route.backend.service
                );
                report.add(Code::Unsupported, &route.place, message);
            }
            if route.tls.iter().any(|tls| tls.secret_name.is_some()) && own(route, ALB, "certificate-arn").is_none() {
                let message = "an ALB reads no Secret, and looks in ACM for a certificate of the host. Remove \
                               `secretName`, or add the annotation certificate-arn";
                report.add(Code::RouteAtRisk, &config.at("ingress.tls"), message);
            }
        }
    }
}

fn transforms_key(route: &Route) -> String {
    format!("{ALB}transforms.{}", route.backend.service)
}

impl IngressWriter for Alb {
    fn rules(&self, config: &Config, route: &Route) -> Vec<Rule> {
        let mut rule = Rule::plain(route);
        rule.preset(ALB, "scheme", "internal");
        rule.preset(ALB, "target-type", "ip");
        rule.preset(ALB, "group.name", names::fit(&config.name, 63));
        rule.preset(ALB, "load-balancer-attributes", format!("idle_timeout.timeout_seconds={IDLE_TIMEOUT}"));
        if self.has_tls(route) && own(route, ALB, "listen-ports").is_none() {
            rule.preset(ALB, "listen-ports", json!([{"HTTP": 80}, {"HTTPS": 443}]));
            rule.preset(ALB, "ssl-redirect", 443);
        }
        if route.is_grpc() {
            rule.suffix = "-grpc";
            rule.preset(ALB, "backend-protocol-version", "GRPC");
        }
        let transform = route.stripped().map(|prefix| {
            let rewrite = json!({"regex": format!("^{}/(.*)$", escaped(prefix)), "replace": "/$1"});
            json!([{"type": "url-rewrite", "urlRewriteConfig": {"rewrites": [rewrite]}}]).to_string()
        });
        if !route.annotations.contains_key(&transforms_key(route)) {
            rule.backend_annotations.insert(transforms_key(route), transform);
        }
        let Some(prefix) = route.stripped() else { return vec![rule] };
        rule.path = prefix.into();

        let action = json!({"type": "redirect", "redirectConfig": {"path": "/#{path}/", "statusCode": "HTTP_301"}});
        let redirect = Rule {
            path_type: PathType::Exact,
            service: ADD_SLASH.into(),
            port: ServicePort::Name("use-annotation".into()),
            backend_annotations: [(format!("{ALB}actions.{ADD_SLASH}"), Some(action.to_string()))]
                .into_iter()
                .chain(rule.backend_annotations.clone())
                .collect(),
            ..rule.clone()
        };
        vec![redirect, rule]
    }
}
