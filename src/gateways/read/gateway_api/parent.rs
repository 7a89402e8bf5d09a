//! Resolves the Gateway that a route names: which implementation serves it, and which listeners accept the route.

use clap::ValueEnum;
use itertools::{Itertools, chain};

use super::implementations::Implementer;
use crate::cluster::network::Match;
use crate::cluster::{AssumptionKey, Inventory};
use crate::config::{Account, Implementation, Principal, Selector, text_matches};
use crate::k8s::gateway_api::{GROUP, Gateway, GatewayClass, Listener, ListenerSet, Reference, Route};
use crate::k8s::{Kind, Object, Typed, may_share};
use crate::krm::Labels;
use crate::model::{Caller, Demand, Guard};

/// The pods that are made for a Gateway carry the Gateway's name in this label.
pub const GATEWAY_NAME: &str = "gateway.networking.k8s.io/gateway-name";

/// Returns the labels that istiod gives the pods of the Gateway of this name.
pub fn named_pods(name: &str) -> Labels {
    Labels::of([
        (GATEWAY_NAME, name),
        ("istio.io/gateway-name", name),
        ("gateway.istio.io/managed", "istio.io-gateway-controller"),
    ])
}

#[derive(Clone, Copy)]
pub struct ParentGateway<'g> {
    pub namespace: Option<&'g str>,
    pub name: &'g str,
    /// The namespace of the route that names the Gateway.
    pub here: Option<&'g str>,
    /// `object`, `class` and `set` are set if the input holds them. A route may name a ListenerSet, which names the
    /// Gateway.
    pub object: Option<Typed<'g, Gateway>>,
    pub class: Option<Typed<'g, GatewayClass>>,
    pub set: Option<Typed<'g, ListenerSet>>,
    pub class_name: Option<&'g str>,
    /// This is `None` if neither the input nor a RayAccess shows the implementation.
    pub implementation: Option<Implementation>,
    /// The kind of the route's parent, if the input does not lead from that parent to a Gateway.
    pub other_kind: Option<&'g str>,
}

impl<'g> ParentGateway<'g> {
    /// Resolves `reference` for a route in the namespace `here`. `class_name` is assumed if the input lacks the
    /// Gateway.
    pub fn of(
        inventory: &'g Inventory<'g>,
        here: Option<&'g str>,
        reference: &'g Reference,
        class_name: Option<&'g str>,
    ) -> Self {
        let (namespace, (group, kind)) = (reference.namespace.as_deref(), reference.kind_or(GROUP, "Gateway"));
        let named = Self::new(inventory, here, (namespace, &reference.name), class_name);
        if (group, kind) == (GROUP, "Gateway") && !reference.name.is_empty() {
            return named;
        }
        let said = stated_value(inventory, AssumptionKey::Implementation, here, (namespace, &reference.name));
        let set = inventory
            .objects
            .find(group, kind, namespace.or(here), &reference.name)
            .and_then(Object::typed::<ListenerSet>);
        match set.map(Typed::spec).filter(|it| it.parent_ref.kind_or(GROUP, "Gateway") == (GROUP, "Gateway")) {
            Some(ListenerSet { parent_ref, .. }) => {
                let gateway = Self::new(
                    inventory,
                    here,
                    (parent_ref.namespace.as_deref().or(namespace), &parent_ref.name),
                    class_name,
                );
                Self { set, implementation: gateway.implementation.or(said), ..gateway }
            }
            None => Self {
                object: None,
                class: None,
                class_name: None,
                implementation: said,
                other_kind: Some(kind),
                ..named
            },
        }
    }

