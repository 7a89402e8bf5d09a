//! Names the Sidecar that a caller of another namespace needs on Kubeflow.
//!
//! Kubeflow's mesh-wide Sidecar hides a profile's Services from other namespaces. Calls to a hidden Service leave as
//! plaintext, which no grant admits. Only an object in the caller's namespace changes that.

use super::{Caller, Grant, Input};
use crate::config::Principal;
use crate::krm::{Code, Report, each};
use crate::ray::Workload;

pub fn report(input: &Input, workload: &Workload, grants: &[Grant], report: &mut Report) {
    let here = workload.namespace.as_deref();
    for grant in grants {
        let (namespace, account) = match &grant.caller {
            Caller::Principal(Principal::Account(account)) => (&account.namespace, Some(account)),
            Caller::Principal(Principal::Within { namespace, .. }) => (namespace, None),
            _ => continue,
        };
        if here == Some(namespace) || has_sidecar(input, namespace, here) {
            continue;
        }
        let place = workload.subject.at("");
        if account.is_some() && account == input.config.operator.as_ref() {
            let message = format!(
                "from Kubeflow 1.11 the KubeRay operator needs a Sidecar in {namespace} that shows it the profiles' \
                 Services. Without one a RayJob is marked Failed and a RayService never comes up. An administrator \
                 applies it once: kubectl apply -k kustomization/operator-sidecar"
            );
            report.add(Code::OperatorNeedsSidecar, &place, message);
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

/// Whether the input has a Sidecar in `namespace` that shows all Services of `target`.
fn has_sidecar(input: &Input, namespace: &str, target: Option<&str>) -> bool {
    let sidecars = input.neighbours.of_kind("networking.istio.io", "Sidecar");
    sidecars.filter(|sidecar| sidecar.namespace() == Some(namespace)).any(|sidecar| {
        let egress = &sidecar.value["spec"]["egress"];
        let mut shown = each(egress).flat_map(|e| each(&e["hosts"])).filter_map(|h| h.as_str()?.strip_suffix("/*"));
        egress[0].is_null() || shown.any(|shown| shown == "*" || Some(shown) == target)
    })
}
