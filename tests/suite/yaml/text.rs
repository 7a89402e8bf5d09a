//! The user's text is kept, however it was saved.

use serde_json::json;

use crate::support::kuberay::pods;
use crate::support::*;

const BYSTANDER: &str = "# mine\napiVersion: v1\nkind:   ConfigMap   # spaced\nmetadata: {name: 'c'}\ndata:\n    \"on\": \"yes\"\n    \
                         mode: 0644\n    big: \"1_000\"\n    text: >\n      é folded\n";

const ANCHORED: &str = "\
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: demo
spec:
  headGroupSpec:
    rayStartParams: &params {}
    template: &template
      spec:
        containers:
        - name: ray
          env: &env
          - {name: A, value: b}
        - name: logger
          env: *env
  workerGroupSpecs:
  - &group
    groupName: one
    rayStartParams: *params
    template: *template
  - !!merge <<: *group
    groupName: two
";

#[test]
fn other_items_come_back_byte_for_byte() {
    assert!(render_a(&joined(&[BYSTANDER, CLUSTER]), "").ok().stdout.starts_with(BYSTANDER));
    let list = resource_list(BYSTANDER, "");
    assert_eq!(function(&list).says(&[]).stdout, list);
    assert!(function(&resource_list(&joined(&[BYSTANDER, CLUSTER]), "")).ok().stdout.starts_with(&list));
}

#[test]
fn an_edited_workload_keeps_every_line_in_order() {
    let input = CLUSTER.replace(
        "      spec:\n",
        "      spec:\n        volumes:\n          - {name: 'on', secret: {defaultMode: 0644}}  # octal\n",
    );
    let out = render_a(&input, "").ok().stdout;
    let mut lines = out.lines();
    for line in input.lines().filter(|line| !line.ends_with("rayStartParams: {}")) {
        assert!(lines.any(|kept| kept == line), "lost {line:?}");
    }
}

#[test]
fn the_way_a_file_is_saved_does_not_change_the_result() {
    let expected = render_a(CLUSTER, "").ok().objects();
    let list = json!({"apiVersion": "v1", "kind": "List", "items": [yaml(CLUSTER)]});
    for input in [
        CLUSTER.replace('\n', "\r\n"),
        format!("\u{feff}{CLUSTER}"),
        format!("# first file\n---\n\u{feff}{CLUSTER}"),
        CLUSTER.replace('\n', "\r"),
        CLUSTER.trim_end().into(),
        format!("%YAML 1.1\n---\n{CLUSTER}...\n"),
        format!("---\n---\n# nothing\n---\n{CLUSTER}---\n"),
        CLUSTER.lines().map(|line| format!("  {line}  \n\n")).collect(),
        format!("{:#}", yaml(CLUSTER)).replace("  ", "\t"),
        yaml(CLUSTER).to_string(),
        stream(std::slice::from_ref(&list)),
        list.to_string(),
    ] {
        let out = render_a(&input, "").says(&[]);
        let flat = out
            .objects()
            .into_iter()
            .map(|object| if object["kind"] == "List" { object["items"][0].clone() } else { object });
        assert_eq!(flat.collect::<Vec<_>>(), expected, "{input}");
        assert_eq!(render_a(&out.stdout, "").stdout, out.stdout, "{input}");
    }
    let windows = render_a(&CLUSTER.replace('\n', "\r\n"), "").stdout;
    let workload = &windows[windows.find("apiVersion: ray.io").unwrap()..];
    assert_eq!(workload.matches('\n').count(), workload.matches("\r\n").count());
}

