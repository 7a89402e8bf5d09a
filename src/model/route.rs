//! A route that raygate is to write.

use super::{Caller, Grant, Login, Meta};
use crate::config::{Auth, AuthMode, Config, Endpoint, HttpRoute, PathType, ServicePort, Source, Tls};
use crate::krm::{Labels, Place};
use crate::ray::Role;

/// What the name of a cluster of `runtimeClusters` may be, in a regular expression.
pub const CLUSTER_NAME: &str = "[a-z][-a-z0-9]*";

/// The kind of object that carries a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
pub enum Via {
    #[default]
    Ingress,
    KubeflowGateway,
    HttpRoute,
}

impl Via {
    /// In the order in which their objects are emitted.
    pub const ALL: [Self; 3] = [Self::Ingress, Self::KubeflowGateway, Self::HttpRoute];

    /// The section of the RayAccess that makes its routes.
    pub fn section(self) -> &'static str {
        match self {
            Self::Ingress => "ingress",
            Self::KubeflowGateway => "kubeflowGateway",
            Self::HttpRoute => "httpRoute",
        }
    }

    /// Its own setting, or else that of `ingress`, with the place where it stands.
    fn setting<'c, T: Default + PartialEq>(
        self,
        config: &'c Config,
        key: &str,
        own: fn(&HttpRoute) -> Option<&T>,
        shared: &'c T,
    ) -> (&'c T, Place) {
        let route = config.spec.http_route.as_ref().filter(|_| self == Self::HttpRoute);
        match route.and_then(own) {
            None if route.is_none() || *shared != T::default() => (shared, config.at("ingress").key(key)),
            own => (own.unwrap_or(shared), config.at("httpRoute").key(key)),
        }
    }

    /// The login of the hosts that have none of their own.
    pub fn auth(self, config: &Config) -> (&Auth, Place) {
        self.setting(config, "auth", |route| route.auth.as_ref(), &config.spec.ingress.auth)
    }

    pub fn source(self, config: &Config) -> (&Source, Place) {
        self.setting(config, "source", |route| route.source.as_ref(), &config.spec.ingress.source)
    }
}

/// One host and path, and all that stands between it and a pod.
#[derive(Clone, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "they do not depend on each other")]
pub struct Route {
    pub via: Via,
    /// Where its path was written.
    pub place: Place,
    /// What names the objects that carry it.
    pub meta: Meta,
    /// The position of its entry in the section's `hosts`, if it has one.
    pub entry: Option<usize>,
    /// Empty for any host.
    pub host: String,
    pub path: String,
    pub path_type: PathType,
    /// The backend gets the path without [`Self::prefix`].
    pub strips: bool,
    pub tls: Vec<Tls>,
    /// The user's, with placeholders filled.
    pub annotations: Labels,
    pub backend: Backend,
    /// Set if the backend leads to Ray pods.
    pub ray: Option<Target>,
    pub login: Login,
    /// Set if raygate writes that login. It has its mode, and its placeholders are filled.
    pub auth: Option<Box<Auth>>,
    /// What users and groups may ask of it, with paths as the gateway sees them. Only a login that raygate writes and that
    /// knows users has any.
    pub grants: Vec<Grant>,
    /// On such a login, those who get only what `grants` give them, also if `allow` admits them.
    pub viewers: Vec<Caller>,
    /// It hands the token of Kubeflow's user to the pod's proxy, which reads the groups from it.
    pub carries_token: bool,
    /// What the controller needs on the backend's Service.
    pub service_annotations: Labels,
    /// The `Authorization` header is the login's, and Ray must not see it.
    pub hides_authorization: bool,
    /// The same for the cookies, among which is the login's session.
    pub hides_cookies: bool,
    /// The controller can take that header out. Otherwise a sidecar has to.
    pub removes_authorization: bool,
    /// Who arrives at the pod.
    pub callers: Vec<Caller>,
    /// The controller has a sidecar, which gives mTLS only to traffic that is addressed to a Service.
    pub controller_in_mesh: bool,
}

