//! Istio's own Ingress support. It reads no annotation but the class, and has no timeout or body limit to raise.

use super::{Dialect, check_wildcard_path};
use crate::config::{Account, Config};
use crate::krm::Report;
use crate::plan::{Abilities, Controller, Evidence, Neighbours, Route};

pub struct Istio;

impl Controller for Istio {
    fn abilities(&self) -> Abilities {
        Abilities {
            // Kubeflow keeps Istio's default gateway.
            account: Some(Account::kubeflow_gateway()),
            strips_prefix: Err("Give it a host of its own, or use `kubeflowGateway` or `httpRoute` for a path"),
            forwards_auth: Err(
                "Use `rayToken`, or put a CUSTOM AuthorizationPolicy on the gateway and say mode `none`",
            ),
            carries_grpc: Ok(()),
            removes_authorization: false,
        }
    }

    fn login(&self, _: &Route, _: &Neighbours) -> Evidence {
        Evidence::Absent("Istio reads none. Use `rayToken`, or put a login policy on the gateway and say mode `none`")
    }

    fn check(&self, routes: &[&Route], _: &Config, _: &Neighbours, report: &mut Report) {
        for route in routes {
            check_wildcard_path(route, &["/*", ".*"], report);
        }
    }
}

impl Dialect for Istio {
    /// Kubeflow ships no IngressClass.
    fn class_is_annotation(&self) -> bool {
        true
    }
}
