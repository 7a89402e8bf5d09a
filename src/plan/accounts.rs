//! Chooses the ServiceAccount that each pod runs as. A cluster's own accounts are always admitted to it.

use itertools::Itertools;
use serde_json::Value;

use crate::cluster::kubeflow;
use crate::config::names;
use crate::emit::Object;
use crate::k8s::core::ServiceAccount;
use crate::k8s::may_share;
use crate::krm::annotations;
use crate::model::{Edit, Input, Meta, Template, naming};
use crate::ray::{Cluster, Group, Pod, Workload, shortened};
use crate::report::{Code, Report};

pub struct AssignedAccount {
    pub name: String,
    pub edit: Option<Edit>,
    /// This is set if raygate has to make the account.
    pub generated: Option<Meta>,
}

pub fn object(meta: &Meta) -> Object {
    Object::new("v1", "ServiceAccount", meta, Value::Null)
}

/// Chooses the account of the head and of each worker group, or the one account of a cluster under `clusters`.
pub fn of_groups(input: &Input, workload: &Workload, cluster: &Cluster, report: &mut Report) -> Vec<AssignedAccount> {
    if workload.is_external() {
        return Vec::from_iter(external_account(input, workload, report).map(|name| AssignedAccount {
            name,
            edit: None,
            generated: None,
        }));
    }
    let account = |group: &Group| {
        let prepared = prepared_account(input, workload, group, report);
        let assigned = assign(input, &Template::of(workload, group), prepared.as_deref(), "ray", report)?;
        let is_renamed = group.is_head && cluster.spec.enable_in_tree_autoscaling;
        Some(if is_renamed { AssignedAccount { name: shortened(&assigned.name), ..assigned } } else { assigned })
    };
    let accounts = workload.groups().filter_map(account).collect_vec();
    report_missing_profile(input, workload, &accounts, report);
    accounts
}

/// Picks the first account that is set: the template's own, `prepared`, the configured one, the profile's. Without any,
/// raygate makes an account for `role`.
pub fn assign(
    input: &Input,
    template: &Template,
    prepared: Option<&str>,
    role: &str,
    report: &mut Report,
) -> Option<AssignedAccount> {
    let (field, own) = (template.field.join("spec.serviceAccountName"), naming::account(template.workload, role));
    let existing = template.pod.and_then(Pod::account).or(prepared).or(shared_account(input));
    // In a policy, `other/x` would be a grant to another namespace.
    let name = report
        .check(Code::InvalidAccount, &template.workload.at(&field), names::object(existing.unwrap_or(&own.name)))?
        .to_owned();
    if template.pod.and_then(Pod::account).or(prepared).is_none() {
        report_lost_roles(input, template, &name, report);
    }
    // `serviceAccountName` is set even if the old `serviceAccount` is, since KubeRay overlooks that when it autoscales.
    let edit = template
        .pod
        .is_none_or(|pod| pod.spec.service_account_name.is_empty())
        .then(|| Edit::Set(field, name.as_str().into()));
    Some(AssignedAccount { name, edit, generated: existing.is_none().then_some(own) })
}

/// Returns an account of the input that the pods of `group` would get without naming it, and that may carry a cloud
/// role.
///
/// An autoscaling head keeps the one that has its cluster's name. No pod keeps `default`, since the policy would then
/// admit every other pod of the namespace that names no account.
fn prepared_account(input: &Input, workload: &Workload, group: &Group, report: &mut Report) -> Option<String> {
    let name = group.pod.account().is_none().then(|| workload.account(group))?;
    let account = input.inventory.objects.find("", "ServiceAccount", workload.namespace.as_deref(), &name)?;
    let configured = input.config.spec.access.service_account_name.as_deref();
    if name != "default" && configured.is_none() {
        return Some(name);
    }
    let has_annotations = account.annotations().keys().any(|key| !annotations::is_tracking(key));
    if configured != Some(&name) && (has_annotations || account.read::<ServiceAccount>().image_pull_secrets.is_set()) {
        let message = format!(
            "these pods no longer run as {name}, so they lose the role or the pull secrets of that account. Name an \
             account here that has them"
        );
        let field = group.pod.field.join("spec.serviceAccountName");
        report.add(Code::AccountReplaced, &workload.at(&field), message);
    }
    None
}

/// Reports the role bindings that the pods of `template` lose by running as `account` instead of `default`.
fn report_lost_roles(input: &Input, template: &Template, account: &str, report: &mut Report) {
    let namespace = template.workload.namespace.as_deref();
    let bindings = [namespace, None].into_iter().dedup().filter_map(|it| input.bound_to_default.get(&it)).flatten();
    for binding in
        bindings.filter(|it| !it.accounts().any(|(there, name)| name == account && may_share(there, namespace)))
    {
        let message = format!(
            "the pods of {} run as {account} and no longer as default, so they lose the {} {}. If they need it, add \
             `{{kind: ServiceAccount, name: {account}{}}}` here",
            template.workload.subject,
            binding.role_ref.kind.as_deref().unwrap_or("Role"),
            binding.role_ref.name,
            namespace.map(|it| format!(", namespace: {it}")).unwrap_or_default()
        );
        report.add(Code::AccountReplaced, &binding.object.place("subjects"), message);
    }
}

/// Reports pods that would run as Kubeflow's editor account in a namespace that may be no profile, and so may lack it.
fn report_missing_profile(input: &Input, workload: &Workload, accounts: &[AssignedAccount], report: &mut Report) {
    let Some((editor, namespace)) = input.installation.profile_account().zip(workload.namespace.as_deref()) else {
        return;
    };
    let (objects, inventory) = (&input.inventory.objects, input.inventory);
    let doubt = match (objects.find("", "Namespace", None, namespace), inventory.namespace) {
        (Some(object), _) => (!kubeflow::is_profile(object) && object.annotation("owner").is_none())
            .then(|| format!("the input makes the Namespace {namespace} without a Profile")),
        (None, Some(given)) if given != namespace && input.config.spec.profiles.is_none() => {
            Some(format!("the manifest's own namespace wins over {given}, and {namespace} may be no profile"))
        }
        (None, _) => (["default", "kubeflow"].contains(&namespace)).then(|| format!("{namespace} is no profile")),
    };
    let is_missing = || {
        accounts.iter().any(|it| it.name == editor)
            && objects.find("kubeflow.org", "Profile", None, namespace).is_none()
            && objects.find("", "ServiceAccount", Some(namespace), editor).is_none()
    };
    if let Some(doubt) = doubt
        && is_missing()
    {
        let message = format!(
            "{doubt}. Only a profile has the account {editor}, without which no pod is created, and an owner who may \
             open the dashboard. Deploy to a profile, or name another account in access.serviceAccountName"
        );
        report.add(Code::NotAProfile, &workload.subject.at("metadata.namespace"), message);
    }
}

fn shared_account<'a>(input: &Input<'a>) -> Option<&'a str> {
    input.config.spec.access.service_account_name.as_deref().or(input.installation.profile_account())
}

/// Returns the account assumed for a cluster whose manifest raygate cannot see, and reports that assumption.
fn external_account(input: &Input, workload: &Workload, report: &mut Report) -> Option<String> {
    let Some(account) = shared_account(input) else {
        let message = "the policy would shut out the pods of `clusters` themselves. Name the account that they run as";
        report.add(Code::InvalidConfig, &input.config.at("access.serviceAccountName"), message);
        return None;
    };
    let (proxy, pins) = if input.has_sidecars(workload.namespace.as_deref()) {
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
