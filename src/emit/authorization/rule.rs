//! The parts of a rule of an AuthorizationPolicy. An empty list is left out, and so asks for nothing.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use crate::cluster::Installation;
use crate::config::Account;
use crate::json::compact;

/// One of the sources, one of the operations, and every condition must hold.
pub fn rule(sources: &[Value], operations: &[Value], conditions: &[Value]) -> Value {
    let wrapped = |key: &str, parts: &[Value]| {
        let parts = parts.iter().cloned().map(compact).filter(|part| *part != json!({}));
        parts.map(|part| json!({key: part})).collect_vec()
    };
    compact(json!({"from": wrapped("source", sources), "to": wrapped("operation", operations), "when": conditions}))
}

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

/// The peer presents an identity. It is a condition, since `principals` may not share a source with `notServiceAccounts`.
pub fn in_mesh() -> Value {
    json!({"key": "source.principal", "values": ["*"]})
}

/// `test` is `values` or `notValues`.
pub fn user(installation: &Installation, test: &str, names: &[impl Serialize]) -> Value {
    json!({"key": format!("request.headers[{}]", installation.user_header()), test: names})
}

/// The same for a claim of a verified token. A dot in `name` leads into a nested one. Nothing without any `values`.
pub fn claim(name: &str, test: &str, values: &[impl Serialize]) -> Option<Value> {
    (!values.is_empty())
        .then(|| json!({"key": format!("request.auth.claims[{}]", name.replace('.', "][")), test: values}))
}
