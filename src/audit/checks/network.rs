//! Whether NetworkPolicies guard a cluster that has no mesh, and whether they let it work.

use std::collections::{BTreeMap, HashSet};
use std::ptr::from_ref;

use crate::access::{AuditedWorkload, ExampleRequest, Pods, Ports, Purpose, Requester};
use crate::audit::example;
use crate::cluster::OPERATOR_LABEL;
use crate::cluster::network::{Direction, Endpoint, Isolation, Match, Peer};
use crate::cluster::waypoints::HBONE_PORT;
use crate::gateways::Proxy;
use crate::krm::Labels;
use crate::model::Risk;
use crate::ray::{Pod, Role};
use crate::report::{Code, Report};

/// Reports the first group of pods that no NetworkPolicy selects, since without a mesh every pod can reach it.
pub fn unguarded(audited: &AuditedWorkload, report: &mut Report) {
    let Some(pods) =
        audited.groups.iter().find(|pods| pods.ingress.is_none() && pods.unread_network_policy().is_none())
    else {
        return;
    };
    let (name, port) = match pods.group.port(Role::Gcs) {
        Some(port) => ("GCS", port),
        None => ("agent", pods.group.port(Role::AgentHttp).unwrap_or_default()),
    };
    let (cause, fix) = if pods.group.pod.spec.host_network {
        ("no NetworkPolicy holds on the node's network", "Remove `hostNetwork`")
    } else if !audited.workload.has_kuberay() {
        ("no NetworkPolicy selects these pods", "Add one that admits only those who may")
    } else {
        ("no NetworkPolicy selects these pods", "Run the manifests through raygate, with its NetworkPolicy on")
    };
    let witness = ExampleRequest::plain(&Requester::default(), &audited.installation.trust, port);
    let condition =
        audited.answer(pods, &witness.request).condition.map(|it| format!(", depending on {it}")).unwrap_or_default();
    let message = format!(
        "there is no mesh and {cause}, so every pod of the cluster reaches their {name} on {port}, and can run code \
         there{condition}. {fix}. {}",
        example(audited, pods.name(), &witness)
    );
    report.add(Code::NoNetworkPolicy, &audited.workload.at(&pods.group.field), message);
}

/// Reports NetworkPolicies that cut the pods off from each other, from DNS or from istiod. Returns false only if the
/// pods are known not to reach each other.
pub fn blocked_calls(audited: &AuditedWorkload, report: &mut Report) -> bool {
    if audited.groups.iter().any(|pods| pods.unread_network_policy().is_some()) {
        return true;
    }
    let policies = audited.inventory.network_policies();
    let isolations = audited.groups.iter().filter_map(|pods| pods.ingress.as_ref());
    let rules =
        isolations.flat_map(|isolation| isolation.rules.iter().map(move |&rule| (from_ref(rule), (isolation, rule))));
    let rules: BTreeMap<_, _> = rules.collect();
    // Callers that no rule tells apart reach the same pods, so once one reaches all pods, the rest are skipped.
    let (mut connected, mut reach_all) = (true, HashSet::new());
    for (position, pods) in audited.groups.iter().enumerate() {
        let egress = policies.isolation(Direction::Egress, audited.namespace, &pods.labels);
        let own = endpoint(audited, &pods.labels);
        let taken: Vec<_> =
            rules.values().map(|(isolation, rule)| isolation.match_peers(rule, own) != Match::No).collect();
        let outward = egress.as_ref().map(|egress| egress.rules.iter().copied().map(from_ref).collect::<Vec<_>>());
        let kind = (pods.in_mesh(), taken, outward);
        // The head is a single pod, so it does not call its own group.
        let mut others = (0..audited.groups.len()).filter(|&other| other != position || position > 0);
        if !reach_all.contains(&kind)
            && others.any(|other| report_if_blocked(audited, (pods, egress.as_ref()), other, report))
        {
            connected = false;
        } else if position > 0 {
            reach_all.insert(kind);
        }
        if !pods.group.pod.spec.host_network
            && let Some(egress) = egress
        {
            check_dns_and_istiod(audited, pods, &egress, report);
        }
    }
    connected
}

fn endpoint<'e>(audited: &'e AuditedWorkload, labels: &'e Labels) -> Endpoint<'e> {
    Endpoint { namespace: audited.namespace, labels: Some(labels), ip: None }
}

