//! Finds the generated objects that a running cluster lacks, through the list that other generated objects carry.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use crate::cluster::Inventory;
use crate::cluster::listing::{ListedObject, Listing, generated_for, is_owned_by_controller};
use crate::krm::Subject;
use crate::ray::{RUNTIME, RUNTIME_LABEL, Workload};
use crate::report::{Code, Report};

const MUTATING: &str = "MutatingAdmissionPolicy";

/// The generated objects that the running cluster lacks, for each workload.
#[derive(Default)]
pub struct Missing(IndexMap<Subject, IndexSet<ListedObject>>);

impl Missing {
    /// Finds the missing objects of a running cluster. Files may be only a part of the whole, so they never lack any.
    pub fn of(inventory: &Inventory) -> Self {
        let (Some(live_cluster), objects) = (inventory.live_cluster, &inventory.objects) else {
            return Self::default();
        };
        let asked = inventory.workloads.iter().filter(|it| inventory.asks_about(it)).collect_vec();
        let key = |it: &Workload| (it.namespace.clone(), it.kind.name(), it.name.clone());
        let mut subjects = asked.iter().map(|it| (key(it), &it.subject)).into_group_map();
        // Each run of a workload with a `generateName` has a name of its own.
        // Its pods' labels hold the template's name.
        for it in asked.iter().filter(|it| !it.is_runtime()) {
            let label = it.groups().find_map(|group| group.pod.labels.get(it.kind.template_label()));
            if let Some(name) = label.filter(|name| *name != it.name) {
                subjects.entry((it.namespace.clone(), it.kind.name(), name.into())).or_default().push(&it.subject);
            }
        }
        // Without its mutating policy, the inventory does not know the workload `runtime`.
        let runtime = |namespace: &str| {
            let is_one = |it: &&Workload| it.groups().any(|group| group.pod.labels.contains_key(RUNTIME_LABEL));
            let is_asked = live_cluster.namespace.as_deref().is_none_or(|it| it == namespace)
                && (live_cluster.workload.is_none() || asked.iter().any(is_one));
            let subject = Subject::named("ray.io/v1", "RayCluster", RUNTIME);
            is_asked.then(|| Subject { namespace: Some(namespace.into()), ..subject })
        };

        let mut found = Vec::new();
        for object in objects.iter().filter(|it| it.claims_to_be_generated() && !is_owned_by_controller(it)) {
            // A validating policy implies a mutating one.
            // This also holds for the output of releases that wrote no list.
            if object.kind().starts_with("Validating")
                && let Some(namespace) = object.admitted_namespace()
            {
                let kind = object.kind().replace("Validating", "Mutating");
                found
                    .extend(runtime(namespace).map(|it| (it, vec![ListedObject { kind, ..ListedObject::of(object) }])));
            }
            let Some((listing, (kind, name))) = Listing::read(object).zip(generated_for(object).next()) else {
                continue;
            };
            let named = |name: &str| -> Vec<Subject> {
                if (kind, name) == ("RayCluster", RUNTIME) {
                    return object.namespace().and_then(runtime).into_iter().collect();
                }
                let subjects: &HashMap<_, _> = &subjects;
                let known = subjects.get(&(object.namespace().map(Into::into), kind, name.into()));
                known.into_iter().flatten().map(|&it| it.clone()).collect()
            };
            let mut served = named(&format!("{}{name}{}", listing.prefix, listing.suffix));
            // An overlay renames the objects of `clusters` and of `runtimeClusters`, but not their clusters.
            if served.is_empty() && listing.is_borne_out(objects) {
                served = named(name);
            }
            found.extend(served.into_iter().map(|it| (it, listing.objects.clone())));
        }
        let mut missing = Self::default();
        for (subject, listed) in found {
            let is_missing =
                |it: &ListedObject| !it.is_in(objects) && live_cluster.has_read(&it.kind, it.namespace.as_deref());
            missing.0.entry(subject).or_default().extend(listed.into_iter().filter(is_missing));
        }
        missing
    }

    /// Removes the workload's ALLOW policy from the missing objects, and returns its name. The ALLOW is listed first
    /// among the workload's policies.
    pub fn take_policy(&mut self, workload: &Workload) -> Option<String> {
        let missing = self.0.get_mut(&workload.subject)?;
        let at = missing.iter().position(|it| it.kind == "AuthorizationPolicy")?;
        missing.shift_remove_index(at).map(|it| it.name)
    }

    pub fn report(&self, report: &mut Report) {
        for (subject, missing) in self.0.iter().filter(|(_, it)| !it.is_empty()) {
            let in_words = |it: &ListedObject| match it.namespace.as_deref() {
                Some(there) if Some(there) != subject.namespace.as_deref() => {
                    format!("{} {there}/{}", it.kind, it.name)
                }
                _ => format!("{} {}", it.kind, it.name),
            };
            let lacks = |kind: &str| missing.iter().any(|it| it.kind == kind);
            let is_refused =
                lacks(MUTATING) && lacks("MutatingAdmissionPolicyBinding") && !lacks("ValidatingAdmissionPolicy");
            let fix = if is_refused {
                "New clusters get nothing from raygate. The API server refuses these if it does not serve their \
                 version, so set kubernetesVersion to the cluster's, and apply raygate's output again"
            } else {
                "Apply raygate's output again, or finish a removal with `raygate stale`"
            };
            let names = missing.iter().map(in_words).sorted().join(", ");
            let message = format!("the cluster lacks what raygate generated for this workload: {names}. {fix}");
            report.add(Code::ObjectMissing, &subject.at(""), message);
        }
    }
}
