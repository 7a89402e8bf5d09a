//! Decides which connections the NetworkPolicies let through, both the input's and those that KubeRay adds.

mod kuberay;
mod policy;

use std::collections::{BTreeSet, HashMap};
use std::net::IpAddr;
use std::rc::Rc;

use itertools::Itertools;
pub use policy::{Direction, NetworkPolicy, NetworkRule, Peer};

use super::Inventory;
use super::index::Index;
use crate::config::{Selector, Version};
use crate::json::Text;
use crate::k8s::Object;
use crate::krm::{Labels, Resource};
use crate::ray::Pod;
use crate::report::{Code, Report};

const GROUP: &str = "networking.k8s.io";
const KIND: &str = "NetworkPolicy";
/// Kubernetes gives every namespace its name as this label.
pub const NAME_LABEL: &str = "kubernetes.io/metadata.name";

pub struct NetworkPolicies {
    policies: Index<NetworkPolicy>,
    /// The labels of the input's Namespaces.
    pub namespaces: Rc<HashMap<String, Labels>>,
    /// The names of the input's Namespaces, by each of their labels.
    labelled: HashMap<(Text, Text), Vec<String>>,
}

/// One end of a connection. A field that is `None` is unknown.
#[derive(Clone, Copy)]
pub struct Endpoint<'e> {
    pub namespace: &'e str,
    pub labels: Option<&'e Labels>,
    pub ip: Option<IpAddr>,
}

/// Whether a selector or a peer matches. The variants are ordered so that `min` is AND and `max` is OR.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    No,
    /// The match depends on this condition, which is worded to follow "depends on".
    If(String),
    Yes,
}

impl Match {
    fn of(known: Option<bool>, condition: impl FnOnce() -> String) -> Self {
        known.map_or_else(|| Self::If(condition()), |fits| if fits { Self::Yes } else { Self::No })
    }

    pub fn of_pod(selector: &Selector, labels: Option<&Labels>) -> Self {
        let known = selector.selects(labels.unwrap_or(&Labels::new()), labels.is_some());
        Self::of(known, || format!("the pod having the labels {selector}"))
    }
}

/// The NetworkPolicies that isolate some pods in one direction.
pub struct Isolation<'p> {
    all: &'p NetworkPolicies,
    /// The namespace of the isolated pods.
    pub namespace: &'p str,
    /// One of the policies that isolate the pods.
    pub by: &'p NetworkPolicy,
    /// The rules of all policies that select the pods. A connection must match at least one.
    pub rules: Vec<&'p NetworkRule>,
}

impl NetworkPolicies {
    pub(super) fn read(
        &Inventory { ref objects, ref workloads, installation, namespace: given, .. }: &Inventory,
    ) -> Self {
        let written = objects.of_kind(GROUP, KIND).filter_map(|resource| read(resource, given).ok());
        let first = Version(1, 7, 0);
        let added = workloads.iter().flat_map(|workload| {
            let own = installation.of(workload.namespace.as_deref());
            own.may_have_kuberay(first)
                .then(|| kuberay::policies(workload, own.assumed_kuberay() >= first))
                .into_iter()
                .flatten()
        });
        let namespaces = objects.of_kind("", "Namespace").map(|namespace| -> (String, _) {
            let mut labels = namespace.labels();
            labels.set(NAME_LABEL, namespace.name());
            (namespace.name().into(), labels)
        });
        let namespaces: HashMap<_, _> = namespaces.collect();
        let labelled = namespaces
            .iter()
            .flat_map(|(name, labels)| labels.clone().into_iter().map(|it| (it, name.clone())))
            .into_group_map();
        Self {
            labelled,
            policies: Index::new(written.chain(added).collect(), |it| (it.namespace.as_deref(), &it.labels)),
            namespaces: Rc::new(namespaces),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &NetworkPolicy> {
        self.policies.all.iter()
    }

    /// Returns the isolation of pods with `labels`, or `None` if no policy isolates them in `direction`.
    pub fn isolation<'p>(&'p self, direction: Direction, namespace: &'p str, labels: &Labels) -> Option<Isolation<'p>> {
        let mut selecting = self.policies.selecting(&[Some(namespace), None], labels);
        selecting.retain(|policy| policy.pods.selects(labels, true) == Some(true));
        self.isolation_by(&selecting, direction, namespace)
    }

    /// Returns the isolation that `policies` give together, or `None` if none that is sure to exist covers `direction`.
    fn isolation_by<'p>(
        &'p self,
        policies: &[&'p NetworkPolicy],
        direction: Direction,
        namespace: &'p str,
    ) -> Option<Isolation<'p>> {
        let by = policies.iter().find(|policy| policy.is_certain && policy.rules(direction).is_some())?;
        let rules = policies.iter().filter_map(|policy| policy.rules(direction)).flatten().collect();
        Some(Isolation { all: self, namespace, by, rules })
    }

    /// Returns whether `caller` may call `port` of `target`, and the deciding policy. `None` means that egress is open.
    pub fn egress<'p>(
        &'p self,
        caller: Endpoint<'p>,
        (target, pod): (Endpoint, &Pod),
        port: u16,
    ) -> Option<(Match, &'p NetworkPolicy)> {
        let lets_out = |policies: &[&'p NetworkPolicy]| {
            let isolation = self.isolation_by(policies, Direction::Egress, caller.namespace)?;
            Some((isolation.best(target, "TCP", port, Some(pod)).map_or(Match::No, |(fit, _)| fit), isolation.by))
        };
        let near = self.policies.all.iter().filter(|one| one.namespace.as_ref().is_none_or(|n| n == caller.namespace));
        let selecting = near.map(|policy| (Match::of_pod(&policy.pods, caller.labels), policy));
        let (sure, possible): (Vec<_>, Vec<_>) =
            selecting.filter(|(fit, _)| *fit != Match::No).partition(|(fit, _)| *fit == Match::Yes);
        let sure: Vec<_> = sure.into_iter().map(|(_, policy)| policy).collect();
        let certain = lets_out(&sure);
        // A policy that only may select the caller matters if it would change the answer.
        let open = certain.as_ref().map_or(&Match::Yes, |(fit, _)| fit);
        let turning = possible.into_iter().find_map(|(_, policy)| {
            let (fit, _) = lets_out(&[&sure[..], &[policy]].concat()).filter(|(fit, _)| fit != open)?;
            let sense = if fit < *open { "not " } else { "" };
            Some((Match::If(format!("the pod {sense}having the labels {}", policy.pods)), policy))
        });
        turning.or(certain)
    }

