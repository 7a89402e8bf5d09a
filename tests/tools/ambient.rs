//! Output for the ambient mesh, through real kustomize.

use crate::sandbox::Sandbox;
use crate::support::audit::{check, verdict};
use crate::support::*;

#[test]
#[ignore = "needs kustomize"]
fn each_copy_under_an_outer_prefix_keeps_its_own_waypoint() {
    let sandbox = Sandbox::new();
    let spec = "namespace: a, mesh: {mode: ambient}, ingress: {enabled: false}, kubeflowGateway: {enabled: false}, \
                access: {isolation: strict, grants: [{role: view, accounts: [b/reader]}]}";
    sandbox.write("base/access.yaml", &access("x", spec));
    sandbox.write("base/ray.yaml", CLUSTER);
    let base = "resources: [ray.yaml]\ntransformers: [access.yaml]\ncomponents: [../kustomization/name-references]\n";
    sandbox.write("base/kustomization.yaml", base);
    for prefix in ["one-", "two-"] {
        sandbox
            .write(&format!("{prefix}/kustomization.yaml"), &format!("namePrefix: {prefix}\nresources: [../base]\n"));
    }
    sandbox.write("both/kustomization.yaml", "resources: [../one-, ../two-]\n");
    let out = sandbox.build("both").ok();

    check(&out.stdout, "").are(&["RG093"]);
    for name in ["one-demo", "two-demo"] {
        let label = &out.get("Service", &format!("{name}-dashboard"))["metadata"]["labels"]["istio.io/use-waypoint"];
        assert_eq!(*label, out.get("Gateway", &format!("{name}-waypoint"))["metadata"]["name"]);
        let ask =
            |from, method| verdict(&out.stdout, &format!("--to {name} --from {from} --port 8265 --method {method}"));
        assert_eq!([ask("b/reader", "GET"), ask("b/reader", "POST"), ask("b/other", "GET")], ["yes", "no", "no"]);
    }
}
