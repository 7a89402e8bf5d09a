//! `check` knows the installation that `render` worked for.

use serde_json::json;

use crate::support::audit::*;
use crate::support::generator::{Generator, rounds};
use crate::support::*;

#[test]
fn whatever_render_accepts_check_accepts() {
    let (login, auth_url) = (json!({"url": "http://login"}), "nginx.ingress.kubernetes.io/auth-url");
    let gateway = "istio-system/istio-ingressgateway-service-account";
    let edge = json!({"serviceAccount": "edge/proxy", "trusted": true});
    let variations = [
        ("ingress", json!({"controller": "nginx", "className": "internal", "auth": login, "source": edge})),
        ("ingress", json!({"controller": "traefik", "className": "edge", "auth": login, "source": edge})),
        (
            "ingress",
            json!({"controller": "nginx", "className": "x", "annotations": {auth_url: "http://l"}, "source": edge}),
        ),
        ("ingress", json!({"controller": "istio", "className": "mesh", "source": {"serviceAccount": gateway}})),
        ("ingress", json!({"controller": "nginx", "auth": {"mode": "none"}, "source": edge})),
        ("kubeflowGateway", json!({"gateway": "istio-system/kubeflow-gateway"})),
        ("httpRoute", json!({"parentRefs": [{"name": "front", "namespace": "edge"}], "host": "{name}.example.com"})),
        ("httpRoute", json!({"parentRefs": [{"name": "front"}], "host": "{name}.example.com"})),
        ("platform", json!("none")),
    ];
    let mut accepted = vec![0; variations.len()];
    for seed in 0..rounds(72) {
        let mut generator = Generator::new(seed);
        let (workload, (mut spec, _)) = (generator.workload("demo"), generator.access());
        let index = seed as usize % variations.len();
        let (key, value) = variations[index].clone();
        spec[key] = value;
        spec["access"]["operator"] = json!(generator.pick(&["kubeflow/kuberay-operator", "ray-system/operator"]));
        if key == "httpRoute" {
            (spec["platform"], spec["ingress"]) =
                (json!("kubeflow"), json!({"enabled": false, "auth": {"mode": "kubeflow"}}));
        } else if key == "platform" {
            (spec["access"], spec["ingress"]) = (json!({}), variations[0].1.clone());
        }
        let config = with(&access("ray-access", ""), &[("/spec", &spec.to_string())]);
        let out = render_with(&stream(&[workload]), &config);
        if out.status != 0 {
            continue;
        }
        accepted[index] += 1;
        // Only the RayAccess can say that a route is to have no login.
        let told = spec["ingress"]["auth"]["mode"] == "none";
        let checked = command("check", &if told { joined(&[&out.stdout, &config]) } else { out.stdout });
        let doubts = ["RG027", "RG088"].iter().any(|code| checked.stdout.contains(code));
        assert!(checked.status == 0 && !doubts, "seed {seed}: {spec}\n{}", checked.stdout);
    }
    assert!(accepted.iter().all(|&count| count >= 2), "{accepted:?}");
}

#[test]
fn the_installation_comes_from_a_flag_a_ray_access_or_the_output() {
    let spec = "namespace: a, kubeflowGateway: {gateway: edge/kubeflow-gateway}";
    let rendered = render(CLUSTER, spec).ok().stdout;
    let unmarked: String =
        rendered.lines().filter(|line| !line.contains("fn/installation")).map(|line| format!("{line}\n")).collect();
    check(&rendered, "").are(&[]);
    check(&unmarked, "").are(&["RG059"]);
    check(&joined(&[&unmarked, &access("ray-access", spec)]), "").are(&[]);
    let folder = tempfile::tempdir().unwrap();
    let file = write(folder.path(), "access.yaml", &access("ray-access", spec));
    check(&unmarked, &format!("--config {}", file.display())).are(&[]);
    // A later patch that moves the route to another gateway does not take the login along.
    check(&rendered.replace("[edge/kubeflow-gateway]", "[edge/public]"), "").are(&["RG059"]);

    let plain = render_a(CLUSTER, "platform: istio, ingress: {enabled: false}").ok().stdout;
    let question = "--from a/notebook --to demo --port 8265";
    assert_eq!(verdict(&plain, question), "no");
    assert_eq!(verdict(&plain, &format!("{question} --platform kubeflow")), "yes");
}

#[test]
fn an_ingress_class_names_its_controller() {
    let ingress = "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: i, annotations: \
                   {nginx.ingress.kubernetes.io/auth-url: 'http://l'}}, spec: {ingressClassName: inside, \
                   defaultBackend: {service: {name: demo-head-svc, port: {number: 8265}}}}}\n";
    let class = "{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: inside}, spec: {controller: k8s.io/ingress-nginx}}\n";
    let sound = render_a(CLUSTER, "").ok().stdout;
    check(&joined(&[&sound, ingress]), "-n a").are(&["RG088"]);
    check(&joined(&[&sound, ingress, class]), "-n a").are(&["RG067"]);
}

#[test]
fn a_caller_of_another_namespace_gets_a_plain_yes_only_with_its_sidecar() {
    let granted = render_a(CLUSTER, "access: {principals: [cluster.local/ns/b/sa/runner]}").ok().stdout;
    let sidecar = |host: &str| {
        format!(
            "{{apiVersion: networking.istio.io/v1, kind: Sidecar, metadata: {{name: s, namespace: b}}, spec: {{egress: [{{hosts: ['{host}']}}]}}}}\n"
        )
    };
    let question = "--from b/runner --to demo --port 8265";
    assert_eq!(verdict(&granted, question), "conditional");
    assert_eq!(verdict(&joined(&[&granted, &sidecar("./*")]), question), "conditional");
    assert_eq!(verdict(&joined(&[&granted, &sidecar("a/*")]), question), "yes");

    let only_for =
        |app: &str, host| with(&sidecar(host), &[("/spec/workloadSelector/labels/app", app), ("/metadata/name", app)]);
    let runner = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: runner, namespace: b}, spec: {template: \
                  {metadata: {labels: {app: runner}}, spec: {serviceAccountName: runner, containers: [name: c]}}}}\n";
    let beside_runner = |sidecars: &[&str]| verdict(&joined(&[&[&*granted, runner], sidecars].concat()), question);
    assert_eq!(beside_runner(&[&only_for("runner", "a/*")]), "yes");
    assert_eq!(beside_runner(&[&only_for("other", "a/*")]), "conditional");
    assert_eq!(beside_runner(&[&only_for("other", "./*"), &sidecar("a/*")]), "yes");
    assert_eq!(beside_runner(&[&only_for("runner", "./*"), &sidecar("a/*")]), "conditional");

    let job = render_a(JOB, "").ok().stdout;
    check(&job, "").are(&[]).has("RG100", "raygate setup");
    let step =
        with(&read(repository("kustomization/operator-sidecar/sidecar.yaml")), &[("/metadata/namespace", "kubeflow")]);
    assert!(!command("check", &joined(&[&job, &step])).stdout.contains("RG100"));
}
