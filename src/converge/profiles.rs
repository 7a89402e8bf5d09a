//! Implements `profiles`, which copies each workload without a namespace, called a template, into each profile.
//!
//! Under kpt the template stays in the package, marked as local, and its copies are generated objects. Everywhere
//! else the output is about to be applied, so the template leaves it, and any copy can stand in for it on a later run.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;

use super::assemble::{Change, Disposition};
use super::selection::Candidate;
use super::{Run, record};
use crate::config::{Config, names};
use crate::json::Json;
use crate::krm::annotations::{self, LOCAL_CONFIG};
use crate::krm::{Field, Resource, each};
use crate::model::Edit;
use crate::report::{Code, Report};

const MAX_COPIES: usize = 20_000;
/// `MAX_GROUPS` and `MAX_MIB` limit all copies together.
const MAX_GROUPS: usize = 100_000;
const MAX_MIB: usize = 128;

/// Returns the sorted profiles to copy into, or `None` if `profiles` is not set.
pub fn names(config: &Config, resources: &[Resource], report: &mut Report) -> Option<Vec<String>> {
    let profiles = config.spec.profiles.as_ref()?;
    let mut found: BTreeSet<String> = profiles.names.iter().flatten().map(ToString::to_string).collect();
    let listed = resources.iter().filter(|resource| profiles.from_input && resource.is("kubeflow.org", "Profile"));
    for profile in listed.filter(|profile| profile.value["metadata"]["deletionTimestamp"].is_null()) {
        let name = report.check(
            Code::InvalidProfiles,
            &profile.subject().at("metadata.name"),
            names::namespace(profile.name()),
        );
        found.extend(name.map(Into::into));
    }
    if found.is_empty() && profiles.names.is_none() {
        // A forgotten file must not read as "remove every cluster".
        let message =
            "the input holds no Kubeflow Profile. Add what `kubectl get profiles -o yaml` prints, or give `names`";
        report.add(Code::InvalidProfiles, &config.at("profiles.fromInput"), message);
    } else if found.is_empty() {
        report.add(Code::NoEffect, &config.at("profiles.names"), "there is no profile, so no copy is made. Name one");
    }
    Some(found.into_iter().collect())
}

/// Whether a copy of `templates` and `clusters` for every profile stays within the size limits. If not, it reports so.
pub fn within_limit(
    profiles: Option<&[String]>,
    templates: &[&Candidate],
    config: &Config,
    report: &mut Report,
) -> bool {
    let Some(profiles) = profiles.map(<[_]>::len) else { return true };
    let workloads = templates.len() + config.spec.clusters.len();
    let groups = |template: &&Candidate| {
        let cluster = template.kind.cluster_spec(&template.clean).of(&template.clean);
        1 + each(&cluster["workerGroupSpecs"]).count()
    };
    let size = templates.iter().map(|template| template.clean.to_string().len()).sum();
    let limits = [
        (workloads, MAX_COPIES, format!("{MAX_COPIES} copies")),
        (templates.iter().map(groups).sum(), MAX_GROUPS, format!("{MAX_GROUPS} head and worker groups")),
        (size, MAX_MIB << 20, format!("{MAX_MIB} MiB")),
    ];
    let exceeded = limits.into_iter().find(|(each, limit, _)| profiles.saturating_mul(*each) > *limit);
    if let Some((.., limit)) = &exceeded {
        let message =
            format!("{workloads} workloads in each of {profiles} profiles are more than {limit}. Split the run");
        report.add(Code::TooMany, &config.at("profiles"), message);
    }
    exceeded.is_none()
}

/// Returns the namespaces that get a workload which names none.
pub fn namespaces<'a>(profiles: Option<&'a [String]>, run: &Run<'a>) -> Vec<Option<&'a str>> {
    profiles.map_or(vec![run.namespace], |names| names.iter().map(|name| Some(name.as_str())).collect())
}

/// Makes a template fit to be copied: not local, and not tracked as the item that it came from.
pub fn untrack(template: &mut Json) {
    annotations::remove(template, |key| key == LOCAL_CONFIG || annotations::is_tracking(key));
}

/// Drops a template from the output or, if the run keeps templates, marks it as `local-config`.
pub fn template_disposition(clean: &Json, run: &Run) -> Result<Disposition> {
    if !run.keeps_templates {
        return Ok(Disposition::Drop);
    }
    let mark = Edit::Set(Field::new("metadata.annotations").key(LOCAL_CONFIG), "true".into());
    let mut wanted = clean.clone();
    record::apply(&mut wanted, &run.config.name, &[mark])?;
    Ok(Disposition::Change(Change { clean: clean.clone(), wanted }))
}

/// Keeps one source for each template, and calls `drop_copy` with the position of every other. Earlier copies of a
/// template equal that template once their namespace is taken back.
pub fn distinct_sources(
    sources: Vec<Candidate>,
    resources: &[Resource],
    copying: bool,
    report: &mut Report,
    mut drop_copy: impl FnMut(usize),
) -> Vec<Candidate> {
    let was_placed = |source: &Candidate| resources[source.resource].namespace().is_some();
    let untracked = |source: &Candidate| {
        let mut value = source.clean.clone();
        untrack(&mut value);
        value
    };
    let mut kept: Vec<Candidate> = Vec::new();
    let mut positions = HashMap::new();
    for mut source in sources {
        let key = (source.kind, source.subject.namespace.clone(), source.subject.name.clone());
        let position = *positions.entry(key).or_insert(kept.len());
        let Some(first) = kept.get_mut(position) else {
            kept.push(source);
            continue;
        };
        if was_placed(first) && !was_placed(&source) {
            std::mem::swap(first, &mut source);
        }
        let replaced = copying && !was_placed(first);
        if source.subject.namespace.is_some() || !was_placed(&source) {
            // This is a second workload of the same name, not a copy. If it is managed, `Partition` reports it.
            kept.push(source);
            continue;
        }
        if !replaced && untracked(first) != untracked(&source) {
            let message = "this copy differs from the others, and the difference would be lost. Render from the \
                           template, or remove its raygate.fn/inserted annotation to keep it as a workload of its own";
            report.add(Code::InvalidProfiles, &resources[source.resource].subject().at(""), message);
        } else if !copying || !source.managed {
            let message = "raygate placed this workload in several namespaces, and outside `profiles` only one remains";
            report.add(Code::NoEffect, &source.subject.at("metadata.namespace"), message);
        }
        drop_copy(source.resource);
    }
    kept
}
