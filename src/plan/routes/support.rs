//! What must stand behind a route for it to work and to be safe: its Service, the sidecar, the header removal.

use std::collections::HashMap;

use crate::config::Endpoint;
use crate::krm::Labels;
use crate::plan::{
    Caller, HeaderFilter, Input, Listener, Meta, Owner, Plan, Removal, Route, Service, Target, naming, network, ports,
    roles,
};
use crate::ray::{Cluster, Kind, LATEST_KUBERAY, NetworkPolicy, Role, Workload};
use crate::report::{Code, Report};

pub fn plan(input: &Input, routes: &[Route], plan: &mut Plan, report: &mut Report) {
    let mut services = HashMap::new();
    let mut filters = HashMap::new();
    for route in routes {
        let annotations = input.controller(route.via).service_annotations(route);
        report_missing_annotations(input, route, &annotations, report);
        let Some(Target { endpoint, workload: Some(index), port: Some(port) }) = route.ray else { continue };
        let workload = &input.workloads[index];
        let Some(cluster) = &workload.cluster else { continue };
        check_pods(input, route, workload, cluster, port, report);
        if !workload.managed {
            continue;
        }

        let ours = route.backend.owner == Owner::Raygate;
        let by_owner_rule = route.callers.contains(&Caller::KubeflowGateway);
        // The owner rule needs a Service that marks the port as HTTP, even if no route uses that Service.
        let marks_protocol = by_owner_rule
            && input.has_sidecars()
            && port == cluster.port(endpoint)
            && (workload.is_external() || !input.config.plumbs_mesh());
        if ours || marks_protocol {
            let position = *services.entry((index, endpoint)).or_insert_with(|| {
                plan.services.push(endpoint_service(index, workload, endpoint, port));
                plan.services.len() - 1
            });
            if ours {
                plan.services[position].annotations.extend(annotations);
            }
        }
        if !input.has_sidecars() {
            report_kept_authorization(input, route, report);
            continue;
        }
        if let Some(removal) = removal(input, route) {
            let position = *filters.entry(index).or_insert_with(|| {
                let meta = naming::object(index, workload, "ray");
                plan.header_filters.push(HeaderFilter {
                    meta,
                    selector: workload.head_selector(),
                    removals: [].into(),
                });
                plan.header_filters.len() - 1
            });
            let filter = &mut plan.header_filters[position];
            filter.removals.insert((port, removal));
            if endpoint.is_serve() {
                filter.selector = workload.selector();
            }
        }
        if by_owner_rule {
            check_service_order(workload, report);
        }
    }
    for (index, workload) in input.managed().filter(|_| input.installation.has_mesh()) {
        for Target { endpoint, port, .. } in roles::called_directly(input.config, index, workload) {
            // A RayService's callers use the operator's Serve Service, which follows an upgrade.
            let needed = workload.kind != Kind::Service || endpoint == Endpoint::Dashboard;
            if let Some(port) = port.filter(|_| needed && !services.contains_key(&(index, endpoint))) {
                plan.services.push(endpoint_service(index, workload, endpoint, port));
            }
        }
    }
    plan.endpoints.extend(plan.services.iter().map(|service| service.meta.clone()));
}

/// What the pod's sidecar must take out of this route's requests.
fn removal(input: &Input, route: &Route) -> Option<Removal> {
    if route.callers.contains(&Caller::KubeflowGateway) {
        return Some(Removal::KubeflowLogin { authorization: route.hides_authorization });
    }
    let left_in = !input.controller(route.via).abilities().removes_authorization;
    (input.installation.has_mesh()
        && route.hides_authorization
        && left_in
        && route.endpoint() == Some(Endpoint::Dashboard))
    .then_some(Removal::Authorization)
}

/// In the ambient mesh a waypoint removes Kubeflow's login, and no proxy of the pod can remove another.
fn report_kept_authorization(input: &Input, route: &Route, report: &mut Report) {
    if removal(input, route) == Some(Removal::Authorization) {
        let message = format!(
            "{} cannot remove `Authorization`, and under `mesh.mode: ambient` no sidecar does, so Ray answers 401 to \
             each request that has it. Have the login remove that header",
            input.controller(route.via).name(input.config)
        );
        report.add(Code::RouteAtRisk, &route.place, message);
    }
}

