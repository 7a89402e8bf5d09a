//! Reads an Ingress as the AWS Load Balancer Controller does.

use std::collections::BTreeMap;

use itertools::chain;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{AnnotatedLogin, Annotations, Controller, GENERIC, IngressPath};
use crate::cluster::Inventory;
use crate::config::ServicePort;
use crate::gateways::read::EntranceBackend;
use crate::json::{Text, bounded};
use crate::k8s::Object;
use crate::krm::Labels;
use crate::model::Demand;

pub const PREFIX: &str = "alb.ingress.kubernetes.io/";

const ANNOTATIONS: Annotations = Annotations {
    prefixes: &[PREFIX],
    logins: "auth-type auth-idp-* auth-on-unauthenticated-request jwt-validation mutual-authentication",
    addresses: "inbound-cidrs security-group-prefix-lists security-groups wafv2-acl-* waf-acl-id",
    // `login` reads the listeners from the first three annotations. Even an internal balancer counts as reachable.
    harmless: "listen-ports ssl-redirect certificate-arn ssl-policy auth-scope auth-session-* scheme subnets ip-address-type \
               load-balancer-* group.* tags target-* backend-protocol* healthcheck-* healthy-* unhealthy-* success-codes \
               actions.* transforms.* use-regex-path-match manage-backend-security-group-rules listener-attributes* \
               shield-advanced-protection multi-cluster-target-group minimum-load-balancer-capacity",
};

pub(super) const ALB: Controller =
    Controller { name: Some("ingress.k8s.aws/alb"), login, annotations: Some(ANNOTATIONS), ..GENERIC };

fn json_or_default<T: DeserializeOwned + Default>(text: &str) -> T {
    bounded(text).and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
}

#[derive(Deserialize)]
struct MutualAuthentication {
    #[serde(default)]
    mode: String,
}

fn login(path: &IngressPath, _: &Inventory) -> AnnotatedLogin {
    // An annotation on the Service wins over the Ingress's.
    let of_service =
        path.service_annotations.into_iter().flatten().filter(|(key, _)| key.starts_with(&format!("{PREFIX}auth-")));
    let annotations: Labels =
        chain(path.annotations, of_service).map(|(key, value)| (key.clone(), value.clone())).collect();
    let value = |key| annotations.filled(PREFIX, key);
    let provider = match value("auth-type") {
        _ if value("auth-on-unauthenticated-request") == Some("allow") => None,
        Some("oidc") => value("auth-idp-oidc"),
        Some("cognito") => value("auth-idp-cognito"),
        _ => None,
    };
    // The modes `off` and `passthrough` refuse nobody.
    let ports: Vec<MutualAuthentication> = value("mutual-authentication").map(json_or_default).unwrap_or_default();
    if provider.or(value("jwt-validation")).is_none() && !ports.iter().any(|port| port.mode == "verify") {
        let fix = "Add auth-type with auth-idp-oidc or auth-idp-cognito, and neither `allow` unauthenticated requests nor \
                   replace these on the backend's Service";
        return Err(fix.into());
    }
    // Only a certificate's ARN makes an HTTPS listener by itself, and `spec.tls` does not.
    let by_default = value("certificate-arn").is_some() || (path.tls && path.is_planned);
    let only_https =
        value("listen-ports").map(json_or_default::<Vec<BTreeMap<String, Text>>>).map_or(by_default, |listeners| {
            let has = |protocol: &str| listeners.iter().any(|listener| listener.contains_key(protocol));
            has("HTTPS") && (!has("HTTP") || value("ssl-redirect").is_some())
        });
    match (only_https, provider) {
        (false, _) => Err(
            "An ALB skips the login on HTTP listeners. Add ingress.tls or certificate-arn, and ssl-redirect if you \
                           set listen-ports"
                .into(),
        ),
        (true, Some(_)) => Ok(ANNOTATIONS.login(&annotations)),
        (true, None) => Ok(Demand::Unread(
            "a token or a certificate that the balancer checks".into(),
            format!("{:?}", ANNOTATIONS.login(&annotations)),
        )
        .into()),
    }
}

/// Returns the Services to which the ALB action of this name forwards. An action that answers by itself has none.
pub(super) fn forwards_to(ingress: &Object, name: &str) -> Vec<EntranceBackend> {
    let action: Action =
        ingress.annotation(&format!("{PREFIX}actions.{name}")).map(json_or_default).unwrap_or_default();
    let port = |text: Text| text.parse().map_or(ServicePort::Name(text.to_string()), ServicePort::Number);
    let backend =
        |it: TargetGroup| Some(EntranceBackend::service(ingress.namespace(), &it.service?, it.port.map(port)));
    action.forward.groups.into_iter().filter_map(backend).collect()
}

/// The controller accepts the keys of an action with a lower-case or an upper-case first letter.
#[derive(Default, Deserialize)]
struct Action {
    #[serde(rename = "forwardConfig", alias = "ForwardConfig")]
    forward: Forward,
}

#[derive(Default, Deserialize)]
struct Forward {
    #[serde(rename = "targetGroups", alias = "TargetGroups")]
    groups: Vec<TargetGroup>,
}

#[derive(Deserialize)]
struct TargetGroup {
    #[serde(rename = "serviceName", alias = "ServiceName")]
    service: Option<String>,
    #[serde(rename = "servicePort", alias = "ServicePort")]
    port: Option<Text>,
}
