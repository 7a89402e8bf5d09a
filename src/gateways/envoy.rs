//! Envoy Gateway, whose logins are in a SecurityPolicy.

use itertools::{Itertools, chain};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::gateway_api::{self, GATEWAY_API, ParentGateway, Way, target};
use super::{Gateway, check_fields};
use crate::cluster::{BESIDE_GATEWAY, ENVOY_GATEWAY_HOME, Inventory, Key, NamespaceMode, in_cluster};
use crate::config::{Account, Allow, Auth, AuthMode, Endpoint, PathType, Principal, names};
use crate::emit::Object;
use crate::json::{Json, compact};
use crate::krm::{Labels, Resource, each, labels};
use crate::model::{Caller, Demand, Guard, Input, Login, NAMESPACE_WAYS, Route, Via};
use crate::ray::{AMBIENT, DATAPLANE_MODE, INJECT};
use crate::report::{Code, Report};

const GROUP: &str = "gateway.envoyproxy.io";
const POLICY: &str = "SecurityPolicy";
/// The most values that one claim of a rule may list.
const MAX_VALUES: usize = 128;
/// The longest issuer, address of keys, or name of a claim that a SecurityPolicy may hold.
const MAX_TEXT: usize = 253;

pub const ENVOY: Gateway = Gateway {
    name: "Envoy Gateway",
    controller: Some("gateway.envoyproxy.io/"),
    kinds: &[],
    policies: &[(GROUP, POLICY), (GROUP, "BackendTrafficPolicy"), (GROUP, "HTTPRouteFilter")],
    guard,
    caller: |gateway, inventory| proxies(gateway, inventory).map(|(caller, _)| caller),
    logins: &[AuthMode::Oidc, AuthMode::Jwt, AuthMode::Forward],
    other_logins: "It offers `oidc`, `jwt` and `forward`",
    check,
    objects: |routes, input| gateway_api::objects(routes, input, |route, rule| complete(route, rule, input)),
    ..GATEWAY_API
};

/// The pods that Envoy Gateway makes for a Gateway, and whether the input shows them to be in the mesh.
fn proxies(gateway: &ParentGateway, inventory: &Inventory) -> Option<(Caller, bool)> {
    let objects = &inventory.objects;
    // A namesake in any other namespace than the one that the reference means may be a tenant's.
    let settings = |reference: &Json, namespace: Option<&str>| {
        let mut found = objects.find_all(GROUP, "EnvoyProxy", namespace, reference["name"].as_str()?);
        Some(&found.find(|it| it.namespace().or(inventory.namespace) == namespace)?.value["spec"])
    };
    let of_class = gateway.class.map(|it| &it.value["spec"]["parametersRef"]);
    let of_class = of_class.and_then(|it| settings(it, Some(it["namespace"].as_str()?)));
    let own = gateway.object.and_then(|it| {
        settings(&it.value["spec"]["infrastructure"]["parametersRef"], it.namespace().or(inventory.namespace))
    });
    let kubernetes = own.or(of_class).map(|it| it["provider"]["kubernetes"].clone()).unwrap_or_default();
    let merged = gateway.class_name.filter(|_| of_class.is_some_and(|it| it["mergeGateways"] == true));

    let home = inventory.installation.of(gateway.here).get(Key::EnvoyGateway).unwrap_or(ENVOY_GATEWAY_HOME);
    let is_beside = home == BESIDE_GATEWAY;
    let namespace = if is_beside { gateway.namespace? } else { home };
    let owner = |key, value| (format!("{GROUP}/owning-{key}"), value);
    let (stem, pods): (_, Labels) = if let Some(class) = merged {
        (class.to_owned(), [owner("gatewayclass", class)].into_iter().collect())
    } else {
        let owners = [owner("gateway-name", gateway.name), owner("gateway-namespace", gateway.namespace?)];
        (format!("{}/{}", gateway.namespace?, gateway.name), owners.into_iter().collect())
    };
    let digest = Sha256::digest(&stem).iter().take(4).map(|byte| format!("{byte:02x}")).join("");
    let short: String = stem.replace('/', "-").chars().take(48).collect();
    let usual = if is_beside {
        gateway.name.into()
    } else {
        format!("envoy-{}-{digest}", short.strip_suffix('-').unwrap_or(&short))
    };
    let account = Account::new(
        namespace,
        names::object(kubernetes["envoyServiceAccount"]["name"].as_str().unwrap_or(&usual)).ok()?,
    );

    let asked = labels(&kubernetes.get("envoyDaemonSet").unwrap_or(&kubernetes["envoyDeployment"])["pod"]["labels"]);
    let NamespaceMode { sidecars, ambient, .. } = NamespaceMode::of(objects, Some(namespace));
    let in_mesh = sidecars.or(ambient).is_some()
        || asked.get(INJECT) == Some("true")
        || asked.get(DATAPLANE_MODE) == Some(AMBIENT);
    Some((Caller::Gateway(Principal::Account(account), pods), in_mesh))
}

