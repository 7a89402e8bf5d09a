//! Changes that may widen access, and of which `diff` cannot say for whom. They must not pass for none.

use std::collections::{BTreeMap, HashSet};

use crate::access::Deployed;
use crate::audit::checks::unread;
use crate::cluster::{Index, Inventory, has_ray_label};
use crate::krm::{Id, Labels, Resource, labels};
use crate::report::{Code, Report};

/// Reports each that comes, goes or changes. Returns whether there is one.
pub fn between(old: &Inventory, new: &Inventory, report: &mut Report) -> bool {
    let (before, after) = (objects(old), objects(new));
    let changed = after.iter().filter(|(id, it)| {
        before.get(*id).is_none_or(|was| ["spec", "data"].iter().any(|key| was.value[key] != it.value[key]))
    });
    let changed: Vec<_> = changed.chain(before.iter().filter(|(id, _)| !after.contains_key(*id))).collect();
    // A policy for pods that either side holds is judged there.
    let policies = changed.iter().filter(|(_, it)| is_policy(**it)).map(|&(id, it)| (id, selector(*it)));
    let (policies, mut judged) =
        (Index::new(policies.collect(), |(id, selector)| (id.2.as_deref(), selector)), HashSet::new());
    for side in [old, new] {
        for (workload, group) in side.workloads.iter().flat_map(|it| it.groups().map(move |group| (it, group))) {
            let namespaces = [workload.namespace.as_deref(), None, Some(&*side.installation.root_namespace)];
            judged.extend(policies.selecting(&namespaces, &workload.pod_labels(group)).into_iter().map(|it| it.0));
        }
    }
    let unjudged = changed.iter().filter(|(id, _)| !judged.contains(id));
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

/// Those that raygate cannot read, and the policies for Ray pods.
fn objects<'a>(inventory: &Inventory<'a>) -> BTreeMap<Id, Resource<'a>> {
    let policies = inventory.objects.all.iter().copied().filter(|&it| is_policy(it) && has_ray_label(&selector(it)));
    let unread = unread::touching_ray(inventory).into_iter().map(|(object, ..)| object);
    policies.chain(unread).map(|it| (it.id(), it)).collect()
}

fn is_policy(object: Resource) -> bool {
    object.is("security.istio.io", "AuthorizationPolicy") || object.is("networking.k8s.io", "NetworkPolicy")
}

fn selector(policy: Resource) -> Labels {
    let spec = &policy.value["spec"];
    labels(&spec.get("selector").unwrap_or(&spec["podSelector"])["matchLabels"])
}
