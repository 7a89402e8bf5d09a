//! The routes of the input, from outside the cluster to a Service. The audit judges them, and the plan looks among them
//! for clashes with its own.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use clap::ValueEnum;
use itertools::Itertools;

use super::Gateway;
use super::cluster_routes::NAME;
use crate::cluster::kubeflow::GROUPS_HEADER;
use crate::cluster::{AUTHORIZATION, Installation, Inventory, Key, Objects};
use crate::config::{Account, ControllerName, ServicePort};
use crate::json::Json;
use crate::krm::{Field, Labels, Place, Resource, each, find};
use crate::model::{Caller, Guard, Login};

/// A route with many hosts and many paths is shown by its first ones.
const MAX_URLS: usize = 100;

/// One backend of one rule of an Ingress, an HTTPRoute or the like, under one parent.
#[derive(Clone)]
pub struct RouteRule<'a> {
    pub resource: Resource<'a>,
    /// The backend's, or that of a rule without one.
    pub field: Field,
    pub parent: Parent<'a>,
    pub proxy: Proxy<'a>,
    /// The login that stands before the Service.
    pub login: Login,
    /// Who passes that login, where its gateway tells.
    pub guard: Option<Rc<Guard>>,
    /// Who calls the backend, for a Gateway whose implementation is known.
    pub caller: Option<Rc<Caller>>,
    /// Why its Gateway does not take it.
    pub refusal: Option<&'static str>,
    /// The rule writes a header by which Kubeflow's policies know the user.
    pub sets_user: bool,
    /// Known only where the object itself shows it, since a gateway's listeners are elsewhere.
    pub scheme: Option<&'static str>,
    /// The port that it listens on, where that is not the scheme's.
    pub port: Option<u16>,
    /// It takes each of `paths` on each of these. `*` is any host.
    pub hosts: Vec<&'a str>,
    /// The empty path takes what no other route does.
    pub paths: Vec<&'a str>,
    /// Nothing for a rule that answers by itself, such as a redirect.
    pub backend: Option<BackendRef<'a>>,
}

#[derive(Clone)]
pub struct BackendRef<'a> {
    pub service: &'a str,
    /// Where one is written.
    pub namespace: Option<&'a str>,
    /// Nothing stands for all that the Service has.
    pub port: Option<ServicePort>,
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

impl<'a> Parent<'a> {
    pub fn proxy(self, installation: &Installation) -> Proxy<'a> {
        match self {
            Self::Address => Proxy::None,
            Self::IngressClass(class) => {
                let said =
                    installation.all(Key::IngressClass).find_map(|it| it.strip_prefix(class?)?.strip_prefix(':'));
                let serves = |name: &&ControllerName| {
                    Gateway::of(**name).controller.zip(said).is_some_and(|(own, said)| said.contains(own))
                };
                let known = said
                    .or(class)
                    .and_then(ControllerName::of_class)
                    .or(ControllerName::value_variants().iter().find(serves).copied());
                match (said, known) {
                    (Some("kubeflow"), _) | (None, Some(ControllerName::Istio)) if installation.is_kubeflow() => {
                        Proxy::Kubeflow
                    }
                    _ => Proxy::Controller(known.unwrap_or(ControllerName::Generic)),
                }
            }
            Self::IstioGateway(namespace, name) | Self::Gateway(namespace, name) => {
                let is_this = |known: &str| {
                    known.split_once('/').map_or(known == name, |it| Some(it) == namespace.zip(Some(name)))
                };
                if installation.all(Key::KubeflowGateway).any(is_this) {
                    Proxy::Kubeflow
                } else {
                    Proxy::Gateway(namespace, name)
                }
            }
        }
    }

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
    pub fn account(self, installation: &Installation) -> Option<Account> {
        match self {
            // Kubeflow keeps Istio's default gateway.
            Self::Kubeflow | Self::Controller(ControllerName::Istio) => Some(installation.gateway.clone()),
            Self::Controller(name) => Gateway::of(name).account.map(|(namespace, name)| Account::new(namespace, name)),
            Self::Gateway(namespace, name) => Some(Account::new(namespace?, &format!("{name}-istio"))),
            Self::None => None,
        }
    }
}

impl<'a> RouteRule<'a> {
    /// For every host and path, with no backend and no login.
    pub(super) fn new(resource: Resource<'a>, field: Field, parent: Parent<'a>) -> Self {
        let (hosts, paths, proxy, login) = (vec!["*"], vec!["/"], Proxy::None, Login::None);
        Self {
            resource,
            field,
            parent,
            proxy,
            login,
            guard: None,
            caller: None,
            refusal: None,
            sets_user: false,
            scheme: None,
            port: None,
            hosts,
            paths,
            backend: None,
        }
    }

    pub fn place(&self) -> Place {
        self.resource.subject().field(&self.field)
    }

