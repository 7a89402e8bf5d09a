//! Which account each pod runs as. A cluster's own accounts are always admitted to it.

use super::{Edit, Input, Meta, Plan, naming};
use crate::config::names;
use crate::krm::{Field, annotations};
use crate::ray::{Group, Pod, Workload, shortened};
use crate::report::{Code, Report};

/// The account of each group.
pub fn plan(input: &Input, index: usize, workload: &Workload, plan: &mut Plan, report: &mut Report) -> Vec<String> {
    let Some(cluster) = &workload.cluster else { return Vec::new() };
    if workload.is_external() {
        return external(input, workload, report).into_iter().collect();
    }
    let mut fallback = Fallback::new(input, naming::account(index, workload, "ray"));
    let mut accounts = Vec::new();
    for group in workload.groups() {
        let renamed = group.is_head && cluster.spec.enable_in_tree_autoscaling;
        let mut prepared = prepared_account(input, index, workload, group, report);
        let fallback = prepared.as_mut().unwrap_or(&mut fallback);
        let account = assign(Some(&group.pod), &group.pod.field, workload, fallback, plan, report);
        accounts.extend(account.map(|name| if renamed { shortened(&name) } else { name }));
    }
    report_missing_profile(input, workload, &accounts, report);
    accounts
}

/// An account of the input that the pods of `group` would get without naming it, and that may carry a cloud role.
///
/// An autoscaling head keeps the one that has its cluster's name. No pod keeps `default`, since the policy would then
/// admit every other pod of the namespace that names no account.
fn prepared_account(
    input: &Input,
    index: usize,
    workload: &Workload,
    group: &Group,
    report: &mut Report,
) -> Option<Fallback> {
    let name = group.pod.account().is_none().then(|| workload.account(group))?;
    let account = input.inventory.objects.find("", "ServiceAccount", workload.namespace.as_deref(), &name)?;
    let configured = input.config.spec.access.service_account_name.as_deref();
    if name != "default" && configured.is_none() {
        let meta = Meta { name, namespace: workload.namespace.clone(), workload: Some(index) };
        return Some(Fallback { meta, to_generate: false });
    }
    let has_annotations = annotations::all(account.value).any(|(key, _)| !annotations::is_tracking(key));
    if configured != Some(&name) && (has_annotations || account.value["imagePullSecrets"].is_array()) {
        let message = format!(
            "these pods no longer run as {name}, so they lose the role or the pull secrets of that account. Name an \
             account here that has them"
        );
        let field = group.pod.field.join("spec.serviceAccountName");
        report.add(Code::AccountReplaced, &workload.subject.field(&field), message);
    }
    None
}

/// Only a profile has the editor's account, and no pod can be created under one that is missing.
fn report_missing_profile(input: &Input, workload: &Workload, accounts: &[String], report: &mut Report) {
    let Some((editor, namespace)) = input.installation.profile_account().zip(workload.namespace.as_deref()) else {
        return;
    };
    let (objects, inventory) = (&input.inventory.objects, input.inventory);
    let doubt = match (objects.find("", "Namespace", None, namespace), inventory.namespace) {
        (Some(object), _) => {
            let is_labelled = object.value["metadata"]["labels"]["app.kubernetes.io/part-of"] == "kubeflow-profile";
            (!is_labelled && object.annotation("owner").is_none())
                .then(|| format!("the input makes the Namespace {namespace} without a Profile"))
        }
        (None, Some(given)) if given != namespace && input.config.spec.profiles.is_none() => {
            Some(format!("the manifest's own namespace wins over {given}, and {namespace} may be no profile"))
        }
        (None, _) => (["default", "kubeflow"].contains(&namespace)).then(|| format!("{namespace} is no profile")),
    };
    let is_missing = || {
        accounts.iter().any(|name| name == editor)
            && objects.find("kubeflow.org", "Profile", None, namespace).is_none()
            && objects.find("", "ServiceAccount", Some(namespace), editor).is_none()
    };
    if let Some(doubt) = doubt.filter(|_| is_missing()) {
        let message = format!(
            "{doubt}. Only a profile has the account {editor}, without which no pod is created, and an owner who may \
             open the dashboard. Deploy to a profile, or name another account in access.serviceAccountName"
        );
        report.add(Code::NotAProfile, &workload.subject.at("metadata.namespace"), message);
    }
}

/// The account for pods that name none.
pub struct Fallback {
    meta: Meta,
    to_generate: bool,
}

impl Fallback {
    /// The configured or the profile's account, else `generated`.
    pub fn new(input: &Input, generated: Meta) -> Self {
        match shared_account(input) {
            Some(name) => Self { meta: Meta { name: name.into(), ..generated }, to_generate: false },
            None => Self { meta: generated, to_generate: true },
        }
    }
}

fn shared_account<'a>(input: &Input<'a>) -> Option<&'a str> {
    input.config.spec.access.service_account_name.as_deref().or(input.installation.profile_account())
}

/// The account of the pod template at `template`, which is given the fallback if it names none.
pub fn assign(
    pod: Option<&Pod>,
    template: &Field,
    workload: &Workload,
    fallback: &mut Fallback,
    plan: &mut Plan,
    report: &mut Report,
) -> Option<String> {
    let field = template.join("spec.serviceAccountName");
    let named = pod.and_then(Pod::account);
    if named.is_none() && std::mem::take(&mut fallback.to_generate) {
        plan.accounts.push(fallback.meta.clone());
    }
    // In a policy, `other/x` would be a grant to another namespace.
    let name = names::object(named.unwrap_or(&fallback.meta.name));
    let name = report.check(Code::InvalidAccount, &workload.subject.field(&field), name)?;
    // Also beside the old `serviceAccount` field, which KubeRay overlooks when it autoscales.
    if pod.is_none_or(|pod| pod.spec.service_account_name.is_empty()) {
        plan.edits[fallback.meta.workload?].push(Edit::Set(field, name.into()));
    }
    Some(name.into())
}

fn external(input: &Input, workload: &Workload, report: &mut Report) -> Option<String> {
    let Some(account) = shared_account(input) else {
        let message = "the policy would shut out the pods of `clusters` themselves. Name the account that they run as";
        report.add(Code::InvalidConfig, &input.config.at("access.serviceAccountName"), message);
        return None;
    };
    let (proxy, pins) = if input.has_sidecars() {
        ("have a sidecar", " with every port in a headless Service")
    } else {
        ("are in the ambient mesh", "")
    };
    let message = format!(
        "raygate cannot see the pods of {}. Its policy holds only if they {proxy}, and they work only if they run as \
         {account}{pins}. List the manifest under `files` to have that done",
        workload.name
    );
    report.add(Code::SidecarUnseen, &input.config.at("clusters"), message);
    Some(account.into())
}
