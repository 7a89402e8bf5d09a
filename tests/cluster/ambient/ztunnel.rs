//! ztunnel's decision on a connection, from the policies in the form in which istiod sends them. No ztunnel runs here.
//!
//! It shares nothing with raygate, reads no AuthorizationPolicy, and panics on a field that it does not know.

use std::net::Ipv4Addr;

use k8s_openapi::ByteString;
use serde_json::Value;

use super::Call;
use crate::support::each;

/// `workload` is one of `state["workloads"]`.
pub fn admits(state: &Value, workload: &Value, call: &Call) -> bool {
    let holds = |policy: &&Value| match policy["scope"].as_str().unwrap_or("GLOBAL") {
        "GLOBAL" => true,
        "NAMESPACE" => policy["namespace"] == workload["namespace"],
        _ => each(&workload["authorizationPolicies"])
            .any(|key| *key == format!("{}/{}", text(&policy["namespace"]), text(&policy["name"]))),
    };
    let (denying, allowing): (Vec<_>, Vec<_>) =
        each(&state["policies"]).filter(holds).partition(|it| it["action"] == "DENY");
    let matches = |policy: &&Value| {
        let clause_holds = |clause: &Value| each(&clause["matches"]).any(|fields| all_hold(fields, call));
        each(&policy["groups"]).any(|group| each(&group["rules"]).all(clause_holds))
    };
    !denying.iter().any(matches) && (allowing.is_empty() || allowing.iter().any(matches))
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// With no field, nothing matches.
fn all_hold(fields: &Value, call: &Call) -> bool {
    let fields = fields.as_object().unwrap();
    let (namespace, account) = call.caller.split_once('/').unwrap_or_default();
    let holds = |(key, values): (&String, &Value)| {
        let negated = key.strip_prefix("not");
        let found = each(values).any(|value| match negated.unwrap_or(key).to_lowercase().as_str() {
            "destinationports" => *value == call.port,
            "namespaces" => string(value, namespace),
            "principals" => call.principal().is_some_and(|principal| string(value, &principal)),
            "serviceaccounts" => value["namespace"] == namespace && value["serviceAccount"] == account,
            "sourceips" => within(value, call.ip),
            other => panic!("field {other}"),
        });
        found == negated.is_none()
    };
    !fields.is_empty() && fields.iter().all(holds)
}

fn string(matcher: &Value, sent: &str) -> bool {
    match matcher.as_object().unwrap().iter().next().map(|(kind, value)| (kind.as_str(), text(value))).unwrap() {
        ("exact", whole) => sent == whole,
        ("prefix", start) => sent.starts_with(start),
        ("suffix", end) => sent.ends_with(end),
        ("presence", _) => !sent.is_empty(),
        (other, _) => panic!("string matcher {other}"),
    }
}

fn within(block: &Value, address: Ipv4Addr) -> bool {
    let ByteString(bytes) = serde_json::from_value(block["address"].clone()).unwrap();
    let base = Ipv4Addr::from(<[u8; 4]>::try_from(bytes).unwrap());
    ipnet::Ipv4Net::new(base, block["length"].as_u64().unwrap_or(0) as u8).unwrap().contains(&address)
}
