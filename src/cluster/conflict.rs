//! Reports two objects that disagree about the installation. raygate believes neither.

use super::AssumptionKey;
use crate::k8s::Object;
use crate::krm::Place;
use crate::report::{Code, Report};

pub struct Conflict {
    pub key: AssumptionKey,
    place: Place,
    message: String,
}

impl Conflict {
    /// Takes the two objects, each with the value that it gives for `key`.
    pub(super) fn new(key: AssumptionKey, (one, said): (&Object, &str), (other, instead): (&Object, &str)) -> Self {
        let (topic, setting) = match key {
            AssumptionKey::Operator => ("the KubeRay operator's account", Some("access.operator")),
            AssumptionKey::Kuberay => ("KubeRay's version", Some("kuberayVersion")),
            AssumptionKey::GatewayAccount => ("the account of Kubeflow's gateway", Some("kubeflow.gatewayAccount")),
            AssumptionKey::UserHeader => ("the header that names the user", Some("kubeflow.userHeader")),
            AssumptionKey::UserPrefix => ("the prefix of a user's name", Some("kubeflow.userPrefix")),
            AssumptionKey::EnvoyGateway => ("Envoy Gateway's namespace", Some("httpRoute.source.serviceAccount")),
            AssumptionKey::RootNamespace => ("Istio's namespace", None),
            AssumptionKey::TrustDomain => ("the trust domains", None),
            _ => ("a setting of the whole mesh", None),
        };
        let fix = match (setting, key) {
            (Some(field), _) => format!("Set {field} in the RayAccess"),
            (None, AssumptionKey::RootNamespace) => {
                "Leave the wrong one out of the input, or audit with --root-namespace".into()
            }
            (None, AssumptionKey::TrustDomain) => {
                "Leave the wrong one out of the input, or audit with --trust-domain".into()
            }
            (None, _) => "Leave the wrong one out of the input".into(),
        };
        let message = format!(
            "{} gives {topic} as {said:?}, and {} as {instead:?}, so raygate believes neither. {fix}",
            one.subject(),
            other.subject()
        );
        Self { key, place: other.subject().at(""), message }
    }

    pub fn report(&self, report: &mut Report) {
        report.add(Code::InstallationConflict, &self.place, &*self.message);
    }
}
