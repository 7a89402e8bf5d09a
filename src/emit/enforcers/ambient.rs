//! Grants in the ambient mesh: ztunnel enforces those to an identity, and a waypoint those that read a request.

use serde_json::json;

use super::Enforcer;
use super::authorization::{self, Attachment};
use crate::cluster::waypoints::HBONE_PORT;
use crate::emit::Object;
use crate::istio::WAYPOINT_CLASS;
use crate::plan::{Caller, Grant, Input, Protected, Waypoint};
use crate::report::Report;

pub struct Ambient;

impl Enforcer for Ambient {
    fn enforce(&self, input: &Input, protected: &Protected, report: &mut Report) -> Vec<Object> {
        if !input.config.is_ambient() {
            return Vec::new();
        }
        let mut objects = authorization::of_connections(input, protected, report);
        if let Some(waypoint @ Waypoint { meta, name, shared, owner, .. }) = &protected.waypoint {
            let on = shared.as_deref().map_or(Attachment::Gateway(name), Attachment::Services);
            let passing = protected.with_grants(meta, grants_at(waypoint, &protected.grants));
            objects.extend(authorization::of_requests(input, &passing, &on, owner.as_deref(), report));
            // After its policies, since a waypoint without any admits the whole mesh.
            objects.extend(shared.is_none().then(|| gateway(waypoint)));
        }
        objects
    }
}

/// Every ambient caller of its Services passes it, so it needs all grants, on the ports of those Services. Plaintext
/// never comes there.
fn grants_at(waypoint: &Waypoint, grants: &[Grant]) -> Vec<Grant> {
    let renumbered = |grant: &Grant| -> Vec<Grant> {
        let Some(target) = grant.port else { return vec![grant.clone()] };
        let numbers = waypoint.ports.iter().filter(|(_, behind)| **behind == target);
        numbers.map(|(&number, _)| Grant { port: Some(number), ..grant.clone() }).collect()
    };
    grants.iter().filter(|grant| !matches!(grant.caller, Caller::Addresses(_))).flat_map(renumbered).collect()
}

/// By default only Services of its own namespace may use it.
fn gateway(waypoint: &Waypoint) -> Object {
    let listener = json!({"name": "mesh", "port": HBONE_PORT, "protocol": "HBONE"});
    let spec = json!({"gatewayClassName": WAYPOINT_CLASS, "listeners": [listener]});
    Object::new("gateway.networking.k8s.io/v1", "Gateway", &waypoint.meta, spec)
}
