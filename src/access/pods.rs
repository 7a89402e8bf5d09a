//! The pods of one Ray group, with the NetworkPolicies, Services and Istio proxies that stand in front of them.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ptr::from_ref;

use itertools::{Itertools, chain};

use super::guards::WaypointHop;
use crate::cluster::network::{Direction, Isolation};
use crate::cluster::waypoints::HBONE_PORT;
use crate::cluster::{Cause, Effect, EnvoyFilter, Injection, Inventory, Service, Unknown};
use crate::config::{Endpoint, Ports, pieces};
use crate::istio::{Action, Authorizer, Mode, PeerAuthentication, PeerChains, Policy, Protocol, ProxyKind, Rule};
use crate::k8s::gateway_api;
use crate::krm::{Labels, Place, Subject};
use crate::ray::{Cluster, Group, Role, SIDECAR_PORTS, Workload};

pub struct Pods<'s> {
    pub group: &'s Group,
    pub account: String,
    pub labels: Labels,
    /// `None` if no NetworkPolicy restricts ingress to the pods.
    pub ingress: Option<Isolation<'s>>,
    /// The Services that select the pods, the oldest first.
    pub services: Vec<&'s Service<'s>>,
    /// The pods' sidecar or ztunnel, or `None` if the installation has no mesh.
    pub proxy: Option<Authorizer<'s>>,
    pub waypoints: Vec<WaypointHop<'s>>,
    /// The EnvoyFilters that apply to the pods' sidecar.
    pub filters: Vec<&'s EnvoyFilter>,
    /// The objects that select the pods or their waypoints, and that raygate cannot read.
    pub unknowns: Vec<Unknown>,
    pub injection: Injection,
    /// Every port that Ray can listen on.
    pub port_groups: Vec<PortGroup>,
    subject: &'s Subject,
    /// The ports that Services name.
    listed: BTreeMap<u16, PortListing>,
}

#[derive(Clone, Copy)]
struct PortListing {
    protocol: Protocol,
    headless: bool,
}

/// What a port of Ray is used for. The ports that only Ray's own processes call are all `Internal`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Purpose {
    Dashboard,
    Gcs,
    Client,
    Serve,
    Metrics,
    Internal,
}

