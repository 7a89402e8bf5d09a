//! One workload as it will run: its pods, their ports, and the routes that lead to them.

use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;
use std::rc::Rc;

use itertools::Itertools;

use super::abilities::AbilityRequests;
use super::pods::{Pods, PortGroup, Purpose};
use super::requests::{Admission, Requests, Solver, Space, TooComplex};
use super::unknown::UnknownsByService;
use super::{Destination, Requester, abilities};
use crate::cluster::{FALLBACK_NAMESPACE, Installation, Inventory, Service, Unknown};
use crate::config::Endpoint;
use crate::gateways::{Entrances, Proxy};
use crate::krm::Field;
use crate::ray::{Cluster, Workload};

/// Builds the `AuditedWorkload`s of one inventory, and holds the Entrances and the solver that they share.
pub struct Access<'s> {
    inventory: &'s Inventory<'s>,
    pub entrances: Entrances<'s>,
    mentions: UnknownsByService,
    solver: SharedSolver,
}

pub struct AuditedWorkload<'s> {
    pub inventory: &'s Inventory<'s>,
    /// The installation as it applies to the workload's namespace.
    pub installation: &'s Installation,
    pub workload: &'s Workload,
    pub cluster: &'s Cluster,
    pub namespace: &'s str,
    /// The workload's groups of pods, the head first.
    pub groups: Vec<Pods<'s>>,
    pub destinations: Vec<Destination<'s>>,
    /// The objects that may lead to the workload from outside, and that raygate cannot read.
    mentions: Vec<Unknown>,
    sets: OnceCell<Vec<PodRequests<'s>>>,
    solver: SharedSolver,
}

/// The solver that all workloads of one inventory share.
type SharedSolver = Rc<RefCell<Solver>>;

/// The sets of requests for one group of pods: the admitted requests, and the requests that give each ability.
pub(super) struct PodRequests<'s> {
    pub admission: Admission<'s>,
    pub admitted: Requests,
    pub uses: Vec<AbilityRequests>,
}

impl PodRequests<'_> {
    pub fn formulas(&self) -> impl Iterator<Item = &Requests> {
        let grants = self.admission.grants.iter().map(|(_, requests)| requests);
        grants.chain([&self.admission.limit, &self.admitted]).chain(self.uses.iter().map(|it| &it.requests))
    }
}

impl<'s> Access<'s> {
    pub fn new(inventory: &'s Inventory<'s>) -> Self {
        let entrances = Entrances::read(inventory);
        Self {
            inventory,
            mentions: UnknownsByService::read(inventory, &entrances),
            entrances,
            solver: SharedSolver::default(),
        }
    }

