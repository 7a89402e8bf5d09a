//! Finds the namespaces in which tenants write. A tenant can give an object any name and label, so none of theirs is
//! taken for a part of the installation.

use std::collections::HashSet;

use itertools::chain;

use super::{FALLBACK_NAMESPACE, kubeflow};
use crate::config::{Config, Source};
use crate::k8s::Object;
use crate::krm::Resource;
use crate::ray::Workload;
use crate::report::Report;

/// A part of the installation. A namespace that is named as the home of one part says nothing about the others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Component {
    Operator,
    /// This part is istiod and the settings of the whole mesh.
    Mesh,
    /// This part is Kubeflow's gateway and its login.
    Login,
    /// This part is an ingress controller, or an implementation of the Gateway API.
    Controller,
}

#[derive(Default)]
pub struct Tenants {
    namespaces: HashSet<String>,
    /// The namespace of objects that name none.
    given: Option<String>,
    /// The namespaces that a RayAccess or a flag names as the home of a part.
    homes: HashSet<(Component, String)>,
}

impl Tenants {
    /// Collects the profiles, and the namespaces that hold a Ray workload or will receive one.
    pub fn new(resources: &[Resource], configs: &[Config], given: Option<&str>) -> Self {
        let mut namespaces: HashSet<String> = given.into_iter().map(Into::into).collect();
        for &resource in resources {
            let object = &Object::from(resource);
            let is_rays =
                object.group() == "ray.io" || (object.is("", "Pod") && object.label("ray.io/cluster").is_some());
            let own = is_rays.then(|| resource.namespace().or(given).unwrap_or(FALLBACK_NAMESPACE));
            namespaces.extend(chain(own, kubeflow::profile(object)).map(Into::into));
            let admitted = Workload::admitted_by(resource, &mut Report::default());
            namespaces.extend(admitted.into_iter().filter_map(|workload| workload.namespace));
        }
        for Config { spec, .. } in configs {
            let listed = spec.profiles.iter().map(|it| &it.names);
            let listed = listed.chain(spec.access.grants.iter().map(|it| &it.profiles)).flatten().flatten();
            namespaces.extend(listed.chain(&spec.namespace).map(ToString::to_string));
        }
        Self { namespaces, given: given.map(Into::into), homes: HashSet::new() }
    }

    /// Believes the objects of `namespace` about `part`, even if tenants write there.
    pub fn trust_namespace(&mut self, part: Component, namespace: &str) {
        self.homes.insert((part, namespace.into()));
    }

    /// Calls `trust_namespace` for each namespace in which `config` names a controller or a Gateway.
    pub fn name_controllers(&mut self, Config { spec, .. }: &Config) {
        let sources = chain([&spec.ingress.source], spec.http_route.iter().flat_map(|it| &it.source));
        for account in sources.filter_map(Source::account) {
            self.trust_namespace(Component::Controller, &account.namespace);
        }
        for namespace in spec.http_route.iter().flat_map(|it| &it.parent_refs).flat_map(|it| &it.namespace) {
            self.trust_namespace(Component::Controller, namespace);
        }
    }

    /// Whether `object` may be taken for `part`. An object of unknown namespace may not, since it could be a tenant's.
    pub fn may_be(&self, part: Component, object: &Object) -> bool {
        let namespace = object.namespace().or(self.given.as_deref());
        namespace.is_some_and(|it| !self.namespaces.contains(it) || self.homes.contains(&(part, it.into())))
    }
}
