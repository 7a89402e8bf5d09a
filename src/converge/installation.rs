//! Works out the installation from flags, from RayAccess objects and from the input.

use itertools::Itertools;

use crate::cluster::{Assumption, AssumptionKey, AssumptionSource, Component, Installation, Notes, Tenants, learn};
use crate::config::{Config, Spec, Version};
use crate::gateways;
use crate::krm::Resource;
use crate::model::Via;

/// The objects from which the installation is learned.
pub struct Manifests<'a> {
    pub resources: &'a [Resource<'a>],
    pub tenants: Tenants,
    /// Whether the objects are under review, and so must not set the assumptions by which they are judged.
    pub are_reviewed: bool,
}

/// Resolves the installation. `found` holds the assumptions from flags and from the live cluster.
pub fn installation(configs: &[Config], mut found: Vec<Assumption>, input: Manifests, notes: &Notes) -> Installation {
    let Manifests { resources, mut tenants, are_reviewed } = input;
    let obeys_input = configs.iter().all(Config::obeys_workloads);
    found.retain(|it| it.source == AssumptionSource::Flag || obeys_input);
    let platform = configs.iter().map(|config| config.spec.platform).all_equal_value().ok();
    for config @ Config { spec, .. } in configs {
        let (Spec { access, kubeflow, .. }, source) = (spec, AssumptionSource::RayAccess(config.name.clone()));
        let version = |text: &Option<String>| Some(text.as_ref()?.parse::<Version>().ok()?.to_string());
        let header = kubeflow.user_header.as_deref().map(str::to_ascii_lowercase);
        found.extend(platform.map(|it| source.says(AssumptionKey::Platform, it)));
        found.extend(source.says_all([
            (AssumptionKey::Operator, access.operator.as_deref()),
            (AssumptionKey::Kuberay, version(&spec.kuberay_version).as_deref()),
            (AssumptionKey::Istio, version(&access.istio_version).as_deref()),
            (AssumptionKey::Waypoint, if config.is_ambient() { spec.mesh.waypoint.as_deref() } else { None }),
            (AssumptionKey::GatewayAccount, kubeflow.gateway_account.as_deref()),
            (AssumptionKey::UserHeader, header.as_deref()),
            (AssumptionKey::UserPrefix, kubeflow.user_prefix.as_deref()),
            (AssumptionKey::SessionCookie, kubeflow.session_cookie.as_deref()),
            (AssumptionKey::Issuer, kubeflow.issuer.as_deref()),
            (AssumptionKey::JwksUri, kubeflow.jwks_uri.as_deref()),
            (AssumptionKey::GroupsClaim, kubeflow.groups_claim.as_deref()),
        ]));
        tenants.name_controllers(config);
    }
    for Assumption { key, value, .. } in &found {
        let part = match key {
            AssumptionKey::Operator => Component::Operator,
            AssumptionKey::GatewayAccount => Component::Login,
            AssumptionKey::RootNamespace => Component::Mesh,
            _ => continue,
        };
        tenants.trust_namespace(part, value.split('/').next().unwrap_or_default());
    }

    let (shown, mut conflicts) = learn(resources, &tenants, &found);
    // No field of a RayAccess tells the audit where Envoy Gateway's proxies run, so that always comes from the input.
    let is_taken_from_input = |key| (obeys_input && !are_reviewed) || key == AssumptionKey::EnvoyGateway;
    found.extend(shown.into_iter().filter(|it| is_taken_from_input(it.key)));
    // Which routes pass Kubeflow's login depends on the other assumptions.
    let so_far = Installation::new(&found, notes);
    found.extend(configs.iter().flat_map(|config| gateways::assumptions(config, &so_far)));

    let mut installation = Installation::new(&found, notes);
    let guesses_proxies =
        |config: &Config| config.spec.http_route.is_some() && !Via::HttpRoute.source(config).0.names_anyone();
    conflicts.retain(|conflict| match conflict.key {
        AssumptionKey::EnvoyGateway => configs.is_empty() || configs.iter().any(guesses_proxies),
        AssumptionKey::UserHeader | AssumptionKey::UserPrefix | AssumptionKey::GatewayAccount
            if !installation.is_kubeflow() =>
        {
            false
        }
        AssumptionKey::RootNamespace | AssumptionKey::TrustDomain | AssumptionKey::Sidecar
            if !installation.has_mesh() =>
        {
            false
        }
        key => is_taken_from_input(key),
    });
    (installation.tenants, installation.conflicts) = (tenants, conflicts);
    installation
}
