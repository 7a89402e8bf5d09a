//! Applies the policies of a pod's sidecar, or of its node's ztunnel, on the ports whose traffic passes through it.

use indexmap::IndexMap;
use itertools::chain;

use crate::access::requests::{Admission, Requests};
use crate::access::{Pods, Ports, Requester};
use crate::config::{Account, pieces};
use crate::istio::{Authorizer, DecidedBy, Decision, PeerChains, Request, Verdict};

/// Decides on `request` at the proxy. A caller with one of the pods' own accounts can choose the peer filter chains, to
/// which no policy applies.
pub fn decide<'s>(pods: &Pods<'s>, proxy: &Authorizer<'s>, request: &Request) -> Decision<'s> {
    if let Some(place) = pods.bypass(request.port) {
        return Decision::admitted(DecidedBy::NoSidecar(place.into()));
    }
    let decision = proxy.decide(request, pods.protocol(request.port));
    let admits = |(_, chains): &(_, &PeerChains)| {
        let is_caller = |name: &String| {
            let own = Requester::of(Account::new(proxy.namespace, name)).request(proxy.trust, request.port);
            own.principal == request.principal
        };
        pods.ports_of(chains).contains(request.port) && chains.accounts.iter().any(is_caller)
    };
    match decision.verdict {
        Verdict::Yes => decision,
        _ => pods
            .peer_chains()
            .find(admits)
            .map_or(decision, |(filter, _)| Decision::admitted(DecidedBy::PeerChain(filter))),
    }
}

/// Returns the requests that bypass the proxy, that its policies admit, or that a peer filter chain takes.
pub fn admission<'s>(pods: &Pods<'s>, proxy: &Authorizer<'s>) -> Admission<'s> {
    let mut bypasses = IndexMap::<_, Ports>::new();
    for (first, last) in pieces(1, u16::MAX, pods.annotated_ports().into_iter()) {
        if let Some(place) = pods.bypass(first) {
            bypasses.entry(place).or_default().add(first, last);
        }
    }
    let around = bypasses.values().collect::<Ports>().requests();
    let bypasses = bypasses.into_iter().map(|(place, ports)| (DecidedBy::NoSidecar(place.into()), ports.requests()));
    let Admission { grants, limit } = Admission::of(proxy, &pods.protocols());
    let through = !around.clone();
    let grants =
        bypasses.chain(grants.into_iter().map(|(decided_by, requests)| (decided_by, requests & through.clone())));
    let of_peers = pods.peer_chains().map(|(filter, chains)| {
        let accounts = chains.accounts.iter().map(|name| Requester::of(Account::new(proxy.namespace, name)));
        let callers = Requests::any(accounts.map(|caller| caller.requests(proxy.trust)));
        (DecidedBy::PeerChain(filter), callers & pods.ports_of(chains).requests())
    });
    let of_peers: Vec<_> = of_peers.collect();
    let limit = Requests::any(chain([around, limit], of_peers.iter().map(|(_, requests)| requests.clone())));
    Admission { grants: grants.chain(of_peers).collect(), limit }
}
