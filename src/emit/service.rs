//! Service.

use k8s_openapi::api::core::v1::{ServicePort, ServiceSpec};
use serde_json::json;

use super::Object;
use crate::plan::{AppProtocol, Export, Service};

pub fn emit(service: &Service) -> Object {
    let ports = service.ports.iter().map(|listener| ServicePort {
        name: Some(listener.name.to_string()),
        port: listener.number.into(),
        app_protocol: protocol(listener.protocol).map(Into::into),
        ..ServicePort::default()
    });
    let mut spec = ServiceSpec {
        selector: Some(service.selector.clone().into_iter().collect()),
        ports: Some(ports.collect()),
        ..ServiceSpec::default()
    };
    let mut annotations = service.annotations.clone();
    if let Some(export) = service.headless {
        spec.cluster_ip = Some("None".into());
        // Nodes call each other before they are ready, in whichever family their addresses are.
        spec.publish_not_ready_addresses = Some(true);
        spec.ip_family_policy = Some("PreferDualStack".into());
        if export == Export::OwnNamespace {
            annotations.insert("networking.istio.io/exportTo".into(), ".".into());
        }
    } else {
        spec.type_ = Some("ClusterIP".into());
    }
    Object::new("v1", "Service", &service.meta, json!(spec)).labelled(&service.labels).annotated(&annotations)
}

fn protocol(protocol: AppProtocol) -> Option<&'static str> {
    match protocol {
        AppProtocol::Tcp => Some("tcp"),
        AppProtocol::Http => Some("http"),
        AppProtocol::Grpc => Some("grpc"),
        AppProtocol::Detected => None,
    }
}
