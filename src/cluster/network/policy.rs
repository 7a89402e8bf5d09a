//! One NetworkPolicy, read as the API server would store it.

use anyhow::{Context, Result, bail, ensure};
use ipnet::IpNet;
use k8s_openapi::api::networking::v1::{NetworkPolicyPeer, NetworkPolicyPort, NetworkPolicySpec};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;

use crate::config::Selector;
use crate::k8s::{LeftOver, Read};
use crate::krm::{Field, Labels, Place};
use crate::ray::Pod;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Ingress,
    Egress,
}

pub struct NetworkPolicy {
    pub place: Place,
    /// This is `None` if the policy may be applied to any namespace.
    pub namespace: Option<String>,
    pub pods: Selector,
    /// The labels that every pod selected by `pods` must have.
    pub labels: Labels,
    /// The first field that raygate does not know. The API server refuses or drops it, unless a later Kubernetes added
    /// it.
    pub unknown: Option<Field>,
    /// `ingress` and `egress` are `None` if the policy does not restrict that direction.
    pub(super) ingress: Option<Vec<NetworkRule>>,
    pub(super) egress: Option<Vec<NetworkRule>>,
    /// Whether the policy is sure to exist. An uncertain policy admits callers but isolates no pod.
    pub(super) is_certain: bool,
}

pub struct NetworkRule {
    pub place: Place,
    /// A connection must match one of these peers. An empty list matches everyone.
    pub peers: Vec<Peer>,
    /// An empty list matches every port.
    ports: Vec<NetworkPolicyPort>,
}

#[derive(Debug)]
pub enum Peer {
    /// If `namespaces` is `None`, the pods are in the policy's own namespace.
    Pods {
        namespaces: Option<Selector>,
        pods: Selector,
    },
    Addresses {
        block: IpNet,
        except: Vec<IpNet>,
    },
}

impl NetworkPolicy {
    /// `place` points to the policy's `spec`.
    pub(super) fn read(
        Read { spec, left_over }: Read<NetworkPolicySpec>,
        place: Place,
        namespace: Option<&str>,
    ) -> Result<Self> {
        if let Some(LeftOver { field, fault: Some(fault) }) = left_over.iter().find(|it| it.fault.is_some()) {
            bail!("{field}: {fault}");
        }
        let NetworkPolicySpec { ingress, egress, policy_types, pod_selector } = spec;
        let pods = Selector::read(pod_selector.unwrap_or_default())?;
        let ingress = ingress.into_iter().flatten().map(|rule| (rule.from, rule.ports));
        let egress = egress.into_iter().flatten().map(|rule| (rule.to, rule.ports));
        let (ingress, egress) = (rules(ingress, &place.key("ingress"))?, rules(egress, &place.key("egress"))?);

        let types = policy_types.unwrap_or_default();
        ensure!(types.iter().all(|name| name == "Ingress" || name == "Egress"), "policyTypes are Ingress and Egress");
        let has = |name: &str, by_default| if types.is_empty() { by_default } else { types.iter().any(|t| t == name) };
        Ok(Self {
            namespace: namespace.map(Into::into),
            labels: pods.exact(),
            pods,
            unknown: left_over.into_iter().next().map(|it| it.field),
            ingress: has("Ingress", true).then_some(ingress),
            egress: has("Egress", !egress.is_empty()).then_some(egress),
            is_certain: true,
            place,
        })
    }

    /// Returns the rules for `direction`, or `None` if the policy does not restrict it.
    pub fn rules(&self, direction: Direction) -> Option<&[NetworkRule]> {
        if direction == Direction::Ingress { self.ingress.as_deref() } else { self.egress.as_deref() }
    }
}

type RawRule = (Option<Vec<NetworkPolicyPeer>>, Option<Vec<NetworkPolicyPort>>);

fn rules(written: impl Iterator<Item = RawRule>, list: &Place) -> Result<Vec<NetworkRule>> {
    let rule = |(index, (peers, ports)): (usize, RawRule)| {
        let ports = ports.unwrap_or_default();
        ports.iter().try_for_each(validate_port)?;
        Ok(NetworkRule {
            place: list.index(index),
            peers: peers.into_iter().flatten().map(peer).collect::<Result<_>>()?,
            ports,
        })
    };
    written.enumerate().map(rule).collect()
}

fn peer(NetworkPolicyPeer { ip_block, namespace_selector, pod_selector }: NetworkPolicyPeer) -> Result<Peer> {
    let block = |text: &str| text.parse::<IpNet>().with_context(|| format!("write {text:?} as a CIDR block"));
    match (ip_block, namespace_selector.is_some() || pod_selector.is_some()) {
        (Some(addresses), false) => {
            let except: Vec<_> = addresses.except.iter().flatten().map(|text| block(text)).collect::<Result<_>>()?;
            let block = block(&addresses.cidr)?;
            ensure!(
                except.iter().all(|part| block.contains(part) && block != *part),
                "`except` must lie inside `cidr`"
            );
            Ok(Peer::Addresses { block, except })
        }
        (None, true) => Ok(Peer::Pods {
            namespaces: namespace_selector.map(Selector::read).transpose()?,
            pods: Selector::read(pod_selector.unwrap_or_default())?,
        }),
        _ => bail!("give each peer either an `ipBlock`, or a `namespaceSelector`, a `podSelector` or both"),
    }
}

fn validate_port(NetworkPolicyPort { port, end_port, protocol }: &NetworkPolicyPort) -> Result<()> {
    ensure!(protocol.as_deref().is_none_or(|name| ["TCP", "UDP", "SCTP"].contains(&name)), "write TCP, UDP or SCTP");
    let is_valid = match port {
        Some(IntOrString::Int(first)) => *first > 0 && (*first..=65535).contains(&end_port.unwrap_or(*first)),
        Some(IntOrString::String(name)) => end_port.is_none() && is_port_name(name),
        None => end_port.is_none(),
    };
    ensure!(
        is_valid,
        "write a port as a name of at most 15 small letters, digits and hyphens, or as a number without quotes, and `endPort` only after a lower number"
    );
    Ok(())
}

fn is_port_name(name: &str) -> bool {
    let is_word =
        |word: &str| !word.is_empty() && word.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit());
    name.len() <= 15 && name.split('-').all(is_word) && name.contains(|it: char| it.is_ascii_lowercase())
}

impl NetworkRule {
    /// Returns the rule's ports of `protocol` as inclusive ranges. Named ports resolve in the pod `called`.
    pub fn ports(&self, protocol: &str, called: Option<&Pod>) -> Vec<(u16, u16)> {
        let range = |one: &NetworkPolicyPort| match &one.port {
            None => Some((1, u16::MAX)),
            Some(IntOrString::String(name)) => called?.named_port(name).map(|port| (port, port)),
            Some(IntOrString::Int(first)) => {
                Some(((*first).try_into().ok()?, one.end_port.unwrap_or(*first).try_into().ok()?))
            }
        };
        let listed = self.ports.iter().filter(|one| one.protocol.as_deref().unwrap_or("TCP") == protocol);
        listed.filter_map(range).chain(self.ports.is_empty().then_some((1, u16::MAX))).collect()
    }
}
