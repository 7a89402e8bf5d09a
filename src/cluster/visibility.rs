//! Whether a caller's sidecar knows the Services of another namespace. It calls those that it does not in plaintext.
//!
//! From 1.11, Kubeflow has a mesh-wide Sidecar that hides each profile's Services from all other namespaces.

use super::{Inventory, OPERATOR_LABEL, Objects};
use crate::krm::{Labels, Place, Resource, each, labels, selects};
use crate::ray::Workload;

/// Those of KubeRay's chart and of its kustomization.
const OPERATOR_LABELS: [(&str, &str); 4] = [
    OPERATOR_LABEL,
    ("app.kubernetes.io/name", "kuberay"),
    ("app.kubernetes.io/name", "kuberay-operator"),
    ("app.kubernetes.io/instance", "kuberay-operator"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Visibility {
    Shown,
    /// It takes a Sidecar that the input does not hold.
    NeedsSidecar,
    /// A Sidecar of the input leaves them out.
    Hidden,
}

impl Inventory<'_> {
    /// Whether pods of the namespace `from` know the Services of `workload`, and so call it with mTLS.
    pub fn visibility(&self, from: &str, workload: &Workload) -> Visibility {
        let (Self { objects, installation, .. }, to) = (self, workload.namespace.as_deref());
        let (sidecars, shows) = (|namespace| sidecars(objects, namespace), |sidecar| shows(sidecar, to));
        let is_default = |sidecar: &Resource| selector(*sidecar).is_empty();
        // Which pods run as an account is known only of the operator, so a Sidecar for some pods is taken to be for them.
        let is_operators = installation.of(to).operator.as_ref().is_some_and(|operator| operator.namespace == from);
        let is_for_caller = |sidecar: &Resource| {
            !is_operators || selector(*sidecar).iter().all(|(key, value)| OPERATOR_LABELS.contains(&(key, value)))
        };
        if to == Some(from) || sidecars(from).filter(is_for_caller).any(shows) {
            return Visibility::Shown;
        }
        match sidecars(from).chain(sidecars(&installation.root_namespace)).find(is_default) {
            Some(sidecar) if shows(sidecar) => Visibility::Shown,
            Some(_) => Visibility::Hidden,
            None if installation.is_kubeflow() => Visibility::NeedsSidecar,
            None => Visibility::Shown,
        }
    }

    /// The Sidecar that keeps the pods with `own` labels from learning of their own namespace's Services.
    pub fn hides_own_namespace(&self, namespace: &str, own: &Labels) -> Option<Place> {
        let root = sidecars(&self.objects, &self.installation.root_namespace).filter(|it| selector(*it).is_empty());
        let local = sidecars(&self.objects, namespace).filter(|it| selects(&selector(*it), own));
        // One with a selector wins over the namespace's default, and that over the mesh's.
        let in_force = local.chain(root).min_by_key(|it| selector(*it).is_empty())?;
        (!shows(in_force, Some(namespace)) && !shows(in_force, Some("."))).then(|| in_force.subject().at("spec.egress"))
    }
}

fn sidecars<'a>(objects: &Objects<'a>, namespace: &str) -> impl Iterator<Item = Resource<'a>> {
    objects.of_kind("networking.istio.io", "Sidecar").filter(move |sidecar| sidecar.namespace() == Some(namespace))
}

fn selector(sidecar: Resource) -> Labels {
    labels(&sidecar.value["spec"]["workloadSelector"]["labels"])
}

fn shows(sidecar: Resource, to: Option<&str>) -> bool {
    let egress = &sidecar.value["spec"]["egress"];
    let mut shown = each(egress).flat_map(|one| each(&one["hosts"])).filter_map(|host| host.as_str()?.split_once('/'));
    egress[0].is_null() || shown.any(|(namespace, _)| namespace == "*" || Some(namespace) == to)
}
