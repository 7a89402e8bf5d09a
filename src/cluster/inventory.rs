//! All that will be in the cluster: the manifests, and what the platform and KubeRay add to them.

use std::cell::OnceCell;

use super::backends::{Backends, Selected};
use super::clients::Operator;
use super::index::Index;
use super::live::{self, Owners};
use super::network::{self, NetworkPolicies};
use super::peers::PeerHosts;
use super::policies::{self, Policies};
use super::unknown::Unknowns;
use super::{EnvoyFilter, Installation, LiveCluster, Service};
use crate::k8s::{self, Object, Objects};
use crate::krm::{Labels, Resource};
use crate::ray::{HAS_AUTH_OPTIONS, Kind, Token, Workload};
use crate::report::{Code, Report};

/// Where kubectl puts an object when nothing names a namespace.
pub const FALLBACK_NAMESPACE: &str = "default";

pub struct Inventory<'a> {
    pub installation: &'a Installation,
    /// The namespace that was given from outside the manifests, for objects that name none.
    pub namespace: Option<&'a str>,
    /// Plans and findings refer to them by position.
    pub workloads: Vec<Workload>,
    pub objects: Objects<'a>,
    /// Those that kustomize and kpt keep from the cluster, and kubectl does not.
    pub local: Vec<Object<'a>>,
    /// Set if the objects were read from a running cluster.
    pub seen: Option<&'a LiveCluster>,
    /// Whether a policy that says that raygate made it is taken to hold only what a RayAccess grants.
    pub trusts_annotations: bool,
    /// These are built when they are first asked for, since many runs never do.
    backends: OnceCell<Backends>,
    policies: OnceCell<Policies>,
    network_policies: OnceCell<NetworkPolicies>,
    peer_hosts: OnceCell<PeerHosts>,
    envoy_filters: OnceCell<Index<EnvoyFilter>>,
    unknowns: OnceCell<Unknowns>,
    operators: OnceCell<Vec<Operator>>,
    services: Index<Service<'a>>,
}

impl<'a> Inventory<'a> {
    pub fn new(
        installation: &'a Installation,
        namespace: Option<&'a str>,
        mut workloads: Vec<Workload>,
        objects: Objects<'a>,
    ) -> Self {
        workloads.iter_mut().enumerate().for_each(|(position, workload)| workload.position = position);
        Self {
            services: Index::new(Service::all(&objects, &workloads, namespace), |it| {
                (it.namespace.as_deref(), &it.selector)
            }),

            installation,
            namespace,
            workloads,
            objects,
            local: Vec::new(),
            seen: None,
            trusts_annotations: true,
            backends: OnceCell::new(),
            policies: OnceCell::new(),
            network_policies: OnceCell::new(),
            peer_hosts: OnceCell::new(),
            envoy_filters: OnceCell::new(),
            unknowns: OnceCell::new(),
            operators: OnceCell::new(),
        }
    }

    /// `resources` as they would be applied. Each workload has a namespace, and its subject only if it names one.
    pub fn read(
        installation: &'a Installation,
        namespace: Option<&'a str>,
        resources: &[Resource<'a>],
        report: &mut Report,
    ) -> Self {
        let (mut workloads, mut others) = (Vec::new(), Vec::new());
        let (owners, mut children) = (Owners::new(resources), Vec::new());
        let (local, applied): (Vec<Resource>, Vec<Resource>) =
            resources.iter().partition(|resource| resource.is_local());
        for resource in applied {
            if let Some(root) = Some(resource).filter(|one| one.group() == "ray.io").and_then(|one| owners.root_of(one))
            {
                children.push((resource, root));
            } else if let Some(kind) = Kind::of(resource, report) {
                report.add_doubts(resource.item, Code::InvalidWorkload, &resource.subject());
                let namespace = resource.namespace().or(namespace).unwrap_or(FALLBACK_NAMESPACE);
                workloads.extend(Workload::of(resource, kind, namespace, report));
            } else {
                workloads.extend(Workload::admitted_by(resource, report));
                others.push(resource);
            }
            policies::report_unreadable(resource, report);
            network::report_unreadable(resource, report);
        }
        k8s::drop_replaced(&mut others, namespace, report);
        workloads.extend(Workload::without_kuberay(&others, namespace.unwrap_or(FALLBACK_NAMESPACE)));
        let objects = Objects::new(others);
        live::observe(&mut workloads, &children, &objects);
        Self {
            local: local.into_iter().map(Object::from).collect(),
            ..Self::new(installation, namespace, workloads, objects)
        }
    }

    /// As it is in the namespace of `object`.
    pub fn installation_of(&self, object: &Object) -> &'a Installation {
        self.installation.of(Some(object.namespace().or(self.namespace).unwrap_or(FALLBACK_NAMESPACE)))
    }

