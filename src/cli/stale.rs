//! Runs the command `stale`, which lists the generated objects that can be deleted from the cluster.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use itertools::{Itertools, chain};

use super::output::Printout;
use super::validator::{resources, validate};
use super::{files, outside_namespace};
use crate::audit::OF_THE_CLUSTER;
use crate::cluster::LiveCluster;
use crate::config::{CheckSpec, Config, is_ray_access};
use crate::converge::{Package, Staleness, stale};
use crate::json::{Json, literal};
use crate::krm::annotations::{GENERATED_BY, MANAGED_BY};
use crate::krm::{Id, Item, Resource};
use crate::live::{self, Kubectl};
use crate::report::{Report, Severity, printable};

#[derive(Args)]
pub struct Stale {
    /// All that the package now renders: a file, a folder, or `-` for standard input. If that is nothing, its RayAccess
    new: PathBuf,
    /// A file with the package's RayAccess [default: only the names that NEW bears]
    #[arg(short, long, value_name = "FILE")]
    config: Vec<PathBuf>,
    #[command(flatten)]
    kubectl: Kubectl,
}

impl Stale {
    pub fn run(&self, namespace: Option<&str>) -> Result<Printout> {
        let mut report = Report::default();
        let given = outside_namespace(namespace, &mut report);
        let items = files::items(files::read_built(std::slice::from_ref(&self.new), &mut report));
        let (alone, new): (Vec<_>, Vec<_>) =
            resources(&items, &mut report).into_iter().partition(|&it| is_ray_access(it));
        let mut written = self.config.iter().flat_map(|path| files::config_items(path, &mut report)).collect_vec();
        // Beside other manifests, a RayAccess may be a sign that they were not rendered.
        if new.is_empty() {
            written.extend(alone.iter().map(|it| Item::new(it.value.clone())));
        }
        // Only errors stop this command, because `render` reports the warnings about a RayAccess.
        let mut own = Report::default();
        let configs = written.iter().filter_map(|it| Some((Config::read(Some(it), &mut own)?, is_runtime_off(it))));
        let configs = configs.collect_vec();
        if report.has_errors() || own.has_errors() {
            report.extend(own);
            return Ok(Printout::answering(None, &report));
        }
        ensure!(
            !configs.is_empty()
                || new.iter().any(|it| it.annotation(GENERATED_BY).or(it.annotation(MANAGED_BY)).is_some()),
            "NEW holds nothing that raygate made. Render it first or, if that is meant, name the RayAccess with --config"
        );

        let (cluster, live_cluster) = live::fetch(&self.kubectl, None)?;
        let unread =
            live_cluster.unread.iter().map(|it| &it.kind).filter(|it| live::shows_what_is_stale(it)).join(", ");
        ensure!(
            unread.is_empty(),
            "cannot tell what is stale, since you may not list {unread} in all namespaces. Ask as a user who may"
        );

        let specs = configs.iter().map(|(config, _)| &config.spec);
        let named = specs.clone().filter_map(|it| it.namespace.clone().filter(|it| !it.is_empty()));
        let named = given.map_or_else(|| named.map(|it| it.to_string()).unique().collect_vec(), |it| vec![it.into()]);
        let profiles = specs.filter_map(|it| it.profiles.as_ref()?.names.clone()).flatten().map(|it| it.to_string());
        let profiles = if given.is_some() { Vec::new() } else { profiles.collect_vec() };
        let new = new.into_iter().filter(|it| !it.is_local()).map(|it| Item::new(it.value.clone())).collect_vec();
        let is_unplaced = |it: &Item| {
            let it = it.resource();
            live::lacks_namespace(it) && (it.group() == "ray.io" || it.annotation(GENERATED_BY).is_some())
        };
        // kubectl's current namespace may not be the one that NEW was applied to, and a wrong guess deletes policies.
        ensure!(
            named.len() == 1 || !(new.iter().any(is_unplaced) || (new.is_empty() && profiles.is_empty())),
            "NEW does not say which namespace it is for. Name it with -n"
        );
        let new = live::applied(&new, &[], named.first().map_or("", String::as_str));

        let [held, running] = [&new, &cluster].map(|items| items.iter().map(Item::resource).collect_vec());
        let package = Package { new: &held, configs: &configs, namespaces: &chain(named, profiles).collect_vec() };
        let mut verdicts = stale(&package, &running);
        keep_what_running_pods_need(&mut verdicts, &live::applied(&new, &cluster, ""), &live_cluster);

        let listed = verdicts.iter().filter(|(_, it)| !matches!(it, Staleness::Kept(_)));
        let mut printout = Printout::new(Some(listed.map(|(it, _)| Item::new(name_only(*it))).collect()), &report);
        printout.rest.stderr += &notes_on_kept(&verdicts);
        Ok(printout)
    }
}

