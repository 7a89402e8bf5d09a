//! The kinds of the Gateway API.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;

use super::{Kind, Opaque};
use crate::config::ServicePort;
use crate::json::Text;
use crate::krm::Labels;

pub const GROUP: &str = "gateway.networking.k8s.io";
const EXPERIMENTAL: &str = "gateway.networking.x-k8s.io";

fields!(
    /// A reference to another object. The defaults of its group and kind depend on the field that holds it.
    Reference {
        group: Option<Text>,
        kind: Option<Text>,
        namespace: Option<Text>,
        name: Text,
        section_name: Option<Text>,
        port: Option<u16>,
    }
);

impl Reference {
    /// Returns the reference's group and kind, with the arguments as defaults.
    pub fn kind_or<'r>(&'r self, group: &'r str, kind: &'r str) -> (&'r str, &'r str) {
        (self.group.as_deref().unwrap_or(group), self.kind.as_deref().unwrap_or(kind))
    }
}

fields!(GatewayClass { controller_name: Option<Text>, parameters_ref: Option<Reference> });

impl Kind for GatewayClass {
    const GROUPS: &[&str] = &[GROUP];
    const KINDS: &[&str] = &["GatewayClass"];
    const HARMLESS: &[&str] = &["description"];
}

fields!(Gateway {
    gateway_class_name: Option<Text>,
    listeners: Vec<Listener>,
    addresses: Vec<Address>,
    infrastructure: Infrastructure,
    tls: GatewayTls,
});

fields!(Address { r#type: Option<Text> });
fields!(Infrastructure { labels: Option<Labels>, annotations: Labels, parameters_ref: Option<Reference> });
fields!(GatewayTls { frontend: Opaque });

fields!(Listener {
    name: Text,
    hostname: Option<Text>,
    port: u16,
    protocol: Text,
    tls: ListenerTls,
    allowed_routes: AllowedRoutes,
});

fields!(ListenerTls { options: Opaque, frontend_validation: Opaque });
fields!(AllowedRoutes { kinds: Vec<Reference>, namespaces: Namespaces });
fields!(Namespaces { from: Option<Text>, selector: Option<LabelSelector> });

/// These fields are harmless: the protocol says whether a listener terminates TLS, and its certificate refuses no
/// caller.
const OF_LISTENERS: &str = "listeners.tls.mode listeners.tls.certificateRefs";

impl Kind for Gateway {
    const GROUPS: &[&str] = &[GROUP];
    const KINDS: &[&str] = &["Gateway"];
    const HARMLESS: &[&str] = &[
        OF_LISTENERS,
        // Every address counts as reachable, and the certificate that the gateway shows to a backend refuses no caller.
        "addresses.value tls.backend backendTLS",
        // raygate assumes that the Gateway accepts each ListenerSet and each route that asks for it.
        "allowedListeners defaultScope",
    ];
}

impl Listener {
    pub fn is_http(&self) -> bool {
        self.protocol == "HTTP" || self.protocol == "HTTPS"
    }
}

fields!(ListenerSet { parent_ref: Reference, listeners: Vec<Listener> });

impl Kind for ListenerSet {
    const GROUPS: &[&str] = &[GROUP, EXPERIMENTAL];
    const KINDS: &[&str] = &["ListenerSet", "XListenerSet"];
    const HARMLESS: &[&str] = &[OF_LISTENERS];
}

fields!(
    /// An HTTPRoute, or a route of another kind that has some of an HTTPRoute's fields.
    Route { parent_refs: Vec<Reference>, hostnames: Vec<Text>, rules: Vec<Rule> }
);

fields!(Rule { name: Option<Text>, matches: Vec<Match>, filters: Vec<Filter>, backend_refs: Vec<BackendRef> });
fields!(Match { path: PathMatch });
fields!(PathMatch { r#type: Option<Text>, value: Option<Text> });

fields!(BackendRef {
    group: Option<Text>,
    kind: Option<Text>,
    namespace: Option<Text>,
    name: Text,
    port: Option<ServicePort>,
    weight: Option<u32>,
    filters: Vec<Filter>,
});

fields!(Filter {
    r#type: Text,
    request_header_modifier: HeaderModifier,
    request_mirror: Option<Mirror>,
    url_rewrite: Rewrite,
    extension_ref: Option<Reference>,
});

fields!(HeaderModifier { set: Vec<Header>, add: Vec<Header> });
fields!(Header { name: Text, value: Text });
fields!(Mirror { backend_ref: BackendRef });
fields!(Rewrite { path: Option<PathRewrite> });
fields!(PathRewrite { r#type: Text, replace_prefix_match: Option<Text>, replace_full_path: Option<Text> });

impl Kind for Route {
    const GROUPS: &[&str] = &[GROUP];
    const KINDS: &[&str] = &["HTTPRoute", "GRPCRoute", "TCPRoute", "TLSRoute"];
    const HARMLESS: &[&str] = &[
        // Any caller can send a request that meets these matches.
        "rules.matches.headers rules.matches.queryParams rules.matches.method",
        // These filters act on the response, or answer in the backend's place.
        "*.filters.responseHeaderModifier *.filters.requestRedirect *.filters.cors",
        // These fields change a request that has passed the login, or choose among such requests.
        "*.requestHeaderModifier.remove *.urlRewrite.hostname *.requestMirror.percent *.requestMirror.fraction",
        "rules.timeouts rules.retry rules.sessionPersistence",
    ];
}

fields!(ReferenceGrant { from: Vec<Reference>, to: Vec<Reference> });

impl Kind for ReferenceGrant {
    const GROUPS: &[&str] = &[GROUP];
    const KINDS: &[&str] = &["ReferenceGrant"];
    const HARMLESS: &[&str] = &[];
}
