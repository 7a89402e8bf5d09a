//! The kinds of Envoy Gateway, as its API of version 1.9 defines them.

use super::{Kind, Object, Opaque, Read};
use crate::json::{Json, Text};
use crate::krm::Labels;

pub const GROUP: &str = "gateway.envoyproxy.io";
/// `Objects` reads these fields for its index of policies, so the readers need not.
const TARGETS: &str = "targetRef targetRefs targetSelectors";

fields!(SecurityPolicy {
    // `Objects` indexes these two fields. They are read here too, so that an unknown field within them is left over.
    target_ref: Option<super::Reference>,
    target_refs: Vec<super::Reference>,
    merge_type: Option<Text>,
    jwt: Jwt,
    oidc: Option<Oidc>,
    basic_auth: Opaque,
    api_key_auth: Opaque,
    ext_auth: Option<ExtAuth>,
    authorization: Option<Authorization>,
});

fields!(Jwt { providers: Vec<Provider>, optional: bool, fail_open: bool });

fields!(Provider {
    name: Text,
    issuer: Option<Text>,
    audiences: Vec<Text>,
    #[serde(rename = "remoteJWKS")]
    remote_jwks: RemoteKeys,
    #[serde(rename = "localJWKS")]
    local_jwks: Opaque,
    recompute_route: bool,
});

fields!(RemoteKeys { uri: Text });

fields!(Oidc {
    provider: OidcProvider,
    #[serde(rename = "clientID")]
    client_id: Text,
    #[serde(rename = "clientIDRef")]
    client_id_ref: Opaque,
    pass_through_auth_header: bool,
});

fields!(OidcProvider { issuer: Text });
fields!(ExtAuth { http: Opaque, grpc: Opaque, context_extensions: Opaque, fail_open: bool, recompute_route: bool });
fields!(Authorization { default_action: Text, rules: Vec<Rule> });
fields!(Rule { action: Text, principal: Principal, operation: Option<Operation>, cel: Opaque });
fields!(Operation { methods: Vec<Text>, path: Option<PathMatch> });
fields!(PathMatch { r#type: Text, value: Text, invert: bool });

fields!(Principal {
    jwt: Option<JwtPrincipal>,
    #[serde(rename = "clientCIDRs")]
    client_cidrs: Vec<Text>,
    headers: Opaque,
    #[serde(rename = "clientIPGeoLocations")]
    client_ip_geo_locations: Opaque,
});

fields!(JwtPrincipal { provider: Text, claims: Vec<Claim>, scopes: Vec<Text> });
fields!(Claim { name: Text, values: Vec<Text> });

impl Kind for SecurityPolicy {
    const GROUPS: &[&str] = &[GROUP];
    const KINDS: &[&str] = &["SecurityPolicy"];
    const HARMLESS: &[&str] = &[
        TARGETS,
        // The gateway answers a preflight request itself.
        "cors csrf",
        // These fields say how the keys are fetched, where a token is found and what the backend learns of it.
        "jwt.providers.remoteJWKS.* jwt.providers.extractFrom jwt.providers.claimToHeaders",
        // These fields tune a login, and let no caller skip it.
        "oidc.provider.* oidc.clientSecret oidc.scopes oidc.resources oidc.redirectURL oidc.denyRedirect oidc.logoutPath",
        "oidc.cookie* oidc.forward* oidc.refreshToken oidc.default* oidc.csrfTokenTTL oidc.disableTokenEncryption",
        "extAuth.headersToExtAuth extAuth.bodyToExtAuth extAuth.timeout extAuth.statusOnError extAuth.includeRouteMetadata",
        "authorization.rules.name authorization.rules.principal.jwt.claims.valueType",
    ];
}

impl SecurityPolicy {
    /// Returns the policy that takes effect when `own` asks to be merged into `parent`.
    pub fn merged(parent: &Object, own: &Object) -> Read<Self> {
        fn merge(parent: &Json, own: &Json) -> Json {
            let mut both = if own.is_null() || own.is_object() { parent.clone() } else { own.clone() };
            own.entries().for_each(|(key, value)| both.set(&[key], merge(&parent[key], value)));
            both
        }
        Read::new(&merge(&parent.resource.value["spec"], &own.resource.value["spec"]))
    }
}

fields!(ClientTrafficPolicy { headers: ClientHeaders, tls: ClientTls });
fields!(ClientHeaders { with_underscores_action: Text });
fields!(ClientTls { client_validation: Opaque });

impl Kind for ClientTrafficPolicy {
    const GROUPS: &[&str] = &[GROUP];
    const KINDS: &[&str] = &["ClientTrafficPolicy"];
    const HARMLESS: &[&str] = &[
        TARGETS,
        // These fields tune the client's connection. A login applies to a route however the path was spelled.
        "tls.* tcpKeepalive timeout connection http1 http2 http3 grpc path healthCheck scheme",
        // A rule on addresses never counts as a login.
        "enableProxyProtocol proxyProtocol clientIPDetection",
        // Unlike `earlyRequestHeaders`, these fields cannot supply credentials to a login.
        "headers.enableEnvoyHeaders headers.disableRateLimitHeaders headers.xForwardedClientCert headers.lateResponseHeaders",
        "headers.preserveXRequestID headers.requestID headers.host",
    ];
}

fields!(EnvoyProxy { provider: ProxyProvider, merge_gateways: bool, merge_type: Option<Text> });
fields!(ProxyProvider { kubernetes: Kubernetes });

fields!(Kubernetes {
    envoy_service_account: ServiceAccount,
    envoy_deployment: Proxies,
    envoy_daemon_set: Option<Proxies>,
});

fields!(ServiceAccount { name: Option<Text> });
fields!(Proxies { pod: ProxyPod });
fields!(ProxyPod { labels: Labels });

impl Kind for EnvoyProxy {
    const GROUPS: &[&str] = &[GROUP];
    const KINDS: &[&str] = &["EnvoyProxy"];
    // These fields say how the proxies run. `bootstrap`, `filterOrder` and `extraArgs` are not listed, since they can
    // change what the proxies enforce.
    const HARMLESS: &[&str] = &[
        "provider.* logging telemetry concurrency routingType shutdown backendTLS ipFamily preserveRouteOrder luaValidation",
        "geoIP mergeBackends",
    ];
}
