//! The other objects in the input, and which of their Services lead to Ray.

use std::collections::HashMap;

use k8s_openapi::api::core::v1::{Service, ServiceSpec};

use super::naming;
use crate::config::Endpoint;
use crate::krm::Resource;
use crate::ray::{KUBEFLOW_KUBERAY, LATEST_KUBERAY, Workload};

pub struct Neighbours<'a> {
    /// Everything that will be applied, but for workloads and this configuration's earlier output.
    pub resources: Vec<Resource<'a>>,
    workloads: &'a [Workload],
    by_name: HashMap<&'a str, Vec<Resource<'a>>>,
    by_kind: HashMap<&'a str, Vec<Resource<'a>>>,
    /// The workloads for which KubeRay or raygate makes a Service of this name.
    ray_services: HashMap<String, Vec<usize>>,
}

/// Where a Service sends its traffic.
#[derive(Clone, Copy, PartialEq)]
pub enum Leads {
    Workload(usize),
    /// To Ray pods, but not to those of exactly one workload in the input.
    OtherRay,
    Elsewhere,
}

/// An object without a namespace may be applied to any.
pub fn may_share(a: Option<&str>, b: Option<&str>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a == b)
}

impl<'a> Neighbours<'a> {
    pub fn new(resources: Vec<Resource<'a>>, workloads: &'a [Workload]) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        let mut by_kind: HashMap<_, Vec<_>> = HashMap::new();
        for &resource in &resources {
            by_kind.entry(resource.kind()).or_default().push(resource);
            by_name.entry(resource.name()).or_default().push(resource);
        }
        let mut ray_services: HashMap<_, Vec<_>> = HashMap::new();
        for (index, workload) in workloads.iter().enumerate().filter(|(_, workload)| workload.cluster.is_some()) {
            let versions = [KUBEFLOW_KUBERAY, LATEST_KUBERAY].into_iter();
            let kuberay =
                versions.flat_map(|version| [workload.head_service(version), workload.serve_service(version)]);
            let ours =
                [Endpoint::Dashboard, Endpoint::Serve, Endpoint::Client].map(|e| naming::endpoint_service(workload, e));
            let ours = ours.into_iter().chain([naming::headless_service(workload)]).filter(|_| workload.managed);
            for name in kuberay.flatten().map(|service| service.name).chain(ours) {
                ray_services.entry(name).or_default().push(index);
            }
        }
        Self { resources, workloads, by_name, by_kind, ray_services }
    }

    pub fn of_kind(&self, group: &str, kind: &str) -> impl Iterator<Item = Resource<'a>> {
        self.by_kind.get(kind).into_iter().flatten().copied().filter(move |resource| resource.group() == group)
    }

    pub fn find(&self, group: &str, kind: &str, namespace: Option<&str>, name: &str) -> Option<Resource<'a>> {
        let named = self.by_name.get(name).into_iter().flatten().copied();
        let found = named.filter(|resource| resource.is(group, kind) && may_share(resource.namespace(), namespace));
        found.min_by_key(|resource| resource.namespace() != namespace)
    }

    pub fn service(&self, namespace: Option<&str>, name: &str) -> Option<(Resource<'a>, ServiceSpec)> {
        let resource = self.find("", "Service", namespace, name)?;
        Some((resource, resource.parse::<Service>()?.spec?))
    }

    pub fn leads(&self, namespace: Option<&str>, name: &str) -> Leads {
        self.follow(namespace, name, 8)
    }

    fn follow(&self, namespace: Option<&str>, name: &str, hops: u8) -> Leads {
        let nearby = |index: &usize| may_share(self.workloads[*index].namespace.as_deref(), namespace);
        if let Some(index) = self.ray_services.get(name).into_iter().flatten().copied().find(nearby) {
            return Leads::Workload(index);
        }
        let Some((_, spec)) = self.service(namespace, name) else {
            let kuberay_name = name.ends_with("-head-svc") || name.ends_with("-serve-svc");
            return if kuberay_name { Leads::OtherRay } else { Leads::Elsewhere };
        };
        if let Some(alias) = spec.external_name.as_deref().filter(|_| hops > 0) {
            let mut labels = alias.split('.');
            let (name, there) = (labels.next().unwrap_or_default(), labels.next());
            let ray = self.follow(there.or(namespace), name, hops - 1) != Leads::Elsewhere;
            return if ray { Leads::OtherRay } else { Leads::Elsewhere };
        }
        let Some(selector) = spec.selector.filter(|selector| !selector.is_empty()) else { return Leads::Elsewhere };
        let mut selected =
            (0..self.workloads.len()).filter(nearby).filter(|&i| self.workloads[i].is_selected_by(&selector));
        let ray_label = selector.iter().any(|(key, value)| {
            key.starts_with("ray.io/")
                || key.starts_with("raygate.fn/")
                || (key.ends_with("/name") && value == "kuberay")
        });
        match (selected.next(), selected.next()) {
            (Some(index), None) => Leads::Workload(index),
            (None, _) if !ray_label => Leads::Elsewhere,
            _ => Leads::OtherRay,
        }
    }
}
