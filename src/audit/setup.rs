//! `setup`: the objects that an administrator applies once, in namespaces that are not the workloads'.

use std::collections::{BTreeMap, BTreeSet};

use itertools::{Itertools, chain};

use crate::access::{Choice, Deployed};
use crate::cluster::{Inventory, Key, Source, Visibility};
use crate::gateways::Routes;
use crate::json::{Json, literal};
use crate::krm::each;
use crate::yaml::{self, Typing, write};

const OF_OPERATOR: [&str; 2] = [
    include_str!("../../kustomization/operator-sidecar/sidecar.yaml"),
    include_str!("../../kustomization/operator-sidecar/envoy-filter.yaml"),
];
/// It is `own` on what can be deleted with raygate, and `shared` on a Sidecar that may have been the user's.
const LABEL: &str = "raygate.fn/setup";
/// Those of Kubeflow's mesh-wide Sidecar.
const STOCK_HOSTS: [&str; 6] =
    ["./*", "kubeflow/*", "kubeflow-system/*", "knative-serving/*", "knative-eventing/*", "istio-system/*"];

/// Manifests, each below a comment that says what it is for.
pub fn setup(inventory: &Inventory) -> String {
    let installation = inventory.installation;
    let (mut callers, mut operators) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeMap::new());
    // An Istio that the input shows without a mesh-wide Sidecar hides nothing, and a Sidecar would then hide the rest.
    let may_hide = !matches!(installation.source(Key::Istio), Some(Source::Object(_)))
        && inventory.may_lack("sidecars.networking.istio.io", &installation.root_namespace);
    for deployed in Deployed::all(inventory, &Routes::read(inventory)).filter(|it| it.head().in_mesh()) {
        let operator = deployed.installation.operator.as_ref();
        operators.extend(operator.map(|it| (it.namespace.clone(), deployed.head().is_ambient())));
        let invited = deployed
            .invited()
            .unwrap_or_default()
            .into_iter()
            .filter(|(audience, _)| matches!(audience.namespace, Choice::Is(_)));
        let accounts = invited
            .filter_map(|(_, caller)| caller.account)
            .filter(|it| Some(it) != operator && it.namespace != installation.root_namespace);
        for account in accounts.filter(|_| deployed.head().has_sidecar()) {
            let seen = inventory.visibility(&account.namespace, deployed.workload);
            if seen == Visibility::Hidden || (seen == Visibility::NeedsSidecar && may_hide) {
                let called = deployed.workload.subject.namespace.as_deref().or(inventory.namespace).unwrap_or("*");
                callers.entry(account.namespace).or_default().insert(format!("{called}/*"));
            }
        }
    }
    if let Some(operator) = installation.operator.as_ref().filter(|_| installation.has_mesh() && operators.is_empty()) {
        operators.insert(operator.namespace.clone(), false);
    }
    let mut parts =
        operators.into_iter().flat_map(|(namespace, is_ambient)| of_operator(&namespace, is_ambient)).collect_vec();
    for (namespace, hosts) in callers {
        let reason =
            format!("So that the sidecars of {namespace} know Ray's Services, and call them with their identity.");
        parts.push(document(&reason, &of_caller(inventory, &namespace, hosts)));
    }
    if parts.is_empty() {
        "# This installation needs no object of an administrator's.\n".into()
    } else {
        parts.concat()
    }
}

fn document(reason: &str, object: &Json) -> String {
    format!("---\n# {}\n{}", crate::report::printable(reason), write::document(object))
}

fn of_operator(namespace: &str, is_ambient: bool) -> Vec<String> {
    if is_ambient {
        return vec![format!(
            "# Label the KubeRay operator's pods in {namespace}: istio.io/dataplane-mode=ambient and sidecar.istio.io/inject=false.\n"
        )];
    }
    let objects = OF_OPERATOR.iter().filter_map(|text| yaml::read(text, Typing::Kubernetes).ok());
    let placed = |mut object: Json| {
        object.set(&["metadata", "namespace"], namespace);
        document("So that the KubeRay operator reaches RayJobs and RayServices with its identity.", &object)
    };
    objects.map(placed).collect()
}

/// A namespace has one Sidecar without a selector, which takes the place of the mesh-wide one. So it keeps all that held there.
fn of_caller(inventory: &Inventory, namespace: &str, added: BTreeSet<String>) -> Json {
    let default_in = |there: &str| {
        let mut all = inventory.objects.of_kind("networking.istio.io", "Sidecar");
        all.find(|it| it.namespace() == Some(there) && it.value["spec"]["workloadSelector"].is_null())
    };
    let own = default_in(namespace);
    let before = own.or_else(|| default_in(&inventory.installation.root_namespace));
    let mut spec = before.map_or_else(|| literal!({"egress": [{"hosts": STOCK_HOSTS}]}), |it| it.value["spec"].clone());
    // The entry for all ports comes last.
    let mut egress = each(&spec["egress"]).cloned().collect_vec();
    let mut last = egress.pop_if(|it| it["port"].is_null()).unwrap_or_default();
    let hosts = chain(each(&last["hosts"]).cloned(), added.into_iter().map(Json::from)).unique().collect_vec();
    last.set(&["hosts"], hosts);
    spec.set(&["egress"], chain(egress, [last]).collect_vec());
    // Only a running cluster shows that the namespace had no Sidecar of the user's, which must never be deleted.
    let is_ours = own.map_or(!inventory.may_lack("sidecars.networking.istio.io", namespace), |it| {
        it.value["metadata"]["labels"][LABEL] == "own"
    });
    let mut metadata = literal!({"name": own.map_or("default", |it| it.name()), "namespace": namespace});
    metadata.set(&["labels", LABEL], if is_ours { "own" } else { "shared" });
    literal!({"apiVersion": "networking.istio.io/v1", "kind": "Sidecar", "metadata": metadata, "spec": spec})
}
