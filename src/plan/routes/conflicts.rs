//! Reports routes that take each other's requests. No controller reports these: one wins, and not always the same.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashMap};

use regex_lite::Regex;
use regex_syntax::ast::Ast;
use regex_syntax::ast::parse::Parser;

use crate::config::{Endpoint, PathType};
use crate::gateways::{EntranceBackend, Entrances, Proxy, is_literal};
use crate::model::{Input, Route};
use crate::report::{Code, Report};

/// The first segments of the dashboard's own pages and API.
const DASHBOARD_PATHS: [&str; 8] = ["api", "static", "logs", "nodes", "logical", "events", "worker", "task"];

/// A pattern with one of these endings is compared as if it were a prefix.
const WILDCARD_TAILS: [&str; 7] = ["(/|$)(.*)", "(?:/|$)(.*)", "/?(.*)", "(.*)", ".*", "*", "$"];

/// Returns the path that a prefix, or a pattern that amounts to one, starts from.
fn base(path: &str) -> String {
    let path = WILDCARD_TAILS.iter().find_map(|tail| path.strip_suffix(tail)).unwrap_or(path);
    path.trim_end_matches('/').replace("\\.", ".")
}

pub fn report(input: &Input, routes: &[Route], report: &mut Report) {
    let mut by_base: HashMap<_, Vec<&Route>> = HashMap::new();
    let mut by_host: HashMap<_, &Route> = HashMap::new();
    let who = |route: &Route| match route.meta.workload {
        Some(index) => format!("{} for {}", route.backend.service, input.workloads[index].subject),
        None => route.backend.service.clone(),
    };
    for route in routes {
        let exact = |route: &Route| route.path_type == PathType::Exact;
        let same = by_base.entry((route.via, route.host.as_str(), base(&route.path))).or_default();
        // An exact path may stand beside the prefix of the same name, unless the prefix needs its own rule for that
        // exact path.
        let clashes = |other: &&&Route| match (exact(route), exact(other)) {
            (true, true) => route.path == other.path,
            (a, b) => a == b || [route, other].iter().any(|it| it.stripped().or(it.kept()).is_some()),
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
            let client = [first, route].iter().any(|route| route.endpoint() == Some(Endpoint::Client));
            let message = format!(
                "{} shares {} with another route. Give it a host of its own",
                if client { "Ray Client" } else { "Serve's gRPC" },
                route.host
            );
            report.add(Code::Unsupported, &route.place, message);
        }
    }

    for inner in routes {
        let path = base(&inner.path);
        for (end, _) in path.match_indices('/') {
            let outers = by_base.get(&(inner.via, inner.host.as_str(), path[..end].to_owned())).into_iter().flatten();
            for outer in outers.filter(|outer| outer.path_type != PathType::Exact) {
                let next = path[end + 1..].split('/').next().unwrap_or_default();
                let takes_from_ray = outer.endpoint() == Some(Endpoint::Dashboard) && DASHBOARD_PATHS.contains(&next);
                let by_controller = (inner.via.gateway(input).shadows)(outer, inner);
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

    report_shadowing_patterns(input, routes, who, report);
    report_existing_duplicates(input, routes, who, report);
}

/// Reports each pattern that matches the path of a route that does not lie under it, and would win.
fn report_shadowing_patterns(input: &Input, routes: &[Route], who: impl Fn(&Route) -> String, report: &mut Report) {
    let by_base: BTreeMap<_, _> =
        routes.iter().map(|route| ((route.via, &route.host, base(&route.path).to_lowercase()), route)).collect();
    for outer in routes.iter().filter(|it| it.path_type == PathType::ImplementationSpecific && !is_literal(&it.path)) {
        // Unless the pattern is an alternation, every path that it matches starts with its literal part.
        let is_choice = Parser::new().parse(&outer.path).is_ok_and(|it| matches!(it, Ast::Alternation(_)));
        let end =
            outer.path.find(|c: char| !c.is_ascii_alphanumeric() && !"/-_".contains(c)).unwrap_or(outer.path.len());
        let start = outer.path[..if is_choice { 0 } else { end.saturating_sub(1) }].to_lowercase();
        let near = by_base.range((outer.via, &outer.host, start.clone())..);
        let near = near
            .take_while(|((via, host, path), _)| (*via, *host) == (outer.via, &outer.host) && path.starts_with(&start));
        let (pattern, own) =
            (LazyCell::new(|| Regex::new(&format!("(?i)^(?:{})", outer.path)).ok()), format!("{}/", base(&outer.path)));
        for ((.., path), &inner) in
            near.filter(|((.., path), it)| it.backend != outer.backend && !path.starts_with(&own))
        {
            let matches =
                |it: &Regex| ["", "/", "/api/jobs/"].iter().any(|below| it.is_match(&format!("{path}{below}")));
            if (outer.via.gateway(input).shadows)(outer, inner) && pattern.as_ref().is_some_and(matches) {
                let message = format!(
                    "{} ({}) also matches {} ({}), and would take its requests. Narrow the pattern",
                    outer.address(),
                    who(outer),
                    inner.address(),
                    who(inner)
                );
                report.add(Code::ShadowedRoute, &outer.place, message);
                break;
            }
        }
    }
}

/// Reports the routes of the input that use the host and path of a planned route on the same controller or gateway.
fn report_existing_duplicates(input: &Input, ours: &[Route], who: impl Fn(&Route) -> String, report: &mut Report) {
    let theirs = &Entrances::read(input.inventory).all;
    let theirs: Vec<_> = theirs
        .iter()
        .filter(|it| it.proxy != Proxy::None && !matches!(it.backend, EntranceBackend::Pods { .. }))
        .collect();
    if theirs.is_empty() {
        return;
    }
    let mut by_host: HashMap<_, HashMap<_, &Route>> = HashMap::new();
    for route in ours {
        for parent in route.via.parents(input.config, route.meta.namespace.as_deref()) {
            let host = if route.host.is_empty() { "*" } else { &route.host };
            // An object without a namespace may be applied to any.
            for parent in [parent.without_namespace(), parent] {
                by_host.entry((parent, host.to_owned())).or_default().entry(base(&route.path)).or_insert(route);
            }
        }
    }
    for other in theirs {
        let hosts =
            other.hosts.iter().filter_map(|host| by_host.get(&(other.parent.clone(), host.to_ascii_lowercase())));
        let paths = || other.paths.iter().map(|path| &path.text).filter(|path| !path.is_empty());
        for route in hosts.flat_map(|taken| paths().filter_map(|path| taken.get(&base(path)))) {
            let message =
                format!("{} is also the route to {}. Remove this one, or move either", route.address(), who(route));
            report.add(Code::DuplicateRoute, &other.place.subject.at("spec"), message);
        }
    }
}
