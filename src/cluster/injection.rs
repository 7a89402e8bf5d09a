//! Decides whether a pod gets a sidecar or is captured by ztunnel. The sidecar's rules follow the selectors of Istio's
//! injection webhooks and its function `injectRequired`.

use super::Inventory;
use crate::istio::ProxyKind;
use crate::k8s::Objects;
use crate::krm::{Labels, Place};
use crate::ray::{AMBIENT, DATAPLANE_MODE, INJECT, Pod, Workload};
use crate::yaml::truth;

const NAMESPACE_LABEL: &str = "istio-injection";
const REVISION: &str = "istio.io/rev";
/// Istio's node agent sets this annotation to `enabled` on each running pod that ztunnel captures.
const REDIRECTION: &str = "ambient.istio.io/redirection";
const NEVER_INJECTED: [&str; 4] = ["kube-system", "kube-public", "kube-node-lease", "local-path-storage"];

#[derive(Clone, Debug, PartialEq)]
pub enum Injection {
    Injected,
    /// The pod gets a sidecar only if its Namespace, which is not in the input, has an injection label.
    IfNamespaceAsks,
    /// The pod gets no sidecar, and ztunnel carries its traffic.
    Ambient,
    /// This field of the pod or of its Namespace keeps the pod out of the mesh.
    Refused(Place),
}

/// The data plane that a Namespace asks for. Each field points to the label that asks.
#[derive(Default)]
pub struct NamespaceMode {
    pub sidecars: Option<Place>,
    pub ambient: Option<Place>,
    /// The Namespace explicitly opts out of the ambient mesh.
    pub not_ambient: Option<Place>,
}

impl NamespaceMode {
    /// Reads the labels of `namespace`. All fields are `None` if the Namespace is not in the input.
    pub fn of(objects: &Objects, namespace: Option<&str>) -> Self {
        let Some(object) = namespace.and_then(|name| objects.namespace(name)) else {
            return Self::default();
        };
        let label = |key: &str| object.label(key);
        let place = |key: &str| object.subject().at("metadata.labels").key(key);
        let sidecars = match label(NAMESPACE_LABEL) {
            Some(value) => (value == "enabled").then(|| place(NAMESPACE_LABEL)),
            None => label(REVISION).map(|_| place(REVISION)),
        };
        let mode = |wanted| (label(DATAPLANE_MODE) == Some(wanted)).then(|| place(DATAPLANE_MODE));
        Self { sidecars, ambient: mode(AMBIENT), not_ambient: mode("none") }
    }

    /// Returns the label that asks for the ambient mesh, unless another label asks for sidecars.
    pub fn ambient_alone(&self) -> Option<&Place> {
        if self.sidecars.is_none() { self.ambient.as_ref() } else { None }
    }
}

