//! Each symptom of the troubleshooting page: it is brought about, seen in the page's words, and mended by the page's fix.

use std::time::Duration;

use serde_json::json;

use crate::adoption::follow_the_manual;
use crate::direct::{DIRECT, run_job};
use crate::harness::kubectl::kubectl;
use crate::harness::{Namespace, Ray, browser, dashboard, gateway, ray, wait_for, workloads};
use crate::kinds;
use crate::support::*;

const CLASSIC: &str = "{sidecar.istio.io/nativeSidecar: 'false'}";

/// The page quotes these words, and they were seen.
#[track_caller]
fn quoted(words: &str, seen: &str) {
    assert!(read(repository("docs/guides/troubleshooting.md")).contains(words), "the page lacks {words}");
    assert!(seen.contains(words), "no {words:?} in {seen:.5000}");
}

/// The same, for words that take a while to appear.
#[track_caller]
fn soon_quoted(words: &str, mut look: impl FnMut() -> String) {
    quoted(
        words,
        &wait_for(|| {
            let seen = look();
            if seen.contains(words) { Ok(seen) } else { Err(format!("no {words:?} in {seen:.5000}")) }
        }),
    );
}

fn printed(profile: &Namespace, line: &str) -> String {
    let out = profile.kubectl(line, "");
    out.stdout + &out.stderr
}

