//! Ingress. Its login is in annotations, which each controller reads in its own way.

use std::collections::HashSet;

use super::route::{Backend, Context, Login, Route, RouteKind, below};
use crate::cluster::controllers::{self, IngressPath, ServiceAnnotations, alb};
use crate::cluster::{Objects, Parent, Proxy};
use crate::config::{CLASS_ANNOTATION, ControllerName};
use crate::json::Json;
use crate::krm::annotations::GENERATED_BY;
use crate::krm::{Field, Labels, Resource, each};

pub struct Ingress;

impl RouteKind for Ingress {
    fn reads(&self, resource: Resource) -> bool {
        resource.is("networking.k8s.io", "Ingress")
    }

    fn routes<'a>(&self, resource: Resource<'a>, _: &Objects<'a>) -> Vec<Route<'a>> {
        let spec = &resource.value["spec"];
        let parent = Parent::IngressClass(spec["ingressClassName"].as_str().or(resource.annotation(CLASS_ANNOTATION)));
        let mut found = Vec::new();
        let mut add = |backend: &'a Json, field, scheme, host, path| {
            let route = Route::new(&Self, resource, field, parent);
            let route = Route { scheme: Some(scheme), hosts: vec![host], paths: vec![path], ..route };
            let backends = backends(resource, &backend["service"]);
            found.extend(backends.is_empty().then(|| route.clone()));
            found.extend(backends.into_iter().map(|backend| Route { backend: Some(backend), ..route.clone() }));
        };
        if let Some(backend) = spec.get("defaultBackend") {
            add(backend, Field::new("spec.defaultBackend"), "http", "*", "");
        }

        // An entry without hosts covers all.
        let listed = |tls: &'a Json| {
            each(&tls["hosts"]).filter_map(Json::as_str).chain(tls["hosts"][0].is_null().then_some("*"))
        };
        let certified: HashSet<_> = each(&spec["tls"]).flat_map(listed).collect();
        for (rule, at) in below(spec, &Field::new("spec"), "rules") {
            let host = rule["host"].as_str().filter(|host| !host.is_empty()).unwrap_or("*");
            let wildcard = host.split_once('.').map(|(_, parent)| format!("*.{parent}")).unwrap_or_default();
            let tls = [host, &wildcard, "*"].iter().any(|name| certified.contains(name));
            for (path, at) in below(&rule["http"], &at.key("http"), "paths") {
                let text = path["path"].as_str().filter(|text| !text.is_empty()).unwrap_or("/");
                add(&path["backend"], at.key("backend"), if tls { "https" } else { "http" }, host, text);
            }
        }
        found
    }

    fn login(&self, route: &Route, _: Proxy, service: &Labels, context: &Context) -> Login {
        let path = IngressPath {
            annotations: &route.annotations(),
            namespace: route.resource.namespace().or(context.namespace),
            tls: route.scheme == Some("https"),
            service: route.backend.as_ref().map_or("", |backend| backend.service),
            service_annotations: ServiceAnnotations::Written(service),
        };
        login_by_annotations(route.parent, &path, context)
    }
}

fn backends<'a>(ingress: Resource<'a>, service: &'a Json) -> Vec<Backend<'a>> {
    let (Some(name), port) = (service["name"].as_str(), &service["port"]) else { return Vec::new() };
    if port["name"] == "use-annotation" {
        // An ALB takes this to mean an action in an annotation, which may forward or answer by itself.
        let action = ingress.annotation(&format!("{}actions.{name}", alb::PREFIX)).unwrap_or_default();
        let backend = |(service, port)| Backend { service, namespace: ingress.namespace(), port };
        return alb::forwards_to(action).into_iter().map(backend).collect();
    }
    vec![Backend::new(ingress.namespace(), name, port.get("number").unwrap_or(&port["name"]))]
}

pub(super) fn login_by_annotations(parent: Parent, path: &IngressPath, context: &Context) -> Login {
    match context.installation.proxy(parent) {
        Proxy::Kubeflow => Login::Kubeflow,
        Proxy::Controller(ControllerName::Istio) => {
            Login::possible_if(context.guards_gateway(Parent::IngressClass(None)))
        }
        Proxy::Controller(ControllerName::Generic) => Login::possible_if(suggests_login(parent, path.annotations)),
        Proxy::Controller(name) => controllers::login(name, path, context.objects).into(),
        Proxy::Gateway(..) | Proxy::None => Login::Absent,
    }
}

/// Whether an annotation for a controller that raygate cannot read is named like a login. It is for that controller if
/// its prefix holds `ingress` or a word of the class, as `konghq.com` does of `kong`, or if a RayAccess put it there.
pub(super) fn suggests_login(parent: Parent, annotations: &Labels) -> bool {
    const WORDS: [&str; 10] =
        ["auth", "oidc", "sso", "saml", "jwt", "login", "plugin", "middleware", "snippet", "polic"];
    let is_for_it = |prefix: &str| match parent {
        _ if annotations.contains_key(GENERATED_BY) => true,
        Parent::IngressClass(class) => {
            let words = class.unwrap_or_default().split(['-', '.']).filter(|word| word.len() > 2);
            words.chain(["ingress"]).any(|word| prefix.contains(word))
        }
        _ => false,
    };
    let mut keys = annotations.keys().filter_map(|key| key.split_once('/'));
    keys.any(|(prefix, name)| is_for_it(prefix) && WORDS.iter().any(|word| name.contains(word)))
}
