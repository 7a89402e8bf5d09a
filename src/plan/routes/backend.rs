//! Finds the Service behind a route, and whether it leads to Ray.

use super::{Destination, RouteDraft, Written};
use crate::cluster::{SelectedPods, Service};
use crate::config::placeholder::Values;
use crate::config::{BackendChoice, Endpoint, ServiceName, ServicePort, Version};
use crate::k8s::may_share;
use crate::krm::Place;
use crate::model::{Backend, Input, Owner, Target, Via, naming};
use crate::ray::{Cluster, KUBEFLOW_KUBERAY, Kind, KubeRayService, LATEST_KUBERAY, Role, Workload};
use crate::report::{Code, Report};

const ENDPOINTS: [Endpoint; 3] = [Endpoint::Dashboard, Endpoint::Client, Endpoint::Serve];

/// Returns the route's backend, with its target if it leads to Ray. Returns `None` if no usable Service exists.
pub fn resolve(
    input: &Input,
    draft: &RouteDraft,
    values: Values,
    report: &mut Report,
) -> Option<(Backend, Option<Target>)> {
    match &draft.to {
        Destination::Endpoint(endpoint) => {
            let workload = &input.workloads[draft.workload?];
            let cluster = workload.cluster.as_ref()?;
            let target = Target {
                endpoint: *endpoint,
                role: Some((*endpoint).into()),
                workload: draft.workload,
                port: Some(cluster.port(*endpoint)),
            };
            Some((backend_for_endpoint(input, draft.via, workload, *endpoint, report)?, Some(target)))
        }
        Destination::Service(written, port) => {
            let name: ServiceName = written.name(values, report)?;
            let written = Written::new(&name, written.place.clone());
            let (mut backend, target) = backend_for_named_service(input, &written, port, values.namespace, report)?;
            if draft.via == Via::HttpRoute {
                let number = port_number(input, values.namespace, &backend).ok_or("an HTTPRoute takes no name for a port, and the input does not show this one's number. Write that in `servicePort`");
                backend.port = ServicePort::Number(report.check(Code::MissingPort, &written.place, number)?);
            }
            let (Some(target), true) = (target, needs_waypoint(input, draft.via, values.namespace)) else {
                return Some((backend, target));
            };
            // Replace the user's Service with one for the same port that raygate can send through the waypoint.
            let workload = target.workload.map(|index| &input.workloads[index]).filter(|workload| workload.managed);
            let Some((workload, cluster)) = workload.and_then(|it| Some((it, it.cluster.as_ref()?))) else {
                return Some((backend, Some(target)));
            };
            if target.port == Some(cluster.port(target.endpoint)) {
                return Some((
                    backend_for_endpoint(input, draft.via, workload, target.endpoint, report)?,
                    Some(target),
                ));
            }
            let message = "under `mesh.mode: ambient` Kubeflow's gateway reaches Ray only through a waypoint, which takes \
                           the dashboard, Ray Client and Serve. Route an `endpoint`";
            report.add(Code::Unsupported, &written.place, message);
            None
        }
    }
}

fn port_number(input: &Input, namespace: Option<&str>, backend: &Backend) -> Option<u16> {
    if let ServicePort::Number(number) = backend.port {
        return Some(number);
    }
    let mut named = input
        .inventory
        .services()
        .all
        .iter()
        .filter(|it| it.name == backend.service && may_share(it.namespace.as_deref(), namespace));
    named.find_map(|service| Some(service.port(&backend.port)?.number))
}

/// Whether the route is on Kubeflow's gateway and leads to ambient pods, where only a waypoint can identify the user.
fn needs_waypoint(input: &Input, via: Via, namespace: Option<&str>) -> bool {
    input.has_ztunnel(namespace) && via.is_kubeflows(input.config, input.installation)
}

fn generated_backend(workload: &Workload, cluster: &Cluster, endpoint: Endpoint) -> Backend {
    let port = ServicePort::Number(cluster.port(endpoint));
    Backend { service: naming::endpoint_service(workload, endpoint), port, headless: false, owner: Owner::Raygate }
}

fn kuberay_backend(workload: &Workload, service: &KubeRayService, port: ServicePort) -> Backend {
    let place = workload.at(&service.field.join("metadata.annotations"));
    let owner = Owner::Other { annotations: service.annotations.clone(), place };
    Backend { service: service.name.clone(), port, headless: service.headless, owner }
}

