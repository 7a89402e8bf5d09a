//! Workloads that are scheduled, changed or adopted.

use crate::adoption::follow_the_manual;
use crate::harness::process::wait_up_to;
use crate::harness::{Namespace, workloads};
use crate::kinds::{self, HOSTS};
use crate::support::*;

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn a_cron_job_runs_and_its_owner_watches() {
    let profile = Namespace::profile("cron");
    let changes = [("/spec/schedule", "'* * * * *'"), ("/spec/jobTemplate/entrypoint", "sleep 20")];
    profile.deploy(&with(&workloads::runnable(&cron_job()), &changes), "");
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
    profile.apply(&joined(&[&with(&service, &[(labels, "{sidecar.istio.io/inject: 'false'}")]), &code]));
    profile.wait_until("rayservice.ray.io/summarizer", "/status/serviceStatus", "Running");

    let spec = format!("ingress: {{{HOSTS}}}");
    profile.deploy(&service, &spec);
    follow_the_manual(&profile, "summarizer-head-svc");
    let head = profile.ready_pods("raygate.fn/rayservice=summarizer", 1).remove(0);
    kinds::opens_to_its_owner(&profile, "summarizer");
    kinds::serves(&profile, "first");

    // Its CPUs call for more worker ports than the head has. A pod with that many would swamp the node.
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
    namespace.apply(&with(&kinds::job(), &[("/spec/submissionMode", "HTTPMode")]));
    kinds::completes(&namespace, "train");
}
