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
        "metadata": {"name": "pods", "labels": {"kubernetes.io/service-name": "demo-groups"}},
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
fn a_sidecar_has_a_listener_for_each_pod_and_listed_port() {
    let own = with(&workloads::cluster(), &[("/spec/headGroupSpec/template/spec/containers/0/args", "[ray start]")]);
    let cases = [
        ("no settings", workloads::cluster(), "", 4),
        ("1,000 worker ports", workloads::cluster(), "mesh: {workerPorts: 20000-20999}", 4),
        ("a start command of the user's own", own, "", 9),
    ];
    for (case, cluster, spec, per_pod) in cases {
        let profile = Namespace::profile("memory");
        let mut objects = manifests::build(&cluster, &[&profile.name], spec).objects();
        objects.retain(|object| object["kind"] != "RayCluster");
        let service = objects.iter().find(|object| object["metadata"]["name"] == "demo-groups").unwrap();
        // With this label it gets all that a node's sidecar does.
        let mut node = Pod::idle("node", "default-editor", true);
        node["metadata"]["labels"]["ray.io/cluster"] = "demo".into();
        profile.apply(&joined(&[&stream(&objects), &stream(&[node])]));
        let sidecar = profile.ready_pods("app=node", 1).remove(0);
        for pods in [1, 10, 100] {
            profile.apply(&endpoints(service, pods));
            wait_up_to(600, || {
                let listeners = admin(&sidecar, "listeners").matches("::198.18.0.").count();
                (listeners == pods * per_pod).then_some(()).ok_or(format!("{listeners} listeners for {pods} pods"))
            });
            println!("{case}, {pods} pods: {:.1} MiB", mebibytes(&sidecar));
        }
    }
}
