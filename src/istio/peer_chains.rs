//! The inbound filter chains on which a sidecar takes the calls of its own cluster's pods.
//!
//! Envoy closes a chain's connections 45 seconds after anything in that chain changes, and each of Istio's chains holds
//! the rules of every policy. These chains hold only the cluster's own accounts, so no AuthorizationPolicy applies.

use std::collections::BTreeSet;

use itertools::{Itertools, chain};
use serde_json::{Value, json};

use crate::cache::cached;
use crate::config::Account;
use crate::json::compact;
use crate::k8s::Opaque;
use crate::k8s::envoy_filter::{Chain, ChainMatch as Match, EnvoyFilter, ForPort};

/// The name of each chain, and of the Envoy cluster behind them.
const NAME: &str = "raygate-peers-inbound";
const HTTP_INSPECTOR: &str = "envoy.filters.listener.http_inspector";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PeerChains {
    /// A caller chooses these chains by asking for this name in its TLS handshake.
    pub server_name: String,
    /// The accounts of the pod's own namespace that are admitted.
    pub accounts: BTreeSet<String>,
    /// Envoy picks a chain by the port first, so each port that a Service lists needs a chain of its own. One further
    /// chain takes all ports that no Service lists.
    pub listed_ports: BTreeSet<u16>,
}

impl PeerChains {
    /// Returns `None` unless `filter` has exactly the patches of [`Self::patches`], since other
    /// fields could admit more.
    pub fn read(filter: &EnvoyFilter) -> Option<Self> {
        let mut added = filter.config_patches.iter().filter(|it| it.apply_to == "FILTER_CHAIN");
        let first: Chain = added.next().filter(|it| it.reaches("SIDECAR_INBOUND"))?.patch.value.pick()?;
        let accounts = first.filters.iter().flat_map(|it| it.typed_config.rules.policies.keys());
        let ports =
            added.filter_map(|it| it.patch.value.pick::<ForPort>()).map(|it| it.filter_chain_match.destination_port);
        let read = Self {
            server_name: first.filter_chain_match.pick::<Match>()?.server_names.first()?.to_string(),
            accounts: accounts.map(ToString::to_string).collect(),
            listed_ports: ports.collect(),
        };
        (filter.patches == read.patches()).then_some(read)
    }

    /// Returns the `configPatches` of the EnvoyFilter that adds these chains.
    pub fn patches(&self) -> Opaque {
        // Most clusters differ from each other in their server name alone, and building the patches is slow.
        let unnamed = Self { server_name: "*".into(), ..self.clone() };
        cached!(PeerChains => Opaque, unnamed, |it| Value::from(it.build()).into()).replacing("*", &self.server_name)
    }

    fn build(&self) -> Vec<Value> {
        let patch = |part: &str, listener: Value, patch: Value| {
            let found = compact(json!({"context": "SIDECAR_INBOUND", "listener": listener}));
            json!({"applyTo": part, "match": found, "patch": patch})
        };
        let add = |part, listener, value| patch(part, listener, json!({"operation": "ADD", "value": value}));
        let inbound = || json!({"name": "virtualInbound"});
        // Istio lists the Services' ports in its HTTP inspector, and omits the inspector under STRICT mTLS. Changing a
        // listener filter closes the connections of every chain, so raygate substitutes an inspector that never
        // changes.
        let istios = json!({"name": "virtualInbound", "listenerFilter": HTTP_INSPECTOR});
        let inspector = extension(HTTP_INSPECTOR, "filters.listener.http_inspector.v3.HttpInspector", json!({}));
        let ports = chain([None], self.listed_ports.iter().copied().map(Some));
        let mut patches = vec![
            patch("LISTENER_FILTER", istios, json!({"operation": "REMOVE"})),
            add("LISTENER_FILTER", inbound(), inspector),
            add("CLUSTER", Value::Null, own_pod_cluster()),
        ];
        patches.extend(ports.map(|port| add("FILTER_CHAIN", inbound(), self.chain(port))));
        patches
    }

    /// Returns the filter chain for `port`, or for every port that no Service lists if `port` is `None`.
    fn chain(&self, port: Option<u16>) -> Value {
        // A connection of a training job may be silent for longer than the hour after which Envoy would close it.
        let proxy = json!({"stat_prefix": NAME, "cluster": NAME, "idle_timeout": "0s"});
        let proxy = extension("envoy.filters.network.tcp_proxy", "filters.network.tcp_proxy.v3.TcpProxy", proxy);
        let chosen = json!({"destination_port": port, "server_names": [self.server_name], "transport_protocol": "tls"});
        json!({
            "name": NAME,
            "filter_chain_match": compact(chosen),
            "transport_socket": mutual_tls(),
            "filters": chain(self.authorization(), [proxy]).collect_vec(),
        })
    }

