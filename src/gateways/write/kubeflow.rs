//! Writes a VirtualService on Kubeflow's gateway for each workload.

use serde_json::{Value, json};

use super::Gateway;
use crate::cluster::AssumptionKey;
use crate::cluster::kubeflow::TOKEN_HEADER;
use crate::config::Endpoint;
use crate::emit::{Object, istio_api};
use crate::json::compact;
use crate::model::{Input, Risk, Route};
use crate::report::{Code, Report};

/// The first path segments of Kubeflow's own pages, and of the paths that need no login there.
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
    risks,
    check,
    objects: |routes, input| {
        routes.chunk_by(|a, b| a.meta == b.meta).flat_map(|routes| workload_objects(input, routes)).collect()
    },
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

fn risks(_: &[&Route], Input { config, .. }: &Input) -> Vec<Risk> {
    let message = "raygate grants this gateway nothing, so the route works only if the Gateway selects the pods of \
                   Kubeflow's own. For any other gateway, use `ingress` or `httpRoute`";
    let is_other = config.spec.kubeflow_gateway.gateway.as_ref().is_some_and(|it| !it.ends_with("/kubeflow-gateway"));
    Vec::from_iter(is_other.then(|| Risk::new(config.at("kubeflowGateway.gateway"), message)))
}

/// Returns the objects for `routes`, which all belong to one workload.
fn workload_objects(input: &Input, routes: &[&Route]) -> Vec<Object> {
    if let Some(workload) = routes[0].meta.workload.map(|index| &input.workloads[index]).filter(|it| it.is_runtime()) {
        return super::cluster_routes::objects(input, workload, routes);
    }
    let rules: Value =
        routes.iter().flat_map(|route| rules(route).into_iter().flat_map(|it| with_token(it, route, input))).collect();
    let spec = json!({"gateways": [input.config.kubeflow_gateway()], "hosts": ["*"], "http": rules});
    vec![Object::new(&istio_api(input, "networking"), "VirtualService", &routes[0].meta, spec)]
}

/// Returns `rule`, preceded by a copy that hands the user's token, which lists their groups, to the pod's proxy. The
/// copy matches only the users' issuer, since that proxy would refuse any other token, such as a service account's.
pub(super) fn with_token(rule: Value, route: &Route, input: &Input) -> Vec<Value> {
    let is_wanted = route.carries_token && rule.get("route").is_some();
    let (Some(issuer), true) = (input.installation.get(AssumptionKey::Issuer), is_wanted) else { return vec![rule] };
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
        // Without the slash the dashboard's relative links break, and the page is blank.
        json!({"match": [{"uri": {"exact": prefix}}], "redirect": {"uri": format!("{prefix}/")}})
    } else {
        // A redirect would turn a POST into a GET.
        forward(json!({"exact": prefix}))
    };
    [without_slash, forward(json!({"prefix": format!("{prefix}/")}))]
}
