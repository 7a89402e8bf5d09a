//! Names the Sidecar that a caller of another namespace needs on Kubeflow.
//!
//! Kubeflow's mesh-wide Sidecar hides a profile's Services from other namespaces. Calls to a hidden Service leave as
//! plaintext, which no grant admits. Only an object in the caller's namespace changes that.

use super::{Caller, Grant, Input};
use crate::cluster::{Visibility, operator_step};
use crate::config::Principal;
use crate::krm::{Code, Report};
use crate::ray::Workload;

pub fn report(input: &Input, workload: &Workload, grants: &[Grant], report: &mut Report) {
    let here = workload.namespace.as_deref();
    for grant in grants {
        let namespace = match &grant.caller {
            Caller::Operator(account) | Caller::Principal(Principal::Account(account)) => &account.namespace,
            Caller::Principal(Principal::Within { namespace, .. }) => namespace,
            _ => continue,
        };
        if input.inventory.visibility(namespace, workload) == Visibility::Shown {
            continue;
        }
        let place = workload.subject.at("");
        if matches!(grant.caller, Caller::Operator(_)) {
            report.add(Code::OperatorNeedsSidecar, &place, operator_step(namespace));
        } else {
            let message = format!(
                "from Kubeflow 1.11 a mesh-wide Sidecar hides these Services from {namespace}, whose calls then arrive \
                 as plaintext and are refused. Apply this, with the other hosts of the mesh-wide Sidecar added: \
                 {{apiVersion: networking.istio.io/v1, kind: Sidecar, metadata: {{name: default, namespace: \
                 {namespace}}}, spec: {{egress: [{{hosts: [\"./*\", \"istio-system/*\", \"kubeflow/*\", \"{}/*\"]}}]}}}}",
                here.unwrap_or("*")
            );
            report.add(Code::CallerNeedsSidecar, &place, message);
        }
    }
}
