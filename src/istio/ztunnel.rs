//! What is left of a policy in ztunnel, which sees connections and no requests.
//!
//! This follows istiod's `convertAuthorizationPolicy` and ztunnel's `rbac.rs`. A sidecar on a TCP port is more lenient.

use super::{Action, Attribute, Clause, Rule};

/// How ztunnel's version of a rule differs from the rule as written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ZtunnelChange {
    /// The rule matches nothing.
    Whole,
    /// The rule has lost some fields, and matches more.
    Fields,
    /// The rule has lost some of its sources or operations, and matches less.
    Choices,
}

impl Attribute {
    /// Whether ztunnel can test this attribute as a field of a source or an operation.
    fn is_known_to_ztunnel(&self) -> bool {
        *self == Self::Account || self.is_condition_of_ztunnel()
    }

    fn is_condition_of_ztunnel(&self) -> bool {
        matches!(self, Self::Principal | Self::Namespace | Self::SourceIp | Self::DestinationIp | Self::Port)
    }
}

impl Rule {
    /// Returns the first clause that ztunnel cannot test.
    pub fn beyond_ztunnel(&self) -> Option<&Clause> {
        let mut fields = self.from.iter().chain(&self.to).flatten();
        let condition = || self.when.iter().find(|clause| !clause.attribute.is_condition_of_ztunnel());
        fields.find(|clause| !clause.attribute.is_known_to_ztunnel()).or_else(condition)
    }

    /// Returns the rule that ztunnel enforces in place of this rule, in a policy with `action`.
    pub fn in_ztunnel(&self, action: Action) -> Self {
        // A source, an operation or a condition that is left empty matches no connection.
        let kept = |choices: &[Vec<Clause>]| {
            let known = |clauses: &Vec<Clause>| -> Vec<Clause> {
                clauses.iter().filter(|clause| clause.attribute.is_known_to_ztunnel()).cloned().collect()
            };
            let kept: Vec<_> = choices.iter().map(known).filter(|clauses| !clauses.is_empty()).collect();
            (choices.is_empty() || !kept.is_empty()).then_some(kept)
        };
        // istiod ignores `trustDomains` without dropping the rule.
        let is_http =
            |clause: &Clause| !clause.attribute.is_known_to_ztunnel() && clause.attribute != Attribute::TrustDomain;
        let holds = match action {
            Action::Allow => !self.clauses().any(is_http),
            Action::Deny => true,
            Action::Custom | Action::Audit => false,
        };
        match kept(&self.from).zip(kept(&self.to)) {
            Some((from, to)) if holds && self.when.iter().all(|clause| clause.attribute.is_condition_of_ztunnel()) => {
                Self { from, to, ..self.clone() }
            }
            _ => Self { skipped: true, ..Self::default() },
        }
    }

    /// Returns how ztunnel's version of the rule differs, or `None` if ztunnel changes nothing.
    pub fn loss_in_ztunnel(&self, action: Action) -> Option<ZtunnelChange> {
        let left = self.in_ztunnel(action);
        match () {
            () if self.skipped => None,
            () if left.skipped => Some(ZtunnelChange::Whole),
            () if left.from.len() + left.to.len() < self.from.len() + self.to.len() => Some(ZtunnelChange::Choices),
            () => self.beyond_ztunnel().map(|_| ZtunnelChange::Fields),
        }
    }
}
