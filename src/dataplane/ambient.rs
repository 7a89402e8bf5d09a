//! `mesh.mode: ambient`. ztunnel carries every port with mTLS, so the pods need labels and nothing else. It enforces
//! the grants to an identity, and a waypoint those that read a request.
//!
//! Only a call to a Service's address passes a waypoint, and it then arrives under the waypoint's identity. So the
//! waypoint must judge every Service by which it reaches the pods, and no other Service may use one.

use std::collections::{BTreeMap, BTreeSet};

use itertools::{Itertools, chain};
use serde_json::json;

use super::shared::{ServicePorts, UseWaypoint};
use super::{ClusterOutput, Dataplane, PlannedCluster, network};
use crate::cluster::waypoints::{HBONE_PORT, NO_WAYPOINT, USE_WAYPOINT, Waypoint};
use crate::config::{AccessRole, Account, Endpoint, Principal, ServicePort, Version};
use crate::emit::admission::{equals, harmless};
use crate::emit::network_policy::Proxied;
use crate::emit::{Attachment, Authorization, Object, service};
use crate::istio::{Author, WAYPOINT_CLASS};
use crate::krm::{Field, Labels};
use crate::model::{Caller, Edit, Grant, Input, Meta, ProtectedPods, Route, Template, naming};
use crate::ray::{AMBIENT, CaptureExclusion, DATAPLANE_MODE, INJECT, Workload};
use crate::report::{Code, Report};
use crate::yaml::truth;

/// Every Ray pod gets these labels. ztunnel does not capture a pod with a sidecar. A waypoint for the pods' own IPs
/// would take the calls between Ray's nodes, which would then arrive under the waypoint's identity.
const LABELS: [(&str, &str); 3] = [(DATAPLANE_MODE, AMBIENT), (INJECT, "false"), (USE_WAYPOINT, NO_WAYPOINT)];

/// Istio's limit on `targetRefs` in one policy.
const MAX_TARGETS: usize = 16;

pub const AMBIENT_MESH: Dataplane =
    Dataplane { plan, enroll, guards_every_port: |_, _, group| group.pod.bypasses_ztunnel().is_none(), admission };

fn admission() -> Vec<(Field, String)> {
    let (labels, annotations) = (Field::new("template.metadata.labels"), Field::new("template.metadata.annotations"));
    let bypasses = [
        (annotations.key("ambient.istio.io/bypass-inbound-capture"), equals("false")),
        (annotations.key("istio.io/reroute-virtual-interfaces"), harmless(CaptureExclusion::Interface).into()),
    ];
    chain(LABELS.map(|(key, value)| (labels.key(key), equals(value))), bypasses).collect()
}

/// Returns the labels that put the pods of `template` in the ambient mesh, and reports each conflicting setting.
fn enroll(_: &Input, template: &Template, report: &mut Report) -> Vec<Edit> {
    let on_host = template.pod.filter(|pod| pod.spec.host_network).map(|pod| pod.field.join("spec.hostNetwork"));
    let differing = LABELS.into_iter().filter_map(|(key, wanted)| {
        let (field, own) = template.label(key);
        own.is_some_and(|own| own != wanted && (key != INJECT || truth(own) != Some(false))).then_some(field)
    });
    for field in chain(on_host, differing) {
        let message = "under `mesh.mode: ambient` ztunnel must carry these pods' traffic with no other proxy, and this \
                       keeps it from doing so. Remove it";
        report.add(Code::ModeConflict, &template.workload.at(&field), message);
    }
    LABELS.into_iter().filter_map(|(key, value)| template.default_label(key, value)).collect()
}

