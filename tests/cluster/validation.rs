//! Strict server-side validation. It proves shape only: the API server accepts policies that Istio would not.

use serde_json::{Value, json};

use crate::harness::kubectl::{define, kubectl};
use crate::support::*;

const STRICT: &str = "apply --dry-run=server --validate=strict -f -";

/// The cluster has none of their definitions. The experiments apply SecurityPolicies, and raygate only reads a Profile.
const WITHOUT_CRD: [&str; 5] = ["BackendConfig", "GCPBackendPolicy", "HealthCheckPolicy", "SecurityPolicy", "Profile"];

/// The API group of KubeRay 1.3.2's definitions, since the cluster's operator needs those of 1.7 under `ray.io`.
/// It sorts after that name, or `kubectl get rayjobs` would mean this group.
const OLDER: &str = "ray.older.test";
/// The same for KubeRay 1.8.
const NEWER: &str = "ray.newer.test";

fn for_older(manifests: &str) -> String {
    manifests.replace("apiVersion: ray.io/", &format!("apiVersion: {OLDER}/"))
}

fn validate(what: &str, mut objects: Vec<Value>) {
    objects.retain(|object| !WITHOUT_CRD.iter().any(|kind| object["kind"] == *kind));
    // The cluster's API server has the mutating policies in beta only.
    for policy in objects.iter_mut().filter(|it| it["kind"].as_str().unwrap().starts_with("MutatingAdmission")) {
        policy["apiVersion"] = "admissionregistration.k8s.io/v1beta1".into();
    }
    let out = kubectl(STRICT, &json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string());
    assert_eq!((out.status, out.stdout.lines().count()), (0, objects.len()), "{what}: {}", out.stderr);
}

fn validate_samples() {
    for path in files_in(&test_data("kuberay-samples")) {
        for spec in [
            "namespace: team-a, access: {isolation: strict, metricsFrom: [m/p]}",
            "platform: istio, ingress: {auth: {mode: none}}",
        ] {
            // As text, so that kubectl's own YAML reader judges the quoting.
            let text = render(&read(&path), spec).ok().stdout;
            let older = for_older(&text);
            assert_ne!(older, text, "{path:?}");
            let out = kubectl(&STRICT.replace("apply", "create"), &joined(&[&text, &older]));
            assert_eq!(out.status, 0, "{path:?}: {}", out.stderr);
        }
    }
}

#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn examples_and_samples_pass_under_each_kuberay_version() {
    define(&read(test_data("crds/traefik-3.7.1.yaml")));
    let older: Vec<_> =
        files_in(&test_data("crds/kuberay-1.3.2")).iter().map(|file| read(file).replace("ray.io", OLDER)).collect();
    define(&older.join("---\n"));
    for name in ["team-c", "gateways"] {
        kubectl("apply -f -", &format!("apiVersion: v1\nkind: Namespace\nmetadata: {{name: {name}}}")).ok();
    }
    let only_in_new = with(CLUSTER, &[("/spec/authOptions/mode", "token")]);
    kubectl(STRICT, &only_in_new).ok();
    assert!(kubectl(STRICT, &for_older(&only_in_new)).stderr.contains("authOptions"), "validation is not strict");

    validate_samples();
    let alpha = render(&CLUSTER.replace("ray.io/v1", "ray.io/v1alpha1"), "").ok().stdout;
    validate("v1alpha1", documents(&for_older(&alpha)));
    let ambient = "namespace: team-a, mesh: {mode: ambient}, networkPolicy: {enabled: true}, runtimeClusters: true";
    validate("ambient", documents(&for_older(&render(&joined(&[SERVICE, JOB]), ambient).ok().stdout)));
    kubectl("delete -f -", &older.join("---\n")).ok();
    let newer: Vec<_> =
        files_in(&test_data("crds/kuberay-1.8.0")).iter().map(|file| read(file).replace("ray.io", NEWER)).collect();
    define(&newer.join("---\n"));
    let for_newer =
        |manifests: &str| documents(&manifests.replace("apiVersion: ray.io/", &format!("apiVersion: {NEWER}/")));
    // That one has the shapes of `roles` twenty times over.
    for name in kustomize_examples().into_iter().filter(|name| name != "twenty-profiles") {
        let output = read(expected_output(&name));
        let workloads = for_newer(&output).into_iter().filter(|it| it["apiVersion"] == format!("{NEWER}/v1"));
        validate(&name, documents(&output).into_iter().chain(workloads).collect());
    }
    validate("RayCronJob of 1.8", for_newer(&render(&cron_job_of_1_8(), "namespace: team-a").ok().stdout));
    kubectl("delete -f -", &newer.join("---\n")).ok();
    validate("RayCronJob", render(&cron_job(), "namespace: team-a").ok().objects());
    let shapes = "namespace: team-a, access: {isolation: strict, istioVersion: '1.21'}, ingress: {controller: nginx, layout: perHost, \
                  auth: {mode: none}, tls: [{}], source: {ipBlocks: [10.0.0.0/24], trusted: true}, \
                  hosts: [{host: '', paths: [{path: /p}]}, {host: '*.example.com', paths: [{endpoint: serve}]}, {paths: [{endpoint: client}]}]}";
    validate("rarer shapes", render(CLUSTER, shapes).ok().objects());
    for namespace in ["team-a", "team-b"] {
        let output = read(expected_output("any-namespace"));
        kubectl(&format!("{STRICT} -n {namespace}"), &output).ok();
    }
}
