//! Turns the hosts and paths that the user wrote into routes with backends and logins, and checks them together.

mod address;
mod applications;
mod backend;
mod conflicts;
mod expand;
mod login;
mod pods;
pub(super) mod risks;
mod tls;

use std::collections::HashSet;
use std::str::FromStr;

use itertools::Itertools;

use crate::config::placeholder::{self, Values};
use crate::config::{Endpoint, PathType, ServicePort, Tls, names};
use crate::krm::Place;
use crate::model::{Input, Meta, NAMESPACE_WAYS, Owner, Route, Via, naming};
use crate::report::{Code, Report};

/// A piece of the user's text that may hold placeholders, and where it stands.
#[derive(Clone)]
struct Written {
    text: String,
    place: Place,
}

impl Written {
    fn new(text: &str, place: Place) -> Self {
        Self { text: text.into(), place }
    }

    /// Fills in the placeholders, and parses the text as a name.
    fn name<T: FromStr<Err = anyhow::Error>>(&self, values: Values, report: &mut Report) -> Option<T> {
        let text = self.fill(values, report)?;
        report.check(Code::InvalidConfig, &self.place, text.parse())
    }

    fn fill(&self, values: Values, report: &mut Report) -> Option<String> {
        match values.fill(&self.text) {
            Ok(text) => return Some(text),
            Err(placeholder::NAME) => {
                let message = "`{name}` stands for a Ray workload, and this route belongs to none. Remove it, or give \
                               that route a RayAccess of its own";
                report.add(Code::InvalidConfig, &self.place, message);
            }
            Err(_) => {
                let message = format!("`{{namespace}}` has no value, since the namespace is unknown. {NAMESPACE_WAYS}");
                report.add(Code::NamespaceUnknown, &self.place, message);
            }
        }
        None
    }
}

/// One route of one workload or namespace, as written.
#[derive(Clone)]
struct RouteDraft {
    via: Via,
    workload: Option<usize>,
    namespace: Option<String>,
    /// The position of its entry in the section's `hosts`.
    entry: Option<usize>,
    host: Written,
    path: Written,
    path_type: PathType,
    strip_prefix: Option<bool>,
    tls: (Vec<Tls>, Place),
    to: Destination,
}

#[derive(Clone)]
enum Destination {
    Endpoint(Endpoint),
    Service(Box<Written>, ServicePort),
}

pub fn plan(input: &Input, report: &mut Report) -> Vec<Route> {
    let mut named = HashSet::new();
    let routes =
        expand::drafts(input, report).iter().filter_map(|draft| route(input, draft, &mut named, report)).collect_vec();
    conflicts::report(input, &routes, report);
    applications::report_nested(input, &routes, report);
    for route in &routes {
        pods::report(input, route, report);
    }
    routes
}

/// Completes `draft` into a route. `named` holds the workloads that already have an HTTPRoute under their own name.
fn route(input: &Input, draft: &RouteDraft, named: &mut HashSet<usize>, report: &mut Report) -> Option<Route> {
    let config = input.config;
    let owner = draft.workload.map(|index| &input.workloads[index]);
    let values = Values { name: owner.map(|workload| workload.name.as_str()), namespace: draft.namespace.as_deref() };

    // All steps run even if one fails, so that one run shows every mistake.
    let host = address::host(&draft.host, values, report);
    let path = address::path(&draft.path, draft.path_type, values, report);
    let tls = host.as_ref().and_then(|host| tls::for_host(&draft.tls, host, values, report));
    // An HTTPRoute gets `ingress.annotations` only if the Ingress is disabled.
    let is_annotated =
        draft.via == Via::Ingress || (draft.via == Via::HttpRoute && config.spec.ingress.enabled == Some(false));
    let written = is_annotated.then_some(&config.spec.ingress.annotations).into_iter().flatten();
    let annotations = written.filter_map(|(key, text)| {
        Some((key.clone(), Written::new(text, config.at("ingress.annotations").key(key)).fill(values, report)?))
    });
    let annotations = annotations.collect();
    let (backend, ray) = backend::resolve(input, draft, values, report)?;

    let served =
        draft.workload.or(ray.and_then(|target| target.workload).filter(|&index| input.workloads[index].managed));
    let meta = match served {
        Some(index) => naming::object(&input.workloads[index], "ray"),
        None => Meta { name: config.name.clone(), namespace: None, workload: None },
    };
    let mut route = Route {
        via: draft.via,
        place: draft.path.place.clone(),
        host_place: draft.host.place.clone(),
        meta: Meta { namespace: draft.namespace.clone(), ..meta },
        entry: draft.entry,
        host: host.clone().unwrap_or_default(),
        path: path.clone().unwrap_or_default(),
        path_type: draft.path_type,
        tls: tls.unwrap_or_default(),
        annotations,
        backend,
        ray,
        removes_authorization: draft.via.gateway(input).removes_authorization,
        ..Route::default()
    };
    route.strips =
        draft.strip_prefix.unwrap_or_else(|| ray.is_some() && applications::serving(input, &route).is_none());
    // Each route gets its own HTTPRoute, since a login attaches to a whole HTTPRoute.
    if route.via == Via::HttpRoute
        && !served.is_some_and(|index| route.endpoint() == Some(Endpoint::Dashboard) && named.insert(index))
    {
        let digest = names::digest(&format!("{} {}", route.address(), route.path_type));
        route.meta.name = format!("{}-{digest}", names::fit(&route.meta.name, 200));
    }
    if let (Owner::Raygate, Some(name)) = (&route.backend.owner, (draft.via.gateway(input).port_name)(&route)) {
        route.backend.port = ServicePort::Name(name);
    }
    login::decide(input, &mut route, values, report);
    super::grants::complete(input, &mut route);
    route.service_annotations = (draft.via.gateway(input).service_annotations)(&route);
    host.and(path)?;
    address::check_fit(input, &route, report);
    Some(route)
}
