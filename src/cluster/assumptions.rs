//! Defines the facts that raygate assumes about the installation. Each has a source and a scope.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::{FALLBACK_NAMESPACE, kubeflow};
use crate::config::{LOCAL_DOMAIN, Platform};
use crate::krm::Resource;
use crate::krm::annotations::{GENERATED_BY, INSTALLATION};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display, strum::EnumString)]
#[strum(serialize_all = "camelCase")]
pub enum AssumptionKey {
    Platform,
    Operator,
    Kuberay,
    Waypoint,
    /// Names a Gateway behind Kubeflow's login, as `NAMESPACE/NAME`, or by name alone if each profile has one.
    KubeflowGateway,
    /// Holds `CLASS:CONTROLLER` for an IngressClass whose name does not identify its controller.
    IngressClass,
    /// Holds `NAMESPACE/GATEWAY:IMPLEMENTATION` if a RayAccess names a Gateway's implementation.
    Implementation,
    /// Holds `NAMESPACE/GATEWAY:NAMESPACE/ACCOUNT` if a RayAccess names the account of a Gateway's proxies.
    Proxies,
    /// Holds the namespace of Envoy Gateway's proxies, or `GatewayNamespace` if they run in their Gateway's.
    EnvoyGateway,
    RootNamespace,
    /// Lists the mesh's trust domain and then its aliases, separated by spaces.
    TrustDomain,
    GatewayAccount,
    UserHeader,
    UserPrefix,
    /// Lists the paths on which Kubeflow's gateway asks for no login, separated by spaces.
    LoginOpenPaths,
    /// The `installation` annotation omits this key and all later ones, since no verdict of the audit depends on what
    /// `render` knew of them.
    Istio,
    SessionCookie,
    /// This key and the next two describe the tokens of Kubeflow's users: the issuer, its keys and the groups claim.
    Issuer,
    JwksUri,
    GroupsClaim,
    /// Lists the hosts that the mesh-wide Sidecar makes visible to every pod.
    Sidecar,
    /// Names the user who is taken to own every profile.
    Owner,
}

/// Where an assumption comes from. An earlier variant overrides a later one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
pub enum AssumptionSource {
    #[display("the audit's settings")]
    Flag,
    #[display("RayAccess {_0}")]
    RayAccess(String),
    /// An object of the input, named here by kind and name, gave the assumption.
    Object(String),
    #[display("raygate's own note")]
    Note,
    #[display("default")]
    Stock,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Assumption {
    pub key: AssumptionKey,
    pub source: AssumptionSource,
    pub value: String,
}

const STOCK: [(AssumptionKey, &str); 3] = [
    (AssumptionKey::RootNamespace, "istio-system"),
    (AssumptionKey::TrustDomain, LOCAL_DOMAIN),
    (AssumptionKey::Istio, "1.25.0"),
];
const STOCK_KUBEFLOW: [(AssumptionKey, &str); 7] = [
    (AssumptionKey::Operator, "kubeflow/kuberay-operator"),
    (AssumptionKey::KubeflowGateway, kubeflow::GATEWAY),
    (AssumptionKey::GatewayAccount, "istio-system/istio-ingressgateway-service-account"),
    (AssumptionKey::UserHeader, "kubeflow-userid"),
    (AssumptionKey::UserPrefix, ""),
    (AssumptionKey::LoginOpenPaths, "/dex/* /oauth2/*"),
    (AssumptionKey::SessionCookie, "oauth2_proxy_kubeflow"),
];

impl AssumptionSource {
    pub fn says(&self, key: AssumptionKey, value: impl std::fmt::Display) -> Assumption {
        Assumption { key, source: self.clone(), value: value.to_string() }
    }

    /// Returns an assumption from this source for each value that is `Some`.
    pub fn says_all<'v>(&self, values: impl IntoIterator<Item = (AssumptionKey, Option<&'v str>)>) -> Vec<Assumption> {
        values.into_iter().filter_map(|(key, value)| Some(self.says(key, value?))).collect()
    }
}

