//! Writes routes for Envoy Gateway, with each login in a SecurityPolicy.

use itertools::{Itertools, chain};
use serde_json::{Value, json};

use super::gateway_api::{self, GATEWAY_API, for_each_route_rule, target};
use super::{Gateway, check_fields};
use crate::config::{Allow, Auth, AuthMode, Endpoint, PathType, Principal, names};
use crate::emit::Object;
use crate::gateways::read::EntranceReader;
use crate::gateways::read::gateway_api::{RouteRule, envoy_proxies, inherited};
use crate::istio::ProxyKind;
use crate::json::compact;
use crate::k8s::envoy_gateway::{ClientTrafficPolicy, GROUP, SecurityPolicy};
use crate::k8s::{self, Attached, Typed, in_cluster};
use crate::model::{Caller, Input, NAMESPACE_WAYS, Operation, Risk, Route, Via};
use crate::report::{Code, Report};

const POLICY: &str = "SecurityPolicy";
/// The most values that one claim of a rule may list.
const MAX_VALUES: usize = 128;
/// The longest issuer, address of keys, or name of a claim that a SecurityPolicy may hold.
const MAX_TEXT: usize = 253;
/// The longest regular expression for a rule's path.
const MAX_PATTERN: usize = 1024;

pub const ENVOY: Gateway = Gateway {
    name: "Envoy Gateway",
    logins: &[AuthMode::Oidc, AuthMode::Jwt, AuthMode::Forward, AuthMode::ApiKey],
    other_logins: "It offers `oidc`, `jwt`, `forward`, and `apiKey` for Serve",
    risks,
    check,
    objects: |routes, input| gateway_api::objects(routes, input, |route, rule| complete_route(route, rule, input)),
    ..GATEWAY_API
};

/// Returns the namespace, name, port and path of the Service at `url`.
fn parse_service_url(url: &str) -> Option<(Option<&str>, &str, u16, &str)> {
    let rest = url.strip_prefix("http://")?;
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let (host, port) = authority.split_once(':').unwrap_or((authority, "80"));
    let (namespace, name) = in_cluster(Some(host).filter(|host| names::is_domain(host))?)?;
    Some((namespace, name, port.parse().ok().filter(|&port| port > 0)?, path))
}

fn check(routes: &[&Route], input: &Input, report: &mut Report) {
    let reader = &EntranceReader::new(input.inventory);
    for route in routes {
        let place = route.configured_auth(input.config).1;
        let written = route.auth.as_deref().filter(|auth| check_login(route, auth, input, report));
        for_each_route_rule(reader, route, input, |route_rule| {
            let allows_underscores = |it: &Attached| {
                it.policy.typed::<ClientTrafficPolicy>().is_some_and(|it| it.headers.with_underscores_action == "Allow")
            };
            if route.endpoint() == Some(Endpoint::Client) && !route_rule.on_gateway().iter().any(allows_underscores) {
                let message = format!(
                    "Ray Client sends the header client_id, and Envoy Gateway refuses a name with an underscore. Give the \
                     Gateway {} a ClientTrafficPolicy with headers.withUnderscoresAction: Allow",
                    route_rule.gateway.name
                );
                report.add(Code::ControllerSetting, &route.place, message);
            }
            let Some(ours) = written.map(|auth| security_policy_spec(route, auth)) else { return };
            let is_replaced = |it: &Typed<SecurityPolicy>| {
                let has = [
                    it.oidc.is_some(),
                    !it.jwt.providers.is_empty(),
                    it.ext_auth.is_some(),
                    it.authorization.is_some(),
                    it.api_key_auth.is_set(),
                ];
                ["oidc", "jwt", "extAuth", "authorization", "apiKeyAuth"]
                    .iter()
                    .zip(has)
                    .any(|(key, has)| has && ours.get(key).is_some())
            };
            if let Some(theirs) = inherited(route_rule).into_iter().flatten().find(is_replaced) {
                let message = format!(
                    "this would replace the Gateway's own login, {}. Remove `mode` to keep that one, or name a listener \
                     without it in parentRefs[].sectionName",
                    theirs.object.subject()
                );
                report.add(Code::LoginIneffective, &place, message);
            }
            for theirs in route_rule.on_route().into_iter().map(|it| it.policy).filter(|it| it.is(GROUP, POLICY)) {
                let message = format!(
                    "{} attaches to the same route, and only one of the two would hold. Keep one",
                    theirs.subject()
                );
                report.add(Code::LoginIneffective, &place, message);
            }
        });
    }
}

