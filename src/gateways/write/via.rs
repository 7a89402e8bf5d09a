//! Works out which gateway carries the routes of each section of a RayAccess, and who calls the pods for it.

use itertools::{Itertools, chain};

use super::{Gateway, gateway_api};
use crate::cluster::{Assumption, AssumptionKey, AssumptionSource, Installation};
use crate::config::{AuthMode, Config, ControllerName, HttpRoute, Implementation};
use crate::gateways::read::gateway_api::ParentGateway;
use crate::gateways::read::ingress::{Controller, IngressPath};
use crate::gateways::{Parent, Proxy};
use crate::k8s::Reference;
use crate::k8s::networking::IngressClass;
use crate::krm::Place;
use crate::model::{Caller, Input, Login, Route, Via};

impl Via {
    pub fn gateway(self, input: &Input) -> &'static Gateway {
        match self {
            Self::Ingress => Gateway::of(input.config.controller),
            Self::KubeflowGateway => &super::kubeflow::KUBEFLOW,
            Self::HttpRoute => Gateway::implementing(implementation(input)),
        }
    }

    /// Returns the gateway's name, for use in a sentence.
    pub fn name(self, input: &Input) -> String {
        if self == Self::Ingress {
            format!("the {} controller", input.config.controller)
        } else {
            self.gateway(input).name.into()
        }
    }

    /// Returns the login that `route` has apart from any that raygate writes. The error says what it lacks for one.
    pub fn evidence(self, route: &Route, input: &Input) -> Result<Login, &'static str> {
        match (self, input.config.controller) {
            (Self::HttpRoute, _) => gateway_api::evidence(route, input),
            // Only the user knows what the annotations of such a controller do.
            (_, ControllerName::Generic) if !route.annotations.is_empty() => Ok(Login::Unverified),
            (_, name) => (Controller::of(name).login)(&IngressPath::of(route), input.inventory)
                .map(|it| it.login())
                .map_err(|it| it.fix),
        }
    }

    /// If the input shows that another controller serves the class or the Gateway, returns the place and the message of
    /// a finding. That controller would ignore the login that raygate writes.
    pub fn other_controller(self, input: &Input) -> Option<(Place, String)> {
        let Input { config, inventory, .. } = input;
        if self == Self::HttpRoute {
            let references = references(config);
            let other =
                gateways(input, &references, None).find(|it| it.implementation != Some(implementation(input)))?;
            let shown = other
                .implementation
                .map_or("an implementation that the input does not show".into(), |it| format!("`{it}`"));
            let message = format!(
                "the Gateway {} is served by {shown}, which would ignore a login for {}. Name that here, with a RayAccess for each implementation",
                other.name,
                self.name(input)
            );
            return Some((config.at("httpRoute.implementation"), message));
        }
        let class = inventory.objects.get::<IngressClass>(None, config.class.as_deref()?)?;
        let (said, own) = (class.controller.as_deref()?, Controller::of(config.controller).name?);
        // Each further installation of ingress-nginx has a name of its own under `k8s.io/`.
        let is_own = said.contains(own) || (said.starts_with("k8s.io/") && config.controller == ControllerName::Nginx);
        let message = format!(
            "{} is served by {said}, which would ignore a login for {}. Set ingress.controller: generic, with that controller's own annotations",
            class.object.subject(),
            self.name(input)
        );
        (!is_own).then(|| (config.at("ingress.controller"), message))
    }

    /// Returns what the routes of a workload in `namespace` attach to. The list is empty if the RayAccess configures no
    /// routes of this kind.
    pub fn parents(self, config: &Config, namespace: Option<&str>) -> Vec<Parent> {
        match self {
            Self::Ingress if config.spec.ingress.enabled == Some(false) => Vec::new(),
            Self::Ingress => vec![Parent::ingress_class(config.class.as_deref())],
            Self::KubeflowGateway => {
                let gateway = config.kubeflow_gateway().split_once('/');
                Vec::from_iter(
                    gateway.map(|(namespace, name)| Parent::IstioGateway(Some(namespace.into()), name.into())),
                )
            }
            Self::HttpRoute => {
                let references = config.spec.http_route.iter().flat_map(|route| &route.parent_refs);
                references
                    .map(|parent| {
                        Parent::Gateway(
                            parent.namespace.as_deref().or(namespace).map(Into::into),
                            parent.name.as_str().into(),
                        )
                    })
                    .collect()
            }
        }
    }

    /// Whether routes of this kind pass through the gateway that has Kubeflow's login.
    pub fn is_kubeflows(self, config: &Config, installation: &Installation) -> bool {
        let (said, usual_class) =
            (self.source(config).0.is(&installation.gateway), config.class.as_deref() == Some("istio"));
        installation.is_kubeflow()
            && match self {
                // If `httpRoute` has no `source` of its own, `ingress.source` describes the HTTPRoute's gateway.
                Self::Ingress => {
                    config.controller == ControllerName::Istio
                        && ((usual_class && config.spec.http_route.as_ref().is_some_and(|it| it.source.is_none()))
                            || said.unwrap_or(usual_class))
                }
                Self::KubeflowGateway => true,
                Self::HttpRoute => said.unwrap_or(self.auth(config).0.mode == Some(AuthMode::Kubeflow)),
            }
    }

    /// Returns who calls the pods in `namespace`: the callers that `source` names, or else the gateway's usual
    /// identity. Kubeflow's gateway is never assumed as the usual identity.
    pub fn callers(self, input: &Input, namespace: Option<&str>) -> Vec<Caller> {
        let Input { config, installation, inventory, .. } = input;
        let source = self.source(config).0;
        let by_address = (!source.ip_blocks.is_empty()).then(|| Caller::Addresses(source.ip_blocks.clone()));
        // If an Ingress is enabled too, `ingress.source` may describe only that Ingress's controller.
        let is_shared = config.spec.ingress.enabled != Some(false)
            && config.spec.http_route.as_ref().is_some_and(|it| it.source.is_none());
        let usual = match self {
            Self::HttpRoute if config.obeys_workloads() && (is_shared || !source.names_anyone()) => {
                let of_each: Option<Vec<_>> =
                    gateways(input, &references(config), namespace).map(|it| it.caller(inventory)).collect();
                of_each.unwrap_or_default()
            }
            Self::Ingress if !source.names_anyone() => {
                Vec::from_iter(Proxy::Controller(config.controller).account(installation).map(Caller::from))
            }
            _ => Vec::new(),
        };
        let is_other = |it: &Caller| {
            it.principal().zip(installation.login_gateway()).is_none_or(|(it, gateway)| !it.covers(gateway, namespace))
        };
        chain!(source.account().map(Caller::from), by_address, usual.into_iter().filter(is_other)).unique().collect()
    }
}

