//! Reads VirtualServices and their delegates, and finds the pods of the gateways that they name.

use std::rc::Rc;

use itertools::{Itertools, chain};

use super::istio_policies::GatewayPolicies;
use super::{
    Entrance, EntranceBackend, EntranceReader, ObjectEntrances, Parent, Path, PathKind, Rewrite, or_else, unknown_in,
};
use crate::cluster::{Component, Installation, Inventory, default_gateway_pods};
use crate::config::Account;
use crate::json::Text;
use crate::k8s::istio::{Destination, Gateway, Headers, Match, Rule, VirtualService};
use crate::k8s::{Object, in_cluster};
use crate::krm::{Field, Labels, selects};
use crate::model::{Demand, Guard, Login};

pub(super) fn read<'r>(
    reader: &EntranceReader<'r>,
    object: &'r Object<'r>,
    spec: &VirtualService,
    found: &mut ObjectEntrances<'r>,
) {
    let (here, hosts) = (object.namespace(), or_else(spec.hosts.iter().cloned(), "*"));
    for (section, rules) in [("http", &spec.http), ("tcp", &spec.tcp), ("tls", &spec.tls)] {
        for (index, rule) in rules.iter().enumerate() {
            let at = Field::new("spec").key(section).index(index);
            let blank = Entrance { hosts: hosts.clone(), ..Entrance::new(object, &at, Parent::Address) };
            let outer = with_rule(&blank, rule);
            let mut entrances = backends(&outer, rule, Some(&at), here);
            // Istio follows one level of delegation, and resolves the delegate's hosts in the delegate's namespace.
            if let Some(reference) = &rule.delegate {
                let there = reference.namespace.as_deref().or(here);
                let outer = Entrance { place: outer.place.key("delegate"), ..outer.clone() };
                if let Some(delegate) = reader.inventory.objects.get::<VirtualService>(there, &reference.name) {
                    found.note(delegate.object, delegate.read);
                    entrances
                        .extend(delegate.http.iter().flat_map(|it| backends(&with_rule(&outer, it), it, None, there)));
                }
            }
            entrances.extend(entrances.is_empty().then_some(outer));
            for parent in parents(rule, &spec.gateways, here) {
                let is_exported = is_exported(spec, here, &parent, reader.inventory.installation);
                let reason = match section {
                    _ if !is_exported => Some("the gateway's namespace being among those of `exportTo`"),
                    "http" => None,
                    _ if parent.proxy(reader.inventory.installation_of(object)) != super::Proxy::Kubeflow => None,
                    _ => Some("a login on a port that is not HTTP, where Kubeflow's asks for none"),
                };
                let doubt = reason.map(|reason| Rc::new(Demand::Unread(reason.into(), String::new()).into()));
                found.entrances.extend(entrances.iter().map(|it| Entrance {
                    parent: parent.clone(),
                    doubt: doubt.clone(),
                    ..it.clone()
                }));
            }
        }
    }
}

fn is_exported(spec: &VirtualService, here: Option<&str>, parent: &Parent, installation: &Installation) -> bool {
    let Parent::IstioGateway(there, _) = parent else { return true };
    let homes = [there.as_deref(), Some(&installation.gateway.namespace)];
    let reaches = |to: &Text| *to == "*" || homes.contains(&if *to == "." { here } else { Some(to) });
    spec.export_to.is_empty() || spec.export_to.iter().any(reaches)
}

