//! Reads Traefik's IngressRoute and IngressRouteTCP, with the TraefikServices and Middlewares that they use.

use std::collections::HashSet;
use std::rc::Rc;

use itertools::Itertools;

use super::{
    Entrance, EntranceBackend, EntranceReader, ObjectEntrances, Parent, Path, PathKind, addresses, or_else, unknown,
    unknown_in,
};
use crate::config::CLASS_ANNOTATION;
use crate::json::Text;
use crate::k8s::traefik::{IngressRoute, Middleware, Named, ServiceRef, TlsOption, TraefikService};
use crate::k8s::{Object, Objects, Typed};
use crate::krm::Field;
use crate::model::{Demand, Guard};

/// The most Middlewares that are followed, since chains of them may name each other in a cycle.
const MAX_REFERENCES: usize = 100;

/// A Middleware as a route names it, and the object if the input holds it.
pub(super) type MiddlewareRef<'r> = (String, Option<Typed<'r, Middleware>>);

pub(super) fn read<'r>(
    reader: &EntranceReader<'r>,
    object: &'r Object<'r>,
    spec: &IngressRoute,
    found: &mut ObjectEntrances<'r>,
) {
    let (objects, here) = (&reader.inventory.objects, object.namespace().or(reader.inventory.namespace));
    let class = spec.ingress_class_name.as_deref().or(object.annotation(CLASS_ANNOTATION)).or(Some("traefik"));
    let (scheme, kind) = match (object.kind(), &spec.tls) {
        ("IngressRouteTCP", _) => ("tcp", "MiddlewareTCP"),
        (_, None) => ("http", "Middleware"),
        _ => ("https", "Middleware"),
    };
    let of_tls = spec.tls.as_ref().map_or_else(Guard::open, |tls| tls_options(objects, here, tls.options.as_ref()));
    for (index, rule) in spec.routes.iter().enumerate() {
        let listed = rule.middlewares.iter().map(|it| named(objects, (object.group(), kind), here, it)).collect();
        // `ClientIP` limits the callers' addresses only if the rule has no alternatives and does not negate that
        // matcher.
        let by_address = if rule.r#match.contains("||") || rule.r#match.contains("!Cl") {
            Guard::open()
        } else {
            addresses(arguments(&rule.r#match, &["ClientIP"]).map(|it| it.1))
        };
        let of_route = Guard::all([guard(objects, listed), of_tls.clone(), by_address]);
        let path = |(matcher, text): (&str, &str)| Path {
            text: text.into(),
            kind: if matcher == "Path" { PathKind::Exact } else { PathKind::Prefix },
        };
        let paths = arguments(&rule.r#match, &["Path", "PathPrefix"]).map(path);
        let shape = Entrance {
            scheme: Some(scheme),
            hosts: or_else(arguments(&rule.r#match, &["Host", "HostSNI"]).map(|it| it.1.into()), "*"),
            paths: or_else(paths, "/"),
            rewrite: super::Rewrite::unknown_if(!rule.middlewares.is_empty() || rule.r#match.contains("||")),
            guard: Rc::new(reader.settings.applied_to(of_route, &super::ingress::TRAEFIK, reader.inventory)),
            ..Entrance::new(object, &Field::default(), Parent::ingress_class(class))
        };
        for (position, service) in rule.services.iter().enumerate() {
            let place = object.place("spec.routes").index(index).key("services").index(position);
            for backend in backends(objects, object, service, found) {
                found.entrances.push(Entrance { backend, place: place.clone(), ..shape.clone() });
            }
        }
    }
}

/// Finds `matchers` in a rule such as ``Host(`a`) && PathPrefix(`/b`)``, and pairs each with each of its arguments.
fn arguments<'a>(rule: &'a str, matchers: &'static [&str]) -> impl Iterator<Item = (&'a str, &'a str)> {
    // A negated group turns its matchers round, so such a rule is taken to match every request.
    let rule = if rule.split('!').skip(1).any(|rest| rest.trim_start().starts_with('(')) { "" } else { rule };
    let calls = rule.split(')').filter_map(|call| {
        let (before, arguments) = call.rsplit_once('(')?;
        Some((before.rsplit([' ', '\n', '(', '&', '|']).next().filter(|name| matchers.contains(name))?, arguments))
    });
    calls.flat_map(|(name, arguments)| arguments.split(['`', '"']).skip(1).step_by(2).map(move |text| (name, text)))
}

fn backends<'r>(
    objects: &'r Objects<'r>,
    route: &Object,
    service: &ServiceRef,
    found: &mut ObjectEntrances<'r>,
) -> Vec<EntranceBackend> {
    let (mut backends, mut open) = (Vec::new(), vec![(service.clone(), route.namespace().map(Text::from))]);
    let mut followed = HashSet::new();
    while let Some((reference, here)) = open.pop() {
        let there = reference.namespace.or(here);
        if reference.kind.is_none_or(|kind| kind != "TraefikService") {
            backends.push(EntranceBackend::service(there.as_deref(), &reference.name, reference.port));
            continue;
        }
        let name = reference.name.trim_end_matches("@kubernetescrd");
        if let Some(inner) = objects.get::<TraefikService>(there.as_deref(), name)
            && followed.insert((there.clone(), name.to_owned()))
        {
            found.note(inner.object, inner.read);
            open.extend(inner.services().map(|reference| (reference, there.clone())));
        }
    }
    backends
}

/// Looks up the Middleware that a reference in the namespace `here` names.
pub(super) fn named<'r>(
    objects: &'r Objects<'r>,
    (group, kind): (&str, &str),
    here: Option<&str>,
    it: &Named,
) -> MiddlewareRef<'r> {
    let found = objects.find(group, kind, it.namespace.as_deref().or(here), &it.name);
    (it.name.to_string(), found.and_then(Object::typed))
}

/// Returns what `middlewares` demand together. They run in order, and none can skip a later one.
pub(super) fn guard(objects: &Objects, middlewares: Vec<MiddlewareRef>) -> Guard {
    let (mut guard, mut open, mut credentials) = (Guard::open(), middlewares.into_iter().rev().collect_vec(), None);
    for _ in 0..MAX_REFERENCES {
        let Some((name, found)) = open.pop() else { break };
        let Some(it) = found else {
            let reason = format!("the Middleware {name}, which the input does not hold");
            guard = guard.and(&Demand::Unread(reason, String::new()).into());
            continue;
        };
        let (object, spec) = (it.object, it.spec());
        let inner = spec
            .chain
            .middlewares
            .iter()
            .map(|own| named(objects, (object.group(), object.kind()), object.namespace(), own));
        if it.left_over().is_none() {
            open.extend(inner.rev());
        }
        let mut headers = spec.headers.custom_request_headers.iter();
        if headers.any(|(name, value)| {
            !value.is_empty() && ["authorization", "cookie"].contains(&&*name.to_ascii_lowercase())
        }) {
            credentials = Some(unknown(object, &Field::new("spec.headers.customRequestHeaders")));
        }
        let logins = (&spec.forward_auth, &spec.basic_auth, &spec.digest_auth);
        let own = match unknown_in(it) {
            Some(unknown) => unknown,
            None if spec.plugin.is_set() => unknown(object, &Field::new("spec.plugin")),
            None if logins == (&None, &None, &None) => {
                addresses(spec.ip_allow_list.iter().flat_map(|it| &it.source_range).map(Text::as_str))
            }
            // If an earlier Middleware sets credentials for every caller, this login proves nothing.
            None => credentials
                .clone()
                .unwrap_or_else(|| Demand::Service("the consent of a Middleware".into(), format!("{logins:?}")).into()),
        };
        guard = guard.and(&own);
    }
    guard
}

/// Returns the guard of a TLSOption, which may ask for a client certificate. The TLSOption `default` applies where a
/// route names none.
pub(super) fn tls_options(objects: &Objects, here: Option<&str>, named: Option<&Named>) -> Guard {
    let found = match named {
        Some(it) => objects.get::<TlsOption>(it.namespace.as_deref().or(here), &it.name),
        None => objects.get::<TlsOption>(None, "default"),
    };
    let may_ask = found.map_or(named.is_some(), |it| it.client_auth.is_set() || it.left_over().is_some());
    if may_ask { super::gateway_api::client_certificate() } else { Guard::open() }
}
