//! Works out what each role gives the callers that a RayAccess names, at the pods and at a gateway.

mod faults;

use std::collections::BTreeMap;

pub use faults::{GATEWAY_GRANTED, report, report_configured};
use itertools::{Itertools, chain};

use crate::config::placeholder::NAMESPACE;
use crate::config::{AccessRole, Config, Endpoint, Grantee, ResolvedGrant};
use crate::gateways::EntranceReader;
use crate::model::{Caller, Grant, Input, Route, Via, is_within};
use crate::ray::dashboard::SERVE_HEALTH;
use crate::ray::{Cluster, Role, Workload};

/// Whether `role` reaches a port of this kind.
fn reaches(role: AccessRole, port: Role) -> bool {
    match role {
        AccessRole::View => port == Role::Dashboard,
        AccessRole::Serve => port.is_serve(),
        AccessRole::Metrics => port.is_metrics(),
        AccessRole::Run => matches!(port, Role::Dashboard | Role::Client),
    }
}

/// Returns what the proxies that carry `route` are granted at the pods.
///
/// A sidecar resolves `/chat/..;/embed` to `/embed`, after a controller has taken that path for one below `/chat`. So
/// where a route keeps an application's prefix, the sidecar admits the controller below that prefix alone.
pub fn of_controller(input: &Input, route: &Route) -> Vec<Grant> {
    let Some(port) = route.ray.and_then(|target| target.port) else { return Vec::new() };
    let prefix = if input.has_sidecars(route.meta.namespace.as_deref()) { route.kept() } else { None };
    let of_caller = |caller: &Caller| {
        let paths = match (prefix, caller) {
            (None, _) | (_, Caller::KubeflowGateway) => vec![None],
            // A load balancer checks Serve's health from its own addresses.
            (_, Caller::Addresses(_)) => vec![prefix, Some(SERVE_HEALTH)],
            _ => vec![prefix],
        };
        let whole = caller.clone().on(port);
        paths.into_iter().map(move |path| Grant { path: path.map(Into::into), ..whole.clone() })
    };
    route.callers.iter().flat_map(of_caller).collect()
}

fn caller(granted: &ResolvedGrant, workload: &Workload) -> Caller {
    let filled = |name: &str| name.replace(NAMESPACE, workload.namespace.as_deref().unwrap_or_default());
    match &granted.to {
        Grantee::User(name) => Caller::User(filled(name)),
        Grantee::Group(name) => Caller::Group(filled(name)),
        Grantee::Account(account) => Caller::Principal(account.clone()),
        Grantee::Addresses(blocks) => Caller::Addresses(blocks.clone()),
    }
}

