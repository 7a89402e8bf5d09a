//! The rules that read a request: who the user is, and whether it only reads the dashboard.

use std::collections::{BTreeMap, BTreeSet};

use super::allow::identities;
use super::callers::{Identity, distinct};
use super::policy::{Peer, Ports, Rule, Source};
use crate::cluster::kubeflow;
use crate::config::Account;
use crate::plan::{Caller, Input, Protected};
use crate::report::Report;

/// What users and viewers are allowed.
pub fn allowed(input: &Input, protected: &Protected, report: &mut Report) -> Vec<Rule> {
    let mut ports: BTreeMap<(bool, &str), BTreeSet<u16>> = BTreeMap::new();
    let mut viewers: BTreeMap<u16, Vec<Caller>> = BTreeMap::new();
    for grant in &protected.grants {
        match (&grant.caller, grant.port) {
            (Caller::User(name), port) => ports.entry((grant.only_reads(), name)).or_default().extend(port),
            (caller, Some(port)) if grant.only_reads() => viewers.entry(port).or_default().push(caller.clone()),
            _ => {}
        }
    }
    let mut users: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for ((only_reads, name), ports) in ports {
        users.entry((only_reads, ports)).or_default().push(name.into());
    }
    let gateway = Vec::from_iter(input.installation.login_gateway().cloned());
    let users = users.into_iter().map(|((only_reads, ports), names)| Rule {
        sources: proxies(&gateway),
        ports: if only_reads { Ports::Reading(ports) } else { Ports::Only(ports) },
        peer: Peer::Users(names),
    });
    let viewers = viewers.into_iter().map(|(port, callers)| Rule {
        sources: accounts(input, protected, &callers, report),
        ports: Ports::Reading([port].into()),
        peer: Peer::Any,
    });
    users.chain(viewers).filter(|rule| !rule.sources.is_empty()).collect()
}

/// What Kubeflow's own policy allows a profile's owner, on the ports that its gateway has a route to.
pub fn owner(input: &Input, protected: &Protected, name: &str) -> Rule {
    let routed = protected.grants.iter().filter(|grant| grant.caller == Caller::KubeflowGateway);
    Rule {
        sources: proxies(&Vec::from_iter(input.installation.login_gateway().cloned())),
        ports: Ports::Only(routed.filter_map(|grant| grant.port).collect()),
        peer: Peer::Users(vec![name.into()]),
    }
}

/// The connections that viewers are denied: all that their other grants do not give them whole.
pub fn denied_connections(input: &Input, protected: &Protected, report: &mut Report) -> Vec<Rule> {
    let rules = protected.caps().into_iter().map(|cap| Rule {
        sources: accounts(input, protected, &cap.callers, report),
        ports: if cap.ports.is_empty() { Ports::All } else { Ports::Except(cap.ports) },
        peer: Peer::Any,
    });
    rules.filter(|rule| !rule.sources.is_empty()).collect()
}

/// What viewers are denied. On a TCP port Istio drops a DENY's condition on the user, so each rule names its sources.
pub fn denied(input: &Input, protected: &Protected, report: &mut Report) -> Vec<Rule> {
    let gateway = input.installation.login_gateway();
    let trusted: Vec<_> = gateway.into_iter().flat_map(|gateway| [gateway.clone(), kubeflow::pipelines_ui()]).collect();
    let mut rules = Vec::new();
    for cap in protected.caps() {
        let ports = || Ports::BeyondReading { dashboard: cap.dashboard.clone(), spared: cap.ports.clone() };
        let users = cap.callers.iter().filter_map(|caller| match caller {
            Caller::User(name) => Some(name.clone()),
            _ => None,
        });
        let users: Vec<_> = users.collect();
        if !users.is_empty() {
            rules.push(Rule { sources: proxies(&trusted), ports: ports(), peer: Peer::Users(users) });
        }
        rules.push(Rule { sources: accounts(input, protected, &cap.callers, report), ports: ports(), peer: Peer::Any });
    }
    rules.retain(|rule| !rule.sources.is_empty());
    rules
}

/// The source of requests whose header names a user.
pub fn proxies(accounts: &[Account]) -> Vec<Source> {
    let source = Source { principals: accounts.iter().map(Account::principal).collect(), ..Source::default() };
    Vec::from_iter((!accounts.is_empty()).then_some(source))
}

fn accounts(input: &Input, protected: &Protected, callers: &[Caller], report: &mut Report) -> Vec<Source> {
    let callers = distinct(callers.iter().filter_map(Caller::principal).map(Identity::Principal));
    identities(input, protected, &callers, report)
}