fn risks(routes: &[&Route], input: &Input) -> Vec<Risk> {
    let (reader, mut found) = (&EntranceReader::new(input.inventory), Vec::new());
    for route in routes {
        let service = route.auth.as_ref().and_then(|auth| parse_service_url(auth.url.as_deref()?));
        if service.is_some_and(|(.., path)| path.split('?').next() == Some("/oauth2/auth")) {
            let message = "oauth2-proxy answers 202 here, and Envoy admits a request only on 200, so nobody would get \
                           in. Leave out the path, give oauth2-proxy --upstream=static://200, and name who may pass \
                           with `issuer` and `allow`";
            found.push(Risk::new(route.configured_auth(input.config).1.key("url"), message));
        }
        for_each_route_rule(reader, route, input, |route_rule| {
            found.extend(plaintext_proxies(route_rule, route, input));
        });
    }
    found
}

/// Finds proxies whose calls may arrive without an identity.
fn plaintext_proxies(route_rule: &RouteRule, route: &Route, input: &Input) -> Option<Risk> {
    let (source, place) = Via::HttpRoute.source(input.config);
    let message = match envoy_proxies(route_rule.gateway, input.inventory)? {
        (_, Some(ProxyKind::Sidecar)) if input.has_ztunnel(route.meta.namespace.as_deref()) => {
            "Envoy Gateway's proxies have a sidecar, which calls an ambient pod's address in plaintext, and that is \
             refused. Put the proxies in the ambient mesh"
                .into()
        }
        (Caller::Gateway(Principal::Account(account), _), None)
            if input.installation.has_mesh() && !source.names_anyone() =>
        {
            format!(
                "the policy admits Envoy Gateway's proxies as {account}, and the input does not show them to be in the \
             mesh. Put them there and name that `serviceAccount` here, or give their `ipBlocks`"
            )
        }
        _ => return None,
    };
    Some(Risk::new(place, message))
}

/// Reports a login that Envoy Gateway cannot enforce as it is written. Returns true if nothing was reported.
fn check_login(route: &Route, auth: &Auth, input: &Input, report: &mut Report) -> bool {
    let has_token = match auth.mode {
        Some(AuthMode::ApiKey) => false,
        Some(AuthMode::Forward) => auth.issuer.is_some(),
        _ => true,
    };
    let own: &[_] = match auth.mode {
        Some(AuthMode::Oidc) => &[("clientID", true), ("clientSecret", true), ("scopes", false)],
        Some(AuthMode::Jwt) => &[("clientID", false)],
        Some(AuthMode::ApiKey) => &[("keysSecret", true), ("header", false)],
        _ => &[("url", true), ("issuer", false)],
    };
    let of_token: &[_] =
        if has_token { &[("issuer", true), ("jwksUri", true), ("audiences", false), ("allow", true)] } else { &[] };
    if !check_fields(
        route,
        auth.mode.unwrap_or_default(),
        &chain(of_token, own).copied().unique_by(|it| it.0).collect_vec(),
        input,
        report,
    ) {
        return false;
    }
    let (place, is_oidc) = (route.configured_auth(input.config).1, auth.mode == Some(AuthMode::Oidc));
    let claims = auth.allow.iter().flat_map(|it| [it.user_claim(), it.groups_claim()]).map(|name| ("allow", name));
    let mut texts =
        chain!(Some("issuer").zip(auth.issuer.as_deref()), Some("jwksUri").zip(auth.jwks_uri.as_deref()), claims);
    let long = texts.find(|(_, text)| text.len() > MAX_TEXT).map(|(key, _)| key);
    let (code, place, message) = match auth.url.as_deref().map(parse_service_url) {
        Some(None) => (
            Code::Unsupported,
            place.key("url"),
            "Envoy Gateway asks only a Service. Write http://SERVICE.NAMESPACE:PORT/PATH".into(),
        ),
        Some(Some((Some(_), ..))) if route.meta.namespace.is_none() => (
            Code::NamespaceUnknown,
            place.key("url"),
            format!("a ReferenceGrant must name the route's namespace. {NAMESPACE_WAYS}"),
        ),
        _ if is_oidc && auth.issuer.iter().any(|it| !it.starts_with("https://") || it.contains(['?', '#', '@'])) => {
            (Code::InvalidConfig, place.key("issuer"), "write the issuer's URL, which starts with https://".into())
        }
        _ if is_oidc && route.path_type == PathType::Exact => (
            Code::Unsupported,
            route.place.clone(),
            "the login's callback must lie under the route. Use pathType: Prefix".into(),
        ),
        _ if long.is_some() => (
            Code::Unsupported,
            place.key(long.unwrap_or_default()),
            format!("Envoy Gateway takes at most {MAX_TEXT} characters. Shorten it"),
        ),
        _ if route.grants.iter().any(|it| !it.is_whole()) && route.path.len() > MAX_TEXT => (
            Code::Unsupported,
            route.place.clone(),
            format!("for a role to hold here, the path may have at most {MAX_TEXT} characters. Shorten it"),
        ),
        _ if auth.audiences.len() > 8 => {
            (Code::Unsupported, place.key("audiences"), "Envoy Gateway takes at most 8. List fewer".into())
        }
        _ => return true,
    };
    report.add(code, &place, message);
    false
}

