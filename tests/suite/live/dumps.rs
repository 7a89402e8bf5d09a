//! Dumps of a live cluster. `tests/cluster` has the same on a real one.

use serde_json::{Value, json};

use crate::support::audit::*;
use crate::support::*;

const CHILD: &str = "summarizer-k2x9q";

fn live(mut object: Value, second: u8, owner: Option<(&str, &str)>) -> Value {
    object["metadata"]["namespace"] = json!("a");
    object["metadata"]["creationTimestamp"] = json!(format!("2026-01-01T00:00:{second:02}Z"));
    if let Some((kind, name)) = owner {
        object["metadata"]["ownerReferences"] = json!([{"apiVersion": "ray.io/v1", "kind": kind, "name": name}]);
    }
    object
}

#[test]
fn the_status_port_that_istios_cni_plugin_excludes_is_no_opening() {
    let annotation = "/spec/headGroupSpec/template/metadata/annotations/traffic.sidecar.istio.io~1excludeInboundPorts";
    let answer = |ports: &str, port| {
        verdict(&with(CLUSTER, &[(annotation, ports)]), &format!("-n a --from plaintext --to demo --port {port}"))
    };
    assert_eq!([answer("'15020'", 15020), answer("'15020,8265'", 8265)], ["no", "yes"]);
}

/// A rendered RayService made at second 10, with a cluster whose head Service was made at `head_second`.
fn dump(head_second: u8, containers: &[&str]) -> String {
    let mut items: Vec<_> = render_a(SERVICE, "").ok().objects().into_iter().map(|one| live(one, 10, None)).collect();
    let spec = items.last().unwrap()["spec"]["rayClusterConfig"].clone();
    let mut labels = spec["headGroupSpec"]["template"]["metadata"]["labels"].clone();
    let selector = json!({"ray.io/cluster": CHILD, "ray.io/node-type": "head"});
    (labels["ray.io/cluster"], labels["ray.io/group"]) = (json!(CHILD), json!("headgroup"));
    let child = json!({"apiVersion": "ray.io/v1", "kind": "RayCluster", "metadata": {"name": CHILD}, "spec": spec});
    items.push(live(child, 11, Some(("RayService", "summarizer"))));
    for (name, owner) in [(CHILD, ("RayCluster", CHILD)), ("summarizer", ("RayService", "summarizer"))] {
        let spec = json!({"selector": selector, "ports": [{"name": "dashboard", "port": 8265, "appProtocol": "tcp"}]});
        let service = json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": format!("{name}-head-svc")}, "spec": spec});
        items.push(live(service, head_second, Some(owner)));
    }
    let containers: Value = containers.iter().map(|name| json!({"name": name})).collect();
    let spec = json!({"serviceAccountName": "default-editor", "containers": containers});
    let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "head", "labels": labels}, "spec": spec});
    items.push(live(pod, 12, Some(("RayCluster", CHILD))));
    json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string()
}

#[test]
fn a_child_cluster_is_told_once_under_its_owner() {
    let input = dump(12, &["ray", "istio-proxy"]);
    check(&input, "").are(&[]);
    let workloads = yaml(&command("explain -o json", &input).ok().stdout)["workloads"].take();
    assert_eq!(each(&workloads).map(|one| &one["kind"]).collect::<Vec<_>>(), ["RayService"]);
    assert!(each(&workloads[0]["routes"]).any(|route| route["url"] == "<kubeflow>/ray/a/summarizer/"));
    assert_eq!(verdict(&input, &format!("--from b/default-editor --to {CHILD} --port 8265")), "no");
}

#[test]
fn real_pods_and_creation_times_win_over_predictions() {
    check(&dump(12, &["ray"]), "").has("RG070", "headGroupSpec.template");
    check(&dump(9, &["ray", "istio-proxy"]), "").has("RG091", "is refused");
}

#[test]
fn a_pod_is_judged_after_its_group_has_left_the_spec() {
    let mut dump = yaml(&dump(12, &["ray", "istio-proxy"]));
    let mut pod = each(&dump["items"]).last().unwrap().clone();
    (pod["metadata"]["name"], pod["metadata"]["labels"]["ray.io/group"]) = (json!("left"), json!("gone"));
    pod["spec"]["containers"] = json!([{"name": "ray"}]);
    dump["items"].as_array_mut().unwrap().push(pod);
    check(&dump.to_string(), "").has("RG070", "no sidecar");
}
