//! Reads OpenShift's Route. The router has no login of its own.

use std::rc::Rc;

use super::ingress::Annotations;
use super::{Entrance, EntranceBackend, EntranceReader, ObjectEntrances, Parent};
use crate::config::ServicePort;
use crate::k8s::Object;
use crate::k8s::cloud::{OpenShiftRoute, Target};
use crate::k8s::core::Service;
use crate::krm::Field;

const ANNOTATIONS: Annotations = Annotations {
    prefixes: &["haproxy.router.openshift.io/", "router.openshift.io/"],
    logins: "",
    addresses: "ip_whitelist ip_allowlist",
    harmless: "timeout* balance disable_cookies cookie* rewrite-target hsts_header rate-limit* pod-concurrent-connections \
               set-forwarded-headers haproxy.health.check.interval",
};

pub(super) fn read<'r>(
    reader: &EntranceReader<'r>,
    object: &'r Object<'r>,
    spec: &OpenShiftRoute,
    found: &mut ObjectEntrances<'r>,
) {
    let (here, annotations) = (object.namespace(), object.annotations());
    found.left_over.extend(ANNOTATIONS.left_over(&annotations).map(|field| (object, field)));
    let guard = Rc::new(ANNOTATIONS.addresses(&annotations));
    let entrance = |(to, field): (&Target, Field)| {
        // A numeric `targetPort` is the pod's port, and a name refers to a port of the Service.
        let wanted = &spec.port.target_port;
        let service = reader.inventory.objects.find_service(here, &to.name).map(Object::read::<Service>);
        let mut ports = service.iter().flat_map(|it| &it.ports);
        let listed = ports.find(|it| matches!(wanted, Some(ServicePort::Number(_))) && it.target_port == *wanted);
        let port = listed.and_then(|it| it.port.parse().ok()).map(ServicePort::Number).or(wanted.clone());
        Entrance {
            scheme: Some(if spec.tls.is_set() { "https" } else { "http" }),
            hosts: [spec.host.as_deref().unwrap_or("*").into()].into(),
            paths: [spec.path.as_deref().unwrap_or("/").into()].into(),
            backend: EntranceBackend::service(here, &to.name, port),
            rewrite: super::Rewrite::unknown_if(annotations.contains_key("haproxy.router.openshift.io/rewrite-target")),
            guard: guard.clone(),
            doubt: super::gateway_api::doubt_about_backend(("", to.kind.as_deref().unwrap_or("Service")), to.weight),
            ..Entrance::new(object, &field, Parent::ingress_class(Some("openshift-default")))
        }
    };
    let others =
        spec.alternate_backends.iter().zip((0..).map(|index| Field::new("spec.alternateBackends").index(index)));
    found.entrances.extend([(&spec.to, Field::new("spec.to"))].into_iter().chain(others).map(entrance));
}
