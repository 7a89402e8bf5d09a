//! Istio's implementation of the Gateway API. A login is made of policies in the Gateway's namespace, which hold for all
//! of its routes and so must name their own host and path.

use itertools::{Itertools, chain};
use serde_json::{Value, json};

use super::gateway_api::{self, GATEWAY_API, GATEWAY_NAME, ParentGateway, Way, target};
use super::{Gateway, check_fields, is_literal};
use crate::cluster::Inventory;
use crate::config::{Allow, Auth, AuthMode, PathType, literal_part, text_matches};
use crate::emit::{Object, istio_api};
use crate::istio::{Action, Attribute, Author, Clause, Policy, Rule};
use crate::json::{Json, compact};
use crate::krm::{Labels, Resource, each, labels, selects};
use crate::model::{Demand, Guard, Input, Login, NAMESPACE_WAYS, Route, Via};
use crate::report::{Code, Report};

const GROUP: &str = "security.istio.io";

pub const ISTIO_GATEWAY: Gateway = Gateway {
    name: "Istio's Gateway",
    controller: Some("istio.io/"),
    classes: &["istio"],
    kinds: &[],
    policies: &[(GROUP, "*"), ("telemetry.istio.io", "*")],
    guard: |way| {
        let ParentGateway { namespace, name, .. } = way.gateway;
        let pods = Labels::of([(GATEWAY_NAME, name), ("istio.io/gateway-name", name)]);
        let guards = GatewayPolicies::new(way.inventory, namespace, Some(name), namespace == way.namespace, &pods);
        GatewayPolicies { ports: way.listeners.iter().map(|it| it["port"].to_string()).collect(), ..guards }
            .guard(way.hosts, way.paths)
    },
    caller: |gateway, _| {
        let usual = format!("{}-{}", gateway.name, gateway.class_name.unwrap_or("istio"));
        let own = gateway.object.and_then(|it| it.annotation("gateway.istio.io/service-account"));
        Some(gateway.own_pods(crate::config::names::object(own.unwrap_or(&usual)).ok()?))
    },
    logins: &[AuthMode::Jwt, AuthMode::Forward],
    other_logins: "It offers `jwt`, and `forward` with a `provider` such as oauth2-proxy",
    check,
    objects: |routes, input| gateway_api::objects(routes, input, |route, _| policies(route, input)),
    ..GATEWAY_API
};

/// How many of a route's requests a rule is about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Share {
    None,
    Some,
    /// All but some that may do no harm.
    Most,
    All,
}

/// What one of Istio's gateways enforces.
pub(super) struct GatewayPolicies<'p> {
    policies: Vec<&'p Policy>,
    /// The `jwtRules` of its RequestAuthentications.
    issuers: Vec<&'p Json>,
    /// Those of the listeners that take the route, if they are known.
    ports: Vec<String>,
}

impl<'p> GatewayPolicies<'p> {
    /// For the gateway with these `pods`, which may have a `name` in the Gateway API. If it `is_local`, policies without
    /// a namespace are applied beside it.
    pub fn new(
        inventory: &'p Inventory,
        namespace: Option<&str>,
        name: Option<&str>,
        is_local: bool,
        pods: &Labels,
    ) -> Self {
        let root = Some(&*inventory.installation.root_namespace);
        let own = chain([namespace], is_local.then_some(None)).unique().collect_vec();
        let selecting = inventory.policies().authorization.selecting(&chain(own.clone(), [root]).collect_vec(), pods);
        let attached = own
            .iter()
            .zip(name.into_iter().cycle())
            .flat_map(|(&there, name)| inventory.policies().at_gateway(there, name));
        // What Kubeflow refuses by default, the administrator's policy for the gateway admits, and that may be elsewhere.
        let policies = selecting
            .into_iter()
            .filter(|it| !it.has_targets())
            .chain(attached)
            .filter(|it| it.author != Author::Kubeflow);
        let applies = |it: &Resource| {
            let (spec, there) = (&it.value["spec"], it.namespace().or(inventory.namespace));
            let mut targets = each(&spec["targetRefs"]).chain(spec.get("targetRef")).peekable();
            match targets.peek() {
                Some(_) => {
                    own.contains(&there) && targets.any(|target| name.is_some_and(|name| target["name"] == name))
                }
                None => {
                    (own.contains(&there) || there == root) && selects(&labels(&spec["selector"]["matchLabels"]), pods)
                }
            }
        };
        let checks = inventory.objects.of_kind(GROUP, "RequestAuthentication").filter(applies);
        let issuers = checks
            .flat_map(|it| each(&it.value["spec"]["jwtRules"]))
            .unique_by(|it| it.as_object().map(std::ptr::from_ref));
        Self { policies: policies.collect(), issuers: issuers.collect(), ports: Vec::new() }
    }

