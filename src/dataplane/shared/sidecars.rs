//! Plans what the modes with sidecars share: injection, the policies, and mTLS for headless Services.

use std::collections::BTreeSet;

use itertools::{Itertools, chain};
use serde_json::json;

use super::{PlannedCluster, UseWaypoint, network};
use crate::cluster::NamespaceMode;
use crate::cluster::waypoints::NO_WAYPOINT;
use crate::config::Version;
use crate::dataplane::ClusterOutput;
use crate::emit::admission::{equals, harmless};
use crate::emit::envoy_filter::{self, Removal};
use crate::emit::network_policy::Proxied;
use crate::emit::{Attachment, Authorization, Object, istio_api, service};
use crate::k8s::istio::DestinationRule;
use crate::k8s::{self, Typed, in_cluster, may_share};
use crate::krm::Field;
use crate::model::{AppProtocol, Edit, Export, Input, Route, Service, Template, naming};
use crate::ray::{BYPASSES, Group, INJECT, KUBEFLOW_KUBERAY, LATEST_KUBERAY, Pod, Role, Workload};
use crate::report::{Code, Report};
use crate::yaml::truth;

const NATIVE: &str = "sidecar.istio.io/nativeSidecar";

/// Asks for a native sidecar, which starts before init containers and ends with the pod. `hang` is the finding to
/// report if the pods may get a classic sidecar instead.
fn inject(input: &Input, template: &Template, hang: Option<(Code, &str)>, report: &mut Report) -> Vec<Edit> {
    let field = template.field.join("metadata.annotations").key(NATIVE);
    let (own, is_old) =
        (template.pod.and_then(|pod| pod.annotations.get(NATIVE)), input.installation.istio < Version(1, 24, 0));
    if let Some((code, hang)) = hang {
        if is_old {
            let fix =
                "A pod cannot ask for a native sidecar before Istio 1.24: set ENABLE_NATIVE_SIDECARS=true on istiod";
            report.add(code, &template.workload.at(&template.field), format!("{hang}. {fix}"));
        } else if own.is_some_and(|value| truth(value) != Some(true)) {
            report.add(code, &template.workload.at(&field), format!("{hang}. Remove this annotation"));
        }
    }
    chain(template.default_label(INJECT, "true"), (own.is_none() && !is_old).then(|| Edit::Set(field, "true".into())))
        .collect()
}

/// Returns the edits that give a job's submitter a sidecar, and reports a submitter that refuses one.
pub fn enroll(input: &Input, submitter: &Template, report: &mut Report) -> Vec<Edit> {
    if let Some(field) = submitter.pod.and_then(Pod::refuses_sidecar) {
        let message = "without a sidecar the submitter has no identity, and the policy refuses it. Remove this";
        report.add(Code::SubmitterAtRisk, &submitter.workload.at(&field), message);
        return Vec::new();
    }
    // KubeRay ends a RayJob only when the submitter's Job ends.
    let hang = "a classic sidecar never exits, so the submitter's Job, and the RayJob, never finish, unless it has \
                `submissionMode: HTTPMode`";
    if input.config.configures_mesh() {
        inject(input, submitter, Some((Code::SubmitterAtRisk, hang)), report)
    } else {
        Vec::new()
    }
}

/// Returns the edits that ask for a sidecar in each group that does not refuse one.
pub fn inject_groups(
    &PlannedCluster { input, workload, cluster, .. }: &PlannedCluster,
    report: &mut Report,
) -> Vec<Edit> {
    let is_annotated = workload.annotations.get("ray.io/ft-enabled").is_some_and(|on| truth(on) == Some(true));
    let has_redis = is_annotated || cluster.spec.gcs_fault_tolerance_options.is_some();
    let edits = |group: &Group| {
        let hang = if group.is_head {
            has_redis.then_some("a classic sidecar never exits, so the Redis cleanup Job never ends")
        } else {
            // Kubeflow switches off the init container `wait-gcs-ready`.
            (!input.on_kubeflow()).then_some("KubeRay's wait-gcs-ready init container hangs before a classic sidecar")
        };
        inject(input, &Template::of(workload, group), Some(Code::ClassicSidecar).zip(hang), report)
    };
    workload.groups().filter(|group| group.pod.refuses_sidecar().is_none()).flat_map(edits).collect()
}

