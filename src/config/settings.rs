//! A RayAccess with its defaults, as the rest of raygate asks it.

use super::spec::{AuthMode, ControllerName, FailOn, Isolation, Platform, Spec};
use super::{Account, Granted, Principal, Selector, Version};
use crate::krm::{Place, Resource, Subject};
use crate::report::{Code, Severity};

pub const API_VERSION: &str = "raygate.fn/v1alpha1";
pub const KIND: &str = "RayAccess";
pub const CLASS_ANNOTATION: &str = "kubernetes.io/ingress.class";

pub fn is_ray_access(resource: Resource) -> bool {
    resource.is("raygate.fn", KIND)
}

#[derive(Clone)]
pub struct Config {
    pub name: String,
    pub subject: Subject,
    /// Its kpt package and file. Objects that belong to no workload go beside it.
    pub location: Option<(Option<String>, String)>,
    pub spec: Spec,
    pub selector: Selector,
    pub principals: Vec<(Principal, Place)>,

    pub scrapers: Vec<Account>,
    pub grants: Vec<Granted>,

    pub kubernetes: Option<Version>,
    pub worker_ports: Option<(u16, u16)>,
    pub controller: ControllerName,
    pub class: Option<String>,
    /// The user gave the class as an annotation, so it stays one.
    pub class_annotated: bool,
}

impl Config {
    /// The place of a field of `spec`.
    pub fn at(&self, dotted: &str) -> Place {
        self.subject.at(&format!("spec.{dotted}"))
    }

    pub(super) fn on_kubeflow(&self) -> bool {
        self.spec.platform == Platform::Kubeflow
    }

    pub(super) fn in_mesh(&self) -> bool {
        self.spec.platform != Platform::None
    }

    pub fn plumbs_mesh(&self) -> bool {
        self.in_mesh() && self.spec.mesh.enabled != Some(false)
    }

    pub fn strict(&self) -> bool {
        self.spec.access.isolation == Isolation::Strict
    }

    pub fn grants_in<'c>(&'c self, namespace: Option<&'c str>) -> impl Iterator<Item = &'c Granted> {
        self.grants.iter().filter(move |it| it.holds_in(namespace))
    }

    pub fn has_scrapers(&self) -> bool {
        !self.scrapers.is_empty() || self.grants.iter().any(|granted| granted.role == super::AccessRole::Metrics)
    }

    pub fn obeys_workloads(&self) -> bool {
        self.spec.workload_overrides != Some(false)
    }

    pub fn cluster_domain(&self) -> &str {
        self.spec.mesh.cluster_domain.as_deref().unwrap_or("cluster.local")
    }

    pub fn kubeflow_gateway(&self) -> &str {
        self.spec.kubeflow_gateway.gateway.as_deref().unwrap_or("kubeflow/kubeflow-gateway")
    }

    /// Whether it asks, in so many words, for what `check` reports of its output under `code`.
    pub fn accepts(&self, code: Code, place: &Place) -> bool {
        match code {
            // That is said of its routes, and not of what a workload publishes by itself.
            Code::NoLogin => {
                let is_own = place.subject.kind == "HTTPRoute";
                let own = self.spec.http_route.as_ref().and_then(|route| route.auth.as_ref()).filter(|_| is_own);
                own.unwrap_or(&self.spec.ingress.auth).mode == Some(AuthMode::None)
                    && !place.subject.api_version.starts_with("ray.io/")
            }
            Code::NoNetworkPolicy => !self.wants_network_policy(),
            Code::OpenToProfiles => self.spec.access.allow_any_namespace,
            Code::PortsWithoutMtls | Code::SidecarUnseen => !self.plumbs_mesh(),
            _ => false,
        }
    }

    /// Whether output marked with `name` is this configuration's.
    pub fn owns(&self, name: &str) -> bool {
        self.name == name || self.spec.replaces.iter().any(|former| former == name)
    }
}

impl FailOn {
    pub fn severity(self) -> Severity {
        if self == Self::Warning { Severity::Warning } else { Severity::Error }
    }
}

impl ControllerName {
    /// The controller that usually has this class.
    pub fn of_class(class: &str) -> Option<Self> {
        match class {
            "gce-regional-external" => Some(Self::Gce),
            class => class.parse().ok().filter(|known| *known != Self::Generic),
        }
    }
}
