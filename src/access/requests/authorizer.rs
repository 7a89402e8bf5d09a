//! The set of requests that a proxy admits. `istio::decision` makes the same decision for a single request.

use std::collections::BTreeSet;

use super::Requests;
use super::classes::ranges;
use super::rules::ProxyContext;
use crate::istio::{Action, Attribute, Authorizer, Clause, DecidedBy, Mode, Policy, Protocol, ProxyKind, Rule};

/// A request is admitted if it is in one of the grants and within the limit.
pub struct Admission<'s> {
    /// Each grant has the rule or setting that a finding names as its cause.
    pub grants: Vec<(DecidedBy<'s>, Requests)>,
    /// The restriction that applies to every grant, such as matching no DENY rule.
    pub limit: Requests,
}

impl Admission<'_> {
    pub fn admitted(&self) -> Requests {
        Requests::any(self.grants.iter().map(|(_, requests)| requests.clone())) & self.limit.clone()
    }
}

fn on_ports(ascending: impl Iterator<Item = u16>) -> Requests {
    let ends = |(first, end): (usize, usize)| Some(Requests::ports(first.try_into().ok()?, (end - 1).try_into().ok()?));
    Requests::any(ranges(ascending.map(usize::from)).into_iter().filter_map(ends))
}

fn on_ports_in_mtls_mode(proxy: &Authorizer, wanted: Mode) -> Requests {
    let named: BTreeSet<u16> = proxy.peers.iter().flat_map(|peer| peer.ports.keys().copied()).collect();
    let has = |port| proxy.mode(port).is_some_and(|(mode, _)| mode == wanted);
    let usually = (0..=u16::MAX).find(|port| !named.contains(port)).is_some_and(has);
    let exceptions = on_ports(named.iter().copied().filter(|&port| has(port) != usually));
    if usually { !exceptions } else { exceptions }
}

/// Returns the requests of `then` within `condition`, and the requests of `otherwise` outside it.
fn either(condition: &Requests, then: impl FnOnce() -> Requests, otherwise: Requests) -> Requests {
    match condition.constant() {
        Some(false) => otherwise,
        _ => (condition.clone() & then()) | (!condition.clone() & otherwise),
    }
}

impl<'a> Admission<'a> {
    /// Makes a grant for each ALLOW rule, or one grant if there is no ALLOW policy. `protocols` is sorted by port, and
    /// any port that it lacks is read as HTTP.
    pub fn of(proxy: &Authorizer<'a>, protocols: &[(u16, Protocol)]) -> Self {
        let with = |wanted| on_ports(protocols.iter().filter(|it| it.1 == wanted).map(|it| it.0));
        let older = Requests::fact("which of two Services is older, since one makes this port TCP", "");
        let tcp = with(Protocol::Tcp) | (with(Protocol::Contested) & older);
        let in_ztunnel = proxy.kind == ProxyKind::Ztunnel;
        let without_mtls = on_ports_in_mtls_mode(proxy, Mode::Disable);
        let matched = |policy: &Policy, rule: &Rule| {
            let rule = &*proxy.received(policy, rule);
            let read = |http, mtls| {
                ProxyContext { trust: proxy.trust, namespace: proxy.namespace, http, mtls, in_ztunnel }
                    .rule(policy, rule)
            };
            let as_protocol = |http| either(&without_mtls, || read(http, false), read(http, true));
            let differs = |clause: &Clause| clause.attribute.needs_http() || clause.attribute == Attribute::RemoteIp;
            if rule.clauses().any(differs) {
                either(&tcp, || as_protocol(false), as_protocol(true))
            } else {
                as_protocol(true)
            }
        };

        let mut allowed = Vec::new();
        allowed.extend((!proxy.restricts()).then(|| (DecidedBy::NoAllowPolicy, Requests::every())));
        let mut refused = vec![on_ports_in_mtls_mode(proxy, Mode::Strict) & Requests::plaintext()];
        for &policy in proxy.policies.iter().filter(|policy| !policy.dry_run) {
            for (index, rule) in policy.rules.iter().enumerate() {
                match policy.action {
                    Action::Allow => allowed.push((DecidedBy::Rule(policy, index), matched(policy, rule))),
                    Action::Deny => refused.push(matched(policy, rule)),
                    Action::Custom => {
                        let agrees = Requests::fact(format!("the provider {}", policy.provider), "");
                        refused.push(matched(policy, rule) & !agrees);
                    }
                    Action::Audit => {}
                }
            }
        }
        Self { grants: allowed, limit: !Requests::any(refused) }
    }
}
