//! Finds the Entrances that no route of the input describes: a NodePort or LoadBalancer Service, a port of the node,
//! and the objects that KubeRay makes when a workload asks for them.

use std::rc::Rc;

use serde_json::json;

use super::gateway_api::{ParentGateway, guard_of};
use super::ingress::IngressPath;
use super::{Entrance, EntranceBackend, EntranceReader, ObjectEntrances, Parent, addresses};
use crate::config::{CLASS_ANNOTATION, Endpoint};
use crate::json::Text;
use crate::k8s::Object;
use crate::k8s::core::Service;
use crate::krm::{Field, Item, Labels};
use crate::model::{Demand, Guard};
use crate::ray::{Cluster, Role, Workload};

pub(super) fn of_service<'r>(
    _: &EntranceReader<'r>,
    object: &'r Object<'r>,
    spec: &Service,
    found: &mut ObjectEntrances<'r>,
) {
    let (field, guard) = match spec.r#type.as_str() {
        _ if !spec.external_ips.is_empty() && !["NodePort", "LoadBalancer"].contains(&&*spec.r#type) => {
            ("spec.externalIPs", Guard::open())
        }
        "LoadBalancer" if spec.external_ips.is_empty() => {
            ("spec.type", source_range_guard(&spec.load_balancer_source_ranges))
        }
        "NodePort" | "LoadBalancer" => ("spec.type", Guard::open()),
        _ => return,
    };
    found.entrances.push(Entrance {
        backend: EntranceBackend::service(object.namespace(), object.name(), None),
        guard: guard.into(),
        ..Entrance::new(object, &Field::new(field), Parent::Address)
    });
}

fn source_range_guard(source_ranges: &[Text]) -> Guard {
    addresses(source_ranges.iter().map(Text::as_str))
}

pub(super) fn of_workload(reader: &EntranceReader, workload: &Workload) -> Vec<Entrance> {
    let Some(cluster) = &workload.cluster else { return Vec::new() };
    let mut found = without_proxy(workload, cluster, reader.inventory.installation.has_mesh());
    found.extend(ingress(reader, workload, cluster));
    found.extend(of_upgrade(reader, workload, cluster));
    found
}

fn to_pods(workload: &Workload, field: &Field, parent: Parent, host: &str, port: u16) -> Entrance {
    let backend = EntranceBackend::Pods { workload: workload.position, port };
    Entrance { backend, hosts: [host.into()].into(), ..Entrance::at(workload.at(field), parent) }
}

/// Returns the Entrance of an incremental upgrade: the operator's HTTPRoute from `/` of any host to Serve.
pub fn of_upgrade(reader: &EntranceReader, workload: &Workload, cluster: &Cluster) -> Option<Entrance> {
    let strategy = workload.serve.upgrades_incrementally().then_some(&workload.serve.upgrade_strategy)?;
    let class = &strategy.cluster_upgrade_options.gateway_class_name;
    let (name, namespace) = (format!("{}-gateway", workload.name), workload.namespace.as_deref());
    let route = json!({
        "kind": "HTTPRoute",
        "metadata": {"name": format!("{}-httproute", workload.name), "namespace": namespace},
        "spec": {"parentRefs": [{"name": name}], "rules": [{"backendRefs": [{"name": format!("{}-serve-svc", workload.cluster_name())}]}]},
    });
    let gateway = ParentGateway::new(reader.inventory, namespace, (None, &name), Some(class));
    let (field, parent) =
        (Field::new("spec.upgradeStrategy.type"), Parent::Gateway(namespace.map(Into::into), name.as_str().into()));
    Some(Entrance {
        scheme: Some("http"),
        guard: guard_of(reader, &Item::new(route.into()), Some(class)).into(),
        caller: gateway.caller(reader.inventory).map(Rc::new),
        ..to_pods(workload, &field, parent, &format!("<{name}>"), cluster.port(Endpoint::Serve))
    })
}

/// Returns the Entrances that pass no proxy, and can therefore have no login.
fn without_proxy(workload: &Workload, cluster: &Cluster, has_mesh: bool) -> Vec<Entrance> {
    let entrance = |field: &Field, host: &str, number, port| Entrance {
        port: Some(number),
        ..to_pods(workload, field, Parent::Address, host, port)
    };
    let mut found = Vec::new();
    for service in workload.published_services() {
        let (name, serve) = (if service.is_serve { "serve" } else { "head" }, cluster.port(Endpoint::Serve));
        let mut ports = if service.is_serve { vec![(String::new(), serve, serve)] } else { cluster.head_ports() };
        // A finding names the first port, so the dashboard's port goes first.
        ports.sort_by_key(|(name, ..)| name != "dashboard");
        let (host, guard) =
            (format!("<{}-{name}-svc>", workload.name), Rc::new(source_range_guard(service.source_ranges)));
        let each =
            |(_, number, port)| Entrance { guard: guard.clone(), ..entrance(&service.field, &host, number, port) };
        found.extend(ports.into_iter().map(each));
    }
    for group in workload.groups() {
        // In a mesh, a pod on the host network is already reported for its lack of a sidecar.
        if group.pod.spec.host_network && !has_mesh {
            let port = group.port(if group.is_head { Role::Dashboard } else { Role::AgentHttp });
            found.extend(port.map(|port| entrance(&group.pod.field.join("spec.hostNetwork"), "<node>", port, port)));
        }
        let is_rays =
            |port| group.listening(&cluster.head).iter().any(|&(_, first, last)| (first..=last).contains(&port));
        for (field, port) in group.pod.declared_ports().filter(|(_, it)| it.host_port > 0 && is_rays(it.container_port))
        {
            found.push(entrance(&field.key("hostPort"), "<node>", port.host_port, port.container_port));
        }
    }
    found
}

/// Returns the Entrance of the Ingress that KubeRay makes, to which KubeRay copies the workload's annotations.
fn ingress(reader: &EntranceReader, workload: &Workload, cluster: &Cluster) -> Option<Entrance> {
    let options = cluster.head_spec.enable_ingress.then_some(&cluster.head_spec.ingress_options)?;
    let (parent, namespace) =
        (Parent::ingress_class(workload.annotations.get(CLASS_ANNOTATION)), workload.namespace.as_deref());
    let prefix = options.path.clone().unwrap_or_else(|| format!("/{}/", workload.cluster_name()));
    let path = IngressPath {
        annotations: &workload.annotations,
        namespace,
        path: &prefix,
        tls: false,
        is_planned: false,
        service: "",
        service_annotations: Some(&Labels::new()),
    };
    let controller = super::ingress::Controller::serving(&parent, reader.inventory.installation.of(namespace));
    let unread = controller.left_over(&workload.annotations).next().map(|field| {
        Rc::new(
            Demand::Unread(format!("{field}, which raygate cannot read"), format!("{:?}", workload.annotations)).into(),
        )
    });
    let (field, host) = (cluster.head.field.key("enableIngress"), options.host.as_deref().unwrap_or("*"));
    Some(Entrance {
        scheme: Some("http"),
        paths: [prefix.as_str().into()].into(),
        rewrite: super::Rewrite::Unknown,
        guard: controller.guard(&path, reader).into(),
        doubt: unread,
        ..to_pods(workload, &field, parent, host, cluster.port(Endpoint::Dashboard))
    })
}
