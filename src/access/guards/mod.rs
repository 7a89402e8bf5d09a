//! What stands between a caller and a pod's port. A request gets in if every guard lets it pass,
//! either as it is sent or as a waypoint passes it on.
//!
//! A guard says the same thing twice: as a decision on one request, with its reason, and as a set of requests. The
//! first answers `can-reach`, and is the oracle against which the second is tested.

mod network;
mod proxy;
mod waypoint;

pub use network::sender;
pub use waypoint::Waypointed;

use super::Pods;
use super::requests::Requests;
use crate::istio::{Decision, Ground, Request, Verdict};

pub trait Guard<'s> {
    fn decide(&self, request: &Request) -> Decision<'s>;

    /// Exactly the requests that [`Self::decide`] does not refuse. Where that is conditional, use [`Requests::fact`].
    fn admission(&self) -> Admission<'s>;
}

/// A request is admitted if it is in one of the grants and within the limit.
pub struct Admission<'s> {
    /// Each with what a finding blames for it.
    pub grants: Vec<(Ground<'s>, Requests)>,
    /// What holds whichever grant applies, such as the absence of a DENY.
    pub limit: Requests,
}

impl Admission<'_> {
    pub fn admitted(&self) -> Requests {
        Requests::any(self.grants.iter().map(|(_, requests)| requests.clone())) & self.limit.clone()
    }
}

/// Whether the later guard never sees a request that the earlier has judged.
fn passes_on(earlier: &Ground, later: &Ground) -> bool {
    matches!((earlier, later), (Ground::NetworkRule(_), Ground::NoSidecar(_)))
}

impl<'s> Pods<'s> {
    /// In the order in which a request meets them. An admission is told by the grounds of the last that judges it.
    fn guards(&self) -> Vec<Box<dyn Guard<'s> + '_>> {
        let mut guards: Vec<Box<dyn Guard<'s>>> = Vec::new();
        if let Some(isolation) = &self.ingress {
            guards.push(Box::new(network::Around { pods: self, isolation }));
        }
        if let Some(proxy) = &self.proxy {
            guards.push(Box::new(proxy::InFrontOf { pods: self, proxy }));
        }
        guards
    }

    /// By the way that is best for the caller. Of refusals a waypoint's tells more, so it comes first.
    pub fn decide(&self, request: &Request) -> Decision<'s> {
        let direct = self.decide_directly(request);
        let passed = self.waypoints.iter().filter_map(|waypoint| waypoint.decide(self, request));
        match passed.min_by_key(|decision| std::cmp::Reverse(decision.verdict)) {
            Some(passed) if direct.verdict == Verdict::No || passed.verdict > direct.verdict => passed,
            _ => direct,
        }
    }

    /// On a call that passes no waypoint. Any caller can make one, since nothing at the pod demands the waypoint.
    pub fn decide_directly(&self, request: &Request) -> Decision<'s> {
        let mut so_far = Decision::admitted(Ground::NoMesh);
        for guard in self.guards() {
            let decision = guard.decide(request);
            if decision.verdict == Verdict::No {
                return decision;
            }
            if passes_on(&so_far.ground, &decision.ground) {
                continue;
            }
            so_far = so_far.condition.iter().fold(decision, |decision, condition| decision.depending_on(condition));
        }
        so_far
    }

    pub fn admission(&self) -> Admission<'s> {
        let direct = self.direct_admission();
        if self.waypoints.is_empty() {
            return direct;
        }
        let admitted = direct.admitted();
        let own = direct.grants.into_iter().map(|(ground, requests)| (ground, requests & direct.limit.clone()));
        let passed = self.waypoints.iter().flat_map(|waypoint| waypoint.grants(&admitted));
        Admission { grants: own.chain(passed).collect(), limit: Requests::every() }
    }

    pub(super) fn direct_admission(&self) -> Admission<'s> {
        let unguarded = Admission { grants: vec![(Ground::NoMesh, Requests::every())], limit: Requests::every() };
        self.guards().iter().fold(unguarded, |so_far, guard| {
            let Admission { grants, limit } = guard.admission();
            let retold = grants.into_iter().flat_map(|(ground, requests)| {
                let earlier = so_far.grants.iter().filter(|(earlier, _)| passes_on(earlier, &ground));
                let told: Vec<_> =
                    earlier.map(|(earlier, own)| (earlier.clone(), own.clone() & requests.clone())).collect();
                if told.is_empty() { vec![(ground, requests)] } else { told }
            });
            Admission { grants: retold.collect(), limit: so_far.admitted() & limit }
        })
    }
}