fn plan(planned: &PlannedCluster, report: &mut Report) -> ClusterOutput {
    let &PlannedCluster { input, workload, ref protected, .. } = planned;
    report_obstacles(planned, report);
    let mut edits = Vec::new();
    if !workload.is_external() {
        edits.extend(workload.groups().flat_map(|group| enroll(input, &Template::of(workload, group), report)));
    }

    let (meta, profile_waypoint) = (naming::object(workload, "waypoint"), profile_waypoint(planned, report));
    let gateway = naming::waypoint(workload, &input.config.name);
    let name = profile_waypoint.as_deref().unwrap_or(&gateway.name);
    let (read, unread): (Vec<_>, Vec<_>) = protected.grants.iter().cloned().partition(Grant::reads_requests);
    let choice = UseWaypoint { name, ports: read.iter().filter_map(|grant| grant.port).collect() };
    // A sidecar calls a headless Service in plaintext, so a notebook with a sidecar needs Services with a ClusterIP.
    let for_sidecars = if workload.is_runtime() { &[][..] } else { &[Endpoint::Dashboard, Endpoint::Client] };
    let mut services = planned.endpoint_services(for_sidecars);
    let (labels, labelled) = choice.label_kuberay_services(planned, report);
    edits.extend(labels);
    let of_kuberay = labelled.iter().filter(|(_, is_carried)| *is_carried).map(|(it, _)| it.clone());
    let mut carried = services.iter_mut().filter_map(|it| choice.label_own(it)).chain(of_kuberay).collect_vec();
    if profile_waypoint.is_some() && !carried.is_empty() {
        carried.extend(
            other_services_through(planned, name).filter(|(own, _)| labelled.iter().all(|((it, _), _)| it != own)),
        );
    }

    // At the pods, the waypoint's account replaces the callers whose grants depend on the HTTP request.
    let ports = target_ports(workload, &carried, report);
    let to_waypoint = ports.values().map(|&port| Caller::Principal(Principal::OwnAccount(name.into())).on(port));
    let pods = &ProtectedPods { grants: chain(unread, to_waypoint).collect(), ..protected.clone() };
    let mut objects = Vec::from_iter(network::policy(planned, pods, Proxied::Tunnelled, report));
    objects.extend(
        Authorization { input, protected: pods, on: Attachment::Pods }.of_connections(&protected.viewer_limits()),
    );
    if !carried.is_empty() {
        let members = profile_members(planned, profile_waypoint.as_deref(), report);
        let protected = &ProtectedPods {
            meta: meta.clone(),
            grants: grants_on_service_ports(&ports, &protected.grants),
            ..protected.clone()
        };
        // On a shared waypoint, the workload's policies are attached to its Services instead of the Gateway.
        let names = carried.iter().map(|(name, _)| name.clone()).sorted().dedup().collect_vec();
        let on = if name == meta.name { Attachment::Gateway(name) } else { Attachment::Services(&names) };
        let open = profile_waypoint.as_ref().and_then(|_| planned.open_paths(BTreeSet::new()));
        objects.extend(Authorization { input, protected, on }.of_requests(&members, open.as_ref()));
        if profile_waypoint.is_none() {
            objects.extend(waypoint_objects(input, &gateway));
        }
    }
    objects.extend(services.iter().map(service::emit));
    let filters = planned.routes.iter().filter_map(|route| credential_removal_route(planned, route, &carried));
    objects.extend(filters.unique_by(|filter| filter.name().to_owned()));
    ClusterOutput { edits, objects }
}

/// Returns the waypoint's Gateway after its policies, since a waypoint without any admits the whole mesh. By default
/// only Services of its own namespace may use it. A shared waypoint admits nobody to a Service without a policy.
fn waypoint_objects(input: &Input, meta: &Meta) -> impl Iterator<Item = Object> {
    let nobody = &ProtectedPods { meta: meta.clone(), selector: Labels::new(), grants: Vec::new(), strict: false };
    let closed = Authorization { input, protected: nobody, on: Attachment::Gateway(&meta.name) };
    let closed = if meta.workload.is_none() { closed.of_requests(&[], None) } else { Vec::new() };
    let listener = json!({"name": "mesh", "port": HBONE_PORT, "protocol": "HBONE"});
    let spec = json!({"gatewayClassName": WAYPOINT_CLASS, "listeners": [listener]});
    chain(closed, [Object::new("gateway.networking.k8s.io/v1", "Gateway", meta, spec)])
}

