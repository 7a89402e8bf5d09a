//! Reads an Ingress as GKE does. The login is Identity-Aware Proxy, which a Service's BackendConfig turns on.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{AnnotatedLogin, Annotations, Controller, GENERIC, IngressPath, MissingLogin};
use crate::cluster::Inventory;
use crate::gateways::read::{unknown, unknown_in};
use crate::json::bounded;
use crate::k8s::cloud::BackendConfig;
use crate::krm::Field;
use crate::model::{Guard, Login};

/// This is an annotation of Services. In `ingress.annotations`, it names a BackendConfig to use in place of raygate's.
pub const BACKEND_CONFIG: &str = "cloud.google.com/backend-config";

pub(super) const GCE: Controller = Controller {
    login,
    annotations: Some(Annotations {
        prefixes: &["cloud.google.com/", "beta.cloud.google.com/", "ingress.gcp.kubernetes.io/", "networking.gke.io/"],
        logins: "backend-config",
        addresses: "",
        // These annotations choose certificates, addresses and how the balancer reaches the pods.
        harmless: "neg* app-protocols pre-shared-cert managed-certificates v1beta1.FrontendConfig load-balancer-type \
                   suppress-firewall-xpn-error",
    }),
    ..GENERIC
};

/// Returns the name of the BackendConfig that raygate makes for `service`.
pub fn config_name(service: &str) -> String {
    format!("{service}-raygate")
}

#[derive(Deserialize)]
struct BackendConfigNames {
    default: Option<String>,
    ports: Option<IgnoredAny>,
}

fn login(path: &IngressPath, Inventory { objects, .. }: &Inventory) -> AnnotatedLogin {
    let annotations = path.service_annotations.unwrap_or(path.annotations);
    let in_force = annotations.get(BACKEND_CONFIG).or(annotations.get(&format!("beta.{BACKEND_CONFIG}")));
    let named = in_force.and_then(bounded).and_then(|text| serde_json::from_str::<BackendConfigNames>(text).ok());
    let name = named.as_ref().filter(|named| named.ports.is_none()).and_then(|named| named.default.as_deref());
    let ours = (in_force.is_none() && path.service_annotations.is_none())
        || (name == Some(&config_name(path.service)) && !path.annotations.contains_key(BACKEND_CONFIG));
    let fix = "Identity-Aware Proxy is set for each Service. Annotate the backend with \
               cloud.google.com/backend-config: '{\"default\":\"NAME\"}', NAME being raygate's `<Service>-raygate` or a \
               BackendConfig in the input that enables it";
    let Some(config) = name.and_then(|name| objects.get::<BackendConfig>(path.namespace, name)) else {
        let doubt =
            named.is_some().then_some("a BackendConfig that the input does not hold, or that is set for one port");
        return if ours { Ok(Guard::of_kind(Login::Unverified)) } else { Err(MissingLogin { fix, doubt }) };
    };
    match unknown_in(config) {
        Some(unknown) => Ok(unknown),
        None if config.iap.enabled => Ok(Guard::of_kind(Login::Controller)),
        None if config.security_policy.is_set() && !path.is_planned => {
            Ok(unknown(config.object, &Field::new("spec.securityPolicy")))
        }
        None => Err(fix.into()),
    }
}
