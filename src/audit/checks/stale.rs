//! raygate's own output, after a later layer has moved, renamed or relabelled it.

use std::collections::{HashMap, HashSet};

use super::Reached;
use crate::access::AuditedWorkload;
use crate::cluster::listing::is_owned_by_controller;
use crate::cluster::{AssumptionKey, AssumptionSource, FALLBACK_NAMESPACE, Inventory};
use crate::istio::Attribute;
use crate::k8s::Object;
use crate::krm::Subject;
use crate::krm::annotations::{GENERATED_FOR, GENERATED_IN};
use crate::ray::{INJECT, Workload};
use crate::report::{Code, Report};

const AGAIN: &str = "Run raygate again in the outermost overlay, under the same RayAccess name";

/// The generated objects that serve workloads.
pub struct Generated<'s> {
    /// Each object has the first of its workloads that is in the input.
    objects: HashMap<Subject, Option<&'s Workload>>,
    /// The kinds of object that serve each workload.
    kinds: HashMap<&'s Subject, HashSet<&'s str>>,
    /// The renamed workloads, each with the former name that its generated objects still use.
    renamed: Vec<(&'s Workload, &'s str)>,
}

impl<'s> Generated<'s> {
    pub fn of(inventory: &'s Inventory) -> Self {
        let served = |resource: &Object<'s>| {
            let namespace = resource.namespace().or(inventory.namespace).unwrap_or(FALLBACK_NAMESPACE);
            let references = resource.annotation(GENERATED_FOR).into_iter().flat_map(|list| list.split(','));
            references.filter_map(move |text| text.split_once('/').map(|(kind, name)| (Some(namespace), kind, name)))
        };
        let key =
            |workload: &'s Workload| (workload.namespace.as_deref(), workload.kind.name(), workload.name.as_str());
        let mut known: HashMap<_, _> = inventory.workloads.iter().map(|workload| (key(workload), workload)).collect();
        let mentioned: HashSet<_> = inventory.objects.iter().flat_map(served).collect();

        // A prefix or a suffix leaves the old name inside the new one. The longest such name is the likeliest.
        let mut renamed = Vec::new();
        for workload in
            inventory.workloads.iter().filter(|workload| workload.has_kuberay() && !mentioned.contains(&key(workload)))
        {
            let (namespace, kind, name) = key(workload);
            let parts = (1..name.len())
                .rev()
                .flat_map(|size| (0..=name.len() - size).filter_map(move |at| name.get(at..at + size)));
            let mut former = parts.map(|part| (namespace, kind, part));
            if !mentioned.is_empty()
                && let Some(former) = former.find(|former| mentioned.contains(former) && !known.contains_key(former))
            {
                known.insert(former, workload);
                renamed.push((workload, former.2));
            }
        }

        let (mut objects, mut kinds) = (HashMap::new(), HashMap::<_, HashSet<_>>::new());
        for resource in
            inventory.objects.iter().filter(|it| it.annotation(GENERATED_FOR).is_some() && !is_owned_by_controller(it))
        {
            let present: Vec<_> = served(resource).filter_map(|key| known.get(&key).copied()).collect();
            for workload in &present {
                kinds.entry(&workload.subject).or_default().insert(resource.kind());
            }
            objects.insert(resource.subject(), present.first().copied());
        }
        Self { objects, kinds, renamed }
    }

    /// Returns the workload of the input that raygate made `object` for.
    pub fn served(&self, object: &Subject) -> Option<&'s Workload> {
        self.objects.get(object).copied().flatten()
    }

    pub fn is_for_absent_workload(&self, object: &Subject) -> bool {
        self.objects.get(object).is_some_and(Option::is_none)
    }

    /// Reports output that was rendered for `platform: none`, and returns whether it did. Such output would fail every
    /// check of the mesh for this one reason.
    pub fn report_other_platform(&self, audited: &AuditedWorkload, report: &mut Report) -> bool {
        let kinds = self.kinds.get(&audited.workload.subject);
        let installation = audited.installation;
        // A running cluster shows what guards each pod.
        let routes_only = audited.inventory.live_cluster.is_none()
            && (installation.has_mesh()
                || installation.source(AssumptionKey::Platform) == Some(&AssumptionSource::Note))
            && kinds.is_some_and(|kinds| !kinds.contains("AuthorizationPolicy"))
            && (installation.has_mesh() || kinds.is_some_and(|kinds| !kinds.contains("NetworkPolicy")))
            && audited.workload.groups().all(|group| !group.pod.labels.contains_key(INJECT));
        if routes_only {
            let message = "raygate gave this workload routes and no policy, as for `platform: none`. Nothing in a mesh \
                           guards it, and it would not work behind sidecars. Pass --platform none, or render it for \
                           the mesh";
            report.add(Code::OtherPlatform, &audited.workload.subject.at(""), message);
        }
        routes_only
    }

    pub(super) fn check(&self, inventory: &Inventory, reached: &Reached, report: &mut Report) {
        for (workload, former) in &self.renamed {
            let message = format!(
                "raygate ran when this was called {former}, so its hosts and paths still say so, and a second copy \
                 would claim the same ones. {AGAIN}"
            );
            report.add(Code::Renamed, &workload.subject.at("metadata.name"), message);
        }
        // A policy that names a host is a login at a Gateway, and is not meant to select Ray's pods.
        let policies = inventory.policies().authorization.all.iter().filter(|&p| {
            inventory.installation.has_mesh()
                && !reached.policies.contains_key(&std::ptr::from_ref(p))
                && !p.clauses().any(|it| it.attribute == Attribute::Host)
        });
        let policies = policies.map(|policy| (policy.subject.at("spec.selector"), "its rules hold for no caller"));
        let services = inventory.services().all.iter().filter(|&s| !reached.services.contains(&std::ptr::from_ref(s)));
        let services = services
            .filter_map(|it| Some((it.object.as_ref()?.subject().at("spec.selector"), "every call to it fails")));
        let filters = inventory.envoy_filters().all.iter();
        let filters = filters.filter(|&it| it.has_chain && !reached.filters.contains(&std::ptr::from_ref(it)));
        let filters = filters.map(|it| (it.subject.at("spec.workloadSelector"), "their calls get no mTLS"));
        for (place, effect) in policies.chain(services).chain(filters) {
            if let Some(workload) = self.served(&place.subject) {
                let message = format!("this no longer selects the pods of {}, so {effect}. {AGAIN}", workload.subject);
                report.add(Code::StaleOutput, &place, message);
            }
        }
        for resource in inventory.objects.iter() {
            let moved = resource.annotation(GENERATED_IN).zip(resource.namespace()).filter(|(then, now)| then != now);
            if let Some((then, now)) = moved {
                let message = format!(
                    "raygate made this for the namespace {then}, and it is now in {now}. Its hosts, paths or \
                     principals still name {then}, so that namespace's callers arrive here. {AGAIN}"
                );
                report.add(Code::StaleOutput, &resource.subject().at("metadata.namespace"), message);
            }
        }
    }
}