    pub fn new(
        inventory: &'g Inventory<'g>,
        here: Option<&'g str>,
        (namespace, name): (Option<&'g str>, &'g str),
        class_name: Option<&'g str>,
    ) -> Self {
        // A Gateway without a namespace is applied where the workloads are, so a reference to another namespace does
        // not mean it.
        let is_meant = |it: &Typed<Gateway>| match (it.object.namespace(), namespace.or(here)) {
            (None, Some(meant)) => inventory.namespace.or(here).is_none_or(|given| given == meant),
            (Some(own), None) => inventory.workloads.iter().any(|it| it.namespace.as_deref() == Some(own)),
            _ => true,
        };
        let object = inventory.objects.named(namespace.or(here), name).filter_map(Object::typed).find(is_meant);
        let class_name = object.and_then(|it| it.spec().gateway_class_name.as_deref()).or(class_name);
        let class = class_name.and_then(|name| inventory.objects.get::<GatewayClass>(None, name));
        let serves = |implementation: &Implementation| {
            let Implementer { controllers, classes, .. } = Implementer::of(*implementation);
            match class.and_then(|it| it.spec().controller_name.as_deref()) {
                Some(said) => controllers.iter().any(|own| text_matches(own, said)),
                None => classes.iter().any(|own| class_name.is_some_and(|it| text_matches(own, it))),
            }
        };
        // Istio makes further classes of its own, whose proxies do not enforce its policies.
        let is_other =
            class.is_some() || class_name.is_some_and(|it| it.contains("agentgateway") || it == "istio-remote");
        let shown = Implementation::value_variants()
            .iter()
            .copied()
            .find(serves)
            .or(is_other.then_some(Implementation::Generic));
        let implementation =
            shown.or_else(|| stated_value(inventory, AssumptionKey::Implementation, here, (namespace, name)));
        Self {
            namespace: namespace.or(here),
            name,
            here,
            object,
            class,
            set: None,
            class_name,
            implementation,
            other_kind: None,
        }
    }

    /// Returns a guard if the input does not show that the route has a Gateway at all.
    pub(super) fn doubt(&self) -> Option<Guard> {
        let reason = match self.other_kind? {
            _ if self.name.is_empty() => "the Gateway that takes it, which it does not name".into(),
            kind => format!("its parent, the {kind} {}, which the input does not lead to a Gateway", self.name),
        };
        Some(Demand::Unread(reason, String::new()).into())
    }

    /// Returns the identity with which the Gateway calls the backends, if it is known.
    pub fn caller(&self, inventory: &Inventory) -> Option<Caller> {
        if self.other_kind.is_some() {
            return None;
        }
        let usual = (Implementer::of(self.implementation?).caller)(self, inventory);
        let spellings = [self.namespace, if self.namespace == self.here { None } else { self.namespace }];
        let named = spellings
            .into_iter()
            .find_map(|it| stated_value(inventory, AssumptionKey::Proxies, self.here, (it, self.name)));
        match (named, usual) {
            (Some(account), Some(Caller::Gateway(_, pods))) => Some(Caller::Gateway(Principal::Account(account), pods)),
            (named, usual) => named.map(Caller::from).or(usual),
        }
    }

    /// Returns the caller for proxies that run as `account` in the Gateway's own namespace.
    pub fn own_pods(&self, account: &str) -> Caller {
        let named = self.namespace.map(|namespace| Principal::Account(Account::new(namespace, account)));
        Caller::Gateway(named.unwrap_or(Principal::OwnAccount(account.into())), Labels::of([(GATEWAY_NAME, self.name)]))
    }

    pub fn labels(&self) -> Labels {
        self.object.map(|it| it.object.labels()).unwrap_or_default()
    }

    /// Returns the labels that istiod gives the Gateway's pods.
    pub(super) fn pod_labels(&self) -> Labels {
        let mut labels = self.object.and_then(|it| it.infrastructure.labels.clone()).unwrap_or_else(|| self.labels());
        labels.extend(named_pods(self.name));
        labels
    }

