//! Applies the ingress rules of the NetworkPolicies that select some pods, to one request or to sets of requests.

use crate::access::requests::{Dimension, OTHER_PROFILE, Requests};
use crate::access::{Pods, Ports};
use crate::cluster::network::{Endpoint, Isolation, Match, Peer};
use crate::cluster::waypoints::HBONE_PORT;
use crate::config::Selector;
use crate::istio::{DecidedBy, Decision, Request};

/// Returns the pod that sends `request`. A plaintext caller without a namespace gets one that no policy names.
pub fn sender(request: &Request) -> Endpoint<'_> {
    let by_identity = request.principal.as_deref().and_then(|principal| principal.split('/').nth(2));
    let namespace = by_identity.or(request.namespace.as_deref()).unwrap_or(OTHER_PROFILE);
    Endpoint { namespace, labels: request.labels.as_ref(), ip: request.ip }
}

pub fn decide<'s>(pods: &Pods, isolation: &Isolation<'s>, request: &Request) -> Decision<'s> {
    let port = pods.port_on_the_wire(request.port, request.principal.is_some());
    match isolation.best(sender(request), "TCP", port, Some(&pods.group.pod)) {
        Some((Match::If(on), rule)) => Decision::admitted(DecidedBy::NetworkRule(&rule.place)).depending_on(&on),
        Some((_, rule)) => Decision::admitted(DecidedBy::NetworkRule(&rule.place)),
        None => Decision::refused(DecidedBy::Isolated(&isolation.by.place)),
    }
}

/// Returns each ingress rule of `isolation` with the requests that it admits to `pods`.
pub fn grants<'s>(pods: &Pods, isolation: &Isolation<'s>) -> Vec<(DecidedBy<'s>, Requests)> {
    let grants = isolation.rules.iter().map(|rule| {
        let ports: Ports = rule.ports("TCP", Some(&pods.group.pod)).into_iter().collect();
        let ports = match (pods.is_ambient(), ports.contains(HBONE_PORT)) {
            (false, _) => ports.requests(),
            (true, false) => Requests::plaintext() & ports.requests(),
            (true, true) => !Requests::plaintext() | ports.requests(),
        };
        let peers = rule.peers.iter().map(|peer| requests_from_peer(isolation, peer));
        let peers = if rule.peers.is_empty() { Requests::every() } else { Requests::any(peers) };
        (DecidedBy::NetworkRule(&rule.place), ports & peers)
    });
    grants.collect()
}

fn requests_from_peer(isolation: &Isolation, peer: &Peer) -> Requests {
    match peer {
        Peer::Addresses { block, except } => {
            let within = |block: &ipnet::IpNet| Requests::within(Dimension::SourceIp, *block);
            within(block) & !Requests::any(except.iter().map(within))
        }
        Peer::Pods { namespaces: Some(selector), .. } if selector.is_empty() => Requests::every(),
        // A pod chooses its own labels, so a pod selector keeps nobody out if arbitrary namespaces are admitted.
        Peer::Pods { namespaces: Some(selector), .. }
            if isolation.policies().match_namespace(selector, "") == Match::Yes =>
        {
            requests_from_namespaces(isolation, selector)
        }
        Peer::Pods { namespaces, pods } => {
            let own = || Requests::is(Dimension::Namespace, isolation.namespace);
            namespaces.as_ref().map_or_else(own, |selector| requests_from_namespaces(isolation, selector))
                & every_request_if(Match::of_pod(pods, None))
        }
    }
}

fn requests_from_namespaces(isolation: &Isolation, selector: &Selector) -> Requests {
    let policies = isolation.policies();
    let fit = |name| every_request_if(policies.match_namespace(selector, name));
    let known = policies.namespaces_for(selector).into_iter();
    let known: Vec<_> = known.map(|name| (Requests::is(Dimension::Namespace, name), fit(name))).collect();
    // No namespace has the empty name, so that name stands for all other namespaces.
    let is_known =
        Requests::any(known.iter().map(|(there, _)| there.clone())) | Requests::from_named(&policies.namespaces);
    let others = !is_known & fit("");
    Requests::any(known.into_iter().map(|(there, fit)| there & fit).chain([others]))
}

fn every_request_if(fit: Match) -> Requests {
    match fit {
        Match::No => Requests::none(),
        Match::If(condition) => Requests::fact(&condition, ""),
        Match::Yes => Requests::every(),
    }
}
