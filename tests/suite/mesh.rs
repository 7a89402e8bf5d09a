//! Ports, node addresses and sidecars, and how they follow what the user set.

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
    let service = out.get("Service", "demo-fabric");
    each(&service["spec"]["ports"])
        .find(|entry| entry["port"] == port)
        .map(|e| e["appProtocol"].as_str().unwrap().into())
}

#[test]
fn bash_expands_the_node_address_in_any_namespace_and_family() {
    let out = render(CLUSTER, "mesh: {clusterDomain: corp.internal}").ok();
    for pod in pods(&out.one("RayCluster")) {
        for (ip, host) in [("10.1.2.3", "10-1-2-3"), ("fd00:10::5", "fd00-10--5"), ("fd00:10:0:1::", "fd00-10-0-1--0")]
        {
            let address = format!("--node-ip-address={host}.demo-fabric.team-b.svc.corp.internal");
            assert!(pod.arguments("team-b", ip).contains(&address), "{:?}", pod.arguments("team-b", ip));
        }
    }
}

#[test]
fn the_headless_service_lists_every_port_of_every_pod() {
    let out = render(CLUSTER, "").ok();
    let service = out.get("Service", "demo-fabric");
    assert_eq!(
        (&service["spec"]["clusterIP"], &service["spec"]["publishNotReadyAddresses"]),
        (&"None".into(), &true.into())
    );
    assert_eq!(service["metadata"]["annotations"]["networking.istio.io/exportTo"], ".");
    assert!(!service["metadata"]["labels"].to_string().contains("ray.io"), "KubeRay would take it for its own");
    for pod in pods(&out.one("RayCluster")) {
        assert!(pod.matches(&service["spec"]["selector"]));
        assert_eq!((pod.account(), &pod.labels["sidecar.istio.io/inject"]), ("default-editor", &"true".into()));
        let number = |flag| pod.param(flag).unwrap().parse::<u16>().unwrap();
        let flags = pod.group["rayStartParams"].as_object().unwrap().keys().filter(|flag| flag.ends_with("-port"));
        assert_eq!(flags.clone().count(), 8);
        let workers = number("min-worker-port")..=number("max-worker-port");
        assert_eq!(workers.len(), 50);
        for port in flags.map(|flag| number(flag)).chain(workers).chain([6379, 8265, 10001, 44217, 44227]) {
            assert!(protocol(&out, port).is_some(), "{port}");
        }
    }
    assert_eq!([6379, 6380, 8265, 10030].map(|port| protocol(&out, port).unwrap()), ["tcp", "grpc", "http", "grpc"]);
    // What each agent really speaks, whatever Ray's Istio guide lists.
    assert_eq!([6382, 6383, 52365].map(|port| protocol(&out, port).unwrap()), ["http", "grpc", "http"]);
}

#[test]
fn the_worker_range_follows_the_largest_group_the_configuration_and_the_user() {
    let range = |input: &str, spec| {
        let out = render_a(input, spec).ok();
        let worker = pods(&out.one("RayCluster")).remove(1);
        let ends =
            ["min-worker-port", "max-worker-port"].map(|flag| worker.param(flag).unwrap().parse::<u16>().unwrap());
        assert!((ends[0]..=ends[1]).step_by(7).all(|port| protocol(&out, port).is_some()));
        ends
    };
    assert_eq!(range(&set(WORKER, "template/spec/containers/0/resources/limits/cpu", "64000m"), ""), [10002, 10149]);
    assert_eq!(range(CLUSTER, "mesh: {workerPorts: 20000-20099}"), [20000, 20099]);
    assert_eq!(range(&set(WORKER, "rayStartParams/min-worker-port", "'30000'"), ""), [30000, 30049]);
    assert_eq!(range(&set(WORKER, "rayStartParams/max-worker-port", "'10030'"), ""), [10002, 10030]);
    render_a(&set(WORKER, "rayStartParams/max-worker-port", "'10005'"), "").says(&["RG035"]);
    render_a(&set(WORKER, "rayStartParams/max-worker-port", "'19999'"), "").fails("RG031", "Narrow");

    let out = render_a(&set(WORKER, "rayStartParams/worker-port-list", "'21000,21005'"), "").ok();
    assert!(protocol(&out, 21005).is_some() && pods(&out.one("RayCluster"))[1].param("min-worker-port").is_none());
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
    assert_eq!((pods[0].param("node-manager-port"), pods[1].param("node-manager-port")), (Some("7380"), Some("6380")));
    assert_eq!((pods[0].account(), pods[1].account()), ("head", "legacy"));
    assert!([7379, 7380, 6380].iter().all(|&port| protocol(&out, port).is_some()) && protocol(&out, 8265).is_none());
    assert_eq!(out.paths(), ["demo.a.ray.localhost / Prefix demo-dashboard:9265"]);
    assert_eq!(out.one("EnvoyFilter")["spec"]["configPatches"][0]["match"]["listener"]["portNumber"], 9265);
    assert!(Mesh::kubeflow(&out, "a").admits(&pods[0], login(OWNER, 9265)));
    assert!(["a/head", "a/legacy"].iter().all(|from| Mesh::plain(&out, "a").admits(&pods[0], call(from, 7379))));
}

