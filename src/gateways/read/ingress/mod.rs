//! Reads an Ingress. Its login is in annotations, which each controller reads in its own way.

mod alb;
mod annotations;
mod gce;
mod nginx;
mod settings;
mod traefik;

use std::collections::HashSet;
use std::rc::Rc;

pub use alb::PREFIX as ALB_PREFIX;
pub(super) use annotations::Annotations;
pub use annotations::is_harmless;
pub use gce::{BACKEND_CONFIG, config_name};
pub(super) use nginx::tcp_services;
pub use nginx::{PREFIX as NGINX_PREFIX, lets_others_pass};
pub(super) use settings::Settings;
pub(super) use traefik::TRAEFIK;
pub use traefik::{PREFIX as TRAEFIK_PREFIX, reference as traefik_reference};

use super::{Entrance, EntranceBackend, EntranceReader, ObjectEntrances, Parent, Path, PathKind, Proxy, Rewrite};
use crate::cluster::{Installation, Inventory};
use crate::config::{CLASS_ANNOTATION, ControllerName};
use crate::k8s::Object;
use crate::k8s::networking::{self, Ingress};
use crate::krm::{Field, Labels};
use crate::model::{Demand, Guard, Login, Owner, Route};

/// The login that an Ingress's annotations show, or what the annotations lack for a login.
pub type AnnotatedLogin = Result<Guard, MissingLogin>;

pub struct MissingLogin {
    pub fix: &'static str,
    /// If the route may have a login all the same, this says what the login depends on.
    doubt: Option<&'static str>,
}

impl From<&'static str> for MissingLogin {
    fn from(fix: &'static str) -> Self {
        Self { fix, doubt: None }
    }
}

/// How one controller reads an Ingress.
pub struct Controller {
    /// A part of the controller's name in an IngressClass's `spec.controller`.
    pub name: Option<&'static str>,
    /// The namespace and service account that the controller usually has, if it runs in the cluster.
    pub account: Option<(&'static str, &'static str)>,
    pub login: fn(&IngressPath, &Inventory) -> AnnotatedLogin,
    /// This is `None` if raygate does not know which annotations the controller reads.
    annotations: Option<Annotations>,
    /// The controller-wide settings that may add a login to every route, and the settings that may remove a login.
    may_add: &'static [&'static str],
    may_undo: &'static [&'static str],
}

const GENERIC: Controller = Controller {
    name: None,
    account: None,
    login: |_, _| Err("Add your controller's to ingress.annotations".into()),
    annotations: None,
    may_add: &[],
    may_undo: &[],
};

const ISTIO: Controller = Controller {
    login: |_, _| {
        Err("Istio reads none. Use `rayToken`, or put a login policy on the gateway and say mode `none`".into())
    },
    annotations: Some(Annotations { prefixes: &[], logins: "", addresses: "", harmless: "" }),
    ..GENERIC
};

impl Controller {
    pub fn of(name: ControllerName) -> &'static Self {
        match name {
            ControllerName::Istio => &ISTIO,
            ControllerName::Nginx => &nginx::NGINX,
            ControllerName::Traefik => &TRAEFIK,
            ControllerName::Alb => &alb::ALB,
            ControllerName::Gce | ControllerName::GceInternal => &gce::GCE,
            ControllerName::Generic => &GENERIC,
        }
    }

    /// Returns the controller that serves `parent`. Any gateway, Kubeflow's included, counts as Istio.
    pub(super) fn serving(parent: &Parent, installation: &Installation) -> &'static Self {
        if let Proxy::Controller(name) = parent.proxy(installation) { Self::of(name) } else { &ISTIO }
    }

    /// Returns the fields of the annotations that this controller may act on and that raygate does not know.
    pub(super) fn left_over<'a>(&'a self, all: &'a Labels) -> impl Iterator<Item = Field> + 'a {
        let is_known = |key: &str| match &self.annotations {
            Some(own) => own.knows(key),
            // The class may be another name for a controller that raygate knows.
            None => {
                is_harmless(key)
                    || [&nginx::NGINX, &TRAEFIK, &alb::ALB, &gce::GCE]
                        .iter()
                        .flat_map(|it| &it.annotations)
                        .any(|it| it.lists_as_harmless(key))
            }
        };
        all.keys().filter(move |key| !is_known(key)).map(|key| Field::new("metadata.annotations").key(key))
    }

    pub(super) fn guard(&self, path: &IngressPath, reader: &EntranceReader) -> Guard {
        let login = match (self.login)(path, reader.inventory) {
            Ok(guard) => guard,
            Err(MissingLogin { doubt: Some(reason), .. }) => Demand::Unread(reason.into(), String::new()).into(),
            Err(_) => Guard::open(),
        };
        let addresses = self.annotations.iter().map(|own| own.addresses(path.annotations));
        let guard = if login.login() > Login::Unverified { login } else { Guard::all(addresses.chain([login])) };
        reader.settings.applied_to(guard, self, reader.inventory)
    }
}

/// The parts of an Ingress that a controller reads to find the login on one path.
pub struct IngressPath<'p> {
    pub annotations: &'p Labels,
    pub namespace: Option<&'p str>,
    pub path: &'p str,
    /// Whether `spec.tls` covers the path's host.
    pub tls: bool,
    /// Whether raygate is about to write the Ingress, with its default annotations.
    pub is_planned: bool,
    pub service: &'p str,
    /// This is `None` if raygate is about to make the Service, with the annotations that the controller needs.
    pub service_annotations: Option<&'p Labels>,
}

