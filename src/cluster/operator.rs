//! What an administrator must do once for the KubeRay operator's sidecar.

use super::{Inventory, Visibility};
use crate::ray::{Kind, Workload};

impl Inventory<'_> {
    /// What `render` and `check` say if `workload` needs that step, and the input does not hold it in `namespace`.
    pub fn operator_step(&self, namespace: &str, workload: &Workload) -> Option<String> {
        let closes_connections = self.objects.of_kind("networking.istio.io", "EnvoyFilter").any(|filter| {
            filter.namespace() == Some(namespace)
                && filter.value["spec"].to_string().contains("max_requests_per_connection")
        });
        let need = if self.visibility(namespace, workload) != Visibility::Shown {
            format!(
                "from Kubeflow 1.11 the KubeRay operator needs a Sidecar in {namespace} that shows it the profiles' \
                 Services. Without one a RayJob is marked Failed and a RayService never comes up"
            )
        } else if workload.kind == Kind::Service && !closes_connections {
            format!(
                "the KubeRay operator needs an EnvoyFilter in {namespace} that closes its connections. Without one it \
                 may keep one that is plaintext, and the RayService never becomes ready"
            )
        } else {
            return None;
        };
        Some(format!("{need}. An administrator applies it once: kubectl apply -k kustomization/operator-sidecar"))
    }
}
