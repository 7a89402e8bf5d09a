//! Finds the Serve application that a route leads to. Serve picks the one with the longest `route_prefix` that fits the
//! path.

use std::collections::HashSet;

use crate::model::{Input, Route, is_within};
use crate::report::{Code, Report};

/// Returns the names and prefixes of the applications behind `route`, as far as the manifest shows them.
fn applications_behind(input: &Input, route: &Route) -> Vec<(String, String)> {
    match route.ray.and_then(|target| target.workload) {
        Some(index) if route.leads_to_applications() => input.workloads[index].serve.applications(),
        _ => Vec::new(),
    }
}

/// Returns the name of the application whose prefix, other than `/`, the route's path is or lies under.
pub fn serving(input: &Input, route: &Route) -> Option<String> {
    let path = route.prefix()?;
    let fitting = applications_behind(input, route)
        .into_iter()
        .filter(|(_, prefix)| !prefix.is_empty() && is_within(path, prefix));
    fitting.max_by_key(|(_, prefix)| prefix.len()).map(|(name, _)| name)
}

/// Reports a route to one application that would publish another, whose prefix lies below it. No gateway can keep
/// callers from that one, since Serve decodes a path that the gateway has compared as it was spelled.
pub fn report_nested(input: &Input, routes: &[Route], report: &mut Report) {
    let key =
        |route: &Route, path: &str| (route.via, route.entry, route.ray.and_then(|it| it.workload), path.to_owned());
    let published: HashSet<_> = routes.iter().filter_map(|route| Some(key(route, route.kept()?))).collect();
    for (route, path, own) in routes.iter().filter_map(|it| Some((it, it.kept()?, serving(input, it)?))) {
        let mut below = applications_behind(input, route).into_iter().filter(|(_, prefix)| is_within(prefix, path));
        if let Some((name, prefix)) = below.find(|(_, prefix)| !published.contains(&key(route, prefix))) {
            let message = format!(
                "this route to the application {own} would publish {name} too, whose route_prefix {prefix} lies below it. \
                 Move that one out from under {path}, or list {prefix} as a path of the same host"
            );
            report.add(Code::ShadowedRoute, &route.place, message);
        }
    }
}
