//! Sorts the input into this RayAccess's earlier output, its workloads, and everything else.

use std::collections::{HashMap, HashSet};

use super::assemble::Disposition;
use super::earlier::WorkloadNames;
use super::selection::{self, Candidate, report_claim};
use super::{Run, profiles};
use crate::json::Json;
use crate::krm::annotations::{self, GENERATED_BY, GENERATED_FOR, HOST, PATH_PREFIX, SKIP};
use crate::krm::{Id, Resource, Subject};
use crate::ray::{Kind, Workload};
use crate::report::{Code, Report};

#[derive(Default)]
pub struct Partition<'a> {
    /// What becomes of each resource of the input.
    pub dispositions: Vec<Disposition>,
    pub workloads: Vec<Workload>,
    /// The origin of each workload, or `None` if this RayAccess does not edit it.
    pub origins: Vec<Option<Origin>>,
    /// The workloads that this RayAccess does not manage, as they will be returned.
    pub unmanaged: Vec<Resource<'a>>,
    pub others: Vec<Resource<'a>>,
    /// The objects marked `local-config`, which `others` does not include.
    pub local: Vec<Resource<'a>>,
    /// What this RayAccess generated before.
    pub previous: HashMap<Id, Resource<'a>>,
}

/// The resource that a workload was read from.
pub struct Origin {
    /// The resource's position in the input.
    pub resource: usize,
    /// The resource without raygate's earlier edits.
    pub clean: Json,
    /// Whether the workload is one profile's copy of the resource.
    pub is_copy: bool,
}

/// Maps a workload's namespace and `Kind/name` to the name of another RayAccess that serves it.
type Claims<'a> = HashMap<(Option<&'a str>, &'a str), &'a str>;

