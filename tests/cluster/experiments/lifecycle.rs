//! Workloads that are scheduled, changed or adopted.

use crate::adoption::follow_the_manual;
use crate::harness::process::wait_up_to;
use crate::harness::{Namespace, workloads};
use crate::kinds::{self, HOSTS};
use crate::support::*;

fn is_kuberay_1_8() -> bool {
    std::env::var("RAYGATE_KUBERAY").is_ok_and(|version| version == "1.8")
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn a_submitter_in_the_head_does_without_a_token_only_under_kuberay_1_8() {
    let profile = Namespace::profile("inside");
    profile.deploy(&with(&kinds::job(), &[("/spec/submissionMode", "SidecarMode")]), "");
    if is_kuberay_1_8() {
        return kinds::completes(&profile, "train");
    }
    wait_up_to(300, || {
        let log = profile.kubectl("logs --selector ray.io/node-type=head --container ray-job-submitter", "").stdout;
        log.contains("AuthenticationError").then_some(()).ok_or(log)
    });
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn a_token_from_a_secret_reaches_the_workers() {
    let profile = Namespace::profile("secret");
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: token}, stringData: {RAY_AUTH_TOKEN: for-tests}}\n";
    let [head, worker] =
        ["headGroupSpec", "workerGroupSpecs/0"].map(|it| format!("/spec/{it}/template/spec/containers/0"));
    let token = "{name: RAY_AUTH_TOKEN, valueFrom: {secretKeyRef: {name: token, key: RAY_AUTH_TOKEN}}}";
    let changes = [
        (&*format!("{head}/env"), "[{name: RAY_AUTH_MODE, value: token}]"),
        (&*format!("{head}/envFrom"), "[secretRef: {name: token}]"),
        (&*format!("{worker}/env"), &*format!("[{token}]")),
    ];
    profile.deploy(&joined(&[secret, &with(&workloads::cluster(), &changes)]), "");
    let ray = crate::harness::Ray::ready(&profile, "demo", 1);
    assert_eq!(kinds::run_task(&ray.head.pod), ray.worker().pod.ip);
    assert_eq!(ray.head.pod.request("http://localhost:8265/api/jobs/", &[]).status, 401);
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn a_cron_job_runs_and_its_owner_watches() {
    let profile = Namespace::profile("cron");
    let (job, entrypoint) = if is_kuberay_1_8() {
        (cron_job_of_1_8(), "/spec/jobTemplate/spec/entrypoint")
    } else {
        (cron_job(), "/spec/jobTemplate/entrypoint")
    };
    profile
        .deploy(&with(&workloads::runnable(&job), &[("/spec/schedule", "'* * * * *'"), (entrypoint, "sleep 20")]), "");
    let run = wait_up_to(120, || {
        let runs = profile.get("rayjobs.ray.io")?;
        runs["items"][0]["metadata"]["name"].as_str().map(String::from).ok_or("no run yet".into())
    });
    profile.kubectl(r#"patch raycronjob.ray.io nightly --type merge --patch {"spec":{"suspend":true}}"#, "").ok();
    kinds::opens_to_its_owner(&profile, "nightly");
    kinds::completes(&profile, &run);
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn a_service_is_adopted_and_keeps_its_cluster_when_a_group_is_appended() {
    let profile = Namespace::profile("append");
    let [service, code] = kinds::service("first");
    // With a sidecar and no policy for the operator, it would never have come up.
    let labels = "/spec/rayClusterConfig/headGroupSpec/template/metadata/labels";
    profile.apply(&joined(&[
        &with(&workloads::without_token(&service), &[(labels, "{sidecar.istio.io/inject: 'false'}")]),
        &code,
    ]));
    profile.wait_until("rayservice.ray.io/summarizer", "/status/serviceStatus", "Running");

    let spec = format!("ingress: {{{HOSTS}}}");
    profile.deploy(&service, &spec);
    follow_the_manual(&profile, "summarizer-head-svc");
    let head = profile.ready_pods("raygate.fn/rayservice=summarizer", 1).remove(0);
    kinds::opens_to_its_owner(&profile, "summarizer");
    kinds::serves(&profile, "first");

    // A pod with that many CPUs would swamp the node.
    let mut group = yaml(&service)["spec"]["rayClusterConfig"]["headGroupSpec"].take();
    group["groupName"] = "large".into();
    group["replicas"] = 0.into();
    group["rayStartParams"]["num-cpus"] = "64".into();
    profile.deploy(&with(&service, &[("/spec/rayClusterConfig/workerGroupSpecs", &format!("[{group}]"))]), &spec);
    let cluster = head.object["metadata"]["labels"]["ray.io/cluster"].as_str().unwrap();
    profile.wait_until(&format!("raycluster.ray.io/{cluster}"), "/spec/workerGroupSpecs/0/groupName", "large");
    assert_eq!(profile.ready_pods("raygate.fn/rayservice=summarizer", 1)[0].name, head.name);
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn the_operator_still_reaches_a_job_outside_the_mesh() {
    let namespace = Namespace::plain("outside");
    // Its neighbour's DestinationRules must not cover it.
    let neighbour = with(&named(&kinds::job(), "neighbour"), &[("/spec/suspend", "true")]);
    namespace.deploy(
        &neighbour,
        "platform: istio, ingress: {enabled: false}, access: {operator: kubeflow/kuberay-operator}",
    );
    namespace.apply(&with(&workloads::without_token(&kinds::job()), &[("/spec/submissionMode", "HTTPMode")]));
    kinds::completes(&namespace, "train");
}
