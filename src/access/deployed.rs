//! One workload as it will run: its pods, their ports, and the routes that lead to them.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::abilities::Use;
use super::pods::{Pods, PortGroup, Purpose};
use super::requests::{Admission, Requests, Solver, Space, TooComplex};
use super::{Caller, Ports, abilities};
use crate::cluster::{FALLBACK_NAMESPACE, Installation, Inventory, Service};
use crate::config::{Account, Endpoint, Principal};
use crate::gateways::{Proxy, RouteRule, Routes, published};
use crate::istio::{Decision, Policy};
use crate::krm::{Field, Place};
use crate::model::{self, Guard, Login};
use crate::ray::{Cluster, HAS_AUTH_OPTIONS, Token, Workload};

pub struct Deployed<'s> {
    pub inventory: &'s Inventory<'s>,
    /// As it is in the workload's namespace.
    pub installation: &'s Installation,
    pub workload: &'s Workload,
    pub cluster: &'s Cluster,
    pub namespace: &'s str,
    /// The head first.
    pub groups: Vec<Pods<'s>>,
    pub routes: Vec<Route<'s>>,
    sets: OnceCell<Vec<Sets<'s>>>,
    solver: Shared,
}

/// The workloads of one inventory have one.
type Shared = Rc<RefCell<Solver>>;

/// The pods of one group as sets of requests: those that get in, and those that give each ability.
pub(super) struct Sets<'s> {
    pub admission: Admission<'s>,
    pub admitted: Requests,
    pub uses: Vec<Use>,
}

impl Sets<'_> {
    pub fn formulas(&self) -> impl Iterator<Item = &Requests> {
        let grants = self.admission.grants.iter().map(|(_, requests)| requests);
        grants.chain([&self.admission.limit, &self.admitted]).chain(self.uses.iter().map(|it| &it.requests))
    }
}

/// One URL, followed to the pod.
pub struct Route<'s> {
    /// Its position among the inventory's routes; nothing if the workload itself asks for it.
    pub position: Option<usize>,
    pub place: Place,
    pub url: String,
    pub service: &'s str,
    /// The pod's port; nothing if the Service lacks the one that the route names.
    pub port: Option<u16>,
    /// Nothing if Ray does not listen there.
    pub purpose: Option<Purpose>,
    pub proxy: Proxy<'s>,
    pub login: Login,
    /// Who passes the login of its gateway, and who then calls the pod, where the gateway tells.
    guard: Option<Rc<Guard>>,
    caller: Option<Rc<model::Caller>>,
}

impl Route<'_> {
    /// Nothing unless its gateway tells who passes its login.
    pub fn own_guard(&self) -> Option<&Guard> {
        self.guard.as_deref().filter(|guard| guard.login() == self.login && self.login != Login::None)
    }

    pub fn guard(&self) -> Guard {
        self.own_guard().cloned().unwrap_or_else(|| Guard::of_kind(self.login))
    }

    /// The pods that usually carry it, if they run in the cluster.
    pub fn carrier(&self, deployed: &Deployed) -> Option<Caller> {
        let Some(caller) = self.caller.as_deref() else {
            return self.proxy.account(deployed.installation).map(Caller::of);
        };
        let account = match caller.principal()? {
            Principal::Account(account) => account,
            Principal::OwnAccount(name) => Account::new(deployed.namespace, &name),
            _ => return None,
        };
        let labels = if let model::Caller::Gateway(_, labels) = caller { Some(labels.clone()) } else { None };
        Some(Caller { labels, ..Caller::of(account) })
    }

    pub fn account(&self, deployed: &Deployed) -> Option<Account> {
        self.carrier(deployed)?.account
    }
}

impl<'s> Deployed<'s> {
    /// A RayJob that borrows a cluster has no pods of its own, and is left out.
    pub fn all(inventory: &'s Inventory<'s>, rules: &Routes<'s>) -> impl Iterator<Item = Self> {
        let solver = Shared::default();
        let asked = inventory.workloads.iter().filter(|workload| inventory.asks_about(workload));
        asked.filter_map(move |workload| Self::new(inventory, rules, workload, solver.clone()))
    }

