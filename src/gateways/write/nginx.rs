//! Writes Ingresses for ingress-nginx. Annotations cover a whole Ingress, so each behaviour gets its own Ingress.

use itertools::chain;

use super::Gateway;
use super::ingress::{Balancer, IDLE_TIMEOUT, Rule, Writer, check_regex, escaped};
use crate::cluster::Component;
use crate::config::{AuthMode, Config, PathType};
use crate::gateways::is_literal;
use crate::gateways::read::ingress::{IngressPath, NGINX_PREFIX as PREFIX, lets_others_pass};
use crate::k8s::core::ConfigMap;
use crate::krm::Place;
use crate::model::{Input, Risk, Route};
use crate::report::{Code, Report};

/// ingress-nginx cannot remove `Authorization`: that needs a snippet, and the controller refuses snippets by default.
pub const NGINX: Gateway = Gateway {
    // Before 1.12, ingress-nginx took a pattern under pathType Exact. KubeRay's sample relies on this.
    takes_exact_pattern: |route| route.annotation(PREFIX, "rewrite-target").is_some(),
    logins: &[AuthMode::Forward],
    other_logins: "It offers `forward` and `annotations`. For more, use `httpRoute`",
    shadows,
    risks,
    check,
    objects: |routes, input| Writer { balancer: Balancer::Shared, rules, ..Writer::PLAIN }.objects(routes, input),
    ..Gateway::PLAIN
};

/// Whether `outer` wins over `inner`. Once a host has a regular expression, nginx tries its longest path first.
fn shadows(outer: &Route, inner: &Route) -> bool {
    let inner = rewrite(inner).map_or_else(|| inner.path.clone(), |(pattern, _)| pattern);
    outer.path_type == PathType::ImplementationSpecific && outer.path.len() >= inner.len()
}

fn check(routes: &[&Route], input: &Input, report: &mut Report) {
    let maps = input.inventory.objects.of_kind("", "ConfigMap");
    let has_long_bodies =
        maps.filter(|&it| input.inventory.installation.tenants.may_be(Component::Controller, it)).any(|it| {
            it.read::<ConfigMap>().data.get("client-body-timeout").and_then(|text| text.parse().ok())
                >= Some(IDLE_TIMEOUT)
        });
    for route in routes {
        let rewrites = route.annotation(PREFIX, "rewrite-target");
        let is_pattern = route.path_type == PathType::ImplementationSpecific && !is_literal(&route.path);
        if is_pattern && rewrites.is_none() && route.annotation(PREFIX, "use-regex") != Some("true") {
            let message =
                format!("nginx would take this path literally. Add the annotation {PREFIX}use-regex or rewrite-target");
            report.add(Code::InvalidPath, &route.place, message);
        } else {
            check_regex(route, true, report);
        }
        if let Some((url, sign_in)) = route.forward() {
            if let Some(fix) = lets_others_pass(&IngressPath::of(route)).map(|it| it.fix) {
                report.add(Code::LoginIneffective, &input.config.at("ingress.annotations"), fix);
            }
            if route.annotations.get(&format!("{PREFIX}auth-url")).is_some_and(|theirs| theirs != url) {
                let message = "this would replace ingress.auth.url. Keep one";
                report.add(Code::LoginIneffective, &annotation_place(input, "auth-url"), message);
            }
            let refused = |c: char| !c.is_ascii_alphanumeric() && !"-._~/:,?&=$".contains(c);
            if let Some(c) = url.chars().chain(sign_in.iter().flat_map(|url| url.chars())).find(|&c| refused(c)) {
                let message = format!(
                    "ingress-nginx refuses `{c}` in these URLs. Set that on the login proxy, or use allowed_groups"
                );
                report.add(Code::Unsupported, &input.config.at("ingress.auth"), message);
            }
        }
        if route.is_grpc() && !has_long_bodies {
            let message = format!(
                "nginx cuts a gRPC stream whose client is quiet for a minute, and no Ingress can change that. Set client-body-timeout: \"{IDLE_TIMEOUT}\" in the controller's ConfigMap"
            );
            report.add(Code::ControllerSetting, &input.config.at("ingress.controller"), message);
        }
    }
}

