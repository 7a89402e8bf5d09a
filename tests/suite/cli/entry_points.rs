//! Every way in: the function, the plugin protocol, generators, `render` and `install`.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::*;

/// Calls the installed link as kustomize does.
fn plugin(root: &Path, spec: &str, input: &str) -> Out {
    let home = tempfile::tempdir().unwrap();
    run(raygate().args(["install", "--dir"]).arg(home.path()), "").ok();
    let mut command = Command::new(home.path().join("raygate.fn/v1alpha1/rayaccess/RayAccess"));
    command.arg(write(home.path(), "config", &access("ray-access", spec))).env_remove("RAYGATE_NAMESPACE");
    run(command.env("KUSTOMIZE_PLUGIN_CONFIG_ROOT", root), input)
}

#[test]
fn every_way_in_gives_the_same_objects() {
    let expected = render_a(CLUSTER, "").says(&[]).objects();
    let list = resource_list(CLUSTER, &access("ray-access", "namespace: a"));
    assert_eq!(function(&list).ok().objects(), expected);
    assert_eq!(plugin(Path::new("."), "namespace: a", CLUSTER).ok().objects(), expected);
    assert_eq!(run(raygate().args(["-n", "a"]), resource_list(CLUSTER, "")).ok().objects(), expected);

    let json = function(&yaml(&resource_list(CLUSTER, "")).to_string()).ok();
    let answer: Value = serde_json::from_str(&json.stdout).expect("JSON in, JSON out");
    assert_eq!(answer["results"][0]["tags"]["code"], "RG050");
}

#[test]
fn a_failure_returns_the_items_unchanged_with_results() {
    let cluster = with(
        CLUSTER,
        &[
            ("/metadata/annotations", "{config.kubernetes.io/path: ray/c.yaml}"),
            ("/spec/headGroupSpec/rayStartParams/port", "'8265'"),
        ],
    );
    let list = resource_list(&cluster, &access("x", "namespace: a"));
    let out = function(&format!("{list}results:\n- message: from another function\n")).fails("RG030", "8265");
    assert!(out.stdout.starts_with(&list));
    let results = yaml(&out.stdout)["results"].clone();
    assert_eq!(results[0]["message"], "from another function");
    let expected = json!({
        "message": "RG030: port 8265 is both Ray's dashboard port and its gcs-server port. Move one of them",
        "severity": "error",
        "tags": {"code": "RG030"},
        "resourceRef": {"apiVersion": "ray.io/v1", "kind": "RayCluster", "name": "demo"},
        "field": {"path": "spec.headGroupSpec.rayStartParams.port"},
        "file": {"path": "ray/c.yaml"},
    });
    assert_eq!(results[1], expected);

    let strict = render(CLUSTER, "failOn: warning");
    assert_eq!((strict.status, strict.codes(), &*strict.stdout), (1, vec!["RG050"], ""));
    assert_eq!(function(CLUSTER).fails("RG001", "raygate render").stdout, CLUSTER);
    function("").fails("RG001", "empty");
    assert_eq!(run(raygate().args(["render", "--nonsense"]), "").status, 2);
}

#[test]
fn a_list_without_items_is_no_error() {
    for items in ["", "items:\n", "items: []\n"] {
        let out = function(&format!("apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n{items}")).says(&[]);
        assert_eq!(yaml(&out.stdout)["items"], json!([]));
    }
}

#[test]
fn a_plugin_leaves_its_hidden_warnings_in_an_annotation() {
    let warnings = |object: &Value| object["metadata"]["annotations"]["raygate.fn/warnings"].clone();
    let exposed = with(&named(CLUSTER, "open"), &[("/spec/headGroupSpec/serviceType", "NodePort")]);
    let out = plugin(Path::new("."), "", &joined(&[CLUSTER, &exposed])).ok();
    assert_eq!(out.all("RayCluster").iter().map(warnings).collect::<Vec<_>>(), ["RG050", "RG050,RG064"]);
    assert_eq!(
        warnings(&plugin(Path::new("."), "namespace: a", &out.stdout).ok().get("RayCluster", "demo")),
        Value::Null
    );

    let left_out = plugin(Path::new("."), "selector: {matchLabels: {a: b}}, access: {isolation: strict}", CLUSTER).ok();
    assert_eq!(warnings(&left_out.one("RayCluster")), "RG016");
    assert_eq!(warnings(&plugin(Path::new("."), "namespace: a", &left_out.stdout).ok().one("RayCluster")), Value::Null);

    // A warning about a workload that raygate does not edit shows on the objects that it does make.
    let closed = with(CLUSTER, &[("/spec/headGroupSpec/rayStartParams/dashboard-host", "127.0.0.1")]);
    let spec = "namespace: a, selector: {matchLabels: {a: b}}, \
                ingress: {hosts: [{host: r.example.com, paths: [{serviceName: demo-head-svc, servicePort: 8265}]}]}";
    assert_eq!(warnings(&plugin(Path::new("."), spec, &closed).ok().one("Ingress")), "RG066");

    let untouched = plugin(Path::new("."), "platform: none, ingress: {auth: {mode: none}}", CLUSTER).ok();
    assert_eq!((warnings(&untouched.one("Ingress")), untouched.one("RayCluster")), (json!("RG050"), yaml(CLUSTER)));
}

