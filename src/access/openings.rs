//! What each grant lets callers from outside the workload's namespace do.

use std::collections::BTreeSet;

use super::audience::{Formulas, groups_header};
use super::requests::{Dimension, Requests, Set, Space, TooComplex};
use super::workload::PodRequests;
use super::{Ability, AuditedWorkload, ExampleRequest, Pods, Ports, Purpose};
use crate::config::{Account, EDITOR};
use crate::istio::{DecidedBy, Decision, Request, TrustDomains, Verdict};

/// The kinds of caller that an opening admits, the widest first.
#[derive(Clone, Debug, PartialEq)]
pub enum CallerKind {
    Plaintext,
    /// Callers from namespaces that no policy names.
    AnyNamespace,
    /// The accounts of this namespace that no policy names.
    Namespace(String),
    Account(Account),
    /// Users who come through Kubeflow's gateway, and whom no policy names, directly or by group.
    AnyUser,
}

/// One ability that one rule or setting gives a kind of outside caller, on some ports of one group of pods.
pub struct Opening<'d, 's> {
    pub pods: &'d Pods<'s>,
    pub decided_by: &'d DecidedBy<'s>,
    pub caller_kind: CallerKind,
    pub purpose: Purpose,
    pub ability: Ability,
    pub ports: Ports,
    /// The facts that the opening depends on and that manifests do not show.
    /// The set is empty if the opening is certain.
    pub conditions: BTreeSet<String>,
    verdict: Verdict,
    /// The simplest request that gets in.
    member: Request,
}

impl Opening<'_, '_> {
    pub fn witness(&self, trust: &TrustDomains) -> ExampleRequest {
        ExampleRequest::of(self.member.clone(), trust).plainest(self.pods, self.verdict)
    }
}

/// The formulas that a `Space` needs in order to tell the kinds of outside caller apart.
struct OutsiderFormulas {
    audiences: Formulas,
    own_namespace: Requests,
    /// This formula names Kubeflow's editor account, so that the solver tells it apart from other accounts.
    editor: Requests,
    past_own_checks: Requests,
}

impl OutsiderFormulas {
    fn formulas(&self) -> impl Iterator<Item = &Requests> {
        self.audiences.all().chain([&self.own_namespace, &self.editor, &self.past_own_checks])
    }

    /// Returns each kind of caller with its part of `set`.
    /// Names that a wildcard or a missing source covers are left out.
    fn split(&self, space: &mut Space, set: Set) -> Vec<(CallerKind, Set)> {
        let unnamed = space.unnamed(&Dimension::Namespace);
        let anywhere = space.and(set, unnamed);
        let plaintext = space.within(anywhere, &self.audiences.plaintext);
        let mut found =
            vec![(CallerKind::Plaintext, plaintext), (CallerKind::AnyNamespace, space.minus(anywhere, plaintext))];

        let covered = space.forget(anywhere, &Dimension::Namespace);
        let mut named = space.minus(set, covered);
        for formula in [&self.own_namespace, &self.audiences.gateway] {
            let inside = space.set(formula);
            named = space.minus(named, inside);
        }
        for namespace in space.classes(named, &Dimension::Namespace) {
            let (there, unnamed) = (space.and(named, namespace.set), space.unnamed(&Dimension::Account));
            let every_account = space.and(there, unnamed);
            let covered = space.forget(every_account, &Dimension::Account);
            let accounts = space.minus(there, covered);
            for account in space.classes(accounts, &Dimension::Account).iter().filter(|it| it.is_named) {
                let set = space.and(accounts, account.set);
                found.push((CallerKind::Account(Account::new(&namespace.example, &account.example)), set));
            }
            let covered = space.and(there, covered);
            found.push((CallerKind::Namespace(namespace.example), covered));
        }

        let (users, in_no_group) = (space.within(set, &self.audiences.logged_in), space.in_groups(&[]));
        let mut users = space.and(users, in_no_group);
        for dimension in [self.audiences.user.clone(), groups_header()] {
            let unnamed = space.unnamed(&dimension);
            users = space.and(users, unnamed);
        }
        found.push((CallerKind::AnyUser, users));
        found.retain(|(_, set)| !set.is_empty());
        found
    }
}

impl<'s> AuditedWorkload<'s> {
    /// Returns the openings, ordered by pods, then by grant, then by kind of caller, and then the most severe first.
    pub fn openings(&self) -> Result<Vec<Opening<'_, 's>>, TooComplex> {
        let outside = OutsiderFormulas {
            audiences: Formulas::of(self.installation),
            own_namespace: Requests::is(Dimension::Namespace, self.namespace),
            editor: Requests::is(Dimension::Account, EDITOR),
            past_own_checks: self.past_own_checks(),
        };
        self.solve(self.sets().iter().flat_map(PodRequests::formulas).chain(outside.formulas()), |space| {
            let mut openings = Vec::new();
            for (pods, sets) in self.groups.iter().zip(self.sets()) {
                for (decided_by, granted) in &sets.admission.grants {
                    let granted = space.set(granted);
                    let admitted = space.within(granted, &sets.admission.limit);
                    for (caller_kind, set) in outside.split(space, admitted) {
                        for it in &sets.uses {
                            let giving = space.within(set, &it.requests);
                            let giving = space.within(giving, &outside.past_own_checks);
                            if giving.is_empty() {
                                continue;
                            }
                            openings.extend(parts(space, giving).map(|(ports, mut conditions, verdict, member)| {
                                conditions
                                    .extend(pods.unless_overruled(Decision::admitted(decided_by.clone())).condition);
                                let (caller_kind, purpose, ability) = (caller_kind.clone(), it.purpose, it.ability);
                                Opening {
                                    pods,
                                    decided_by,
                                    caller_kind,
                                    purpose,
                                    ability,
                                    ports,
                                    conditions,
                                    verdict,
                                    member,
                                }
                            }));
                        }
                    }
                }
            }
            openings
        })
    }
}

/// Splits `set` into the part that is certain, and the conditional part on other ports. Each part is given as its
/// ports, its conditions, its verdict and its simplest request.
fn parts(space: &mut Space, set: Set) -> impl Iterator<Item = (Ports, BTreeSet<String>, Verdict, Request)> + use<> {
    let certain = space.certain(set);
    let (certain, settled) = (space.and(set, certain), space.alike_along(certain, &[Dimension::Port]));
    let parts = [(certain, Verdict::Yes), (space.minus(set, settled), Verdict::Conditional)];
    let part = |(set, verdict)| {
        let member = space.witness(set)?;
        let conditions = if verdict == Verdict::Yes { BTreeSet::new() } else { space.conditions(set) };
        Some((space.ports(set).into_iter().collect(), conditions, verdict, member))
    };
    parts.map(part).into_iter().flatten()
}
