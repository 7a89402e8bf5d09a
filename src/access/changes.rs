//! Who gains or loses which ability between two versions of a workload.
//!
//! Ports are compared by purpose and all pods together, so that moving a port or adding a worker group is no change.

use std::collections::{BTreeMap, BTreeSet};

use super::applications::NamedPaths;
use super::audience::Formulas;
use super::requests::{Dimension, Requests, Set, Space, TooComplex};
use super::workload::PodRequests;
use super::{Ability, Audience, AuditedWorkload, ExampleRequest, Purpose};

pub struct AccessChange {
    pub gained: bool,
    pub audience: Audience,
    pub ability: Ability,
    pub purposes: Vec<Purpose>,
    /// The prefixes of Serve's paths to which the change is limited. The list is empty if there is no such limit.
    pub paths: Vec<String>,
    /// Whether the audience has the ability on these ports in both versions, for some requests or on some condition.
    pub partly: bool,
    /// The conditions of the ability, in the version that has it. The set is empty if the ability is certain.
    pub conditions: BTreeSet<String>,
    /// The name of a group of pods, and a request that gives the ability on those pods in only one version.
    pub witness: (String, ExampleRequest),
}

/// The old or the new side of the comparison, which may lack the workload.
struct Side<'d, 's> {
    audited: Option<&'d AuditedWorkload<'s>>,
    past_own_checks: Requests,
}

impl Side<'_, '_> {
    fn sets(&self) -> &[PodRequests<'_>] {
        self.audited.map_or(&[], |audited| audited.sets())
    }

    /// Returns, for each group of pods, the requests that are admitted and give the ability.
    fn giving(&self, space: &mut Space, key: (Ability, Purpose)) -> Vec<Set> {
        let giving = |sets: &PodRequests| {
            let Some(it) = sets.uses.iter().find(|it| (it.ability, it.purpose) == key) else { return Set::NONE };
            [&it.requests, &sets.admitted, &self.past_own_checks]
                .into_iter()
                .fold(Set::EVERY, |set, it| space.within(set, it))
        };
        self.sets().iter().map(giving).collect()
    }
}

/// Returns the union of `sets`, widened along the dimensions that make no difference to `ability`.
fn ability_set(space: &mut Space, ability: Ability, sets: &[Set]) -> Set {
    let alike: &[_] = match ability {
        // One way to run code is as good as another.
        Ability::Run => &[Dimension::Port, Dimension::Method, Dimension::Path],
        _ => &[Dimension::Port],
    };
    let any = sets.iter().fold(Set::NONE, |any, &set| space.or(any, set));
    alike.iter().fold(any, |set, dimension| space.forget(set, dimension))
}

/// Widens `set` so that every caller has the requests that any plaintext caller certainly has. Nobody gains or loses
/// access to the metrics while anyone can read them.
fn with_public(space: &mut Space, set: Set, audiences: &Formulas) -> Set {
    let (certain, anywhere) = (space.certain(set), space.unnamed(&Dimension::Namespace));
    let public = space.and(certain, anywhere);
    let public = space.within(public, &audiences.plaintext);
    let public = [Dimension::Peer, Dimension::Namespace, Dimension::Account]
        .iter()
        .fold(public, |set, it| space.forget(set, it));
    space.or(set, public)
}

/// Returns the gains and then the losses, each with the most severe ability first.
pub fn changes<'s>(
    old: Option<&AuditedWorkload<'s>>,
    new: Option<&AuditedWorkload<'s>>,
) -> Result<Vec<AccessChange>, TooComplex> {
    let Some(any) = new.or(old) else { return Ok(Vec::new()) };
    let past_own_checks =
        |audited: Option<&AuditedWorkload>| audited.map_or_else(Requests::none, AuditedWorkload::past_own_checks);
    let old = Side { audited: old, past_own_checks: past_own_checks(old) };
    let new = Side { audited: new, past_own_checks: past_own_checks(new) };
    let (audiences, trust) = (Formulas::of(any.installation), &any.installation.trust);
    let own = Requests::is(Dimension::Namespace, any.namespace);
    let all = || old.sets().iter().chain(new.sets());
    let keys: BTreeSet<_> = all().flat_map(|sets| &sets.uses).map(|it| (it.ability, it.purpose)).collect();
    let named = NamedPaths::of(old.audited.into_iter().chain(new.audited));
    let formulas = all().flat_map(PodRequests::formulas).chain(audiences.all()).chain([
        &own,
        &old.past_own_checks,
        &new.past_own_checks,
    ]);
    any.solve(formulas.chain(named.formulas()), |space| {
        let mut changes = BTreeMap::<_, AccessChange>::new();
        for (ability, purpose) in keys {
            let (before, after) = (old.giving(space, (ability, purpose)), new.giving(space, (ability, purpose)));
            for (gained, version, having, lacking) in [(true, &new, &after, &before), (false, &old, &before, &after)] {
                let (has, lacks) = (ability_set(space, ability, having), ability_set(space, ability, lacking));
                let lacks = if ability >= Ability::Metrics { with_public(space, lacks, &audiences) } else { lacks };
                let (difference, certain) = (space.minus(has, lacks), space.certain(has));
                for (audience, set) in audiences.split(space, difference) {
                    let dimensions = audiences.dimensions(space, &audience);
                    let (sure, callers) = (space.and(set, certain), space.alike_along(set, &dimensions));
                    let paths = if ability == Ability::Serve { named.within(space, set) } else { Vec::new() };
                    let conditional = space.and(has, callers);
                    let conditions = if sure.is_empty() { space.conditions(conditional) } else { BTreeSet::new() };
                    let partly = !space.and(lacks, callers).is_empty();
                    let pods = version.audited.iter().flat_map(|audited| &audited.groups).zip(having);
                    let witness = pods.into_iter().find_map(|(pods, &giving)| {
                        let giving = space.and(giving, if sure.is_empty() { set } else { sure });
                        Some((pods.name().to_owned(), ExampleRequest::of(space.witness(giving)?, trust)))
                    });
                    let Some(witness) = witness else { continue };
                    let key = (!gained, ability, audience.clone(), partly, conditions.clone());
                    let first = AccessChange {
                        gained,
                        audience,
                        ability,
                        purposes: Vec::new(),
                        paths,
                        partly,
                        conditions,
                        witness,
                    };
                    changes.entry(key).or_insert(first).purposes.push(purpose);
                }
            }
        }
        without_implied(changes.into_values().collect())
    })
}

/// Drops the changes that a more severe change implies: running code implies every other ability, and calling Serve
/// implies reaching its health checks.
fn without_implied(mut changes: Vec<AccessChange>) -> Vec<AccessChange> {
    let key = |it: &AccessChange, ability| (ability, it.gained, it.audience.clone(), it.conditions.clone());
    let all: BTreeSet<_> = changes.iter().map(|it| key(it, it.ability)).collect();
    changes.retain(|it| {
        let has = |ability| ability != it.ability && all.contains(&key(it, ability));
        !(has(Ability::Run) || (it.ability == Ability::Health && has(Ability::Serve)))
    });
    changes
}
