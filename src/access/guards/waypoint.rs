//! A waypoint is a second path to some pods. The waypoint judges the caller, and the pods' guards judge the waypoint.

use crate::access::requests::{Admission, Requests};
use crate::access::{Pods, Requester};
use crate::cluster::waypoints::Waypoint;
use crate::cluster::{Inventory, Service};
use crate::config::Account;
use crate::istio::{Authorizer, DecidedBy, Decision, Protocol, ProxyKind, Request, Verdict};
use crate::krm::{Labels, Place};
use crate::ray::{Group, Workload};

/// The calls to one Service, or to the pods' own addresses, that pass a waypoint.
pub struct WaypointHop<'s> {
    pub waypoint: Waypoint,
    /// `None` for calls to the pods' own addresses.
    pub service: Option<&'s Service<'s>>,
    pub proxy: Authorizer<'s>,
    /// The label that names the waypoint, or else the workload.
    pub place: Place,
    /// The ports of the Service.
    ports: Vec<WaypointPort>,
    /// The account of Kubeflow's gateway, if the gateway calls the pods directly and skips the waypoint.
    skipped_by: Option<&'s Account>,
}

#[derive(Clone, Copy)]
struct WaypointPort {
    /// The waypoint's policies see this number, and the pod's see `target`.
    number: u16,
    target: u16,
    protocol: Protocol,
}

impl<'s> WaypointHop<'s> {
    /// Finds the waypoints in front of the pods of `group`, which have `labels` and are selected by `services`.
    pub fn all(
        inventory: &'s Inventory<'s>,
        (workload, namespace): (&Workload, &'s str),
        (group, labels): (&Group, &Labels),
        services: &[&'s Service<'s>],
    ) -> Vec<Self> {
        let installation = inventory.installation.of(Some(namespace));
        let of_services = services
            .iter()
            .filter_map(|&service| Some((inventory.waypoint_of_service(service, Some(namespace))?, Some(service))));
        let own_labels = || workload.at(&group.pod.field.join("metadata.labels"));
        let of_pods = inventory.waypoint_of_pod(labels, own_labels, namespace).map(|waypoint| (waypoint, None));
        let hop = |(waypoint, service): (Waypoint, Option<&'s Service<'s>>)| {
            let named = service.map(|service| (namespace, service.name.as_str()));
            let policies = inventory.policies().at_waypoint(&waypoint, named, &installation.root_namespace);
            let ports = service.iter().flat_map(|service| &*service.ports).filter_map(|port| {
                Some(WaypointPort { number: port.number, target: port.target(&group.pod)?, protocol: port.protocol })
            });
            let (kind, trust) = (ProxyKind::Waypoint, &installation.trust);
            Self {
                proxy: Authorizer { kind, namespace, trust, policies, peers: Vec::new() },
                place: waypoint.label.clone().unwrap_or_else(|| workload.subject.at("")),
                skipped_by: if waypoint.takes_ingress { None } else { installation.login_gateway() },
                ports: ports.collect(),
                waypoint,
                service,
            }
        };
        of_services.chain(of_pods).map(hop).collect()
    }

    /// Returns the ports that the Service targets or the waypoint's policies name. All other ports are treated alike.
    pub fn named_ports(&self) -> impl Iterator<Item = u16> {
        self.ports.iter().map(|port| port.target).chain(self.proxy.named_ports())
    }

    /// Returns the waypoint's ports that lead to the pods' `port`.
    fn ports_leading_to(&self, port: u16) -> impl Iterator<Item = WaypointPort> {
        let to_pod =
            self.service.is_none().then_some(WaypointPort { number: port, target: port, protocol: Protocol::Http });
        self.ports.iter().copied().filter(move |passed| passed.target == port).chain(to_pod)
    }

    /// Returns the decision of the waypoint alone, or `None` if the request cannot come through the waypoint.
    pub fn own_decision(&self, request: &Request) -> Option<Decision<'s>> {
        let caller = Requester::parse(request.principal.as_ref()?).ok()?.account;
        if caller.as_ref() == self.skipped_by {
            return None;
        }
        let decide = |WaypointPort { number, protocol, .. }| {
            self.proxy.decide(&Request { port: number, ..request.clone() }, protocol)
        };
        let decisions = self.ports_leading_to(request.port).map(decide);
        let decision = decisions.min_by_key(|decision| std::cmp::Reverse(decision.verdict))?;
        Some(Decision { decided_by: self.name_open_waypoint(decision.decided_by), ..decision })
    }

    /// Decides on `request` at the waypoint and then at `pods`. Returns `None` if it cannot come through the waypoint.
    pub(super) fn decide(&self, pods: &Pods<'s>, request: &Request) -> Option<Decision<'s>> {
        let decision = self.own_decision(request)?;
        let account = &self.waypoint.account;
        let principal = Requester::of(account.clone()).request(self.proxy.trust, request.port).principal;
        let onward =
            pods.decide_directly(&Request { principal, namespace: None, labels: None, ip: None, ..request.clone() });
        Some(match (decision.verdict, onward.verdict, onward.condition) {
            (Verdict::No, ..) | (_, Verdict::Yes, _) => decision,
            (_, Verdict::Conditional, Some(condition)) => decision.depending_on(&condition),
            _ => Decision::refused(DecidedBy::WaypointRefused(account.to_string())),
        })
    }

    /// Replaces `NoAllowPolicy` with `OpenWaypoint`, so that a finding points to the waypoint and not to the pods.
    fn name_open_waypoint(&self, decided_by: DecidedBy<'s>) -> DecidedBy<'s> {
        if matches!(decided_by, DecidedBy::NoAllowPolicy) {
            DecidedBy::OpenWaypoint(self.place.clone().into())
        } else {
            decided_by
        }
    }

    /// Returns pairs of the requests to some ports of the pods, and what the waypoint's own policies admit to them.
    pub(in crate::access) fn own_admissions(&self) -> Vec<(Requests, Admission<'s>)> {
        let admission = |protocols: &[_], as_seen: &dyn Fn(Requests) -> Requests| {
            let Admission { grants: allowed, limit } = Admission::of(&self.proxy, protocols);
            let grants = allowed
                .into_iter()
                .map(|(decided_by, requests)| (self.name_open_waypoint(decided_by), as_seen(requests)));
            Admission { grants: grants.collect(), limit: as_seen(limit) }
        };
        let of_service = self.ports.iter().map(|&WaypointPort { number, target, protocol }| {
            (Requests::port(target), admission(&[(number, protocol)], &|requests| requests.if_sent_to(number)))
        });
        let of_pods = self.service.is_none().then(|| (Requests::every(), admission(&[], &|requests| requests)));
        of_service.chain(of_pods).collect()
    }

    /// Returns exactly the requests that [`Self::decide`] does not refuse, given that the pods' guards admit `direct`.
    pub(super) fn grants(&self, direct: &Requests) -> Vec<(DecidedBy<'s>, Requests)> {
        let outside = Requests::plaintext() | self.skipped_by.map_or_else(Requests::none, Requests::from_account);
        let passing = !outside & direct.if_sent_by(&self.waypoint.account);
        let grants = self.own_admissions().into_iter().flat_map(|(ports, Admission { grants, limit })| {
            let within = Requests::all([ports, passing.clone(), limit]);
            grants.into_iter().map(move |(decided_by, requests)| (decided_by, requests & within.clone()))
        });
        grants.collect()
    }
}
