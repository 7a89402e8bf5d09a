//! raygate as users get it: from the packaged crate, from a git URL, and as a container.

use std::path::Path;
use std::process::Command;

use crate::sandbox::{Sandbox, engine};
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
#[ignore = "needs Docker or podman, kustomize and kpt"]
fn the_container_gives_what_the_plugin_gives() {
    let (folder, name) = (tempfile::tempdir().unwrap(), format!("raygate-{}", env!("CARGO_PKG_VERSION")));
    run(Command::new(repository("release")).arg(folder.path()), "").ok();
    let sums = run(Command::new("sha256sum").args(["--check", "SHA256SUMS"]).current_dir(&folder), "").ok().stdout;
    assert_eq!(sums.lines().filter(|line| line.starts_with(&name)).count(), 5, "{sums}");
    let binary = folder.path().join(format!("{name}-linux-{}", std::env::consts::ARCH));
    assert_eq!(
        run(Command::new(binary).args(["render", "-n", "a"]), CLUSTER).ok().stdout,
        run(raygate().args(["render", "-n", "a"]), CLUSTER).stdout
    );
    let versioned = format!("raygate:{}", env!("CARGO_PKG_VERSION"));
    let for_kpt = format!("localhost/{versioned}");
    let sandbox = Sandbox::new();
    let from_plugin = sandbox.build("examples/two-profiles").ok().stdout;
    std::fs::remove_dir_all(sandbox.path("plugins")).unwrap();
    if engine() != "docker" {
        // kustomize calls no other name.
        sandbox.write("bin/docker", &format!("#!/bin/sh\nexec {} \"$@\"\n", engine()));
        sandbox.run("chmod +x bin/docker").ok();
    }

    let images = yaml(&sandbox.run(&format!("docker image inspect raygate:latest {versioned} {for_kpt}")).ok().stdout);
    assert!(each(&images).all(|image| image["Id"] == images[0]["Id"]), "{images}");
    assert!(images[0]["Size"].as_u64().unwrap() < 20_000_000, "{}", images[0]["Size"]);
    assert_eq!(images[0]["Config"]["User"], "65534:65534");
    // The binary and the password file. With no loader beside it, the binary runs only if it is static.
    assert_eq!(each(&images[0]["RootFS"]["Layers"]).count(), 2);
    let metadata = yaml(&read(repository("functions/ray-access/metadata.yaml")));
    assert_eq!([&metadata["image"], &metadata["license"]], ["raygate", env!("CARGO_PKG_LICENSE")]);

    let config = read(sandbox.path("kustomization/transformer/ray-access.yaml"));
    let config = format!(
        "{config}  annotations:\n    config.kubernetes.io/function: 'container: {{image: \"raygate:latest\"}}'\n"
    );
    sandbox.write("kustomization/transformer/ray-access.yaml", &config);
    assert_eq!(sandbox.build("examples/two-profiles").ok().stdout, from_plugin);
    sandbox.write("kustomization/transformer/ray-access.yaml", &format!("{config}spec: {{platform: istio}}\n"));
    let refused = sandbox.build("examples/two-profiles");
    assert!(refused.status != 0 && refused.stdout.is_empty() && refused.stderr.contains("RG059"), "{refused:?}");

    sandbox.write("evaluated/raycluster.yaml", CLUSTER);
    sandbox.run(&format!("kpt fn eval evaluated --image {for_kpt} --image-pull-policy never -- namespace=team-a")).ok();
    let kptfile = read(sandbox.path("examples/kpt/Kptfile"));
    sandbox.write("examples/kpt/Kptfile", &kptfile.replace("exec: raygate", &format!("image: {for_kpt}")));
    sandbox.run("kpt fn render examples/kpt --image-pull-policy never").ok();

    let plugin = in_order(documents(&from_plugin));
    for package in ["evaluated", "examples/kpt"] {
        // kpt names the configuration of `eval` itself.
        let files = sandbox.files(package).into_iter().map(|(_, text)| text.replace("function-input", "ray-access"));
        assert_eq!(in_order(files.flat_map(|text| documents(&text)).collect()), plugin, "{package}");
    }
}

/// The objects in `team-a`, without the record of edits, which tells whether kustomize or raygate set the namespace.
fn in_order(mut objects: Vec<serde_json::Value>) -> Vec<serde_json::Value> {
    objects.retain(|object| object["metadata"]["namespace"] == "team-a");
    objects.sort_by_key(|object| format!("{} {}", object["kind"], object["metadata"]["name"]));
    for annotations in objects.iter_mut().filter_map(|object| object["metadata"]["annotations"].as_object_mut()) {
        annotations.remove("raygate.fn/inserted");
    }
    assert!(objects.iter().any(|object| object["kind"] == "AuthorizationPolicy"));
    objects
}
