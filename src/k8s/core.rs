//! The kinds of Kubernetes' core group.

use super::{Kind, Opaque};
use crate::config::ServicePort;
use crate::json::Text;
use crate::krm::Labels;

fields!(Service {
    r#type: Text,
    selector: Labels,
    ports: Vec<Port>,
    #[serde(rename = "clusterIP")]
    cluster_ip: Text,
    #[serde(rename = "externalIPs")]
    external_ips: Vec<Text>,
    external_name: Option<Text>,
    load_balancer_source_ranges: Vec<Text>,
    load_balancer_class: Option<Text>,
});

fields!(Port { name: Text, port: Text, target_port: Option<ServicePort>, protocol: Text, app_protocol: Option<Text> });

impl Kind for Service {
    const GROUPS: &[&str] = &[""];
    const KINDS: &[&str] = &["Service"];
    const HARMLESS: &[&str] = &[
        // These choose the addresses of a Service that its type has published or not.
        "clusterIPs ipFamilies ipFamilyPolicy loadBalancerIP allocateLoadBalancerNodePorts healthCheckNodePort ports.nodePort",
        // These choose among the pods that it selects.
        "externalTrafficPolicy internalTrafficPolicy trafficDistribution topologyKeys sessionAffinity* publishNotReadyAddresses",
    ];
}

fields!(ConfigMap { data: Labels });

impl Kind for ConfigMap {
    const GROUPS: &[&str] = &[""];
    const KINDS: &[&str] = &["ConfigMap"];
    const ROOT: &str = "";
    // Only `data` can hold settings that raygate could read.
    const HARMLESS: &[&str] = &["*"];
}

fields!(ServiceAccount { image_pull_secrets: Opaque });

impl Kind for ServiceAccount {
    const GROUPS: &[&str] = &[""];
    const KINDS: &[&str] = &["ServiceAccount"];
    const ROOT: &str = "";
    // An account is a name to a policy, whatever else it holds.
    const HARMLESS: &[&str] = &["*"];
}
