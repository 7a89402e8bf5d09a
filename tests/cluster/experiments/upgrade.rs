//! The changelog's upgrade, under a job that is running.

use std::time::Duration;

use serde_json::{Value, json};

use crate::direct::run_job;
use crate::harness::kubectl::kubectl;
use crate::harness::{Namespace, Ray, wait_for, workloads};
use crate::kinds;
use crate::support::manual::blocks;
use crate::support::*;

/// Envoy closes the connections of a configuration that was replaced after 45 seconds.
const DRAINED: Duration = Duration::from_secs(70);

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn no_node_dies_and_no_call_fails_in_the_upgrade_from_304807a() {
    let profile = Namespace::profile("upgrade");
    let here = |text: &str| text.replace("team-a", &profile.name).replace("rayproject/ray:2.61.0", &workloads::image());
    let steps = blocks("CHANGELOG.md");
    let follow = |step: usize| {
        for line in steps[step].text.replace("\\\n", " ").lines() {
            kubectl(&here(line.strip_prefix("kubectl ").unwrap()), "").ok();
        }
    };
    let stored = here(&read(repository("tests/stored/304807a/rendered.yaml")));
    profile.apply(&stored);
    let old = Ray::ready(&profile, "demo", 1);
    let calls_workers = |count: &str| {
        wait_for(|| {
            let called = old.head.pod.exec(&["cat", "/tmp/workers"], "").stdout;
            (called == count).then_some(()).ok_or(format!("the job calls {called:?} workers"))
        })
    };

    let outcome = std::thread::scope(|scope| {
        let job = scope.spawn(|| run_job(&old.head.pod, "steady.py", &[]));
        calls_workers("1");
        follow(0);
        let source = here(&read(repository("tests/stored/304807a/source.yaml")));
        let new = profile.deploy(&with(&source, &[("/spec/workerGroupSpecs/0/replicas", "2")]), "").objects();
        // What a tool that prunes would delete.
        let name =
            |it: &Value| format!("{}/{}", it["kind"].as_str().unwrap(), it["metadata"]["name"].as_str().unwrap());
        for gone in documents(&stored).iter().map(name).filter(|old| !new.iter().any(|new| name(new) == *old)) {
            let kept = &profile.get(&gone).unwrap()["metadata"]["annotations"]["kustomize.toolkit.fluxcd.io/prune"];
            assert_eq!(kept, "disabled", "the changelog lets {gone} be pruned");
        }
        calls_workers("2");
        std::thread::sleep(DRAINED);
        old.head.pod.exec(&["touch", "/tmp/stop"], "").ok();
        job.join().unwrap()
    });
    println!("{} calls", outcome["calls"]);
    assert_eq!([&outcome["failures"], &outcome["alive"]], [&json!([]), &json!([true, true, true])]);
    let mixed = Ray::ready(&profile, "demo", 2);
    assert_eq!(mixed.nodes().filter(|node| node.address == node.pod.ip).count(), 1, "one node is of the new output");
    assert!(mixed.nodes().all(|node| node.pod.object["status"]["containerStatuses"][0]["restartCount"] == 0));
    kinds::opens_to_its_owner(&profile, "demo");

    follow(1);
    let new = Ray::ready(&profile, "demo", 2);
    assert_ne!(kinds::run_task(&new.head.pod), new.head.pod.ip);
    kinds::opens_to_its_owner(&profile, "demo");
}
