//! The EnvoyFilter that keeps a login's `Authorization` header from Ray, where the controller cannot.

use serde_json::json;

use super::Object;
use crate::plan::HeaderFilter;

pub fn emit(filter: &HeaderFilter) -> Object {
    // Envoy removes the header as it forwards the request, after every policy has seen it.
    let spec = json!({
        "workloadSelector": {"labels": filter.selector},
        "configPatches": [{
            "applyTo": "ROUTE_CONFIGURATION",
            "match": {"context": "SIDECAR_INBOUND", "routeConfiguration": {"portNumber": filter.port}},
            "patch": {"operation": "MERGE", "value": {"request_headers_to_remove": ["authorization"]}},
        }],
    });
    Object::new("networking.istio.io/v1alpha3", "EnvoyFilter", &filter.meta, spec)
}
