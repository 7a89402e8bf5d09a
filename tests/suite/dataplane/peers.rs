//! Which calls between a cluster's pods get mTLS behind sidecars, and what `check` says when that is lost.

use serde_json::Value;

use crate::support::audit::{check, verdict};
use crate::support::istio::Mesh;
use crate::support::kuberay::{Pod, pods};
use crate::support::*;

const WORKER: &str = "/spec/workerGroupSpecs/0";

fn worker_with(field: &str, value: &str) -> String {
    with(CLUSTER, &[(&format!("{WORKER}/{field}"), value)])
}

/// Those of `ports` on which the head calls the worker with mTLS, and on which it would call any other address so.
fn carried<const N: usize>(out: &Out, ports: [u16; N]) -> [Vec<u16>; 2] {
    let (mesh, pods) = (Mesh::plain(out, "a"), pods(&out.one("RayCluster")));
    let outside = Pod { labels: Value::Null, group: Value::Null };
    [&pods[1], &outside].map(|called| ports.into_iter().filter(|&port| mesh.carries(&pods[0], called, port)).collect())
}

#[test]
fn every_kind_gets_mtls_on_any_port_that_a_node_can_draw_and_no_node_name() {
    for (workload, kind) in [
        (CLUSTER, "RayCluster"),
        (SERVICE, "RayService"),
        (JOB, "RayJob"),
        (&cron_job(), "RayCronJob"),
        (&cron_job_of_1_8(), "RayCronJob"),
    ] {
        let out = render(workload, "mesh: {nodeAddress: dns}").ok();
        let (mesh, pods) = (Mesh::plain(&out, "a"), pods(&out.one(kind)));
        for (caller, called) in pods.iter().flat_map(|caller| pods.iter().map(move |called| (caller, called))) {
            let bounds = ["min-worker-port", "max-worker-port", "node-ip-address"].map(|flag| called.param(flag));
            assert_eq!(bounds, [Some("0"), Some("0"), None], "{kind}");
            for port in [6379, 8265, 8471, 29500, 32768, 33059, 33061, 52365, 60999, 65535] {
                assert!(mesh.carries(caller, called, port), "{kind} {port}");
            }
            for port in [33060, 50051] {
                assert!(!mesh.carries(caller, called, port) && called.reserves(port), "{kind} {port}");
            }
        }
        assert!(out.all("Service").iter().all(|service| each(&service["spec"]["ports"]).count() < 8), "{kind}");
        check(&out.stdout, "-n a").are(&[]);
    }
    let out = render_a(SERVICE, "").ok();
    let nodes = pods(&out.one("RayService"));
    assert!(Mesh::plain(&out, "a").carries(&nodes[0], &nodes[1], 8000), "a worker's Serve proxy");
}

#[test]
fn calls_to_services_outside_the_mesh_are_left_alone_and_no_node_takes_their_ports() {
    let services = "{apiVersion: v1, kind: Service, metadata: {name: db, namespace: data}, \
                    spec: {ports: [{port: 41000, targetPort: 41001}]}}\n---\n\
                    {apiVersion: networking.istio.io/v1, kind: ServiceEntry, metadata: {name: far}, \
                    spec: {hosts: [far.example.com], ports: [{number: 41002, name: tcp}]}}\n";
    let out = render_a(&joined(&[CLUSTER, services]), "mesh: {externalPorts: [42000, 43000-43010]}").says(&[]);
    let outside = [33060, 41000, 41001, 41002, 42000, 43000, 43010, 50051];
    assert_eq!(carried(&out, outside), [[0; 0]; 2]);
    assert!(pods(&out.one("RayCluster")).iter().all(|pod| outside.iter().all(|&port| pod.reserves(port))));
    assert_eq!(carried(&out, [443, 5432, 6380, 10002, 43011]), [[43011]; 2]);
    for (ports, words) in [("[grpc]", "not a port"), ("[33000-60000]", "direct")] {
        render_a(CLUSTER, &format!("mesh: {{externalPorts: {ports}}}")).fails("RG003", words);
    }
}

#[test]
fn sysctls_of_the_users_are_followed() {
    let with_sysctl = |name: &str, value: &str| {
        worker_with("template/spec/securityContext/sysctls", &format!("[{{name: net.ipv4.{name}, value: '{value}'}}]"))
    };
    let out = render_a(&with_sysctl("ip_local_port_range", "10240 65000"), "").says(&[]);
    assert_eq!(carried(&out, [10239, 10240, 11211]), [[10240]; 2]);
    assert!(pods(&out.one("RayCluster"))[1].reserves(11211));
    let out = render_a(&with_sysctl("ip_local_reserved_ports", "33060"), "").says(&["RG102"]);
    assert!(out.stderr.contains("50051") && !pods(&out.one("RayCluster"))[1].reserves(50051));
}