/// Adapts `rule` to a gateway with a sidecar, and returns the login's SecurityPolicy with any ReferenceGrant it needs.
fn complete_route(route: &Route, rule: &mut Value, input: &Input) -> Vec<Object> {
    gateway_api::call_by_service(route, rule, input);
    let Some(auth) = &route.auth else { return Vec::new() };
    let policy = Object::new(&format!("{GROUP}/v1alpha1"), POLICY, &route.meta, security_policy_spec(route, auth));
    let grant = auth.url.as_deref().and_then(parse_service_url).and_then(|(there, name, ..)| {
        let (there, here) = there.zip(route.meta.namespace.as_deref()).filter(|(there, here)| there != here)?;
        let spec = json!({"from": [{"group": GROUP, "kind": POLICY, "namespace": here}], "to": [{"group": "", "kind": "Service", "name": name}]});
        Some(Object::new(&format!("{}/v1beta1", k8s::gateway_api::GROUP), "ReferenceGrant", &route.meta.in_other_namespace(there, "login", ""), spec))
    });
    chain(grant, [policy]).collect()
}

fn security_policy_spec(route: &Route, auth: &Auth) -> Value {
    let base = format!("{}/oauth2", route.path.trim_end_matches('/'));
    // Each route has its own cookie, so that the routes of one host do not read each other's token.
    let cookie = format!("IdToken-{}", names::digest(&route.address()));
    let allow = auth.allow.clone().unwrap_or_default();
    // No browser speaks gRPC.
    let oidc = (auth.mode == Some(AuthMode::Oidc) && !route.is_grpc()).then(|| {
        let mut callers = chain(route.grants.iter().map(|it| &it.caller), &route.viewers);
        let names_groups = !allow.groups.is_empty() || callers.any(|it| it.group().is_some());
        let usual = chain(["openid", "email"], names_groups.then_some("groups")).collect_vec();
        json!({
            "provider": {"issuer": auth.issuer},
            "clientID": auth.client_id,
            "clientSecret": {"name": auth.client_secret},
            "scopes": if auth.scopes.is_empty() { json!(usual) } else { json!(auth.scopes) },
            "redirectURL": format!("%REQ(x-forwarded-proto)%://%REQ(:authority)%{base}/callback"),
            "logoutPath": format!("{base}/logout"),
            "cookieNames": {"idToken": cookie},
            "cookieConfig": {"sameSite": "Lax"},
            "passThroughAuthHeader": true,
        })
    });
    let ext_auth = auth.url.as_deref().and_then(parse_service_url).map(|(namespace, name, port, path)| {
        let http = compact(json!({
            "backendRefs": [compact(json!({"name": name, "namespace": namespace, "port": port}))],
            "pathOverride": (path.len() > 1).then_some(path),
            "headersToBackend": auth.issuer.as_ref().map(|_| ["Authorization"]),
        }));
        json!({"http": http, "headersToExtAuth": ["Cookie", "X-Forwarded-Proto"]})
    });
    let jwt = auth.issuer.as_ref().map(|issuer| {
        let headers = json!([{"name": "Authorization", "valuePrefix": "Bearer "}]);
        let from = compact(json!({"headers": headers, "cookies": oidc.as_ref().map(|_| [&cookie])}));
        let provider = json!({"name": "login", "issuer": issuer, "audiences": auth.audiences(), "remoteJWKS": {"uri": auth.jwks_uri}, "extractFrom": from});
        json!({"providers": [compact(provider)]})
    });
    let authorization = jwt
        .as_ref()
        .map(|_| compact(json!({"defaultAction": "Deny", "rules": authorization_rules(route, auth, &allow)})));
    let api_key = auth.keys_secret.as_ref().map(|name| {
        let header = auth.header.as_deref().unwrap_or("Authorization");
        json!({"credentialRefs": [{"name": name}], "extractFrom": [{"headers": [header]}], "sanitize": !auth.keep_authorization})
    });
    compact(json!({
        "targetRefs": [target("HTTPRoute", &route.meta.name)],
        // Without `mergeType`, this policy would replace all of the Gateway's policy.
        "mergeType": "JSONMerge",
        "oidc": oidc, "extAuth": ext_auth, "jwt": jwt, "apiKeyAuth": api_key, "authorization": authorization,
    }))
}

