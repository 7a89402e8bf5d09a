//! Routes a path on Kubeflow's gateway to each cluster that is created later. No route can name those clusters in
//! advance, so a Lua script in the gateway picks the Service `NAME-head-svc` by the path.
//!
//! A profile's editor can give any Service such a name, and any addresses. So the gateway calls only pods with the
//! label of these clusters, uses mTLS, and accepts only an identity of the profile.

use itertools::{Itertools, chain};
use serde_json::{Value, json};

use super::kubeflow::with_token;
use crate::config::Account;
use crate::config::Endpoint;
use crate::emit::{Object, istio_api};
use crate::json::compact;
use crate::model::{CLUSTER_NAME, Input, Route};
use crate::ray::Workload;

/// Returns the objects for the `routes` of `workload`, which stands for all runtime clusters of one namespace.
pub fn objects<'r>(input: &Input, workload: &Workload, routes: &[&'r Route]) -> Vec<Object> {
    let (meta, installation) = (&routes[0].meta, input.installation);
    let namespace = meta.namespace.as_deref().unwrap_or_default();
    let suffix = format!("-head-svc.{namespace}.svc.{}", input.config.cluster_domain());
    let subset = format!("raygate-{}", crate::config::names::digest(namespace));
    let of_route = |route: &&'r Route| {
        let route = *route;
        rules(route, &subset, &suffix).into_iter().map(move |(rule, patch)| (with_token(rule, route, input), patch))
    };
    let (rules, patches): (Vec<_>, Vec<_>) = routes.iter().flat_map(of_route).unzip();

    let identity = |domain: &String| Account::new(namespace, "").spiffe_id(domain);
    let domains = installation.trust.all();
    // A DestinationRule can only list whole accounts. Without a list, Istio would accept the accounts of whichever pods
    // the Service names.
    let tls = json!({"mode": "ISTIO_MUTUAL", "subjectAltNames": domains.iter().map(|it| identity(it) + "default").collect_vec()});
    let heads = json!({"name": subset, "labels": workload.head_selector(), "trafficPolicy": {"tls": tls}});
    let rule = json!({"host": format!("*{suffix}"), "exportTo": [installation.gateway.namespace], "subsets": [heads]});
    let accounts = domains.iter().map(|it| json!({"prefix": identity(it)})).collect_vec();
    let context = json!({
        "@type": "type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext",
        "common_tls_context": {"combined_validation_context": {"default_validation_context": {"match_subject_alt_names": accounts}}},
    });
    let any_account = json!({
        "applyTo": "CLUSTER",
        "match": {"context": "GATEWAY", "cluster": {"subset": subset}},
        "patch": {"operation": "MERGE", "value": {"transport_socket": {"name": "envoy.transport_sockets.tls", "typed_config": context}}},
    });

    let api = istio_api(input, "networking");
    let filter = json!({"configPatches": chain(patches, [any_account]).collect_vec()});
    vec![
        Object::new(&api, "DestinationRule", meta, rule),
        Object::new(
            "networking.istio.io/v1alpha3",
            "EnvoyFilter",
            &meta.in_other_namespace(&installation.gateway.namespace, "clusters", ""),
            filter,
        ),
        Object::new(
            &api,
            "VirtualService",
            meta,
            json!({"gateways": [input.config.kubeflow_gateway()], "hosts": ["*"], "http": rules.concat()}),
        ),
    ]
}

/// Returns the rules of the VirtualService, each with the EnvoyFilter patch that completes it.
fn rules(route: &Route, subset: &str, suffix: &str) -> Vec<(Value, Value)> {
    let (base, port) = (&route.path, route.ray.and_then(|it| it.port).unwrap_or_default());
    let (name, is_dashboard) = (
        format!("raygate{}", base.trim_end_matches('/').replace('/', ".")),
        route.endpoint() == Some(Endpoint::Dashboard),
    );
    let patch = |name: &str, value: Value| {
        json!({
            "applyTo": "HTTP_ROUTE",
            "match": {"context": "GATEWAY", "routeConfiguration": {"vhost": {"route": {"name": name}}}},
            "patch": {"operation": "MERGE", "value": value},
        })
    };
    // Without the slash the dashboard is blank, and a redirect would turn a POST to Serve into a GET.
    let rest = if is_dashboard { "/.*" } else { "(/.*)?" };
    let forward = compact(json!({
        "name": name,
        "match": [{"uri": {"regex": format!("{base}{CLUSTER_NAME}{rest}")}}],
        "rewrite": {"uriRegexRewrite": {"match": format!("^{base}[^/]+/?"), "rewrite": "/"}},
        "headers": route.hides_authorization.then(|| json!({"request": {"remove": ["authorization"]}})),
        // The backend's Service has no such subset, so without the script a request gets 503 and reaches no other
        // cluster.
        "route": [{"destination": {"host": route.backend.service, "subset": subset, "port": {"number": route.backend.port}}}],
    }));
    let script = format!(
        "function envoy_on_route(route)\n  local name = route:headers():get(':path'):sub({}):match('^[a-z0-9-]+')\n  \
         return 'outbound|{port}|{subset}|' .. name .. '{suffix}'\nend\n",
        base.len() + 1
    );
    let lua = json!({
        "@type": "type.googleapis.com/envoy.extensions.router.cluster_specifiers.lua.v3.LuaConfig",
        "default_cluster": "none",
        "source_code": {"inline_string": script},
    });
    // The plugin is optional, so that a gateway without the Lua extension still accepts Kubeflow's other routes.
    let plugin = json!({"extension": {"name": "raygate", "typed_config": lua}, "is_optional": true});
    let slash = is_dashboard.then(|| {
        let name = format!("{name}.slash");
        let rewrite = json!({"pattern": {"regex": "^(.*)$"}, "substitution": r"\1/"});
        let rule =
            json!({"name": name, "match": [{"uri": {"regex": format!("{base}{CLUSTER_NAME}")}}], "redirect": {"uri": base}});
        (rule, patch(&name, json!({"redirect": {"regex_rewrite": rewrite}})))
    });
    chain(slash, [(forward, patch(&name, json!({"route": {"inline_cluster_specifier_plugin": plugin}})))]).collect()
}
