//! The URLs of a workload, as `explain` and `diff` list them.

use std::collections::HashSet;

use itertools::chain;
use serde::Serialize;

use crate::access::{AuditedWorkload, Purpose};
use crate::config::Endpoint;
use crate::gateways::Rewrite;
use crate::model::{Demand, Guard, Login, Operation};

#[derive(Clone, Serialize)]
pub struct Url {
    #[serde(rename = "url")]
    pub text: String,
    /// The purpose of the port that the URL leads to, such as "dashboard".
    pub endpoint: &'static str,

    pub login: Login,
    /// The object that publishes the URL, as `Kind/name`.
    pub via: String,
    /// Each way to pass the login, if the gateway's configuration shows who passes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub passes: Vec<String>,
    /// Whether the URL leads to Serve under a rewritten path, so that the path does not choose the application.
    #[serde(rename = "everyApplication", skip_serializing_if = "std::ops::Not::not")]
    pub every_application: bool,
    /// The login, which also demands the URL's own path if that path chooses among Serve's applications.
    #[serde(skip)]
    pub guard: Guard,
}

pub fn of(audited: &AuditedWorkload) -> Vec<Url> {
    let (mut urls, mut seen) = (Vec::new(), HashSet::new());
    for route in &audited.destinations {
        let (subject, login) = (&route.place.subject, route.login());
        let Some(endpoint) = route.purpose.map(Purpose::name) else { continue };
        let passes = if route.guard.tells_who_passes() { route.guard.describe_alternatives() } else { Vec::new() };
        let is_serve = route.purpose == Some(Purpose::Serve);
        let own_path = route.url.split_once("://").map_or(&*route.url, |(_, rest)| rest).trim_end_matches('/');
        let own_path = own_path.find('/').map(|start| Demand::Only(Operation::below(&own_path[start..])));
        let own_path = if is_serve && route.rewrite == Rewrite::None { own_path } else { None };
        if seen.insert((&route.url, endpoint, login, subject, passes.clone())) {
            urls.push(Url {
                text: route.url.clone(),
                endpoint,
                login,
                via: format!("{}/{}", subject.kind, subject.name),
                passes,
                every_application: is_serve && route.rewrite != Rewrite::None,
                guard: own_path.map_or_else(|| Guard::clone(&route.guard), |it| route.guard.and(&it.into())),
            });
        }
    }
    // A path that only redirects to itself with a slash is not worth a line.
    let known: HashSet<_> = seen.into_iter().map(|(url, _, login, _, passes)| (url.clone(), login, passes)).collect();
    urls.retain(|it| !known.contains(&(format!("{}/", it.text), it.login, it.passes.clone())));
    urls
}

/// Returns the addresses of the dashboard, Ray Client and Serve, through Services that outlast any one RayCluster.
pub fn within_namespace(audited: &AuditedWorkload) -> Vec<String> {
    let (workload, head) = (audited.workload, audited.head());
    let address = |(scheme, endpoint): (&str, Endpoint)| {
        let port = audited.cluster.port(endpoint);
        if workload.is_runtime() {
            return Some(format!("{scheme}://NAME-head-svc:{port}"));
        }
        let version = audited.installation.assumed_kuberay();
        let is_made = |name: &str| {
            chain(workload.head_service(version), workload.serve_service(version)).any(|it| it.name == name)
        };
        let stable = head.services.iter().filter(|it| {
            (it.object.is_some() || is_made(&it.name))
                && (workload.names_its_cluster() || !it.name.starts_with(&workload.cluster_name()))
        });
        let found =
            stable.filter_map(|it| Some((it, it.ports.iter().find(|it| it.target(&head.group.pod) == Some(port))?)));
        let usual = if endpoint == Endpoint::Serve { "-serve-svc" } else { "-head-svc" };
        // raygate's headless Services lead to the workers too.
        let found = found.filter(|(it, _)| {
            endpoint == Endpoint::Serve || !workload.has_kuberay() || it.selector.contains_key("ray.io/node-type")
        });
        // A sidecar calls an ambient pod with its identity only through a Service that has a cluster IP.
        let (service, listed) =
            found.min_by_key(|(it, _)| (it.headless && head.is_ambient(), !it.name.ends_with(usual), it.headless))?;
        Some(format!("{scheme}://{}:{}", service.name, listed.number))
    };
    let serve = audited.shows_serve().then_some(("http", Endpoint::Serve));
    chain([("http", Endpoint::Dashboard), ("ray", Endpoint::Client)], serve).filter_map(address).collect()
}
