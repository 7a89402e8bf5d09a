//! Any implementation of the Gateway API, as far as the standard goes. HTTPRoute is written, and GRPCRoute, TCPRoute and
//! TLSRoute are read as well.

use itertools::Itertools;
use serde_json::{Value, json};

use super::routes::{below, or_else, sets_user};
use super::{BackendRef, Evidence, Gateway, IngressPath, Parent, RouteRule};
use crate::cluster::Inventory;
use crate::config::Config;
use crate::emit::Object;
use crate::json::{Json, compact};
use crate::krm::{Field, Resource, each};
use crate::model::{Login, Route};

pub const GATEWAY_API: Gateway = Gateway {
    kinds: &[("gateway.networking.k8s.io", "*")],
    read,
    login,
    forwards_auth: Err("Use `rayToken`, or attach your gateway's login policy and say mode `none`"),
    carries_grpc: Err("Use an Ingress with a host of its own"),
    removes_authorization: true,
    objects: |routes, input| routes.iter().map(|route| emit(input.config, route)).collect(),
    ..Gateway::PLAIN
};

fn read<'a>(resource: Resource<'a>, inventory: &Inventory<'a>) -> Vec<RouteRule<'a>> {
    let (spec, here) = (&resource.value["spec"], resource.namespace());
    // A route whose parent is a Service steers traffic within the mesh.
    let gateways = each(&spec["parentRefs"]).filter(|parent| parent["kind"] != "Service");
    let named =
        |parent: &'a Json| Some(Parent::Gateway(parent["namespace"].as_str().or(here), parent["name"].as_str()?));
    let unnamed = spec["parentRefs"][0].is_null().then_some(Parent::Gateway(None, ""));
    let mut filters = each(&spec["rules"]).flat_map(|rule| each(&rule["filters"]));
    let is_filtered = filters.any(|filter| filter["type"] == "ExtensionRef" || filter["type"] == "ExternalAuth");
    let login = |parent| Login::unverified_if(is_filtered || super::istio::may_have_login(resource, parent, inventory));
    let parents = gateways.filter_map(named).chain(unnamed).map(|parent| (parent, login(parent))).collect_vec();
    let hosts = or_else(each(&spec["hostnames"]).filter_map(Json::as_str), "*");

    let mut found = Vec::new();
    for (rule, at) in below(spec, &Field::new("spec"), "rules") {
        let paths = or_else(each(&rule["matches"]).map(|one| one["path"]["value"].as_str().unwrap_or("/")), "/");
        let mut backends: Vec<_> = below(rule, &at, "backendRefs").map(|(to, at)| (backend(to, here), at)).collect();
        // A mirrored request runs its code too.
        let of_backends = below(rule, &at, "backendRefs").flat_map(|(to, at)| below(to, &at, "filters"));
        let mirrors =
            below(rule, &at, "filters").chain(of_backends).filter(|(filter, _)| filter["type"] == "RequestMirror");
        backends.extend(mirrors.map(|(filter, at)| (backend(&filter["requestMirror"]["backendRef"], here), at)));
        backends.extend(backends.is_empty().then_some((None, at)));
        let sets_user = sets_user(resource, rule, inventory);
        for (backend, at) in backends {
            found.extend(parents.iter().map(|&(parent, login)| RouteRule {
                login,
                sets_user,
                hosts: hosts.clone(),
                paths: paths.clone(),
                backend: backend.clone(),
                ..RouteRule::new(resource, at.clone(), parent)
            }));
        }
    }
    found
}

fn backend<'a>(reference: &'a Json, here: Option<&'a str>) -> Option<BackendRef<'a>> {
    let service =
        reference["name"].as_str().filter(|_| reference["kind"].as_str().is_none_or(|kind| kind == "Service"))?;
    Some(BackendRef::new(reference["namespace"].as_str().or(here), service, &reference["port"]))
}

fn login(path: &IngressPath, _: &Inventory) -> Evidence {
    if path.annotations.keys().any(|key| !key.contains("ingress.kubernetes.io/")) {
        return Ok(Login::Unverified);
    }
    Err("An Ingress controller's do not guard an HTTPRoute. Give the gateway's own with ingress.enabled: false, or \
             attach its login policy to the route and say mode `none`")
}

fn emit(config: &Config, route: &Route) -> Object {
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
