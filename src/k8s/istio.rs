//! The kinds of `networking.istio.io` but for EnvoyFilter, and the mesh's own settings.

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
        // Any caller can send a request that meets these.
        "*.match.authority *.match.method *.match.scheme *.match.queryParams *.match.withoutHeaders *.match.sniHosts",
        // These narrow the listeners or the sidecars that get a rule, and each is judged as if it had the rule.
        "*.match.port *.match.destinationSubnets *.match.sourceSubnet *.match.sourceLabels *.match.sourceNamespace",
        // These act on the answer, or answer in the backend's place.
        "*.headers.response http.corsPolicy http.directResponse http.redirect http.fault",
        // These change a request that has passed, or choose some of those.
        "*.headers.request.remove http.rewrite.authority http.timeout http.retries *.route.weight *.subset",
        "http.mirrorPercent* http.mirror_percent http.mirrors.percentage",
        // These are names for people.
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
        // Each route that names the Gateway is taken to be served on all of its servers.
        "servers.hosts servers.port servers.bind servers.name",
        // The mode says whether a client needs a certificate, and the rest only says which.
        "servers.tls.*",
    ];
}

fields!(WorkloadSelector { labels: Labels });
fields!(Sidecar { workload_selector: Option<WorkloadSelector>, egress: Vec<Egress> });
fields!(Egress { hosts: Vec<Text>, port: Opaque });

impl Kind for Sidecar {
    const GROUPS: &[&str] = &[GROUP];
    const KINDS: &[&str] = &["Sidecar"];
    // These concern the pod's own calls, or the number of its connections. `ingress` replaces the inbound listeners.
    const HARMLESS: &[&str] = &["egress.bind egress.captureMode outboundTrafficPolicy inboundConnectionPool"];
}

impl Sidecar {
    pub fn selector(&self) -> Labels {
        self.workload_selector.as_ref().map(|it| it.labels.clone()).unwrap_or_default()
    }

    /// The spec of the Sidecar `before`, or of an empty one, with more hosts in its entry for all ports.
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
    // It shapes a caller's own connection, and every caller is taken to choose the one that suits it best.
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
    // Only `endpoints` and `workloadSelector` say where a call ends, and they are left over.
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

    /// The providers that admit every request while their service is down.
    pub fn failing_open(&self) -> impl Iterator<Item = &Text> {
        let fails_open = |it: &ExtAuthz| yaml::truth(&it.fail_open) == Some(true);
        let all = self.extension_providers.iter();
        all.filter(move |it| fails_open(&it.envoy_ext_authz_http) || fails_open(&it.envoy_ext_authz_grpc))
            .map(|it| &it.name)
    }
}
