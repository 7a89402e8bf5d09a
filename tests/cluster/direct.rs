//! `mesh.mode: direct` and NetworkPolicy: any port works between a cluster's pods, and for nobody else.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::harness::ray::result;
use crate::harness::{Namespace, Pod, Ray, gateway, wait_for, workloads};
use crate::support::*;

pub const DIRECT: &str = "mesh: {mode: direct, serviceRanges: [198.51.100.0/24]}";
pub const NO_MESH: &str = "platform: none, ingress: {enabled: false}";

/// Runs a script of `tests/cluster/jobs` in the pod, and gives its result.
pub fn run_job(pod: &Pod, script: &str, arguments: &[String]) -> Value {
    let words: Vec<_> =
        ["timeout", "600", "python", "-"].map(String::from).into_iter().chain(arguments.to_vec()).collect();
    result(&pod.exec(&words, &read(repository("tests/cluster/jobs").join(script))))
}

/// `HOST:PORT` for everything that listens in Ray's pods, their sidecars included.
fn listening(ray: &Ray) -> Vec<String> {
    let of_pod = |pod: &Pod| -> BTreeSet<_> {
        let sockets = pod.exec(&["ss", "--no-header", "--listening", "--tcp", "--numeric"], "").ok().stdout;
        let ports = sockets.lines().filter_map(|line| line.split_whitespace().nth(3)?.rsplit(':').next());
        ports.map(|port| format!("{}:{port}", pod.ip)).collect()
    };
    ray.nodes().flat_map(|node| of_pod(&node.pod)).collect()
}

/// The worker gets answers from GCS and many other ports, and none of `strangers` from any.
fn only_the_nodes_get_answers(ray: &Ray, strangers: &[Pod]) {
    let targets = listening(ray);
    let of_head: Vec<_> =
        targets.iter().filter(|one| one.starts_with(&format!("{}:", ray.head.pod.ip))).cloned().collect();
    // Ray's own ports. The sidecar's would take such a call for traffic to pass on.
    let of_head: Vec<_> = of_head.into_iter().filter(|one| !one.contains(":150")).collect();
    let answering = run_job(&ray.worker().pod, "answering.py", &of_head);
    for port in [6379, 8265, 52365] {
        assert!(each(&answering).any(|one| *one == format!("{}:{port}", ray.head.pod.ip)), "{port}: {answering}");
    }
    for stranger in strangers {
        // A caller's own sidecar answers on these two, whatever the address.
        let has_sidecar = stranger.object["metadata"]["labels"]["sidecar.istio.io/inject"] == "true";
        let is_own = |target: &String| has_sidecar && (target.ends_with(":15021") || target.ends_with(":15090"));
        let targets: Vec<_> = targets.iter().filter(|target| !is_own(target)).cloned().collect();
        assert_eq!(run_job(stranger, "answering.py", &targets), json!([]), "from {}", stranger.namespace);
    }
}

#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn random_ports_work_between_the_nodes_and_strangers_reach_none() {
    let (profile, other) = (Namespace::profile("direct"), Namespace::profile("other"));
    profile.deploy(&workloads::cluster_without_token(), &format!("{DIRECT}, access: {{isolation: strict}}"));
    let mut store = Pod::idle("store", "default-editor", true);
    store["spec"]["containers"][0]["command"] = json!(["python", "-m", "http.server", "9000"]);
    let service = "{apiVersion: v1, kind: Service, metadata: {name: store}, spec: {selector: {app: store}, ports: [{name: http, port: 9000}]}}";
    profile.apply(&stream(&[store, yaml(service)]));
    let strangers = [other.caller("default-editor"), other.caller_without_sidecar(), profile.caller_without_sidecar()];
    let ray = Ray::ready(&profile, "demo", 1);

    let url = format!("{}/ray/{}/demo", gateway::URL, profile.name);
    ray.answers_at(&url, &[&gateway::as_user(&profile.owner())]);
    assert_eq!(gateway::request(&other.owner(), &format!("{url}/"), &[]).status, 403);
    assert_eq!(run_job(&ray.head.pod, "sockets.py", &[]), json!({"sums": [7, 7], "nodes": [2, 2]}));

    // The profile admits its own namespace by identity, which a call to the pod's address lacks.
    let store = profile.ready_pods("app=store", 1).remove(0);
    wait_for(|| ray.worker().pod.request("http://store:9000/", &[]).with_status(200));
    assert_eq!(ray.worker().pod.request(&format!("http://{}:9000/", store.ip), &[]).status, 403);
    wait_for(|| store.request("http://demo-head-svc:8265/api/version", &[]).with_status(200));

    only_the_nodes_get_answers(&ray, &strangers);
}

mod experiments {
    use super::*;

    /// The job needs a CPU, and so a worker that the autoscaler must add.
    fn scaling_job() -> String {
        let entrypoint = "python -c 'import ray; print(ray.get(ray.remote(lambda: 7).remote()))'";
        let mut job = yaml(JOB);
        job["spec"]["entrypoint"] = json!(entrypoint);
        job["spec"]["rayClusterSpec"] = yaml(CLUSTER)["spec"].take();
        let cluster = &mut job["spec"]["rayClusterSpec"];
        cluster["enableInTreeAutoscaling"] = json!(true);
        cluster["workerGroupSpecs"][0]["replicas"] = json!(0);
        cluster["networkPolicy"] = yaml("{mode: DenyAll, head: {egressRules: [to: [ipBlock: {cidr: 192.0.2.1/32}]]}}");
        workloads::without_token(&stream(&[job]))
    }

    #[test]
    #[ignore = "needs the test cluster: run .ci/experiments"]
    fn direct_job_scales_up_under_kuberays_network_policy() {
        let profile = Namespace::profile("job");
        profile.deploy(&scaling_job(), &format!("{DIRECT}, access: {{isolation: strict}}"));
        profile.wait_until("rayjob/train", "/status/jobStatus", "SUCCEEDED");
        profile.wait_until("rayjob/train", "/status/jobDeploymentStatus", "Complete");
    }

    #[test]
    #[ignore = "needs the test cluster: run .ci/experiments"]
    fn network_policy_alone_guards_a_cluster_without_a_mesh() {
        let (own, other) = (Namespace::plain("plain"), Namespace::plain("other"));
        let from = format!("[{{namespace: {}, podLabels: {{app: notebook}}, role: run}}]", other.name);
        own.deploy(&workloads::cluster_without_token(), &format!("{NO_MESH}, networkPolicy: {{from: {from}}}"));
        other.apply(&stream(&[Pod::idle("notebook", "default", false)]));
        let strangers = [own.caller_without_sidecar(), other.caller_without_sidecar()];
        let ray = Ray::ready(&own, "demo", 1);
        only_the_nodes_get_answers(&ray, &strangers);
        let mut answering = run_job(&other.ready_pods("app=notebook", 1)[0], "answering.py", &listening(&ray));
        answering.as_array_mut().unwrap().sort_by_key(Value::to_string);
        assert_eq!(answering, json!([10001, 8265].map(|port| format!("{}:{port}", ray.head.pod.ip))));
    }
}
