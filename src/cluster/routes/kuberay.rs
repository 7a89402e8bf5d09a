//! The routes that a workload asks KubeRay for: the operator's Ingress, published Services and ports on the node.

use super::ingress::login_by_annotations;
use super::route::{Context, Login};
use crate::cluster::controllers::{IngressPath, ServiceAnnotations};
use crate::cluster::{Installation, Parent, Proxy};
use crate::config::{CLASS_ANNOTATION, Endpoint};
use crate::krm::Field;
use crate::ray::{Cluster, Role, Workload};

/// It leads to a port of the workload's pods, through no Service of the input.
pub struct PodRoute<'w> {
    /// The workload's field that asks for it.
    pub field: Field,
    pub url: String,
    pub port: u16,
    pub proxy: Proxy<'w>,
    pub login: Login,
}

/// Those that no proxy carries, and that can therefore have no login.
pub fn published<'w>(workload: &Workload, installation: &Installation) -> Vec<PodRoute<'w>> {
    let Some(cluster) = &workload.cluster else { return Vec::new() };
    let route = |field, url, port| PodRoute { field, url, port, proxy: Proxy::None, login: Login::Absent };
    let services = workload.published_services().into_iter().map(|(field, endpoint)| {
        let (name, port) = (if endpoint == Endpoint::Serve { "serve" } else { "head" }, cluster.port(endpoint));
        route(field, format!("<{}-{name}-svc>:{port}", workload.name), port)
    });
    let mut found: Vec<_> = services.collect();
    for group in workload.groups() {
        // In a mesh such a pod is found for its lack of a sidecar.
        if group.pod.spec.host_network && !installation.has_mesh() {
            let port = group.port(if group.is_head { Role::Dashboard } else { Role::AgentHttp });
            let field = || group.pod.field.join("spec.hostNetwork");
            found.extend(port.map(|port| route(field(), format!("<node>:{port}"), port)));
        }
        let listening = group.listening(&cluster.head);
        let is_rays = |port| listening.iter().any(|&(_, first, last)| (first..=last).contains(&port));
        for (field, port) in
            group.pod.declared_ports().filter(|(_, port)| port.host_port > 0 && is_rays(port.container_port))
        {
            found.push(route(field.key("hostPort"), format!("<node>:{}", port.host_port), port.container_port));
        }
    }
    found
}

/// KubeRay copies the workload's annotations to its own Ingress.
pub fn ingress<'w>(workload: &'w Workload, cluster: &Cluster, context: &Context) -> Option<PodRoute<'w>> {
    let options = cluster.head_spec.enable_ingress.then_some(&cluster.head_spec.ingress_options)?;
    let class = workload.annotations.get(CLASS_ANNOTATION);
    let proxy = context.installation.proxy(Parent::IngressClass(class));
    let path = IngressPath {
        annotations: &workload.annotations,
        namespace: workload.namespace.as_deref(),
        tls: false,
        service: "",
        service_annotations: ServiceAnnotations::Unseen,
    };
    let prefix = options.path.clone().unwrap_or_else(|| format!("/{}/", workload.cluster_name()));
    Some(PodRoute {
        field: cluster.head.field.key("enableIngress"),
        url: format!("http://{}{prefix}", options.host.as_deref().unwrap_or("*")),
        port: cluster.port(Endpoint::Dashboard),
        proxy,
        login: login_by_annotations(Parent::IngressClass(class), &path, context),
    })
}
