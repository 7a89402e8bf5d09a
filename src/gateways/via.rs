//! What each section of a RayAccess that makes routes says of the gateway that carries them.

use itertools::{Itertools, chain};

use super::{Gateway, Parent, Proxy};
use crate::cluster::{Assumption, Installation, Key, Source};
use crate::config::{AuthMode, Config, ControllerName};
use crate::model::{Caller, Input, Via};

impl Via {
    pub fn gateway(self, config: &Config) -> &'static Gateway {
        match self {
            Self::Ingress => Gateway::of(config.controller),
            Self::KubeflowGateway => &super::kubeflow::KUBEFLOW,
            Self::HttpRoute => &super::gateway_api::GATEWAY_API,
        }
    }

    /// What the routes for a workload in `namespace` attach to; nothing if the configuration has none of this kind.
    pub fn parents<'c>(self, config: &'c Config, namespace: Option<&'c str>) -> Vec<Parent<'c>> {
        match self {
            Self::Ingress if config.spec.ingress.enabled == Some(false) => Vec::new(),
            Self::Ingress => vec![Parent::IngressClass(config.class.as_deref())],
            Self::KubeflowGateway => {
                let gateway = config.kubeflow_gateway().split_once('/');
                Vec::from_iter(gateway.map(|(namespace, name)| Parent::IstioGateway(Some(namespace), name)))
            }
            Self::HttpRoute => {
                let references = config.spec.http_route.iter().flat_map(|route| &route.parent_refs);
                references
                    .map(|parent| Parent::Gateway(parent.namespace.as_deref().or(namespace), &parent.name))
                    .collect()
            }
        }
    }

    /// Whether its routes pass the gateway behind Kubeflow's login.
    pub fn is_kubeflows(self, config: &Config, installation: &Installation) -> bool {
        let (said, usual_class) = (config.source_is(&installation.gateway), config.class.as_deref() == Some("istio"));
        installation.is_kubeflow()
            && match self {
                // Beside an HTTPRoute, `source` describes that route's gateway.
                Self::Ingress => {
                    config.controller == ControllerName::Istio
                        && ((usual_class && config.spec.http_route.is_some()) || said.unwrap_or(usual_class))
                }
                Self::KubeflowGateway => true,
                Self::HttpRoute => said.unwrap_or(config.spec.ingress.auth.mode == Some(AuthMode::Kubeflow)),
            }
    }

    /// Who calls the pods: whom `ingress.source` names, or else the account that the controller usually has. Kubeflow's
    /// gateway is never taken for that.
    pub fn callers(self, Input { config, installation, .. }: &Input) -> Vec<Caller> {
        let blocks = &config.spec.ingress.source.ip_blocks;
        let usual = (self == Self::Ingress && blocks.is_empty())
            .then(|| Proxy::Controller(config.controller).account(installation));
        let usual = usual.flatten().filter(|it| Some(it) != installation.login_gateway());
        let by_address = (!blocks.is_empty()).then(|| Caller::Addresses(blocks.clone()));
        chain(config.source.clone().or(usual).map(Caller::from), by_address).collect()
    }
}

/// Who serves the classes and Gateways that `config` routes through, where `installation` would take them for others.
pub fn assumptions(config: &Config, installation: &Installation) -> Vec<Assumption> {
    let (source, mut found) = (Source::RayAccess(config.name.clone()), Vec::new());
    for via in Via::ALL {
        let is_kubeflows = via.is_kubeflows(config, installation);
        found.extend(via.parents(config, None).into_iter().filter_map(|parent| {
            match parent {
                Parent::IngressClass(Some(class)) => {
                    let proxy = if is_kubeflows { Proxy::Kubeflow } else { Proxy::Controller(config.controller) };
                    let name = if is_kubeflows { "kubeflow".into() } else { config.controller.to_string() };
                    (parent.proxy(installation) != proxy)
                        .then(|| source.says(Key::IngressClass, format!("{class}:{name}")))
                }
                Parent::IstioGateway(namespace, name) | Parent::Gateway(namespace, name) => (is_kubeflows
                    && parent.proxy(installation) != Proxy::Kubeflow)
                    .then(|| source.says(Key::KubeflowGateway, chain(namespace, [name]).join("/"))),
                _ => None,
            }
        }));
    }
    found
}
