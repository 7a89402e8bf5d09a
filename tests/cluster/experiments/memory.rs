//! What a cluster's headless Service costs each sidecar of its namespace.

use serde_json::{Value, json};

use crate::harness::process::wait_up_to;
use crate::harness::{Namespace, Pod, manifests, workloads};
use crate::support::*;

/// Endpoints stand in for pods, since a sidecar learns nothing else of them. Nothing is sent to their addresses.
fn endpoints(service: &Value, count: usize) -> String {
    let ports: Vec<_> =
        each(&service["spec"]["ports"]).map(|p| json!({"name": p["name"], "port": p["port"]})).collect();
    let endpoints: Vec<_> = (1..=count).map(|host| json!({"addresses": [format!("198.18.0.{host}")]})).collect();
    stream(&[json!({
        "apiVersion": "discovery.k8s.io/v1", "kind": "EndpointSlice", "addressType": "IPv4",
        "metadata": {"name": "pods", "labels": {"kubernetes.io/service-name": "demo-fabric"}},
        "ports": ports, "endpoints": endpoints,
    })])
}

fn admin(pod: &Pod, path: &str) -> String {
    pod.request(&format!("http://localhost:15000/{path}"), &[]).body
}

fn mebibytes(pod: &Pod) -> f64 {
    yaml(&admin(pod, "memory"))["allocated"].as_str().unwrap().parse::<f64>().unwrap() / f64::from(1 << 20)
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn a_sidecar_has_a_listener_for_each_pod_and_tcp_port() {
    for (address, per_pod) in [("dns", 2), ("podIP", 60)] {
        let profile = Namespace::profile("memory");
        let sidecar = profile.caller("default-editor");
        println!("{address}, no cluster: {:.0} MiB", mebibytes(&sidecar));
        let spec = format!("mesh: {{nodeAddress: {address}}}");
        let out = manifests::build(&workloads::cluster(), &[&profile.name], &spec);
        let service = out.get("Service", "demo-fabric");
        profile.apply(&stream(&[service.clone(), out.get("DestinationRule", "demo-fabric-mtls")]));
        for pods in [1, 10, 30, 100] {
            profile.apply(&endpoints(&service, pods));
            wait_up_to(600, || {
                let listeners = admin(&sidecar, "listeners").matches("::198.18.0.").count();
                (listeners == pods * per_pod).then_some(()).ok_or(format!("{listeners} listeners for {pods} pods"))
            });
            println!("{address}, {pods} pods: {:.0} MiB", mebibytes(&sidecar));
        }
    }
}
