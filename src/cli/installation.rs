//! Gathers what an audit assumes of the cluster, from flags, from a RayAccess, or from raygate's output.

use std::collections::HashMap;

use itertools::Itertools;

use super::files::config_items;
use crate::cluster::{AssumptionKey, AssumptionSource, Installation, Inventory, LiveCluster, Notes, Tenants};
use crate::config::{CheckSpec, Config, Platform, is_ray_access};
use crate::converge::{self, Manifests};
use crate::krm::annotations::{GENERATED_BY, MANAGED_BY};
use crate::krm::{Item, Resource};
use crate::report::{Code, Finding, Report};

/// The installation, the default namespace and the RayAccess objects by which an audit judges the manifests.
pub struct AuditContext {
    installation: Installation,
    namespace: Option<String>,
    configs: Vec<Config>,
    live_cluster: Option<LiveCluster>,
}

impl AuditContext {
    /// With `--config`, a RayAccess in the input is ignored, so that manifests cannot set the rules of their audit.
    pub fn read(
        resources: &[Resource],
        settings: &CheckSpec,
        live_cluster: Option<&LiveCluster>,
        report: &mut Report,
    ) -> Self {
        let mut items: Vec<_> = settings.config_files.iter().flat_map(|path| config_items(path, report)).collect();
        if settings.config_files.is_empty() {
            let own = |found: &Resource| {
                if found.is_whole_item() { found.item.clone() } else { Item::new(found.value.clone()) }
            };
            items.extend(resources.iter().filter(|&&resource| is_ray_access(resource)).map(own));
        }
        // Only errors are passed on, because `render` reports the warnings about a RayAccess.
        let mut own = Report::default();
        let configs: Vec<_> = items.iter().filter_map(|item| Config::read(Some(item), &mut own)).collect();
        if own.has_errors() {
            report.extend(own);
        }

        let written = configs.iter().map(|config| config.spec.namespace.as_deref().map(String::from));
        let namespace = settings.namespace.clone().or(written.into_iter().all_equal_value().ok().flatten());
        let mut found = AssumptionSource::Flag.says_all([
            (AssumptionKey::Platform, settings.platform.map(|it| it.to_string()).as_deref()),
            (AssumptionKey::RootNamespace, settings.root_namespace.as_deref()),
            (AssumptionKey::TrustDomain, Some(&*settings.trust_domains.join(" ")).filter(|it| !it.is_empty())),
            (AssumptionKey::Owner, settings.owner.as_deref()),
        ]);
        let of_cluster = live_cluster.and_then(|it| it.platform);
        found.extend(
            of_cluster.map(|it| AssumptionSource::Object("the cluster".into()).says(AssumptionKey::Platform, it)),
        );
        let are_reviewed = !settings.config_files.is_empty() && live_cluster.is_none();
        let given = namespace.as_deref().or(live_cluster.and_then(|it| it.namespace.as_deref()));
        let input = Manifests { resources, tenants: Tenants::new(resources, &configs, given), are_reviewed };
        let notes = Notes::read(if are_reviewed { &[] } else { resources }, namespace.as_deref());
        let installation = converge::installation(&configs, found, input, &notes);
        Self { installation, namespace, configs, live_cluster: live_cluster.cloned() }
    }

    /// Returns the platform, or `None` if it is only the default assumption.
    pub fn platform(&self) -> Option<Platform> {
        (self.installation.source(AssumptionKey::Platform) != Some(&AssumptionSource::Stock))
            .then_some(self.installation.platform)
    }

    pub fn inventory<'a>(&'a self, resources: &[Resource<'a>], report: &mut Report) -> Inventory<'a> {
        self.installation.conflicts.iter().for_each(|conflict| conflict.report(report));
        // A broken workload in another tenant's namespace must not block an answer about this namespace.
        let asked = self.live_cluster.as_ref().and_then(|it| it.namespace.as_deref());
        let is_asked = |it: &&Resource| it.group() != "ray.io" || it.namespace() == asked;
        let narrowed = asked.map(|_| resources.iter().filter(is_asked).copied().collect_vec());
        let mut inventory = Inventory::read(
            &self.installation,
            self.namespace.as_deref(),
            narrowed.as_deref().unwrap_or(resources),
            report,
        );
        inventory.live_cluster = self.live_cluster.as_ref();
        inventory
    }

    /// Returns `found`, with each finding that a RayAccess explicitly asks for turned into a note.
    pub fn accept<'r>(&self, found: &Report, resources: &[Resource<'r>]) -> Report {
        let config_of = |resource: &Resource<'r>| {
            let name = resource.annotation(GENERATED_BY).or(resource.annotation(MANAGED_BY))?;
            Some((resource.subject(), (self.configs.iter().find(|config| config.owns(name))?, *resource)))
        };
        let configs: HashMap<_, _> = resources.iter().filter_map(config_of).collect();
        let mut report = Report::default();
        for Finding { code, place, message, .. } in found.findings() {
            match configs.get(&place.subject).filter(|(config, object)| config.accepts(*code, place, *object)) {
                Some((config, _)) => {
                    let message = format!("the RayAccess {} asks for what would be {code}: {message}", config.name);
                    report.add(Code::AcceptedByConfig, place, message);
                }
                None => report.add(*code, place, message.as_str()),
            }
        }
        report
    }
}