impl Inventory<'_> {
    /// Returns the field that disables injection for every pod in the namespace of `workload`.
    pub fn injection_disabled(&self, Workload { subject: workload, namespace, .. }: &Workload) -> Option<Place> {
        let namespace = namespace.as_deref()?;
        if NEVER_INJECTED.contains(&namespace) {
            return Some(workload.at("metadata.namespace"));
        }
        let object = self.objects.namespace(namespace)?;
        let refuses = object.labels().get(NAMESPACE_LABEL)? != "enabled";
        refuses.then(|| object.subject().at("metadata.labels").key(NAMESPACE_LABEL))
    }

    pub fn injection(&self, workload: &Workload, pod: &Pod) -> Injection {
        let (Self { objects, installation, .. }, namespace) = (self, workload.namespace.as_deref());
        let sidecar = self.sidecar_injection(workload, pod);
        if sidecar == Injection::Injected || pod.spec.host_network || !installation.has_mesh() {
            return sidecar;
        }
        let by_namespace = || {
            // Where Kubeflow makes waypoints, it labels each profile for the ambient mesh.
            installation.kubeflow_waypoint(namespace).is_some()
                || NamespaceMode::of(objects, namespace).ambient.is_some()
        };
        match pod.labels.get(DATAPLANE_MODE) {
            _ if pod.has_sidecar.is_some() => {
                let is_captured = pod.annotations.get(REDIRECTION).is_some_and(|it| it == "enabled");
                if is_captured { Injection::Ambient } else { sidecar }
            }
            Some(AMBIENT) => Injection::Ambient,
            Some("none") if by_namespace() => Injection::Refused(workload.at(&pod.label_field(DATAPLANE_MODE))),
            _ if by_namespace() => Injection::Ambient,
            _ => sidecar,
        }
    }

    /// Returns the proxy of pods other than Ray's, given the labels and annotations of their template. `if_unseen` says
    /// whether a Namespace that is not in the input is taken to ask for sidecars.
    pub fn proxy_of(
        &self,
        namespace: &str,
        labels: &Labels,
        annotations: &Labels,
        if_unseen: bool,
    ) -> Option<ProxyKind> {
        let (object, mode) = (self.objects.namespace(namespace), NamespaceMode::of(&self.objects, Some(namespace)));
        let is_disabled = object.and_then(|it| it.label(NAMESPACE_LABEL)).is_some_and(|value| value != "enabled");
        let is_asked = match labels.get(INJECT).or(annotations.get(INJECT)) {
            Some(asked) => truth(asked) == Some(true),
            None => mode.sidecars.is_some() || labels.contains_key(REVISION) || (object.is_none() && if_unseen),
        };
        if is_asked && !is_disabled && !NEVER_INJECTED.contains(&namespace) {
            return Some(ProxyKind::Sidecar);
        }
        labels.get(DATAPLANE_MODE).map_or(mode.ambient.is_some(), |it| it == AMBIENT).then_some(ProxyKind::Ztunnel)
    }

    fn sidecar_injection(&self, workload: &Workload, pod: &Pod) -> Injection {
        let (Self { objects, installation, .. }, namespace) = (self, workload.namespace.as_deref());
        if let Some(has_sidecar) = pod.has_sidecar {
            return if has_sidecar { Injection::Injected } else { Injection::Refused(workload.at(&pod.field)) };
        }
        let by_pod = pod.refuses_sidecar().map(|field| workload.at(&field));
        if let Some(place) = by_pod.or_else(|| self.injection_disabled(workload)) {
            return Injection::Refused(place);
        }
        // The webhook's label selector matches only the exact value `true`, and cannot read annotations.
        if pod.labels.get(INJECT).is_some_and(|value| value == "true") || pod.labels.contains_key(REVISION) {
            return Injection::Injected;
        }
        let find = |group, kind| objects.find(group, kind, None, namespace?);
        let Some(object) = find("", "Namespace") else {
            // Kubeflow labels the namespace of each profile.
            let is_labelled = installation.is_kubeflow() && installation.kubeflow_waypoint(namespace).is_none();
            return if is_labelled { Injection::Injected } else { Injection::IfNamespaceAsks };
        };
        let own = object.labels();
        let is_profile = find("kubeflow.org", "Profile").is_some() && !own.contains_key(DATAPLANE_MODE);
        if own.contains_key(NAMESPACE_LABEL) || own.contains_key(REVISION) || is_profile {
            Injection::Injected
        } else {
            Injection::Refused(workload.at(&pod.label_field(INJECT)))
        }
    }
}

/// Adds the labels that Istio's injector gives each pod, since a policy can select pods by them too.
pub fn add_injected_labels(labels: &mut Labels) {
    const ADDED: [(&str, [&str; 2], &str); 3] = [
        ("service.istio.io/canonical-name", ["app.kubernetes.io/name", "app"], ""),
        ("service.istio.io/canonical-revision", ["app.kubernetes.io/version", "version"], "latest"),
        ("security.istio.io/tlsMode", ["", ""], "istio"),
    ];
    for (key, sources, default) in ADDED {
        let value = sources.into_iter().find_map(|source| labels.get(source)).unwrap_or(default).to_owned();
        labels.set_default(key, &value);
    }
}
