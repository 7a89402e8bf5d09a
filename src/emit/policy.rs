//! AuthorizationPolicy.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Object, compact, istio_api};
use crate::config::Config;
use crate::plan::{Peer, Policy, Ports, Rule};

pub fn emit(config: &Config, policy: &Policy) -> Object {
    let spec = json!({
        "selector": {"matchLabels": policy.selector},
        "action": if policy.deny { "DENY" } else { "ALLOW" },
        "rules": policy.rules.iter().map(rule).collect::<Value>(),
    });
    Object::new(&istio_api(config, "security"), "AuthorizationPolicy", &policy.meta, spec)
}

fn rule(rule: &Rule) -> Value {
    let each = |ports: &BTreeSet<u16>| ports.iter().map(u16::to_string).collect::<Value>();
    compact(json!({
        "from": rule.sources.iter().map(|source| json!({"source": compact(json!(source))})).collect::<Value>(),
        "to": match &rule.ports {
            Ports::All => Value::Null,
            Ports::Only(ports) => json!([{"operation": {"ports": each(ports)}}]),
            Ports::Except(ports) => json!([{"operation": {"notPorts": each(ports)}}]),
        },
        // A condition, since `principals` may not share a source with `notServiceAccounts`.
        "when": match rule.peer {
            Peer::Any => Value::Null,
            Peer::InMesh => json!([{"key": "source.principal", "values": ["*"]}]),
            Peer::Plaintext => json!([{"key": "source.principal", "notValues": ["*"]}]),
        },
    }))
}
