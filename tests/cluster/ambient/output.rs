//! raygate's own output for each of Ray's kinds, with the pods and Services that the real operator makes of it.

use serde_json::{Value, json};

use super::{Call, GATEWAY, Judged, agree, ambient_profile};
use crate::harness::{Namespace, manifests, wait_for, workloads};
use crate::kinds;
use crate::support::*;

/// The name of each, the label of its pods, and where its cluster is written.
const KINDS: [(&str, &str, &str); 4] = [
    ("demo", "ray.io/cluster", "/spec"),
    ("summarizer", "raygate.fn/rayservice", "/spec/rayClusterConfig"),
    ("train", "raygate.fn/rayjob", "/spec/rayClusterSpec"),
    ("nightly", "raygate.fn/raycronjob", "/spec/jobTemplate/rayClusterSpec"),
];
const REST: &str = "ingress: {enabled: false}, kubeflowGateway: {enabled: true, endpoints: [dashboard, serve]}";
const GRANTS: &str = "grants: [{role: view, users: [ana@example.com], accounts: [reader, other/reader]}, \
                      {role: serve, users: [sam@example.com], accounts: [shop/frontend]}]";

/// Heads alone. Only the RayService runs Ray, since the operator makes its Serve Service only once Serve answers.
fn base() -> String {
    let service = kinds::service("first");
    let mut objects = documents(&service.join("---\n"));
    objects.extend([CLUSTER, JOB, &cron_job()].map(|workload| yaml(&workloads::runnable(workload))));
    for object in &mut objects {
        let Some((name, _, place)) = KINDS.iter().find(|(name, ..)| object["metadata"]["name"] == *name) else {
            continue;
        };
        if *name == "nightly" {
            object["spec"]["schedule"] = json!("* * * * *");
        }
        let cluster = object.pointer_mut(place).unwrap();
        cluster["workerGroupSpecs"] = json!([]);
        let head = &mut cluster["headGroupSpec"]["template"];
        // As the node agent would.
        head["metadata"]["annotations"]["ambient.istio.io/redirection"] = json!("enabled");
        if *name != "summarizer" {
            head["spec"]["containers"][0]["command"] = json!(["sh", "-c", "exec sleep infinity # not ray start"]);
        }
    }
    stream(&objects)
}

/// Each call, and whether it is meant to get in.
fn calls(profile: &Namespace, workload: &str, is_strict: bool, waypoint_is_kubeflows: bool) -> Vec<(Call, bool)> {
    let own = |account: &str| format!("{}/{account}", profile.name);
    let user = |name: &str, call: Call| Call { header: Some(("kubeflow-userid".into(), name.into())), ..call };
    let submit = |caller: &str| Call::new(caller, 8265, "POST", "/api/jobs/");
    let read = |caller: &str| Call::new(caller, 8265, "GET", "/api/jobs/");
    let serve = |caller: &str| Call::new(caller, 8000, "POST", "/predict");
    let node = |caller: &str| Call::new(caller, 43210, "POST", "/ray.rpc");
    let mut calls = vec![
        (user(&profile.owner(), submit(GATEWAY)), true),
        (user(&profile.owner(), node(GATEWAY)), false),
        (user("stranger@example.com", read(GATEWAY)), false),
        (user("ana@example.com", read(GATEWAY)), true),
        (user("ana@example.com", submit(GATEWAY)), false),
        (user("sam@example.com", read(GATEWAY)), false),
        (node(&own("default-editor")), true),
        (submit(&own("default")), !is_strict),
        (node(&own("default")), !is_strict && !waypoint_is_kubeflows),
        (submit("kubeflow/kuberay-operator"), workload != "demo"),
        (user(&profile.owner(), submit("other/default-editor")), false),
        (node("other/default-editor"), false),
        (submit("shop/frontend"), false),
        (read("plaintext"), false),
    ];
    for viewer in [&own("reader"), "other/reader"] {
        calls.extend([(read(viewer), true), (submit(viewer), false), (node(viewer), false)]);
    }
    if workload == "summarizer" {
        let sam = user("sam@example.com", serve(GATEWAY));
        calls.extend([(sam, true), (serve("shop/frontend"), true), (serve("other/default-editor"), false)]);
    }
    calls
}

