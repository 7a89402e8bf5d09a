//! The VirtualService on Kubeflow's gateway.

use serde_json::json;

use super::{Object, istio_api};
use crate::config::Config;
use crate::plan::Route;

pub fn emit(config: &Config, route: &Route) -> Object {
    let prefix = route.stripped().unwrap_or_default();
    let spec = json!({
        "gateways": [config.kubeflow_gateway()],
        "hosts": ["*"],
        "http": [
            // Without the slash the dashboard's relative links miss, and the page is blank.
            {"match": [{"uri": {"exact": prefix}}], "redirect": {"uri": format!("{prefix}/")}},
            {
                "match": [{"uri": {"prefix": format!("{prefix}/")}}],
                "rewrite": {"uri": "/"},
                "headers": {"request": {"remove": ["authorization"]}},
                // A host without dots resolves in the VirtualService's own namespace.
                "route": [{"destination": {"host": route.backend.service, "port": {"number": route.backend.port}}}],
            },
        ],
    });
    Object::new(&istio_api(config, "networking"), "VirtualService", &route.meta, spec)
}
