//! What KubeRay, Ray and Flux need of the output for a workload to run.

use serde_json::{Value, json};

use crate::support::kuberay::pods;
use crate::support::*;

const HEAD: &str = "/spec/headGroupSpec";
const HEAD_ENV: &str = "headGroupSpec/template/spec/containers/0/env";
const OPEN: &str = "platform: none, networkPolicy: {enabled: false}, ingress: {controller: nginx, auth: {mode: none}";

#[test]
fn no_output_holds_what_flux_would_substitute() {
    for controller in ["nginx", "traefik", "alb"] {
        let spec = format!(
            "ingress: {{controller: {controller}, path: '/{{name}}', auth: {{mode: none}}, \
             source: {{serviceAccount: edge/proxy, trusted: true}}}}"
        );
        let out = render_a(&joined(&[CLUSTER, JOB, SERVICE]), &spec).ok();
        assert!(!out.stdout.contains("${") && !out.stdout.contains("$$"), "{}", out.stdout);
    }
}

#[test]
fn every_group_asks_for_a_native_sidecar_or_is_told_what_hangs() {
    const NATIVE: &str = "sidecar.istio.io/nativeSidecar";
    for pod in pods(&render(CLUSTER, "").ok().one("RayCluster")) {
        assert_eq!(pod.group["template"]["metadata"]["annotations"][NATIVE], "true");
    }
    let old = "access: {istioVersion: '1.22'}";
    assert!(!render_a(CLUSTER, old).says(&[]).stdout.contains(NATIVE));
    let plain = render_a(CLUSTER, &format!("platform: istio, ingress: {{enabled: false}}, {old}")).says(&["RG103"]);
    assert!(plain.stderr.contains("wait-gcs-ready"));
    let classic = format!("{{{NATIVE}: 'false'}}");
    let changes = [
        ("/spec/gcsFaultToleranceOptions", "{redisAddress: r}"),
        (&format!("{HEAD}/template/metadata/annotations"), &classic),
    ];
    assert!(render_a(&with(CLUSTER, &changes), "").says(&["RG103"]).stderr.contains("Redis"));
}

#[test]
fn a_token_that_kuberay_does_not_hand_out_is_an_error() {
    let token = |manifest, spec: &str, more: &[(&str, &str)]| {
        let env = format!("{spec}/{HEAD_ENV}");
        with(manifest, &[&[(&*env, "[{name: RAY_AUTH_MODE, value: token}]")], more].concat())
    };
    let (job, scales) = ("/spec/rayClusterSpec", ("/spec/enableInTreeAutoscaling", "true"));
    let on_cluster = with(JOB, &[("/spec", "{entrypoint: ls, clusterSelector: {ray.io/cluster: demo}}")]);
    for input in [
        token(JOB, job, &[]),
        token(SERVICE, "/spec/rayClusterConfig", &[]),
        token(CLUSTER, "/spec", &[scales]),
        joined(&[&token(CLUSTER, "/spec", &[]), &on_cluster]),
    ] {
        render_a(&input, "").fails("RG105", "authOptions");
    }
    let own = ("/spec/autoscalerOptions/env", "[{name: RAY_AUTH_TOKEN, value: t}]");
    render_a(&token(CLUSTER, "/spec", &[scales, own]), "").says(&["RG106"]);
    render_a(&token(JOB, job, &[("/spec/rayClusterSpec/authOptions", "{mode: token}")]), "").says(&["RG106"]);
}

#[test]
fn a_token_that_is_switched_off_is_off_for_all_who_call_the_head() {
    let input = with(
        JOB,
        &[
            (&format!("/spec/rayClusterSpec/{HEAD_ENV}"), "[{name: RAY_AUTH_MODE, value: disabled}]"),
            ("/spec/rayClusterSpec/enableInTreeAutoscaling", "true"),
            ("/spec/rayClusterSpec/workerGroupSpecs", "[{groupName: g, template: {spec: {containers: [{name: r}]}}}]"),
        ],
    );
    let out = render_a(&input, "").ok();
    for container in [
        "/spec/submitterPodTemplate/spec/containers/0",
        "/spec/rayClusterSpec/autoscalerOptions",
        "/spec/rayClusterSpec/workerGroupSpecs/0/template/spec/containers/0",
    ] {
        let env = out.one("RayJob").pointer(container).unwrap()["env"].clone();
        assert!(each(&env).any(|v| *v == json!({"name": "RAY_AUTH_MODE", "value": "disabled"})), "{container}");
    }
    assert_eq!(render_a(&out.stdout, "").ok().stdout, out.stdout);
}

