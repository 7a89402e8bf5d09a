//! An Entrance is one way into the cluster from outside.

use std::rc::Rc;

use clap::ValueEnum;
use regex_syntax::ast::Ast;
use regex_syntax::ast::parse::Parser;

use super::ingress::Controller;
use crate::cluster::{AssumptionKey, Installation};
use crate::config::{Account, ControllerName, ServicePort};
use crate::json::Text;
use crate::k8s::Object;
use crate::krm::{Field, Labels, Place};
use crate::model::{CLUSTER_NAME, Caller, Guard, Login, is_within};

/// The most URLs that are shown for a route with many hosts and paths.
const MAX_URLS: usize = 100;

/// One backend of one rule of a route under one parent, or a port that is published with no route.
#[derive(Clone)]
pub struct Entrance {
    /// The place of the backend, or of the rule if the rule has no backend.
    pub place: Place,
    pub claims_to_be_generated: bool,

    pub parent: Parent,
    pub proxy: Proxy,
    /// The reason why the Gateway does not accept the route, if it does not.
    pub refusal: Option<&'static str>,

    /// The scheme is known only where the route itself shows it, since a gateway's listeners are in another object.
    pub scheme: Option<&'static str>,
    /// The port that callers connect to, if it is not the scheme's default.
    pub port: Option<u16>,
    /// The Entrance takes each of `paths` on each of these hosts. `*` means any host.
    pub hosts: Rc<[Text]>,
    pub paths: Rc<[Path]>,

    pub backend: EntranceBackend,
    /// Whether the backend only gets a copy of each request, and its response is dropped.
    pub is_mirror: bool,
    pub rewrite: Rewrite,
    /// The headers that the route writes into each request, by their names in lower case.
    pub headers: Labels,
    /// The identity with which requests arrive at the pod, if it is known or there is a usual one.
    pub caller: Option<Rc<Caller>>,

    pub(super) guard: Rc<Guard>,
    /// This guard replaces `guard` if something that raygate cannot read may bypass the login or be a login, or if the
    /// route may carry no request.
    pub(super) doubt: Option<Rc<Guard>>,
}

/// What happens to a request's path on the way to the backend. Two rewrites in a row count as the greater one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rewrite {
    None,
    /// The part that the route matched is taken away.
    Strip,
    /// The backend may get any path.
    Unknown,
}

impl Rewrite {
    pub(super) fn unknown_if(may_rewrite: bool) -> Self {
        if may_rewrite { Self::Unknown } else { Self::None }
    }
}

#[derive(Clone)]
pub enum EntranceBackend {
    /// The rule answers by itself, as a redirect does.
    None,
    Service(BackendRef),
    /// A port of the pods of the workload at this position, through no Service of the input.
    Pods {
        workload: usize,
        port: u16,
    },
}

#[derive(Clone)]
pub struct BackendRef {
    pub service: Text,
    /// The Service's namespace, if the input gives one.
    pub namespace: Option<Text>,
    /// `None` means all ports of the Service.
    pub port: Option<ServicePort>,
}

#[derive(Clone)]
pub struct Path {
    /// The empty path takes the requests that no other route takes.
    pub text: Text,
    pub kind: PathKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PathKind {
    Exact,
    /// Matches the path and all paths below it, by whole segments.
    Segments,
    /// Matches every path that starts with these characters.
    Prefix,
    /// The path is a regular expression, or is matched without regard to case.
    Pattern,
}

/// The class or gateway that a route attaches to. Two routes can clash only under the same parent.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Parent {
    IngressClass(Option<Text>),
    /// An Istio Gateway, by namespace and name.
    IstioGateway(Option<Text>, Text),
    /// A Gateway of the Gateway API, by namespace and name.
    Gateway(Option<Text>, Text),
    /// A port of a node or of a load balancer.
    Address,
}

/// The proxy that receives a route's requests and calls the pod.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Proxy {
    /// Kubeflow's own gateway.
    Kubeflow,
    Controller(ControllerName),
    /// Another gateway of Istio or of the Gateway API.
    Gateway,
    /// There is no proxy, so the caller's own connection arrives at the pod.
    None,
}

impl Entrance {
    /// Returns an Entrance for every host and path, with no backend and no login.
    pub(super) fn new(object: &Object, field: &Field, parent: Parent) -> Self {
        Self {
            claims_to_be_generated: object.claims_to_be_generated(),
            ..Self::at(object.subject().field(field), parent)
        }
    }

    pub(super) fn at(place: Place, parent: Parent) -> Self {
        thread_local! {
            static ANY: (Rc<[Text]>, Rc<[Path]>, Rc<Guard>) = (["*".into()].into(), ["/".into()].into(), Guard::open().into());
        }
        let (hosts, paths, guard) = ANY.with(Clone::clone);
        Self {
            place,
            claims_to_be_generated: false,
            parent,
            proxy: Proxy::None,
            refusal: None,
            scheme: None,
            port: None,
            hosts,
            paths,
            backend: EntranceBackend::None,
            is_mirror: false,
            rewrite: Rewrite::None,
            headers: Labels::new(),
            caller: None,
            guard,
            doubt: None,
        }
    }

    /// Returns the guard that says who passes the login in front of the backend.
    pub fn guard(&self) -> &Rc<Guard> {
        self.doubt.as_ref().unwrap_or(&self.guard)
    }

    /// Whether the Entrance may carry no request to its backend, or may carry requests elsewhere.
    pub fn is_in_doubt(&self) -> bool {
        self.doubt.is_some()
    }

