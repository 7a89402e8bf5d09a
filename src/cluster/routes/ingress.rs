//! Ingress. Its login is in annotations, which each controller reads in its own way.

use std::collections::HashSet;

use serde_json::Value;

use super::route::{Backend, Context, Login, Route, RouteKind, below, suggests_login};
use crate::cluster::controllers::{self, Evidence, IngressPath, ServiceAnnotations};
use crate::cluster::{Objects, Parent, Proxy};
use crate::config::{CLASS_ANNOTATION, ControllerName};
use crate::krm::{Field, Labels, Resource, each};

pub struct Ingress;

impl RouteKind for Ingress {
    fn read<'a>(&self, resource: Resource<'a>, _: &Objects<'a>) -> Vec<Route<'a>> {
        if !resource.is("networking.k8s.io", "Ingress") {
            return Vec::new();
        }
        let spec = &resource.value["spec"];
        let class = spec["ingressClassName"].as_str().or(resource.annotation(CLASS_ANNOTATION));
        let to = |backend: &'a Value, field| {
            // An ALB takes this port to mean an action in an annotation, such as a redirect.
            let port = Some(&backend["service"]["port"]).filter(|port| port["name"] != "use-annotation");
            let backend = port.zip(backend["service"]["name"].as_str()).map(|(port, name)| {
                Backend::new(resource.namespace(), name, port.get("number").unwrap_or(&port["name"]))
            });
            Route { backend, scheme: Some("http"), ..Route::new(&Self, resource, field, Parent::IngressClass(class)) }
        };
        let fallback = spec.get("defaultBackend").map(|backend| to(backend, Field::new("spec.defaultBackend")));
        let mut found = Vec::from_iter(fallback.map(|route| Route { paths: vec![""], ..route }));

        // An entry without hosts covers all.
        let listed = |tls: &'a Value| {
            each(&tls["hosts"]).filter_map(Value::as_str).chain(tls["hosts"][0].is_null().then_some("*"))
        };
        let certified: HashSet<_> = each(&spec["tls"]).flat_map(listed).collect();
        for (rule, at) in below(spec, &Field::new("spec"), "rules") {
            let host = rule["host"].as_str().filter(|host| !host.is_empty()).unwrap_or("*");
            let wildcard = host.split_once('.').map(|(_, parent)| format!("*.{parent}")).unwrap_or_default();
            let tls = [host, &wildcard, "*"].iter().any(|name| certified.contains(name));
            found.extend(below(&rule["http"], &at.key("http"), "paths").map(|(path, at)| Route {
                scheme: Some(if tls { "https" } else { "http" }),
                hosts: vec![host],
                paths: vec![path["path"].as_str().unwrap_or("/")],
                ..to(&path["backend"], at.key("backend"))
            }));
        }
        found
    }

    fn login(&self, route: &Route, proxy: Proxy, service: &Labels, context: &Context) -> Login {
        let path = IngressPath {
            annotations: &route.annotations(),
            namespace: route.resource.namespace().or(context.namespace),
            tls: route.scheme == Some("https"),
            service: route.backend.as_ref().map_or("", |backend| backend.service),
            service_annotations: ServiceAnnotations::Written(service),
        };
        login_by_annotations(proxy, &path, context)
    }
}

pub(super) fn login_by_annotations(proxy: Proxy, path: &IngressPath, context: &Context) -> Login {
    match proxy {
        Proxy::Kubeflow => Login::Kubeflow,
        Proxy::Controller(ControllerName::Istio) => {
            Login::possible_if(context.policies.may_ask_for_login(Some(&context.installation.root_namespace)))
        }
        // An unknown class may be any controller's, and most annotations have nothing to do with a login.
        Proxy::Controller(ControllerName::Generic) => Login::possible_if(suggests_login(path.annotations)),
        Proxy::Controller(name) => match controllers::login(name, path, context.objects) {
            Evidence::Evident => Login::Controller,
            Evidence::Possible => Login::Possible,
            Evidence::Absent(_) => Login::Absent,
        },
        Proxy::Gateway(..) | Proxy::None => Login::Absent,
    }
}
