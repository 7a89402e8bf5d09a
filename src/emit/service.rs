//! Writes a planned Service as a Kubernetes object.

use serde_json::{Value, json};

use super::Object;
use crate::json::compact;
use crate::model::{AppProtocol, Export, ExposedPort, Service};

pub fn emit(service: &Service) -> Object {
    let ports = service.ports.iter().map(|ExposedPort { name, number, protocol }| {
        let protocol = (*protocol != AppProtocol::Detected).then(|| protocol.to_string());
        compact(json!({"appProtocol": protocol, "name": name, "port": number}))
    });
    // Nodes call each other before they are ready, in whichever family their addresses are.
    let is_headless = service.headless.is_some();
    let spec = compact(json!({
        "clusterIP": is_headless.then_some("None"),
        "ipFamilyPolicy": is_headless.then_some("PreferDualStack"),
        "ports": ports.collect::<Value>(),
        "publishNotReadyAddresses": is_headless.then_some(true),
        "selector": service.selector,
        "type": (!is_headless).then_some("ClusterIP"),
    }));
    let mut annotations = service.annotations.clone();
    if service.headless == Some(Export::OwnNamespace) {
        annotations.set("networking.istio.io/exportTo", ".");
    }
    Object::new("v1", "Service", &service.meta, spec).labelled(&service.labels).annotated(&annotations)
}
