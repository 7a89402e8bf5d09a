//! Tells each dashboard where Prometheus and Grafana are, and routes browsers to Grafana's panels.

use std::collections::BTreeSet;

use crate::config::{Config, Endpoint, ServicePort};
use crate::json::literal;
use crate::k8s::in_cluster;
use crate::model::{Backend, Edit, Input, Login, Meta, Owner, Route, Via};
use crate::ray::Workload;
use crate::report::{Code, Report};

pub fn edits(config: &Config, workload: &Workload) -> Vec<Edit> {
    let monitoring = &config.spec.monitoring;
    let variables = [
        ("RAY_PROMETHEUS_HOST", &monitoring.prometheus_url),
        ("RAY_GRAFANA_HOST", &monitoring.grafana_url),
        ("RAY_GRAFANA_IFRAME_HOST", &monitoring.grafana_public_url),
    ];
    let Some(head) = workload.cluster.as_ref().map(|cluster| &cluster.head.pod) else { return Vec::new() };
    // Ray appends paths that start with a slash.
    let entry = |(name, url): (&str, &Option<String>)| {
        Some(literal!({"name": name, "value": url.as_ref()?.trim_end_matches('/')}))
    };
    let missing = variables.into_iter().filter(|(name, _)| head.env(name).is_none());
    missing.filter_map(entry).map(|entry| Edit::Append(head.main_field().key("env"), entry)).collect()
}

/// Returns the routes to Grafana. Each namespace gets the same route, so that no profile's output depends on another's.
pub fn grafana_routes(input: &Input, routes: &[Route], report: &mut Report) -> Vec<Route> {
    let Some(path) = input.config.spec.monitoring.grafana_path() else { return Vec::new() };
    let (config, place) = (input.config, input.config.at("monitoring.grafanaPublicUrl"));
    let Some(backend) = config.spec.monitoring.grafana_url.as_deref().and_then(|url| backend_at_url(input, url)) else {
        let message = "to route Grafana, raygate needs its Service. Write http://SERVICE.NAMESPACE:PORT";
        report.add(Code::InvalidConfig, &config.at("monitoring.grafanaUrl"), message);
        return Vec::new();
    };
    let dashboards = routes.iter().filter(|route| route.endpoint() == Some(Endpoint::Dashboard));
    let on_gateway = dashboards.filter(|route| route.via == Via::KubeflowGateway);
    let namespaces: BTreeSet<_> = on_gateway.map(|route| route.meta.namespace.clone()).collect();
    if namespaces.is_empty() && input.managed().next().is_some() {
        let message = "a path is routed on Kubeflow's gateway, and no dashboard has a route there. Set \
                       kubeflowGateway.enabled: true, or write the whole URL under which browsers reach Grafana";
        report.add(Code::Unsupported, &place, message);
    }
    let route = |namespace| Route {
        via: Via::KubeflowGateway,
        place: place.clone(),
        meta: Meta { name: format!("{}-grafana", config.name), namespace, workload: None },
        path: path.into(),
        backend: backend.clone(),
        login: Login::Kubeflow,
        // Grafana would take the login's token for one of its own, and refuse it.
        hides_authorization: true,
        ..Route::default()
    };
    namespaces.into_iter().map(route).collect()
}

fn backend_at_url(input: &Input, url: &str) -> Option<Backend> {
    let authority = url.strip_prefix("http://")?.split('/').next()?;
    let (host, port) = authority.split_once(':').unwrap_or((authority, "80"));
    let (Some(namespace), name) = in_cluster(host)? else { return None };
    let service = format!("{name}.{namespace}.svc.{}", input.config.cluster_domain());
    Some(Backend { service, port: ServicePort::Number(port.parse().ok()?), headless: false, owner: Owner::Unseen })
}
