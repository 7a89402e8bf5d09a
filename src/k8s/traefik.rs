//! The kinds of Traefik.

use super::{Kind, Opaque};
use crate::config::ServicePort;
use crate::json::Text;
use crate::krm::Labels;

pub const GROUP: &str = "traefik.io";
/// The second API group is that of Traefik 2.
const GROUPS: &[&str] = &[GROUP, "traefik.containo.us"];

/// These fields say how Traefik calls a Service, and which of its pods.
const OF_SERVICES: &str = "*.healthCheck *.passiveHealthCheck *.nativeLB *.nodePortLB *.passHostHeader *.responseForwarding \
     *.scheme *.serversTransport *.sticky *.strategy *.weight *.percent *.proxyProtocol *.terminationDelay";

fields!(Named { name: Text, namespace: Option<Text> });
fields!(ServiceRef { kind: Option<Text>, name: Text, namespace: Option<Text>, port: Option<ServicePort> });

fields!(IngressRoute { ingress_class_name: Option<Text>, routes: Vec<Route>, tls: Option<Tls> });
fields!(Route { r#match: Text, middlewares: Vec<Named>, services: Vec<ServiceRef> });
fields!(Tls { options: Option<Named> });

impl Kind for IngressRoute {
    const GROUPS: &[&str] = GROUPS;
    const KINDS: &[&str] = &["IngressRoute", "IngressRouteTCP"];
    const HARMLESS: &[&str] = &[
        OF_SERVICES,
        "routes.services.tls",
        // raygate assumes that each route wins on every entry point.
        "entryPoints routes.kind routes.priority routes.syntax routes.observability",
        // The server's certificate refuses no caller.
        "tls.secretName tls.certResolver tls.domains tls.store tls.passthrough",
    ];
}

fields!(TraefikService {
    weighted: Services,
    highest_random_weight: Services,
    mirroring: Mirroring,
    failover: Failover,
});

fields!(Services { services: Vec<ServiceRef> });
fields!(Failover { service: ServiceRef, fallback: ServiceRef });

fields!(Mirroring {
    kind: Option<Text>,
    name: Text,
    namespace: Option<Text>,
    port: Option<ServicePort>,
    mirrors: Vec<ServiceRef>,
});

impl Kind for TraefikService {
    const GROUPS: &[&str] = GROUPS;
    const KINDS: &[&str] = &["TraefikService"];
    // The `mirroring` and `failover` fields only affect requests that have passed the login.
    const HARMLESS: &[&str] = &[OF_SERVICES, "mirroring.maxBodySize mirroring.mirrorBody failover.errors"];
}

impl TraefikService {
    pub fn services(&self) -> impl Iterator<Item = ServiceRef> {
        let Mirroring { kind, name, namespace, port, mirrors } = self.mirroring.clone();
        let listed = self.weighted.services.iter().chain(&self.highest_random_weight.services);
        let all = listed.chain([&self.failover.service, &self.failover.fallback]).cloned();
        all.chain(mirrors).chain([ServiceRef { kind, name, namespace, port }]).filter(|it| !it.name.is_empty())
    }
}

fields!(Middleware {
    forward_auth: Option<ForwardAuth>,
    basic_auth: Option<Passwords>,
    digest_auth: Option<Passwords>,
    chain: Chain,
    headers: Headers,
    #[serde(alias = "ipWhiteList")]
    ip_allow_list: Option<Addresses>,
    plugin: Opaque,
    add_prefix: Opaque,
    strip_prefix: Opaque,
    strip_prefix_regex: Opaque,
    replace_path: Opaque,
    replace_path_regex: Opaque,
});

impl Middleware {
    /// Whether the Middleware is sure to pass the request's path on unchanged.
    pub fn keeps_path(&self) -> bool {
        let Self { plugin, add_prefix, strip_prefix, strip_prefix_regex, replace_path, replace_path_regex, .. } = self;
        let changes = [plugin, add_prefix, strip_prefix, strip_prefix_regex, replace_path, replace_path_regex];
        self.chain.middlewares.is_empty() && !changes.iter().any(|it| it.is_set())
    }
}

fields!(ForwardAuth { address: Text });
fields!(Passwords { secret: Text });
fields!(Chain { middlewares: Vec<Named> });
fields!(Headers { custom_request_headers: Labels });
fields!(Addresses { source_range: Vec<Text> });

impl Kind for Middleware {
    const GROUPS: &[&str] = GROUPS;
    const KINDS: &[&str] = &["Middleware", "MiddlewareTCP"];
    const HARMLESS: &[&str] = &[
        // These fields say what a login service is told, and what is handed on to the backend.
        "forwardAuth.addAuthCookiesToResponse forwardAuth.auth* forwardAuth.forwardBody forwardAuth.max* forwardAuth.preserve*",
        "forwardAuth.tls forwardAuth.trustForwardHeader *Auth.headerField *Auth.realm *Auth.removeHeader",
        "ipAllowList.ipStrategy ipAllowList.rejectStatusCode ipWhiteList.ipStrategy",
        // These fields change a request or its response, and none can skip a later Middleware.
        "headers.* compress contentType buffering grpcWeb passTLSClientCert retry",
        // These fields answer some requests in the backend's place, regardless of who sent them.
        "redirect* errors rateLimit inFlight* circuitBreaker encodedCharacters",
    ];
}

fields!(TlsOption { client_auth: Opaque });

impl Kind for TlsOption {
    const GROUPS: &[&str] = GROUPS;
    const KINDS: &[&str] = &["TLSOption"];
    // Any client can meet these TLS settings.
    const HARMLESS: &[&str] = &[
        "alpnProtocols cipherSuites curvePreferences disableSessionTickets *Version preferServerCipherSuites sniStrict",
    ];
}
