//! The Gateway API's HTTPRoute.

use serde_json::{Value, json};

use super::{Object, compact};
use crate::config::Config;
use crate::plan::Route;

pub fn emit(config: &Config, route: &Route) -> Object {
    let (mut rules, mut filters) = (Vec::new(), Vec::new());
    if let Some(prefix) = route.stripped() {
        let redirect =
            json!({"path": {"type": "ReplaceFullPath", "replaceFullPath": format!("{prefix}/")}, "statusCode": 301});
        rules.push(json!({
            "matches": [{"path": {"type": "Exact", "value": prefix}}],
            "filters": [{"type": "RequestRedirect", "requestRedirect": redirect}],
        }));
        let rewrite = json!({"path": {"type": "ReplacePrefixMatch", "replacePrefixMatch": "/"}});
        filters.push(json!({"type": "URLRewrite", "urlRewrite": rewrite}));
    }
    if route.hides_authorization {
        filters.push(json!({"type": "RequestHeaderModifier", "requestHeaderModifier": {"remove": ["Authorization"]}}));
    }
    rules.push(compact(json!({
        "matches": [{"path": {"type": "PathPrefix", "value": route.stripped().unwrap_or("/")}}],
        "filters": filters,
        "backendRefs": [{"name": route.backend.service, "port": route.backend.port}],
        "timeouts": {"request": "1h"},
    })));
    let parents = config.spec.http_route.iter().flat_map(|route| &route.parent_refs).map(|parent| {
        compact(json!({
            "group": parent.group,
            "kind": parent.kind,
            "namespace": parent.namespace,
            "name": parent.name,
            "sectionName": parent.section_name,
            "port": parent.port,
        }))
    });
    let hostnames = (!route.host.is_empty()).then_some([&route.host]);
    let spec = compact(json!({"parentRefs": parents.collect::<Value>(), "hostnames": hostnames, "rules": rules}));
    Object::new("gateway.networking.k8s.io/v1", "HTTPRoute", &route.meta, spec).annotated(&route.annotations)
}