    pub fn match_namespace(&self, selector: &Selector, namespace: &str) -> Match {
        let known = match self.namespaces.get(namespace) {
            Some(labels) => selector.selects(labels, true),
            None => selector.selects(&Labels::of([(NAME_LABEL, namespace)]), false),
        };
        Match::of(known, || format!("the namespace having the labels {selector}"))
    }

    /// Returns the namespaces that `selector` names, and the input's Namespaces that it selects.
    pub fn namespaces_for<'n>(&'n self, selector: &'n Selector) -> BTreeSet<&'n str> {
        let having = |(key, values): (&str, &[String])| {
            values
                .iter()
                .filter_map(|value| self.labelled.get(&(key.into(), value.as_str().into())))
                .flatten()
                .collect_vec()
        };
        let near = match selector.required_label() {
            Some(label) => having(label),
            None if selector.reads_only(NAME_LABEL) => Vec::new(),
            None => self.namespaces.keys().collect(),
        };
        let selected = near.into_iter().filter(|name| self.match_namespace(selector, name) == Match::Yes);
        selector.values(NAME_LABEL).chain(selected.map(String::as_str)).collect()
    }
}

impl<'p> Isolation<'p> {
    pub fn policies(&self) -> &'p NetworkPolicies {
        self.all
    }

    /// Returns the rule that best admits a connection with `other` on `port`. Named ports resolve in the pod `called`.
    pub fn best(
        &self,
        other: Endpoint,
        protocol: &str,
        port: u16,
        called: Option<&Pod>,
    ) -> Option<(Match, &'p NetworkRule)> {
        let covers = |rule: &&&NetworkRule| rule.ports(protocol, called).iter().any(|&(a, b)| (a..=b).contains(&port));
        let fits = self.rules.iter().filter(covers).map(|&rule| (self.match_peers(rule, other), rule));
        fits.filter(|(fit, _)| *fit != Match::No).min_by_key(|(fit, _)| *fit != Match::Yes)
    }

    /// Whether `other` is one of the peers of `rule`.
    pub fn match_peers(&self, rule: &NetworkRule, other: Endpoint) -> Match {
        let fit = |peer: &Peer| match peer {
            Peer::Pods { namespaces: Some(selector), pods } => {
                self.all.match_namespace(selector, other.namespace).min(Match::of_pod(pods, other.labels))
            }
            Peer::Pods { pods, .. } if other.namespace == self.namespace => Match::of_pod(pods, other.labels),
            Peer::Pods { .. } => Match::No,
            Peer::Addresses { block, except } => {
                let holds = |ip| block.contains(&ip) && !except.iter().any(|part| part.contains(&ip));
                let everyone = block.prefix_len() == 0 && block.addr().is_ipv4() && except.is_empty();
                Match::of(other.ip.map(holds).or(everyone.then_some(true)), || format!("the address being in {block}"))
            }
        };
        rule.peers.iter().map(fit).max().unwrap_or(Match::Yes)
    }
}

fn read(object: &Object, given: Option<&str>) -> anyhow::Result<NetworkPolicy> {
    NetworkPolicy::read(object.read(), object.place("spec"), object.namespace().or(given))
}

/// Reports an invalid NetworkPolicy, which the user would otherwise believe to be in force.
pub(super) fn report_unreadable(resource: Resource, report: &mut Report) {
    if resource.is(GROUP, KIND) {
        report.add_doubts(resource.item, Code::InvalidPolicy, &resource.subject());
        if let Err(error) = read(&resource.into(), None) {
            let message = format!("the API server rejects this policy, so it guards nothing: {error}");
            report.add(Code::InvalidPolicy, &resource.subject().at("spec"), message);
        }
    }
}
