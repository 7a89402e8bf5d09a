//! What given callers can do on given ports, with any request of their choice.

use std::collections::HashMap;

use itertools::Itertools;

use super::applications::NamedPaths;
use super::audience::{Formulas, groups_header};
use super::requests::{Dimension, Requests, Set, Space, TooComplex};
use super::workload::PodRequests;
use super::{Ability, Audience, AuditedWorkload, ExampleRequest, Ports, Requester};
use crate::cluster::kubeflow::OPEN_PATHS;
use crate::istio::{Author, DecidedBy, Decision, Request, Verdict};

/// What one caller can do on one port of one group of pods.
#[derive(Clone)]
pub struct Reach<'s> {
    /// The decision on the caller's `GET /`. If that is refused, this is the decision on any other admitted request,
    /// except health checks and the paths that Kubeflow opens to anyone.
    pub decision: Decision<'s>,
    /// The caller's abilities, whether certain or conditional, the most severe first.
    pub abilities: Vec<Ability>,
    /// The prefixes to which the caller's calls to Serve are limited. The list is empty if there is no such limit.
    pub paths: Vec<String>,
}

impl<'s> AuditedWorkload<'s> {
    /// Returns a row for each caller, with a `Reach` for each target. A target is an index into `groups` and a port.
    pub fn reach(&self, callers: &[Requester], targets: &[(usize, u16)]) -> Result<Vec<Vec<Reach<'s>>>, TooComplex> {
        let trust = &self.installation.trust;
        let sendable: Vec<_> = callers.iter().map(|caller| caller.requests(trust)).collect();
        let ports: Vec<_> = targets.iter().map(|&(_, port)| Requests::port(port)).collect();
        let non_open_paths = !Requests::any(OPEN_PATHS.map(Requests::path));
        let first_alike =
            self.groups.iter().map(|pods| self.groups.iter().position(|it| it.is_like(pods))).collect_vec();
        let formulas =
            self.sets().iter().flat_map(PodRequests::formulas).chain(&sendable).chain(&ports).chain([&non_open_paths]);
        let named = NamedPaths::of([self]);
        self.solve(formulas.chain(named.formulas()), |space| {
            let (user, mut rows) = (Dimension::Header(self.installation.user_header().into()), HashMap::new());
            let row = |(caller, sendable): (&Requester, &Requests)| {
                // Only the gateway says which groups a user is in, so the user cannot choose the groups header.
                let own = if caller.user.is_some() { space.unnamed(&groups_header()) } else { Set::EVERY };
                let (sendable, groups) = (space.within(own, sendable), space.in_groups(&caller.groups));
                let sendable = space.and(sendable, groups);
                // Users whom the same rules treat alike share one row, since a rule may list thousands.
                let grants = self
                    .sets()
                    .iter()
                    .flat_map(|it| it.admission.grants.iter().map(|(_, it)| it).chain([&it.admitted]));
                let treatment = grants.map(|grant| {
                    let granted = space.within(sendable, grant);
                    space.forget(granted, &user)
                });
                let treatment = if caller.user.is_some() { treatment.collect_vec() } else { Vec::new() };
                if let Some(row) = rows.get(&treatment) {
                    return Vec::clone(row);
                }
                let mut known = HashMap::new();
                let cell = |(&(group, number), port): (&(usize, u16), _)| {
                    let target = (first_alike[group].unwrap_or(group), number);
                    let reach = known.entry(target).or_insert_with(|| {
                        let sendable = space.within(sendable, port);
                        self.reach_of(space, caller, (sendable, &non_open_paths), &named, target)
                    });
                    reach.clone()
                };
                let row = targets.iter().zip(&ports).map(cell).collect_vec();
                // Two refused users may be refused by different rules, so a row with only refusals is not shared.
                let is_granted = row.iter().any(|it| it.decision.verdict > Verdict::No);
                let is_general = |(_, name): &(_, String)| {
                    row.iter().all(|it| it.decision.condition.as_ref().is_none_or(|it| !it.contains(name)))
                };
                if caller.user.as_ref().is_some_and(is_general) && is_granted {
                    rows.insert(treatment, row.clone());
                }
                row
            };
            callers.iter().zip(&sendable).map(row).collect()
        })
    }

    /// Returns the `Reach` of `caller` at one port of the pods at index `group`. `sendable` holds its requests to it.
    fn reach_of(
        &self,
        space: &mut Space,
        caller: &Requester,
        (sendable, non_open_paths): (Set, &Requests),
        named: &NamedPaths,
        (group, port): (usize, u16),
    ) -> Reach<'s> {
        let (trust, pods, sets) = (&self.installation.trust, &self.groups[group], &self.sets()[group]);
        let admitted = space.within(sendable, &sets.admitted);
        let mut given: Vec<_> = sets.uses.iter().map(|it| (it.ability, space.within(admitted, &it.requests))).collect();
        given.retain(|(_, set)| !set.is_empty());
        let plain = caller.request(trust, port);
        let mut decision = pods.decide(&plain);
        let gravest =
            given.first().filter(|(ability, _)| *ability != Ability::Health && decision.verdict == Verdict::No);
        let calls = given.iter().find(|(ability, _)| *ability == Ability::Serve && decision.verdict == Verdict::No);
        let paths = calls.map(|&(_, set)| named.within(space, set)).unwrap_or_default();
        let first = paths.first().map(|path| pods.decide(&Request { path: path.clone(), ..plain.clone() }));
        if let Some(first) = first.filter(|it| it.verdict > Verdict::No) {
            decision = first.depending_on(&format!("the path, which must be {} or lie below", paths.join(" or ")));
        } else if let Some(member) = gravest.and_then(|&(_, set)| {
            let set = space.within(set, non_open_paths);
            space.witness(set)
        }) {
            let witness = ExampleRequest::of(member, trust).plainest(pods, Verdict::Conditional);
            let example = witness.flags().join(" ");
            decision = pods.decide(&witness.request).depending_on(&format!("the request; this one gets in: {example}"));
        }
        Reach {
            decision: self.answer_after(pods, &plain, decision),
            abilities: given.into_iter().map(|(ability, _)| ability).collect(),
            paths,
        }
    }

    /// Returns, for each caller, the `ports` on which the pods at index `group` refuse all its calls to Ray's gRPC.
    pub fn refused(&self, group: usize, callers: &[Requester], ports: &Ports) -> Result<Vec<Ports>, TooComplex> {
        let trust = &self.installation.trust;
        let sendable: Vec<_> = callers.iter().map(|caller| caller.requests(trust)).collect();
        let rpc = Requests::is(Dimension::Method, "POST") & Requests::path("/ray.rpc*");
        let (admitted, ports) = (self.sets()[group].admitted.clone() & rpc, ports.requests());
        self.solve(sendable.iter().chain([&admitted, &ports]), |space| {
            let refused = |sendable| {
                let sendable = space.set(sendable);
                let admitted = space.within(sendable, &admitted);
                let (wanted, open) = (space.set(&ports), space.alike_along(admitted, &[Dimension::Port]));
                let refused = space.minus(wanted, open);
                space.ports(refused).into_iter().collect()
            };
            sendable.iter().map(refused).collect()
        })
    }

    /// Returns the audiences that ALLOW rules other than Kubeflow's admit, each with one example caller.
    pub fn admitted_audiences(&self) -> Result<Vec<(Audience, Requester)>, TooComplex> {
        let installation = self.installation;
        let written = |(decided_by, _): &&(DecidedBy, Requests)| matches!(decided_by, DecidedBy::Rule(it, _) if it.author != Author::Kubeflow);
        let invited = Requests::any(self.sets().iter().map(|sets| {
            let granted = Requests::any(sets.admission.grants.iter().filter(written).map(|(_, it)| it.clone()));
            Requests::all([
                granted,
                sets.admission.limit.clone(),
                Requests::any(sets.uses.iter().map(|it| it.requests.clone())),
            ])
        }));
        let (audiences, own) = (Formulas::of(installation), Requests::is(Dimension::Namespace, self.namespace));
        self.solve(audiences.all().chain([&invited, &own]), |space| {
            let invited = space.set(&invited);
            let found = audiences.split(space, invited);
            let with_caller = |(audience, set): (Audience, Set)| {
                let ExampleRequest { caller, request } = ExampleRequest::of(space.witness(set)?, &installation.trust);
                let user = audience.user.as_ref().and(request.headers.get_key_value(installation.user_header()));
                Some((
                    audience,
                    Requester { user: user.map(|(header, name)| (header.clone(), name.clone())), ip: None, ..caller },
                ))
            };
            found.into_iter().filter_map(with_caller).collect()
        })
    }
}