    /// Returns the network filters that admit only `accounts`. The filters name neither the namespace nor the trust
    /// domain, because raygate may not know either.
    fn authorization(&self) -> Vec<Value> {
        let call = |function: &str, args: &[Value]| json!({"call_expr": {"function": function, "args": args}});
        let variable = |name: &str| json!({"ident_expr": {"name": name}});
        let of_connection = |field: &str| json!({"select_expr": {"operand": variable("connection"), "field": field}});
        let peer = || of_connection("uri_san_peer_certificate");
        let key = |account: &str| format!("raygate.principal.{account}");
        let has_one_account = self.accounts.len() == 1;
        let policy = |account: &String| {
            let condition = if has_one_account {
                call("_==_", &[peer(), of_connection("uri_san_local_certificate")])
            } else {
                let stored =
                    call("_[_]", &[variable("filter_state"), json!({"const_expr": {"string_value": key(account)}})]);
                call("_==_", &[call("bytes", &[peer()]), stored])
            };
            let principal =
                json!({"authenticated": {"principal_name": {"suffix": Account::principal_ending("", account)}}});
            (
                account.clone(),
                json!({"permissions": [{"any": true}], "principals": [principal], "condition": condition}),
            )
        };
        let rules =
            json!({"stat_prefix": NAME, "rules": {"policies": self.accounts.iter().map(policy).collect::<Value>()}});
        let rbac = extension("raygate.own-accounts", "filters.network.rbac.v3.RBAC", rules);
        if has_one_account {
            return vec![rbac];
        }
        // Envoy's CEL cannot join strings, so each principal is built from the variables that the injector sets.
        let principal = |account: &String| {
            let text = Account::new("%ENVIRONMENT(POD_NAMESPACE)%", account).spiffe_id("%ENVIRONMENT(TRUST_DOMAIN)%");
            let format = json!({"text_format_source": {"inline_string": text}});
            json!({"object_key": key(account), "factory_key": "envoy.string", "format_string": format})
        };
        let stored = json!({"on_new_connection": self.accounts.iter().map(principal).collect_vec()});
        vec![extension("raygate.principals", "filters.network.set_filter_state.v3.Config", stored), rbac]
    }
}

/// Returns the config of an Envoy extension. `kind` is the protobuf message's name after `envoy.extensions.`.
fn extension(name: &str, kind: &str, settings: Value) -> Value {
    let mut config = json!({"@type": format!("type.googleapis.com/envoy.extensions.{kind}")});
    if let (Some(config), Value::Object(settings)) = (config.as_object_mut(), settings) {
        config.extend(settings);
    }
    json!({"name": name, "typed_config": config})
}

fn mutual_tls() -> Value {
    // These are Istio's own SDS settings, so Envoy reuses the certificates that it already has.
    let agent = json!({
        "api_type": "GRPC",
        "transport_api_version": "V3",
        "set_node_on_first_message_only": true,
        "grpc_services": [{"envoy_grpc": {"cluster_name": "sds-grpc"}}],
    });
    let source = json!({"resource_api_version": "V3", "initial_fetch_timeout": "0s", "api_config_source": agent});
    let secret = |name: &str| json!({"name": name, "sds_config": source});
    let secrets = json!({
        "tls_certificate_sds_secret_configs": [secret("default")],
        "validation_context_sds_secret_config": secret("ROOTCA"),
    });
    let context = json!({"require_client_certificate": true, "common_tls_context": secrets});
    extension("envoy.transport_sockets.tls", "transport_sockets.tls.v3.DownstreamTlsContext", context)
}

/// Returns the Envoy cluster that forwards a call to the pod's own port.
/// Istio has such a cluster, but renamed it in 1.23.
fn own_pod_cluster() -> Value {
    // Istio's iptables rules let these two addresses pass, and would send any other back to the sidecar.
    let source = |address: &str| json!({"address": address, "port_value": 0});
    json!({
        "name": NAME,
        "type": "ORIGINAL_DST",
        "lb_policy": "CLUSTER_PROVIDED",
        "connect_timeout": "10s",
        // Envoy's default allows only 1,024 connections.
        "circuit_breakers": {"thresholds": [{"max_connections": 999_999, "max_pending_requests": 999_999}]},
        "upstream_bind_config": {
            "source_address": source("127.0.0.6"),
            "extra_source_addresses": [{"address": source("::6")}],
        },
    })
}
