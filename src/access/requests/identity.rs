//! The callers that a value in a rule's source matches. An identity is `DOMAIN/ns/NAMESPACE/sa/ACCOUNT`. Each pattern
//! is split into patterns on those three parts, so that a thousand namespaces and accounts do not make a million
//! classes.

use super::formula::Test;
use super::glob::Glob;
use super::{Dimension, Requests};
use crate::cache::cached;
use crate::config::Account;
use crate::istio::TrustDomains;
use crate::json::Text;

impl Requests {
    /// Returns the requests with the identity of this account, in any trust domain of the mesh.
    pub fn from_account(account: &Account) -> Self {
        let (namespace, name) = (Self::is(Dimension::Namespace, &account.namespace), &account.name);
        Self::all([!Self::plaintext(), namespace, Self::is(Dimension::Account, name)])
    }

    /// Returns the requests with an identity from the trust domain at this position.
    pub fn from_domain(position: usize) -> Self {
        let number = position as u128 + 1;
        Self::test(Dimension::Peer, Test::Between(number, number))
    }
}

/// Returns the identities of one trust domain that `glob` matches.
fn identities(position: usize, domain: &str, glob: &Glob) -> Requests {
    let part = |dimension, glob: Glob| if glob.is_star() { Requests::every() } else { Requests::glob(dimension, glob) };
    cached!((usize, Text, Glob) => Requests, (position, domain.into(), glob.clone()), |_| {
        let pairs = glob.after(&format!("{domain}/ns/")).into_iter().flat_map(|rest| rest.around("/sa/"));
        let pairs = pairs.map(|(namespace, name)| part(Dimension::Namespace, namespace) & part(Dimension::Account, name));
        Requests::from_domain(position) & Requests::any(pairs)
    })
}

pub(super) fn principals(trust: &TrustDomains, patterns: &[String]) -> Requests {
    let globs: Vec<_> = patterns.iter().map(|pattern| Glob::of_pattern(pattern)).collect();
    let domains = trust.all().iter().enumerate();
    Requests::any(domains.flat_map(|(at, domain)| globs.iter().map(move |glob| identities(at, domain, glob))))
}

/// Returns the callers that a value of `namespaces` matches. Istio looks for `/ns/PATTERN/` anywhere in the identity.
pub(super) fn namespaces(trust: &TrustDomains, pattern: &str) -> Requests {
    let glob = Glob::of_stars(&format!("*/ns/{pattern}/*"));
    Requests::any(trust.all().iter().enumerate().map(|(at, domain)| identities(at, domain, &glob)))
}

pub(super) fn domains(trust: &TrustDomains, pattern: &str) -> Requests {
    let taken =
        trust.all().iter().enumerate().filter(|(_, domain)| trust.domain_matches(pattern, &format!("{domain}/")));
    Requests::any(taken.map(|(position, _)| Requests::from_domain(position)))
}
