//! The manifests under test, from `kustomize build` with raygate as its plugin.

use serde_json::json;

use super::kubectl;
use crate::sandbox::Sandbox;
use crate::support::*;

/// The Namespace of a profile in the ambient mesh, from which raygate takes the mode and the owner. For any other, nothing.
pub fn ambient_namespace(name: &str) -> String {
    let metadata = kubectl::get(&format!("namespace/{name}")).unwrap_or_default()["metadata"].take();
    if metadata["labels"]["istio.io/dataplane-mode"] != "ambient" {
        return String::new();
    }
    let labels = json!({"istio.io/dataplane-mode": "ambient", "app.kubernetes.io/part-of": "kubeflow-profile"});
    let metadata = json!({"name": name, "labels": labels, "annotations": {"owner": metadata["annotations"]["owner"]}});
    stream(&[json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})])
}

/// One base and one RayAccess in an overlay for each profile. With no profile, the namespace stays unknown.
pub fn build(base: &str, profiles: &[&str], spec: &str) -> Out {
    let sandbox = Sandbox::new();
    let layer = |folder: &str, kustomization: serde_json::Value| {
        sandbox.write(&format!("{folder}/kustomization.yaml"), &stream(&[kustomization]));
    };
    sandbox.write("base/ray.yaml", base);
    layer("base", json!({"resources": ["ray.yaml"]}));
    sandbox.write("access/ray-access.yaml", &access("ray-access", spec));
    layer("access", json!({"resources": ["ray-access.yaml"]}));
    for profile in profiles {
        sandbox.write(&format!("all/{profile}/namespace.yaml"), &ambient_namespace(profile));
        layer(
            &format!("all/{profile}"),
            json!({"namespace": profile, "resources": ["namespace.yaml", "../../base"], "transformers": ["../../access"]}),
        );
    }
    let unknown = json!({"resources": ["../base"], "transformers": ["../access"]});
    layer("all", if profiles.is_empty() { unknown } else { json!({"resources": profiles}) });
    sandbox.build("all").ok()
}