/// Returns `outer` with the paths, rewrite, headers and claim matches of `rule` applied.
fn with_rule(outer: &Entrance, rule: &Rule) -> Entrance {
    let path = |one: &Match| {
        let kinds = [
            (&one.uri.prefix, PathKind::Prefix),
            (&one.uri.exact, PathKind::Exact),
            (&one.uri.regex, PathKind::Pattern),
        ];
        let (text, kind) = kinds
            .into_iter()
            .find_map(|(text, kind)| Some((text.clone()?, kind)))
            .unwrap_or(("/".into(), PathKind::Prefix));
        Path { text, kind: if one.ignore_uri_case { PathKind::Pattern } else { kind } }
    };
    // A match on an `@request.auth` header takes only requests with a valid token that has the claim.
    let needs_claim = |one: &Match| one.headers.keys().any(|name| name.starts_with("@request.auth"));
    let by_claim = !rule.r#match.is_empty() && rule.r#match.iter().all(needs_claim);
    let claim = || Demand::Unread("a claim that the route matches".into(), format!("{:?}", rule.r#match)).into();
    Entrance {
        paths: if rule.r#match.is_empty() { outer.paths.clone() } else { rule.r#match.iter().map(path).collect() },
        rewrite: outer.rewrite.max(match rule.rewrite.uri.as_deref() {
            Some("/") if rule.r#match.iter().all(|it| it.uri.regex.is_none()) => Rewrite::Strip,
            uri => Rewrite::unknown_if(uri.is_some() || rule.rewrite.uri_regex_rewrite.is_set()),
        }),
        headers: with_headers(&outer.headers, &rule.headers),
        guard: if by_claim { Rc::new(claim()) } else { outer.guard.clone() },
        ..outer.clone()
    }
}

fn with_headers(known: &Labels, Headers { request }: &Headers) -> Labels {
    chain!(known, &request.add, &request.set).map(|(name, value)| (name.to_ascii_lowercase(), value.clone())).collect()
}

/// Returns the gateways of `rule`. A match that lists gateways replaces the VirtualService's own list.
fn parents(rule: &Rule, default: &[Text], here: Option<&str>) -> Vec<Parent> {
    let lists = rule.r#match.iter().map(|one| if one.gateways.is_empty() { default } else { &one.gateways });
    let parent = |text: &Text| {
        let (there, name) =
            text.split_once('/').map(|(there, name)| (Some(there), name)).or_else(|| in_cluster(text))?;
        Some(Parent::IstioGateway(there.filter(|there| *there != ".").or(here).map(Into::into), name.into()))
    };
    let named = lists.chain(rule.r#match.is_empty().then_some(default)).flatten();
    named.filter(|gateway| **gateway != "mesh").filter_map(parent).unique().collect()
}

/// Returns an Entrance for each destination of `rule`. `at` is the rule's field, or `None` in a delegate.
fn backends(shape: &Entrance, rule: &Rule, at: Option<&Field>, here: Option<&str>) -> Vec<Entrance> {
    let entrance = |destination: &Destination, headers: &Headers, field: Field| {
        let (there, service) = in_cluster(&destination.host)?;
        let mut place = shape.place.clone();
        if at.is_some() {
            place.field.0.extend(field.0.iter().cloned());
        }
        Some(Entrance {
            place,
            backend: EntranceBackend::service(there.or(here), service, destination.port.number.clone()),
            is_mirror: field.to_string().starts_with("mirror"),
            headers: with_headers(&shape.headers, headers),
            ..shape.clone()
        })
    };
    let listed = [("route", &rule.route), ("mirrors", &rule.mirrors)].into_iter().flat_map(|(key, all)| {
        all.iter().enumerate().map(move |(index, it)| (it, Field::new(key).index(index).key("destination")))
    });
    let mirror = rule.mirror.as_ref().and_then(|it| entrance(it, &Headers::default(), Field::new("mirror")));
    listed.filter_map(|(it, field)| entrance(&it.destination, &it.headers, field)).chain(mirror).collect()
}

/// Describes the pods that serve an Istio Gateway, an Ingress of Istio, or Kubeflow's gateway.
pub(super) struct Proxies<'r> {
    pub account: Option<Account>,
    pub policies: GatewayPolicies<'r>,
    /// The demands of the Gateway object itself, such as a client certificate.
    own: Guard,
}

impl<'r> Proxies<'r> {
    /// Returns the namespace and the labels of the pods behind `parent`, and their service account if the input or the
    /// platform shows it.
    pub fn pods(parent: &Parent, inventory: &Inventory) -> (Option<Text>, Labels, Option<Account>) {
        let default = &inventory.installation.gateway;
        let usual = |account| (Some(default.namespace.as_str().into()), default_gateway_pods(), account);
        let (namespace, name) = match parent {
            Parent::Gateway(namespace, name) => return (namespace.clone(), super::gateway_api::named_pods(name), None),
            Parent::IstioGateway(namespace, name) => (namespace, name),
            Parent::IngressClass(_) | Parent::Address => return usual(Some(default.clone())),
        };
        let Some(gateway) = inventory.objects.get::<Gateway>(namespace.as_deref(), name) else { return usual(None) };
        let deployments = inventory.objects.of_kind("apps", "Deployment");
        let believed = deployments.filter(|it| {
            inventory.installation.tenants.may_be(Component::Login, it) || it.namespace() == namespace.as_deref()
        });
        let pods = believed.flat_map(|it| it.templates().map(|pod| (it.namespace(), pod)));
        match pods
            .filter(|(_, pod)| !gateway.selector.is_empty() && selects(&gateway.selector, &pod.metadata.labels))
            .exactly_one()
        {
            Ok((there, pod)) => {
                let account = there.and_then(|there| format!("{there}/{}", pod.account()).parse().ok());
                (there.map(Into::into), pod.metadata.labels, account)
            }
            Err(_) if selects(&gateway.selector, &default_gateway_pods()) => usual(Some(default.clone())),
            Err(_) => (None, gateway.selector.clone(), None),
        }
    }

    /// With `is_local`, policies without a namespace count as applied in the gateway's namespace.
    pub fn new(parent: &Parent, is_local: bool, inventory: &'r Inventory<'r>) -> Self {
        let (home, labels, account) = Self::pods(parent, inventory);
        let (namespace, name, gateway) = match parent {
            Parent::IstioGateway(namespace, name) => {
                (namespace, None, inventory.objects.get::<Gateway>(namespace.as_deref(), name))
            }
            Parent::Gateway(namespace, name) => (namespace, Some(name.as_str()), None),
            _ => (&None, None, None),
        };
        let homes = chain(home.as_deref(), namespace.as_deref().or(inventory.namespace))
            .map(Some)
            .chain(is_local.then_some(None));
        let policies = GatewayPolicies::new(inventory, &homes.unique().collect_vec(), name, &labels);
        let mut servers = gateway.iter().flat_map(|it| &it.servers);
        let certificate = servers.any(|it| it.tls.mode.contains("MUTUAL")).then(super::gateway_api::client_certificate);
        let own = Guard::all(chain(certificate, gateway.and_then(unknown_in)));
        Self { account, policies, own }
    }

    /// Returns the gateway's guard for `entrance`. Nothing shows that a policy and the Gateway select the same pods, so
    /// such a login is never proven.
    pub fn login(&self, entrance: &Entrance, installation: &Installation) -> Guard {
        let unknown = |reason: &str, detail| Guard::from(Demand::Unread(reason.into(), detail));
        let by_policy = self.policies.guard(&entrance.hosts, &entrance.paths, &[]);
        let by_policy = match by_policy.login() {
            Login::None
                if self.account.is_some()
                    && self.account.as_ref() == installation.login_gateway()
                    && !self.policies.has_login() =>
            {
                unknown("Kubeflow's login, on whose pods this gateway runs too", String::new())
            }
            Login::None | Login::Unverified => by_policy,
            _ => unknown("a policy that selects the gateway's pods", format!("{by_policy:?}")),
        };
        let all = Guard::all([by_policy, self.own.clone(), Guard::clone(&entrance.guard)]);
        self.policies.unknown.clone().unwrap_or(if all.login() == Login::None { Guard::open() } else { all })
    }
}
