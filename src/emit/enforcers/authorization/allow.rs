//! The ALLOW policy. This is where the generic principal is compiled.

use super::callers::{Identity, MAX_ACCOUNTS, by_port, needs_principal, on_every_port};
use super::policy::{Peer, Ports, Rule, Source};
use crate::config::{Account, Principal};
use crate::krm::Place;
use crate::plan::{Input, NAMESPACE_WAYS, Protected};
use crate::report::{Code, Report};

pub fn rules(input: &Input, protected: &Protected, report: &mut Report) -> Vec<Rule> {
    let grants: &Vec<_> = &protected.grants.iter().filter(|grant| !grant.only_reads()).cloned().collect();
    let limited = by_port(grants).into_iter().map(|(ports, callers)| (Some(ports), callers));
    let mut rules = Vec::new();
    for (ports, callers) in std::iter::once((None, on_every_port(grants))).chain(limited) {
        let ports = || ports.clone().map_or(Ports::All, Ports::Only);
        let sources = identities(input, protected, &callers, report);
        if !sources.is_empty() {
            rules.push(Rule { sources, ports: ports(), peer: Peer::Any });
        }
        for caller in callers {
            if let Identity::Addresses(blocks) = caller {
                // Pods often share the balancer's range. Those in the mesh, the gateway too, must not pass as it.
                let source = Source { ip_blocks: blocks.into(), ..Source::default() };
                rules.push(Rule { sources: vec![source], ports: ports(), peer: Peer::Plaintext });
            }
        }
    }
    rules
}

/// One source for each form of identity, since Istio ANDs the fields of a source and forbids mixing these.
pub fn identities(input: &Input, protected: &Protected, callers: &[Identity], report: &mut Report) -> Vec<Source> {
    let (config, namespace, place) = (input.config, protected.meta.namespace.as_deref(), &protected.place);
    let (mut accounts, mut named, mut own_namespace) = (Vec::new(), Source::default(), Source::default());
    for caller in callers {
        let Identity::Principal(principal) = caller else { continue };
        match (principal, namespace) {
            (Principal::OwnAccount(name), _) => match (needs_principal(config.istio, name), namespace) {
                (None, _) => accounts.push(name.clone()),
                (Some(_), Some(namespace)) => named.principals.push(Account::new(namespace, name).principal()),
                (Some(reason), None) => report_unknown_namespace(&reason, place, report),
            },
            (Principal::OwnNamespace, Some(namespace)) => own_namespace.namespaces.push(namespace.into()),
            (Principal::OwnNamespace, None) if input.on_kubeflow() => {
                let message = "the namespace is unknown, so `ns/*/sa/*` adds no rule. The profile's own policy \
                               already admits every account of the profile";
                report.add(Code::ProfileDecides, &config.at("access.principals"), message);
            }
            (Principal::OwnNamespace, None) => {
                report_unknown_namespace("`ns/*/sa/*` must name it in the policy", place, report);
            }
            // ztunnel would match a principal only in the trust domain that it spells out.
            (Principal::Account(account), _)
                if config.is_ambient() && needs_principal(config.istio, &account.name).is_none() =>
            {
                accounts.push(account.to_string());
            }
            (Principal::Account(account), _) => named.principals.push(account.principal()),
            (Principal::Within { pattern, .. } | Principal::Spanning(pattern), _) => {
                named.principals.push(pattern.clone());
            }
        }
        if let Some(gateway) = input.installation.login_gateway().filter(|gateway| principal.covers(gateway, namespace))
        {
            named.not_principals = vec![gateway.principal()];
        }
    }
    let accounts =
        accounts.chunks(MAX_ACCOUNTS).map(|names| Source { service_accounts: names.into(), ..Source::default() });
    let named = Some(named).filter(|source| !source.principals.is_empty());
    accounts.chain(named).chain(Some(own_namespace).filter(|source| !source.namespaces.is_empty())).collect()
}

fn report_unknown_namespace(reason: &str, place: &Place, report: &mut Report) {
    report.add(Code::NamespaceUnknown, place, format!("{reason}, and the namespace is unknown. {NAMESPACE_WAYS}"));
}
