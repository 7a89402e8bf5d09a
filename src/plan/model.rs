//! The plan: what to emit and what to edit, with nothing left to decide.

use std::collections::{BTreeSet, HashSet};

use super::grants::Caller;
use super::naming::Meta;
use super::protected::Protected;
use crate::cluster::controllers::{IngressPath, ServiceAnnotations};
use crate::config::{Endpoint, PathType, Ports, ServicePort, Tls};
use crate::json::{Json, Text};
use crate::krm::{Field, Labels, Place};

#[derive(Default)]
pub struct Plan {
    /// For each workload.
    pub edits: Vec<Vec<Edit>>,
    pub accounts: Vec<Meta>,
    pub protected: Vec<Protected>,
    pub services: Vec<Service>,
    /// Those of `services` that stand for one endpoint.
    pub endpoints: HashSet<Meta>,
    pub peers: Vec<Peers>,
    pub destination_rules: Vec<DestinationRule>,
    pub header_filters: Vec<HeaderFilter>,
    pub login_filters: Vec<LoginFilter>,
    pub routes: Vec<Route>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Gives the field this value.
    Set(Field, Json),
    /// Adds this element to the list at the field.
    Append(Field, Json),
}

pub struct Service {
    pub meta: Meta,
    pub selector: Labels,
    /// Set if it is headless.
    pub headless: Option<Export>,
    pub labels: Labels,
    pub annotations: Labels,
    pub ports: Vec<Listener>,
}

/// Whose sidecars learn of a headless Service.
#[derive(Clone, Copy, PartialEq)]
pub enum Export {
    OwnNamespace,
    Everywhere,
}

/// Gives mTLS to the calls that some pods make on ports that no Service lists.
pub struct Peers {
    pub meta: Meta,
    pub selector: Labels,
    pub ports: Ports,
    /// Further ones, for the pods that admission labels as having bounded worker ports.
    pub if_bounded: Ports,
}

/// Makes every caller of a Service use mTLS.
pub struct DestinationRule {
    pub meta: Meta,
    pub host: String,
}

pub struct Listener {
    pub name: Text,
    pub number: u16,
    pub protocol: AppProtocol,
}

#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum AppProtocol {
    Tcp,
    Http,
    Grpc,
    /// Left for the sidecars to detect.
    Detected,
}

/// Removes a login from what arrives at a workload's pods.
pub struct HeaderFilter {
    pub meta: Meta,
    pub selector: Labels,
    /// By port.
    pub removals: BTreeSet<(u16, Removal)>,
}

/// Removes Kubeflow's login at the waypoint of a Service.
pub struct LoginFilter {
    pub meta: Meta,
    pub service: String,
    pub port: u16,
    /// Whether `Authorization` goes with the cookies.
    pub authorization: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Removal {
    /// That header, from every request.
    Authorization,
    /// The session cookie and perhaps `Authorization`, from the requests of Kubeflow's gateway.
    KubeflowLogin { authorization: bool },
}

/// The kind of object that carries a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Via {
    Ingress,
    KubeflowGateway,
    HttpRoute,
}

impl Via {
    /// In the order in which their objects are emitted.
    pub const ALL: [Self; 3] = [Self::Ingress, Self::KubeflowGateway, Self::HttpRoute];
}

/// One host and path, and all that stands between it and a pod.
#[derive(Clone, Debug)]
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
    /// The `Authorization` header is the login's, and Ray must not see it.
    pub hides_authorization: bool,
    /// Who arrives at the pod.
    pub callers: Vec<Caller>,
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

    /// Whether the controller has a sidecar, which gives mTLS only to traffic that is addressed to a Service.
    pub fn controller_in_mesh(&self) -> bool {
        self.callers.iter().any(|caller| matches!(caller, Caller::Principal(_)))
    }

    pub fn as_ingress_path(&self) -> IngressPath<'_> {
        IngressPath {
            annotations: &self.annotations,
            namespace: self.meta.namespace.as_deref(),
            tls: !self.tls.is_empty(),
            service: &self.backend.service,
            service_annotations: match &self.backend.owner {
                Owner::Raygate => ServiceAnnotations::Generated,
                Owner::Other { annotations, .. } => ServiceAnnotations::Written(annotations),
                Owner::Unseen => ServiceAnnotations::Unseen,
            },
        }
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

#[derive(Clone, Debug, PartialEq)]
pub struct Backend {
    pub service: String,
    pub port: ServicePort,
    pub headless: bool,
    pub owner: Owner,
}

/// Who makes a backend's Service.
#[derive(Clone, Debug, PartialEq)]
pub enum Owner {
    Raygate,
    /// KubeRay or the user. `place` is where the user would add to its `annotations`.
    Other {
        annotations: Labels,
        place: Place,
    },
    /// It is not in the input.
    Unseen,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Login {
    Kubeflow,
    Forward { url: String, sign_in: Option<String> },
    Annotations,
    RayToken,
    None,
}
