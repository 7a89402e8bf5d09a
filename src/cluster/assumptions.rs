//! What raygate takes to be true of the installation. Each assumption has a source and a scope.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::{FALLBACK_NAMESPACE, kubeflow};
use crate::config::{LOCAL_DOMAIN, Platform};
use crate::krm::Resource;
use crate::krm::annotations::{GENERATED_BY, INSTALLATION};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display, strum::EnumString)]
#[strum(serialize_all = "camelCase")]
pub enum Key {
    Platform,
    Operator,
    Kuberay,
    Waypoint,
    /// A Gateway behind Kubeflow's login, as `NAMESPACE/NAME`, or by name alone if each profile has one.
    KubeflowGateway,
    /// `CLASS:CONTROLLER`, where the name of the class does not say who serves it.
    IngressClass,
    /// `NAMESPACE/GATEWAY:IMPLEMENTATION`, where a RayAccess names that.
    Implementation,
    /// `NAMESPACE/GATEWAY:NAMESPACE/ACCOUNT`, where a RayAccess names the account of a Gateway's proxies.
    Proxies,
    /// The namespace of Envoy Gateway's proxies, or `GatewayNamespace` if they run beside their Gateway.
    EnvoyGateway,
    RootNamespace,
    /// The mesh's own and then its aliases, with spaces between.
    TrustDomain,
    GatewayAccount,
    UserHeader,
    UserPrefix,
    /// Where Kubeflow's gateway asks for no login, with spaces between.
    LoginOpenPaths,
    /// From here on, a note leaves them out, since no verdict of the audit rests on what `render` knew of them.
    Istio,
    SessionCookie,
    /// Whose tokens Kubeflow's users have, where its keys are, and the claim that lists a user's groups.
    Issuer,
    JwksUri,
    GroupsClaim,
    /// The hosts that the mesh-wide Sidecar shows to every pod.
    Sidecar,
    Owner,
}

/// The strongest first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
pub enum Source {
    #[display("the audit's settings")]
    Flag,
    #[display("RayAccess {_0}")]
    RayAccess(String),
    /// An object of the input, by kind and name.
    Object(String),
    #[display("raygate's own note")]
    Note,
    #[display("default")]
    Stock,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Assumption {
    pub key: Key,
    pub source: Source,
    pub value: String,
}

const STOCK: [(Key, &str); 3] =
    [(Key::RootNamespace, "istio-system"), (Key::TrustDomain, LOCAL_DOMAIN), (Key::Istio, "1.25.0")];
const STOCK_KUBEFLOW: [(Key, &str); 7] = [
    (Key::Operator, "kubeflow/kuberay-operator"),
    (Key::KubeflowGateway, kubeflow::GATEWAY),
    (Key::GatewayAccount, "istio-system/istio-ingressgateway-service-account"),
    (Key::UserHeader, "kubeflow-userid"),
    (Key::UserPrefix, ""),
    (Key::LoginOpenPaths, "/dex/* /oauth2/*"),
    (Key::SessionCookie, "oauth2_proxy_kubeflow"),
];

impl Source {
    pub fn says(&self, key: Key, value: impl std::fmt::Display) -> Assumption {
        Assumption { key, source: self.clone(), value: value.to_string() }
    }

    /// An assumption for each value that is there.
    pub fn says_all<'v>(&self, values: impl IntoIterator<Item = (Key, Option<&'v str>)>) -> Vec<Assumption> {
        values.into_iter().filter_map(|(key, value)| Some(self.says(key, value?))).collect()
    }
}

impl Assumption {
    pub(super) fn stock(platform: Platform) -> impl Iterator<Item = Self> {
        let of_mesh = STOCK.into_iter().take(if platform == Platform::None { 0 } else { STOCK.len() });
        let of_kubeflow =
            STOCK_KUBEFLOW.into_iter().take(if platform == Platform::Kubeflow { STOCK_KUBEFLOW.len() } else { 0 });
        of_mesh.chain(of_kubeflow).map(|(key, value)| Source::Stock.says(key, value))
    }

    /// What a platform that lacks the setting works with.
    pub(super) fn fallback(key: Key) -> &'static str {
        STOCK.iter().chain(&STOCK_KUBEFLOW).find(|it| it.0 == key).map_or("", |it| it.1)
    }

    /// Of the assumptions about one subject, the strongest holds.
    pub(super) fn subject(&self) -> (Key, String) {
        let part = match self.key {
            Key::KubeflowGateway => &self.value,
            Key::IngressClass | Key::Implementation | Key::Proxies => self.value.split(':').next().unwrap_or_default(),
            _ => "",
        };
        (self.key, part.into())
    }

    /// Whether `render` leaves it in its note, by which the audit knows it again. An IngressClass speaks for itself.
    pub(super) fn is_noted(&self) -> bool {
        let is_class = self.key == Key::IngressClass && matches!(self.source, Source::Object(_));
        self.key < Key::Istio && !is_class && !self.value.is_empty()
    }
}

/// What raygate's output says of the installation that it was made for, by the namespace that it is in.
#[derive(Default)]
pub struct Notes<'a>(pub(super) BTreeMap<&'a str, BTreeSet<&'a str>>);

impl<'a> Notes<'a> {
    /// `given` is the namespace of objects that name none.
    pub fn read(resources: &[Resource<'a>], given: Option<&'a str>) -> Self {
        let mut notes = Self::default();
        for object in resources.iter().filter(|it| it.annotation(GENERATED_BY).is_some() && it.group() != "ray.io") {
            // An admission policy belongs to no namespace, and holds the clusters of one.
            if object.group() != "admissionregistration.k8s.io" {
                let namespace = object.namespace().or(given).unwrap_or(FALLBACK_NAMESPACE);
                notes.0.entry(namespace).or_default().insert(object.annotation(INSTALLATION).unwrap_or_default());
            }
        }
        notes
    }

    pub(super) fn parse(note: &str) -> impl Iterator<Item = Assumption> {
        let pairs = note.split(',').filter_map(|pair| pair.split_once('='));
        pairs.filter_map(|(key, value)| Some(Source::Note.says(key.parse().ok()?, value)))
    }

    /// What holds for the whole mesh, as far as all notes agree on it.
    pub fn of_mesh(&self) -> Vec<Assumption> {
        let agreed = |key| {
            let said = self.0.values().flatten().unique().map(|note| Self::parse(note).find(|it| it.key == key));
            let stock = (key == Key::Platform).then(|| Source::Note.says(key, Platform::default()));
            said.map(|it| it.or(stock.clone())).all_equal_value().ok()?
        };
        Self::OF_MESH.into_iter().filter_map(agreed).collect()
    }

    pub(super) const OF_MESH: [Key; 3] = [Key::Platform, Key::RootNamespace, Key::TrustDomain];
}
