//! A `RouteRule` is one backend of one rule of a route under one Gateway. This file finds its login.

use std::rc::Rc;

use clap::ValueEnum;
use itertools::chain;

use super::implementations::Implementer;
use super::{ParentGateway, client_certificate};
use crate::cluster::Inventory;
use crate::config::Implementation;
use crate::gateways::read::ingress::is_harmless;
use crate::gateways::read::{EntranceReader, Path, Rewrite, unknown, unknown_in};
use crate::json::Text;
use crate::k8s::gateway_api::{BackendRef, Filter, GROUP, Listener, Reference, Rule};
use crate::k8s::traefik::Middleware;
use crate::k8s::{self, Attached, Object};
use crate::krm::{Field, Labels};
use crate::model::{Demand, Guard, Login};

/// The filters that the Gateway API defines and that refuse no caller.
const HARMLESS_FILTERS: [&str; 6] =
    ["RequestHeaderModifier", "ResponseHeaderModifier", "RequestRedirect", "URLRewrite", "RequestMirror", "CORS"];

#[derive(Clone, Copy)]
pub struct RouteRule<'r, 'w> {
    pub reader: &'w EntranceReader<'r>,
    pub route: &'w Object<'w>,
    pub namespace: Option<&'w str>,
    pub rule: &'w Rule,
    pub gateway: &'w ParentGateway<'w>,
    /// The entry of the route's `parentRefs` that leads to `gateway`.
    pub reference: &'w Reference,
    /// The listeners that accept the route. The list is empty if the Gateway is not in the input.
    pub listeners: &'w [&'w Listener],
    /// The reason why the Gateway does not accept the route, if it does not.
    pub refusal: Option<&'static str>,
    pub hosts: &'w Rc<[Text]>,
    pub paths: &'w Rc<[Path]>,
    pub backend: Option<&'w BackendRef>,
    pub is_mirror: bool,
}

impl<'r, 'w> RouteRule<'r, 'w> {
    pub fn inventory(&self) -> &'r Inventory<'r> {
        self.reader.inventory
    }

    pub fn is_http(&self) -> bool {
        ["HTTPRoute", "GRPCRoute"].contains(&self.route.kind())
    }

