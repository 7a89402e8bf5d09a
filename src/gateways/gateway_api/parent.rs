//! The Gateway that a route names: who serves it, and which of its listeners take the route.

use clap::ValueEnum;
use itertools::{Itertools, chain};

use crate::cluster::network::Fit;
use crate::cluster::{Inventory, Key};
use crate::config::{Account, Implementation, Principal, Selector};
use crate::gateways::Gateway;
use crate::json::Json;
use crate::krm::{Labels, Resource, each};
use crate::model::Caller;

pub const GROUP: &str = "gateway.networking.k8s.io";
/// The pods that are made for a Gateway have its name as this label.
pub const GATEWAY_NAME: &str = "gateway.networking.k8s.io/gateway-name";

#[derive(Clone, Copy)]
pub struct ParentGateway<'a> {
    pub namespace: Option<&'a str>,
    pub name: &'a str,
    /// The namespace of the route that names it.
    pub here: Option<&'a str>,
    /// These two as far as the input holds them.
    pub object: Option<Resource<'a>>,
    pub class: Option<Resource<'a>>,
    pub class_name: Option<&'a str>,
    /// Nothing if neither the input nor a RayAccess shows it.
    pub implementation: Option<Implementation>,
}

impl<'a> ParentGateway<'a> {
    /// As a route in `here` names it. `class_name` counts where the input lacks the Gateway.
    pub fn new(
        inventory: &Inventory<'a>,
        here: Option<&'a str>,
        (namespace, name): (Option<&'a str>, &'a str),
        class_name: Option<&'a str>,
    ) -> Self {
        // A Gateway that names no namespace goes where the workloads go, and so is not one that is meant elsewhere.
        let is_meant = |it: &Resource| match (it.namespace(), namespace.or(here)) {
            (None, Some(meant)) => inventory.namespace.or(here).is_none_or(|given| given == meant),
            (Some(own), None) => inventory.workloads.iter().any(|it| it.namespace.as_deref() == Some(own)),
            _ => true,
        };
        let object = inventory.objects.find_all(GROUP, "Gateway", namespace.or(here), name).find(is_meant);
        let class_name = object.and_then(|it| it.value["spec"]["gatewayClassName"].as_str()).or(class_name);
        let class = class_name.and_then(|name| inventory.objects.find(GROUP, "GatewayClass", None, name));
        let serves = |implementation: &Implementation| {
            let Gateway { controller, classes, .. } = Gateway::implementing(*implementation);
            match class.and_then(|it| it.value["spec"]["controllerName"].as_str()) {
                Some(said) => controller.is_some_and(|own| said.starts_with(own)),
                None => classes.iter().any(|own| class_name.is_some_and(|it| crate::config::text_matches(own, it))),
            }
        };
        let shown =
            Implementation::value_variants().iter().copied().find(serves).or(class.map(|_| Implementation::Generic));
        let said = || {
            let own = chain(namespace, [name]).join("/") + ":";
            inventory.installation.of(here).all(Key::Implementation).find_map(|it| it.strip_prefix(&own)?.parse().ok())
        };
        Self {
            namespace: namespace.or(here),
            name,
            here,
            object,
            class,
            class_name,
            implementation: shown.or_else(said),
        }
    }

    /// Who calls the backends, if that is known.
    pub fn caller(&self, inventory: &Inventory) -> Option<Caller> {
        (Gateway::implementing(self.implementation?).caller)(self, inventory)
    }

    /// For pods in the Gateway's own namespace.
    pub fn own_pods(&self, account: &str) -> Caller {
        let named = self.namespace.map(|namespace| Principal::Account(Account::new(namespace, account)));
        Caller::Gateway(named.unwrap_or(Principal::OwnAccount(account.into())), Labels::of([(GATEWAY_NAME, self.name)]))
    }

    pub fn listeners(&self) -> impl Iterator<Item = &'a Json> + use<'a> {
        self.object.into_iter().flat_map(|it| each(&it.value["spec"]["listeners"]))
    }

    /// The listeners that may take `route` by this `reference` or, if the input shows that none does, why not.
    pub fn accepting(
        &self,
        route: Resource,
        reference: &Json,
        inventory: &Inventory,
    ) -> Result<Vec<&'a Json>, &'static str> {
        let here = route.namespace().or(inventory.namespace);
        let is_named = |it: &Json| {
            [("sectionName", "name"), ("port", "port")]
                .iter()
                .all(|(own, its)| reference[own].is_null() || reference[own] == it[its])
        };
        let takes_kind = |it: &Json| {
            let (protocol, kinds) = (it["protocol"].as_str().unwrap_or_default(), &it["allowedRoutes"]["kinds"]);
            let is_http = ["HTTPRoute", "GRPCRoute"].contains(&route.kind());
            is_http == protocol.starts_with("HTTP")
                && (kinds[0].is_null() || each(kinds).any(|it| it["kind"] == route.kind()))
        };
        let takes_namespace = |it: &Json| {
            let allowed = &it["allowedRoutes"]["namespaces"];
            let selector = allowed["selector"].parse().ok().and_then(|it| Selector::read(it).ok());
            match (allowed["from"].as_str(), here.zip(selector)) {
                (Some("Selector"), Some((here, selector))) => {
                    inventory.network_policies().namespace_fit(&selector, here) != Fit::No
                }
                (Some("All" | "Selector"), _) => true,
                _ => crate::cluster::may_share(here, self.namespace),
            }
        };
        let takes_host = |it: &Json| {
            let hosts = &route.value["spec"]["hostnames"];
            let covers = |wide: &str, host: &str| {
                wide == host || wide.strip_prefix('*').is_some_and(|rest| host.ends_with(rest))
            };
            let shares = |own| each(hosts).filter_map(Json::as_str).any(|host| covers(own, host) || covers(host, own));
            hosts[0].is_null() || it["hostname"].as_str().is_none_or(shares)
        };
        let steps = [
            (
                &is_named as &dyn Fn(&Json) -> bool,
                "has no listener with this `sectionName` and `port`. Name one that it has",
            ),
            (&takes_kind, "has no listener for this kind of route. Add one"),
            (
                &takes_namespace,
                "takes no route from this namespace. Let its listener's `allowedRoutes.namespaces` include it",
            ),
            (&takes_host, "has no listener for this host. Choose a host within a listener's `hostname`"),
        ];
        let mut listeners = self.listeners().collect_vec();
        for (takes, refusal) in steps.into_iter().filter(|_| self.listeners().next().is_some()) {
            listeners.retain(|listener| takes(listener));
            if listeners.is_empty() {
                return Err(refusal);
            }
        }
        Ok(listeners)
    }
}
