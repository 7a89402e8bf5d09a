//! Where Istio's default is a classic sidecar, Ray's pods still get a native one.

use crate::harness::kubectl::kubectl;
use crate::harness::{Namespace, Pod, Ray, wait_for, workloads};
use crate::support::*;

/// While a node's kubelet is older than 1.33, istiod injects classic sidecars by default. No pod runs on this one.
struct OldNode;

impl OldNode {
    fn join() -> Self {
        let node = "{apiVersion: v1, kind: Node, metadata: {name: old}, spec: {unschedulable: true}, \
                    status: {nodeInfo: {kubeletVersion: v1.30.0}}}";
        kubectl("create -f -", &format!("---\n{node}")).ok();
        Self
    }
}

impl Drop for OldNode {
    fn drop(&mut self) {
        kubectl("delete node old", "");
    }
}

#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn a_worker_passes_its_init_container_where_sidecars_are_classic() {
    let profile = Namespace::profile("classic");
    let node = OldNode::join();
    wait_for(|| {
        let control = stream(&[Pod::idle("control", "default", true)]);
        let injected = yaml(&profile.kubectl("create --dry-run=server --output yaml -f -", &control).ok().stdout);
        let classic = each(&injected["spec"]["containers"]).any(|container| container["name"] == "istio-proxy");
        classic.then_some(()).ok_or("the default is still a native sidecar".into())
    });
    profile.deploy(&workloads::cluster(), "");
    wait_for(|| (each(&profile.get("pods")?["items"]).count() == 2).then_some(()).ok_or("no pods yet".into()));
    drop(node);

    let ray = Ray::ready(&profile, "demo", 1);
    let init = &ray.worker().pod.object["spec"]["initContainers"];
    assert!(each(init).any(|container| container["name"] == "wait-gcs-ready"), "{init}");
}
