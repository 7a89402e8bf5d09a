//! Reads the logins of Envoy Gateway, which are in SecurityPolicies.

use itertools::{Itertools, chain};
use sha2::{Digest, Sha256};

use super::{ParentGateway, RouteRule, client_certificate};
use crate::cluster::{AssumptionKey, BESIDE_GATEWAY, ENVOY_GATEWAY_HOME, Inventory};
use crate::config::{Account, Principal, names};
use crate::gateways::read::{addresses, unknown_in};
use crate::istio::ProxyKind;
use crate::json::Text;
use crate::k8s::envoy_gateway::{
    self, Authorization, Claim, ClientTrafficPolicy, EnvoyProxy, GROUP, Jwt, Provider, Rule, SecurityPolicy,
};
use crate::k8s::gateway_api::{GROUP as GATEWAY_API, Reference};
use crate::k8s::{Attached, Object, Typed, may_share};
use crate::krm::{Field, Labels};
use crate::model::{Caller, Demand, Guard, Login, Operation};

type Policy<'p> = Typed<'p, SecurityPolicy>;

/// Returns the EnvoyProxy of the Gateway itself, and that of its GatewayClass.
fn proxy_settings<'i>(gateway: &ParentGateway, inventory: &'i Inventory) -> [Option<Typed<'i, EnvoyProxy>>; 2] {
    // Only the namespace that the reference means counts, since an EnvoyProxy of that name elsewhere may be a tenant's.
    let find = |reference: &Reference, namespace: Option<&str>| {
        if reference.kind_or(GROUP, "EnvoyProxy") != (GROUP, "EnvoyProxy") {
            return None;
        }
        let named = inventory.objects.named(namespace, &reference.name);
        named.filter(|it| it.namespace().or(inventory.namespace) == namespace).find_map(Object::typed)
    };
    let own = gateway
        .object
        .and_then(|it| find(it.infrastructure.parameters_ref.as_ref()?, it.object.namespace().or(inventory.namespace)));
    let of_class = gateway.class.and_then(|it| it.spec().parameters_ref.as_ref());
    [own, of_class.and_then(|it| find(it, Some(it.namespace.as_deref()?)))]
}

/// Returns the pods that Envoy Gateway makes for a Gateway, and the proxy by which the input shows them to be in the mesh.
pub fn proxies(gateway: &ParentGateway, inventory: &Inventory) -> Option<(Caller, Option<ProxyKind>)> {
    let [own, of_class] = proxy_settings(gateway, inventory);
    // The Gateway's own EnvoyProxy replaces that of its class, unless it sets `mergeType`.
    let inherited = if own.is_none_or(|it| it.merge_type.is_some()) { of_class } else { None };
    let layers = chain(own, inherited).map(|it| &it.spec().provider.kubernetes).collect_vec();
    let merged = if of_class.is_some_and(|it| it.merge_gateways) { gateway.class_name } else { None };

    let home = inventory.installation.of(gateway.here).get(AssumptionKey::EnvoyGateway).unwrap_or(ENVOY_GATEWAY_HOME);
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
    let name = layers.iter().find_map(|it| it.envoy_service_account.name.as_deref()).unwrap_or(&usual);
    let account = Account::new(namespace, names::object(name).ok()?);

    // The first layer that sets a label wins.
    let labels = layers
        .iter()
        .rev()
        .flat_map(|it| it.envoy_daemon_set.as_ref().unwrap_or(&it.envoy_deployment).pod.labels.clone());
    let in_mesh = inventory.proxy_of(namespace, &labels.collect(), &Labels::new(), false);
    Some((Caller::Gateway(Principal::Account(account), pods), in_mesh))
}

/// Returns the SecurityPolicies among `attached` that name this rule or listener, or else those that name none. The
/// oldest wins, but manifests have no creation time, so several may be returned.
fn narrowest_policies<'p>(attached: &[Attached<'p>], section: Option<&str>) -> Vec<Policy<'p>> {
    let naming = |section| {
        let found = attached.iter().filter(|it| it.is_exact && it.section == section);
        let found = found.filter_map(|it| it.policy.typed::<SecurityPolicy>()).collect_vec();
        let oldest = found.iter().map(|it| it.object.created()).min().flatten();
        found.into_iter().filter(|it| oldest.is_none() || it.object.created() == oldest).collect_vec()
    };
    Some(naming(section)).filter(|found| !found.is_empty()).unwrap_or_else(|| naming(None))
}

/// Returns the Gateway's SecurityPolicy, or `None`, for each listener that the route may use.
pub fn inherited<'r>(route_rule: &RouteRule<'r, '_>) -> Vec<Option<Policy<'r>>> {
    let attached = route_rule.on_gateway();
    let mut sections = route_rule.listeners.iter().map(|it| Some(it.name.as_str())).collect_vec();
    if sections.is_empty() {
        let own = route_rule.reference.section_name.as_deref();
        sections.push(own);
        if own.is_none() {
            sections.extend(attached.iter().map(|it| it.section));
        }
    }
    let of_section = |section| narrowest_policies(&attached, section).into_iter().map(Some).pad_using(1, |_| None);
    sections
        .into_iter()
        .unique()
        .flat_map(of_section)
        .unique_by(|it| it.map(|it| std::ptr::from_ref(it.read)))
        .collect()
}