#[test]
fn generated_items_get_files_of_their_own_and_keep_them() {
    let tracked = "{config.kubernetes.io/path: sub/c.yaml, internal.config.kubernetes.io/path: sub/c.yaml, config.k8s.io/id: '1'}";
    let out = function(&resource_list(
        &with(CLUSTER, &[("/metadata/annotations", tracked)]),
        &access("x", "profiles: {names: [a, b]}"),
    ))
    .ok();
    let path = |item: &Value| {
        item["metadata"]["annotations"]["internal.config.kubernetes.io/path"].as_str().unwrap().to_owned()
    };
    let paths: std::collections::BTreeSet<_> = out.objects().iter().map(path).collect();
    assert!(paths.len() == out.objects().len() && paths.iter().all(|path| path.starts_with("sub/")), "{paths:?}");
    assert_eq!(out.stdout.matches("config.k8s.io/id").count(), 1);

    let moved = out
        .stdout
        .replace("sub/a_ingress_demo-ray.yaml", "routes.yaml")
        .replace("spec: {", "spec: {ingress: {path: /, tls: [{}]}, ");
    assert_eq!(path(&function(&moved).ok().all("Ingress")[0]), "routes.yaml");
}

#[test]
fn a_generator_reads_its_files_in_the_kustomizations_namespace() {
    let root = tempfile::tempdir().unwrap();
    write(root.path(), "kustomization.yaml", "namespace: team\n");
    write(root.path(), "ray/c.yaml", CLUSTER);
    let out =
        plugin(root.path(), "files: [ray/c.yaml], clusters: [{name: old, dashboardPort: 9000}]", "").says(&["RG037"]);
    assert_eq!(
        out.paths(),
        ["demo.team.ray.localhost / Prefix demo-dashboard:8265", "old.team.ray.localhost / Prefix old-dashboard:9000"]
    );
    assert_eq!(
        out.get("AuthorizationPolicy", "old-ray")["spec"]["selector"]["matchLabels"],
        json!({"ray.io/cluster": "old"})
    );
    assert_eq!(out.one("RayCluster")["metadata"]["namespace"], "team");
    plugin(root.path(), "files: [ray], namespace: other", "").fails("RG011", "team");
    plugin(root.path(), "platform: istio, clusters: [{name: old}]", "").fails("RG003", "serviceAccountName");

    let config = access("gen", "files: [ray/c.yaml]");
    let first = run(raygate().current_dir(root.path()), resource_list(&config, &config)).ok();
    assert!(first.stdout.contains("# keep tasks off the head"));
    assert_eq!(run(raygate().current_dir(root.path()), &first.stdout).ok().stdout, first.stdout);
    let patched = resource_list(&CLUSTER.replace("replicas: 2", "replicas: 3"), &config);
    run(raygate().current_dir(root.path()), patched).fails("RG005", "List it once");
}

#[test]
fn a_generator_with_nothing_to_read_points_to_transformers() {
    plugin(Path::new("."), "", "").fails("RG004", "`transformers:`");
    function(&resource_list(&access("x", ""), &access("x", ""))).fails("RG004", "`transformers:`");
}

#[test]
fn files_stay_inside_the_kustomizations_folder() {
    let outer = tempfile::tempdir().unwrap();
    let outside = write(outer.path(), "outside.yaml", CLUSTER);
    let root = outer.path().join("root");
    write(&root, "folder/a.yaml", CLUSTER);
    std::os::unix::fs::symlink(&outside, root.join("folder/link.yaml")).unwrap();
    for name in ["../outside.yaml", outside.to_str().unwrap(), "folder/link.yaml", "folder", ".."] {
        assert_eq!(
            plugin(&root, &format!("files: ['{name}']"), "").fails("RG005", "outside the kustomization").stdout,
            ""
        );
    }
    plugin(&root, "files: [missing.yaml]", "").fails("RG005", "missing.yaml");
}

