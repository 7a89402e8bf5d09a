//! On Kubeflow, writes the AuthorizationPolicies that admit the controller to backends that are not Ray. Reports each
//! backend in a mesh that gets no policy.

use std::collections::BTreeMap;

use crate::cluster::Service;
use crate::config::{ServicePort, names};
use crate::emit::{Attachment, Authorization, Object};
use crate::k8s::may_share;
use crate::krm::{Labels, selects};
use crate::model::{Grant, Input, Meta, ProtectedPods, Route};
use crate::report::{Code, Report};

pub fn objects(input: &Input, routes: &[Route], report: &mut Report) -> Vec<Object> {
    let config = input.config;
    if !config.in_mesh() {
        return Vec::new();
    }
    let mut backends: BTreeMap<_, (Labels, Vec<Grant>)> = BTreeMap::new();
    for route in routes {
        let service = &route.backend.service;
        if let Some(target) = route.ray {
            if target.workload.is_none_or(|index| !input.workloads[index].managed) {
                let message = format!(
                    "{service} leads to Ray pods that this RayAccess does not manage, so it can neither give them a \
                     policy nor vouch for their sidecar. Route them from the RayAccess that selects them"
                );
                report.add(Code::NoBackendPolicy, &route.place, message);
            }
            continue;
        }
        match pods_behind(input, route) {
            Ok(_) if route.passes_kubeflows_gateway() => {
                let message =
                    format!("the gateway gets no grant to {service}. In a profile, the owner rule decides who gets in");
                report.add(Code::ProfileDecides, &route.place, message);
            }
            Ok((selector, port)) => {
                let (_, grants) =
                    backends.entry((route.meta.namespace.clone(), service)).or_insert((selector, Vec::new()));
                grants.extend(route.callers.iter().map(|caller| caller.clone().on(port)));
            }
            Err(reason) => {
                let message =
                    format!("{service} gets no policy: {reason}. Make sure that its own policy admits the controller");
                report.add(Code::NoBackendPolicy, &route.place, message);
            }
        }
    }
    let policies = |((namespace, service), (selector, grants))| {
        let meta = Meta { name: names::fit(&format!("{}-{service}", config.name), 253), namespace, workload: None };
        let protected = &ProtectedPods { meta, selector, grants, strict: false };
        Authorization { input, protected, on: Attachment::Pods }.of_connections(&[])
    };
    backends.into_iter().flat_map(policies).collect()
}

/// Returns the selector of the backend's pods and the port that the route reaches on them, or why there is to be no
/// policy.
fn pods_behind(input: &Input, route: &Route) -> Result<(Labels, u16), &'static str> {
    if !input.on_kubeflow() {
        return Err("on a plain mesh, a first ALLOW would shut out all its other callers");
    }
    let namespace = route.meta.namespace.as_deref();
    let found =
        input.inventory.objects.find_service(namespace, &route.backend.service).ok_or("it is not in the input")?;
    let service = Service::read(found, namespace);
    let selector =
        Some(service.selector.clone()).filter(|selector| !selector.is_empty()).ok_or("it has no selector")?;
    let port = match &service.port(&route.backend.port).ok_or("it lacks the port")?.target {
        ServicePort::Number(number) => Some(*number),
        ServicePort::Name(name) => named_port(input, namespace, &selector, name),
    };
    Ok((selector, port.ok_or("no pod template in the input shows the number of its targetPort")?))
}

fn named_port(input: &Input, namespace: Option<&str>, selector: &Labels, name: &str) -> Option<u16> {
    let nearby = input.inventory.objects.iter().filter(|object| may_share(object.namespace(), namespace));
    let selected = nearby.flat_map(crate::k8s::Object::templates).filter(|pod| selects(selector, &pod.metadata.labels));
    let mut ports = selected.flat_map(|pod| pod.spec.containers).flat_map(|container| container.ports);
    ports.find(|port| port.name == name).map(|port| port.container_port)
}
