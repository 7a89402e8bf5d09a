//! Decides whether MultiKueue runs a workload in another Kubernetes cluster, which does not get the generated objects.

use itertools::chain;

use super::Inventory;
use crate::k8s::addons::{AdmissionCheck, ClusterQueue, LocalQueue};
use crate::krm::Field;
use crate::ray::Workload;

const MULTIKUEUE: &str = "kueue.x-k8s.io/multikueue";

impl Inventory<'_> {
    /// Returns the field that sends `workload` to another cluster. Kueue's webhook sets `managedBy` itself if the queue
    /// asks for it.
    pub fn sent_elsewhere(&self, workload: &Workload) -> Option<Field> {
        let by_queue = || Field::new("metadata.labels").key("kueue.x-k8s.io/queue-name");
        workload.managed_by_other.clone().or_else(|| self.has_multikueue_check(workload)?.then(by_queue))
    }

    /// Whether the workload's ClusterQueue has a MultiKueue admission check, or `None` if the input lacks the queues.
    fn has_multikueue_check(&self, workload: &Workload) -> Option<bool> {
        // Kueue submits a workload that names no queue to the LocalQueue `default`.
        let name = workload.queue.as_deref().unwrap_or("default");
        let local = self.objects.get::<LocalQueue>(workload.namespace.as_deref(), name)?;
        let queue = self.objects.get::<ClusterQueue>(None, &local.cluster_queue)?;
        let by_flavor = queue.admission_checks_strategy.admission_checks.iter().map(|check| &check.name);
        let mut checks = chain(&queue.admission_checks, by_flavor);
        // A check that the input lacks is judged by its name. This guess is safe: it can only leave Ray's token on.
        Some(checks.any(|name| match self.objects.get::<AdmissionCheck>(None, name) {
            Some(check) => check.controller_name == MULTIKUEUE,
            None => name.contains("multikueue"),
        }))
    }
}
