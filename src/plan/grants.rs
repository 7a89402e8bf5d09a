//! Who is admitted to a cluster from outside it, and to which ports.

use super::{Caller, Grant, Route};
use crate::config::Config;
use crate::ray::Workload;

/// `access.principals` on every port, and `access.metricsFrom` on the metrics ports.
pub fn configured(config: &Config, workload: &Workload) -> Vec<Grant> {
    let principals = config.principals.iter().map(|(p, _)| Grant { caller: Caller::Principal(p.clone()), port: None });
    let metrics = workload.groups().flat_map(|group| &group.ports).filter(|port| port.role.is_metrics());
    let scrapers = metrics.flat_map(|port| {
        config.scrapers.iter().map(|scraper| Grant { caller: scraper.clone().into(), port: Some(port.number) })
    });
    principals.chain(scrapers).collect()
}

/// Whoever carries `route`, on the one port that it leads to.
pub fn for_route(route: &Route) -> impl Iterator<Item = Grant> {
    let port = route.ray.and_then(|target| target.port);
    route.callers.iter().filter(move |_| port.is_some()).map(move |caller| Grant { caller: caller.clone(), port })
}
