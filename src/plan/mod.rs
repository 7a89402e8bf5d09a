//! Turns a configuration and an inventory into edits and objects. Planning reports the faults of the configuration, and
//! the audit finds those of the result.

mod accounts;
mod backend_policy;
mod dashboard_url;
mod grants;
mod jobs;
mod monitoring;
mod ports;
mod routes;
mod scrapers;
mod token;

use std::collections::HashSet;

use itertools::{Itertools, chain};

use crate::cluster::Inventory;
use crate::config::Config;
use crate::dataplane;
use crate::dataplane::{ClusterOutput, PlannedCluster, network};
use crate::emit::{Object, admission};
use crate::krm::id;
use crate::model::{Caller, Edit, Grant, Input, Owner, ProtectedPods, Route, Template, Via, naming};
use crate::ray::{Cluster, Kind, Workload};
use crate::report::{Code, Report};

pub struct Plan {
    /// The edits for each workload of the inventory, by position.
    pub edits: Vec<Vec<Edit>>,
    /// The objects are in the order in which they are best applied: a policy before the route that it guards.
    pub objects: Vec<Object>,
}

pub fn plan(config: &Config, inventory: &Inventory, report: &mut Report) -> Plan {
    let input = &Input::new(config, inventory);
    grants::report_configured(input, report);
    let mut routes = routes::plan(input, report);
    let targets = input.targets();
    let tokens = token::modes(input, &targets, report);
    let mut jobs = input
        .managed()
        .map(|it| jobs::plan(input, it, targets[it.position], tokens[it.position].as_ref(), report))
        .collect_vec();
    let mut job_grants = jobs.iter_mut().filter_map(|job| job.grants.take()).into_group_map();
    let leading = routes.iter().filter_map(|route| Some((route.ray?.workload?, route))).into_group_map();

    let mut plan = Plan { edits: vec![Vec::new(); input.workloads.len()], objects: Vec::new() };
    for (workload, job) in input.managed().zip(jobs) {
        let (position, mut edits) = (workload.position, Vec::new());
        plan.objects.extend(job.account);
        if let Some(cluster) = &workload.cluster {
            let routes = leading.get(&position).map_or(&[][..], Vec::as_slice);
            let job_caller_grants = job_grants.remove(&position).unwrap_or_default().concat();
            let parts = plan_cluster(input, (workload, cluster), routes, job_caller_grants, report);
            edits = parts.edits;
            plan.objects.extend(parts.objects);
        }
        edits.extend(chain!(
            token::edits(workload, tokens[position].as_ref()),
            job.edits,
            monitoring::edits(config, workload)
        ));
        if workload.is_runtime() {
            plan.objects.extend(admission::objects(
                config,
                workload,
                &edits,
                (dataplane::of(input, workload).admission)(),
            ));
        }
        plan.edits[position] = edits;
    }
    // The jobs of a namespace share a waypoint, and each has emitted it, so the duplicates are dropped.
    let mut shared = HashSet::new();
    plan.objects.retain(|it| !it.workloads.is_empty() || shared.insert(id(&it.value)));
    plan.objects.extend(backend_policy::objects(input, &routes, report));
    routes.extend(monitoring::grafana_routes(input, &routes, report));
    routes::risks::report(input, &routes, report);
    for via in Via::ALL {
        let own = routes.iter().filter(|route| route.via == via).collect_vec();
        (via.gateway(input).check)(&own, input, report);
        plan.objects.extend((via.gateway(input).objects)(&own, input));
    }
    scrapers::report(input, report);
    dashboard_url::report(input, &routes, report);
    plan
}

fn plan_cluster(
    input: &Input,
    (workload, cluster): (&Workload, &Cluster),
    routes: &[&Route],
    job_caller_grants: Vec<Grant>,
    report: &mut Report,
) -> ClusterOutput {
    let (config, is_guarded) = (input.config, input.config.in_mesh() || network::is_planned(input, workload));
    let needs_pod_label = is_guarded || routes.iter().any(|route| route.backend.owner == Owner::Raygate);
    let edits = pod_edits(workload, cluster, needs_pod_label, report);
    let accounts =
        if input.config.in_mesh() { accounts::of_groups(input, workload, cluster, report) } else { Vec::new() };

    let called = grants::called_directly(input, workload);
    let targets = routes.iter().filter_map(|route| route.ray).filter(|it| it.port == Some(cluster.port(it.endpoint)));
    let served = targets.map(|it| it.endpoint).chain(called.clone()).collect_vec();
    let (numbers, moved) = if is_guarded && !workload.is_external() {
        ports::assign(input, workload, &served, report)
    } else {
        (ports::as_written(workload), Vec::new())
    };

    let grants = chain!(
        routes.iter().flat_map(|route| grants::of_controller(input, route)),
        accounts.iter().map(|it| Caller::OwnPods(it.name.clone()).on_every_port()),
        grants::configured(input, workload, routes, &numbers),
        job_caller_grants,
        is_guarded.then(|| grants::of_upgrade(input, workload, cluster)).flatten(),
    );
    let (meta, selector) = (naming::object(workload, "ray"), workload.selector());
    let protected = ProtectedPods { meta, selector, grants: grants.collect(), strict: config.strict() };
    let planned = PlannedCluster { input, workload, cluster, routes, called, ports: numbers, protected };
    grants::report(&planned, report);
    let parts = (dataplane::of(input, workload).plan)(&planned, report);
    let made = accounts.iter().filter_map(|it| it.generated.as_ref()).unique().map(accounts::object).collect_vec();
    ClusterOutput {
        edits: chain!(edits, accounts.into_iter().filter_map(|it| it.edit), moved, parts.edits).collect(),
        objects: chain(made, parts.objects).collect(),
    }
}

/// Refuses what KubeRay would refuse, switches the operator's own Ingress off, and adds the label by which a policy
/// selects pods whose cluster's name is random.
fn pod_edits(workload: &Workload, cluster: &Cluster, needs_pod_label: bool, report: &mut Report) -> Vec<Edit> {
    let mut edits = Vec::new();
    if workload.kind == Kind::Service && cluster.head_service_name().is_some() {
        let field = cluster.head.field.join("headService.metadata.name");
        let message = "KubeRay rejects a RayService that names its head Service, since two clusters run during an \
                       upgrade. Remove this, and use <name>-head-svc";
        report.add(Code::InvalidWorkload, &workload.at(&field), message);
    }
    if cluster.head_spec.enable_ingress {
        let field = cluster.head.field.key("enableIngress");
        let message = "raygate switched this off, because the operator's Ingress has no login. Remove the field, and \
                       delete any `…-head-ingress` that the operator has already made";
        report.add(Code::OperatorIngress, &workload.at(&field), message);
        edits.push(Edit::Set(field, false.into()));
    }
    if workload.names_its_cluster() {
        return edits;
    }
    for group in workload.groups() {
        match Template::of(workload, group).label(workload.pod_label()) {
            (field, None) if needs_pod_label => edits.push(Edit::Set(field, workload.name.as_str().into())),
            (field, Some(value)) if value != workload.name => {
                let message = format!("this label selects the pods of {value:?}, not {:?}. Remove it", workload.name);
                report.add(Code::InvalidWorkload, &workload.at(&field), message);
            }
            _ => {}
        }
    }
    edits
}
