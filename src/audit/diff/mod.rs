//! `diff`: who gains or loses which access between two sets of manifests, and which URLs come or go, and what
//! the change does to running work.

mod costs;
mod markdown;
mod routes;
mod text;
mod unjudged;

use std::collections::BTreeMap;

use costs::Cost;
use itertools::Itertools;
use routes::UrlChange;
use serde::Serialize;

use super::urls::{self};
use super::{can_reach, report_too_complex};
use crate::access;
use crate::access::{Ability, AccessChange, AuditedWorkload};
use crate::cluster::Inventory;
use crate::ray::Kind;
use crate::report::{Report, alike, also_in};

/// The JSON form of this type is a stable interface, which `docs/guides/auditing.md` describes.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Diff {
    /// This flag is set if someone gains access, and also if raygate cannot tell whether someone does.
    pub gains_access: bool,
    /// The workloads in which something differs.
    workloads: Vec<Workload>,
}

/// What differs in one workload between the two sets of manifests.
#[derive(Serialize)]
struct Workload {
    kind: String,
    namespace: String,
    name: String,
    change: Presence,
    gained: Vec<Access>,
    lost: Vec<Access>,
    urls: Vec<UrlChange>,
    /// What applying the change does to running work.
    costs: Vec<Cost>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Presence {
    Added,
    Removed,
    Changed,
}

/// One ability that some callers gain or lose.
#[derive(Serialize)]
struct Access {
    who: String,
    can: Ability,
    ports: Vec<&'static str>,
    /// The prefixes of Serve's paths to which the access is limited.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    paths: Vec<String>,
    /// This flag is set if the callers have the ability in both versions, but in more cases in one of them.
    partly: bool,
    /// The access depends on these conditions, in the version that has it. The list is empty if the access is certain.
    conditions: Vec<String>,
    /// A `can-reach` command to run on the version that has this access.
    example: String,
}

impl Diff {
    pub fn between<'s>(old: &'s Inventory<'s>, new: &'s Inventory<'s>, report: &mut Report) -> Self {
        let mut versions = BTreeMap::<_, [Vec<AuditedWorkload>; 2]>::new();
        for (side, inventory) in [old, new].into_iter().enumerate() {
            for it in access::Access::new(inventory).workloads() {
                let key = (it.namespace, &it.workload.name, it.workload.kind_name());
                versions.entry(key).or_default()[side].push(it);
            }
        }
        let (mut workloads, mut unjudged) = (Vec::new(), unjudged::policies(old, new, report));
        unjudged |= unjudged::unknowns(versions.values(), report);
        unjudged |= old.live_cluster.is_some_and(|it| !it.unread.is_empty());
        // Each workload and its sets are dropped once compared. Under `generateName`, several workloads share a name.
        for [before, after] in versions.into_values() {
            workloads.extend(match (&before[..], &after[..]) {
                ([], _) => after.iter().filter_map(|it| compare(None, Some(it), report)).collect(),
                ([.., gone], []) => {
                    unjudged |= unjudged::outlives_its_policy(gone, report);
                    Vec::from_iter(compare(Some(gone), None, report))
                }
                _ => after.iter().filter_map(|it| compare_with_closest(&before, it, report)).collect(),
            });
        }
        Self { gains_access: unjudged || workloads.iter().any(Workload::gains_access), workloads }
    }

    pub fn text(&self) -> String {
        text::write(self)
    }

    pub fn markdown(&self) -> String {
        markdown::write(self)
    }

    /// Returns the first workload for each distinct `section`, with a line about the other namespaces that share it.
    fn once(&self, section: fn(&Workload) -> Vec<String>) -> Vec<(&Workload, Option<String>)> {
        let groups = alike(&self.workloads, |it| (section(it).concat(), &it.namespace));
        groups.into_iter().map(|all| (all[0], also_in(all[1..].iter().map(|it| &*it.namespace)))).collect()
    }

    /// Returns the overall result, which is the last line of the text and the heading of the Markdown.
    fn summary(&self) -> String {
        match self.workloads.iter().filter(|workload| workload.gains_access()).count() {
            0 if self.gains_access => "raygate cannot tell whether access to Ray widens. Read its warnings".into(),
            0 if !self.workloads.iter().any(Workload::changes_access) => "Access to Ray does not change".into(),
            0 => "Nobody gains access to Ray".into(),
            1 => "Access to 1 Ray workload widens".into(),
            count => format!("Access to {count} Ray workloads widens"),
        }
    }
}

