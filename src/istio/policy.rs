//! An AuthorizationPolicy, with its sources, operations and conditions in one form.

use crate::krm::{Field, Labels, Place, Subject};

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Action {
    Allow,
    Deny,
    Custom,
    Audit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Author {
    User,
    Raygate,
    Kubeflow,
}

#[derive(Clone, Debug)]
pub struct Policy {
    pub subject: Subject,
    /// The namespace to which the policy will be applied, if that is known.
    pub namespace: Option<String>,
    pub author: Author,
    pub action: Action,
    /// A dry-run policy is only logged, and decides nothing.
    pub dry_run: bool,
    pub selector: Labels,
    /// A policy with targets applies at gateways and waypoints, and to no pod.
    pub targets: Vec<TargetRef>,
    pub provider: String,
    pub rules: Vec<Rule>,
    /// The fields that the API server or istiod would refuse, each with a message that gives the fix.
    pub flaws: Vec<(Field, String)>,
    /// The first field that raygate does not know. A later release of Istio may know the field.
    pub unknown: Option<Field>,
}

/// An entry of `targetRefs`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TargetRef {
    Service(String),
    Gateway(String),
    /// The GatewayClass of all waypoints. This target has an effect only in the root namespace.
    Waypoints,
    /// Any other target, which selects no proxy in front of a Service.
    Other,
}

/// A rule matches if one source, one operation and every condition match. An empty list matches every request.
#[derive(Clone, Debug, Default)]
pub struct Rule {
    pub from: Vec<Vec<Clause>>,
    pub to: Vec<Vec<Clause>>,
    pub when: Vec<Clause>,
    /// Whether Istio cannot compile the rule, and so leaves it out.
    pub skipped: bool,
}

/// A test that the attribute has one of `values` or, if `negated`, none of them.
#[derive(Clone, Debug)]
pub struct Clause {
    pub attribute: Attribute,
    pub negated: bool,
    pub values: Vec<String>,
    pub field: Field,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Attribute {
    Principal,
    Namespace,
    Account,
    TrustDomain,
    SourceIp,
    RemoteIp,
    DestinationIp,
    Port,
    Sni,
    Host,
    Method,
    Path,
    /// A header, by its name in lower case.
    Header(String),
    /// A JWT's principal if `None`, and else the claim that the condition's key names.
    Jwt(Option<String>),
    /// One of the groups in the verified token of a Kubeflow user.
    Group,
    /// Metadata of an Envoy filter, by the condition's key.
    Metadata(String),
}

impl Attribute {
    pub fn needs_http(&self) -> bool {
        matches!(self, Self::Host | Self::Method | Self::Path | Self::Header(_) | Self::Jwt(_) | Self::Group)
    }
}

impl Rule {
    pub fn clauses(&self) -> impl Iterator<Item = &Clause> {
        self.from.iter().chain(&self.to).flatten().chain(&self.when)
    }

    /// Returns the values that the rule lists for `attribute` in clauses that are not negated.
    pub fn wants<'a>(&'a self, attribute: &'a Attribute) -> impl Iterator<Item = &'a str> {
        let clauses = self.clauses().filter(move |clause| !clause.negated && clause.attribute == *attribute);
        clauses.flat_map(|clause| &clause.values).map(String::as_str)
    }
}

impl Policy {
    pub fn has_targets(&self) -> bool {
        !self.targets.is_empty()
    }

    pub fn enforces(&self, action: Action) -> bool {
        self.action == action && !self.dry_run
    }

    pub fn clauses(&self) -> impl Iterator<Item = &Clause> {
        self.rules.iter().flat_map(Rule::clauses)
    }

    /// Whether the policy is enforced, and consults an external provider or a JWT.
    pub fn asks_for_login(&self) -> bool {
        !self.dry_run
            && (self.action == Action::Custom || self.clauses().any(|c| matches!(c.attribute, Attribute::Jwt(_))))
    }

    pub fn rule_place(&self, index: usize) -> Place {
        self.subject.at("spec.rules").index(index)
    }
}
