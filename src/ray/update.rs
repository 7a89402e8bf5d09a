//! Predicts what KubeRay does with a running cluster when its manifest changes.

use itertools::Itertools;

use super::{Cluster, Kind, Workload};
use crate::json::{Json, Map};
use crate::krm::each;

#[derive(PartialEq)]
pub enum Update {
    /// The running pods match the manifest, or the change does not apply to them, as with a RayJob's run.
    Nothing,
    /// The RayService starts a second cluster, and deletes the first once the second serves.
    NewCluster,
    /// KubeRay deletes every pod at once.
    RecreatesPods,
    /// The running pods of these groups keep their old template.
    OutdatedPods(Vec<String>),
}

/// KubeRay applies these fields without replacing pods.
const SCALING: [&str; 5] = ["replicas", "minReplicas", "maxReplicas", "scaleStrategy", "upgradeStrategy"];
/// Kueue writes these fields of a pod, so KubeRay ignores them when it decides whether to replace pods or a cluster.
const SCHEDULING: [&str; 2] = ["tolerations", "schedulingGates"];

impl Workload {
    /// Returns what KubeRay does when this workload is applied over `old`.
    pub fn update(&self, old: &Self) -> Update {
        let Some((new, old)) = self.cluster.as_ref().zip(old.cluster.as_ref()) else { return Update::Nothing };
        if self.job.is_some() || self.is_runtime() || !self.has_kuberay() {
            return Update::Nothing;
        }
        let [before, mut after] = [old, new].map(|it| normalized(&it.manifest, &SCHEDULING));
        if self.kind == Kind::Cluster && before != after && new.manifest["upgradeStrategy"]["type"] == "Recreate" {
            return Update::RecreatesPods;
        }
        // A RayCluster's new pods get its new tolerations. A RayService does not pass those on to its cluster.
        let outdated = match self.kind {
            Kind::Cluster => outdated_groups(new, &normalized(&old.manifest, &[]), &normalized(&new.manifest, &[])),
            _ => outdated_groups(new, &before, &after),
        };
        // KubeRay adds an appended worker group to the running cluster.
        let kept = each(&after["workerGroupSpecs"]).take(old.workers.len()).cloned().collect_vec();
        after.set(&["workerGroupSpecs"], kept);
        if self.kind == Kind::Service
            && self.serve.upgrade_strategy.r#type != "None"
            && normalized(&after, &[]) != before
        {
            Update::NewCluster
        } else if outdated.is_empty() {
            Update::Nothing
        } else {
            Update::OutdatedPods(outdated)
        }
    }
}

fn outdated_groups(cluster: &Cluster, before: &Json, after: &Json) -> Vec<String> {
    let differ = |old: &Json, new: &Json| ["template", "rayStartParams"].iter().any(|key| old[key] != new[key]);
    let head = differ(&before["headGroupSpec"], &after["headGroupSpec"]).then(|| "head".to_owned());
    let workers = cluster.workers.iter().zip(each(&after["workerGroupSpecs"])).filter(|(_, new)| {
        each(&before["workerGroupSpecs"]).any(|old| old["groupName"] == new["groupName"] && differ(old, new))
    });
    head.into_iter().chain(workers.map(|(group, _)| group.name.clone())).collect()
}

/// Returns `value` without [`SCALING`], without the `ignored` fields, and without what the API server fills in or drops.
fn normalized(value: &Json, ignored: &[&str]) -> Json {
    let says_nothing = |key: &str, value: &Json| match value {
        Json::Null | Json::Bool(false) => true,
        Json::String(text) => text.is_empty() || (key, text.as_str()) == ("protocol", "TCP"),
        Json::Number(_) => [("numOfHosts", Some(1)), ("priority", Some(0))].contains(&(key, value.as_u64())),
        // An `emptyDir` is a volume although it has no field.
        Json::Array(_) | Json::Object(_) => value.children().next().is_none() && key != "emptyDir",
        Json::Bool(true) => false,
    };
    match value {
        Json::Array(items) => items.iter().map(|it| normalized(it, ignored)).collect_vec().into(),
        Json::Object(fields) => {
            let kept =
                fields.iter().filter(|(key, _)| !SCALING.contains(&key.as_str()) && !ignored.contains(&key.as_str()));
            let kept = kept.map(|(key, value)| (key.as_str(), normalized(value, ignored)));
            kept.filter(|(key, value)| !says_nothing(key, value)).collect::<Map>().into()
        }
        scalar => scalar.clone(),
    }
}