    pub fn guard(&self, hosts: &[&str], paths: &[&str]) -> Guard {
        let places = hosts.iter().cartesian_product(paths).take_while(|_| !self.policies.is_empty());
        Guard::any(places.map(|(host, path)| self.guard_at(host, path)).pad_using(1, |_| Guard::open()))
    }

    fn guard_at(&self, host: &str, path: &str) -> Guard {
        let base = if is_literal(path) { path.trim_end_matches('/') } else { "" };
        let rules = |action| {
            let policies = self.policies.iter().filter(move |it| it.enforces(action));
            let rules = policies
                .flat_map(|&policy| policy.rules.iter().filter(|it| !it.skipped).map(move |rule| (policy, rule)));
            rules
                .map(|(policy, rule)| (policy, rule, self.share(rule, host, base)))
                .filter(|(.., share)| *share != Share::None)
        };
        let unsure = || Guard::of_kind(Login::Unverified);
        let asked = rules(Action::Custom).filter(|(.., share)| *share >= Share::Most).map(|(policy, rule, share)| {
            let is_sure = share == Share::All && rule.from.is_empty() && rule.when.is_empty();
            if is_sure {
                Demand::Service(format!("the consent of {}", policy.provider), String::new()).into()
            } else {
                unsure()
            }
        });
        // A request escapes a DENY by failing each of its sources, or one of its conditions.
        let spared = rules(Action::Deny).filter(|(.., share)| *share >= Share::Most).map(|(_, rule, share)| {
            let fails = |clauses: &[Clause]| Guard::any(clauses.iter().map(|clause| self.meeting(clause, false)));
            let sources = (!rule.from.is_empty()).then(|| Guard::all(rule.from.iter().map(|source| fails(source))));
            Guard::any(chain!(sources, [fails(&rule.when)], (share == Share::Most).then(unsure)))
        });
        let is_health = |rule: &Rule| {
            let names_health = |it: &Clause| {
                it.attribute == Attribute::Path && !it.negated && it.values.iter().all(|path| is_health(path))
            };
            !rule.to.is_empty() && rule.to.iter().all(|operation| operation.iter().any(names_health))
        };
        let allowed = rules(Action::Allow).filter(|(_, rule, _)| !is_health(rule)).map(|(_, rule, share)| {
            let meets = |clauses: &[Clause]| Guard::all(clauses.iter().map(|clause| self.meeting(clause, true)));
            let sources = (!rule.from.is_empty()).then(|| Guard::any(rule.from.iter().map(|source| meets(source))));
            let operations = || {
                rule.to.iter().flatten().map(|it| format!("{:?}{}{:?}", it.attribute, it.negated, it.values)).join("")
            };
            let part =
                (share == Share::Some).then(|| Demand::Limit("certain methods or paths".into(), operations()).into());
            Guard::all(chain!(sources, [meets(&rule.when)], part))
        });
        // Without an ALLOW of its own, the gateway's is taken to be elsewhere.
        let has_own =
            self.policies.iter().any(|it| it.enforces(Action::Allow) && (it.has_targets() || !it.selector.is_empty()));
        Guard::all(chain!(asked, spared, has_own.then(|| Guard::any(allowed.pad_using(1, |_| unsure())))))
    }

    /// What it takes for a clause about the caller to hold or, unless it is `wanted`, to fail.
    fn meeting(&self, Clause { attribute, negated, values, .. }: &Clause, wanted: bool) -> Guard {
        let detail = format!("{attribute:?}{values:?}");
        match attribute {
            _ if *negated == wanted => Demand::Limit("no match of what a policy refuses".into(), detail).into(),
            Attribute::Jwt(None) => Guard::any(values.iter().map(|value| self.tokens(value))),
            Attribute::Jwt(Some(key)) if key == "request.auth.claims[iss]" => {
                Guard::any(values.iter().map(|issuer| self.tokens(&format!("{issuer}/*"))))
            }
            Attribute::Jwt(Some(key)) => {
                let name =
                    key.strip_prefix("request.auth.claims[").map(|it| it.trim_end_matches(']').replace("][", "."));
                let name = name.unwrap_or_else(|| if key.ends_with("audiences") { "aud" } else { "azp" }.into());
                Guard::any(values.iter().map(|value| Demand::Claim(name.clone(), value.clone())))
            }
            Attribute::Port | Attribute::Sni | Attribute::DestinationIp => {
                Demand::Limit("certain listeners".into(), detail).into()
            }
            _ => Demand::Unread("a certain address, identity or header".into(), detail).into(),
        }
    }

