//! Writes an HTTPRoute for each route.

use itertools::{Itertools, chain};
use serde_json::{Value, json};

use super::Gateway;
use crate::config::PathType;
use crate::emit::Object;
use crate::gateways::read::EntranceReader;
use crate::gateways::read::gateway_api::{RouteRule, for_each_backend, guard_of};
use crate::json::compact;
use crate::k8s;
use crate::k8s::gateway_api::GROUP;
use crate::model::{Input, Login, Route};

pub const GATEWAY_API: Gateway = Gateway {
    name: "a standard HTTPRoute",
    other_logins: "Set httpRoute.implementation to envoyGateway, istio, gke or traefik, use `rayToken`, or attach your \
                   gateway's login policy and say mode `none`",
    removes_authorization: true,
    // TLS is configured on the Gateway's listeners, and not on a route.
    has_tls: |_| true,
    secrets_in: |_, _| {
        Err(
            "an HTTPRoute has none of its own. Put cert-manager's annotation on the Gateway, whose listener names the Secret",
        )
    },
    objects: |routes, input| objects(routes, input, |_, _| Vec::new()),
    ..Gateway::PLAIN
};

/// Returns an HTTPRoute for each route. `complete` may change the rule that leads to the backend, and returns the
/// route's supporting objects. These come first, so that a login exists before its route.
pub fn objects(
    routes: &[&Route],
    input: &Input,
    mut complete: impl FnMut(&Route, &mut Value) -> Vec<Object>,
) -> Vec<Object> {
    let of_route = |route: &&Route| {
        let mut rule = rule(route);
        let companions = complete(route, &mut rule);
        chain(companions, [object(route, input, compact(rule))])
    };
    routes.iter().flat_map(of_route).collect()
}

/// Returns a policy's reference to an object of the Gateway API.
pub fn target(kind: &str, name: &str) -> Value {
    json!({"group": GROUP, "kind": kind, "name": name})
}

/// Rewrites the host to the backend Service's name if the gateway has a sidecar, which uses mTLS only for a request
/// that is addressed to a Service.
pub fn call_by_service(route: &Route, rule: &mut Value, input: &Input) {
    let namespace = route.meta.namespace.as_deref();
    if !route.controller_in_mesh || !input.has_sidecars(namespace) {
        return;
    }
    let (Some(namespace), Some(filters)) = (namespace, rule["filters"].as_array_mut()) else { return };
    if route.stripped().is_none() {
        filters.insert(0, json!({"type": "URLRewrite"}));
    }
    filters[0]["urlRewrite"]["hostname"] =
        format!("{}.{namespace}.svc.{}", route.backend.service, input.config.cluster_domain()).into();
}

fn rule(route: &Route) -> Value {
    let rewrite = json!({"path": {"type": "ReplacePrefixMatch", "replacePrefixMatch": "/"}});
    let rewrite = route.stripped().map(|_| json!({"type": "URLRewrite", "urlRewrite": rewrite}));
    let hidden = chain(route.hides_authorization.then_some("Authorization"), route.hides_cookies.then_some("Cookie"))
        .collect_vec();
    let hide = (!hidden.is_empty())
        .then(|| json!({"type": "RequestHeaderModifier", "requestHeaderModifier": {"remove": hidden}}));
    let kind = if route.path_type == PathType::Exact { "Exact" } else { "PathPrefix" };
    json!({
        "matches": [{"path": {"type": kind, "value": route.stripped().or(route.kept()).unwrap_or(&route.path)}}],
        "filters": chain(rewrite, hide).collect::<Value>(),
        "backendRefs": [{"name": route.backend.service, "port": route.backend.port}],
        // A session of Ray Client is one request, and zero means no limit.
        "timeouts": {"request": if route.is_grpc() { "0s" } else { "1h" }},
    })
}

fn object(route: &Route, input: &Input, rule: Value) -> Object {
    let redirect = route.redirected().map(|prefix| {
        let redirect =
            json!({"path": {"type": "ReplaceFullPath", "replaceFullPath": format!("{prefix}/")}, "statusCode": 301});
        json!({
            "matches": [{"path": {"type": "Exact", "value": prefix}}],
            "filters": [{"type": "RequestRedirect", "requestRedirect": redirect}],
        })
    });
    let parents = input.config.spec.http_route.iter().flat_map(|route| &route.parent_refs).map(|parent| {
        compact(json!({
            "group": parent.group, "kind": parent.kind, "namespace": parent.namespace, "name": parent.name,
            "sectionName": parent.section_name, "port": parent.port,
        }))
    });
    let (hostnames, rules) = ((!route.host.is_empty()).then_some([&route.host]), chain(redirect, [rule]).collect_vec());
    let spec = compact(json!({"parentRefs": parents.collect::<Value>(), "hostnames": hostnames, "rules": rules}));
    Object::new(&format!("{GROUP}/v1"), "HTTPRoute", &route.meta, spec).annotated(&route.annotations)
}

/// Returns the login that the input gives `route`, apart from any that raygate writes.
pub fn evidence(route: &Route, input: &Input) -> Result<Login, &'static str> {
    match guard_of(&EntranceReader::new(input.inventory), &object(route, input, rule(route)).item(), None).login() {
        Login::Controller => Ok(Login::Controller),
        _ if route.annotations.keys().any(|key| !key.contains("ingress.kubernetes.io/")) => Ok(Login::Unverified),
        _ => Err(
            "An Ingress controller's do not guard an HTTPRoute. Give the gateway's own with ingress.enabled: false, or \
                  attach its login policy to the route and say mode `none`",
        ),
    }
}

/// Calls `visit` for each Gateway of a route that raygate is about to write.
pub fn for_each_route_rule<'r>(
    reader: &EntranceReader<'r>,
    route: &Route,
    input: &Input,
    mut visit: impl FnMut(&RouteRule<'r, '_>),
) {
    let item = object(route, input, rule(route)).item();
    let planned = k8s::Object::from(item.resource());
    for_each_backend(reader, &planned, &planned.read().spec, None, |route_rule, _| {
        route_rule.backend.iter().for_each(|_| visit(route_rule));
    });
}
