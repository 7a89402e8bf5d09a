//! Works out what the AuthorizationPolicies on an Istio gateway demand of the requests for a host and a path.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::Hash;
use std::rc::Rc;

use itertools::{Itertools, chain};

use super::istio::Proxies;
use super::istio_requests::{Coverage, RouteRequests, is_health};
use super::{EntranceReader, Parent, Path, unknown, unknown_at, unknown_in};
use crate::cluster::{Effect, Inventory};
use crate::config::text_matches;
use crate::istio::{Action, Attribute, Author, Clause, Policy, Rule};
use crate::json::Text;
use crate::k8s::gateway_api::{self, Listener};
use crate::k8s::security::JwtRule;
use crate::krm::Labels;
use crate::model::{Caller, Demand, Guard, Login, Operation};

/// A cache of the gateways that have been read. The flag in a key says whether policies without a namespace are applied
/// in the gateway's namespace.
#[derive(Default)]
pub(super) struct GatewayCache<'r> {
    proxies: RefCell<HashMap<(Parent, bool), Rc<Proxies<'r>>>>,
    /// Holds the policies of each Gateway of the Gateway API that Istio serves.
    pub of_gateway_api: RefCell<HashMap<(Parent, bool), Rc<GatewayPolicies<'r>>>>,
    callers: RefCell<HashSet<Rc<Caller>>>,
    guards: RefCell<HashSet<Rc<Guard>>>,
}

impl GatewayCache<'_> {
    /// Returns a shared copy of `caller`, since thousands of routes have the same caller.
    pub fn usual_caller(&self, caller: Option<Caller>) -> Option<Rc<Caller>> {
        Some(intern(&self.callers, caller?))
    }

    /// Returns a shared copy of `guard`, since most routes of a gateway have the same one.
    pub fn shared_guard(&self, guard: Guard) -> Rc<Guard> {
        intern(&self.guards, guard)
    }
}

fn intern<T: Hash + Eq>(known: &RefCell<HashSet<Rc<T>>>, value: T) -> Rc<T> {
    let mut known = known.borrow_mut();
    known.get(&value).cloned().unwrap_or_else(|| {
        let new = Rc::new(value);
        known.insert(Rc::clone(&new));
        new
    })
}

impl<'r> EntranceReader<'r> {
    /// Returns the proxies that serve `parent`, for a route in the namespace `here`.
    pub(super) fn proxies(&self, parent: &Parent, here: Option<&str>) -> Rc<Proxies<'r>> {
        let is_local = match parent {
            Parent::IstioGateway(there, _) | Parent::Gateway(there, _) => {
                there.as_deref().or(self.inventory.namespace) == here
            }
            _ => here.is_none(),
        };
        let mut known = self.istio.proxies.borrow_mut();
        let new = || Rc::new(Proxies::new(parent, is_local, self.inventory));
        known.entry((parent.clone(), is_local)).or_insert_with(new).clone()
    }
}

/// The host and the path prefix to which a rule is limited. An empty text means no limit.
type Scope = (String, String);

pub(super) struct GatewayPolicies<'r> {
    /// This guard is set if something that raygate cannot read may change what the gateway enforces.
    pub unknown: Option<Guard>,
    /// The rules are indexed by scope, since a gateway may have rules for each of thousands of routes.
    rules: BTreeMap<Scope, Vec<(&'r Policy, &'r Rule)>>,
    /// Whether an ALLOW selects or targets the gateway. If none does, raygate assumes that the ALLOW is outside the
    /// input.
    has_allow: bool,
    has_login: bool,
    issuers: Vec<&'r JwtRule>,
}

