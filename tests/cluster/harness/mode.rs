//! The mesh mode of the profiles that the tests make. `.ci/experiments ambient` runs the same tests in ambient mode.

use std::sync::Once;

use super::kubectl::kubectl;
use super::process::command;
use crate::support::*;

pub fn is_ambient() -> bool {
    std::env::var("RAYGATE_MESH").is_ok_and(|mode| mode == "ambient")
}

/// Takes the operator's step with the command that `raygate setup` prints. It holds until the cluster ends.
pub fn put_operator_in_ambient_mesh() {
    static DONE: Once = Once::new();
    DONE.call_once(|| {
        let daemons = kubectl("get daemonset/ztunnel --namespace istio-system", "");
        assert_eq!(
            daemons.status, 0,
            "this test needs ztunnel: run `.ci/experiments ambient` with RAYGATE_ZTUNNEL set"
        );
        let input = joined(&[JOB, &access("a", "namespace: a, mesh: {mode: ambient}")]);
        let steps = run(raygate().arg("setup"), input).ok().stdout;
        run(command("bash -c").arg(&steps[steps.find("kubectl").unwrap()..]), "").ok();
        kubectl("rollout status deployment/kuberay-operator --namespace kubeflow --timeout 3m", "").ok();
    });
}