/// Applies the fix, and recreates the pods as the page says.
fn mend(profile: &Namespace, cluster: &str, spec: &str) -> Ray {
    profile.deploy(cluster, spec);
    follow_the_manual(profile, "ray.io/cluster=demo");
    Ray::ready(profile, "demo", 1)
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn a_403_for_the_owner_a_colleague_a_pod_without_a_sidecar_and_another_profile() {
    let (profile, other) = (Namespace::profile("refused"), Namespace::profile("guest"));
    let (guest, bare) = (other.caller("default-editor"), profile.caller_without_sidecar());
    profile.apply(&kinds::head_without_token());
    Ray::ready(&profile, "demo", 0);
    profile.deploy(&kinds::head(), "");
    let page = |user: &str| gateway::request(user, &format!("/ray/{}/demo/api/version", profile.name), &[]);
    soon_quoted("upstream connect error", || page(&profile.owner()).body);
    assert_eq!(page(&profile.owner()).status, 503);
    follow_the_manual(&profile, "ray.io/cluster=demo");
    kinds::opens_to_its_owner(&profile, "demo");

    let dashboard = format!("http://demo-head-svc.{}:8265/api/version", profile.name);
    let [from_bare, from_guest] = [&bare, &guest].map(|pod| wait_for(|| pod.request(&dashboard, &[]).arrived()));
    for refused in [page("ana@example.com"), from_bare, from_guest] {
        quoted("RBAC: access denied", &refused.with_status(403).unwrap().body);
    }
    soon_quoted(r#""GET /api/version HTTP/1.1" 403 - rbac_access_denied_matched_policy[none]"#, || {
        printed(&profile, "logs service/demo-head-svc -c istio-proxy")
    });
    let with_sidecar = profile.caller("default");
    wait_for(|| with_sidecar.request(&dashboard, &[]).json());

    let grants =
        format!("[{{role: view, users: [ana@example.com]}}, {{role: run, accounts: [{}/default-editor]}}]", other.name);
    let spec = format!("namespace: {}, access: {{grants: {grants}}}", profile.name);
    profile.deploy(&kinds::head(), &spec);
    wait_for(|| page("ana@example.com").json());
    assert_eq!(guest.request(&dashboard, &[]).status, 403, "the grant alone is not enough");
    let setup = run(raygate().arg("setup"), joined(&[&kinds::head(), &access("a", &spec)])).ok();
    other.apply(&setup.get("Sidecar", "default").to_string());
    wait_for(|| guest.request(&dashboard, &[]).json());
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn a_blank_page_on_a_route_that_does_not_add_the_slash() {
    let profile = Namespace::profile("blank");
    let path = format!("/ray/{}/demo", profile.name);
    let route = json!({
        "apiVersion": "networking.istio.io/v1", "kind": "VirtualService", "metadata": {"name": "mine"},
        "spec": {"gateways": ["kubeflow/kubeflow-gateway"], "hosts": ["*"], "http": [{
            "match": [{"uri": {"prefix": format!("{path}/")}}, {"uri": {"prefix": path}}],
            "rewrite": {"uri": "/"},
            "route": [{"destination": {"host": "demo-dashboard", "port": {"number": 8265}}}],
        }]},
    });
    profile.apply(&route.to_string());
    profile.deploy(&kinds::head(), "kubeflowGateway: {enabled: false}");
    let ray = Ray::ready(&profile, "demo", 0);
    let url = gateway::logged_in(&profile.owner(), &path);
    dashboard::renders(&ray, &gateway::logged_in(&profile.owner(), &format!("{path}/#/cluster")), "with-slash");

    assert_eq!(gateway::request(&profile.owner(), &path, &[]).status, 200);
    let blank = browser::open(&url, "blank");
    quoted("Ray Dashboard", &blank);
    assert!(blank.contains("<div id=\"root\"></div>"), "{blank}");
    soon_quoted("/ray/team-a/static/js/main.", || {
        let log = kubectl("logs --namespace istio-system deployment/istio-ingressgateway --tail 50", "").stdout;
        log.lines().filter(|line| line.contains("\" 40")).collect::<String>().replace(&profile.name, "team-a")
    });

    profile.kubectl("delete virtualservice mine", "").ok();
    profile.deploy(&kinds::head(), "");
    dashboard::loads(&ray, &format!("{}{path}", gateway::URL), &[&gateway::as_user(&profile.owner())]);
}

/// After `seconds`, and until the pods and their logs show all these `words` of the page, no worker is ready.
/// Ray logs nothing before a first call to the GCS has given up, so the words may come later.
fn no_worker_joins(profile: &Namespace, seconds: u64, words: &[&str]) {
    std::thread::sleep(Duration::from_secs(seconds));
    let seen = crate::harness::process::wait_up_to(600, || {
        let logs = [("worker", "wait-gcs-ready"), ("head", "ray-head")].map(|(node, container)| {
            printed(profile, &format!("logs --selector ray.io/node-type={node} -c {container} --tail 12"))
        });
        let seen = printed(profile, "get pods") + &logs.concat();
        if words.iter().all(|words| seen.contains(words)) { Ok(seen) } else { Err(format!("no {words:?} in {seen}")) }
    });
    let wait = profile.kubectl("wait pod --selector ray.io/node-type=worker --for=condition=Ready --timeout=1s", "");
    assert!(wait.stderr.contains("timed out"), "{seen}");
    for words in words {
        quoted(words, &seen);
    }
}

fn a_task_runs_on_the_worker(ray: &Ray) {
    assert_eq!(kinds::run_task(&ray.head.pod), ray.worker().address);
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn workers_never_join_behind_a_classic_sidecar() {
    let profile = Namespace::profile("classic");
    let classic = [("/spec/workerGroupSpecs/0/template/metadata/annotations", CLASSIC)];
    profile.deploy(&with(&workloads::cluster(), &classic), "");
    profile.ready_pods("ray.io/node-type=head", 1);
    no_worker_joins(&profile, 45, &["Init:0/2", "Waiting for GCS to be ready"]);
    a_task_runs_on_the_worker(&mend(&profile, &workloads::cluster(), ""));
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn workers_never_join_if_the_service_ranges_hold_the_pods() {
    let profile = Namespace::profile("ranges");
    profile.deploy(&workloads::cluster_without_token(), &DIRECT.replace(']', ", 203.0.113.0/24]"));
    no_worker_joins(&profile, 90, &["Init:2/3", "Waiting for GCS to be ready"]);
    a_task_runs_on_the_worker(&mend(&profile, &workloads::cluster_without_token(), DIRECT));
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn actors_hang_when_the_worker_ports_run_out() {
    let profile = Namespace::profile("actors");
    profile.deploy(&workloads::cluster(), "mesh: {workerPorts: 10002-10006}");
    let cluster = Ray::ready(&profile, "demo", 1);
    let out = cluster.head.pod.python(include_str!("../jobs/crowd.py"));
    assert_eq!(ray::result(&out), 5);
    quoted("Failed to register worker to Raylet: Invalid: Invalid: No available ports.", &out.stderr);
    assert_eq!(run_job(&mend(&profile, &workloads::cluster(), "").head.pod, "crowd.py", &[]), 8);
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn a_job_never_ends_while_its_submitter_has_a_classic_sidecar() {
    let profile = Namespace::profile("endless");
    let submitter = format!(
        "{{metadata: {{annotations: {CLASSIC}}}, spec: {{restartPolicy: Never, containers: [{{name: submitter, image: '{}'}}]}}}}",
        workloads::image()
    );
    let job = with(&kinds::job(), &[("/spec/submitterPodTemplate", &submitter)]);
    assert!(render_a(&job, "").ok().codes().contains(&"RG038"));
    profile.deploy(&job, "");
    profile.wait_until("rayjob.ray.io/train", "/status/jobStatus", "SUCCEEDED");
    std::thread::sleep(Duration::from_secs(60));
    assert_eq!(profile.get("rayjob.ray.io/train").unwrap()["status"]["jobDeploymentStatus"], "Running");
    quoted("NotReady", &printed(&profile, "get pods --selector job-name=train"));

    for fixed in [kinds::job(), with(&kinds::job(), &[("/spec/submissionMode", "HTTPMode")])] {
        profile.kubectl("delete rayjob.ray.io train --cascade=foreground", "").ok();
        profile.deploy(&fixed, "");
        kinds::completes(&profile, "train");
    }
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn a_service_outside_the_mesh_is_cut_off_on_a_port_that_nobody_names() {
    let (profile, outside) = (Namespace::profile("cut"), Namespace::plain("outside"));
    outside.apply(&stream(&crate::peers::server("store", &[45001])));
    profile.deploy(&kinds::head(), "");
    let (store, head) = (outside.ready_pods("app=store", 1).remove(0), Ray::ready(&profile, "demo", 0).head.pod);
    let url = format!("http://{}:45001/", store.ip);
    wait_for(|| store.request(&url, &[]).with_status(200));
    quoted("Connection reset by peer", &head.request(&url, &[]).error);
    profile.deploy(&kinds::head(), "mesh: {externalPorts: [45001]}");
    wait_for(|| head.request(&url, &[]).with_status(200));
}

/// The cluster as it is before an administrator has taken the operator's step.
struct WithoutOperatorSidecar;

impl WithoutOperatorSidecar {
    fn new() -> Self {
        kubectl("delete -k kustomization/operator-sidecar", "").ok();
        Self
    }
}

impl Drop for WithoutOperatorSidecar {
    fn drop(&mut self) {
        kubectl("apply -k kustomization/operator-sidecar", "");
    }
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn a_job_is_not_seen_to_succeed_without_the_operators_sidecar() {
    let profile = Namespace::profile("unseen");
    let unprepared = WithoutOperatorSidecar::new();
    profile.deploy(&kinds::job(), "");
    let failed = profile.wait_until("rayjob.ray.io/train", "/status/jobDeploymentStatus", "Failed");
    quoted("the ray job did not reach terminal state within 30s", &failed["status"]["message"].to_string());
    quoted("Completed", &printed(&profile, "get pods --selector job-name=train"));

    drop(unprepared);
    profile.kubectl("delete rayjob.ray.io train --cascade=foreground", "").ok();
    profile.deploy(&kinds::job(), "");
    kinds::completes(&profile, "train");
}
