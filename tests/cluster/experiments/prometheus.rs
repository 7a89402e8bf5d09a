//! Prometheus scrapes a cluster under strict isolation.

use serde_json::json;

use crate::harness::{Namespace, Pod, Ray, wait_for, workloads};
use crate::support::*;

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn prometheus_with_a_sidecar_scrapes_each_node_and_reaches_nothing_else() {
    let (profile, monitoring) = (Namespace::profile("scraped"), Namespace::plain("monitoring"));
    let spec = format!("access: {{isolation: strict, metricsFrom: [{}/prometheus]}}", monitoring.name);
    profile.deploy(&workloads::cluster(), &spec);
    monitoring.apply(&format!(
        "{{apiVersion: networking.istio.io/v1, kind: Sidecar, metadata: {{name: default}}, \
         spec: {{egress: [{{hosts: ['./*', 'istio-system/*', '{}/*']}}]}}}}",
        profile.name
    ));
    let ray = Ray::ready(&profile, "demo", 1);

    // By pod address, as a PodMonitor does.
    let head = &ray.head.pod.ip;
    let targets = [format!("{head}:8080"), format!("{head}:44227"), format!("{}:8080", ray.worker().pod.ip)];
    let jobs = json!([{"job_name": "ray", "static_configs": [{"targets": targets}]}]);
    let config = json!({"global": {"scrape_interval": "5s"}, "scrape_configs": jobs});
    let start = "echo \"$0\" >/tmp/config && exec prometheus --config.file=/tmp/config --storage.tsdb.path=/tmp/data \
                 --web.listen-address=127.0.0.1:9090";
    let mut pod = Pod::idle("prometheus", "prometheus", true);
    pod["spec"]["containers"][0]["command"] = json!(["sh", "-c", start, config.to_string()]);
    monitoring.apply(&stream(&[yaml("{apiVersion: v1, kind: ServiceAccount, metadata: {name: prometheus}}"), pod]));
    let prometheus = monitoring.ready_pods("app=prometheus", 1).remove(0);

    wait_for(|| {
        let state = prometheus.request("http://127.0.0.1:9090/api/v1/targets", &[]).json()?;
        let up = each(&state["data"]["activeTargets"]).filter(|target| target["health"] == "up").count();
        (up == targets.len()).then_some(()).ok_or(state.to_string())
    });
    let dashboard = format!("http://demo-dashboard.{}:8265/api/version", profile.name);
    assert_eq!(prometheus.request(&dashboard, &[]).status, 403);
    for stranger in [monitoring.caller("other"), monitoring.caller_without_sidecar()] {
        assert_eq!(stranger.request(&format!("http://{head}:8080/metrics"), &[]).status, 403);
    }
}