/// Returns the fields of a group that could keep out or bypass its sidecar, each with CEL for a safe `value`.
pub fn admission() -> Vec<(Field, String)> {
    let (labels, annotations) = (Field::new("template.metadata.labels"), Field::new("template.metadata.annotations"));
    let injected = [&labels, &annotations].map(|map| (map.key(INJECT), equals("true")));
    chain(injected, BYPASSES.map(|(key, how)| (annotations.key(key), harmless(how).into()))).collect()
}

/// What a mode with sidecars has decided on.
pub struct Sidecars {
    pub edits: Vec<Edit>,
    pub services: Vec<Service>,
    pub proxied: Proxied,
    /// Ray's ports that the sidecar does not read as HTTP.
    pub tcp: BTreeSet<u16>,
    /// The objects that give mTLS beyond the Services' ports.
    pub peers: Vec<Object>,
}

impl Sidecars {
    /// Returns the cluster's edits and objects, with the policies, Services and DestinationRules that both modes need.
    /// Reports a Namespace that keeps sidecars out.
    pub fn parts(mut self, planned: &PlannedCluster, report: &mut Report) -> ClusterOutput {
        let &PlannedCluster { input, workload, ref protected, .. } = planned;
        planned.report_conflict(NamespaceMode::ambient_alone, "Set mesh.mode: ambient, or remove this label", report);
        if !workload.is_external()
            && let Some(place) = input.inventory.injection_disabled(workload)
        {
            let message = format!(
                "with this, Istio gives no pod of {} a sidecar, so no policy would guard it. Use a namespace that has \
                 the label istio-injection=enabled, or no such label",
                workload.subject
            );
            report.add(Code::InjectionDisabled, &place, message);
        }
        let mut rules = Vec::new();
        if input.config.configures_mesh() {
            if !workload.is_external() {
                self.services.extend(address_services(planned));
                rules = destination_rules(planned, &self.services, report);
            }
            // Callers check the server's identity against this list. The list that istiod derives from the endpoints
            // can be out of date after a pod with another account starts.
            let accounts = protected.own_accounts().join(",");
            for service in &mut self.services {
                service.annotations.set("alpha.istio.io/kubernetes-serviceaccounts", &accounts);
            }
        }
        // The Services opt out of the Namespace's waypoint, through which every caller would arrive as an account of
        // this namespace.
        if input.inventory.waypoint_of_namespace(workload.namespace.as_deref()).is_some() {
            let none = UseWaypoint { name: NO_WAYPOINT, ports: BTreeSet::new() };
            self.services.iter_mut().filter(|it| it.headless.is_none()).for_each(|it| drop(none.label_own(it)));
            self.edits.extend(none.label_kuberay_services(planned, report).0);
        }
        let objects = chain!(
            network::policy(planned, protected, self.proxied, report),
            Authorization { input, protected, on: Attachment::Pods }
                .of_requests(&[], planned.open_paths(self.tcp).as_ref()),
            self.services.iter().map(service::emit),
            rules,
            self.peers,
            header_filter(planned),
        );
        ClusterOutput { edits: self.edits, objects: objects.collect() }
    }
}

/// Returns the Services through which callers of other namespaces get mTLS when they call a pod's address.
///
/// A sidecar gives such a call to the oldest headless Service that lists the address and the port as TCP. KubeRay's
/// head Service does, but where its name is random no DestinationRule can name it. raygate's Service is older, and
/// takes the call.
fn address_services(planned: &PlannedCluster) -> impl Iterator<Item = Service> {
    let service = |role, wanted: fn(Role) -> bool| {
        let ports = planned.ports.iter().filter(|(_, role)| wanted(**role));
        planned.headless(
            role,
            Export::Everywhere,
            ports.map(|(&number, role)| (number, (role.name(), AppProtocol::Tcp))),
        )
    };
    let is_endpoint = |role| matches!(role, Role::Dashboard | Role::Client | Role::Serve);
    let head = (!planned.workload.names_its_cluster())
        .then(|| Service { selector: planned.workload.head_selector(), ..service("head", is_endpoint) });
    chain(head, planned.input.has_scrapers(planned.workload).then(|| service("metrics", Role::is_metrics)))
}

