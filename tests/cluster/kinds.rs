//! The smallest workload of each kind that runs, and the waits that tell whether it did.

use serde_json::Value;

use crate::harness::{Namespace, Pod, gateway, ray, wait_for, workloads};
use crate::support::*;

/// Gives each workload a host for its dashboard, and one for Serve, on Kubeflow's gateway.
pub const HOSTS: &str = "hosts: [{host: '{name}.{namespace}.example.com'}, \
                         {host: 'serve.{name}.{namespace}.example.com', paths: [{endpoint: serve}]}]";

/// The RayCluster `demo`, without workers.
pub fn head() -> String {
    with(&workloads::cluster(), &[("/spec/workerGroupSpecs", "[]")])
}

/// The same for a cluster that starts without raygate.
pub fn head_without_token() -> String {
    with(&workloads::cluster_without_token(), &[("/spec/workerGroupSpecs", "[]")])
}

/// The RayJob `train`.
pub fn job() -> String {
    with(&workloads::runnable(JOB), &[("/spec/entrypoint", "echo done")])
}

/// The RayService `summarizer` without workers, and then its code. Another `version` replaces its cluster.
pub fn service(version: &str) -> [String; 2] {
    let pod = "/spec/rayClusterConfig/headGroupSpec/template/spec";
    let env = format!("[ {{name: PYTHONPATH, value: /app}}, {{name: VERSION, value: {version}}}]");
    let service = with(
        SERVICE,
        &[
            ("/spec/serveConfigV2", "\"applications: [{name: headers, import_path: 'headers:app'}]\""),
            ("/spec/rayClusterDeletionDelaySeconds", "1"),
            ("/spec/rayClusterConfig/workerGroupSpecs", "[]"),
            (&format!("{pod}/volumes"), "[{name: app, configMap: {name: app}}]"),
            (&format!("{pod}/containers/0/volumeMounts"), "[{name: app, mountPath: /app}]"),
        ],
    );
    let code = serde_json::json!({
        "apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "app"},
        "data": {"headers.py": include_str!("jobs/headers.py")},
    });
    [workloads::runnable_with(&service, &yaml(&env)), stream(&[code])]
}

/// The same with a worker, whose proxy answers too.
pub fn service_with_worker(version: &str) -> [String; 2] {
    let [service, code] = service(version);
    let mut group = yaml(&service)["spec"]["rayClusterConfig"]["headGroupSpec"].take();
    (group["groupName"], group["replicas"]) = ("cpu".into(), 1.into());
    // The one replica runs there, and only a node that has a replica runs a proxy.
    let changes = [
        ("/spec/rayClusterConfig/workerGroupSpecs", &*format!("[{group}]")),
        ("/spec/rayClusterConfig/headGroupSpec/rayStartParams/num-cpus", "'0'"),
        (
            "/spec/serveConfigV2",
            "\"applications: [{name: headers, import_path: 'headers:app', deployments: [{name: headers, ray_actor_options: {num_cpus: 1}}]}]\"",
        ),
    ];
    [with(&service, &changes), code]
}

pub fn serve_url(profile: &Namespace) -> String {
    format!("http://serve.summarizer.{}.example.com/", profile.name)
}

/// Waits until the operator calls the RayService running, and its owner is answered by this version.
#[track_caller]
pub fn serves(profile: &Namespace, version: &str) {
    crate::harness::process::wait_up_to(400, || {
        let status = profile.get("rayservice.ray.io/summarizer")?["status"].take();
        if status["serviceStatus"] != "Running" {
            return Err(format!("the RayService is not running: {status}"));
        }
        let answer = gateway::request(&profile.owner(), &serve_url(profile), &[]).json()?;
        (answer["version"] == version).then_some(()).ok_or(format!("not yet {version}: {answer}"))
    });
}

/// Waits until the RayJob has ended, which must be as Complete.
#[track_caller]
pub fn completes(profile: &Namespace, name: &str) {
    let status = crate::harness::process::wait_up_to(400, || {
        let status = profile.get(&format!("rayjob.ray.io/{name}"))?["status"].take();
        let ended = ["Complete", "Failed"].iter().any(|end| status["jobDeploymentStatus"] == *end);
        ended.then(|| status.clone()).ok_or(format!("{name} has not ended: {status}"))
    });
    assert_eq!([&status["jobDeploymentStatus"], &status["jobStatus"]], ["Complete", "SUCCEEDED"], "{status}");
}

/// Waits until the owner reaches the dashboard through Kubeflow's gateway. Nobody else may.
#[track_caller]
pub fn opens_to_its_owner(profile: &Namespace, name: &str) {
    let path = format!("/ray/{}/{name}/api/version", profile.name);
    wait_for(|| gateway::request(&profile.owner(), &path, &[]).json());
    assert_eq!(gateway::request("team-b@example.com", &path, &[]).status, 403);
}

/// Runs a task from the head, and gives the address of the node that took it.
#[track_caller]
pub fn run_task(head: &Pod) -> Value {
    ray::result(&head.python(include_str!("jobs/task.py")))
}
