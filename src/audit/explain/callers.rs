//! The callers that an explanation shows: the usual ones, and whoever else the policies let in.

use crate::access::{AuditedWorkload, Choice, OTHER_PROFILE, Pods, Reach, Requester, STRANGER, TooComplex};
use crate::config::{Account, ControllerName, address_block};
use crate::gateways::Proxy;
use crate::istio::{Action, Attribute};

const WILDCARD: &str = "by a wildcard";
pub const GROUP: &str = "named group";

/// The label of a row, such as "operator", its caller, and what that caller reaches on each group of ports.
type CallerReach<'s> = (&'static str, Requester, Vec<Reach<'s>>);

pub fn of<'s>(audited: &AuditedWorkload<'s>) -> Result<Vec<CallerReach<'s>>, TooComplex> {
    let (roles, callers): (Vec<_>, Vec<_>) = candidates(audited)?.into_iter().unzip();
    let groups = audited.groups.iter().enumerate();
    let targets: Vec<_> =
        groups.flat_map(|(at, pods)| pods.port_groups.iter().map(move |it| (at, it.sample))).collect();
    let reached = audited.reach(&callers, &targets)?;
    // A wildcard is worth a row if it lets in more than the usual stranger of its kind.
    let further = |caller: &Requester, reach: &[Reach]| {
        let usual =
            roles.iter().position(|role| role.starts_with(if caller.user.is_some() { "stranger" } else { "other" }));
        let mut pairs = reach.iter().zip(usual.into_iter().flat_map(|usual| &reached[usual]));
        pairs.any(|(its, usual)| {
            its.decision.verdict > usual.decision.verdict
                || its.abilities.iter().any(|it| !usual.abilities.contains(it))
        })
    };
    let shown: Vec<_> =
        (0..callers.len()).map(|at| roles[at] != WILDCARD || further(&callers[at], &reached[at])).collect();
    let rows = roles.into_iter().zip(callers).zip(reached).zip(shown);
    Ok(rows.filter_map(|(((role, caller), reach), shown)| shown.then_some((role, caller, reach))).collect())
}

/// Returns the callers that may get a row, each after the label of its row.
fn candidates(audited: &AuditedWorkload) -> Result<Vec<(&'static str, Requester)>, TooComplex> {
    let installation = audited.installation;
    let account = |namespace: &str, name: &str| Requester::of(Account::new(namespace, name));
    let (own, other, name) = match installation.profile_account() {
        Some(name) => ("own profile", "other profile", name),
        None => ("own namespace", "other namespace", "default"),
    };
    let mut callers = vec![(own, account(audited.namespace, name))];
    callers.extend(audited.groups.iter().map(|pods| ("own pods", account(audited.namespace, &pods.account))));
    callers.push((other, account(OTHER_PROFILE, name)));
    if installation.is_kubeflow() {
        callers.push(("owner via gateway", audited.owner()));
        callers.push(("stranger via gateway", Requester::user(installation, STRANGER)));
    }
    callers.extend(controllers(audited).into_iter().map(|caller| ("controller", caller)));

    let mut invited = audited.admitted_audiences()?;
    let is_named = |choice: &Choice| matches!(choice, Choice::Is(_));
    invited.retain(|(audience, caller)| {
        (audience.group == Choice::Other || !caller.groups.is_empty())
            && caller.account.as_ref().is_some_and(|it| it.namespace != audited.namespace)
    });
    let groups = invited
        .extract_if(.., |(it, caller)| it.user == Some(Choice::Other) && !caller.groups.is_empty())
        .collect::<Vec<_>>();
    let (named, unnamed): (Vec<_>, Vec<_>) =
        invited.into_iter().partition(|(audience, _)| is_named(audience.user.as_ref().unwrap_or(&audience.namespace)));
    callers.extend(installation.operator.clone().map(|it| ("operator", Requester::of(it))));
    callers.extend(named.into_iter().map(|(_, it)| (if it.user.is_some() { "named user" } else { "named" }, it)));
    callers.extend(groups.into_iter().map(|(_, caller)| (GROUP, caller)));
    callers.extend(unnamed.into_iter().map(|(_, caller)| (WILDCARD, caller)));
    callers.push(("plaintext", Requester::default()));

    let mut seen = std::collections::HashSet::new();
    callers.retain(|(_, caller)| seen.insert((caller.name(), caller.user.clone(), caller.groups.clone(), caller.ip)));
    Ok(callers)
}

/// Returns the controllers of the workload's routes and a load balancer that a policy admits by address. Without
/// either, returns ingress-nginx as the most usual controller.
fn controllers(audited: &AuditedWorkload) -> Vec<Requester> {
    let policies = audited.groups.iter().flat_map(Pods::policies);
    let rules = policies.filter(|policy| policy.enforces(Action::Allow)).flat_map(|policy| &policy.rules);
    let mut addresses = rules.flat_map(|rule| rule.wants(&Attribute::SourceIp)).filter_map(address_block);
    let balancer = addresses.find_map(|block| block.hosts().next());

    let routes = audited.destinations.iter().filter(|route| route.proxy != Proxy::Kubeflow);
    let mut controllers: Vec<_> = routes.filter_map(|route| route.proxy_requester(audited)).collect();
    controllers.extend(balancer.map(|ip| Requester { ip: Some(ip), ..Requester::default() }));
    if controllers.is_empty() {
        controllers.extend(Proxy::Controller(ControllerName::Nginx).account(audited.installation).map(Requester::of));
    }
    controllers
}
