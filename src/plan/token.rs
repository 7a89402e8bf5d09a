//! Ray's token authentication, for the processes that call a head besides its users.

use serde_json::json;

use super::{Edit, Input, Plan};
use crate::config::{Config, Version};
use crate::krm::{Code, Field, Report};
use crate::ray::{AUTH_MODE, Cluster, Kind, Token, Workload};

pub fn plan(input: &Input, plan: &mut Plan, report: &mut Report) {
    let targets = input.targets();
    for (index, workload) in input.managed() {
        let Some(cluster) = targets[index].and_then(|index| input.workloads[index].cluster.as_ref()) else {
            continue;
        };
        report_missing_token(input.config, workload, cluster, report);
        if input.installation.has_mesh() && workload.cluster.is_some() {
            let workers = cluster.workers.iter().filter(|group| group.pod.env(AUTH_MODE).is_none());
            let autoscaler = cluster.spec.enable_in_tree_autoscaling && !cluster.autoscaler_has(AUTH_MODE);
            let containers = workers.map(|group| group.pod.main_field());
            let containers = containers.chain(autoscaler.then(|| cluster.field.key("autoscalerOptions")));
            plan.edits[index].extend(containers.filter_map(|container| pass_mode(cluster, &container)));
        }
    }
}

/// Gives `container` the head's mode where that switches the token off, since a Ray that has it on by default would
/// look for a token and stop.
pub fn pass_mode(cluster: &Cluster, container: &Field) -> Option<Edit> {
    let mode = &cluster.head.pod.env(AUTH_MODE).filter(|mode| mode.value.eq_ignore_ascii_case("disabled"))?.value;
    Some(Edit::Append(container.key("env"), json!({"name": AUTH_MODE, "value": mode}).into()))
}

fn report_missing_token(config: &Config, workload: &Workload, cluster: &Cluster, report: &mut Report) {
    let handed_out = cluster.has_auth_options() && config.kuberay.is_none_or(|version| version >= Version(1, 5, 1));
    if cluster.token() != Token::ByEnvironment || handed_out {
        return;
    }
    let own_token = ["RAY_AUTH_TOKEN", "RAY_AUTH_TOKEN_PATH"].iter().any(|name| cluster.autoscaler_has(name))
        || !cluster.spec.autoscaler_options.env_from.is_empty();
    let caller = match workload.kind {
        Kind::Cluster if cluster.spec.enable_in_tree_autoscaling && !own_token => "autoscaler",
        Kind::Cluster => return,
        _ => "operator",
    };
    let message = format!(
        "the head has {AUTH_MODE}=token in `env`, but KubeRay gives the {caller} a token only under authOptions, so \
         Ray would refuse it. Give the cluster `authOptions: {{mode: token}}` instead, which takes KubeRay 1.5.1"
    );
    let field = workload.cluster.as_ref().map_or(Field::new("spec"), |own| own.head.pod.main_field().key("env"));
    report.add(Code::TokenNotShared, &workload.subject.field(&field), message);
}
