//! What each ingress controller takes for a login. The plan asks this of its routes, and the audit of any Ingress.

pub mod alb;
pub mod gce;
pub mod nginx;
mod path;
pub mod traefik;

pub use path::{Evidence, IngressPath, ServiceAnnotations};

use super::Objects;
use crate::config::ControllerName;

pub fn login(controller: ControllerName, path: &IngressPath, objects: &Objects) -> Evidence {
    match controller {
        ControllerName::Nginx => nginx::login(path),
        ControllerName::Traefik => traefik::login(path, objects),
        ControllerName::Alb => alb::login(path),
        ControllerName::Gce | ControllerName::GceInternal => gce::login(path, objects),
        ControllerName::Istio => Evidence::Absent(
            "Istio reads none. Use `rayToken`, or put a login policy on the gateway and say mode `none`",
        ),
        ControllerName::Generic if path.annotations.is_empty() => {
            Evidence::Absent("Add your controller's to ingress.annotations")
        }
        ControllerName::Generic => Evidence::Possible,
    }
}
