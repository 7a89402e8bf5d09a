//! Whether MultiKueue runs a workload in another Kubernetes cluster, where the objects beside it do not follow.

use itertools::chain;

use super::Inventory;
use crate::json::Json;
use crate::krm::{Field, each};
use crate::ray::Workload;

const GROUP: &str = "kueue.x-k8s.io";
const MULTIKUEUE: &str = "kueue.x-k8s.io/multikueue";

impl Inventory<'_> {
    /// The field by which `workload` is sent elsewhere. Kueue's webhook sets `managedBy` itself if the queue asks for it.
    pub fn sent_elsewhere(&self, workload: &Workload) -> Option<Field> {
        let by_queue = || Field::new("metadata.labels").key("kueue.x-k8s.io/queue-name");
        workload.managed_by_other.clone().or_else(|| self.has_multikueue_check(workload)?.then(by_queue))
    }

    /// Nothing unless the input shows the workload's queues.
    fn has_multikueue_check(&self, workload: &Workload) -> Option<bool> {
        let spec = |kind, namespace, name| Some(&self.objects.find(GROUP, kind, namespace, name)?.value["spec"]);
        // Kueue submits a workload that names no queue to the LocalQueue `default`.
        let local = spec("LocalQueue", workload.namespace.as_deref(), workload.queue.as_deref().unwrap_or("default"))?;
        let queue = spec("ClusterQueue", None, local["clusterQueue"].as_str()?)?;
        let by_flavor = each(&queue["admissionChecksStrategy"]["admissionChecks"]).map(|check| &check["name"]);
        let mut checks = chain(each(&queue["admissionChecks"]), by_flavor).filter_map(Json::as_str);
        // A check that the input lacks is judged by its name, since a guess may only keep the token.
        Some(checks.any(|name| match spec("AdmissionCheck", None, name) {
            Some(check) => check["controllerName"] == MULTIKUEUE,
            None => name.contains("multikueue"),
        }))
    }
}
