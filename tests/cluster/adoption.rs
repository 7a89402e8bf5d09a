//! raygate's output, applied to a workload that already runs.

use crate::harness::kubectl::kubectl;
use crate::harness::{Namespace, Ray, wait_for};
use crate::kinds;
use crate::support::*;

/// Runs the command of the manual that holds `word`.
pub fn follow_the_manual(profile: &Namespace, word: &str) {
    let manual = read(repository("docs/reference/workloads.md"));
    let mut commands = manual.lines().filter_map(|line| line.strip_prefix("kubectl "));
    let command = commands.find(|command| command.starts_with("delete") && command.contains(word)).unwrap();
    kubectl(&command.replace("team-a", &profile.name), "").ok();
}

mod experiments {
    use super::*;

    #[test]
    #[ignore = "needs the test cluster: run .ci/experiments"]
    fn the_owner_reaches_a_cluster_that_ran_before_raygate() {
        let profile = Namespace::profile("adopt");
        profile.apply(&kinds::head_without_token());
        Ray::ready(&profile, "demo", 0);

        profile.deploy(&kinds::head(), "");
        follow_the_manual(&profile, "ray.io/cluster=demo");
        let ray = Ray::ready(&profile, "demo", 0);
        assert_eq!(ray.head.pod.object["spec"]["serviceAccountName"], "default-editor");
        kinds::opens_to_its_owner(&profile, "demo");
        let editor = profile.caller("default-editor");
        wait_for(|| editor.request("http://demo-head-svc:8265/api/version", &[]).json());
    }
}
