//! Writes routes for Istio's implementation of the Gateway API. A login consists of policies in the Gateway's
//! namespace. These apply to all routes of the Gateway, so each policy must name its own host and path.

use std::collections::{BTreeMap, HashSet};

use itertools::{Itertools, chain};
use serde_json::{Value, json};

use super::gateway_api::{self, GATEWAY_API, for_each_route_rule, target};
use super::{Gateway, check_fields};
use crate::config::{Allow, Auth, AuthMode, PathType, text_matches};
use crate::emit::{Object, RequestClass, claim, istio_api, within};
use crate::gateways::read::EntranceReader;
use crate::gateways::read::gateway_api::RouteRule;
use crate::istio::{Action, Author, Policy};
use crate::json::compact;
use crate::k8s::gateway_api::Listener;
use crate::model::{Caller, Input, NAMESPACE_WAYS, Operation, Risk, Route, is_within};
use crate::report::{Code, Report};

pub const ISTIO_GATEWAY: Gateway = Gateway {
    name: "Istio's Gateway",
    logins: &[AuthMode::Jwt, AuthMode::Forward],
    other_logins: "It offers `jwt`, and `forward` with a `provider` such as oauth2-proxy",
    verifies_every_token: true,
    risks,
    check,
    objects: |routes, input| {
        let (reader, hosts) = (EntranceReader::new(input.inventory), RoutesByAddress::of(routes));
        gateway_api::objects(routes, input, |route, _| policies(&reader, route, &hosts.below(route), input))
    },
    ..GATEWAY_API
};

/// The routes by their host and then by their path.
struct RoutesByAddress<'r>(BTreeMap<(&'r str, &'r str), &'r Route>);

