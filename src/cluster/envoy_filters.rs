//! Reads what the EnvoyFilters of the input do to a proxy, as far as raygate can tell.

use super::peers::{self, CHAIN};
use crate::config::Ports;
use crate::istio::{LoginScript, PeerChains};
use crate::json::Text;
use crate::k8s::envoy_filter::{self, Chain, Patch};
use crate::k8s::{Object, Opaque, Read};
use crate::krm::{Field, Labels, Place, Subject};

pub const INBOUND: &str = "SIDECAR_INBOUND";
pub const GATEWAY: &str = "GATEWAY";

#[derive(Clone, Copy, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "camelCase")]
pub enum Listener {
    VirtualInbound,
    VirtualOutbound,
}

/// A filter chain that a patch adds to one of a sidecar's two catch-all listeners.
pub struct AddedChain {
    /// The position of the patch in `configPatches`.
    pub index: usize,
    pub listener: Listener,
    pub name: Option<Text>,
    /// The chain's `filter_chain_match`.
    pub matches: Opaque,
    /// The patch's `match.proxy`, by which two patches may be meant for different sidecars.
    pub proxy: Opaque,
}

/// An EnvoyFilter that selects pods by their labels.
pub struct EnvoyFilter {
    pub subject: Subject,
    pub(super) namespace: Option<Text>,
    pub(super) selector: Labels,
    pub chains: Vec<AddedChain>,
    /// This is set if the filter adds the chains that raygate writes for calls between a Ray cluster's pods.
    pub peers: Option<Box<PeerChains>>,
    /// The ports on which the filter sends the pod's outbound calls to raygate's chain for mTLS.
    pub carried: Ports,
    /// Whether the filter also adds the chain for mTLS. If not, another EnvoyFilter must add it.
    pub has_chain: bool,
    /// The first field that may change who is admitted: at a sidecar, and then at a gateway.
    pub(super) unread: [Option<Field>; 2],
}

impl EnvoyFilter {
    /// Returns `None` if the filter affects no verdict or has `targetRefs`. `given` is the namespace of objects that
    /// name none.
    pub(super) fn read(object: &Object, given: Option<&str>) -> Option<Self> {
        let spec = object.read::<envoy_filter::EnvoyFilter>();
        let patches = || spec.config_patches.iter();
        let peers = if spec.left_over.is_empty() { PeerChains::read(&spec) } else { None };
        let is_ours = |it: Chain| {
            it.name == CHAIN && it.filters.first().is_some_and(|it| *it.typed_config.cluster == peers::cluster_name())
        };
        let filter = Self {
            subject: object.subject(),
            namespace: object.namespace().or(given).map(Into::into),
            selector: spec.workload_selector.labels.clone(),
            chains: patches().enumerate().flat_map(|(index, patch)| added_chains(patch, index)).collect(),
            carried: patches()
                .filter(|it| it.apply_to == "LISTENER")
                .map(peers::mtls_ports_of)
                .collect::<Vec<_>>()
                .iter()
                .collect(),
            has_chain: peers.is_none() && patches().filter_map(|it| it.patch.value.pick()).any(is_ours),
            unread: if peers.is_none() {
                [INBOUND, GATEWAY].map(|context| unread(&spec, context))
            } else {
                [None, None]
            },
            peers: peers.map(Box::new),
        };
        let is_idle = filter.chains.is_empty() && filter.carried.is_empty() && filter.unread == [None, None];
        (!is_idle && spec.target_refs.is_empty()).then_some(filter)
    }

    pub fn place(&self, chain: &AddedChain) -> Place {
        self.subject.at("spec.configPatches").index(chain.index)
    }
}

/// Returns the first field of `filter` that may change who is admitted at a proxy of this `context`.
pub(super) fn unread(filter: &Read<envoy_filter::EnvoyFilter>, context: &str) -> Option<Field> {
    let is_harmless = |patch: &Patch| {
        // The route of `runtimeClusters` picks its backend after the login, and accepts each account of the profile.
        let is_for_clusters = patch.r#match.route_configuration.vhost.route.name.starts_with("raygate.");
        let further: &[_] = match &*patch.apply_to {
            "HTTP_ROUTE" if context == GATEWAY && is_for_clusters => &["inline_cluster_specifier_plugin", "redirect"],
            "CLUSTER" => &["transport_socket"],
            _ => &[],
        };
        !patch.reaches(context) || patch.only_merges(further) || LoginScript::wrote(patch)
    };
    let patch = filter.config_patches.iter().position(|patch| !is_harmless(patch));
    patch
        .map(|index| Field::new("spec.configPatches").index(index))
        .or_else(|| Some(filter.left_over.first()?.field.clone()))
}

/// Returns the chains that `patch` adds to the catch-all listeners, on which Istio ignores a patch's port.
fn added_chains(patch: &Patch, index: usize) -> Vec<AddedChain> {
    let adds = patch.apply_to == "FILTER_CHAIN" && patch.patch.operation == "ADD";
    let reaches = |(listener, context): &(Listener, &str)| {
        adds && patch.reaches(context)
            && patch.r#match.listener.name.as_ref().is_none_or(|it| **it == listener.to_string())
    };
    let chain = |(listener, _)| {
        let Chain { name, filter_chain_match, .. } = patch.patch.value.pick().unwrap_or_default();
        let name = Some(name).filter(|name| !name.is_empty());
        AddedChain { index, listener, name, matches: filter_chain_match, proxy: patch.r#match.proxy.clone() }
    };
    let listeners = [(Listener::VirtualInbound, INBOUND), (Listener::VirtualOutbound, "SIDECAR_OUTBOUND")];
    listeners.into_iter().filter(reaches).map(chain).collect()
}
