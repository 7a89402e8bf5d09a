//! Reports where a running cluster has fallen behind its manifests.

use itertools::Itertools;

use super::missing::Missing;
use crate::access::AuditedWorkload;
use crate::cluster::{AUTHORIZATION, Service};
use crate::config::Endpoint;
use crate::istio::{Action, Author, Protocol};
use crate::krm::annotations::MANAGED_BY;
use crate::ray::INJECT;
use crate::report::{Code, Report, shell_word};

/// The codes of the findings about a running cluster's state.
pub const OF_THE_CLUSTER: [Code; 4] =
    [Code::OutdatedPods, Code::OlderHeadService, Code::PolicyMissing, Code::ObjectMissing];

pub fn check(audited: &AuditedWorkload, missing: &mut Missing, report: &mut Report) {
    check_outdated_pods(audited, report);
    check_missing_policy(audited, missing, report);
    if let Some((service, theirs)) = older_head_service(audited).and_then(|it| Some((it, it.object.as_ref()?))) {
        let message = format!(
            "this is older than raygate's Service, so Istio takes the dashboard's port for TCP, and refuses those whom a \
             header or a path would admit. Delete it, and KubeRay makes it again: kubectl delete service --namespace {} {}",
            shell_word(audited.namespace),
            shell_word(&service.name)
        );
        report.add(Code::OlderHeadService, &theirs.subject().at("metadata.creationTimestamp"), message);
    }
}

/// Returns the kubectl command that deletes `pods`, so that KubeRay recreates them. If they include the head or are
/// more than five, the command deletes every pod of the cluster.
pub fn recreate(audited: &AuditedWorkload, pods: &[&str]) -> String {
    let has_head = audited.workload.running_pods.iter().any(|it| it.is_head && pods.contains(&&*it.name));
    let which = if has_head || pods.len() > 5 {
        format!("--selector {}", shell_word(&format!("ray.io/cluster={}", audited.workload.cluster_name())))
    } else {
        pods.iter().map(|name| shell_word(name)).join(" ")
    };
    format!("kubectl delete pods --namespace {} {which}", shell_word(audited.namespace))
}

fn check_outdated_pods(audited: &AuditedWorkload, report: &mut Report) {
    let outdated = audited.workload.running_pods.iter().filter_map(|it| Some((&*it.name, it.differs.as_ref()?)));
    let (pods, fields): (Vec<_>, Vec<_>) = outdated.unzip();
    let (Some(first), Some(field)) = (pods.first(), fields.first()) else { return };
    let who = if pods.len() == 1 {
        format!("the pod {first} lacks")
    } else {
        format!("{} pods, such as {first}, lack", pods.len())
    };
    let message = format!(
        "{who} what the template now says here, since KubeRay changes no pod that runs. This makes them again, and ends \
         their work: {}",
        recreate(audited, &pods)
    );
    report.add(Code::OutdatedPods, &audited.workload.at(field), message);
}

/// Reports a missing ALLOW policy. raygate never edits a workload for the mesh without writing that policy.
fn check_missing_policy(audited: &AuditedWorkload, missing: &mut Missing, report: &mut Report) {
    let is_read = audited.inventory.live_cluster.is_some_and(|it| !it.lacks(AUTHORIZATION, audited.namespace));
    let head = audited.head();
    if is_read
        && audited.workload.annotations.contains_key(MANAGED_BY)
        && head.in_mesh()
        && head.group.pod.labels.contains_key(INJECT)
        && !head.policies().any(|it| it.author == Author::Raygate && it.enforces(Action::Allow))
    {
        let name = missing.take_policy(audited.workload).map(|name| format!(" {name}")).unwrap_or_default();
        let message = format!(
            "raygate rendered this workload, and its AuthorizationPolicy{name} is not in the cluster. Apply raygate's \
             output again"
        );
        report.add(Code::PolicyMissing, &audited.workload.subject.at(""), message);
    }
}

/// Returns the Service that makes the dashboard's port TCP although one of raygate's Services says HTTP.
pub fn older_head_service<'s>(audited: &AuditedWorkload<'s>) -> Option<&'s Service<'s>> {
    let (head, port) = (audited.head(), audited.cluster.port(Endpoint::Dashboard));
    let says = |service: &Service, protocol| {
        service.ports.iter().any(|it| it.target(&head.group.pod) == Some(port) && it.protocol == protocol)
    };
    let is_ours = |it: &&&Service| it.object.as_ref().is_some_and(crate::k8s::Object::claims_to_be_generated);
    let has_http = head.services.iter().filter(is_ours).any(|it| says(it, Protocol::Http));
    let oldest = head
        .services
        .iter()
        .copied()
        .find(|it| says(it, Protocol::Tcp) && it.object.as_ref().is_some_and(|it| it.created().is_some()));
    if has_http && head.has_sidecar() && head.protocol(port) == Protocol::Tcp { oldest } else { None }
}
