//! The commands of the page on removing, on one running cluster, and what `check --live` and `verify` say of a deleted object.

use crate::harness::kubectl::kubectl;
use crate::harness::process::command;
use crate::harness::{Namespace, Ray, gateway, wait_for, workloads};
use crate::support::manual::blocks;
use crate::support::*;

const VIEWER: &str = "access: {grants: [{role: view, users: [viewer@example.com]}]}";

#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn a_deleted_object_is_named_and_each_removal_leaves_nothing_behind() {
    let (profile, folder) = (Namespace::profile("removing"), tempfile::tempdir().unwrap());
    let page: Vec<_> = blocks("docs/guides/removing.md").into_iter().map(|it| it.text).collect();
    let [update, check, explain, delete, last, heads, all, setup] = &page[..] else { panic!("the page has changed") };
    let shell = |text: &str| {
        let binaries = std::path::Path::new(BINARY).parent().unwrap().display();
        let mut shell = command("bash -euo pipefail -c");
        shell.arg(text.replace("team-a", &profile.name)).current_dir(&folder);
        run(shell.env("PATH", format!("{binaries}:{}", std::env::var("PATH").unwrap())), "")
    };
    let change = |spec: &str| {
        write(folder.path(), "ray-access.yaml", &access("ray-access", &format!("kubernetesVersion: '1.34', {spec}")));
        shell(update).ok();
        documents(&read(folder.path().join("stale.yaml")))
    };
    let left = || {
        let kinds = "services,serviceaccounts,ingresses,istio-io,mutatingadmissionpolicies,\
                     mutatingadmissionpolicybindings,validatingadmissionpolicies,validatingadmissionpolicybindings";
        let selector = "--selector app.kubernetes.io/managed-by=raygate";
        let all = kubectl(&format!("get {kinds} --all-namespaces {selector} --no-headers"), "").ok().stdout;
        all.lines().filter(|it| it.contains(&profile.name)).collect::<Vec<_>>().join("\n")
    };
    let answers = |user: &str, status| {
        wait_for(|| gateway::request(user, &format!("/ray/{}/demo/api/version", profile.name), &[]).with_status(status))
    };

    write(folder.path(), "ray.yaml", &workloads::cluster());
    // This API server lacks the stable version of the mutating policies, and takes all else.
    write(folder.path(), "ray-access.yaml", &access("ray-access", "runtimeClusters: true"));
    assert_eq!(shell(update).status, 1);
    let half = shell(check);
    assert!(half.status == 1 && half.stdout.contains("kubernetesVersion"), "{half:?}");

    assert!(change(&format!("runtimeClusters: true, {VIEWER}")).is_empty());
    Ray::ready(&profile, "demo", 1);
    answers("viewer@example.com", 200);
    shell(check).ok();

    profile.kubectl("delete authorizationpolicy/demo-ray-view envoyfilter/demo-peers", "").ok();
    for line in [check, "raygate verify demo -n team-a"] {
        let out = shell(line);
        println!("{}", out.stdout);
        let text = out.stdout.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(
            out.status == 1 && text.contains("AuthorizationPolicy demo-ray-view, EnvoyFilter demo-peers"),
            "{out:?}"
        );
        assert!(!text.contains("should admit it"), "{text}");
    }
    assert!(change(&format!("runtimeClusters: true, {VIEWER}")).is_empty());

    assert!(change("runtimeClusters: true").iter().any(|it| it["metadata"]["name"] == "demo-ray-view"));
    answers("viewer@example.com", 403);
    answers(&profile.owner(), 200);

    assert_eq!(shell(heads).ok().stdout, "");
    assert!(change("runtimeClusters: false").iter().any(|it| it["kind"] == "MutatingAdmissionPolicy"));
    assert!(!left().contains("runtime") && !left().contains("admission"), "{}", left());

    change("ingress: {enabled: false}, kubeflowGateway: {enabled: false}");
    answers(&profile.owner(), 404);
    assert!(!shell(explain).ok().stdout.contains("/ray/"));
    shell(check).ok();

    // While the cluster runs, even a package that holds nothing takes nothing from it.
    let before = left().lines().count();
    shell(last).ok();
    assert!(before > 0 && left().lines().count() == before);
    shell(delete).ok();
    shell(all).ok();
    assert_eq!(left(), "");

    // Other tests need the operator's objects.
    let rehearsed = shell(&setup.replace("kubectl delete", "kubectl delete --dry-run=server")).ok().stdout;
    assert_eq!(rehearsed.matches("kuberay-operator").count(), 2, "{rehearsed}");
}
