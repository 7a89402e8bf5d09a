//! Checks what a route needs in order to work and be safe, where the RayAccess or the workload can mend it.

use crate::cluster::Service;
use crate::cluster::network::{self as network_policy, Direction, Match};
use crate::config::{Endpoint, Principal};
use crate::dataplane::network;
use crate::k8s::in_cluster;
use crate::model::{Input, Owner, Route, Target, naming};
use crate::ray::{Kind, LATEST_KUBERAY, Workload};
use crate::report::{Code, Report};

pub fn report(input: &Input, route: &Route, report: &mut Report) {
    report_missing_annotations(input, route, report);
    if let Some(message) = login_service_shut(input, route) {
        report.add(Code::RouteAtRisk, &route.configured_auth(input.config).1.key("url"), message);
    }
    let Some(Target { workload: Some(index), port: Some(port), .. }) = route.ray else { return };
    let workload = &input.workloads[index];
    check_pods(input, route, workload, port, report);
    if !input.config.in_mesh() {
        network::report_controller(input, route, workload, report);
    } else if workload.managed && input.has_sidecars(workload.namespace.as_deref()) && route.passes_kubeflows_gateway()
    {
        check_service_order(workload, report);
    }
}

/// Returns a message if a NetworkPolicy keeps the controller from the login's Service. The controller asks that Service
/// about every request, so nobody could log in.
fn login_service_shut(Input { inventory, .. }: &Input, route: &Route) -> Option<String> {
    let url = route.auth.as_ref()?.url.as_deref()?;
    let (namespace, name) = in_cluster(url.split_once("://")?.1.split([':', '/']).next()?)?;
    let service = Service::read(inventory.objects.find_service(namespace, name)?, namespace);
    let isolation = inventory.network_policies().isolation(Direction::Ingress, namespace?, &service.selector)?;
    let Principal::Account(caller) = route.callers.iter().find_map(crate::model::Caller::principal)? else {
        return None;
    };
    let from = network_policy::Endpoint { namespace: &caller.namespace, labels: None, ip: None };
    isolation.rules.iter().all(|rule| isolation.match_peers(rule, from) == Match::No).then(|| {
        format!(
            "{} keeps the controller from this Service, so nobody can log in. Admit the namespace {} there",
            isolation.by.place.subject, caller.namespace
        )
    })
}

fn report_missing_annotations(input: &Input, route: &Route, report: &mut Report) {
    let Owner::Other { annotations, place } = &route.backend.owner else { return };
    let missing = route.service_annotations.iter().filter(|(key, _)| !annotations.contains_key(key));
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

fn check_pods(input: &Input, route: &Route, workload: &Workload, port: u16, report: &mut Report) {
    let subject = &workload.subject;
    let head_only = !route.leads_to_serve() || route.backend.owner == Owner::Raygate;
    for group in workload
        .groups()
        .filter(|group| input.has_sidecars(workload.namespace.as_deref()) && (group.is_head || !head_only))
    {
        if let Some(field) = group.pod.bypasses_sidecar(port) {
            let message = "a route leads to this pod, and the check on its callers runs in the sidecar that this \
                           field keeps out. Remove the field, or switch off this workload's routes";
            report.add(Code::RouteWithoutSidecar, &subject.field(&field), message);
        }
    }
    let has_certificate = route.annotations.keys().any(|key| key.ends_with("/proxy-ssl-secret"));
    if route.endpoint() == Some(Endpoint::Client)
        && workload.cluster.iter().any(crate::ray::Cluster::has_tls)
        && !has_certificate
    {
        let message = format!(
            "{subject} sets RAY_USE_TLS, so Ray Client's port asks for a certificate, and this route would call it in \
             plaintext. Remove the route or, with nginx, add the annotations proxy-ssl-secret and backend-protocol: GRPCS"
        );
        report.add(Code::RouteAtRisk, &route.place, message);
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
        report.add(Code::RouteAtRisk, &workload.at(&head.field.join("metadata.name")), message);
    }
}
