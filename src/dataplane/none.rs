//! `platform: none`. There is no mesh, so a NetworkPolicy alone guards the pods.

use itertools::chain;

use super::{Dataplane, Member, Parts, network};
use crate::emit::network_policy::Proxied;
use crate::emit::service;
use crate::report::Report;

pub const NONE: Dataplane =
    Dataplane { plan, enroll: |_, _, _| Vec::new(), guards_every_port: |_, _, _| false, admission: Vec::new };

fn plan(member: &Member, report: &mut Report) -> Parts {
    let policy = network::policy(member, &member.protected, Proxied::Nothing, report);
    Parts {
        edits: Vec::new(),
        objects: chain(policy, member.endpoint_services(&[]).iter().map(service::emit)).collect(),
    }
}
