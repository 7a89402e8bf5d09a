//! Who is admitted to a cluster from outside it, and to which ports.

use std::collections::BTreeMap;

use super::{Caller, Grant, Route};
use crate::config::Config;
use crate::ray::Role;

/// `access.principals` on every port, and `access.metricsFrom` on the metrics ports.
pub fn configured(config: &Config, ports: &BTreeMap<u16, Role>) -> Vec<Grant> {
    let principals = config.principals.iter().map(|(p, _)| Grant { caller: Caller::Principal(p.clone()), port: None });
    let metrics = ports.iter().filter(|(_, role)| role.is_metrics());
    let scrapers = metrics.flat_map(|(&number, _)| {
        config.scrapers.iter().map(move |scraper| Grant { caller: scraper.clone().into(), port: Some(number) })
    });
    principals.chain(scrapers).collect()
}

/// Whoever carries `route`, on the one port that it leads to.
pub fn for_route(route: &Route) -> impl Iterator<Item = Grant> {
    let port = route.ray.and_then(|target| target.port);
    route.callers.iter().filter(move |_| port.is_some()).map(move |caller| Grant { caller: caller.clone(), port })
}
