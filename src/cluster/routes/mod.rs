//! The routes from outside the cluster to a Service, as the objects of the input spell them.
//!
//! Each kind of object that carries traffic in has a file, which implements [`RouteKind`] and is listed in `KINDS`.
//! The audit judges what they read, and the plan looks in it for clashes with its own routes.

mod gateway_api;
mod gateways;
mod ingress;
pub mod kuberay;
mod nginx_tcp;
mod openshift;
mod route;
mod service;
mod traefik;
mod virtual_service;

use std::collections::{HashMap, HashSet};

pub use route::{Backend, Context, Login, Route, RouteKind};

use super::Objects;
use crate::krm::{Labels, Resource};

const KINDS: &[&dyn RouteKind] = &[
    &ingress::Ingress,
    &gateway_api::GatewayApi,
    &virtual_service::VirtualService,
    &service::Published,
    &traefik::IngressRoute,
    &openshift::OpenShift,
    &nginx_tcp::TcpServices,
];

pub fn is_read(resource: Resource) -> bool {
    KINDS.iter().any(|kind| kind.reads(resource))
}

pub struct Routes<'a> {
    pub all: Vec<Route<'a>>,
    /// Positions in `all`, by the Service in which they end.
    by_service: HashMap<(Option<&'a str>, &'a str), Vec<usize>>,
}

impl<'a> Routes<'a> {
    /// `given` is the namespace of objects that name none.
    pub(super) fn read(objects: &Objects<'a>, given: Option<&'a str>) -> Self {
        let read = |&resource| {
            KINDS.iter().filter(move |kind| kind.reads(resource)).flat_map(move |kind| kind.routes(resource, objects))
        };
        let all: Vec<_> = objects.all.iter().flat_map(read).collect();
        let mut by_service: HashMap<_, Vec<_>> = HashMap::new();
        for (position, route) in all.iter().enumerate() {
            if let Some(Backend { namespace, service, .. }) = route.backend {
                by_service.entry(objects.behind_aliases(namespace.or(given), service)).or_default().push(position);
            }
        }
        Self { all, by_service }
    }

    /// The labels of the pods of each gateway that a route attaches to.
    pub fn gateway_pods(&self, objects: &Objects) -> Vec<Labels> {
        let parents: HashSet<_> = self.all.iter().map(|route| route.parent).collect();
        parents.into_iter().map(|parent| gateways::pods(parent, objects)).collect()
    }

    /// The positions in `all` of those that end in a Service of this name, for pods in `namespace`.
    pub fn to(&self, namespace: &str, service: &str) -> Vec<usize> {
        // The keys outlive the arguments, so the map is read through a shorter-lived view of itself.
        let map: &HashMap<(Option<&str>, &str), _> = &self.by_service;
        let found = [Some(namespace), None].map(|namespace| map.get(&(namespace, service)));
        found.into_iter().flatten().flatten().copied().collect()
    }
}
