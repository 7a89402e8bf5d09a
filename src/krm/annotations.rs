//! Names, reads and sets the annotations by which raygate and its orchestrators keep track of items.

use crate::json::{Json, Text};

/// Names the RayAccess that made a generated object. This is not a label, because overlays rewrite labels.
pub const GENERATED_BY: &str = "raygate.fn/generated-by";
/// Lists the workloads that a generated object serves, as `Kind/name,…`.
pub const GENERATED_FOR: &str = "raygate.fn/generated-for";
/// Lists all of a workload's generated objects, on two of them, so that `check --live` can see that one is missing.
pub const GENERATED_WITH: &str = "raygate.fn/generated-with";
/// Records the namespace that a generated object spells out, so that `check` can see that the object was moved.
pub const GENERATED_IN: &str = "raygate.fn/generated-in";
/// Records how the installation that a generated object was made for differs from stock Kubeflow.
pub const INSTALLATION: &str = "raygate.fn/installation";
/// Names the RayAccess that edited a workload.
pub const MANAGED_BY: &str = "raygate.fn/managed-by";
/// Records the fields that raygate put into a workload.
pub const INSERTED: &str = "raygate.fn/inserted";
/// Holds, on an admission policy, what the policy makes of a RayCluster that sets nothing.
pub const ADMITTED_AS: &str = "raygate.fn/admitted-as";
pub const SKIP: &str = "raygate.fn/skip";
/// A workload chooses the host of its dashboard with this annotation, and the path with `PATH_PREFIX`.
pub const HOST: &str = "raygate.fn/host";
pub const PATH_PREFIX: &str = "raygate.fn/path";
/// The codes of warnings that the orchestrator would hide.
pub const WARNINGS: &str = "raygate.fn/warnings";

pub const LOCAL_CONFIG: &str = "config.kubernetes.io/local-config";
pub const KUSTOMIZE_ID: &str = "kustomize.config.k8s.io/id";
pub const PREVIOUS_NAMES: &str = "internal.config.kubernetes.io/previousNames";
pub const PREVIOUS_NAMESPACES: &str = "internal.config.kubernetes.io/previousNamespaces";
pub const PATH: [&str; 2] = ["internal.config.kubernetes.io/path", "config.kubernetes.io/path"];
/// Names the kpt package to whose root `PATH` is relative.
pub const PACKAGE: &str = "internal.config.kubernetes.io/package-path";
pub const INDEX: [&str; 2] = ["internal.config.kubernetes.io/index", "config.kubernetes.io/index"];

/// Whether `key` is an annotation by which kustomize or kpt tracks one particular item.
pub fn is_tracking(key: &str) -> bool {
    const PREFIXES: [&str; 3] = ["internal.config.kubernetes.io/", "internal.kpt.dev/", "alpha.config.kubernetes.io/"];
    PREFIXES.iter().any(|prefix| key.starts_with(prefix))
        || [PATH[1], INDEX[1], KUSTOMIZE_ID, "config.k8s.io/id", "config.kubernetes.io/origin"].contains(&key)
}

pub fn get<'a>(object: &'a Json, key: &str) -> Option<&'a str> {
    object["metadata"]["annotations"][key].as_str()
}

pub fn all(object: &Json) -> impl Iterator<Item = (&Text, &Json)> {
    object["metadata"]["annotations"].entries()
}

pub fn set(object: &mut Json, key: &str, value: impl Into<Json>) {
    if object["metadata"].is_object() {
        object.set(&["metadata", "annotations", key], value);
    }
}

/// Removes the annotations whose key passes `test`, and their mapping if that empties it.
pub fn remove(object: &mut Json, test: impl Fn(&str) -> bool) {
    let Some(metadata) = object.get_mut("metadata").and_then(Json::as_object_mut) else { return };
    let Some(annotations) = metadata.get_mut("annotations").and_then(Json::as_object_mut) else { return };
    let before = annotations.len();
    annotations.retain(|key, _| !test(key));
    if before > 0 && annotations.is_empty() {
        metadata.remove("annotations");
    }
}

/// The file that the orchestrator read `object` from.
pub fn path(object: &Json) -> Option<&str> {
    PATH.iter().find_map(|key| get(object, key))
}

/// Returns the kpt package of `object`, if kpt names one, and the object's file in that package.
pub fn location(object: &Json) -> Option<(Option<String>, String)> {
    Some((get(object, PACKAGE).map(Into::into), path(object)?.into()))
}
