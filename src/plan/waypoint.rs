//! In the ambient mesh: the waypoint that reads a workload's requests, and the Services that lead through it.
//!
//! Only a call to a Service's address passes a waypoint, and it then arrives under the waypoint's identity. So the
//! waypoint must judge every Service by which it reaches the pods, and no other Service may use one.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::chain;

use super::{Caller, Edit, Grant, Input, LoginFilter, Meta, Plan, Protected, Route, Service, Waypoint, naming};
use crate::cluster::waypoints::{INGRESS_USES_WAYPOINT, NO_WAYPOINT, USE_WAYPOINT};
use crate::config::{AccessRole, ServicePort};
use crate::istio::Author;
use crate::json::Json;
use crate::krm::{Field, Labels};
use crate::ray::{Kind, KubeRayService, Workload};
use crate::report::{Code, Report};

/// Istio's limit on `targetRefs` in one policy.
const MAX_TARGETS: usize = 16;

/// A Service's name, and the pods' port behind each of its own.
type Carried = (String, Vec<(u16, u16)>);

pub fn plan(input: &Input, plan: &mut Plan, report: &mut Report) {
    let Plan { protected, services, routes, edits, login_filters, .. } = plan;
    let (mut own_services, mut own_routes) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    for service in services {
        own_services.entry(service.meta.workload).or_default().push(service);
    }
    for route in routes.iter().filter(|route| route.callers.contains(&Caller::KubeflowGateway)) {
        own_routes.entry(route.ray.and_then(|target| target.workload)).or_default().push(route);
    }
    for protected in protected {
        let Some(index) = protected.meta.workload else { continue };
        let (workload, meta) = (&input.workloads[index], naming::object(index, &input.workloads[index], "waypoint"));
        let kubeflows = kubeflows(input, workload);
        if input.installation.kubeflow_waypoint(None).is_some_and(|named| kubeflows.as_deref() != Some(named)) {
            let message = format!(
                "the Namespace of {} names another waypoint, or one that the profile shares with others. Remove this",
                workload.subject
            );
            report.add(Code::ModeConflict, &input.config.at("mesh.waypoint"), message);
        }
        let name = kubeflows.clone().unwrap_or_else(|| meta.name.clone());
        let read = protected.grants.iter().filter(|grant| grant.reads_requests());
        let choice = Choice { name: &name, ports: read.filter_map(|grant| grant.port).collect() };

        let services = own_services.remove(&Some(index)).unwrap_or_default();
        let mut carried: Vec<_> = services.into_iter().filter_map(|service| choice.label_own(service)).collect();
        let labelled = choice.label_kuberays(input, workload, &mut carried, &mut edits[index], report);
        if carried.is_empty() {
            continue;
        }
        if kubeflows.is_some() {
            carried.extend(others_through(input, workload, &name, &labelled));
        }
        let routes = own_routes.remove(&Some(index)).unwrap_or_default();
        login_filters.extend(filters(workload, &routes, &carried));
        let names: BTreeSet<_> = carried.iter().map(|(name, _)| name.clone()).collect();
        protected.waypoint = Some(Waypoint {
            ports: ports(workload, &carried, report),
            owner: owner(input, protected, kubeflows.as_deref(), report).filter(|_| !routes.is_empty()),
            shared: kubeflows.map(|_| names.into_iter().collect()),
            meta,
            name,
        });
    }
}

/// For pods with sidecars. Through their Namespace's waypoint, every caller would arrive as one of that namespace.
pub fn avoid(input: &Input, plan: &mut Plan, report: &mut Report) {
    let has_waypoint =
        |namespace: &Option<String>| input.inventory.waypoint_of_namespace(namespace.as_deref()).is_some();
    let choice = Choice { name: NO_WAYPOINT, ports: BTreeSet::new() };
    for service in plan.services.iter_mut().filter(|it| it.headless.is_none() && has_waypoint(&it.meta.namespace)) {
        choice.label_own(service);
    }
    for (index, workload) in input.managed().filter(|(_, workload)| has_waypoint(&workload.namespace)) {
        choice.label_kuberays(input, workload, &mut Vec::new(), &mut plan.edits[index], report);
    }
}

