//! Requests that a waypoint refuses, and that get in all the same when they are sent to the pod.

use super::requests::{Dimension, Requests, Space, TooComplex};
use super::{Ability, AuditedWorkload, ExampleRequest, Pods, WaypointHop};
use crate::cluster::kubeflow;
use crate::config::Account;
use crate::istio::{Author, DecidedBy, Verdict};

pub struct WaypointBypass<'d, 's> {
    pub pods: &'d Pods<'s>,
    pub waypoint: &'d WaypointHop<'s>,
    /// The rule or setting by which the pods admit the request.
    pub decided_by: DecidedBy<'s>,
    pub witness: ExampleRequest,
}

impl<'s> AuditedWorkload<'s> {
    /// Returns at most one bypass for each waypoint of each group of pods.
    ///
    /// A caller whom the pods admit by name, and whom the waypoint's policies do not mention, is meant to call the pods
    /// directly, as the operator does. So is every caller whom Kubeflow or raygate admits at the pods.
    pub fn bypasses(&self) -> Result<Vec<WaypointBypass<'_, 's>>, TooComplex> {
        let mut found = Vec::new();
        for (pods, sets) in self.groups.iter().zip(self.sets()).filter(|(pods, _)| !pods.waypoints.is_empty()) {
            let direct = pods.direct_admission();
            let harmful = sets.uses.iter().filter(|it| it.ability < Ability::Metrics).map(|it| it.requests.clone());
            let own = self.groups.iter().map(|pods| Account::new(self.namespace, &pods.account));
            let proxies = pods.waypoints.iter().map(|it| it.waypoint.account.clone()).chain([kubeflow::pipelines_ui()]);
            let exempt = Requests::any(own.chain(proxies).map(|account| Requests::from_account(&account)));
            let of_interest = Requests::all([Requests::any(harmful), !exempt, direct.limit.clone()]);
            for waypoint in &pods.waypoints {
                for (ports, at_waypoint) in waypoint.own_admissions() {
                    let candidates = ports & of_interest.clone();
                    let judged = [at_waypoint.admitted(), at_waypoint.limit, Requests::plaintext()];
                    let formulas = direct.grants.iter().map(|(_, it)| it).chain(&judged).chain([&candidates]);
                    let first = self.solve(formulas, |space| {
                        let mut grants = direct.grants.iter();
                        grants.find_map(|grant| {
                            Some((grant.0.clone(), self.example_bypass(space, grant, &candidates, &judged)?))
                        })
                    })?;
                    if let Some((decided_by, witness)) = first {
                        found.push(WaypointBypass {
                            pods,
                            waypoint,
                            decided_by,
                            witness: witness.plainest(pods, Verdict::Conditional),
                        });
                        break;
                    }
                }
            }
        }
        Ok(found)
    }

    /// Finds a request that one grant of the pods admits and the waypoint refuses. `judged` holds the requests that the
    /// waypoint admits, those that it does not deny, and those in plaintext.
    fn example_bypass(
        &self,
        space: &mut Space,
        (decided_by, granted): &(DecidedBy, Requests),
        candidates: &Requests,
        judged: &[Requests; 3],
    ) -> Option<ExampleRequest> {
        let [admitted, not_denied, plaintext] = judged.each_ref().map(|formula| space.set(formula));
        let candidates = space.set(candidates);
        let (granted, passing) = (space.within(candidates, granted), space.and(candidates, admitted));
        let refused = space.minus(granted, admitted);
        let identified = space.minus(refused, plaintext);

        let caller = [Dimension::Port, Dimension::Peer, Dimension::Namespace, Dimension::Account];
        let limited = space.alike_along(passing, &caller);
        let mut sets = vec![space.and(identified, limited), space.minus(identified, not_denied)];
        if !matches!(decided_by, DecidedBy::Rule(policy, _) if policy.author != Author::User) {
            let unnamed = space.unnamed(&Dimension::Account);
            sets.push(space.and(refused, unnamed));
        }
        let member = sets.into_iter().find_map(|set| space.witness(set))?;
        Some(ExampleRequest::of(member, &self.installation.trust))
    }
}
