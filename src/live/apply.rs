//! Computes what `kubectl apply` would leave in the cluster.

use indexmap::IndexMap;

use crate::k8s::addons::ADMISSION;
use crate::krm::{Id, Item, Resource};

/// The cluster-scoped kinds that the audit reads.
const OF_CLUSTER: [&str; 4] = ["Namespace", "Profile", "IngressClass", "GatewayClass"];

/// Whether kubectl chooses a namespace for `object`.
pub fn lacks_namespace(object: Resource) -> bool {
    object.namespace().is_none() && !OF_CLUSTER.contains(&object.kind()) && object.group() != ADMISSION
}

/// Returns `running` with `new` applied. Nothing is pruned, and a replaced object keeps its creation time and status.
pub fn applied(new: &[Item], running: &[Item], namespace: &str) -> Vec<Item> {
    let mut all: IndexMap<Id, Item> = running.iter().map(|item| (item.resource().id(), item.clone())).collect();
    for object in new.iter().flat_map(Item::resources) {
        let (mut value, mut id) = (object.value.clone(), object.id());
        // An overlay's `namespace:` is also set on cluster-scoped kinds that kustomize does not know. The API server
        // drops it.
        if object.group() == ADMISSION {
            value.set(&["metadata", "namespace"], "");
            id.2 = None;
        }
        if lacks_namespace(object) && !all.contains_key(&id) {
            value.set(&["metadata", "namespace"], namespace);
            id.2 = Some(namespace.into());
        }
        if let Some(old) = all.get(&id).map(Item::value) {
            value.set(&["metadata", "creationTimestamp"], old["metadata"]["creationTimestamp"].clone());
            value.set(&["status"], old["status"].clone());
        }
        all.insert(id, Item::new(value));
    }
    all.into_values().collect()
}