    /// Those that match a value of `requestPrincipals`, which is the issuer and the subject with a slash between.
    fn tokens(&self, principal: &str) -> Guard {
        let (wanted, subject) = principal.rsplit_once('/').unwrap_or(("*", principal));
        let issuers = self
            .issuers
            .iter()
            .filter_map(|it| Some((it["issuer"].as_str()?, it)))
            .filter(|(name, _)| text_matches(wanted, name));
        let token = |(name, rule): (&str, &&Json)| {
            let audiences = each(&rule["audiences"])
                .filter_map(Json::as_str)
                .map(|it| Demand::Claim("aud".into(), it.into()).into());
            let token = Guard::from(Demand::Token(name.into(), format!("{}{}", rule["jwksUri"], rule["jwks"])));
            token.and(&Guard::any(audiences.pad_using(1, |_| Guard::open())))
        };
        let unseen = |_| {
            Demand::Token(
                if wanted == "*" { "an issuer that the input does not show" } else { wanted }.into(),
                String::new(),
            )
            .into()
        };
        let subject = (subject != "*").then(|| Demand::Claim("sub".into(), subject.into()).into());
        Guard::all(chain([Guard::any(issuers.map(token).pad_using(1, unseen))], subject))
    }

    /// Of the requests for `host`, at and below the path `base`.
    fn share(&self, rule: &Rule, host: &str, base: &str) -> Share {
        let of_clause = |Clause { attribute, negated, values, .. }: &Clause| {
            let listed = match attribute {
                Attribute::Host => share_of_host(values, host),
                Attribute::Path => share_of_path(values.iter().filter(|path| !*negated || !is_health(path)), base),
                Attribute::Port if self.ports.is_empty() => return Share::Most,
                Attribute::Port if self.ports.iter().all(|port| values.contains(port)) => Share::All,
                Attribute::Port if !self.ports.iter().any(|port| values.contains(port)) => Share::None,
                Attribute::Method if *negated && values.iter().all(|it| it == "OPTIONS") => Share::None,
                _ => return Share::Some,
            };
            match (negated, listed) {
                (false, _) => listed,
                (true, Share::None) => Share::All,
                (true, Share::Some) => Share::Most,
                (true, Share::Most) => Share::Some,
                (true, Share::All) => Share::None,
            }
        };
        let of_operation = |clauses: &Vec<Clause>| clauses.iter().map(of_clause).min().unwrap_or(Share::All);
        rule.to.iter().map(of_operation).max().unwrap_or(Share::All)
    }
}

fn is_health(path: &str) -> bool {
    path.ends_with("healthz") && !path.contains('*')
}

/// The gateway routes a host whatever port follows it, and a policy compares both.
fn share_of_host(values: &[String], host: &str) -> Share {
    let lists = |text: &str| values.iter().any(|value| text_matches(&value.to_ascii_lowercase(), text));
    match (lists(host), lists(&format!("{host}:1")) && lists(&format!("{host}:2"))) {
        (true, true) => Share::All,
        (true, false) => Share::Most,
        _ if host.starts_with('*')
            || values.iter().any(|it| it.strip_prefix(host).is_some_and(|rest| rest.starts_with(':'))) =>
        {
            Share::Some
        }
        _ => Share::None,
    }
}

fn share_of_path<'v>(values: impl Iterator<Item = &'v String>, base: &str) -> Share {
    let (below, values) = (format!("{base}/"), values.map(|it| it.replace("/{**}", "/*")).collect_vec());
    let has_all_below = values.iter().any(|it| it.strip_suffix('*').is_some_and(|prefix| below.starts_with(prefix)));
    let has_base = base.is_empty() || values.iter().any(|it| text_matches(it, base));
    let touches =
        |it: &String| it.starts_with('*') || it.contains('{') || literal_part(it).starts_with(&below) || it == base;
    match (has_all_below, has_base) {
        (true, true) => Share::All,
        (true, false) => Share::Most,
        _ if values.iter().any(touches) => Share::Some,
        _ => Share::None,
    }
}

