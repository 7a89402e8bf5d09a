//! Configuration and workloads in, a plain model of routes, grants and edits out. Every decision is made here.

mod accounts;
mod backend_policy;
mod controller;
mod egress;
pub mod entrances;
mod exposure;
mod grants;
mod jobs;
mod mesh;
mod model;
mod mtls;
mod naming;
mod neighbours;
mod pods;
mod policy;
mod ports;
mod routes;
mod serve;
mod sidecar;
mod token;

pub use controller::{Abilities, Controller, Evidence};
pub use entrances::Entrance;
pub use mesh::report_literal_namespace;
pub use model::*;
pub use neighbours::{Leads, Neighbours, has_ray_label};
pub use policy::NAMESPACE_WAYS;
pub use routes::is_literal;

use std::collections::{BTreeSet, HashMap};

use crate::config::Config;
use crate::krm::Report;
use crate::ray::Workload;

/// All that a plan is made from.
pub struct Input<'a> {
    pub config: &'a Config,
    pub controller: &'a dyn Controller,
    /// Every Ray workload of the run. The model refers to them by position.
    pub workloads: &'a [Workload],
    pub neighbours: &'a Neighbours<'a>,
    /// The namespace that was given from outside the manifests.
    pub namespace: Option<&'a str>,
}

impl<'a> Input<'a> {
    fn managed(&self) -> impl Iterator<Item = (usize, &'a Workload)> + use<'a> {
        self.workloads.iter().enumerate().filter(|(_, workload)| workload.managed)
    }

    /// For each workload, the one on whose cluster it runs: itself, or the one that its `clusterSelector` names.
    fn targets(&self) -> Vec<Option<usize>> {
        let workloads = || self.workloads.iter().enumerate();
        let named = workloads().filter(|(_, workload)| workload.names_its_cluster());
        let named: HashMap<_, _> = named.map(|(index, w)| ((&w.namespace, &w.name), index)).collect();
        let target = |(index, workload): (usize, &Workload)| {
            let selected = workload.job.as_ref().and_then(|job| job.target.as_ref());
            selected.map_or(Some(index), |name| named.get(&(&workload.namespace, name)).copied())
        };
        workloads().map(target).collect()
    }
}

pub fn plan(input: &Input, report: &mut Report) -> Plan {
    let mut plan = Plan { edits: vec![Vec::new(); input.workloads.len()], ..Plan::default() };
    routes::plan(input, &mut plan, report);

    let mut grants = vec![Vec::new(); input.workloads.len()];
    let mut routed = vec![Vec::new(); input.workloads.len()];
    for route in &plan.routes {
        if let Some(target @ Target { workload: Some(index), .. }) = route.ray {
            routed[index].push(target);
            grants[index].extend(grants::for_route(route));
        }
    }
    let mut accounts = vec![BTreeSet::new(); input.workloads.len()];
    for (index, workload) in input.managed() {
        pods::plan(input.config, index, workload, &mut plan, report);
        serve::report(workload, report);
        if input.config.in_mesh() {
            let own = accounts::plan(input.config, index, workload, &mut plan, report);
            grants[index].extend(own.iter().map(|account| accounts::own(account.clone(), None)));
            accounts[index].extend(own);
            let ports = mesh::plan(input.config, index, workload, &routed[index], &mut plan, report);
            grants[index].extend(grants::configured(input.config, &ports));
        }
    }
    token::plan(input, &mut plan, report);
    if input.config.plumbs_mesh() {
        mtls::plan(input, &mut plan, report);
        mtls::name_accounts(&mut plan, &accounts);
    }
    if input.config.in_mesh() {
        jobs::plan(input, &mut grants, &mut plan, report);
        for (index, workload) in input.managed().filter(|(_, workload)| workload.cluster.is_some()) {
            plan.policies.extend(policy::for_workload(input.config, index, workload, &grants[index], report));
            if input.config.on_kubeflow() {
                egress::report(input, workload, &grants[index], report);
            }
        }
        backend_policy::plan(input, &mut plan, report);
    }
    exposure::report(input, report);
    plan
}
