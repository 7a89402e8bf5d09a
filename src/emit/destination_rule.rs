//! The DestinationRule that makes mTLS explicit.

use serde_json::json;

use super::{Object, istio_api};
use crate::config::Config;
use crate::plan::DestinationRule;

pub fn emit(config: &Config, rule: &DestinationRule) -> Object {
    // A host without dots resolves in the rule's own namespace.
    let spec = json!({"host": rule.host, "trafficPolicy": {"tls": {"mode": "ISTIO_MUTUAL"}}});
    Object::new(&istio_api(config, "networking"), "DestinationRule", &rule.meta, spec)
}
