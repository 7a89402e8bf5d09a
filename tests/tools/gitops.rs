//! raygate under Helm, Flux and pre-commit. None of them is given a cluster.

use crate::sandbox::Sandbox;
use crate::support::audit::verdict;
use crate::support::*;

#[track_caller]
fn assert_open_to_its_profile_alone(manifests: &str) {
    for (from, wanted) in [("team-a/default-editor", "yes"), ("team-b/default-editor", "no")] {
        assert_eq!(verdict(manifests, &format!("--from {from} --to demo --port 8265")), wanted);
    }
}

#[test]
#[ignore = "needs Helm 4"]
fn helm_4_runs_the_plugin_on_a_chart() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("helm plugin install {}", repository("helm-plugin").display())).ok();
    let template = "helm template demo examples/helm -n team-a";
    let post_rendered = |flags: &str| sandbox.run(&format!("{template} --post-renderer raygate{flags}"));

    let out = post_rendered("").ok();
    assert_open_to_its_profile_alone(&out.stdout);
    let direct = run(raygate().arg("render"), sandbox.run(template).ok().stdout).ok().objects();
    assert!(out.objects().len() == direct.len() && out.objects().iter().all(|object| direct.contains(object)));

    let warned = post_rendered(" --set access.access.allowAnyNamespace=true,access.access.principals={*/sa/x}").ok();
    assert!(warned.one("RayCluster")["metadata"]["annotations"]["raygate.fn/warnings"].to_string().contains("RG021"));
    let refused = post_rendered(" --set access.platform=istio");
    assert!(refused.status != 0 && refused.stdout.is_empty(), "{refused:?}");
}

#[test]
#[ignore = "needs Helm 3, as helm3"]
fn helm_3_runs_the_binary_on_a_chart() {
    let sandbox = Sandbox::new();
    let template = "helm3 template demo examples/helm -n team-a --post-renderer raygate --post-renderer-args render";
    assert_open_to_its_profile_alone(&sandbox.run(template).ok().stdout);
    let refused = sandbox.run(&format!("{template} --set access.platform=istio"));
    assert!(refused.status != 0 && refused.stderr.contains("RG059"), "{refused:?}");
}

#[test]
#[ignore = "needs flux and kustomize"]
fn the_substitution_of_flux_changes_nothing_in_any_example() {
    let sandbox = Sandbox::new();
    let spec =
        "{interval: 1h, prune: true, sourceRef: {kind: GitRepository, name: x}, postBuild: {substitute: {v: seen}}}";
    let header = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: ray}";
    sandbox.write("flux.yaml", &format!("{header}\nspec: {spec}\n"));
    for name in kustomize_examples() {
        let rendered = sandbox.build(&format!("examples/{name}")).ok();
        sandbox.write("rendered/ray.yaml", &rendered.stdout);
        sandbox.write("rendered/probe.yaml", "{apiVersion: v1, kind: Probe, metadata: {name: p}, data: {v: '${v}'}}\n");
        let built =
            sandbox.run("flux build kustomization ray --dry-run --path rendered --kustomization-file flux.yaml").ok();
        assert_eq!(built.one("Probe")["data"]["v"], "seen");
        // Flux adds labels of its own.
        let parts = |object: &serde_json::Value| [object["spec"].clone(), object["metadata"]["annotations"].clone()];
        let after: Vec<_> = built.objects().iter().map(parts).collect();
        for object in rendered.objects() {
            assert!(after.contains(&parts(&object)), "{name}: {object}\n{}", built.stdout);
        }
    }
}

#[test]
#[ignore = "needs pre-commit and git"]
fn the_hook_refuses_a_commit_that_opens_ray() {
    let sandbox = Sandbox::new();
    sandbox.write("hooks/.pre-commit-hooks.yaml", &read(repository(".pre-commit-hooks.yaml")));
    for line in ["init -q", "add .", "-c user.name=test -c user.email=test@example.com commit -qm hooks"] {
        sandbox.run(&format!("git -C hooks {line}")).ok();
    }
    let revision = sandbox.run("git -C hooks rev-parse HEAD").ok().stdout;
    let hook = "{id: raygate-check-system, args: [rendered]}";
    sandbox.write(
        ".pre-commit-config.yaml",
        &format!("repos: [{{repo: hooks, rev: '{}', hooks: [{hook}]}}]", revision.trim()),
    );
    sandbox.run("git init -q").ok();
    let commit = |name: &str, text: &str| {
        sandbox.write(name, text);
        sandbox.run(&format!("git add .pre-commit-config.yaml {name}")).ok();
        sandbox.run("pre-commit run")
    };
    assert!(commit("rendered/ray.yaml", &render_a(CLUSTER, "").ok().stdout).ok().stdout.contains("Passed"));
    let refused = commit("rendered/open.yaml", &audit::policy("open", "rules: [{}]"));
    assert!(refused.status == 1 && refused.stdout.contains("RG070"), "{refused:?}");
}

