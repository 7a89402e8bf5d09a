//! Admits the callers that RayJobs and RayServices bring with them: the operator, and a job's submitter.

use itertools::chain;
use serde_json::{Value, json};

use super::accounts;
use crate::config::Endpoint;
use crate::dataplane;
use crate::dataplane::network;
use crate::emit::Object;
use crate::model::{Caller, Edit, Grant, Input, Template};
use crate::ray::{AUTH_MODE, Cluster, Kind, Pod, Workload};
use crate::report::{Code, Report};

#[derive(Default)]
pub struct JobParts {
    pub edits: Vec<Edit>,
    /// The submitter's ServiceAccount, if raygate makes it.
    pub account: Option<Object>,
    /// The position of the workload whose cluster is called, and the grants to the operator and the submitter there.
    pub grants: Option<(usize, Vec<Grant>)>,
}

/// Plans the operator's and the submitter's access. `workload` runs on the cluster of `target`, and `token` is the
/// `RAY_AUTH_MODE` entry that its submitter needs in `env`.
pub fn plan(
    input: &Input,
    workload: &Workload,
    target: Option<&Workload>,
    token: Option<&Value>,
    report: &mut Report,
) -> JobParts {
    if workload.kind == Kind::Cluster && !workload.is_runtime() {
        return JobParts::default();
    }
    let cluster = target.and_then(|target| target.cluster.as_ref());
    let isolated = target.filter(|it| network::ingress(input, it).is_some());
    let is_open = !input.config.in_mesh() && isolated.is_none() && !input.config.wants_network_policy();
    let (mut parts, mut submitter) = (JobParts::default(), None);
    if let Some(job) = workload.job.as_ref().filter(|job| job.has_submitter && (!is_open || token.is_some()))
        && let template =
            (Template { workload, field: job.field.key("submitterPodTemplate"), pod: job.submitter.as_ref() })
        && let Some(edits) = complete_template(&template, cluster, report)
    {
        parts.edits = chain(edits, (dataplane::of(input, workload).enroll)(input, &template, report)).collect();
        submitter = Some(template.pod.and_then(Pod::account).unwrap_or("default").to_owned());
        if let Some(assigned) =
            input.config.in_mesh().then(|| accounts::assign(input, &template, None, "submitter", report)).flatten()
        {
            parts.edits.extend(assigned.edit);
            (parts.account, submitter) = (assigned.generated.as_ref().map(accounts::object), Some(assigned.name));
        }
        if let Some(entry) = token
            && template.pod.is_none_or(|pod| pod.env(AUTH_MODE).is_none())
        {
            parts.edits.push(Edit::Append(template.field.join("spec.containers").index(0).key("env"), entry.into()));
        }
        parts.edits.extend(isolated.and_then(|to| network::submitter_label(&template, to)));
    }
    match target.filter(|it| it.managed).zip(cluster) {
        _ if is_open => {}
        Some((target, cluster)) => {
            let submitter = submitter.map(|name| Caller::Submitter(name).on(cluster.port(Endpoint::Dashboard)));
            parts.grants =
                Some((target.position, chain(submitter, operator_grants(input, workload, cluster, report)).collect()));
        }
        None => {
            let field = workload.job.as_ref().map(|job| job.field.key("clusterSelector")).unwrap_or_default();
            let message = "this RayAccess does not manage that RayCluster, so it cannot admit the operator and the \
                           submitter to its dashboard. Render the two together, or add both to that cluster's policy";
            report.add(Code::ClusterElsewhere, &workload.at(&field), message);
        }
    }
    parts
}

fn operator_grants(input: &Input, workload: &Workload, cluster: &Cluster, report: &mut Report) -> Vec<Grant> {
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
    if serve.is_some()
        && input.installation.has_mesh()
        && !input.config.configures_mesh()
        && !cluster.head_is_headless()
    {
        let message = "the operator probes Serve on the head by pod address, which gets mTLS only through a headless \
                       Service, so the head will get no Serve traffic. Remove `serviceType`, or give `headService` \
                       `clusterIP: None`";
        report.add(Code::OperatorShutOut, &workload.at(&cluster.head.field), message);
    }
    [Some(cluster.port(Endpoint::Dashboard)), serve]
        .into_iter()
        .flatten()
        .map(|port| Caller::Operator(operator.clone()).on(port))
        .collect()
}

/// Returns the edits that complete the submitter's template. A template replaces KubeRay's default as a whole, so it
/// must repeat all that the default sets.
fn complete_template(
    Template { workload, field, pod }: &Template,
    cluster: Option<&Cluster>,
    report: &mut Report,
) -> Option<Vec<Edit>> {
    let mut edits = Vec::new();
    if pod.is_none() {
        let image = cluster.map(|cluster| &cluster.head.pod.main.image).filter(|image| !image.is_empty());
        let image =
            image.ok_or("the submitter's image is unknown, so it gets no account or sidecar. Add this template");
        let image = report.check(Code::SubmitterAtRisk, &workload.at(field), image)?;
        let resources =
            json!({"limits": {"cpu": "1", "memory": "1Gi"}, "requests": {"cpu": "500m", "memory": "200Mi"}});
        edits.push(Edit::Set(
            field.join("spec.containers"),
            json!([{"name": "ray-job-submitter", "image": image, "resources": resources}]).into(),
        ));
    }
    if pod.is_none_or(|pod| pod.spec.restart_policy.is_empty()) {
        edits.push(Edit::Set(field.join("spec.restartPolicy"), "Never".into()));
    }
    Some(edits)
}
