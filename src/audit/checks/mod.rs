//! `check`: what a reviewer should know before the manifests are applied.

mod mesh;
mod openings;
mod policies;
mod routes;
mod stale;
mod unread;

use std::collections::{HashMap, HashSet};

use crate::access::Deployed;
use crate::access::Pods;
use crate::access::callers::{Caller, Witness, flag_with};
use crate::cluster::Inventory;
use crate::cluster::Service;
use crate::config::Account;
use crate::istio::Policy;
use crate::krm::{Code, Place, Report};
use crate::ray::Workload;

pub const EXAMPLE: &str = "Example: can-reach";

/// What the pods of all workloads turned out to meet, for the checks that look for the rest.
#[derive(Default)]
struct Reached<'s> {
    /// With the first workload that each selects.
    policies: HashMap<*const Policy, &'s Workload>,
    services: HashSet<*const Service<'s>>,
    routes: HashSet<usize>,
}

pub fn check(inventory: &Inventory, report: &mut Report) {
    let generated = stale::Generated::of(inventory);
    let mut reached = Reached::default();
    for deployed in Deployed::all(inventory) {
        for opening in openings::of(&deployed) {
            report.add(opening.code, &opening.place, opening.message);
        }
        if !generated.report_other_platform(&deployed, report) && inventory.installation.has_mesh() {
            mesh::check(&deployed, report);
        }
        routes::check(&deployed, report);
        for (pods, _) in &deployed.groups {
            reached.services.extend(pods.services.iter().map(|&service| std::ptr::from_ref(service)));
            for policy in pods.policies() {
                reached.policies.entry(policy).or_insert(deployed.workload);
            }
        }
        reached.routes.extend(deployed.routes.iter().filter_map(|route| route.position));
    }
    policies::check(inventory, &reached, &generated, report);
    routes::check_loose(inventory, &reached, &generated, report);
    let of_ray =
        inventory.services().all.iter().filter(|&service| reached.services.contains(&std::ptr::from_ref(service)));
    unread::check(inventory, of_ray, report);
    generated.check(inventory, &reached, report);
    report_if_empty(inventory, report);
}

pub fn report_if_empty(inventory: &Inventory, report: &mut Report) {
    if inventory.workloads.is_empty() && !report.has_errors() {
        let message = "the input holds no Ray workload, so no port was judged. Add the workloads' manifests";
        report.add(Code::NoWorkload, &Place::default(), message);
    }
}

/// The flags with which `can-reach` repeats a finding.
fn example(deployed: &Deployed, pods: &Pods, caller: &Caller, port: u16, witness: Option<&Witness>) -> String {
    let workload = deployed.workload;
    let kind = if workload.names_its_cluster() { String::new() } else { format!("{}/", workload.kind.name()) };
    let user = caller
        .user
        .iter()
        .map(|user| flag_with("header", &format!("{}={user}", crate::cluster::kubeflow::USER_HEADER)));
    let to = flag_with("to", &format!("{kind}{}/{}", workload.name, pods.name()));
    let flags = [format!("-n {}", deployed.namespace), flag_with("from", &caller.name()), to, format!("--port {port}")];
    let flags: Vec<_> =
        flags.into_iter().chain(user).chain(witness.into_iter().flat_map(|witness| witness.flags(caller))).collect();
    format!("{EXAMPLE} {}", flags.join(" "))
}

/// The pods of `node` as a caller.
fn as_caller(deployed: &Deployed, pods: &Pods) -> Caller {
    Caller { account: pods.in_mesh().then(|| Account::new(deployed.namespace, &pods.account)), ..Caller::default() }
}