/// Reports an Istio before 1.25, a Namespace that is against the ambient mesh, and pods that bypass ztunnel.
fn report_obstacles(planned: &PlannedCluster, report: &mut Report) {
    let &PlannedCluster { input, workload, .. } = planned;
    if input.installation.istio < Version(1, 25, 0) {
        let message = "the mode `ambient` needs Istio 1.25, from which ztunnel knows `serviceAccounts`. Upgrade, or \
                       choose the mode `sidecar`";
        report.add(Code::InvalidConfig, &input.config.at("access.istioVersion"), message);
    }
    // A Namespace that asks for both sidecars and the ambient mesh leaves the choice to its pods.
    let fix = "Label the Namespace istio.io/dataplane-mode=ambient, or set mesh.mode: sidecar";
    planned.report_conflict(
        |it| if it.ambient.is_none() { it.not_ambient.as_ref().or(it.sidecars.as_ref()) } else { None },
        fix,
        report,
    );
    for field in workload.groups().filter_map(|group| group.pod.bypasses_ztunnel()) {
        let message = "with this, plaintext reaches Ray without passing ztunnel, so no policy guards it. Remove it";
        report.add(Code::PortUnguarded, &workload.at(&field), message);
    }
}

/// Returns the waypoint that Kubeflow made for the profile. A waypoint in another namespace does not count, since other
/// tenants use it too and could direct it at these pods.
fn profile_waypoint(&PlannedCluster { input, workload, .. }: &PlannedCluster, report: &mut Report) -> Option<String> {
    let namespace = workload.namespace.as_deref();
    let is_own =
        |it: &Waypoint| input.on_kubeflow() && it.account == Account::new(namespace.unwrap_or_default(), &it.name);
    let found = input.inventory.waypoint_of_namespace(namespace).filter(is_own).map(|it| it.name);
    if input.installation.kubeflow_waypoint(None).is_some_and(|named| found.as_deref() != Some(named)) {
        let message = format!(
            "the Namespace of {} names another waypoint, or one that the profile shares with others. Remove this",
            workload.subject
        );
        report.add(Code::ModeConflict, &input.config.at("mesh.waypoint"), message);
    }
    found
}

/// Returns the user's and KubeRay's Services that already lead to the pods through the profile's waypoint.
fn other_services_through(
    &PlannedCluster { input, workload, .. }: &PlannedCluster,
    waypoint: &str,
) -> impl Iterator<Item = ServicePorts> {
    let namespace = workload.namespace.as_deref();
    workload.groups().flat_map(move |group| {
        let labels = chain(workload.pod_labels(group), workload.selector()).collect();
        let services = input.inventory.services().selecting(&[namespace, None], &labels).into_iter();
        let passing = services
            .filter(move |it| input.inventory.waypoint_of_service(it, namespace).is_some_and(|it| it.name == waypoint));
        passing.map(|it| {
            (
                it.name.clone(),
                it.ports.iter().filter_map(|port| Some((port.number, port.target(&group.pod)?))).collect(),
            )
        })
    })
}