/// The SecurityPolicies among `attached` that name this rule or listener, or else those that name none. Of several the
/// oldest wins, and manifests do not show which that is.
fn narrowest<'a>(attached: &[(Resource<'a>, &Json)], section: &Json) -> Vec<Resource<'a>> {
    let naming = |section: &Json| {
        let found =
            attached.iter().filter(|(policy, target)| policy.is(GROUP, POLICY) && target["sectionName"] == *section);
        let found = found.map(|(policy, _)| *policy).collect_vec();
        let oldest = found.iter().map(|it| it.created()).min().flatten();
        found.into_iter().filter(|it| oldest.is_none() || it.created() == oldest).collect_vec()
    };
    Some(naming(section)).filter(|found| !found.is_empty()).unwrap_or_else(|| naming(&Json::Null))
}

/// For each listener that the route may use, the Gateway's policy there, if it has one.
fn inherited<'a>(way: &Way<'a, '_>) -> Vec<Option<Resource<'a>>> {
    let attached = way.on_gateway();
    let mut sections = way.listeners.iter().map(|it| &it["name"]).collect_vec();
    if sections.is_empty() {
        let own = &way.reference["sectionName"];
        sections
            .extend(chain([own], attached.iter().map(|(_, target)| &target["sectionName"]).filter(|_| own.is_null())));
    }
    let of_section = |section| narrowest(&attached, section).into_iter().map(Some).pad_using(1, |_| None);
    sections.into_iter().unique().flat_map(of_section).collect()
}

fn guard(way: &Way) -> Guard {
    let own = narrowest(&way.on_route(), &way.rule["name"]).into_iter().map(Some).pad_using(1, |_| None);
    Guard::any(own.cartesian_product(inherited(way)).map(|(own, parent)| {
        let [own_spec, parent_spec] = [own, parent].map(|it| it.map(|it| it.value["spec"].clone()).unwrap_or_default());
        // A route's policy replaces the Gateway's whole, unless it asks to be merged.
        let guard = of_spec(&if own.is_some() && own_spec["mergeType"].is_null() {
            own_spec
        } else {
            merged(&parent_spec, &own_spec)
        });
        // From another namespace it holds only under a ReferenceGrant.
        let is_foreign = |it: Resource, there| !crate::cluster::may_share(it.namespace(), there);
        let is_unsure = own.is_some_and(|it| is_foreign(it, way.namespace))
            || parent.is_some_and(|it| is_foreign(it, way.gateway.namespace));
        Guard::any(chain([guard], is_unsure.then(|| Guard::of_kind(Login::Unverified))))
    }))
}

fn merged(parent: &Json, own: &Json) -> Json {
    let mut both = if own.is_null() || own.is_object() { parent.clone() } else { own.clone() };
    own.entries().for_each(|(key, value)| both.set(&[key], merged(&parent[key], value)));
    both
}

