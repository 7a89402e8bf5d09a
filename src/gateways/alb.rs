//! The AWS Load Balancer Controller. Ingresses of one `group.name` share a balancer.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::json;

use super::ingress::{
    Balancer, IDLE_TIMEOUT, IngressPath, Rule, Writer, check_regex, check_wildcard_path, escaped, health_path,
};
use super::{Evidence, Gateway};
use crate::cluster::Inventory;
use crate::config::{Config, Endpoint, PathType, ServicePort, names};
use crate::json::{Json, bounded};
use crate::krm::{Labels, as_text, each};
use crate::model::{Input, Login, Owner, Route};
use crate::report::{Code, Report};

pub const PREFIX: &str = "alb.ingress.kubernetes.io/";
const ADD_SLASH: &str = "raygate-add-slash";

pub const ALB: Gateway = Gateway {
    controller: Some("ingress.k8s.aws/alb"),
    login,
    secrets_in: |_, _| Err("an ALB takes certificates from ACM alone. Name one in the annotation certificate-arn"),
    other_logins: "Use its own login: the annotation auth-type, as oidc or cognito",
    has_tls: |route| has_tls(&IngressPath::of(route)),
    service_annotations,
    shadows,
    check,
    objects: |routes, input| Writer { balancer: Balancer::OfGroup, rules, ..Writer::PLAIN }.objects(routes, input),
    ..Gateway::PLAIN
};

fn has_tls(path: &IngressPath) -> bool {
    path.tls || path.annotations.filled(PREFIX, "certificate-arn").is_some()
}

fn login(path: &IngressPath, _: &Inventory) -> Evidence {
    let value = |key| path.annotations.filled(PREFIX, key);
    let json = |key| value(key).map(Json::from_text);
    let provider = match value("auth-type") {
        Some("oidc") => value("auth-idp-oidc"),
        Some("cognito") => value("auth-idp-cognito"),
        _ => None,
    };
    let provider = provider.filter(|_| value("auth-on-unauthenticated-request") != Some("allow"));
    // The modes `off` and `passthrough` turn nobody away.
    let verifies = json("mutual-authentication").is_some_and(|ports| each(&ports).any(|port| port["mode"] == "verify"));
    if provider.or(value("jwt-validation")).is_none() && !verifies {
        return Err(
            "Add auth-type with auth-idp-oidc or auth-idp-cognito, and do not `allow` unauthenticated requests",
        );
    }
    // An annotation on the Service wins over the Ingress's.
    if let Some(annotations) = path.service_annotations
        && annotations.keys().any(|key| key.starts_with(&format!("{PREFIX}auth-")))
    {
        return Err("The backend Service's own auth annotations would replace them. Remove those");
    }
    // Only a certificate's ARN makes an HTTPS listener by itself, and `spec.tls` does not.
    let only_https = json("listen-ports").map_or(
        has_tls(path) && (path.is_planned || value("certificate-arn").is_some()),
        |listeners| {
            let has = |protocol: &str| each(&listeners).any(|listener| !listener[protocol].is_null());
            has("HTTPS") && (!has("HTTP") || value("ssl-redirect").is_some())
        },
    );
    match (only_https, provider) {
        (false, _) => Err(
            "An ALB skips the login on HTTP listeners. Add ingress.tls or certificate-arn, and ssl-redirect if you \
             set listen-ports",
        ),
        (true, Some(_)) => Ok(Login::Controller),
        (true, None) => Ok(Login::Unverified),
    }
}

/// The Services and ports to which the JSON of an action forwards. The controller takes its keys in either case.
pub fn forwards_to(action: &str) -> Vec<(&str, Option<ServicePort>)> {
    let action = bounded(action).and_then(|text| serde_json::from_str::<Action>(text).ok());
    let groups = action.map(|action| action.forward.groups).unwrap_or_default();
    let port = |text: String| text.parse().map_or(ServicePort::Name(text), ServicePort::Number);
    groups.into_iter().filter_map(|group| Some((group.service?, as_text(&group.port).map(port)))).collect()
}

#[derive(Deserialize)]
struct Action<'a> {
    #[serde(borrow, rename = "forwardConfig", alias = "ForwardConfig")]
    forward: Forward<'a>,
}

#[derive(Deserialize)]
struct Forward<'a> {
    #[serde(borrow, rename = "targetGroups", alias = "TargetGroups")]
    groups: Vec<TargetGroup<'a>>,
}

#[derive(Deserialize)]
struct TargetGroup<'a> {
    #[serde(rename = "serviceName", alias = "ServiceName")]
    service: Option<&'a str>,
    #[serde(default, rename = "servicePort", alias = "ServicePort")]
    port: Json,
}