impl<'r> GatewayPolicies<'r> {
    /// Collects the policies of the gateway whose `pods` run in one of the namespaces `homes`. `name` is the gateway's
    /// name in the Gateway API, if it has one.
    pub fn new(inventory: &'r Inventory<'r>, homes: &[Option<&str>], name: Option<&str>, pods: &Labels) -> Self {
        let (all, near) = (
            inventory.policies(),
            chain(homes.iter().copied(), [Some(&*inventory.installation.root_namespace)]).collect_vec(),
        );
        let targets = || homes.iter().copied().cartesian_product(name);
        let selecting = all.authorization.selecting(&near, pods).into_iter().filter(|it| !it.has_targets());
        // Kubeflow's default denial is left out, since the administrator's ALLOW for the gateway may be outside the
        // input.
        let policies = selecting.chain(targets().flat_map(|(there, name)| all.at_gateway(there, name)));
        let policies = policies
            .filter(|it| it.author != Author::Kubeflow || !it.rules.is_empty())
            .filter(|it| !it.dry_run)
            .collect_vec();
        let checks = inventory.request_authentications(&near, pods, &targets().collect_vec());

        let flawed = policies
            .iter()
            .find_map(|it| Some(unknown_at(&it.subject.field(&it.flaws.first()?.0), &format!("{:?}", it.rules))));
        let selected = near.iter().flatten().flat_map(|there| inventory.unknowns().selecting(inventory, there, pods));
        let selected =
            selected.filter(|it| it.effect == Effect::Gateway).map(|it| unknown_at(&it.place, &it.content.to_string()));
        let attached = targets().flat_map(|(there, name)| {
            inventory.unread_attached((gateway_api::GROUP, "Gateway"), there, name, &Labels::new())
        });
        let unknown = chain!(
            flawed,
            checks.iter().copied().filter_map(unknown_in),
            selected,
            attached.map(|(object, field)| unknown(object, &field))
        )
        .next();

        let mut rules = BTreeMap::<_, Vec<_>>::new();
        // A provider that fails open is no login.
        for &policy in policies.iter().filter(|it| it.action != Action::Custom || !all.fails_open(&it.provider)) {
            for rule in policy.rules.iter().filter(|it| !it.skipped) {
                for scope in scopes(rule) {
                    rules.entry(scope).or_default().push((policy, rule));
                }
            }
        }
        let issuers = checks.iter().flat_map(|it| &it.spec().jwt_rules);
        Self {
            unknown,
            rules,
            has_allow: policies
                .iter()
                .any(|it| it.action == Action::Allow && (it.has_targets() || !it.selector.is_empty())),
            has_login: policies.iter().any(|it| it.asks_for_login()),
            issuers: issuers.unique_by(|it| (&it.issuer, &it.jwks_uri, &it.jwks, &it.audiences)).collect(),
        }
    }

    /// Whether one of the policies asks for a login on some route.
    pub fn has_login(&self) -> bool {
        self.has_login
    }

    /// Returns what the policies demand for these hosts and paths. `listeners` holds the gateway's listeners, each with
    /// whether it takes the route. Listeners are known only under the Gateway API.
    pub fn guard(&self, hosts: &[Text], paths: &[Path], listeners: &[(&Listener, bool)]) -> Guard {
        if self.rules.is_empty() && !self.has_allow {
            return Guard::open();
        }
        let places = hosts.iter().cartesian_product(paths);
        let guards = places.map(|(host, path)| self.guard_by_class(&RouteRequests::new(host, path, listeners)));
        Guard::any(guards.pad_using(1, |_| Guard::open()))
    }

    /// Returns the guard for `requests`, split by method and path where DENY rules behind a login limit some users.
    fn guard_by_class(&self, requests: &RouteRequests) -> Guard {
        let whole = self.guard_at(requests);
        let denied = self.overlapping_rules(requests).into_iter().filter(|(policy, _)| policy.action == Action::Deny);
        let rules = denied
            .map(|(_, rule)| rule)
            .filter(|it| matches!(requests.coverage(it), Coverage::Some | Coverage::Most))
            .collect_vec();
        if rules.is_empty() || whole.login() <= Login::Unverified {
            return whole;
        }
        let of_class = |(operations, class): (Vec<Operation>, RouteRequests)| {
            self.guard_at(&class).and(&Guard::all(operations.into_iter().map(Demand::Only)))
        };
        // `and` drops the ways that only repeat a wider way.
        Guard::any(requests.split_by_rules(&rules).into_iter().map(of_class)).and(&Guard::open())
    }

