//! Checks that hosts and paths are well formed, and that the route's controller can serve them.

use anyhow::{Result, bail, ensure};

use super::Written;
use crate::config::placeholder::{Values, near_miss};
use crate::config::{Endpoint, PathType, names};
use crate::gateways::{Parent, is_literal};
use crate::model::{Input, Route, Via};
use crate::report::{Code, Report};

const MAX_PATH: usize = 1024;

pub fn host(written: &Written, values: Values, report: &mut Report) -> Option<String> {
    let text = written.fill(values, report)?;
    report.check(Code::InvalidHost, &written.place, clean_host(&text))
}

/// Validates and normalizes a host. DNS ignores case and a final dot. The empty host matches any.
fn clean_host(text: &str) -> Result<String> {
    if let Some(message) = near_miss(text) {
        bail!(message);
    }
    let host = text.trim().trim_end_matches('.').to_ascii_lowercase();
    ensure!(host != "*", "`*` is not a host. Write \"\" to match any host");
    // Kubernetes takes numbers with leading zeros for an address too.
    let is_numeric = host.split('.').count() == 4 && host.split('.').all(|part| part.parse::<u8>().is_ok());
    ensure!(
        !is_numeric && host.parse::<std::net::IpAddr>().is_err(),
        "{text:?} is an address. Write a DNS name, or \"\" for any host"
    );
    ensure!(!host.contains([':', '/']), "{text:?} is not a host. Leave out the scheme, the port and the path");
    ensure!(
        text.is_empty() || (host.len() <= 253 && names::is_domain(host.strip_prefix("*.").unwrap_or(&host))),
        "{text:?} is not a host. Use parts of at most 63 letters, digits and inner hyphens, with dots between"
    );
    Ok(host)
}

pub fn path(written: &Written, path_type: PathType, values: Values, report: &mut Report) -> Option<String> {
    let text = written.fill(values, report)?;
    report.check(Code::InvalidPath, &written.place, clean_path(text.trim(), path_type))
}

fn clean_path(path: &str, path_type: PathType) -> Result<String> {
    if let Some(message) = near_miss(path) {
        bail!(message);
    }
    ensure!(path.starts_with('/'), "{path:?} is not a path. Start it with `/`");
    ensure!(
        path.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"'`;#".contains(&byte)),
        "{path:?} has white space, quotes or other characters that no controller takes. Remove them"
    );
    // nginx writes a pattern between quotes, and a final backslash would escape the closing quote.
    ensure!(!path.ends_with('\\'), "{path:?} ends in a backslash, which escapes nothing. Remove it");
    if path_type != PathType::ImplementationSpecific {
        let dots = path.split('/').any(|segment| segment == "." || segment == "..");
        let encoded = path.to_ascii_lowercase().contains("%2f");
        ensure!(
            !dots && !encoded && !path.contains("//"),
            "Kubernetes refuses `//`, `.`, `..` and `%2f` in {path:?}. Remove them"
        );
    }
    Ok(path.into())
}

/// Reports what Ray, or the route's controller, cannot do with this host and path.
pub fn check_fit(input: &Input, route: &Route, report: &mut Report) {
    let (place, path) = (&route.place, &route.path);
    // The redirect to the dashboard's path adds a slash to it.
    if route.via == Via::HttpRoute && path.trim_end_matches('/').len() >= MAX_PATH {
        report.add(
            Code::InvalidPath,
            place,
            format!("an HTTPRoute takes paths below {MAX_PATH} characters. Shorten it"),
        );
    }
    match (route.path_type, is_literal(path)) {
        (PathType::Prefix, true) => {}
        (PathType::Exact, true) if route.endpoint() != Some(Endpoint::Dashboard) => {}
        _ if route.via != Via::Ingress => {
            let message = format!("{path:?} must be a plain prefix of letters, digits and `/-_.` here");
            report.add(Code::InvalidPath, place, message);
        }
        (PathType::ImplementationSpecific, _) => {}
        (PathType::Exact, false) if (route.via.gateway(input).takes_exact_pattern)(route) => {}
        (_, false) => {
            let message = format!(
                "{path:?} has more than letters, digits and `/-_.`. For a pattern, use pathType: ImplementationSpecific"
            );
            report.add(Code::InvalidPath, place, message);
        }
        (PathType::Exact, true) => {
            let message = "under `Exact` the dashboard cannot load its scripts or API. Use pathType: Prefix";
            report.add(Code::InvalidPath, place, message);
        }
    }

    if route.host.is_empty() && shares_kubeflow_gateway(input, route) {
        let message = "on Kubeflow's gateway a route for any host would take over Kubeflow's own pages. Name a host, \
                       or use `kubeflowGateway` for a path";
        report.add(Code::CatchAll, &route.host_place, message);
    }
    check_stripping_and_grpc(input, route, report);
}

/// Whether an Ingress or an HTTPRoute is served beside Kubeflow's own pages. The routes of `kubeflowGateway` have no
/// host, and their paths have a check of their own.
pub fn shares_kubeflow_gateway(input: &Input, route: &Route) -> bool {
    let istio_class = route.via.parents(input.config, None).contains(&Parent::ingress_class(Some("istio")));
    route.via != Via::KubeflowGateway && (route.passes_kubeflows_gateway() || (input.on_kubeflow() && istio_class))
}

fn check_stripping_and_grpc(input: &Input, route: &Route, report: &mut Report) {
    let (name, gateway) = (route.via.name(input), route.via.gateway(input));
    let what = if route.leads_to_serve() { "Serve" } else { "Ray Client" };
    let mut unsupported = |message: String| report.add(Code::Unsupported, &route.place, message);
    if !route.is_grpc() {
        if let (Some(prefix), Err(alternative)) = (route.stripped(), gateway.strips_prefix) {
            let (why, other) = match route.endpoint() {
                _ if route.leads_to_applications() => (
                    ", and the manifest shows no application with that route_prefix",
                    ". If an application has it, set stripPrefix: false",
                ),
                Some(_) => (", and Ray serves only at `/`", ""),
                None => ("", ""),
            };
            unsupported(format!("{name} cannot strip {prefix}{why}. {alternative}{other}"));
        } else if route.endpoint() == Some(Endpoint::Dashboard) && route.prefix().is_some() && !route.strips {
            unsupported(
                "the dashboard answers only at `/`, so its prefix has to be stripped. Remove `stripPrefix`".into(),
            );
        }
    } else if let Err(alternative) = gateway.carries_grpc {
        unsupported(format!("{name} cannot carry {what}'s gRPC. {alternative}"));
    } else if route.path != "/" || route.path_type == PathType::Exact || route.host.is_empty() {
        unsupported(format!(
            "{what} cannot live under a path over gRPC. Give it a host of its own, with the prefix `/`"
        ));
    } else if !(gateway.has_tls)(route) {
        let message = format!("{what}'s gRPC needs TLS. Add a certificate for {} to ingress.tls", route.host);
        report.add(Code::TlsGap, &route.place, message);
    }
}
