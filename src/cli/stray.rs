//! Reports configurations among the manifests that would be ignored. The settings used instead may admit more.

use crate::config::{CHECK_KIND, Config, KIND, is_ray_access};
use crate::krm::{Item, Resource};
use crate::report::{Code, Report};

const GROUP: &str = "raygate.fn";

/// Reports each object that looks like a misspelt RayAccess or RayAccessCheck.
pub fn report_misspelt(resources: &[Resource], report: &mut Report) {
    for &resource in resources.iter().filter(|resource| ![KIND, CHECK_KIND].iter().any(|kind| resource.is(GROUP, kind)))
    {
        let letters = resource.kind().replace(|c: char| !c.is_ascii_alphabetic(), "").to_ascii_lowercase();
        let group = resource.api_version().split('/').next().unwrap_or_default().to_ascii_lowercase();
        let ours =
            group.starts_with("raygate") || (group.len() < 16 && strsim::damerau_levenshtein(&group, GROUP) <= 2);
        // Another project may have a kind of that name.
        let defined = || {
            let is_crd = |other: &&Resource| other.kind() == "CustomResourceDefinition";
            resources.iter().filter(is_crd).any(|crd| crd.name().split_once('.').is_some_and(|(_, of)| of == group))
        };
        if ours || (letters.starts_with("rayac") && !defined()) {
            let kind = if letters.contains("ch") { CHECK_KIND } else { KIND };
            let field = if resource.kind() == kind { "apiVersion" } else { "kind" };
            let message = format!(
                "raygate does not know this object, so its settings would be ignored. Did you mean `kind: {kind}` with \
                 `apiVersion: {GROUP}/v1alpha1`?"
            );
            report.add(Code::StrayConfig, &resource.subject().at(field), message);
        }
    }
}

/// Reports each RayAccess inside a List, where `render` does not look for one.
pub fn report_listed(items: &[Item], report: &mut Report) {
    for resource in items.iter().flat_map(Item::resources).filter(|r| is_ray_access(*r) && !r.is_whole_item()) {
        let message = "a RayAccess inside a List is not run. Make it a document of its own, or pass it with --config";
        report.add(Code::StrayConfig, &resource.subject().at(""), message);
    }
}

/// Whether `written`, a RayAccess among the manifests, has the same name and spec as `running`.
pub fn is_same(written: &Item, running: &Item) -> bool {
    let settings = |item: &Item| {
        item.value_as_typed().ok().map(|value| (value["metadata"]["name"].clone(), value["spec"].clone()))
    };
    settings(written) == settings(running)
}

/// Reports a RayAccess among a function's items whose output `config` would replace with its own.
pub fn report_same_name(items: &[Item], running: Option<&Item>, config: &Config, report: &mut Report) {
    for item in items.iter().filter(|item| is_ray_access(item.resource()) && item.resource().name() == config.name) {
        if !running.is_some_and(|running| is_same(item, running)) {
            let message = "this RayAccess is only an item here, and the function runs with other settings under its \
                           name. Make it the function's configuration, as with kpt's --fn-config or under \
                           kustomize's `transformers:`";
            report.add(Code::ConfigOverridden, &item.resource().subject().at(""), message);
        }
    }
}
