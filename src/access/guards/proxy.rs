//! A pod's sidecar, or its node's ztunnel, as a guard, on the ports whose traffic passes through it.

use indexmap::IndexMap;

use crate::access::requests::Admission;
use crate::access::{Pods, Ports};
use crate::config::pieces;
use crate::istio::{Authorizer, Decision, Ground, Request};

pub fn decide<'s>(pods: &Pods, proxy: &Authorizer<'s>, request: &Request) -> Decision<'s> {
    match pods.bypass(request.port) {
        Some(place) => Decision::admitted(Ground::NoSidecar(place.into())),
        None => proxy.decide(request, pods.protocol(request.port)),
    }
}

pub fn admission<'s>(pods: &Pods, proxy: &Authorizer<'s>) -> Admission<'s> {
    let mut bypasses = IndexMap::<_, Ports>::new();
    for (first, last) in pieces(1, u16::MAX, pods.annotated_ports().into_iter()) {
        if let Some(place) = pods.bypass(first) {
            bypasses.entry(place).or_default().add(first, last);
        }
    }
    let around = bypasses.values().collect::<Ports>().requests();
    let bypasses = bypasses.into_iter().map(|(place, ports)| (Ground::NoSidecar(place.into()), ports.requests()));
    let Admission { grants, limit } = Admission::of(proxy, &pods.protocols());
    let through = !around.clone();
    let grants = bypasses.chain(grants.into_iter().map(|(ground, requests)| (ground, requests & through.clone())));
    Admission { grants: grants.collect(), limit: around | limit }
}
