//! Describes a route that raygate is to write.

use super::{Caller, Grant, Login, Meta};
use crate::config::{Auth, AuthMode, Config, Endpoint, HttpRoute, PathType, ServicePort, Source, Tls};
use crate::krm::{Labels, Place};
use crate::ray::Role;

/// This regular expression matches the names that a cluster of `runtimeClusters` may have.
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
    /// The variants are listed in the order in which their objects are emitted.
    pub const ALL: [Self; 3] = [Self::Ingress, Self::KubeflowGateway, Self::HttpRoute];

    /// Returns the section of the RayAccess that configures routes of this kind.
    pub fn section(self) -> &'static str {
        match self {
            Self::Ingress => "ingress",
            Self::KubeflowGateway => "kubeflowGateway",
            Self::HttpRoute => "httpRoute",
        }
    }

    /// Returns the setting of this kind's own section, or else that of `ingress`, with its place in the RayAccess.
    fn setting<'c, T: Default + PartialEq>(
        self,
        config: &'c Config,
        key: &str,
        own: fn(&HttpRoute) -> Option<&T>,
        shared: &'c T,
    ) -> (&'c T, Place) {
        let route = if self == Self::HttpRoute { config.spec.http_route.as_ref() } else { None };
        match route.and_then(own) {
            None if route.is_none() || *shared != T::default() => (shared, config.at("ingress").key(key)),
            own => (own.unwrap_or(shared), config.at("httpRoute").key(key)),
        }
    }

    /// Returns the login for the hosts that have no login of their own.
    pub fn auth(self, config: &Config) -> (&Auth, Place) {
        self.setting(config, "auth", |route| route.auth.as_ref(), &config.spec.ingress.auth)
    }

    /// Returns the setting that names the account or addresses from which the gateway calls the pods.
    pub fn source(self, config: &Config) -> (&Source, Place) {
        self.setting(config, "source", |route| route.source.as_ref(), &config.spec.ingress.source)
    }
}

/// One host and path, with the login, rewrite and backend that a request passes on its way to a pod.
#[derive(Clone, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "they do not depend on each other")]
pub struct Route {
    pub via: Via,
    /// The place where the user wrote the route's path.
    pub place: Place,
    pub host_place: Place,
    /// The objects that carry the route take their name and namespace from this metadata.
    pub meta: Meta,
    /// The position of the route's entry in the section's `hosts`, if the route has an entry.
    pub entry: Option<usize>,
    /// An empty host matches any host.
    pub host: String,
    pub path: String,
    pub path_type: PathType,
    /// Whether the backend gets the path without [`Self::prefix`].
    pub strips: bool,
    pub tls: Vec<Tls>,
    /// The user's annotations, with their placeholders filled in.
    pub annotations: Labels,
    pub backend: Backend,
    /// The target is set if the backend leads to Ray pods.
    pub ray: Option<Target>,
    pub login: Login,
    /// The login's settings, if raygate writes the login. `mode` is set, and the placeholders are filled in.
    pub auth: Option<Box<Auth>>,
    /// The requests that users and groups may send, with paths as the gateway sees them. The list is empty unless
    /// raygate writes a login that identifies users.
    pub grants: Vec<Grant>,
    /// The users and groups who get only what `grants` gives them, even if the login's `allow` admits them.
    pub viewers: Vec<Caller>,
    /// Whether the route hands the Kubeflow user's token to the pod's proxy, which reads the groups from the token.
    pub carries_token: bool,
    /// The annotations that the controller needs on the backend's Service.
    pub service_annotations: Labels,
    /// Whether the `Authorization` header belongs to the login, so that Ray must not see it.
    pub hides_authorization: bool,
    /// Whether Ray must not see the cookies, which include the login's session.
    pub hides_cookies: bool,
    /// Whether the controller can remove the `Authorization` header. Otherwise a sidecar has to.
    pub removes_authorization: bool,
    /// The callers that the pod sees for the route's requests.
    pub callers: Vec<Caller>,
    /// Whether the controller has a sidecar. A sidecar uses mTLS only for traffic that is addressed to a Service.
    pub controller_in_mesh: bool,
}

