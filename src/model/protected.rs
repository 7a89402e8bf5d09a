//! Describes a set of pods, the callers who may reach them, and the limit that the role `view` puts on a caller.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use itertools::Itertools;

use super::{Caller, Grant, Meta};
use crate::config::{Account, Principal};
use crate::krm::Labels;

#[derive(Clone)]
pub struct ProtectedPods {
    /// The policies for these pods take their name and namespace from this metadata.
    pub meta: Meta,
    pub selector: Labels,
    pub grants: Vec<Grant>,
    /// Whether other policies must be kept from admitting any caller beyond `grants`.
    pub strict: bool,
}

/// A limit on the connections that some viewers may make, whatever other policies allow them.
pub struct ViewerLimit {
    pub callers: Vec<Caller>,
    /// The ports on which the viewers' other grants allow every request.
    pub ports: BTreeSet<u16>,
}

/// Returns the name of the user, group or account, if `caller` stands for exactly one.
fn single_name(caller: &Caller) -> Option<String> {
    match (caller, caller.principal()) {
        (Caller::User(name) | Caller::Group(name), _) => Some(name.clone()),
        (_, Some(Principal::OwnAccount(name) | Principal::Account(Account { name, .. }))) => Some(name),
        _ => None,
    }
}

impl ProtectedPods {
    /// Returns the service accounts that the pods themselves run as, sorted.
    pub fn own_accounts(&self) -> impl Iterator<Item = &str> {
        let own = self
            .grants
            .iter()
            .filter_map(|it| if let Caller::OwnPods(name) = &it.caller { Some(&**name) } else { None });
        own.sorted().dedup()
    }

    /// Returns the limits of the callers who may only read some port, grouped by the ports that they may use freely.
    pub fn viewer_limits(&self) -> Vec<ViewerLimit> {
        let mut read = IndexMap::<_, BTreeSet<_>>::new();
        for grant in self.grants.iter().filter(|grant| grant.only_reads()) {
            read.entry(&grant.caller).or_default().extend(grant.port);
        }
        let (whole_ports, mut caps) = (self.whole_ports(), IndexMap::<_, Vec<_>>::new());
        for (caller, read) in read {
            if let Some(ports) = whole_ports(caller).filter(|ports| !read.is_subset(ports)) {
                caps.entry(ports).or_default().push(caller.clone());
            }
        }
        caps.into_iter().map(|(ports, callers)| ViewerLimit { callers, ports }).collect()
    }

    /// Returns a function that gives the ports on which a caller may make every request, or `None` for all ports.
    pub fn whole_ports(&self) -> impl Fn(&Caller) -> Option<BTreeSet<u16>> {
        let held = self.held(self.grants.iter().filter(|grant| grant.is_whole()));
        move |caller| held(caller).iter().map(|grant| grant.port).collect()
    }

    /// Returns a function that gives the members of `grants` that apply to a caller.
    pub fn held<'g>(&self, grants: impl Iterator<Item = &'g Grant>) -> impl Fn(&Caller) -> Vec<&'g Grant> {
        let by_name = grants.into_group_map_by(|it| single_name(&it.caller));
        move |caller| {
            let near = [single_name(caller), None].into_iter().filter_map(|name| by_name.get(&name)).flatten();
            near.copied().filter(|grant| self.includes(&grant.caller, caller)).collect()
        }
    }

    /// Whether a grant to `wide` also applies to `single`. If the pods' namespace is unknown, any named namespace may
    /// be theirs.
    fn includes(&self, wide: &Caller, single: &Caller) -> bool {
        let namespace = self.meta.namespace.as_deref();
        match (wide.principal(), single.principal()) {
            (Some(wide), Some(Principal::Account(account))) => {
                wide.covers(&account, namespace.or(Some(&account.namespace)))
            }
            (Some(wide), Some(Principal::OwnAccount(name))) => {
                wide.covers(&Account::new(namespace.unwrap_or_default(), &name), namespace.or(Some("")))
            }
            _ => wide == single,
        }
    }
}