fn of_spec(spec: &Json) -> Guard {
    let (jwt, oidc) = (&spec["jwt"], &spec["oidc"]);
    let token = |provider: &Json| {
        let keys = format!("{}{}", provider["remoteJWKS"]["uri"], provider["localJWKS"]);
        let audiences =
            each(&provider["audiences"]).filter_map(Json::as_str).map(|it| Demand::Claim("aud".into(), it.into()));
        let token = Guard::from(Demand::Token(provider["issuer"].as_str().unwrap_or("any issuer").into(), keys));
        if provider["audiences"][0].is_null() { token } else { token.and(&Guard::any(audiences)) }
    };
    let needs_token = !jwt["providers"][0].is_null() && jwt["optional"] != true && jwt["failOpen"] != true;
    let issuer = oidc["provider"]["issuer"].as_str().unwrap_or_default();
    let session = match oidc["passThroughAuthHeader"] == true {
        _ if oidc.is_null() => None,
        false => Some(
            Demand::Service(format!("a login at {issuer}"), format!("{}{}", oidc["clientID"], oidc["clientIDRef"]))
                .into(),
        ),
        // A request with the header skips the login, so all rests on the check of its token.
        true if needs_token || jwt["failOpen"] == true => None,
        true => Some(Guard::of_kind(Login::Unverified)),
    };
    let services =
        [("basicAuth", "a password"), ("apiKeyAuth", "an API key"), ("extAuth", "the consent of a login service")];
    let services = services.into_iter().filter(|(key, _)| !spec[key].is_null() && spec[key]["failOpen"] != true);
    let services = services.map(|(key, text)| Demand::Service(text.into(), spec[key].to_string()).into());
    let tokens = needs_token.then(|| Guard::any(each(&jwt["providers"]).map(token)));
    Guard::all(chain!(
        session,
        tokens,
        services,
        spec.get("authorization").filter(|it| !it.is_null()).map(|it| authorization(it, jwt, token))
    ))
}

/// The first rule that matches decides.
fn authorization(rules: &Json, jwt: &Json, token: impl Fn(&Json) -> Guard) -> Guard {
    let (mut admitted, mut not_denied) = (Vec::new(), Guard::open());
    for rule in each(&rules["rules"]) {
        let (principal, detail) =
            (&rule["principal"], |keys: &[&str]| keys.iter().map(|key| rule[key].to_string()).join(""));
        if rule["action"] != "Allow" {
            let rule = detail(&["principal", "operation", "cel"]);
            not_denied = not_denied.and(&Demand::Limit("no match of a Deny rule".into(), rule).into());
            continue;
        }
        let claim = |claim: &Json| {
            let values = each(&claim["values"]).filter_map(Json::as_str);
            // The provider has checked that one.
            let is_known = |it: &Json| {
                claim["name"] == "iss"
                    && it["name"] == principal["jwt"]["provider"]
                    && claim["values"][0] == it["issuer"]
            };
            if each(&jwt["providers"]).any(is_known) {
                return Guard::open();
            }
            Guard::any(
                values.map(|value| Demand::Claim(claim["name"].as_str().unwrap_or_default().into(), value.into())),
            )
        };
        let by_token = principal.get("jwt").map(|it| {
            let scopes = each(&it["scopes"])
                .filter_map(Json::as_str)
                .map(|scope| Demand::Claim("scope".into(), scope.into()).into());
            let providers = each(&jwt["providers"]).filter(|provider| provider["name"] == it["provider"]);
            Guard::all(chain!([Guard::any(providers.map(&token))], each(&it["claims"]).map(claim), scopes))
        });
        let others = principal.entries().filter(|(key, _)| *key != "jwt").map(|(key, value)| (&**key, value));
        let others = others
            .chain(Some("cel").zip(rule.get("cel")))
            .map(|(key, value)| Demand::Unread(format!("a match of `{key}`"), value.to_string()));
        let operation =
            rule.get("operation").map(|it| Demand::Limit("certain methods or paths".into(), it.to_string()));
        admitted.push(Guard::all(chain!([not_denied.clone()], by_token, chain(others, operation).map(Guard::from))));
    }
    Guard::any(chain(admitted, (rules["defaultAction"] == "Allow").then_some(not_denied)))
}