/// A waypoint of another namespace serves other tenants too, who could aim it at these pods.
fn kubeflows(input: &Input, workload: &Workload) -> Option<String> {
    let namespace = workload.namespace.as_deref();
    let waypoint = input.inventory.waypoint_of_namespace(namespace).filter(|_| input.on_kubeflow())?;
    let is_own = waypoint.account.namespace == namespace.unwrap_or_default() && waypoint.account.name == waypoint.name;
    is_own.then_some(waypoint.name)
}

/// Sends the Services for the pods' `ports` through the waypoint `name`, and all others through none.
struct Choice<'n> {
    name: &'n str,
    ports: BTreeSet<u16>,
}

impl Choice<'_> {
    fn labels(&self, is_carried: bool) -> Labels {
        let name = (USE_WAYPOINT, if is_carried { self.name } else { NO_WAYPOINT });
        Labels::of(chain([name], is_carried.then_some((INGRESS_USES_WAYPOINT, "true"))))
    }

    fn label_own(&self, service: &mut Service) -> Option<Carried> {
        let ports: Vec<_> = service.ports.iter().map(|port| (port.number, port.number)).collect();
        let is_carried = ports.iter().any(|(_, target)| self.ports.contains(target));
        service.labels = self.labels(is_carried);
        is_carried.then(|| (service.meta.name.clone(), ports))
    }

    /// Labels those of KubeRay's Services that have an address and take labels. Returns their names.
    fn label_kuberays(
        &self,
        input: &Input,
        workload: &Workload,
        carried: &mut Vec<Carried>,
        edits: &mut Vec<Edit>,
        report: &mut Report,
    ) -> Vec<String> {
        let version = input.installation.assumed_kuberay();
        let serve = workload.serve_service(version).filter(|_| workload.kind == Kind::Service);
        // Workers find GCS through the head Service of their cluster.
        let head = workload.random_head_service().or_else(|| workload.head_service(version));
        let services = serve.map(|service| (service, true)).into_iter().chain(head.map(|service| (service, false)));
        let mut names = Vec::new();
        for (service, may_carry) in services.filter(|(service, _)| !service.headless) {
            let ports: Vec<_> = service.ports.iter().map(|&(_, number, target)| (number, target)).collect();
            let is_carried = may_carry && ports.iter().any(|(_, target)| self.ports.contains(target));
            edits.extend(label(workload, &service, self.labels(is_carried), report));
            carried.extend(is_carried.then(|| (service.name.clone(), ports)));
            names.push(service.name);
        }
        names
    }
}

fn label(workload: &Workload, service: &KubeRayService, wanted: Labels, report: &mut Report) -> Vec<Edit> {
    let field = |key: &str| -> Field { service.field.join("metadata.labels").key(key) };
    for (key, value) in wanted.iter().filter(|(key, value)| service.labels.get(key).is_some_and(|own| **value != own)) {
        let message = format!("the policies hold only if this is {value:?}. Remove it, and raygate sets it");
        report.add(Code::ModeConflict, &workload.subject.field(&field(key)), message);
    }
    let missing = wanted.into_iter().filter(|(key, _)| !service.labels.contains_key(key));
    missing.map(|(key, value)| Edit::Set(field(&key), Json::String(value))).collect()
}

/// The Services of the user and of KubeRay that lead to the pods through the profile's waypoint anyway.
fn others_through(input: &Input, workload: &Workload, waypoint: &str, labelled: &[String]) -> Vec<Carried> {
    let namespace = workload.namespace.as_deref();
    let mut found = Vec::new();
    for group in workload.groups() {
        let labels = workload.pod_labels(group).into_iter().chain(workload.selector()).collect();
        for service in input.inventory.services().selecting(&[namespace, None], &labels) {
            let passes = input.inventory.waypoint_of_service(service, namespace).is_some_and(|it| it.name == waypoint);
            if passes && !labelled.contains(&service.name) {
                let ports = service.ports.iter().filter_map(|port| Some((port.number, port.target(&group.pod)?)));
                found.push((service.name.clone(), ports.collect()));
            }
        }
    }
    found
}

