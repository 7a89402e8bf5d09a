//! The examples and the `kustomization` folders under real kustomize and kubectl.

use crate::sandbox::Sandbox;
use crate::support::istio::*;
use crate::support::kuberay::pods;
use crate::support::*;

#[test]
#[ignore = "needs kustomize and kubectl"]
fn every_example_renders_its_expected_output() {
    let sandbox = Sandbox::new();
    let examples = kustomize_examples();
    assert!(examples.len() >= 16);
    for name in examples {
        let out = sandbox.build(&format!("examples/{name}")).ok();
        let expected = expected_output(&name);
        if std::env::var_os("RAYGATE_UPDATE").is_some() {
            write(expected.parent().unwrap(), "output.yaml", &out.stdout);
        }
        assert!(out.stdout == read(expected), "{name} changed. If that is meant, run this with RAYGATE_UPDATE=1");
        assert_eq!(
            sandbox.run(&format!("kubectl kustomize --enable-alpha-plugins examples/{name}")).ok().objects(),
            out.objects()
        );
        assert_eq!(
            out.stdout.contains("raygate.fn/warnings"),
            ["any-namespace", "generator"].contains(&&*name),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs kustomize"]
fn profiles_that_share_a_base_do_not_reach_each_other() {
    let sandbox = Sandbox::new();
    for example in ["two-profiles", "three-profiles"] {
        let out = sandbox.build(&format!("examples/{example}")).ok();
        assert!(out.objects().iter().all(|object| object["metadata"]["namespace"].is_string()));
        let head = pods(&out.all("RayCluster")[0]).remove(0);
        for (own, other) in [("team-a", "team-b"), ("team-b", "team-a")] {
            assert_eq!(Mesh::plain(&out, own).open_ports(&head, &format!("{own}/default-editor")), RAY_PORTS);
            assert!(Mesh::kubeflow(&out, own).open_ports(&head, &format!("{other}/default-editor")).is_empty());
            assert!(out.paths().contains(&format!("demo.{own}.ray.localhost / Prefix demo-dashboard:8265")));
        }
    }
    assert!(
        sandbox
            .build("examples/any-namespace")
            .ok()
            .objects()
            .iter()
            .all(|object| object["metadata"]["namespace"].is_null())
    );
}

#[test]
#[ignore = "needs kustomize"]
fn the_exec_form_renders_what_the_plugin_does() {
    let sandbox = Sandbox::new();
    let exec =
        format!("  name: ray-access\n  annotations:\n    config.kubernetes.io/function: 'exec: {{path: {BINARY}}}'\n");
    let configs = files_in(&sandbox.path("examples")).into_iter().map(|folder| folder.join("ray-access.yaml"));
    for path in configs.chain([sandbox.path("kustomization/transformer/ray-access.yaml")]).filter(|path| path.exists())
    {
        // Only a plugin is told which kustomization calls it.
        let text =
            read(&path).replace("  name: ray-access\n", &exec).replace("  files:", "  namespace: team-a\n  files:");
        std::fs::write(path, text).unwrap();
    }
    std::fs::remove_dir_all(sandbox.path("plugins")).unwrap();
    let bare = |mut objects: Vec<serde_json::Value>| {
        for annotations in objects.iter_mut().filter_map(|object| object["metadata"]["annotations"].as_object_mut()) {
            annotations.retain(|key, _| key != "raygate.fn/warnings" && key != "raygate.fn/inserted");
        }
        objects
    };
    for name in kustomize_examples() {
        let out = sandbox.run(&format!("kustomize build --enable-alpha-plugins --enable-exec examples/{name}")).ok();
        assert_eq!(bare(out.objects()), bare(documents(&read(expected_output(&name)))), "{name}");
        assert_eq!(out.stderr.contains("warning RG"), ["any-namespace", "generator"].contains(&&*name), "{name}");
    }
}

#[test]
#[ignore = "needs kustomize"]
fn a_failure_stops_the_build_and_shows_why() {
    let sandbox = Sandbox::new();
    sandbox.write("x/access.yaml", &access("x", "platform: istio"));
    for (field, code) in [("transformers", "RG059"), ("generators", "RG004")] {
        sandbox.write("x/kustomization.yaml", &format!("resources: [../examples/base]\n{field}: [access.yaml]\n"));
        let out = sandbox.build("x");
        assert!(out.status != 0 && out.stdout.is_empty() && out.stderr.contains(code), "{out:?}");
    }
}

/// Every selector finds its pods, every backend exists, and the node address names the headless Service.
#[track_caller]
fn assert_coherent(out: &Out, prefix: &str, kinds: &[&str]) {
    let mine = |kind: &str| {
        out.all(kind)
            .into_iter()
            .filter(|object| object["metadata"]["name"].as_str().unwrap().starts_with(prefix))
            .collect::<Vec<_>>()
    };
    let pods: Vec<_> = kinds.iter().flat_map(|kind| pods(&mine(kind)[0])).collect();
    for (kind, pointer) in [
        ("AuthorizationPolicy", "/spec/selector/matchLabels"),
        ("Service", "/spec/selector"),
        ("EnvoyFilter", "/spec/workloadSelector/labels"),
    ] {
        for object in mine(kind) {
            assert!(pods.iter().any(|pod| pod.matches(object.pointer(pointer).unwrap())), "{object}");
        }
    }
    for pod in &pods {
        assert!(
            mine("Service").iter().any(|it| it["spec"]["clusterIP"] == "None" && pod.matches(&it["spec"]["selector"]))
        );
        assert!(Mesh::plain(out, "a").admits(pod, call(&format!("a/{}", pod.account()), 6380)));
        assert!(!Mesh::plain(out, "a").admits(pod, call("b/default-editor", 6380)));
    }
    for (kind, pointer) in [
        ("Ingress", "/spec/rules/0/http/paths/0/backend/service/name"),
        ("VirtualService", "/spec/http/1/route/0/destination/host"),
        ("HTTPRoute", "/spec/rules/0/backendRefs/0/name"),
    ] {
        for route in mine(kind) {
            let backend = route.pointer(pointer).unwrap().as_str().unwrap();
            assert!(backend.starts_with(prefix) && out.get("Service", backend).is_object());
        }
    }
}

#[test]
#[ignore = "needs kustomize"]
fn selectors_and_backends_survive_an_outer_prefix() {
    let sandbox = Sandbox::new();
    let istio = "platform: istio, access: {operator: o/o, isolation: strict}, httpRoute: {parentRefs: [{name: g}]}, \
                 ingress: {enabled: false, auth: {mode: none}, source: {serviceAccount: g/g}}";
    sandbox.write(
        "component/kustomization.yaml",
        "resources: [../examples/base]\ncomponents: [../kustomization/component]\n",
    );
    for (name, spec) in [("kubeflow", "namespace: a"), ("istio", istio)] {
        sandbox.write(&format!("{name}/access.yaml"), &access("x", spec));
        sandbox.write(&format!("{name}/ray.yaml"), &joined(&[CLUSTER, JOB]));
        sandbox.write(
            &format!("{name}/kustomization.yaml"),
            "resources: [ray.yaml]\ntransformers: [access.yaml]\ncomponents: [../kustomization/name-references]\n",
        );
    }
    for (base, kinds) in [
        ("component", &["RayCluster"][..]),
        ("kubeflow", &["RayCluster", "RayJob"]),
        ("istio", &["RayCluster", "RayJob"]),
    ] {
        for prefix in ["one-", "two-"] {
            sandbox.write(
                &format!("{prefix}/kustomization.yaml"),
                &format!("namespace: a\nnamePrefix: {prefix}\nnameSuffix: -s\nresources: [../{base}]\n"),
            );
        }
        sandbox.write("both/kustomization.yaml", "resources: [../one-, ../two-]\n");
        let out = sandbox.build("both").ok();
        assert_coherent(&out, "one-", kinds);
        assert_coherent(&out, "two-", kinds);
    }
}

#[test]
#[ignore = "needs kustomize"]
fn running_again_in_the_overlay_mends_hosts_names_and_labels() {
    let sandbox = Sandbox::new();
    let overlay = |base: &str, namespace: &str| {
        let layer = "namePrefix: p-\nlabels: [{pairs: {team: x}, includeSelectors: true}]\ntransformers: [../kustomization/transformer]";
        sandbox.write("x/kustomization.yaml", &format!("namespace: {namespace}\nresources: [../{base}]\n{layer}\n"));
        sandbox.build("x").ok()
    };
    let clean = overlay("examples/base", "a");
    assert_coherent(&clean, "p-", &["RayCluster"]);
    assert_eq!(clean.paths(), ["p-demo.a.ray.localhost / Prefix p-demo-dashboard:8265"]);
    sandbox.write("same/access.yaml", &access("ray-access", "namespace: a"));
    sandbox.write("same/kustomization.yaml", "resources: [../examples/base]\ntransformers: [access.yaml]\n");
    for base in ["examples/any-namespace", "examples/two-profiles/team-b", "examples/nginx", "same"] {
        assert_eq!(overlay(base, "a").stdout, clean.stdout, "{base}");
    }
}

#[test]
#[ignore = "needs kustomize"]
fn a_generator_under_a_prefix_builds_only_with_the_name_references() {
    let sandbox = Sandbox::new();
    sandbox.write("prefixed/ray.yaml", CLUSTER);
    sandbox.write("prefixed/access.yaml", &access("ray-access", "files: [ray.yaml]"));
    let kustomization = "namespace: a\nnamePrefix: dev-\ngenerators: [access.yaml]\n";
    sandbox.write("prefixed/kustomization.yaml", kustomization);
    assert!(sandbox.build("prefixed").stderr.contains("RG143"));
    sandbox.write(
        "prefixed/kustomization.yaml",
        &format!("{kustomization}components: [../kustomization/name-references]\n"),
    );
    let policy = sandbox.build("prefixed").ok().get("AuthorizationPolicy", "dev-demo-ray");
    assert_eq!(policy["spec"]["selector"]["matchLabels"]["ray.io/cluster"], "dev-demo");
}

#[test]
#[ignore = "needs kustomize"]
fn an_overlay_does_not_part_a_route_from_its_login_unnoticed() {
    let sandbox = Sandbox::new();
    let renamed =
        "namePrefix: p-\nresources: [../examples/envoy-gateway]\ncomponents: [../kustomization/name-references]\n";
    sandbox.write("renamed/kustomization.yaml", renamed);
    let out = sandbox.build("renamed").ok();
    let ask = |from| crate::support::audit::verdict(&out.stdout, &format!("--from {from} --to p-demo --port 8265"));
    assert_eq!(["anonymous", "ana@example.com --group team-a"].map(ask), ["no", "yes"]);

    sandbox.write("moved/kustomization.yaml", "namespace: team-a\nresources: [../examples/istio-gateway]\n");
    crate::support::audit::check(&sandbox.build("moved").ok().stdout, "").has("RG059", "no login");
}
