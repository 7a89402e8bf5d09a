//! Writes grants as a NetworkPolicy.
//!
//! A NetworkPolicy knows namespaces and labels, but not accounts. So a grant to an account admits that account's whole
//! namespace, and only to the ports where a proxy then checks the account.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde_json::{Value, json};

use crate::cluster::OPERATOR_LABEL;
use crate::cluster::waypoints::HBONE_PORT;
use crate::config::{Account, NetworkPeer, Principal};
use crate::emit::Object;
use crate::json::compact;
use crate::krm::Labels;
use crate::model::{Caller, Grant, Input, ProtectedPods};

const ISTIOD_PORT: u16 = 15012;
/// In the ambient mesh, the kubelet's probes come from these addresses.
const PROBES: [&str; 2] = ["169.254.7.127/32", "fd16:9254:7127:1337:ffff:ffff:ffff:ffff/128"];

const WAYS_IN: &str = "Closes Ray to every caller that is not listed here. In the RayAccess, name a controller in \
                       ingress.source, a scraper in access.metricsFrom, and other callers in networkPolicy.from.";

pub struct NetworkPolicy<'a> {
    pub protected: &'a ProtectedPods,
    pub ingress: Option<Ingress>,
    /// Whether KubeRay's policy denies egress, so that raygate's must allow what Ray and its sidecar need.
    pub egress: bool,
    pub proxied: Proxied,
    /// The policy admits a job's submitter by these pod labels.
    pub submitter: Labels,
    /// The entries of `networkPolicy.from`, each with its ports.
    pub peers: Vec<(&'a NetworkPeer, BTreeSet<u16>)>,
    /// Ray's metrics port, and the further ports that each caller admitted to it may scrape.
    pub scraped_with: Option<(u16, BTreeSet<u16>)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ingress {
    AllGrants,
    /// Only KubeRay's policy was asked for. It gains the grants of single ports: routes, the operator, scrapers.
    PortGrants,
}

/// The ports on which a proxy checks who calls.
#[derive(Clone, Debug, PartialEq)]
pub enum Proxied {
    /// There is no mesh.
    Nothing,
    AllTcp,
    Only(BTreeSet<u16>),
    /// ztunnel checks every TCP port, and callers with an identity arrive on its HBONE port.
    Tunnelled,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Ports {
    AllTcp,
    Only(BTreeSet<u16>),
}

pub fn emit(input: &Input, network: &NetworkPolicy) -> Object {
    let protected = network.protected;
    let own_pods = pods(None, &protected.selector);
    let mut spec = json!({"podSelector": {"matchLabels": protected.selector}, "policyTypes": []});
    let mut types = Vec::new();
    if network.ingress.is_some() {
        types.push("Ingress");
        let granted = rules(ports_by_peer(input, network));
        let probes = if network.proxied == Proxied::Tunnelled { PROBES.iter() } else { [].iter() };
        let free: Value =
            [own_pods.clone()].into_iter().chain(probes.map(|cidr| json!({"ipBlock": {"cidr": cidr}}))).collect();
        spec["ingress"] = std::iter::once(json!({"from": free})).chain(granted).collect();
    }
    if network.egress {
        types.push("Egress");
        spec["egress"] = egress(input, protected.meta.namespace.as_deref(), &own_pods);
    }
    spec["policyTypes"] = types.into();
    // A caller that the input does not show is cut off too. kustomize hides what raygate prints, so an annotation on
    // the policy says this.
    let told = input.config.has_default_network_policy().then_some(("kubernetes.io/description", WAYS_IN));
    Object::new("networking.k8s.io/v1", "NetworkPolicy", &protected.meta, spec).annotated(&Labels::of(told))
}

/// Returns a peer for the pods with `labels` in `namespace`, or else in the policy's namespace.
fn pods(namespace: Option<&str>, labels: &Labels) -> Value {
    let selector = if labels.is_empty() { json!({}) } else { json!({"matchLabels": labels}) };
    compact(json!({
        "namespaceSelector": namespace.map(|name| json!({"matchLabels": {"kubernetes.io/metadata.name": name}})),
        "podSelector": (namespace.is_none() || !labels.is_empty()).then_some(selector),
    }))
}

/// Returns each admitted peer once, with all its ports.
fn ports_by_peer(input: &Input, network: &NetworkPolicy) -> IndexMap<Value, Ports> {
    let mut openings = IndexMap::new();
    let mut open =
        |peer: Value, ports: Ports| match (openings.entry(peer).or_insert(Ports::Only(BTreeSet::new())), ports) {
            (Ports::Only(known), Ports::Only(more)) => known.extend(more),
            (known, _) => *known = Ports::AllTcp,
        };
    let is_tunnelled = network.proxied == Proxied::Tunnelled;
    for grant in
        network.protected.grants.iter().filter(|it| it.port.is_some() || network.ingress == Some(Ingress::AllGrants))
    {
        let by_address = matches!(grant.caller, Caller::Addresses(_));
        let ports = match (grant.port, &network.proxied) {
            _ if is_tunnelled && !by_address => Ports::Only([HBONE_PORT].into()),
            (Some(port), _) => {
                // Nothing checks who calls the sidecar's own ports, so a range of addresses does not get them.
                let further = network.scraped_with.iter().filter(|(scraped, _)| *scraped == port && !by_address);
                Ports::Only(further.flat_map(|(_, ports)| ports).copied().chain([port]).collect())
            }
            (None, Proxied::Only(ports)) => Ports::Only(ports.clone()),
            (None, _) => Ports::AllTcp,
        };
        for peer in peers(input, grant, network) {
            open(peer, ports.clone());
        }
    }
    for (peer, ports) in &network.peers {
        let ports = ports.iter().copied().chain(is_tunnelled.then_some(HBONE_PORT));
        open(pods(peer.namespace.as_deref(), &peer.pod_labels), Ports::Only(ports.collect()));
    }
    openings
}

fn peers(input: &Input, grant: &Grant, network: &NetworkPolicy) -> Vec<Value> {
    let everyone_in = |namespace: Option<&str>| vec![pods(namespace, &Labels::new())];
    let unchecked = network.proxied == Proxied::Nothing;
    match &grant.caller {
        Caller::OwnPods(_) => Vec::new(),
        Caller::Principal(Principal::Spanning(_)) if unchecked => Vec::new(),
        Caller::Gateway(Principal::Account(account), labels) => vec![pods(Some(&account.namespace), labels)],
        Caller::Gateway(_, labels) => vec![pods(None, labels)],
        Caller::Submitter(_) => vec![pods(None, &network.submitter)],
        Caller::Operator(Account { namespace, .. }) if unchecked => {
            vec![pods(Some(namespace), &Labels::of([OPERATOR_LABEL]))]
        }
        Caller::Operator(Account { namespace, .. })
        | Caller::Principal(Principal::Account(Account { namespace, .. }) | Principal::Within { namespace, .. }) => {
            everyone_in(Some(namespace))
        }
        Caller::Principal(Principal::OwnAccount(_) | Principal::OwnNamespace | Principal::OwnPrefix(_)) => {
            everyone_in(None)
        }
        Caller::Principal(Principal::Spanning(_)) => vec![json!({"namespaceSelector": {}})],
        Caller::Addresses(blocks) => {
            let blocks = blocks.iter().filter_map(|block| crate::config::address_block(block));
            blocks.map(|block| json!({"ipBlock": {"cidr": block.trunc().to_string()}})).collect()
        }
        Caller::KubeflowGateway | Caller::User(_) | Caller::Group(_) => {
            everyone_in(Some(&input.installation.gateway.namespace))
        }
    }
}

/// Returns one rule for each set of ports.
fn rules(openings: IndexMap<Value, Ports>) -> impl Iterator<Item = Value> {
    let mut rules = IndexMap::<_, Vec<_>>::new();
    for (peer, ports) in openings {
        rules.entry(ports).or_default().push(peer);
    }
    rules.into_iter().map(|(ports, peers)| match ports {
        // UDP stays closed, since no proxy checks it.
        Ports::AllTcp => json!({"from": peers, "ports": [{"protocol": "TCP"}]}),
        Ports::Only(ports) => {
            json!({"from": peers, "ports": ports.iter().map(|port| json!({"port": port})).collect::<Value>()})
        }
    })
}

fn egress(input: &Input, namespace: Option<&str>, own_pods: &Value) -> Value {
    // DNS may run on the node or in any namespace, so no selector finds it in every cluster.
    let dns = json!({"ports": [{"port": 53, "protocol": "UDP"}, {"port": 53, "protocol": "TCP"}]});
    let istiod = pods(Some(&input.installation.root_namespace), &Labels::of([("app", "istiod")]));
    let istiod = input.has_sidecars(namespace).then(|| json!({"to": [istiod], "ports": [{"port": ISTIOD_PORT}]}));
    [json!({"to": [own_pods]}), dns].into_iter().chain(istiod).collect()
}
