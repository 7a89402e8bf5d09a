//! The callers that a RayAccess names: the ports that each role reaches, and what keeps a grant from meaning what it says.

use std::collections::{BTreeMap, HashSet};

use itertools::{Itertools, chain};

use crate::cluster::Visibility;
use crate::config::placeholder::NAMESPACE;
use crate::config::{AccessRole, Account, Config, Endpoint, Granted, Grantee, Namespace, Principal, Version};
use crate::dataplane::Member;
use crate::emit::{Attachment, Authorization};
use crate::gateways::{GATEWAY_NAME, Reader};
use crate::k8s::Object;
use crate::model::{Caller, Grant, Input, NAMESPACE_WAYS};
use crate::ray::{Cluster, Role, Workload};
use crate::report::{Code, Report};

pub const GATEWAY_GRANTED: &str = "this would admit Kubeflow's gateway, and with it every user who is logged in. \
                                   Remove it: the profile's own policy already lets its owner through the gateway";

/// Whether `role` reaches a port of this kind.
fn reaches(role: AccessRole, port: Role) -> bool {
    match role {
        AccessRole::View => port == Role::Dashboard,
        AccessRole::Serve => port.is_serve(),
        AccessRole::Metrics => port.is_metrics(),
        AccessRole::Run => matches!(port, Role::Dashboard | Role::Client),
    }
}

fn caller(input: &Input, granted: &Granted, namespace: Option<&str>) -> Caller {
    match &granted.to {
        Grantee::User(name) => {
            Caller::User(input.installation.user(&name.replace(NAMESPACE, namespace.unwrap_or_default())))
        }
        Grantee::Account(account) => Caller::Principal(account.clone()),
        Grantee::Addresses(blocks) => Caller::Addresses(blocks.clone()),
    }
}

/// `access.principals` on every port, `access.metricsFrom` on the metrics ports, and `access.grants` by role.
pub fn configured(input: &Input, namespace: Option<&str>, ports: &BTreeMap<u16, Role>) -> Vec<Grant> {
    let reached = |role| ports.iter().filter(move |(_, port)| reaches(role, **port)).map(|(&number, _)| number);
    let Config { principals, scrapers, .. } = input.config;
    chain!(
        principals.iter().map(|(principal, _)| Caller::Principal(principal.clone()).on_every_port()),
        reached(AccessRole::Metrics).cartesian_product(scrapers).map(|(port, it)| Caller::from(it.clone()).on(port)),
        input
            .config
            .grants_in(namespace)
            .flat_map(|it| reached(it.role)
                .map(|port| Grant { role: Some(it.role), ..caller(input, it, namespace).on(port) })),
    )
    .collect()
}

/// Under incremental upgrade all of Serve's traffic comes through a Gateway that the operator makes.
pub fn of_upgrade(input: &Input, workload: &Workload, cluster: &Cluster, report: &mut Report) -> Option<Grant> {
    let (route, config) =
        (crate::gateways::of_upgrade(&Reader::new(input.inventory), workload, cluster)?, input.config);
    let caller = route.caller.as_deref().cloned().filter(|_| config.obeys_workloads());
    let roles = chain(
        config.grants_in(workload.namespace.as_deref()).map(|it| it.role),
        config.spec.network_policy.from.iter().filter_map(|it| it.role),
    );
    if caller.is_none() && !roles.into_iter().contains(&AccessRole::Serve) {
        let message = "the operator's Gateway carries all of Serve's traffic, and raygate cannot tell which pods serve its \
                       class, so they are not admitted. Give them the role `serve`, in access.grants or networkPolicy.from";
        report.add(
            Code::RouteAtRisk,
            &workload.subject.at("spec.upgradeStrategy.clusterUpgradeOptions.gatewayClassName"),
            message,
        );
    }
    Some(caller?.on(cluster.port(crate::config::Endpoint::Serve)))
}

/// The endpoints that accounts and pods call with no route.
pub fn called_directly(config: &Config, namespace: Option<&str>) -> Vec<Endpoint> {
    let accounts = config.grants_in(namespace).filter(|it| matches!(it.to, Grantee::Account(_))).map(|it| it.role);
    let roles = accounts.chain(config.spec.network_policy.from.iter().filter_map(|peer| peer.role)).collect_vec();
    let endpoints = [(AccessRole::View, Endpoint::Dashboard), (AccessRole::Serve, Endpoint::Serve)];
    endpoints.into_iter().filter(|(role, _)| roles.contains(role)).map(|(_, endpoint)| endpoint).collect()
}

