//! `check` on Kubeflow's own example, and as a validator under real kustomize and kpt.

use crate::sandbox::Sandbox;
use crate::support::audit::*;
use crate::support::*;

#[test]
#[ignore = "needs RAYGATE_TEST_DATA"]
fn kubeflows_example_has_its_five_faults_and_none_after_the_move() {
    let example = read(test_data("kubeflow/raycluster_example.yaml"));
    for flags in ["", "-n kubeflow-user-example-com"] {
        let found = check(&example, flags)
            .has("RG078", "rules[1]")
            .has("RG070", "6379")
            .has("RG081", "no selector")
            .has("RG084", "10002-10011")
            .has("RG087", "dual-stack");
        let spelled = found.0.iter().filter(|r| r["tags"]["code"] == "RG032" || r["tags"]["code"] == "RG083");
        assert_eq!(spelled.count(), 3);
    }
    check(&example, "-n team-a").has("RG086", "team-a").has("RG071", "kubeflow-user-example-com");

    // The steps of docs/guides/migrating.md.
    let cluster = example.split("---\n").find(|document| document.contains("kind: RayCluster")).unwrap();
    let kept = cluster.lines().filter(|line| !line.contains("node-ip-address") && !line.contains("max-worker-port"));
    let moved = render(&kept.collect::<Vec<_>>().join("\n"), "namespace: team-a").says(&[]).stdout;
    check(&moved, "").are(&[]);
    assert_eq!(verdict(&moved, "--from plaintext --to kubeflow-raycluster --port 6379"), "no");
    render(&example, "namespace: team-a").stderr.find("warning RG070").unwrap();
}

const CHECK: &str = "apiVersion: raygate.fn/v1alpha1\nkind: RayAccessCheck\nmetadata:\n  name: check\n";

#[test]
#[ignore = "needs kustomize"]
fn a_kustomize_validator_stops_a_bad_build_and_leaves_a_good_one() {
    let sandbox = Sandbox::new();
    let as_exec = format!("{CHECK}  annotations:\n    config.kubernetes.io/function: 'exec: {{path: {BINARY}}}'\n");
    let good = "resources: [../examples/two-profiles/team-a]\n";
    for config in [CHECK, &as_exec] {
        let build = |kustomization: &str| {
            sandbox.write("outer/check.yaml", config);
            sandbox.write("outer/kustomization.yaml", kustomization);
            sandbox.run("kustomize build --enable-alpha-plugins --enable-exec outer")
        };
        let checked = |layer: &str| build(&format!("{layer}validators: [check.yaml]\n"));
        assert_eq!(checked(good).ok().stdout, build(good).ok().stdout);
        checked("resources: [../examples/base]\n").fails("RG084", "10002-19999");
        checked(&format!("{good}namespace: team-b\n")).fails("RG092", "now in team-b");
        checked(&format!("{good}namePrefix: x-\n")).fails("RG092", "no longer selects");
        checked(&format!("{good}labels: [{{pairs: {{a: b}}, includeSelectors: true}}]\n"))
            .fails("RG092", "no longer selects");
        checked(&format!("{good}namespace: team-b\nnamePrefix: x-\ntransformers: [../kustomization/transformer]\n"))
            .ok();
        build(&format!("{good}transformers: [check.yaml]\n")).one("MisplacedCheck");
    }
}

#[test]
#[ignore = "needs kpt"]
fn a_kpt_validator_judges_what_the_mutator_made() {
    let sandbox = Sandbox::new();
    let (package, render) = ("examples/kpt", "kpt fn render --allow-exec examples/kpt");
    let kptfile = read(sandbox.path("examples/kpt/Kptfile"));
    sandbox.write(
        "examples/kpt/Kptfile",
        &format!("{kptfile}  validators:\n  - exec: raygate check\n  - exec: raygate\n    configPath: check.yaml\n"),
    );
    sandbox.write(
        "examples/kpt/check.yaml",
        &format!("{CHECK}  annotations:\n    config.kubernetes.io/local-config: 'true'\n"),
    );
    sandbox.run(render).ok();
    sandbox.write("examples/kpt/open.yaml", &stream(&[yaml(&policy("open", "rules: [{}]"))]));
    let before = sandbox.files(package);
    let failed = sandbox.run(render);
    assert!(failed.status == 1 && failed.stderr.contains("RG070"), "{}", failed.stderr);
    assert_eq!(sandbox.files(package), before);
}