impl Purpose {
    pub(super) fn of(role: Role) -> Self {
        match role {
            Role::Dashboard => Self::Dashboard,
            Role::Gcs => Self::Gcs,
            Role::Client => Self::Client,
            Role::Serve | Role::ServeExtra => Self::Serve,
            _ if role.is_metrics() => Self::Metrics,
            _ => Self::Internal,
        }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Ports that no Service or rule tells apart, so that the answer for `sample` holds for all of them.
pub struct PortGroup {
    pub purpose: Purpose,
    pub sample: u16,
    pub ports: Ports,
}

impl<'s> Pods<'s> {
    pub fn new(inventory: &'s Inventory<'s>, workload: &'s Workload, namespace: &'s str, group: &'s Group) -> Self {
        let (account, injection) = (workload.account(group), inventory.injection(workload, &group.pod));
        let mut labels = workload.pod_labels(group);
        if inventory.installation.has_mesh() && matches!(injection, Injection::Injected | Injection::IfNamespaceAsks) {
            crate::cluster::add_injected_labels(&mut labels);
        }
        let (own, root) = ([Some(namespace), None], Some(inventory.installation.root_namespace.as_str()));
        let mut services = inventory.services().selecting(&own, &labels);
        services.sort_by_cached_key(|service| service.rank());
        let kind = if injection == Injection::Ambient { ProxyKind::Ztunnel } else { ProxyKind::Sidecar };
        let proxy = inventory.installation.has_mesh().then(|| {
            let mut policies = inventory.policies().authorization.selecting(&[Some(namespace), None, root], &labels);
            policies.retain(|policy| !policy.has_targets());
            let local =
                if root == Some(namespace) { Vec::new() } else { inventory.policies().peers.selecting(&own, &labels) };
            let peers = PeerAuthentication::in_force(&local, &inventory.policies().peers.selecting(&[root], &labels));
            Authorizer { kind, namespace, trust: &inventory.installation.trust, policies, peers }
        });
        let waypoints =
            proxy.as_ref().map(|_| WaypointHop::all(inventory, (workload, namespace), (group, &labels), &services));
        let ingress = inventory.network_policies().isolation(Direction::Ingress, namespace, &labels);
        let has_sidecar = proxy.is_some() && matches!(injection, Injection::Injected | Injection::IfNamespaceAsks);
        let filters = has_sidecar.then(|| inventory.envoy_filters().selecting(&[Some(namespace), None, root], &labels));
        let holds = |it: &&Unknown| it.effect != Effect::Gateway && (it.effect != Effect::Sidecar || has_sidecar);
        let selecting =
            inventory.unknowns().selecting(inventory, namespace, &labels).into_iter().filter(holds).cloned();
        let attached = waypoints.iter().flatten().flat_map(|it| {
            let gateway =
                ((gateway_api::GROUP, "Gateway"), it.waypoint.account.namespace.as_str(), it.waypoint.name.as_str());
            let targets = [gateway]
                .into_iter()
                .chain(it.service.map(|service| (("", "Service"), namespace, service.name.as_str())));
            targets.flat_map(|(kind, there, name)| inventory.unread_attached(kind, Some(there), name, &Labels::new()))
        });
        let unknowns = selecting
            .chain(attached.map(|(object, field)| Unknown::new(object, &field, Cause::Kind, Effect::Pods)))
            .collect();
        Self {
            group,
            unknowns,
            filters: filters.unwrap_or_default(),
            labels,
            ingress: if group.pod.spec.host_network { None } else { ingress },
            account,
            injection,
            port_groups: Vec::new(),
            subject: &workload.subject,
            listed: service_target_ports(&services, group),
            services,
            proxy,
            waypoints: waypoints.unwrap_or_default(),
        }
    }

    /// Returns `head`, the name of the worker group, or the name of a running pod that differs from its group.
    pub fn name(&self) -> &'s str {
        match self.group.name.as_str() {
            "headgroup" if self.group.is_head => "head",
            "" | "head" => "worker",
            name => name,
        }
    }

    /// Returns the AuthorizationPolicies on the pods and on their waypoints.
    pub fn policies(&self) -> impl Iterator<Item = &'s Policy> {
        let proxies = self.proxy.iter().chain(self.waypoints.iter().map(|waypoint| &waypoint.proxy));
        proxies.flat_map(|proxy| &proxy.policies).copied()
    }

    /// Returns the filter chains for the cluster's own accounts, each with the EnvoyFilter that adds them.
    pub fn peer_chains(&self) -> impl Iterator<Item = (&'s Subject, &'s PeerChains)> {
        self.filters.iter().filter_map(|filter| Some((&filter.subject, filter.peers.as_deref()?)))
    }

    /// Returns the ports on which `chains` accept calls. Where mTLS is off, Envoy does not look for a server name.
    pub(super) fn ports_of(&self, chains: &PeerChains) -> Ports {
        let others = self.listed.keys().copied().filter(|port| !chains.listed_ports.contains(port));
        let named = self.proxy.iter().flat_map(|proxy| &proxy.peers).flat_map(|peer| peer.ports.keys().copied());
        let is_off =
            |port| self.proxy.as_ref().and_then(|proxy| proxy.mode(port)).is_some_and(|it| it.0 == Mode::Disable);
        let off: Ports =
            pieces(1, u16::MAX, named.sorted().dedup()).into_iter().filter(|&(first, _)| is_off(first)).collect();
        Ports::range(1, u16::MAX).without(&others.collect()).without(&off)
    }

    /// Returns the ports that the cluster's other pods must reach.
    pub fn needed_ports(&self) -> Ports {
        self.port_groups
            .iter()
            .filter(|it| matches!(it.purpose, Purpose::Gcs | Purpose::Internal))
            .map(|it| &it.ports)
            .collect()
    }

    pub fn is_ambient(&self) -> bool {
        self.injection == Injection::Ambient
    }

