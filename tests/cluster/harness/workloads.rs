//! Ray workloads that run on the test cluster.

use serde_json::{Value, json};

use crate::support::*;

pub const TOKEN: &str = "a-token-for-tests";

/// The image with Ray, Serve, curl and the other tools.
pub fn image() -> String {
    std::env::var("RAY_IMAGE").expect("this test needs the test cluster: run it with .ci/e2e")
}

/// The examples' RayCluster `demo`, with one worker.
pub fn cluster() -> String {
    runnable(CLUSTER)
}

/// The same with Ray's token off, for where raygate leaves that choice to the user, or does not run.
pub fn cluster_without_token() -> String {
    without_token(CLUSTER)
}

/// The same, with Ray's token in `env`.
pub fn cluster_with_token() -> String {
    let env = json!([{"name": "RAY_AUTH_MODE", "value": "token"}, {"name": "RAY_AUTH_TOKEN", "value": TOKEN}]);
    runnable_with(CLUSTER, &env)
}

/// A workload of any of Ray's kinds, made small, on the cluster's image and with at most one worker in each group.
pub fn runnable(workload: &str) -> String {
    runnable_with(workload, &json!([]))
}

pub fn without_token(workload: &str) -> String {
    runnable_with(workload, &json!([{"name": "RAY_AUTH_MODE", "value": "disabled"}]))
}

/// As [`runnable`], with `env` added to each Ray container.
pub fn runnable_with(workload: &str, env: &Value) -> String {
    let mut workload = yaml(workload);
    let places = [
        "/spec/jobTemplate/spec/rayClusterSpec",
        "/spec/rayClusterConfig",
        "/spec/rayClusterSpec",
        "/spec/jobTemplate/rayClusterSpec",
        "/spec",
    ];
    let place = places.into_iter().find(|place| workload.pointer(place).is_some()).unwrap();
    let spec = workload.pointer_mut(place).unwrap();
    spec["rayVersion"] = json!("2.61.0");
    shrink(&mut spec["headGroupSpec"], env);
    for group in spec.get_mut("workerGroupSpecs").and_then(Value::as_array_mut).into_iter().flatten() {
        group["replicas"] = json!(group["replicas"].as_u64().unwrap_or(1).min(1));
        shrink(group, env);
    }
    stream(&[workload])
}

fn shrink(group: &mut Value, env: &Value) {
    let parameters = &mut group["rayStartParams"];
    parameters["object-store-memory"] = json!("100000000");
    if parameters["num-cpus"].is_null() {
        parameters["num-cpus"] = json!("1");
    }
    let pod = &mut group["template"]["spec"];
    pod["terminationGracePeriodSeconds"] = json!(2);
    let container = &mut pod["containers"][0];
    container["image"] = json!(image());
    container["resources"] = json!({});
    container["env"] = each(&container["env"]).chain(each(env)).cloned().collect();
}

/// The examples' RayCluster with PyTorch, and one CPU on each node, so that two ranks cannot share one.
pub fn cluster_with_pytorch() -> String {
    let torch = format!("{}/torch", std::env::var("RAYGATE_TOOLS").unwrap());
    assert!(std::path::Path::new(&torch).exists(), "this test needs PyTorch, which .ci/experiments installs");
    let env = json!([
        {"name": "PYTHONPATH", "value": format!("{torch}/train:{torch}/lib/python3.11/site-packages")},
        // PyTorch needs a later one than Debian's, which Ray would load first.
        {"name": "LD_PRELOAD", "value": format!("{torch}/lib/libstdc++.so.6")},
    ]);
    runnable_with(&with(CLUSTER, &[("/spec/headGroupSpec/rayStartParams/num-cpus", "'1'")]), &env)
}