    pub fn login(&self) -> Login {
        self.guard().login()
    }

    /// Returns the paths that a caller may ask for so that the backend gets `path`, or `None` if the rewrite is
    /// unknown.
    pub fn paths_for(&self, path: &str) -> Option<Vec<String>> {
        match self.rewrite {
            Rewrite::None => Some(Vec::from_iter(self.paths.iter().any(|it| it.may_take(path)).then(|| path.into()))),
            Rewrite::Strip => {
                Some(self.paths.iter().map(|it| [it.text.trim_end_matches('/'), path].concat()).collect())
            }
            Rewrite::Unknown => None,
        }
    }

    pub fn service(&self) -> Option<&BackendRef> {
        if let EntranceBackend::Service(service) = &self.backend { Some(service) } else { None }
    }

    /// Returns the URLs to show in messages, with the wildcard endings of patterns removed.
    pub fn urls(&self) -> Vec<String> {
        let scheme = self.scheme.map(|scheme| format!("{scheme}://")).unwrap_or_default();
        let url = |host: &str, path: &str| {
            let host = if host == "*" && self.proxy == Proxy::Kubeflow { "<kubeflow>" } else { host };
            if let Some(port) = self.port {
                return format!("{scheme}{host}:{port}");
            }
            let path = ["/.*", "(/.*)?"]
                .iter()
                .fold(path.to_owned(), |path, end| path.replace(&format!("{CLUSTER_NAME}{end}"), "NAME/"));
            let literal =
                ["(.*)", "(/|$)", "(?:/|$)", "$", "*"].iter().fold(&*path, |path, end| path.trim_end_matches(end));
            format!("{scheme}{host}{}", if path.is_empty() { "/".into() } else { literal.replace("\\.", ".") })
        };
        let pairs = self.hosts.iter().flat_map(|host| self.paths.iter().map(move |path| (host, path)));
        pairs.take(MAX_URLS).map(|(host, path)| url(host, &path.text)).collect()
    }
}

impl EntranceBackend {
    pub(super) fn service(namespace: Option<&str>, service: &str, port: Option<ServicePort>) -> Self {
        Self::Service(BackendRef { service: service.into(), namespace: namespace.map(Into::into), port })
    }
}

/// Whether every controller takes `path` as it is spelled.
pub fn is_literal(path: &str) -> bool {
    path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-_.".contains(&byte))
}

impl From<&str> for Path {
    fn from(text: &str) -> Self {
        Self { text: text.into(), kind: if is_literal(text) { PathKind::Segments } else { PathKind::Pattern } }
    }
}

impl Path {
    fn may_take(&self, path: &str) -> bool {
        match self.kind {
            PathKind::Exact => self.text == path,
            PathKind::Segments => is_within(path, &self.text),
            PathKind::Prefix => path.starts_with(&*self.text),
            PathKind::Pattern => path.to_lowercase().starts_with(&self.start().to_lowercase()),
        }
    }

    /// Returns the literal prefix with which every matching path starts.
    pub fn start(&self) -> &str {
        let text = self.text.trim_start_matches('^');
        match self.kind {
            PathKind::Pattern if may_have_alternatives(text) => "",
            PathKind::Pattern => {
                let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !"/-_".contains(c)).unwrap_or(text.len());
                let is_optional = text[end..].starts_with(['?', '*', '{']);
                &text[..end.saturating_sub(is_optional.into())]
            }
            _ => text,
        }
    }
}

/// Whether `pattern` may have a `|` outside of every group, so that its matches need not share a prefix.
fn may_have_alternatives(pattern: &str) -> bool {
    pattern.contains('|') && matches!(Parser::new().parse(pattern), Ok(Ast::Alternation(_)) | Err(_))
}

impl Parent {
    pub fn ingress_class(class: Option<&str>) -> Self {
        Self::IngressClass(class.map(Into::into))
    }

    /// Returns the proxy that serves this parent, as the installation's assumptions or else the class's name suggest.
    pub fn proxy(&self, installation: &Installation) -> Proxy {
        match self {
            Self::Address => Proxy::None,
            Self::IngressClass(class) => {
                let class = class.as_deref();
                let said = installation
                    .all(AssumptionKey::IngressClass)
                    .find_map(|it| it.strip_prefix(class?)?.strip_prefix(':'));
                let serves = |name: &&ControllerName| {
                    Controller::of(**name).name.zip(said).is_some_and(|(own, said)| said.contains(own))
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
                let own = namespace.as_deref().zip(Some(name.as_str()));
                let is_this = |known: &str| known.split_once('/').map_or(*name == known, |it| Some(it) == own);
                if installation.all(AssumptionKey::KubeflowGateway).any(is_this) {
                    Proxy::Kubeflow
                } else {
                    Proxy::Gateway
                }
            }
        }
    }

    pub fn without_namespace(&self) -> Self {
        match self {
            Self::IstioGateway(_, name) => Self::IstioGateway(None, name.clone()),
            Self::Gateway(_, name) => Self::Gateway(None, name.clone()),
            other => other.clone(),
        }
    }
}

impl Proxy {
    /// Returns the service account that the proxy usually has, if the proxy runs in the cluster.
    pub fn account(self, installation: &Installation) -> Option<Account> {
        match self {
            // Kubeflow keeps Istio's default gateway.
            Self::Kubeflow | Self::Controller(ControllerName::Istio) => Some(installation.gateway.clone()),
            Self::Controller(name) => {
                Controller::of(name).account.map(|(namespace, name)| Account::new(namespace, name))
            }
            Self::Gateway | Self::None => None,
        }
    }
}
