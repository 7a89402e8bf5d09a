//! The filter chains that EnvoyFilters add to a sidecar's two catch-all listeners.

use super::Objects;
use super::index::Index;
use crate::istio::PeerChains;
use crate::json::Json;
use crate::krm::{Labels, Place, Resource, Subject, each, labels};

#[derive(Clone, Copy, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "camelCase")]
pub enum Listener {
    VirtualInbound,
    VirtualOutbound,
}

pub struct AddedChain {
    pub place: Place,
    pub listener: Listener,
    pub name: Option<String>,
    /// Its `filter_chain_match`.
    pub matches: Json,
    /// The patch's `match.proxy`, by which two patches may be meant for different sidecars.
    pub proxy: Json,
}

/// An EnvoyFilter that adds at least one chain.
pub struct ChainFilter {
    pub subject: Subject,
    namespace: Option<String>,
    selector: Labels,
    pub chains: Vec<AddedChain>,
    /// Set if its chains are those for a cluster's own pods, as raygate writes them.
    pub peers: Option<PeerChains>,
}

/// `given` is the namespace of objects that name none.
pub(super) fn read(objects: &Objects, given: Option<&str>) -> Index<ChainFilter> {
    let filter = |resource: Resource| {
        let (spec, subject) = (&resource.value["spec"], resource.subject());
        let patches = each(&spec["configPatches"]).enumerate().filter(|_| spec["targetRefs"][0].is_null());
        let chains = patches.flat_map(|(index, patch)| chains(patch, subject.at("spec.configPatches").index(index)));
        let chains: Vec<_> = chains.collect();
        (!chains.is_empty()).then(|| ChainFilter {
            namespace: resource.namespace().or(given).map(Into::into),
            selector: labels(&spec["workloadSelector"]["labels"]),
            peers: PeerChains::read(&spec["configPatches"]),
            subject,
            chains,
        })
    };
    let all = objects.of_kind("networking.istio.io", "EnvoyFilter").filter_map(filter);
    Index::new(all.collect(), |it| (it.namespace.as_deref(), &it.selector))
}

/// Istio disregards a patch's port on these two listeners.
fn chains(patch: &Json, place: Place) -> Vec<AddedChain> {
    let (found, value) = (&patch["match"], &patch["patch"]["value"]);
    let adds = patch["applyTo"] == "FILTER_CHAIN" && patch["patch"]["operation"] == "ADD";
    let reaches = |(listener, context): &(Listener, &str)| {
        adds && found["context"].as_str().is_none_or(|it| it == "ANY" || it == *context)
            && found["listener"]["name"].as_str().is_none_or(|it| it == listener.to_string())
    };
    let chain = |(listener, _)| AddedChain {
        place: place.clone(),
        listener,
        name: value["name"].as_str().filter(|name| !name.is_empty()).map(Into::into),
        matches: value.get("filter_chain_match").unwrap_or(&value["filterChainMatch"]).clone(),
        proxy: found["proxy"].clone(),
    };
    let listeners = [(Listener::VirtualInbound, "SIDECAR_INBOUND"), (Listener::VirtualOutbound, "SIDECAR_OUTBOUND")];
    listeners.into_iter().filter(reaches).map(chain).collect()
}