impl<'r> RoutesByAddress<'r> {
    fn of(routes: &[&'r Route]) -> Self {
        Self(routes.iter().map(|&it| ((&*it.host, &*it.path), it)).collect())
    }

    /// Returns the routes that take some of the paths to which the policies of `outer` apply.
    fn below(&self, outer: &'r Route) -> Vec<&'r Route> {
        let later = self.0.range((&*outer.host, &*outer.path)..).skip(1).map(|(_, route)| *route);
        let near = later.take_while(|it| it.host == outer.host && it.path.starts_with(&outer.path));
        near.filter(|it| outer.path_type != PathType::Exact && is_within(&it.path, &outer.path)).collect()
    }
}

/// Reports where a login on Istio's Gateway would also affect the requests of other routes.
fn check_neighbours(routes: &[&Route], input: &Input, report: &mut Report) {
    let hosts = RoutesByAddress::of(routes);
    let but_allow = |route: &Route| route.auth.as_deref().map(|auth| Auth { allow: None, ..auth.clone() });
    for route in routes {
        if let Some(inner) =
            hosts.below(route).iter().find(|it| route.auth.is_some() && but_allow(it) != but_allow(route))
        {
            let message = format!(
                "on Istio's Gateway this login would also hold for {}, which has another. Give that a host of its own",
                inner.address()
            );
            report.add(Code::Unsupported, &route.configured_auth(input.config).1, message);
        }
    }
}

fn check(routes: &[&Route], input: &Input, report: &mut Report) {
    let reader = &EntranceReader::new(input.inventory);
    check_neighbours(routes, input, report);
    for route in routes.iter().filter(|it| input.on_kubeflow() && !it.knows_users() && !it.passes_kubeflows_gateway()) {
        for_each_route_rule(reader, route, input, |route_rule| {
            check_gateway_has_allow(route_rule, route, input, report);
        });
    }
    for (route, auth) in routes.iter().filter_map(|route| Some((route, route.auth.as_deref()?))) {
        let is_forward = auth.mode == Some(AuthMode::Forward);
        let mut reads = Vec::new();
        if !is_forward || auth.issuer.is_some() {
            reads.extend([
                ("issuer", true),
                ("jwksUri", false),
                ("clientID", false),
                ("audiences", false),
                ("allow", true),
            ]);
        }
        reads.extend(is_forward.then_some(("provider", true)));
        reads.extend((is_forward && auth.issuer.is_none()).then_some(("issuer", false)));
        check_fields(route, auth.mode.unwrap_or_default(), &reads, input, report);
        if route.host.is_empty() || route.host.starts_with('*') {
            let message = "on Istio's Gateway a login is bound to its host, and a policy cannot name a wildcard with every \
                           port. Name one host";
            report.add(Code::LoginIneffective, &route.place, message);
        }
        let mut parents = input.config.spec.http_route.iter().flat_map(|it| &it.parent_refs);
        if route.meta.namespace.is_none() && parents.any(|parent| parent.namespace.is_some()) {
            let message = format!(
                "the login's policies stand in the Gateway's namespace, under a name that holds the route's. {NAMESPACE_WAYS}"
            );
            report.add(Code::NamespaceUnknown, &route.configured_auth(input.config).1, message);
        }
        for_each_route_rule(reader, route, input, |route_rule| check_attachment(route_rule, input, report));
    }
}

/// Reports a Gateway on Kubeflow that has no ALLOW of the user's. raygate writes no ALLOW for callers without a token,
/// since that would bypass a login which an ALLOW of the user's enforces.
fn check_gateway_has_allow(RouteRule { gateway, .. }: &RouteRule, route: &Route, input: &Input, report: &mut Report) {
    let policies = input.inventory.policies();
    let mut near = policies.authorization.all.iter().filter(|it| it.namespace.as_deref() == gateway.namespace);
    if !near.any(|it| it.enforces(Action::Allow) && it.author != Author::Raygate && !it.rules.is_empty()) {
        let message = format!(
            "on Kubeflow the Gateway {} refuses whatever no ALLOW admits, and the input shows none for {}. Give the \
             Gateway an AuthorizationPolicy that admits that host",
            gateway.name,
            route.address()
        );
        report.add(Code::ControllerSetting, &route.place, message);
    }
}

/// Finds a second CUSTOM provider on the Gateway. Unless istiod is set to allow several providers on one proxy, Istio
/// refuses the requests of all of them.
fn risks(routes: &[&Route], input: &Input) -> Vec<Risk> {
    let (reader, mut found) = (&EntranceReader::new(input.inventory), Vec::new());
    for (route, own) in routes.iter().filter_map(|route| Some((route, route.auth.as_ref()?.provider.as_ref()?))) {
        for_each_route_rule(reader, route, input, |RouteRule { gateway, .. }| {
            let mut policies = input.inventory.policies().at_gateway(gateway.namespace, gateway.name);
            if let Some(Policy { subject, provider, .. }) =
                policies.find(|it| it.enforces(Action::Custom) && *own != it.provider)
            {
                let message = format!(
                    "{subject} gives this Gateway the provider {provider}, and with two Istio refuses every request of \
                     both. Name that one, or use another Gateway"
                );
                found.push(Risk::new(route.configured_auth(input.config).1.key("provider"), message));
            }
        });
    }
    found
}

/// Reports a parent on which the login would not work. A policy attaches only to a Gateway, and only to pods that
/// istiod has labelled with the Gateway's name.
fn check_attachment(route_rule: &RouteRule, input: &Input, report: &mut Report) {
    let (gateway, name) = (route_rule.gateway, route_rule.gateway.name);
    let (code, message) = match (gateway.other_kind, NonHttpListeners::of(route_rule).unnamed) {
        (Some(kind), _) => (
            Code::LoginIneffective,
            format!(
                "Istio's policies attach only to a Gateway, and the input does not lead from the {kind} {name} to one. Add it to the input, or name the Gateway"
            ),
        ),
        _ if gateway.is_deployed_by_hand() => (
            Code::LoginIneffective,
            format!(
                "the addresses of the Gateway {name} name pods that istiod does not deploy, and no login attaches to those. \
                 Name a Gateway that istiod deploys, or use `rayToken`"
            ),
        ),
        (_, Some(listener)) => (
            Code::Unsupported,
            format!(
                "the login would refuse every connection to the listener {} of the Gateway {name}, which shares a port with \
                 the route's. Give that listener a port of its own, or a `hostname` that covers no other listener's",
                listener.name
            ),
        ),
        _ if gateway.object.is_none() && route_rule.reference.port.is_none() => (
            Code::ControllerSetting,
            format!(
                "if the Gateway {name} has a TCP or TLS listener, the login refuses every connection there. To spare those, \
                 give the `port` of the route's listener here, or add the Gateway to the input"
            ),
        ),
        _ => return,
    };
    report.add(code, &input.config.at("httpRoute.parentRefs"), message);
}

/// The listeners of a Gateway that are not HTTP, which a login must leave out. On such a listener a rule would lose its
/// hosts and its claims, and refuse everyone.
struct NonHttpListeners<'w> {
    ports: Vec<String>,
    /// The server names of the TLS passthrough listeners that share a port with an HTTP listener.
    server_names: Vec<&'w str>,
    /// A listener on a shared port that no server name sets apart, if there is one.
    unnamed: Option<&'w Listener>,
}

impl<'w> NonHttpListeners<'w> {
    fn of(route_rule: &RouteRule<'_, 'w>) -> Self {
        let all = route_rule.gateway.all_listeners(route_rule.inventory()).filter(|it| it.protocol != "UDP");
        let (http, other): (Vec<_>, Vec<_>) = all.partition(|it| it.is_http());
        // A rule that names the route's port applies to no other port.
        let other = other.into_iter().filter(|it| route_rule.reference.port.is_none_or(|port| port == it.port));
        let (shared, apart): (Vec<_>, Vec<_>) =
            other.partition(|it| route_rule.listeners.iter().any(|own| own.port == it.port));
        let name = |it: &'w Listener| {
            it.hostname
                .as_deref()
                .filter(|name| !http.iter().flat_map(|own| &own.hostname).any(|own| text_matches(name, own)))
        };
        Self {
            ports: apart.iter().map(|it| it.port.to_string()).unique().collect(),
            server_names: shared.iter().copied().filter_map(name).unique().collect(),
            unnamed: shared.into_iter().find(|it| name(it).is_none()),
        }
    }
}