impl<'a> Partition<'a> {
    pub fn of(resources: &[Resource<'a>], run: &Run, report: &mut Report) -> Self {
        let config = run.config;
        let mut partition =
            Self { dispositions: resources.iter().map(|_| Disposition::Keep).collect(), ..Self::default() };
        let mut claims = Claims::new();
        let (mut sources, mut copies) = (Vec::new(), Vec::new());
        let names = WorkloadNames::new(resources);
        for (index, &resource) in resources.iter().enumerate() {
            let maker = resource.annotation(GENERATED_BY);
            if maker.is_some_and(|maker| config.owns(maker)) && names.is_generated(resource) {
                partition.dispositions[index] = Disposition::Drop;
                partition.previous.insert(resource.id(), resource);
                copies.extend((resource.group() == "ray.io").then_some(index));
            } else if let Some(kind) = Kind::of(resource, report) {
                sources.extend(selection::consider(
                    index,
                    resource,
                    kind,
                    run,
                    &mut partition.dispositions[index],
                    report,
                ));
            } else if resource.is_local() {
                partition.local.push(resource);
            } else {
                partition.others.push(resource);
                let maker = maker.filter(|maker| !config.owns(maker));
                let served = resource.annotation(GENERATED_FOR).into_iter().flat_map(|list| list.split(','));
                claims.extend(served.filter_map(|workload| Some(((resource.namespace(), workload), maker?))));
            }
        }

        let profiles = profiles::names(config, resources, report);
        let is_none_selected = !sources.is_empty() && sources.iter().all(|source: &Candidate| !source.selected);
        if let Some(names) = &profiles {
            super::release::keep_copies(&mut sources, &copies, resources, &mut partition.dispositions);
            super::release::drop_copies(&mut sources, names, resources, &mut partition.dispositions);
        }
        let sources = profiles::distinct_sources(sources, resources, profiles.is_some(), report, |position| {
            partition.dispositions[position] = Disposition::Drop;
            partition.previous.insert(resources[position].id(), resources[position]);
        });
        // A RayAccess with other work may select nothing on purpose. Under strict isolation each workload that is left
        // out already has a warning.
        let hosts = config.spec.http_route.iter().flat_map(|route| &route.hosts).chain(&config.spec.ingress.hosts);
        let mut paths = hosts.flat_map(|host| &host.paths);
        let excused = config.strict()
            || config.spec.runtime_clusters
            || !config.spec.clusters.is_empty()
            || paths.any(|path| path.service_name.is_some());
        if !excused && is_none_selected {
            let message = "this matches none of the input's workloads, so they get nothing from this RayAccess. \
                           Compare it with their metadata.labels";
            report.add(Code::SelectorMatchesNothing, &config.at("selector"), message);
        }
        partition.unmanaged = sources.iter().filter(|source| !source.managed).map(|s| resources[s.resource]).collect();
        let templates: Vec<_> =
            sources.iter().filter(|source| source.managed && source.subject.namespace.is_none()).collect();
        if !profiles::within_limit(profiles.as_deref(), &templates, config, report) {
            return partition;
        }
        for source in sources {
            partition.add_workloads(&source, profiles.as_deref(), run, report);
        }
        for (index, entry) in config.spec.clusters.iter().enumerate() {
            let place = config.at("clusters").index(index).key("name");
            let name = crate::config::names::service(&entry.name, Kind::Cluster.longest_name());
            if report.check(Code::InvalidConfig, &place, name).is_some() {
                let subject = Subject::named("ray.io/v1", "RayCluster", &entry.name);
                for namespace in profiles::namespaces(profiles.as_deref(), run) {
                    partition.push(Workload::external(entry, subject.clone(), namespace, report), None);
                }
            }
        }
        for workload in super::runtime::workloads(&partition.workloads, profiles.as_deref(), run, report) {
            partition.push(Some(workload), None);
        }
        partition.report_conflicts(&claims, run, report);
        partition
    }

    fn push(&mut self, workload: Option<Workload>, origin: Option<Origin>) {
        if let Some(workload) = workload {
            self.workloads.push(workload);
            self.origins.push(origin);
        }
    }

    /// Reads `source` and adds its workload, or one for each profile if it is managed and names no namespace.
    fn add_workloads(&mut self, source: &Candidate, profiles: Option<&[String]>, run: &Run, report: &mut Report) {
        let own = source.subject.namespace.as_deref();
        if !source.managed {
            // An unmanaged workload is read because routes may lead to it. This run does not report its faults.
            let workload =
                Workload::read(source.kind, &source.clean, source.subject.clone(), own, &mut Report::default());
            return self.push(workload.map(|workload| Workload { managed: false, ..workload }), None);
        }
        if run.config.obeys_workloads() {
            report_empty_annotations(source, report);
        }
        let is_copy = own.is_none() && profiles.is_some();
        let mut clean = source.clean.clone();
        if is_copy {
            let disposition = report.check(
                Code::CannotEdit,
                &source.subject.at(""),
                profiles::template_disposition(&source.clean, run),
            );
            self.dispositions[source.resource] = disposition.unwrap_or(Disposition::Keep);
            profiles::untrack(&mut clean);
        }
        let Some(workload) = Workload::read(source.kind, &clean, source.subject.clone(), None, report) else { return };
        for namespace in own.map_or_else(|| profiles::namespaces(profiles, run), |own| vec![Some(own)]) {
            let origin = Origin { resource: source.resource, clean: clean.clone(), is_copy };
            self.push(Some(Workload { namespace: namespace.map(Into::into), ..workload.clone() }), Some(origin));
        }
    }

    /// Reports each managed workload that stands twice, that another RayAccess serves, or that kustomize would move.
    fn report_conflicts(&self, claims: &Claims, run: &Run, report: &mut Report) {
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

/// Reports empty annotations. An empty host would match any host, and an ignored path would publish the dashboard at
/// `/`.
fn report_empty_annotations(source: &Candidate, report: &mut Report) {
    for (key, value) in annotations::all(&source.clean) {
        let is_empty = value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty());
        if is_empty && [HOST, PATH_PREFIX, SKIP].contains(&key.as_str()) {
            let message = "this has no value. Write one, or remove the annotation to take what the RayAccess says";
            report.add(Code::InvalidWorkload, &source.subject.at("metadata.annotations").key(key), message);
        }
    }
}
