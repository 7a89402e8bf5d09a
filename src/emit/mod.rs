//! The plan as Kubernetes objects. Nothing is decided here.

mod destination_rule;
mod envoy_filter;
mod http_route;
mod ingress;
mod policy;
mod service;
mod virtual_service;

use serde_json::{Value, json};

pub use ingress::dialect;

use crate::config::Config;
use crate::plan::{Meta, Plan, Via};

/// A generated object, and the workloads that it serves.
pub struct Object {
    pub value: Value,
    pub workloads: Vec<usize>,
}

impl Object {
    fn new(api_version: &str, kind: &str, meta: &Meta, spec: Value) -> Self {
        let mut value = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": meta.name}});
        if let Some(namespace) = &meta.namespace {
            value["metadata"]["namespace"] = json!(namespace);
        }
        value["metadata"]["labels"] = json!({"app.kubernetes.io/managed-by": "raygate"});
        if !spec.is_null() {
            value["spec"] = spec;
        }
        Self { value, workloads: meta.workload.into_iter().collect() }
    }

    fn annotated(mut self, annotations: &crate::krm::Labels) -> Self {
        if !annotations.is_empty() {
            self.value["metadata"]["annotations"] = json!(annotations);
        }
        self
    }
}

/// In the order in which they are best applied: a policy before the route that it guards.
pub fn objects(config: &Config, plan: &Plan) -> Vec<Object> {
    let via = |via| plan.routes.iter().filter(move |route| route.via == via);
    let mut objects = Vec::new();
    objects.extend(plan.accounts.iter().map(|meta| Object::new("v1", "ServiceAccount", meta, Value::Null)));
    objects.extend(plan.policies.iter().map(|policy| policy::emit(config, policy)));
    objects.extend(plan.services.iter().map(service::emit));
    objects.extend(plan.destination_rules.iter().map(|rule| destination_rule::emit(config, rule)));
    objects.extend(plan.header_filters.iter().map(envoy_filter::emit));
    objects.extend(ingress::emit(config, via(Via::Ingress)));
    objects.extend(via(Via::KubeflowGateway).map(|route| virtual_service::emit(config, route)));
    objects.extend(via(Via::HttpRoute).map(|route| http_route::emit(config, route)));
    objects
}

/// A mapping without its null values and empty lists.
fn compact(mut value: Value) -> Value {
    if let Value::Object(fields) = &mut value {
        fields.retain(|_, value| !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty()));
    }
    value
}

/// Istio serves its APIs as `v1` from 1.22.
fn istio_api(config: &Config, group: &str) -> String {
    format!("{group}.istio.io/{}", if config.istio < crate::config::Version(1, 22, 0) { "v1beta1" } else { "v1" })
}