#[test]
fn kubeflows_login_is_removed_on_each_routed_port_unless_serve_asks_for_the_token() {
    let scripts = |auth: &str| {
        let paths = "hosts: [{host: ui.test}, {host: api.test, paths: [{endpoint: serve}]}]";
        let filter = render_a(SERVICE, &format!("ingress: {{{paths}, auth: {{{auth}}}}}"))
            .ok()
            .get("EnvoyFilter", "summarizer-svc-ray");
        assert!(filter["spec"]["workloadSelector"]["labels"]["ray.io/node-type"].is_null(), "workers serve too");
        let patches = each(&filter["spec"]["configPatches"]).map(|patch| {
            let script = patch["patch"].to_string();
            assert!(script.contains("oauth2_proxy_kubeflow"));
            (patch["match"]["listener"]["portNumber"].as_u64().unwrap(), script.contains("authorization"))
        });
        patches.collect::<Vec<_>>()
    };
    assert_eq!(scripts(""), [(8000, true), (8265, true)]);
    assert_eq!(scripts("keepAuthorization: true"), [(8000, false), (8265, true)]);
}

#[test]
fn appending_a_group_to_a_service_leaves_the_others_as_they_were() {
    let small = "{groupName: a, template: {spec: {containers: [{name: ray}]}}}";
    let groups = |list: String| -> Vec<Value> {
        let input = with(SERVICE, &[("/spec/rayClusterConfig/workerGroupSpecs", &list)]);
        pods(&render_a(&input, "").ok().one("RayService")).into_iter().map(|pod| pod.group).collect()
    };
    for container in ["resources: {limits: {cpu: 128}}", "args: [ray start --block]"] {
        let added = format!("{{groupName: b, template: {{spec: {{containers: [{{name: ray, {container}}}]}}}}}}");
        assert_eq!(groups(format!("[{small}, {added}]"))[..2], groups(format!("[{small}]")));
    }
}

#[test]
fn rays_default_ports_make_way() {
    for (field, value, flag, moved) in [
        (
            "template/spec/containers",
            "[{name: ray}, {name: db, ports: [{containerPort: 52365}]}]",
            "dashboard-agent-listen-port",
            6384,
        ),
        ("template/spec/initContainers", "[{name: web, ports: [{containerPort: 8080}]}]", "metrics-export-port", 6384),
        ("rayStartParams/dashboard-port", "'8080'", "metrics-export-port", 6384),
    ] {
        let input = with(CLUSTER, &[(&format!("{HEAD}/{field}"), value)]);
        let out = render_a(&input, "access: {metricsFrom: [a/scraper]}").says(&[]);
        assert_eq!(pods(&out.one("RayCluster"))[0].param(flag), Some(&*moved.to_string()));
        assert!(each(&out.get("Service", "demo-groups")["spec"]["ports"]).any(|port| port["port"] == moved));
        let scraped = out.get("AuthorizationPolicy", "demo-ray").to_string().contains(&format!("\"{moved}\""));
        assert_eq!(scraped, flag == "metrics-export-port");
    }
}

#[test]
fn only_a_job_may_name_its_head_service() {
    let name =
        |manifest, spec| with(manifest, &[(&format!("/spec/{spec}/headGroupSpec/headService/metadata/name"), "ui")]);
    render_a(&name(SERVICE, "rayClusterConfig"), "").fails("RG006", "headService");
    let out = render_a(&name(JOB, "rayClusterSpec"), &format!("kuberayVersion: '1.4', {OPEN}}}")).says(&[]);
    assert!(out.paths()[0].ends_with(" ui:8265"));
}

#[test]
fn workloads_that_kuberay_gives_one_service_are_named() {
    let beside = |other: &str, version| {
        let spec = format!("kuberayVersion: '{version}', ingress: {{enabled: false}}");
        render(&joined(&[CLUSTER, other]), &spec)
    };
    let service = named(SERVICE, "demo");
    let said = beside(&service, "1.3").says(&["RG108"]).stderr;
    assert!(said.contains("demo-head-svc for RayCluster demo too"), "{said}");
    beside(&with(&service, &[("/metadata/namespace", "b")]), "1.3").says(&[]);

    // A RayJob has a Service of its own from KubeRay 1.5.
    beside(&named(JOB, "demo"), "1.4").says(&[]);
    beside(&named(JOB, "demo"), "1.5").says(&["RG108"]);
}

#[test]
fn the_serve_route_leads_where_serve_listens() {
    let serve = |ports, version| {
        let input = with(SERVICE, &[("/spec/rayClusterConfig/headGroupSpec/template/spec/containers/0/ports", ports)]);
        render_a(&input, &format!("kuberayVersion: '{version}', {OPEN}, hosts: [{{paths: [{{endpoint: serve}}]}}]}}"))
    };
    let two = "[{name: dashboard, containerPort: 8265}, {name: serve-rpc, containerPort: 9000}, {name: serve-web, containerPort: 8000}]";
    assert!(serve(two, "1.6").says(&[]).paths()[0].ends_with("-serve-svc:8000"));
    serve(two, "1.5").fails("RG056", "serve");
    assert!(serve("[{name: serve, containerPort: 8100}]", "1.6").says(&["RG027", "RG107"]).stderr.contains("8000"));

    let alb = "platform: none, networkPolicy: {enabled: false}, ingress: {controller: alb, auth: {mode: none}, hosts: [{paths: [{endpoint: serve}]}]}";
    assert!(render_a(SERVICE, alb).says(&["RG067"]).stderr.contains("/-/healthz"));
}
