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
        dashboard: u16,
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

pub fn emit(config: &Config, meta: &Meta, selector: &Labels, action: &str, rules: &[Rule]) -> Object {
    let rules: Value = rules.iter().map(rule).collect();
    let spec = json!({"selector": {"matchLabels": selector}, "action": action, "rules": rules});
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
                {"operation": {"notPorts": each(&spared.iter().copied().chain([*dashboard]).collect())}},
                {"operation": {"ports": [dashboard.to_string()], "notMethods": viewer::METHODS}},
                {"operation": {"ports": [dashboard.to_string()], "notPaths": viewer::PATHS}},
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
