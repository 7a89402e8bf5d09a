//! The AWS Load Balancer Controller. Ingresses of one `group.name` share a balancer.

use serde_json::{Value, json};

use super::{Dialect, IDLE_TIMEOUT, Rule, check_wildcard_path, escaped, health_path, own};
use crate::config::{Config, Endpoint, PathType, ServicePort, names};
use crate::krm::{Code, Labels, Report};
use crate::plan::{Abilities, Controller, Evidence, Neighbours, Owner, Route};

const ALB: &str = "alb.ingress.kubernetes.io/";
const ADD_SLASH: &str = "raygate-add-slash";

pub struct Alb;

impl Controller for Alb {
    fn abilities(&self) -> Abilities {
        Abilities {
            account: None,
            strips_prefix: Ok(()),
            forwards_auth: Err("Use its own login: the annotation auth-type, as oidc or cognito"),
            carries_grpc: Ok(()),
            removes_authorization: false,
        }
    }

    fn login(&self, route: &Route, _: &Neighbours) -> Evidence {
        let value = |key| own(route, ALB, key);
        let provider = match value("auth-type") {
            Some("oidc") => value("auth-idp-oidc"),
            Some("cognito") => value("auth-idp-cognito"),
            _ => None,
        };
        let provider = provider.filter(|_| value("auth-on-unauthenticated-request") != Some("allow"));
        if provider.or(value("jwt-validation")).or(value("mutual-authentication")).is_none() {
            return Evidence::Absent(
                "Add auth-type with auth-idp-oidc or auth-idp-cognito, and do not `allow` unauthenticated requests",
            );
        }
        // An annotation on the Service wins over the Ingress's.
        if let Owner::Other { annotations, .. } = &route.backend.owner
            && annotations.keys().any(|key| key.starts_with(&format!("{ALB}auth-")))
        {
            return Evidence::Absent("The backend Service's own auth annotations would replace them. Remove those");
        }
        let listeners = value("listen-ports").map(|text| serde_json::from_str::<Value>(text).unwrap_or_default());
        let only_https = listeners.map_or(self.has_tls(route), |listeners| {
            let has = |protocol| crate::krm::each(&listeners).any(|listener| !listener[protocol].is_null());
            has("HTTPS") && (!has("HTTP") || value("ssl-redirect").is_some())
        });
        match (only_https, provider) {
            (false, _) => Evidence::Absent(
                "An ALB skips the login on HTTP listeners. Add ingress.tls or certificate-arn, and ssl-redirect if \
                 you set listen-ports",
            ),
            (true, Some(_)) => Evidence::Evident,
            (true, None) => Evidence::Possible,
        }
    }

    fn has_tls(&self, route: &Route) -> bool {
        !route.tls.is_empty() || own(route, ALB, "certificate-arn").is_some()
    }

    /// Health checks are set on Services, so that they do not split the Ingress.
    fn service_annotations(&self, route: &Route) -> Labels {
        // The default check asks for `/`, which a dashboard answers and a Serve application may not.
        let needed = route.backend.owner == Owner::Raygate || route.endpoint() == Some(Endpoint::Serve);
        let path = health_path(route).filter(|_| needed && own(route, ALB, "healthcheck-path").is_none());
        path.map(|path| (format!("{ALB}healthcheck-path"), path.into())).into_iter().collect()
    }

    /// The controller sorts prefixes by length only within one rule of one Ingress. Otherwise the first match wins.
    fn shadows(&self, outer: &Route, inner: &Route) -> bool {
        let apart = outer.meta.namespace != inner.meta.namespace || outer.annotations != inner.annotations;
        let unsorted = [outer, inner].iter().any(|route| route.path_type == PathType::ImplementationSpecific);
        apart
            || (unsorted && outer.path_type == PathType::Prefix)
            || (outer.backend.service == inner.backend.service && inner.stripped().is_some())
    }

    fn check(&self, routes: &[&Route], config: &Config, _: &Neighbours, report: &mut Report) {
        for route in routes {
            if own(route, ALB, "use-regex-path-match") != Some("true") {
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

impl Dialect for Alb {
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
