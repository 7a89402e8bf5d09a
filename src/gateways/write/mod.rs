//! Writes raygate's own routes and logins. Each gateway declares here what it can do.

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
pub use gce::logins_by_service;
pub use via::assumptions;

use crate::config::{AuthMode, ControllerName, Implementation};
use crate::emit::Object;
use crate::krm::Labels;
use crate::model::{Input, Risk, Route};
use crate::report::Report;

/// Says what one ingress controller or gateway can do, and how raygate checks and writes its routes.
#[expect(clippy::struct_excessive_bools, reason = "they do not depend on each other")]
pub struct Gateway {
    /// The gateway's name for use in a sentence. An ingress controller leaves the name empty.
    name: &'static str,
    /// `logins` lists the modes that raygate writes for the gateway, and `other_logins` is the advice for any other
    /// mode.
    pub logins: &'static [AuthMode],
    pub other_logins: &'static str,
    /// Whether the gateway refuses a backend port that is marked as TCP, as the ports of KubeRay's head Service are.
    pub needs_http_port: bool,
    /// Returns the name by which the gateway must refer to the port of a Service that raygate makes.
    pub port_name: fn(&Route) -> Option<String>,
    /// If the gateway cannot strip a prefix or carry gRPC, the error text names the alternative.
    pub strips_prefix: Result<(), &'static str>,
    pub carries_grpc: Result<(), &'static str>,
    pub removes_authorization: bool,
    /// Whether the gateway reads the route's path as a pattern although the path's type is `Exact`.
    pub takes_exact_pattern: fn(&Route) -> bool,
    /// Whether the route has TLS, which some controllers take from an annotation.
    pub has_tls: fn(&Route) -> bool,
    /// Returns the namespace in which the gateway reads a route's TLS Secret. The error says where the gateway takes
    /// certificates from instead.
    pub secrets_in: fn(&Route, &Input) -> Result<Option<String>, &'static str>,
    /// Returns the annotations that the gateway needs on the route's Service.
    pub service_annotations: fn(&Route) -> Labels,
    /// Whether the first route would take requests for the second route, whose path lies below the first's.
    pub shadows: fn(&Route, &Route) -> bool,
    /// The address blocks from which the gateway checks a backend's health, if they are not those of its requests.
    pub health_checks_from: &'static [&'static str],
    /// Whether each Ingress becomes a load balancer with an address of its own.
    pub ingress_is_balancer: bool,
    /// Whether an issuer on one route makes the gateway refuse invalid tokens on all of its routes.
    pub verifies_every_token: bool,
    /// Whether a login is set on a Service, and so holds for every route to that Service.
    pub has_login_per_service: bool,
    /// Returns the risks that this gateway alone has, and that no field above describes.
    pub risks: fn(&[&Route], &Input) -> Vec<Risk>,
    /// Reports what this particular gateway refuses in the routes.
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
        health_checks_from: &[],
        ingress_is_balancer: false,
        verifies_every_token: false,
        has_login_per_service: false,
        risks: |_, _| Vec::new(),
        check: |_, _, _| {},
        objects: |routes, input| ingress::Writer::PLAIN.objects(routes, input),
    };
}