    /// Returns the rules whose scope overlaps `requests`.
    fn overlapping_rules(&self, RouteRequests { host, base, .. }: &RouteRequests) -> Vec<(&'r Policy, &'r Rule)> {
        let of_host = |host: &str| {
            let above =
                (0..base.len()).filter_map(|end| self.rules.get(&(host.into(), base.get(..end)?.into()))).collect_vec();
            let from = self.rules.range((host.to_owned(), (*base).to_owned())..);
            let below =
                from.take_while(|((own, start), _)| own == host && start.starts_with(base)).map(|(_, rules)| rules);
            chain(above, below).flatten().copied().collect_vec()
        };
        let found = if host.starts_with('*') {
            self.rules.values().flatten().copied().collect()
        } else {
            [of_host(""), of_host(host)].concat()
        };
        found.into_iter().unique_by(|(_, rule)| std::ptr::from_ref(*rule)).collect()
    }

    /// Returns what the CUSTOM, DENY and ALLOW rules demand of `requests` as a whole.
    fn guard_at(&self, requests: &RouteRequests) -> Guard {
        let near = self
            .overlapping_rules(requests)
            .into_iter()
            .map(|(policy, rule)| (policy, rule, requests.coverage(rule)))
            .collect_vec();
        let rules =
            |action, least| near.iter().filter(move |(policy, _, share)| policy.action == action && *share >= least);
        let unsure = |policy: &Policy| {
            let reason = format!("which requests {} leaves out", policy.subject);
            Guard::from(Demand::Unread(reason, format!("{:?}", policy.clauses().map(|it| &it.values).collect_vec())))
        };
        let asked = rules(Action::Custom, Coverage::Most).map(|(policy, rule, share)| {
            let is_sure =
                *share == Coverage::All && rule.from.is_empty() && rule.when.iter().all(|it| requests.always_meet(it));
            if is_sure {
                Demand::Service(format!("the consent of {}", policy.provider), String::new()).into()
            } else {
                unsure(policy)
            }
        });
        // A request escapes a DENY by failing each of its sources, or one of its conditions.
        let spared = rules(Action::Deny, Coverage::Most).map(|(policy, rule, share)| {
            let fails = |clauses: &[Clause]| {
                Guard::any(
                    clauses
                        .iter()
                        .filter(|it| !requests.always_meet(it))
                        .map(|clause| self.clause_guard(clause, false)),
                )
            };
            let sources = (!rule.from.is_empty()).then(|| Guard::all(rule.from.iter().map(|source| fails(source))));
            Guard::any(chain!(sources, [fails(&rule.when)], (*share == Coverage::Most).then(|| unsure(policy))))
        });
        let is_health = |rule: &Rule| {
            let names_health = |it: &Clause| {
                it.attribute == Attribute::Path && !it.negated && it.values.iter().all(|path| is_health(path))
            };
            !rule.to.is_empty() && rule.to.iter().all(|operation| operation.iter().any(names_health))
        };
        let allowed =
            rules(Action::Allow, Coverage::Some).filter(|(_, rule, _)| !is_health(rule)).map(|(_, rule, share)| {
                let meets =
                    |clauses: &[Clause]| Guard::all(clauses.iter().map(|clause| self.clause_guard(clause, true)));
                let sources = (!rule.from.is_empty()).then(|| Guard::any(rule.from.iter().map(|source| meets(source))));
                let operations = || {
                    rule.to
                        .iter()
                        .flatten()
                        .map(|it| format!("{:?}{}{:?}", it.attribute, it.negated, it.values))
                        .join("")
                };
                let part = (*share == Coverage::Some)
                    .then(|| Demand::Limit("certain methods or paths".into(), operations()).into());
                Guard::all(chain!(sources, [meets(&rule.when)], part))
            });
        let elsewhere =
            |_| Demand::Unread("an ALLOW on the gateway that the input does not hold".into(), String::new()).into();
        Guard::all(chain!(asked, spared, self.has_allow.then(|| Guard::any(allowed.pad_using(1, elsewhere)))))
    }

