//! Reads an Ingress. Its login is in annotations, which each controller reads in its own way.

use std::collections::HashSet;

use crate::cluster::Inventory;
use crate::config::{CLASS_ANNOTATION, ControllerName};
use crate::gateways::routes::below;
use crate::gateways::{BackendRef, Gateway, Parent, Proxy, RouteRule};
use crate::json::Json;
use crate::krm::annotations::{GENERATED_BY, GENERATED_FOR};
use crate::krm::{Field, Labels, Resource, each, labels};
use crate::model::{Login, Owner, Route};

/// As much of an Ingress as a controller reads to find a login on one path.
pub struct IngressPath<'p> {
    pub annotations: &'p Labels,
    pub namespace: Option<&'p str>,
    /// `spec.tls` covers its host.
    pub tls: bool,
    /// raygate is about to write it, with its presets.
    pub is_planned: bool,
    pub service: &'p str,
    /// Nothing if raygate is about to make the Service, with those that the controller needs.
    pub service_annotations: Option<&'p Labels>,
}

impl<'p> IngressPath<'p> {
    pub fn of(route: &'p Route) -> Self {
        const UNSEEN: &Labels = &Labels::new();
        let service_annotations = match &route.backend.owner {
            Owner::Raygate => None,
            Owner::Other { annotations, .. } => Some(annotations),
            Owner::Unseen => Some(UNSEEN),
        };
        let (namespace, service) = (route.meta.namespace.as_deref(), &route.backend.service);
        Self {
            annotations: &route.annotations,
            namespace,
            tls: !route.tls.is_empty(),
            is_planned: true,
            service,
            service_annotations,
        }
    }
}

/// Without `generated-for`, which grows with the routes of a merged Ingress.
pub fn annotations(route: Resource) -> Labels {
    let mut annotations = labels(&route.value["metadata"]["annotations"]);
    annotations.remove(GENERATED_FOR);
    annotations
}

pub fn read<'a>(resource: Resource<'a>, inventory: &Inventory<'a>) -> Vec<RouteRule<'a>> {
    let spec = &resource.value["spec"];
    let parent = Parent::IngressClass(spec["ingressClassName"].as_str().or(resource.annotation(CLASS_ANNOTATION)));
    let (annotations, namespace) = (&annotations(resource), resource.namespace().or(inventory.namespace));
    let mut found = Vec::new();
    let mut add = |backend: &'a Json, field, scheme, host, path| {
        let route = RouteRule::new(resource, field, parent);
        let route = RouteRule { scheme: Some(scheme), hosts: vec![host], paths: vec![path], ..route };
        let backends = backends(resource, &backend["service"]);
        found.extend(backends.is_empty().then(|| route.clone()));
        for backend in backends {
            let (service, of_service) = (backend.service, inventory.service_annotations(namespace, backend.service));
            let path = IngressPath {
                annotations,
                namespace,
                tls: scheme == "https",
                is_planned: false,
                service,
                service_annotations: Some(&of_service),
            };
            found.push(RouteRule { login: login(parent, &path, inventory), backend: Some(backend), ..route.clone() });
        }
    };
    if let Some(backend) = spec.get("defaultBackend") {
        add(backend, Field::new("spec.defaultBackend"), "http", "*", "");
    }

    // An entry without hosts covers all.
    let listed =
        |tls: &'a Json| each(&tls["hosts"]).filter_map(Json::as_str).chain(tls["hosts"][0].is_null().then_some("*"));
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

fn backends<'a>(ingress: Resource<'a>, service: &'a Json) -> Vec<BackendRef<'a>> {
    let (Some(name), port) = (service["name"].as_str(), &service["port"]) else { return Vec::new() };
    if port["name"] == "use-annotation" {
        // An ALB takes this to mean an action in an annotation, which may forward or answer by itself.
        let action = ingress.annotation(&format!("{}actions.{name}", crate::gateways::alb::PREFIX)).unwrap_or_default();
        let backend = |(service, port)| BackendRef { service, namespace: ingress.namespace(), port };
        return crate::gateways::alb::forwards_to(action).into_iter().map(backend).collect();
    }
    vec![BackendRef::new(ingress.namespace(), name, port.get("number").unwrap_or(&port["name"]))]
}

/// The login that the proxy of `parent` puts before `path`.
pub fn login(parent: Parent, path: &IngressPath, inventory: &Inventory) -> Login {
    match parent.proxy(inventory.installation.of(path.namespace)) {
        Proxy::Kubeflow => Login::Kubeflow,
        Proxy::Controller(ControllerName::Generic) => Login::unverified_if(suggests_login(parent, path.annotations)),
        Proxy::Controller(name) => (Gateway::of(name).login)(path, inventory).unwrap_or_default(),
        Proxy::Gateway(..) | Proxy::None => Login::None,
    }
}

/// Whether an annotation for a controller that raygate cannot read is named like a login. It is for that controller if
/// its prefix holds `ingress` or a word of the class, as `konghq.com` does of `kong`, or if a RayAccess put it there.
pub fn suggests_login(parent: Parent, annotations: &Labels) -> bool {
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
