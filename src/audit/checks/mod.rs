//! `check`: what a reviewer should know before the manifests are applied.

mod ambient;
mod callers;
mod listeners;
mod mesh;
mod missing;
mod monitors;
mod network;
mod openings;
mod policies;
mod routes;
pub(super) mod running;
mod stale;
pub(super) mod unknown;
mod workload;

use std::collections::{HashMap, HashSet};

use super::report_too_complex;
use crate::access::{Access, AuditedWorkload, Pods, Requester};
use crate::cluster::{EnvoyFilter, Inventory, Service};
use crate::config::Account;
use crate::gateways::Entrance;
use crate::istio::Policy;
use crate::k8s::may_share;
use crate::krm::{Place, Subject};
use crate::ray::Workload;
use crate::report::{Code, Finding, Report, Severity};

/// The objects that apply to the pods of some workload. Later checks use this to find the objects that apply to none.
#[derive(Default)]
struct Reached<'s> {
    /// Each policy is mapped to the first workload that it selects.
    policies: HashMap<*const Policy, &'s Workload>,
    services: HashSet<*const Service<'s>>,
    entrances: HashSet<*const Entrance>,
    filters: HashSet<*const EnvoyFilter>,
}

/// In a running cluster, the workloads that each finding concerns. A finding that is not listed concerns all workloads.
pub type AffectedWorkloads = HashMap<(Code, Place), Vec<Subject>>;

/// Runs every check on `inventory`, and returns the workloads that each finding concerns in a running cluster.
pub fn check(inventory: &Inventory, report: &mut Report) -> AffectedWorkloads {
    let (mut missing, mut concerned) = (missing::Missing::of(inventory), AffectedWorkloads::new());
    let mut note = |found: &Report, workload: Option<&Subject>| {
        if inventory.live_cluster.is_some() {
            for it in found.findings() {
                concerned.entry((it.code, it.place.clone())).or_default().extend(workload.cloned());
            }
        }
    };
    let generated = stale::Generated::of(inventory);
    let (mut reached, mut in_ztunnel) = (Reached::default(), HashSet::new());
    let (access, mut told) = (Access::new(inventory), HashSet::new());
    let (rules, callers) = (&access.entrances, callers::ShownCallers::of(inventory));
    for audited in access.workloads() {
        let (has_mesh, mut found) = (inventory.installation.has_mesh(), Report::default());
        let (all, report) = (&mut *report, &mut found);
        let is_guarded = has_mesh || audited.groups.iter().any(|pods| pods.ingress.is_some());
        let mut judged = if is_guarded { openings::check(&audited, report) } else { Ok(()) };
        // raygate knows what a cluster needs in order to work only if KubeRay runs the cluster.
        if audited.workload.has_kuberay() {
            let connected = network::blocked_calls(&audited, report);
            let is_for_platform = !generated.report_other_platform(&audited, report);
            if is_for_platform {
                judged = judged.and_then(|()| callers.check(&audited, report));
            }
            if is_for_platform && has_mesh {
                judged = judged.and_then(|()| mesh::check(&audited, connected, report));
                judged = judged.and_then(|()| ambient::check(&audited, &mut in_ztunnel, report));
            }
        }
        if !has_mesh {
            network::unguarded(&audited, report);
        }
        if judged.is_err() {
            report_too_complex(&audited, report);
        }
        routes::check(&audited, report);
        workload::check(&audited, report);
        monitors::check(&audited, report);
        running::check(&audited, &mut missing, report);
        note(report, Some(&audited.workload.subject));
        let doubt = audited.doubt();
        found.findings().iter().for_each(|finding| all.push(in_doubt(finding, doubt.as_deref())));
        unknown::check(&audited, &mut told, all);
        for pods in &audited.groups {
            reached.services.extend(pods.services.iter().map(|&service| std::ptr::from_ref(service)));
            let filters = inventory.envoy_filters().selecting(&[Some(audited.namespace), None], &pods.labels);
            reached.filters.extend(filters.into_iter().map(std::ptr::from_ref));
            for policy in pods.policies() {
                reached.policies.entry(policy).or_insert(audited.workload);
            }
        }
        reached.entrances.extend(audited.destinations.iter().map(|it| std::rc::Rc::as_ptr(&it.entrance)));
    }
    let mut loose = Report::default();
    policies::check(inventory, rules, &reached, &generated, &mut loose);
    routes::check_loose(inventory, rules, &reached, &generated, &mut loose);
    generated.check(inventory, &reached, &mut loose);
    // An object that applies to no pod may be meant for a workload that was not asked about.
    let is_asked = |Finding { place, .. }: &&Finding| {
        inventory.live_cluster.is_none_or(|it| {
            it.workload.is_none() && may_share(it.namespace.as_deref(), place.subject.namespace.as_deref())
        })
    };
    loose.findings().iter().filter(is_asked).for_each(|finding| report.push(finding.clone()));
    note(&loose, None);
    missing.report(report);
    unknown::local_workloads(inventory, report);
    report_if_empty(inventory, report);
    concerned
}

/// Lowers `finding` to a warning at most if it depends on objects that were not read, since those may fix the error.
fn in_doubt(finding: &Finding, doubt: Option<&str>) -> Finding {
    let is_sure = running::OF_THE_CLUSTER.contains(&finding.code) || finding.code == Code::TooComplex;
    if is_sure {
        return finding.clone();
    }
    let Some(doubt) = doubt else { return finding.clone() };
    let message = format!("depending on {doubt}: {}", finding.message);
    Finding { severity: finding.severity.min(Severity::Warning), message, ..finding.clone() }
}

pub fn report_if_empty(inventory: &Inventory, report: &mut Report) {
    if !inventory.workloads.iter().any(|it| inventory.asks_about(it)) && !report.has_errors() {
        let message = match inventory.live_cluster {
            Some(_) => "the cluster shows no Ray workload here, so no port was judged. Name its namespace with -n",
            None => "the input holds no Ray workload, so no port was judged. Add the workloads' manifests",
        };
        report.add(Code::NoWorkload, &Place::default(), message);
    }
}

/// Returns `pods` as a caller, which has their service account only if they are in the mesh.
fn as_caller(audited: &AuditedWorkload, pods: &Pods) -> Requester {
    let account = pods.in_mesh().then(|| Account::new(audited.namespace, &pods.account));
    let is_placed = account.is_none() && audited.groups.iter().any(|pods| pods.ingress.is_some());
    Requester { account, namespace: is_placed.then(|| audited.namespace.into()), ..Requester::default() }
}
