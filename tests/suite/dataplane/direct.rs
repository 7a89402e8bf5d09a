//! `mesh.mode: direct`, and the ports that `sidecar` carries.

use serde_json::Value;

use crate::support::*;

pub const DIRECT: &str = "mesh: {mode: direct, serviceRanges: [10.96.0.0/12]}";
const WORKER: &str = "/spec/workerGroupSpecs/0";

fn traffic<'v>(group: &'v Value, name: &str) -> &'v Value {
    &group["template"]["metadata"]["annotations"][format!("traffic.sidecar.istio.io/{name}")]
}

fn worker_with(field: &str, value: &str) -> String {
    with(CLUSTER, &[(&format!("{WORKER}/{field}"), value)])
}

#[test]
fn direct_needs_no_pins_no_node_address_and_no_headless_service() {
    let out = render(CLUSTER, DIRECT).says(&["RG050"]);
    assert!(out.stdout.lines().count() < 220, "{} lines", out.stdout.lines().count());
    assert!(out.all("Service").iter().all(|service| service["spec"]["clusterIP"] != "None"));
    assert_eq!(out.one("RayCluster").pointer(&format!("{WORKER}/rayStartParams")).unwrap(), &yaml("{}"));
    assert_eq!(render(&out.stdout, DIRECT).stdout, out.stdout);
    assert_eq!(render(&out.stdout, "").objects(), render(CLUSTER, "").objects());
}

#[test]
fn every_port_that_the_network_policy_opens_is_taken_by_every_sidecar() {
    let all: Vec<u16> = (1..=u16::MAX).step_by(997).chain([6379, 8000, 8080, 8265, 10001, 44217, 52365]).collect();
    let kinds = [(CLUSTER, "/spec"), (SERVICE, "/spec/rayClusterConfig"), (JOB, "/spec/rayClusterSpec")];
    for (workload, place) in kinds.into_iter().chain([(&*cron_job(), "/spec/jobTemplate/rayClusterSpec")]) {
        let access = "access: {isolation: strict, metricsFrom: [monitoring/prometheus]}";
        let out = render_a(workload, &format!("{DIRECT}, {access}")).ok();
        let objects = out.objects();
        let cluster =
            objects.iter().find(|object| object["apiVersion"] == "ray.io/v1").unwrap().pointer(place).unwrap();
        for group in each(&cluster["workerGroupSpecs"]).chain([&cluster["headGroupSpec"]]) {
            let taken: Vec<u16> =
                traffic(group, "includeInboundPorts").as_str().unwrap().split(',').flat_map(str::parse).collect();
            assert!(!taken.contains(&6379));
            assert_eq!(traffic(group, "includeOutboundIPRanges"), "10.96.0.0/12");
            for namespace in ["a", "istio-system", "kubeflow", "monitoring"] {
                let open = out.open_to(namespace, "{}", &all);
                assert!(open.iter().all(|port| taken.contains(port)), "{namespace}: {open:?}, {taken:?}");
            }
        }
        assert_eq!(out.open_to("monitoring", "{}", &all), [8080, 44217]);
        assert_eq!(out.open_to("b", "{ray.io/cluster: demo}", &all), [0; 0]);
    }
}

#[test]
fn without_service_ranges_no_address_is_captured_and_a_finding_says_so() {
    let out = render(CLUSTER, "mesh: {mode: direct}").says(&["RG050", "RG152"]);
    assert_eq!(traffic(&out.one("RayCluster")["spec"]["headGroupSpec"], "includeOutboundIPRanges"), "");
    render(CLUSTER, "mesh: {mode: direct, serviceRanges: [0.0.0.0/0]}").fails("RG003", "never join");
}

#[test]
fn gcs_behind_a_cluster_ip_is_called_around_the_sidecar() {
    let cluster = with(CLUSTER, &[("/spec/headGroupSpec/headService", "{spec: {type: ClusterIP}}")]);
    let out = render(&cluster, DIRECT).ok();
    assert_eq!(traffic(out.one("RayCluster").pointer(WORKER).unwrap(), "excludeOutboundPorts"), "6379");
}

#[test]
fn what_would_leave_a_port_unguarded_or_the_nodes_apart_is_an_error() {
    let annotated = |name, value| {
        worker_with("template/metadata/annotations", &format!("traffic.sidecar.istio.io/{name}: {value}"))
    };
    for (input, code, field) in [
        (worker_with("template/spec/hostNetwork", "true"), "RG150", "hostNetwork"),
        (worker_with("template/metadata/labels", "sidecar.istio.io/inject: 'false'"), "RG150", "inject"),
        (annotated("excludeInboundPorts", "'8000'"), "RG150", "excludeInboundPorts"),
        (annotated("includeInboundPorts", "'8265'"), "RG150", "includeInboundPorts"),
        (annotated("includeInboundPorts", "'*'"), "RG151", "includeInboundPorts"),
        (annotated("includeOutboundIPRanges", "'*'"), "RG151", "includeOutboundIPRanges"),
        (annotated("includeOutboundPorts", "'443, 6379'"), "RG151", "includeOutboundPorts"),
        (worker_with("rayStartParams/min-worker-port", "'10000'"), "RG030", "10001"),
    ] {
        render(&input, DIRECT).fails(code, field);
    }
    render(CLUSTER, &format!("{DIRECT}, networkPolicy: {{enabled: false}}")).fails("RG150", "networkPolicy.enabled");
}

#[test]
fn a_note_gives_the_address_for_job_logs_until_it_is_set() {
    let spec = "ingress: {host: ray.example.com}";
    assert!(render_a(CLUSTER, spec).ok().stderr.contains("RAY_OVERRIDE_DASHBOARD_URL to http://ray.example.com/"));
    let env = "[{name: RAY_OVERRIDE_DASHBOARD_URL, value: 'https://ray.example.com/demo/'}]";
    render_a(&with(CLUSTER, &[("/spec/headGroupSpec/template/spec/containers/0/env", env)]), spec).reminds(&[]);
}
