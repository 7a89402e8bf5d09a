//! Routes that get in each other's way. No controller reports these: one of them wins, and not always the same.

use std::collections::HashMap;

use serde_json::Value;

use crate::config::{Endpoint, PathType};
use crate::krm::{Code, Report, Resource, each};
use crate::plan::{Input, Route, Via};
use crate::ray::Token;

/// The first segments of the dashboard's own pages and API.
const DASHBOARD_PATHS: [&str; 8] = ["api", "static", "logs", "nodes", "logical", "events", "worker", "task"];

/// The ways in which a pattern says "and all below".
const WILDCARD_TAILS: [&str; 6] = ["(/|$)(.*)", "/?(.*)", "(.*)", ".*", "*", "$"];

/// The path that a prefix, or a pattern that amounts to one, starts from.
fn base(path: &str) -> String {
    let path = WILDCARD_TAILS.iter().find_map(|tail| path.strip_suffix(tail)).unwrap_or(path);
    path.trim_end_matches('/').replace("\\.", ".")
}

pub fn report(input: &Input, routes: &[Route], report: &mut Report) {
    let mut by_base: HashMap<_, Vec<&Route>> = HashMap::new();
    let mut by_host: HashMap<_, &Route> = HashMap::new();
    let mut token_hosts = HashMap::new();
    let who = |route: &Route| match route.meta.workload {
        Some(index) => format!("{} for {}", route.backend.service, input.workloads[index].subject),
        None => route.backend.service.clone(),
    };
    for route in routes {
        let exact = |route: &Route| route.path_type == PathType::Exact;
        let same = by_base.entry((route.via, route.host.as_str(), base(&route.path))).or_default();
        // An exact path may stand beside the prefix of the same name, unless that one redirects it.
        let clashes = |other: &&&Route| match (exact(route), exact(other)) {
            (true, true) => route.path == other.path,
            (a, b) => a == b || route.stripped().or(other.stripped()).is_some(),
        };
        if let Some(other) = same.iter().find(clashes) {
            let message = format!(
                "{} would lead both to {} and to {}. Tell them apart with {{name}} and {{namespace}}, or by name",
                route.address(),
                who(other),
                who(route)
            );
            report.add(Code::DuplicateRoute, &route.place, message);
            continue;
        }
        same.push(route);

        let first = *by_host.entry((route.via, route.host.as_str())).or_insert(route);
        if !std::ptr::eq(first, route) && (first.is_grpc() || route.is_grpc()) {
            let message = format!("Ray Client shares {} with another route. Give it a host of its own", route.host);
            report.add(Code::Unsupported, &route.place, message);
        }
        if let Some(index) =
            route.ray.filter(|target| target.endpoint == Endpoint::Dashboard).and_then(|target| target.workload)
            && input.workloads[index].cluster.as_ref().is_some_and(|cluster| cluster.token() != Token::Off)
            && *token_hosts.entry((route.via, &route.host)).or_insert(index) != index
        {
            let message = "dashboards on one host share the cookie that holds Ray's token, so each cluster is sent \
                           the other's. Give each a host of its own";
            report.add(Code::RouteAtRisk, &route.place, message);
        }
    }

    for inner in routes {
        let path = base(&inner.path);
        for (end, _) in path.match_indices('/') {
            let outers = by_base.get(&(inner.via, inner.host.as_str(), path[..end].to_owned())).into_iter().flatten();
            for outer in outers.filter(|outer| outer.path_type != PathType::Exact) {
                let next = path[end + 1..].split('/').next().unwrap_or_default();
                let takes_from_ray = outer.endpoint() == Some(Endpoint::Dashboard) && DASHBOARD_PATHS.contains(&next);
                let by_controller = inner.via == Via::Ingress && input.controller.shadows(outer, inner);
                if outer.stripped().is_some() || takes_from_ray || by_controller {
                    let message = format!(
                        "{} ({}) lies under {} ({}), and one would take requests meant for the other. Move one of them",
                        inner.address(),
                        who(inner),
                        outer.address(),
                        who(outer)
                    );
                    report.add(Code::ShadowedRoute, &inner.place, message);
                }
            }
        }
    }

    for &resource in &input.neighbours.resources {
        for (via, host, path) in claimed_by(input, resource) {
            if let Some(route) = by_base.get(&(via, host, base(path))).and_then(|routes| routes.first()) {
                let message =
                    format!("{} is also the route to {}. Remove this one, or move either", route.address(), who(route));
                report.add(Code::DuplicateRoute, &resource.subject().at("spec"), message);
            }
        }
    }
}

/// The hosts and paths that another object in the input takes on the same controller or gateway.
fn claimed_by<'a>(input: &Input, resource: Resource<'a>) -> Vec<(Via, &'a str, &'a str)> {
    let (config, spec) = (input.config, &resource.value["spec"]);
    let class = spec["ingressClassName"].as_str().or(resource.annotation(crate::config::CLASS_ANNOTATION));
    let parents = config.spec.http_route.iter().flat_map(|route| &route.parent_refs);
    let mut claims = Vec::new();
    if resource.is("networking.k8s.io", "Ingress") && class == config.class.as_deref() {
        for rule in each(&spec["rules"]) {
            let host = rule["host"].as_str().unwrap_or_default();
            claims.extend(
                each(&rule["http"]["paths"]).map(|path| (Via::Ingress, host, path["path"].as_str().unwrap_or("/"))),
            );
        }
    } else if resource.is("networking.istio.io", "VirtualService")
        && each(&spec["gateways"]).any(|g| g == config.kubeflow_gateway())
    {
        let matches = each(&spec["http"])
            .flat_map(|route| each(&route["match"]))
            .filter(|_| each(&spec["hosts"]).any(|h| h == "*"));
        claims
            .extend(matches.filter_map(|matched| Some((Via::KubeflowGateway, "", matched["uri"]["prefix"].as_str()?))));
    } else if resource.is("gateway.networking.k8s.io", "HTTPRoute")
        && parents.into_iter().any(|ours| each(&spec["parentRefs"]).any(|theirs| theirs["name"] == ours.name))
    {
        for host in each(&spec["hostnames"]).filter_map(Value::as_str) {
            let paths = each(&spec["rules"]).map(|rule| rule["matches"][0]["path"]["value"].as_str().unwrap_or("/"));
            claims.extend(paths.map(|path| (Via::HttpRoute, host, path)));
        }
    }
    claims
}
