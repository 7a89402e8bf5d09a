//! Whether one rule matches one request.

use std::net::IpAddr;

use super::{Attribute, Clause, Request, Rule, TrustDomains};
use crate::config::{address_block, text_matches};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    No,
    /// The match depends on the named fact, which manifests do not show.
    Depends(&'static str),
    Yes,
}

impl From<bool> for Truth {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

/// A request, with the context that a rule needs in order to match it.
pub struct Matcher<'a> {
    pub request: &'a Request,
    /// Whether the proxy parses the request as HTTP.
    pub http: bool,
    pub trust: &'a TrustDomains,
    /// The namespace of the policy.
    pub namespace: &'a str,
    /// Whether the policy's action is ALLOW.
    pub allows: bool,
    /// Whether the proxy is ztunnel, which knows no alias of a trust domain and matches a namespace as plain text.
    pub in_ztunnel: bool,
}

impl Matcher<'_> {
    pub fn rule(&self, rule: &Rule) -> Truth {
        // On a TCP port, Istio drops an ALLOW rule that has an HTTP field. Other actions lose only that field.
        if rule.skipped || (self.allows && !self.http && rule.clauses().any(|clause| clause.attribute.needs_http())) {
            return Truth::No;
        }
        match self.any(&rule.from) {
            Truth::No => Truth::No,
            source => source.min(self.any(&rule.to)).min(self.all(&rule.when)),
        }
    }

    /// Whether one of a rule's sources, or one of its operations, matches. An empty list matches every request.
    fn any(&self, choices: &[Vec<Clause>]) -> Truth {
        choices.iter().map(|clauses| self.all(clauses)).max().unwrap_or(Truth::Yes)
    }

    fn all(&self, clauses: &[Clause]) -> Truth {
        let readable = clauses.iter().filter(|clause| self.http || !clause.attribute.needs_http());
        readable.map(|clause| self.clause(clause)).min().unwrap_or(Truth::Yes)
    }

    fn clause(&self, clause: &Clause) -> Truth {
        let any = clause.values.iter().map(|value| self.value(&clause.attribute, value)).max().unwrap_or(Truth::No);
        match any {
            Truth::Yes | Truth::No if clause.negated => (any == Truth::No).into(),
            _ => any,
        }
    }

    fn value(&self, attribute: &Attribute, value: &str) -> Truth {
        let request = self.request;
        let peer = |test: &dyn Fn(&str) -> bool| request.principal.as_deref().is_some_and(test).into();
        let host =
            |test: &dyn Fn(&str) -> bool| request.host.as_deref().map_or(Truth::Depends(HOST), |h| test(h).into());
        // Only HTTP carries an address of an earlier hop.
        let remote_ip = if self.http { request.remote_ip.or(request.ip) } else { request.ip };
        match attribute {
            Attribute::Principal if self.in_ztunnel => peer(&|principal| text_matches(value, principal)),
            Attribute::Namespace if self.in_ztunnel => {
                peer(&|principal| principal.split('/').nth(2).is_some_and(|namespace| text_matches(value, namespace)))
            }
            Attribute::Principal => peer(&|principal| self.trust.principal_matches(value, principal)),
            Attribute::TrustDomain => peer(&|principal| self.trust.domain_matches(value, principal)),
            Attribute::Namespace => peer(&|principal| namespace_matches(value, principal)),
            Attribute::Account => {
                let (namespace, account) = value.split_once('/').unwrap_or((self.namespace, value));
                peer(&|principal| principal.split('/').skip(1).eq(["ns", namespace, "sa", account]))
            }
            // A caller whose address is not given is taken to use IPv4.
            Attribute::SourceIp if request.ip.is_none() && is_all_ipv4(value) => Truth::Yes,
            Attribute::RemoteIp if remote_ip.is_none() && is_all_ipv4(value) => Truth::Yes,
            Attribute::SourceIp => address_within(value, request.ip, "the caller's address"),
            Attribute::RemoteIp => address_within(value, remote_ip, "the caller's original address"),
            Attribute::DestinationIp => address_within(value, request.destination_ip, "the pod's address"),
            Attribute::Port => (value.parse() == Ok(request.port)).into(),
            Attribute::Sni => request
                .sni
                .as_ref()
                .map_or(Truth::Depends("the TLS server name"), |sni| text_matches(value, sni).into()),
            Attribute::Host => host(&|host| text_matches(&value.to_ascii_lowercase(), &host.to_ascii_lowercase())),
            Attribute::Method => text_matches(value, &request.method).into(),
            Attribute::Path => path_matches(value, &request.normal_path()).into(),
            Attribute::Header(name) => match name.as_str() {
                "host" | ":authority" => host(&|host| text_matches(value, host)),
                ":method" => text_matches(value, &request.method).into(),
                ":path" => text_matches(value, &request.path).into(),
                _ => request.headers.get(name).is_some_and(|sent| value == "*" || text_matches(value, sent)).into(),
            },
            Attribute::Group => request.groups.iter().any(|it| it == value).into(),
            Attribute::Jwt(_) if request.without_jwt => Truth::No,
            Attribute::Jwt(_) => Truth::Depends("the caller's JWT"),
            Attribute::Metadata(_) => Truth::Depends("an Envoy filter's metadata"),
        }
    }
}

const HOST: &str = "the Host header";

/// Whether `/ns/PATTERN/` occurs in the identity. As in Istio, a `*` also matches slashes: `*a` matches every `/sa/`.
fn namespace_matches(pattern: &str, principal: &str) -> bool {
    let after = |rest: &str, part: &str| rest.find(part).map(|at| at + part.len());
    format!("/ns/{pattern}/").split('*').try_fold(principal, |rest, part| Some(&rest[after(rest, part)?..])).is_some()
}

/// Whether a value of `paths` matches `path`. `{*}` is one segment, and `{**}` is one or more, which may be empty.
pub fn path_matches(pattern: &str, path: &str) -> bool {
    if !pattern.contains("{*}") && !pattern.contains("{**}") {
        return text_matches(pattern, path);
    }
    let fit = |wanted: &[&str], got: &[&str]| {
        wanted.len() == got.len() && wanted.iter().zip(got).all(|(w, got)| w == got || (*w == "{*}" && !got.is_empty()))
    };
    let (wanted, got): (Vec<_>, Vec<_>) = (pattern.split('/').collect(), path.split('/').collect());
    match wanted.iter().position(|segment| *segment == "{**}") {
        None => fit(&wanted, &got),
        Some(_) if got.len() < wanted.len() => false,
        Some(at) => fit(&wanted[..at], &got[..at]) && fit(&wanted[at + 1..], &got[got.len() + at + 1 - wanted.len()..]),
    }
}

fn is_all_ipv4(value: &str) -> bool {
    address_block(value).is_some_and(|block| block.addr().is_ipv4() && block.prefix_len() == 0)
}

fn address_within(value: &str, address: Option<IpAddr>, condition: &'static str) -> Truth {
    match (address_block(value), address) {
        (None, _) => Truth::No,
        (Some(block), Some(address)) => block.contains(&address).into(),
        (Some(_), None) => Truth::Depends(condition),
    }
}
