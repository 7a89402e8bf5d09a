//! Reads an Ingress as Traefik does. All behaviour comes from Middlewares, which the Ingress lists in an annotation.

use itertools::Itertools;

use super::{AnnotatedLogin, Annotations, Controller, IngressPath};
use crate::cluster::Inventory;
use crate::gateways::read::gateway_api::client_certificate;
use crate::gateways::read::traefik::{MiddlewareRef, guard, tls_options};
use crate::k8s::Object;
use crate::k8s::traefik::GROUP;
use crate::model::Login;

pub const PREFIX: &str = "traefik.ingress.kubernetes.io/";

pub const TRAEFIK: Controller = Controller {
    name: Some("traefik.io/"),
    account: Some(("traefik", "traefik")),
    login,
    annotations: Some(Annotations {
        prefixes: &[PREFIX],
        logins: "router.middlewares router.tls.options",
        addresses: "",
        // raygate assumes that each route wins on every entry point. The other annotations say how Traefik calls the
        // Service.
        harmless: "router.entrypoints router.priority router.pathmatcher router.rulesyntax router.observability.* router.tls \
                   router.tls.certresolver router.tls.domains.* service.nativelb service.nodeportlb service.passhostheader \
                   service.servers* service.sticky.*",
    }),
    may_add: &[".http.middlewares"],
    may_undo: &[],
};

/// Returns Traefik's name for a Middleware or a Service. Each run of characters other than letters and digits becomes
/// one hyphen, so Traefik confuses `b-c` in the namespace `a` with `c` in `a-b`.
pub fn reference(namespace: &str, name: &str) -> String {
    let parts = [namespace, name].into_iter().flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric()));
    format!("{}@kubernetescrd", parts.filter(|part| !part.is_empty()).join("-"))
}

pub(super) fn middlewares<'i>(path: &IngressPath, Inventory { objects, .. }: &'i Inventory) -> Vec<MiddlewareRef<'i>> {
    let defined = |wanted: &str| {
        let is = |it: &&Object| reference(it.namespace().or(path.namespace).unwrap_or_default(), it.name()) == wanted;
        // Most references spell the namespace and the name unchanged, so an index lookup is tried first.
        let spelled = wanted.strip_suffix("@kubernetescrd")?;
        let splits = spelled.match_indices('-').map(|(at, _)| (&spelled[..at], &spelled[at + 1..]));
        let mut found = splits
            .filter_map(|(there, name)| objects.find(GROUP, "Middleware", Some(there), name))
            .filter(is)
            .collect_vec();
        if found.is_empty() {
            found.extend(objects.of_kind(GROUP, "Middleware").filter(is));
        }
        // If several Middlewares have the same Traefik name, any of them may run, so none counts.
        found.into_iter().exactly_one().ok()?.typed()
    };
    let listed = path.annotations.filled(PREFIX, "router.middlewares").into_iter().flat_map(|list| list.split(','));
    listed.map(str::trim).map(|name| (name.into(), defined(name))).collect()
}

fn login(path: &IngressPath, inventory @ Inventory { objects, .. }: &Inventory) -> AnnotatedLogin {
    let mut login = guard(objects, middlewares(path, inventory));
    if path.annotations.filled(PREFIX, "router.tls.options").is_some() {
        login = login.and(&client_certificate());
    } else if path.tls {
        login = login.and(&tls_options(objects, None, None));
    }
    if login.login() == Login::None {
        return Err("List your login's Middleware in traefik.ingress.kubernetes.io/router.middlewares".into());
    }
    Ok(login)
}
