//! The annotations of the AWS Load Balancer Controller: its logins, and its actions.

use serde::Deserialize;

use super::path::{Evidence, IngressPath, ServiceAnnotations};
use crate::config::ServicePort;
use crate::json::{Json, bounded};
use crate::krm::{as_text, each};

pub const PREFIX: &str = "alb.ingress.kubernetes.io/";

pub fn has_tls(path: &IngressPath) -> bool {
    path.tls || path.get(PREFIX, "certificate-arn").is_some()
}

pub(super) fn login(path: &IngressPath) -> Evidence {
    let value = |key| path.get(PREFIX, key);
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
        return Evidence::Absent(
            "Add auth-type with auth-idp-oidc or auth-idp-cognito, and do not `allow` unauthenticated requests",
        );
    }
    // An annotation on the Service wins over the Ingress's.
    if let ServiceAnnotations::Written(annotations) = path.service_annotations
        && annotations.keys().any(|key| key.starts_with(&format!("{PREFIX}auth-")))
    {
        return Evidence::Absent("The backend Service's own auth annotations would replace them. Remove those");
    }
    let only_https = json("listen-ports").map_or(has_tls(path), |listeners| {
        let has = |protocol: &str| each(&listeners).any(|listener| !listener[protocol].is_null());
        has("HTTPS") && (!has("HTTP") || value("ssl-redirect").is_some())
    });
    match (only_https, provider) {
        (false, _) => Evidence::Absent(
            "An ALB skips the login on HTTP listeners. Add ingress.tls or certificate-arn, and ssl-redirect if you \
             set listen-ports",
        ),
        (true, Some(_)) => Evidence::Evident,
        (true, None) => Evidence::Possible,
    }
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

/// The Services and ports to which the JSON of an action forwards.
pub fn forwards_to(action: &str) -> Vec<(&str, Option<ServicePort>)> {
    let action = bounded(action).and_then(|text| serde_json::from_str::<Action>(text).ok());
    let groups = action.map(|action| action.forward.groups).unwrap_or_default();
    let port = |text: String| text.parse().map_or(ServicePort::Name(text), ServicePort::Number);
    groups.into_iter().filter_map(|group| Some((group.service?, as_text(&group.port).map(port)))).collect()
}
