//! Trust domains: the mesh's own, and the aliases that it accepts as the same.

use crate::config::{LOCAL_DOMAIN, text_matches};

/// The mesh's own trust domain, followed by its aliases.
#[derive(Clone, Debug)]
pub struct TrustDomains(Vec<String>);

impl TrustDomains {
    pub fn new(domains: &[String]) -> Self {
        Self(if domains.is_empty() { vec![LOCAL_DOMAIN.into()] } else { domains.into() })
    }

    /// Returns every domain whose identities the mesh accepts.
    pub fn all(&self) -> &[String] {
        &self.0
    }

    /// Returns the values that istiod substitutes for `pattern`, which is one value of `principals`.
    pub fn aliased(&self, pattern: &str) -> Vec<String> {
        let parts = pattern.split_once('/').filter(|(domain, rest)| rest.split('/').count() == 4 && *domain != "*");
        let ours = |domain: &str| domain == LOCAL_DOMAIN || self.0.iter().any(|own| text_matches(domain, own));
        let Some((domain, rest)) = parts.filter(|(domain, _)| ours(domain)) else { return vec![pattern.into()] };
        let keeps = |own: &str| domain.starts_with('*') && text_matches(domain, own);
        self.0.iter().map(|own| if keeps(own) { pattern.into() } else { format!("{own}/{rest}") }).collect()
    }

    /// Whether a value of `principals` matches `principal`.
    /// A domain of the mesh, or `cluster.local`, stands for every domain of the mesh.
    pub(super) fn principal_matches(&self, pattern: &str, principal: &str) -> bool {
        // An alias changes only the domain, so most values of a long list fail on their last part.
        let may_match =
            pattern.ends_with('*') || principal.ends_with(pattern.rsplit(['/', '*']).next().unwrap_or_default());
        may_match && self.aliased(pattern).iter().any(|pattern| text_matches(pattern, principal))
    }

    /// Whether a value of `trustDomains` matches `principal`. In that field `cluster.local` has no special meaning.
    pub fn domain_matches(&self, pattern: &str, principal: &str) -> bool {
        let Some((domain, _)) = principal.split_once('/') else { return pattern == "*" };
        let ours = |domain: &str| self.0.iter().any(|own| own == domain);
        match pattern.split_once('*') {
            Some((start, end)) => domain.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
            None => pattern == domain || (ours(pattern) && ours(domain)),
        }
    }
}
