//! Finds the waypoint that handles the calls to a Service or a pod, as istiod's `fetchWaypointForTarget` does.

use super::{Inventory, Service};
use crate::config::Account;
use crate::k8s::Object;
use crate::k8s::gateway_api::Gateway;
use crate::krm::{Labels, Place};

pub const USE_WAYPOINT: &str = "istio.io/use-waypoint";
/// This value of `istio.io/use-waypoint` asks for no waypoint, whatever the Namespace says.
pub const NO_WAYPOINT: &str = "none";
pub const INGRESS_USES_WAYPOINT: &str = "istio.io/ingress-use-waypoint";
/// The one port on which ztunnel and waypoints take mTLS, whichever port the caller wants.
pub const HBONE_PORT: u16 = 15008;

const IN_NAMESPACE: &str = "istio.io/use-waypoint-namespace";

#[derive(Clone, Debug)]
pub struct Waypoint {
    /// The name of the waypoint's Gateway.
    pub name: String,
    /// The account under which the waypoint calls the pods. It is in the Gateway's namespace.
    pub account: Account,
    /// Whether Istio's ingress gateways go through the waypoint too.
    pub takes_ingress: bool,
    /// The label that names the waypoint, unless KubeRay or Kubeflow sets the label.
    pub label: Option<Place>,
}

impl Inventory<'_> {
    /// Returns the waypoint for calls to the ClusterIP of `service`. A headless Service has no ClusterIP, and so no
    /// waypoint.
    pub fn waypoint_of_service(&self, service: &Service, namespace: Option<&str>) -> Option<Waypoint> {
        let place = || Some(service.object.as_ref()?.place("metadata.labels"));
        let own = service.labels();
        if service.headless { None } else { self.waypoint(&own, place, namespace, "service") }
    }

    /// Returns the waypoint for calls to the IP of a pod with the labels `own`, which are written at `place`.
    pub fn waypoint_of_pod(&self, own: &Labels, place: impl FnOnce() -> Place, namespace: &str) -> Option<Waypoint> {
        let waypoint = self.waypoint(own, || Some(place()), Some(namespace), "workload")?;
        Some(Waypoint { takes_ingress: false, ..waypoint })
    }

    /// Returns the waypoint that the Services of `namespace` use if they name none themselves.
    pub fn waypoint_of_namespace(&self, namespace: Option<&str>) -> Option<Waypoint> {
        self.waypoint(&Labels::new(), || None, namespace, "service")
    }

    /// Returns the waypoint that the labels `own`, or else the Namespace's, name for `traffic`: `service` or
    /// `workload`. A Gateway that is not in the input is assumed to exist, since that can only add access.
    fn waypoint(
        &self,
        own: &Labels,
        place: impl FnOnce() -> Option<Place>,
        namespace: Option<&str>,
        traffic: &str,
    ) -> Option<Waypoint> {
        let object = namespace.and_then(|name| self.objects.namespace(name));
        let mut inherited = object.map(Object::labels).unwrap_or_default();
        if let Some(name) = self.installation.kubeflow_waypoint(namespace) {
            inherited.set_default(USE_WAYPOINT, name);
            inherited.set_default(INGRESS_USES_WAYPOINT, "true");
        }
        let here = namespace.unwrap_or_default();
        let label =
            if own.contains_key(USE_WAYPOINT) { place() } else { object.map(|it| it.subject().at("metadata.labels")) };
        let naming = if own.contains_key(USE_WAYPOINT) { own } else { &inherited };
        let name = naming.get(USE_WAYPOINT).filter(|name| *name != NO_WAYPOINT)?;
        let home = naming.get(IN_NAMESPACE).unwrap_or(here);
        let gateway = self.objects.get::<Gateway>(Some(home).filter(|it| !it.is_empty()), name);
        let serves = match gateway {
            Some(gateway) => {
                let kind = gateway.object.label("istio.io/waypoint-for").unwrap_or("service");
                let mut from = gateway.listeners.iter().flat_map(|listener| &listener.allowed_routes.namespaces.from);
                let is_shared = from.any(|from| *from != "Same");
                [traffic, "all"].contains(&kind) && (home == here || is_shared)
            }
            None => traffic == "service" || own.contains_key(USE_WAYPOINT),
        };
        let account = gateway.and_then(|gateway| gateway.object.annotation("gateway.istio.io/service-account"));
        let ingress = own.get(INGRESS_USES_WAYPOINT).or(inherited.get(INGRESS_USES_WAYPOINT));
        serves.then(|| Waypoint {
            account: Account::new(home, account.unwrap_or(name)),
            takes_ingress: ingress.is_some_and(|value| value.eq_ignore_ascii_case("true")),
            name: name.into(),
            label: label.map(|labels| labels.key(USE_WAYPOINT)),
        })
    }
}