pub(super) fn unknown(route_rule: &RouteRule) -> Option<Guard> {
    let clients = route_rule.on_gateway().into_iter().filter_map(|it| it.policy.typed::<ClientTrafficPolicy>());
    chain(
        clients.filter_map(unknown_in),
        proxy_settings(route_rule.gateway, route_rule.inventory()).into_iter().flatten().filter_map(unknown_in),
    )
    .next()
}

pub(super) fn guard(route_rule: &RouteRule) -> Guard {
    let unsure = |reason: &str, guard: &Guard| Guard::from(Demand::Unread(reason.into(), format!("{guard:?}")));
    let (on_route, inherited) =
        (narrowest_policies(&route_rule.on_route(), route_rule.rule.name.as_deref()), inherited(route_rule));
    let of_pair = |(own, parent): (Option<Policy>, Option<Policy>)| {
        // A route's policy replaces all of the Gateway's policy, unless it sets `mergeType`.
        let parent = if own.is_none_or(|it| it.merge_type.is_some()) { parent } else { None };
        if let Some(unknown) = chain(own, parent).find_map(unknown_in) {
            return unknown;
        }
        let guard = match (own, parent) {
            (Some(own), Some(parent)) => {
                of_spec(&SecurityPolicy::merged(parent.object, own.object), route_rule.is_http())
            }
            (Some(only), None) | (None, Some(only)) => of_spec(&only, route_rule.is_http()),
            (None, None) => Guard::open(),
        };
        let is_foreign = |it: Option<Policy>, there| it.is_some_and(|it| !may_share(it.object.namespace(), there));
        match guard.login() {
            Login::None if own.or(parent).is_none() && route_rule.listeners.is_empty() && inherited.len() > 1 => {
                unsure("the Gateway having no listener but those that its policies name", &guard)
            }
            Login::None => guard,
            _ if is_foreign(own, route_rule.namespace) || is_foreign(parent, route_rule.gateway.namespace) => {
                unsure("a ReferenceGrant for a policy of another namespace", &guard)
            }
            _ if own.is_none() && route_rule.gateway.set.is_some() => {
                unsure("whether a Gateway's policy holds for a ListenerSet", &guard)
            }
            _ => guard,
        }
    };
    let guard = Guard::any(
        on_route.into_iter().map(Some).pad_using(1, |_| None).cartesian_product(inherited.iter().copied()).map(of_pair),
    );
    if guard.login() != Login::None {
        return guard;
    }
    let mut clients = route_rule.on_gateway().into_iter().filter_map(|it| it.policy.typed::<ClientTrafficPolicy>());
    let has_certificate = clients.any(|it| it.tls.client_validation.is_set())
        && route_rule.listeners.iter().all(|it| it.protocol != "HTTP");
    let on_set = route_rule.gateway.set.into_iter().flat_map(|it| {
        route_rule.inventory().objects.attached(
            (GATEWAY_API, it.object.kind()),
            it.object.namespace(),
            it.object.name(),
            &it.object.labels(),
        )
    });
    let on_set = on_set.map(|it| crate::gateways::read::unknown(it.policy, &Field::default()));
    Guard::all(chain!([guard], has_certificate.then(client_certificate), on_set))
}

fn token_guard(provider: &Provider) -> Guard {
    let keys = format!("{} {}", provider.remote_jwks.uri, provider.local_jwks);
    let token = Guard::from(Demand::Token(provider.issuer.as_deref().unwrap_or("any issuer").into(), keys));
    let audiences = provider.audiences.iter().map(|it| Demand::Claim("aud".into(), it.to_string()));
    if provider.audiences.is_empty() { token } else { token.and(&Guard::any(audiences)) }
}

