//! The platform as data: what stands in the cluster before any of the manifests is applied.

use std::collections::{BTreeMap, BTreeSet};

use super::{Deployments, kubeflow};
use crate::config::{Account, ControllerName, EDITOR, Platform, Version};
use crate::istio::TrustDomains;
use crate::krm::Resource;
use crate::krm::annotations::{GENERATED_BY, INSTALLATION};
use crate::ray::{KUBEFLOW_KUBERAY, LATEST_KUBERAY};

#[derive(Clone, Debug)]
pub struct Installation {
    pub platform: Platform,
    /// Only raygate's output showed the platform.
    pub platform_inferred: bool,
    pub kubeflow: Option<Kubeflow>,
    /// The namespace whose policies hold for the whole mesh.
    pub root_namespace: String,
    pub trust: TrustDomains,
    /// The KubeRay operator's account.
    pub operator: Option<Account>,
    /// Its version, where that is known.
    pub kuberay: Option<Version>,
    /// Who serves an Ingress class, where its name does not say.
    ingress_classes: BTreeMap<String, Proxy<'static>>,
}

#[derive(Clone, Debug)]
pub struct Kubeflow {
    /// It carries every logged-in user, so a grant to it is a grant to all of them.
    pub gateway_account: Account,
    /// The owner of every profile, whatever the input says.
    pub owner: Option<String>,
    /// The waypoint that each profile has in the ambient mesh, with the profile's policy attached to it.
    pub waypoint: Option<String>,
    /// The same for single profiles, where only raygate's output for them says so.
    waypoints: BTreeMap<String, String>,

    /// The Gateways behind its login, as `namespace/name`, or by name alone if each profile has one.
    gateways: BTreeSet<String>,
}

/// What a route attaches to. Two routes can clash only under the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Parent<'a> {
    IngressClass(Option<&'a str>),
    /// By namespace and name.
    IstioGateway(Option<&'a str>, &'a str),
    /// The Gateway API's, by namespace and name.
    Gateway(Option<&'a str>, &'a str),
    /// A port of a node or of a load balancer.
    Address,
}

/// What takes a route's requests in, and so calls the pod.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Proxy<'a> {
    /// Kubeflow's own gateway.
    Kubeflow,
    Controller(ControllerName),
    /// Another gateway of Istio or the Gateway API, by namespace and name.
    Gateway(Option<&'a str>, &'a str),
    /// The caller's own connection arrives.
    None,
}

impl Installation {
    /// A stock installation of `platform`.
    pub fn new(platform: Platform) -> Self {
        let kubeflow = (platform == Platform::Kubeflow).then(|| Kubeflow {
            gateway_account: Account::kubeflow_gateway(),
            owner: None,
            waypoint: None,
            waypoints: BTreeMap::new(),

            gateways: [kubeflow::GATEWAY.into()].into(),
        });
        Self {
            platform,
            platform_inferred: false,
            root_namespace: "istio-system".into(),
            trust: TrustDomains::new(&[]),
            operator: kubeflow.is_some().then(Account::kubeflow_operator),
            kuberay: None,
            ingress_classes: BTreeMap::new(),
            kubeflow,
        }
    }

