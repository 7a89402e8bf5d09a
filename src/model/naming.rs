//! Names the generated objects. Users rely on these names, which `docs/contributing/architecture.md` lists.

use crate::config::{Endpoint, names};
use crate::ray::{Kind, Workload};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Meta {
    pub name: String,
    pub namespace: Option<String>,
    /// The position of the workload that the object serves.
    pub workload: Option<usize>,
}

impl Meta {
    /// Returns the metadata of another object in the same namespace and for the same workload.
    pub fn named(&self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self.clone() }
    }

    /// Returns the metadata of a supporting object in the namespace `there`. Objects for other namespaces live there
    /// too, so the name includes this object's namespace. Each `key` gives a different name.
    pub fn in_other_namespace(&self, there: &str, role: &str, key: &str) -> Self {
        let own = format!("{}.{}-{role}", self.namespace.as_deref().unwrap_or_default(), self.name);
        let name =
            format!("{}-{}", names::fit(own.trim_start_matches('.'), 240), names::digest(&format!("{own}{key}")));
        Self { name, namespace: Some(there).filter(|it| !it.is_empty()).map(Into::into), workload: self.workload }
    }
}

/// The endings of the names of a workload's objects. raygate never removes an object with any other name.
const ROLES: [&str; 21] = [
    "ray",
    "ray-strict",
    "ray-view",
    "ray-paths",
    "waypoint",
    "waypoint-strict",
    "waypoint-view",
    "waypoint-paths",
    "submitter",
    "peers",
    "peers-bounded",
    "peers-inbound",
    "groups",
    "proxies",
    // Stored output has objects with this ending, and rendering that output again must remove them.
    "fabric",
    "head",
    "metrics",
    "dashboard",
    "apps",
    "apps-grpc",
    "client",
];

/// Returns every name that an object of this workload may have, without the suffixes that an Ingress adds.
pub fn all(kind: Kind, name: &str) -> impl Iterator<Item = String> {
    ["", "-0"].into_iter().flat_map(move |zero| ROLES.map(|role| format!("{name}{zero}{}-{role}", kind_suffix(kind))))
}

/// Returns the names of the Services that raygate may make for a workload.
pub fn services(workload: &Workload) -> impl Iterator<Item = String> {
    let endpoints = [Endpoint::Dashboard, Endpoint::Serve, Endpoint::ServeGrpc, Endpoint::Client]
        .map(|one| endpoint_service(workload, one));
    endpoints.into_iter().chain(["groups", "proxies", "head", "metrics"].map(|role| service(workload, role)))
}

/// Returns the suffix that the layout `perHost` adds to an Ingress's name.
pub fn host_part(host: &str) -> String {
    format!("-{}", host.replace('*', "any").replace('.', "-"))
}

fn kind_suffix(kind: Kind) -> &'static str {
    match kind {
        Kind::Cluster => "",
        Kind::Service => "-svc",
        Kind::Job => "-job",
        Kind::CronJob => "-cron",
    }
}

/// Returns `<name>[-svc|-job|-cron]`.
pub fn stem(workload: &Workload) -> String {
    format!("{}{}", workload.name, kind_suffix(workload.kind))
}

/// Returns the metadata of the workload's object `<stem>-<role>`.
pub fn object(workload: &Workload, role: &str) -> Meta {
    debug_assert!(ROLES.contains(&role));
    let name = format!("{}-{role}", stem(workload));
    Meta { name, namespace: workload.namespace.clone(), workload: Some(workload.position) }
}

/// Names the workload's own waypoint or, for a job, the one that the RayAccess `access` gives all jobs of the
/// namespace. Jobs share one because a finished job stays in the cluster, and would keep its own waypoint running.
pub fn waypoint(workload: &Workload, access: &str) -> Meta {
    let own = object(workload, "waypoint");
    match workload.kind {
        Kind::Job | Kind::CronJob => {
            Meta { name: format!("ray-jobs-waypoint-{}", names::digest(access)), workload: None, ..own }
        }
        Kind::Cluster | Kind::Service => own,
    }
}

/// Names a ServiceAccount in at most 50 characters. KubeRay cuts the account name of an autoscaling head to that
/// length, and then does not find the account.
pub fn account(workload: &Workload, role: &str) -> Meta {
    let meta = object(workload, role);
    meta.named(names::fit(&meta.name, 50))
}

/// Names a Service so that it sorts before `<name>-head-svc` by its role, and before `<name>-<random>-head-svc` by a
/// `-0`. Of two equally old Services for one port, Istio takes the protocol of the first by name, and KubeRay's say
/// TCP.
fn service(workload: &Workload, role: &str) -> String {
    debug_assert!(ROLES.contains(&role));
    let zero = if workload.names_its_cluster() { "" } else { "-0" };
    format!("{}{zero}{}-{role}", workload.name, kind_suffix(workload.kind))
}

/// Names a Service. The roles sort in the order in which their protocols must win: an endpoint's Service, then
/// `groups`, then the Services that list ports as TCP.
pub fn service_meta(workload: &Workload, role: &str) -> Meta {
    Meta { name: service(workload, role), namespace: workload.namespace.clone(), workload: Some(workload.position) }
}

pub fn endpoint_service(workload: &Workload, endpoint: Endpoint) -> String {
    let role = match endpoint {
        Endpoint::Dashboard => "dashboard",
        Endpoint::Serve => "apps",
        Endpoint::ServeGrpc => "apps-grpc",
        Endpoint::Client => "client",
    };
    service(workload, role)
}
