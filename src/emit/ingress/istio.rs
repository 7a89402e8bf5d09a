//! Istio's own Ingress support. It reads no annotation but the class, and has no timeout or body limit to raise.

use super::{IngressWriter, check_wildcard_path};
use crate::cluster::Inventory;
use crate::config::{Account, Config, Platform};
use crate::plan::{Abilities, Controller, Route};
use crate::report::Report;

pub struct Istio;

impl Controller for Istio {
    fn abilities(&self) -> Abilities {
        Abilities {
            strips_prefix: Err("Give it a host of its own, or use `kubeflowGateway` or `httpRoute` for a path"),
            forwards_auth: Err(
                "Use `rayToken`, or put a CUSTOM AuthorizationPolicy on the gateway and say mode `none`",
            ),
            carries_grpc: Ok(()),
            removes_authorization: false,
        }
    }

    fn is_kubeflows_gateway(&self, config: &Config) -> bool {
        // Beside an HTTPRoute, `source` describes that route's gateway.
        let usual_class = config.class.as_deref() == Some("istio");
        (usual_class && config.spec.http_route.is_some()) || config.source_is_kubeflows_gateway().unwrap_or(usual_class)
    }

    /// On Kubeflow the usual gateway is Kubeflow's, which is never granted anything.
    fn usual_account(&self, config: &Config) -> Option<Account> {
        Some(Account::kubeflow_gateway()).filter(|_| config.spec.platform != Platform::Kubeflow)
    }

    fn check(&self, routes: &[&Route], _: &Config, _: &Inventory, report: &mut Report) {
        for route in routes {
            check_wildcard_path(route, &["/*", ".*"], report);
        }
    }
}

impl IngressWriter for Istio {
    /// Kubeflow ships no IngressClass.
    fn class_is_annotation(&self) -> bool {
        true
    }
}