    /// Whether the question is about `workload`.
    pub fn asks_about(&self, workload: &Workload) -> bool {
        self.seen.is_none_or(|seen| seen.asks_about(workload))
    }

    /// Whether the cluster may hold objects of this kind in `namespace` that the input does not.
    pub fn may_lack(&self, kind: &str, namespace: &str) -> bool {
        self.seen.is_none_or(|seen| seen.lacks(kind, namespace))
    }

    pub fn operators(&self) -> &[Operator] {
        self.operators.get_or_init(|| self.read_operators())
    }

    pub fn policies(&self) -> &Policies {
        self.policies.get_or_init(|| Policies::read(self))
    }

    pub fn network_policies(&self) -> &NetworkPolicies {
        self.network_policies.get_or_init(|| NetworkPolicies::read(self))
    }

    pub(super) fn peer_hosts(&self) -> &PeerHosts {
        self.peer_hosts.get_or_init(|| PeerHosts::read(&self.objects, self.namespace))
    }

    pub fn envoy_filters(&self) -> &Index<EnvoyFilter> {
        self.envoy_filters.get_or_init(|| {
            let all = self
                .objects
                .of::<k8s::envoy_filter::EnvoyFilter>()
                .filter_map(|it| EnvoyFilter::read(it, self.namespace));
            Index::new(all.collect(), |it| (it.namespace.as_deref(), &it.selector))
        })
    }

    pub fn unknowns(&self) -> &Unknowns {
        self.unknowns.get_or_init(|| Unknowns::read(self))
    }

    pub fn services(&self) -> &Index<Service<'a>> {
        &self.services
    }

    /// The pods behind the Service that a route in `namespace` calls `name`.
    pub fn selected_by(&self, namespace: Option<&str>, name: &str) -> Selected {
        let is_alias = |service: &Object| service.read::<k8s::core::Service>().external_name.is_some();
        let (there, last) = self.objects.behind_aliases(namespace, name);
        let backends = self.backends.get_or_init(|| Backends::new(&self.workloads));
        match backends.selected(&self.objects, &self.workloads, there, last) {
            Selected::Workload(_) if self.objects.find_service(namespace, name).is_some_and(is_alias) => {
                Selected::OtherRay
            }
            selected => selected,
        }
    }

    /// The annotations of the Service in which a route to `name` ends, whether the input has it or KubeRay makes it.
    pub fn service_annotations(&self, namespace: Option<&str>, name: &str) -> Labels {
        let (namespace, name) = self.objects.behind_aliases(namespace, name);
        if let Some(service) = self.objects.find_service(namespace, name) {
            return service.annotations();
        }
        let Selected::Workload(index) = self.selected_by(namespace, name) else { return Labels::new() };
        self.workloads[index].services().find(|it| it.name == name).map(|it| it.annotations).unwrap_or_default()
    }

    /// Whether Ray's token is in force. KubeRay before 1.5.1 drops `authOptions`.
    pub fn has_token(&self, workload: &Workload) -> bool {
        workload.cluster.as_ref().is_some_and(|cluster| match cluster.token() {
            Token::Off => false,
            Token::ByEnvironment => true,
            Token::ByOptions => self.installation.of(workload.namespace.as_deref()).may_have_kuberay(HAS_AUTH_OPTIONS),
        })
    }
}