impl Route {
    /// Returns the route's login as written in the RayAccess, and its place there.
    pub fn configured_auth<'c>(&self, config: &'c Config) -> (&'c Auth, Place) {
        let hosts = match (self.via, &config.spec.http_route) {
            (Via::HttpRoute, Some(section)) => &section.hosts,
            _ => &config.spec.ingress.hosts,
        };
        let own = self.entry.and_then(|index| Some((hosts.get(index)?.auth.as_ref()?, index)));
        let placed = |(auth, index)| (auth, config.at(self.via.section()).key("hosts").index(index).key("auth"));
        own.map_or_else(|| self.via.auth(config), placed)
    }

    /// Returns the route's path without the final slash, if the path is a prefix other than `/`.
    pub fn prefix(&self) -> Option<&str> {
        Some(self.path.trim_end_matches('/')).filter(|prefix| self.path_type == PathType::Prefix && !prefix.is_empty())
    }

    /// Returns the prefix that the gateway removes from the path, if it removes one.
    pub fn stripped(&self) -> Option<&str> {
        if self.strips { self.prefix() } else { None }
    }

    /// Returns the prefix if Serve gets it unstripped. A gateway must then let no other path through.
    pub fn kept(&self) -> Option<&str> {
        if !self.strips && self.leads_to_applications() { self.prefix() } else { None }
    }

    /// Returns the path that is redirected to itself plus a slash, without which a page's relative links break. Serve
    /// gets no redirect, which would turn a POST into a GET.
    pub fn redirected(&self) -> Option<&str> {
        if self.leads_to_applications() { None } else { self.stripped() }
    }

    /// Whether the route leads to Serve's HTTP port.
    pub fn leads_to_applications(&self) -> bool {
        self.ray.is_some_and(|target| target.role == Some(Role::Serve))
    }

    /// Whether raygate writes a login for the route that tells users and groups apart.
    pub fn knows_users(&self) -> bool {
        self.auth.as_ref().is_some_and(|auth| auth.issuer.is_some())
    }

    /// Returns the namespace and the name of the backend's Service.
    pub fn service(&self) -> (Option<&str>, &str) {
        (self.meta.namespace.as_deref(), &self.backend.service)
    }

    pub fn endpoint(&self) -> Option<Endpoint> {
        self.ray.map(|target| target.endpoint)
    }

    /// Whether the route leads to Serve over HTTP or gRPC, or to another port of Ray's pods that is treated as Serve.
    pub fn leads_to_serve(&self) -> bool {
        self.endpoint().is_some_and(Endpoint::is_serve)
    }

    pub fn is_grpc(&self) -> bool {
        self.endpoint().is_some_and(Endpoint::is_grpc)
    }

    /// Returns the login that raygate writes, if that login has this mode.
    pub fn written(&self, mode: AuthMode) -> Option<&Auth> {
        self.auth.as_deref().filter(|auth| auth.mode == Some(mode))
    }

    /// For a `forward` login, returns the URL that the controller asks, and the URL at which a browser signs in.
    pub fn forward(&self) -> Option<(&str, Option<&str>)> {
        let auth = self.written(AuthMode::Forward)?;
        Some((auth.url.as_deref()?, auth.sign_in.as_deref()))
    }

    /// Whether requests come through Kubeflow's gateway, so that the profile's own policy decides who gets in.
    pub fn passes_kubeflows_gateway(&self) -> bool {
        self.callers.contains(&Caller::KubeflowGateway)
    }

    /// Whether the login's `Authorization` would reach the dashboard, which answers 401 to it.
    pub fn leaves_authorization(&self) -> bool {
        self.hides_authorization && !self.removes_authorization && self.endpoint() == Some(Endpoint::Dashboard)
    }

    /// Returns the user's annotation, unless it is blank.
    pub fn annotation(&self, prefix: &str, key: &str) -> Option<&str> {
        self.annotations.filled(prefix, key)
    }

    pub fn asks_cert_manager(&self) -> bool {
        self.annotations.keys().any(|key| key.starts_with("cert-manager.io/") || key.ends_with("/tls-acme"))
    }

    /// Returns the host and path, for use in messages.
    pub fn address(&self) -> String {
        format!("{}{}", if self.host.is_empty() { "*" } else { &self.host }, self.path)
    }
}

/// A target is the port of Ray's pods to which a route leads.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub endpoint: Endpoint,
    /// The role is `None` for a port of another program in Ray's pods.
    pub role: Option<Role>,
    /// The workload's position and its pod's port are set where the input shows them.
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
    /// KubeRay or the user makes the Service. `place` is where the user would add to its `annotations`.
    Other {
        annotations: Labels,
        place: Place,
    },
    /// The Service is not in the input.
    #[default]
    Unseen,
}

/// A reason why a route may not work or may do harm, with the fix and the field to which it applies.
pub struct Risk {
    pub place: Place,
    pub message: String,
}

impl Risk {
    pub fn new(place: Place, message: impl Into<String>) -> Self {
        Self { place, message: message.into() }
    }
}
