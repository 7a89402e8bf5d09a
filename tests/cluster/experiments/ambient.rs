//! What only ambient mode has, with traffic. `.ci/experiments` lists the tests that it shares with sidecars.

use serde_json::json;

use crate::direct::run_job;
use crate::harness::kubectl::kubectl;
use crate::harness::process::command;
use crate::harness::{Namespace, Pod, Ray, gateway, wait_for, workloads};
use crate::kinds;
use crate::support::*;

/// What Kubeflow makes for a contributor.
fn contributor(user: &str) -> String {
    let source = json!({"principals": ["cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account"]});
    let rule =
        json!({"from": [{"source": source}], "when": [{"key": "request.headers[kubeflow-userid]", "values": [user]}]});
    let metadata = json!({"name": "contributor", "annotations": {"user": user, "role": "edit"}});
    let api = "security.istio.io/v1";
    stream(&[
        json!({"apiVersion": api, "kind": "AuthorizationPolicy", "metadata": metadata, "spec": {"rules": [rule]}}),
    ])
}

fn live(profile: &Namespace, line: &str) -> Out {
    run(&mut command(&format!("{BINARY} {line} --live -n {}", profile.name)), "")
}

/// Deletes what `raygate stale` prints for the output that was applied last.
fn delete_stale(profile: &Namespace, output: &str) {
    let stale = run(raygate().args(["stale", "-", "-n", &profile.name]), output).ok().stdout;
    if !stale.trim().is_empty() {
        kubectl("delete -f -", &stale).ok();
    }
}

fn count(profile: &Namespace, kinds: &str) -> usize {
    each(&profile.get(kinds).unwrap()["items"]).count()
}

#[test]
#[ignore = "needs the test cluster and ztunnel: run .ci/experiments ambient"]
fn a_contributor_and_a_notebook_with_a_sidecar_get_in_behind_a_network_policy() {
    let (profile, other) = (Namespace::ambient_profile("notebook"), Namespace::ambient_profile("other"));
    let base = joined(&[&workloads::cluster(), &contributor("colleague@example.com")]);
    let output = profile.deploy(&base, "networkPolicy: {enabled: true}").stdout;
    profile.apply(&stream(&[Pod::idle("notebook", "default-editor", true)]));
    let strangers = [other.caller("default-editor"), profile.caller_without_sidecar()];
    let ray = Ray::ready(&profile, "demo", 1);
    assert_eq!(run_job(&ray.head.pod, "sockets.py", &[]), json!({"sums": [7, 7], "nodes": [2, 2]}));

    kinds::opens_to_its_owner(&profile, "demo");
    gateway::request("colleague@example.com", &format!("/ray/{}/demo/api/jobs/", profile.name), &[]).json().unwrap();

    let explained = yaml(&audit::command("explain -o json", &output).ok().stdout);
    let addresses: Vec<_> = each(&explained["workloads"][0]["addresses"]).map(|it| it.as_str().unwrap()).collect();
    let notebook = profile.ready_pods("app=notebook", 1).remove(0);
    assert!(notebook.object["spec"].to_string().contains("istio-proxy"));
    wait_for(|| notebook.request(&format!("{}/api/jobs/", addresses[0]), &[]).json());
    let task = format!(
        "import os; os.environ['RAY_AUTH_MODE'] = 'disabled'\nimport ray\nray.init('{}')\n\
         print('result:', ray.get(ray.remote(lambda: 7).remote()))",
        addresses[1]
    );
    assert_eq!(crate::harness::ray::result(&notebook.python(&task)), 7);

    let targets = [6379, 8265, 10001, 52365].map(|port| format!("{}:{port}", ray.head.pod.ip));
    for stranger in &strangers {
        assert_eq!(run_job(stranger, "answering.py", &targets), json!([]), "from {}", stranger.namespace);
    }
    assert_eq!(live(&profile, "check").ok().stdout.lines().last(), Some("0 errors, 0 warnings"));
}