/// Returns what `granted` gives on one port of `workload`.
fn on_port(granted: &ResolvedGrant, workload: &Workload, (number, port): (u16, Role)) -> Vec<Grant> {
    let grant = |path| Grant { role: Some(granted.role), path, ..caller(granted, workload).on(number) };
    match &granted.paths {
        None if reaches(granted.role, port) => vec![grant(None)],
        Some(paths) if port == Role::Serve => {
            paths.iter().map(|it| grant((!it.is_empty()).then(|| it.clone()))).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether the pods' own policy can identify this user or group, on the requests of `route`.
fn is_told_at_pods(grantee: &Grantee, route: &Route) -> bool {
    route.passes_kubeflows_gateway() && (route.carries_token || !matches!(grantee, Grantee::Group(_)))
}

/// Returns the grants of `access.principals` on every port, of `access.metricsFrom` on the metrics ports, and of
/// `access.grants` by role. `routes` are the routes to `workload`.
pub fn configured(input: &Input, workload: &Workload, routes: &[&Route], ports: &BTreeMap<u16, Role>) -> Vec<Grant> {
    let Config { principals, scrapers, .. } = input.config;
    let metrics = ports.iter().filter(|(_, role)| role.is_metrics()).map(|(&number, _)| number);
    let granted = input.grants_for(workload);
    let granted = granted.filter(|it| !it.to.logs_in() || routes.iter().any(|route| is_told_at_pods(&it.to, route)));
    let granted =
        granted.flat_map(|it| ports.iter().flat_map(move |(&number, &port)| on_port(it, workload, (number, port))));
    let as_in_header = |grant: Grant| match grant.caller.user() {
        Some(name) => Grant { caller: Caller::User(input.installation.user(name)), ..grant },
        None => grant,
    };
    chain!(
        principals.iter().map(|(principal, _)| Caller::Principal(principal.clone()).on_every_port()),
        metrics.cartesian_product(scrapers).map(|(port, it)| Caller::from(it.clone()).on(port)),
        granted.map(as_in_header),
    )
    .collect()
}

/// Returns what `granted` gives through `route`, with the paths that the route's gateway sees.
fn on_route(granted: &ResolvedGrant, workload: &Workload, route: &Route) -> Vec<Grant> {
    let Some(port) = route.ray.and_then(|target| target.port.zip(target.role)) else { return Vec::new() };
    let (base, is_exact) = (route.path.trim_end_matches('/'), route.path_type == crate::config::PathType::Exact);
    let as_seen = |grant: Grant| {
        let path = match grant.path.as_deref() {
            Some(path) if route.stripped().is_some() => Some(format!("{base}{path}")),
            Some(path) if !is_within(base, path) => Some((is_within(path, base) && !is_exact).then(|| path.into())?),
            _ => None,
        };
        Some(Grant { path, ..grant })
    };
    on_port(granted, workload, port).into_iter().filter_map(as_seen).collect()
}

/// Fills in `grants`, `viewers` and `carries_token`, by which the route holds users and groups to their roles.
pub fn complete(input: &Input, route: &mut Route) {
    let workload = route.ray.and_then(|target| target.workload).map(|index| &input.workloads[index]);
    let Some(workload) = workload.filter(|it| it.managed) else { return };
    let granted = input.grants_for(workload).filter(|it| it.to.logs_in());
    if route.knows_users() {
        route.grants = granted.clone().flat_map(|it| on_route(it, workload, route)).collect();
        route.viewers =
            granted.filter(|it| it.role == AccessRole::View).map(|it| caller(it, workload)).unique().collect();
    } else if route.via == Via::KubeflowGateway {
        route.carries_token = { granted }.any(|it| matches!(it.to, Grantee::Group(_)));
    }
}

/// Returns the grant for the Gateway that the operator makes, which carries all Serve traffic under incremental
/// upgrade.
pub fn of_upgrade(input: &Input, workload: &Workload, cluster: &Cluster) -> Option<Grant> {
    let route = crate::gateways::of_upgrade(&EntranceReader::new(input.inventory), workload, cluster)?;
    let caller = route.caller.as_deref()?;
    input.config.obeys_workloads().then(|| caller.clone().on(cluster.port(Endpoint::Serve)))
}

/// Whether the operator makes a Gateway for `workload`, and no grant could admit its pods.
pub fn lacks_upgrade_gateway(input: &Input, workload: &Workload) -> bool {
    let mut roles = chain(
        input.grants_for(workload).filter(|it| !it.to.logs_in()).map(|it| it.role),
        input.config.spec.network_policy.from.iter().filter_map(|it| it.role),
    );
    workload.serve.upgrades_incrementally()
        && workload.cluster.as_ref().is_some_and(|cluster| of_upgrade(input, workload, cluster).is_none())
        && !roles.contains(&AccessRole::Serve)
}

/// Returns the endpoints that accounts and pods with the role `view` or `serve` call with no route.
pub fn called_directly(input @ &Input { config, .. }: &Input, workload: &Workload) -> Vec<Endpoint> {
    let accounts = input.grants_for(workload).filter(|it| matches!(it.to, Grantee::Account(_))).map(|it| it.role);
    let roles = accounts.chain(config.spec.network_policy.from.iter().filter_map(|peer| peer.role)).collect_vec();
    let endpoints = [(AccessRole::View, Endpoint::Dashboard), (AccessRole::Serve, Endpoint::Serve)];
    endpoints.into_iter().filter(|(role, _)| roles.contains(role)).map(|(_, endpoint)| endpoint).collect()
}