    /// What IngressClasses, Deployments and raygate's own output among `resources` show. `platform` wins over the output's.
    pub fn shown_by(resources: &[Resource], platform: Option<Platform>, read_notes: bool) -> Self {
        let generated = resources.iter().filter(|resource| resource.annotation(GENERATED_BY).is_some());
        let generated = generated.filter(|resource| resource.group() != "ray.io");
        let notes: BTreeSet<_> = (generated.filter(|_| read_notes))
            .map(|object| (object.namespace(), object.annotation(INSTALLATION).unwrap_or_default()))
            .collect();
        let platform_of = |note: &str| {
            let name = facts(note).find_map(|(key, value)| (key == "platform").then_some(value));
            name.and_then(|name| serde_json::from_value(name.into()).ok()).unwrap_or_default()
        };
        let platforms: BTreeSet<Platform> = notes.iter().map(|(_, note)| platform_of(note)).collect();
        let shown = platforms.first().copied().filter(|_| platforms.len() == 1);

        let mut installation = Self::new(platform.or(shown).unwrap_or_default());
        installation.platform_inferred = platform.is_none() && shown.is_some();
        for class in resources.iter().filter(|resource| resource.is("networking.k8s.io", "IngressClass")) {
            if let Some(controller) = class.value["spec"]["controller"].as_str().and_then(controller_of) {
                installation.add_ingress_class(class.name(), Proxy::Controller(controller));
            }
        }
        for (namespace, note) in notes {
            facts(note).for_each(|(key, value)| installation.learn(key, value, namespace));
        }
        // A note has what a RayAccess said, which wins over the Deployments.
        let (deployed, stock) = (Deployments::read(resources), Self::new(installation.platform));
        if read_notes && installation.operator == stock.operator {
            installation.operator = deployed.operator.or(stock.operator);
        }
        installation.kuberay = installation.kuberay.or(deployed.kuberay.filter(|_| read_notes));
        installation
    }

    /// A fact that cannot be read is left out, which makes no route count as guarded.
    fn learn(&mut self, key: &str, value: &str, namespace: Option<&str>) {
        match (key, value.split_once(':')) {
            ("operator", _) => self.operator = value.parse().ok(),
            ("kuberay", _) => self.kuberay = value.parse().ok(),
            ("waypoint", _) => match (&mut self.kubeflow, namespace) {
                (Some(kubeflow), Some(profile)) => drop(kubeflow.waypoints.insert(profile.into(), value.into())),
                (Some(kubeflow), None) => kubeflow.waypoint = Some(value.into()),
                (None, _) => {}
            },
            ("kubeflowGateway", _) => self.add_kubeflow_gateway(value),
            ("ingressClass", Some((class, "kubeflow"))) => self.add_ingress_class(class, Proxy::Kubeflow),
            ("ingressClass", Some((class, name))) => {
                let controller = ControllerName::of_class(name).unwrap_or(ControllerName::Generic);
                self.add_ingress_class(class, Proxy::Controller(controller));
            }
            _ => {}
        }
    }

    /// How it differs from stock Kubeflow, as the value of the annotation from which `shown_by` reads it again.
    pub fn note(&self) -> Option<String> {
        let stock = Self::new(self.platform);
        let platform = (self.platform != Platform::default()).then(|| format!("platform={}", self.platform));
        let operator = self.operator.iter().filter(|_| self.operator != stock.operator);
        let kuberay = self.kuberay.map(|Version(major, minor, patch)| format!("kuberay={major}.{minor}.{patch}"));
        let gateways = self.kubeflow.iter().flat_map(|kubeflow| &kubeflow.gateways);
        let gateways = gateways.filter(|name| *name != kubeflow::GATEWAY).map(|name| format!("kubeflowGateway={name}"));
        let classes = self.ingress_classes.iter();
        let classes = classes.filter(|(class, proxy)| stock.proxy(Parent::IngressClass(Some(class))) != **proxy);
        let classes = classes.map(|(class, proxy)| match proxy {
            Proxy::Controller(name) => format!("ingressClass={class}:{name}"),
            _ => format!("ingressClass={class}:kubeflow"),
        });
        let facts = platform.into_iter().chain(operator.map(|account| format!("operator={account}")));
        let waypoint = self.kubeflow_waypoint(None).map(|name| format!("waypoint={name}"));
        let facts: Vec<_> = facts.chain(kuberay).chain(waypoint).chain(gateways).chain(classes).collect();
        (!facts.is_empty()).then(|| facts.join(","))
    }

    /// Takes over all that `other` says beyond its platform's defaults.
    pub fn merge(&mut self, other: &Self) {
        facts(&other.note().unwrap_or_default()).for_each(|(key, value)| self.learn(key, value, None));
    }

    pub fn add_kubeflow_gateway(&mut self, name: &str) {
        if let Some(kubeflow) = &mut self.kubeflow {
            kubeflow.gateways.insert(name.into());
        }
    }

