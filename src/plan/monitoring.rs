//! `monitoring`: tells each dashboard where Prometheus and Grafana are, and routes browsers to Grafana's panels.

use std::collections::BTreeSet;

use serde_json::json;

use super::{Backend, Edit, Input, Login, Meta, Owner, Plan, Route, Via};
use crate::cluster::in_cluster;
use crate::config::{Endpoint, PathType, ServicePort};
use crate::krm::Labels;
use crate::report::{Code, Report};

pub fn plan(input: &Input, plan: &mut Plan, report: &mut Report) {
    let monitoring = &input.config.spec.monitoring;
    let variables = [
        ("RAY_PROMETHEUS_HOST", &monitoring.prometheus_url),
        ("RAY_GRAFANA_HOST", &monitoring.grafana_url),
        ("RAY_GRAFANA_IFRAME_HOST", &monitoring.grafana_public_url),
    ];
    for (index, workload) in input.managed().filter(|(_, workload)| !workload.is_external()) {
        let Some(head) = workload.cluster.as_ref().map(|cluster| &cluster.head.pod) else { continue };
        for (name, url) in variables.iter().filter(|(name, _)| head.env(name).is_none()) {
            // Ray appends paths that start with a slash.
            let variable = url.as_ref().map(|url| json!({"name": name, "value": url.trim_end_matches('/')}));
            plan.edits[index]
                .extend(variable.map(|variable| Edit::Append(head.main_field().key("env"), variable.into())));
        }
    }
    if let Some(path) = monitoring.grafana_path() {
        route_grafana(input, path, plan, report);
    }
}

/// Each namespace gets the same route, so that no profile's output depends on another's.
fn route_grafana(input: &Input, path: &str, plan: &mut Plan, report: &mut Report) {
    let (config, place) = (input.config, input.config.at("monitoring.grafanaPublicUrl"));
    let Some(backend) = config.spec.monitoring.grafana_url.as_deref().and_then(|url| backend(input, url)) else {
        let message = "to route Grafana, raygate needs its Service. Write http://SERVICE.NAMESPACE:PORT";
        return report.add(Code::InvalidConfig, &config.at("monitoring.grafanaUrl"), message);
    };
    let dashboards = plan.routes.iter().filter(|route| route.endpoint() == Some(Endpoint::Dashboard));
    let on_gateway = dashboards.filter(|route| route.via == Via::KubeflowGateway);
    let namespaces: BTreeSet<_> = on_gateway.map(|route| route.meta.namespace.clone()).collect();
    if namespaces.is_empty() && input.managed().next().is_some() {
        let message = "a path is routed on Kubeflow's gateway, and no dashboard has a route there. Set \
                       kubeflowGateway.enabled: true, or write the whole URL under which browsers reach Grafana";
        report.add(Code::Unsupported, &place, message);
    }
    for namespace in namespaces {
        let route = Route {
            via: Via::KubeflowGateway,
            place: place.clone(),
            meta: Meta { name: format!("{}-grafana", config.name), namespace, workload: None },
            host: String::new(),
            path: path.into(),
            path_type: PathType::Prefix,
            tls: Vec::new(),
            annotations: Labels::new(),
            backend: backend.clone(),
            ray: None,
            login: Login::Kubeflow,
            // Grafana would take the login's token for one of its own, and refuse it.
            hides_authorization: true,
            callers: Vec::new(),
        };
        input.controller(route.via).check(&[&route], config, input.inventory, report);
        plan.routes.push(route);
    }
}

fn backend(input: &Input, url: &str) -> Option<Backend> {
    let authority = url.strip_prefix("http://")?.split('/').next()?;
    let (host, port) = authority.split_once(':').unwrap_or((authority, "80"));
    let (Some(namespace), name) = in_cluster(host)? else { return None };
    let service = format!("{name}.{namespace}.svc.{}", input.config.cluster_domain());
    Some(Backend { service, port: ServicePort::Number(port.parse().ok()?), headless: false, owner: Owner::Unseen })
}
