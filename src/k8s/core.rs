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
        // These fields only choose a Service's addresses. Its `type` decides whether it is published.
        "clusterIPs ipFamilies ipFamilyPolicy loadBalancerIP allocateLoadBalancerNodePorts healthCheckNodePort ports.nodePort",
        // These fields choose among the pods that the Service selects.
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
    // A policy sees only the name of a ServiceAccount.
    const HARMLESS: &[&str] = &["*"];
}