#[test]
fn anchors_stay_and_an_edit_reaches_only_where_it_belongs() {
    let out = render_a(ANCHORED, "").says(&[]);
    assert!(
        ["rayStartParams: *params", "template: *template", "<<: *group"].iter().all(|alias| out.stdout.contains(alias))
    );
    // serde_yaml does not know the tag that kpt writes.
    let cluster = documents(&out.stdout.replace("!!merge ", "")).pop().unwrap();
    for pod in pods(&cluster) {
        assert!(pod.param("min-worker-port") == Some("0") && pod.reserves(50051));
        assert_eq!(pod.group["template"]["spec"]["containers"][1]["env"], json!([{"name": "A", "value": "b"}]));
    }
    assert_eq!(render_a(&out.stdout, "").stdout, out.stdout);
}

#[test]
fn an_anchor_shared_between_items_does_not_carry_an_edit_over() {
    let cluster = CLUSTER.replace("metadata:\n", "metadata: &shared\n");
    let list = resource_list(&joined(&[&cluster, "{apiVersion: v1, kind: ConfigMap, metadata: *shared}\n"]), "");
    assert_eq!(function(&list).ok().one("ConfigMap")["metadata"], json!({"name": "demo"}));
    let untouched = list.replace("RayCluster", "Other").replace("ray.io", "other.io").replace("headGroup", "group");
    assert_eq!(function(&untouched).ok().stdout, untouched);
}

#[test]
fn the_users_text_stays_text() {
    let annotations =
        r##"{a/on: on, a/n: 0644, a/json: '{"k": "{name}", "r": "x{2}"}', a/lines: "x\n# y: z\n", a/v: 1.10}"##;
    let out = render(
        &CLUSTER.replace("name: demo", "name: 'on'"),
        &format!("namespace: 'no', ingress: {{annotations: {annotations}}}"),
    )
    .says(&[]);
    for line in ["a/on: \"on\"", "a/n: \"0644\"", "a/v: \"1.10\"", "namespace: \"no\"", "ray.io/cluster: \"on\""] {
        assert!(out.stdout.contains(line), "{line}");
    }
    let annotations = &out.one("Ingress")["metadata"]["annotations"];
    assert_eq!(
        (&annotations["a/json"], &annotations["a/lines"]),
        (&json!(r#"{"k": "on", "r": "x{2}"}"#), &json!("x\n# y: z\n"))
    );
    render(CLUSTER, "mesh: {clusterDomain: 'x; rm -r /'}").fails("RG003", "clusterDomain");
}

#[test]
fn what_only_looks_like_a_workload_does_not_pass_in_silence() {
    for (field, value) in [("/kind", "Raycluster"), ("/kind", "RayFuture"), ("/apiVersion", "v1")] {
        let input = with(CLUSTER, &[(field, value)]);
        assert_eq!(render_a(&input, "").says(&["RG016"]).stdout, input);
    }
}

#[test]
fn what_yaml_1_1_would_retype_keeps_its_spelling_and_numbers_count_as_text() {
    let volumes = "volumes: [{name: v, secret: {defaultMode: 0644, optional: no}}]\n        subdomain: \"on\"\n        containers:";
    let input = CLUSTER
        .replacen("containers:", volumes, 1)
        .replace("rayStartParams: {}", "rayStartParams: {node-manager-port: 7000, block: yes}")
        .replace("  name: demo", "  name: demo\n  annotations:\n    script: |\n      ---\n      é 日本");
    let out = render_a(&input, "").says(&[]).stdout;
    for kept in [
        "{defaultMode: 0644, optional: no}",
        "subdomain: \"on\"",
        "{node-manager-port: 7000, block: yes, ",
        "      ---\n      é 日本\n",
    ] {
        assert!(out.contains(kept), "{kept}");
    }
    assert!(out.contains("name: node-manager-7000"));
}

#[test]
fn a_merge_key_that_kubectl_reads_otherwise_is_named() {
    let input = ANCHORED.replace("- !!merge <<: *group\n    groupName: two", "- groupName: two\n    <<: *group");
    assert!(render_a(&input, "").says(&["RG017"]).stderr.contains("<stdin>:22: "));
}

/// raygate does not keep a CRD's `spec` in memory, and must not lose it wherever the CRD is written anew.
#[test]
fn a_crd_comes_back_whole() {
    let crd = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: a.b}\nspec:\n  names: {kind: A}\n  \
               text: |+\n    kept\n\n";
    let lender = crd.replace("names:", "names: &lent");
    let borrower = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: *lent}\n";
    assert!(render_a(&joined(&[crd, &lender, CLUSTER]), "").ok().stdout.starts_with(&joined(&[crd, &lender])));
    assert_eq!(
        function(&resource_list(&joined(&[crd, &lender, borrower, CLUSTER]), "")).ok().one("ConfigMap")["data"],
        json!({"kind": "A"})
    );
    let list = json!({"apiVersion": "v1", "kind": "List", "items": [yaml(crd), yaml(CLUSTER)]});
    assert_eq!(render_a(&stream(&[list]), "").ok().one("List")["items"][0], yaml(crd));

    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "crd.yaml", crd);
    let block = resource_list(CLUSTER, &access("x", "files: [crd.yaml]"));
    for list in [yaml(&block).to_string(), block] {
        assert_eq!(run(raygate().current_dir(folder.path()), list).ok().one("CustomResourceDefinition"), yaml(crd));
    }
    render_a(&crd.replace("{kind: A}", "{kind: A"), "").fails("RG001", "not valid YAML");
}

