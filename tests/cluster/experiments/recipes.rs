//! The manual's recipes, taken from the page. Only images and sizes are changed.

use serde_json::json;

use crate::direct::run_job;
use crate::harness::process::wait_up_to;
use crate::harness::{Namespace, Ray, wait_for, workloads};
use crate::kinds;
use crate::support::manual::recipe;
use crate::support::*;

/// Renders and applies the manifests, with Ray's made to fit the cluster.
fn apply(profile: &Namespace, manifests: &str) {
    let fit = |text: &str| {
        if yaml(text)["apiVersion"] == "ray.io/v1" { workloads::runnable_with(text, &json!([])) } else { text.into() }
    };
    let input = manifests.split("---\n").map(fit).collect::<Vec<_>>().join("---\n");
    profile.apply(&run(raygate().args(["render", "-n", &profile.name]), input).ok().stdout);
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn with_redis_an_actor_outlives_the_head_and_the_cleanup_job_empties_redis() {
    let (profile, other) = (Namespace::profile("redis"), Namespace::profile("other"));
    let programs = format!("{}/redis/bin", std::env::var("RAYGATE_TOOLS").unwrap());
    let manifests = recipe("Redis fault tolerance").replace("redis:8", &workloads::image());
    apply(&profile, &manifests.replace("redis-server", &format!("{programs}/redis-server")));
    let before = Ray::ready(&profile, "durable", 1);
    assert_eq!(run_job(&before.head.pod, "keeper.py", &[]), 1);

    let cli = format!("{programs}/redis-cli");
    let ping = ["timeout", "20", &cli, "-h", &format!("redis.{}", profile.name), "ping"];
    assert_eq!(before.worker().pod.exec(&ping, "").stdout, "PONG\n");
    assert_eq!(other.caller("default-editor").exec(&ping, "").stdout, "");

    profile.kubectl(&format!("delete pod {}", before.head.pod.name), "").ok();
    let after = Ray::ready(&profile, "durable", 1);
    assert_ne!(after.head.pod.ip, before.head.pod.ip);
    assert_eq!(run_job(&after.head.pod, "keeper.py", &[]), 2);
    assert_eq!(after.worker().pod.name, before.worker().pod.name);
    kinds::opens_to_its_owner(&profile, "durable");

    let redis = profile.ready_pods("app=redis", 1).remove(0);
    let keys = || redis.exec(&[&cli, "dbsize"], "").ok().stdout;
    assert_ne!(keys(), "0\n");
    // KubeRay gives up on the Job after five minutes, and then lets the cluster go all the same.
    profile.kubectl("delete raycluster.ray.io durable --timeout=240s", "").ok();
    assert_eq!(keys(), "0\n");
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn the_autoscaler_adds_a_worker_and_removes_it() {
    let profile = Namespace::profile("elastic");
    // `runnable_with` would give the group a worker, where KubeRay's default is none.
    apply(&profile, &with(&recipe("The autoscaler"), &[("/spec/workerGroupSpecs/0/replicas", "0")]));
    let ray = Ray::ready(&profile, "elastic", 0);
    assert_ne!(kinds::run_task(&ray.head.pod), ray.head.address);

    wait_up_to(300, || {
        let workers = each(&profile.get("pods --selector ray.io/node-type=worker")?["items"]).count();
        (workers == 0).then_some(()).ok_or(format!("there are still {workers} workers"))
    });
}

/// Kueue is not on the cluster. The test sets `suspend` as Kueue would: to admit the job, preempt it and admit it again.
#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn a_queued_job_completes_after_it_was_suspended_twice() {
    let profile = Namespace::profile("queue");
    let mut job = documents(&recipe("Kueue")).remove(1);
    job["spec"]["suspend"] = json!(true);
    apply(&profile, &stream(&[job]));
    let suspend = |value: bool| {
        let patch = json!({"spec": {"suspend": value}});
        profile.kubectl(&format!("patch rayjob.ray.io queued --type merge --patch {patch}"), "").ok();
    };
    let reaches = |status: &str| profile.wait_until("rayjob.ray.io/queued", "/status/jobDeploymentStatus", status);
    reaches("Suspended");
    suspend(false);
    reaches("Running");
    suspend(true);
    reaches("Suspended");
    wait_for(|| (each(&profile.get("pods")?["items"]).count() == 0).then_some(()).ok_or("pods are left".into()));
    suspend(false);
    kinds::completes(&profile, "queued");
}
