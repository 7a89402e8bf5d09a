//! A route that raygate is to write.

use serde::Serialize;

use super::{Caller, Meta};
use crate::config::{Config, Endpoint, PathType, ServicePort, Tls};
use crate::krm::{Labels, Place};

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

    /// The name of its gateway in a sentence.
    pub fn name(self, config: &Config) -> String {
        match self {
            Self::Ingress => format!("the {} controller", config.controller),
            Self::KubeflowGateway => "Kubeflow's gateway".into(),
            Self::HttpRoute => "a standard HTTPRoute".into(),
        }
    }
}

/// One host and path, and all that stands between it and a pod.
#[derive(Clone, Debug, Default)]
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
    /// Set if that login is the controller's forward authentication.
    pub forward: Option<ForwardAuth>,
    /// What the controller needs on the backend's Service.
    pub service_annotations: Labels,
    /// The `Authorization` header is the login's, and Ray must not see it.
    pub hides_authorization: bool,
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

#[derive(Clone, Debug)]
pub struct ForwardAuth {
    pub url: String,
    pub sign_in: Option<String>,
}

/// The login before a route, whether raygate writes that route or reads it. The weakest comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display, Serialize)]
#[strum(serialize_all = "camelCase")]
#[serde(rename_all = "camelCase")]
pub enum Login {
    #[default]
    None,
    /// Something that raygate cannot read may be one.
    Unverified,
    RayToken,
    Controller,
    Kubeflow,
}

impl Login {
    pub fn unverified_if(possible: bool) -> Self {
        if possible { Self::Unverified } else { Self::None }
    }
}
