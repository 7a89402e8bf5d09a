//! mTLS to pods that a caller's sidecar does not know.

use serde_json::{Value, json};

/// Makes a namespace's sidecars show their identity at these addresses, as any tenant can. Left alone they would know
/// nothing of another profile's pods and call as plaintext, so that no rule about identities would be tried.
pub fn mutual_tls(name: &str, addresses: &[&String], ports: impl IntoIterator<Item = u16>) -> Vec<Value> {
    let object = |kind, spec| json!({"apiVersion": "networking.istio.io/v1", "kind": kind, "metadata": {"name": name}, "spec": spec});
    let host = format!("{name}.test");
    let numbers: std::collections::BTreeSet<_> = ports.into_iter().collect();
    let ports: Vec<_> =
        numbers.iter().map(|port| json!({"name": format!("tcp-{port}"), "number": port, "protocol": "TCP"})).collect();
    vec![
        object(
            "ServiceEntry",
            json!({"hosts": [host], "exportTo": ["."], "location": "MESH_INTERNAL", "addresses": addresses, "ports": ports}),
        ),
        object(
            "DestinationRule",
            json!({"host": host, "exportTo": ["."], "trafficPolicy": {"tls": {"mode": "ISTIO_MUTUAL"}}}),
        ),
    ]
}
