//! Says how each known implementation of the Gateway API puts a login in front of a route, and who calls the backend.

use std::rc::Rc;

use itertools::{Itertools, chain};

use super::{ParentGateway, RouteRule, envoy};
use crate::cluster::Inventory;
use crate::config::{Account, Implementation, names};
use crate::gateways::read::istio_policies::GatewayPolicies;
use crate::gateways::read::{Parent, ingress, traefik, unknown, unknown_in};
use crate::k8s::cloud::{BackendPolicy, GKE};
use crate::k8s::gateway_api::Listener;
use crate::k8s::traefik::{GROUP as TRAEFIK, Named};
use crate::k8s::{Object, may_share};
use crate::krm::{Field, Labels};
use crate::model::{Caller, Demand, Guard, Login};

/// GKE's global balancers and all its health checks call from these addresses. Other balancers call from a subnet of
/// the user's.
const GOOGLE_FRONT_ENDS: [&str; 2] = ["35.191.0.0/16", "130.211.0.0/22"];

pub(super) struct Implementer {
    /// The implementation's `controllerName` values, and the GatewayClasses that it makes itself. Each may end in `*`.
    pub controllers: &'static [&'static str],
    pub classes: &'static [&'static str],
    pub guard: fn(&RouteRule) -> Guard,
    /// Returns a guard if raygate cannot read something in the implementation's objects that may bypass a login.
    pub unknown: fn(&RouteRule) -> Option<Guard>,
    pub caller: fn(&ParentGateway, &Inventory) -> Option<Caller>,
}

const GENERIC: Implementer =
    Implementer { controllers: &[], classes: &[], guard: |_| Guard::open(), unknown: |_| None, caller: |_, _| None };

impl Implementer {
    pub fn of(name: Implementation) -> Self {
        match name {
            Implementation::Generic => GENERIC,
            Implementation::EnvoyGateway => Self {
                controllers: &["gateway.envoyproxy.io/*"],
                classes: &[],
                guard: envoy::guard,
                unknown: envoy::unknown,
                caller: |gateway, inventory| envoy::proxies(gateway, inventory).map(|(caller, _)| caller),
            },
            // Istio's controller for agentgateway is not listed, since it reads none of Istio's policies.
            Implementation::Istio => Self {
                controllers: &["istio.io/gateway-controller", "istio.io/mesh-controller"],
                classes: &["istio"],
                guard: istio_guard,
                unknown: |route_rule| istio_policies(route_rule).unknown.clone(),
                caller: istio_caller,
            },
            Implementation::Gke => Self {
                controllers: &["networking.gke.io/*"],
                classes: &["gke-l7-*"],
                guard: gke_guard,
                caller: |gateway, _| {
                    let is = |start| gateway.class_name.is_some_and(|name| name.starts_with(start));
                    (is("gke-l7-global-") || is("gke-l7-gxlb"))
                        .then(|| Caller::Addresses(GOOGLE_FRONT_ENDS.map(Into::into).into()))
                },
                ..GENERIC
            },
            Implementation::Traefik => Self {
                controllers: &["traefik.io/*"],
                classes: &["traefik"],
                guard: traefik_guard,
                caller: |_, _| ingress::TRAEFIK.account.map(|(namespace, name)| Account::new(namespace, name).into()),
                ..GENERIC
            },
        }
    }
}

fn istio_policies<'r>(route_rule: &RouteRule<'r, '_>) -> Rc<GatewayPolicies<'r>> {
    let &ParentGateway { namespace, name, .. } = route_rule.gateway;
    let key = (Parent::Gateway(namespace.map(Into::into), name.into()), namespace == route_rule.namespace);
    let homes = chain([namespace], key.1.then_some(None)).unique().collect_vec();
    let new =
        || Rc::new(GatewayPolicies::new(route_rule.inventory(), &homes, Some(name), &route_rule.gateway.pod_labels()));
    route_rule.reader.istio.of_gateway_api.borrow_mut().entry(key).or_insert_with(new).clone()
}

