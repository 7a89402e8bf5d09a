//! Kubeflow's gateway, on which each workload gets a VirtualService.

use serde_json::{Value, json};

use super::Gateway;
use crate::cluster::Key;
use crate::cluster::kubeflow::TOKEN_HEADER;
use crate::config::Endpoint;
use crate::emit::{Object, istio_api};
use crate::json::compact;
use crate::model::{Input, Route};
use crate::report::{Code, Report};

/// The first segments of Kubeflow's own pages and of what its login leaves open.
const KUBEFLOW_PATHS: [&str; 13] = [
    "_",
    "api",
    "assets",
    "dex",
    "jupyter",
    "katib",
    "kfam",
    "kserve-endpoints",
    "notebook",
    "oauth2",
    "pipeline",
    "tensorboards",
    "volumes",
];

pub const KUBEFLOW: Gateway = Gateway {
    name: "Kubeflow's gateway",
    removes_authorization: true,
    check,
    objects: |routes, input| routes.chunk_by(|a, b| a.meta == b.meta).flat_map(|routes| emit(input, routes)).collect(),
    ..Gateway::PLAIN
};

fn check(routes: &[&Route], input: &Input, report: &mut Report) {
    for Route { path, place, .. } in routes {
        let first = path.split('/').nth(1).unwrap_or_default();
        if first.is_empty() || KUBEFLOW_PATHS.contains(&first) || input.installation.skips_login(&format!("{path}/")) {
            let message =
                format!("{path} would take over Kubeflow's own pages. Use a path such as /ray/{{namespace}}/{{name}}/");
            report.add(Code::CatchAll, place, message);
        }
    }
}

/// `routes` are those of one workload.
fn emit(input: &Input, routes: &[&Route]) -> Vec<Object> {
    if let Some(workload) = routes[0].meta.workload.map(|index| &input.workloads[index]).filter(|it| it.is_runtime()) {
        return super::cluster_routes::objects(input, workload, routes);
    }
    let rules: Value =
        routes.iter().flat_map(|route| rules(route).into_iter().flat_map(|it| with_token(it, route, input))).collect();
    let spec = json!({"gateways": [input.config.kubeflow_gateway()], "hosts": ["*"], "http": rules});
    vec![Object::new(&istio_api(input, "networking"), "VirtualService", &routes[0].meta, spec)]
}

/// `rule`, and before it the same for the tokens that list a user's groups, which it hands to the pod's proxy. That proxy
/// would refuse a token of any other issuer that the gateway takes, such as a service account's.
pub(super) fn with_token(rule: Value, route: &Route, input: &Input) -> Vec<Value> {
    let issuer = input.installation.get(Key::Issuer).filter(|_| route.carries_token && rule.get("route").is_some());
    let Some(issuer) = issuer else { return vec![rule] };
    let mut own = rule.clone();
    own["match"][0]["headers"] = json!({"@request.auth.claims.iss": {"exact": issuer}});
    // Envoy removes headers before it copies any, so here the pod's proxy removes `Authorization`.
    own["headers"] = json!({"request": {"set": {TOKEN_HEADER: "%REQ(authorization)%"}}});
    vec![own, rule]
}

fn rules(route: &Route) -> [Value; 2] {
    let prefix = route.path.trim_end_matches('/');
    let forward = |uri: Value| {
        compact(json!({
            "match": [{"uri": uri}],
            "rewrite": route.stripped().map(|_| json!({"uri": "/"})),
            "headers": route.hides_authorization.then(|| json!({"request": {"remove": ["authorization"]}})),
            // A host without dots resolves in the VirtualService's own namespace.
            "route": [{"destination": {"host": route.backend.service, "port": {"number": route.backend.port}}}],
        }))
    };
    let without_slash = if route.endpoint() == Some(Endpoint::Dashboard) {
        // Without the slash the dashboard's relative links miss, and the page is blank.
        json!({"match": [{"uri": {"exact": prefix}}], "redirect": {"uri": format!("{prefix}/")}})
    } else {
        // A redirect would turn a POST into a GET.
        forward(json!({"exact": prefix}))
    };
    [without_slash, forward(json!({"prefix": format!("{prefix}/")}))]
}
