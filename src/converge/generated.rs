//! Turns generated objects into items: it annotates them, checks that their names are free, and gives each a file.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::Run;
use super::assemble::Change;
use crate::cluster::Inventory;
use crate::config::{Config, names};
use crate::emit::Object;
use crate::json::Json;
use crate::krm::annotations::{
    self, GENERATED_BY, GENERATED_FOR, GENERATED_IN, INDEX, INSTALLATION, PACKAGE, PATH, WARNINGS,
};
use crate::krm::{Id, Item, Resource, id};
use crate::ray::Workload;
use crate::report::{Code, Report};

/// Reports each generated object whose name is taken, or that the calling kustomization would move out of the namespace
/// in which it is needed.
pub fn check_names(
    &Run { config, imposed_namespace, .. }: &Run,
    objects: &[Object],
    inventory: &Inventory,
    report: &mut Report,
) {
    check_kuberay_names(inventory, report);
    // Other errors also make names collide, and their messages are more useful.
    let collisions_matter = !report.has_errors();
    let (blank, mut seen) = (Item::new(Json::Null), FxHashSet::default());
    for object in objects {
        let resource = blank.resource().with(&object.value);
        let id @ (group, kind, namespace, name) =
            (resource.group(), resource.kind(), resource.namespace(), resource.name());
        let served = object.workloads.first().map_or(&config.subject, |&index| &inventory.workloads[index].subject);
        let is_moved = |(imposed, own): &(&str, &str)| {
            imposed != own && (group == "security.istio.io" || ["ReferenceGrant", "EnvoyFilter"].contains(&kind))
        };
        if let Some((imposed, own)) = imposed_namespace.zip(namespace).filter(|it| collisions_matter && is_moved(it)) {
            let message = format!(
                "a route needs objects in {own}, and the kustomization would move them to {imposed}. List raygate under `transformers:`"
            );
            report.add(
                Code::NamespaceConflict,
                &config.at(if kind == "EnvoyFilter" { "runtimeClusters" } else { "httpRoute" }),
                message,
            );
        }
        if let Some(theirs) = inventory.objects.find(group, kind, namespace, name) {
            let message = match theirs.annotation(GENERATED_BY) {
                Some(other) => format!(
                    "the RayAccess {other} made this, and {served} needs the name. After a rename, list {other} in \
                     spec.replaces"
                ),
                None => format!(
                    "raygate needs this name for {served}. Rename this object, or remove it if raygate's replaces it"
                ),
            };
            report.add(Code::NameTaken, &theirs.subject().at("metadata.name"), message);
        } else if !seen.insert(id) && collisions_matter {
            let message = format!("another workload needs the {kind} {name} too. Rename one");
            report.add(Code::NameTaken, &served.at("metadata.name"), message);
        }
    }
}

/// Reports two workloads for which KubeRay would make Services of one name, so that the calls for one would go to the
/// other. Kinds that merely share a name get a warning, since they work where only one of them is applied, or nothing
/// calls that Service.
fn check_kuberay_names(inventory: &Inventory, report: &mut Report) {
    let version = inventory.installation.assumed_kuberay();
    let mut owners = HashMap::new();
    for workload in &inventory.workloads {
        for service in [workload.head_service(version), workload.serve_service(version)].into_iter().flatten() {
            let first: &Workload = owners.entry((&workload.namespace, service.name.clone())).or_insert(workload);
            if first.subject == workload.subject || !(first.managed || workload.managed) {
                continue;
            }
            let message = format!("KubeRay makes a Service {} for {} too. Rename one", service.name, first.subject);
            if first.name != workload.name || !service.name.starts_with(&workload.name) {
                report.add(Code::NameTaken, &workload.at(&service.field), message);
            } else {
                let message = format!("{message}, or calls that are meant for one may reach the other");
                report.add(Code::SharedService, &workload.subject.at("metadata.name"), message);
            }
        }
    }
}

/// Annotates `object` with the RayAccess, the workloads and the installation that it was made for.
pub fn mark(
    config: &Config,
    installation: Option<&str>,
    Object { value, workloads: served }: &mut Object,
    workloads: &[Workload],
) {
    let namespace = value["metadata"]["namespace"].as_str().filter(|namespace| {
        value["kind"] != "Service"
            && (spells(&value["spec"], namespace) || spells(&value["metadata"]["annotations"], namespace))
    });
    let namespace = namespace.map(str::to_owned);
    config.spec.labels.iter().for_each(|(key, text)| value.set(&["metadata", "labels", key], text.as_str()));
    annotations::set(value, GENERATED_BY, config.name.as_str());
    if !served.is_empty() {
        let served: Vec<_> = served.iter().map(|&index| workloads[index].reference()).collect();
        annotations::set(value, GENERATED_FOR, served.join(","));
    }
    if let Some(namespace) = namespace {
        annotations::set(value, GENERATED_IN, namespace);
    }
    if let Some(note) = installation {
        annotations::set(value, INSTALLATION, note);
    }
    *value = std::mem::take(value).shared();
}

