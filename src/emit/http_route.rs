//! The Gateway API's HTTPRoute.

use serde_json::{Value, json};

use super::{Object, RouteWriter, compact};
use crate::cluster::controllers::Evidence;
use crate::cluster::{Objects, Parent};
use crate::config::{Account, AuthMode, Config};
use crate::plan::{Abilities, Controller, Route};

/// Any implementation of the Gateway API, as far as the standard goes.
pub struct Gateway;

impl Controller for Gateway {
    fn abilities(&self) -> Abilities {
        Abilities {
            strips_prefix: Ok(()),
            forwards_auth: Err("Use `rayToken`, or attach your gateway's login policy and say mode `none`"),
            carries_grpc: Err("Use an Ingress with a host of its own"),
            removes_authorization: true,
        }
    }

    fn name(&self, _: &Config) -> String {
        "a standard HTTPRoute".into()
    }

    fn parents<'c>(&self, config: &'c Config, namespace: Option<&'c str>) -> Vec<Parent<'c>> {
        let references = config.spec.http_route.iter().flat_map(|route| &route.parent_refs);
        references.map(|parent| Parent::Gateway(parent.namespace.as_deref().or(namespace), &parent.name)).collect()
    }

    fn is_kubeflows_gateway(&self, config: &Config) -> bool {
        config.source_is_kubeflows_gateway().unwrap_or(config.spec.ingress.auth.mode == Some(AuthMode::Kubeflow))
    }

    fn usual_account(&self, _: &Config) -> Option<Account> {
        None
    }

    /// It carries them only in place of the Ingress.
    fn takes_annotations(&self, config: &Config) -> bool {
        config.spec.ingress.enabled == Some(false)
    }

    fn takes_patterns(&self) -> bool {
        false
    }

    fn login(&self, _: &Config, route: &Route, _: &Objects) -> Evidence {
        if route.annotations.keys().any(|key| !key.contains("ingress.kubernetes.io/")) {
            return Evidence::Possible;
        }
        Evidence::Absent(
            "An Ingress controller's do not guard an HTTPRoute. Give the gateway's own with ingress.enabled: false, or \
             attach its login policy to the route and say mode `none`",
        )
    }
}

impl RouteWriter for Gateway {
    fn objects(&self, config: &Config, routes: &[&Route]) -> Vec<Object> {
        routes.iter().map(|route| emit(config, route)).collect()
    }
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