/// Whether the RayAccess or ConfigMap spells out `runtimeClusters: false`, and does not just default to it.
fn is_runtime_off(config: &Item) -> bool {
    let value = config.value();
    value["spec"]["runtimeClusters"] == Json::Bool(false) || value["data"]["runtimeClusters"] == "false"
}

fn name_only(object: Resource) -> Json {
    let mut metadata = literal!({"name": object.name()});
    object.namespace().into_iter().for_each(|it| metadata.set(&["namespace"], it));
    literal!({"apiVersion": object.api_version(), "kind": object.kind(), "metadata": metadata})
}

/// Keeps each replaced object without which the audit of the running pods would find a further error. Running pods keep
/// their old template after a change, such as one of `mesh.mode`.
fn keep_what_running_pods_need(verdicts: &mut [(Resource, Staleness)], applied: &[Item], live_cluster: &LiveCluster) {
    let settings = CheckSpec { inline_ignores: Some(false), ..CheckSpec::default() };
    let errors = |without: &HashSet<Id>| {
        let left = applied.iter().filter(|it| !without.contains(&it.resource().id())).cloned().collect_vec();
        let mut found = Report::default();
        validate(&left, &settings, Some(&LiveCluster { unread: Vec::new(), ..live_cluster.clone() }), &mut found);
        let errors = found.findings().iter().filter(|it| it.severity == Severity::Error);
        errors.filter(|it| !OF_THE_CLUSTER.contains(&it.code)).map(|it| (it.code, it.place.clone())).collect_vec()
    };
    let mut replaced = verdicts.iter_mut().filter(|(_, it)| matches!(it, Staleness::Replaced)).collect_vec();
    if replaced.is_empty() {
        return;
    }
    let before: HashSet<_> = errors(&HashSet::new()).into_iter().collect();
    let further = |without: &HashSet<Id>| errors(without).into_iter().find(|it| !before.contains(it));
    if further(&replaced.iter().map(|(it, _)| it.id()).collect()).is_none() {
        return;
    }
    let mut without = HashSet::new();
    for (object, verdict) in &mut replaced {
        without.insert(object.id());
        if let Some((code, place)) = further(&without) {
            without.remove(&object.id());
            *verdict = Staleness::Kept(format!("{} would get {code}. Make its older pods again first", place.subject));
        }
    }
}

/// Returns one line for each reason to keep objects. The line names the first objects that are kept for that reason.
fn notes_on_kept(verdicts: &[(Resource, Staleness)]) -> String {
    let kept = verdicts.iter().filter_map(|(object, verdict)| match verdict {
        Staleness::Kept(reason) => Some((reason, object)),
        _ => None,
    });
    let line = |(reason, objects): (&String, Vec<&Resource>)| {
        let more = if objects.len() > 2 { format!(" and {} more", objects.len() - 2) } else { String::new() };
        let first = objects.iter().take(2).map(|it| it.subject()).join(", ");
        format!("raygate: {}\n", printable(&format!("keeping {first}{more}, since {reason}")))
    };
    kept.into_group_map().into_iter().sorted_by_key(|(reason, _)| *reason).map(line).collect()
}