    pub fn add_ingress_class(&mut self, class: &str, proxy: Proxy<'static>) {
        if proxy != Proxy::Kubeflow || self.kubeflow.is_some() {
            self.ingress_classes.insert(class.into(), proxy);
        }
    }

    pub fn has_mesh(&self) -> bool {
        self.platform != Platform::None
    }

    /// The account of Kubeflow's gateway, if there is one.
    pub fn login_gateway(&self) -> Option<&Account> {
        self.kubeflow.as_ref().map(|kubeflow| &kubeflow.gateway_account)
    }

    pub fn kubeflow_waypoint(&self, profile: Option<&str>) -> Option<&str> {
        let kubeflow = self.kubeflow.as_ref()?;
        kubeflow.waypoint.as_ref().or_else(|| kubeflow.waypoints.get(profile?)).map(String::as_str)
    }

    /// The account that the platform gives a namespace's own users.
    pub fn profile_account(&self) -> Option<&'static str> {
        self.kubeflow.as_ref().map(|_| EDITOR)
    }

    /// KubeRay's version or, where that is not known, the one that the platform ships.
    pub fn assumed_kuberay(&self) -> Version {
        self.kuberay.unwrap_or(if self.kubeflow.is_some() { KUBEFLOW_KUBERAY } else { LATEST_KUBERAY })
    }

    pub fn proxy<'a>(&self, parent: Parent<'a>) -> Proxy<'a> {
        match parent {
            Parent::Address => Proxy::None,
            Parent::IngressClass(class) => {
                let by_name = || match class.and_then(ControllerName::of_class) {
                    Some(ControllerName::Istio) if self.kubeflow.is_some() => Proxy::Kubeflow,
                    known => Proxy::Controller(known.unwrap_or(ControllerName::Generic)),
                };
                class.and_then(|class| self.ingress_classes.get(class)).copied().unwrap_or_else(by_name)
            }
            Parent::IstioGateway(namespace, name) | Parent::Gateway(namespace, name) => {
                let qualified = format!("{}/{name}", namespace.unwrap_or_default());
                let mut gateways = self.kubeflow.iter().flat_map(|kubeflow| &kubeflow.gateways);
                if gateways.any(|known| *known == qualified || known == name) {
                    Proxy::Kubeflow
                } else {
                    Proxy::Gateway(namespace, name)
                }
            }
        }
    }
}

fn facts(note: &str) -> impl Iterator<Item = (&str, &str)> {
    note.split(',').filter_map(|fact| fact.split_once('='))
}

/// By an IngressClass's `spec.controller`. Istio's is left out: which gateway serves it is not written there.
fn controller_of(name: &str) -> Option<ControllerName> {
    match name {
        "k8s.io/ingress-nginx" => Some(ControllerName::Nginx),
        "traefik.io/ingress-controller" => Some(ControllerName::Traefik),
        "ingress.k8s.aws/alb" => Some(ControllerName::Alb),
        _ => None,
    }
}

impl Parent<'_> {
    pub fn without_namespace(self) -> Self {
        match self {
            Self::IstioGateway(_, name) => Self::IstioGateway(None, name),
            Self::Gateway(_, name) => Self::Gateway(None, name),
            other => other,
        }
    }
}

impl Proxy<'_> {
    /// The account that it usually has, if it runs in the cluster.
    pub fn account(self) -> Option<Account> {
        match self {
            // Kubeflow keeps Istio's default gateway.
            Self::Kubeflow | Self::Controller(ControllerName::Istio) => Some(Account::kubeflow_gateway()),
            Self::Controller(ControllerName::Nginx) => Some(Account::new("ingress-nginx", "ingress-nginx")),
            Self::Controller(ControllerName::Traefik) => Some(Account::new("traefik", "traefik")),
            Self::Gateway(namespace, name) => Some(Account::new(namespace?, &format!("{name}-istio"))),
            Self::Controller(_) | Self::None => None,
        }
    }
}
