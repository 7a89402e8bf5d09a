//! Decides whether a caller's sidecar knows the Services of another namespace. It calls an unknown one in plaintext.
//!
//! From 1.11, Kubeflow has a mesh-wide Sidecar that hides each profile's Services from all other namespaces.

use itertools::Itertools;

use super::{Inventory, OPERATOR_LABEL, add_injected_labels};
use crate::config::{Account, LOCAL_DOMAIN};
use crate::k8s::istio::Sidecar;
use crate::k8s::{Object, Objects, Typed};
use crate::krm::{Labels, Place, selects};
use crate::ray::Workload;

/// The labels that KubeRay's chart and its kustomization give the operator.
const OPERATOR_LABELS: [(&str, &str); 4] = [
    OPERATOR_LABEL,
    ("app.kubernetes.io/name", "kuberay"),
    ("app.kubernetes.io/name", "kuberay-operator"),
    ("app.kubernetes.io/instance", "kuberay-operator"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    Shown,
    /// The Services are visible only with a Sidecar that the input does not hold.
    NeedsSidecar,
    /// A Sidecar of the input leaves the Services out.
    Hidden,
}

impl Inventory<'_> {
    /// Whether pods of the namespace `from` know the Services of `workload`, and so call it with mTLS. If the input
    /// shows pods of `account`, the answer is the worst among them.
    pub fn visibility(&self, from: &str, account: Option<&str>, workload: &Workload) -> Visibility {
        let (Self { objects, installation, .. }, to) = (self, workload.namespace.as_deref());
        let head = format!("{}-head-svc", workload.name);
        let shows = |sidecar| shows(sidecar, to == Some(from), to, Host::Service(&head));
        let under = |labels: &Labels| match self.sidecar_in_force(from, labels) {
            Some(sidecar) if shows(sidecar) => Visibility::Shown,
            Some(_) => Visibility::Hidden,
            None if installation.is_kubeflow() && to != Some(from) => Visibility::NeedsSidecar,
            None => Visibility::Shown,
        };
        let known = account.map_or(&[][..], |name| self.labels_of(&Account::new(from, name)));
        let injected = known.iter().cloned().update(add_injected_labels);
        if let Some(worst) = injected.map(|labels| under(&labels)).max() {
            return worst;
        }
        // The operator's usual labels are known. A Sidecar may select any other caller whose pods are not in the input.
        let is_operators = installation.of(to).operator.as_ref().is_some_and(|operator| operator.namespace == from);
        let may_select = |sidecar: &Typed<Sidecar>| {
            !is_operators || sidecar.selector().iter().all(|(key, value)| OPERATOR_LABELS.contains(&(key, value)))
        };
        if sidecars(objects, from).filter(may_select).any(shows) { Visibility::Shown } else { under(&Labels::new()) }
    }

    /// Returns the Sidecar for pods with `labels`: one that selects them, else the namespace's, else the mesh's.
    fn sidecar_in_force(&self, namespace: &str, labels: &Labels) -> Option<Typed<'_, Sidecar>> {
        let root = sidecars(&self.objects, &self.installation.root_namespace).filter(|it| it.selector().is_empty());
        let local = sidecars(&self.objects, namespace).filter(|it| selects(&it.selector(), labels));
        local.chain(root).min_by_key(|it| it.selector().is_empty())
    }

    /// Finds a host in `needed` that a Sidecar hides from the pods with the labels `own`, and returns the Sidecar's
    /// place with it. The pods and all hosts are in `namespace`.
    pub fn hidden_host<'h>(&self, namespace: &str, own: &Labels, needed: &[Host<'h>]) -> Option<(Place, Host<'h>)> {
        let in_force = self.sidecar_in_force(namespace, own)?;
        let hidden = needed.iter().find(|&&host| !shows(in_force, true, Some(namespace), host))?;
        Some((in_force.object.place("spec.egress"), *hidden))
    }
}

#[derive(Clone, Copy, derive_more::Display)]
pub enum Host<'h> {
    #[display("the Service {_0}")]
    Service(&'h str),
    #[display("the ServiceEntry for {_0}")]
    Entry(&'h str),
}

fn sidecars<'o>(objects: &'o Objects, namespace: &str) -> impl Iterator<Item = Typed<'o, Sidecar>> {
    objects.of::<Sidecar>().filter(move |sidecar| sidecar.namespace() == Some(namespace)).filter_map(Object::typed)
}

/// Whether the egress hosts of `sidecar` include `host`, which is in the namespace `there`. `is_own` says that the
/// caller runs there too.
fn shows(sidecar: Typed<Sidecar>, is_own: bool, there: Option<&str>, host: Host) -> bool {
    let egress = &sidecar.egress;
    // An entry for one port is not enough for the pods of one cluster, which call each other on many.
    let entries = egress.iter().filter(|entry| !is_own || !entry.port.is_set());
    let patterns = entries.flat_map(|entry| &entry.hosts).filter_map(|it| it.split_once('/'));
    let covers = |namespace: &str, pattern: &str| {
        let name = match host {
            Host::Entry(name) => name.into(),
            Host::Service(name) => {
                let domain = pattern.split_once(".svc.").map_or(LOCAL_DOMAIN, |(_, domain)| domain);
                format!("{name}.{}.svc.{domain}", there.unwrap_or_default())
            }
        };
        (namespace == "*" || Some(namespace) == there || (is_own && namespace == "."))
            && pattern.strip_prefix('*').map_or(pattern == name, |suffix| name.ends_with(suffix))
    };
    // From Istio 1.31, a leading `~` takes hosts away again.
    let (taken, given): (Vec<_>, Vec<_>) = patterns.partition(|(namespace, _)| namespace.starts_with('~'));
    let is_taken = taken
        .iter()
        .any(|(namespace, pattern)| covers(Some(&namespace[1..]).filter(|it| !it.is_empty()).unwrap_or("*"), pattern));
    egress.is_empty() || (!is_taken && given.iter().any(|(namespace, pattern)| covers(namespace, pattern)))
}