/// Maps each Service port to the pods' port. A waypoint's policy names Service ports, so each must have one target.
fn target_ports(workload: &Workload, carried: &[ServicePorts], report: &mut Report) -> BTreeMap<u16, u16> {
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

/// Returns `grants` renumbered to the Services' ports. Every ambient caller of those Services passes the waypoint, so
/// it needs all grants except those to addresses: plaintext never reaches it.
fn grants_on_service_ports(ports: &BTreeMap<u16, u16>, grants: &[Grant]) -> Vec<Grant> {
    let renumbered = |grant: &Grant| -> Vec<Grant> {
        let Some(target) = grant.port else { return vec![grant.clone()] };
        let numbers = ports.iter().filter(|(_, behind)| **behind == target);
        numbers.map(|(&number, _)| Grant { port: Some(number), ..grant.clone() }).collect()
    };
    grants.iter().filter(|grant| !matches!(grant.caller, Caller::Addresses(_))).flat_map(renumbered).collect()
}

/// Returns the HTTPRoute that removes Kubeflow's credentials at the waypoint. Istio supports no EnvoyFilter there, and
/// a route cannot remove a single cookie, so it removes all cookies.
fn credential_removal_route(planned: &PlannedCluster, route: &Route, carried: &[ServicePorts]) -> Option<Object> {
    if !route.passes_kubeflows_gateway() {
        return None;
    }
    let target = route.ray?;
    let (service, ports) = carried.iter().find(|(name, _)| *name == route.backend.service)?;
    let port = match route.backend.port {
        ServicePort::Number(number) => number,
        ServicePort::Name(_) => ports.iter().find(|(_, behind)| target.port == Some(*behind))?.0,
    };
    let backends = json!([{"name": service, "port": port}]);
    let headers = chain(["Cookie"], route.hides_authorization.then_some("Authorization")).collect_vec();
    // Other callers than the gateway keep their headers.
    let from_gateway = json!({
        "matches": [{"headers": [{"type": "RegularExpression", "name": planned.input.installation.user_header(), "value": ".*"}]}],
        "filters": [{"type": "RequestHeaderModifier", "requestHeaderModifier": {"remove": headers}}],
        "backendRefs": backends,
    });
    let parent = json!({"group": "", "kind": "Service", "name": service, "port": port});
    let spec = json!({"parentRefs": [parent], "rules": [from_gateway, {"backendRefs": backends}]});
    let meta = route.meta.named(naming::endpoint_service(planned.workload, target.endpoint));
    Some(Object::new("gateway.networking.k8s.io/v1", "HTTPRoute", &meta, spec))
}

/// Returns the profile's owner and contributors, whom raygate must admit at the waypoint itself. Kubeflow's policies
/// for them have no `targetRefs`, except the owner's policy where Kubeflow makes the waypoint.
fn profile_members<'m>(
    &PlannedCluster { input, workload, ref protected, .. }: &PlannedCluster<'m>,
    profile_waypoint: Option<&str>,
    report: &mut Report,
) -> Vec<&'m str> {
    let (inventory, namespace) = (input.inventory, protected.meta.namespace.as_deref());
    let is_attached = profile_waypoint.is_some()
        && (input.installation.kubeflow_waypoint(None) == profile_waypoint
            || inventory.waypoint_of_namespace(namespace).is_some_and(|waypoint| {
                let attached = inventory.policies().at_waypoint(&waypoint, None, &input.installation.root_namespace);
                attached.iter().any(|policy| policy.author == Author::Kubeflow)
            }));
    let owner =
        if is_attached { None } else { namespace.and_then(|profile| inventory.policies().known_owner(profile)) };
    let is_routed = protected.grants.iter().any(|grant| grant.caller == Caller::KubeflowGateway);
    let stands_in = |grant: &Grant| {
        matches!(grant.caller, Caller::User(_) | Caller::Group(_)) && grant.role == Some(AccessRole::Run)
    };
    if owner.is_none() && !is_attached && is_routed && !protected.grants.iter().any(stands_in) {
        let message = "Kubeflow's rule for the profile's owner does not hold at the waypoint, and the input does not \
                       say who that is, so the gateway's route refuses them. Add the Profile to the input, give \
                       `users` the role `run` in access.grants, or set mesh.waypoint if Kubeflow makes a waypoint in \
                       each profile";
        report.add(Code::OwnerUnknown, &workload.subject.at(""), message);
    }
    let contributors = namespace.map(|profile| inventory.policies().contributors(profile)).unwrap_or_default();
    if is_routed { chain(owner, contributors.iter().map(String::as_str)).collect() } else { Vec::new() }
}
