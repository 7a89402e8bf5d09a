//! Writes raygate's own routes and logins. Each gateway has one file.

mod alb;
mod cluster_routes;
mod envoy;
mod fields;
mod gateway_api;
mod gce;
mod generic;
mod gke;
mod ingress;
mod istio;
mod istio_gateway;
mod kubeflow;
mod nginx;
mod traefik;
mod via;

pub use fields::check_fields;
pub use via::assumptions;

use crate::config::{AuthMode, ControllerName, Implementation};
use crate::emit::Object;
use crate::krm::Labels;
use crate::model::{Input, Route};
use crate::report::Report;

pub struct Gateway {
    /// As it reads in a sentence, unless it is an ingress controller.
    name: &'static str,
    /// The logins that raygate writes for it, and what to do in place of another.
    pub logins: &'static [AuthMode],
    pub other_logins: &'static str,
    /// It takes no backend whose port is marked as TCP, as those of KubeRay's head Service are.
    pub needs_http_port: bool,
    /// The name by which it must refer to the port of a Service that raygate makes.
    pub port_name: fn(&Route) -> Option<String>,
    /// Where it cannot do one of these two, the text names the alternative.
    pub strips_prefix: Result<(), &'static str>,

    pub carries_grpc: Result<(), &'static str>,
    pub removes_authorization: bool,
    /// Whether it reads the route's path as a pattern although its type is `Exact`.
    pub takes_exact_pattern: fn(&Route) -> bool,
    /// Whether the route has TLS, which some controllers take from an annotation.
    pub has_tls: fn(&Route) -> bool,
    /// The namespace in which it reads a route's TLS Secret, or where it takes certificates from in place of that.
    pub secrets_in: fn(&Route, &Input) -> Result<Option<String>, &'static str>,
    /// The annotations that it needs on the route's Service.
    pub service_annotations: fn(&Route) -> Labels,
    /// Whether the first route would take requests that are meant for the second, whose path lies below its own.
    pub shadows: fn(&Route, &Route) -> bool,
    /// Reports what it alone refuses or mishandles in these routes.
    pub check: fn(&[&Route], &Input, &mut Report),
    pub objects: fn(&[&Route], &Input) -> Vec<Object>,
}

impl Gateway {
    fn of(name: ControllerName) -> &'static Self {
        match name {
            ControllerName::Istio => &istio::ISTIO,
            ControllerName::Nginx => &nginx::NGINX,
            ControllerName::Traefik => &traefik::TRAEFIK,
            ControllerName::Alb => &alb::ALB,
            ControllerName::Gce | ControllerName::GceInternal => &gce::GCE,
            ControllerName::Generic => &generic::GENERIC,
        }
    }

    fn implementing(name: Implementation) -> &'static Self {
        match name {
            Implementation::Generic => &gateway_api::GATEWAY_API,
            Implementation::EnvoyGateway => &envoy::ENVOY,
            Implementation::Istio => &istio_gateway::ISTIO_GATEWAY,
            Implementation::Gke => &gke::GKE,
            Implementation::Traefik => &traefik::TRAEFIK_GATEWAY,
        }
    }

    /// An ingress controller that takes plain Ingresses as they are.
    const PLAIN: Self = Self {
        name: "",
        logins: &[],
        other_logins: "",
        needs_http_port: false,
        port_name: |_| None,
        strips_prefix: Ok(()),

        carries_grpc: Ok(()),
        removes_authorization: false,
        takes_exact_pattern: |_| false,
        has_tls: |route| !route.tls.is_empty(),
        secrets_in: |route, _| Ok(route.meta.namespace.clone()),
        service_annotations: |_| Labels::new(),
        shadows: |_, _| false,
        check: |_, _, _| {},
        objects: |routes, input| ingress::Writer::PLAIN.objects(routes, input),
    };
}