/// Compares `new` with the most similar of the `old` workloads, which all have its name.
fn compare_with_closest<'s>(
    old: &[AuditedWorkload<'s>],
    new: &AuditedWorkload<'s>,
    report: &mut Report,
) -> Option<Workload> {
    let all: Option<Vec<_>> = old.iter().map(|old| compare(Some(old), Some(new), report)).collect();
    all?.into_iter().min_by_key(|it| (it.gains_access(), it.changes_access()))
}

/// Returns what differs between the versions, or `None` if nothing does or the policies are too complex to compare.
fn compare<'s>(
    old: Option<&AuditedWorkload<'s>>,
    new: Option<&AuditedWorkload<'s>>,
    report: &mut Report,
) -> Option<Workload> {
    let any = new.or(old)?;
    let changes = access::changes(old, new).map_err(|_| report_too_complex(any, report)).ok()?;
    let (gained, lost): (Vec<_>, Vec<_>) = changes.into_iter().partition(|change| change.gained);
    let access =
        |AccessChange { audience, ability, purposes, paths, partly, conditions, witness: (pods, witness), .. }| {
            Access {
                who: audience.to_string(),
                can: ability,
                ports: purposes.into_iter().map(access::Purpose::name).collect(),
                paths,
                partly,
                conditions: conditions.into_iter().collect(),
                example: can_reach(any, &pods, &witness),
            }
        };
    let workload = Workload {
        kind: any.workload.kind_name().into(),
        namespace: any.namespace.into(),
        name: any.workload.name.clone(),
        change: match (old, new) {
            (None, _) => Presence::Added,
            (_, None) => Presence::Removed,
            _ => Presence::Changed,
        },
        gained: gained.into_iter().map(access).collect(),
        lost: lost.into_iter().map(access).collect(),
        urls: routes::changes(&old.map(urls::of).unwrap_or_default(), &new.map(urls::of).unwrap_or_default()),
        costs: old.zip(new).map(|(old, new)| costs::of(old, new)).unwrap_or_default(),
    };
    (workload.changes_access() || !workload.costs.is_empty()).then_some(workload)
}

impl Workload {
    /// Returns whether the workload is added or removed, a caller gains or loses access to it, or its URLs differ.
    fn changes_access(&self) -> bool {
        !(self.gained.is_empty() && self.lost.is_empty() && self.urls.is_empty()) || self.change != Presence::Changed
    }

    /// Returns whether a caller gains an ability on the workload, or a new or changed URL widens access to it.
    fn gains_access(&self) -> bool {
        !self.gained.is_empty() || self.urls.iter().any(|url| url.gains_access)
    }

    /// Returns the losses to print. Limiting a new viewer also takes away a little access to the metrics, which would
    /// hide the gain, so only the JSON has that loss.
    fn losses(&self) -> impl Iterator<Item = &Access> {
        let is_by_gain = |lost: &Access| self.gained.iter().any(|it| lost.partly || it.who == lost.who);
        self.lost.iter().filter(move |it| !(matches!(it.can, Ability::Metrics | Ability::Health) && is_by_gain(it)))
    }

    /// Returns the workload's namespace and name, after its kind unless it is a RayCluster.
    fn label(&self) -> String {
        let kind = if self.kind == Kind::Cluster.name() { String::new() } else { format!("{} ", self.kind) };
        format!("{kind}{}/{}", self.namespace, self.name)
    }

    /// Returns the words that follow the workload's name in a heading, if it is added or removed.
    fn presence(&self) -> &'static str {
        match self.change {
            Presence::Added => " is new",
            Presence::Removed => " is removed",
            Presence::Changed => "",
        }
    }

    /// Words one gain or loss as a sentence. `quote` makes text from a manifest safe to show.
    fn sentence(&self, access: &Access, gained: bool, quote: impl Fn(&str) -> String) -> String {
        let (can, cases) = match (gained, access.partly && access.paths.is_empty()) {
            (true, false) => ("can now", ""),
            (true, true) => ("can now", " in more cases"),
            (false, false) => ("can no longer", ""),
            (false, true) => ("can now", " in fewer cases"),
        };
        let ports = format!("{} {}", access.ports.join(", "), if access.ports.len() == 1 { "port" } else { "ports" });
        let conditions =
            if gained { access.conditions.iter().map(|it| quote(it)).join(" and ") } else { String::new() };
        let depending = if conditions.is_empty() { "" } else { ", depending on " };
        let (who, verb, workload) = (quote(&access.who), access.can.verb(), quote(&self.label()));
        let paths = access.paths.iter().map(|it| quote(it)).join(", ");
        let at = if paths.is_empty() { "" } else { " at " };
        format!("{who} {can} {verb} {workload}{at}{paths}{cases} ({ports}){depending}{conditions}")
    }
}
