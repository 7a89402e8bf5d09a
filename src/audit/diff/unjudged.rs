//! Changes that may widen access, though `diff` cannot say for whom. They must not be reported as no change.

use std::collections::{BTreeMap, HashSet};

use crate::access::AuditedWorkload;
use crate::cluster::{Index, Inventory, has_ray_label};
use crate::k8s::Object;
use crate::k8s::networking::NetworkPolicy;
use crate::k8s::security::AuthorizationPolicy;
use crate::krm::{Id, Labels, Subject};
use crate::report::{Code, Report};

fn report_change(object: &Subject, why: &str, report: &mut Report) {
    report.add(
        Code::UnreadObject,
        &object.at("spec"),
        format!("this changes, and raygate {why}. See for yourself whom it lets in"),
    );
}

/// Reports each unreadable object that is added to a workload, removed or changed. Returns whether there is any.
pub fn unknowns<'v, 's: 'v>(
    versions: impl Iterator<Item = &'v [Vec<AuditedWorkload<'s>>; 2]>,
    report: &mut Report,
) -> bool {
    let mut told = HashSet::new();
    for sides in versions {
        let [before, after] = sides.each_ref().map(|side| {
            let all = side.iter().flat_map(AuditedWorkload::unknowns);
            all.map(|it| (&it.place.subject, it))
                .map(|(of, it)| ((&of.kind, &of.namespace, &of.name), it))
                .collect::<BTreeMap<_, _>>()
        });
        let changed = after.iter().filter(|(key, it)| before.get(key).is_none_or(|was| was.content != it.content));
        // An object that is removed together with its workload admits nobody.
        let gone = before.iter().filter(|(key, _)| !after.contains_key(key) && !sides[1].is_empty());
        for (_, unknown) in changed.chain(gone).filter(|(key, _)| told.insert(**key)) {
            report_change(&unknown.place.subject, "cannot read it", report);
        }
    }
    !told.is_empty()
}

/// Reports each changed policy that selects Ray pods which neither input holds. Returns whether there is any.
pub fn policies(old: &Inventory, new: &Inventory, report: &mut Report) -> bool {
    let (before, after) = (all_policies(old), all_policies(new));
    let changed = after.iter().filter(|(id, it)| before.get(*id).is_none_or(|was| was.content() != it.content()));
    let changed = changed.chain(before.iter().filter(|(id, _)| !after.contains_key(*id)));
    let changed = changed.map(|(id, it)| (id, *it, selector(it))).filter(|(.., selector)| has_ray_label(selector));
    let (changed, mut judged) =
        (Index::new(changed.collect(), |(id, _, selector)| (id.2.as_deref(), selector)), HashSet::new());
    for side in [old, new] {
        for (workload, group) in side.workloads.iter().flat_map(|it| it.groups().map(move |group| (it, group))) {
            let namespaces = [workload.namespace.as_deref(), None, Some(&*side.installation.root_namespace)];
            judged.extend(changed.selecting(&namespaces, &workload.pod_labels(group)).into_iter().map(|it| it.0));
        }
    }
    let unjudged = changed.all.iter().filter(|(id, ..)| !judged.contains(id));
    unjudged.map(|(_, it, _)| report_change(&it.subject(), "does not see the Ray pods that it selects", report)).count()
        > 0
}

/// Reports and returns true if the removed workload is that of `runtimeClusters`, whose clusters users go on creating.
pub fn outlives_its_policy(gone: &AuditedWorkload, report: &mut Report) -> bool {
    if gone.workload.is_runtime() {
        let message = "the clusters that users create from now on get no policy, and those that run lose theirs";
        report.add(Code::Unprotected, &gone.workload.subject.at(""), message);
    }
    gone.workload.is_runtime()
}

fn all_policies<'i>(inventory: &'i Inventory) -> BTreeMap<Id, &'i Object<'i>> {
    inventory
        .objects
        .of::<AuthorizationPolicy>()
        .chain(inventory.objects.of::<NetworkPolicy>())
        .map(|it| (it.id(), it))
        .collect()
}

fn selector(policy: &Object) -> Labels {
    policy.scopes(false).first().map(|scope| scope.pods.exact()).unwrap_or_default()
}
