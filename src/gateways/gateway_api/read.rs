//! Reads a route, and asks the implementations which login stands before each of its backends.

use std::rc::Rc;

use clap::ValueEnum;
use itertools::{Itertools, chain};

use super::ParentGateway;
use crate::cluster::Inventory;
use crate::config::Implementation;
use crate::gateways::ingress::{annotations, suggests_login};
use crate::gateways::routes::{below, or_else, sets_user};
use crate::gateways::{BackendRef, Gateway, Parent, RouteRule};
use crate::json::Json;
use crate::krm::{Field, Item, Labels, Resource, each, labels};
use crate::model::{Guard, Login};

/// One backend of one rule of a route, through one Gateway.
pub struct Way<'a, 'w> {
    pub inventory: &'w Inventory<'a>,
    pub route: Resource<'a>,
    pub namespace: Option<&'a str>,
    pub rule: &'a Json,
    pub gateway: ParentGateway<'a>,
    /// The entry of `parentRefs`.
    pub reference: &'a Json,
    /// Those that take the route. None if the Gateway is not in the input.
    pub listeners: &'w [&'a Json],
    pub hosts: &'w [&'a str],
    pub paths: &'w [&'a str],
    pub backend: Option<&'w BackendRef<'a>>,
}

impl<'a> Way<'a, '_> {
    /// The policies that attach to the route, each with the reference by which it does.
    pub fn on_route(&self) -> Vec<(Resource<'a>, &'a Json)> {
        let own = labels(&self.route.value["metadata"]["labels"]);
        self.inventory.objects.attached(self.route.kind(), self.namespace, self.route.name(), &own)
    }

    /// The same for the Gateway. One that names no namespace is applied beside the route.
    pub fn on_gateway(&self) -> Vec<(Resource<'a>, &'a Json)> {
        let ParentGateway { namespace, name, object, .. } = self.gateway;
        let own = object.map_or_else(Labels::new, |it| labels(&it.value["metadata"]["labels"]));
        let mut attached = self.inventory.objects.attached("Gateway", namespace, name, &own);
        attached.retain(|(policy, _)| policy.namespace().is_some() || namespace == self.namespace);
        attached
    }

    pub fn filters(&self) -> impl Iterator<Item = &'a Json> + use<'a> {
        each(&self.rule["filters"])
    }

    /// A policy counts unless the input shows that another implementation serves the Gateway.
    fn guard(&self) -> Guard {
        let all = || Implementation::value_variants().iter().map(|&it| (it, Gateway::implementing(it)));
        let possible = all().filter(|(it, _)| self.gateway.implementation.is_none_or(|known| known == *it));
        let read = Guard::all(possible.map(|(_, gateway)| (gateway.guard)(self)));

        let is_unread = |group: &str, kind: &str| {
            let is_listed =
                |&(its_group, its_kind): &(&str, &str)| its_group == group && [kind, "*"].contains(&its_kind);
            !all().any(|(_, gateway)| gateway.policies.iter().any(is_listed))
        };
        let has_unread_filter = self.filters().any(|filter| {
            let [group, kind] = ["group", "kind"].map(|key| filter["extensionRef"][key].as_str().unwrap_or_default());
            filter["type"] == "ExternalAuth" || (filter["type"] == "ExtensionRef" && is_unread(group, kind))
        });
        let may_have_more = || {
            has_unread_filter
                || suggests_login(Parent::Gateway(None, ""), &annotations(self.route))
                || chain(self.on_route(), self.on_gateway()).any(|(policy, _)| is_unread(policy.group(), policy.kind()))
        };
        if read.login() == Login::None && may_have_more() { read.and(&Guard::of_kind(Login::Unverified)) } else { read }
    }
}

