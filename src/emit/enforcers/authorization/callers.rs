//! The callers of grants as a proxy tells them apart, sorted by port.

use std::collections::BTreeSet;

use crate::config::{Principal, Version};
use crate::plan::{Caller, Grant};

/// Istio's limit on `serviceAccounts` and `notServiceAccounts` in one source.
pub const MAX_ACCOUNTS: usize = 16;

#[derive(Clone, PartialEq)]
pub enum Identity<'g> {
    Principal(Principal),
    Addresses(&'g [String]),
    KubeflowGateway,
}

/// A user is no identity of the mesh, and has rules of their own.
fn identity(grant: &Grant) -> Option<Identity<'_>> {
    match (&grant.caller, grant.caller.principal()) {
        (_, Some(principal)) => Some(Identity::Principal(principal)),
        (Caller::Addresses(blocks), _) => Some(Identity::Addresses(blocks)),
        (Caller::User(_), _) => None,
        _ => Some(Identity::KubeflowGateway),
    }
}

/// The callers of every port, each once.
pub fn on_every_port(grants: &[Grant]) -> Vec<Identity<'_>> {
    distinct(grants.iter().filter(|grant| grant.port.is_none()).filter_map(identity))
}

/// The remaining callers, as sets of ports that have the same ones.
pub fn by_port(grants: &[Grant]) -> Vec<(BTreeSet<u16>, Vec<Identity<'_>>)> {
    let everywhere = on_every_port(grants);
    let mut classes: Vec<(BTreeSet<u16>, Vec<Identity<'_>>)> = Vec::new();
    for port in grants.iter().filter_map(|grant| grant.port).collect::<BTreeSet<_>>() {
        let callers = grants.iter().filter(|grant| grant.port == Some(port)).filter_map(identity);
        let callers = distinct(callers.filter(|caller| !everywhere.contains(caller)));
        match classes.iter_mut().find(|(_, same)| *same == callers) {
            Some((ports, _)) => drop(ports.insert(port)),
            None if callers.is_empty() => {}
            None => classes.push(([port].into(), callers)),
        }
    }
    classes
}

pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut out = Vec::new();
    for item in items {
        if !out.contains(&item) {
            out.push(item);
        }
    }
    out
}

/// Why Istio cannot match `account` exactly through `serviceAccounts`.
pub fn needs_principal(istio: Version, account: &str) -> Option<String> {
    if istio < Version(1, 25, 0) {
        return Some("before Istio 1.25 a policy must spell out its own namespace".into());
    }
    let escapes_dots = istio >= Version(1, 29, 2) || (Version(1, 28, 6)..Version(1, 29, 0)).contains(&istio);
    (account.contains('.') && !escapes_dots).then(|| {
        format!("before Istio 1.28.6 and 1.29.2 a dot in {account} would match any character (see access.istioVersion)")
    })
}
