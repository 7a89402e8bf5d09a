//! Traefik in a pod outside the mesh: as itself, as a reader of ingress-nginx's annotations, and as a Gateway.

use super::kubectl::define;
use super::{Namespace, Pod, workloads};
use crate::support::*;

pub struct Traefik {
    pub namespace: Namespace,
    pub pod: Pod,
}

impl Traefik {
    /// It serves the routes of `watched` alone, on ports 80 and 443 of every name that [`Self::domain`] ends.
    pub fn start(watched: &[&Namespace]) -> Self {
        Self::start_in(Namespace::plain("edge"), watched)
    }

    /// In a profile it has a sidecar. Its account is `traefik`.
    pub fn start_in(namespace: Namespace, watched: &[&Namespace]) -> Self {
        define(&read(test_data("crds/traefik-3.7.1.yaml")));
        let names: Vec<_> = watched.iter().chain([&&namespace]).map(|namespace| &*namespace.name).collect();
        let manifests = include_str!("traefik.yaml").replace("WATCHED", &names.join(","));
        namespace.apply(&manifests.replace("NAMESPACE", &namespace.name).replace("IMAGE", &workloads::image()));
        let pod = namespace.ready_pods("app=traefik", 1).remove(0);
        Self { namespace, pod }
    }

    pub fn domain(&self) -> String {
        format!("{}.example.com", self.namespace.name)
    }

    /// Its Gateway, as an entry of `httpRoute.parentRefs`.
    pub fn parent(&self) -> String {
        format!("{{name: edge, namespace: {}}}", self.namespace.name)
    }

    /// The `ingress.source` that admits its calls.
    pub fn source(&self) -> String {
        format!("source: {{ipBlocks: [{}/32], trusted: true}}", self.pod.ip)
    }
}