#[test]
fn comments_in_flow_style_and_on_inserted_lines_survive_every_run() {
    let input = CLUSTER.replace("rayStartParams: {}", "rayStartParams: { # one\n      # two\n      }");
    let first = render_a(&input, "").ok().stdout;
    let commented = "        # three\n        serviceAccountName: default-editor # four\n";
    let first = first.replacen("        serviceAccountName: default-editor\n", commented, 1);
    let changed = render_a(&first, "mesh: {workerPorts: 20000-20099}").ok().stdout;
    assert!(changed.contains(commented) && changed.contains("20099"), "{changed}");
    let removed = render_a(&changed, "selector: {matchLabels: {no: match}}").ok().stdout;
    for comment in ["# one", "# two", "# three", "# four"] {
        assert_eq!(removed.matches(comment).count(), 1, "{comment}: {removed}");
    }
}

#[test]
fn a_variable_that_the_user_puts_after_ours_stays_there() {
    let input = CLUSTER.replace("2.52.0", "2.61.0");
    let mut cluster = render_a(&input, "").ok().one("RayCluster");
    let env = "/spec/headGroupSpec/template/spec/containers/0/env";
    let list = cluster.pointer_mut(env).unwrap().as_array_mut().unwrap();
    list.insert(1, json!({"name": "MINE", "value": "$(RAY_AUTH_MODE)"}));
    list.push(json!({"name": "LAST", "value": "kept"}));
    let input = stream(&[cluster.clone()]).replace("value: kept", "value: 'kept'");
    for spec in ["", "mesh: {workerPorts: 20000-20099}"] {
        let out = render_a(&input, spec).ok();
        assert_eq!(out.one("RayCluster").pointer(env), cluster.pointer(env));
        assert!(out.stdout.contains("value: 'kept'") && render_a(&out.stdout, spec).stdout == out.stdout);
    }
}

#[test]
fn comments_in_a_generated_object_survive_its_regeneration() {
    let first = format!(
        "# licence\n{}",
        render_a(CLUSTER, "").ok().stdout.replacen("action: ALLOW", "action: ALLOW # seen", 1)
    );
    let spec = "access: {metricsFrom: [monitoring/prometheus]}";
    let out = render_a(&first, spec).ok();
    assert!(out.stdout.contains("# licence\n") && out.stdout.contains("ALLOW # seen"), "{}", out.stdout);
    assert_eq!(out.objects(), render_a(CLUSTER, spec).objects());
}

#[test]
fn the_output_for_one_cluster_is_short_enough_to_review() {
    let lines = render_a(CLUSTER, "").ok().stdout.lines().count();
    assert!(lines < 640, "{lines} lines");
}
