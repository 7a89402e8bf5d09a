//! What an administrator must do once for the KubeRay operator to reach Ray with its identity.

use super::{Inventory, Visibility};
use crate::config::Account;
use crate::ray::{Kind, Workload};

/// Both KubeRay's chart and its kustomization give the operator this label.
pub const OPERATOR_LABEL: (&str, &str) = ("app.kubernetes.io/component", "kuberay-operator");

#[derive(derive_more::Display)]
#[display("{cause}. {fix}")]
pub struct OperatorStep {
    pub cause: String,
    pub fix: String,
}

impl Inventory<'_> {
    /// What `render` and `check` say if `workload` needs that step, and the input does not hold it.
    pub fn operator_step(&self, operator: &Account, workload: &Workload, is_ambient: bool) -> Option<OperatorStep> {
        let namespace = &operator.namespace;
        if !is_ambient {
            return self.sidecar_step(namespace, workload);
        }
        let cause =
            "the KubeRay operator calls pods by their address, which a sidecar does in plaintext, and that is refused";
        let fix = format!(
            "An administrator labels its pods in {namespace} once: istio.io/dataplane-mode=ambient and \
             sidecar.istio.io/inject=false"
        );
        Some(OperatorStep { cause: cause.into(), fix })
    }

    fn sidecar_step(&self, namespace: &str, workload: &Workload) -> Option<OperatorStep> {
        let closes_connections = self.objects.of_kind("networking.istio.io", "EnvoyFilter").any(|filter| {
            filter.namespace() == Some(namespace)
                && filter.content().to_string().contains("max_requests_per_connection")
        });
        let cause = if self.visibility(namespace, workload) != Visibility::Shown {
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
        let fix = "An administrator applies it once: raygate setup --live | kubectl apply -f -".into();
        Some(OperatorStep { cause, fix })
    }
}
