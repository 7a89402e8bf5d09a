//! The one answer on whether a caller reaches a port: yes, no, or conditional. Every command reports this answer.
//!
//! An object that raygate cannot read makes an answer conditional, and never makes it no.

use itertools::{Itertools, chain};

use super::requests::Requests;
use super::{AuditedWorkload, Destination, Pods, Ports, Purpose, Requester, sender};
use crate::cluster::kubeflow::{GROUPS_HEADER, TOKEN_HEADER};
use crate::cluster::network::{Endpoint, Match};
use crate::cluster::{Effect, Unknown, Visibility};
use crate::config::Account;
use crate::gateways::Proxy;
use crate::istio::{Author, DecidedBy, Decision, Request, Verdict};
use crate::model::Login;

pub(super) const TOKEN: &str = "Ray's token";
const CERTIFICATE: &str = "a certificate that Ray's own TLS accepts";

/// Someone outside the cluster, and the request that Ray is to get from them.
pub struct Visitor<'v> {
    /// The visitor's user name and then their groups. The list is empty for a visitor with no login.
    pub names: &'v [String],
    /// The port and the principal of this request are ignored.
    pub request: &'v Request,
}

/// The verdicts that a visitor's request gets at each step towards one destination. `verdict` is the lowest of them.
pub struct RouteVerdicts<'s> {
    pub verdict: Verdict,
    /// Whether the route leads to the path that the visitor wants.
    pub carries: Verdict,
    pub login: Verdict,
    pub at_pod: Decision<'s>,
}

impl Pods<'_> {
    /// Returns `decision`, made conditional if an object that raygate cannot read may overrule it.
    pub fn unless_overruled<'d>(&self, decision: Decision<'d>) -> Decision<'d> {
        let is_by_network = matches!(decision.decided_by, DecidedBy::Isolated(_) | DecidedBy::NoEgress(_));
        let may_overrule = |it: &&Unknown| match (&it.effect, decision.verdict) {
            (Effect::Network, Verdict::No) => is_by_network,
            (Effect::Network, _) => {
                self.ingress.is_none() && matches!(decision.decided_by, DecidedBy::NoMesh | DecidedBy::NoSidecar(_))
            }
            (Effect::Sidecar, Verdict::No) => !is_by_network,
            (Effect::Pods, Verdict::No) => true,
            _ => false,
        };
        self.unknowns.iter().find(may_overrule).map_or(decision.clone(), |it| decision.depending_on(&it.condition()))
    }

    /// Returns a network policy that selects these pods and that raygate cannot read.
    pub fn unread_network_policy(&self) -> Option<&Unknown> {
        self.unknowns.iter().find(|it| it.effect == Effect::Network)
    }
}

