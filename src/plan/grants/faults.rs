//! Reports grants that cannot be enforced as they are written.

use std::collections::HashSet;

use itertools::{Itertools, chain};

use super::{caller, is_told_at_pods, on_route};
use crate::cluster::{AssumptionKey, Visibility};
use crate::config::{AccessRole, Account, AuthMode, Grantee, Namespace, ObjectName, Principal, ResolvedGrant, Version};
use crate::dataplane::PlannedCluster;
use crate::emit::{Attachment, Authorization};
use crate::gateways::GATEWAY_NAME;
use crate::k8s::Object;
use crate::krm::Place;
use crate::model::{Caller, Input, Login, NAMESPACE_WAYS, Route};
use crate::ray::Role;
use crate::report::{Code, Report};

pub const GATEWAY_GRANTED: &str = "this would admit Kubeflow's gateway, and with it every user who is logged in. \
                                   Remove it: the profile's own policy already lets its owner through the gateway";

/// Reports the grants that this installation cannot have, whatever the workloads.
pub fn report_configured(input @ &Input { config, installation, .. }: &Input, report: &mut Report) {
    report_profiles(input, report);
    let workloads: HashSet<_> =
        input.managed().filter(|it| it.cluster.is_some() && !it.is_runtime()).map(|it| &*it.name).collect();
    for (index, grant) in config.spec.access.grants.iter().enumerate() {
        let (names, at) =
            (grant.workloads.iter().flatten().map(ObjectName::as_str), config.at("access.grants").index(index));
        report_unknown_names(
            "workload with pods of its own that is named",
            names,
            &workloads,
            &at.key("workloads"),
            report,
        );
    }
    for granted in config
        .grants
        .iter()
        .filter(|it| it.role == AccessRole::View && installation.has_mesh() && installation.istio < Version(1, 22, 0))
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

/// Reports grants that name an unknown profile or need an unknown namespace. Names are checked only against `profiles`
/// or the input's Profiles, since an overlay for one profile knows nothing of the others.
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
    let mut known: HashSet<_> = listed.collect();
    if config.spec.profiles.as_ref().is_none_or(|it| it.from_input) {
        known.extend(inventory.objects.of_kind("kubeflow.org", "Profile").map(Object::name));
    }
    if known.is_empty() && config.spec.profiles.is_none() {
        return;
    }
    known.extend(input.managed().filter_map(|it| it.namespace.as_deref()));
    for (index, grant) in config.spec.access.grants.iter().enumerate() {
        let (names, at) =
            (grant.profiles.iter().flatten().map(Namespace::as_str), config.at("access.grants").index(index));
        report_unknown_names("profile", names, &known, &at.key("profiles"), report);
    }
}

/// Reports each of the `names` in the list at `place` that is not `known`.
fn report_unknown_names<'n>(
    what: &str,
    names: impl Iterator<Item = &'n str>,
    known: &HashSet<&str>,
    place: &Place,
    report: &mut Report,
) {
    for (index, name) in names.enumerate().filter(|(_, name)| !known.contains(name)) {
        let nearest = known.iter().min_by_key(|it| (strsim::damerau_levenshtein(it, name), **it));
        let nearest = nearest.map(|it| format!("{it}, or another ")).unwrap_or_default();
        report.add(
            Code::InvalidGrant,
            &place.index(index),
            format!("there is no {what} {name}. Write {nearest}one of this run's"),
        );
    }
}

/// Reports the grants on one cluster that would not work, or that would admit more than they say.
pub fn report(planned: &PlannedCluster, report: &mut Report) {
    let &PlannedCluster { input, workload, ref protected, .. } = planned;
    // No route leads to runtime clusters in the ambient mesh, and the grant may be meant for others.
    if !(workload.is_runtime() && input.has_ztunnel(workload.namespace.as_deref())) {
        input
            .grants_for(workload)
            .filter(|it| it.to.logs_in())
            .for_each(|it| report_unenforced_user_grant(planned, it, report));
    }
    if !input.config.in_mesh() {
        return;
    }
    let (place, namespace) = (workload.subject.at(""), workload.namespace.as_deref());
    if let Some(reason) = (Authorization { input, protected, on: Attachment::Pods }).needs_namespace() {
        report.add(Code::NamespaceUnknown, &place, format!("{reason}, and the namespace is unknown. {NAMESPACE_WAYS}"));
    }
    for grant in protected.grants.iter().unique_by(|grant| &grant.caller) {
        match (&grant.caller, grant.caller.principal()) {
            (_, Some(own))
                if own.is_own() && input.installation.login_gateway().is_some_and(|it| own.covers(it, namespace)) =>
            {
                report.add(Code::GatewayGranted, &place, GATEWAY_GRANTED);
            }
            (_, Some(Principal::OwnNamespace | Principal::OwnPrefix(_)))
                if namespace.is_none() && input.on_kubeflow() =>
            {
                let message = "the namespace is unknown, so a `*` in an account's name adds no rule. The profile's own policy \
                               already admits every account of the profile";
                report.add(Code::ProfileDecides, &input.config.at("access.principals"), message);
            }
            // Sidecar objects do not apply to Istio's gateways.
            (Caller::Gateway(_, pods), _) if pods.contains_key(GATEWAY_NAME) => {}
            (Caller::Operator(operator), _) => {
                if let Some(step) =
                    input.inventory.operator_step(operator, workload, input.has_ztunnel(workload.namespace.as_deref()))
                {
                    report.add(Code::OperatorNeedsStep, &place, step.to_string());
                }
            }
            (_, Some(Principal::Account(Account { namespace, name }))) => {
                report_service_hidden_by_sidecar(planned, &namespace, Some(&name), report);
            }
            (_, Some(Principal::Within { namespace, .. })) => {
                report_service_hidden_by_sidecar(planned, &namespace, None, report);
            }
            _ => {}
        }
    }
    report_exceeded_roles(planned, report);
}