    /// Returns the policies attached to the route.
    pub fn on_route(&self) -> Vec<Attached<'r>> {
        self.inventory().objects.attached(
            (GROUP, self.route.kind()),
            self.namespace,
            self.route.name(),
            &self.route.labels(),
        )
    }

    /// Returns the policies attached to the Gateway. A policy without a namespace is applied in the route's namespace.
    pub fn on_gateway(&self) -> Vec<Attached<'r>> {
        let &ParentGateway { namespace, name, .. } = self.gateway;
        let mut attached =
            self.inventory().objects.attached((GROUP, "Gateway"), namespace, name, &self.gateway.labels());
        attached.retain(|it| it.policy.namespace().is_some() || namespace == self.namespace);
        attached
    }

    /// Returns the filters of the rule, and then the filters of the backend.
    pub fn filters(&self) -> impl Iterator<Item = &'w Filter> + use<'w> {
        self.rule.filters.iter().chain(self.backend.into_iter().flat_map(|it| &it.filters))
    }

    pub(super) fn rewrite(&self) -> Rewrite {
        let keeps_path = |it: &Reference| {
            let found = self.inventory().objects.get::<Middleware>(self.namespace, &it.name);
            it.kind_or("", "") == (k8s::traefik::GROUP, "Middleware") && found.is_some_and(|it| it.keeps_path())
        };
        let of_filter = |it: &Filter| match &it.url_rewrite.path {
            Some(path) if path.replace_prefix_match.as_ref().is_some_and(|to| *to == "/" || to.is_empty()) => {
                Rewrite::Strip
            }
            path => Rewrite::unknown_if(path.is_some() || !it.extension_ref.iter().all(keeps_path)),
        };
        self.filters().map(of_filter).max().unwrap_or(Rewrite::None)
    }

    /// Returns what the Gateway's implementation demands of a request, as far as raygate reads that implementation.
    pub(super) fn guard(&self) -> Guard {
        let of = |implementation| (Implementer::of(implementation).guard)(self);
        let of_vendor = match self.gateway.implementation {
            Some(known) => of(known),
            None if Implementation::value_variants().iter().all(|&it| of(it).login() == Login::None) => Guard::open(),
            None => {
                let reason =
                    format!("who serves the Gateway {}, which no GatewayClass of the input shows", self.gateway.name);
                let guards: Vec<_> = Implementation::value_variants().iter().map(|&it| of(it)).collect();
                Demand::Unread(reason, format!("{guards:?}")).into()
            }
        };
        if of_vendor.login() > Login::Unverified {
            of_vendor
        } else {
            Guard::all(chain([of_vendor], self.possible_logins()))
        }
    }

    /// Returns a guard for each thing that may be a login but cannot bypass one.
    fn possible_logins(&self) -> impl Iterator<Item = Guard> {
        let is_read = |filter: &&Filter| match filter.extension_ref.as_ref().map(|it| it.kind_or("", "")) {
            Some((k8s::traefik::GROUP, "Middleware")) => {
                self.gateway.implementation.is_none_or(|it| it == Implementation::Traefik)
                    && self.rule.filters.contains(filter)
            }
            Some((group, kind)) => !group.is_empty() && k8s::is_harmless(group, kind),
            None => HARMLESS_FILTERS.contains(&&*filter.r#type),
        };
        let filters = self.filters().filter(move |it| !is_read(it)).map(|it| {
            let name = it
                .extension_ref
                .as_ref()
                .map_or(it.r#type.to_string(), |it| format!("{} {}", it.kind_or("", "").1, it.name));
            Guard::from(Demand::Unread(format!("the filter {name}, which raygate cannot read"), format!("{it:?}")))
        });

        let asks = |it: &&Listener| it.tls.options.is_set() || it.tls.frontend_validation.is_set();
        let is_tls = |it: &&Listener| it.protocol == "HTTPS" || it.protocol == "TLS";
        let of_gateway = self.gateway.object.is_some_and(|it| it.tls.frontend.is_set());
        let has_certificate =
            !self.listeners.is_empty() && self.listeners.iter().all(|it| is_tls(it) && (of_gateway || asks(it)));

        // An implementation that raygate does not know may read a login from any annotation.
        let is_generic = self.gateway.implementation.is_none_or(|it| it == Implementation::Generic);
        let annotated =
            if is_generic { [Some(self.route), self.gateway.object.map(|it| it.object)] } else { [None; 2] };
        let annotations = annotated.into_iter().flatten().filter_map(|object| {
            let key = object
                .annotations()
                .keys()
                .find(|key| !is_harmless(key) && !key.contains("ingress.kubernetes.io/"))?
                .clone();
            Some(unknown(object, &Field::new("metadata.annotations").key(&key)))
        });
        let of_service = self.backend.into_iter().flat_map(|to| {
            self.inventory().unread_attached(
                ("", "Service"),
                to.namespace.as_deref().or(self.namespace),
                &to.name,
                &Labels::new(),
            )
        });
        let of_service = of_service.map(|(object, field)| unknown(object, &field));
        chain!(filters, has_certificate.then(client_certificate), annotations, of_service, self.gateway.doubt())
    }

    /// Returns a guard for the first thing that raygate cannot read and that may bypass a login as well as be one.
    pub(super) fn unknown(&self) -> Option<Guard> {
        let (inventory, gateway) = (self.inventory(), self.gateway);
        let targets = [
            Some(((GROUP, self.route.kind()), self.namespace, self.route.name(), self.route.labels())),
            Some(((GROUP, "Gateway"), gateway.namespace, gateway.name, gateway.labels())),
            gateway.class_name.map(|name| ((GROUP, "GatewayClass"), None, name, Labels::new())),
        ];
        let mut attached = targets
            .into_iter()
            .flatten()
            .flat_map(|(kind, there, name, labels)| inventory.unread_attached(kind, there, name, &labels));
        let own = chain!(
            gateway.object.and_then(unknown_in),
            gateway.class.and_then(unknown_in),
            gateway.set.and_then(unknown_in)
        );
        let of_vendor = || (Implementer::of(gateway.implementation?).unknown)(self);
        own.chain(attached.next().map(|(object, field)| unknown(object, &field))).next().or_else(of_vendor)
    }
}
