//! Ports, accounts and sidecars, and how they follow what the user set.

use serde_json::Value;

use crate::support::istio::*;
use crate::support::kuberay::pods;
use crate::support::*;

const HEAD: &str = "/spec/headGroupSpec";
const WORKER: &str = "/spec/workerGroupSpecs/0";

fn set(group: &str, field: &str, value: &str) -> String {
    with(CLUSTER, &[(&format!("{group}/{field}"), value)])
}

fn protocol(out: &Out, port: u16) -> Option<String> {
    let service = out.get("Service", "demo-groups");
    each(&service["spec"]["ports"])
        .find(|entry| entry["port"] == port)
        .map(|e| e["appProtocol"].as_str().unwrap().into())
}

#[test]
fn own_ports_and_accounts_are_kept_and_reach_every_object() {
    let input = with(
        CLUSTER,
        &[
            (&format!("{HEAD}/rayStartParams"), "{dashboard-port: '9265', port: '7379', node-manager-port: '7380'}"),
            (&format!("{HEAD}/template/spec/serviceAccountName"), "head"),
            (&format!("{WORKER}/template/spec/serviceAccount"), "legacy"),
        ],
    );
    let out = render_a(&input, "").says(&[]);
    let pods = pods(&out.one("RayCluster"));
    assert_eq!((pods[0].param("node-manager-port"), pods[1].param("node-manager-port")), (Some("7380"), None));
    assert_eq!((pods[0].account(), pods[1].account()), ("head", "legacy"));
    assert!([7379, 7380].iter().all(|&port| protocol(&out, port).is_some()) && protocol(&out, 8265).is_none());
    assert_eq!(out.paths(), ["demo.a.ray.localhost / Prefix demo-dashboard:9265"]);
    assert_eq!(out.get("EnvoyFilter", "demo-ray")["spec"]["configPatches"][0]["match"]["listener"]["portNumber"], 9265);
    assert!(Mesh::kubeflow(&out, "a").admits(&pods[0], login(OWNER, 9265)));
    assert!(["a/head", "a/legacy"].iter().all(|from| Mesh::plain(&out, "a").admits(&pods[0], call(from, 7379))));
}

#[test]
fn port_clashes_are_errors() {
    for (group, field, value, words) in [
        (HEAD, "rayStartParams/dashboard-port", "'6379'", "rayStartParams.dashboard-port"),
        (HEAD, "rayStartParams", "{ray-client-server-port: '10010', min-worker-port: '10002'}", "a worker port"),
        (WORKER, "rayStartParams/object-manager-port", "'8265'", "dashboard"),
        (WORKER, "rayStartParams/node-manager-port", "'15001'", "sidecar"),
        (
            HEAD,
            "template/spec/containers",
            "[{name: ray}, {name: db, ports: [{containerPort: 6379}]}]",
            "containers[1]",
        ),
    ] {
        render_a(&set(group, field, value), "").fails("RG030", words);
    }
    for port in ["'-1'", "$PORT", "'70000'"] {
        render_a(&set(HEAD, "rayStartParams/node-manager-port", port), "").fails("RG031", "node-manager-port");
    }
}

#[test]
fn a_start_command_of_the_users_is_read_and_not_changed() {
    let command = "['jupyter --port=8888 & ray start --head --dashboard-port 9000 --node-manager-port=7000 --block']";
    let out = render_a(&set(HEAD, "template/spec/containers/0/args", command), "").says(&[]);
    assert_eq!(out.paths(), ["demo.a.ray.localhost / Prefix demo-dashboard:9000"]);
    assert!(protocol(&out, 7000).is_some() && protocol(&out, 8888).is_none());
    assert_eq!(pods(&out.one("RayCluster"))[0].group["template"]["spec"]["containers"][0]["args"], yaml(command));
}

#[test]
fn a_literal_namespace_in_the_address_is_kept_and_reported() {
    let address = "$(hostname -i).mine.team-x.svc.cluster.local";
    let out = render_a(&set(HEAD, "rayStartParams/node-ip-address", address), "").says(&["RG086", "RG087"]);
    assert!(out.stderr.contains("team-x"));
    assert_eq!(pods(&out.one("RayCluster"))[0].param("node-ip-address"), Some(address));
    let mine = "{apiVersion: v1, kind: Service, metadata: {name: mine}, spec: {clusterIP: None, selector: {ray.io/cluster: demo}}}\n";
    let portable = set(HEAD, "rayStartParams/node-ip-address", "$IP.mine.$NS.svc.cluster.local");
    render_a(&joined(&[&portable, mine]), "").says(&[]);
    render_a(&portable, "").says(&["RG086"]);
}

#[test]
fn no_sidecar_means_no_route() {
    for (field, value) in [
        ("template/metadata/labels", "{sidecar.istio.io/inject: 'false'}"),
        ("template/metadata/annotations", "{sidecar.istio.io/inject: false}"),
        ("template/metadata/annotations", "{traffic.sidecar.istio.io/excludeInboundPorts: '80, 8265'}"),
        ("template/metadata/annotations", "{traffic.sidecar.istio.io/includeInboundPorts: ''}"),
        ("template/spec/hostNetwork", "true"),
        ("labels", "{sidecar.istio.io/inject: 'false'}"),
    ] {
        let input = set(HEAD, field, value);
        render_a(&input, "").fails("RG063", "sidecar");
        render_a(&input, "ingress: {enabled: false}").fails("RG063", "sidecar");
        render_a(&input, "ingress: {enabled: false}, kubeflowGateway: {enabled: false}")
            .ok()
            .stderr
            .find("warning RG070")
            .unwrap();
    }
    let out = render_a(&set(WORKER, "template/metadata/annotations", "{sidecar.istio.io/inject: 'false'}"), "")
        .says(&["RG070", "RG085"]);
    assert_eq!(pods(&out.one("RayCluster"))[1].labels["sidecar.istio.io/inject"], Value::Null);
}

#[test]
fn without_plumbing_only_the_account_is_set_and_the_owner_still_gets_in() {
    let out =
        render_a(CLUSTER, "mesh: {enabled: false}, kubeflowGateway: {enabled: false}, ingress: {backend: headService}")
            .says(&[]);
    let pods = pods(&out.one("RayCluster"));
    assert_eq!((pods[0].account(), pods[0].param("node-manager-port")), ("default-editor", None));
    assert_eq!(out.paths(), ["demo.a.ray.localhost / Prefix demo-head-svc:8265"]);
    assert!(Mesh::kubeflow(&out, "a").admits(&pods[0], login(OWNER, 8265)));
}

#[test]
fn the_old_api_version_and_the_longest_name_work() {
    let name = "n".repeat(53);
    let input = with(
        CLUSTER,
        &[("/apiVersion", "ray.io/v1alpha1"), ("/metadata/name", &name), ("/spec/enableInTreeAutoscaling", "true")],
    );
    let out = render_a(&input, "platform: istio, ingress: {auth: {mode: none}}").says(&[]);
    assert!(out.all("Service").iter().all(|service| service["metadata"]["name"].as_str().unwrap().len() <= 63));
    assert!(pods(&out.one("RayCluster"))[0].account().len() <= 50, "KubeRay cuts an autoscaling head's account");
    for name in [&"n".repeat(54), "has.dot", "1st", "''"] {
        render_a(&named(CLUSTER, name), "").fails("RG006", "metadata.name");
    }
}
