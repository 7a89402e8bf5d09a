//! Reads NetworkPolicies as Kubernetes does, apart from raygate's own model of them.

use serde_json::{Value, json};

use super::{Out, each, yaml};

/// A NetworkPolicy whose `spec` holds these entries, written in flow style.
pub fn network_policy(name: &str, spec: &str) -> String {
    format!("{{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {{name: {name}}}, spec: {{{spec}}}}}\n")
}

fn selects(selector: &Value, labels: &Value) -> bool {
    selector["matchLabels"].as_object().into_iter().flatten().all(|(key, value)| labels[key] == *value)
}

impl Out {
    /// Those of `ports` that the one NetworkPolicy, applied in the namespace `a`, opens to such a pod.
    pub fn open_to(&self, namespace: &str, labels: &str, ports: &[u16]) -> Vec<u16> {
        let (policy, labels) = (self.one("NetworkPolicy"), yaml(labels));
        let is_caller = |peer: &Value| {
            let there = match peer.get("namespaceSelector") {
                Some(selector) => selects(selector, &json!({"kubernetes.io/metadata.name": namespace})),
                None => namespace == "a",
            };
            peer["ipBlock"].is_null() && there && selects(&peer["podSelector"], &labels)
        };
        let admits = |rule: &Value, port: u16| {
            let mut listed = each(&rule["ports"]);
            (rule["from"][0].is_null() || each(&rule["from"]).any(is_caller))
                && (rule["ports"][0].is_null() || listed.any(|one| one["port"].is_null() || one["port"] == port))
        };
        ports.iter().copied().filter(|&port| each(&policy["spec"]["ingress"]).any(|rule| admits(rule, port))).collect()
    }
}
