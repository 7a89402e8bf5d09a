//! What every kind of route is read into.

use std::fmt;

use super::gateways;
use super::ingress::suggests_login;
use crate::cluster::controllers::Evidence;
use crate::cluster::kubeflow::{GROUPS_HEADER, USER_HEADER};
use crate::cluster::policies::Policies;
use crate::cluster::{Installation, Objects, Parent, Proxy, kubeflow};
use crate::config::ServicePort;
use crate::istio::{Action, Attribute, Policy, Rule};
use crate::json::Json;
use crate::krm::{Field, Labels, Place, Resource, annotations, as_text, each, find};

/// A route with many hosts and many paths is shown by its first ones.
const MAX_URLS: usize = 100;

/// A kind of object that carries traffic in.
pub trait RouteKind {
    fn reads(&self, resource: Resource) -> bool;

    /// A route for each parent and backend of a `resource` that it reads.
    fn routes<'a>(&self, resource: Resource<'a>, objects: &Objects<'a>) -> Vec<Route<'a>>;

    /// The login that `proxy`, which is not Kubeflow's, puts before `route`. `service` has the backend's annotations.
    fn login(&self, route: &Route, proxy: Proxy, service: &Labels, context: &Context) -> Login;
}

#[derive(Clone)]
pub struct Route<'a> {
    pub kind: &'static dyn RouteKind,
    pub resource: Resource<'a>,
    /// The backend's, or that of a rule without one.
    pub field: Field,
    pub parent: Parent<'a>,
    /// Known only where the object itself shows it, since a gateway's listeners are elsewhere.
    pub scheme: Option<&'static str>,
    /// The port that it listens on, where that is not the scheme's.
    pub port: Option<u16>,
    /// It takes each of `paths` on each of these. `*` is any host.
    pub hosts: Vec<&'a str>,
    /// The empty path takes what no other route does.
    pub paths: Vec<&'a str>,
    /// Nothing for a rule that answers by itself, such as a redirect.
    pub backend: Option<Backend<'a>>,
}

#[derive(Clone)]
pub struct Backend<'a> {
    pub service: &'a str,
    /// Where one is written.
    pub namespace: Option<&'a str>,
    /// Nothing stands for all that the Service has.
    pub port: Option<ServicePort>,
}

/// From the weakest evidence to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Login {
    Absent,
    /// Something that raygate cannot read may be one.
    Possible,
    RayToken,
    Controller,
    Kubeflow,
}

/// What stands around a route.
pub struct Context<'c, 'a> {
    pub installation: &'c Installation,
    /// For objects that name none.
    pub namespace: Option<&'c str>,
    pub objects: &'c Objects<'a>,
    pub policies: &'c Policies,
}

impl<'a> Route<'a> {
    /// For every host and path, and with no backend.
    pub(super) fn new(kind: &'static dyn RouteKind, resource: Resource<'a>, field: Field, parent: Parent<'a>) -> Self {
        Self {
            kind,
            resource,
            field,
            parent,
            scheme: None,
            port: None,
            hosts: vec!["*"],
            paths: vec!["/"],
            backend: None,
        }
    }

    pub fn place(&self) -> Place {
        self.resource.subject().field(&self.field)
    }

    /// The login before the pod. `service` has the backend's annotations.
    pub fn login(&self, service: &Labels, context: &Context) -> Login {
        match context.installation.proxy(self.parent) {
            Proxy::Kubeflow if self.paths.iter().any(|path| kubeflow::skips_login(path)) => Login::Absent,
            Proxy::Kubeflow => Login::Kubeflow,
            proxy => self.kind.login(self, proxy, service, context),
        }
    }

    /// Whether its rule writes a header by which Kubeflow's policies know the user.
    pub fn sets_user(&self) -> bool {
        let is_user = |name: &str| [USER_HEADER, GROUPS_HEADER].iter().any(|it| it.eq_ignore_ascii_case(name));
        let writes = |key: &str, headers: &Json| {
            ["set", "add"].contains(&key)
                && match headers {
                    Json::Object(named) => named.iter().any(|(name, _)| is_user(name)),
                    listed => each(listed).filter_map(|header| header["name"].as_str()).any(is_user),
                }
        };
        // Such as `spec.http[2]`. An Ingress has no such field, and one of its rules may hold thousands of routes.
        let rule = Field(self.field.0.iter().take(3).cloned().collect());
        self.resource.kind() != "Ingress" && find(rule.of(self.resource.value), "", &writes).is_some()
    }

