//! `raygate init`.

use std::path::Path;

use serde_json::json;

use crate::support::audit::verdict;
use crate::support::*;

fn init(folder: &Path, flags: &str) -> Out {
    run(raygate().arg("init").args(flags.split_whitespace()).current_dir(folder), "")
}

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        write(folder.path(), name, text);
    }
    folder
}

#[test]
fn a_plain_folder_gets_the_defaults_and_a_kustomization() {
    let folder = folder_with(&[("on: 1.yaml", CLUSTER), ("jobs/job.yml", JOB), ("values.yaml", "image: x\n")]);
    init(folder.path(), "-n no").ok();
    let kustomization = yaml(&read(folder.path().join("kustomization.yaml")));
    assert_eq!(kustomization["resources"], json!(["jobs/job.yml", "on: 1.yaml"]));
    assert_eq!(
        (&kustomization["namespace"], &kustomization["transformers"]),
        (&json!("no"), &json!(["ray-access.yaml"]))
    );
    let config = read(folder.path().join("ray-access.yaml"));
    assert!(config.contains("RayJob train, RayCluster demo"), "{config}");
    assert_eq!(render_with(CLUSTER, &config).ok().stdout, render(CLUSTER, "").stdout);
}

#[test]
fn whatever_the_flags_it_renders_closed_and_so_do_its_commented_settings() {
    let login = "--controller nginx --auth-url https://login.example.com/auth --host {name}.{namespace}.example.com";
    let cluster = with(CLUSTER, &[("/metadata/namespace", "a")]);
    for (platform, flags, ingresses) in
        [("kubeflow", "--strict", 1), ("kubeflow", login, 0), ("istio", "", 0), ("none", "", 0), ("none", login, 1)]
    {
        let folder = folder_with(&[("ray.yaml", CLUSTER), ("job.yaml", JOB)]);
        if platform == "none" {
            assert!(init(folder.path(), "--platform none").stderr.contains("Add --operator"));
        }
        let operator = if platform == "none" { "--operator ray-system/kuberay-operator" } else { "" };
        init(folder.path(), &format!("--platform {platform} {flags} {operator}")).ok();
        let config = read(folder.path().join("ray-access.yaml"));
        let out = render_with(&cluster, &config).ok();
        assert_eq!(out.all("Ingress").len(), ingresses, "{config}");
        if platform != "none" {
            let question = format!("--platform {platform} --from b/default-editor --to demo --port 8265");
            assert_eq!(verdict(&out.stdout, &question), "no");
        }
        if ingresses == 0 {
            let switched_on = config.replace("enabled: false", "").replace(" # ", " ");
            assert_eq!(render_with(&cluster, &switched_on).ok().all("Ingress").len(), 1, "{switched_on}");
        }
    }
}

#[test]
fn outside_kubeflow_the_controller_is_that_of_the_folder() {
    let ingress =
        "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: x}, spec: {ingressClassName: traefik}}";
    let folder = folder_with(&[("ray.yaml", CLUSTER), ("ingress.yaml", ingress)]);
    init(folder.path(), "--platform none").ok();
    assert_eq!(yaml(&read(folder.path().join("ray-access.yaml")))["spec"]["ingress"]["controller"], "traefik");
}

#[test]
fn an_overlay_keeps_its_kustomization_and_is_told_the_lines() {
    let folder = folder_with(&[("kustomization.yml", "resources: [../base]\n")]);
    assert!(init(folder.path(), "").ok().stdout.contains("transformers:\n- ray-access.yaml\n"));
    assert_eq!(read(folder.path().join("kustomization.yml")), "resources: [../base]\n");
    assert_eq!(files_in(folder.path()).len(), 2);
}

#[test]
fn a_refusal_writes_nothing() {
    for (files, flags, words) in [
        (&[("ray.yaml", CLUSTER), ("ray-access.yaml", "# mine\n")][..], "", "overwrites nothing"),
        (&[("ray.yaml", CLUSTER), ("other.yaml", &access("x", ""))], "", "holds a RayAccess already"),
        (&[("tools.yaml", TOOLS)], "", "no Ray workload"),
        (&[("ray.yaml", &CLUSTER.replace("kind: RayCluster", "kind: raycluster"))], "", "RG016"),
        (&[("ray.yaml", "a: [")], "", "RG001"),
        (&[("ray.yaml", CLUSTER)], "--host https://x", "RG051"),
        (&[("base/ray.yaml", CLUSTER), ("base/kustomization.yaml", "")], "", "in the overlay"),
    ] {
        let folder = folder_with(files);
        let before = files_in(folder.path());
        let out = init(folder.path(), flags);
        assert!(out.status == 1 && out.stderr.contains(words), "{words}: {out:?}");
        assert_eq!(files_in(folder.path()), before);
        files.iter().for_each(|(name, text)| assert_eq!(read(folder.path().join(name)), *text));
    }
}

#[test]
fn init_keeps_a_mutator_that_a_kptfile_lists_twice() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "ray.yaml", CLUSTER);
    let package = "apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata: {name: p}\npipeline:\n  mutators:\n  - exec: a\n  - exec: b\n  - exec: a\n";
    let kptfile = write(folder.path(), "Kptfile", package);
    run(raygate().args(["init", "-n", "a"]).arg(folder.path()), "").ok();
    let written = yaml(&read(kptfile));
    let programs: Vec<_> = each(&written["pipeline"]["mutators"]).map(|it| it["exec"].as_str().unwrap()).collect();
    assert_eq!(programs, ["a", "b", "a", "raygate"]);
}