    /// Returns the workloads that the user asked about.
    /// A RayJob that selects an existing cluster has no pods of its own, and is left out.
    pub fn workloads(&self) -> impl Iterator<Item = AuditedWorkload<'s>> {
        self.inventory.workloads.iter().filter(|it| self.inventory.asks_about(it)).filter_map(|it| self.of(it))
    }

    /// Builds the `AuditedWorkload` of `workload`, or returns `None` if it has no pods of its own.
    pub fn of(&self, workload: &'s Workload) -> Option<AuditedWorkload<'s>> {
        let (inventory, cluster) = (self.inventory, workload.cluster.as_ref()?);
        let namespace = workload.namespace.as_deref().unwrap_or(FALLBACK_NAMESPACE);
        let mut groups: Vec<_> =
            workload.groups().map(|group| Pods::new(inventory, workload, namespace, group)).collect();
        let (mut destinations, mut mentions, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for pods in &groups {
            for &service in pods.services.iter().filter(|&&service| seen.insert(std::ptr::from_ref(service))) {
                let entrances = self.entrances.to_service(namespace, &service.name).into_iter();
                destinations.extend(entrances.flat_map(|entrance| Destination::through(entrance, service, pods)));
                mentions.extend(self.mentions.of(workload, service));
            }
        }
        destinations.extend(self.entrances.of_workload(workload.position).flat_map(Destination::of_pods));

        let grpc = undeclared_grpc_port(cluster, &groups[0]);
        for pods in &mut groups {
            pods.port_groups = pods.find_port_groups(cluster, grpc);
        }
        let audited = AuditedWorkload {
            inventory,
            installation: inventory.installation.of(Some(namespace)),
            workload,
            cluster,
            namespace,
            groups,
            destinations: Vec::new(),
            mentions,
            sets: OnceCell::new(),
            solver: self.solver.clone(),
        };
        for destination in &mut destinations {
            destination.resolve_at_pod(&audited);
        }
        Some(AuditedWorkload { destinations, ..audited })
    }
}

impl<'s> AuditedWorkload<'s> {
    /// Returns each object that raygate cannot read and that may affect who reaches the workload, once.
    pub fn unknowns(&self) -> impl Iterator<Item = &Unknown> {
        self.mentions.iter().chain(self.groups.iter().flat_map(|pods| &pods.unknowns)).unique_by(|it| &it.place.subject)
    }

    /// Whether the manifests show that Serve is in use. If not, its port is judged only because a job may start Serve.
    pub fn shows_serve(&self) -> bool {
        let is_listed = |service: &&Service| {
            service.object.is_some() && service.ports.iter().any(|port| port.name.starts_with("serve"))
        };
        self.cluster.head.ports.iter().any(|port| Purpose::of(port.role) == Purpose::Serve)
            || self.destinations.iter().any(|route| route.purpose == Some(Purpose::Serve) && route.proxy != Proxy::None)
            || self.head().services.iter().any(is_listed)
    }

    /// If Ray's dashboard or Serve has `port` and answers no other pod there, returns why, and the field at fault.
    pub fn unreachable(&self, port: u16) -> Option<(&'static str, Field)> {
        let endpoint = [Endpoint::Dashboard, Endpoint::Serve].into_iter().find(|&it| self.cluster.port(it) == port)?;
        self.workload.unreachable(endpoint)
    }

    /// Returns the profile's owner as a caller who comes through Kubeflow's gateway.
    pub fn owner(&self) -> Requester {
        Requester::user(self.installation, self.inventory.policies().owner(self.namespace))
    }

    /// Names the objects of a running cluster that the user may not read and that a finding may depend on.
    pub fn doubt(&self) -> Option<String> {
        self.inventory.live_cluster?.doubt(self.namespace, &self.installation.root_namespace)
    }

    pub fn head(&self) -> &Pods<'s> {
        &self.groups[0]
    }

    pub fn port_groups(&self) -> impl Iterator<Item = (&Pods<'s>, &PortGroup)> {
        self.groups.iter().flat_map(|pods| pods.port_groups.iter().map(move |some| (pods, some)))
    }
}

/// Returns Serve's gRPC port, if the head does not declare it and a Service of the input names it. Many other programs
/// listen on that number, so a route alone does not show that the port is Serve's.
fn undeclared_grpc_port(cluster: &Cluster, head: &Pods) -> Option<u16> {
    let port = cluster.port(Endpoint::ServeGrpc);
    let mut listed = head.services.iter().filter(|service| service.object.is_some()).flat_map(|it| &*it.ports);
    let is_listed = listed.any(|it| it.name.starts_with("serve") && it.target(&head.group.pod) == Some(port));
    (is_listed && !cluster.head.ports.iter().any(|its| its.number == port)).then_some(port)
}

impl<'s> AuditedWorkload<'s> {
    /// Returns the sets of requests for each element of `groups`.
    pub(super) fn sets(&self) -> &[PodRequests<'s>] {
        self.sets.get_or_init(|| {
            let admissions =
                self.groups.iter().map(|pods| (pods.admission(), abilities::requests_by_ability(&pods.port_groups)));
            admissions
                .map(|(admission, uses)| PodRequests { admitted: admission.admitted(), admission, uses })
                .collect()
        })
    }

    /// Runs `question` in the space of `formulas`, and returns its result.
    pub(super) fn solve<'f, T>(
        &self,
        formulas: impl IntoIterator<Item = &'f Requests>,
        question: impl FnOnce(&mut Space) -> T,
    ) -> Result<T, TooComplex> {
        self.solver.borrow_mut().solve(&self.installation.trust, formulas, question)
    }
}