/// What the change that is proposed for Kubeflow's profile controller makes of a profile.
fn give_waypoint(profile: &Namespace) {
    let name = &profile.name;
    let labels = "istio.io/use-waypoint=waypoint istio.io/ingress-use-waypoint=true";
    profile.kubectl(&format!("label namespace {name} {labels}"), "").ok();
    let attach = json!({"spec": {"targetRefs": [{"group": "gateway.networking.k8s.io", "kind": "Gateway", "name": "waypoint"}]}});
    profile.kubectl(&format!("patch authorizationpolicy ns-owner-access-istio --type merge -p {attach}"), "").ok();
    let rules = format!("rules: [{{from: [{{source: {{principals: [cluster.local/ns/{name}/sa/waypoint]}}}}]}}]");
    profile.apply(&joined(&[
        &super::random::gateway("waypoint", "service"),
        &audit::policy("waypoint-l4-access", &rules),
    ]));
}

fn head(profile: &Namespace, label: &str, name: &str) -> String {
    wait_for(|| {
        let pods = profile.get(&format!("pods --selector {label}={name},ray.io/node-type=head"))?;
        let running = each(&pods["items"]).find(|pod| pod["status"]["podIP"].is_string());
        running.map(|pod| pod["metadata"]["name"].as_str().unwrap().to_owned()).ok_or(format!("{name} has no head"))
    })
}

#[test]
#[ignore = "needs the test cluster: run .ci/ambient"]
fn each_kind_admits_whom_raygate_says_and_nobody_else() {
    let profile = ambient_profile("ambient");
    let owner = stream(&[profile.get("authorizationpolicy/ns-owner-access-istio").unwrap()]);
    let mut heads = Vec::new();
    for (mesh, isolation) in
        [("", "additive"), ("", "strict"), ("waypoint: waypoint", "additive"), ("waypoint: waypoint", "strict")]
    {
        let is_kubeflows = !mesh.is_empty();
        let spec = format!(
            "kuberayVersion: '1.7', mesh: {{mode: ambient, {mesh}}}, {REST}, access: {{isolation: {isolation}, {GRANTS}}}"
        );
        let input = if is_kubeflows { base() } else { joined(&[&base(), &owner]) };
        let mut objects = manifests::build(&input, &[&profile.name], &spec).objects();
        let output = stream(&objects);
        objects.retain(|object| object["metadata"]["name"] != "ns-owner-access-istio");
        if is_kubeflows && isolation == "additive" {
            give_waypoint(&profile);
            let ours = "authorizationpolicies,gateways.gateway.networking.k8s.io --selector app.kubernetes.io/managed-by=raygate";
            profile.kubectl(&format!("delete {ours}"), "").ok();
            profile.apply(&stream(&objects));
            // KubeRay does not change the labels of one that exists.
            profile.kubectl("delete service summarizer-serve-svc", "").ok();
        } else {
            profile.apply(&stream(&objects));
        }
        if heads.is_empty() {
            heads = KINDS.iter().map(|(name, label, _)| head(&profile, label, name)).collect();
        }
        profile.kubectl(r#"patch raycronjob nightly --type merge -p {"spec":{"suspend":true}}"#, "").ok();
        // The operator has a sidecar, and no ztunnel runs. So Serve came up only because its calls were plaintext.
        wait_for(|| profile.get("service/summarizer-serve-svc"));

        let mut judged = Vec::new();
        for ((name, ..), pod) in KINDS.iter().zip(&heads) {
            for (call, admitted) in calls(&profile, name, isolation == "strict", is_kubeflows) {
                let verdict = call.verdict(&output, &format!("--to {name} --owner {}", profile.owner()));
                assert_eq!(verdict, if admitted { "yes" } else { "no" }, "{name}, {spec}: {call:?}");
                judged.push(Judged { pod: pod.clone(), call, admitted });
            }
        }
        let (computed, counts) = agree(&profile, &judged);
        println!("{mesh:?}, {isolation}: {counts:?}");

        for (service, port) in [("demo-dashboard", 8265), ("summarizer-serve-svc", 8000)] {
            let routes: Vec<&Value> = each(computed.routes(service, port).unwrap()).collect();
            assert_eq!(routes[0]["match"]["headers"][0]["name"], "kubeflow-userid");
            let removed: Vec<_> = routes.iter().map(|route| &route["requestHeadersToRemove"]).collect();
            assert_eq!(json!(removed), json!([["Cookie", "Authorization"], null]));
        }
    }
}