#[test]
fn worker_ports_that_ray_takes_in_turn_are_carried_and_a_shared_one_only_to_rays_pods() {
    let own = worker_with("template/spec/containers/0/args", "[ray start --block]");
    let out = render_a(&own, "").says(&[]);
    assert_eq!(carried(&out, [6380, 10002, 11211, 19999, 20000]), [vec![10002, 11211, 19999], vec![10002, 19999]]);
    assert_eq!(pods(&out.one("RayCluster"))[1].param("min-worker-port"), None);
    check(&out.stdout, "").are(&[]);

    for (input, spec, inside) in [
        (CLUSTER.into(), "mesh: {workerPorts: 20000-29000}", vec![20000, 21000, 21005, 29000]),
        (worker_with("rayStartParams/max-worker-port", "'20000'"), "", vec![10002, 20000]),
        (worker_with("rayStartParams/worker-port-list", "'21000,21005'"), "", vec![21000, 21005]),
        (worker_with("template/spec/containers/0/args", "['echo ray start; $KUBERAY_GEN_RAY_START_CMD']"), "", vec![]),
    ] {
        let out = render_a(&input, spec).ok();
        assert_eq!(carried(&out, [10002, 20000, 21000, 21005, 29000])[0], inside, "{spec}");
        assert_eq!(
            each(&out.get("Service", "demo-groups")["spec"]["ports"]).filter(|it| it["port"] == 20000).count(),
            0
        );
        check(&out.stdout, "").are(&[]);
    }
    render_a(&worker_with("rayStartParams/max-worker-port", "'10005'"), "").says(&["RG035"]);
    render_a(CLUSTER, "mesh: {workerPorts: 8000-9000}").fails("RG030", "a worker port");
}

#[test]
fn declared_extra_and_serves_ports_are_carried() {
    let ports = "[{containerPort: 5555}, {containerPort: 7777, protocol: UDP}, {name: gpu-metrics, containerPort: 9400}, \
                 {name: rpc, containerPort: 50051}]";
    let input = worker_with("template/spec/containers/0/ports", ports);
    let out = render_a(&input, "mesh: {extraPorts: [9000-9001, 20000-22000]}").says(&[]);
    let expected = [vec![5555, 9000, 9001, 9400, 21000, 50051], vec![21000]];
    assert_eq!(carried(&out, [5555, 7777, 9000, 9001, 9400, 21000, 30000, 50051]), expected);
    for ports in ["[http]", "[0]"] {
        render(CLUSTER, &format!("mesh: {{extraPorts: {ports}}}")).fails("RG003", "port");
    }
    render(CLUSTER, "mesh: {extraPorts: [15001]}").fails("RG030", "sidecar");

    let env = |entries: &str| render_a(&worker_with("template/spec/containers/0/env", entries), "").says(&[]);
    let tried = [8500, 25000, 30000, 32500];
    assert_eq!(carried(&env("[{name: RAY_SERVE_THROUGHPUT_OPTIMIZED, value: '1'}]"), tried)[0], [8500, 30000, 32500]);
    assert_eq!(carried(&env("[{name: RAY_SERVE_ENABLE_HA_PROXY, value: '0'}]"), tried)[0], [0; 0]);
    let moved = "[{name: RAY_SERVE_ENABLE_HA_PROXY, value: '1'}, {name: RAY_SERVE_DIRECT_INGRESS_MIN_HTTP_PORT, value: '25000'}]";
    assert_eq!(carried(&env(moved), tried)[0], tried);
}

#[test]
fn check_says_which_part_is_missing_or_stale() {
    let rendered = render_a(CLUSTER, "").ok();
    let after = |change: &dyn Fn(&mut Value)| {
        let mut objects = rendered.objects();
        objects.iter_mut().for_each(change);
        check(&stream(&objects.into_iter().filter(Value::is_object).collect::<Vec<_>>()), "")
    };
    let is_peers = |object: &Value, kind: &str| object["kind"] == kind && object["metadata"]["name"] == "demo-peers";
    for kind in ["ServiceEntry", "DestinationRule", "EnvoyFilter"] {
        let remove = |object: &mut Value| drop(is_peers(object, kind).then(|| object.take()));
        after(&remove).are(&["RG084"]).has("RG084", kind);
    }
    let set = |kind: &'static str, pointer: &'static str, text: &'static str| {
        move |object: &mut Value| {
            if is_peers(object, kind) || (kind == "RayCluster" && object["kind"] == kind) {
                *object.pointer_mut(pointer).unwrap() = yaml(text);
            }
        }
    };
    after(&set("DestinationRule", "/spec/trafficPolicy/tls/mode", "DISABLE")).are(&["RG084"]);
    after(&set("EnvoyFilter", "/spec/workloadSelector/labels", "{ray.io/cluster: x}")).are(&["RG084", "RG092"]);
    after(&set("RayCluster", "/spec/workerGroupSpecs/0/rayStartParams", "{}"))
        .are(&["RG084"])
        .has("RG084", "10002-19999");
    after(&set("RayCluster", "/spec/headGroupSpec/template/spec/securityContext", "{}")).has("RG084", "33060");

    let from = |labels: &str| {
        verdict(&rendered.stdout, &format!("--from a/default-editor {labels} --to demo/cpu --port 45678"))
    };
    assert_eq!(["", "--label ray.io/cluster=demo", "--label app=notebook"].map(from), ["yes", "yes", "conditional"]);
}

