//! Builds a generated object, with the metadata that all of them have.

use serde_json::{Value, json};

use crate::config::Version;
use crate::json::Json;
use crate::krm::{Item, Labels};
use crate::model::{Input, Meta};

/// A generated object, and the workloads that it serves.
pub struct Object {
    pub value: Json,
    pub workloads: Vec<usize>,
}

impl Object {
    pub fn new(api_version: &str, kind: &str, meta: &Meta, spec: Value) -> Self {
        let mut value = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": meta.name}});
        if let Some(namespace) = &meta.namespace {
            value["metadata"]["namespace"] = json!(namespace);
        }
        value["metadata"]["labels"] = json!({"app.kubernetes.io/managed-by": "raygate"});
        if !spec.is_null() {
            value["spec"] = spec;
        }
        Self { value: value.into(), workloads: meta.workload.into_iter().collect() }
    }

    pub fn name(&self) -> &str {
        self.value["metadata"]["name"].as_str().unwrap_or_default()
    }

    /// Returns the object as an input item, so that the readers of `k8s` can read it.
    pub fn item(&self) -> Item {
        Item::new(self.value.clone())
    }

    pub(super) fn labelled(mut self, labels: &Labels) -> Self {
        for (key, value) in labels {
            self.value.set(&["metadata", "labels", key], json!(value));
        }
        self
    }

    pub fn annotated(mut self, annotations: &Labels) -> Self {
        if !annotations.is_empty() {
            self.value.set(&["metadata", "annotations"], json!(annotations));
        }
        self
    }
}

/// Returns the `apiVersion` for `group`. Istio serves its APIs as `v1` from 1.22.
pub fn istio_api(input: &Input, group: &str) -> String {
    format!("{group}.istio.io/{}", if input.installation.istio < Version(1, 22, 0) { "v1beta1" } else { "v1" })
}
