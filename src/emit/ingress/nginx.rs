//! ingress-nginx. Its annotations cover a whole Ingress, so each behaviour gets one of its own.

use super::{IDLE_TIMEOUT, IngressWriter, Rule, check_regex, escaped, own};
use crate::cluster::Inventory;
use crate::cluster::controllers::nginx::{self, PREFIX as NGINX};
use crate::config::{Config, PathType};
use crate::plan::{Abilities, Controller, Login, Route};
use crate::report::{Code, Report};

pub struct Nginx;

impl Controller for Nginx {
    fn abilities(&self) -> Abilities {
        Abilities {
            strips_prefix: Ok(()),
            forwards_auth: Ok(()),
            carries_grpc: Ok(()),
            // That takes a snippet, and the controller refuses snippets by default.
            removes_authorization: false,
        }
    }

    /// Once a host has a regular expression, nginx tries its paths from the longest text down.
    fn shadows(&self, outer: &Route, inner: &Route) -> bool {
        let inner = inner.stripped().map_or_else(|| inner.path.clone(), pattern);
        outer.path_type == PathType::ImplementationSpecific && outer.path.len() >= inner.len()
    }

    fn check(&self, routes: &[&Route], config: &Config, inventory: &Inventory, report: &mut Report) {
        let annotation = |key| config.at("ingress.annotations").key(&format!("{NGINX}{key}"));
        for route in routes {
            let rewrites = own(route, NGINX, "rewrite-target");
            if route.stripped().is_some() && rewrites.is_some_and(|target| target != "/$1") {
                let message = "this replaces the `/$1` that strips the prefix. Remove it, or use pathType: \
                               ImplementationSpecific";
                report.add(Code::RouteAtRisk, &annotation("rewrite-target"), message);
            }
            let is_pattern =
                route.path_type == PathType::ImplementationSpecific && !crate::plan::is_literal(&route.path);
            if is_pattern && rewrites.is_none() && own(route, NGINX, "use-regex") != Some("true") {
                let message = format!(
                    "nginx would take this path literally. Add the annotation {NGINX}use-regex or rewrite-target"
                );
                report.add(Code::InvalidPath, &route.place, message);
            } else {
                check_regex(route, true, report);
            }
            if let Login::Forward { url, sign_in } = &route.login {
                if let Some(fix) = nginx::lets_others_pass(&route.as_ingress_path()) {
                    report.add(Code::LoginIneffective, &config.at("ingress.annotations"), fix);
                }
                if route.annotations.get(&format!("{NGINX}auth-url")).is_some_and(|theirs| theirs != url) {
                    report.add(
                        Code::LoginIneffective,
                        &annotation("auth-url"),
                        "this would replace ingress.auth.url. Keep one",
                    );
                }
                let refused = |c: char| !c.is_ascii_alphanumeric() && !"-._~/:,?&=$".contains(c);
                if let Some(c) = url.chars().chain(sign_in.iter().flat_map(|url| url.chars())).find(|&c| refused(c)) {
                    let message = format!(
                        "ingress-nginx refuses `{c}` in these URLs. Set that on the login proxy, or use allowed_groups"
                    );
                    report.add(Code::Unsupported, &config.at("ingress.auth"), message);
                }
            }
            let passed = own(route, NGINX, "auth-response-headers")
                .is_some_and(|list| list.to_lowercase().contains("authorization"));
            if passed && route.hides_authorization && !inventory.installation.has_mesh() {
                let message =
                    "this hands the login's Authorization header to Ray, which answers 401. Take it off the list";
                report.add(Code::RouteAtRisk, &annotation("auth-response-headers"), message);
            }
        }
    }
}

fn pattern(prefix: &str) -> String {
    format!("{}/(.*)", escaped(prefix))
}

impl IngressWriter for Nginx {
    fn rules(&self, config: &Config, route: &Route) -> Vec<Rule> {
        let mut rule = Rule::plain(route);
        if route.is_grpc() {
            rule.suffix = "-grpc";
            rule.preset(NGINX, "backend-protocol", "GRPC");
            // A session is one long request.
            rule.preset(NGINX, "proxy-body-size", "0");
        }
        rule.preset(NGINX, "proxy-body-size", "100m");
        rule.preset(NGINX, "proxy-read-timeout", IDLE_TIMEOUT);
        rule.preset(NGINX, "proxy-send-timeout", IDLE_TIMEOUT);
        if let Login::Forward { url, sign_in } = &route.login {
            rule.preset(NGINX, "auth-url", url);
            if let Some(url) = sign_in {
                rule.preset(NGINX, "auth-signin", url);
            }
        }
        if route.controller_in_mesh() {
            // nginx fills in these two variables for each path, so one value serves every backend and namespace.
            rule.preset(NGINX, "upstream-vhost", format!("$service_name.$namespace.svc.{}", config.cluster_domain()));
            if !route.backend.headless {
                rule.preset(NGINX, "service-upstream", true);
            }
        }
        let Some(prefix) = route.stripped() else { return vec![rule] };
        rule.path_type = PathType::ImplementationSpecific;
        rule.preset(NGINX, "use-regex", true);
        let redirect = redirect(route, prefix, rule.clone());
        rule.suffix = "-prefix";
        rule.path = pattern(prefix);
        rule.preset(NGINX, "rewrite-target", "/$1");
        vec![rule, redirect]
    }
}

fn redirect(route: &Route, prefix: &str, mut rule: Rule) -> Rule {
    rule.suffix = "-redirect";
    // Not `Exact`: beside a regular expression nginx reads that as one too, and it would match by prefix.
    rule.path = format!("{}$", escaped(prefix));
    // The main Ingress orders the certificate and has the rewrite.
    rule.annotations
        .retain(|key, _| !["cert-manager.io/", "tls-acme", "rewrite-target"].iter().any(|part| key.contains(part)));
    if route.host.is_empty() || route.host.starts_with('*') {
        // A redirect annotation takes no variables, but nginx redirects any rewrite that starts with the scheme.
        rule.preset(NGINX, "rewrite-target", format!("$scheme://$http_host{prefix}/"));
    } else {
        let scheme = if route.tls.is_empty() { "http" } else { "https" };
        rule.preset(NGINX, "permanent-redirect", format!("{scheme}://{}{prefix}/", route.host));
        // Unlike 301, this keeps a POST a POST.
        rule.preset(NGINX, "permanent-redirect-code", 308);
    }
    rule
}