#[test]
#[ignore = "needs the test cluster and ztunnel: run .ci/experiments ambient"]
fn jobs_that_are_rendered_apart_share_one_waypoint_and_keep_their_own_grants() {
    let profile = Namespace::ambient_profile("jobs");
    let job = |name| {
        let changes = [("/spec/shutdownAfterJobFinishes", "false"), ("/spec/submissionMode", "HTTPMode")];
        named(&with(&kinds::job(), &changes), name)
    };
    profile.deploy(&job("first"), "access: {grants: [{role: view, users: [ana@example.com]}]}");
    profile.deploy(&job("second"), "");
    for name in ["first", "second"] {
        kinds::completes(&profile, name);
        kinds::opens_to_its_owner(&profile, name);
    }
    let as_ana = |name| gateway::request("ana@example.com", &format!("/ray/{}/{name}/api/jobs/", profile.name), &[]);
    assert_eq!(["first", "second"].map(|name| as_ana(name).status), [200, 403]);
    let waypoint = profile.ready_pods("gateway.networking.k8s.io/gateway-name", 1).remove(0);

    // The pods admit the waypoint, so it must refuse a Service that has no policy there.
    let name = &waypoint.object["metadata"]["labels"]["gateway.networking.k8s.io/gateway-name"];
    let spec = json!({"selector": {"raygate.fn/rayjob": "first"}, "ports": [{"name": "http", "port": 8265}]});
    let metadata = json!({"name": "own", "labels": {"istio.io/use-waypoint": name}});
    profile.apply(&json!({"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": spec}).to_string());
    let other = Namespace::ambient_profile("other");
    let (stranger, url) = (other.caller("default-editor"), format!("http://own.{}:8265/api/jobs/", profile.name));
    assert_eq!(wait_for(|| stranger.request(&url, &[]).arrived()).status, 403);
    profile.kubectl("delete service own", "").ok();

    // The package of the second job goes, and the first keeps the waypoint.
    profile.kubectl("delete rayjob second --cascade=foreground", "").ok();
    let cluster = crate::harness::manifests::build(&kinds::head(), &[&profile.name], "ingress: {enabled: false}");
    delete_stale(&profile, &cluster.stdout);
    assert_eq!((count(&profile, "gateways.gateway.networking.k8s.io"), as_ana("first").status), (1, 200));
    assert!(profile.get("authorizationpolicy/second-job-waypoint").is_err());
}

#[test]
#[ignore = "needs the test cluster and ztunnel: run .ci/experiments ambient"]
fn a_running_profile_switches_to_ambient_and_back() {
    let (profile, other) = (Namespace::sidecar_profile("switch"), Namespace::ambient_profile("other"));
    let stranger = other.caller("default-editor");
    let is_closed = |ray: &Ray| {
        let targets = [6379, 8265, 10001].map(|port| format!("{}:{port}", ray.head.pod.ip));
        assert_eq!(run_job(&stranger, "answering.py", &targets), json!([]));
    };
    profile.deploy(&workloads::cluster(), "");
    let mut ray = Ray::ready(&profile, "demo", 1);
    for (labels, filters, waypoints) in [
        ("istio-injection- istio.io/dataplane-mode=ambient", false, 1),
        ("istio-injection=enabled istio.io/dataplane-mode-", true, 0),
    ] {
        kubectl(&format!("label namespace {} {labels}", profile.name), "").ok();
        let output = profile.deploy(&workloads::cluster(), "").stdout;
        // The old pods keep what they need, and stay closed, until they are made again.
        delete_stale(&profile, &output);
        is_closed(&ray);
        assert_eq!(kinds::run_task(&ray.head.pod), ray.worker().pod.ip);
        profile.kubectl("delete services,pods --selector ray.io/cluster=demo", "").ok();
        ray = Ray::ready(&profile, "demo", 1);
        delete_stale(&profile, &output);

        assert_eq!(kinds::run_task(&ray.head.pod), ray.worker().pod.ip);
        kinds::opens_to_its_owner(&profile, "demo");
        is_closed(&ray);
        let left = (count(&profile, "envoyfilters") > 0, count(&profile, "gateways.gateway.networking.k8s.io"));
        assert_eq!(left, (filters, waypoints));
        wait_for(|| Some(live(&profile, "check")).filter(|it| it.status == 0).ok_or(live(&profile, "check").stdout));
    }
}

#[test]
#[ignore = "needs the test cluster and ztunnel: run .ci/experiments ambient"]
fn the_operator_in_the_ambient_mesh_still_serves_a_profile_with_sidecars() {
    crate::harness::mode::put_operator_in_ambient_mesh();
    let profile = Namespace::sidecar_profile("mixed");
    let base = joined(&[&kinds::job(), &kinds::service("first").join("---\n")]);
    profile.deploy(&base, &format!("access: {{isolation: strict}}, ingress: {{{}}}", kinds::HOSTS));
    kinds::completes(&profile, "train");
    kinds::serves(&profile, "first");
}
