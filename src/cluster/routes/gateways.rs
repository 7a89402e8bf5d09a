//! The pods of gateways, which policies select by label.

use crate::cluster::{Objects, Parent};
use crate::krm::{Labels, labels};

/// Those of the gateway that Istio installs by default.
fn default_pods() -> Labels {
    Labels::of([("istio", "ingressgateway"), ("app", "istio-ingressgateway")])
}

/// The labels of the pods that serve `parent`, where that is a gateway of Istio's.
pub(super) fn pods(parent: Parent, objects: &Objects) -> Labels {
    match parent {
        Parent::Gateway(_, name) => {
            Labels::of([("gateway.networking.k8s.io/gateway-name", name), ("istio.io/gateway-name", name)])
        }
        Parent::IstioGateway(namespace, name) => {
            let gateway = objects.find("networking.istio.io", "Gateway", namespace, name);
            let selector = gateway.map(|gateway| labels(&gateway.value["spec"]["selector"])).unwrap_or_default();
            if crate::krm::selects(&selector, &default_pods()) { default_pods() } else { selector }
        }
        Parent::IngressClass(_) | Parent::Address => default_pods(),
    }
}
