//! `check` in a pipeline: SARIF, and findings that a manifest accepts.

use serde_json::{Value, json};

use crate::support::audit::*;
use crate::support::*;

const IGNORE: &str = "/metadata/annotations/raygate.fn~1ignore";

fn grant(name: &str) -> String {
    let rules = "rules: [{from: [{source: {namespaces: [b]}}], to: [{operation: {ports: ['6379']}}]}]";
    policy(name, &format!("selector: {{matchLabels: {{ray.io/cluster: demo}}}}, {rules}"))
}

fn beside_a_cluster(object: &str) -> String {
    joined(&[&render_a(CLUSTER, "").ok().stdout, object])
}

#[test]
fn sarif_has_the_file_the_line_and_the_rule_of_each_finding() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "ray.yaml", &render_a(CLUSTER, "").ok().stdout);
    let open = stream(&[yaml(&policy("open", "selector: {matchLabels: {ray.io/cluster: demo}}, rules: [{}]"))]);
    let text = joined(&["# top\n", "kind: Other\n", &open]);
    write(folder.path(), "my policies/é#1.yaml", &text);
    let checked =
        |format: &str| run(raygate().args(["check", ".", "-n", "a", "-o", format]).current_dir(folder.path()), "");

    let out = checked("sarif");
    let log: Value = serde_json::from_str(&out.stdout).unwrap();
    let result = each(&log["runs"][0]["results"]).find(|result| result["ruleId"] == "RG070").unwrap();
    let line = text.lines().position(|line| line.contains("- {}")).unwrap() + 1;
    let place = json!({"artifactLocation": {"uri": "my%20policies/%C3%A9%231.yaml"}, "region": {"startLine": line}});
    assert_eq!(
        (out.status, &result["level"], &result["locations"][0]["physicalLocation"]),
        (1, &json!("error"), &place)
    );
    let rule = each(&log["runs"][0]["tool"]["driver"]["rules"]).find(|rule| rule["id"] == "RG070").unwrap();
    assert!(rule["help"]["text"].as_str().unwrap().contains("Fix: Give the rule a `from`"), "{rule}");

    let results = yaml(&checked("json").stdout);
    assert_eq!(each(&results).find(|result| result["tags"]["code"] == "RG070").unwrap()["file"]["index"], 1);
}

#[test]
fn a_result_has_the_index_that_kpt_gave_its_object() {
    let [path, index] = ["path", "index"].map(|key| format!("/metadata/annotations/config.kubernetes.io~1{key}"));
    let tracked = with(&named(CLUSTER, "X"), &[(&path, "a.yaml"), (&index, "'3'")]);
    let results = yaml(&function(&resource_list(&tracked, "")).stdout)["results"].take();
    assert_eq!(results[0]["file"], json!({"path": "a.yaml", "index": 3}));
}

#[test]
fn an_annotation_accepts_a_finding_on_its_own_object_alone() {
    let accepted = with(&grant("one"), &[(IGNORE, "' rg081 RG074, '")]);
    let listed = json!({"apiVersion": "v1", "kind": "List", "items": [{"kind": "Other"}, yaml(&accepted)]});
    for object in [&accepted, &stream(&[listed])] {
        let input = beside_a_cluster(object);
        let out = command("check -n a --fail-on warning", &input).ok();
        assert!(out.stdout.ends_with("0 warnings, 1 accepted by raygate.fn/ignore\n"), "{}", out.stdout);
        check(&input, "-n a --no-inline-ignores").are(&["RG074"]);
    }
    let other = grant("two").replace("[b]", "[c]");
    let out = command("check -n a", &beside_a_cluster(&joined(&[&accepted, &other]))).stdout;
    assert!(out.contains("AuthorizationPolicy two") && !out.contains("AuthorizationPolicy one"), "{out}");

    let validator = |spec: &str| {
        let config =
            access("check", &format!("namespace: a, failOn: warning, {spec}")).replace("RayAccess", "RayAccessCheck");
        function(&resource_list(&beside_a_cluster(&accepted), &config)).status
    };
    assert_eq!([validator(""), validator("inlineIgnores: false")], [0, 1]);
}

#[test]
fn what_is_no_code_or_cannot_be_accepted_is_named() {
    for text in ["RG74", "RG006", "all", "[RG074]"] {
        check(&beside_a_cluster(&with(&grant("one"), &[(IGNORE, text)])), "-n a").are(&["RG074", "RG142"]);
    }
}
