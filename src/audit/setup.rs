//! `setup`: the objects that an administrator applies once, in namespaces that are not the workloads'.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use itertools::chain;
use serde_json::{Value, json};

use crate::access::{Access, Choice};
use crate::cluster::{AssumptionKey, AssumptionSource, Inventory, Visibility};
use crate::k8s::istio::Sidecar;
use crate::report::{Code, Finding, Report, Severity, printable};
use crate::yaml::{self, Typing, write};

const OPERATOR_MANIFESTS: [&str; 2] = [
    include_str!("../../kustomization/operator-sidecar/sidecar.yaml"),
    include_str!("../../kustomization/operator-sidecar/envoy-filter.yaml"),
];
/// The label is `own` on an object that can be deleted with raygate, and `shared` on a Sidecar that may be the user's.
const LABEL: &str = "raygate.fn/setup";
/// The egress hosts of Kubeflow's mesh-wide Sidecar.
const STOCK_HOSTS: [&str; 6] =
    ["./*", "kubeflow/*", "kubeflow-system/*", "knative-serving/*", "knative-eventing/*", "istio-system/*"];

/// Returns the manifests, each below a comment that gives its purpose. A step that no manifest can hold becomes a
/// comment, and also a note in `report` for users who pipe the output.
pub fn setup(inventory: &Inventory, report: &mut Report) -> String {
    let installation = inventory.installation;
    let (mut callers, mut operators) = (BTreeMap::<_, BTreeSet<_>>::new(), IndexMap::new());
    // If the input shows Istio without a mesh-wide Sidecar, no Service is hidden, and a new Sidecar
    // would hide the rest.
    let may_hide = !matches!(installation.source(AssumptionKey::Istio), Some(AssumptionSource::Object(_)))
        && inventory.may_lack("sidecars.networking.istio.io", &installation.root_namespace);
    for audited in Access::new(inventory).workloads().filter(|it| it.head().in_mesh()) {
        let operator = audited.installation.operator.as_ref();
        if let Some(operator) = operator {
            let ambient: &mut Option<_> = operators.entry(operator.clone()).or_default();
            *ambient = ambient.take().or(audited.head().is_ambient().then(|| audited.workload.subject.at("")));
        }
        if !audited.head().has_sidecar() {
            continue;
        }
        let Ok(invited) = audited.admitted_audiences() else {
            // One workload's policies must not keep the other profiles from their Sidecars.
            let (code, place) = (Code::TooComplex, audited.workload.subject.at(""));
            let message = "its policies are too complex to work out who may call, so its callers get no Sidecar. Test \
                           fewer different headers, claims and wildcards";
            report.push(Finding { code, severity: Severity::Warning, place, message: message.into() });
            continue;
        };
        let invited = invited.into_iter().filter(|(audience, _)| matches!(audience.namespace, Choice::Is(_)));
        let accounts = invited
            .filter_map(|(_, caller)| caller.account)
            .filter(|it| Some(it) != operator && it.namespace != installation.root_namespace);
        for account in accounts {
            let visibility = inventory.visibility(&account.namespace, Some(&account.name), audited.workload);
            if visibility == Visibility::Hidden || (visibility == Visibility::NeedsSidecar && may_hide) {
                let called = audited.workload.subject.namespace.as_deref().or(inventory.namespace).unwrap_or("*");
                callers.entry(account.namespace).or_default().insert(format!("{called}/*"));
            }
        }
    }
    if installation.has_mesh()
        && operators.is_empty()
        && let Some(operator) = &installation.operator
    {
        operators.insert(operator.clone(), None);
    }
    let mut parts = Vec::new();
    for (operator, ambient) in operators.into_iter().filter(|(it, _)| !inventory.is_operator_ambient(it)) {
        match ambient.zip(inventory.ambient_step(&operator)) {
            Some((place, step)) => {
                parts.push(format!("# {}\n", printable(&step.fix)));
                report.add(Code::OperatorNeedsStep, &place, step.to_string());
            }
            None => parts.extend(operator_documents(&operator.namespace)),
        }
    }
    for (namespace, hosts) in callers {
        let reason =
            format!("So that the sidecars of {namespace} know Ray's Services, and call them with their identity.");
        parts.push(document(&reason, caller_sidecar(inventory, &namespace, hosts)));
    }
    if parts.is_empty() {
        "# This installation needs no object of an administrator's.\n".into()
    } else {
        parts.concat()
    }
}

fn document(reason: &str, object: Value) -> String {
    format!("---\n# {}\n{}", printable(reason), write::document(&object.into()))
}

fn operator_documents(namespace: &str) -> Vec<String> {
    let objects = OPERATOR_MANIFESTS.iter().filter_map(|text| yaml::read(text, Typing::Kubernetes).ok());
    let placed = |mut object: Value| {
        object["metadata"]["namespace"] = namespace.into();
        document("So that the KubeRay operator reaches RayJobs and RayServices with its identity.", object)
    };
    objects.map(|it| placed((&it).into())).collect()
}

/// Returns a Sidecar for `namespace` with the `added` hosts. A namespace has only one Sidecar without a selector, which
/// replaces the mesh-wide one, so the result keeps all that applied before.
fn caller_sidecar(inventory: &Inventory, namespace: &str, added: BTreeSet<String>) -> Value {
    let default_in = |there: &str| {
        let mut all = inventory.objects.all::<Sidecar>();
        all.find(|it| it.object.namespace() == Some(there) && it.workload_selector.is_none()).map(|it| it.object)
    };
    let own = default_in(namespace);
    let before = own.or_else(|| default_in(&inventory.installation.root_namespace));
    let stock = if before.is_none() { STOCK_HOSTS.map(String::from).to_vec() } else { Vec::new() };
    let spec = Sidecar::spec_with_hosts(before, chain(stock, added));
    // Only a running cluster shows that the namespace had no Sidecar of the user's, which must never be deleted.
    let is_ours =
        own.map_or(!inventory.may_lack("sidecars.networking.istio.io", namespace), |it| it.label(LABEL) == Some("own"));
    let labels = json!({LABEL: if is_ours { "own" } else { "shared" }});
    let metadata = json!({"name": own.map_or("default", |it| it.name()), "namespace": namespace, "labels": labels});
    json!({"apiVersion": "networking.istio.io/v1", "kind": "Sidecar", "metadata": metadata, "spec": spec})
}