/// Returns the guard of a SecurityPolicy. On a route that is not HTTP, Envoy Gateway enforces only rules on addresses.
fn of_spec(spec: &SecurityPolicy, is_http: bool) -> Guard {
    let SecurityPolicy { jwt, oidc, ext_auth, .. } = spec;
    let rules = spec.authorization.as_ref().map(|it| authorization(it, jwt));
    if !is_http {
        let by_address = |it: &Authorization| it.rules.iter().all(|rule| rule.principal.jwt.is_none());
        return match rules {
            Some(rules) if spec.authorization.as_ref().is_some_and(by_address) => rules,
            _ => Guard::open(),
        };
    }
    let needs_token = !jwt.providers.is_empty() && !jwt.optional && !jwt.fail_open;
    let session = oidc.as_ref().and_then(|it| match it.pass_through_auth_header {
        false => Some(Demand::Service(
            format!("a login at {}", it.provider.issuer),
            format!("{} {}", it.client_id, it.client_id_ref),
        )),
        // A request with the header skips the OIDC login, so only the check of its token can refuse it.
        true if needs_token || jwt.fail_open => None,
        true => Some(Demand::Unread("a check of the token with which a request skips the login".into(), String::new())),
    });
    let secrets = [(&spec.basic_auth, "a password"), (&spec.api_key_auth, "an API key")]
        .into_iter()
        .filter(|(it, _)| it.is_set());
    let secrets = secrets.map(|(it, text)| Demand::Service(text.into(), it.to_string()));
    let service = ext_auth
        .as_ref()
        .filter(|it| !it.fail_open)
        .map(|it| Demand::Service("the consent of a login service".into(), format!("{it:?}")));
    let tokens = needs_token.then(|| Guard::any(jwt.providers.iter().map(token_guard)));
    Guard::all(chain!(chain!(session, secrets, service).map(Guard::from), tokens, rules))
}

/// Returns what a token must lack to escape a Deny rule, if the rule checks one claim and nothing else.
fn lacks_claim(rule: &Rule) -> Option<Demand> {
    let token = rule.principal.jwt.as_ref().filter(|it| it.scopes.is_empty())?;
    let [Claim { name, values }] = &token.claims[..] else { return None };
    let principal = envoy_gateway::Principal { jwt: Some(token.clone()), ..Default::default() };
    let is_all = *rule == Rule { action: rule.action.clone(), principal, ..Rule::default() };
    is_all.then(|| Demand::Lacks(name.to_string(), values.iter().map(ToString::to_string).collect()))
}

/// Converts a rule's operation. Returns `None` if the path is matched in a way that raygate does not write.
fn read_operation(operation: &envoy_gateway::Operation) -> Option<Operation> {
    let paths = match &operation.path {
        None => Vec::new(),
        Some(it) if it.r#type == "RegularExpression" && !it.invert => Operation::paths_of(&it.value)?,
        Some(_) => return None,
    };
    Some(Operation { methods: operation.methods.iter().map(ToString::to_string).collect(), paths })
}

/// Returns the guard of a SecurityPolicy's authorization rules, of which the first that matches decides.
fn authorization(Authorization { default_action, rules }: &Authorization, jwt: &Jwt) -> Guard {
    let (mut admitted, mut not_denied, mut denials) = (Vec::new(), Guard::open(), 0);
    for rule in rules {
        let principal = &rule.principal;
        if rule.action != "Allow" {
            let unmatched = |settings: String| {
                Guard::from(Demand::Limit("no match of a Deny rule".into(), names::digest(&settings)))
            };
            // Each later Allow rule carries the demands of all earlier Deny rules, so a long list is kept as one
            // digest.
            denials += 1;
            not_denied = if denials > 8 {
                unmatched(format!("{not_denied:?}{rule:?}"))
            } else {
                // A token of another provider would escape the rule whatever its claims.
                let covers_all = jwt.providers.iter().all(|it| principal.jwt.iter().any(|own| own.provider == it.name));
                let lacks = if covers_all { lacks_claim(rule) } else { None };
                not_denied.and(&lacks.map_or_else(|| unmatched(format!("{rule:?}")), Guard::from))
            };
            continue;
        }
        let by_token = principal.jwt.as_ref().map(|it| {
            let providers = || jwt.providers.iter().filter(|provider| provider.name == it.provider);
            let claim = |Claim { name, values }: &Claim| {
                // The provider has already checked the issuer.
                if *name == "iss" && providers().any(|it| it.issuer.as_ref() == values.first()) {
                    return Guard::open();
                }
                Guard::any(values.iter().map(|value| Demand::Claim(name.to_string(), value.to_string())))
            };
            let scopes = it.scopes.iter().map(|scope| Demand::Claim("scope".into(), scope.to_string()).into());
            Guard::all(chain!([Guard::any(providers().map(token_guard))], it.claims.iter().map(claim), scopes))
        });
        let others = [
            ("headers", &principal.headers),
            ("clientIPGeoLocations", &principal.client_ip_geo_locations),
            ("cel", &rule.cel),
        ];
        let others = others.into_iter().filter(|(_, it)| it.is_set());
        let others = others.map(|(key, value)| Demand::Unread(format!("a match of `{key}`"), value.to_string()));
        let operation = rule.operation.as_ref().map(|it| {
            read_operation(it)
                .map_or_else(|| Demand::Limit("certain methods or paths".into(), format!("{it:?}")), Demand::Only)
        });
        let by_address = addresses(principal.client_cidrs.iter().map(Text::as_str));
        admitted.push(Guard::all(chain!(
            [not_denied.clone(), by_address],
            by_token,
            chain(others, operation).map(Guard::from)
        )));
    }
    Guard::any(chain(admitted, (*default_action == "Allow").then_some(not_denied)))
}
