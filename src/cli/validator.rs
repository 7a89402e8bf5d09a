//! Audits a list of items for `check`, whether that runs as a command, a KRM function or a plugin.

use super::ignore::IgnoredFindings;
use super::installation::AuditContext;
use super::stray;
use crate::audit;
use crate::cluster::LiveCluster;
use crate::config::CheckSpec;
use crate::json::literal;
use crate::krm::{Item, Place, Resource};
use crate::report::{Code, Finding, Report, Severity};

/// Returns the objects in `items`. An empty input is an error, because a failed command before the pipe leaves one.
pub fn resources<'a>(items: &'a [Item], report: &mut Report) -> Vec<Resource<'a>> {
    let resources: Vec<_> = items.iter().flat_map(Item::resources).collect();
    if resources.is_empty() && !report.has_errors() {
        let message = "there are no manifests. Name files or folders, or pipe them in";
        report.add(Code::InvalidInput, &Place::default(), message);
    }
    stray::report_misspelt(&resources, report);
    resources
}

/// Reads the settings of a RayAccessCheck. A namespace from a flag or the environment overrides its own.
pub fn settings(config: &Item, namespace: Option<&str>, report: &mut Report) -> Option<CheckSpec> {
    let (outside, written) = (super::outside_namespace(namespace, report), CheckSpec::read(config, report)?);
    Some(CheckSpec { namespace: outside.map(Into::into).or(written.namespace), ..written })
}

/// Returns the items that a passed check gives kustomize, which fails the build if a validator returns any input item,
/// even unchanged, but ignores new items. If the check is listed under `transformers:` by mistake, no items would be an
/// empty build, whereas every cluster refuses this one.
pub fn placeholder_items() -> Vec<Item> {
    let metadata = literal!({"name": "list-the-check-under-validators-not-transformers"});
    vec![Item::new(literal!({"apiVersion": "raygate.fn/v1alpha1", "kind": "MisplacedCheck", "metadata": metadata}))]
}

pub struct Validation {
    pub passed: bool,
    /// How many findings were left out because their objects accept them.
    pub accepted: usize,
    /// In a running cluster, the workloads that each finding concerns.
    pub concerned: audit::AffectedWorkloads,
}

/// Audits `items`, and adds to `report` the findings that neither `settings` nor the objects themselves accept.
pub fn validate(
    items: &[Item],
    settings: &CheckSpec,
    live_cluster: Option<&LiveCluster>,
    report: &mut Report,
) -> Validation {
    let (resources, mut found) = (resources(items, report), Report::default());
    let described = AuditContext::read(&resources, settings, live_cluster, report);
    let mut concerned = audit::AffectedWorkloads::new();
    if !report.has_errors() {
        let mut inventory = described.inventory(&resources, &mut found);
        inventory.trusts_annotations = settings.inline_ignores != Some(false);
        concerned = audit::check(&inventory, &mut found);
        found = described.accept(&found, &resources);
        report_unread(live_cluster, Severity::Error, &mut found);
    }
    let inline = if settings.inline_ignores == Some(false) {
        IgnoredFindings::default()
    } else {
        IgnoredFindings::read(&resources, &mut found)
    };
    let ignored: Vec<_> = settings.ignore.iter().filter_map(|text| Code::ignorable(text).ok()?).collect();
    let findings = found.findings().iter().filter(|finding| !ignored.contains(&finding.code));
    let (accepted, mut findings): (Vec<_>, Vec<_>) = findings.partition(|finding| inline.covers(finding));
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    for finding in findings {
        report.push(finding.clone());
    }
    Validation { passed: !report.reaches(settings.fail_on.severity()), accepted: accepted.len(), concerned }
}

/// Reports what could not be read from the live cluster. Only `check` makes this an error, since the other commands
/// mark each answer that is affected.
pub fn report_unread(live_cluster: Option<&LiveCluster>, severity: Severity, report: &mut Report) {
    if let Some(message) = live_cluster.and_then(LiveCluster::unread_in_words) {
        report.push(Finding { code: Code::NotReadable, severity, place: Place::default(), message });
    }
}