impl<'p> IngressPath<'p> {
    fn may_be_rewritten(&self, inventory: &Inventory) -> bool {
        let is_to_itself = |target: &str| {
            let prefix = self.path.strip_suffix("(/|$)(.*)").map(|it| it.replace("\\.", "."));
            prefix.is_some_and(|prefix| target == format!("{prefix}$1$2"))
        };
        self.annotations.iter().any(|(key, value)| match key.rsplit_once("/transforms.") {
            Some((_, service)) => service == self.service,
            None => key.contains("rewrite") && !is_to_itself(value),
        }) || traefik::middlewares(self, inventory).iter().any(|(_, it)| it.is_none_or(|it| !it.keeps_path()))
    }

    pub fn of(route: &'p Route) -> Self {
        const UNSEEN: &Labels = &Labels::new();
        let service_annotations = match &route.backend.owner {
            Owner::Raygate => None,
            Owner::Other { annotations, .. } => Some(annotations),
            Owner::Unseen => Some(UNSEEN),
        };
        Self {
            annotations: &route.annotations,
            namespace: route.meta.namespace.as_deref(),
            path: &route.path,
            tls: !route.tls.is_empty(),
            is_planned: true,
            service: &route.backend.service,
            service_annotations,
        }
    }
}

pub(super) fn read<'r>(
    reader: &EntranceReader<'r>,
    object: &'r Object<'r>,
    spec: &Ingress,
    found: &mut ObjectEntrances<'r>,
) {
    let (inventory, annotations) = (reader.inventory, &object.annotations());
    let (by_field, by_annotation) = (spec.ingress_class_name.as_deref(), annotations.get(CLASS_ANNOTATION));
    let (parent, namespace) =
        (Parent::ingress_class(by_field.or(by_annotation)), object.namespace().or(inventory.namespace));
    let controller = Controller::serving(&parent, inventory.installation_of(object));
    // The controllers do not agree on whether `ingressClassName` or the class annotation wins.
    let other_class = by_field.zip(by_annotation).filter(|(one, other)| one != other);
    let other_class = other_class.map(|_| Field::new("metadata.annotations").key(CLASS_ANNOTATION));
    found.left_over.extend(controller.left_over(annotations).chain(other_class).map(|field| (object, field)));

    let mut last: Option<Rc<Guard>> = None;
    let mut add = |backend: &networking::Backend, field: Field, tls: bool, host: &str, path: Path| {
        let shape = Entrance {
            scheme: Some(if tls { "https" } else { "http" }),
            hosts: [host.into()].into(),
            paths: [path.clone()].into(),
            ..Entrance::new(object, &field, parent.clone())
        };
        let backends = backends(object, backend);
        found.entrances.extend(backends.is_empty().then(|| shape.clone()));
        for backend in backends {
            let EntranceBackend::Service(to) = &backend else { continue };
            let of_service = &inventory.service_annotations(namespace, &to.service);
            let (path, service, service_annotations) = (&path.text, &to.service, Some(of_service));
            let path =
                &IngressPath { annotations, namespace, path, tls, is_planned: false, service, service_annotations };
            let (guard, rewrite) =
                (controller.guard(path, reader), Rewrite::unknown_if(path.may_be_rewritten(inventory)));
            let doubt = controller.left_over(of_service).next().map(|field| {
                let reason = format!("{field} of the Service {service}, which raygate cannot read");
                Rc::new(Demand::Unread(reason, format!("{of_service:?}")).into())
            });
            let guard = last.take().filter(|it| **it == guard).unwrap_or_else(|| guard.into());
            found.entrances.push(Entrance {
                guard: last.insert(guard).clone(),
                doubt,
                backend,
                rewrite,
                ..shape.clone()
            });
        }
    };
    if let Some(backend) = &spec.default_backend {
        add(backend, Field::new("spec.defaultBackend"), false, "*", "".into());
    }

    // A `tls` entry without hosts covers all hosts.
    let listed = spec
        .tls
        .iter()
        .flat_map(|tls| tls.hosts.iter().map(crate::json::Text::as_str).chain(tls.hosts.is_empty().then_some("*")));
    let certified: HashSet<_> = listed.collect();
    for (index, rule) in spec.rules.iter().enumerate() {
        let host = if rule.host.is_empty() { "*" } else { &rule.host };
        let wildcard = host.split_once('.').map(|(_, parent)| format!("*.{parent}")).unwrap_or_default();
        let tls = [host, &wildcard, "*"].iter().any(|name| certified.contains(name));
        for (position, it) in rule.http.paths.iter().enumerate() {
            let mut path = Path::from(if it.path.is_empty() { "/" } else { &it.path });
            if it.path_type == "Exact"
                && path.kind == PathKind::Segments
                && !annotations.keys().any(|key| key.ends_with("/use-regex"))
            {
                path.kind = PathKind::Exact;
            }
            let field = Field::new("spec.rules").index(index).join("http.paths").index(position).key("backend");
            add(&it.backend, field, tls, host, path);
        }
    }
}

fn backends(ingress: &Object, backend: &networking::Backend) -> Vec<EntranceBackend> {
    let Some(service) = &backend.service else { return Vec::new() };
    let port = service.port.number.clone().or(service.port.name.clone());
    if port.as_ref().is_some_and(|it| it.to_string() == "use-annotation") {
        return alb::forwards_to(ingress, &service.name);
    }
    vec![EntranceBackend::service(ingress.namespace(), &service.name, port)]
}
