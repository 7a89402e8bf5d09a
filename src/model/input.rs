//! Holds the input from which a plan is made: the RayAccess, the manifests and the installation.

use std::collections::HashMap;

use itertools::Itertools;

use super::naming;
use crate::cluster::{Installation, Inventory, NamespaceMode, SelectedPods};
use crate::config::{AccessRole, Config, MeshMode, Ports, ResolvedGrant};
use crate::k8s::addons::RoleBinding;
use crate::k8s::core::Service;
use crate::k8s::istio::ServiceEntry;
use crate::k8s::{Typed, may_share};
use crate::ray::Workload;

/// This advice ends the message of a finding about an unknown namespace.
pub const NAMESPACE_WAYS: &str = "Set metadata.namespace on the workload (in kustomize, `namespace:` beside \
                                  `transformers:`), pass --namespace, set RAYGATE_NAMESPACE, or set spec.namespace";

/// Other software commonly listens on these ports, which lie within the ranges that Ray can use.
const WELL_KNOWN_PORTS: [u16; 12] = [
    11211, // memcached
    11434, // Ollama
    15010, // istiod, whose Service claims these two in every sidecar
    15014, // istiod
    19530, // Milvus
    33060, // MySQL's X protocol
    50000, // Db2
    50010, // HDFS 2
    50051, // gRPC
    50070, // HDFS 2
    50075, // HDFS 2
    61616, // ActiveMQ
];

fn external_ports(config: &Config, inventory: &Inventory) -> Ports {
    let written = || inventory.objects.iter().filter(|it| !it.claims_to_be_generated());
    let of_services = written().filter(|it| it.is_a::<Service>()).flat_map(|it| it.read::<Service>().spec.ports);
    let of_services = of_services
        .flat_map(|it| [it.port.parse().ok(), it.target_port.and_then(|port| port.to_string().parse().ok())]);
    let of_entries =
        written().filter(|it| it.is_a::<ServiceEntry>()).flat_map(|it| it.read::<ServiceEntry>().spec.ports);
    let numbers = of_services.chain(of_entries.flat_map(|it| [Some(it.number), it.target_port]));
    let mut ports: Ports = numbers.flatten().filter(|&port| port > 0).chain(WELL_KNOWN_PORTS).collect();
    ports.merge(&config.external_ports());
    ports
}

pub struct Input<'a> {
    pub config: &'a Config,
    /// The inventory holds the manifests without this RayAccess's earlier output.
    pub inventory: &'a Inventory<'a>,
    pub installation: &'a Installation,
    pub workloads: &'a [Workload],
    /// Maps the name of a Service to the positions of the workloads for which raygate may make that Service.
    own_services: HashMap<String, Vec<usize>>,
    /// The ports on which Ray may call something other than its own pods.
    pub external_ports: Ports,
    /// The RoleBindings and ClusterRoleBindings that name the account `default`, by that account's namespace.
    pub bound_to_default: HashMap<Option<&'a str>, Vec<Typed<'a, RoleBinding>>>,
}

impl<'a> Input<'a> {
    pub fn new(config: &'a Config, inventory: &'a Inventory<'a>) -> Self {
        let (installation, workloads) = (inventory.installation, &inventory.workloads[..]);
        let (own_services, external_ports) = (HashMap::new(), external_ports(config, inventory));
        let bound = inventory.objects.all::<RoleBinding>().flat_map(|binding| {
            let defaults = binding.accounts().filter(|(_, name)| *name == "default");
            defaults.map(move |(namespace, _)| (namespace.or(inventory.namespace), binding))
        });
        let bound_to_default = bound.into_group_map();
        let mut input =
            Self { config, inventory, installation, workloads, own_services, external_ports, bound_to_default };
        for workload in input.managed().filter(|workload| workload.cluster.is_some()) {
            for name in naming::services(workload) {
                input.own_services.entry(name).or_default().push(workload.position);
            }
        }
        input
    }

    pub fn on_kubeflow(&self) -> bool {
        self.installation.is_kubeflow()
    }

    /// Returns the mesh mode of the workloads in `namespace`, or `None` without a mesh.
    pub fn mode(&self, namespace: Option<&str>) -> Option<MeshMode> {
        // A tenant who could choose ambient mode where no ztunnel runs would get pods on which no policy is enforced.
        let follows = self.config.configures_mesh() && self.config.obeys_workloads();
        let of_namespace = || {
            let is_ambient = follows && NamespaceMode::of(&self.inventory.objects, namespace).ambient_alone().is_some();
            if is_ambient { MeshMode::Ambient } else { MeshMode::Sidecar }
        };
        self.config.in_mesh().then(|| self.config.spec.mesh.mode.unwrap_or_else(of_namespace))
    }

    pub fn has_sidecars(&self, namespace: Option<&str>) -> bool {
        self.mode(namespace).is_some_and(|mode| mode != MeshMode::Ambient)
    }

    /// Whether `namespace` is in ambient mode, where only a waypoint can read HTTP requests.
    pub fn has_ztunnel(&self, namespace: Option<&str>) -> bool {
        self.mode(namespace) == Some(MeshMode::Ambient)
    }

    pub fn managed(&self) -> impl Iterator<Item = &'a Workload> + use<'a> {
        self.workloads.iter().filter(|workload| workload.managed)
    }

    /// Returns the entries of `access.grants` that apply to `workload`.
    pub fn grants_for<'w>(
        &self,
        workload: &'w Workload,
    ) -> impl Iterator<Item = &'a ResolvedGrant> + Clone + use<'a, 'w> {
        // No grant can name the clusters that are created later.
        let name = if workload.is_runtime() { "" } else { &workload.name };
        self.config.grants.iter().filter(move |it| it.holds_for(workload.namespace.as_deref(), name))
    }

    pub fn has_scrapers(&self, workload: &Workload) -> bool {
        !self.config.scrapers.is_empty() || self.grants_for(workload).any(|it| it.role == AccessRole::Metrics)
    }

    /// Returns the pods that a Service selects. The Service may be one that raygate is about to make.
    pub fn selected_by(&self, namespace: Option<&str>, name: &str) -> SelectedPods {
        let (there, last) = self.inventory.objects.behind_aliases(namespace, name);
        let mut own = self.own_services.get(last).into_iter().flatten();
        match own.find(|&&index| may_share(self.workloads[index].namespace.as_deref(), there)) {
            Some(&index) if (there, last) == (namespace, name) => SelectedPods::Workload(index),
            Some(_) => SelectedPods::OtherRay,
            None => self.inventory.selected_by(namespace, name),
        }
    }

    /// Returns, for each workload, the workload on whose cluster it runs: itself, or the one that its `clusterSelector`
    /// names. The entry is `None` if the input lacks that cluster.
    pub fn targets(&self) -> Vec<Option<&'a Workload>> {
        let named = self.workloads.iter().filter(|workload| workload.names_its_cluster());
        let named: HashMap<_, _> = named.map(|it| ((&it.namespace, &it.name), it)).collect();
        let target = |workload: &'a Workload| {
            let selected = workload.job.as_ref().and_then(|job| job.target.as_ref());
            selected.map_or(Some(workload), |name| named.get(&(&workload.namespace, name)).copied())
        };
        self.workloads.iter().map(target).collect()
    }
}