/// Returns the policies of the route's login. `inner` holds the routes whose paths lie below this route's path.
fn policies(reader: &EntranceReader, route: &Route, inner: &[&Route], input: &Input) -> Vec<Object> {
    let Some(auth) = &route.auth else { return Vec::new() };
    let mut objects = Vec::new();
    for_each_route_rule(reader, route, input, |route_rule @ RouteRule { gateway, .. }| {
        for (kind, role, mut spec) in specs(route, auth, inner, route_rule, input) {
            spec["targetRefs"] = json!([target("Gateway", gateway.name)]);
            let meta =
                route.meta.in_other_namespace(gateway.namespace.unwrap_or_default(), role, &parent_key(route_rule));
            objects.push(Object::new(&istio_api(input, "security"), kind, &meta, spec));
        }
    });
    objects.into_iter().unique_by(|it| it.item().resource().id()).collect()
}

/// Returns a key that tells the policies for one of a route's parents from the policies for its other parents.
fn parent_key(RouteRule { gateway, reference, .. }: &RouteRule) -> String {
    chain!(
        [gateway.name.into()],
        gateway.set.map(|it| it.object.name().into()),
        reference.port.map(|it| it.to_string())
    )
    .join(":")
}

fn paths(route: &Route) -> Vec<String> {
    match route.path_type {
        PathType::Exact => vec![route.path.clone()],
        _ => route.prefix().map(|prefix| Operation::below(prefix).paths).unwrap_or_default(),
    }
}

/// Returns, for each `RequestClass` of the route, its operations and the conditions under which a token is refused.
fn refusals(route: &Route, allow: &Allow) -> Vec<(Vec<Value>, Vec<Value>)> {
    let of_class = |class: RequestClass| {
        let (users, groups) = (class.users(), class.groups());
        let lacks = |users: &[&str], groups: &[&str]| {
            chain(claim(allow.user_claim(), "notValues", users), claim(allow.groups_claim(), "notValues", groups))
        };
        let all_users = chain(users.iter().copied(), allow.users.iter().map(String::as_str)).unique().collect_vec();
        let all_groups = chain(groups.iter().copied(), allow.groups.iter().map(String::as_str)).unique().collect_vec();
        let strangers = (!allow.everyone).then(|| lacks(&all_users, &all_groups).collect_vec());
        // A viewer gets only what a grant gives them, also where `allow` admits them.
        let capped = |name: &str, name_of: fn(&Caller) -> Option<&str>, granted: &[&str]| {
            let granted: HashSet<_> = granted.iter().collect();
            let viewers =
                route.viewers.iter().filter_map(name_of).filter(|it| !granted.contains(it) && allow.admits_anyone());
            Some(chain([claim(name, "values", &viewers.collect_vec())?], lacks(&users, &groups)).collect_vec())
        };
        let viewers = chain(
            capped(allow.user_claim(), Caller::user, &users),
            capped(allow.groups_claim(), Caller::group, &groups),
        );
        chain(strangers, viewers).map(|when| (class.operations.clone(), when)).collect_vec()
    };
    let grants = route.grants.iter().collect_vec();
    RequestClass::all(&grants, route.path.trim_end_matches('/')).into_iter().flat_map(of_class).collect()
}

