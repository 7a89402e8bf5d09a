//! A configuration that would not take effect is never passed over in silence.

use serde_json::json;

use crate::support::audit::{check, command};
use crate::support::*;

fn strict() -> String {
    access("ray-access", "namespace: a, access: {isolation: strict}")
}

#[test]
fn a_misspelt_kind_or_api_version_is_an_error_with_the_right_spelling() {
    for (old, new, meant) in [
        ("RayAccess", "rayaccess", "RayAccess`"),
        ("RayAccess", "RayAcess", "RayAccess`"),
        ("RayAccess", "Access", "RayAccess`"),
        ("RayAccess", "RayAccesCheck", "RayAccessCheck`"),
        ("raygate.fn/v1alpha1", "raygate.io/v1alpha1", "RayAccess`"),
        ("raygate.fn/v1alpha1", "raygate.fn", "RayAccess`"),
        ("raygate.fn/v1alpha1", "ray.io/v1", "RayAccess`"),
        ("apiVersion", "apiversion", "RayAccess`"),
        ("raygate.fn/v1alpha1, kind: RayAccess", "ragyate.fn/v1, kind: RaiAccess", "RayAccess`"),
    ] {
        let input = joined(&[CLUSTER, &strict().replace(old, new)]);
        command("render", &input).fails("RG140", meant);
        function(&resource_list(&input, "")).fails("RG140", meant);
        check(&input, "").has("RG140", meant);
    }
    command("render", &joined(&[CLUSTER, &strict().replace("v1alpha1", "v1")])).fails("RG003", "v1alpha1");
    let misspelt = strict().replace("RayAccess", "RayAccesscheck");
    command("check", &resource_list(CLUSTER, &misspelt)).fails("RG140", "RayAccessCheck`");
}

#[test]
fn a_warning_about_the_configuration_counts_for_fail_on_and_for_the_annotation() {
    let spec = "namespace: a, access: {allowAnyNamespace: true, principals: ['*/sa/x']}";
    assert_eq!(render(CLUSTER, &format!("failOn: warning, {spec}")).status, 1);
    let out = command("render --annotate-warnings", &joined(&[CLUSTER, &access("x", spec)])).ok();
    assert_eq!(out.one("RayCluster")["metadata"]["annotations"]["raygate.fn/warnings"], "RG021");
}

#[test]
fn another_projects_kind_is_left_alone() {
    let crd =
        "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a.example.com}}\n";
    let theirs = strict().replace("raygate.fn", "example.com");
    command("render -n a", &joined(&[CLUSTER, crd, &theirs])).says(&[]);
    command("render -n a", &joined(&[CLUSTER, &theirs.replace("RayAccess", "KeyAccess")])).says(&[]);
}

#[test]
fn a_ray_access_inside_a_list_is_an_error() {
    let list = |items| json!({"apiVersion": "v1", "kind": "List", "items": items});
    let flat = list(json!([yaml(CLUSTER), yaml(&strict())]));
    for input in [list(json!([flat])), flat] {
        command("render", &input.to_string()).fails("RG140", "inside a List");
    }
}

#[test]
fn a_ray_access_that_gives_way_to_other_settings_is_named() {
    let input = joined(&[CLUSTER, &strict()]);
    render_a(&input, "").says(&["RG141"]);
    let failed = render_a(&input, "failOn: warning");
    assert_eq!((failed.status, failed.codes(), &*failed.stdout), (1, vec!["RG141"], ""));
    render_with(&input, &stream(&[yaml(&strict())])).says(&[]);

    function(&resource_list(&input, &access("ray-access", "namespace: a"))).says(&["RG141"]);
    function(&resource_list(&input, &strict())).says(&[]);
}
