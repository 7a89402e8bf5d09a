//! Writes the annotation `generated-with`, which lists all the generated objects of a workload.
//!
//! The list is not on the workload, since `clusters` and `runtimeClusters` have none to edit. Two objects have the
//! list, so that each shows when the other is missing.

use itertools::{Itertools, chain};

use crate::cluster::listing::Listing;
use crate::emit::Object;
use crate::json::Json;
use crate::krm::Item;
use crate::krm::annotations::{self, GENERATED_WITH};
use crate::ray::Workload;

pub fn mark(objects: &mut [Object], workloads: &[Workload]) {
    let blank = Item::new(Json::Null);
    let all = objects.iter().map(|it| crate::k8s::Object::from(blank.resource().with(&it.value))).collect_vec();
    let served = objects.iter().enumerate().flat_map(|(at, it)| it.workloads.iter().map(move |&index| (index, at)));
    let own = served.into_group_map();
    // An object that serves no single workload is listed with every workload of its namespace. Admission policies are
    // listed with the workload `runtime`.
    let loose = (0..objects.len()).filter(|&at| objects[at].workloads.is_empty());
    let (admission, shared): (Vec<_>, Vec<_>) = loose.partition(|&at| all[at].admitted_namespace().is_some());
    let admission = admission.into_iter().into_group_map_by(|&at| all[at].admitted_namespace());
    let shared = shared.into_iter().into_group_map_by(|&at| all[at].namespace());

    let mut marks = Vec::new();
    for workload in workloads {
        let (Some(own), namespace) = (own.get(&workload.position), workload.namespace.as_deref()) else { continue };
        let admitting = if workload.is_runtime() { admission.get(&namespace) } else { None };
        let beside = chain(shared.get(&namespace), admitting);
        let listed = chain(own, beside.flatten()).map(|&at| all[at].clone()).collect_vec();
        // istiod copies a Gateway's annotations to its pods, which a change would restart.
        let mut bearers = own.iter().copied().filter(|&at| {
            objects[at].workloads.len() == 1 && all[at].namespace() == namespace && all[at].kind() != "Gateway"
        });
        let Some(first) = bearers.next() else { continue };
        let second = bearers.min_by_key(|&at| all[at].kind() == all[first].kind());
        marks.extend(chain([first], second).map(|at| (at, Listing::write(&all[at], &listed))));
    }
    // An object that lists only itself tells `stale` that its package has no workload in that namespace.
    let occupied: std::collections::HashSet<_> =
        workloads.iter().filter(|it| it.managed).map(|it| it.namespace.as_deref()).collect();
    let alone = shared.iter().filter(|(namespace, _)| !occupied.contains(*namespace)).flat_map(|(_, it)| it);
    marks.extend(alone.map(|&at| (at, Listing::write(&all[at], &[]))));
    for (at, text) in marks {
        annotations::set(&mut objects[at].value, GENERATED_WITH, text);
    }
}