/// Returns the authorization rules. The first rule that matches decides, so the grants come first, then the Deny rules
/// for viewers, and then `allow`.
fn authorization_rules(route: &Route, auth: &Auth, allow: &Allow) -> Vec<Value> {
    let principal = |name: &str, kind: &str, values: &[&str]| json!({"jwt": {"provider": "login", "claims": [{"name": name, "valueType": kind, "values": values}]}});
    let principals = |callers: &[&Caller]| {
        let names =
            |name_of: fn(&Caller) -> Option<&str>| callers.iter().filter_map(|it| name_of(it)).unique().collect_vec();
        let (users, groups) = (names(Caller::user), names(Caller::group));
        let users = users.chunks(MAX_VALUES).map(|values| principal(allow.user_claim(), "String", values));
        chain(users, groups.chunks(MAX_VALUES).map(|values| principal(allow.groups_claim(), "StringArray", values)))
            .collect_vec()
    };
    let rule = |action: &str, principal: Value, operation: Option<Value>| {
        compact(json!({"action": action, "operation": operation, "principal": principal}))
    };
    let by_operation = route.grants.iter().into_group_map_by(|grant| match &grant.path {
        _ if grant.only_reads() => Some(Operation::reading(route.path.trim_end_matches('/'))),
        path => path.as_deref().map(Operation::below),
    });
    let granted = by_operation.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)).flat_map(|(operation, grants)| {
        // Envoy Gateway's own match by prefix would also take `/own;x`, which Serve gives to another application.
        let operations = operation.iter().flat_map(|it| {
            let path = |pattern| json!({"type": "RegularExpression", "value": pattern});
            it.patterns(MAX_PATTERN)
                .into_iter()
                .map(move |pattern| compact(json!({"methods": it.methods, "path": path(pattern)})))
        });
        let operations = operations.map(Some).pad_using(1, |_| None).collect_vec();
        let principals = principals(&grants.iter().map(|it| &it.caller).collect_vec());
        principals
            .into_iter()
            .cartesian_product(operations)
            .map(|(principal, operation)| rule("Allow", principal, operation))
    });
    let viewers = if allow.admits_anyone() { route.viewers.iter().collect() } else { Vec::new() };
    let listed = chain(allow.users.iter().cloned().map(Caller::User), allow.groups.iter().cloned().map(Caller::Group));
    // Even `everyone` is matched by a claim, since a merged policy of the Gateway could make the token optional.
    let everyone = match &auth.issuer {
        Some(issuer) if allow.everyone => Some(principal("iss", "String", &[issuer])),
        _ => None,
    };
    let allowed = chain(principals(&listed.collect_vec().iter().collect_vec()), everyone);
    chain!(
        granted,
        principals(&viewers).into_iter().map(|it| rule("Deny", it, None)),
        allowed.map(|it| rule("Allow", it, None))
    )
    .collect()
}
