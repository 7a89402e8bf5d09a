//! Says what an administrator must do once for the KubeRay operator to reach Ray with its identity.

use serde_json::json;

use super::{Inventory, Visibility};
use crate::config::{Account, names};
use crate::istio::ProxyKind;
use crate::ray::{AMBIENT, DATAPLANE_MODE, INJECT, Kind, Workload};

/// Both KubeRay's chart and its kustomization give the operator this label.
pub const OPERATOR_LABEL: (&str, &str) = ("app.kubernetes.io/component", "kuberay-operator");

#[derive(derive_more::Display)]
#[display("{cause}. {fix}")]
pub struct OperatorStep {
    pub cause: String,
    pub fix: String,
}

impl Inventory<'_> {
    /// Returns the step that an administrator must take for `workload`, unless the input shows that it was taken.
    pub fn operator_step(&self, operator: &Account, workload: &Workload, is_ambient: bool) -> Option<OperatorStep> {
        if is_ambient || self.is_operator_ambient(operator) {
            return self.ambient_step(operator);
        }
        self.sidecar_step(operator, workload)
    }

    /// Whether the operator is in the ambient mesh. ztunnel then gives it an identity, also at pods with a sidecar.
    pub fn is_operator_ambient(&self, operator: &Account) -> bool {
        self.operators().iter().any(|it| it.pods.account == *operator && it.pods.proxy == Some(ProxyKind::Ztunnel))
    }

    /// Returns the step that puts the operator in the ambient mesh, or `None` if the input shows it there.
    pub fn ambient_step(&self, operator: &Account) -> Option<OperatorStep> {
        if self.is_operator_ambient(operator) {
            return None;
        }
        let shown = self.operators().iter().find(|it| it.pods.account == *operator);
        let name = shown.map(|it| &*it.pods.place.subject.name).filter(|name| names::object(name).is_ok());
        let labels = json!({DATAPLANE_MODE: AMBIENT, INJECT: "false"});
        let cause =
            "the KubeRay operator calls pods by their address, which a sidecar does in plaintext, and that is refused";
        let fix = format!(
            "An administrator puts it in the ambient mesh once: kubectl patch deployment {} --namespace {} --patch '{}'",
            name.unwrap_or("kuberay-operator"),
            operator.namespace,
            json!({"spec": {"template": {"metadata": {"labels": labels}}}})
        );
        Some(OperatorStep { cause: cause.into(), fix })
    }

    /// Returns the step that gives an operator with a sidecar the Sidecar or the EnvoyFilter that it lacks.
    fn sidecar_step(&self, Account { namespace, name }: &Account, workload: &Workload) -> Option<OperatorStep> {
        let closes_connections = self.objects.of_kind("networking.istio.io", "EnvoyFilter").any(|filter| {
            filter.namespace() == Some(namespace)
                && filter.content().to_string().contains("max_requests_per_connection")
        });
        let cause = if self.visibility(namespace, Some(name), workload) != Visibility::Shown {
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
