//! The kinds of `networking.istio.io` except EnvoyFilter, and the mesh's own settings.

use std::collections::BTreeMap;

use itertools::{Itertools, chain};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Kind, Object, Opaque};
use crate::config::ServicePort;
use crate::json::{Json, Text, literal};
use crate::krm::{Labels, each};
use crate::yaml::{self, Typing};

pub const GROUP: &str = "networking.istio.io";

fields!(VirtualService {
    hosts: Vec<Text>,
    gateways: Vec<Text>,
    export_to: Vec<Text>,
    http: Vec<Rule>,
    tcp: Vec<Rule>,
    tls: Vec<Rule>,
});

fields!(Rule {
    r#match: Vec<Match>,
    route: Vec<Backend>,
    mirror: Option<Destination>,
    mirrors: Vec<Backend>,
    delegate: Option<Delegate>,
    headers: Headers,
    rewrite: Rewrite,
});

fields!(Match { uri: StringMatch, ignore_uri_case: bool, gateways: Vec<Text>, headers: BTreeMap<Text, Opaque> });
fields!(StringMatch { exact: Option<Text>, prefix: Option<Text>, regex: Option<Text> });
fields!(Backend { destination: Destination, headers: Headers });
fields!(Destination { host: Text, port: PortSelector });
fields!(PortSelector { number: Option<ServicePort> });
fields!(Delegate { name: Text, namespace: Option<Text> });
fields!(Headers { request: HeaderOperations });
fields!(HeaderOperations { set: Labels, add: Labels });
fields!(Rewrite { uri: Option<Text>, uri_regex_rewrite: Opaque });

impl Kind for VirtualService {
    const GROUPS: &[&str] = &[GROUP];
    const KINDS: &[&str] = &["VirtualService"];
    const HARMLESS: &[&str] = &[
        // Any caller can send a request that meets these matches.
        "*.match.authority *.match.method *.match.scheme *.match.queryParams *.match.withoutHeaders *.match.sniHosts",
        // These fields narrow which listeners or sidecars get a rule. raygate judges as if all of them got it.
        "*.match.port *.match.destinationSubnets *.match.sourceSubnet *.match.sourceLabels *.match.sourceNamespace",
        // These fields act on the response, or answer in the backend's place.
        "*.headers.response http.corsPolicy http.directResponse http.redirect http.fault",
        // These fields change a request that has passed the login, or choose among such requests.
        "*.headers.request.remove http.rewrite.authority http.timeout http.retries *.route.weight *.subset",
        "http.mirrorPercent* http.mirror_percent http.mirrors.percentage",
        // These fields are only names for people to read.
        "http.name http.match.name http.match.statPrefix",
    ];
}

fields!(Gateway { selector: Labels, servers: Vec<Server> });
fields!(Server { tls: ServerTls });
fields!(ServerTls { mode: Text });

impl Kind for Gateway {
    const GROUPS: &[&str] = &[GROUP];
    const KINDS: &[&str] = &["Gateway"];
    const HARMLESS: &[&str] = &[
        // raygate assumes that each route that names the Gateway is served on all of the Gateway's servers.
        "servers.hosts servers.port servers.bind servers.name",
        // `mode` says whether a client needs a certificate. The other fields only say which certificate.
        "servers.tls.*",
    ];
}

fields!(WorkloadSelector { labels: Labels });
fields!(Sidecar { workload_selector: Option<WorkloadSelector>, egress: Vec<Egress> });
fields!(Egress { hosts: Vec<Text>, port: Opaque });

impl Kind for Sidecar {
    const GROUPS: &[&str] = &[GROUP];
    const KINDS: &[&str] = &["Sidecar"];
    // These fields concern the pod's own calls, or the number of its connections. `ingress` is not listed, since it
    // replaces the inbound listeners.
    const HARMLESS: &[&str] = &["egress.bind egress.captureMode outboundTrafficPolicy inboundConnectionPool"];
}

impl Sidecar {
    pub fn selector(&self) -> Labels {
        self.workload_selector.as_ref().map(|it| it.labels.clone()).unwrap_or_default()
    }

    /// Returns the spec of the Sidecar `before`, or of an empty one, with `added` in its egress entry for all ports.
    pub fn spec_with_hosts(before: Option<&Object>, added: impl IntoIterator<Item = String>) -> Opaque {
        let mut spec = before.map_or_else(|| literal!({}), |it| it.resource.value["spec"].clone());
        // The entry for all ports comes last.
        let mut egress = each(&spec["egress"]).cloned().collect_vec();
        let mut last = egress.pop_if(|it| it["port"].is_null()).unwrap_or_default();
        let hosts = chain(each(&last["hosts"]).cloned(), added.into_iter().map(Json::from)).unique().collect_vec();
        last.set(&["hosts"], hosts);
        spec.set(&["egress"], chain(egress, [last]).collect_vec());
        Opaque(spec)
    }
}

fields!(DestinationRule { host: Text, workload_selector: Option<IgnoredAny>, traffic_policy: Option<TrafficPolicy> });
fields!(TrafficPolicy { tls: ServerTls });

impl Kind for DestinationRule {
    const GROUPS: &[&str] = &[GROUP];
    const KINDS: &[&str] = &["DestinationRule"];
    // A DestinationRule shapes a caller's own connection, and raygate assumes that every caller picks the best one.
    const HARMLESS: &[&str] = &["*"];
}

impl DestinationRule {
    pub fn is_mutual(&self) -> bool {
        self.traffic_policy.as_ref().is_some_and(|it| it.tls.mode == "ISTIO_MUTUAL")
    }
}

fields!(ServiceEntry { hosts: Vec<Text>, ports: Vec<EntryPort>, resolution: Option<Text> });
fields!(EntryPort { number: u16, target_port: Option<u16> });

impl Kind for ServiceEntry {
    const GROUPS: &[&str] = &[GROUP];
    const KINDS: &[&str] = &["ServiceEntry"];
    // Only `endpoints` and `workloadSelector` say where a call ends, so those two fields are left over.
    const HARMLESS: &[&str] = &["addresses exportTo location subjectAltNames ports.name ports.protocol"];
}

fields!(
    /// The text under `mesh` in istiod's ConfigMap.
    MeshConfig {
        root_namespace: Option<Text>,
        trust_domain: Option<Text>,
        trust_domain_aliases: Vec<Text>,
        extension_providers: Vec<Provider>,
    }
);

fields!(Provider { name: Text, envoy_ext_authz_http: ExtAuthz, envoy_ext_authz_grpc: ExtAuthz });
fields!(ExtAuthz { fail_open: Text });

impl MeshConfig {
    pub fn of(map: &super::core::ConfigMap) -> Option<Self> {
        Self::deserialize(&yaml::read(map.data.get("mesh")?, Typing::Text).ok()?).ok()
    }

    /// Returns the names of the extension providers that admit every request while their service is down.
    pub fn failing_open(&self) -> impl Iterator<Item = &Text> {
        let fails_open = |it: &ExtAuthz| yaml::truth(&it.fail_open) == Some(true);
        let all = self.extension_providers.iter();
        all.filter(move |it| fails_open(&it.envoy_ext_authz_http) || fails_open(&it.envoy_ext_authz_grpc))
            .map(|it| &it.name)
    }
}
