//! The changelog's upgrade, under a job that is running.

use std::time::Duration;

use serde_json::{Value, json};

use crate::direct::run_job;
use crate::harness::kubectl::kubectl;
use crate::harness::{Namespace, Ray, wait_for, workloads};
use crate::kinds;
use crate::policy_change::{StopOnDrop, deny_third_party, wait_until_held};
use crate::support::manual::blocks;
use crate::support::*;

/// Envoy closes the connections of a configuration that was replaced after 45 seconds.
const DRAINED: Duration = Duration::from_secs(70);

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn no_node_dies_and_no_call_fails_in_the_upgrade_from_304807a() {
    let profile = Namespace::profile("upgrade");
    let here = |text: &str| text.replace("team-a", &profile.name).replace("rayproject/ray:2.61.0", &workloads::image());
    let steps: Vec<_> = blocks("CHANGELOG.md").into_iter().filter(|it| it.text.contains("demo-fabric")).collect();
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

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn no_connection_closes_in_the_upgrade_from_b23c64e_and_labelled_pods_then_keep_theirs() {
    let profile = Namespace::profile("upgrade");
    let here = |text: &str| text.replace("team-a", &profile.name).replace("rayproject/ray:2.61.0", &workloads::image());
    let stored = |name: &str| here(&read(repository("tests/stored/b23c64e").join(name)));
    profile.apply(&stored("rendered.yaml"));
    let old = Ray::ready(&profile, "demo", 1);
    let under_a_job = |change: &dyn Fn()| {
        old.head.pod.exec(&["rm", "--force", "/tmp/stop", "/tmp/held"], "").ok();
        std::thread::scope(|scope| {
            let job = scope.spawn(|| run_job(&old.head.pod, "held.py", &["0".into()]));
            let stop = StopOnDrop(vec![&old.head.pod]);
            wait_until_held(&old.head.pod, &job);
            change();
            std::thread::sleep(DRAINED);
            drop(stop);
            assert_eq!(job.join().unwrap(), json!({"call": true, "gcs": true}));
        });
    };
    under_a_job(&|| {
        profile.deploy(&with(&stored("source.yaml"), &[("/spec/workerGroupSpecs/0/replicas", "2")]), "");
    });

    let mixed = Ray::ready(&profile, "demo", 2);
    let is_new = |labels: &Value| labels["raygate.fn/peer"] == "true";
    assert_eq!(mixed.nodes().filter(|node| is_new(&node.pod.object["metadata"]["labels"])).count(), 1);
    let outcome = std::thread::scope(|scope| {
        old.head.pod.exec(&["rm", "/tmp/stop"], "").ok();
        let job = scope.spawn(|| run_job(&old.head.pod, "steady.py", &[]));
        let stop = StopOnDrop(vec![&old.head.pod]);
        wait_for(|| {
            let called = old.head.pod.exec(&["cat", "/tmp/workers"], "").stdout;
            (called == "2").then_some(()).ok_or(format!("the job calls {called:?} workers"))
        });
        drop(stop);
        job.join().unwrap()
    });
    assert_eq!([&outcome["failures"], &outcome["alive"]], [&json!([]), &json!([true, true, true])]);

    // The label closes the old pods' connections once, and Ray opens its own again.
    let step = blocks("CHANGELOG.md").into_iter().find(|it| it.text.contains("kubectl label")).unwrap();
    kubectl(&here(step.text.strip_prefix("kubectl ").unwrap()), "").ok();
    std::thread::sleep(DRAINED);
    under_a_job(&|| deny_third_party(&profile));
    assert!(
        Ray::ready(&profile, "demo", 2)
            .nodes()
            .all(|it| it.pod.object["status"]["containerStatuses"][0]["restartCount"] == 0)
    );
}