impl Assumption {
    pub(super) fn stock(platform: Platform) -> impl Iterator<Item = Self> {
        let of_mesh = STOCK.into_iter().take(if platform == Platform::None { 0 } else { STOCK.len() });
        let of_kubeflow =
            STOCK_KUBEFLOW.into_iter().take(if platform == Platform::Kubeflow { STOCK_KUBEFLOW.len() } else { 0 });
        of_mesh.chain(of_kubeflow).map(|(key, value)| AssumptionSource::Stock.says(key, value))
    }

    /// Returns the stock value of `key`, for use on a platform that has no such setting.
    pub(super) fn fallback(key: AssumptionKey) -> &'static str {
        STOCK.iter().chain(&STOCK_KUBEFLOW).find(|it| it.0 == key).map_or("", |it| it.1)
    }

    /// Returns the key and, if it can have many values, which Gateway or class this one is for. Of several assumptions
    /// with one subject, the one from the strongest source holds.
    pub(super) fn subject(&self) -> (AssumptionKey, String) {
        let part = match self.key {
            AssumptionKey::KubeflowGateway => &self.value,
            AssumptionKey::IngressClass | AssumptionKey::Implementation | AssumptionKey::Proxies => {
                self.value.split(':').next().unwrap_or_default()
            }
            _ => "",
        };
        (self.key, part.into())
    }

    /// Whether `render` writes this assumption into the `installation` annotation for the audit. An assumption from an
    /// IngressClass is left out, since the audit can read that object.
    pub(super) fn is_noted(&self) -> bool {
        let is_class = self.key == AssumptionKey::IngressClass && matches!(self.source, AssumptionSource::Object(_));
        self.key < AssumptionKey::Istio && !is_class && !self.value.is_empty()
    }
}

/// The notes on raygate's output, by namespace. A note is the value of an `installation` annotation.
#[derive(Default)]
pub struct Notes<'a>(pub(super) BTreeMap<&'a str, BTreeSet<&'a str>>);

impl<'a> Notes<'a> {
    /// Collects the notes on raygate's generated objects. `given` is the namespace of objects that name none.
    pub fn read(resources: &[Resource<'a>], given: Option<&'a str>) -> Self {
        let mut notes = Self::default();
        for object in resources.iter().filter(|it| it.annotation(GENERATED_BY).is_some() && it.group() != "ray.io") {
            // An admission policy is cluster-scoped, so its note must not count for the default namespace.
            if object.group() != "admissionregistration.k8s.io" {
                let namespace = object.namespace().or(given).unwrap_or(FALLBACK_NAMESPACE);
                notes.0.entry(namespace).or_default().insert(object.annotation(INSTALLATION).unwrap_or_default());
            }
        }
        notes
    }

    pub(super) fn parse(note: &str) -> impl Iterator<Item = Assumption> {
        let pairs = note.split(',').filter_map(|pair| pair.split_once('='));
        pairs.filter_map(|(key, value)| Some(AssumptionSource::Note.says(key.parse().ok()?, value)))
    }

    /// Returns the mesh-wide assumptions on which all notes agree.
    pub fn of_mesh(&self) -> Vec<Assumption> {
        let agreed = |key| {
            let said = self.0.values().flatten().unique().map(|note| Self::parse(note).find(|it| it.key == key));
            let stock = (key == AssumptionKey::Platform).then(|| AssumptionSource::Note.says(key, Platform::default()));
            said.map(|it| it.or(stock.clone())).all_equal_value().ok()?
        };
        Self::OF_MESH.into_iter().filter_map(agreed).collect()
    }

    pub(super) const OF_MESH: [AssumptionKey; 3] =
        [AssumptionKey::Platform, AssumptionKey::RootNamespace, AssumptionKey::TrustDomain];
}
