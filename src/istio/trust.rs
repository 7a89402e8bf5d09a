//! Trust domains: the mesh's own, and the aliases that it accepts as the same.

use crate::config::{LOCAL_DOMAIN, text_matches};

/// The mesh's own first.
#[derive(Clone, Debug)]
pub struct TrustDomains(Vec<String>);

impl TrustDomains {
    pub fn new(domains: &[String]) -> Self {
        Self(if domains.is_empty() { vec![LOCAL_DOMAIN.into()] } else { domains.into() })
    }

    /// The identity of an account's pods.
    pub fn principal(&self, namespace: &str, account: &str) -> String {
        format!("{}/ns/{namespace}/sa/{account}", self.0.first().map_or(LOCAL_DOMAIN, String::as_str))
    }

    /// Whether a value of `principals` takes `principal`. One of ours, or `cluster.local`, stands for all of ours.
    pub(super) fn principal_matches(&self, pattern: &str, principal: &str) -> bool {
        let ours = |domain: &str| domain == LOCAL_DOMAIN || self.0.iter().any(|own| text_matches(domain, own));
        match pattern.split_once('/').filter(|(domain, rest)| rest.split('/').count() == 4 && *domain != "*") {
            Some((domain, rest)) if ours(domain) => self.0.iter().any(|own| {
                if domain.starts_with('*') && text_matches(domain, own) {
                    return text_matches(pattern, principal);
                }
                let local = principal.strip_prefix(own.as_str()).and_then(|local| local.strip_prefix('/'));
                local
                    .is_some_and(|local| rest.strip_suffix('*').map_or(local == rest, |start| local.starts_with(start)))
            }),
            _ => text_matches(pattern, principal),
        }
    }

    /// Whether a value of `trustDomains` takes `principal`. Here `cluster.local` is a name like any other.
    pub(super) fn domain_matches(&self, pattern: &str, principal: &str) -> bool {
        let Some((domain, _)) = principal.split_once('/') else { return pattern == "*" };
        let ours = |domain: &str| self.0.iter().any(|own| own == domain);
        match pattern.split_once('*') {
            Some((start, end)) => domain.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
            None => pattern == domain || (ours(pattern) && ours(domain)),
        }
    }
}
