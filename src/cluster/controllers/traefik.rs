//! Traefik's logins, which are Middlewares.

use super::path::{Evidence, IngressPath};
use crate::cluster::Objects;
use crate::krm::Resource;

pub const PREFIX: &str = "traefik.ingress.kubernetes.io/";

/// Traefik's name for a Middleware: each run of other characters becomes one hyphen.
pub fn reference(namespace: &str, name: &str) -> String {
    let parts = [namespace, name].into_iter().flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric()));
    format!("{}@kubernetescrd", parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-"))
}

pub(super) fn login(path: &IngressPath, objects: &Objects) -> Evidence {
    let listed = path.get(PREFIX, "router.middlewares");
    let references: Vec<_> = listed.into_iter().flat_map(|list| list.split(',')).map(str::trim).collect();
    let here = path.namespace;
    let defined = |wanted: &&str| {
        let is = |middleware: &Resource| {
            reference(middleware.namespace().or(here).unwrap_or_default(), middleware.name()) == *wanted
        };
        // Mostly it is in the route's own namespace, under the name that the reference spells.
        let name =
            wanted.strip_prefix(here.unwrap_or_default()).and_then(|rest| rest.strip_prefix('-')?.split('@').next());
        let near = name.and_then(|name| objects.find("traefik.io", "Middleware", here, name));
        near.into_iter().chain(objects.of_kind("traefik.io", "Middleware")).find(is)
    };
    let specs: Vec<_> = references.iter().filter_map(defined).map(|middleware| &middleware.value["spec"]).collect();
    let any = |kinds: &[&str]| specs.iter().any(|spec| kinds.iter().any(|kind| !spec[kind].is_null()));
    if any(&["forwardAuth", "basicAuth", "digestAuth"]) {
        Evidence::Evident
    } else if specs.len() < references.len()
        || any(&["chain", "plugin"])
        || path.get(PREFIX, "router.tls.options").is_some()
    {
        Evidence::Possible
    } else {
        Evidence::Absent("List your login's Middleware in traefik.ingress.kubernetes.io/router.middlewares")
    }
}
