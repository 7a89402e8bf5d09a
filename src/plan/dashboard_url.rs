//! Tells how to make Ray print the address under which users reach its dashboard.

use crate::config::{Endpoint, PathType};
use crate::model::{Input, Route, Via};
use crate::report::{Code, Report};

const VARIABLE: &str = "RAY_OVERRIDE_DASHBOARD_URL";

/// Suggests `RAY_OVERRIDE_DASHBOARD_URL` for each routed dashboard. raygate does not set it, since `ray.init()` also
/// returns this address to programs, which would then be asked to log in.
pub fn report(input: &Input, routes: &[Route], report: &mut Report) {
    // A route with a mistake in it has no address yet.
    if report.has_errors() {
        return;
    }
    let mut told = std::collections::HashSet::new();
    for route in routes.iter().filter(|route| route.endpoint() == Some(Endpoint::Dashboard)) {
        let is_address = !route.host.is_empty() && !route.host.contains('*') && !route.host.ends_with(".localhost");
        let Some(index) = route.ray.and_then(|target| target.workload) else { continue };
        let workload = &input.workloads[index];
        if !workload.managed || workload.is_external() {
            continue;
        }
        let Some(cluster) = &workload.cluster else { continue };
        let pod = &cluster.head.pod;
        if is_address && route.path_type == PathType::Prefix && pod.env(VARIABLE).is_none() && told.insert(index) {
            let scheme = if route.tls.is_empty() && (route.via == Via::Ingress || route.auth.is_none()) {
                "http"
            } else {
                "https"
            };
            let message = format!(
                "job logs give the dashboard's address as the pod's. To have them give the route's, set {VARIABLE} to \
                 {scheme}://{}/ here",
                route.address().trim_end_matches('/')
            );
            report.add(Code::DashboardUrl, &workload.at(&pod.main_field().key("env")), message);
        }
    }
}
