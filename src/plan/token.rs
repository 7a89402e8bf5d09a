//! Decides whether Ray's token authentication is on, and gives every process of a cluster the same `RAY_AUTH_MODE`.

use itertools::Itertools;

use serde_json::{Value, json};

use crate::config::Version;
use crate::dataplane;
use crate::krm::Field;
use crate::model::{Edit, Input};
use crate::ray::{AUTH_MODE, Cluster, HAS_AUTH_OPTIONS, Kind, TOKEN_FOLDER, TokenAuth, Workload};
use crate::report::{Code, Report};

const TOKEN_VARIABLES: [&str; 2] = ["RAY_AUTH_TOKEN", "RAY_AUTH_TOKEN_PATH"];

/// From this release KubeRay writes `disabled` into each `env` that has no mode, over what `envFrom` says.
const KUBERAY_WRITES_AUTH_MODE: Version = Version(1, 8, 0);

/// Returns, for each workload, the `RAY_AUTH_MODE` entry that its cluster's processes get, its submitter included.
pub fn modes(input: &Input, targets: &[Option<&Workload>], report: &mut Report) -> Vec<Option<Value>> {
    let own = input.workloads.iter().map(|workload| mode(input, workload, report)).collect_vec();
    let modes = targets.iter().map(|&target| own[target?.position].clone()).collect_vec();
    for workload in input.managed() {
        let Some(cluster) = targets[workload.position].and_then(|it| it.cluster.as_ref()) else { continue };
        report_missing_token(input, workload, cluster, report);
        report_token_by_env_from(input, workload, report);
        if let Some(mode) = &modes[workload.position] {
            report_submitter_in_head(input, workload, cluster, mode, report);
        }
    }
    modes
}

/// Returns the edits that add the entry `mode` to the `env` of each node and autoscaler that lacks one.
pub fn edits(workload: &Workload, mode: Option<&Value>) -> impl Iterator<Item = Edit> {
    let nodes =
        workload.groups().filter(|group| group.pod.env(AUTH_MODE).is_none()).map(|group| group.pod.main_field());
    let scaled =
        workload.cluster.iter().filter(|it| it.spec.enable_in_tree_autoscaling && !it.autoscaler_has(AUTH_MODE));
    nodes
        .chain(scaled.map(|it| it.field.key("autoscalerOptions")))
        .filter_map(move |it| Some(Edit::Append(it.key("env"), mode?.into())))
}

/// Returns the head's own `RAY_AUTH_MODE` entry or, for a Ray that may not start without one, the entry that switches
/// the token off. Where switching it off may be unsafe, returns `None` and may ask the user to decide.
fn mode(input: &Input, workload: &Workload, report: &mut Report) -> Option<Value> {
    let cluster = workload.cluster.as_ref()?;
    let elsewhere = if workload.managed { input.inventory.sent_elsewhere(workload) } else { None };
    if let Some(field) = &elsewhere
        && !input.inventory.has_token(workload)
    {
        let message = "MultiKueue copies this workload alone to another cluster, where no policy guards it, and it has \
                       no token. Give it `authOptions: {mode: token}`, or apply the generated objects in each worker cluster too";
        report.add(Code::SentElsewhere, &workload.at(field), message);
    }
    if let Some(own) = cluster.head.pod.env(AUTH_MODE) {
        return Some(match &own.value_from {
            Some(source) => json!({"name": AUTH_MODE, "valueFrom": source}),
            None => json!({"name": AUTH_MODE, "value": own.value}),
        });
    }
    let (kuberay, demanded) = (input.installation.kuberay, cluster.demands_token());
    let by_options = cluster.auth_options_say("token");

    if !workload.managed || workload.is_external() || demanded == Some(false) || kuberay_provides_token(input, cluster)
    {
        return None;
    }
    let disabled = json!({"name": AUTH_MODE, "value": "disabled"});
    if cluster.auth_options_say("disabled") {
        return Some(disabled);
    }
    let (field, reason) = match cluster.sign_of_token() {
        _ if by_options => (cluster.field.key("authOptions"), "KubeRay before 1.5.1 drops this field"),
        Some(field) => (field, "this may hold a token, so raygate does not switch it off"),
        None if elsewhere.is_some() => (
            elsewhere?,
            "MultiKueue runs this in another cluster, without its policy, so raygate does not switch it off",
        ),
        None if workload
            .groups()
            .all(|group| (dataplane::of(input, workload).guards_every_port)(input, workload, group)) =>
        {
            return Some(disabled);
        }
        None if workload.is_runtime() || kuberay >= Some(KUBERAY_WRITES_AUTH_MODE) => return None,
        None => (
            cluster.head.pod.main_field().key("env"),
            "no policy of a mesh guards every port here, so raygate does not switch it off",
        ),
    };
    let (code, doubt) = match demanded {
        Some(_) => (Code::TokenUndecided, ""),
        None => (
            Code::RayVersionUnknown,
            " The manifest does not show which Ray this is: an older one needs only `rayVersion`.",
        ),
    };
    let message = format!(
        "from 2.61 Ray starts only with a token or when told to do without, and {reason}.{doubt} To have a token, give \
         the cluster `authOptions: {{mode: token}}` (KubeRay 1.5.1), or put {AUTH_MODE}=token in the head's `env` beside \
         a token of your own. To do without, put {AUTH_MODE}=disabled there"
    );
    report.add(code, &workload.at(&field), message);
    None
}

