//! The DENY policy that takes Kubeflow's open paths back from whoever has no grant.
//!
//! On a connection that is not HTTP, Istio drops the paths from a DENY and refuses the whole port. So each rule spares
//! every caller who is admitted to its ports, and the profile's own pods.

use std::collections::{BTreeMap, BTreeSet};

use super::callers::{Identity, MAX_ACCOUNTS, by_port, distinct, needs_principal, on_every_port};
use super::policy::{Peer, Ports, Rule, Source};
use super::roles::proxies;
use crate::config::{Account, Principal};
use crate::plan::{Caller, Grant, Input, OpenPaths, Protected};

pub fn rules(input: &Input, protected: &Protected, open: &OpenPaths) -> Vec<Rule> {
    let gateway = Account::kubeflow_gateway();
    let mut users: BTreeMap<u16, Vec<String>> = BTreeMap::new();
    for grant in &protected.grants {
        if let (Caller::User(name), Some(port), false) = (&grant.caller, grant.port, grant.only_reads()) {
            users.entry(port).or_default().push(name.clone());
        }
    }
    // The gateway carries every logged-in user. Wherever a rule has to spare it, one of its own must follow.
    let covers_gateway = |grant: &Grant| grant.caller.principal().is_some_and(|it| it.covers(&gateway, None));
    let is_routed = protected.grants.iter().any(|grant| grant.caller == Caller::KubeflowGateway);
    let by_user = (protected.strict && is_routed) || !users.is_empty() || protected.grants.iter().any(covers_gateway);
    let grants = protected.grants.iter().filter(|grant| grant.caller != Caller::KubeflowGateway);
    let to_users = users.keys().map(|&port| Caller::KubeflowGateway.on(port));
    let grants: Vec<_> = grants.cloned().chain(to_users).collect();

    // Strict isolation has refused all others already.
    let mut rules = if protected.strict { Vec::new() } else { for_strangers(input, protected, &grants, open) };
    if by_user {
        let rule = |ports, peer| Rule { sources: proxies(std::slice::from_ref(&gateway)), ports, peer };
        let except = users.keys().copied().collect();
        rules.push(rule(Ports::OpenPaths { only: None, except, metrics: BTreeSet::new() }, Peer::Any));
        for (port, names) in users {
            let ports =
                Ports::OpenPaths { only: Some([port].into()), except: BTreeSet::new(), metrics: BTreeSet::new() };
            rules.push(rule(ports, Peer::OtherUsers(distinct(names))));
        }
    }
    rules
}

fn for_strangers(input: &Input, protected: &Protected, grants: &[Grant], open: &OpenPaths) -> Vec<Rule> {
    let (everywhere, classes) = (on_every_port(grants), by_port(grants));
    let rule = |callers: &[Identity], only: Option<BTreeSet<u16>>, except, in_mesh, not_ip_blocks: Vec<String>| {
        let (source, peer) = all_but(input, protected.meta.namespace.as_deref(), callers, in_mesh);
        let source = Source { not_ip_blocks, ..source };
        let ports = Ports::OpenPaths { only, except, metrics: open.metrics.clone() };
        Rule { sources: Vec::from_iter((source != Source::default()).then_some(source)), ports, peer }
    };
    let limited = classes.iter().flat_map(|(ports, _)| ports).chain(&open.tcp).copied().collect();
    let mut rules = vec![rule(&everywhere, None, limited, false, Vec::new())];
    for (ports, callers) in classes {
        let (ports, all) = (&ports - &open.tcp, [&everywhere[..], &callers[..]].concat());
        let blocks =
            callers.iter().flat_map(|caller| if let Identity::Addresses(blocks) = caller { *blocks } else { &[] });
        let blocks: Vec<_> = blocks.cloned().collect();
        if ports.is_empty() {
            continue;
        }
        if !blocks.is_empty() {
            // An address excuses plaintext only. A pod of the mesh in that range still needs a grant.
            rules.push(rule(&all, Some(ports.clone()), BTreeSet::new(), true, Vec::new()));
        }
        rules.push(rule(&all, Some(ports), BTreeSet::new(), false, blocks));
    }
    rules
}

/// Everyone but `callers` and the pods of `namespace`. The cluster's own accounts are spared without its name too, so
/// that Ray runs where that is unknown or an overlay changes it.
fn all_but(input: &Input, namespace: Option<&str>, callers: &[Identity], in_mesh: bool) -> (Source, Peer) {
    let (mut accounts, mut principals) = (Vec::new(), Vec::new());
    for caller in callers {
        match caller {
            Identity::Principal(Principal::OwnAccount(name)) if needs_principal(input.config.istio, name).is_none() => {
                accounts.push(name.clone());
            }
            Identity::Principal(Principal::Account(account)) => principals.push(account.principal()),
            Identity::Principal(Principal::Within { pattern, .. } | Principal::Spanning(pattern)) => {
                principals.push(pattern.clone());
            }
            Identity::KubeflowGateway => principals.push(Account::kubeflow_gateway().principal()),
            Identity::Principal(_) | Identity::Addresses(_) => {}
        }
    }
    let further = accounts.split_off(accounts.len().min(MAX_ACCOUNTS));
    let accounts_beyond = if namespace.is_some() { Vec::new() } else { further };
    let peer = Peer::Other { namespace: namespace.map(Into::into), principals, accounts: accounts_beyond, in_mesh };
    (Source { not_service_accounts: accounts, ..Source::default() }, peer)
}
