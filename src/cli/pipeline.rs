//! Runs one RayAccess on a list of items, as `render`, the KRM function and the kustomize plugin all do.

use std::path::Path;

use super::{files, kustomization, stray};
use crate::config::{Config, is_ray_access, names};
use crate::converge;
use crate::converge::Run;
use crate::krm::annotations::{self, GENERATED_BY, MANAGED_BY};
use crate::krm::{Item, Subject};
use crate::report::{Code, Report};

#[derive(Clone, Copy, PartialEq)]
pub enum Orchestrator {
    Render,
    /// `render --annotate-warnings`, for a tool that does not show stderr.
    PostRenderer,
    /// kustomize's plugin protocol, which shows stderr only on failure.
    Plugin,
    KustomizeFunction,
    /// kpt, or anything else that stores what a function returns.
    OtherFunction,
}

pub struct Context<'a> {
    pub caller: Orchestrator,
    /// From `--namespace` or `RAYGATE_NAMESPACE`.
    pub namespace: Option<&'a str>,
    /// The namespace of the calling kustomization, in generator mode.
    pub imposed_namespace: Option<&'a str>,
    /// The folder that `files` are confined to.
    pub root: &'a Path,
    /// Whether kustomize calls raygate under `generators:`, and so passes it no manifests.
    pub is_generator: bool,
}

/// Returns the namespace from `--namespace` or `RAYGATE_NAMESPACE`, and reports one that is not valid.
pub fn outside_namespace<'a>(given: Option<&'a str>, report: &mut Report) -> Option<&'a str> {
    let namespace = names::namespace(given.filter(|text| !text.is_empty())?);
    report.check(Code::InvalidConfig, &Subject::file(Some("RAYGATE_NAMESPACE")).at(""), namespace)
}

/// Runs one configuration. Returns `None` if the run failed.
pub fn run(items: &[Item], config: &Config, context: &Context, report: &mut Report) -> Option<Vec<Item>> {
    run_one_of(items, config, std::slice::from_ref(config), context, report)
}

/// Like [`run`], for `config` as one of a command's several `configs`.
pub fn run_one_of(
    items: &[Item],
    config: &Config,
    configs: &[Config],
    context: &Context,
    report: &mut Report,
) -> Option<Vec<Item>> {
    let given = outside_namespace(context.namespace, report);
    let with_files = (!config.spec.files.is_empty()).then(|| with_files(items, config, context.root, report));
    if context.is_generator && with_files.is_some() {
        kustomization::report_renaming(context.root, report);
    }
    let input = with_files.as_deref().unwrap_or(items);
    let resources: Vec<_> = input.iter().flat_map(Item::resources).collect();
    stray::report_misspelt(&resources, report);

    let run = Run {
        config,
        configs,
        namespace: given.or(config.spec.namespace.as_deref()).or(context.imposed_namespace),
        imposed_namespace: context.imposed_namespace,
        keeps_templates: context.caller == Orchestrator::OtherFunction,
        applied_as_is: matches!(context.caller, Orchestrator::Render | Orchestrator::PostRenderer),
        hides_warnings: matches!(context.caller, Orchestrator::Plugin | Orchestrator::PostRenderer),
    };

    if report.has_errors() {
        return None;
    }
    let out = converge::apply(input, &run, report)?;
    report_large_annotations(&out, report);

    let count = |items: &[Item]| items.iter().flat_map(Item::resources).count();
    if context.is_generator && with_files.is_none() && count(&out) == count(items) {
        let message = "a generator sees no resources, and this one has neither `files` nor `clusters`. To process the \
                       kustomization's resources, list it under `transformers:` instead of `generators:`";
        report.add(Code::NothingToGenerate, &config.subject.at("spec"), message);
    } else if count(&out) == 0 && count(input) > 0 {
        let message = "nothing would be left, and an orchestrator takes that as an order to delete everything. Check \
                       that the workloads are in the input, and that `profiles` names one";
        report.add(Code::EmptyOutput, &config.subject.at(""), message);
    }
    (!report.reaches(config.spec.fail_on.severity())).then_some(out)
}

/// Reports objects whose annotations are too large. The API server would refuse those and still apply the others.
fn report_large_annotations(items: &[Item], report: &mut Report) {
    const MAX_KIB: usize = 256;
    for resource in items.iter().flat_map(Item::resources) {
        let size = || annotations::all(resource.value).map(|(key, text)| key.len() + text.as_str().map_or(0, str::len));
        if resource.annotation(MANAGED_BY).or(resource.annotation(GENERATED_BY)).is_some()
            && size().sum::<usize>() > MAX_KIB << 10
        {
            let message = format!(
                "with raygate's own, its annotations would pass the {MAX_KIB} KiB that Kubernetes allows. Shorten \
                 yours, or split the workload or the run"
            );
            report.add(Code::TooMany, &resource.subject().at("metadata.annotations"), message);
        }
    }
}

/// Returns `items` and the manifests of `files`. An item that an earlier run read from `files` is replaced in place.
fn with_files(items: &[Item], config: &Config, root: &Path, report: &mut Report) -> Vec<Item> {
    let mut fresh = files::listed(config, root, report);
    fresh.retain(|item| !item.resources().iter().all(|&resource| is_ray_access(resource)));
    let mut out = Vec::new();
    for item in items {
        let earlier = item.resources().into_iter().next();
        let same = |new: &Item| {
            new.resources().first().zip(earlier).is_some_and(|(new, earlier)| {
                (new.kind(), new.name()) == (earlier.kind(), earlier.name())
                    && new.namespace().is_none_or(|namespace| Some(namespace) == earlier.namespace())
            })
        };
        let (Some(position), Some(earlier)) = (fresh.iter().position(same), earlier) else {
            out.push(item.clone());
            continue;
        };
        if fresh[position].value() != item.value()
            && !earlier.annotation(MANAGED_BY).is_some_and(|name| config.owns(name))
        {
            let message = "it is both in the input and in `files`, which is meant for generators. List it once";
            report.add(Code::FileRefused, &earlier.subject().at(""), message);
        }
        out.push(fresh.remove(position));
    }
    out.append(&mut fresh);
    out
}
