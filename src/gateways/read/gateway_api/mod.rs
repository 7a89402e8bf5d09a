//! Reads the routes of the Gateway API. Logins are no part of the standard, so each implementation has its own.

mod envoy;
mod implementations;
mod parent;
mod route_rule;

use std::rc::Rc;

pub use envoy::{inherited, proxies as envoy_proxies};
pub use implementations::{gke_policies, has_iap};
use itertools::{Itertools, chain};
pub use parent::{GATEWAY_NAME, ParentGateway, named_pods};
pub use route_rule::RouteRule;

use super::{Entrance, EntranceBackend, EntranceReader, ObjectEntrances, Parent, Path, PathKind, or_else};
use crate::json::Text;
use crate::k8s::gateway_api::{BackendRef, Filter, GROUP, Match, Reference, ReferenceGrant, Route, Rule};
use crate::k8s::{Object, may_share};
use crate::krm::{Field, Item};
use crate::model::{Demand, Guard};

/// Returns the guard of a listener that may ask for a client certificate, which counts as an unverified login.
pub(super) fn client_certificate() -> Guard {
    Demand::Unread("a client's certificate, which the listener may ask for".into(), String::new()).into()
}

fn doubt(reason: String) -> Rc<Guard> {
    Rc::new(Demand::Unread(reason, String::new()).into())
}

/// Returns the reason why a reference with this group, kind and weight may not lead to the Service of its name.
pub(super) fn doubt_about_backend((group, kind): (&str, &str), weight: Option<u32>) -> Option<Rc<Guard>> {
    match (group, kind, weight) {
        ("" | "core", "Service", Some(0)) => Some(doubt("a weight above 0, which its backend lacks".into())),
        ("" | "core", "Service", _) => None,
        _ => Some(doubt(format!("where its backend of the kind {kind} leads, which raygate cannot read"))),
    }
}

/// Calls `visit` for each backend of each rule of `route` under each of the route's Gateways. `class_name` is the class
/// to assume for a Gateway that the input lacks.
pub fn for_each_backend<'r>(
    reader: &EntranceReader<'r>,
    route: &Object,
    spec: &Route,
    class_name: Option<&str>,
    mut visit: impl FnMut(&RouteRule<'r, '_>, Field),
) {
    let (inventory, unnamed) = (reader.inventory, Reference::default());
    let namespace = route.namespace().or(inventory.namespace);
    // A route whose parent is a Service steers traffic within the mesh.
    let references = spec.parent_refs.iter().filter(|it| it.kind.as_deref() != Some("Service"));
    for reference in references.chain(spec.parent_refs.is_empty().then_some(&unnamed)) {
        let gateway = &ParentGateway::of(inventory, namespace, reference, class_name);
        let accepting = gateway.accepting(route, spec, reference, inventory);
        let (listeners, refusal) = (accepting.as_deref().unwrap_or_default(), accepting.as_ref().err().copied());
        let hosts = &if spec.hostnames.is_empty() {
            or_else(listeners.iter().map(|it| it.hostname.clone().unwrap_or("*".into())).unique(), "*")
        } else {
            spec.hostnames.iter().cloned().unique().collect()
        };
        for (index, rule) in spec.rules.iter().enumerate() {
            let (at, paths) = (Field::new("spec.rules").index(index), &or_else(rule.matches.iter().map(path), "/"));
            let route_rule = RouteRule {
                reader,
                route,
                namespace,
                rule,
                gateway,
                reference,
                listeners,
                refusal,
                hosts,
                paths,
                backend: None,
                is_mirror: false,
            };
            let backends = backends(rule, &at);
            if backends.is_empty() {
                visit(&route_rule, at);
            }
            for (backend, is_mirror, at) in backends {
                visit(&RouteRule { backend: Some(backend), is_mirror, ..route_rule }, at);
            }
        }
    }
}

fn path(Match { path }: &Match) -> Path {
    let kind = match path.r#type.as_deref() {
        Some("Exact") => PathKind::Exact,
        Some("PathPrefix") | None => PathKind::Segments,
        Some(_) => PathKind::Pattern,
    };
    Path { text: path.value.clone().unwrap_or("/".into()), kind }
}

