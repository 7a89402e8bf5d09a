//! The kinds of GKE's balancers and of OpenShift's router.

use super::{Kind, Opaque};
use crate::config::ServicePort;
use crate::json::Text;

pub const GKE: &str = "networking.gke.io";

fields!(
    /// The settings of a Service behind one of GKE's Ingresses.
    BackendConfig { iap: Iap, security_policy: Opaque }
);

fields!(Iap { enabled: bool });

impl Kind for BackendConfig {
    const GROUPS: &[&str] = &["cloud.google.com"];
    const KINDS: &[&str] = &["BackendConfig"];
    // These fields tune calls that have passed the login, or name the OAuth client of a login that IAM decides.
    const HARMLESS: &[&str] =
        &["timeoutSec connectionDraining sessionAffinity custom* healthCheck logging cdn iap.oauthclientCredentials"];
}

fields!(
    /// The settings of a Service behind one of GKE's Gateways.
    BackendPolicy { default: BackendConfig }
);

impl Kind for BackendPolicy {
    const GROUPS: &[&str] = &[GKE];
    const KINDS: &[&str] = &["GCPBackendPolicy"];
    const HARMLESS: &[&str] = &[
        // `Objects` reads this field for its index of policies.
        "targetRef",
        // These fields tune calls that have passed the login, or name the OAuth client of a login that IAM decides.
        "default.timeoutSec default.connectionDraining default.sessionAffinity default.logging default.max* default.balancing*",
        "default.backendPreference default.iap.clientID default.iap.oauth2ClientSecret",
    ];
}

fields!(OpenShiftRoute {
    host: Option<Text>,
    path: Option<Text>,
    to: Target,
    alternate_backends: Vec<Target>,
    port: RoutePort,
    tls: Opaque,
});

fields!(Target { kind: Option<Text>, name: Text, weight: Option<u32> });
fields!(RoutePort { target_port: Option<ServicePort> });

impl Kind for OpenShiftRoute {
    const GROUPS: &[&str] = &["route.openshift.io"];
    const KINDS: &[&str] = &["Route"];
    // The router has no login that these fields could bypass.
    const HARMLESS: &[&str] = &["subdomain wildcardPolicy httpHeaders"];
}
