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
    /// Where it will be applied, if that is known.
    pub namespace: Option<String>,
    pub author: Author,
    pub action: Action,
    /// It is logged and decides nothing.
    pub dry_run: bool,
    pub selector: Labels,
    /// With any, it holds at gateways and waypoints, and on no pod.
    pub targets: Vec<TargetRef>,
    pub provider: String,
    pub rules: Vec<Rule>,
    /// What the API server or istiod would refuse, with the fix.
    pub flaws: Vec<(Field, String)>,
    /// The first field that raygate does not know, and that a later Istio may.
    pub unknown: Option<Field>,
}

/// An entry of `targetRefs`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TargetRef {
    Service(String),
    Gateway(String),
    /// The class of every waypoint. It counts only in the root namespace.
    Waypoints,
    /// Nothing that stands before a Service.
    Other,
}

/// One source, one operation and every condition must hold. An empty list asks for nothing.
#[derive(Clone, Debug, Default)]
pub struct Rule {
    pub from: Vec<Vec<Clause>>,
    pub to: Vec<Vec<Clause>>,
    pub when: Vec<Clause>,
    /// Istio cannot compile it, and leaves it out.
    pub skipped: bool,
}

/// The attribute has one of `values` or, if `negated`, none of them.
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
    /// By lower-case name.
    Header(String),
    /// A JWT's principal or, by the condition's key, another of its claims.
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

    /// The values that it asks `attribute` to have.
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

    /// Whether it consults a provider or a JWT.
    pub fn asks_for_login(&self) -> bool {
        !self.dry_run
            && (self.action == Action::Custom || self.clauses().any(|c| matches!(c.attribute, Attribute::Jwt(_))))
    }

    pub fn rule_place(&self, index: usize) -> Place {
        self.subject.at("spec.rules").index(index)
    }
}
