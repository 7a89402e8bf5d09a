//! The NetworkPolicies that select some pods, as a guard.

use super::{Admission, Guard};
use crate::access::requests::{Dimension, OTHER_PROFILE, Requests};
use crate::access::{Pods, Ports};
use crate::cluster::network::{Endpoint, Fit, Isolation, Peer, Selector};
use crate::cluster::waypoints::HBONE_PORT;
use crate::istio::{Decision, Ground, Request};

pub struct Around<'p, 's> {
    pub pods: &'p Pods<'s>,
    pub isolation: &'p Isolation<'s>,
}

/// The pod that sends `request`. A plaintext caller that says no more is in a namespace that no policy names.
pub fn sender(request: &Request) -> Endpoint<'_> {
    let by_identity = request.principal.as_deref().and_then(|principal| principal.split('/').nth(2));
    let namespace = by_identity.or(request.namespace.as_deref()).unwrap_or(OTHER_PROFILE);
    Endpoint { namespace, labels: request.labels.as_ref(), ip: request.ip }
}

impl<'s> Guard<'s> for Around<'_, 's> {
    fn decide(&self, request: &Request) -> Decision<'s> {
        let port = self.pods.port_on_the_wire(request.port, request.principal.is_some());
        match self.isolation.best(sender(request), "TCP", port, Some(&self.pods.group.pod)) {
            Some((Fit::If(on), rule)) => Decision::admitted(Ground::NetworkRule(&rule.place)).depending_on(&on),
            Some((_, rule)) => Decision::admitted(Ground::NetworkRule(&rule.place)),
            None => Decision::refused(Ground::Isolated(&self.isolation.by.place)),
        }
    }

    fn admission(&self) -> Admission<'s> {
        let grants = self.isolation.rules.iter().map(|rule| {
            let ports: Ports = rule.ports("TCP", Some(&self.pods.group.pod)).into_iter().collect();
            let ports = match (self.pods.is_ambient(), ports.contains(HBONE_PORT)) {
                (false, _) => ports.requests(),
                (true, false) => Requests::plaintext() & ports.requests(),
                (true, true) => !Requests::plaintext() | ports.requests(),
            };
            let peers = rule.peers.iter().map(|peer| self.requests_of(peer));
            let peers = if rule.peers.is_empty() { Requests::every() } else { Requests::any(peers) };
            (Ground::NetworkRule(&rule.place), ports & peers)
        });
        Admission { grants: grants.collect(), limit: Requests::every() }
    }
}

impl Around<'_, '_> {
    fn requests_of(&self, peer: &Peer) -> Requests {
        match peer {
            Peer::Addresses { block, except } => {
                let within = |block: &ipnet::IpNet| Requests::within(Dimension::SourceIp, *block);
                within(block) & !Requests::any(except.iter().map(within))
            }
            // A pod chooses its own labels, so without a limit on namespaces they keep nobody out.
            Peer::Pods { namespaces: Some(selector), .. } if selector.is_empty() => Requests::every(),
            Peer::Pods { namespaces, pods } => {
                let own = || Requests::is(Dimension::Namespace, self.isolation.namespace);
                namespaces.as_ref().map_or_else(own, |selector| self.selected(selector))
                    & requests_that(Fit::of_pod(pods, None))
            }
        }
    }

    fn selected(&self, selector: &Selector) -> Requests {
        let policies = self.isolation.policies();
        let fit = |name| requests_that(policies.namespace_fit(selector, name));
        let known = policies.namespaces_for(selector).into_iter();
        let known: Vec<_> = known.map(|name| (Requests::is(Dimension::Namespace, name), fit(name))).collect();
        // No namespace has the empty name, so it stands for all the others.
        let is_known =
            Requests::any(known.iter().map(|(there, _)| there.clone())) | Requests::from_named(&policies.namespaces);
        let others = !is_known & fit("");
        Requests::any(known.into_iter().map(|(there, fit)| there & fit).chain([others]))
    }
}

fn requests_that(fit: Fit) -> Requests {
    match fit {
        Fit::No => Requests::none(),
        Fit::If(condition) => Requests::fact(&condition, ""),
        Fit::Yes => Requests::every(),
    }
}