#[test]
fn render_reads_folders_and_takes_its_configuration_from_them() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "b/c.YML", CLUSTER.trim_end());
    write(folder.path(), "a.json", &yaml(JOB).to_string());
    write(folder.path(), "access.yaml", &access("mine", "namespace: a"));
    for ignored in ["kustomization.yaml", ".git/x.yaml", "README.md"] {
        write(folder.path(), ignored, "resources: [");
    }
    let out = run(raygate().arg("render").arg(folder.path()).arg("-"), SERVICE).says(&[]);
    let kinds: Vec<_> = out
        .objects()
        .iter()
        .map(|object| object["kind"].clone())
        .filter(|kind| kind.to_string().contains("Ray"))
        .collect();
    assert_eq!(kinds, ["RayJob", "RayCluster", "RayService"]);
    assert_eq!(out.all("Ingress")[0]["metadata"]["annotations"]["raygate.fn/generated-by"], "mine");
    run(raygate().args(["render", "missing.yaml"]), "").fails("RG001", "missing.yaml");
    render(&with(CLUSTER, &[("/metadata/annotations", "{config.kubernetes.io/local-config: 'true'}")]), "")
        .says(&["RG016"]);
}

#[test]
fn install_links_where_kustomize_looks_and_replaces_only_links() {
    let home = tempfile::tempdir().unwrap();
    let link = "raygate.fn/v1alpha1/rayaccess/RayAccess";
    for (variable, root) in
        [("KUSTOMIZE_PLUGIN_HOME", ""), ("XDG_CONFIG_HOME", "kustomize/plugin"), ("HOME", ".config/kustomize/plugin")]
    {
        for _ in 0..2 {
            run(raygate().arg("install").env_clear().env(variable, home.path()), "").ok();
        }
        assert_eq!(
            home.path().join(root).join(link).canonicalize().unwrap(),
            Path::new(BINARY).canonicalize().unwrap()
        );
    }
    let own = write(&home.path().join("own"), link, "a script of the user's");
    assert_eq!(run(raygate().args(["install", "--dir"]).arg(home.path().join("own")), "").status, 1);
    assert_eq!(read(own), "a script of the user's");
    assert!(run(raygate().args(["completions", "bash"]), "").ok().stdout.contains("--config"));
}

#[test]
fn a_generator_refuses_a_renaming_that_its_selectors_would_not_follow() {
    let root = tempfile::tempdir().unwrap();
    write(root.path(), "ray.yaml", CLUSTER);
    let config = access("ray-access", "namespace: a, files: [ray.yaml]");
    let generate = |kustomization: &str| {
        write(root.path(), "kustomization.yaml", kustomization);
        let as_function = run(raygate().current_dir(root.path()), resource_list(&config, &config));
        [plugin(root.path(), "namespace: a, files: [ray.yaml]", ""), as_function]
    };
    for kustomization in ["namePrefix: dev-", "nameSuffix: -2\ncomponents: [., missing]"] {
        for out in generate(kustomization) {
            out.fails("RG143", "select no pod");
        }
    }
    let component = repository("kustomization/component");
    for rest in [
        format!("components: [{}]", json!(component)),
        "components: [https://example.com/r//kustomization/name-references?ref=v1]".into(),
    ] {
        for out in generate(&format!("namePrefix: dev-\n{rest}")) {
            out.says(&[]);
        }
    }
}

#[test]
fn the_summary_is_for_a_terminal_and_leaves_the_manifests_alone() {
    let [auto, always] =
        ["auto", "always"].map(|when| audit::command(&format!("render -n a --summary {when}"), CLUSTER).ok());
    assert_eq!((&*auto.stderr, &auto.stdout), ("", &always.stdout));
    for words in [
        "Made 2 AuthorizationPolicies",
        "/ray/a/demo/",
        "In: a/default-editor: every port",
        "In: owner via gateway: dashboard",
    ] {
        assert!(always.stderr.contains(words), "{words}: {}", always.stderr);
    }
    assert!(!always.stderr.contains("stranger") && !always.stderr.contains("plaintext"), "{}", always.stderr);
}
