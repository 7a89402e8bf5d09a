//! The set of requests that an AuthorizationPolicy's rule matches.
//! `istio::matching` does the same for a single request.

use super::formula::JWT;
use super::glob::Glob;
use super::{Dimension, Requests, identity};
use crate::config::{Account, address_block};
use crate::istio::{Action, Attribute, Clause, Policy, Rule, TrustDomains};

/// How a proxy reads the requests on some ports.
#[derive(Clone, Copy)]
pub struct ProxyContext<'a> {
    pub trust: &'a TrustDomains,
    /// The namespace that is assumed for a policy which names none.
    pub namespace: &'a str,
    /// Whether the proxy parses the traffic as HTTP, rather than passing it on as TCP.
    pub http: bool,
    /// Whether the proxy sees the identity of a caller that has one.
    pub mtls: bool,
    pub in_ztunnel: bool,
}

impl ProxyContext<'_> {
    pub fn rule(self, policy: &Policy, rule: &Rule) -> Requests {
        let reads_http = || rule.clauses().any(|clause| clause.attribute.needs_http());
        if rule.skipped || (policy.action == Action::Allow && !self.http && reads_http()) {
            return Requests::none();
        }
        let reading = ProxyContext { namespace: policy.namespace.as_deref().unwrap_or(self.namespace), ..self };
        let any = |choices: &[Vec<Clause>]| match choices {
            [] => Requests::every(),
            _ => Requests::any(choices.iter().map(|clauses| reading.all(clauses))),
        };
        Requests::all([any(&rule.from), any(&rule.to), reading.all(&rule.when)])
    }

    fn all(self, clauses: &[Clause]) -> Requests {
        Requests::all(clauses.iter().filter(|clause| self.http || !clause.attribute.needs_http()).map(|clause| {
            let any = Requests::any(clause.values.iter().map(|value| self.value(&clause.attribute, value)));
            if clause.negated { !any } else { any }
        }))
    }

    fn value(self, attribute: &Attribute, value: &str) -> Requests {
        let within = |dimension| address_block(value).map_or_else(Requests::none, |b| Requests::within(dimension, b));
        match attribute {
            Attribute::Principal | Attribute::Namespace | Attribute::Account | Attribute::TrustDomain if !self.mtls => {
                Requests::none()
            }
            Attribute::Principal if self.in_ztunnel => identity::principals(self.trust, &[value.into()]),
            Attribute::Namespace if self.in_ztunnel => {
                !Requests::plaintext() & Requests::matching(Dimension::Namespace, value)
            }
            Attribute::Principal => identity::principals(self.trust, &self.trust.aliased(value)),
            Attribute::Namespace => identity::namespaces(self.trust, value),
            Attribute::TrustDomain => identity::domains(self.trust, value),
            Attribute::Account => {
                let (namespace, name) = value.split_once('/').unwrap_or((self.namespace, value));
                Requests::from_account(&Account::new(namespace, name))
            }
            // Only HTTP carries an address of an earlier hop.
            Attribute::RemoteIp if self.http => within(Dimension::RemoteIp),
            Attribute::SourceIp | Attribute::RemoteIp => within(Dimension::SourceIp),
            Attribute::DestinationIp => within(Dimension::DestinationIp),
            Attribute::Port => value.parse().map_or_else(|_| Requests::none(), Requests::port),
            Attribute::Sni => Requests::matching(Dimension::Sni, value),
            Attribute::Host => Requests::glob(Dimension::Host, Glob::of_pattern(value).ignoring_case()),
            Attribute::Method => Requests::matching(Dimension::Method, value),
            Attribute::Path => Requests::path(value),
            Attribute::Header(name) => match name.as_str() {
                "host" | ":authority" => Requests::matching(Dimension::Host, value),
                ":method" => Requests::matching(Dimension::Method, value),
                ":path" => Requests::matching(Dimension::Path, value),
                _ if value == "*" => Requests::present(Dimension::Header(name.clone())),
                _ => Requests::matching(Dimension::Header(name.clone()), value),
            },
            Attribute::Group => Requests::in_group(value),
            Attribute::Jwt(None) => Requests::matching(Dimension::JwtPrincipal, value),
            // A claim may be a list, so one value excludes no other.
            Attribute::Jwt(Some(claim)) => Requests::fact(JWT, format!("{claim}={value}")),
            Attribute::Metadata(key) => Requests::fact("an Envoy filter's metadata", format!("{key}={value}")),
        }
    }
}