    pub fn new(
        inventory: &'s Inventory<'s>,
        rules: &Routes<'s>,
        workload: &'s Workload,
        solver: Shared,
    ) -> Option<Self> {
        let cluster = workload.cluster.as_ref()?;
        let namespace = workload.namespace.as_deref().unwrap_or(FALLBACK_NAMESPACE);
        let mut groups: Vec<_> =
            workload.groups().map(|group| Pods::new(inventory, workload, namespace, group)).collect();
        let (mut routes, mut seen) = (Vec::new(), std::collections::HashSet::new());
        for pods in &groups {
            for service in pods.services.iter().filter(|&&service| seen.insert(std::ptr::from_ref(service))) {
                for position in rules.to(namespace, &service.name) {
                    routes.extend(through(&rules.all[position], position, service, pods));
                }
            }
        }
        let installation = inventory.installation.of(Some(namespace));
        routes.extend(published::of(workload, cluster, inventory).into_iter().map(|route| Route {
            position: None,
            place: workload.at(&route.field),
            url: route.url,
            service: "",
            port: Some(route.port),
            purpose: None,
            proxy: route.proxy,
            login: route.login,
            guard: route.guard.map(Rc::new),
            caller: route.caller.map(Rc::new),
        }));

        let grpc = undeclared_grpc_port(cluster, &groups[0]);
        for pods in &mut groups {
            pods.port_groups = pods.find_port_groups(cluster, grpc);
        }
        let deployed = Self {
            inventory,
            installation,
            workload,
            cluster,
            namespace,
            groups,
            routes: Vec::new(),
            sets: OnceCell::new(),
            solver,
        };
        for route in &mut routes {
            let found = route.port.and_then(|port| deployed.port_groups().find(|(_, some)| some.ports.contains(port)));
            route.purpose = found.map(|(_, some)| some.purpose);
            route.login = route.login.max(deployed.login_at_the_pod(route.purpose));
        }
        Some(Self { routes, ..deployed })
    }

    /// Ray's token, or a policy that asks for a JWT or a provider.
    fn login_at_the_pod(&self, purpose: Option<Purpose>) -> Login {
        if purpose.is_some_and(|purpose| self.token_guards(purpose)) {
            let may_be_dropped =
                self.cluster.token() == Token::ByOptions && self.installation.assumed_kuberay() < HAS_AUTH_OPTIONS;
            return if may_be_dropped { Login::Unverified } else { Login::RayToken };
        }
        Login::unverified_if(self.head().in_mesh() && self.head().policies().any(Policy::asks_for_login))
    }

    pub fn token_guards(&self, purpose: Purpose) -> bool {
        self.inventory.has_token(self.workload) && matches!(purpose, Purpose::Dashboard | Purpose::Client)
    }

    /// Whether the manifests show Serve to be in use. Elsewhere its port is judged only since a job may start it.
    pub fn shows_serve(&self) -> bool {
        let is_listed = |service: &&Service| {
            service.resource.is_some() && service.ports.iter().any(|port| port.name.starts_with("serve"))
        };
        self.cluster.head.ports.iter().any(|port| Purpose::of(port.role) == Purpose::Serve)
            || self.routes.iter().any(|route| route.purpose == Some(Purpose::Serve) && route.proxy != Proxy::None)
            || self.head().services.iter().any(is_listed)
    }

    /// Why no other pod can reach Ray on `port`, and where that is set. No verdict rests on it, since a job can change it.
    pub fn unreachable(&self, port: u16) -> Option<(&'static str, Field)> {
        let endpoint = [Endpoint::Dashboard, Endpoint::Serve].into_iter().find(|&it| self.cluster.port(it) == port)?;
        self.workload.unreachable(endpoint)
    }