    /// Returns the port that a NetworkPolicy sees when a caller connects to `port`.
    pub fn port_on_the_wire(&self, port: u16, caller_in_mesh: bool) -> u16 {
        if self.is_ambient() && caller_in_mesh { HBONE_PORT } else { port }
    }

    /// Whether the pods' own calls carry their identity.
    pub fn in_mesh(&self) -> bool {
        self.proxy.is_some() && !matches!(self.injection, Injection::Refused(_))
    }

    pub fn has_sidecar(&self) -> bool {
        self.in_mesh() && !self.is_ambient()
    }

    /// Returns the field that lets traffic to `port` arrive without passing a proxy.
    pub fn bypass(&self, port: u16) -> Option<Place> {
        match &self.injection {
            Injection::Refused(place) => Some(place.clone()),
            Injection::Ambient => self.group.pod.bypasses_ztunnel().map(|field| self.subject.field(&field)),
            _ => self.group.pod.bypasses_sidecar(port).map(|field| self.subject.field(&field)),
        }
    }

    /// Whether every request is known to get the same verdict from these pods as from `other`, for the same reason.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let facts = |it: &Self| {
            let is_plain = it.waypoints.is_empty()
                && it.unknowns.is_empty()
                && it.group.pod.bypasses().next().is_none()
                && it.bypass(0).is_none();
            let proxy = it.proxy.as_ref().map(|it| (pointers(&it.policies), pointers(&it.peers)));
            let rules = it.ingress.as_ref().map(|it| (from_ref(it.by), pointers(&it.rules)));
            let ports = it.port_groups.iter().map(|it| (it.purpose, it.ports.clone())).collect_vec();
            let named = it.group.pod.ports().map(|it| (it.name.clone(), it.container_port)).collect_vec();
            is_plain.then(|| (proxy, rules, ports, named, it.protocols(), it.is_ambient(), pointers(&it.filters)))
        };
        facts(self).is_some_and(|own| Some(own) == facts(other))
    }

    /// Returns all that Istio puts into the pods' inbound filter chains, as text for comparing two sets of chains. If
    /// `http` is false, only the chains for TCP are described.
    pub fn chains(&self, http: bool) -> Vec<String> {
        let holds = |policy: &Policy, rule: &Rule| {
            http || policy.action != Action::Allow || !rule.clauses().any(|clause| clause.attribute.needs_http())
        };
        let Some(proxy) = &self.proxy else { return Vec::new() };
        let rules = self.policies().flat_map(|policy| {
            let kept = policy.rules.iter().enumerate().filter(|(_, rule)| holds(policy, rule));
            kept.map(|(index, rule)| {
                let parts = [&rule.from[..], &rule.to, std::slice::from_ref(&rule.when)];
                let parts = parts.map(|all| {
                    all.iter()
                        .map(|it| it.iter().map(|it| (&it.attribute, it.negated, &it.values)).collect_vec())
                        .collect_vec()
                });
                format!("{:?}", (&policy.namespace, &policy.subject.name, policy.action, policy.dry_run, index, parts))
            })
        });
        // Port 0 stands for the ports that no PeerAuthentication names.
        let modes = chain([0], proxy.peers.iter().flat_map(|peer| peer.ports.keys().copied()));
        let modes = modes.filter_map(|port| Some(format!("{port} {:?}", proxy.mode(port)?.0)));
        chain!(rules, modes, [format!("{:?}", self.protocols())]).sorted().collect()
    }

    /// Whether a Service that selects the pods has `port` as a target port.
    pub fn is_listed(&self, port: u16) -> bool {
        self.listed.contains_key(&port)
    }

    /// Whether a sidecar that calls the pod's own address on `port` knows to use mTLS.
    pub fn is_listed_headless(&self, port: u16) -> bool {
        self.listed.get(&port).is_some_and(|listing| listing.headless)
    }

    pub fn protocol(&self, port: u16) -> Protocol {
        self.listed.get(&port).map_or(Protocol::Http, |listing| listing.protocol)
    }

    /// Returns the protocol of each port that a Service names, in ascending order of ports.
    pub fn protocols(&self) -> Vec<(u16, Protocol)> {
        self.listed.iter().map(|(&port, listing)| (port, listing.protocol)).collect()
    }

    /// Returns the ports that the pod's annotations may exclude from the sidecar's interception, or include in it.
    pub(super) fn annotated_ports(&self) -> BTreeSet<u16> {
        let pod = &self.group.pod;
        let annotations = pod.annotations.iter().filter(|(key, _)| key.contains("sidecar.istio.io/"));
        let listed = annotations.flat_map(|(_, list)| list.split(',')).filter_map(|port| port.trim().parse().ok());
        listed.chain(pod.status_ports()).collect()
    }

    /// Divides the pods' ports into groups. `grpc` is Serve's gRPC port, if only a Service shows that it is in use.
    pub(super) fn find_port_groups(&self, cluster: &Cluster, grpc: Option<u16>) -> Vec<PortGroup> {
        let named: HashSet<u16> = self
            .proxy
            .iter()
            .flat_map(Authorizer::named_ports)
            .chain(self.annotated_ports())
            .chain(self.waypoints.iter().flat_map(WaypointHop::named_ports))
            .collect();
        let rules = self.ingress.iter().flat_map(|isolation| &isolation.rules);
        let opened: Vec<Ports> =
            rules.map(|rule| rule.ports("TCP", Some(&self.group.pod)).into_iter().collect()).collect();
        let ends = opened.iter().flat_map(Ports::ranges).flat_map(<[u16; 2]>::from);
        let cuts: BTreeSet<u16> = named.iter().chain(self.listed.keys()).copied().chain(ends).collect();

        let mut port_groups = BTreeMap::new();
        // A job can start Serve on any node.
        let serve = (Role::Serve, cluster.port(Endpoint::Serve));
        let is_taken = self.group.ports.iter().any(|it| it.number == serve.1)
            || self.group.pod.ports().any(|it| it.container_port == serve.1);
        let serve = grpc.map(|port| (Endpoint::ServeGrpc.into(), port)).into_iter().chain((!is_taken).then_some(serve));
        // Ray cannot listen on the sidecar's own ports, and only a NetworkPolicy can open those ports.
        let has_sidecar = self.has_sidecar() && self.ingress.is_some();
        let of_sidecar = if has_sidecar { Ports::from_iter(SIDECAR_PORTS) } else { Ports::default() };
        for (role, first, last) in
            self.group.listening(&cluster.head).into_iter().chain(serve.map(|(role, port)| (role, port, port)))
        {
            let own = Ports::range(first, last).without(&of_sidecar);
            for (sample, end) in
                own.ranges().flat_map(|(first, last)| pieces(first, last, cuts.range(first..=last).copied()))
            {
                let purpose = Purpose::of(role);
                let listing = self.listed.get(&sample).map(|listing| (listing.protocol as u8, listing.headless));
                let by_rule: Vec<_> = opened.iter().map(|ports| ports.contains(sample)).collect();
                let port_group = port_groups.entry((purpose, named.get(&sample), listing, by_rule));
                port_group
                    .or_insert_with(|| PortGroup { purpose, sample, ports: Ports::default() })
                    .ports
                    .add(sample, end);
            }
        }
        port_groups.into_values().collect()
    }
}

fn service_target_ports(services: &[&Service], group: &Group) -> BTreeMap<u16, PortListing> {
    let mut listed: BTreeMap<u16, (PortListing, bool)> = BTreeMap::new();
    for service in services {
        for (number, port) in service.ports.iter().filter_map(|port| Some((port.target(&group.pod)?, port))) {
            let first = (PortListing { protocol: port.protocol, headless: false }, service.object.is_none());
            let (listing, by_kuberay) = listed.entry(number).or_insert(first);
            listing.headless |= service.headless && port.number == number;
            // KubeRay creates its Service just after the manifests are applied. Its name gives it precedence only if
            // both Services are created in the same second.
            if *by_kuberay && service.object.is_some() && listing.protocol != port.protocol {
                listing.protocol = Protocol::Contested;
            }
        }
    }
    listed.into_iter().map(|(number, (listing, _))| (number, listing)).collect()
}

fn pointers<T>(all: &[&T]) -> Vec<*const T> {
    all.iter().copied().map(from_ref).collect()
}