fn istio_guard(route_rule: &RouteRule) -> Guard {
    let takes = |listener: &Listener| route_rule.listeners.iter().any(|it| std::ptr::eq(*it, listener));
    let port = if route_rule.listeners.is_empty() { route_rule.reference.port } else { None };
    let by_port = port.map(|port| Listener { port, ..Listener::default() });
    let others = route_rule
        .gateway
        .all_listeners(route_rule.inventory())
        .filter(|it| it.protocol == "TLS" || it.hostname.is_some() || takes(it));
    let listeners = others.map(|it| (it, takes(it))).chain(by_port.iter().map(|it| (it, true))).collect_vec();
    let policies = istio_policies(route_rule);
    let guard = policies.guard(route_rule.hosts, route_rule.paths, &listeners);
    let reason = match guard.login() {
        Login::None
            if route_rule.gateway.is_deployed_by_hand()
                && route_rule.inventory().policies().has_login_in(route_rule.gateway.namespace) =>
        {
            "a policy on the pods that the Gateway's addresses name"
        }
        Login::None => return guard,
        _ if route_rule.gateway.is_deployed_by_hand() => {
            "the labels of the pods that the Gateway's addresses name, by which a policy finds them"
        }
        _ if !route_rule.is_http() => "what Istio makes of a policy for HTTP on a listener that is not",
        _ => return guard,
    };
    Demand::Unread(reason.into(), format!("{guard:?}")).into()
}

fn istio_caller(gateway: &ParentGateway, _: &Inventory) -> Option<Caller> {
    let usual = format!("{}-{}", gateway.name, gateway.class_name.unwrap_or("istio"));
    let own = gateway.object.and_then(|it| it.object.annotation("gateway.istio.io/service-account"));
    let account = names::object(own.unwrap_or(&usual)).ok()?;
    (!gateway.is_deployed_by_hand() && gateway.doubt().is_none()).then(|| gateway.own_pods(account))
}

/// Returns GKE's policies of this kind that attach to a Service.
pub fn gke_policies<'i>(
    inventory: &'i Inventory,
    kind: &str,
    namespace: Option<&str>,
    service: &str,
) -> Vec<&'i Object<'i>> {
    let attached = inventory.objects.attached(("", "Service"), namespace, service, &Labels::new()).into_iter();
    let own =
        attached.filter(|it| it.is_exact && it.policy.is(GKE, kind) && may_share(it.policy.namespace(), namespace));
    own.map(|it| it.policy).collect()
}

pub fn has_iap(policy: &Object) -> bool {
    policy.typed::<BackendPolicy>().is_some_and(|it| it.default.iap.enabled)
}

/// Returns the guard of the backend's GCPBackendPolicies. Only the oldest takes effect, so each is an alternative.
fn gke_guard(route_rule: &RouteRule) -> Guard {
    if !route_rule.is_http() {
        return Guard::open();
    }
    let Some(to) = route_rule.backend else { return Guard::open() };
    let policies = gke_policies(
        route_rule.inventory(),
        "GCPBackendPolicy",
        to.namespace.as_deref().or(route_rule.namespace),
        &to.name,
    );
    let of_policy = |object: &&Object| {
        let Some(policy) = object.typed::<BackendPolicy>() else { return Guard::open() };
        unknown_in(policy).unwrap_or_else(|| match &policy.default {
            it if it.iap.enabled => Demand::Service("the consent of Identity-Aware Proxy".into(), String::new()).into(),
            it if it.security_policy.is_set() => unknown(object, &Field::new("spec.default.securityPolicy")),
            _ => Guard::open(),
        })
    };
    Guard::any(policies.iter().map(of_policy).pad_using(1, |_| Guard::open()))
}

/// Returns the guard of the Middlewares that the rule lists as filters.
fn traefik_guard(route_rule: &RouteRule) -> Guard {
    let objects = &route_rule.inventory().objects;
    let references = route_rule
        .rule
        .filters
        .iter()
        .filter(|it| it.r#type == "ExtensionRef")
        .filter_map(|it| it.extension_ref.as_ref());
    let own =
        references.filter(|it| it.kind_or("", "") == (TRAEFIK, "Middleware") && route_rule.route.kind() == "HTTPRoute");
    let listed = own.map(|it| {
        traefik::named(
            objects,
            (TRAEFIK, "Middleware"),
            route_rule.namespace,
            &Named { name: it.name.clone(), namespace: None },
        )
    });
    let mut guard = traefik::guard(objects, listed.collect());
    let sets_credentials = |it: &crate::k8s::gateway_api::Filter| {
        let mut headers = chain(&it.request_header_modifier.set, &it.request_header_modifier.add);
        headers.any(|header| header.name.eq_ignore_ascii_case("authorization"))
    };
    // Filters run in order, so an earlier filter can set credentials for every caller.
    if route_rule.rule.filters.iter().take_while(|it| it.extension_ref.is_none()).any(sets_credentials)
        && guard.login() > Login::Unverified
    {
        guard = unknown(route_rule.route, &Field::new("spec.rules"));
    }
    route_rule.reader.settings.applied_to(guard, &ingress::TRAEFIK, route_rule.inventory())
}