/// The namespace, name, port and path of the Service at `url`.
fn service(url: &str) -> Option<(Option<&str>, &str, u16, &str)> {
    let rest = url.strip_prefix("http://")?;
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let (host, port) = authority.split_once(':').unwrap_or((authority, "80"));
    let (namespace, name) = in_cluster(host).filter(|_| names::is_domain(host))?;
    Some((namespace, name, port.parse().ok().filter(|&port| port > 0)?, path))
}

fn check(routes: &[&Route], input: &Input, report: &mut Report) {
    let ((source, source_place), place) = (Via::HttpRoute.source(input.config), Via::HttpRoute.auth(input.config).1);
    for route in routes {
        let written = route.auth.as_deref().filter(|auth| check_login(route, auth, input, report));
        Way::of_planned(route, input, |way| {
            if let Some((Caller::Gateway(Principal::Account(account), _), false)) = proxies(&way.gateway, way.inventory)
                && input.installation.has_mesh()
                && !source.names_anyone()
            {
                let message = format!(
                    "the policy admits Envoy Gateway's proxies as {account}, and the input does not show them to be in \
                     the mesh. Put them there and name that `serviceAccount` here, or give their `ipBlocks`"
                );
                report.add(Code::RouteAtRisk, &source_place, message);
            }
            let allows_underscores =
                |(it, _): &(Resource, _)| it.value["spec"]["headers"]["withUnderscoresAction"] == "Allow";
            if route.endpoint() == Some(Endpoint::Client) && !way.on_gateway().iter().any(allows_underscores) {
                let message = format!(
                    "Ray Client sends the header client_id, and Envoy Gateway refuses a name with an underscore. Give the \
                     Gateway {} a ClientTrafficPolicy with headers.withUnderscoresAction: Allow",
                    way.gateway.name
                );
                report.add(Code::ControllerSetting, &route.place, message);
            }
            let Some(ours) = written.map(|auth| spec(route, auth)) else { return };
            let is_replaced = |it: &Resource| {
                ["oidc", "jwt", "extAuth", "authorization"]
                    .iter()
                    .any(|key| !it.value["spec"][key].is_null() && !ours[key].is_null())
            };
            if let Some(theirs) = inherited(way).into_iter().flatten().find(is_replaced) {
                let message = format!(
                    "this would replace the Gateway's own login, {}. Remove `mode` to keep that one, or name a listener \
                     without it in parentRefs[].sectionName",
                    theirs.subject()
                );
                report.add(Code::LoginIneffective, &place, message);
            }
            for (theirs, _) in way.on_route().into_iter().filter(|(policy, _)| policy.is(GROUP, POLICY)) {
                let message = format!(
                    "{} attaches to the same route, and only one of the two would hold. Keep one",
                    theirs.subject()
                );
                report.add(Code::LoginIneffective, &place, message);
            }
        });
    }
}