    pub fn urls(&self, proxy: Proxy) -> Vec<String> {
        let scheme = self.scheme.map(|scheme| format!("{scheme}://")).unwrap_or_default();
        let url = |host: &str, path: &str| {
            let host = if host == "*" && proxy == Proxy::Kubeflow { "<kubeflow>" } else { host };
            if let Some(port) = self.port {
                return format!("{scheme}{host}:{port}");
            }
            let literal = ["(.*)", "(/|$)", "$", "*"].iter().fold(path, |path, end| path.trim_end_matches(end));
            format!("{scheme}{host}{}", if path.is_empty() { "/".into() } else { literal.replace("\\.", ".") })
        };
        let pairs = self.hosts.iter().flat_map(|host| self.paths.iter().map(move |path| (host, path)));
        pairs.take(MAX_URLS).map(|(host, path)| url(host, path)).collect()
    }

    /// Its object's, without `generated-for`, which grows with the routes of a merged Ingress.
    pub(super) fn annotations(&self) -> Labels {
        let written = annotations::all(self.resource.value).filter(|(key, _)| *key != annotations::GENERATED_FOR);
        written.filter_map(|(key, value)| Some((key.clone(), as_text(value)?))).collect()
    }
}

impl<'a> Backend<'a> {
    pub(super) fn new(namespace: Option<&'a str>, service: &'a str, port: &Json) -> Self {
        Self { service, namespace, port: port.parse().ok() }
    }
}

impl Context<'_, '_> {
    /// Whether something that raygate cannot read may put a login before a route of Istio or the Gateway API.
    pub(super) fn gateway_login(&self, route: &Route) -> Login {
        let (Parent::IstioGateway(there, name) | Parent::Gateway(there, name)) = route.parent else {
            return Login::Absent;
        };
        let here = route.resource.namespace().or(self.namespace);
        Login::possible_if(
            suggests_login(route.parent, &route.annotations())
                || self.objects.is_targeted(here, route.resource.kind(), route.resource.name())
                || self.objects.is_targeted(there.or(here), "Gateway", name)
                || self.guards_gateway(route.parent),
        )
    }

    /// Whether a policy on the gateway's own pods asks for a login, or may turn a stranger away.
    pub(super) fn guards_gateway(&self, parent: Parent) -> bool {
        let own = match parent {
            Parent::IstioGateway(namespace, _) | Parent::Gateway(namespace, _) => namespace,
            _ => None,
        };
        let namespaces = [own, Some(&*self.installation.root_namespace)];
        let selecting = self.policies.authorization.selecting(&namespaces, &gateways::pods(parent, self.objects));
        let mut policies = selecting.into_iter().filter(|policy| !policy.selector.is_empty());
        namespaces.into_iter().any(|there| self.policies.may_ask_for_login(there)) || policies.any(tells_callers_apart)
    }
}

/// A rule on hosts, paths or ports alone admits everyone or no one.
fn tells_callers_apart(policy: &Policy) -> bool {
    let of_request = [Attribute::Host, Attribute::Method, Attribute::Path, Attribute::Port, Attribute::Sni];
    let by_caller = |rule: &Rule| rule.clauses().any(|clause| !of_request.contains(&clause.attribute));
    (policy.enforces(Action::Allow) && policy.rules.iter().all(by_caller))
        || (policy.enforces(Action::Deny) && policy.rules.iter().any(by_caller))
}

impl Login {
    pub fn possible_if(possible: bool) -> Self {
        if possible { Self::Possible } else { Self::Absent }
    }
}

impl From<Evidence> for Login {
    fn from(evidence: Evidence) -> Self {
        match evidence {
            Evidence::Evident => Self::Controller,
            Evidence::Possible => Self::Possible,
            Evidence::Absent(_) => Self::Absent,
        }
    }
}

impl fmt::Display for Login {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Absent => "none",
            Self::Possible => "unverified",
            Self::RayToken => "rayToken",
            Self::Controller => "controller",
            Self::Kubeflow => "kubeflow",
        })
    }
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
