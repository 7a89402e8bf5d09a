//! Ray 2.61 starts only with a token or when told to do without.

use serde_json::Value;

use crate::support::kuberay::pods;
use crate::support::*;

const HEAD: &str = "/spec/headGroupSpec/template/spec/containers/0";
const WORKER: &str = "/spec/workerGroupSpecs/0/template/spec/containers/0";
const NO_MESH: &str = "platform: none, ingress: {enabled: false}";

fn current(workload: &str) -> String {
    workload.replace("2.52.0", "2.61.0")
}

/// The mode of each pod and of the autoscaler.
fn modes(out: &Out) -> Vec<Option<String>> {
    let cluster = out.one("RayCluster");
    let autoscaler = cluster["spec"]["autoscalerOptions"]["env"][0]["value"].as_str().map(String::from);
    pods(&cluster).iter().map(|pod| pod.env("RAY_AUTH_MODE").map(String::from)).chain([autoscaler]).collect()
}

fn scaled(changes: &[(&str, &str)]) -> String {
    with(&with(&current(CLUSTER), &[("/spec/enableInTreeAutoscaling", "true")]), changes)
}

fn all(mode: Option<&str>) -> Vec<Option<String>> {
    vec![mode.map(String::from); 3]
}

#[test]
fn the_version_comes_from_ray_version_or_the_tag_and_an_unreadable_one_counts_as_current() {
    for (version, image, is_off) in [
        ("2.61.0", "mine:1", true),
        ("", "rayproject/ray:2.62.1-py312-gpu", true),
        ("2.52.0", "rayproject/ray:2.61.0", true),
        ("2.52.0", "rayproject/ray:nightly", true),
        ("nightly", "mine:1", true),
        ("", "rayproject/ray", true),
        ("2.60.0", "mine:3.0", false),
        ("", "localhost:5000/ray:2.9.3@sha256:0", false),
    ] {
        let input =
            scaled(&[("/spec/rayVersion", &format!("'{version}'")), (&format!("{HEAD}/image"), &format!("'{image}'"))]);
        for spec in ["", "mesh: {mode: ambient}", "platform: istio, ingress: {enabled: false}"] {
            assert_eq!(
                modes(&render_a(&input, spec).ok()),
                all(is_off.then_some("disabled")),
                "{version} {image} {spec}"
            );
        }
    }
}

#[test]
fn the_submitter_is_told_too() {
    let selecting = with(JOB, &[("/spec", "{entrypoint: x, clusterSelector: {ray.io/cluster: demo}}")]);
    for (input, kind, job) in [
        (JOB.to_owned(), "RayJob", "/spec"),
        (joined(&[CLUSTER, &selecting]), "RayJob", "/spec"),
        (cron_job_of_1_8(), "RayCronJob", "/spec/jobTemplate/spec"),
    ] {
        let edited = render_a(&current(&input), "").says(&[]).one(kind);
        let env = edited.pointer(&format!("{job}/submitterPodTemplate/spec/containers/0/env"));
        assert_eq!(env, Some(&yaml("[{name: RAY_AUTH_MODE, value: disabled}]")), "{input}");
    }
    let in_head = with(&current(JOB), &[("/spec/submissionMode", "SidecarMode")]);
    render_a(&in_head, "").says(&["RG038"]);
    render_a(&in_head, "kuberayVersion: '1.8'").says(&[]);
    render_a(&in_head.replace("2.61.0", "2.52.0"), "").says(&[]);
}

#[test]
fn a_token_that_a_manifest_may_hold_is_never_switched_off() {
    for (pointer, value) in [
        (format!("{HEAD}/envFrom"), "[{secretRef: {name: s}}]"),
        (format!("{WORKER}/envFrom"), "[{configMapRef: {name: s}}]"),
        (format!("{HEAD}/env"), "[{name: RAY_AUTH_TOKEN, valueFrom: {secretKeyRef: {name: s, key: k}}}]"),
        (format!("{HEAD}/env"), "[{name: RAY_AUTH_TOKEN_PATH, value: /t}]"),
        (format!("{WORKER}/env"), "[{name: RAY_AUTH_MODE, value: token}]"),
        (format!("{HEAD}/args"), "['export RAY_AUTH_TOKEN=$(cat /t)']"),
        (format!("{HEAD}/volumeMounts"), "[{name: t, mountPath: /home/ray/.ray/auth_token}]"),
        ("/spec/autoscalerOptions/envFrom".into(), "[{secretRef: {name: s}}]"),
    ] {
        let input = scaled(&[(&pointer, value)]);
        for spec in ["", "kuberayVersion: '1.8'"] {
            render_a(&input, spec).fails("RG109", pointer.rsplit('/').next().unwrap()).fails("RG109", "authOptions");
        }
        let unknown = render_a(&input.replace("2.61.0", "nightly"), "").says(&["RG110"]);
        assert!(!unknown.stdout.contains("disabled"), "{pointer}");
    }
    let by_options = scaled(&[("/spec/authOptions", "{mode: token}")]);
    assert_eq!(modes(&render_a(&by_options, "").ok()), all(None));
    render_a(&by_options, "kuberayVersion: 1.3.2").fails("RG109", "1.5.1");
}