/// Reports if `from` cannot call the pods at index `to`, and returns whether that is so.
fn report_if_blocked(
    audited: &AuditedWorkload,
    (from, egress): (&Pods, Option<&Isolation>),
    to: usize,
    report: &mut Report,
) -> bool {
    let to = &audited.groups[to];
    let inward =
        "Admit the cluster's pods to each other on every port, or set networkPolicy.enabled: true in the RayAccess";
    let outward = "Add an egress rule from the cluster's pods to each other, on every port";
    for (isolation, other, fix) in [(to.ingress.as_ref(), from, inward), (egress, to, outward)] {
        let Some(isolation) = isolation else { continue };
        let rules = isolation
            .rules
            .iter()
            .filter(|rule| isolation.match_peers(rule, endpoint(audited, &other.labels)) != Match::No);
        let open: Ports = rules.flat_map(|rule| rule.ports("TCP", Some(&to.group.pod))).collect();
        let needed =
            if to.is_ambient() && from.in_mesh() { Ports::range(HBONE_PORT, HBONE_PORT) } else { to.needed_ports() };
        let closed = needed.without(&open);
        if closed.first().is_some() {
            let message = format!(
                "under this the {} pods of {} cannot reach its {} pods on {closed}, so the cluster cannot work. {fix}",
                from.name(),
                audited.workload.subject,
                to.name(),
            );
            report.add(Code::PodsShutOut, &isolation.by.place, message);
            return true;
        }
    }
    false
}

/// Whether a rule for `port` admits everyone, or has a peer for which `counts` is true.
fn opens(isolation: &Isolation, protocol: &str, port: u16, called: Option<&Pod>, counts: fn(&Peer) -> bool) -> bool {
    let mut outward = isolation.rules.iter().filter(|rule| rule.peers.is_empty() || rule.peers.iter().any(counts));
    outward.any(|rule| rule.ports(protocol, called).iter().any(|&(first, last)| (first..=last).contains(&port)))
}

fn is_beyond_own_namespace(peer: &Peer) -> bool {
    !matches!(peer, Peer::Pods { namespaces: None, .. })
}

/// Whether `peer` may be an ingress controller. The manifests do not show in which namespace a controller runs.
fn may_be_controller(peer: &Peer) -> bool {
    let (key, operator) = OPERATOR_LABEL;
    is_beyond_own_namespace(peer)
        && !matches!(peer, Peer::Pods { pods, .. } if pods.values(key).any(|value| value == operator))
}

/// Finds the first route whose proxy or callers a NetworkPolicy keeps from the head.
pub fn refused_route(audited: &AuditedWorkload) -> Option<Risk> {
    let head = audited.head();
    let ingress = head.ingress.as_ref()?;
    if !audited.workload.has_kuberay() || audited.groups.iter().any(|pods| pods.unread_network_policy().is_some()) {
        return None;
    }
    for route in &audited.destinations {
        let (counts, fix): (fn(&Peer) -> bool, _) = match route.proxy {
            Proxy::Controller(_) | Proxy::Gateway => (may_be_controller, "Admit the ingress controller"),
            Proxy::None if !audited.installation.has_mesh() => {
                (|peer| matches!(peer, Peer::Addresses { .. }), "Admit its callers' addresses")
            }
            _ => continue,
        };
        // A published Service has ports that nobody is meant to call.
        let is_wanted =
            route.proxy != Proxy::None || matches!(route.purpose, Some(Purpose::Dashboard | Purpose::Serve));
        let is_open = |port| opens(ingress, "TCP", port, Some(&head.group.pod), counts);
        let is_closed = |&port: &u16| is_wanted && !is_open(port) && !is_open(head.port_on_the_wire(port, true));
        if let Some(port) = route.port.filter(is_closed) {
            let message = format!(
                "under this {} does not reach {} on {port}, and gets an error. {fix}, in a NetworkPolicy of your own or, \
                 for pods, in networkPolicy.from",
                route.url, audited.workload.subject
            );
            return Some(Risk::new(ingress.by.place.clone(), message));
        }
    }
    None
}

/// Reports blocked egress to DNS and istiod. Both may run anywhere, so any rule for their port counts if it reaches
/// beyond the pods' own namespace.
fn check_dns_and_istiod(audited: &AuditedWorkload, pods: &Pods, egress: &Isolation, report: &mut Report) {
    let allows = |protocol, port| opens(egress, protocol, port, None, is_beyond_own_namespace);
    // OpenShift's DNS listens on 5353.
    let dns = (!allows("UDP", 53) && !allows("UDP", 5353)).then_some("DNS on UDP port 53");
    let istiod = (pods.has_sidecar() && !allows("TCP", 15012)).then_some("istiod on port 15012");
    let missing: Vec<_> = dns.into_iter().chain(istiod).collect();
    if !missing.is_empty() {
        let message = format!(
            "under this the pods of {} cannot reach {}, so they never become ready. Add an egress rule",
            audited.workload.subject,
            missing.join(", nor ")
        );
        report.add(Code::EgressBlocked, &egress.by.place, message);
    }
}
