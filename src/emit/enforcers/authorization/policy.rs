//! AuthorizationPolicy.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Value, json};

use crate::cluster::kubeflow::USER_HEADER;
use crate::config::Config;
use crate::emit::object::{Object, compact, istio_api};
use crate::krm::Labels;
use crate::plan::Meta;
use crate::ray::viewer;

/// Its source, its ports and its peer must all match.
pub struct Rule {
    /// Any one of them.
    pub sources: Vec<Source>,
    pub ports: Ports,
    pub peer: Peer,
}

pub enum Ports {
    All,
    Only(BTreeSet<u16>),
    Except(BTreeSet<u16>),
    /// Only the requests of a viewer.
    Reading(BTreeSet<u16>),
    /// Everything but a viewer's requests to the dashboard and any request to the spared ports.
    BeyondReading {
        dashboard: BTreeSet<u16>,
        spared: BTreeSet<u16>,
    },
}

pub enum Peer {
    Any,
    /// It presents a mesh identity.
    InMesh,
    Plaintext,
    /// It says that the request is from one of these Kubeflow users.
    Users(Vec<String>),
}

/// The fields of one source are ANDed. Empty ones are left out when it is emitted.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Source {
    pub service_accounts: Vec<String>,
    pub not_service_accounts: Vec<String>,
    pub principals: Vec<String>,
    pub not_principals: Vec<String>,
    pub namespaces: Vec<String>,
    pub ip_blocks: Vec<String>,
    pub not_ip_blocks: Vec<String>,
}

/// Where a policy holds.
pub enum Attachment<'a> {
    Pods(&'a Labels),
    /// For all that passes the waypoint of this name.
    Gateway(&'a str),
    /// At the waypoint of each.
    Services(&'a [String]),
}

pub fn emit(config: &Config, meta: &Meta, on: &Attachment, action: &str, rules: &[Rule]) -> Object {
    let rules: Value = rules.iter().map(rule).collect();
    let target = |group: &str, kind: &str, name: &str| json!({"group": group, "kind": kind, "name": name});
    let (key, chosen) = match on {
        Attachment::Pods(labels) => ("selector", json!({"matchLabels": labels})),
        Attachment::Gateway(name) => ("targetRefs", json!([target("gateway.networking.k8s.io", "Gateway", name)])),
        Attachment::Services(names) => ("targetRefs", names.iter().map(|name| target("", "Service", name)).collect()),
    };
    let spec = json!({key: chosen, "action": action, "rules": rules});
    Object::new(&istio_api(config, "security"), "AuthorizationPolicy", meta, spec)
}

fn rule(rule: &Rule) -> Value {
    let each = |ports: &BTreeSet<u16>| ports.iter().map(u16::to_string).collect::<Value>();
    compact(json!({
        "from": rule.sources.iter().map(|source| json!({"source": compact(json!(source))})).collect::<Value>(),
        "to": match &rule.ports {
            Ports::All => Value::Null,
            Ports::Only(ports) => json!([{"operation": {"ports": each(ports)}}]),
            Ports::Except(ports) => json!([{"operation": {"notPorts": each(ports)}}]),
            Ports::Reading(ports) => {
                json!([{"operation": {"ports": each(ports), "methods": viewer::METHODS, "paths": viewer::PATHS}}])
            }
            Ports::BeyondReading { dashboard, spared } => json!([
                {"operation": {"notPorts": each(&(spared | dashboard))}},
                {"operation": {"ports": each(dashboard), "notMethods": viewer::METHODS}},
                {"operation": {"ports": each(dashboard), "notPaths": viewer::PATHS}},
            ]),
        },
        // A condition, since `principals` may not share a source with `notServiceAccounts`.
        "when": match &rule.peer {
            Peer::Any => Value::Null,
            Peer::InMesh => json!([{"key": "source.principal", "values": ["*"]}]),
            Peer::Plaintext => json!([{"key": "source.principal", "notValues": ["*"]}]),
            Peer::Users(names) => json!([{"key": format!("request.headers[{USER_HEADER}]"), "values": names}]),
        },
    }))
}