impl Route {
    /// Its login as the RayAccess has it, and where.
    pub fn configured_auth<'c>(&self, config: &'c Config) -> (&'c Auth, Place) {
        let hosts = match (self.via, &config.spec.http_route) {
            (Via::HttpRoute, Some(section)) => &section.hosts,
            _ => &config.spec.ingress.hosts,
        };
        let own = self.entry.and_then(|index| Some((hosts.get(index)?.auth.as_ref()?, index)));
        let placed = |(auth, index)| (auth, config.at(self.via.section()).key("hosts").index(index).key("auth"));
        own.map_or_else(|| self.via.auth(config), placed)
    }

    /// Its path without the final slash, if that is a prefix other than `/`.
    pub fn prefix(&self) -> Option<&str> {
        Some(self.path.trim_end_matches('/')).filter(|prefix| self.path_type == PathType::Prefix && !prefix.is_empty())
    }

    pub fn stripped(&self) -> Option<&str> {
        self.prefix().filter(|_| self.strips)
    }

    /// The prefix that Serve gets as it is. A gateway must then let no other path through.
    pub fn kept(&self) -> Option<&str> {
        self.prefix().filter(|_| !self.strips && self.leads_to_applications())
    }

    /// The path that is redirected to itself with a slash, without which a page's relative links miss. A redirect would
    /// turn a POST to Serve into a GET.
    pub fn redirected(&self) -> Option<&str> {
        self.stripped().filter(|_| !self.leads_to_applications())
    }

    /// Whether it leads to Serve's port for HTTP.
    pub fn leads_to_applications(&self) -> bool {
        self.ray.is_some_and(|target| target.role == Some(Role::Serve))
    }

    /// Whether raygate writes a login for it that tells users and groups apart.
    pub fn knows_users(&self) -> bool {
        self.auth.as_ref().is_some_and(|auth| auth.issuer.is_some())
    }

    pub fn endpoint(&self) -> Option<Endpoint> {
        self.ray.map(|target| target.endpoint)
    }

    pub fn leads_to_serve(&self) -> bool {
        self.endpoint().is_some_and(Endpoint::is_serve)
    }

    pub fn is_grpc(&self) -> bool {
        self.endpoint().is_some_and(Endpoint::is_grpc)
    }

    /// The login that raygate writes, if it has this mode.
    pub fn written(&self, mode: AuthMode) -> Option<&Auth> {
        self.auth.as_deref().filter(|auth| auth.mode == Some(mode))
    }

    /// The URL that the controller asks, and the one to which it sends a browser.
    pub fn forward(&self) -> Option<(&str, Option<&str>)> {
        let auth = self.written(AuthMode::Forward)?;
        Some((auth.url.as_deref()?, auth.sign_in.as_deref()))
    }

    /// Whether the profile's own policy decides who gets in.
    pub fn passes_kubeflows_gateway(&self) -> bool {
        self.callers.contains(&Caller::KubeflowGateway)
    }

    /// Whether the login's `Authorization` would reach the dashboard, which answers 401 to it.
    pub fn leaves_authorization(&self) -> bool {
        self.hides_authorization && !self.removes_authorization && self.endpoint() == Some(Endpoint::Dashboard)
    }

    /// The user's annotation, unless it is blank.
    pub fn annotation(&self, prefix: &str, key: &str) -> Option<&str> {
        self.annotations.filled(prefix, key)
    }

    pub fn asks_cert_manager(&self) -> bool {
        self.annotations.keys().any(|key| key.starts_with("cert-manager.io/") || key.ends_with("/tls-acme"))
    }

    /// The host and path, for messages.
    pub fn address(&self) -> String {
        format!("{}{}", if self.host.is_empty() { "*" } else { &self.host }, self.path)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub endpoint: Endpoint,
    /// Nothing for a port of another program in Ray's pods.
    pub role: Option<Role>,
    /// The workload and its pod's port, where the input shows them.
    pub workload: Option<usize>,
    pub port: Option<u16>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Backend {
    pub service: String,
    pub port: ServicePort,
    pub headless: bool,
    pub owner: Owner,
}

/// Who makes a backend's Service.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Owner {
    Raygate,
    /// KubeRay or the user. `place` is where the user would add to its `annotations`.
    Other {
        annotations: Labels,
        place: Place,
    },
    /// It is not in the input.
    #[default]
    Unseen,
}