fn backend_for_endpoint(
    input: &Input,
    via: Via,
    workload: &Workload,
    to: Endpoint,
    report: &mut Report,
) -> Option<Backend> {
    let (cluster, endpoint) = (workload.cluster.as_ref()?, to);
    // This gateway needs a Service that marks the port as HTTP, and the plan labels the pods for that Service.
    let is_needed =
        via.gateway(input).needs_http_port && !(workload.kind == Kind::Service && endpoint == Endpoint::Serve);
    if is_needed {
        return Some(generated_backend(workload, cluster, endpoint));
    }
    let can_select_pods = input.installation.has_mesh()
        || input.config.wants_network_policy()
        || workload.names_its_cluster()
        || cluster.head.pod.labels.contains_key(workload.pod_label());
    let chosen = via == Via::KubeflowGateway || input.config.spec.ingress.backend == BackendChoice::Dedicated;
    // A generated Service would select a RayService's old and new cluster at once, while the operator's Services select
    // one. gRPC still needs a generated Service, since the operator marks no port as gRPC.
    if can_select_pods && (endpoint == Endpoint::ServeGrpc || (workload.kind != Kind::Service && chosen)) {
        return Some(generated_backend(workload, cluster, endpoint));
    }
    if needs_waypoint(input, via, workload.namespace.as_deref()) {
        // KubeRay's head Service has no ClusterIP, and marks its ports as TCP.
        let serve = workload.serve_service(input.installation.assumed_kuberay());
        let is_labelled = workload.kind == Kind::Service && serve.is_none_or(|service| !service.headless);
        if endpoint != Endpoint::Serve || !is_labelled {
            return Some(generated_backend(workload, cluster, endpoint));
        }
    }
    let port = cluster.port(endpoint);
    let under = |version: Version| {
        let service = match (endpoint.is_serve(), workload.kind) {
            (false, _) => workload.head_service(version),
            (true, Kind::Service) => workload.serve_service(version),
            (true, _) => workload.serve_service(version).or_else(|| workload.head_service(version)),
        }?;
        let number = service.ports.iter().find(|(.., target)| *target == port).map(|(_, number, _)| *number);
        Some((service, number))
    };
    let (old, new) = (under(KUBEFLOW_KUBERAY), under(LATEST_KUBERAY));
    if input.installation.kuberay.is_none() && old != new {
        let describe = |found: &Option<(KubeRayService, Option<u16>)>| match found {
            Some((service, Some(number))) => format!("{}:{number}", service.name),
            _ => "no Service".to_owned(),
        };
        let assumed = if input.on_kubeflow() { "1.3.2, which Kubeflow ships" } else { "1.7" };
        let message = format!(
            "for the {endpoint} route, KubeRay 1.3.2 makes {} and 1.7 makes {}. raygate assumes {assumed}. Set \
             spec.kuberayVersion",
            describe(&old),
            describe(&new)
        );
        report.add(Code::KubeRayVersion, &workload.subject.at("metadata.name"), message);
    }
    match under(input.installation.assumed_kuberay()) {
        Some((service, Some(number))) => return Some(kuberay_backend(workload, &service, ServicePort::Number(number))),
        Some((service, None)) => {
            let message = format!(
                "the Service {} will lack the {endpoint} port {port}: KubeRay lists the ports that this container \
                 declares, or its defaults if there are none. Declare {{name: {endpoint}, containerPort: {port}}} \
                 with the others",
                service.name
            );
            report.add(Code::MissingPort, &workload.at(&cluster.head.pod.main_field().key("ports")), message);
        }
        None => report.add(
            Code::Unsupported,
            &workload.subject.at("spec"),
            no_stable_service_message(workload, can_select_pods),
        ),
    }
    None
}

fn no_stable_service_message(workload: &Workload, can_select_pods: bool) -> String {
    let fix = match workload.kind {
        Kind::Service if workload.random_name => "Give the RayService a name".into(),
        Kind::Service => "Under incremental upgrade, serve through the Gateway that the operator makes".into(),
        _ if can_select_pods => "Use ingress.backend: dedicated".into(),
        _ => format!("Label the head's template `{}: {}`, and raygate makes one", workload.pod_label(), workload.name),
    };
    format!("KubeRay makes no Service with a stable name for this route. {fix}")
}