/// Returns the `parentRefs` of `httpRoute`, as they will appear in a route.
fn references(config: &Config) -> Vec<Reference> {
    let parents = config.spec.http_route.iter().flat_map(|route| &route.parent_refs);
    let reference = |it: &crate::config::ParentRef| Reference {
        group: it.group.as_deref().map(Into::into),
        kind: it.kind.as_deref().map(Into::into),
        namespace: it.namespace.as_deref().map(Into::into),
        name: it.name.as_str().into(),
        ..Reference::default()
    };
    parents.map(reference).collect()
}

/// Returns the Gateways that `references` name from a route in `namespace`.
fn gateways<'g>(
    input: &Input<'g>,
    references: &'g [Reference],
    namespace: Option<&'g str>,
) -> impl Iterator<Item = ParentGateway<'g>> + use<'g> {
    let inventory = input.inventory;
    references.iter().map(move |it| ParentGateway::of(inventory, namespace, it, None))
}

fn implementation(input: &Input) -> Implementation {
    let said = input.config.spec.http_route.as_ref().and_then(|route| route.implementation);
    let shown = || gateways(input, &references(input.config), None).find_map(|it| it.implementation);
    said.or_else(|| input.config.obeys_workloads().then(shown)?).unwrap_or_default()
}

/// Returns the assumptions that say who serves the classes and Gateways in `config`, where `installation` alone would
/// suggest something else.
pub fn assumptions(config: &Config, installation: &Installation) -> Vec<Assumption> {
    let (said, mut found) = (AssumptionSource::RayAccess(config.name.clone()), Vec::new());
    for via in Via::ALL {
        let is_kubeflows = via.is_kubeflows(config, installation);
        found.extend(via.parents(config, None).into_iter().filter_map(|parent| {
            match &parent {
                Parent::IngressClass(Some(class)) => {
                    let proxy = if is_kubeflows { Proxy::Kubeflow } else { Proxy::Controller(config.controller) };
                    let name = if is_kubeflows { "kubeflow".into() } else { config.controller.to_string() };
                    (parent.proxy(installation) != proxy)
                        .then(|| said.says(AssumptionKey::IngressClass, format!("{class}:{name}")))
                }
                Parent::IstioGateway(namespace, name) | Parent::Gateway(namespace, name) => (is_kubeflows
                    && parent.proxy(installation) != Proxy::Kubeflow)
                    .then(|| said.says(AssumptionKey::KubeflowGateway, chain(namespace, [name]).join("/"))),
                _ => None,
            }
        }));
    }
    if let Some(HttpRoute { parent_refs, implementation, source, .. }) = &config.spec.http_route {
        let account = source.clone().unwrap_or_default().account();
        for name in parent_refs.iter().map(|it| chain(it.namespace.as_deref(), [&*it.name]).join("/")) {
            found.extend(implementation.map(|it| said.says(AssumptionKey::Implementation, format!("{name}:{it}"))));
            found.extend(account.as_ref().map(|it| said.says(AssumptionKey::Proxies, format!("{name}:{it}"))));
        }
    }
    found
}
