//! Parses and matches mesh identities: service accounts, and the principals that users write.

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use super::{literal_part, names, text_matches};

/// Istio takes this trust domain to mean the mesh's own, whatever that is called.
pub const LOCAL_DOMAIN: &str = "cluster.local";
/// The account of a profile's notebooks and pipelines.
pub const EDITOR: &str = "default-editor";

/// A ServiceAccount in a named namespace.
#[derive(Clone, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{namespace}/{name}")]
pub struct Account {
    pub namespace: String,
    pub name: String,
}

impl Account {
    pub fn new(namespace: &str, name: &str) -> Self {
        Self { namespace: namespace.into(), name: name.into() }
    }

    pub fn principal(&self) -> String {
        self.principal_in(LOCAL_DOMAIN)
    }

    /// Returns Istio's name for this account in the trust domain `domain`.
    pub fn principal_in(&self, domain: &str) -> String {
        format!("{domain}/ns/{}", Self::principal_ending(&self.namespace, &self.name))
    }

    /// Returns the principal as a certificate holds it.
    pub fn spiffe_id(&self, domain: &str) -> String {
        format!("spiffe://{}", self.principal_in(domain))
    }

    /// Returns how the account's principal ends, from `namespace` on. With an empty namespace it fits every namespace.
    pub fn principal_ending(namespace: &str, name: &str) -> String {
        format!("{namespace}/sa/{name}")
    }
}

impl FromStr for Account {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.split_once('/').filter(|(_, name)| !name.contains('/'));
        let (namespace, name) = parts.with_context(|| format!("write {text:?} as NAMESPACE/ACCOUNT"))?;
        Ok(Self::new(names::namespace(namespace)?, names::object(name)?))
    }
}

/// A caller, or a pattern of callers, that a RayAccess admits. `docs/reference/security.md` has a row for each form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Principal {
    /// `cluster.local/ns/*/sa/NAME`: that account in the workload's own namespace.
    OwnAccount(String),
    /// `cluster.local/ns/*/sa/*`: every account in the workload's own namespace.
    OwnNamespace,
    /// `cluster.local/ns/*/sa/PREFIX*`: the accounts with that prefix in the workload's own namespace.
    OwnPrefix(String),
    /// One account in a named namespace.
    Account(Account),
    /// Any other pattern that stays within one named namespace.
    Within { namespace: String, pattern: String },
    /// A pattern that matches callers of several namespaces.
    Spanning(String),
}

impl Principal {
    /// Returns the principal as Istio spells it for a workload in `namespace`. Returns `None` if the spelling needs the
    /// namespace and that is unknown.
    pub fn spelled(&self, namespace: Option<&str>) -> Option<String> {
        Some(match self {
            Self::OwnAccount(name) => Account::new(namespace?, name).principal(),
            Self::OwnNamespace => Account::new(namespace?, "*").principal(),
            Self::OwnPrefix(prefix) => Account::new(namespace?, &format!("{prefix}*")).principal(),
            Self::Account(account) => account.principal(),
            Self::Within { pattern, .. } | Self::Spanning(pattern) => pattern.clone(),
        })
    }

    /// Whether the principal stands for accounts of the workload's own namespace.
    pub fn is_own(&self) -> bool {
        matches!(self, Self::OwnAccount(_) | Self::OwnNamespace | Self::OwnPrefix(_))
    }

    /// Whether the principal matches `account` for a workload in `namespace`.
    pub fn covers(&self, account: &Account, namespace: Option<&str>) -> bool {
        let own = namespace == Some(&account.namespace);
        match self {
            Self::OwnAccount(name) => own && *name == account.name,
            Self::OwnNamespace => own,
            Self::OwnPrefix(prefix) => own && account.name.starts_with(prefix),
            Self::Account(other) => other == account,
            Self::Within { pattern, .. } | Self::Spanning(pattern) => {
                // The trust domain that a pattern spells out may be the mesh's own.
                let spelled = pattern.split('/').next().unwrap_or_default().trim_matches('*');
                [LOCAL_DOMAIN, spelled].into_iter().any(|domain| text_matches(pattern, &account.principal_in(domain)))
            }
        }
    }
}

impl FromStr for Principal {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        const FORM: &str = "Write NAMESPACE/ACCOUNT, or cluster.local/ns/*/sa/ACCOUNT for the workload's own namespace";
        let text = text.trim();
        ensure!(!text.starts_with("spiffe://"), "leave out `spiffe://`, which Istio adds. {FORM}");
        let parts: Vec<_> = text.split('/').collect();
        match parts[..] {
            [LOCAL_DOMAIN, "ns", "*", "sa", "*"] => return Ok(Self::OwnNamespace),
            [LOCAL_DOMAIN, "ns", "*", "sa", name] if !name.contains('*') => {
                return Ok(Self::OwnAccount(names::object(name)?.into()));
            }
            [LOCAL_DOMAIN, "ns", "*", "sa", name]
                if names::is_domain(&name.replacen('*', "x", 1)) && name.ends_with('*') =>
            {
                return Ok(Self::OwnPrefix(name.trim_end_matches('*').into()));
            }
            [LOCAL_DOMAIN, "ns", namespace, "sa", name] if !text.contains('*') => {
                return Ok(Self::Account(Account::new(names::namespace(namespace)?, names::object(name)?)));
            }
            [_, _] if !text.contains('*') => return Ok(Self::Account(text.parse()?)),
            _ => {}
        }
        let literal = literal_part(text);
        ensure!(
            !literal.contains('*'),
            "Istio takes one `*`, at the start or the end, so {text:?} would match no caller. {FORM}"
        );
        ensure!(
            literal.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'.' | b'/')),
            "{text:?} has characters that no principal has. {FORM}"
        );
        match parts[..] {
            [_, "ns", namespace, "sa", name] if !name.is_empty() => within(namespace, text),
            [_, "ns", namespace, last] if last.ends_with('*') => within(namespace, text),
            _ if literal != text => Ok(Self::Spanning(text.into())),
            _ => bail!("{text:?} is not a principal. {FORM}"),
        }
    }
}

fn within(namespace: &str, pattern: &str) -> Result<Principal> {
    Ok(Principal::Within { namespace: names::namespace(namespace)?.into(), pattern: pattern.into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_that_leave_the_namespace_open_span() {
        for text in ["*", "*/sa/x", "*editor", "cluster.local/*", "cluster.local/ns/*", "cluster.local/ns/team-*"] {
            assert_eq!(text.parse::<Principal>().unwrap(), Principal::Spanning(text.into()));
        }
    }

    #[test]
    fn patterns_inside_one_namespace_do_not() {
        for text in ["cluster.local/ns/a/sa/*", "cluster.local/ns/a/*", "*/ns/a/sa/x", "td.example/ns/a/sa/x"] {
            assert!(matches!(text.parse().unwrap(), Principal::Within { namespace, .. } if namespace == "a"), "{text}");
        }
    }

    #[test]
    fn what_istio_would_never_match_is_refused() {
        let texts =
            ["", "a", "a/b/c", "cluster.local/ns/t-*/sa/x", "cluster.local/ns/*/sa/*x", "td/ns/*/sa/x", "**", "a b*"];
        for text in texts.into_iter().chain(["spiffe://cluster.local/ns/a/sa/x", "cluster.local/ns/*/sa/a/b"]) {
            assert!(text.parse::<Principal>().is_err(), "{text}");
        }
    }
}