fn risks(routes: &[&Route], input: &Input) -> Vec<Risk> {
    let mut found = Vec::new();
    for route in routes {
        let rewrites = route.annotation(PREFIX, "rewrite-target");
        if let Some((_, own)) = rewrite(route).filter(|(_, own)| rewrites.is_some_and(|target| target != own)) {
            let message = format!(
                "this replaces the `{own}` that the path {} needs. Remove it, or use pathType: ImplementationSpecific",
                route.path
            );
            found.push(Risk::new(annotation_place(input, "rewrite-target"), message));
        }
        if route.path_type == PathType::Exact && !is_literal(&route.path) && rewrites.is_some() {
            let message =
                "ingress-nginx 1.12 and later refuse a pattern under `Exact`. Use pathType: ImplementationSpecific";
            found.push(Risk::new(route.place.clone(), message));
        }
        let passed = route.annotation(PREFIX, "auth-response-headers").unwrap_or_default().to_lowercase();
        if passed.contains("authorization") && route.hides_authorization && !input.installation.has_mesh() {
            let message = "this hands the login's Authorization header to Ray, which answers 401. Take it off the list";
            found.push(Risk::new(annotation_place(input, "auth-response-headers"), message));
        }
    }
    found
}

fn annotation_place(input: &Input, key: &str) -> Place {
    input.config.at("ingress.annotations").key(&format!("{PREFIX}{key}"))
}

/// Returns the regular expression for the route's path and its `rewrite-target`, if the route needs a rewrite.
fn rewrite(route: &Route) -> Option<(String, String)> {
    if let Some(prefix) = route.stripped() {
        let slash = if route.redirected().is_some() { "/" } else { "(?:/|$)" };
        return Some((format!("{}{slash}(.*)", escaped(prefix)), "/$1".into()));
    }
    // nginx chooses a rule by the normalized path, but without a rewrite it passes on the path as it was sent. Serve
    // would then give `/other/../own` to the other application.
    route.kept().map(|prefix| (format!("{}(/|$)(.*)", escaped(prefix)), format!("{prefix}$1$2")))
}

fn rules(route: &Route, config: &Config) -> Vec<Rule> {
    let mut rule = Rule::plain(route);
    if route.is_grpc() {
        rule.suffix = "-grpc";
        rule.preset(PREFIX, "backend-protocol", "GRPC");
        // A Ray Client session is one long request, so the body must have no size limit.
        rule.preset(PREFIX, "proxy-body-size", "0");
    }
    rule.preset(PREFIX, "proxy-body-size", "100m");
    rule.preset(PREFIX, "proxy-read-timeout", IDLE_TIMEOUT);
    rule.preset(PREFIX, "proxy-send-timeout", IDLE_TIMEOUT);
    if let Some((url, sign_in)) = route.forward() {
        rule.preset(PREFIX, "auth-url", url);
        if let Some(url) = sign_in {
            rule.preset(PREFIX, "auth-signin", url);
        }
    }
    if route.controller_in_mesh {
        // nginx fills in these two variables for each path, so one value serves every backend and namespace.
        rule.preset(PREFIX, "upstream-vhost", format!("$service_name.$namespace.svc.{}", config.cluster_domain()));
        if !route.backend.headless {
            rule.preset(PREFIX, "service-upstream", true);
        }
    }
    let Some((pattern, target)) = rewrite(route) else { return vec![rule] };
    rule.path_type = PathType::ImplementationSpecific;
    rule.preset(PREFIX, "use-regex", true);
    let redirect = route.redirected().map(|prefix| redirect(route, prefix, rule.clone()));
    rule.suffix = "-prefix";
    rule.path = pattern;
    rule.preset(PREFIX, "rewrite-target", target);
    chain([rule], redirect).collect()
}

fn redirect(route: &Route, prefix: &str, mut rule: Rule) -> Rule {
    rule.suffix = "-redirect";
    // The path is not `Exact`. Beside a regular expression, nginx reads an exact path as one too, and matches by
    // prefix.
    rule.path = format!("{}$", escaped(prefix));
    // Only the main Ingress requests the certificate and has the rewrite.
    rule.annotations
        .retain(|key, _| !["cert-manager.io/", "tls-acme", "rewrite-target"].iter().any(|part| key.contains(part)));
    if route.host.is_empty() || route.host.starts_with('*') {
        // A redirect annotation takes no variables, but nginx redirects any rewrite that starts with the scheme.
        rule.preset(PREFIX, "rewrite-target", format!("$scheme://$http_host{prefix}/"));
    } else {
        let scheme = if route.tls.is_empty() { "http" } else { "https" };
        rule.preset(PREFIX, "permanent-redirect", format!("{scheme}://{}{prefix}/", route.host));
        // Unlike 301, status 308 keeps a POST a POST.
        rule.preset(PREFIX, "permanent-redirect-code", 308);
    }
    rule
}
