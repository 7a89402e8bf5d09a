//! Where each URL of an Entrance ends at one workload, and the login that a request must pass before it reaches Ray.

use std::rc::Rc;

use super::{AuditedWorkload, Pods, Purpose, Requester};
use crate::cluster::Service;
use crate::config::{Account, Endpoint, Principal};
use crate::gateways::{Entrance, EntranceBackend, Proxy};
use crate::istio::Policy;
use crate::model::{self, Demand, Guard, Login};
use crate::ray::{HAS_AUTH_OPTIONS, TokenAuth};

/// One URL of an Entrance, with the Service and the port at which it reaches one workload's pods.
#[derive(derive_more::Deref)]
pub struct Destination<'s> {
    #[deref(forward)]
    pub entrance: Rc<Entrance>,
    pub url: String,
    /// `None` if the Entrance leads to the pods through no Service of the input.
    pub service: Option<&'s Service<'s>>,
    /// The pod's port, or `None` if the Service lacks the port that the route names.
    pub port: Option<u16>,
    /// The port of Ray that gets the request. It differs from `port` if another container of the pod forwards to Ray.
    pub ray_port: Option<u16>,
    /// `None` if the request does not reach Ray.
    pub purpose: Option<Purpose>,
    /// The Entrance's login, combined with any login at the pod.
    pub guard: Rc<Guard>,
}

impl<'s> Destination<'s> {
    /// Returns a destination for each URL and each port of `service` that `entrance` uses. If `entrance` uses none of
    /// the ports, the destinations have no port.
    pub(super) fn through(entrance: &Rc<Entrance>, service: &'s Service<'s>, pods: &Pods) -> Vec<Self> {
        let wanted = entrance.service().and_then(|backend| backend.port.as_ref());
        let taken = service.ports.iter().filter(|port| wanted.is_none_or(|wanted| port.is(wanted)));
        let mut ports: Vec<_> = taken.map(|port| (port.number, port.target(&pods.group.pod))).collect();
        if ports.is_empty() {
            ports.push((0, None));
        }
        let of_port = |(number, port)| {
            let urls = if entrance.proxy == Proxy::None {
                vec![format!("<{}>:{number}", service.name)]
            } else {
                entrance.urls()
            };
            urls.into_iter().map(move |url| Self::new(entrance, url, Some(service), port))
        };
        ports.into_iter().flat_map(of_port).collect()
    }

    /// Returns the destinations of an Entrance whose backend is the workload's pods, and not a Service of the input.
    pub(super) fn of_pods(entrance: &Rc<Entrance>) -> Vec<Self> {
        let EntranceBackend::Pods { port, .. } = entrance.backend else { return Vec::new() };
        entrance.urls().into_iter().map(|url| Self::new(entrance, url, None, Some(port))).collect()
    }

    fn new(entrance: &Rc<Entrance>, url: String, service: Option<&'s Service<'s>>, port: Option<u16>) -> Self {
        Self {
            entrance: entrance.clone(),
            url,
            service,
            port,
            ray_port: port,
            purpose: None,
            guard: entrance.guard().clone(),
        }
    }

    /// Finds what listens on the destination's port, and adds any check at the pod to the destination's login.
    pub(super) fn resolve_at_pod(&mut self, audited: &AuditedWorkload) {
        let purpose = |port| audited.port_groups().find(|(_, it)| it.ports.contains(port)).map(|(_, it)| it.purpose);
        let unread = |reason: String| Guard::from(Demand::Unread(reason, String::new()));
        self.purpose = self.port.and_then(purpose);
        if self.names_a_user(audited) && self.login() == Login::Kubeflow {
            // Everyone who logs in then passes as the user whom the route names.
            self.guard = Rc::new(Demand::Login(Login::Kubeflow, format!("{:?}", self.headers)).into());
        }
        let mut proxies = audited.groups.iter().flat_map(|pods| pods.group.proxy_ports());
        if self.purpose.is_none()
            && let Some(proxy) = proxies.find(|it| Some(it.number) == self.port)
        {
            let upstream = proxy.upstream.and_then(|role| audited.cluster.head.port(role));
            self.ray_port = upstream.or(Some(audited.cluster.port(Endpoint::Dashboard)));
            self.purpose = self.ray_port.and_then(purpose);
            self.strengthen_login(&unread(format!(
                "what the container {} passes on to Ray over loopback",
                proxy.container
            )));
        } else if self.purpose == Some(Purpose::Dashboard)
            && let Some((state, _)) = self.port.and_then(|port| audited.unreachable(port))
        {
            self.strengthen_login(&unread(format!("the dashboard answering there, although it {state}")));
        }
        let Some(purpose) = self.purpose else { return };
        let may_be_dropped = audited.cluster.token() == TokenAuth::ByOptions
            && audited.installation.assumed_kuberay() < HAS_AUTH_OPTIONS;
        match audited.own_check(purpose) {
            Some(super::answer::TOKEN) if may_be_dropped => {
                self.strengthen_login(&unread("a KubeRay that keeps `authOptions`, from 1.5.1".into()));
            }
            Some(super::answer::TOKEN) => self.strengthen_login(&Guard::of_kind(Login::RayToken)),
            Some(other) => self.strengthen_login(&unread(other.into())),
            None => {}
        }
        if audited.head().in_mesh()
            && let Some(policy) = audited.head().policies().find(|it| Policy::asks_for_login(it))
        {
            self.strengthen_login(&unread(format!("the login that {} asks for at the pod", policy.subject)));
        }
    }

    fn strengthen_login(&mut self, further: &Guard) {
        if further.login() > self.login() {
            self.guard = self.guard.and(further).into();
        }
    }

    pub fn login(&self) -> Login {
        self.guard.login()
    }

    pub fn service_name(&self) -> &str {
        self.service.map_or("", |service| &service.name)
    }

    /// Returns the proxy's pods that usually send this route's requests, if those pods run in the cluster.
    pub fn proxy_requester(&self, audited: &AuditedWorkload) -> Option<Requester> {
        let caller = self.caller.as_deref()?;
        let account = match caller.principal()? {
            Principal::Account(account) => account,
            Principal::OwnAccount(name) => Account::new(audited.namespace, &name),
            _ => return None,
        };
        let labels = if let model::Caller::Gateway(_, labels) = caller { Some(labels.clone()) } else { None };
        Some(Requester { labels, ..Requester::of(account) })
    }

    /// Returns the service account of the proxy that forwards this route's requests, if it is known.
    pub fn account(&self, audited: &AuditedWorkload) -> Option<Account> {
        self.proxy_requester(audited)?.account
    }

    /// Whether the route sets a header by which Kubeflow's policies identify the user.
    pub fn names_a_user(&self, audited: &AuditedWorkload) -> bool {
        let names = [audited.installation.user_header(), crate::cluster::kubeflow::GROUPS_HEADER];
        self.proxy == Proxy::Kubeflow && names.iter().any(|name| self.headers.contains_key(name))
    }
}
