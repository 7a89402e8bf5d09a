//! What a request lets its caller do, by the port that it reaches and by its method and path.

use serde::Serialize;

use super::requests::{Dimension, Requests};
use super::{PortGroup, Ports, Purpose};
use crate::cluster::kubeflow::{KERNELS_PATH, OPEN_PATHS};
use crate::ray::dashboard;

/// What a caller can do to a workload, the most severe first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ability {
    Run,
    /// Any request to Ray's own API that is not known to be harmless, such as one that stops a job.
    Manage,
    Serve,
    View,
    Metrics,
    Health,
}

impl Ability {
    /// Returns the words that stand between "can" and a workload's name.
    pub fn verb(self) -> &'static str {
        match self {
            Self::Run => "run code on",
            Self::Manage => "do more than read on",
            Self::Serve => "call the Serve applications of",
            Self::View => "read the dashboard of",
            Self::Metrics => "read the metrics of",
            Self::Health => "reach the health checks of",
        }
    }
}

fn method(name: &str) -> Requests {
    Requests::is(Dimension::Method, name)
}

fn paths(patterns: &[&str]) -> Requests {
    Requests::any(patterns.iter().map(|pattern| Requests::path(pattern)))
}

/// Lists the requests that give each ability, by the port's purpose.
/// No request gives two abilities, and some give none.
fn table() -> Vec<(Purpose, Ability, Requests)> {
    let calls = |calls: &[(&str, &str)]| Requests::any(calls.iter().map(|(verb, path)| method(verb) & paths(&[path])));
    let (jobs, rpc) = (calls(dashboard::RUNS_CODE), calls(dashboard::RUNS_CODE_ON_NODES));
    let reads = method("GET") | method("HEAD");
    let view = paths(dashboard::READ_ONLY) & (reads.clone() | !paths(dashboard::ALSO_WRITTEN));
    // Ray has none of the paths that Kubeflow probes.
    let health = paths(dashboard::HEALTH) | paths(&OPEN_PATHS) | (reads & paths(&[KERNELS_PATH]) & !view.clone());
    let unknown = !(view.clone() | health.clone());
    let mut table = vec![
        (Purpose::Dashboard, Ability::Run, jobs.clone()),
        (Purpose::Dashboard, Ability::Manage, unknown.clone() & !jobs),
        (Purpose::Dashboard, Ability::View, view),
        (Purpose::Serve, Ability::Serve, !health.clone()),
        (Purpose::Metrics, Ability::Metrics, Requests::every()),
    ];
    let further = unknown & !rpc.clone();
    for purpose in [Purpose::Gcs, Purpose::Client, Purpose::Internal] {
        // gRPC takes only POST. The agents, among the internal ports, also speak plain HTTP.
        let methods = if purpose == Purpose::Internal { Requests::every() } else { method("POST") };
        table.extend([(purpose, Ability::Run, rpc.clone()), (purpose, Ability::Manage, further.clone() & methods)]);
    }
    let checked = [Purpose::Dashboard, Purpose::Gcs, Purpose::Client, Purpose::Serve, Purpose::Internal];
    table.extend(checked.map(|purpose| (purpose, Ability::Health, health.clone())));
    table.sort_by_key(|(purpose, ability, _)| (*ability, *purpose));
    table
}

/// The requests that give one ability on the ports of one purpose.
pub struct AbilityRequests {
    pub purpose: Purpose,
    pub ability: Ability,
    pub requests: Requests,
}

/// Returns the requests that give each ability on the ports of `port_groups`, the most severe ability first.
pub fn requests_by_ability(port_groups: &[PortGroup]) -> Vec<AbilityRequests> {
    thread_local!(static TABLE: Vec<(Purpose, Ability, Requests)> = table());
    let mut ports = std::collections::BTreeMap::<Purpose, Ports>::new();
    for group in port_groups {
        ports.entry(group.purpose).or_default().merge(&group.ports);
    }
    let ports: Vec<_> = ports.into_iter().map(|(purpose, ports)| (purpose, ports.requests())).collect();
    let on_own_ports = |&(purpose, ability, ref requests): &(Purpose, Ability, Requests)| {
        let (_, ports) = ports.iter().find(|(its, _)| *its == purpose)?;
        Some(AbilityRequests { purpose, ability, requests: ports.clone() & requests.clone() })
    };
    TABLE.with(|table| table.iter().filter_map(on_own_ports).collect())
}
