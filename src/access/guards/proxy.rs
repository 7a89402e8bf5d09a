//! A pod's sidecar, or its node's ztunnel, as a guard, on the ports whose traffic passes through it.

use super::{Admission, Guard};
use crate::access::Pods;
use crate::access::requests::{AuthorizerSets, Requests};
use crate::config::pieces;
use crate::istio::{Authorizer, Decision, Ground, Request};

pub struct InFrontOf<'p, 's> {
    pub pods: &'p Pods<'s>,
    pub proxy: &'p Authorizer<'s>,
}

impl<'s> Guard<'s> for InFrontOf<'_, 's> {
    fn decide(&self, request: &Request) -> Decision<'s> {
        match self.pods.bypass(request.port) {
            Some(place) => Decision::admitted(Ground::NoSidecar(place.into())),
            None => self.proxy.decide(request, self.pods.protocol(request.port)),
        }
    }

    fn admission(&self) -> Admission<'s> {
        let mut bypasses: Vec<(_, Vec<_>)> = Vec::new();
        for (first, last) in pieces(1, u16::MAX, self.pods.annotated_ports().into_iter()) {
            let Some(place) = self.pods.bypass(first) else { continue };
            match bypasses.iter_mut().find(|(known, _)| *known == place) {
                Some((_, ports)) => ports.push(Requests::ports(first, last)),
                None => bypasses.push((place, vec![Requests::ports(first, last)])),
            }
        }
        let bypasses =
            bypasses.into_iter().map(|(place, ports)| (Ground::NoSidecar(place.into()), Requests::any(ports)));
        let mut grants: Vec<_> = bypasses.collect();
        let around = Requests::any(grants.iter().map(|(_, ports)| ports.clone()));
        let through = !around.clone();
        let AuthorizerSets { allowed, limit } = AuthorizerSets::of(self.proxy, &self.pods.protocols());
        grants.extend(allowed.into_iter().map(|(ground, requests)| (ground, requests & through.clone())));
        Admission { grants, limit: around | limit }
    }
}
