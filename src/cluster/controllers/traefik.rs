//! Traefik's logins, which are Middlewares.

use super::path::{Evidence, IngressPath};
use crate::cluster::Objects;
use crate::krm::Resource;

pub const PREFIX: &str = "traefik.ingress.kubernetes.io/";
/// The second is that of Traefik 2.
pub const GROUPS: [&str; 2] = ["traefik.io", "traefik.containo.us"];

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
    let middlewares: Vec<_> = references.iter().map(defined).collect();
    login_among(&middlewares, path.get(PREFIX, "router.tls.options").is_some())
}

/// `middlewares` has nothing for one that is not in the input. TLS options may ask for a client's certificate.
pub fn login_among(middlewares: &[Option<Resource>], has_tls_options: bool) -> Evidence {
    let specs = || middlewares.iter().flatten().map(|middleware| &middleware.value["spec"]);
    let any = |kinds: &[&str]| specs().any(|spec| kinds.iter().any(|kind| !spec[kind].is_null()));
    if any(&["forwardAuth", "basicAuth", "digestAuth"]) {
        Evidence::Evident
    } else if middlewares.iter().any(Option::is_none) || any(&["chain", "plugin"]) || has_tls_options {
        Evidence::Possible
    } else {
        Evidence::Absent("List your login's Middleware in traefik.ingress.kubernetes.io/router.middlewares")
    }
}