/// Reports a caller in `namespace` from which Kubeflow's mesh-wide Sidecar may hide Ray's Services. Calls to a hidden
/// Service leave as plaintext, which no grant admits. Only an object in the caller's namespace changes that.
fn report_service_hidden_by_sidecar(
    &PlannedCluster { input, workload, .. }: &PlannedCluster,
    namespace: &str,
    account: Option<&str>,
    report: &mut Report,
) {
    if input.on_kubeflow()
        && input.has_sidecars(workload.namespace.as_deref())
        && input.inventory.visibility(namespace, account, workload) != Visibility::Shown
    {
        let message = format!(
            "from Kubeflow 1.11 a mesh-wide Sidecar hides Ray's Services from {namespace}, whose calls then arrive as \
             plaintext and are refused. An administrator applies the Sidecar that `raygate setup` prints for these manifests"
        );
        report.add(Code::CallerNeedsSidecar, &input.config.at("access"), message);
    }
}

/// Reports a grant to a user or a group that no gateway enforces, or that some route would get around.
fn report_unenforced_user_grant(
    &PlannedCluster { input, workload, routes, .. }: &PlannedCluster,
    granted: &ResolvedGrant,
    report: &mut Report,
) {
    let (ResolvedGrant { role, to, place, .. }, subject) = (granted, &workload.subject);
    let (told, others): (Vec<&Route>, Vec<&Route>) =
        routes.iter().partition(|route| route.knows_users() || is_told_at_pods(to, route));
    // Whoever passes such a login gets all that the route leads to.
    let has_other_login = |route: &Route| {
        route.passes_kubeflows_gateway()
            || (route.login == Login::Controller && route.written(AuthMode::ApiKey).is_none())
    };
    let exceeds = |route: &&Route| match role {
        AccessRole::View => matches!(route.ray.and_then(|it| it.role), Some(Role::Dashboard | Role::Client)),
        _ => granted.paths.is_some() && route.leads_to_applications() && !route.passes_kubeflows_gateway(),
    };
    let (code, message) = if let Some(route) =
        others.into_iter().filter(exceeds).find(|it| has_other_login(it) && !told.is_empty())
    {
        let (who, fix) = match to {
            Grantee::Group(_) if route.passes_kubeflows_gateway() => ("groups", "Name `users`"),
            _ => ("users and groups", "Give it a login with an `issuer` under `httpRoute`"),
        };
        let message = format!(
            "{} leads to {subject} too, and on that route {} cannot tell {who} apart, so this grant's limit would not hold \
             there. {fix}, or remove that route",
            route.address(),
            route.via.name(input)
        );
        (Code::Unsupported, message)
    } else if told.is_empty() {
        let message = format!(
            "no route to {subject} has a login that tells who this is. Set kubeflowGateway.enabled: true on Kubeflow, or \
             give `httpRoute` a login with an `issuer` on Envoy Gateway or Istio's Gateway, or name `accounts`"
        );
        (Code::UsersWithoutGateway, message)
    } else if matches!(to, Grantee::Group(_))
        && told.iter().any(|route| route.carries_token)
        && input.installation.get(AssumptionKey::Issuer).is_none()
    {
        let message = "on Kubeflow's gateway a user's groups come from their token, and raygate does not know who issues \
                       those. Write the tokens' `iss` here, and the address of the keys in `jwksUri`. Both stand in the \
                       gateway's RequestAuthentication, which you can also add to the input";
        return report.add(Code::InvalidGrant, &input.config.at("kubeflow.issuer"), message);
    } else if told.iter().all(|route| on_route(granted, workload, route).is_empty()) {
        let fix = match role {
            AccessRole::Metrics => "Route a metrics port under `hosts`, or name a scraper's account",
            AccessRole::Serve => {
                "Route it with `endpoint: serve` under `hosts`, or list `serve` in kubeflowGateway.endpoints"
            }
            _ => "Route the dashboard under `hosts`, or list `dashboard` in kubeflowGateway.endpoints",
        };
        (
            Code::GrantUnrouted,
            format!("no route that knows users leads to what this `{role}` gives on {subject}. {fix}"),
        )
    } else {
        return;
    };
    report.add(code, place, message);
}

/// Reports the grants to accounts that can do more than their role says.
fn report_exceeded_roles(PlannedCluster { input, workload, protected, .. }: &PlannedCluster, report: &mut Report) {
    let (subject, whole_ports) = (&workload.subject, protected.whole_ports());
    let capped: HashSet<_> = protected.viewer_limits().into_iter().flat_map(|cap| cap.callers).collect();
    for granted @ ResolvedGrant { role, to, place, .. } in
        input.grants_for(workload).filter(|it| it.role != AccessRole::Run)
    {
        let Grantee::Account(account) = to else { continue };
        let caller = caller(granted, workload);
        let is_own = !matches!(account, Principal::Account(it) if Some(&it.namespace) != workload.namespace.as_ref());
        let is_in_profile = input.on_kubeflow() && !protected.strict && is_own;
        let message = if whole_ports(&caller).is_none() && (is_own || workload.namespace.is_some()) {
            format!(
                "this account runs the pods of {subject} or is among access.principals, so it can run code there \
                 whatever its role. Give the role to an account of its own"
            )
        } else if is_in_profile && *role != AccessRole::View && !capped.contains(&caller) {
            format!(
                "Kubeflow admits every account of the profile to every port of {subject}, so this one can run code there. \
                 Set access.isolation: strict to hold it to `{role}`"
            )
        } else {
            continue;
        };
        report.add(Code::RoleExceeded, place, message);
    }
}
