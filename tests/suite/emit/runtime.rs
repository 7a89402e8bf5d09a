//! `runtimeClusters`: what stands in a profile. `tests/cluster/runtime.rs` runs the admission policies.

use serde_json::json;

use crate::support::audit::{check, command, verdict};
use crate::support::*;

const ON: &str = "runtimeClusters: true";

#[test]
fn each_admission_policy_holds_for_one_profile() {
    let out = render("", &format!("{ON}, profiles: {{names: [a, b]}}")).says(&[]);
    let policies = out.objects().into_iter().filter(|it| it["kind"].as_str().unwrap().contains("AdmissionPolicy"));
    let mut count = 0;
    for policy in policies {
        let profile = policy["metadata"]["name"].as_str().unwrap().split('.').nth(1).unwrap();
        let scope = policy["spec"].get("matchConstraints").unwrap_or(&policy["spec"]["matchResources"]);
        assert_eq!(scope["namespaceSelector"], json!({"matchLabels": {"kubernetes.io/metadata.name": profile}}));
        count += 1;
    }
    assert_eq!(count, 12);
    assert!(out.all("Ingress").is_empty());
    check(&out.stdout, "").are(&[]);
}

#[test]
fn it_leaves_rendered_workloads_as_they_are_and_converges() {
    let (without, out) = (render_a(CLUSTER, "").ok(), render_a(CLUSTER, ON).says(&[]));
    assert!(without.objects().iter().all(|object| out.objects().contains(object)));
    assert_eq!(render_a(&out.stdout, ON).ok().stdout, out.stdout);
    assert_eq!(render_a(&out.stdout, "").ok().objects(), without.objects());
    check(&out.stdout, "").are(&[]);
}

#[test]
fn a_cluster_with_the_label_is_closed_and_takes_the_grants() {
    let access = "access: {isolation: strict, grants: [{role: view, accounts: [b/reader]}]}";
    let label = "/spec/headGroupSpec/template/metadata/labels/raygate.fn~1created-at";
    let later = with(CLUSTER, &[("/metadata/namespace", "a"), (label, "runtime")]);
    let input = joined(&[&render_a("", &format!("{ON}, {access}")).ok().stdout, &later]);
    let passes = |flags: &str| verdict(&input, &format!("--to demo --port 8265 {flags}")) != "no";
    assert!(
        passes("--from a/default-editor") && passes("--from kubeflow/kuberay-operator") && passes("--from b/reader")
    );
    assert!(!passes("--from b/default-editor") && !passes("--from a/default-viewer") && !passes("--from plaintext"));
    assert!(!passes("--from b/reader --method POST --path /api/jobs/"));
}

#[test]
fn the_audit_speaks_for_clusters_that_do_not_exist_yet() {
    let old = render_a("", ON).ok().stdout;
    assert_eq!(verdict(&old, "--to runtime --port 6379 --from a/default-editor"), "yes");
    assert_eq!(verdict(&old, "--to runtime --port 6379 --from b/default-editor"), "no");
    let new = render_a("", &format!("{ON}, access: {{grants: [{{role: run, accounts: [ci/runner]}}]}}")).ok().stdout;
    let folder = tempfile::tempdir().unwrap();
    let changes = command(&format!("diff {} -", write(folder.path(), "old.yaml", &old).display()), &new);
    assert!(changes.status == 1 && changes.stdout.contains("ci/runner can now run code on a/runtime"), "{changes:?}");
}

#[test]
fn it_holds_in_direct_mode_and_on_each_platform() {
    let plain = "platform: istio, access: {operator: ray/operator}";
    let bare = "platform: none, networkPolicy: {enabled: true}, access: {operator: ray/operator}";
    for (spec, guards) in
        [("mesh: {mode: direct, serviceRanges: [10.96.0.0/12]}", [2, 1]), (plain, [1, 0]), (bare, [0, 1])]
    {
        let out = render_a("", &format!("{ON}, {spec}")).says(&[]);
        assert_eq!(["AuthorizationPolicy", "NetworkPolicy"].map(|kind| out.all(kind).len()), guards, "{spec}");
    }
}

#[test]
fn it_says_what_it_needs() {
    render("", ON).fails("RG010", "must name the namespace");
    render_a("", &format!("{ON}, kubernetesVersion: '1.33'")).fails("RG169", "1.34");
    render_a("", &format!("{ON}, {UNGUARDED}")).fails("RG169", "networkPolicy.enabled");
    for (version, api) in [("", "v1"), ("kubernetesVersion: '1.36'", "v1"), ("kubernetesVersion: '1.35'", "v1beta1")] {
        let policies = render_a("", &format!("{ON}, {version}")).ok().all("MutatingAdmissionPolicy");
        assert_eq!(policies[0]["apiVersion"], format!("admissionregistration.k8s.io/{api}"));
    }
}
