//! Whether a caller's sidecar knows the Services of another namespace. It calls those that it does not in plaintext.
//!
//! From 1.11, Kubeflow has a mesh-wide Sidecar that hides each profile's Services from all other namespaces.

use super::{Installation, Objects};
use crate::krm::{Resource, each};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Visibility {
    Shown,
    /// It takes a Sidecar that the input does not hold.
    NeedsSidecar,
    /// A Sidecar of the input leaves them out.
    Hidden,
}

impl Visibility {
    /// For pods of the namespace `from` that call a workload in `to`.
    pub fn of(objects: &Objects, installation: &Installation, from: &str, to: Option<&str>) -> Self {
        let sidecars = |namespace| {
            objects
                .of_kind("networking.istio.io", "Sidecar")
                .filter(move |sidecar| sidecar.namespace() == Some(namespace))
        };
        let is_default = |sidecar: &Resource| sidecar.value["spec"]["workloadSelector"].is_null();
        let shows = |sidecar: Resource| {
            let egress = &sidecar.value["spec"]["egress"];
            let mut shown =
                each(egress).flat_map(|one| each(&one["hosts"])).filter_map(|host| host.as_str()?.split_once('/'));
            egress[0].is_null() || shown.any(|(namespace, _)| namespace == "*" || Some(namespace) == to)
        };
        // Which pods run as the caller's account is not known, so a Sidecar for some pods is taken to be for them.
        if to == Some(from) || sidecars(from).any(shows) {
            return Self::Shown;
        }
        match sidecars(from).chain(sidecars(&installation.root_namespace)).find(is_default) {
            Some(sidecar) if shows(sidecar) => Self::Shown,
            Some(_) => Self::Hidden,
            None if installation.kubeflow.is_some() => Self::NeedsSidecar,
            None => Self::Shown,
        }
    }
}