/// A waypoint's policy names a Service's ports, so each must stand for one port of the pods.
fn ports(workload: &Workload, carried: &[Carried], report: &mut Report) -> BTreeMap<u16, u16> {
    let mut unsupported = |message: String| report.add(Code::Unsupported, &workload.subject.at(""), message);
    if carried.iter().map(|(name, _)| name).collect::<BTreeSet<_>>().len() > MAX_TARGETS {
        unsupported(format!(
            "more than {MAX_TARGETS} Services lead here through the waypoint, and a policy cannot name them all. Label \
             some {USE_WAYPOINT}={NO_WAYPOINT}"
        ));
    }
    let mut ports = BTreeMap::new();
    for (name, own) in carried {
        for &(number, target) in own {
            if let Some(other) = ports.insert(number, target).filter(|&other| other != target) {
                unsupported(format!(
                    "at the waypoint, port {number} leads to {target} in the Service {name} and to {other} in another, \
                     so no rule can tell them apart. Give it another number"
                ));
            }
        }
    }
    ports
}

/// One for each Service behind Kubeflow's gateway.
fn filters(workload: &Workload, routes: &[&Route], carried: &[Carried]) -> Vec<LoginFilter> {
    let mut filters: Vec<LoginFilter> = Vec::new();
    for route in routes {
        let Some((service, ports)) = carried.iter().find(|(name, _)| *name == route.backend.service) else { continue };
        let behind = ports.iter().find(|(_, target)| route.ray.is_some_and(|ray| ray.port == Some(*target)));
        let port =
            if let ServicePort::Number(number) = route.backend.port { Some(number) } else { behind.map(|it| it.0) };
        let (Some(port), Some(endpoint)) = (port, route.endpoint()) else { continue };
        let meta = Meta { name: naming::endpoint_service(workload, endpoint), ..route.meta.clone() };
        if filters.iter().all(|other| other.meta.name != meta.name) {
            filters.push(LoginFilter {
                meta,
                service: service.clone(),
                port,
                authorization: route.hides_authorization,
            });
        }
    }
    filters
}

/// Kubeflow's rule for the owner has no `targetRefs` unless Kubeflow makes the waypoint, so it needs a stand-in.
fn owner(input: &Input, protected: &Protected, kubeflows: Option<&str>, report: &mut Report) -> Option<String> {
    let (inventory, namespace) = (input.inventory, protected.meta.namespace.as_deref());
    let is_attached = kubeflows.is_some()
        && (input.installation.kubeflow_waypoint(None) == kubeflows
            || inventory.waypoint_of_namespace(namespace).is_some_and(|waypoint| {
                let attached = inventory.policies().at_waypoint(&waypoint, None, &input.installation.root_namespace);
                attached.iter().any(|policy| policy.author == Author::Kubeflow)
            }));
    if is_attached {
        return None;
    }
    let owner = namespace.and_then(|profile| inventory.policies().known_owner(profile));
    let is_routed = protected.grants.iter().any(|grant| grant.caller == Caller::KubeflowGateway);
    let stands_in = |grant: &Grant| matches!(grant.caller, Caller::User(_)) && grant.role == Some(AccessRole::Run);
    if owner.is_none() && is_routed && !protected.grants.iter().any(stands_in) {
        let message = "Kubeflow's rule for the profile's owner does not hold at the waypoint, and the input does not \
                       say who that is, so the gateway's route refuses them. Add the Profile to the input, give \
                       `users` the role `run` in access.grants, or set mesh.waypoint if Kubeflow makes a waypoint in \
                       each profile";
        report.add(Code::OwnerUnknown, &protected.place, message);
    }
    owner.map(Into::into)
}
