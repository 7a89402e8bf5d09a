//! The kpt example under real kpt.

use crate::sandbox::Sandbox;
use crate::support::*;

const PACKAGE: &str = "examples/kpt";

fn render_package(sandbox: &Sandbox) -> Vec<(String, String)> {
    sandbox.run(&format!("kpt fn render --allow-exec {PACKAGE}")).ok();
    sandbox.files(PACKAGE)
}

fn edit(sandbox: &Sandbox, file: &str, from: &str, to: &str) {
    let name = format!("{PACKAGE}/{file}");
    let text = read(sandbox.path(&name));
    assert!(text.contains(from));
    sandbox.write(&name, &text.replace(from, to));
}

#[test]
#[ignore = "needs kpt"]
fn rendering_twice_changes_nothing_and_keeps_comments() {
    let sandbox = Sandbox::new();
    let source = sandbox.files(PACKAGE);
    let first = render_package(&sandbox);
    assert_eq!(render_package(&sandbox), first);
    for (name, text) in source {
        let rendered = &first.iter().find(|(other, _)| *other == name).unwrap().1;
        for comment in text.lines().filter_map(|line| Some(&line[line.find("# ")?..])) {
            assert!(rendered.contains(comment), "{name} lost {comment}");
        }
    }
    let stored: Vec<_> = first.iter().flat_map(|(_, text)| documents(text)).collect();
    let expected = render(CLUSTER, "namespace: team-a").objects();
    assert!(expected.iter().all(|object| stored.contains(object)) && stored.len() == expected.len() + 2);
}

#[test]
#[ignore = "needs kpt"]
fn a_changed_package_equals_one_rendered_from_clean() {
    let namespace = "namespace: team-a #";
    let steps = [
        "namespace: team-b #",
        "profiles: {names: [a, b, c]} #",
        "profiles: {names: [b]} #",
        "platform: none\n  ingress: {enabled: false} #",
    ];
    let sandbox = Sandbox::new();
    render_package(&sandbox);
    for (from, to) in [namespace].into_iter().chain(steps).zip(steps) {
        edit(&sandbox, "ray-access.yaml", from, to);
        let clean = Sandbox::new();
        edit(&clean, "ray-access.yaml", namespace, to);
        let files = render_package(&sandbox);
        // kpt itself orders the keys of a file after its earlier version.
        let meaning = |files: &[(String, String)]| {
            files.iter().map(|(name, text)| (name.clone(), documents(text))).collect::<Vec<_>>()
        };
        assert_eq!(meaning(&files), meaning(&render_package(&clean)), "{to}");
        assert_eq!(render_package(&sandbox), files, "{to}");
        let template = read(sandbox.path(&format!("{PACKAGE}/raycluster.yaml")));
        assert_eq!(template.contains("local-config: \"true\""), to.starts_with("profiles"));
    }
    assert_eq!(read(sandbox.path(&format!("{PACKAGE}/raycluster.yaml"))), CLUSTER);
}

#[test]
#[ignore = "needs kpt"]
fn a_failure_shows_its_result_and_leaves_the_package_alone() {
    let sandbox = Sandbox::new();
    edit(&sandbox, "ray-access.yaml", "namespace: team-a", "platform: istio");
    let before = sandbox.files(PACKAGE);
    let out = sandbox.run(&format!("kpt fn render --allow-exec {PACKAGE}"));
    assert!(out.status != 0 && out.stderr.contains("[error]") && out.stderr.contains("RG059"), "{out:?}");
    assert_eq!(sandbox.files(PACKAGE), before);
}

#[test]
#[ignore = "needs kpt"]
fn eval_takes_dotted_keys_and_profiles_in_a_list() {
    let sandbox = Sandbox::new();
    sandbox.write("p/sub/Kptfile", "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata:\n  name: sub\n");
    sandbox.write("p/sub/ray.yaml", CLUSTER);
    sandbox.write("p/profiles.yaml", "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: kubeflow.org/v1, kind: Profile, metadata: {name: a}}\nmetadata: {name: profiles}\n");
    sandbox
        .run("kpt fn eval p --exec raygate -- profiles.fromInput=true ingress.host={name}.{namespace}.example.com")
        .ok();
    assert_eq!(
        yaml(&read(sandbox.path("p/sub/a_ingress_demo-ray.yaml")))["spec"]["rules"][0]["host"],
        "demo.a.example.com"
    );
}

#[test]
#[ignore = "needs kpt"]
fn objects_land_in_their_workloads_subpackage() {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("{PACKAGE}/sub/Kptfile"), "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata:\n  name: sub\n");
    sandbox.write(&format!("{PACKAGE}/sub/job.yaml"), JOB);
    let first = (render_package(&sandbox), sandbox.files(&format!("{PACKAGE}/sub")));
    assert!(first.1.iter().any(|(name, _)| name == "team-a_authorizationpolicy_train-job-ray.yaml"), "{:?}", first.1);
    assert_eq!((render_package(&sandbox), sandbox.files(&format!("{PACKAGE}/sub"))), first);
}

#[test]
#[ignore = "needs kpt"]
fn init_puts_raygate_into_a_packages_pipeline() {
    let sandbox = Sandbox::new();
    sandbox.write("package/ray.yaml", CLUSTER);
    sandbox.run("kpt pkg init package").ok();
    sandbox.run("raygate init package -n team-a").ok();
    sandbox.run("kpt fn render --allow-exec package").ok();
    assert!(sandbox.run("raygate explain package").ok().stdout.contains("<kubeflow>/ray/team-a/demo/"));
    assert_eq!(sandbox.run("raygate check package").ok().stdout, "0 errors, 0 warnings\n");
    assert!(!sandbox.path("package/kustomization.yaml").exists());
}
