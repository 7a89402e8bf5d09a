//! Configuration and workloads in, a plain model of routes, grants and edits out. Every decision is made here.

mod accounts;
mod backend_policy;
mod controller;
mod egress;
mod exposure;
mod grants;
mod input;
mod jobs;
mod mesh;
mod model;
mod mtls;
pub mod naming;
mod pods;
mod ports;
mod routes;
mod serve;
mod sidecar;
mod token;

pub use controller::{Abilities, Controller};
pub use grants::{Caller, Grant, Protected};
pub use input::Input;
pub use model::*;
pub use routes::is_literal;

use std::collections::BTreeSet;

use crate::krm::Report;

pub const NAMESPACE_WAYS: &str = "Set metadata.namespace on the workload (in kustomize, `namespace:` beside \
                                  `transformers:`), pass --namespace, set RAYGATE_NAMESPACE, or set spec.namespace";

pub fn plan(input: &Input, report: &mut Report) -> Plan {
    let mut plan = Plan { edits: vec![Vec::new(); input.workloads.len()], ..Plan::default() };
    routes::plan(input, &mut plan, report);

    let mut grants = vec![Vec::new(); input.workloads.len()];
    let mut routed = vec![Vec::new(); input.workloads.len()];
    for route in &plan.routes {
        if let Some(target @ Target { workload: Some(index), .. }) = route.ray {
            routed[index].push(target);
            grants[index].extend(
                target.port.into_iter().flat_map(|port| route.callers.iter().map(move |by| by.clone().on(port))),
            );
        }
    }
    let mut accounts = vec![BTreeSet::new(); input.workloads.len()];
    for (index, workload) in input.managed() {
        pods::plan(input, index, workload, &mut plan, report);
        serve::report(workload, report);
        if input.installation.has_mesh() {
            let own = accounts::plan(input, index, workload, &mut plan, report);
            grants[index].extend(own.iter().map(|account| Caller::OwnPods(account.clone()).on_every_port()));
            accounts[index].extend(own);
            let ports = mesh::plan(input, index, workload, &routed[index], &mut plan, report);
            grants[index].extend(grants::configured(input.config, &ports));
        }
    }
    token::plan(input, &mut plan, report);
    if input.config.plumbs_mesh() {
        mtls::plan(input, &mut plan, report);
        mtls::name_accounts(&mut plan, &accounts);
    }
    if input.installation.has_mesh() {
        jobs::plan(input, &mut grants, &mut plan, report);
        for (index, workload) in input.managed().filter(|(_, workload)| workload.cluster.is_some()) {
            let protected = Protected {
                meta: naming::object(index, workload, "ray"),
                selector: workload.selector(),
                grants: std::mem::take(&mut grants[index]),
                strict: input.config.strict(),
                place: workload.subject.at(""),
            };
            if let Some(gateway) = input.installation.login_gateway() {
                protected.report_grant_to(gateway, report);
                egress::report(input, workload, &protected.grants, report);
            }
            plan.protected.push(protected);
        }
        backend_policy::plan(input, &mut plan, report);
    }
    exposure::report(input, report);
    plan
}
