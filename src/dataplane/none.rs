//! `platform: none`. There is no mesh, so a NetworkPolicy alone guards the pods.

use itertools::chain;

use super::{ClusterOutput, Dataplane, PlannedCluster, network};
use crate::emit::network_policy::Proxied;
use crate::emit::service;
use crate::report::Report;

pub const NONE: Dataplane =
    Dataplane { plan, enroll: |_, _, _| Vec::new(), guards_every_port: |_, _, _| false, admission: Vec::new };

fn plan(planned: &PlannedCluster, report: &mut Report) -> ClusterOutput {
    let policy = network::policy(planned, &planned.protected, Proxied::Nothing, report);
    ClusterOutput {
        edits: Vec::new(),
        objects: chain(policy, planned.endpoint_services(&[]).iter().map(service::emit)).collect(),
    }
}
