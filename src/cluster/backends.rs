//! Finds the Ray workload whose pods a Service selects.

use std::collections::BTreeSet;

use crate::json::Text;
use crate::k8s::core::Service;
use crate::k8s::{ByName, Objects};
use crate::krm::{Labels, selects};
use crate::ray::{INJECT, Workload};

/// The pods behind a Service.
#[derive(Clone, Copy, PartialEq)]
pub enum SelectedPods {
    Workload(usize),
    /// The Service selects Ray pods, but not those of exactly one workload in the input.
    OtherRay,
    NotRay,
}

/// An index from Services to the positions of workloads in the inventory.
pub(super) struct Backends {
    /// Finds a workload by the name of a Service that KubeRay makes for it.
    by_service: ByName<usize>,
    /// Finds a workload by any `key=value` label of its pods.
    by_label: ByName<usize>,
}

impl Backends {
    pub fn new(workloads: &[Workload]) -> Self {
        let (mut by_service, mut by_label) = (ByName::default(), ByName::default());
        for (index, workload) in workloads.iter().enumerate() {
            let namespace = workload.namespace.as_deref();
            workload.services().for_each(|service| by_service.add(&service.name, namespace, index));
            for (key, value) in group_labels(workload).flatten().collect::<BTreeSet<_>>() {
                by_label.add(&format!("{key}={value}"), namespace, index);
            }
        }
        Self { by_service, by_label }
    }

    /// Returns the pods behind the Service `name`. The caller has already followed ExternalName Services.
    pub fn selected(
        &self,
        objects: &Objects,
        workloads: &[Workload],
        namespace: Option<&str>,
        name: &str,
    ) -> SelectedPods {
        if let Some(index) = self.by_service.near(name, namespace).next() {
            return SelectedPods::Workload(index);
        }
        let Some(service) = objects.find("", "Service", namespace, name) else {
            let kuberay_name = name.ends_with("-head-svc") || name.ends_with("-serve-svc");
            return if kuberay_name { SelectedPods::OtherRay } else { SelectedPods::NotRay };
        };
        let selector = service.read::<Service>().spec.selector;
        // Search by the rarest label. Counting stops at 16, since any label with that many workloads is a poor choice.
        let having = |(key, value): (&Text, &Text)| self.by_label.near(&format!("{key}={value}"), namespace);
        let rarest = selector.iter().min_by_key(|&label| having(label).take(16).count());
        let candidates = rarest.into_iter().flat_map(having);
        let mut selected =
            candidates.filter(|&index| group_labels(&workloads[index]).any(|pod| selects(&selector, &pod)));
        match (selected.next(), selected.next()) {
            (Some(index), None) => SelectedPods::Workload(index),
            (None, _) if !has_ray_label(&selector) => SelectedPods::NotRay,
            _ => SelectedPods::OtherRay,
        }
    }
}

/// Returns the labels of each group's pods, including the labels that raygate adds.
fn group_labels(workload: &Workload) -> impl Iterator<Item = Labels> {
    workload.groups().map(|group| {
        let mut labels = workload.pod_labels(group);
        labels.extend(workload.selector());
        labels.set_default(INJECT, "true");
        labels
    })
}

/// Whether a selector is meant for Ray pods.
pub fn has_ray_label(selector: &Labels) -> bool {
    selector.iter().any(|(key, value)| {
        key.starts_with("ray.io/") || key.starts_with("raygate.fn/") || (key.ends_with("/name") && value == "kuberay")
    })
}
