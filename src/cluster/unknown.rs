//! Finds the objects that select pods and that raygate cannot read in full. Any of them may change who gets in.

use itertools::chain;

use super::envoy_filters::{self, GATEWAY, INBOUND};
use super::network::Match;
use super::{Index, Inventory};
use crate::config::Selector;
use crate::json::Text;
use crate::k8s::envoy_filter::EnvoyFilter;
use crate::k8s::istio::{ServiceEntry, Sidecar};
use crate::k8s::security::{self, PeerAuthentication};
use crate::k8s::{Object, Opaque, Scope};
use crate::krm::{Field, Labels, Place, Subject};

/// An object, or a field of one, that raygate cannot read and that may change who gets in.
#[derive(Clone)]
pub struct Unknown {
    pub place: Place,
    pub cause: Cause,
    pub effect: Effect,
    /// The unread content, by which two versions of the object are compared.
    pub content: Opaque,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// The object's kind has no reader.
    Kind,
    /// The kind's reader does not know this field, or what it does.
    Field,
    /// An AuthorizationPolicy has an unknown field, which is reported as an error of its own.
    Invalid,
    /// A route leads to the object's pods, which may pass requests on.
    Program,
    /// A Service has an annotation that a controller may act on.
    Annotation,
    /// The object is marked `local-config`. kustomize and kpt leave it out, and kubectl applies it.
    Local,
}

/// What an unknown object may overrule.
#[derive(Clone, PartialEq)]
pub enum Effect {
    /// The object may overrule NetworkPolicies, and may also guard pods that have none.
    Network,
    /// The object may change whom a pod's sidecar admits, or for `Gateway` whom a gateway admits.
    Sidecar,
    Gateway,
    /// The object may overrule everything that guards the pods.
    Pods,
    /// The object may itself be a route, since it names this host, which leads to Ray.
    Route(Text),
}

impl Unknown {
    pub fn new(object: &Object, field: &Field, cause: Cause, effect: Effect) -> Self {
        let content = if field.to_string().starts_with("metadata") { object.field(field) } else { object.content() };
        let cause = if object.is_local() { Cause::Local } else { cause };
        Self { place: object.subject().field(field), cause, effect, content }
    }

    /// Returns the condition of a verdict, worded to follow "depends on".
    pub fn condition(&self) -> String {
        format!("{}, which raygate cannot read", self.place.subject)
    }
}

struct SelectingUnknown {
    unknown: Unknown,
    /// This is `None` if the object may apply in any namespace.
    namespace: Option<Text>,
    labels: Labels,
    scope: Scope,
}

pub struct Unknowns(Index<SelectingUnknown>);

impl Unknowns {
    pub(super) fn read(inventory: &Inventory) -> Self {
        let (objects, root, mut all) = (&inventory.objects, &*inventory.installation.root_namespace, Vec::new());
        let mut add = |object: &Object, scope: Scope, cause, effect| {
            // An overlay gives its namespace to every kind that kustomize does not know, and the API server drops it.
            let is_global = ["Cluster", "Global", "Admin"].iter().any(|word| object.kind().contains(word));
            let namespace = object
                .namespace()
                .or(inventory.namespace)
                .filter(|it| !is_global && (*it != root || object.kind() == "NetworkPolicy"));
            let unknown = Unknown::new(object, &scope.field, cause, effect);
            all.push(SelectingUnknown {
                unknown,
                namespace: namespace.map(Into::into),
                labels: scope.pods.exact(),
                scope,
            });
        };
        let selected = |field: &Field, labels: &Labels| Scope {
            field: field.clone(),
            pods: Selector::of(labels),
            namespaces: Selector::default(),
        };
        let object_of =
            |it: &Subject| objects.named(it.namespace.as_deref(), &it.name).find(|own| own.kind() == &*it.kind);

        let local = inventory.local.iter().filter(|it| it.kind().ends_with("Policy") || it.is("", "Service"));
        for object in objects.iter().filter(|it| it.is_foreign()).chain(local) {
            let effects: &[_] = match object.group() {
                _ if object.kind().contains("NetworkPolicy") => &[Effect::Network],
                "extensions.istio.io" => &[Effect::Sidecar, Effect::Gateway],
                _ => &[Effect::Pods],
            };
            for effect in effects {
                let takes_all = *effect != Effect::Pods || (object.is_local() && object.group() == security::GROUP);
                object.scopes(takes_all).into_iter().for_each(|scope| add(object, scope, Cause::Kind, effect.clone()));
            }
        }
        for filter in &inventory.envoy_filters().all {
            for (field, effect) in filter.unread.iter().zip([Effect::Sidecar, Effect::Gateway]) {
                if let Some((field, object)) =
                    field.as_ref().and_then(|field| Some((field, object_of(&filter.subject)?)))
                {
                    add(object, selected(field, &filter.selector), Cause::Field, effect);
                }
            }
        }
        let sidecars = objects.all::<Sidecar>().map(|it| (it.object, it.left_over(), it.selector()));
        let peers =
            objects.all::<PeerAuthentication>().map(|it| (it.object, it.left_over(), it.selector.match_labels.clone()));
        for (object, place, labels) in chain(sidecars, peers) {
            if let Some(place) = place {
                add(object, selected(&place.field, &labels), Cause::Field, Effect::Pods);
            }
        }
        for object in objects.of::<ServiceEntry>() {
            object.scopes(false).into_iter().for_each(|scope| add(object, scope, Cause::Field, Effect::Pods));
        }
        let of_mesh = inventory
            .policies()
            .authorization
            .all
            .iter()
            .filter_map(|it| Some((&it.subject, it.unknown.as_ref()?, &it.selector, Cause::Invalid)));
        let of_network = inventory
            .network_policies()
            .all()
            .filter_map(|it| Some((&it.place.subject, it.unknown.as_ref()?, &it.labels, Cause::Field)));
        for (subject, field, labels, cause) in chain(of_mesh, of_network) {
            if let Some(object) = object_of(subject) {
                add(object, selected(field, labels), cause, Effect::Pods);
            }
        }
        Self(Index::new(all, |it| (it.namespace.as_deref(), &it.labels)))
    }

    /// Returns the unknown objects that may select a pod with `labels`.
    pub fn selecting(&self, inventory: &Inventory, namespace: &str, labels: &Labels) -> Vec<&Unknown> {
        let fits = |SelectingUnknown { scope, .. }: &&SelectingUnknown| {
            scope.pods.selects(labels, true) == Some(true)
                && inventory.network_policies().match_namespace(&scope.namespaces, namespace) != Match::No
        };
        self.0.selecting(&[Some(namespace), None], labels).into_iter().filter(fits).map(|it| &it.unknown).collect()
    }
}

impl Inventory<'_> {
    /// Returns each policy on a gateway, a route or a Service that raygate cannot read, with the unread field.
    pub fn unread_attached(
        &self,
        kind: (&str, &str),
        namespace: Option<&str>,
        name: &str,
        labels: &Labels,
    ) -> Vec<(&Object<'_>, Field)> {
        let unread = |policy: &Object| match policy.typed::<EnvoyFilter>() {
            Some(filter) => {
                [GATEWAY, INBOUND, "WAYPOINT"].iter().find_map(|context| envoy_filters::unread(filter.read, context))
            }
            None => policy.is_foreign().then(Field::default),
        };
        let attached = self.objects.attached(kind, namespace, name, labels).into_iter();
        attached.filter_map(|it| Some((it.policy, unread(it.policy)?))).collect()
    }
}