/// Whether KubeRay makes a token, and gives it to every process of the cluster.
fn kuberay_provides_token(input: &Input, cluster: &Cluster) -> bool {
    cluster.auth_options_say("token") && input.installation.may_have_kuberay(HAS_AUTH_OPTIONS)
}

/// Reports a `SidecarMode` submitter that lacks the mode. No field of a RayJob reaches that container's `env`.
fn report_submitter_in_head(input: &Input, workload: &Workload, cluster: &Cluster, mode: &Value, report: &mut Report) {
    let Some(job) = workload.job.as_ref().filter(|job| job.submits_from_head) else { return };
    let is_off = mode["value"].as_str().is_some_and(|value| value.eq_ignore_ascii_case("disabled"));
    if is_off && cluster.demands_token() != Some(false) && input.installation.kuberay < Some(KUBERAY_WRITES_AUTH_MODE) {
        let message = format!(
            "before 1.8 KubeRay gives the submitter of SidecarMode no {AUTH_MODE}, so from Ray 2.61 it looks for a token \
             and fails. Use K8sJobMode or HTTPMode, or set spec.kuberayVersion if it is 1.8 or later"
        );
        report.add(Code::SubmitterAtRisk, &workload.at(&job.field.key("submissionMode")), message);
    }
}

/// Reports workers that may get the token only by `envFrom`, which KubeRay does not copy to their init container.
/// Kubeflow's operator adds no init container.
fn report_token_by_env_from(input: &Input, workload: &Workload, report: &mut Report) {
    let clusters = workload.cluster.iter().filter(|it| it.token() == TokenAuth::ByEnvironment && !input.on_kubeflow());
    for pod in clusters.flat_map(|cluster| &cluster.workers).map(|group| &group.pod) {
        let has_token = TOKEN_VARIABLES.iter().any(|name| pod.env(name).is_some())
            || pod.main.volume_mounts.iter().any(|mount| mount.mount_path.contains(TOKEN_FOLDER));
        if !has_token && !pod.main.env_from.is_empty() {
            let message = "KubeRay's init container wait-gcs-ready does not get these variables, so it waits for ever for \
                           want of the token. Put RAY_AUTH_TOKEN in `env`, with `valueFrom`";
            report.add(Code::InitLacksToken, &workload.at(&pod.main_field().key("envFrom")), message);
        }
    }
}

/// Reports a token that is set only in `env`, which KubeRay gives neither to the operator nor to the autoscaler.
fn report_missing_token(input: &Input, workload: &Workload, cluster: &Cluster, report: &mut Report) {
    if cluster.token() != TokenAuth::ByEnvironment || kuberay_provides_token(input, cluster) {
        return;
    }
    let own_token = TOKEN_VARIABLES.iter().any(|name| cluster.autoscaler_has(name))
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
    report.add(Code::TokenNotShared, &workload.at(&field), message);
}
