//! Configuration and workloads in, a plain model of routes, grants and edits out. Every decision is made here.

mod accounts;
mod ambient;
mod backend_policy;
mod controller;
mod dashboard_url;
mod direct;
mod egress;
mod exposure;

mod grants;
mod input;
mod jobs;
mod listed_ports;
mod mesh;
mod model;
mod monitoring;
mod mtls;
pub mod naming;
mod network;
mod peers;
mod pods;
mod ports;
mod protected;
mod roles;
mod routes;
mod scrapers;
mod serve;
mod sidecar;
mod token;
mod waypoint;

pub use ambient::AMBIENT_LABELS;
pub use controller::{Abilities, Controller};
pub use grants::{Caller, Grant};
pub use input::Input;
pub use model::*;
pub use naming::Meta;
pub use network::report_shut_out;
pub use protected::{Ingress, Network, OpenPaths, Protected, Proxied, Waypoint};
pub use routes::is_literal;

use std::collections::BTreeSet;

use crate::config::MeshMode;
use crate::report::Report;
use mesh::{Member, Mode};

pub const NAMESPACE_WAYS: &str = "Set metadata.namespace on the workload (in kustomize, `namespace:` beside \
                                  `transformers:`), pass --namespace, set RAYGATE_NAMESPACE, or set spec.namespace";

/// Nothing where there is no mesh.
fn mode(input: &Input) -> Option<&'static dyn Mode> {
    input.installation.has_mesh().then_some(match input.config.spec.mesh.mode {
        MeshMode::Sidecar => &peers::Sidecars,
        MeshMode::Direct => &direct::Direct,
        MeshMode::Ambient => &ambient::Ambient,
    })
}

pub fn plan(input: &Input, report: &mut Report) -> Plan {
    let mut plan = Plan { edits: vec![Vec::new(); input.workloads.len()], ..Plan::default() };
    routes::plan(input, &mut plan, report);
    let (mode, (mut grants, mut routed)) = (mode(input), route_grants(input, &plan.routes, report));

    for (index, workload) in input.managed() {
        routed[index].extend(roles::called_directly(input.config, index, workload));
    }

    let mut accounts = vec![BTreeSet::new(); input.workloads.len()];
    let mut members = Vec::new();
    for (index, workload) in input.managed() {
        pods::plan(input, index, workload, &mut plan, report);
        serve::report(workload, report);
        let Some(cluster) = &workload.cluster else { continue };
        mesh::report_conflict(input, workload, report);
        let member = Member { index, workload, cluster, routed: &routed[index] };
        if mode.is_some() {
            let own = accounts::plan(input, index, workload, &mut plan, report);
            grants[index].extend(own.iter().map(|account| Caller::OwnPods(account.clone()).on_every_port()));
            accounts[index].extend(own);
        }
        let ports = match mode.filter(|_| !workload.is_external()) {
            Some(mode) => mode.connect(input, &member, &mut plan, report),
            None if mode.is_none() && !workload.is_external() && network::is_planned(input, workload) => {
                ports::settle(input, &member, &mut plan.edits[index], report).into_iter().rev().flatten().collect()
            }
            None => mesh::ports_as_written(&member),
        };
        grants[index].extend(roles::configured(input.config, &ports));
        members.push((member, ports));
    }
    let modes = token::plan(input, &mut plan, report);
    if input.config.plumbs_mesh() && input.has_sidecars() {
        mtls::plan(input, &mut plan, report);
        mtls::name_accounts(&mut plan, &accounts);
    }
    jobs::plan(input, &modes, &mut grants, &mut plan, report);

    for (member, ports) in members {
        let (Member { index, workload, .. }, grants) = (member, std::mem::take(&mut grants[member.index]));
        let proxied = mode.map_or(Proxied::Nothing, |mode| mode.guard(input, &member, &grants, &mut plan, report));
        let protected = Protected {
            meta: naming::object(index, workload, "ray"),
            selector: workload.selector(),
            grants,
            strict: input.config.strict(),
            open_paths: input.on_kubeflow().then(|| OpenPaths::of(input, &member, &ports)),
            network: network::plan(input, &member, &ports, proxied, report),
            waypoint: None,
            place: workload.subject.at(""),
        };
        if let Some(gateway) = input.installation.login_gateway() {
            protected.report_grant_to(gateway, report);
        }
        if mode.is_some() {
            egress::report(input, workload, &protected.grants, report);
        }
        protected.report_roles(input, workload, report);
        plan.protected.push(protected);
    }
    if input.config.is_ambient() {
        waypoint::plan(input, &mut plan, report);
    } else if mode.is_some() {
        waypoint::avoid(input, &mut plan, report);
    }
    if mode.is_some() {
        backend_policy::plan(input, &mut plan, report);
    }
    monitoring::plan(input, &mut plan, report);
    exposure::report(input, report);
    scrapers::report(input, report);
    dashboard_url::report(input, &plan, report);
    plan
}

/// For each workload, the grants to those who arrive by a route, and where its routes lead.
fn route_grants(input: &Input, all: &[Route], report: &mut Report) -> (Vec<Vec<Grant>>, Vec<Vec<Target>>) {
    let mut grants = vec![Vec::new(); input.workloads.len()];
    let mut routed = vec![Vec::new(); input.workloads.len()];
    for route in all {
        let Some(target @ Target { workload: Some(index), port, .. }) = route.ray else { continue };
        routed[index].push(target);
        let callers = if input.installation.has_mesh() {
            route.callers.clone()
        } else {
            network::controller(input, route, &input.workloads[index], report)
        };
        grants[index].extend(callers.into_iter().filter_map(|caller| Some(caller.on(port?))));
    }
    (grants, routed)
}