    pub fn urls(&self) -> Vec<String> {
        let scheme = self.scheme.map(|scheme| format!("{scheme}://")).unwrap_or_default();
        let url = |host: &str, path: &str| {
            let host = if host == "*" && self.proxy == Proxy::Kubeflow { "<kubeflow>" } else { host };
            if let Some(port) = self.port {
                return format!("{scheme}{host}:{port}");
            }
            let path = &*path.replace(&format!("{NAME}/.*"), "NAME/").replace(&format!("{NAME}(/.*)?"), "NAME/");
            let literal = ["(.*)", "(/|$)", "$", "*"].iter().fold(path, |path, end| path.trim_end_matches(end));
            format!("{scheme}{host}{}", if path.is_empty() { "/".into() } else { literal.replace("\\.", ".") })
        };
        let pairs = self.hosts.iter().flat_map(|host| self.paths.iter().map(move |path| (host, path)));
        pairs.take(MAX_URLS).map(|(host, path)| url(host, path)).collect()
    }
}

impl<'a> BackendRef<'a> {
    pub(super) fn new(namespace: Option<&'a str>, service: &'a str, port: &Json) -> Self {
        Self { service, namespace, port: port.parse().ok() }
    }
}

fn reader(resource: Resource) -> Option<&'static Gateway> {
    let is_own = |&(group, kind): &(&str, &str)| [resource.kind(), "*"].contains(&kind) && group == resource.group();
    Gateway::all().find(|gateway| gateway.kinds.iter().any(is_own))
}

pub fn is_read(resource: Resource) -> bool {
    reader(resource).is_some()
}

pub struct Routes<'a> {
    pub all: Vec<RouteRule<'a>>,
    /// Positions in `all`, by the Service in which they end.
    by_service: HashMap<(Option<&'a str>, &'a str), Vec<usize>>,
}

impl<'a> Routes<'a> {
    pub fn read(inventory: &Inventory<'a>) -> Self {
        let (objects, given) = (&inventory.objects, inventory.namespace);
        let mut all =
            objects.all.iter().filter_map(|&it| Some((reader(it)?.read)(it, inventory))).flatten().collect_vec();
        let mut by_service: HashMap<_, Vec<_>> = HashMap::new();
        for (position, route) in all.iter_mut().enumerate() {
            let installation = inventory.installation_of(route.resource);
            route.proxy = route.parent.proxy(installation);
            if route.proxy == Proxy::Kubeflow {
                let is_open = route.paths.iter().any(|path| installation.skips_login(path));
                // Manifests seldom hold Kubeflow's login, but a running cluster does.
                let is_missing = || {
                    !inventory.may_lack(AUTHORIZATION, &installation.gateway.namespace)
                        && !super::istio::may_have_login(route, inventory)
                };
                let login = if is_open {
                    Login::None
                } else if is_missing() {
                    Login::Unverified
                } else {
                    Login::Kubeflow
                };
                (route.login, route.guard, route.caller) = (login, None, None);
            } else if let Some(guard) = &route.guard {
                route.login = guard.login();
            } else if matches!(route.proxy, Proxy::Controller(ControllerName::Istio) | Proxy::Gateway(..))
                && route.backend.is_some()
            {
                route.login = Login::unverified_if(super::istio::may_have_login(route, inventory));
            }
            if let Some(BackendRef { namespace, service, .. }) = route.backend {
                by_service.entry(objects.behind_aliases(namespace.or(given), service)).or_default().push(position);
            }
        }
        Self { all, by_service }
    }

    /// The labels of the pods of each gateway that a route attaches to.
    pub fn gateway_pods(&self, objects: &Objects) -> Vec<Labels> {
        let parents: HashSet<_> = self.all.iter().map(|route| route.parent).collect();
        parents.into_iter().map(|parent| super::istio::pods(parent, objects)).collect()
    }

    /// The positions in `all` of those that end in a Service of this name, for pods in `namespace`.
    pub fn to(&self, namespace: &str, service: &str) -> Vec<usize> {
        // The keys outlive the arguments, so the map is read through a shorter-lived view of itself.
        let map: &HashMap<(Option<&str>, &str), _> = &self.by_service;
        let found = [Some(namespace), None].map(|namespace| map.get(&(namespace, service)));
        found.into_iter().flatten().flatten().copied().collect()
    }
}

/// Whether `rule` of `route` writes a header by which Kubeflow's policies know the user.
pub(super) fn sets_user(route: Resource, rule: &Json, inventory: &Inventory) -> bool {
    let own = [inventory.installation_of(route).user_header(), GROUPS_HEADER];
    let is_user = |name: &str| own.iter().any(|it| it.eq_ignore_ascii_case(name));
    let writes = |key: &str, headers: &Json| {
        let listed = each(headers).filter_map(|header| header["name"].as_str());
        ["set", "add"].contains(&key) && headers.entries().map(|(name, _)| name.as_str()).chain(listed).any(is_user)
    };
    find(rule, "", &writes).is_some()
}

/// The elements of the list under `key`, each with its field.
pub(super) fn below<'a>(value: &'a Json, at: &Field, key: &str) -> impl Iterator<Item = (&'a Json, Field)> + use<'a> {
    let at = at.key(key);
    each(&value[key]).enumerate().map(move |(index, element)| (element, at.index(index)))
}

/// `found`, or `default` alone if there is none.
pub(super) fn or_else<'a>(found: impl Iterator<Item = &'a str>, default: &'a str) -> Vec<&'a str> {
    let found: Vec<_> = found.collect();
    if found.is_empty() { vec![default] } else { found }
}