/// Adds the Service of `endpoint` unless a route has. It sorts before those that list the port as TCP, where no rule
/// could read a path or the user's header.
pub fn mark_protocol(index: usize, workload: &Workload, endpoint: Endpoint, cluster: &Cluster, plan: &mut Plan) {
    let service = endpoint_service(index, workload, endpoint, cluster.port(endpoint));
    if plan.endpoints.insert(service.meta.clone()) {
        plan.services.push(service);
    }
}

/// It selects the head alone, which is the one node sure to run a Serve proxy.
fn endpoint_service(index: usize, workload: &Workload, endpoint: Endpoint, number: u16) -> Service {
    let mut selector = workload.head_selector();
    if workload.kind == Kind::Service && endpoint == Endpoint::ServeGrpc {
        // The operator gives this label to the pods whose proxy is up, on any node.
        selector = workload.selector().into_iter().chain([("ray.io/serve".into(), "true".into())]).collect();
    }
    Service {
        meta: Meta {
            name: naming::endpoint_service(workload, endpoint),
            namespace: workload.namespace.clone(),
            workload: Some(index),
        },
        selector,
        headless: None,
        labels: Labels::new(),
        annotations: Labels::new(),
        ports: vec![Listener {
            name: Role::from(endpoint).name().into(),
            number,
            protocol: ports::endpoint_protocol(endpoint),
        }],
    }
}

fn report_missing_annotations(input: &Input, route: &Route, needed: &Labels, report: &mut Report) {
    let Owner::Other { annotations, place } = &route.backend.owner else { return };
    let missing = needed.iter().filter(|(key, _)| !annotations.contains_key(key));
    let missing: Vec<_> = missing.map(|(key, value)| format!("{key}: '{value}'")).collect();
    if !missing.is_empty() {
        let message = format!(
            "the {} controller needs annotations on {}, a Service that raygate does not make. Add {}",
            input.config.controller,
            route.backend.service,
            missing.join(", ")
        );
        report.add(Code::RouteAtRisk, place, message);
    }
}

fn check_pods(input: &Input, route: &Route, workload: &Workload, cluster: &Cluster, port: u16, report: &mut Report) {
    let subject = &workload.subject;
    let head_only = !route.leads_to_serve() || route.backend.owner == Owner::Raygate;
    for group in workload.groups().filter(|group| input.has_sidecars() && (group.is_head || !head_only)) {
        if let Some(field) = group.pod.bypasses_sidecar(port) {
            let message = "a route leads to this pod, and the check on its callers runs in the sidecar that this \
                           field keeps out. Remove the field, or switch off this workload's routes";
            report.add(Code::RouteWithoutSidecar, &subject.field(&field), message);
        }
    }
    if let Some((state, field)) =
        cluster.head.closed_dashboard().filter(|_| route.endpoint() == Some(Endpoint::Dashboard))
    {
        let message = format!("the dashboard {state}, so its route leads nowhere. Remove this, or the route");
        report.add(Code::RouteAtRisk, &subject.field(&field), message);
    }
    if network::ingress(input, workload).is_none()
        && cluster.spec.network_policy.iter().any(NetworkPolicy::denies_ingress)
    {
        let message = "KubeRay's NetworkPolicy blocks ingress controllers. Admit yours under `head.ingressRules`";
        report.add(Code::RouteAtRisk, &subject.field(&cluster.field.key("networkPolicy")), message);
    }
    if workload.random_name && !workload.is_runtime() {
        let message = "all that are created under this prefix share one policy, and the route spreads requests over \
                       those that run at once. Give it a name, or run one at a time";
        report.add(Code::RunsShareRoute, &subject.at("metadata.generateName"), message);
    }
    if let Some(job) = workload.job.as_ref().filter(|job| workload.kind == Kind::CronJob && !job.shuts_down) {
        let message =
            "the clusters of earlier runs stay up, and the route spreads requests over all of them. Set this to true";
        report.add(Code::RunsShareRoute, &subject.field(&job.field.key("shutdownAfterJobFinishes")), message);
    }
}

fn check_service_order(workload: &Workload, report: &mut Report) {
    let ours = naming::endpoint_service(workload, Endpoint::Dashboard);
    if let Some(head) = workload.head_service(LATEST_KUBERAY).filter(|head| head.name < ours) {
        let message = format!(
            "{} sorts before {ours}. If both are created in the same second, Istio takes the dashboard for TCP and \
             denies the profile's owner. Create raygate's Services first, or choose a later name",
            head.name
        );
        report.add(Code::RouteAtRisk, &workload.subject.field(&head.field.join("metadata.name")), message);
    }
}
