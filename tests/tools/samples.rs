//! Kubeflow's and KubeRay's own samples.

use serde_json::{Value, json};

use crate::support::istio::*;
use crate::support::kuberay::pods;
use crate::support::*;

#[test]
#[ignore = "needs RAYGATE_TEST_DATA"]
fn kubeflows_example_needs_none_of_its_hand_written_parts() {
    let text = read(test_data("kubeflow/raycluster_example.yaml"));
    render(&text, "").says(&["RG032", "RG035", "RG050", "RG070", "RG071", "RG078", "RG087"]);

    let mut cluster = documents(&text).pop().unwrap();
    for pointer in ["/spec/headGroupSpec", "/spec/workerGroupSpecs/0"] {
        let group = cluster.pointer_mut(pointer).unwrap();
        group["rayStartParams"] = json!({"num-cpus": "1"});
        group["template"].as_object_mut().unwrap().remove("metadata").unwrap();
        group["template"]["spec"].as_object_mut().unwrap().remove("serviceAccountName").unwrap();
    }
    let out = render(&stream(&[cluster]), "").says(&["RG050"]);
    assert!(
        !out.stdout.contains("namespace:") && !out.stdout.contains("/ns/") && !out.stdout.contains("kubeflow-user")
    );
    for (own, other) in [("kubeflow-user-example-com", "b"), ("b", "kubeflow-user-example-com")] {
        for pod in pods(&out.one("RayCluster")) {
            for mesh in [Mesh::plain(&out, own), Mesh::kubeflow(&out, own)] {
                assert_eq!(mesh.open_ports(&pod, &format!("{own}/default-editor")), RAY_PORTS);
                assert!(mesh.open_ports(&pod, &format!("{other}/default-editor")).is_empty());
                assert!(mesh.open_ports(&pod, PLAINTEXT).is_empty());
            }
            assert!(Mesh::plain(&out, own).carries(&pod, &pod, 45678));
        }
    }
}

#[test]
#[ignore = "needs RAYGATE_TEST_DATA"]
fn every_kuberay_sample_renders_converges_and_can_be_taken_back() {
    let samples = files_in(&test_data("kuberay-samples"));
    assert!(samples.len() >= 32);
    for path in samples {
        let text = read(&path);
        for spec in ["", "namespace: a, access: {isolation: strict}", "platform: istio, ingress: {auth: {mode: none}}"]
        {
            let first = render(&text, spec);
            assert_eq!(first.status, 0, "{path:?}: {}", first.stderr);
            assert_eq!(render(&first.stdout, spec).ok().stdout, first.stdout, "{path:?}");
            let back = render(&first.stdout, "selector: {matchLabels: {no: match}}").ok().stdout;
            assert_eq!(
                back.trim_start_matches("---\n").trim_end(),
                text.trim_start_matches("---\n").trim_end(),
                "{path:?}"
            );

            for workload in
                first.objects().iter().filter(|object| object["apiVersion"].as_str().unwrap().starts_with("ray.io"))
            {
                let namespace = workload["metadata"]["namespace"].as_str().unwrap_or("a");
                let mesh = Mesh::plain(&first, namespace);
                for pod in pods(workload) {
                    assert!(mesh.admits(&pod, call(&format!("{namespace}/{}", pod.account()), 6380)), "{path:?}");
                    assert!(
                        ["b/default-editor", PLAINTEXT].iter().all(|from| mesh.open_ports(&pod, from).is_empty()),
                        "{path:?}"
                    );
                }
            }
        }
    }
}

#[test]
#[ignore = "needs RAYGATE_TEST_DATA"]
fn kuberays_separate_ingress_is_reproducible() {
    let [cluster, theirs]: [Value; 2] =
        documents(&read(test_data("kuberay-samples/ray-cluster.separate-ingress.yaml"))).try_into().unwrap();
    let spec = "platform: none, networkPolicy: {enabled: false}, ingress: {className: nginx, host: '', path: '/{name}/(.*)', pathType: Exact, backend: headService, \
                annotations: {nginx.ingress.kubernetes.io/rewrite-target: /$1}, auth: {mode: none}}";
    let ours = render(&stream(std::slice::from_ref(&cluster)), spec).says(&["RG059", "RG067"]).one("Ingress");
    assert_eq!(ours["spec"], theirs["spec"]);
    assert_eq!(ours["metadata"]["annotations"]["nginx.ingress.kubernetes.io/rewrite-target"], "/$1");
    render(&stream(&[cluster]), &spec.replace("Exact", "ImplementationSpecific")).says(&["RG059"]);
}