#[test]
fn without_a_mesh_policy_on_every_port_the_user_decides() {
    let around = (
        "/spec/workerGroupSpecs/0/template/metadata/annotations",
        "{traffic.sidecar.istio.io/excludeInboundPorts: '45678'}",
    );
    for (changes, spec) in [
        (&[][..], NO_MESH),
        (&[], "mesh: {mode: direct}"),
        (&[], "platform: istio, mesh: {enabled: false}, ingress: {enabled: false}"),
        (&[around], ""),
    ] {
        render_a(&scaled(changes), spec).fails("RG109", "RAY_AUTH_MODE=disabled").fails("RG109", "authOptions");
        assert_eq!(modes(&render_a(&scaled(changes), &format!("kuberayVersion: '1.8', {spec}")).ok()), all(None));
        for choice in [
            (&*format!("{HEAD}/env"), "[{name: RAY_AUTH_MODE, value: disabled}]"),
            ("/spec/authOptions", "{mode: disabled}"),
        ] {
            assert_eq!(
                modes(&render_a(&with(&scaled(changes), &[choice]), spec).ok()),
                all(Some("disabled")),
                "{spec}"
            );
        }
    }
    let runtime =
        |spec: &str| render_a("", &format!("runtimeClusters: true, {spec}")).ok().stdout.contains("\"disabled\"}");
    assert_eq!(["", "mesh: {mode: direct}"].map(runtime), [true, false]);
}

#[test]
fn every_process_gets_the_heads_mode_in_env_where_kuberay_1_8_would_write_another() {
    let secret = "[{secretRef: {name: token}}]";
    let input = scaled(&[
        (&format!("{HEAD}/env"), "[{name: RAY_AUTH_MODE, value: token}]"),
        (&format!("{HEAD}/envFrom"), secret),
        (&format!("{WORKER}/envFrom"), secret),
        ("/spec/autoscalerOptions/envFrom", secret),
    ]);
    assert_eq!(modes(&render_a(&input, NO_MESH).says(&["RG043"])), all(Some("token")));
    let indirect = "[{name: RAY_AUTH_MODE, valueFrom: {configMapKeyRef: {name: c, key: mode}}}]";
    let cluster: Value = render_a(&scaled(&[(&format!("{HEAD}/env"), indirect)]), "").ok().one("RayCluster");
    assert_eq!(cluster.pointer(&format!("{WORKER}/env")), Some(&yaml(indirect)));
}

#[test]
fn a_token_that_the_init_container_would_lack_is_reported() {
    let worker = "/spec/workerGroupSpecs/0/template/spec/containers/0";
    let changes = [
        ("/spec/headGroupSpec/template/spec/containers/0/env", "[{name: RAY_AUTH_MODE, value: token}]"),
        (&*format!("{worker}/envFrom"), "[secretRef: {name: token}]"),
    ];
    let (input, on_istio) = (with(CLUSTER, &changes), "platform: istio, ingress: {enabled: false}");
    render_a(&input, on_istio).says(&["RG043"]);
    render_a(&with(&input, &[(&format!("{worker}/env"), "[{name: RAY_AUTH_TOKEN, value: t}]")]), on_istio).says(&[]);
    assert!(!render_a(&input, "").ok().stderr.contains("RG043"));
}

#[test]
fn a_workload_that_multikueue_sends_elsewhere_keeps_its_token() {
    let current = with(CLUSTER, &[("/spec/rayVersion", "2.61.0")]);
    let sent = with(&current, &[("/spec/managedBy", "kueue.x-k8s.io/multikueue")]);
    render_a(&sent, "kuberayVersion: 1.8.0").fails("RG109", "MultiKueue");
    let out = render_a(&with(&sent, &[("/spec/authOptions/mode", "token")]), "kuberayVersion: 1.7.0").ok();
    assert!(!out.stdout.contains("RAY_AUTH_MODE") && !out.codes().contains(&"RG046"), "{}", out.stderr);
    render_a(&with(&sent, &[("/spec/authOptions/mode", "disabled")]), "").says(&["RG046"]);
    render_a(&with(&current, &[("/spec/managedBy", "ray.io/kuberay-operator")]), "").says(&[]);

    let queued = |controller: &str| {
        let object = |kind: &str, name: &str, spec: &str| {
            format!(
                "{{apiVersion: kueue.x-k8s.io/v1beta2, kind: {kind}, metadata: {{name: {name}}}, spec: {{{spec}}}}}\n"
            )
        };
        let input = [
            with(&current, &[("/metadata/labels/kueue.x-k8s.io~1queue-name", "team")]),
            object("LocalQueue", "team", "clusterQueue: all"),
            object("ClusterQueue", "all", "admissionChecksStrategy: {admissionChecks: [name: far]}"),
            object("AdmissionCheck", "far", &format!("controllerName: kueue.x-k8s.io/{controller}")),
        ];
        render_a(&input.join("---\n"), "")
    };
    queued("multikueue").fails("RG109", "MultiKueue");
    assert!(queued("provisioning-request").ok().stdout.contains("RAY_AUTH_MODE"));
}
