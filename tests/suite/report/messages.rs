//! What users read, word for word. After a change that is meant, run this with `INSTA_UPDATE=always`.

use insta::assert_snapshot;

use crate::support::audit::command;
use crate::support::*;

#[test]
fn faults_in_the_input() {
    let faults = [
        CLUSTER.replace("name: demo", "name: {{ .Release.Name }}"),
        CLUSTER.replace("name: demo", "name: Demo"),
        CLUSTER.replace("minReplicas: 0", "replicas: 3"),
        joined(&[CLUSTER, &access("x", "acess: {}")]),
        joined(&[CLUSTER, &access("x", "access: {isolation: tight}")]),
        joined(&[CLUSTER, &access("x", "access: {principals: ['*/sa/default-editor']}")]),
        joined(&[CLUSTER, &access("x", "").replace("RayAccess", "Rayaccess")]),
        "image: ray\n".into(),
        String::new(),
    ];
    assert_snapshot!(faults.map(|input| command("render -n a", &input).stderr).concat());
}

#[test]
fn why() {
    assert_snapshot!(command("why RG078", "").stdout);
}

#[test]
fn init() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "ray.yaml", CLUSTER);
    let said = run(raygate().args(["init", "-n", "a"]).current_dir(folder.path()), "").ok().stdout;
    let [config, kustomization] = ["ray-access.yaml", "kustomization.yaml"].map(|name| read(folder.path().join(name)));
    assert_snapshot!(format!("{said}\n{config}\n{kustomization}"));
}
