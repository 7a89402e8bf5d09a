//! Warns of what the user's own manifests publish around the login.

use super::Input;
use crate::cluster::Selected;
use crate::cluster::routes::kuberay;
use crate::krm::annotations;
use crate::report::{Code, Report};

pub fn report(input: &Input, report: &mut Report) {
    for (_, workload) in input.managed() {
        for route in kuberay::published(workload, input.installation) {
            let message = "this publishes Ray's ports outside the cluster, around any login. Remove it";
            report.add(Code::ExposedAroundLogin, &workload.subject.field(&route.field), message);
        }
    }
    let routes = input.inventory.routes().all.iter();
    for route in routes.filter(|route| route.resource.annotation(annotations::GENERATED_BY).is_none()) {
        if let Some(backend) = &route.backend
            && let Selected::Workload(index) = input.selected_by(backend.namespace, backend.service)
            && input.workloads[index].managed
        {
            let message = format!(
                "this leads to {} from outside the cluster, around raygate's login. Remove it, or make sure that it \
                 has a login of its own",
                input.workloads[index].subject
            );
            report.add(Code::ExposedAroundLogin, &route.resource.subject().at("spec"), message);
        }
    }
}
