//! The guards between a caller and a pod's port: NetworkPolicies, the sidecar or ztunnel, and waypoints. A request is
//! admitted if every guard lets it pass, either as it is sent or as a waypoint forwards it.
//!
//! Each guard is implemented twice: as a decision on one request, with its reason, and as a set of requests. The
//! decision answers `can-reach`, and is the oracle against which the set is tested. The set holds exactly the requests
//! that the decision does not refuse.

mod network;
mod proxy;
mod waypoint;

pub use network::sender;
pub use waypoint::WaypointHop;

use super::Pods;
use super::requests::{Admission, Requests};
use crate::istio::{DecidedBy, Decision, Request, Verdict};

/// Whether a NetworkPolicy admits a request that then bypasses the sidecar, so that the NetworkPolicy decides.
fn network_policy_decides(earlier: &DecidedBy, later: &DecidedBy) -> bool {
    matches!((earlier, later), (DecidedBy::NetworkRule(_), DecidedBy::NoSidecar(_)))
}

impl<'s> Pods<'s> {
    /// Decides on `request` by the path that is best for the caller. If every path refuses, a waypoint's refusal is
    /// returned, since it says more.
    pub fn decide(&self, request: &Request) -> Decision<'s> {
        let direct = self.decide_directly(request);
        let passed = self.waypoints.iter().filter_map(|waypoint| waypoint.decide(self, request));
        match passed.min_by_key(|decision| std::cmp::Reverse(decision.verdict)) {
            Some(passed) if direct.verdict == Verdict::No || passed.verdict > direct.verdict => passed,
            _ => direct,
        }
    }

    /// Decides on a call that passes no waypoint.
    /// Any caller can make one, since nothing at the pod demands the waypoint.
    pub fn decide_directly(&self, request: &Request) -> Decision<'s> {
        let outer = self
            .ingress
            .as_ref()
            .map_or(Decision::admitted(DecidedBy::NoMesh), |it| network::decide(self, it, request));
        if outer.verdict == Verdict::No {
            return outer;
        }
        let Some(proxy) = &self.proxy else { return outer };
        match proxy::decide(self, proxy, request) {
            inner if network_policy_decides(&outer.decided_by, &inner.decided_by) => outer,
            inner if inner.verdict == Verdict::No => inner,
            inner => outer.condition.iter().fold(inner, |inner, condition| inner.depending_on(condition)),
        }
    }

    /// Returns the requests that the pods admit, either directly or through a waypoint.
    pub fn admission(&self) -> Admission<'s> {
        let direct = self.direct_admission();
        if self.waypoints.is_empty() {
            return direct;
        }
        let admitted = direct.admitted();
        let own = direct.grants.into_iter().map(|(decided_by, requests)| (decided_by, requests & direct.limit.clone()));
        let passed = self.waypoints.iter().flat_map(|waypoint| waypoint.grants(&admitted));
        Admission { grants: own.chain(passed).collect(), limit: Requests::every() }
    }

    /// Returns the requests admitted without a waypoint. Each grant names the reason of the last guard that judges it.
    pub(super) fn direct_admission(&self) -> Admission<'s> {
        let unguarded = || vec![(DecidedBy::NoMesh, Requests::every())];
        let outer = Admission {
            grants: self.ingress.as_ref().map_or_else(unguarded, |it| network::grants(self, it)),
            limit: Requests::every(),
        };
        let Some(proxy) = &self.proxy else { return outer };
        let Admission { grants, limit } = proxy::admission(self, proxy);
        let retold = grants.into_iter().flat_map(|(decided_by, requests)| {
            let earlier = outer.grants.iter().filter(|(earlier, _)| network_policy_decides(earlier, &decided_by));
            let told: Vec<_> =
                earlier.map(|(earlier, own)| (earlier.clone(), own.clone() & requests.clone())).collect();
            if told.is_empty() { vec![(decided_by, requests)] } else { told }
        });
        Admission { grants: retold.collect(), limit: outer.admitted() & limit }
    }
}