    /// Returns what a caller needs for the clause to match or, if `wanted` is false, to fail.
    fn clause_guard(&self, Clause { attribute, negated, values, .. }: &Clause, wanted: bool) -> Guard {
        let detail = format!("{attribute:?}{values:?}");
        match attribute {
            Attribute::Jwt(Some(key)) if *negated == wanted && key.starts_with("request.auth.claims[") => {
                Demand::Lacks(claim_name(key), values.clone()).into()
            }
            _ if *negated == wanted => Demand::Limit("no match of what a policy refuses".into(), detail).into(),
            Attribute::Jwt(None) => Guard::any(values.iter().map(|value| self.token_guard(value))),
            Attribute::Jwt(Some(key)) if key == "request.auth.claims[iss]" => {
                Guard::any(values.iter().map(|issuer| self.token_guard(&format!("{issuer}/*"))))
            }
            Attribute::Jwt(Some(key)) => {
                Guard::any(values.iter().map(|value| Demand::Claim(claim_name(key), value.clone())))
            }
            Attribute::Port | Attribute::Sni | Attribute::DestinationIp => {
                Demand::Limit("certain listeners".into(), detail).into()
            }
            Attribute::SourceIp | Attribute::RemoteIp => super::addresses(values.iter().map(String::as_str)),
            _ => Demand::Unread("a certain identity or header".into(), detail).into(),
        }
    }

    /// Returns the demand for a token that matches a value of `requestPrincipals`, which has the form `ISSUER/SUBJECT`.
    fn token_guard(&self, principal: &str) -> Guard {
        let (wanted, subject) = principal.rsplit_once('/').unwrap_or(("*", principal));
        let token = |rule: &&JwtRule| {
            let audiences = rule.audiences.iter().map(|it| Demand::Claim("aud".into(), it.to_string()).into());
            let token = Guard::from(Demand::Token(rule.issuer.to_string(), format!("{} {}", rule.jwks_uri, rule.jwks)));
            token.and(&Guard::any(audiences.pad_using(1, |_| Guard::open())))
        };
        let unseen = |_| {
            let issuer = if wanted == "*" { "an issuer that the input does not show" } else { wanted };
            Demand::Token(issuer.into(), String::new()).into()
        };
        let known = self.issuers.iter().filter(|it| text_matches(wanted, &it.issuer)).map(token);
        let subject = (subject != "*").then(|| Demand::Claim("sub".into(), subject.into()).into());
        Guard::all(chain([Guard::any(known.pad_using(1, unseen))], subject))
    }
}

fn claim_name(key: &str) -> String {
    let name = key.strip_prefix("request.auth.claims[").map(|it| it.trim_end_matches(']').replace("][", "."));
    name.unwrap_or_else(|| if key.ends_with("audiences") { "aud" } else { "azp" }.into())
}

fn scopes(rule: &Rule) -> Vec<Scope> {
    let of_operation = |clauses: &Vec<Clause>| {
        let values = |attribute: Attribute, start: fn(&str) -> String| {
            let clause = clauses.iter().find(|it| it.attribute == attribute && !it.negated);
            let found = clause.map(|it| it.values.iter().map(|value| start(value)).unique().collect_vec());
            found.filter(|all| all.len() <= 16).unwrap_or_else(|| vec![String::new()])
        };
        let host = |value: &str| {
            value.split(':').next().filter(|it| !it.contains('*')).unwrap_or_default().to_ascii_lowercase()
        };
        let path = |value: &str| value.split(['*', '{']).next().unwrap_or_default().trim_end_matches('/').to_owned();
        values(Attribute::Host, host).into_iter().cartesian_product(values(Attribute::Path, path)).collect_vec()
    };
    rule.to.iter().flat_map(of_operation).pad_using(1, |_| Scope::default()).unique().collect()
}
