//! Predicts the head and Serve Services that KubeRay creates for a workload.

use itertools::chain;

use super::{Cluster, Kind, Workload, spec};
use crate::config::{ServicePort, Version};
use crate::json::Text;
use crate::krm::{Field, Labels};

/// Kubeflow ships this KubeRay release. The rules of this module follow its source and that of [`LATEST_KUBERAY`].
pub const KUBEFLOW_KUBERAY: Version = Version(1, 3, 2);
pub const LATEST_KUBERAY: Version = Version(1, 7, 0);

const DEFAULT_PORTS: [(&str, u16); 4] = [("client", 10001), ("gcs-server", 6379), ("dashboard", 8265), ("serve", 8000)];

#[derive(Clone, Debug, PartialEq)]
pub struct KubeRayService {
    pub name: String,
    /// Each port has a name, a number and a target port.
    pub ports: Vec<(String, u16, u16)>,
    pub headless: bool,
    pub labels: Labels,
    pub annotations: Labels,
    /// Where the user customises this Service.
    pub field: Field,
}

pub struct PublishedService<'w> {
    /// The field of the workload that publishes the Service.
    pub field: Field,
    /// Whether this is the Serve Service, and not the head Service.
    pub is_serve: bool,
    /// The addresses that the Service's load balancer admits. An empty list admits all.
    pub source_ranges: &'w [Text],
}

/// Shortens a name as KubeRay does: to the last 50 characters, starting with a letter.
pub fn shortened(name: &str) -> String {
    let tail = name.chars().skip(name.chars().count().saturating_sub(50));
    tail.enumerate().map(|(position, c)| if position == 0 && !c.is_ascii_alphabetic() { 'r' } else { c }).collect()
}

impl Workload {
    /// Returns the head Service that the release `kuberay` makes for the workload, or `None` if its name is random.
    pub fn head_service(&self, kuberay: Version) -> Option<KubeRayService> {
        if !self.has_kuberay() {
            return None;
        }
        let cluster = self.cluster.as_ref()?;
        if self.random_name || self.kind == Kind::CronJob || (self.kind == Kind::Job && kuberay < Version(1, 5, 0)) {
            // The workload has no Service of its own, but the user may have named its cluster's head Service.
            return if cluster.head_service_name().is_some() { self.random_head_service() } else { None };
        }
        let custom = cluster.head_spec.head_service.as_deref();
        let mut annotations = custom.map(|service| service.metadata.annotations.clone()).unwrap_or_default();
        if self.kind == Kind::Cluster {
            annotations.extend(cluster.spec.head_service_annotations.clone());
        }
        let name = self.service_name(if self.kind == Kind::Cluster { custom } else { None }, "head", kuberay);
        let service = cluster.head_service(name, annotations);
        // For a RayService or RayJob, KubeRay makes a copy of the head Service that has only KubeRay's labels.
        Some(if self.kind == Kind::Cluster { service } else { KubeRayService { labels: Labels::new(), ..service } })
    }

    /// Returns the Services that either of the two known KubeRay releases makes.
    pub fn services(&self) -> impl Iterator<Item = KubeRayService> {
        [LATEST_KUBERAY, KUBEFLOW_KUBERAY]
            .into_iter()
            .flat_map(|it| chain(self.head_service(it), self.serve_service(it)))
    }

    /// Returns the head Service of the workload's RayCluster, or `None` unless that cluster's name is random.
    pub fn random_head_service(&self) -> Option<KubeRayService> {
        if self.names_its_cluster() {
            return None;
        }
        let cluster = self.cluster.as_ref()?;
        let name = cluster.head_service_name().map_or_else(|| format!("{}-head-svc", self.cluster_name()), Into::into);
        let custom = cluster.head_spec.head_service.iter().flat_map(|service| service.metadata.annotations.clone());
        Some(cluster.head_service(name, custom.chain(cluster.spec.head_service_annotations.clone()).collect()))
    }

    pub fn serve_service(&self, kuberay: Version) -> Option<KubeRayService> {
        let cluster = self.cluster.as_ref()?;
        let exists = match self.kind {
            Kind::Cluster => self.annotations.get("ray.io/enable-serve-service").is_some_and(|value| value == "true"),
            Kind::Service => !self.serve.upgrades_incrementally(),
            Kind::Job | Kind::CronJob => false,
        };
        let custom = self.serve.serve_service.as_deref();
        let takes = |name: &str| name == "serve" || (kuberay >= Version(1, 6, 0) && name.starts_with("serve-"));
        let own: Vec<_> = cluster.custom_ports(custom).filter(|(name, ..)| takes(name)).collect();
        let declared = cluster.declared_ports().into_iter().filter(|(name, ..)| takes(name));
        let mut ports: Vec<_> = declared
            .map(|port| own.iter().find(|own| own.0 == port.0 && kuberay >= Version(1, 6, 0)).cloned().unwrap_or(port))
            .collect();
        if ports.is_empty() {
            ports = own;
        }
        (exists && !self.random_name).then(|| KubeRayService {
            name: self.service_name(custom, "serve", kuberay),
            ports,
            headless: custom.is_some_and(|service| service.spec.cluster_ip == "None"),
            labels: custom.map(|service| service.metadata.labels.clone()).unwrap_or_default(),
            annotations: custom.map(|service| service.metadata.annotations.clone()).unwrap_or_default(),
            field: Field::new("spec.serveService"),
        })
    }

