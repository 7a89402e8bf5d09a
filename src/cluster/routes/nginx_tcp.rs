//! ingress-nginx's TCP services: a ConfigMap of ports, each with `namespace/service:port`. They can have no login.

use super::route::{Backend, Context, Login, Route, RouteKind};
use crate::cluster::{Objects, Parent, Proxy};
use crate::config::ServicePort;
use crate::json::{Json, Text};
use crate::krm::{Field, Labels, Resource};

pub struct TcpServices;

impl RouteKind for TcpServices {
    /// The controller is told the name by a flag, so any ConfigMap with such entries counts.
    fn reads(&self, resource: Resource) -> bool {
        resource.is("", "ConfigMap") && !resource.name().contains("udp")
    }

    fn routes<'a>(&self, resource: Resource<'a>, _: &Objects<'a>) -> Vec<Route<'a>> {
        let entries = resource.value["data"].entries();
        let route = |(key, value): (&'a Text, &'a Json)| {
            let listening = key.parse().ok()?;
            let (namespace, rest) = value.as_str()?.trim().split_once('/')?;
            let (service, rest) = rest.split_once(':')?;
            let port = rest.split(':').next()?;
            let port = port.parse().map_or_else(|_| ServicePort::Name(port.into()), ServicePort::Number);
            Some(Route {
                scheme: Some("tcp"),
                port: Some(listening),
                paths: vec![""],
                backend: Some(Backend { service, namespace: Some(namespace), port: Some(port) }),
                ..Route::new(&Self, resource, Field::new("data").key(key), Parent::IngressClass(Some("nginx")))
            })
        };
        entries.filter_map(route).collect()
    }

    fn login(&self, _: &Route, _: Proxy, _: &Labels, _: &Context) -> Login {
        Login::Absent
    }
}
