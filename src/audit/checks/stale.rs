//! Reports raygate's own output that a later overlay has moved, renamed or relabelled.

use std::collections::HashMap;

use super::Reached;
use crate::access::AuditedWorkload;
use crate::cluster::listing::{generated_for, is_owned_by_controller};
use crate::cluster::{AssumptionKey, AssumptionSource, FALLBACK_NAMESPACE, Inventory};
use crate::istio::Attribute;
use crate::k8s::Object;
use crate::krm::Subject;
use crate::krm::annotations::{GENERATED_FOR, GENERATED_IN};
use crate::ray::{INJECT, Workload};
use crate::report::{Code, Report};

const AGAIN: &str = "Run raygate again in the outermost overlay, under the same RayAccess name";

/// An index of which workloads of the input the generated objects were made for.
pub struct Generated<'s> {
    inventory: &'s Inventory<'s>,
    /// The workloads of the input, by the names that their generated objects use.
    known: HashMap<WorkloadName<'s>, &'s Workload>,
    /// The kinds of object that serve each workload, by the workload's position.
    kinds: Vec<Vec<&'s str>>,
    /// The renamed workloads, each with the former name that its generated objects still use.
    renamed: Vec<(&'s Workload, &'s str)>,
}

/// The namespace, kind and name of a workload.
type WorkloadName<'s> = (Option<&'s str>, &'s str, &'s str);

/// Returns the workloads that `object` was generated for, as its annotation names them.
fn served_by<'s>(inventory: &Inventory<'s>, object: &Object<'s>) -> impl Iterator<Item = WorkloadName<'s>> + use<'s> {
    let namespace = object.namespace().or(inventory.namespace).unwrap_or(FALLBACK_NAMESPACE);
    generated_for(object).map(move |(kind, name)| (Some(namespace), kind, name))
}

impl<'s> Generated<'s> {
    pub fn of(inventory: &'s Inventory) -> Self {
        let key =
            |workload: &'s Workload| (workload.namespace.as_deref(), workload.kind.name(), workload.name.as_str());
        let mut known: HashMap<_, _> = inventory.workloads.iter().map(|workload| (key(workload), workload)).collect();
        let mut mentioned = HashMap::<_, Vec<_>>::new();
        for object in inventory.objects.iter() {
            for name in served_by(inventory, object) {
                let kinds = mentioned.entry(name).or_default();
                if !is_owned_by_controller(object) && !kinds.contains(&object.kind()) {
                    kinds.push(object.kind());
                }
            }
        }

        // A prefix or a suffix leaves the old name inside the new one. The longest such name is the likeliest.
        let mut renamed = Vec::new();
        for workload in inventory
            .workloads
            .iter()
            .filter(|workload| workload.has_kuberay() && !mentioned.contains_key(&key(workload)))
        {
            let (namespace, kind, name) = key(workload);
            let parts = (1..name.len())
                .rev()
                .flat_map(|size| (0..=name.len() - size).filter_map(move |at| name.get(at..at + size)));
            let mut former = parts.map(|part| (namespace, kind, part));
            if !mentioned.is_empty()
                && let Some(former) =
                    former.find(|former| mentioned.contains_key(former) && !known.contains_key(former))
            {
                known.insert(former, workload);
                renamed.push((workload, former.2));
            }
        }

        let mut kinds = vec![Vec::new(); inventory.workloads.len()];
        for (name, workload) in &known {
            kinds[workload.position].extend(mentioned.remove(name).into_iter().flatten());
        }
        Self { inventory, known, kinds, renamed }
    }

    /// Returns the object of the input that `subject` names, if raygate made it for workloads.
    fn generated_object(&self, subject: &Subject) -> Option<&'s Object<'s>> {
        let mut named = self.inventory.objects.named(subject.namespace.as_deref(), &subject.name);
        let object = named.find(|it| it.subject() == *subject)?;
        (object.annotation(GENERATED_FOR).is_some() && !is_owned_by_controller(object)).then_some(object)
    }

    /// Returns the first workload of the input that raygate made `object` for.
    pub fn served(&self, object: &Subject) -> Option<&'s Workload> {
        served_by(self.inventory, self.generated_object(object)?).find_map(|name| self.known.get(&name).copied())
    }

    /// Whether raygate made `object` only for workloads that the input lacks.
    pub fn is_for_absent_workload(&self, object: &Subject) -> bool {
        self.generated_object(object).is_some() && self.served(object).is_none()
    }

    /// Reports output that was rendered for `platform: none`, and returns whether it did. Such output would fail every
    /// check of the mesh for this one reason.
    pub fn report_other_platform(&self, audited: &AuditedWorkload, report: &mut Report) -> bool {
        let kinds = &self.kinds[audited.workload.position];
        let installation = audited.installation;
        // A running cluster shows what guards each pod.
        let routes_only = audited.inventory.live_cluster.is_none()
            && (installation.has_mesh()
                || installation.source(AssumptionKey::Platform) == Some(&AssumptionSource::Note))
            && !kinds.is_empty()
            && !kinds.contains(&"AuthorizationPolicy")
            && (installation.has_mesh() || !kinds.contains(&"NetworkPolicy"))
            && audited.workload.groups().all(|group| !group.pod.labels.contains_key(INJECT));
        if routes_only {
            let message = "raygate gave this workload routes and no policy, as for `platform: none`. Nothing in a mesh \
                           guards it, and it would not work behind sidecars. Pass --platform none, or render it for \
                           the mesh";
            report.add(Code::OtherPlatform, &audited.workload.subject.at(""), message);
        }
        routes_only
    }

    /// Reports renamed workloads, and generated objects that have moved or no longer select their pods.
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
