//! AuthorizationPolicy.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Value, json};

use super::callers::MAX_ACCOUNTS;
use crate::cluster::kubeflow::{OPEN_PATHS, USER_HEADER};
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
    /// Requests for the paths that Kubeflow opens, but for a GET on a port of `metrics`.
    OpenPaths {
        only: Option<BTreeSet<u16>>,
        except: BTreeSet<u16>,
        metrics: BTreeSet<u16>,
    },
}

pub enum Peer {
    Any,
    /// It presents a mesh identity.
    InMesh,
    Plaintext,
    /// It says that the request is from one of these Kubeflow users.
    Users(Vec<String>),
    OtherUsers(Vec<String>),
    /// It is none of these. They are conditions, since Istio forbids them in one source with `notServiceAccounts`.
    Other {
        namespace: Option<String>,
        principals: Vec<String>,
        accounts: Vec<String>,
        in_mesh: bool,
    },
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
    let open_paths = |rest: Option<Value>, metrics: &BTreeSet<u16>| {
        let beyond_get = json!({"paths": OPEN_PATHS, "ports": each(metrics), "notMethods": ["GET"]});
        let operations = rest.into_iter().chain((!metrics.is_empty()).then_some(beyond_get));
        operations.map(|operation| json!({"operation": compact(operation)})).collect::<Value>()
    };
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
                Ports::OpenPaths { only: None, except, metrics } => {
                    let rest = json!({"paths": OPEN_PATHS, "notPorts": each(&(except | metrics))});
                    open_paths(Some(rest), &(metrics - except))
                }
                Ports::OpenPaths { only: Some(ports), metrics, .. } => {
                    let rest = ports - metrics;
                    let rest = (!rest.is_empty()).then(|| json!({"paths": OPEN_PATHS, "ports": each(&rest)}));
                    open_paths(rest, &(ports & metrics))
                }
            },
            // A condition, since `principals` may not share a source with `notServiceAccounts`.
            "when": match &rule.peer {
                Peer::Any => Value::Null,
                Peer::InMesh => json!([{"key": "source.principal", "values": ["*"]}]),
                Peer::Plaintext => json!([{"key": "source.principal", "notValues": ["*"]}]),
                Peer::Users(names) => json!([{"key": format!("request.headers[{USER_HEADER}]"), "values": names}]),
                Peer::OtherUsers(names) => json!([{"key": format!("request.headers[{USER_HEADER}]"), "notValues": names}]),
                Peer::Other { namespace, principals, accounts, in_mesh } => {
                    let spared = [("namespace", namespace.as_slice()), ("principal", principals)].into_iter();
    let spared = spared.chain(accounts.chunks(MAX_ACCOUNTS).map(|names| ("serviceAccount", names))).filter(|(_, values)| !values.is_empty());
                    let conditions = spared.map(|(key, values)| json!({"key": format!("source.{key}"), "notValues": values}));
                    conditions.chain(in_mesh.then(|| json!({"key": "source.principal", "values": ["*"]}))).collect()
                }
            },
        }))
}
