//! Models the Services of the input, and those that KubeRay will add.

use std::collections::HashSet;
use std::rc::Rc;

use itertools::chain;

use crate::config::ServicePort;
use crate::istio::Protocol;
use crate::k8s::{Object, Objects, core};
use crate::krm::Labels;
use crate::ray::{KUBEFLOW_KUBERAY, KubeRayService, LATEST_KUBERAY, Pod, Workload};

pub struct Service<'a> {
    /// This is `None` for a Service that KubeRay has yet to make.
    pub object: Option<Object<'a>>,
    pub name: String,
    pub namespace: Option<String>,
    pub selector: Labels,

    /// The labels and the annotations that the workload gives to a Service that KubeRay makes.
    pub kuberay_labels: Labels,
    kuberay_annotations: Labels,
    pub headless: bool,
    pub ports: Rc<[ListedPort]>,
}

#[derive(PartialEq, Eq, Hash)]
pub struct ListedPort {
    pub name: String,
    pub number: u16,
    pub target: ServicePort,
    pub protocol: Protocol,
}

impl ListedPort {
    /// Returns the port of `pod` to which this Service port leads.
    pub fn target(&self, pod: &Pod) -> Option<u16> {
        match &self.target {
            ServicePort::Number(number) => Some(*number),
            ServicePort::Name(name) => pod.named_port(name),
        }
    }

    pub fn is(&self, port: &ServicePort) -> bool {
        match port {
            ServicePort::Number(number) => *number == self.number,
            ServicePort::Name(name) => *name == self.name,
        }
    }

    fn read(port: &core::Port) -> Option<Self> {
        if port.protocol == "UDP" {
            return None;
        }
        let number = port.port.parse().ok()?;
        // The API server takes a `targetPort` of 0, or an empty one, for one that is left out.
        let target = port.target_port.clone().filter(|it| !["0", ""].contains(&&*it.to_string()));
        Some(Self {
            number,
            target: target.unwrap_or(ServicePort::Number(number)),
            protocol: Protocol::of(&port.name, port.app_protocol.as_deref()),
            name: port.name.to_string(),
        })
    }
}

impl<'a> Service<'a> {
    /// Returns all Services that have a selector. A Service of the input replaces KubeRay's of the same name.
    pub(super) fn all(objects: &Objects<'a>, workloads: &[Workload], given: Option<&str>) -> Vec<Self> {
        // Most Ray clusters list the same ports, so equal lists share one allocation.
        let mut lists = HashSet::new();
        let own = objects.of::<core::Service>().map(|object| {
            let service = Self::read(object, object.namespace().or(given));
            lists.insert(Rc::clone(&service.ports));
            Self { ports: lists.get(&service.ports).cloned().unwrap_or_default(), ..service }
        });
        let mut seen = HashSet::new();
        // Where KubeRay has made its Services already, nothing is left to predict.
        let owners = objects.of::<core::Service>().flat_map(|it| it.owners().map(|(_, name)| (it.namespace(), name)));
        let owners: HashSet<_> = owners.collect();
        let is_new =
            |workload: &&Workload| !owners.contains(&(workload.namespace.as_deref(), &workload.cluster_name()));
        let all = own.chain(workloads.iter().filter(is_new).flat_map(Self::of_kuberay));
        all.filter(|s| seen.insert((s.namespace.clone(), s.name.clone())) && !s.selector.is_empty()).collect()
    }

    pub fn read(object: &Object<'a>, namespace: Option<&str>) -> Self {
        let core::Service { selector, ports, cluster_ip, .. } = object.read().spec;
        Self {
            object: Some(object.clone()),
            name: object.name().into(),
            namespace: namespace.map(Into::into),
            selector,
            kuberay_labels: Labels::new(),
            kuberay_annotations: Labels::new(),
            headless: cluster_ip == "None",
            ports: ports.iter().filter_map(ListedPort::read).collect(),
        }
    }

    pub fn labels(&self) -> Labels {
        self.object.as_ref().map_or_else(|| self.kuberay_labels.clone(), Object::labels)
    }

    pub fn annotations(&self) -> Labels {
        self.object.as_ref().map_or_else(|| self.kuberay_annotations.clone(), Object::annotations)
    }

    /// Returns the Services that Kubeflow's KubeRay release or the latest one makes for `workload`.
    fn of_kuberay(workload: &Workload) -> Vec<Self> {
        let Some(cluster) = &workload.cluster else { return Vec::new() };
        let custom = cluster.head_spec.head_service.iter().flat_map(|service| &service.spec.ports);
        let convert = |service: KubeRayService, is_head: bool| {
            // KubeRay marks the ports that it adds to a head Service as TCP, and those of a Serve Service not at all.
            let protocol = |name: &str| match custom.clone().find(|port| port.name == name) {
                Some(own) if is_head => Protocol::of(name, own.app_protocol.as_deref()),
                _ => Protocol::of(name, is_head.then_some("tcp")),
            };
            let listed = |(name, number, target): (String, _, _)| ListedPort {
                protocol: protocol(&name),
                target: ServicePort::Number(target),
                name,
                number,
            };
            let (cluster, node_type) = (workload.cluster_name(), is_head.then_some(("ray.io/node-type", "head")));
            Self {
                object: None,
                name: service.name,
                namespace: workload.namespace.clone(),
                selector: Labels::of(chain([("ray.io/cluster", &*cluster)], node_type)),
                kuberay_labels: service.labels,
                kuberay_annotations: service.annotations,
                headless: service.headless,
                ports: service.ports.into_iter().map(listed).collect(),
            }
        };
        let versions = [LATEST_KUBERAY, KUBEFLOW_KUBERAY].into_iter();
        let heads = versions.clone().filter_map(|version| workload.head_service(version));
        let heads = heads.chain(workload.random_head_service()).map(|service| convert(service, true));
        heads.chain(versions.filter_map(|version| Some(convert(workload.serve_service(version)?, false)))).collect()
    }

    /// Whether the Service lacks `port`. A Service that lists no port, as an ExternalName may, passes on every port.
    pub fn lacks(&self, port: &ServicePort) -> bool {
        !self.ports.is_empty() && self.port(port).is_none()
    }

    pub fn port(&self, port: &ServicePort) -> Option<&ListedPort> {
        self.ports.iter().find(|listed| listed.is(port))
    }

    /// Returns a key that sorts first the Service from which Istio takes a port's protocol: the oldest, and among
    /// equals the first by host name.
    pub fn rank(&self) -> impl Ord + use<'a> {
        let created = self.object.as_ref().and_then(Object::created);
        (created.is_none(), created, format!("{}.", self.name))
    }
}
