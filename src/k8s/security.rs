//! The kinds of `security.istio.io`.

use std::collections::BTreeMap;

use super::{Kind, Reference};
use crate::json::Text;
use crate::krm::Labels;

pub const GROUP: &str = "security.istio.io";

fields!(Selector { match_labels: Labels });

fields!(AuthorizationPolicy {
    selector: Selector,
    target_ref: Option<Reference>,
    target_refs: Vec<Reference>,
    action: Option<Text>,
    provider: Provider,
    rules: Vec<Rule>,
});

fields!(Provider { name: Text });
fields!(Rule { from: Vec<From>, to: Vec<To>, when: Vec<Condition> });
fields!(From { source: Source });
fields!(To { operation: Operation });
fields!(Condition { key: Text, values: Vec<Text>, not_values: Vec<Text> });

fields!(Source {
    principals: Vec<Text>,
    not_principals: Vec<Text>,
    namespaces: Vec<Text>,
    not_namespaces: Vec<Text>,
    service_accounts: Vec<Text>,
    not_service_accounts: Vec<Text>,
    trust_domains: Vec<Text>,
    not_trust_domains: Vec<Text>,
    request_principals: Vec<Text>,
    not_request_principals: Vec<Text>,
    ip_blocks: Vec<Text>,
    not_ip_blocks: Vec<Text>,
    remote_ip_blocks: Vec<Text>,
    not_remote_ip_blocks: Vec<Text>,
});

fields!(Operation {
    ports: Vec<Text>,
    not_ports: Vec<Text>,
    hosts: Vec<Text>,
    not_hosts: Vec<Text>,
    methods: Vec<Text>,
    not_methods: Vec<Text>,
    paths: Vec<Text>,
    not_paths: Vec<Text>,
});

impl Kind for AuthorizationPolicy {
    const GROUPS: &[&str] = &[GROUP];
    const KINDS: &[&str] = &["AuthorizationPolicy"];
    const HARMLESS: &[&str] = &[];
}

fields!(PeerAuthentication { selector: Selector, mtls: Mtls, port_level_mtls: BTreeMap<Text, Mtls> });
fields!(Mtls { mode: Text });

impl Kind for PeerAuthentication {
    const GROUPS: &[&str] = &[GROUP];
    const KINDS: &[&str] = &["PeerAuthentication"];
    const HARMLESS: &[&str] = &[];
}

fields!(RequestAuthentication {
    selector: Selector,
    target_ref: Option<Reference>,
    target_refs: Vec<Reference>,
    jwt_rules: Vec<JwtRule>,
});

fields!(JwtRule {
    issuer: Text,
    #[serde(alias = "jwks_uri")]
    jwks_uri: Text,
    jwks: Text,
    audiences: Vec<Text>,
    output_claim_to_headers: Vec<ClaimToHeader>,
});

fields!(ClaimToHeader { header: Text, claim: Text });

impl Kind for RequestAuthentication {
    const GROUPS: &[&str] = &[GROUP];
    const KINDS: &[&str] = &["RequestAuthentication"];
    // These fields say where a token is found and what becomes of it. They do not say whose token counts.
    const HARMLESS: &[&str] = &[
        "jwtRules.from* jwtRules.forwardOriginalToken jwtRules.outputPayloadToHeader jwtRules.timeout jwtRules.spaceDelimitedClaims",
    ];
}
