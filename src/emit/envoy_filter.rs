//! Writes the EnvoyFilter that keeps a login's token and session cookie from Ray, where the route cannot.

use std::collections::BTreeSet;

use serde_json::json;

use super::Object;
use crate::cluster::AssumptionKey;
use crate::config::Account;
use crate::istio::LoginScript;
use crate::k8s::Opaque;
use crate::krm::Labels;
use crate::model::{Input, Meta};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Removal {
    /// Removes the `Authorization` header from every request.
    Authorization,
    /// Removes the session cookie and perhaps `Authorization`, from the requests of Kubeflow's gateway.
    KubeflowLogin { authorization: bool },
}

pub fn emit(input: &Input, meta: &Meta, selector: &Labels, by_port: &BTreeSet<(u16, Removal)>) -> Object {
    let patches = by_port.iter().map(|&(port, removal)| match removal {
        // Envoy removes the header as it forwards the request, after every policy has seen it.
        Removal::Authorization => Opaque::from(json!({
            "applyTo": "ROUTE_CONFIGURATION",
            "match": {"context": "SIDECAR_INBOUND", "routeConfiguration": {"portNumber": port}},
            "patch": {"operation": "MERGE", "value": {"request_headers_to_remove": ["authorization"]}},
        })),
        Removal::KubeflowLogin { authorization } => {
            let Account { namespace, name } = &input.installation.gateway;
            let cookies = input.installation.all(AssumptionKey::SessionCookie).flat_map(str::split_whitespace);
            // In a Lua pattern `%` escapes a character.
            let cookies = cookies.map(|cookie| cookie.replace('-', "%-").replace('.', "%.")).collect();
            LoginScript { port, gateway: &Account::principal_ending(namespace, name), cookies, authorization }.patch()
        }
    });
    super::peers::filter(meta, selector, patches.collect())
}
