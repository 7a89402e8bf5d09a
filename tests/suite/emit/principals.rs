//! The generic principal: each row of the table, judged by who gets in.

use serde_json::json;

use crate::support::istio::*;
use crate::support::kuberay::pods;
use crate::support::*;

const CALLERS: [&str; 5] = ["a/default-editor", "b/default-editor", "a/other", "b/other", PLAINTEXT];

/// Who reaches GCS on the head by raygate's policy alone, with the output applied to `namespace`.
fn admitted(out: &Out, namespace: &str) -> Vec<&'static str> {
    let (mesh, pods) = (Mesh::plain(out, namespace), pods(&out.one("RayCluster")));
    CALLERS.into_iter().filter(|from| mesh.admits(&pods[0], call(from, 6379))).collect()
}

fn spec(platform: &str, access: &str) -> String {
    format!("platform: {platform}, ingress: {{enabled: false}}, access: {{serviceAccountName: ray, {access}}}")
}

#[test]
fn the_model_agrees_with_what_envoy_does() {
    let rows = [
        (json!({"principals": ["cluster.local/ns/*/sa/default-editor"]}), vec![]),
        (json!({"principals": ["*/sa/default-editor"]}), vec!["a/default-editor", "b/default-editor"]),
        (json!({"serviceAccounts": ["default-editor"]}), vec!["a/default-editor"]),
        (json!({"namespaces": ["a"]}), vec!["a/default-editor", "a/other"]),
        (json!(null), CALLERS.to_vec()),
    ];
    for (source, expected) in rows {
        let rule = if source.is_null() { json!({}) } else { json!({"from": [{"source": source}]}) };
        let policy = json!({"kind": "AuthorizationPolicy", "spec": {"action": "ALLOW", "rules": [rule]}});
        let out = Out { status: 0, stdout: stream(&[policy, yaml(CLUSTER)]), stderr: String::new() };
        assert_eq!(admitted(&out, "a"), expected, "{source}");
    }
}

#[test]
fn one_output_admits_the_editor_of_whichever_profile_it_is_applied_to() {
    let out = render(CLUSTER, "").says(&["RG050"]);
    assert!(out.objects().iter().all(|object| object["metadata"]["namespace"].is_null()));
    assert!(!out.stdout.contains("/ns/"));
    for (own, other) in [("a", "b"), ("b", "a")] {
        for pod in pods(&out.one("RayCluster")) {
            assert_eq!(Mesh::plain(&out, own).open_ports(&pod, &format!("{own}/default-editor")), RAY_PORTS);
            for stranger in [&format!("{other}/default-editor"), PLAINTEXT, GATEWAY, OPERATOR] {
                assert_eq!(Mesh::kubeflow(&out, own).open_ports(&pod, stranger), [0; 0], "{stranger}");
            }
        }
    }
}

#[test]
fn a_policy_selects_only_its_own_workload() {
    let out = render_a(&joined(&[CLUSTER, &named(CLUSTER, "second")]), "").ok();
    let selector = &out.get("AuthorizationPolicy", "demo-ray")["spec"]["selector"]["matchLabels"];
    assert!(pods(&out.get("RayCluster", "demo")).iter().all(|pod| pod.matches(selector)));
    assert!(!pods(&out.get("RayCluster", "second")).iter().any(|pod| pod.matches(selector)));
}

#[test]
fn each_row_admits_whom_it_says_on_both_meshes() {
    let rows = [
        ("principals: [cluster.local/ns/*/sa/default-editor]", vec!["a/default-editor"]),
        ("principals: [cluster.local/ns/*/sa/default-editor], istioVersion: '1.24'", vec!["a/default-editor"]),
        ("principals: [cluster.local/ns/*/sa/*]", vec!["a/default-editor", "a/other"]),
        ("principals: [cluster.local/ns/b/sa/other]", vec!["b/other"]),
        ("principals: [cluster.local/ns/b/sa/*]", vec!["b/default-editor", "b/other"]),
        ("principals: ['*/sa/other'], allowAnyNamespace: true", vec!["a/other", "b/other"]),
        ("principals: ['*'], allowAnyNamespace: true", CALLERS[..4].to_vec()),
        ("principals: []", vec![]),
    ];
    for platform in ["kubeflow", "istio"] {
        for (access, expected) in &rows {
            let warnings: &[&str] = if access.contains("allowAny") { &["RG021"] } else { &[] };
            let out = render_a(CLUSTER, &spec(platform, access)).says(warnings);
            assert_eq!(admitted(&out, "a"), *expected, "{platform}: {access}");
            assert!(Mesh::plain(&out, "a").admits(&pods(&out.one("RayCluster"))[1], call("a/ray", 10002)));
            assert_eq!(out.stdout.contains("serviceAccounts"), !access.contains("1.24"));
        }
    }
}

