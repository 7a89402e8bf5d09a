//! Whether Istio's injector gives a pod a sidecar, after the selectors of its webhooks and `injectRequired`.

use super::{Installation, Objects};
use crate::krm::{Place, Subject, labels};
use crate::ray::{INJECT, Pod};

const NAMESPACE_LABEL: &str = "istio-injection";
const REVISION: &str = "istio.io/rev";
const NEVER_INJECTED: [&str; 4] = ["kube-system", "kube-public", "kube-node-lease", "local-path-storage"];

#[derive(Clone, Debug, PartialEq)]
pub enum Injection {
    Injected,
    /// Only if its Namespace, which is not in the input, has the label for that.
    IfNamespaceAsks,
    /// This field of the pod or of its Namespace keeps the sidecar out.
    Refused(Place),
}

impl Injection {
    /// The field that keeps the sidecar out of every pod in the namespace of `workload`.
    pub(super) fn refused_by_namespace(objects: &Objects, namespace: &str, workload: &Subject) -> Option<Place> {
        if NEVER_INJECTED.contains(&namespace) {
            return Some(workload.at("metadata.namespace"));
        }
        let object = objects.find("", "Namespace", None, namespace)?;
        let refuses = labels(&object.value["metadata"]["labels"]).get(NAMESPACE_LABEL)? != "enabled";
        refuses.then(|| object.subject().at("metadata.labels").key(NAMESPACE_LABEL))
    }

    pub(super) fn of(
        pod: &Pod,
        workload: &Subject,
        namespace: Option<&str>,
        objects: &Objects,
        installation: &Installation,
    ) -> Self {
        if let Some(has_sidecar) = pod.has_sidecar {
            return if has_sidecar { Self::Injected } else { Self::Refused(workload.field(&pod.field)) };
        }
        let by_pod = pod.refuses_sidecar().map(|field| workload.field(&field));
        if let Some(place) = by_pod.or_else(|| Self::refused_by_namespace(objects, namespace?, workload)) {
            return Self::Refused(place);
        }
        // A label selector knows no other spelling, and reads no annotation.
        if pod.labels.get(INJECT).is_some_and(|value| value == "true") || pod.labels.contains_key(REVISION) {
            return Self::Injected;
        }
        let find = |group, kind| objects.find(group, kind, None, namespace?);
        let Some(object) = find("", "Namespace") else {
            // Kubeflow labels the namespace of each profile.
            return if installation.kubeflow.is_some() { Self::Injected } else { Self::IfNamespaceAsks };
        };
        let own = labels(&object.value["metadata"]["labels"]);
        if own.contains_key(NAMESPACE_LABEL) || own.contains_key(REVISION) || find("kubeflow.org", "Profile").is_some()
        {
            Self::Injected
        } else {
            Self::Refused(workload.field(&pod.field.join("metadata.labels").key(INJECT)))
        }
    }
}
