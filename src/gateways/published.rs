//! Ways in that no route object of the input spells out: a Service on the nodes or behind a load balancer, a port of the
//! node, and what KubeRay makes when a workload asks for it.

use super::gateway_api::{ParentGateway, guard_of};
use super::{BackendRef, Gateway, IngressPath, Parent, Proxy, RouteRule};
use crate::cluster::{Installation, Inventory};
use crate::config::{CLASS_ANNOTATION, Endpoint};
use crate::json::{Json, literal};
use crate::krm::{Field, Labels, Resource};
use crate::model::{Caller, Guard, Login};
use crate::ray::{Cluster, Role, Workload};

pub(super) const SERVICES: Gateway = Gateway { kinds: &[("", "Service")], read, ..Gateway::PLAIN };

fn read<'a>(resource: Resource<'a>, _: &Inventory<'a>) -> Vec<RouteRule<'a>> {
    let spec = &resource.value["spec"];
    let field = match spec["type"].as_str() {
        Some("NodePort" | "LoadBalancer") => "spec.type",
        _ if spec["externalIPs"][0].is_string() => "spec.externalIPs",
        _ => return Vec::new(),
    };
    let backend = Some(BackendRef::new(resource.namespace(), resource.name(), &Json::Null));
    vec![RouteRule { backend, ..RouteRule::new(resource, Field::new(field), Parent::Address) }]
}

/// It leads to a port of the workload's pods, through no Service of the input.
pub struct PodRoute<'w> {
    /// The workload's field that asks for it.
    pub field: Field,
    pub url: String,
    pub port: u16,
    pub proxy: Proxy<'w>,
    pub login: Login,
    pub guard: Option<Guard>,
    pub caller: Option<Caller>,
}

pub fn of<'w>(workload: &'w Workload, cluster: &Cluster, inventory: &Inventory) -> Vec<PodRoute<'w>> {
    let mut found = without_proxy(workload, cluster, inventory.installation);
    found.extend(ingress(workload, cluster, inventory));
    found.extend(of_upgrade(workload, cluster, inventory));
    found
}

/// Under incremental upgrade the operator makes a Gateway, and an HTTPRoute from `/` of any host to Serve.
pub fn of_upgrade<'w>(workload: &'w Workload, cluster: &Cluster, inventory: &Inventory) -> Option<PodRoute<'w>> {
    let class = &workload
        .serve
        .upgrades_incrementally()
        .then_some(&workload.serve.upgrade_strategy)?
        .cluster_upgrade_options
        .gateway_class_name;
    let (name, namespace) = (format!("{}-gateway", workload.name), workload.namespace.as_deref());
    let route = literal!({
    "kind": "HTTPRoute",
    "metadata": {"name": format!("{}-httproute", workload.name), "namespace": namespace},
    "spec": {"parentRefs": [{"name": name}], "rules": [{"backendRefs": [{"name": format!("{}-serve-svc", workload.cluster_name())}]}]},
    });
    let guard = guard_of(route, inventory, Some(class));
    Some(PodRoute {
        field: Field::new("spec.upgradeStrategy.type"),
        url: format!("http://<{name}>/"),
        port: cluster.port(Endpoint::Serve),
        proxy: Proxy::Gateway(None, &workload.name),
        login: guard.login(),
        guard: Some(guard),
        caller: ParentGateway::new(inventory, namespace, (None, &name), Some(class)).caller(inventory),
    })
}

/// Those that no proxy carries, and that can therefore have no login.
fn without_proxy<'w>(workload: &Workload, cluster: &Cluster, installation: &Installation) -> Vec<PodRoute<'w>> {
    let route = |field, url, port| PodRoute {
        field,
        url,
        port,
        proxy: Proxy::None,
        login: Login::None,
        guard: None,
        caller: None,
    };
    let services = workload.published_services().into_iter().flat_map(|(field, is_serve)| {
        let (name, serve) = (if is_serve { "serve" } else { "head" }, cluster.port(Endpoint::Serve));
        let mut ports = if is_serve { vec![(String::new(), serve, serve)] } else { cluster.head_ports() };
        // A finding names the first.
        ports.sort_by_key(|(name, ..)| name != "dashboard");
        ports.into_iter().map(move |(_, number, port)| {
            route(field.clone(), format!("<{}-{name}-svc>:{number}", workload.name), port)
        })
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
fn ingress<'w>(workload: &'w Workload, cluster: &Cluster, inventory: &Inventory) -> Option<PodRoute<'w>> {
    let options = cluster.head_spec.enable_ingress.then_some(&cluster.head_spec.ingress_options)?;
    let class = workload.annotations.get(CLASS_ANNOTATION);
    let proxy = Parent::IngressClass(class).proxy(inventory.installation.of(workload.namespace.as_deref()));
    let path = IngressPath {
        annotations: &workload.annotations,
        namespace: workload.namespace.as_deref(),
        tls: false,
        is_planned: false,
        service: "",
        service_annotations: Some(&Labels::new()),
    };
    let prefix = options.path.clone().unwrap_or_else(|| format!("/{}/", workload.cluster_name()));
    Some(PodRoute {
        field: cluster.head.field.key("enableIngress"),
        url: format!("http://{}{prefix}", options.host.as_deref().unwrap_or("*")),
        port: cluster.port(Endpoint::Dashboard),
        proxy,
        login: super::ingress::login(Parent::IngressClass(class), &path, inventory),
        guard: None,
        caller: None,
    })
}
