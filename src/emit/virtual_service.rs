//! The VirtualService on Kubeflow's gateway.

use serde_json::{Value, json};

use super::{Object, RouteWriter, compact, istio_api};
use crate::cluster::{Inventory, Parent};
use crate::config::{Config, Endpoint};
use crate::plan::{Abilities, Controller, Route};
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

pub struct KubeflowGateway;

impl Controller for KubeflowGateway {
    fn abilities(&self) -> Abilities {
        Abilities {
            strips_prefix: Ok(()),
            forwards_auth: Err("It has Kubeflow's login"),
            carries_grpc: Err("Use an Ingress with a host of its own"),
            removes_authorization: true,
        }
    }

    fn name(&self, _: &Config) -> String {
        "Kubeflow's gateway".into()
    }

    fn parents<'c>(&self, config: &'c Config, _: Option<&'c str>) -> Vec<Parent<'c>> {
        let gateway = config.kubeflow_gateway().split_once('/');
        Vec::from_iter(gateway.map(|(namespace, name)| Parent::IstioGateway(Some(namespace), name)))
    }

    fn is_kubeflows_gateway(&self, _: &Config) -> bool {
        true
    }

    fn obeys_ingress_settings(&self) -> bool {
        false
    }

    fn takes_annotations(&self, _: &Config) -> bool {
        false
    }

    fn takes_patterns(&self) -> bool {
        false
    }

    fn check(&self, routes: &[&Route], _: &Config, _: &Inventory, report: &mut Report) {
        for Route { path, place, .. } in routes {
            let first = path.split('/').nth(1).unwrap_or_default();
            if first.is_empty() || KUBEFLOW_PATHS.contains(&first) {
                let message = format!(
                    "{path} would take over Kubeflow's own pages. Use a path such as /ray/{{namespace}}/{{name}}/"
                );
                report.add(Code::CatchAll, place, message);
            }
        }
    }
}

impl RouteWriter for KubeflowGateway {
    fn objects(&self, config: &Config, routes: &[&Route]) -> Vec<Object> {
        routes.chunk_by(|a, b| a.meta == b.meta).map(|routes| emit(config, routes)).collect()
    }
}

/// `routes` are those of one workload.
fn emit(config: &Config, routes: &[&Route]) -> Object {
    let rules: Value = routes.iter().flat_map(|route| rules(route)).collect();
    let spec = json!({"gateways": [config.kubeflow_gateway()], "hosts": ["*"], "http": rules});
    Object::new(&istio_api(config, "networking"), "VirtualService", &routes[0].meta, spec)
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