#[test]
fn rows_that_need_the_namespace_say_so() {
    for platform in ["kubeflow", "istio"] {
        render(CLUSTER, &spec(platform, "istioVersion: '1.24'")).fails("RG010", "RAYGATE_NAMESPACE");
    }
    render(CLUSTER, &spec("istio", "principals: [cluster.local/ns/*/sa/*]")).fails("RG010", "--namespace");
    let out = render(CLUSTER, &spec("kubeflow", "principals: [cluster.local/ns/*/sa/*]")).says(&["RG024"]);
    assert_eq!(admitted(&out, "a"), [""; 0]);
}

#[test]
fn patterns_across_namespaces_are_errors_on_every_platform() {
    for platform in ["kubeflow", "istio", "none"] {
        for pattern in ["*", "*/sa/default-editor", "cluster.local/ns/team-*", "cluster.local/*"] {
            render_a(CLUSTER, &spec(platform, &format!("principals: ['{pattern}']"))).fails("RG020", "principals[0]");
        }
        render_a(CLUSTER, &spec(platform, "principals: [cluster.local/ns/t-*/sa/x]")).fails("RG022", "no caller");
    }
}

#[test]
fn without_a_mesh_there_is_no_policy_and_no_edit() {
    let out = render(CLUSTER, "platform: none, ingress: {host: ray.example.com, auth: {mode: none}}").says(&[]);
    assert!(out.all("AuthorizationPolicy").is_empty() && out.stdout.ends_with(CLUSTER));
    let named = spec("none", "principals: [cluster.local/ns/*/sa/x]");
    render(CLUSTER, &named).says(&["RG154"]);
    render(CLUSTER, &format!("{named}, networkPolicy: {{enabled: false}}")).says(&["RG013"]);
}

#[test]
fn a_plain_mesh_gives_each_workload_an_account_of_its_own() {
    let out =
        render(&joined(&[CLUSTER, &named(CLUSTER, "second")]), "platform: istio, ingress: {enabled: false}").says(&[]);
    let (mesh, pods) = (Mesh::plain(&out, "a"), pods(&out.get("RayCluster", "demo")));
    out.get("ServiceAccount", pods[1].account());
    assert_eq!(mesh.open_ports(&pods[0], "a/demo-ray"), RAY_PORTS);
    for stranger in ["a/second-ray", "a/default", "a/default-editor", "b/demo-ray"] {
        assert_eq!(mesh.open_ports(&pods[0], stranger), [0; 0]);
    }
}

#[test]
fn kubeflows_gateway_is_granted_through_no_field() {
    let gateway = "cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account";
    for spec in [
        format!("access: {{principals: [{gateway}]}}"),
        "access: {principals: [cluster.local/ns/istio-system/sa/*]}".into(),
        "access: {principals: ['*/sa/istio-ingressgateway-service-account'], allowAnyNamespace: true}".into(),
        format!("access: {{operator: {GATEWAY}}}"),
        format!("access: {{metricsFrom: [{GATEWAY}]}}"),
        format!(
            "ingress: {{controller: nginx, auth: {{mode: none}}, source: {{serviceAccount: {GATEWAY}, trusted: true}}}}"
        ),
    ] {
        render_a(CLUSTER, &spec).fails("RG023", "gateway");
    }
    render(CLUSTER, "namespace: istio-system, access: {principals: [cluster.local/ns/*/sa/*]}")
        .fails("RG023", "gateway");

    for spec in [
        "access: {principals: ['*'], allowAnyNamespace: true}",
        "ingress: {controller: nginx, auth: {mode: none}, source: {ipBlocks: [198.51.100.0/24], trusted: true}}",
    ] {
        let out = render_a(CLUSTER, spec).ok();
        let (mesh, pods) = (Mesh::kubeflow(&out, "a"), pods(&out.one("RayCluster")));
        assert!(mesh.admits(&pods[0], login(OWNER, 8265)));
        assert!(!mesh.admits(&pods[0], login("stranger@example.com", 8265)), "{spec}");
    }
}

#[test]
fn an_account_on_a_pod_never_becomes_a_wider_grant() {
    let account = "/spec/workerGroupSpecs/0/template/spec/serviceAccountName";
    for name in ["b/other", "'*'", "Upper"] {
        render_a(&with(CLUSTER, &[(account, name)]), "").fails("RG026", "serviceAccountName");
    }
    // Older Istio reads the dot of a `serviceAccounts` entry as any character.
    let dotted = with(CLUSTER, &[(account, "ray.worker")]);
    render(&dotted, "").fails("RG010", "dot");
    assert!(render_a(&dotted, "").ok().stdout.contains("cluster.local/ns/a/sa/ray.worker"));
    let policy = render(&dotted, "access: {istioVersion: 1.29.2}").ok().get("AuthorizationPolicy", "demo-ray");
    assert!(each(&policy["spec"]["rules"][0]["from"][0]["source"]["serviceAccounts"]).any(|name| name == "ray.worker"));
}
