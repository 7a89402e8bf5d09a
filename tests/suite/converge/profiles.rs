//! One workload, copied into many profiles.

use serde_json::{Value, json};

use crate::support::istio::*;
use crate::support::kuberay::pods;
use crate::support::*;

fn in_namespace(out: &Out, namespace: &str) -> Vec<Value> {
    out.objects().into_iter().filter(|object| object["metadata"]["namespace"] == namespace).collect()
}

#[test]
fn each_copy_equals_a_single_render_and_the_template_is_not_applied() {
    let input = joined(&[CLUSTER, SERVICE, JOB]);
    for spec in ["", "access: {isolation: strict, istioVersion: '1.24'}"] {
        let out = render(&input, &format!("profiles: {{names: [b, a, c, a]}}, {spec}")).says(&[]);
        for namespace in ["a", "b", "c"] {
            assert_eq!(
                in_namespace(&out, namespace),
                render(&input, &format!("namespace: {namespace}, {spec}")).objects()
            );
        }
        assert!(out.objects().iter().all(|object| object["metadata"]["namespace"].is_string()));
        assert_eq!(out.stdout.matches("# keep tasks off the head").count(), 3);
        let (mesh, head) = (Mesh::kubeflow(&out, "b"), pods(&out.all("RayCluster")[1]).remove(0));
        assert_eq!(
            (mesh.open_ports(&head, "b/default-editor"), mesh.open_ports(&head, "a/default-editor")),
            (RAY_PORTS.into(), vec![])
        );
    }
}

#[test]
fn profiles_come_from_the_input_alone_or_in_a_list() {
    let profile = |name: &str| json!({"apiVersion": "kubeflow.org/v1", "kind": "Profile", "metadata": {"name": name}});
    let mut leaving = profile("leaving");
    leaving["metadata"]["deletionTimestamp"] = json!("2026-01-01T00:00:00Z");
    let profiles =
        stream(&[profile("a"), json!({"apiVersion": "v1", "kind": "List", "items": [profile("b"), leaving]})]);
    let input = joined(&[&profiles, CLUSTER]);
    let spec = "profiles: {fromInput: true}";
    for out in [render(&input, spec).says(&[]), function(&resource_list(&input, &access("x", spec))).says(&[])] {
        assert_eq!(
            out.paths(),
            ["a", "b"].map(|name| format!("demo.{name}.ray.localhost / Prefix demo-dashboard:8265"))
        );
    }
    assert!(render(&input, spec).stdout.starts_with(&profiles));
    render(CLUSTER, spec).fails("RG015", "no Kubeflow Profile");
    render(CLUSTER, "profiles: {names: []}").fails("RG014", "nothing would be left");
    render(CLUSTER, "profiles: {names: [Team_A]}").fails("RG003", "names[0]");
}

#[test]
fn a_workload_with_a_namespace_is_not_copied() {
    let placed = with(&named(CLUSTER, "fixed"), &[("/metadata/namespace", "z")]);
    assert_eq!(render(&joined(&[CLUSTER, &placed]), "profiles: {names: [a, b]}").says(&[]).all("RayCluster").len(), 3);
    let twin = with(CLUSTER, &[("/metadata/namespace", "a")]);
    render(&joined(&[CLUSTER, &twin]), "profiles: {names: [a, b]}").fails("RG007", "twice");
    render(CLUSTER, "profiles: {names: [a, b]}, ingress: {host: '{name}.example.com'}").fails("RG054", "{namespace}");
}

#[test]
fn a_stored_package_keeps_its_template_and_follows_it() {
    let config = |names: &str| access("ray-access", &format!("profiles: {{names: [{names}]}}"));
    let first = function(&resource_list(CLUSTER, &config("a, b"))).says(&[]);
    let local: Vec<_> = first.all("RayCluster").into_iter().filter(|c| c["metadata"]["namespace"].is_null()).collect();
    assert_eq!(local[0]["metadata"]["annotations"]["config.kubernetes.io/local-config"], "true");
    assert_eq!((local.len(), &local[0]["spec"]), (1, &yaml(CLUSTER)["spec"]));
    assert_eq!(first.stdout.matches("local-config: ").count(), 1);
    assert_eq!(function(&first.stdout).says(&[]).stdout, first.stdout);

    let fewer = function(&first.stdout.replace(&config("a, b"), &config("b"))).says(&[]);
    assert_eq!(fewer.stdout, function(&resource_list(CLUSTER, &config("b"))).stdout);
    let off = function(&first.stdout.replace(&config("a, b"), &access("ray-access", ""))).ok();
    assert_eq!(off.stdout, function(&resource_list(CLUSTER, &access("ray-access", ""))).stdout);

    let mut items = first.objects();
    items.last_mut().unwrap()["metadata"]["name"] = json!("renamed");
    let renamed = function(&resource_list(&stream(&items), &config("a, b"))).ok();
    assert_eq!(renamed.objects(), function(&resource_list(&named(CLUSTER, "renamed"), &config("a, b"))).objects());
}

#[test]
fn a_rendered_copy_that_was_edited_is_not_silently_replaced() {
    let spec = "profiles: {names: [a, b]}";
    let edited = render(CLUSTER, spec).ok().stdout.replacen("replicas: 2", "replicas: 3", 1);
    render(&edited, spec).fails("RG015", "differs");
}