fn backend_for_named_service(
    input: &Input,
    Written { text: name, place }: &Written,
    port: &ServicePort,
    namespace: Option<&str>,
    report: &mut Report,
) -> Option<(Backend, Option<Target>)> {
    let selected = input.selected_by(namespace, name);
    let index = if let SelectedPods::Workload(index) = selected { Some(index) } else { None };
    let ray =
        index.map(|index| &input.workloads[index]).and_then(|workload| Some((workload, workload.cluster.as_ref()?)));
    let is = |name: &str, number: u16| *port == ServicePort::Number(number) || *port == ServicePort::Name(name.into());

    // `found` is the backend and its pod's port, or `None` if the Service lacks that port.
    let found = if let Some(resource) = input.inventory.objects.find_service(namespace, name) {
        let (service, annotations) = (Service::read(resource, namespace), resource.annotations());
        let owner = Owner::Other { annotations, place: resource.subject().at("metadata.annotations") };
        let backend = Backend { service: name.clone(), port: port.clone(), headless: service.headless, owner };
        match service.port(port) {
            Some(listed) => Some((backend, ray.and_then(|(_, cluster)| listed.target(&cluster.head.pod)))),
            None => resource.read::<crate::k8s::core::Service>().external_name.is_some().then_some((backend, None)),
        }
    } else if let Some((workload, cluster)) = ray {
        let version = input.installation.assumed_kuberay();
        let services =
            [version, KUBEFLOW_KUBERAY, LATEST_KUBERAY].map(|v| [workload.head_service(v), workload.serve_service(v)]);
        match services.into_iter().flatten().flatten().find(|service| service.name == *name) {
            Some(service) => (service.ports.iter().find(|(name, number, _)| is(name, *number)))
                .map(|(.., target)| (kuberay_backend(workload, &service, port.clone()), Some(*target))),
            None if workload.kind == Kind::Service => None,
            None => ENDPOINTS
                .into_iter()
                .find(|&e| naming::endpoint_service(workload, e) == *name && is(&e.to_string(), cluster.port(e)))
                .map(|endpoint| (generated_backend(workload, cluster, endpoint), Some(cluster.port(endpoint)))),
        }
    } else {
        Some((Backend { service: name.clone(), port: port.clone(), headless: false, owner: Owner::Unseen }, None))
    };
    let Some((backend, pod_port)) = found else {
        let message =
            format!("the Service {name} will have no port {port} to route to. Name one that it has, or use `endpoint`");
        report.add(Code::MissingPort, place, message);
        return None;
    };
    let endpoint = match (selected, ray, pod_port) {
        (SelectedPods::NotRay, ..) => return Some((backend, None)),
        (_, Some((workload, _)), Some(number)) => endpoint_at(workload, number, place, report)?,
        _ if is("client", 10001) => Endpoint::Client,
        _ if is("serve", 8000) || name.ends_with("-serve-svc") => Endpoint::Serve,
        _ => Endpoint::Dashboard,
    };
    let role = match (ray, pod_port) {
        (Some((workload, cluster)), Some(number)) if cluster.port(endpoint) != number => role_at(workload, number),
        _ => Some(endpoint.into()),
    };
    Some((backend, Some(Target { endpoint, role, workload: index, port: pod_port })))
}

fn role_at(workload: &Workload, number: u16) -> Option<Role> {
    workload.groups().flat_map(|group| &group.ports).find(|port| port.number == number).map(|port| port.role)
}

/// Returns the endpoint at port `number`, or reports a port that is only for Ray's own nodes. Any other port is treated
/// as Serve: it needs a login, and Ray's token does not count as one.
fn endpoint_at(workload: &Workload, number: u16, place: &Place, report: &mut Report) -> Option<Endpoint> {
    let cluster = workload.cluster.as_ref()?;
    if let Some(role) = role_at(workload, number).filter(|role| !role.is_public()) {
        let message = format!(
            "this leads to Ray's {} port, which is for the cluster's own nodes. Route an `endpoint`",
            role.name()
        );
        report.add(Code::Unsupported, place, message);
        return None;
    }
    Some(ENDPOINTS.into_iter().find(|&endpoint| cluster.port(endpoint) == number).unwrap_or(Endpoint::Serve))
}
