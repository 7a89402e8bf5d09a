//! The user's text is kept, however it was saved, and no input causes a panic.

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
        assert!(pod.arguments("a", "10.0.0.1").concat().contains("10-0-0-1.demo-fabric.a.svc"));
        assert_eq!(pod.group["template"]["spec"]["containers"][1]["env"], json!([{"name": "A", "value": "b"}]));
    }
    assert_eq!(render_a(&out.stdout, "").stdout, out.stdout);
}

#[test]
fn an_anchor_shared_between_items_does_not_carry_an_edit_over() {
    let cluster = CLUSTER.replace("metadata:\n", "metadata: &shared\n");
    let list = resource_list(&joined(&[&cluster, "{apiVersion: v1, kind: ConfigMap, metadata: *shared}\n"]), "");
    assert_eq!(function(&list).ok().one("ConfigMap")["metadata"], json!({"name": "demo"}));
    let untouched = list.replace("RayCluster", "Other").replace("ray.io", "other.io");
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
fn bad_input_names_its_cause_and_comes_back_unchanged() {
    for (input, code, words) in [
        (CLUSTER.replace("  name: demo", "\tname: demo"), "RG001", "line 4"),
        ("just: values\n".into(), "RG001", "no `kind`"),
        (CLUSTER.replace("  name: demo", "  name: demo\n  name: again"), "RG006", "`name` stands twice"),
        (CLUSTER.replace("  name: demo", "  labels: {}"), "RG006", "metadata.name"),
        (CLUSTER.replace("  name: demo", "  name: demo\n  namespace: 123"), "RG006", "metadata.namespace"),
        (
            with(CLUSTER, &[("/spec/workerGroupSpecs/0/rayStartParams", "[a]")]),
            "RG006",
            "workerGroupSpecs[0].rayStartParams",
        ),
        (with(CLUSTER, &[("/spec/headGroupSpec/template/spec/containers", "[]")]), "RG006", "no container"),
        (with(CLUSTER, &[("/metadata", "[demo]")]), "RG006", "expected a mapping"),
        (with(CLUSTER, &[("/spec/headGroupSpec/template/metadata", "[]")]), "RG006", "template.metadata"),
        (with(CLUSTER, &[("/spec", "{}")]), "RG006", "spec.headGroupSpec"),
    ] {
        assert_eq!(render_a(&input, "").fails(code, words).stdout, input);
    }
    let utf16: Vec<u8> = "\u{feff}kind: A".encode_utf16().flat_map(u16::to_le_bytes).collect();
    run(raygate().arg("render"), utf16).fails("RG001", "Save it as UTF-8");
}

#[test]
fn mangled_input_never_panics_and_what_succeeds_converges() {
    let config = access(
        "x",
        "namespace: a, ingress: {controller: nginx, path: /p, auth: {url: 'http://x'}, source: {trusted: true}}",
    );
    let block = resource_list(&joined(&[ANCHORED, BYSTANDER, JOB]), &config);
    let rendered = function(&resource_list(JOB, &config)).ok().stdout;
    let seeds = [yaml(&resource_list(JOB, &config)).to_string(), block, rendered];
    let pieces = [
        "", "\n", "\r", " ", "\t", "é", "- ", ": ", "#", "&a ", "*a", "{", "}", "[", "]", ",", "|", "? ", "!!str ",
        "null", "'", "\n---\n", "\n...\n", "0",
    ];
    let rounds = std::env::var("RAYGATE_FUZZ_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap());
    let mut state = 0x2545_f491_4f6c_dd1d_u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let mut succeeded = 0;
    for _ in 0..rounds {
        let mut input = seeds[below(seeds.len())].clone().into_bytes();
        for _ in 0..=below(2) {
            let at = below(input.len());
            input.splice(at..input.len().min(at + below(3) * below(12)), pieces[below(pieces.len())].bytes());
        }
        let shown = String::from_utf8_lossy(&input);
        let first =
            std::panic::catch_unwind(|| raygate::run_function(&input, None)).unwrap_or_else(|_| panic!("{shown}"));
        assert!(!first.stdout.is_empty() && (first.success || first.stderr.contains("error RG0")), "{shown}");
        if first.success {
            succeeded += 1;
            let second = raygate::run_function(&first.stdout, None);
            let texts = [&first.stdout, &second.stdout].map(|bytes| String::from_utf8_lossy(bytes));
            let difference = texts[0].lines().zip(texts[1].lines()).find(|(a, b)| a != b);
            assert!(second.success && texts[0] == texts[1], "{difference:?}\n{}\n{shown}", second.stderr);
        }
    }
    assert!(succeeded > rounds / 10);
}

#[test]
fn what_only_looks_like_a_workload_does_not_pass_in_silence() {
    for (field, value) in [("/kind", "Raycluster"), ("/kind", "RayFuture"), ("/apiVersion", "v1")] {
        let input = with(CLUSTER, &[(field, value)]);
        assert_eq!(render_a(&input, "").says(&["RG016"]).stdout, input);
    }
}
