//! Decides whether this RayAccess manages a workload.

use super::assemble::{Change, Disposition};
use super::{Run, record};
use crate::json::Json;
use crate::krm::annotations::{self, INSERTED, MANAGED_BY, PREVIOUS_NAMESPACES, SKIP, WARNINGS};
use crate::krm::{Resource, Subject, labels};
use crate::ray::Kind;
use crate::report::{Code, Report};
use crate::yaml::truth;

/// A workload of the input, with raygate's earlier edits taken back.
pub struct Candidate {
    /// Whether this RayAccess manages the workload.
    pub managed: bool,
    /// Whether the workload's labels match the RayAccess's selector.
    pub selected: bool,
    /// The workload's position among the input's resources.
    pub resource: usize,
    pub kind: Kind,
    pub clean: Json,
    pub subject: Subject,
}

/// Decides whether this RayAccess manages a workload, takes back its earlier edits, and sets the `disposition` that
/// holds unless a later step changes it. Returns `None` for a `local-config` workload that is no template, or if the
/// record cannot be read.
pub fn consider(
    index: usize,
    resource: Resource,
    kind: Kind,
    run: &Run,
    disposition: &mut Disposition,
    report: &mut Report,
) -> Option<Candidate> {
    let config = run.config;
    let other = resource.annotation(MANAGED_BY).filter(|manager| !config.owns(manager));
    let mut clean = resource.value.clone();
    if other.is_none() && resource.annotation(MANAGED_BY).or(resource.annotation(INSERTED)).is_some() {
        clean = take_back(resource, run, report)?;
        *disposition = Disposition::Change(Change { clean: clean.clone(), wanted: clean.clone() });
    }
    let cleaned = resource.with(&clean);
    let subject = cleaned.subject();
    let is_template = config.spec.profiles.is_some() && cleaned.namespace().is_none() && other.is_none();
    if cleaned.is_local() && !is_template {
        if run.applied_as_is && other.is_none() {
            let message = "raygate leaves a local-config workload alone, but kubectl would apply it, with no policy. \
                           Remove the annotation, or leave the workload out";
            report.add(Code::Unprotected, &subject.at("metadata.annotations"), message);
        }
        return None;
    }

    let skip_place = subject.at("metadata.annotations").key(SKIP);
    let skip = if config.obeys_workloads() { labels(&clean["metadata"]["annotations"]).remove(SKIP) } else { None };
    let skip = skip.and_then(|text| {
        report.check(Code::InvalidWorkload, &skip_place, truth(&text).ok_or("write \"true\" or \"false\""))
    });
    let selected = config.selector.selects(&labels(&clean["metadata"]["labels"]), true) == Some(true);
    let left_out = if selected {
        (skip == Some(true)).then_some(("it opts out with raygate.fn/skip", skip_place))
    } else {
        Some(("the selector leaves it out", subject.at("metadata.labels")))
    };
    let mut mark = |code: Code| {
        if run.hides_warnings {
            let mut wanted = clean.clone();
            annotations::set(&mut wanted, WARNINGS, code.to_string());
            *disposition = Disposition::Change(Change { clean: clean.clone(), wanted });
        }
    };
    match (&left_out, other) {
        (None, None) => {
            // A strict RayAccess that ran first may have marked the workload as left out.
            annotations::remove(&mut clean, |key| key == WARNINGS);
            report.add_doubts(resource.item, Code::InvalidWorkload, &subject);
        }
        (None, Some(other)) => report_claim(&subject, other, report),
        (Some((why, place)), None) if config.strict() => {
            let message = format!(
                "isolation is strict, but {why}, so it gets no policy from {}. Include it here or in another RayAccess",
                config.name
            );
            report.add(Code::Unprotected, place, message);
            mark(Code::Unprotected);
        }
        (Some(_), None) if resource.annotation(MANAGED_BY).is_some() => mark(Code::ProtectionLost),
        (Some(_), _) => {}
    }
    Some(Candidate { managed: left_out.is_none() && other.is_none(), selected, resource: index, kind, clean, subject })
}

fn take_back(resource: Resource, run: &Run, report: &mut Report) -> Option<Json> {
    let place = resource.subject().at("metadata.annotations").key(INSERTED);
    let mut clean = report.check(Code::CannotEdit, &place, record::undo(resource.value))?;
    // An overlay's `namespace:` may have written the same value as raygate did. The namespace must then stay.
    let earlier = resource.annotation(PREVIOUS_NAMESPACES).unwrap_or_default();
    if let Some(namespace) = resource.namespace().filter(|now| earlier.split(',').any(|then| then == *now))
        && run.namespace.is_none()
        && run.config.spec.profiles.is_none()
    {
        clean.set(&["metadata", "namespace"], namespace);
    }
    Some(clean.shared())
}

/// Reports that the RayAccess named `other` already manages the workload `subject`.
pub fn report_claim(subject: &Subject, other: &str, report: &mut Report) {
    let message = format!(
        "the RayAccess {other} manages it already. Narrow one selector or, after a rename, list {other} in \
         spec.replaces"
    );
    report.add(Code::ManagedElsewhere, &subject.at("metadata.annotations").key(MANAGED_BY), message);
}