    /// Returns KubeRay's Services that the workload publishes outside the Kubernetes cluster.
    pub fn published_services(&self) -> Vec<PublishedService<'_>> {
        let Some(cluster) = &self.cluster else { return Vec::new() };
        let mut found = Vec::new();
        for (custom, field, is_serve) in [
            (&cluster.head_spec.head_service, cluster.head.field.join("headService.spec"), false),
            (&self.serve.serve_service, Field::new("spec.serveService.spec"), true),
        ] {
            let spec = custom.as_ref().map(|it| &it.spec);
            let by_group =
                (!is_serve).then(|| (&cluster.head_spec.service_type, cluster.head.field.key("serviceType")));
            for (kind, field) in chain(by_group, spec.map(|it| (&it.r#type, field.key("type")))) {
                let source_ranges = match spec {
                    Some(spec) if kind == "LoadBalancer" => &spec.load_balancer_source_ranges[..],
                    _ => &[],
                };
                found.extend(["NodePort", "LoadBalancer"].contains(&&**kind).then_some(PublishedService {
                    field,
                    is_serve,
                    source_ranges,
                }));
            }
            let has_addresses = spec.is_some_and(|it| !it.external_ips.is_empty());
            found.extend(has_addresses.then(|| PublishedService {
                field: field.key("externalIPs"),
                is_serve,
                source_ranges: &[],
            }));
        }
        found
    }

    fn service_name(&self, custom: Option<&spec::Service>, role: &str, kuberay: Version) -> String {
        let name = format!("{}-{role}-svc", self.name);
        match custom.map(|service| &service.metadata.name).filter(|name| !name.is_empty()) {
            Some(own) => own.clone(),
            None if kuberay < Version(1, 4, 0) => shortened(&name),
            None => name,
        }
    }
}

impl Cluster {
    fn head_service(&self, name: String, annotations: Labels) -> KubeRayService {
        let field = self.head.field.key("headService");
        let labels = self.head_spec.head_service.as_deref().map(|own| own.metadata.labels.clone()).unwrap_or_default();
        KubeRayService { name, ports: self.head_ports(), headless: self.head_is_headless(), labels, annotations, field }
    }

    /// The name that the user gave the head Service.
    pub fn head_service_name(&self) -> Option<&str> {
        self.head_spec.head_service.as_deref().map(|service| service.metadata.name.as_str()).filter(|n| !n.is_empty())
    }

    /// Returns the name, number and target port of each port of the cluster's head Service.
    pub fn head_ports(&self) -> Vec<(String, u16, u16)> {
        self.custom_ports(self.head_spec.head_service.as_deref()).chain(self.declared_ports()).collect()
    }

    pub fn head_is_headless(&self) -> bool {
        match &self.head_spec.head_service {
            Some(service) => service.spec.cluster_ip == "None",
            None => ["", "ClusterIP"].contains(&self.head_spec.service_type.as_str()),
        }
    }

    /// Returns the Service ports for the head's Ray container. Declaring any drops KubeRay's defaults, except metrics.
    fn declared_ports(&self) -> Vec<(String, u16, u16)> {
        let mut ports: Vec<_> = self.head.pod.main.ports.iter().map(|p| (p.name.as_str(), p.container_port)).collect();
        if ports.is_empty() {
            ports.extend(DEFAULT_PORTS);
        }
        if !ports.iter().any(|(name, _)| *name == "metrics") {
            ports.push(("metrics", 8080));
        }
        ports.into_iter().map(|(name, number)| (name.into(), number, number)).collect()
    }

    fn custom_ports(&self, service: Option<&spec::Service>) -> impl Iterator<Item = (String, u16, u16)> {
        service.into_iter().flat_map(|service| &service.spec.ports).filter_map(|port| {
            let target = match &port.target_port {
                // The API server takes a `targetPort` of 0, or an empty one, for one that is left out.
                Some(ServicePort::Name(name)) if !name.is_empty() => self.head.pod.named_port(name)?,
                Some(ServicePort::Number(number)) if *number > 0 => *number,
                _ => port.port,
            };
            Some((port.name.clone(), port.port, target))
        })
    }
}