impl<'s> AuditedWorkload<'s> {
    /// Returns the credential that Ray itself demands on ports of `purpose`. Ray's TLS does not cover its agents.
    pub(super) fn own_check(&self, purpose: Purpose) -> Option<&'static str> {
        match purpose {
            Purpose::Serve | Purpose::Metrics => None,
            _ if self.inventory.has_token(self.workload) => Some(TOKEN),
            Purpose::Gcs | Purpose::Client if self.cluster.has_tls() => Some(CERTIFICATE),
            _ => None,
        }
    }

    /// Returns the requests that pass Ray's own token and certificate checks.
    pub(super) fn past_own_checks(&self) -> Requests {
        Requests::all([TOKEN, CERTIFICATE].into_iter().filter_map(|check| {
            let guarded = self.port_groups().filter(|(_, group)| self.own_check(group.purpose) == Some(check));
            let ports: Ports = guarded.map(|(_, group)| &group.ports).collect();
            (!ports.is_empty()).then(|| !ports.requests() | Requests::fact(check, ""))
        }))
    }

    /// Returns `decision`, made conditional if it rests on objects that raygate cannot read or the user may not read.
    pub fn qualified<'d>(&self, pods: &Pods, decision: Decision<'d>) -> Decision<'d> {
        let decision = pods.unless_overruled(decision);
        match self.inventory.live_cluster {
            Some(live_cluster) => live_cluster.qualified(decision, self.namespace, &self.installation.root_namespace),
            None => decision,
        }
    }

    /// Returns the guards' `decision`, made conditional if Ray demands a token or certificate, or if unread objects
    /// matter. A caller in the workload's namespace, or a user who comes through the gateway, is assumed to have
    /// those credentials.
    pub(super) fn answer_after<'d>(&self, pods: &Pods, request: &Request, decision: Decision<'d>) -> Decision<'d> {
        let from = sender(request).namespace;
        let is_user = from == self.installation.gateway.namespace
            && request.headers.contains_key(self.installation.user_header());
        let is_outside = from != self.namespace && !is_user;
        let ports = pods.port_groups.iter().find(|it| it.ports.contains(request.port));
        match ports.and_then(|it| self.own_check(it.purpose)) {
            Some(check) if is_outside && decision.verdict > Verdict::No => {
                self.qualified(pods, decision.depending_on(check))
            }
            _ => self.qualified(pods, decision),
        }
    }

    /// Returns the answer for a caller that leaves its own sidecar and NetworkPolicies as the input has them.
    pub fn answer<'d>(&'d self, pods: &Pods<'s>, request: &'d Request) -> Decision<'d> {
        self.answer_after(pods, request, self.after_egress(pods, request, self.as_its_sidecar_sends(pods, request)))
    }

    /// Decides on `request` as the caller's sidecar sends it, which is in plaintext if it sees no Service for the port.
    /// No Sidecar object applies to a gateway.
    fn as_its_sidecar_sends(&self, pods: &Pods<'s>, request: &Request) -> Decision<'s> {
        let (decision, plaintext) = (pods.decide(request), pods.decide(&in_plaintext(request)).verdict);
        if pods.is_ambient() || plaintext >= decision.verdict {
            return decision;
        }
        if self.is_called_in_plaintext(pods, request) {
            let port = request.port;
            return decision.depending_on(&format!(
                "mTLS of the caller's own making. No Service lists {port}, so a sidecar calls it in plaintext, and that gets: {plaintext}"
            ));
        }
        // Kubeflow is responsible for the Sidecar objects of its own callers.
        let namespace = sender(request).namespace;
        if namespace == self.installation.root_namespace
            || matches!(decision.decided_by, DecidedBy::Rule(it, _) if it.author == Author::Kubeflow)
        {
            return decision;
        }
        let lists = format!("a Sidecar in {namespace} that lists {}/*", self.namespace);
        let account = request.principal.as_deref().and_then(|it| it.rsplit('/').next());
        match self.inventory.visibility(namespace, account, self.workload) {
            Visibility::Shown => decision,
            Visibility::NeedsSidecar => decision
                .depending_on(&format!("{lists}, without which Kubeflow 1.11 and later make the call plaintext")),
            Visibility::Hidden => {
                decision.depending_on(&format!("{lists}. The input's leaves it out, so the call is plaintext"))
            }
        }
    }

    /// Whether the caller's sidecar knows the port neither from a Service nor from raygate's EnvoyFilter. A caller with
    /// the account of the cluster's pods is assumed to be such a pod, unless its labels are given.
    pub fn is_called_in_plaintext(&self, pods: &Pods, request: &Request) -> bool {
        let principal = request.principal.as_deref().unwrap_or_default();
        let has_account =
            |own: &&Pods| principal.ends_with(&Account::new(self.namespace, &own.account).principal_in(""));
        let of_node = self.groups.iter().find(has_account).map(|own| &own.labels);
        let carried =
            request.labels.as_ref().or(of_node).map(|it| self.inventory.mtls_ports(sender(request).namespace, it));
        !pods.is_listed(request.port) && !matches!(carried, Some(Ok(ports)) if ports.contains(request.port))
    }

    /// Returns `decision`, restricted by the egress rules of the NetworkPolicies that select the caller.
    fn after_egress<'d>(&'d self, pods: &Pods, request: &'d Request, decision: Decision<'d>) -> Decision<'d> {
        let called = Endpoint { namespace: self.namespace, labels: Some(&pods.labels), ip: None };
        let port = pods.port_on_the_wire(request.port, request.principal.is_some());
        match self.inventory.network_policies().egress(sender(request), (called, &pods.group.pod), port) {
            _ if decision.verdict == Verdict::No => decision,
            Some((Match::No, policy)) if policy.namespace.is_none() && sender(request).namespace != self.namespace => {
                decision.depending_on(&format!("{} not being applied to the caller's namespace", policy.place.subject))
            }
            Some((Match::No, policy)) => Decision::refused(DecidedBy::NoEgress(&policy.place)),
            Some((Match::If(on), policy)) => {
                decision.depending_on(&format!("{on}, for egress under {}", policy.place.subject))
            }
            _ => decision,
        }
    }

    /// Follows a visitor's request to `to`, where the login must pass the visitor and a pod must admit the proxy.
    pub fn route_verdicts(&self, to: &Destination, Visitor { names, request }: &Visitor) -> RouteVerdicts<'s> {
        let outside = Requester { ip: request.ip, ..Requester::default() };
        let sent = to.paths_for(&request.normal_path());
        let login = sent.iter().flatten().map(|path| to.guard.admits(names, Some((&request.method, path)))).max();
        let login = login.unwrap_or_else(|| to.guard.admits(names, None));
        // A gateway resolves a path before routing, and forwards the resolved path. Not every ingress controller does.
        let carries = match (to.purpose, sent.is_some_and(|it| it.is_empty()), to.proxy) {
            (Some(Purpose::Serve), true, Proxy::Kubeflow | Proxy::Gateway) if !to.is_in_doubt() => Verdict::No,
            (Some(Purpose::Serve), true, _) => Verdict::Conditional,
            _ => Verdict::Yes,
        };
        let callers = match names.first() {
            Some(user) if to.proxy == Proxy::Kubeflow && to.login() == Login::Kubeflow && !to.names_a_user(self) => {
                // A user can send their token to the pods on any route, and can withhold it on some routes.
                let groups =
                    chain([names[1..].to_vec()], (names.len() > 1 && !self.is_handed_token(to)).then(Vec::new));
                groups.map(|groups| Requester { groups, ..Requester::user(self.installation, user) }).collect()
            }
            // Where the gateway does not name the user, the visitor or the route can name the owner.
            _ if to.proxy == Proxy::Kubeflow => vec![self.owner()],
            _ => chain([outside], to.proxy_requester(self)).collect(),
        };
        let decide = |(pods, caller): (&Pods<'s>, &Requester)| {
            let own = caller.request(&self.installation.trust, to.port.unwrap_or_default());
            let mut sent = Request {
                method: request.method.clone(),
                path: request.path.clone(),
                host: request.host.clone(),
                ..own
            };
            let groups = (names.len() > 1 && caller.user.is_some()).then(|| (GROUPS_HEADER, names[1..].join(",")));
            let given = chain(request.headers.iter().map(|(name, value)| (&**name, value.clone())), groups);
            for (name, value) in given.chain(to.headers.iter().map(|(name, value)| (&**name, value.to_string()))) {
                if caller.user.as_ref().is_none_or(|(header, _)| header != name) {
                    sent.set_header(name, value);
                }
            }
            self.qualified(pods, pods.decide(&sent))
        };
        let is_behind = |pods: &&Pods| {
            let is_selected = to
                .service
                .map_or(pods.group.is_head, |service| pods.services.iter().any(|it| std::ptr::eq(*it, service)));
            is_selected && pods.port_groups.iter().any(|it| to.ray_port.is_some_and(|port| it.ports.contains(port)))
        };
        let pairs =
            self.groups.iter().filter(is_behind).flat_map(|pods| callers.iter().map(move |caller| (pods, caller)));
        let best = pairs.map(decide).min_by_key(|it| std::cmp::Reverse(it.verdict));
        let mut at_pod = best.unwrap_or_else(|| decide((self.head(), &callers[0])));
        // Only Kubeflow's gateway, and a Gateway behind a proven login, are refused for certain.
        let is_known = match to.proxy {
            Proxy::None => true,
            Proxy::Kubeflow => to.login() == Login::Kubeflow && !to.names_a_user(self),
            Proxy::Gateway => to.caller.is_some() && to.login() > Login::Unverified,
            Proxy::Controller(_) => false,
        };
        if at_pod.verdict == Verdict::No && !is_known {
            at_pod = at_pod.depending_on("the proxy arriving as someone whom the pods admit");
        }
        RouteVerdicts { verdict: login.min(at_pod.verdict).min(carries), carries, login, at_pod }
    }

    /// Whether the route object of `to` hands a user's token to the pods' proxy, and that proxy verifies the token.
    fn is_handed_token(&self, to: &Destination) -> bool {
        let (head, here) = (self.head(), Some(self.namespace));
        let waypoints = head.waypoints.iter().map(|it| (here, it.waypoint.name.as_str())).collect_vec();
        let checks = self.inventory.request_authentications(&[here, None], &head.labels, &waypoints);
        let hands = |it: &Destination| it.place.subject == to.place.subject && it.headers.contains_key(TOKEN_HEADER);
        !checks.is_empty() && self.destinations.iter().any(hands)
    }

    /// Returns the verdict for a visitor who wants Ray's `port`, the most open destination, and any unread object or
    /// route that may lead to the port all the same.
    pub fn answer_from_outside(
        &self,
        port: u16,
        visitor: &Visitor,
    ) -> (Verdict, Option<(&Destination<'s>, RouteVerdicts<'s>)>, Option<String>) {
        let all = self.destinations.iter().filter(|it| it.ray_port == Some(port) || it.port == Some(port));
        let best = all
            .map(|it| (it, self.route_verdicts(it, visitor)))
            .min_by_key(|(_, it)| std::cmp::Reverse((it.verdict, it.carries)));
        let verdict = best.as_ref().map_or(Verdict::No, |(_, it)| it.verdict);
        if self.inventory.live_cluster.is_some_and(|it| !it.unread.is_empty()) {
            return (Verdict::Conditional, best, Some("routes and logins that were not read".into()));
        }
        let unknown =
            self.unknowns().find(|it| matches!(it.effect, Effect::Route(_) | Effect::Pods) && verdict == Verdict::No);
        (if unknown.is_some() { Verdict::Conditional } else { verdict }, best, unknown.map(Unknown::condition))
    }
}

pub fn in_plaintext(request: &Request) -> Request {
    Request { principal: None, namespace: Some(sender(request).namespace.into()), ..request.clone() }
}