#[test]
fn port_clashes_are_errors() {
    for (group, field, value, words) in [
        (HEAD, "rayStartParams/dashboard-port", "'6379'", "rayStartParams.dashboard-port"),
        (HEAD, "rayStartParams", "{ray-client-server-port: '10010', min-worker-port: '10002'}", "mesh.workerPorts"),
        (WORKER, "rayStartParams/object-manager-port", "'8265'", "dashboard"),
        (WORKER, "rayStartParams/min-worker-port", "'14990'", "sidecar"),
        (
            HEAD,
            "template/spec/containers",
            "[{name: ray}, {name: db, ports: [{containerPort: 6379}]}]",
            "containers[1]",
        ),
    ] {
        render_a(&set(group, field, value), "").fails("RG030", words);
    }
    for port in ["'0'", "$PORT", "'70000'"] {
        render_a(&set(HEAD, "rayStartParams/node-manager-port", port), "").fails("RG031", "node-manager-port");
    }
}

#[test]
fn pod_addresses_leave_the_address_alone_and_list_node_ports_as_tcp() {
    let wrapped = with(
        CLUSTER,
        &[
            ("/metadata/annotations/ray.io~1overwrite-container-cmd", "'true'"),
            (&format!("{HEAD}/template/spec/containers/0/args"), "['$KUBERAY_GEN_RAY_START_CMD']"),
            (&format!("{WORKER}/template/spec/containers/0/args"), "['echo hi; $KUBERAY_GEN_RAY_START_CMD']"),
        ],
    );
    for (input, spec, codes) in [
        (CLUSTER.to_owned(), "mesh: {nodeAddress: podIP}", &[][..]),
        (wrapped, "", &["RG033"]),
        (set("/spec", "tlsOptions", "{enabled: true}"), "", &["RG033"]),
        (set(WORKER, "template/spec/containers/0/env", "[{name: RAY_USE_TLS, value: '1'}]"), "", &["RG033"]),
    ] {
        let out = render_a(&input, spec).says(codes);
        for pod in pods(&out.one("RayCluster")) {
            assert_eq!((pod.param("node-ip-address"), pod.param("node-manager-port")), (None, Some("6380")));
        }
        assert_eq!([6380, 10002, 52365, 8265].map(|port| protocol(&out, port).unwrap()), ["tcp", "tcp", "tcp", "http"]);
    }
}

#[test]
fn a_start_command_of_the_users_is_read_and_not_changed() {
    let command = "['jupyter --port=8888 & ray start --head --dashboard-port 9000 --node-manager-port=7000 --block']";
    let out = render_a(&set(HEAD, "template/spec/containers/0/args", command), "").says(&["RG033", "RG034"]);
    assert!(out.stderr.contains("--object-manager-port=6381") && !out.stderr.contains("--node-manager-port"));
    assert_eq!(out.paths(), ["demo.a.ray.localhost / Prefix demo-dashboard:9000"]);
    assert!(protocol(&out, 7000).is_some() && protocol(&out, 8888).is_none());
    assert_eq!(pods(&out.one("RayCluster"))[0].group["template"]["spec"]["containers"][0]["args"], yaml(command));
}

#[test]
fn a_literal_namespace_in_the_address_is_kept_and_reported() {
    let address = "$(hostname -i).mine.team-x.svc.cluster.local";
    let out = render_a(&set(HEAD, "rayStartParams/node-ip-address", address), "").says(&["RG032"]);
    assert!(out.stderr.contains("team-x"));
    assert_eq!(pods(&out.one("RayCluster"))[0].param("node-ip-address"), Some(address));
    let mine = "{apiVersion: v1, kind: Service, metadata: {name: mine}, spec: {clusterIP: None, selector: {ray.io/cluster: demo}}}\n";
    let portable = set(HEAD, "rayStartParams/node-ip-address", "$IP.mine.$NS.svc.cluster.local");
    render_a(&joined(&[&portable, mine]), "").says(&[]);
    render_a(&portable, "").says(&["RG086", "RG115"]);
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
        render_a(&input, "ingress: {enabled: false}, kubeflowGateway: {enabled: false}").says(&["RG036"]);
    }
    let out = render_a(&set(WORKER, "template/metadata/annotations", "{sidecar.istio.io/inject: 'false'}"), "")
        .says(&["RG036"]);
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