/// Calls `visit` with each way of `route`, the field of its backend, and why the Gateway refuses the route if it does.
/// `class_name` is that of a Gateway that the input lacks.
pub(super) fn ways<'a>(
    route: Resource<'a>,
    inventory: &Inventory<'a>,
    class_name: Option<&'a str>,
    mut visit: impl FnMut(&Way<'a, '_>, Field, Option<&'static str>),
) {
    let (spec, namespace) = (&route.value["spec"], route.namespace().or(inventory.namespace));
    // A route whose parent is a Service steers traffic within the mesh.
    let references = each(&spec["parentRefs"]).filter(|it| it["kind"] != "Service" && it["name"].is_string());
    for reference in references.chain(Some(&spec["parentRefs"][0]).filter(|first| first.is_null())) {
        let named = (reference["namespace"].as_str(), reference["name"].as_str().unwrap_or_default());
        let gateway = ParentGateway::new(inventory, namespace, named, class_name);
        let accepting = gateway.accepting(route, reference, inventory);
        let listeners = accepting.as_deref().unwrap_or_default();
        let of_listeners = listeners
            .iter()
            .map(|it| it["hostname"].as_str().unwrap_or("*"))
            .filter(|_| spec["hostnames"][0].is_null());
        let hosts = &or_else(each(&spec["hostnames"]).filter_map(Json::as_str).chain(of_listeners).unique(), "*");
        for (rule, at) in below(spec, &Field::new("spec"), "rules") {
            let paths = &or_else(each(&rule["matches"]).map(|one| one["path"]["value"].as_str().unwrap_or("/")), "/");
            for (backend, at) in backends(rule, at, route.namespace()) {
                let backend = backend.as_ref();
                let way =
                    Way { inventory, route, namespace, rule, gateway, reference, listeners, hosts, paths, backend };
                visit(&way, at, accepting.as_ref().err().copied());
            }
        }
    }
}

fn backends<'a>(rule: &'a Json, at: Field, here: Option<&'a str>) -> Vec<(Option<BackendRef<'a>>, Field)> {
    let backend = |reference: &'a Json| {
        let service =
            reference["name"].as_str().filter(|_| reference["kind"].as_str().is_none_or(|kind| kind == "Service"))?;
        Some(BackendRef::new(reference["namespace"].as_str().or(here), service, &reference["port"]))
    };
    let mut backends: Vec<_> = below(rule, &at, "backendRefs").map(|(to, at)| (backend(to), at)).collect();
    // A mirrored request runs its code too.
    let of_backends = below(rule, &at, "backendRefs").flat_map(|(to, at)| below(to, &at, "filters"));
    let mirrors =
        below(rule, &at, "filters").chain(of_backends).filter(|(filter, _)| filter["type"] == "RequestMirror");
    backends.extend(mirrors.map(|(filter, at)| (backend(&filter["requestMirror"]["backendRef"]), at)));
    backends.extend(backends.is_empty().then_some((None, at)));
    backends
}

pub(super) fn read<'a>(route: Resource<'a>, inventory: &Inventory<'a>) -> Vec<RouteRule<'a>> {
    let mut found = Vec::new();
    ways(route, inventory, None, |way, at, refusal| {
        let parent = Parent::Gateway(way.reference["namespace"].as_str().or(route.namespace()), way.gateway.name);
        found.push(RouteRule {
            guard: way.backend.map(|_| Rc::new(way.guard())),
            caller: way.gateway.caller(inventory).map(Rc::new),
            refusal,
            sets_user: sets_user(route, way.rule, inventory),
            hosts: way.hosts.into(),
            paths: way.paths.into(),
            backend: way.backend.cloned(),
            ..RouteRule::new(route, at, parent)
        });
    });
    found
}

/// What the input puts before a route that is yet to be made.
pub fn guard_of(route: Json, inventory: &Inventory, class_name: Option<&str>) -> Guard {
    let (item, mut guards) = (Item::new(route), Vec::new());
    ways(item.resource(), inventory, class_name, |way, _, _| guards.extend(way.backend.map(|_| way.guard())));
    if guards.is_empty() { Guard::open() } else { Guard::any(guards) }
}
