//! What an audit knows of the cluster besides the manifests: from flags, from a RayAccess, or from raygate's output.

use std::collections::HashMap;

use super::files::config_items;
use crate::cluster::{Installation, Inventory};
use crate::config::{CheckSpec, Config, Platform, is_ray_access};
use crate::converge;
use crate::istio::TrustDomains;
use crate::krm::annotations::{GENERATED_BY, MANAGED_BY};
use crate::krm::{Item, Resource};
use crate::report::{Code, Finding, Report};

pub struct Described {
    /// Nothing if it is only assumed.
    pub platform: Option<Platform>,
    installation: Installation,
    namespace: Option<String>,
    configs: Vec<Config>,
}

impl Described {
    /// Flags win over a RayAccess, and that over what the output shows. Beside `--config` the output has no say, so that
    /// manifests under review do not set the rules of their review.
    pub fn read(resources: &[Resource], settings: &CheckSpec, report: &mut Report) -> Self {
        let mut items: Vec<_> = settings.config_files.iter().flat_map(|path| config_items(path, report)).collect();
        if settings.config_files.is_empty() {
            let own = |found: &Resource| {
                if found.is_whole_item() { found.item.clone() } else { Item::new(found.value.clone()) }
            };
            items.extend(resources.iter().filter(|&&resource| is_ray_access(resource)).map(own));
        }
        // Its warnings are `render`'s to give.
        let mut own = Report::default();
        let configs: Vec<_> = items.iter().filter_map(|item| Config::read(Some(item), &mut own)).collect();
        if own.has_errors() {
            report.extend(own);
        }

        let platform = settings.platform.or_else(|| agreed(&configs, |config| Some(config.spec.platform)));
        let mut installation = Installation::shown_by(resources, platform, settings.config_files.is_empty());
        for config in &configs {
            installation.merge(&converge::installation(config));
        }
        installation.trust = TrustDomains::new(&settings.trust_domains);
        if let Some(namespace) = &settings.root_namespace {
            installation.root_namespace.clone_from(namespace);
        }
        if let Some(kubeflow) = &mut installation.kubeflow {
            kubeflow.owner.clone_from(&settings.owner);
        }
        let written = || agreed(&configs, |config| config.spec.namespace.clone().filter(|text| !text.is_empty()));
        let platform = platform.or(installation.platform_inferred.then_some(installation.platform));
        Self { platform, installation, namespace: settings.namespace.clone().or_else(written), configs }
    }

    pub fn inventory<'a>(&'a self, resources: &[Resource<'a>], report: &mut Report) -> Inventory<'a> {
        Inventory::read(&self.installation, self.namespace.as_deref(), resources, report)
    }

    /// `found`, with a mere note for each finding that a RayAccess asks for in so many words.
    pub fn accept(&self, found: &Report, resources: &[Resource]) -> Report {
        let config_of = |resource: &Resource| {
            let name = resource.annotation(GENERATED_BY).or(resource.annotation(MANAGED_BY))?;
            Some((self.configs.iter().find(|config| config.owns(name))?, resource.subject()))
        };
        let configs: HashMap<_, _> = resources.iter().filter_map(config_of).map(|(config, of)| (of, config)).collect();
        let mut report = Report::default();
        for Finding { code, place, message, .. } in found.findings() {
            match configs.get(&place.subject).filter(|config| config.accepts(*code, place)) {
                Some(config) => {
                    let message = format!("the RayAccess {} asks for what would be {code}: {message}", config.name);
                    report.add(Code::AcceptedByConfig, place, message);
                }
                None => report.add(*code, place, message.as_str()),
            }
        }
        report
    }
}

/// The value, if every configuration has the same.
fn agreed<T: PartialEq>(configs: &[Config], value: impl Fn(&Config) -> Option<T>) -> Option<T> {
    let first = value(configs.first()?)?;
    configs.iter().all(|config| value(config).as_ref() == Some(&first)).then_some(first)
}
