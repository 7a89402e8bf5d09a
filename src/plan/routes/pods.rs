//! Checks whether the pods to which a route leads can be guarded, and whether they belong to one run.

use crate::dataplane::network;
use crate::model::{Input, Owner, Route, Target};
use crate::ray::{Kind, Workload};
use crate::report::{Code, Report};

pub fn report(input: &Input, route: &Route, report: &mut Report) {
    let Some(Target { workload: Some(index), port: Some(port), .. }) = route.ray else { return };
    let workload = &input.workloads[index];
    check_pods(input, route, workload, port, report);
    if !input.config.in_mesh() {
        network::report_controller(input, route, workload, report);
    }
}

/// Reports pods that take the route's `port` past their sidecar, and a route that spreads over several runs' clusters.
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
