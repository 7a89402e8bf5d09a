//! The order in which a proxy consults its policies.

use std::borrow::Cow;

use serde::Serialize;

use super::matching::{Matcher, Truth};
use super::mtls::Mode;
use super::{Action, Attribute, PeerAuthentication, Policy, Protocol, Request, Rule, TrustDomains};
use crate::krm::{Place, Subject};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    No,
    Conditional,
    Yes,
}

#[derive(Clone, Debug, derive_more::Display)]
pub enum DecidedBy<'a> {
    /// The rule at this index of the policy decides.
    #[display("{} rules[{_1}] of {}", _0.action, _0.subject)]
    Rule(&'a Policy, usize),
    #[display("no ALLOW policy selects the pod")]
    NoAllowPolicy,
    /// This EnvoyFilter admits the cluster's own accounts on filter chains to which no policy applies.
    #[display("{_0} admits the pods' own account, and no policy holds there")]
    PeerChain(&'a Subject),
    #[display("no ALLOW rule matches")]
    NoRuleMatches,
    #[display("{} demands mTLS", _0.subject)]
    StrictMtls(&'a PeerAuthentication),
    /// This field of the workload, or of its Namespace, lets traffic to the port bypass the sidecar.
    #[display("no sidecar guards the port, because of {} of {}", _0.field, _0.subject)]
    NoSidecar(Box<Place>),
    #[display("there is no mesh")]
    NoMesh,
    /// This field sends callers to a waypoint, and no ALLOW policy is attached there.
    #[display("no ALLOW policy guards the waypoint named by {} of {}", _0.field, _0.subject)]
    OpenWaypoint(Box<Place>),
    /// The waypoint with this identity admits the caller, and the pod does not admit the waypoint.
    #[display("the pod does not admit its waypoint, {_0}")]
    WaypointRefused(String),
    /// This rule of a NetworkPolicy admits the caller.
    #[display("{} of {}", _0.field, _0.subject)]
    NetworkRule(&'a Place),
    /// This NetworkPolicy selects the pod, and no rule admits the caller.
    #[display("no ingress rule admits the caller, under {}", _0.subject)]
    Isolated(&'a Place),
    /// This NetworkPolicy selects the caller, and no egress rule allows the call.
    #[display("no egress rule lets the caller out, under {}", _0.subject)]
    NoEgress(&'a Place),
}

#[derive(Clone, Debug)]
pub struct Decision<'a> {
    pub verdict: Verdict,
    pub decided_by: DecidedBy<'a>,
    /// Names what a conditional verdict depends on.
    pub condition: Option<String>,
}

impl<'a> Decision<'a> {
    pub fn admitted(decided_by: DecidedBy<'a>) -> Self {
        Self { verdict: Verdict::Yes, decided_by, condition: None }
    }

    pub fn refused(decided_by: DecidedBy<'a>) -> Self {
        Self { verdict: Verdict::No, decided_by, condition: None }
    }

    /// Returns this decision with a conditional verdict, and adds `condition` to any earlier condition.
    pub fn depending_on(self, condition: &str) -> Self {
        let condition = self.condition.map_or_else(|| condition.into(), |first| format!("{first}, and on {condition}"));
        Self { verdict: Verdict::Conditional, decided_by: self.decided_by, condition: Some(condition) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ProxyKind {
    Sidecar,
    Ztunnel,
    Waypoint,
}

/// A proxy, with all the policies that it enforces for one pod or Service.
pub struct Authorizer<'a> {
    pub kind: ProxyKind,
    pub namespace: &'a str,
    pub trust: &'a TrustDomains,
    /// The policies come from the proxy's own namespace and from the root namespace.
    pub policies: Vec<&'a Policy>,
    /// The PeerAuthentications in force, with the narrowest scope first.
    pub peers: Vec<&'a PeerAuthentication>,
}

impl<'a> Authorizer<'a> {
    /// Decides on `request`. Any caller can omit its JWT, so a request that is admitted without a JWT gets a yes.
    pub fn decide(&self, request: &Request, protocol: Protocol) -> Decision<'a> {
        let decision = self.decide_as_sent(request, protocol);
        let bare = || self.decide_as_sent(&Request { without_jwt: true, ..request.clone() }, protocol);
        (decision.verdict == Verdict::Conditional)
            .then(bare)
            .filter(|it| it.verdict == Verdict::Yes)
            .unwrap_or(decision)
    }

    fn decide_as_sent(&self, request: &Request, protocol: Protocol) -> Decision<'a> {
        let plaintext;
        let protocol = if self.kind == ProxyKind::Ztunnel { Protocol::Tcp } else { protocol };
        let request = match self.mode(request.port) {
            Some((Mode::Strict, peer)) if request.principal.is_none() => {
                return Decision::refused(DecidedBy::StrictMtls(peer));
            }
            Some((Mode::Disable, _)) => {
                plaintext = Request { principal: None, ..request.clone() };
                &plaintext
            }
            _ => request,
        };
        let decision = self.authorize(request, protocol != Protocol::Tcp);
        if protocol == Protocol::Contested && self.authorize(request, false).verdict < decision.verdict {
            return decision.depending_on("which of two Services is older, since one makes this port TCP");
        }
        decision
    }

    /// Returns the mTLS mode of `port`, and the PeerAuthentication that sets the mode.
    pub fn mode(&self, port: u16) -> Option<(Mode, &'a PeerAuthentication)> {
        let (mode, peer) = self.peers.iter().find_map(|peer| Some((peer.mode_of(port)?, *peer)))?;
        // A PeerAuthentication cannot switch off ztunnel's mTLS.
        Some((if (self.kind, mode) == (ProxyKind::Ztunnel, Mode::Disable) { Mode::Permissive } else { mode }, peer))
    }

    /// Returns `rule` as this proxy receives it from istiod.
    pub fn received<'r>(&self, policy: &Policy, rule: &'r Rule) -> Cow<'r, Rule> {
        if self.kind == ProxyKind::Ztunnel { Cow::Owned(rule.in_ztunnel(policy.action)) } else { Cow::Borrowed(rule) }
    }

    /// Applies the DENY, ALLOW and CUSTOM policies to `request`. `http` is false if the port is treated as TCP.
    fn authorize(&self, request: &Request, http: bool) -> Decision<'a> {
        let best = |action| {
            let mut best = None;
            for &policy in self.policies.iter().filter(|policy| policy.enforces(action)) {
                let matcher = self.matcher(policy, request, http);
                for (index, rule) in policy.rules.iter().enumerate() {
                    match matcher.rule(&self.received(policy, rule)) {
                        Truth::Yes => return Some((None, policy, index)),
                        Truth::Depends(on) => best = best.or(Some((Some(on), policy, index))),
                        Truth::No => {}
                    }
                }
            }
            best
        };
        let denial = best(Action::Deny);
        if let Some((None, policy, index)) = denial {
            return Decision::refused(DecidedBy::Rule(policy, index));
        }
        let mut decision = match best(Action::Allow) {
            Some((None, policy, index)) => Decision::admitted(DecidedBy::Rule(policy, index)),
            Some((Some(on), policy, index)) => Decision::admitted(DecidedBy::Rule(policy, index)).depending_on(on),
            None if self.restricts() => return Decision::refused(DecidedBy::NoRuleMatches),
            None => Decision::admitted(DecidedBy::NoAllowPolicy),
        };
        if let Some((Some(on), policy, index)) = denial {
            decision = decision.depending_on(&format!("{on}, which {} tests", DecidedBy::Rule(policy, index)));
        }
        if let Some((_, policy, index)) = best(Action::Custom) {
            let rule = DecidedBy::Rule(policy, index);
            decision = decision.depending_on(&format!("the provider {}, which {rule} asks", policy.provider));
        }
        decision
    }

    fn matcher<'m>(&'m self, policy: &'m Policy, request: &'m Request, http: bool) -> Matcher<'m> {
        let namespace = policy.namespace.as_deref().unwrap_or(self.namespace);
        let (allows, in_ztunnel) = (policy.action == Action::Allow, self.kind == ProxyKind::Ztunnel);
        Matcher { request, http, trust: self.trust, namespace, allows, in_ztunnel }
    }

    /// Whether an ALLOW policy applies, so that a request must match an ALLOW rule.
    pub fn restricts(&self) -> bool {
        self.policies.iter().any(|policy| policy.enforces(Action::Allow))
    }

    /// Returns the ports that a policy or a PeerAuthentication names. The proxy treats all other ports alike.
    pub fn named_ports(&self) -> impl Iterator<Item = u16> {
        let clauses = self.policies.iter().flat_map(|policy| policy.clauses());
        let named = clauses.filter(|clause| clause.attribute == Attribute::Port).flat_map(|clause| &clause.values);
        let by_peers = self.peers.iter().flat_map(|peer| peer.ports.keys().copied());
        named.filter_map(|port| port.parse().ok()).chain(by_peers)
    }
}
