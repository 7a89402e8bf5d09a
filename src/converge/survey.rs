//! Sorts the input into this RayAccess's earlier output, its workloads, and everything else.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::assemble::{Change, Fate};
use super::{Run, profiles, record};
use crate::krm::annotations::{self, GENERATED_BY, GENERATED_FOR, INSERTED, MANAGED_BY, PREVIOUS_NAMESPACES, WARNINGS};
use crate::krm::{Code, Id, Report, Resource, Subject};
use crate::ray::{Kind, Workload, labels};
use crate::yaml::truth;

const SKIP: &str = "raygate.fn/skip";

pub struct Survey<'a> {
    /// For each resource.
    pub fates: Vec<Fate>,
    pub workloads: Vec<Workload>,
    /// For each workload; nothing if it is not ours to edit.
    pub origins: Vec<Option<Origin>>,
    pub neighbours: Vec<Resource<'a>>,
    /// What this RayAccess generated before.
    pub previous: HashMap<Id, Resource<'a>>,
}

/// The resource that a workload was read from.
pub struct Origin {
    pub resource: usize,
    pub clean: Value,
    /// It is one profile's copy of that resource.
    pub is_copy: bool,
}

/// A workload of the input, with raygate's earlier edits taken back.
pub struct Found {
    /// This RayAccess is to manage it.
    pub managed: bool,
    pub resource: usize,
    pub kind: Kind,
    pub clean: Value,
    pub subject: Subject,
}

/// Which other RayAccess serves a workload, by namespace and `Kind/name`.
type Claims<'a> = HashMap<(Option<&'a str>, &'a str), &'a str>;

