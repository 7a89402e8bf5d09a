//! When a RayAccess with `profiles` stops managing a template, each profile keeps its copy as a workload of its own.

use std::collections::HashMap;

use super::assemble::{Change, Disposition};
use super::selection::Candidate;
use super::{profiles, record};
use crate::json::Json;
use crate::krm::Resource;
use crate::krm::annotations::{self, GENERATED_BY, LOCAL_CONFIG, WARNINGS};

fn as_standalone_in(mut workload: Json, namespace: &str) -> Json {
    workload.set(&["metadata", "namespace"], namespace);
    annotations::remove(&mut workload, |key| [GENERATED_BY, WARNINGS].contains(&key));
    workload
}

/// Removes from `sources` the copies of templates that are no longer managed, and sets their dispositions so that they
/// stay. `generated` has the positions of the copies that a kpt package holds beside their template.
pub fn keep_copies(
    sources: &mut Vec<Candidate>,
    generated: &[usize],
    resources: &[Resource],
    dispositions: &mut [Disposition],
) {
    let mut keep = |position: usize, clean: Json, wanted: Json| {
        dispositions[position] = Disposition::Change(Change { clean, wanted });
    };
    sources.retain(|source| {
        let own = resources[source.resource];
        if source.managed || source.subject.namespace.is_some() {
            return true;
        }
        if let Some(namespace) = own.namespace() {
            keep(source.resource, source.clean.clone(), as_standalone_in(source.clean.clone(), namespace));
            return false;
        }
        let copies = generated
            .iter()
            .map(|&at| (at, resources[at]))
            .filter(|(_, it)| (it.kind(), it.name()) == (own.kind(), own.name()));
        for (position, copy) in copies {
            let Some((clean, namespace)) = record::undo(copy.value).ok().zip(copy.namespace()) else { continue };
            keep(position, clean.clone(), as_standalone_in(clean, namespace));
            // The template is marked local, so that it is not applied along with its copies.
            let mut template = source.clean.clone();
            annotations::set(&mut template, LOCAL_CONFIG, "true");
            keep(source.resource, source.clean.clone(), template);
        }
        true
    });
}

/// Reverses [`keep_copies`] for a template that is selected again: an unchanged copy is dropped and made anew.
pub fn drop_copies(
    sources: &mut Vec<Candidate>,
    names: &[String],
    resources: &[Resource],
    dispositions: &mut [Disposition],
) {
    let bare = |source: &Candidate| {
        let mut value = as_standalone_in(source.clean.clone(), "");
        profiles::untrack(&mut value);
        value
    };
    let templates =
        sources.iter().filter(|it| it.managed && it.subject.namespace.is_none() && resources[it.resource].is_local());
    let templates: HashMap<_, _> = templates.map(|it| ((it.kind, it.subject.name.clone()), bare(it))).collect();
    sources.retain(|source| {
        let is_in_profile = source
            .subject
            .namespace
            .as_ref()
            .is_some_and(|own| names.binary_search_by(|it| it.as_str().cmp(own)).is_ok());
        let is_copy = is_in_profile
            && source.managed
            && templates.get(&(source.kind, source.subject.name.clone())).is_some_and(|it| *it == bare(source));
        if is_copy {
            dispositions[source.resource] = Disposition::Drop;
        }
        !is_copy
    });
}
