//! Writes the objects that give mTLS to calls on ports that no Service lists.
//!
//! Such a call reaches the sidecar's listener `virtualOutbound`, which would pass it on as plaintext.

use serde_json::{Value, json};

use super::{Object, istio_api};
use crate::cache::cached;
use crate::cluster::peers::{CHAIN, HOST, cluster_name, pattern};
use crate::config::Ports;
use crate::k8s::Opaque;
use crate::krm::Labels;
use crate::model::{Input, Meta};
use crate::ray::BOUNDED_LABEL;

const TCP_PROXY: &str = "envoy.filters.network.tcp_proxy";
const TCP_PROXY_TYPE: &str = "type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy";

/// Returns the ServiceEntry, DestinationRule and EnvoyFilters that give mTLS to the selected pods' calls on `ports`.
/// `if_bounded` are further ports, for the pods that admission labels as having bounded worker ports.
pub fn emit(input: &Input, meta: &Meta, selector: &Labels, ports: &Ports, if_bounded: &Ports) -> Vec<Object> {
    // This ServiceEntry matches no traffic. It makes istiod build an Envoy cluster that keeps a call's own destination.
    let entry = json!({
        "hosts": [HOST],
        "exportTo": ["."],
        "addresses": ["240.240.255.254"],
        "location": "MESH_INTERNAL",
        "resolution": "NONE",
        "ports": [{"number": 1, "name": "tcp", "protocol": "TCP"}],
    });
    // With `exportTo: [.]`, istiod would merge this into the rule for the labelled pods, and the others would send
    // plaintext.
    let rule = json!({"host": HOST, "trafficPolicy": {"tls": {"mode": "ISTIO_MUTUAL"}}});

    let api = istio_api(input, "networking");
    let mut objects = vec![
        Object::new(&api, "ServiceEntry", meta, entry),
        Object::new(&api, "DestinationRule", meta, rule),
        filter(meta, selector, cached!(Ports => Opaque, ports.clone(), patches)),
    ];
    if !if_bounded.is_empty() {
        let (mut labels, meta) = (selector.clone(), meta.named(format!("{}-bounded", meta.name)));
        labels.set(BOUNDED_LABEL.0, BOUNDED_LABEL.1);
        // A merge appends to the first filter's list.
        let matcher = json!({"matcher_list": {"matchers": [to_peers(if_bounded)]}});
        objects.push(filter(&meta, &labels, json!([matcher_patch(&matcher)]).into()));
    }
    objects
}

fn patches(ports: &Ports) -> Opaque {
    // A connection of a training job may be silent for longer than the hour after which Envoy would close it.
    let proxy = json!({"@type": TCP_PROXY_TYPE, "stat_prefix": CHAIN, "cluster": cluster_name(), "idle_timeout": "0s"});
    let inbound = json!({
        "applyTo": "NETWORK_FILTER",
        "match": {"context": "SIDECAR_INBOUND", "listener": {"filterChain": {"filter": {"name": TCP_PROXY}}}},
        "patch": {"operation": "MERGE", "value": {"typed_config": {"@type": TCP_PROXY_TYPE, "idle_timeout": "0s"}}},
    });
    let chain = json!({"name": CHAIN, "filters": [{"name": TCP_PROXY, "typed_config": proxy}]});
    // With a matcher Envoy ignores the chains' own conditions. So Istio's condition on port 15001, which keeps the
    // listener from calling itself, is repeated here.
    let own_port = when_port(json!({"exact": "15001"}), "virtualOutbound-blackhole");
    let matcher = json!({
        "matcher_list": {"matchers": [own_port, to_peers(ports)]},
        "on_no_match": select_chain("virtualOutbound-catchall-tcp"),
    });
    json!([outbound_patch("FILTER_CHAIN", "ADD", &chain), matcher_patch(&matcher), inbound]).into()
}

/// Returns an EnvoyFilter that applies `patches` to the pods of `selector`.
pub fn filter(meta: &Meta, selector: &Labels, patches: Opaque) -> Object {
    let spec = json!({"workloadSelector": {"labels": selector}});
    let mut filter = Object::new("networking.istio.io/v1alpha3", "EnvoyFilter", meta, spec);
    filter.value.set(&["spec", "configPatches"], patches);
    filter
}

/// Makes the pods of `selector`, and no other caller, ask for `server_name` when they call `host`.
pub fn server_name_rule(input: &Input, meta: &Meta, selector: &Labels, host: &str, server_name: &str) -> Object {
    let policy = json!({"tls": {"mode": "ISTIO_MUTUAL", "sni": server_name}});
    let spec = json!({"host": host, "workloadSelector": {"matchLabels": selector}, "trafficPolicy": policy});
    Object::new(&istio_api(input, "networking"), "DestinationRule", meta, spec)
}

fn outbound_patch(part: &str, operation: &str, value: &Value) -> Value {
    json!({
        "applyTo": part,
        "match": {"context": "SIDECAR_OUTBOUND", "listener": {"name": "virtualOutbound"}},
        "patch": {"operation": operation, "value": value},
    })
}

fn matcher_patch(matcher: &Value) -> Value {
    outbound_patch("LISTENER", "MERGE", &json!({"filter_chain_matcher": matcher}))
}

fn to_peers(ports: &Ports) -> Value {
    when_port(json!({"safe_regex": {"google_re2": {}, "regex": pattern(ports)}}), CHAIN)
}

fn when_port(value_match: Value, chain: &str) -> Value {
    let kind = "type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.DestinationPortInput";
    let mut predicate = json!({"input": {"name": "port", "typed_config": {"@type": kind}}});
    predicate["value_match"] = value_match;
    json!({"predicate": {"single_predicate": predicate}, "on_match": select_chain(chain)})
}

fn select_chain(chain: &str) -> Value {
    let name = json!({"@type": "type.googleapis.com/google.protobuf.StringValue", "value": chain});
    json!({"action": {"name": "chain", "typed_config": name}})
}
