//! The Gateway API, as far as the standard goes. HTTPRoute is written, and GRPCRoute, TCPRoute and TLSRoute are read as
//! well. Logins are no part of the standard, so each implementation has its own file.

mod parent;
mod read;
mod write;

pub use parent::{GATEWAY_NAME, GROUP, ParentGateway};
pub use read::{Way, guard_of};
pub use write::{call_by_service, evidence, objects, target};

use super::Gateway;
use crate::model::Login;

pub const GATEWAY_API: Gateway = Gateway {
    name: "a standard HTTPRoute",
    kinds: &[(GROUP, "*")],
    read: read::read,
    login: |path, _| {
        if path.annotations.keys().any(|key| !key.contains("ingress.kubernetes.io/")) {
            return Ok(Login::Unverified);
        }
        Err(
            "An Ingress controller's do not guard an HTTPRoute. Give the gateway's own with ingress.enabled: false, or \
             attach its login policy to the route and say mode `none`",
        )
    },
    other_logins: "Set httpRoute.implementation to envoyGateway, istio, gke or traefik, use `rayToken`, or attach your \
                   gateway's login policy and say mode `none`",
    removes_authorization: true,
    // That is the business of the Gateway's listeners.
    has_tls: |_| true,
    secrets_in: |_, _| {
        Err(
            "an HTTPRoute has none of its own. Put cert-manager's annotation on the Gateway, whose listener names the Secret",
        )
    },
    objects: |routes, input| objects(routes, input, |_, _| Vec::new()),
    ..Gateway::PLAIN
};