/// Reports the grants that this installation cannot have, whatever the workloads.
pub fn report_configured(input @ &Input { config, installation, .. }: &Input, report: &mut Report) {
    report_profiles(input, report);
    for granted in
        config.grants.iter().filter(|it| it.role == AccessRole::View && installation.istio < Version(1, 22, 0))
    {
        let message = "the role `view` needs the path templates of Istio 1.22. Raise access.istioVersion";
        report.add(Code::InvalidGrant, &granted.place, message);
    }
    let Some(gateway) = installation.login_gateway() else { return };
    let accounts = config
        .grants
        .iter()
        .filter_map(|it| if let Grantee::Account(to) = &it.to { Some((to, &it.place)) } else { None });
    let principals = config.principals.iter().map(|(principal, place)| (principal, place)).chain(accounts);
    // A pattern as wide as `*` is not aimed at the gateway; the policy leaves the gateway out of it instead.
    let aimed = principals.filter(|(principal, _)| match principal {
        Principal::Spanning(pattern) => pattern.ends_with(&gateway.name),
        other => other.covers(gateway, None),
    });
    let operator = (installation.operator.as_ref() == Some(gateway)).then(|| config.at("access.operator"));
    let scraper = config.scrapers.contains(gateway).then(|| config.at("access.metricsFrom"));
    for place in chain!(aimed.map(|(_, place)| place.clone()), operator, scraper) {
        report.add(Code::GatewayGranted, &place, GATEWAY_GRANTED);
    }
}

/// An overlay for one profile knows nothing of the others, so only `profiles` or the input's Profiles show a wrong name.
fn report_profiles(input @ &Input { config, inventory, .. }: &Input, report: &mut Report) {
    let is_unknown = input.managed().any(|it| it.namespace.is_none());
    if let Some(granted) = config.grants.iter().find(|it| is_unknown && it.needs_namespace()) {
        report.add(
            Code::NamespaceUnknown,
            &granted.place,
            format!("this grant depends on the namespace, which is unknown. {NAMESPACE_WAYS}"),
        );
    }
    let listed = config.spec.profiles.iter().flat_map(|it| it.names.iter().flatten()).map(Namespace::as_str);
    let shown = inventory
        .objects
        .of_kind("kubeflow.org", "Profile")
        .map(Object::name)
        .filter(|_| config.spec.profiles.as_ref().is_none_or(|it| it.from_input));
    let mut known: HashSet<_> = chain(listed, shown).collect();
    if known.is_empty() && config.spec.profiles.is_none() {
        return;
    }
    known.extend(input.managed().filter_map(|it| it.namespace.as_deref()));
    for (grant, at) in config.spec.access.grants.iter().zip((0..).map(|index| config.at("access.grants").index(index)))
    {
        for (index, name) in
            grant.profiles.iter().flatten().enumerate().filter(|(_, name)| !known.contains(name.as_str()))
        {
            let nearest = known.iter().min_by_key(|it| (strsim::damerau_levenshtein(it, name), **it));
            let message = format!(
                "there is no profile {name}. Write {}one of this run's",
                nearest.map(|it| format!("{it}, or another ")).unwrap_or_default()
            );
            report.add(Code::InvalidGrant, &at.key("profiles").index(index), message);
        }
    }
}

pub fn report(member: &Member, report: &mut Report) {
    let &Member { input, workload, ref protected, .. } = member;
    if input.proxy.is_none() {
        return;
    }
    let (place, namespace) = (workload.subject.at(""), workload.namespace.as_deref());
    if let Some(reason) = (Authorization { input, protected, on: Attachment::Pods }).needs_namespace() {
        report.add(Code::NamespaceUnknown, &place, format!("{reason}, and the namespace is unknown. {NAMESPACE_WAYS}"));
    }
    for grant in protected.grants.iter().unique_by(|grant| &grant.caller) {
        match (&grant.caller, grant.caller.principal()) {
            (_, Some(own @ (Principal::OwnAccount(_) | Principal::OwnNamespace)))
                if input.installation.login_gateway().is_some_and(|it| own.covers(it, namespace)) =>
            {
                report.add(Code::GatewayGranted, &place, GATEWAY_GRANTED);
            }
            (_, Some(Principal::OwnNamespace)) if namespace.is_none() && input.on_kubeflow() => {
                let message = "the namespace is unknown, so `ns/*/sa/*` adds no rule. The profile's own policy \
                               already admits every account of the profile";
                report.add(Code::ProfileDecides, &input.config.at("access.principals"), message);
            }
            // No Sidecar holds for a gateway of Istio's.
            (Caller::Gateway(_, pods), _) if pods.contains_key(GATEWAY_NAME) => {}
            (Caller::Operator(operator), _) => {
                if let Some(step) = input.inventory.operator_step(operator, workload, input.has_ztunnel()) {
                    report.add(Code::OperatorNeedsStep, &place, step.to_string());
                }
            }
            (_, Some(Principal::Account(Account { namespace, .. }) | Principal::Within { namespace, .. })) => {
                report_hidden(member, &namespace, report);
            }
            _ => {}
        }
    }
    report_roles(member, report);
}