fn check(routes: &[&Route], input: &Input, report: &mut Report) {
    for (route, auth) in routes.iter().filter_map(|route| Some((route, route.auth.as_deref()?))) {
        let is_forward = auth.mode == Some(AuthMode::Forward);
        let of_token =
            [("issuer", true), ("jwksUri", false), ("clientID", false), ("audiences", false), ("allow", true)];
        let of_token = of_token.into_iter().filter(|_| !is_forward || auth.issuer.is_some());
        let own = [("provider", true), ("issuer", false)].into_iter().filter(|_| is_forward);
        check_fields(
            Via::HttpRoute,
            auth.mode.unwrap_or_default(),
            &chain(of_token, own).unique_by(|it| it.0).collect_vec(),
            input,
            report,
        );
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
            report.add(Code::NamespaceUnknown, &Via::HttpRoute.auth(input.config).1, message);
        }
    }
}

fn policies(route: &Route, input: &Input) -> Vec<Object> {
    let Some(auth) = &route.auth else { return Vec::new() };
    let mut objects = Vec::new();
    Way::of_planned(route, input, |Way { gateway, .. }| {
        for (kind, role, mut spec) in specs(route, auth, gateway, input) {
            spec["targetRefs"] = json!([target("Gateway", gateway.name)]);
            let meta = route.meta.abroad(gateway.namespace.unwrap_or_default(), role, gateway.name);
            objects.push(Object::new(&istio_api(input, "security"), kind, &meta, spec));
        }
    });
    objects.into_iter().unique_by(|it| crate::krm::id(&it.value)).collect()
}

fn specs(
    route: &Route,
    auth: &Auth,
    gateway: &ParentGateway,
    input: &Input,
) -> Vec<(&'static str, &'static str, Value)> {
    let base = route.path.trim_end_matches('/');
    let paths = match route.path_type {
        PathType::Exact => vec![route.path.clone()],
        _ if base.is_empty() => Vec::new(),
        _ => vec![base.into(), format!("{base}/*")],
    };
    // On a listener that is not HTTP, a rule would lose its hosts and refuse everyone.
    let (http, other): (Vec<_>, Vec<_>) =
        gateway.listeners().partition(|it| it["protocol"] == "HTTP" || it["protocol"] == "HTTPS");
    let other =
        other.iter().filter(|it| http.iter().all(|own| own["port"] != it["port"])).map(|it| it["port"].to_string());
    let operation = json!({"hosts": [&route.host, &format!("{}:*", route.host)], "paths": paths, "notPorts": other.unique().collect_vec()});
    let to = json!([{"operation": compact(operation)}]);

    let mut specs = Vec::from_iter(auth.provider.as_ref().map(|name| {
        (
            "AuthorizationPolicy",
            "forward",
            json!({"action": "CUSTOM", "provider": {"name": name}, "rules": [{"to": to}]}),
        )
    }));
    let Some(issuer) = &auth.issuer else { return specs };
    // Other routes of the Gateway may need the token, so only raygate's own remove it.
    let check = compact(json!({
        "issuer": issuer, "jwksUri": auth.jwks_uri, "audiences": auth.audiences(),
        "fromHeaders": [{"name": "Authorization", "prefix": "Bearer "}], "forwardOriginalToken": true,
    }));
    specs.push(("RequestAuthentication", "login", json!({"jwtRules": [check]})));

    // A DENY, since the first ALLOW would shut out every other route. Another RequestAuthentication may accept more
    // tokens, so it asks for the issuer and the audience again.
    let lacks = |key: &str, values: &[String]| json!({"key": format!("request.auth.{key}"), "notValues": values});
    let claims = auth
        .allow
        .iter()
        .flat_map(Allow::claims)
        .map(|(name, values, _)| lacks(&format!("claims[{}]", name.replace('.', "][")), values));
    let audience = (!auth.audiences().is_empty()).then(|| lacks("audiences", auth.audiences()));
    let conditions =
        [vec![lacks("claims[iss]", auth.issuer.as_slice())], audience.into_iter().collect(), claims.collect()];
    let rules = conditions.into_iter().filter(|when| !when.is_empty()).map(|when| json!({"to": to, "when": when}));
    specs.push(("AuthorizationPolicy", "login", json!({"action": "DENY", "rules": rules.collect_vec()})));
    // There the mesh refuses whatever no ALLOW admits.
    if input.on_kubeflow() {
        let rule = json!({"to": to, "from": [{"source": {"requestPrincipals": ["*"]}}]});
        specs.push(("AuthorizationPolicy", "admit", json!({"action": "ALLOW", "rules": [rule]})));
    }
    specs
}
