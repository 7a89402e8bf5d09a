//! The manifests under test, from `kustomize build` with raygate as its plugin.

use serde_json::json;

use crate::sandbox::Sandbox;
use crate::support::*;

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
        layer(
            &format!("all/{profile}"),
            json!({"namespace": profile, "resources": ["../../base"], "transformers": ["../../access"]}),
        );
    }
    let unknown = json!({"resources": ["../base"], "transformers": ["../access"]});
    layer("all", if profiles.is_empty() { unknown } else { json!({"resources": profiles}) });
    sandbox.build("all").ok()
}
