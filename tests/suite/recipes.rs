//! The manual's recipes render cleanly, and are open to their own profile alone.

use crate::support::audit::{command, verdict};
use crate::support::manual::recipe;
use crate::support::*;

#[test]
fn each_recipe_renders_without_a_warning_and_admits_only_its_own_profile() {
    for (heading, name) in [("Redis fault tolerance", "durable"), ("The autoscaler", "elastic"), ("Kueue", "queued")] {
        let out = render_a(&recipe(heading), "").says(&[]);
        command("check --fail-on warning", &out.stdout).ok();
        let from = |profile| verdict(&out.stdout, &format!("--from {profile}/default-editor --to {name} --port 6379"));
        assert_eq!(["a", "b"].map(from), ["yes", "no"], "{heading}");
    }
}

#[test]
fn what_the_recipes_say_of_the_output_holds() {
    render_a(&recipe("Redis fault tolerance"), "access: {istioVersion: '1.22'}").says(&["RG103"]);

    let job = render_a(&recipe("Kueue"), "").one("RayJob");
    assert_eq!(job["metadata"]["labels"]["kueue.x-k8s.io/queue-name"], "ray");
    let submitter = &job["spec"]["submitterPodTemplate"]["spec"]["containers"][0];
    assert_eq!(submitter["resources"]["requests"], yaml("{cpu: 500m, memory: 200Mi}"));
}
