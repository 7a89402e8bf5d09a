//! Writes Ingresses for the AWS Load Balancer Controller. Ingresses of one `group.name` share a balancer.

use itertools::{Itertools, chain};
use serde_json::json;

use super::Gateway;
use super::ingress::{Balancer, IDLE_TIMEOUT, Rule, Writer, check_regex, check_wildcard_path, escaped, health_path};
use crate::config::{Config, Endpoint, PathType, ServicePort, names};
use crate::gateways::read::ingress::ALB_PREFIX as PREFIX;
use crate::krm::Labels;
use crate::model::{Input, Owner, Risk, Route};
use crate::report::{Code, Report};

const ADD_SLASH: &str = "raygate-add-slash";

pub const ALB: Gateway = Gateway {
    secrets_in: |_, _| Err("an ALB takes certificates from ACM alone. Name one in the annotation certificate-arn"),
    other_logins: "Use its own login: the annotation auth-type, as oidc or cognito",
    has_tls,
    service_annotations,
    shadows,
    risks,
    check,
    objects: |routes, input| Writer { balancer: Balancer::OfGroup, rules, ..Writer::PLAIN }.objects(routes, input),
    ..Gateway::PLAIN
};

fn has_tls(route: &Route) -> bool {
    !route.tls.is_empty() || route.annotation(PREFIX, "certificate-arn").is_some()
}

/// Returns the health check's annotations, which go on the Service so that different checks can share an Ingress.
fn service_annotations(route: &Route) -> Labels {
    // The default check asks for `/`, which a dashboard answers and a Serve application may not.
    let needed = route.backend.owner == Owner::Raygate || route.leads_to_serve();
    let Some(path) = health_path(route) else { return Labels::new() };
    if !needed || route.annotation(PREFIX, "healthcheck-path").is_some() {
        return Labels::new();
    }
    // For gRPC the default check expects status 12, which means an unknown method.
    let status = (route.endpoint() == Some(Endpoint::ServeGrpc)).then_some(("success-codes", "0"));
    let settings = chain([("healthcheck-path", path)], status);
    settings.map(|(key, value)| (format!("{PREFIX}{key}"), value)).collect()
}

/// Whether `outer` may win over `inner`. The controller sorts prefixes by length only within one rule of one Ingress.
fn shadows(outer: &Route, inner: &Route) -> bool {
    let apart = outer.meta.namespace != inner.meta.namespace || outer.annotations != inner.annotations;
    let unsorted = [outer, inner].iter().any(|route| route.path_type == PathType::ImplementationSpecific);
    apart
        || (unsorted && outer.path_type == PathType::Prefix)
        || (outer.backend.service == inner.backend.service && inner.stripped().is_some())
}

/// Reports an Ingress of the same group that disagrees on a setting of the balancer, which stops the whole group.
fn check_group(route: &Route, input: &Input, report: &mut Report) {
    let ours = &rules(route, input.config)[0].annotations;
    let setting = |annotations: &Labels, key| {
        let value = annotations.filled(PREFIX, key)?;
        let is_list = key == "load-balancer-attributes";
        value.split(',').map(str::trim).find(|it| !is_list || it.starts_with("idle_timeout.")).map(String::from)
    };
    for member in input.inventory.objects.of_kind("networking.k8s.io", "Ingress") {
        let theirs = &member.annotations();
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
    }
}

fn risks(routes: &[&Route], input: &Input) -> Vec<Risk> {
    let message = "an ALB reads no Secret, and looks in ACM for a certificate of the host. Remove `secretName`, or add \
                   the annotation certificate-arn";
    let relies_on_secret = |route: &&Route| {
        route.tls.iter().any(|tls| tls.secret_name.is_some()) && route.annotation(PREFIX, "certificate-arn").is_none()
    };
    Vec::from_iter(routes.iter().any(relies_on_secret).then(|| Risk::new(input.config.at("ingress.tls"), message)))
}

fn transforms_key(route: &Route) -> String {
    format!("{PREFIX}transforms.{}", route.backend.service)
}

fn rules(route: &Route, config: &Config) -> Vec<Rule> {
    let mut rule = Rule::plain(route);
    rule.preset(PREFIX, "scheme", "internal");
    rule.preset(PREFIX, "target-type", "ip");
    rule.preset(PREFIX, "group.name", names::fit(&config.name, 63));
    let own = route.annotation(PREFIX, "load-balancer-attributes");
    let timeout = own
        .is_none_or(|it| !it.contains("idle_timeout."))
        .then(|| format!("idle_timeout.timeout_seconds={IDLE_TIMEOUT}"));
    rule.annotations
        .set(&format!("{PREFIX}load-balancer-attributes"), &own.into_iter().chain(timeout.as_deref()).join(","));
    if has_tls(route) && route.annotation(PREFIX, "listen-ports").is_none() {
        rule.preset(PREFIX, "listen-ports", json!([{"HTTP": 80}, {"HTTPS": 443}]));
        rule.preset(PREFIX, "ssl-redirect", 443);
    }
    if route.is_grpc() {
        rule.suffix = "-grpc";
        rule.preset(PREFIX, "backend-protocol-version", "GRPC");
    }
    let transform = route.stripped().map(|prefix| {
        let slash = if route.redirected().is_some() { "/" } else { "/?" };
        let rewrite = json!({"regex": format!("^{}{slash}(.*)$", escaped(prefix)), "replace": "/$1"});
        json!([{"type": "url-rewrite", "urlRewriteConfig": {"rewrites": [rewrite]}}]).to_string()
    });
    if !route.annotations.contains_key(&transforms_key(route)) {
        rule.backend_annotations.insert(transforms_key(route), transform);
    }
    if let Some(prefix) = route.stripped().or(route.kept()) {
        rule.path = prefix.into();
    }
    if route.redirected().is_none() {
        return vec![rule];
    }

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