#[test]
#[ignore = "needs kustomize"]
fn what_init_writes_builds() {
    let sandbox = Sandbox::new();
    sandbox.write("new/ray.yaml", CLUSTER);
    sandbox.run("raygate init new -n team-a").ok();
    assert_open_to_its_profile_alone(&sandbox.build("new").ok().stdout);
}

#[test]
#[ignore = "needs Python's jsonschema, and the SARIF schema that .ci/install fetches"]
fn sarif_is_valid_under_its_schema() {
    let (sandbox, tools) = (Sandbox::new(), std::env::var("RAYGATE_TOOLS").expect("source .ci/tools first"));
    let open = joined(&[CLUSTER, &audit::policy("open", "rules: [{}]")]);
    sandbox.write("open/é 1.yaml", &open);
    sandbox.write("broken.yaml", "a: [");
    let from_file = |path: &str| sandbox.run(&format!("raygate check -o sarif {path}")).stdout;
    let piped = |input: &str| audit::command("check -o sarif", input).stdout;
    let validate = |log: &str| {
        sandbox.write("log.json", log);
        sandbox.run(&format!("jsonschema --instance log.json {tools}/gitops/sarif.json"))
    };
    for log in
        [from_file("open"), from_file("broken.yaml"), piped(&open), piped(""), piped(&render_a(CLUSTER, "").stdout)]
    {
        validate(&log).ok();
    }
    assert_eq!(validate(&piped(&open).replace("\"error\"", "\"fatal\"")).status, 1);
}

/// Argo CD sets the namespace with `kustomize edit`, and builds with the options of its ConfigMap.
#[test]
#[ignore = "needs kustomize"]
fn the_manuals_application_set_builds_for_each_profile_as_argo_cd_would() {
    let blocks = manual::blocks("docs/guides/gitops.md");
    let block = |word| yaml(&blocks.iter().find(|block| block.text.contains(word)).unwrap().text);
    let (set, settings) = (block("kind: ApplicationSet"), block("kustomize.buildOptions"));
    let (source, options) = (&set["spec"]["template"]["spec"]["source"], &settings["data"]["kustomize.buildOptions"]);
    let wave = "argocd.argoproj.io/sync-wave";
    let sandbox = Sandbox::new();
    sandbox.write("ray.yaml", &with(CLUSTER, &[("/metadata/annotations", &format!("{{{wave}: '1'}}"))]));
    sandbox.write("access.yaml", &stream(&[block("ignore-healthcheck")]));
    sandbox.write("kustomization.yaml", "resources: [ray.yaml]\ntransformers: [access.yaml]\n");

    let profiles = each(&set["spec"]["generators"][0]["list"]["elements"]).map(|it| it["profile"].as_str().unwrap());
    let profiles: Vec<_> = profiles.collect();
    assert_eq!(profiles.len(), 2);
    for own in &profiles {
        let namespace = source["kustomize"]["namespace"].as_str().unwrap().replace("{{.profile}}", own);
        sandbox.run(&format!("kustomize edit set namespace -- {namespace}")).ok();
        let out = sandbox.run(&format!("kustomize build . {}", options.as_str().unwrap())).ok();
        assert!(out.one("VirtualService").to_string().contains(&format!("/ray/{own}/demo/")));
        for caller in &profiles {
            let answer = verdict(&out.stdout, &format!("--from {caller}/default-editor --to demo --port 8265"));
            assert_eq!(answer == "yes", caller == own);
        }
        // The policy comes in an earlier wave than the pods, and no wave waits for the Ingress's address.
        let late = out.objects().into_iter().filter(|object| object["metadata"]["annotations"][wave] == "1");
        assert_eq!(late.map(|object| object["kind"].clone()).collect::<Vec<_>>(), ["Ingress", "RayCluster"]);
        assert_eq!(out.one("Ingress")["metadata"]["annotations"]["argocd.argoproj.io/ignore-healthcheck"], "true");
    }
}
