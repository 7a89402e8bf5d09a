//! The DENY policy of strict isolation: everyone but the admitted callers, port by port.
//!
//! Rules are ORed, and so are the sources of a rule. So all who are spared on a port must stand in one source, and
//! no two rules may cover that port for the same peer with different exceptions.

use std::collections::BTreeSet;

use super::callers::{Identity, MAX_ACCOUNTS, by_port, distinct, needs_principal, on_every_port};
use super::policy::{Peer, Ports, Rule, Source};
use crate::config::{Account, Principal, Version};
use crate::plan::{Input, NAMESPACE_WAYS, Protected};
use crate::report::{Code, Report};

pub fn rules(input: &Input, Protected { meta, grants, place, .. }: &Protected, report: &mut Report) -> Vec<Rule> {
    let (config, namespace) = (input.config, meta.namespace.as_deref());
    let mut all_but = |callers: &[Identity]| {
        let source = match namespace {
            // ztunnel would match a principal only in the trust domain that it spells out.
            Some(namespace) if config.is_ambient() => {
                not_accounts(callers, config.istio).or_else(|_| Ok(not_principals(callers, namespace)))
            }
            Some(namespace) => Ok(not_principals(callers, namespace)),
            None => not_accounts(callers, config.istio),
        };
        let source =
            source.map_err(|why| format!("strict isolation needs the namespace here: {why}. {NAMESPACE_WAYS}"));
        report.check(Code::StrictImpossible, place, source).unwrap_or_default()
    };
    let everywhere = on_every_port(grants);
    let classes = by_port(grants);
    let limited: BTreeSet<u16> = classes.iter().flat_map(|(ports, _)| ports).copied().collect();
    let rest = if limited.is_empty() { Ports::All } else { Ports::Except(limited) };
    let mut rules = vec![Rule { sources: vec![all_but(&everywhere)], ports: rest, peer: Peer::Any }];

    for (ports, callers) in classes {
        let source = all_but(&[&everywhere[..], &callers[..]].concat());
        let blocks = callers.iter().flat_map(|caller| match caller {
            Identity::Addresses(blocks) => *blocks,
            _ => &[],
        });
        let not_ip_blocks: Vec<_> = blocks.cloned().collect();
        if !not_ip_blocks.is_empty() {
            // An address excuses plaintext only. A pod of the mesh in that range still needs to be listed.
            rules.push(Rule { sources: vec![source.clone()], ports: Ports::Only(ports.clone()), peer: Peer::InMesh });
        }
        rules.push(Rule {
            sources: vec![Source { not_ip_blocks, ..source }],
            ports: Ports::Only(ports),
            peer: Peer::Any,
        });
    }
    rules
}

fn principals<'a>(callers: &'a [Identity]) -> impl Iterator<Item = Principal> + 'a {
    callers.iter().filter_map(|caller| match caller {
        Identity::Principal(principal) => Some(principal.clone()),
        Identity::KubeflowGateway => Some(Principal::Account(Account::kubeflow_gateway())),
        Identity::Addresses(_) => None,
    })
}

fn not_principals(callers: &[Identity], namespace: &str) -> Source {
    let spelled = principals(callers).map(|principal| match principal {
        Principal::OwnAccount(name) => Account::new(namespace, &name).principal(),
        Principal::OwnNamespace => Account::new(namespace, "*").principal(),
        Principal::Account(account) => account.principal(),
        Principal::Within { pattern, .. } | Principal::Spanning(pattern) => pattern,
    });
    Source { not_principals: distinct(spelled), ..Source::default() }
}

fn not_accounts(callers: &[Identity], istio: Version) -> Result<Source, String> {
    let spelled = principals(callers).map(|principal| {
        let account = match principal {
            Principal::OwnAccount(name) => name,
            Principal::Account(account) => account.to_string(),
            _ => return Err("without it, only single accounts can be spared, and no pattern".to_owned()),
        };
        needs_principal(istio, &account).map_or(Ok(account), Err)
    });
    let accounts = distinct(spelled.collect::<Result<Vec<_>, _>>()?);
    if accounts.len() > MAX_ACCOUNTS {
        return Err(format!(
            "without it, Istio can spare at most {MAX_ACCOUNTS} accounts, and there are {}",
            accounts.len()
        ));
    }
    Ok(Source { not_service_accounts: accounts, ..Source::default() })
}
