//! Makes the stand-in workloads of `runtimeClusters`, each for the clusters that users create later in a namespace.

use std::collections::BTreeSet;

use super::{Run, profiles};
use crate::model::NAMESPACE_WAYS;
use crate::ray::Workload;
use crate::report::{Code, Report};

/// Under `runtimeClusters`, returns a stand-in workload for each profile or, without `profiles`, for the run's
/// namespace and those of the managed workloads.
pub fn workloads(known: &[Workload], profiles: Option<&[String]>, run: &Run, report: &mut Report) -> Vec<Workload> {
    if !run.config.spec.runtime_clusters {
        return Vec::new();
    }
    let managed = known.iter().filter(|workload| workload.managed && profiles.is_none());
    let namespaces = managed.map(|workload| workload.namespace.as_deref()).chain(profiles::namespaces(profiles, run));
    let namespaces: BTreeSet<_> = namespaces.flatten().collect();
    if namespaces.is_empty() && profiles.is_none() {
        let message = format!("an admission policy must name the namespace that it holds for. {NAMESPACE_WAYS}");
        report.add(Code::NamespaceUnknown, &run.config.at("runtimeClusters"), message);
    }
    namespaces.into_iter().filter_map(|namespace| Workload::runtime(namespace, report)).collect()
}
