//! Pods that come back, or come too early.

use crate::harness::{Namespace, Ray, manifests, wait_for, workloads};
use crate::kinds;
use crate::support::*;

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn a_cluster_works_again_after_its_head_is_replaced() {
    let profile = Namespace::profile("restart");
    profile.deploy(&workloads::cluster(), "access: {isolation: strict}");
    let before = Ray::ready(&profile, "demo", 1);
    kinds::opens_to_its_owner(&profile, "demo");

    profile.kubectl(&format!("delete pod {}", before.head.pod.name), "").ok();
    let head = profile.ready_pods("ray.io/node-type=head", 1).remove(0);
    assert_ne!(head.ip, before.head.pod.ip);
    kinds::opens_to_its_owner(&profile, "demo");
    let node = kinds::run_task(&head);
    assert_eq!(node, Ray::ready(&profile, "demo", 1).worker().address);
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn nodes_that_start_before_their_filter_exists_find_each_other_later() {
    let profile = Namespace::profile("early");
    let objects = manifests::build(&workloads::cluster(), &[&profile.name], "").objects();
    let (late, first): (Vec<_>, Vec<_>) = objects.into_iter().partition(|o| o["metadata"]["name"] == "demo-peers");
    profile.apply(&stream(&first));
    wait_for(|| {
        let pods = profile.get("pods --selector ray.io/node-type=head")?;
        let running = pods["items"][0]["status"]["containerStatuses"][0]["state"]["running"].is_object();
        running.then_some(()).ok_or("the head has not started".into())
    });
    std::thread::sleep(std::time::Duration::from_secs(45));
    println!("without it:\n{}", profile.kubectl("get pods", "").stdout);

    profile.apply(&stream(&late));
    let ray = Ray::ready(&profile, "demo", 1);
    assert_eq!(kinds::run_task(&ray.head.pod), ray.worker().address);
    kinds::opens_to_its_owner(&profile, "demo");
    println!("with it:\n{}", profile.kubectl("get pods", "").stdout);
}
