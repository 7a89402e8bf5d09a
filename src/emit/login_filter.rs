//! The HTTPRoute that keeps Kubeflow's login from Ray at a waypoint.
//!
//! Istio supports no EnvoyFilter there, and a route cannot remove a single cookie, so all of them go.

use serde_json::json;

use super::Object;
use crate::cluster::kubeflow::USER_HEADER;
use crate::plan::LoginFilter;

pub fn emit(LoginFilter { meta, service, port, authorization }: &LoginFilter) -> Object {
    let backends = json!([{"name": service, "port": port}]);
    let headers: Vec<_> = ["Cookie"].into_iter().chain(authorization.then_some("Authorization")).collect();
    // Other callers than the gateway keep their headers.
    let from_gateway = json!({
        "matches": [{"headers": [{"type": "RegularExpression", "name": USER_HEADER, "value": ".*"}]}],
        "filters": [{"type": "RequestHeaderModifier", "requestHeaderModifier": {"remove": headers}}],
        "backendRefs": backends,
    });
    let parent = json!({"group": "", "kind": "Service", "name": service, "port": port});
    let spec = json!({"parentRefs": [parent], "rules": [from_gateway, {"backendRefs": backends}]});
    Object::new("gateway.networking.k8s.io/v1", "HTTPRoute", meta, spec)
}
