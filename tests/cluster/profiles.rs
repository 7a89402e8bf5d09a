//! One base, built for two profiles and applied unchanged.

use serde_json::json;

use crate::direct::run_job;
use crate::harness::http::Request;
use crate::harness::kubectl::kubectl;
use crate::harness::{Namespace, Pod, Ray, gateway, manifests, mode, wait_for, workloads};
use crate::kinds;
use crate::support::*;

const HEADS: [(&str, &str); 3] = [
    ("demo", "ray.io/cluster=demo"),
    ("train", "raygate.fn/rayjob=train"),
    ("summarizer", "raygate.fn/rayservice=summarizer"),
];

#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn with_no_settings_a_cluster_a_job_and_a_service_run_in_each_profile_closed_to_the_other() {
    let profiles = ["one", "two"].map(Namespace::profile);
    let job = with(&kinds::job(), &[("/spec/shutdownAfterJobFinishes", "false")]);
    let [service, code] = kinds::service_with_worker("first");
    let base = joined(&[&workloads::cluster(), &job, &service, &code]);
    assert!(!base.contains("RAY_AUTH_MODE"));
    let out = manifests::build(&base, &[&profiles[0].name, &profiles[1].name], "");
    // One profile after the other, since ten nodes that start at once starve a small machine.
    for (profile, has_crowd) in profiles.iter().zip([true, false]) {
        let own = out.stdout.split("\n---\n").filter(|text| yaml(text)["metadata"]["namespace"] == profile.name);
        kubectl("apply -f -", &own.collect::<Vec<_>>().join("\n---\n")).ok();
        kinds::completes(profile, "train");
        profile.wait_until("rayservice.ray.io/summarizer", "/status/serviceStatus", "Running");
        let ray = Ray::ready(profile, "demo", 1);
        assert!(ray.nodes().all(|node| node.address == node.pod.ip));
        assert_eq!(run_job(&ray.head.pod, "sockets.py", &[]), json!({"sums": [7, 7], "nodes": [2, 2]}));
        if has_crowd {
            let answers = run_job(&ray.head.pod, "actors.py", &[]);
            assert_eq!(answers, json!(vec![json!([ray.worker().pod.ip, 1_000_000]); 60]));
        }
    }

    // With every Service in sight, an editor arrives under its identity, and it is the policy that refuses it.
    let editors = profiles.each_ref().map(|profile| {
        profile.apply(
            "{apiVersion: networking.istio.io/v1, kind: Sidecar, metadata: {name: editor}, \
             spec: {workloadSelector: {labels: {sees: all}}, egress: [{hosts: ['*/*']}]}}",
        );
        let editor = profile.caller("default-editor");
        profile.kubectl(&format!("label pod {} sees=all", editor.name), "").ok();
        editor
    });
    let bare = profiles[0].caller_without_sidecar();
    for (own, other) in [(0, 1), (1, 0)] {
        let (profile, namespace) = (&profiles[own], &profiles[own].name);
        let stranger = profiles[other].owner();
        for (name, selector) in HEADS {
            kinds::opens_to_its_owner(profile, name);
            assert_eq!(gateway::request(&stranger, &format!("/ray/{namespace}/{name}/"), &[]).status, 403);
            let head = profile.ready_pods(&format!("{selector},ray.io/node-type=head"), 1).remove(0);
            let dashboard = format!("http://{name}-head-svc.{namespace}:8265/api/version");
            wait_for(|| editors[own].request(&dashboard, &[]).json());
            let refused = editors[other].request(&dashboard, &[]);
            assert!(refused.is_denied(), "{name}: {refused:?}");

            let grpc = [6379, 10001]
                .map(|port| Request::new(&format!("http://{}:{port}/a/b", head.ip), crate::harness::http::GRPC));
            assert!(editors[own].requests(&grpc).iter().all(|answer| answer.body.contains("grpc-status")), "{name}");
            assert!(editors[other].requests(&grpc).iter().all(|answer| answer.status == 0), "{name}");
        }
        only_the_profile_calls_the_model(profile, &editors[own], &[&editors[other], &bare]);
    }
    a_dump_tells_the_same(&profiles);
}

/// On any path, through the Service and at each node. The metrics stay open to a GET.
fn only_the_profile_calls_the_model(profile: &Namespace, editor: &Pod, outsiders: &[&Pod]) {
    let nodes = profile.ready_pods("raygate.fn/rayservice=summarizer", 2);
    let service = format!("summarizer-serve-svc.{}", profile.name);
    let calls = |hosts: &[&String]| -> Vec<_> {
        let paths = ["/", "/healthz", "/metrics", "/wait-for-drain", "/a/../healthz"];
        let urls = hosts.iter().flat_map(|host| paths.map(|path| format!("http://{host}:8000{path}")));
        urls.flat_map(|url| ["-XGET", "-XPOST"].map(|method| Request::new(&url, &[method, "--path-as-is"]))).collect()
    };
    let hosts = [&service, &nodes[0].ip, &nodes[1].ip];
    wait_for(|| editor.requests(&calls(&hosts)).into_iter().try_for_each(|answer| answer.json().map(drop)));
    for outsider in outsiders {
        for answer in outsider.requests(&calls(&hosts)) {
            assert!(answer.is_denied(), "{answer:?}");
        }
        for node in &nodes {
            let metrics = format!("http://{}:8080/metrics", node.ip);
            // ztunnel drops the rule by which Kubeflow opens that path.
            let expected = if mode::is_ambient() { [0, 0] } else { [200, 403] };
            assert_eq!(["-XGET", "-XPOST"].map(|method| outsider.request(&metrics, &[method]).status), expected);
        }
    }
}

fn a_dump_tells_the_same(profiles: &[Namespace; 2]) {
    let kinds = "rayclusters.ray.io,rayservices.ray.io,rayjobs.ray.io,pods,services,namespaces,ingresses,\
                 virtualservices,sidecars,envoyfilters,serviceentries,destinationrules,authorizationpolicies,peerauthentications,networkpolicies,\
                 gateways.gateway.networking.k8s.io,httproutes";
    let dump = kubectl(&format!("get {kinds} -A -o yaml"), "").ok().stdout;
    let [own, other] = [&profiles[0].name, &profiles[1].name];
    let results = yaml(&audit::command("check -o json", &dump).stdout);
    let errors = each(&results).filter(|it| it["severity"] == "error" && it["resourceRef"]["namespace"] == *own);
    assert_eq!(errors.collect::<Vec<_>>(), [&serde_json::Value::Null; 0]);

    let explained = yaml(&audit::command("explain -o json", &dump).ok().stdout);
    let told: Vec<_> = each(&explained["workloads"]).filter(|workload| workload["namespace"] == *own).collect();
    assert_eq!(told.iter().map(|workload| &workload["name"]).collect::<Vec<_>>(), ["demo", "summarizer", "train"]);
    assert!(told.iter().all(|workload| each(&workload["routes"]).count() > 0));
    let from =
        |caller| audit::verdict(&dump, &format!("-n {own} --from {caller}/default-editor --to train --port 8265"));
    assert_eq!([own, other].map(from), ["yes", "no"]);
}
