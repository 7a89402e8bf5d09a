//! Writes the parts of a rule of an AuthorizationPolicy. An empty list is left out, and so asks for nothing.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use crate::cluster::Installation;
use crate::config::Account;
use crate::json::compact;

/// Returns a rule that matches if one source, one operation and every condition match.
pub fn rule(sources: &[Value], operations: &[Value], conditions: &[Value]) -> Value {
    let wrapped = |key: &str, parts: &[Value]| {
        let parts = parts.iter().cloned().map(compact).filter(|part| *part != json!({}));
        parts.map(|part| json!({key: part})).collect_vec()
    };
    compact(json!({"from": wrapped("source", sources), "to": wrapped("operation", operations), "when": conditions}))
}

/// Returns `ports` as a list of strings, the form that an operation takes.
pub fn each(ports: &BTreeSet<u16>) -> Value {
    ports.iter().map(u16::to_string).collect()
}

pub fn on(ports: &BTreeSet<u16>) -> Value {
    json!({"ports": each(ports)})
}

pub fn except(ports: &BTreeSet<u16>) -> Value {
    json!({"notPorts": each(ports)})
}

pub fn from_accounts<'a>(accounts: impl IntoIterator<Item = &'a Account>) -> Value {
    json!({"principals": accounts.into_iter().map(Account::principal).collect_vec()})
}

/// Matches a peer with a mesh identity. This is a condition, since `principals` may not share a source with
/// `notServiceAccounts`.
pub fn in_mesh() -> Value {
    json!({"key": "source.principal", "values": ["*"]})
}

/// Returns a condition on the user header. `test` is `values` or `notValues`.
pub fn user(installation: &Installation, test: &str, names: &[impl Serialize]) -> Value {
    json!({"key": format!("request.headers[{}]", installation.user_header()), test: names})
}

/// Returns a condition on a claim of a verified token, or `None` without `values`. A dot in `name` nests claims.
pub fn claim(name: &str, test: &str, values: &[impl Serialize]) -> Option<Value> {
    (!values.is_empty())
        .then(|| json!({"key": format!("request.auth.claims[{}]", name.replace('.', "][")), test: values}))
}
