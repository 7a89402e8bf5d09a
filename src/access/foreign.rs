//! The callers from other namespaces that a rule's own words suggest.

use std::collections::BTreeSet;

use crate::config::{Account, EDITOR, names};
use crate::istio::{Attribute, Rule};

pub const OTHER_PROFILE: &str = "other-profile";

pub struct ForeignAccounts {
    /// From namespaces that it does not name, which only a wildcard or a missing source lets in.
    pub unnamed: Vec<Account>,
    pub named: Vec<Account>,
}

impl ForeignAccounts {
    pub fn of(rule: &Rule, own_namespace: &str) -> Self {
        let (mut open, mut named) = (BTreeSet::from([OTHER_PROFILE.to_owned()]), BTreeSet::new());
        let mut accounts = BTreeSet::new();
        let principals = rule.wants(&Attribute::Principal).map(namespace_and_account);
        let by_account = rule.wants(&Attribute::Account).filter_map(|value| value.split_once('/'));
        let by_namespace = rule.wants(&Attribute::Namespace).map(|namespace| (namespace.into(), "*".into()));
        for (namespace, account) in principals.chain(by_account.map(|(n, a)| (n.into(), a.into()))).chain(by_namespace)
        {
            let account = if account == "*" { EDITOR.into() } else { account.replace('*', "x") };
            if namespace.contains('*') {
                open.extend((namespace != "*").then(|| namespace.replace('*', "other")));
                accounts.insert(account);
            } else {
                named.insert((namespace, account));
            }
        }
        let accounts = || [EDITOR, "default"].into_iter().chain(accounts.iter().map(String::as_str));
        let valid = |account: &Account| {
            account.namespace != own_namespace
                && names::namespace(&account.namespace).is_ok()
                && names::object(&account.name).is_ok()
        };
        let unnamed = open.iter().flat_map(|namespace| accounts().map(|name| Account::new(namespace, name)));
        Self {
            unnamed: unnamed.filter(valid).collect(),
            named: named.iter().map(|(namespace, name)| Account::new(namespace, name)).filter(valid).collect(),
        }
    }
}

/// The patterns that a value of `principals` sets for the namespace and for the account.
pub fn namespace_and_account(principal: &str) -> (String, String) {
    let mut parts: Vec<_> = principal.split('/').collect();
    let missing = vec!["*"; 5_usize.saturating_sub(parts.len())];
    parts.splice(if principal.starts_with('*') { 0..0 } else { parts.len()..parts.len() }, missing);
    (parts[2].into(), parts[4].into())
}
