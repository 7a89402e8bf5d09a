//! Reports settings of a workload that fail under KubeRay or Serve, whatever the routes and the mesh are.

use crate::access::AuditedWorkload;
use crate::config::{Endpoint, Version};
use crate::ray::{Cluster, Kind, NetworkPolicy, Role, Workload};
use crate::report::{Code, Report};

pub fn check(audited: &AuditedWorkload, report: &mut Report) {
    let &AuditedWorkload { workload, cluster, .. } = audited;
    if workload.kind == Kind::Service {
        check_serve_ports(workload, cluster, report);
    }
    if workload.kind != Kind::Cluster {
        check_dashboard_port(workload, cluster, report);
    }
    if audited.installation.may_have_kuberay(Version(1, 7, 0)) {
        check_head_egress(workload, cluster, report);
        check_policy_may_be_dropped(audited, report);
    }
}

/// Reports container ports that differ from the port on which `serveConfigV2` makes Serve listen.
fn check_serve_ports(workload: &Workload, cluster: &Cluster, report: &mut Report) {
    let Some(listening) = workload.serve.http_port() else { return };
    if listening != 8000 && cluster.head.pod.named_port("serve").is_none() {
        let message = format!(
            "Serve listens on {listening}, but KubeRay's Services and probes use 8000 unless a container port says \
             otherwise. Declare {{name: serve, containerPort: {listening}}} in each group, and on the head also \
             gcs-server, dashboard and client"
        );
        report.add(Code::ServePortMoved, &workload.at(&cluster.head.pod.main_field().key("ports")), message);
    }
    let declared = workload.groups().flat_map(|group| &group.ports).filter(|port| port.role == Role::Serve);
    for (number, field) in declared.filter_map(|port| Some((port.number, port.field.as_ref()?))) {
        if number != listening {
            let message = format!(
                "Services, routes and probes lead to this port, {number}, but Serve listens on {listening}. Make it \
                 equal to http_options.port of serveConfigV2"
            );
            report.add(Code::ServePortMoved, &workload.at(field), message);
        }
    }
}

/// Reports a head Service whose port `dashboard`, which the operator calls, does not lead to Ray's dashboard.
fn check_dashboard_port(workload: &Workload, cluster: &Cluster, report: &mut Report) {
    let listening = cluster.port(Endpoint::Dashboard);
    let called = cluster.head_ports().into_iter().find(|(name, ..)| name == "dashboard").map(|(.., target)| target);
    if called != Some(listening) {
        let message = format!(
            "the operator calls the port named `dashboard`, but Ray's dashboard listens on {listening}. Declare \
             {{name: dashboard, containerPort: {listening}}} here"
        );
        report.add(Code::OperatorShutOut, &workload.at(&cluster.head.pod.main_field().key("ports")), message);
    }
}

/// Reports a `networkPolicy` that cuts the head off from the API server or Redis. Only the user knows their addresses.
fn check_head_egress(workload: &Workload, cluster: &Cluster, report: &mut Report) {
    let spec = &cluster.spec;
    let needs = [
        spec.enable_in_tree_autoscaling.then_some("the API server, which the autoscaler calls"),
        spec.gcs_fault_tolerance_options.as_ref().map(|_| "Redis"),
    ];
    let needs: Vec<_> = needs.into_iter().flatten().collect();
    if !needs.is_empty()
        && spec.network_policy.iter().any(|policy| policy.denies_egress() && policy.head.egress_rules.is_empty())
    {
        let message = format!("this cuts the head off from {}. Add rules to `head.egressRules`", needs.join(", and "));
        report.add(Code::EgressBlocked, &workload.at(&cluster.field.key("networkPolicy")), message);
    }
}

/// Reports a `networkPolicy` that an older KubeRay may drop.
/// The audit ignores such a policy, so no other check says whom it refuses.
fn check_policy_may_be_dropped(
    audited @ AuditedWorkload { workload, cluster, .. }: &AuditedWorkload,
    report: &mut Report,
) {
    let is_alone = audited.head().ingress.is_none() && !cluster.head.pod.spec.host_network;
    if is_alone && cluster.spec.network_policy.as_deref().is_some_and(NetworkPolicy::denies_ingress) {
        let message = "KubeRay before 1.7, such as Kubeflow's 1.3.2, drops this. A later one then shuts out every gateway, \
                       controller and scraper that no rule admits. Set spec.kuberayVersion";
        report.add(Code::KubeRayVersion, &workload.at(&cluster.field.key("networkPolicy")), message);
    }
}
