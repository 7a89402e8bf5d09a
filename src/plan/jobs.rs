//! The callers that RayJobs and RayServices bring with them: the operator, and a job's submitter.

use serde_json::json;

use super::accounts::{self, Fallback};
use super::{Caller, Edit, Grant, Input, Plan, ambient, naming, network, sidecar};
use crate::config::{Endpoint, Ports};
use crate::json::Json;
use crate::ray::{AUTH_MODE, Cluster, Job, Kind, Pod, Workload};
use crate::report::{Code, Report};

/// `modes` has the entry for Ray's token that each workload's submitter needs.
pub fn plan(input: &Input, modes: &[Option<Json>], grants: &mut [Vec<Grant>], plan: &mut Plan, report: &mut Report) {
    let targets = input.targets();
    for (index, workload) in
        input.managed().filter(|(_, workload)| workload.kind != Kind::Cluster || workload.is_runtime())
    {
        let target = targets[index];
        let cluster = target.and_then(|target| input.workloads[target].cluster.as_ref());
        let fenced = target.map(|target| &input.workloads[target]).filter(|one| network::ingress(input, one).is_some());
        let is_open = !input.installation.has_mesh() && fenced.is_none() && !input.config.wants_network_policy();
        let submitter = workload.job.as_ref().filter(|job| job.has_submitter && (!is_open || modes[index].is_some()));
        let account = submitter.and_then(|job| {
            let account = equip_submitter(input, index, workload, job, cluster, plan, report)?;
            let template = job.field.key("submitterPodTemplate");
            let (pod, edits) = (job.submitter.as_ref(), &mut plan.edits[index]);
            if let Some(mode) = modes[index].as_ref().filter(|_| pod.is_none_or(|pod| pod.env(AUTH_MODE).is_none())) {
                edits.push(Edit::Append(template.join("spec.containers").index(0).key("env"), mode.clone()));
            }
            edits.extend(fenced.and_then(|to| network::submitter_label(pod, &template, to)));
            Some(account)
        });
        if is_open {
            continue;
        }

        let Some((target, cluster)) = target.filter(|&target| input.workloads[target].managed).zip(cluster) else {
            let field = workload.job.as_ref().map(|job| job.field.key("clusterSelector")).unwrap_or_default();
            let message = "this RayAccess does not manage that RayCluster, so it cannot admit the operator and the \
                           submitter to its dashboard. Render the two together, or add both to that cluster's policy";
            report.add(Code::ClusterElsewhere, &workload.subject.field(&field), message);
            continue;
        };
        let dashboard = called_dashboard_port(&input.workloads[target], cluster, report);
        grants[target].extend(account.map(|account| Caller::Submitter(account).on(dashboard)));
        grants[target].extend(operator(input, workload, cluster, dashboard, report));
    }
}

/// The operator and the submitter call the head Service's port named `dashboard`.
fn called_dashboard_port(workload: &Workload, cluster: &Cluster, report: &mut Report) -> u16 {
    let listening = cluster.port(Endpoint::Dashboard);
    let called = cluster.head_ports().into_iter().find(|(name, ..)| name == "dashboard").map(|(.., target)| target);
    if called != Some(listening) {
        let message = format!(
            "the operator calls the port named `dashboard`, but Ray's dashboard listens on {listening}. Declare \
             {{name: dashboard, containerPort: {listening}}} here"
        );
        report.add(
            Code::OperatorShutOut,
            &workload.subject.field(&cluster.head.pod.main_field().key("ports")),
            message,
        );
    }
    listening
}

fn operator(input: &Input, workload: &Workload, cluster: &Cluster, dashboard: u16, report: &mut Report) -> Vec<Grant> {
    let Some(operator) = &input.installation.operator else {
        let message = "the policy shuts out the KubeRay operator, which RayJobs and RayServices need. Set this field \
                       to its NAMESPACE/ACCOUNT";
        network::report_shut_out(
            input.config,
            Code::OperatorShutOut,
            &input.config.at("access.operator"),
            message,
            report,
        );
        return Vec::new();
    };
    let serve = (workload.kind == Kind::Service || workload.is_runtime()).then(|| cluster.port(Endpoint::Serve));
    if serve.is_some() && input.installation.has_mesh() && !input.config.plumbs_mesh() && !cluster.head_is_headless() {
        let message = "the operator probes Serve on the head by pod address, which gets mTLS only through a headless \
                       Service, so the head will get no Serve traffic. Remove `serviceType`, or give `headService` \
                       `clusterIP: None`";
        report.add(Code::OperatorShutOut, &workload.subject.field(&cluster.head.field), message);
    }
    [Some(dashboard), serve].into_iter().flatten().map(|port| Caller::Operator(operator.clone()).on(port)).collect()
}

/// Gives the submitter a template and, in a mesh, its account and its place there. Returns the account.
fn equip_submitter(
    input: &Input,
    index: usize,
    workload: &Workload,
    job: &Job,
    cluster: Option<&Cluster>,
    plan: &mut Plan,
    report: &mut Report,
) -> Option<String> {
    let template = job.field.key("submitterPodTemplate");
    let pod = job.submitter.as_ref();
    let at_risk = |field, message: &str, report: &mut Report| {
        report.add(Code::SubmitterAtRisk, &workload.subject.field(field), message);
    };
    let edits = &mut plan.edits[index];

    if pod.is_none() {
        // A template replaces KubeRay's default whole, so it must say all that the default says.
        let Some(image) = cluster.map(|cluster| &cluster.head.pod.main.image).filter(|image| !image.is_empty()) else {
            at_risk(
                &template,
                "the submitter's image is unknown, so it gets no account or sidecar. Add this template",
                report,
            );
            return None;
        };
        let resources =
            json!({"limits": {"cpu": "1", "memory": "1Gi"}, "requests": {"cpu": "500m", "memory": "200Mi"}});
        let container = json!({"name": "ray-job-submitter", "image": image, "resources": resources});
        edits.push(Edit::Set(template.join("spec.containers"), json!([container]).into()));
    }
    if pod.is_none_or(|pod| pod.spec.restart_policy.is_empty()) {
        edits.push(Edit::Set(template.join("spec.restartPolicy"), "Never".into()));
    }

    if !input.installation.has_mesh() {
        return Some(pod.and_then(Pod::account).unwrap_or("default").into());
    }
    if input.config.is_ambient() {
        ambient::enroll(workload, pod, &template, edits, report);
    } else if let Some(field) = pod.and_then(Pod::refuses_sidecar) {
        at_risk(
            &field,
            "without a sidecar the submitter has no identity, and the policy refuses it. Remove this",
            report,
        );
    } else if input.config.plumbs_mesh() {
        edits.extend(sidecar::label(pod, &template));
        if let Some((field, fix)) = sidecar::native(input.config, pod, &template, edits) {
            // KubeRay ends a RayJob only when the submitter's Job ends.
            let message = format!(
                "a classic sidecar never exits, so the submitter's Job, and the RayJob, never finish. {fix}, or use \
                 `submissionMode: HTTPMode`"
            );
            at_risk(&field, &message, report);
        }
    }
    if let Some((pod, cluster)) = pod.zip(cluster).filter(|_| input.has_sidecars()) {
        sidecar::report_plaintext_calls(workload, pod, &Ports::from_iter([cluster.port(Endpoint::Dashboard)]), report);
    }
    let mut fallback = Fallback::new(input, naming::account(index, workload, "submitter"));
    accounts::assign(pod, &template, workload, &mut fallback, plan, report)
}