/// Kubeflow's mesh-wide Sidecar hides a profile's Services from other namespaces. Calls to a hidden Service leave as
/// plaintext, which no grant admits. Only an object in the caller's `namespace` changes that.
fn report_hidden(&Member { input, workload, .. }: &Member, namespace: &str, report: &mut Report) {
    if input.on_kubeflow()
        && input.has_sidecars()
        && input.inventory.visibility(namespace, workload) != Visibility::Shown
    {
        let message = format!(
            "from Kubeflow 1.11 a mesh-wide Sidecar hides Ray's Services from {namespace}, whose calls then arrive as \
             plaintext and are refused. An administrator applies the Sidecar that `raygate setup` prints for these manifests"
        );
        report.add(Code::CallerNeedsSidecar, &input.config.at("access"), message);
    }
}

/// Reports the configured grants that give these pods' callers less, or more, than their role says.
fn report_roles(Member { input, workload, protected, ports, .. }: &Member, report: &mut Report) {
    let routed = protected
        .grants
        .iter()
        .filter(|it| it.caller == Caller::KubeflowGateway)
        .filter_map(|it| it.port)
        .collect_vec();
    let (subject, whole_ports) = (&workload.subject, protected.whole_ports());
    let capped: HashSet<_> = protected.caps().into_iter().flat_map(|cap| cap.callers).collect();
    for granted @ Granted { role, to, place, .. } in input.config.grants_in(workload.namespace.as_deref()) {
        let caller = caller(input, granted, workload.namespace.as_deref());
        let is_own = !matches!(to, Grantee::Account(Principal::Account(it)) if Some(&it.namespace) != workload.namespace.as_ref());
        let (code, message) = match to {
            // No route leads to those clusters in the ambient mesh, and the grant may be meant for others.
            Grantee::User(_) if workload.is_runtime() && input.has_ztunnel() => continue,
            Grantee::User(_) if routed.is_empty() => (
                Code::UsersWithoutGateway,
                format!(
                    "users arrive through Kubeflow's gateway, and no route leads from there to {subject}. Set \
                     kubeflowGateway.enabled: true, or name `accounts`"
                ),
            ),
            Grantee::User(_) if !routed.iter().filter_map(|port| ports.get(port)).any(|&it| reaches(*role, it)) => {
                let fix = match role {
                    AccessRole::Metrics => "Route a metrics port under ingress.hosts, or name a scraper's account",
                    AccessRole::Serve => "Set kubeflowGateway.enabled: true, with `serve` among its `endpoints`",
                    _ => "Set kubeflowGateway.enabled: true, with `dashboard` among its `endpoints`",
                };
                (
                    Code::GrantUnrouted,
                    format!("no route of Kubeflow's gateway leads to what `{role}` gives on {subject}. {fix}"),
                )
            }
            Grantee::Account(_) if *role == AccessRole::Run => continue,
            Grantee::Account(_) if whole_ports(&caller).is_none() && (is_own || workload.namespace.is_some()) => (
                Code::RoleExceeded,
                format!(
                    "this account runs the pods of {subject} or is among access.principals, so it can run code there \
                     whatever its role. Give the role to an account of its own"
                ),
            ),
            Grantee::Account(_)
                if input.on_kubeflow()
                    && !protected.strict
                    && is_own
                    && *role != AccessRole::View
                    && !capped.contains(&caller) =>
            {
                (
                    Code::RoleExceeded,
                    format!(
                        "Kubeflow admits every account of the profile to every port of {subject}, so this one can run code \
                     there. Set access.isolation: strict to hold it to `{role}`"
                    ),
                )
            }
            _ => continue,
        };
        report.add(code, place, message);
    }
}