#[test]
fn the_output_of_an_earlier_release_still_passes_and_its_ignored_codes_are_accepted() {
    let stored = read(repository("tests/stored/304807a/rendered.yaml"));
    // It pins every port that Ray's own processes use, so none is drawn at random.
    check(&stored, "--ignore RG153 --ignore RG034").are(&[]);
}

#[test]
fn the_default_sysctl_is_one_that_every_baseline_admits() {
    let sysctls = |input: &str, spec: &str| {
        let all = pods(&render_a(input, spec).ok().one("RayCluster"));
        all[1].group["template"]["spec"]["securityContext"]["sysctls"].clone()
    };
    let range = |value: &str| yaml(&format!("[{{name: net.ipv4.ip_local_port_range, value: {value}}}]"));
    assert_eq!(sysctls(CLUSTER, ""), range("33061 44216"));
    assert_eq!(sysctls(CLUSTER, "mesh: {externalPorts: [40000]}"), range("52366 61615"));
    let own = worker_with("template/spec/securityContext/sysctls", &range("34000 40000").to_string());
    assert_eq!(sysctls(&own, ""), range("34000 40000"));
    let everywhere = "mesh: {externalPorts: [36000, 39000, 42000, 47000, 55000, 58000]}";
    assert_eq!(sysctls(CLUSTER, everywhere)[0]["name"], "net.ipv4.ip_local_reserved_ports");
}

#[test]
fn the_ports_of_tpus_and_of_the_kv_transfer_are_carried_where_the_manifest_shows_them() {
    let tried = [8081, 8082, 8472, 8476, 8482, 20000, 22007, 25003, 6301, 6379];
    let of =
        |container: &str| carried(&render_a(&worker_with("template/spec/containers/0", container), "").ok(), tried);
    assert_eq!(of("{name: ray}"), [vec![6379], vec![]]);
    let tpu = "name: ray, resources: {limits: {google.com/tpu: 4}}";
    assert_eq!(of(&format!("{{{tpu}}}"))[1], [8472, 8476, 8482]);
    let slices = of(&format!("{{{tpu}, env: [{{name: MEGASCALE_NUM_SLICES, value: '2'}}]}}"));
    assert_eq!(slices, [vec![8081, 8472, 8476, 8482, 6379], vec![8472, 8476, 8482]]);
    assert_eq!(of("{name: ray, image: 'rayproject/ray-llm:2.61.0'}")[1], [20000, 22007]);
    assert_eq!(of("{name: ray, env: [{name: VLLM_NIXL_SIDE_CHANNEL_PORT, value: '25000'}]}")[1], [20000, 22007, 25003]);

    let of_service = |settings: &str| {
        let config = format!("'applications: [{{name: a, args: {{llm_configs: [{settings}]}}}}]'");
        let out = render_a(&with(SERVICE, &[("/spec/serveConfigV2", &config)]), "").ok();
        let head = &pods(&out.one("RayService"))[0];
        [20001, 25003, 6302].map(|port| Mesh::plain(&out, "a").carries(head, head, port))
    };
    assert_eq!(of_service("{experimental_configs: {NIXL_SIDE_CHANNEL_PORT_BASE: 25000}}"), [true, true, false]);
    assert_eq!(
        of_service("{engine_kwargs: {kv_transfer_config: {kv_connector: MoRIIOConnector}}}"),
        [false, false, true]
    );
}

#[test]
fn a_sidecar_object_must_show_the_pods_their_services_and_the_peers_host() {
    let codes = |egress: &str| {
        let sidecar = format!(
            "{{apiVersion: networking.istio.io/v1, kind: Sidecar, metadata: {{name: default, namespace: a}}, spec: {{egress: [{egress}]}}}}\n"
        );
        render_a(&joined(&[CLUSTER, &sidecar]), "").ok().codes().contains(&"RG084")
    };
    for shown in ["hosts: ['./*']", "hosts: ['*/*', '~b/*']", "hosts: ['a/*.a.svc.corp.example', './*.invalid']"] {
        assert!(!codes(&format!("{{{shown}}}")), "{shown}");
    }
    for hidden in [
        "hosts: [./store.a.svc.cluster.local]",
        "hosts: ['./*.svc.cluster.local']",
        "hosts: ['*/*', '~a/*']",
        "hosts: ['./*'], port: {number: 80, name: http, protocol: HTTP}",
    ] {
        assert!(codes(&format!("{{{hidden}}}")), "{hidden}");
    }
}

#[test]
fn istiod_keeps_the_rule_for_pods_without_the_label_apart() {
    // It drops a rule without a selector whose `exportTo` is that of a rule with one, which is always `.`.
    let rules = render_a(CLUSTER, "").ok().all("DestinationRule");
    assert!(rules.len() > 1 && rules.iter().all(|it| it["spec"]["exportTo"].is_null()), "{rules:?}");
}
