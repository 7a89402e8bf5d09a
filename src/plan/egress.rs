//! Names the Sidecar that a caller of another namespace needs on Kubeflow.
//!
//! Kubeflow's mesh-wide Sidecar hides a profile's Services from other namespaces. Calls to a hidden Service leave as
//! plaintext, which no grant admits. Only an object in the caller's namespace changes that.

use super::{Caller, Grant, Input};
use crate::cluster::Visibility;
use crate::config::Principal;
use crate::ray::Workload;
use crate::report::{Code, Report};

pub fn report(input: &Input, workload: &Workload, grants: &[Grant], report: &mut Report) {
    for grant in grants {
        let namespace = match &grant.caller {
            Caller::Operator(operator) => {
                if let Some((code, step)) = input.inventory.operator_step(operator, workload, input.config.is_ambient())
                {
                    report.add(code, &workload.subject.at(""), step);
                }
                continue;
            }
            Caller::Principal(Principal::Account(account)) => &account.namespace,
            Caller::Principal(Principal::Within { namespace, .. }) => namespace,
            _ => continue,
        };
        if input.installation.login_gateway().is_some()
            && input.has_sidecars()
            && input.inventory.visibility(namespace, workload) != Visibility::Shown
        {
            let message = format!(
                "from Kubeflow 1.11 a mesh-wide Sidecar hides these Services from {namespace}, whose calls then arrive \
                 as plaintext and are refused. Apply this, with the other hosts of the mesh-wide Sidecar added: \
                 {{apiVersion: networking.istio.io/v1, kind: Sidecar, metadata: {{name: default, namespace: \
                 {namespace}}}, spec: {{egress: [{{hosts: [\"./*\", \"istio-system/*\", \"kubeflow/*\", \"{}/*\"]}}]}}}}",
                workload.namespace.as_deref().unwrap_or("*")
            );
            report.add(Code::CallerNeedsSidecar, &workload.subject.at(""), message);
        }
    }
}
