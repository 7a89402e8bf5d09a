//! The test cluster itself does what the other tests take for granted.

use serde_json::json;

use crate::harness::process::command;
use crate::harness::{Namespace, Pod, wait_for};
use crate::support::*;

#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn neither_the_node_nor_a_pod_has_a_route_out() {
    let namespace = Namespace::plain("routes-out");
    let pod = namespace.caller_without_sidecar();
    for routes in [run(&mut command("ip --json route"), ""), pod.exec(&["ip", "--json", "route"], "")] {
        let routes = yaml(&routes.ok().stdout);
        assert_ne!(each(&routes).count(), 0);
        for route in each(&routes) {
            let own = ["192.0.2.", "198.51.100.", "203.0.113."];
            assert!(own.iter().any(|range| route["dst"].as_str().unwrap().starts_with(range)), "{route}");
        }
    }
}

#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn a_network_policy_is_enforced() {
    let namespace = Namespace::plain("network-policy");
    let mut server = Pod::idle("server", "default", false);
    server["spec"]["containers"][0]["command"] =
        json!(["python", "-c", include_str!("jobs/echo.py"), "server", "8000"]);
    namespace.apply(&server.to_string());
    let url = format!("http://{}:8000/", namespace.ready_pods("app=server", 1)[0].ip);
    let [friend, stranger] = [(); 2].map(|()| namespace.caller_without_sidecar());
    let status = |caller: &Pod| caller.request(&url, &["--connect-timeout", "2"]);
    wait_for(|| status(&stranger).with_status(200));

    namespace.apply(&format!(
        "{{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {{name: friend}}, spec: {{\
         podSelector: {{matchLabels: {{app: server}}}}, ingress: [{{from: [{{podSelector: {{matchLabels: {{app: {}}}}}}}]}}]}}}}",
        friend.name
    ));
    wait_for(|| status(&stranger).with_status(0));
    assert_eq!(status(&friend).body, "server /");
}
