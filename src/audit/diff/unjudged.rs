//! Changes that may widen access, and of which `diff` cannot say for whom. They must not pass for none.

use std::collections::BTreeMap;

use crate::access::Deployed;
use crate::audit::checks::unread;
use crate::cluster::{Inventory, has_ray_label, may_share};
use crate::krm::{Code, Id, Report, Resource, labels, selects};

/// Reports each that comes, goes or changes. Returns whether there is one.
pub fn between(old: &Inventory, new: &Inventory, report: &mut Report) -> bool {
    let (before, after) = (objects(old), objects(new));
    let changed =
        after.iter().filter(|(id, it)| before.get(*id).is_none_or(|was| was.value["spec"] != it.value["spec"]));
    let changed: Vec<_> = changed.chain(before.iter().filter(|(id, _)| !after.contains_key(*id))).collect();
    // A policy for pods that the other side holds was judged there.
    let is_judged = |side: &Inventory, it: Resource| selects_a_workload(side, it) && is_policy(it);
    let unjudged = changed.into_iter().filter(|(_, it)| !is_judged(old, **it) && !is_judged(new, **it));
    let message = "this changes, and raygate cannot read it or does not see the Ray pods that it selects. See for \
                   yourself whom it lets in";
    unjudged.map(|(_, it)| report.add(Code::UnreadObject, &it.subject().at("spec"), message)).count() > 0
}

/// Users go on creating the clusters of `runtimeClusters` once that is switched off.
pub fn outlives_its_policy(gone: &Deployed, report: &mut Report) -> bool {
    if gone.workload.is_runtime() {
        let message = "the clusters that users create from now on get no policy, and those that run lose theirs";
        report.add(Code::Unprotected, &gone.workload.subject.at(""), message);
    }
    gone.workload.is_runtime()
}

/// Those that raygate cannot read, and the policies for Ray pods that the input does not hold.
fn objects<'a>(inventory: &Inventory<'a>) -> BTreeMap<Id, Resource<'a>> {
    let policies = inventory.objects.all.iter().copied().filter(|&it| is_policy(it));
    let elsewhere = policies.filter(|&it| has_ray_label(&selector(it)) && !selects_a_workload(inventory, it));
    let unread = unread::touching_ray(inventory).into_iter().map(|(object, ..)| object);
    elsewhere.chain(unread).map(|it| (it.id(), it)).collect()
}

fn is_policy(object: Resource) -> bool {
    object.is("security.istio.io", "AuthorizationPolicy") || object.is("networking.k8s.io", "NetworkPolicy")
}

fn selector(policy: Resource) -> crate::krm::Labels {
    let spec = &policy.value["spec"];
    labels(&spec.get("selector").unwrap_or(&spec["podSelector"])["matchLabels"])
}

fn selects_a_workload(inventory: &Inventory, policy: Resource) -> bool {
    let (wanted, root) = (selector(policy), &*inventory.installation.root_namespace);
    let namespace = policy.namespace().filter(|&namespace| namespace != root);
    let mut near = inventory.workloads.iter().filter(|it| may_share(it.namespace.as_deref(), namespace));
    near.any(|workload| workload.groups().any(|group| selects(&wanted, &workload.pod_labels(group))))
}