/// Whether `word` occurs in any string of `value`, other than inside a longer word.
fn spells(value: &Json, word: &str) -> bool {
    let joins = |c: char| c.is_ascii_alphanumeric();
    match value {
        Json::String(text) => text
            .match_indices(word)
            .any(|(at, _)| !text[..at].ends_with(joins) && !text[at + word.len()..].starts_with(joins)),
        Json::Array(items) => items.iter().any(|item| spells(item, word)),
        Json::Object(fields) => fields.values().any(|field| spells(field, word)),
        _ => false,
    }
}

/// Makes items of generated objects. Each keeps the file that it had in the last run, or gets one beside its source.
pub struct Placer<'a> {
    config: &'a Config,
    previous: HashMap<Id, Resource<'a>>,
    /// Files in which a new object would share a position with an item that is already there.
    files: HashSet<(Option<String>, String)>,
}

impl<'a> Placer<'a> {
    pub fn new(config: &'a Config, resources: &[Resource], previous: HashMap<Id, Resource<'a>>) -> Self {
        let files = resources.iter().filter_map(|resource| annotations::location(resource.item.value())).collect();
        Self { config, previous, files }
    }

    /// Makes the item of a generated object. `source` is its workload, and `warnings` the codes to annotate it with.
    pub fn object(&mut self, mut value: Json, source: Option<Resource>, warnings: Option<String>) -> Item {
        if let Some(codes) = warnings {
            annotations::set(&mut value, WARNINGS, codes);
        }
        let unchanged = self.track(&mut value, source);
        unchanged.unwrap_or_else(|| match self.earlier(&value) {
            Some(earlier) => earlier.item.regenerated(value),
            None => Item::new(value),
        })
    }

    /// Returns one profile's copy of `template`, in the template's YAML formatting where it can. With `as_generated`
    /// the copy gets the annotation `generated-by`.
    pub fn copy(
        &mut self,
        template: Resource,
        Change { clean, mut wanted }: Change,
        as_generated: bool,
    ) -> Result<Item> {
        if as_generated {
            annotations::set(&mut wanted, GENERATED_BY, self.config.name.as_str());
        }
        match self.track(&mut wanted, Some(template)) {
            Some(unchanged) => Ok(unchanged),
            None if template.is_whole_item() => template.item.edited(&clean, wanted),
            None => Ok(Item::new(wanted)),
        }
    }

    /// Returns the version of `value` that an earlier run made, unless that is inside a List.
    fn earlier(&self, value: &Json) -> Option<Resource<'a>> {
        if self.previous.is_empty() {
            return None;
        }
        self.previous.get(&id(value)).copied().filter(|earlier| earlier.is_whole_item())
    }

    /// Gives `value` the orchestrator's annotations that it had before, or else a file beside its source.
    /// Returns its earlier item if nothing in it changed.
    fn track(&mut self, value: &mut Json, source: Option<Resource>) -> Option<Item> {
        if let Some(earlier) = self.earlier(value) {
            for (key, tracked) in annotations::all(earlier.value).filter(|(key, _)| annotations::is_tracking(key)) {
                annotations::set(value, key, tracked.clone());
            }
            return (earlier.value == value).then(|| earlier.item.clone());
        }
        let (package, beside) =
            source.map_or(self.config.location.clone(), |source| annotations::location(source.item.value()))?;
        let folder = beside.rfind('/').map_or("", |slash| &beside[..=slash]);
        let (_, kind, namespace, name) = id(value);
        let parts: Vec<_> = namespace.into_iter().chain([kind.to_lowercase(), name]).collect();
        let stem = format!("{folder}{}", names::fit(&parts.join("_"), 200));
        let mut candidates =
            std::iter::once(format!("{stem}.yaml")).chain((2..).map(|n: u32| format!("{stem}_{n}.yaml")));
        let path = candidates.find(|path| self.files.insert((package.clone(), path.clone())))?;
        if let Some(package) = package {
            annotations::set(value, PACKAGE, package);
        }
        for (path_key, index_key) in PATH.into_iter().zip(INDEX) {
            annotations::set(value, path_key, path.as_str());
            annotations::set(value, index_key, "0");
        }
        None
    }
}