impl<'a> Survey<'a> {
    pub fn of(resources: &[Resource<'a>], run: &Run, report: &mut Report) -> Self {
        let config = run.config;
        let mut survey = Self {
            fates: resources.iter().map(|_| Fate::Keep).collect(),
            workloads: Vec::new(),
            origins: Vec::new(),
            neighbours: Vec::new(),
            previous: HashMap::new(),
        };
        let mut claims = Claims::new();
        let mut sources = Vec::new();
        for (index, &resource) in resources.iter().enumerate() {
            let maker = resource.annotation(GENERATED_BY);
            if resource.kind().is_empty() {
                let message = "a document has no `kind`, so it is no Kubernetes object. Correct it, or leave it out";
                report.add(Code::InvalidInput, &resource.subject().at(""), message);
            } else if maker.is_some_and(|maker| config.owns(maker)) {
                survey.fates[index] = Fate::Drop;
                survey.previous.insert(resource.id(), resource);
            } else if let Some(kind) = Kind::of(resource) {
                sources.extend(survey.sort_workload(index, resource, kind, run, report));
            } else if !resource.is_local() {
                if Kind::is_near_miss(resource) {
                    let message = "raygate knows RayCluster, RayService, RayJob and RayCronJob of ray.io, so this \
                                   gets no policy. Check its `kind` and `apiVersion`";
                    report.add(Code::Unprotected, &resource.subject().at("kind"), message);
                }
                survey.neighbours.push(resource);
                let served = resource.annotation(GENERATED_FOR).into_iter().flat_map(|list| list.split(','));
                claims.extend(served.filter_map(|workload| Some(((resource.namespace(), workload), maker?))));
            }
        }

        let profiles = profiles::names(config, resources, report);
        for source in profiles::distinct_sources(sources, resources, &mut survey, profiles.is_some(), report) {
            survey.admit(&source, profiles.as_deref(), run, report);
        }
        for (index, entry) in config.spec.clusters.iter().enumerate() {
            let place = config.at("clusters").index(index).key("name");
            let name = crate::config::names::service(&entry.name, Kind::Cluster.longest_name());
            if report.check(Code::InvalidConfig, &place, name).is_some() {
                let subject = Subject {
                    api_version: "ray.io/v1".into(),
                    kind: "RayCluster".into(),
                    name: entry.name.clone(),
                    ..Subject::default()
                };
                for namespace in profiles::namespaces(profiles.as_deref(), run) {
                    survey.push(Workload::external(entry, subject.clone(), namespace, report), None);
                }
            }
        }
        survey.check(&claims, run, report);
        survey
    }

    fn push(&mut self, workload: Option<Workload>, origin: Option<Origin>) {
        if let Some(workload) = workload {
            self.workloads.push(workload);
            self.origins.push(origin);
        }
    }

    /// Takes back our edits, and decides whether the workload is ours to manage. A local one gives nothing.
    fn sort_workload(
        &mut self,
        index: usize,
        resource: Resource,
        kind: Kind,
        run: &Run,
        report: &mut Report,
    ) -> Option<Found> {
        let config = run.config;
        let other = resource.annotation(MANAGED_BY).filter(|manager| !config.owns(manager));
        let mut clean = resource.value.clone();
        if other.is_none() && resource.annotation(MANAGED_BY).or(resource.annotation(INSERTED)).is_some() {
            let place = resource.subject().at("metadata.annotations").key(INSERTED);
            clean = report.check(Code::CannotEdit, &place, record::undo(resource.value))?;
            // An overlay's `namespace:` may have written the very value that we had. It is then no longer ours to drop.
            let earlier = resource.annotation(PREVIOUS_NAMESPACES).unwrap_or_default();
            if let Some(namespace) = resource.namespace().filter(|now| earlier.split(',').any(|then| then == *now))
                && run.namespace.is_none()
                && config.spec.profiles.is_none()
            {
                clean["metadata"]["namespace"] = namespace.into();
            }
            self.fates[index] = Fate::Change(Change { clean: clean.clone(), wanted: clean.clone() });
        }
        let view = Resource { value: &clean, item: resource.item };
        let subject = view.subject();
        let is_template = config.spec.profiles.is_some() && view.namespace().is_none() && other.is_none();
        if view.is_local() && !is_template {
            if run.applied_as_is && other.is_none() {
                let message = "raygate leaves a local-config workload alone, but kubectl would apply it, with \
                               no policy. \
                               Remove the annotation, or leave the workload out";
                report.add(Code::Unprotected, &subject.at("metadata.annotations"), message);
            }
            return None;
        }

        let skip_place = subject.at("metadata.annotations").key(SKIP);
        let skip = labels(&clean["metadata"]["annotations"]).remove(SKIP).filter(|_| config.obeys_workloads());
        let skip = skip.and_then(|text| {
            report.check(Code::InvalidWorkload, &skip_place, truth(&text).ok_or("write \"true\" or \"false\""))
        });
        let matches = config.spec.selector.matches(&labels(&clean["metadata"]["labels"]));
        let chosen = matches && skip != Some(true);
        match (chosen, other) {
            (true, None) => {
                // A strict RayAccess that ran first may have marked it as left out.
                annotations::remove(&mut clean, |key| key == WARNINGS);
                if let Some(key) = resource.item.repeated_key() {
                    report.add(
                        Code::InvalidWorkload,
                        &subject.at(""),
                        format!("the key `{key}` stands twice in one mapping. Keep one"),
                    );
                }
            }
            (true, Some(other)) => report_claim(&subject, other, report),
            (false, None) if config.strict() => {
                let why = if matches { "it opts out with raygate.fn/skip" } else { "the selector leaves it out" };
                let message = format!(
                    "isolation is strict, but {why}, so it gets no policy from {}. Include it here or in \
                     another RayAccess",
                    config.name
                );
                report.add(
                    Code::Unprotected,
                    &if matches { skip_place } else { subject.at("metadata.labels") },
                    message,
                );
                if run.hides_warnings {
                    let mut wanted = clean.clone();
                    annotations::set(&mut wanted, WARNINGS, Code::Unprotected.to_string());
                    self.fates[index] = Fate::Change(Change { clean: clean.clone(), wanted });
                }
            }
            (false, _) => {}
        }
        Some(Found { managed: chosen && other.is_none(), resource: index, kind, clean, subject })
    }

    fn admit(&mut self, source: &Found, profiles: Option<&[String]>, run: &Run, report: &mut Report) {
        let own = source.subject.namespace.as_deref();
        if !source.managed {
            // Routes may still lead to it. Its faults are not this run's business.
            let workload =
                Workload::read(source.kind, &source.clean, source.subject.clone(), own, &mut Report::default());
            return self.push(workload.map(|workload| Workload { managed: false, ..workload }), None);
        }
        let is_copy = own.is_none() && profiles.is_some();
        let mut clean = source.clean.clone();
        if is_copy {
            let fate =
                report.check(Code::CannotEdit, &source.subject.at(""), profiles::template_fate(&source.clean, run));
            self.fates[source.resource] = fate.unwrap_or(Fate::Keep);
            profiles::untrack(&mut clean);
        }
        let Some(workload) = Workload::read(source.kind, &clean, source.subject.clone(), None, report) else { return };
        for namespace in own.map_or_else(|| profiles::namespaces(profiles, run), |own| vec![Some(own)]) {
            let origin = Origin { resource: source.resource, clean: clean.clone(), is_copy };
            self.push(Some(Workload { namespace: namespace.map(Into::into), ..workload.clone() }), Some(origin));
        }
    }

    fn check(&self, claims: &Claims, run: &Run, report: &mut Report) {
        let mut seen = HashSet::new();
        for workload in self.workloads.iter().filter(|workload| workload.managed) {
            let namespace = workload.namespace.as_deref();
            if !seen.insert((workload.kind, namespace, &workload.name)) {
                let message = "it stands twice in one namespace. Rename one, or leave one out";
                report.add(Code::DuplicateWorkload, &workload.subject.at("metadata.name"), message);
            }
            if let Some(other) = claims.get(&(namespace, workload.reference().as_str())) {
                report_claim(&workload.subject, other, report);
            }
            if let Some((imposed, namespace)) = run.imposed_namespace.zip(namespace).filter(|(a, b)| a != b) {
                let message = format!(
                    "its hosts and policy are for {namespace}, but the kustomization will move them to {imposed}. \
                     Give one namespace, or list raygate under `transformers:`"
                );
                report.add(Code::NamespaceConflict, &workload.subject.at("metadata.namespace"), message);
            }
        }
    }
}

fn report_claim(subject: &Subject, other: &str, report: &mut Report) {
    let message = format!(
        "the RayAccess {other} manages it already. Narrow one selector or, after a rename, list {other} in \
         spec.replaces"
    );
    report.add(Code::ManagedElsewhere, &subject.at("metadata.annotations").key(MANAGED_BY), message);
}
