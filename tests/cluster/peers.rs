//! `mesh.mode: sidecar`: the nodes reach each other on whichever port they use, and services outside the mesh too.

use serde_json::{Value, json};

use crate::direct::run_job;
use crate::harness::{Namespace, Pod, Ray, wait_for, workloads};
use crate::kinds;
use crate::support::*;

const WORKER: &str = "/spec/workerGroupSpecs/0/template/spec/containers/0";

/// A pod that answers HTTP on each of `ports`, and a Service of that name before it.
pub fn server(name: &str, ports: &[u16]) -> [Value; 2] {
    let mut pod = Pod::idle(name, "default", false);
    let script = "for port; do python -c \"$0\" outside \"$port\" & done; wait";
    let words = ["sh", "-c", script, include_str!("jobs/echo.py")].map(String::from);
    pod["spec"]["containers"][0]["command"] = words.into_iter().chain(ports.iter().map(u16::to_string)).collect();
    let ports: Vec<_> = ports.iter().map(|port| json!({"name": format!("tcp-{port}"), "port": port})).collect();
    let spec = json!({"selector": {"app": name}, "ports": ports});
    [pod, json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": name}, "spec": spec})]
}

#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn an_own_command_fixed_ports_and_services_outside_the_mesh_work_with_the_namespace_unknown() {
    let (profile, outside) = (Namespace::profile("peers"), Namespace::plain("outside"));
    let called = [5432, 6380, 11211, 33060, 50051, 45001, 45002];
    outside.apply(&stream(&server("store", &called)));

    // The input shows 45001, and only the setting 45002.
    let shown = "{apiVersion: v1, kind: Service, metadata: {name: alias}, \
                 spec: {type: ExternalName, externalName: store.invalid, ports: [{port: 45001}]}}\n";
    let start = "[ray start --block --address=demo-head-svc:6379 --num-cpus=1 --object-store-memory=100000000 \
                 --metrics-export-port=8080]";
    let changes = [
        (&*format!("{WORKER}/command"), "[bash, -c]"),
        (&*format!("{WORKER}/args"), start),
        (&*format!("{WORKER}/ports"), "[{name: side, containerPort: 7000}]"),
    ];
    let base = joined(&[&with(&workloads::cluster(), &changes), shown]);
    let spec = "mesh: {extraPorts: [7100, 7200-7300], externalPorts: [45002]}";
    profile.apply(&crate::harness::manifests::build(&base, &[], spec).stdout);
    let (neighbour, store) = (profile.caller("default-viewer"), outside.ready_pods("app=store", 1).remove(0));
    let ray = Ray::ready(&profile, "demo", 1);

    // 11211 is one of this worker's own ports, and memcached's too.
    let ports = ["7000", "7100", "7250", "8471", "11211", "29500", "65000"].map(String::from);
    let greeted: Value = ports.iter().map(|port| (port.clone(), json!("hello"))).collect();
    assert_eq!(run_job(&ray.head.pod, "fixed.py", &ports), greeted);
    for (host, port) in
        [format!("store.{}", outside.name), store.ip.clone()].iter().flat_map(|it| called.map(|port| (it, port)))
    {
        wait_for(|| ray.worker().pod.request(&format!("http://{host}:{port}/"), &[]).with_status(200));
    }
    let range = ray.worker().pod.exec(&["cat", "/proc/sys/net/ipv4/ip_local_port_range"], "").ok().stdout;
    assert_eq!(range, "33061\t44216\n");

    // Another account of the profile keeps its ways in, and no outsider's request reaches a port that a job opens.
    wait_for(|| neighbour.request("http://demo-head-svc:8265/api/version", &[]).json());
    let gcs = neighbour.request("http://demo-head-svc:6379/a/b", crate::harness::http::GRPC);
    assert!(gcs.body.contains("grpc-status"), "{gcs:?}");
    let listen = "nohup python -c \"$0\" job 45678 >/dev/null 2>&1 &";
    ray.worker().pod.exec(&["sh", "-c", listen, include_str!("jobs/echo.py")], "").ok();
    let url = format!("http://{}:45678/healthz", ray.worker().pod.ip);
    assert_eq!(wait_for(|| ray.head.pod.request(&url, &[]).with_status(200)).body, "job /healthz");
    assert_eq!(store.request(&url, &[]).body, "RBAC: access denied");
}

mod experiments {
    use super::*;
    use crate::harness::certificates::Authority;

    #[test]
    #[ignore = "needs the test cluster and PyTorch: run .ci/training"]
    fn pytorch_trains_across_two_pods_with_no_settings() {
        let profile = Namespace::profile("train");
        profile.deploy(&workloads::cluster_with_pytorch(), "");
        let ray = Ray::ready(&profile, "demo", 1);
        let weights = run_job(&ray.head.pod, "train.py", &[]);
        assert_eq!(weights, json!({&ray.head.pod.ip: 3.0, &ray.worker().pod.ip: 3.0}));
    }

    #[test]
    #[ignore = "needs the test cluster: run .ci/experiments"]
    fn peers_call_serves_replicas_in_its_throughput_mode() {
        let profile = Namespace::profile("replicas");
        let env = json!([{"name": "RAY_SERVE_THROUGHPUT_OPTIMIZED", "value": "1"}]);
        profile.deploy(&workloads::runnable_with(CLUSTER, &env), "");
        let ray = Ray::ready(&profile, "demo", 1);
        assert_eq!(run_job(&ray.head.pod, "replicas.py", &[]), json!([ray.worker().pod.ip, ray.worker().pod.ip]));
    }

    #[test]
    #[ignore = "needs the test cluster: run .ci/experiments"]
    fn peers_speak_rays_own_tls() {
        let (profile, authority) = (Namespace::profile("tls"), Authority::new());
        let addresses = (1..=254).map(|host| format!("203.0.113.{host}"));
        let names =
            ["127.0.0.1".into(), "localhost".into(), format!("demo-head-svc.{}.svc.cluster.local", profile.name)];
        let hosts: Vec<_> = addresses.chain(names).collect();
        let mut secret = authority.for_hosts(&hosts.iter().map(String::as_str).collect::<Vec<_>>()).secret("tls");
        secret["stringData"]["ca.crt"] = read(authority.root()).into();
        let env = [
            ("USE_TLS", "1"),
            ("TLS_SERVER_CERT", "/tls/tls.crt"),
            ("TLS_SERVER_KEY", "/tls/tls.key"),
            ("TLS_CA_CERT", "/tls/ca.crt"),
        ];
        let env = env.map(|(name, value)| json!({"name": format!("RAY_{name}"), "value": value}));
        let mut cluster = workloads::runnable_with(CLUSTER, &json!(env));
        for group in ["headGroupSpec", "workerGroupSpecs/0"] {
            let pod = format!("/spec/{group}/template/spec");
            let changes = [
                (&*format!("{pod}/volumes"), "[{name: tls, secret: {secretName: tls}}]"),
                (&*format!("{pod}/containers/0/volumeMounts"), "[{name: tls, mountPath: /tls}]"),
            ];
            cluster = with(&cluster, &changes);
        }
        profile.deploy(&joined(&[&stream(&[secret]), &cluster]), "");
        let ray = Ray::ready(&profile, "demo", 1);
        assert_eq!(kinds::run_task(&ray.head.pod), ray.worker().pod.ip);
    }
}