fn check_login(route: &Route, auth: &Auth, input: &Input, report: &mut Report) -> bool {
    let has_token = auth.mode != Some(AuthMode::Forward) || auth.issuer.is_some();
    let own: &[_] = match auth.mode {
        Some(AuthMode::Oidc) => &[("clientID", true), ("clientSecret", true), ("scopes", false)],
        Some(AuthMode::Jwt) => &[("clientID", false)],
        _ => &[("url", true), ("issuer", false)],
    };
    let of_token =
        [("issuer", true), ("jwksUri", true), ("audiences", false), ("allow", true)].into_iter().filter(|_| has_token);
    if !check_fields(
        Via::HttpRoute,
        auth.mode.unwrap_or_default(),
        &chain(of_token, own.iter().copied()).unique_by(|it| it.0).collect_vec(),
        input,
        report,
    ) {
        return false;
    }
    let (place, is_oidc) = (Via::HttpRoute.auth(input.config).1, auth.mode == Some(AuthMode::Oidc));
    let claims = auth.allow.iter().flat_map(Allow::claims).map(|(name, ..)| ("allow", name));
    let mut texts =
        chain!(Some("issuer").zip(auth.issuer.as_deref()), Some("jwksUri").zip(auth.jwks_uri.as_deref()), claims);
    let long = texts.find(|(_, text)| text.len() > MAX_TEXT).map(|(key, _)| key);
    let (code, place, message) = match auth.url.as_deref().map(service) {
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
        _ if auth.audiences.len() > 8 => {
            (Code::Unsupported, place.key("audiences"), "Envoy Gateway takes at most 8. List fewer".into())
        }
        Some(Some((.., path))) if path.split('?').next() == Some("/oauth2/auth") => {
            let message = "oauth2-proxy answers 202 here, and Envoy admits a request only on 200, so nobody would get in. Leave out \
                           the path, give oauth2-proxy --upstream=static://200, and name who may pass with `issuer` and `allow`";
            report.add(Code::RouteAtRisk, &place.key("url"), message);
            return true;
        }
        _ => return true,
    };
    report.add(code, &place, message);
    false
}

fn complete(route: &Route, rule: &mut Value, input: &Input) -> Vec<Object> {
    gateway_api::call_by_service(route, rule, input);
    let Some(auth) = &route.auth else { return Vec::new() };
    let policy = Object::new(&format!("{GROUP}/v1alpha1"), POLICY, &route.meta, spec(route, auth));
    let grant = auth.url.as_deref().and_then(service).and_then(|(there, name, ..)| {
        let (there, here) = there.zip(route.meta.namespace.as_deref()).filter(|(there, here)| there != here)?;
        let spec = json!({"from": [{"group": GROUP, "kind": POLICY, "namespace": here}], "to": [{"group": "", "kind": "Service", "name": name}]});
        Some(Object::new(&format!("{}/v1beta1", gateway_api::GROUP), "ReferenceGrant", &route.meta.abroad(there, "login", ""), spec))
    });
    chain(grant, [policy]).collect()
}

fn spec(route: &Route, auth: &Auth) -> Value {
    let base = format!("{}/oauth2", route.path.trim_end_matches('/'));
    // Routes of one host must not read each other's.
    let cookie = format!("IdToken-{}", names::digest(&route.address()));
    let allow = auth.allow.clone().unwrap_or_default();
    // No browser speaks gRPC.
    let oidc = (auth.mode == Some(AuthMode::Oidc) && !route.is_grpc()).then(|| {
        let usual = chain(["openid", "email"], (!allow.groups.is_empty()).then_some("groups")).collect_vec();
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
    let ext_auth = auth.url.as_deref().and_then(service).map(|(namespace, name, port, path)| {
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
    // Everyone is named by a claim too, since a merged policy of the Gateway's could make the token optional.
    let everyone = allow.everyone.then_some(("iss", auth.issuer.as_slice(), false));
    let rules = chain(allow.claims(), everyone).flat_map(|(name, values, is_list)| {
        values.chunks(MAX_VALUES).map(move |values| {
            let claim =
                json!({"name": name, "valueType": if is_list { "StringArray" } else { "String" }, "values": values});
            json!({"action": "Allow", "principal": {"jwt": {"provider": "login", "claims": [claim]}}})
        })
    });
    let authorization = jwt.as_ref().map(|_| json!({"defaultAction": "Deny", "rules": rules.collect_vec()}));
    compact(json!({
        "targetRefs": [target("HTTPRoute", &route.meta.name)],
        // Without it, this would replace all of the Gateway's policy.
        "mergeType": "JSONMerge",
        "oidc": oidc, "extAuth": ext_auth, "jwt": jwt, "authorization": authorization,
    }))
}
