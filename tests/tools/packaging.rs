//! raygate as users get it: from the packaged crate, from a git URL, and as a container.

use std::path::Path;
use std::process::Command;

use crate::sandbox::Sandbox;
use crate::support::*;

fn expected() -> String {
    read(expected_output("two-profiles"))
}

#[test]
#[ignore = "needs kustomize, git and some minutes"]
fn installed_from_the_crate_or_from_git_it_runs_the_main_job() {
    let sandbox = Sandbox::new();
    // Shared by both installs and kept between runs, so that the dependencies are built once.
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("install");
    let cargo = |folder: &Path, arguments: &str| {
        run(
            Command::new(env!("CARGO")).args(arguments.split(' ')).env("CARGO_TARGET_DIR", &target).current_dir(folder),
            "",
        )
        .ok()
    };
    let name = format!("raygate-{}", env!("CARGO_PKG_VERSION"));
    cargo(&repository(""), "package --locked --allow-dirty --no-verify");
    sandbox.run(&format!("tar -xzf {}/package/{name}.crate", target.display())).ok();

    for (root, source) in
        [("crate", format!("--path {name}")), ("git", format!("--git file://{}", repository("").display()))]
    {
        cargo(&sandbox.path(""), &format!("install --locked --debug --root {root} {source}"));
        let binaries = sandbox.path(root).join("bin");
        assert!(sandbox.run_with(&binaries, "raygate install").ok().stdout.contains(binaries.to_str().unwrap()));
        assert_eq!(
            sandbox.run_with(&binaries, "kustomize build --enable-alpha-plugins examples/two-profiles").ok().stdout,
            expected()
        );
    }
}

#[test]
#[ignore = "needs Docker, kustomize and kpt"]
fn the_container_runs_under_kustomize_and_kpt() {
    let image = format!("localhost/raygate:test-{}", std::process::id());
    run(Command::new("bash").arg(repository("functions/ray-access/build-image")).args([&image, "dev"]), "").ok();
    let sandbox = Sandbox::new();
    std::fs::remove_dir_all(sandbox.path("plugins")).unwrap();
    let config = read(sandbox.path("kustomization/transformer/ray-access.yaml"));
    let container =
        format!("{config}  annotations:\n    config.kubernetes.io/function: 'container: {{image: \"{image}\"}}'\n");
    sandbox.write("kustomization/transformer/ray-access.yaml", &container);
    let built = sandbox.build("examples/two-profiles");
    let evaluated =
        sandbox.run(&format!("kpt fn eval examples/base --image {image} --image-pull-policy never -- namespace=a"));
    sandbox.run(&format!("docker image rm {image}")).ok();

    assert_eq!(built.ok().stdout, expected());
    evaluated.ok();
    assert!(sandbox.path("examples/base/a_authorizationpolicy_demo-ray.yaml").exists());
}
