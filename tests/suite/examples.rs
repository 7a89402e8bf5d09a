//! Each example against its expected output, without kustomize. `tests/tools` builds them with it, and updates that.

use std::path::Path;

use serde_json::Value;

use crate::support::*;

/// What kustomize would make of `folder`, for the few fields that the examples use.
fn build(folder: &Path) -> Vec<Value> {
    let kustomization = yaml(&read(folder.join("kustomization.yaml")));
    let load = |key: &str| -> Vec<Value> {
        let paths = each(&kustomization[key]).map(|name| folder.join(name.as_str().unwrap()));
        paths.flat_map(|path| if path.is_dir() { build(&path) } else { documents(&read(path)) }).collect()
    };
    let (mut objects, namespace) = (load("resources"), &kustomization["namespace"]);
    for patch in each(&kustomization["patches"]) {
        let target = objects.iter_mut().find(|object| object["kind"] == patch["target"]["kind"]).unwrap();
        for step in each(&yaml(patch["patch"].as_str().unwrap())) {
            let (parent, key) = step["path"].as_str().unwrap().rsplit_once('/').unwrap();
            target.pointer_mut(parent).unwrap()[key] = step["value"].clone();
        }
    }
    for object in objects.iter_mut().filter(|object| namespace.is_string() && object["kind"] != "Namespace") {
        object["metadata"]["namespace"] = namespace.clone();
    }
    let mut configs = [load("generators"), load("transformers")].concat();
    if kustomization["components"].is_array() {
        configs.extend(build(&repository("kustomization/transformer")));
    }
    let Some(config) = configs.first() else { return objects };
    let home = tempfile::tempdir().unwrap();
    run(raygate().args(["install", "--dir"]).arg(home.path()), "").ok();
    let mut plugin = std::process::Command::new(home.path().join("raygate.fn/v1alpha1/rayaccess/RayAccess"));
    plugin.arg(write(home.path(), "config", &stream(std::slice::from_ref(config)))).env_remove("RAYGATE_NAMESPACE");
    run(plugin.env("KUSTOMIZE_PLUGIN_CONFIG_ROOT", folder), stream(&objects)).ok().objects()
}

#[test]
fn every_example_gives_its_expected_objects() {
    let sorted = |mut objects: Vec<Value>| {
        objects.sort_by_key(|it| format!("{} {} {}", it["kind"], it["metadata"]["namespace"], it["metadata"]["name"]));
        objects
    };
    for name in kustomize_examples() {
        let built = sorted(build(&repository(&format!("examples/{name}"))));
        let expected = sorted(documents(&read(expected_output(&name))));
        assert_eq!(built.len(), expected.len(), "{name}");
        built.iter().zip(&expected).for_each(|(built, expected)| assert_eq!(built, expected, "{name}"));
    }
}
