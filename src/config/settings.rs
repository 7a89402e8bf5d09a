//! Defines `Config`, a RayAccess with its defaults filled in, as the rest of raygate uses it.

use itertools::Itertools;

use super::spec::{AuthMode, ControllerName, FailOn, Isolation, Platform, Spec};
use super::{Account, Principal, ResolvedGrant, Selector, Version, placeholder};
use crate::krm::{Place, Resource, Step, Subject};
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
    /// The kpt package and the file of the RayAccess. Objects that belong to no workload are placed beside it.
    pub location: Option<(Option<String>, String)>,
    pub spec: Spec,
    pub selector: Selector,
    pub principals: Vec<(Principal, Place)>,

    pub scrapers: Vec<Account>,
    pub grants: Vec<ResolvedGrant>,

    pub kubernetes: Option<Version>,
    pub worker_ports: Option<(u16, u16)>,
    pub controller: ControllerName,
    pub class: Option<String>,
    /// Whether the user gave the ingress class as an annotation, in which case raygate writes it as one too.
    pub class_annotated: bool,
}

impl Config {
    /// Returns the place of the field at a dotted path below `spec`.
    pub fn at(&self, dotted: &str) -> Place {
        self.subject.at(&format!("spec.{dotted}"))
    }

    pub(super) fn on_kubeflow(&self) -> bool {
        self.spec.platform == Platform::Kubeflow
    }

    /// Whether the platform has Istio, even if `mesh.enabled` is false.
    pub fn in_mesh(&self) -> bool {
        self.spec.platform != Platform::None
    }

    /// Whether raygate sets up the pods for the mesh, which `mesh.enabled: false` leaves to the user.
    pub fn configures_mesh(&self) -> bool {
        self.in_mesh() && self.spec.mesh.enabled != Some(false)
    }

    pub fn strict(&self) -> bool {
        self.spec.access.isolation == Isolation::Strict
    }

    /// Whether a grant names a user or a group.
    pub fn grants_to_logins(&self) -> bool {
        self.spec.access.grants.iter().any(|grant| !grant.users.is_empty() || !grant.groups.is_empty())
    }

    /// Whether a workload's own hosts, paths and skip annotation count, which `workloadOverrides: false` forbids.
    pub fn obeys_workloads(&self) -> bool {
        self.spec.workload_overrides != Some(false)
    }

    pub fn cluster_domain(&self) -> &str {
        self.spec.mesh.cluster_domain.as_deref().unwrap_or("cluster.local")
    }

    pub fn kubeflow_gateway(&self) -> &str {
        self.spec.kubeflow_gateway.gateway.as_deref().unwrap_or("kubeflow/kubeflow-gateway")
    }

    /// Whether the RayAccess explicitly asks for what `check` reports of its output under `code`. `object` is the
    /// object that `place` is in.
    pub fn accepts(&self, code: Code, place: &Place, object: Resource) -> bool {
        match code {
            // `mode: none` covers the generated routes, and not what a workload publishes by itself.
            Code::NoLogin => object.group() != "ray.io" && self.leaves_open(place, object),
            Code::NoNetworkPolicy => !self.wants_network_policy(),
            Code::OpenToProfiles => self.spec.access.allow_any_namespace,
            Code::PortsWithoutMtls | Code::SidecarUnseen => !self.configures_mesh(),
            _ => false,
        }
    }

    /// Whether the RayAccess sets `auth.mode: none` for the host of the generated route at `place`.
    fn leaves_open(&self, place: &Place, route: Resource) -> bool {
        let (ingress, spec) = (&self.spec.ingress, &route.value["spec"]);
        let (section, hosts, host) = match (&self.spec.http_route, place.field.0.get(2)) {
            (Some(own), _) if route.kind() == "HTTPRoute" => {
                (own.auth.as_ref().unwrap_or(&ingress.auth), &own.hosts, &spec["hostnames"][0])
            }
            (_, Some(&Step::Index(rule))) => (&ingress.auth, &ingress.hosts, &spec["rules"][rule]["host"]),
            _ => return ingress.auth.mode == Some(AuthMode::None),
        };
        let host = host.as_str().unwrap_or_default();
        let fitting =
            hosts.iter().filter(|it| it.host.as_deref().is_none_or(|written| placeholder::fits(written, host)));
        let mut logins = fitting.map(|it| it.auth.as_ref().unwrap_or(section)).pad_using(1, |_| section);
        logins.any(|auth| auth.mode == Some(AuthMode::None))
    }

    /// Whether output that is marked with the RayAccess name `name` belongs to this configuration.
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
    /// Returns the controller that usually has the ingress class `class`.
    pub fn of_class(class: &str) -> Option<Self> {
        match class {
            "gce-regional-external" => Some(Self::Gce),
            class => class.parse().ok().filter(|known| *known != Self::Generic),
        }
    }
}