    /// The profile's owner, at Kubeflow's gateway.
    pub fn owner(&self) -> Caller {
        Caller::user(self.installation, self.inventory.policies().owner(self.namespace))
    }

    /// What the user may not read in a running cluster, and a finding may rest on.
    pub fn doubt(&self) -> Option<String> {
        self.inventory.seen?.doubt(self.namespace, &self.installation.root_namespace)
    }

    /// `decision`, as far as it does not rest on what the user may not read in a running cluster.
    pub fn qualified<'d>(&self, decision: Decision<'d>) -> Decision<'d> {
        match self.inventory.seen {
            Some(seen) => seen.qualified(decision, self.namespace, &self.installation.root_namespace),
            None => decision,
        }
    }

    pub fn head(&self) -> &Pods<'s> {
        &self.groups[0]
    }

    pub fn port_groups(&self) -> impl Iterator<Item = (&Pods<'s>, &PortGroup)> {
        self.groups.iter().flat_map(|pods| pods.port_groups.iter().map(move |some| (pods, some)))
    }
}

/// One route for each URL and each port of `service` that it takes, or with no port if it takes none.
fn through<'s>(route: &RouteRule<'s>, position: usize, service: &'s Service<'s>, pods: &Pods) -> Vec<Route<'s>> {
    let &RouteRule { proxy, login, .. } = route;
    let wanted = route.backend.as_ref().and_then(|backend| backend.port.as_ref());
    let taken = service.ports.iter().filter(|port| wanted.is_none_or(|wanted| port.is(wanted)));
    let mut ports: Vec<_> = taken.map(|port| (port.number, port.target(&pods.group.pod))).collect();
    if ports.is_empty() {
        ports.push((0, None));
    }
    let mut found = Vec::new();
    for (number, port) in ports {
        let urls = if proxy == Proxy::None { vec![format!("<{}>:{number}", service.name)] } else { route.urls() };
        found.extend(urls.into_iter().map(|url| Route {
            position: Some(position),
            place: route.place(),
            url,
            service: &service.name,
            port,
            purpose: None,
            proxy,
            login,
            guard: route.guard.clone(),
            caller: route.caller.clone(),
        }));
    }
    found
}

/// Serve's gRPC port, if the head does not declare it and a Service of the input names it. Many other programs listen
/// on that number, so a route alone does not show that it is Serve's.
fn undeclared_grpc_port(cluster: &Cluster, head: &Pods) -> Option<u16> {
    let port = cluster.port(Endpoint::ServeGrpc);
    let mut listed = head.services.iter().filter(|service| service.resource.is_some()).flat_map(|it| &*it.ports);
    let is_listed = listed.any(|it| it.name.starts_with("serve") && it.target(&head.group.pod) == Some(port));
    (is_listed && !cluster.head.ports.iter().any(|its| its.number == port)).then_some(port)
}

impl<'s> Deployed<'s> {
    /// One for each of its `groups`.
    pub(super) fn sets(&self) -> &[Sets<'s>] {
        self.sets.get_or_init(|| {
            let admissions = self.groups.iter().map(|pods| (pods.admission(), abilities::uses(&pods.port_groups)));
            admissions.map(|(admission, uses)| Sets { admitted: admission.admitted(), admission, uses }).collect()
        })
    }

    /// What `question` makes of the space of `formulas`.
    pub(super) fn solve<'f, T>(
        &self,
        formulas: impl IntoIterator<Item = &'f Requests>,
        question: impl FnOnce(&mut Space) -> T,
    ) -> Result<T, TooComplex> {
        self.solver.borrow_mut().solve(&self.installation.trust, formulas, question)
    }

    /// The requests that Ray itself does not turn away for want of its token.
    pub(super) fn past_token(&self) -> Requests {
        let guarded = self.port_groups().filter(|(_, group)| self.token_guards(group.purpose));
        let ports: Ports = guarded.map(|(_, group)| &group.ports).collect();
        !ports.requests() | Requests::fact("Ray's token", "")
    }
}
