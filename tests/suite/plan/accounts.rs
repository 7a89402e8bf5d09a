//! The accounts that the pods run as, where the input shows more than the default assumes.

use crate::support::audit::{namespace, verdict};
use crate::support::kuberay::pods;
use crate::support::*;

fn account(name: &str) -> String {
    format!(
        "{{apiVersion: v1, kind: ServiceAccount, metadata: {{name: {name}, namespace: a, annotations: {{cloud/role: reader}}}}}}\n"
    )
}

#[test]
fn a_cloud_role_on_the_account_that_kuberay_would_use_is_kept_or_its_loss_is_told() {
    let scaled = joined(&[&with(CLUSTER, &[("/spec/enableInTreeAutoscaling", "true")]), &account("demo")]);
    let out = render_a(&scaled, "access: {isolation: strict}").says(&[]);
    let nodes = pods(&out.one("RayCluster"));
    assert_eq!([nodes[0].account(), nodes[1].account()], ["demo", "default-editor"]);
    assert_eq!(verdict(&out.stdout, "-n a --from a/demo --to demo/cpu --port 45678"), "yes");

    render_a(&scaled, "access: {serviceAccountName: mine}").says(&["RG041"]);
    render_a(&joined(&[CLUSTER, &account("default")]), "").says(&["RG041"]);
    render_a(&joined(&[CLUSTER, &account("demo")]), "").says(&[]);
}

#[test]
fn a_namespace_that_is_no_profile_has_no_editor() {
    let profile = "{apiVersion: kubeflow.org/v1, kind: Profile, metadata: {name: a}, spec: {owner: {name: x}}}\n";
    let plain = joined(&[CLUSTER, &namespace("istio-injection: enabled")]);
    render_a(&plain, "").says(&["RG042"]);
    render(&with(CLUSTER, &[("/metadata/namespace", "default")]), "").says(&["RG042"]);
    render(&with(CLUSTER, &[("/metadata/namespace", "a")]), "namespace: b").says(&["RG042"]);

    render_a(&joined(&[&plain, profile]), "").says(&[]);
    render_a(&joined(&[&plain, &account("default-editor")]), "").says(&[]);
    render_a(&plain, "access: {serviceAccountName: mine}").says(&[]);
    render_a(&joined(&[CLUSTER, &namespace("app.kubernetes.io/part-of: kubeflow-profile")]), "").says(&[]);
}

#[test]
fn the_gateway_is_refused_as_a_principal_in_any_trust_domain() {
    for principal in
        ["own.example/ns/istio-system/sa/istio-ingressgateway-service-account", "own.example/ns/istio-system/*"]
    {
        render_a(CLUSTER, &format!("access: {{principals: ['{principal}']}}")).fails("RG023", "every user");
    }
}
