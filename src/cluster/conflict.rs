//! Two objects that disagree about the installation. Neither is believed.

use super::Key;
use crate::k8s::Object;
use crate::krm::Place;
use crate::report::{Code, Report};

pub struct Conflict {
    pub key: Key,
    place: Place,
    message: String,
}

impl Conflict {
    /// Takes the two objects, each with the value that it gives for `key`.
    pub(super) fn new(key: Key, (one, said): (&Object, &str), (other, instead): (&Object, &str)) -> Self {
        let (topic, setting) = match key {
            Key::Operator => ("the KubeRay operator's account", Some("access.operator")),
            Key::Kuberay => ("KubeRay's version", Some("kuberayVersion")),
            Key::GatewayAccount => ("the account of Kubeflow's gateway", Some("kubeflow.gatewayAccount")),
            Key::UserHeader => ("the header that names the user", Some("kubeflow.userHeader")),
            Key::UserPrefix => ("the prefix of a user's name", Some("kubeflow.userPrefix")),
            Key::EnvoyGateway => ("Envoy Gateway's namespace", Some("httpRoute.source.serviceAccount")),
            Key::RootNamespace => ("Istio's namespace", None),
            Key::TrustDomain => ("the trust domains", None),
            _ => ("a setting of the whole mesh", None),
        };
        let fix = match (setting, key) {
            (Some(field), _) => format!("Set {field} in the RayAccess"),
            (None, Key::RootNamespace) => "Leave the wrong one out of the input, or audit with --root-namespace".into(),
            (None, Key::TrustDomain) => "Leave the wrong one out of the input, or audit with --trust-domain".into(),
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
