//! Runs one RayAccess: takes back what it did before, plans from the clean input, and puts the result in place.
//!
//! Because every run starts from the clean input, a second run changes nothing, and a run after any change equals a
//! first one.

mod assemble;
mod earlier;
mod generated;
mod installation;
mod listing;
mod parted;
mod partition;
mod profiles;
mod record;
mod release;
mod runtime;
mod selection;
mod served;
mod stale;
mod verify;
mod warnings;

use std::collections::HashMap;

use assemble::{Change, Disposition};
use generated::Placer;
pub use installation::{Manifests, installation};
use partition::{Origin, Partition};
pub use stale::{Package, Staleness, stale};
use warnings::Warnings;

use crate::cluster::{Installation, Inventory, Notes, Tenants};
use crate::config::Config;
use crate::json::Json;
use crate::k8s::Objects;
use crate::krm::{Field, Item, Resource, annotations};
use crate::model::Edit;
use crate::plan;
use crate::plan::Plan;
use crate::report::{Code, Report};

/// What a run knows besides its items.
pub struct Run<'a> {
    pub config: &'a Config,
    /// All RayAccess objects of the command, since the profiles of each are tenants to the others.
    pub configs: &'a [Config],
    /// The namespace for workloads that name none.
    pub namespace: Option<&'a str>,
    /// The `namespace:` of the kustomization that calls raygate as a generator. kustomize writes it on everything.
    pub imposed_namespace: Option<&'a str>,
    /// Whether the output is stored and rendered again, as under kpt, and so keeps the templates of `profiles`.
    pub keeps_templates: bool,
    /// Whether the output is applied with its `local-config` objects still in it.
    pub applied_as_is: bool,
    /// Whether the orchestrator hides stderr, so that the codes of warnings go into annotations.
    pub hides_warnings: bool,
}

/// Runs the RayAccess on `items`. Returns the new items, or `None` if an error was reported.
pub fn apply(items: &[Item], run: &Run, report: &mut Report) -> Option<Vec<Item>> {
    let config = run.config;
    let resources: Vec<Resource> = items.iter().flat_map(Item::resources).collect();
    let Partition { mut dispositions, workloads, origins, unmanaged, mut others, local, previous } =
        Partition::of(&resources, run, report);
    let tenants = Tenants::new(&resources, run.configs, run.namespace);
    let input = Manifests { resources: &others, tenants, are_reviewed: false };
    let installation = installation(std::slice::from_ref(config), Vec::new(), input, &Notes::default());
    installation.conflicts.iter().for_each(|conflict| conflict.report(report));
    let inventory = Inventory::new(&installation, run.namespace, workloads, Objects::new(others.clone()));
    let workloads = &inventory.workloads;
    let Plan { mut objects, edits } = plan::plan(config, &inventory, report);
    let note = installation.note();
    for object in &mut objects {
        generated::mark(config, note.as_deref(), object, workloads);
    }
    listing::mark(&mut objects, workloads);
    generated::check_names(run, &objects, &inventory, report);
    if report.has_errors() {
        return None;
    }
    earlier::report_lost_policies(config, &previous, &objects, workloads, run.keeps_templates, report);

    let edited = origins.iter().zip(workloads).zip(edits).map(|((origin, workload), edits)| {
        let origin = origin.as_ref()?;
        let change =
            edit(run, &installation, origin, resources[origin.resource].value, workload.namespace.as_deref(), edits);
        let change = report.check(Code::CannotEdit, &workload.subject.at(""), change)?;
        earlier::report_copied_edits(workload, resources[origin.resource].value, &change, report);
        Some(change)
    });
    let changes: Vec<Option<Change>> = edited.collect();
    // Drop the input's inventory before the output's is built, so that the two are never in memory together.
    let (mut warnings, workloads) =
        (Warnings::new(workloads), &workloads.iter().map(|it| it.subject.clone()).collect::<Vec<_>>());
    drop(inventory);

    let blank = Item::new(Json::Null);
    let edited = changes.iter().zip(&origins).zip(workloads).filter_map(|((change, origin), workload)| {
        Some((resources[origin.as_ref()?.resource].with(&change.as_ref()?.wanted), workload))
    });
    let generated = objects.iter().map(|object| blank.resource().with(&object.value)).collect();
    if run.applied_as_is {
        others.extend(local);
    }
    let output = verify::RunOutput { generated, edited: edited.collect(), unmanaged, others };
    verify::report(run, &installation, &output, report);
    // Helm, which hides warnings, gives the release's namespace to whatever names none.
    if run.applied_as_is && !run.hides_warnings {
        parted::report(&output, report);
    }

    if run.hides_warnings {
        warnings.add(report);
    }
    let mut placer = Placer::new(config, &resources, previous);
    let mut by_workload: HashMap<_, Vec<_>> = HashMap::new();
    let mut last = Vec::new();
    for object in objects {
        let first = object.workloads.iter().copied().find(|&index| origins[index].is_some());
        // Without a mesh no workload is annotated, so the objects carry the warnings.
        let bears_warnings = first.is_none() || !installation.has_mesh();
        let codes = if bears_warnings { warnings.about(first.map(|index| &workloads[index])) } else { None };
        let source = first.and_then(|index| origins[index].as_ref()).map(|origin| resources[origin.resource]);
        let item = placer.object(object.value, source, codes);
        first.map_or(&mut last, |index| by_workload.entry(index).or_default()).push(item);
    }

    // A workload's objects go before it, so that its policy exists before its pods, and raygate's Services are older
    // than KubeRay's.
    let mut before = vec![Vec::new(); resources.len()];
    for (index, (origin, change)) in origins.iter().zip(changes).enumerate() {
        let (Some(origin), Some(mut change)) = (origin, change) else { continue };
        before[origin.resource].extend(by_workload.remove(&index).unwrap_or_default());
        let workload = &workloads[index];
        if installation.has_mesh()
            && let Some(codes) = warnings.about(Some(workload))
        {
            annotations::set(&mut change.wanted, annotations::WARNINGS, codes);
        }
        if origin.is_copy {
            let copy = placer.copy(resources[origin.resource], change, run.keeps_templates);
            before[origin.resource].extend(report.check(Code::CannotEdit, &workload.at(""), copy));
        } else {
            dispositions[origin.resource] = Disposition::Change(change);
        }
    }
    let out = assemble::assemble(items, dispositions, before, last, report);
    (!report.has_errors()).then_some(out)
}

/// Applies `edits` to the clean workload, and gives it `namespace` if it has none. `earlier` is the workload as it
/// stood in the input.
fn edit(
    run: &Run,
    installation: &Installation,
    origin: &Origin,
    earlier: &Json,
    namespace: Option<&str>,
    mut edits: Vec<Edit>,
) -> anyhow::Result<Change> {
    let clean = origin.clean.clone();
    let mut wanted = clean.clone();
    let unnamed = clean["metadata"]["namespace"].as_str().is_none_or(str::is_empty);
    match namespace {
        _ if !unnamed => {}
        // The namespace is the kustomization's, so it is not recorded as an edit that a later run takes back.
        Some(namespace) if run.imposed_namespace.is_some() => wanted.set(&["metadata", "namespace"], namespace),
        Some(namespace) => edits.insert(0, Edit::Set(Field::new("metadata.namespace"), namespace.into())),
        None => {}
    }
    if installation.has_mesh() || !edits.is_empty() {
        record::apply(&mut wanted, &run.config.name, &edits)?;
        record::keep_order(earlier, &mut wanted, &edits);
    }

    Ok(Change { clean, wanted: wanted.shared() })
}