/// Returns the kind, the ending of the name, and the spec of each policy of the login on one Gateway.
fn specs(
    route: &Route,
    auth: &Auth,
    inner: &[&Route],
    route_rule: &RouteRule,
    input: &Input,
) -> Vec<(&'static str, &'static str, Value)> {
    let NonHttpListeners { ports, server_names, .. } = NonHttpListeners::of(route_rule);
    let own = route_rule.reference.port.map(|port| [port.to_string()]);
    let operation = json!({"hosts": [&route.host, &format!("{}:*", route.host)], "paths": paths(route), "ports": own, "notPorts": ports});
    let to = json!([{"operation": compact(operation.clone())}]);
    let spared = (!server_names.is_empty()).then(|| json!({"key": "connection.sni", "notValues": server_names}));
    let rule = |when: Vec<Value>| compact(json!({"to": to, "when": chain(when, spared.clone()).collect_vec()}));

    let mut specs = Vec::from_iter(auth.provider.as_ref().map(|name| {
        (
            "AuthorizationPolicy",
            "forward",
            json!({"action": "CUSTOM", "provider": {"name": name}, "rules": [rule(Vec::new())]}),
        )
    }));
    let Some(issuer) = &auth.issuer else { return specs };
    // Other routes of the Gateway may need the token, so the policy forwards it and only raygate's own routes remove
    // it.
    let check = compact(json!({
        "issuer": issuer, "jwksUri": auth.jwks_uri, "audiences": auth.audiences(),
        "fromHeaders": [{"name": "Authorization", "prefix": "Bearer "}], "forwardOriginalToken": true,
    }));
    specs.push(("RequestAuthentication", "login", json!({"jwtRules": [check]})));

    // The policy is a DENY, since the first ALLOW would shut out every other route. Another RequestAuthentication may
    // accept more tokens, so the DENY checks the issuer and the audience again.
    let lacks = |key: &str, values: &[String]| json!({"key": format!("request.auth.{key}"), "notValues": values});
    let audience = (!auth.audiences().is_empty()).then(|| lacks("audiences", auth.audiences()));
    let of_token = chain([lacks("claims[iss]", auth.issuer.as_slice())], audience).map(|it| rule(vec![it]));
    // An inner route's own policy says who may use that route.
    let admits_alike = |it: &Route| {
        it.auth == route.auth && [it, route].iter().all(|it| it.grants.is_empty() && it.viewers.is_empty())
    };
    let left_out = inner.iter().filter(|it| !admits_alike(it)).flat_map(|it| paths(it)).collect_vec();
    let scope = within(&operation, &json!({"notPaths": left_out}));
    let of_callers = refusals(route, &auth.allow.clone().unwrap_or_default()).into_iter().map(|(operations, when)| {
        let mut rule = rule(when);
        rule["to"] = operations.iter().map(|it| json!({"operation": within(&scope, it)})).collect();
        rule
    });
    let rules = chain(of_token, of_callers);
    specs.push(("AuthorizationPolicy", "login", json!({"action": "DENY", "rules": rules.collect_vec()})));
    // On Kubeflow the mesh refuses whatever no ALLOW admits.
    if input.on_kubeflow() {
        let rule = json!({"to": to, "from": [{"source": {"requestPrincipals": ["*"]}}]});
        specs.push(("AuthorizationPolicy", "admit", json!({"action": "ALLOW", "rules": [rule]})));
    }
    specs
}