/// Returns the rule's backends, each with whether it is a mirror. A mirrored request runs code on Ray too.
fn backends<'s>(rule: &'s Rule, at: &Field) -> Vec<(&'s BackendRef, bool, Field)> {
    let mirrors = |filters: &'s [Filter], at: &Field| {
        let all = filters.iter().enumerate();
        all.filter_map(|(index, it)| {
            Some((&it.request_mirror.as_ref()?.backend_ref, true, at.key("filters").index(index)))
        })
        .collect_vec()
    };
    let listed = rule
        .backend_refs
        .iter()
        .enumerate()
        .map(|(index, it)| (it, false, at.key("backendRefs").index(index)))
        .collect_vec();
    let of_backends = listed.iter().flat_map(|(it, _, at)| mirrors(&it.filters, at)).collect_vec();
    chain!(listed, mirrors(&rule.filters, at), of_backends).collect()
}

pub(super) fn read<'r>(
    reader: &EntranceReader<'r>,
    route: &'r Object<'r>,
    spec: &Route,
    found: &mut ObjectEntrances<'r>,
) {
    for_each_backend(reader, route, spec, None, |route_rule, at| {
        let there = route_rule.reference.namespace.as_deref().or(route.namespace()).map(Text::from);
        let shape = Entrance {
            refusal: route_rule.refusal,
            hosts: route_rule.hosts.clone(),
            paths: route_rule.paths.clone(),
            ..Entrance::new(route, &at, Parent::Gateway(there, route_rule.reference.name.clone()))
        };
        let Some(to) = route_rule.backend else { return found.entrances.push(shape) };
        let headers =
            route_rule.filters().flat_map(|it| chain(&it.request_header_modifier.add, &it.request_header_modifier.set));
        let of_reference = || {
            doubt_about_backend((to.group.as_deref().unwrap_or(""), to.kind.as_deref().unwrap_or("Service")), to.weight)
        };
        found.entrances.push(Entrance {
            backend: EntranceBackend::service(to.namespace.as_deref().or(route.namespace()), &to.name, to.port.clone()),
            is_mirror: route_rule.is_mirror,
            rewrite: route_rule.rewrite(),
            headers: headers.map(|it| (it.name.to_ascii_lowercase(), it.value.clone())).collect(),
            caller: reader.istio.usual_caller(route_rule.gateway.caller(reader.inventory)),
            guard: route_rule.guard().into(),
            doubt: route_rule.unknown().map(Rc::new).or_else(of_reference).or_else(|| lacks_grant(route_rule, to)),
            ..shape
        });
    });
}

/// Returns a doubt if the backend is in another namespace and the input has no ReferenceGrant for the route there.
fn lacks_grant(route_rule: &RouteRule, to: &BackendRef) -> Option<Rc<Guard>> {
    let there = to.namespace.as_deref().filter(|there| !may_share(Some(there), route_rule.namespace))?;
    let objects = &route_rule.reader.inventory.objects;
    let mut grants = objects
        .of::<ReferenceGrant>()
        .filter(|it| may_share(it.namespace(), Some(there)))
        .filter_map(Object::typed::<ReferenceGrant>);
    let is_granted = grants.any(|grant| {
        grant.from.iter().any(|it| {
            it.kind_or(GROUP, "") == (GROUP, route_rule.route.kind()) && it.namespace.as_deref() == route_rule.namespace
        }) && grant.to.iter().any(|it| it.kind_or("", "").1 == "Service" && (it.name.is_empty() || it.name == to.name))
    });
    (!is_granted).then(|| doubt(format!("a ReferenceGrant in {there}, which the input does not hold")))
}

/// Returns the guard that the input puts in front of a route that does not exist yet.
pub fn guard_of(reader: &EntranceReader, route: &Item, class_name: Option<&str>) -> Guard {
    let (route, mut guards) = (Object::from(route.resource()), Vec::new());
    for_each_backend(reader, &route, &route.read::<Route>(), class_name, |route_rule, _| {
        guards.extend(route_rule.backend.map(|_| route_rule.guard()));
    });
    if guards.is_empty() { Guard::open() } else { Guard::any(guards) }
}
