//! A route that raygate is to write.

use super::{Caller, Login, Meta};
use crate::config::{Auth, AuthMode, Config, Endpoint, HttpRoute, PathType, ServicePort, Source, Tls};
use crate::krm::{Labels, Place};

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
    /// Empty for any host.
    pub host: String,
    pub path: String,
    pub path_type: PathType,
    pub tls: Vec<Tls>,
    /// The user's, with placeholders filled.
    pub annotations: Labels,
    pub backend: Backend,
    /// Set if the backend leads to Ray pods.
    pub ray: Option<Target>,
    pub login: Login,
    /// Set if raygate writes that login. It has its mode, and its placeholders are filled.
    pub auth: Option<Box<Auth>>,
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
    /// The prefix to strip, without its trailing slash.
    pub fn stripped(&self) -> Option<&str> {
        Some(self.path.trim_end_matches('/'))
            .filter(|prefix| self.ray.is_some() && self.path_type == PathType::Prefix && !prefix.is_empty())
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