/// Returns DestinationRules that fix mTLS for the headless Services. Without one, Istio infers mTLS for a whole Service
/// from the endpoints that it has at that moment, and may not look again.
fn destination_rules(
    &PlannedCluster { input, workload, routes, .. }: &PlannedCluster,
    ours: &[Service],
    report: &mut Report,
) -> Vec<Object> {
    // A pod without a sidecar could not answer mTLS.
    if workload.groups().any(|group| group.pod.refuses_sidecar().is_some()) {
        return Vec::new();
    }
    let versions = input.installation.kuberay.map_or(vec![KUBEFLOW_KUBERAY, LATEST_KUBERAY], |version| vec![version]);
    let heads = versions.into_iter().filter_map(|version| workload.head_service(version));
    let hosts = chain!(
        ours.iter().filter(|it| it.headless.is_some()).map(|it| it.meta.name.clone()),
        routes.iter().filter(|it| it.backend.headless).map(|it| it.backend.service.clone()),
        heads.filter(|it| it.headless && workload.names_its_cluster()).map(|it| it.name),
    );
    // A host without dots resolves in the rule's own namespace.
    let rule = |host| {
        let meta = naming::object(workload, "ray").named(format!("{host}-mtls"));
        let spec = json!({"host": host, "trafficPolicy": {"tls": {"mode": "ISTIO_MUTUAL"}}});
        Object::new(&istio_api(input, "networking"), "DestinationRule", &meta, spec)
    };
    hosts.sorted().dedup().filter(|host| !has_own_rule(input, workload, host, report)).map(rule).collect()
}

/// Returns the user's DestinationRule for `host`. Istio uses only one rule's traffic policy, so raygate then adds none.
pub fn own_rule<'a>(input: &Input<'a>, workload: &Workload, host: &str) -> Option<Typed<'a, DestinationRule>> {
    let namespace = workload.namespace.as_deref();
    let near = input.inventory.objects.of::<DestinationRule>().filter(|rule| may_share(rule.namespace(), namespace));
    near.filter_map(k8s::Object::typed::<DestinationRule>).find(|rule| {
        in_cluster(&rule.host).is_some_and(|(there, name)| name == host && may_share(there, namespace))
            && rule.workload_selector.is_none()
            && rule.traffic_policy.is_some()
    })
}

/// Whether the user has a DestinationRule for `host`. Reports one that does not ask for mTLS.
fn has_own_rule(input: &Input, workload: &Workload, host: &str, report: &mut Report) -> bool {
    let own = own_rule(input, workload, host);
    if let Some(rule) = own.filter(|rule| !rule.is_mutual()) {
        let message = format!(
            "{host} is headless, so its callers may send plaintext, which the policy refuses. Set this to ISTIO_MUTUAL"
        );
        report.add(Code::PlaintextCalls, &rule.object.place("spec.trafficPolicy.tls.mode"), message);
    }
    own.is_some()
}

/// Returns the EnvoyFilter that removes the credentials which the routes' gateways leave in a request.
fn header_filter(&PlannedCluster { input, workload, routes, .. }: &PlannedCluster) -> Option<Object> {
    let removal = |route: &&Route| {
        let removal = if route.passes_kubeflows_gateway() {
            Removal::KubeflowLogin { authorization: route.hides_authorization }
        } else {
            route.leaves_authorization().then_some(Removal::Authorization)?
        };
        Some(((route.ray?.port?, removal), route.leads_to_serve()))
    };
    let (removals, serves): (BTreeSet<_>, Vec<_>) = routes.iter().filter_map(removal).unzip();
    let selector = if serves.contains(&true) { workload.selector() } else { workload.head_selector() };
    (!removals.is_empty()).then(|| envoy_filter::emit(input, &naming::object(workload, "ray"), &selector, &removals))
}