    /// Whether istiod deploys no pods for the Gateway, and instead programs the Services that its `addresses` name.
    pub fn is_deployed_by_hand(&self) -> bool {
        let addresses = self.object.map_or(&[][..], |it| &it.spec().addresses);
        addresses.len() > 1 || addresses.iter().any(|it| it.r#type.as_ref().is_some_and(|kind| *kind != "IPAddress"))
    }

    /// Returns the Gateway's own listeners, and those of each ListenerSet of the input that names the Gateway.
    pub fn all_listeners(&self, inventory: &'g Inventory<'g>) -> impl Iterator<Item = &'g Listener> + use<'g> {
        let (namespace, name) = (self.namespace, self.name);
        let sets = inventory.objects.all::<ListenerSet>().filter(move |it| {
            it.parent_ref.name == name
                && may_share(it.parent_ref.namespace.as_deref().or(it.object.namespace()), namespace)
        });
        chain(self.object.into_iter().flat_map(|it| &it.spec().listeners), sets.flat_map(|it| &it.spec().listeners))
    }

    /// Returns the listeners that may accept `route` by this `reference`. The error says why none does.
    pub(super) fn accepting(
        &self,
        route: &Object,
        spec: &Route,
        reference: &Reference,
        inventory: &Inventory,
    ) -> Result<Vec<&'g Listener>, &'static str> {
        let here = route.namespace().or(inventory.namespace);
        let (all, home) = match self.set {
            Some(set) => (&set.spec().listeners[..], set.object.namespace()),
            None => (self.object.map_or(&[][..], |it| &it.spec().listeners), self.namespace),
        };
        if all.is_empty() {
            return Ok(Vec::new());
        }
        let is_named = |it: &Listener| {
            reference.section_name.as_ref().is_none_or(|name| *name == it.name)
                && reference.port.is_none_or(|port| port == it.port)
        };
        let takes_kind = |it: &Listener| {
            let (kinds, is_http) = (&it.allowed_routes.kinds, Route::KINDS[..2].contains(&route.kind()));
            // Each implementation may have protocols of its own.
            (is_http == it.is_http() || it.protocol.contains('/'))
                && (kinds.is_empty() || kinds.iter().any(|it| it.kind.as_deref() == Some(route.kind())))
        };
        let takes_namespace = |it: &Listener| {
            let allowed = &it.allowed_routes.namespaces;
            let selector = allowed.selector.clone().and_then(|it| Selector::read(it).ok());
            match (allowed.from.as_deref(), here.zip(selector)) {
                (Some("Selector"), Some((here, selector))) => {
                    inventory.network_policies().match_namespace(&selector, here) != Match::No
                }
                (Some("All" | "Selector"), _) => true,
                _ => may_share(here, home),
            }
        };
        let takes_host = |it: &Listener| {
            let covers = |wide: &str, host: &str| {
                wide == host || wide.strip_prefix('*').is_some_and(|rest| host.ends_with(rest))
            };
            let shares = |own| spec.hostnames.iter().any(|host| covers(own, host) || covers(host, own));
            spec.hostnames.is_empty() || it.hostname.as_deref().is_none_or(shares)
        };
        let steps = [
            (
                &is_named as &dyn Fn(&Listener) -> bool,
                "has no listener with this `sectionName` and `port`. Name one that it has",
            ),
            (&takes_kind, "has no listener for this kind of route. Add one"),
            (
                &takes_namespace,
                "takes no route from this namespace. Let its listener's `allowedRoutes.namespaces` include it",
            ),
            (&takes_host, "has no listener for this host. Choose a host within a listener's `hostname`"),
        ];
        let mut listeners = all.iter().collect_vec();
        for (takes, refusal) in steps {
            listeners.retain(|listener| takes(listener));
            if listeners.is_empty() {
                return Err(refusal);
            }
        }
        Ok(listeners)
    }
}

/// Returns the value that the installation's assumptions give under `key` for the parent of this namespace and name.
fn stated_value<T: std::str::FromStr>(
    inventory: &Inventory,
    key: AssumptionKey,
    here: Option<&str>,
    (namespace, name): (Option<&str>, &str),
) -> Option<T> {
    let own = chain(namespace, [name]).join("/") + ":";
    inventory.installation.of(here).all(key).find_map(|it| it.strip_prefix(&own)?.parse().ok())
}
