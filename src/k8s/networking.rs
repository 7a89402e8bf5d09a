//! The kinds of `networking.k8s.io`.

use k8s_openapi::api::networking::v1::NetworkPolicySpec;

use super::Kind;
use crate::config::ServicePort;
use crate::json::Text;

pub const GROUP: &str = "networking.k8s.io";

fields!(Ingress { ingress_class_name: Option<Text>, default_backend: Option<Backend>, tls: Vec<Tls>, rules: Vec<Rule> });
fields!(Tls { hosts: Vec<Text> });
fields!(Rule { host: Text, http: Paths });
fields!(Paths { paths: Vec<Path> });
fields!(Path { path: Text, path_type: Text, backend: Backend });
fields!(Backend { service: Option<ServiceBackend> });
fields!(ServiceBackend { name: Text, port: Port });
fields!(Port { number: Option<ServicePort>, name: Option<ServicePort> });

impl Kind for Ingress {
    const GROUPS: &[&str] = &[GROUP];
    const KINDS: &[&str] = &["Ingress"];
    // The server's certificate refuses no caller.
    const HARMLESS: &[&str] = &["tls.secretName"];
}

fields!(IngressClass { controller: Option<Text> });

impl Kind for IngressClass {
    const GROUPS: &[&str] = &[GROUP];
    const KINDS: &[&str] = &["IngressClass"];
    const HARMLESS: &[&str] = &[];
}

pub type NetworkPolicy = NetworkPolicySpec;

impl Kind for NetworkPolicy {
    const GROUPS: &[&str] = &[GROUP];
    const KINDS: &[&str] = &["NetworkPolicy"];
    const HARMLESS: &[&str] = &[];
}