/// Health checks are set on Services, so that they do not split the Ingress.
fn service_annotations(route: &Route) -> Labels {
    // The default check asks for `/`, which a dashboard answers and a Serve application may not.
    let needed = route.backend.owner == Owner::Raygate || route.leads_to_serve();
    let path = health_path(route).filter(|_| needed && route.annotation(PREFIX, "healthcheck-path").is_none());
    // For gRPC the default expects status 12, that of an unknown method.
    let status = path.filter(|_| route.endpoint() == Some(Endpoint::ServeGrpc)).map(|_| ("success-codes", "0"));
    let settings = path.map(|path| ("healthcheck-path", path)).into_iter().chain(status);
    settings.map(|(key, value)| (format!("{PREFIX}{key}"), value)).collect()
}

/// The controller sorts prefixes by length only within one rule of one Ingress. Otherwise the first match wins.
fn shadows(outer: &Route, inner: &Route) -> bool {
    let apart = outer.meta.namespace != inner.meta.namespace || outer.annotations != inner.annotations;
    let unsorted = [outer, inner].iter().any(|route| route.path_type == PathType::ImplementationSpecific);
    apart
        || (unsorted && outer.path_type == PathType::Prefix)
        || (outer.backend.service == inner.backend.service && inner.stripped().is_some())
}

/// Members of a group that disagree on a setting of their balancer stop all of it.
fn check_group(route: &Route, input: &Input, report: &mut Report) {
    let ours = &rules(route, input.config)[0].annotations;
    let setting = |annotations: &Labels, key| {
        let value = annotations.filled(PREFIX, key)?;
        let is_list = key == "load-balancer-attributes";
        value.split(',').map(str::trim).find(|it| !is_list || it.starts_with("idle_timeout.")).map(String::from)
    };
    for member in input.inventory.objects.of_kind("networking.k8s.io", "Ingress") {
        let theirs = &super::ingress::annotations(member);
        if setting(ours, "group.name") != setting(theirs, "group.name") {
            continue;
        }
        for key in ["scheme", "load-balancer-attributes", "ssl-redirect"] {
            if let Some((own, other)) = setting(ours, key).zip(setting(theirs, key)).filter(|(own, other)| own != other)
            {
                let message = format!(
                    "{} is in the same group and says {other}, where this would say {own}, so the whole balancer would stop. Set this annotation alike, or use another group.name",
                    member.subject()
                );
                report.add(
                    Code::Unsupported,
                    &input.config.at("ingress.annotations").key(&format!("{PREFIX}{key}")),
                    message,
                );
            }
        }
    }
}

fn check(routes: &[&Route], input: &Input, report: &mut Report) {
    let kinds = routes.iter().unique_by(|it| (it.annotation(PREFIX, "group.name"), it.tls.is_empty()));
    kinds.for_each(|route| check_group(route, input, report));
    for route in routes {
        if route.annotation(PREFIX, "use-regex-path-match") == Some("true") {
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
        if route.tls.iter().any(|tls| tls.secret_name.is_some())
            && route.annotation(PREFIX, "certificate-arn").is_none()
        {
            let message = "an ALB reads no Secret, and looks in ACM for a certificate of the host. Remove \
                               `secretName`, or add the annotation certificate-arn";
            report.add(Code::RouteAtRisk, &input.config.at("ingress.tls"), message);
        }
    }
}

fn transforms_key(route: &Route) -> String {
    format!("{PREFIX}transforms.{}", route.backend.service)
}

fn rules(route: &Route, config: &Config) -> Vec<Rule> {
    let mut rule = Rule::plain(route);
    rule.preset(PREFIX, "scheme", "internal");
    rule.preset(PREFIX, "target-type", "ip");
    rule.preset(PREFIX, "group.name", names::fit(&config.name, 63));
    rule.preset(PREFIX, "load-balancer-attributes", format!("idle_timeout.timeout_seconds={IDLE_TIMEOUT}"));
    if has_tls(&IngressPath::of(route)) && route.annotation(PREFIX, "listen-ports").is_none() {
        rule.preset(PREFIX, "listen-ports", json!([{"HTTP": 80}, {"HTTPS": 443}]));
        rule.preset(PREFIX, "ssl-redirect", 443);
    }
    if route.is_grpc() {
        rule.suffix = "-grpc";
        rule.preset(PREFIX, "backend-protocol-version", "GRPC");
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
        backend_annotations: [(format!("{PREFIX}actions.{ADD_SLASH}"), Some(action.to_string()))]
            .into_iter()
            .chain(rule.backend_annotations.clone())
            .collect(),
        ..rule.clone()
    };
    vec![redirect, rule]
}
