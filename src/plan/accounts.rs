//! Which account each pod runs as. A cluster's own accounts are always admitted to it.

use super::{Edit, Input, Meta, Plan, naming};
use crate::config::names;
use crate::krm::{Code, Field, Report};
use crate::ray::{Pod, Workload, shortened};

/// The account of each group.
pub fn plan(input: &Input, index: usize, workload: &Workload, plan: &mut Plan, report: &mut Report) -> Vec<String> {
    let Some(cluster) = &workload.cluster else { return Vec::new() };
    if workload.is_external() {
        return external(input, workload, report).into_iter().collect();
    }
    let mut fallback = Fallback::new(input, naming::account(index, workload, "ray"));
    let mut accounts = Vec::new();
    for group in workload.groups() {
        let account = assign(Some(&group.pod), &group.pod.field, workload, &mut fallback, plan, report);
        let renamed = group.is_head && cluster.spec.enable_in_tree_autoscaling;
        accounts.extend(account.map(|name| if renamed { shortened(&name) } else { name }));
    }
    accounts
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
        ("have a sidecar", " with their ports pinned")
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
