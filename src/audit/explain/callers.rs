//! The callers that an explanation shows: the usual ones, and whoever else the policies let in.

use crate::access::Deployed;
use crate::access::callers::{Caller, STRANGER};
use crate::access::foreign::{ForeignAccounts, OTHER_PROFILE};
use crate::cluster::Proxy;
use crate::config::{Account, ControllerName, EDITOR, address_block};
use crate::istio::{Action, Attribute, Author, Verdict};

pub fn of(deployed: &Deployed) -> Vec<(&'static str, Caller)> {
    let inventory = deployed.inventory;
    let account = |namespace: &str, name: &str| Caller::of(Account::new(namespace, name));
    let mut callers: Vec<(&str, Caller)> = Vec::new();
    let mut add = |role, caller| {
        if callers.iter().all(|(_, known)| *known != caller) {
            callers.push((role, caller));
        }
    };
    let own =
        if inventory.installation.kubeflow.is_some() { ("own profile", EDITOR) } else { ("own namespace", "default") };
    add(own.0, account(deployed.namespace, own.1));
    deployed.groups.iter().for_each(|(pods, _)| add("own pods", account(deployed.namespace, &pods.account)));
    add(
        if inventory.installation.kubeflow.is_some() { "other profile" } else { "other namespace" },
        account(OTHER_PROFILE, own.1),
    );
    if inventory.installation.kubeflow.is_some() {
        add("owner via gateway", Caller::user(inventory.policies().owner(deployed.namespace)));
        add("stranger via gateway", Caller::user(STRANGER));
    }

    let policies = deployed.groups.iter().flat_map(|(pods, _)| pods.policies());
    let written = policies.filter(|policy| policy.author != Author::Kubeflow && policy.enforces(Action::Allow));
    let rules: Vec<_> = written.flat_map(|policy| &policy.rules).collect();
    let (mut named, mut unnamed) = (Vec::new(), Vec::new());
    for found in rules.iter().map(|rule| ForeignAccounts::of(rule, deployed.namespace)) {
        named.extend(found.named);
        unnamed.extend(found.unnamed);
    }
    let mut addresses = rules.iter().flat_map(|rule| rule.wants(&Attribute::SourceIp)).filter_map(address_block);
    let balancer = addresses.find_map(|block| block.hosts().next());

    let proxies = deployed.routes.iter().map(|route| route.proxy).filter(|proxy| *proxy != Proxy::Kubeflow);
    let mut controllers: Vec<_> = proxies.filter_map(Proxy::account).map(Caller::of).collect();
    controllers.extend(balancer.map(|ip| Caller { ip: Some(ip), ..Caller::default() }));
    if controllers.is_empty() {
        controllers.extend(Proxy::Controller(ControllerName::Nginx).account().map(Caller::of));
    }
    for caller in controllers {
        add("controller", caller);
    }
    let operator = named.iter().find(|account| account.name.contains("kuberay")).cloned();
    let operator = operator.or_else(|| inventory.installation.operator.clone());
    add("operator", Caller::of(operator.unwrap_or_else(Account::kubeflow_operator)));

    let gateway = inventory.installation.login_gateway();
    named.into_iter().filter(|named| Some(named) != gateway).for_each(|named| add("named", Caller::of(named)));
    // A wildcard may let in other accounts or namespaces than the usual stranger's.
    let verdicts = |caller: &Caller| -> Vec<Verdict> {
        deployed
            .port_groups()
            .map(|(pods, port_group)| caller.reach(pods, &inventory.installation.trust, port_group.sample).verdict)
            .collect()
    };
    let usual = verdicts(&account(OTHER_PROFILE, own.1));
    unnamed.sort_by_key(Account::to_string);
    unnamed.dedup();
    let further = |caller: &Caller| verdicts(caller).iter().zip(&usual).any(|(its, usual)| its > usual);
    unnamed.into_iter().map(Caller::of).filter(further).for_each(|caller| add("by a wildcard", caller));
    add("plaintext", Caller::default());
    callers
}
