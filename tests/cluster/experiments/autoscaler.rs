//! Both autoscalers add a worker for a task, and remove it afterwards.

use crate::harness::process::wait_up_to;
use crate::harness::{Namespace, Ray, workloads};
use crate::kinds;
use crate::support::*;

fn scales_up_and_down(version: &str) {
    let profile = Namespace::profile(&format!("scale-{version}"));
    let changes = [
        ("/spec/enableInTreeAutoscaling", "true"),
        ("/spec/autoscalerOptions", &*format!("{{version: {version}, idleTimeoutSeconds: 10, resources: {{}}}}")),
        ("/spec/workerGroupSpecs/0/replicas", "0"),
        ("/spec/workerGroupSpecs/0/maxReplicas", "1"),
        // With an account of its own, the head is the first of two that its Services must vouch for.
        ("/spec/headGroupSpec/template/spec/serviceAccountName", "scaler"),
    ];
    profile.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: scaler}}");
    profile.deploy(&with(&workloads::cluster(), &changes), "access: {isolation: strict}");
    let ray = Ray::ready(&profile, "demo", 0);

    assert_ne!(kinds::run_task(&ray.head.pod), ray.head.address);
    wait_up_to(240, || {
        let workers = each(&profile.get("pods --selector ray.io/node-type=worker")?["items"]).count();
        let wanted = profile.get("raycluster.ray.io/demo")?["spec"]["workerGroupSpecs"][0]["replicas"].take();
        (workers == 0 && wanted == 0).then_some(()).ok_or(format!("{version} still has {workers} workers"))
    });
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn both_autoscalers_scale_up_and_down() {
    std::thread::scope(|scope| {
        for version in ["v1", "v2"] {
            scope.spawn(move || scales_up_and_down(version));
        }
    });
}
