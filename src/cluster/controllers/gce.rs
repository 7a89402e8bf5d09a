//! GKE's login, Identity-Aware Proxy, which a BackendConfig turns on for each Service.

use super::path::{Evidence, IngressPath, ServiceAnnotations};
use crate::cluster::Objects;
use crate::json::Json;

/// An annotation of Services. Given in `ingress.annotations`, it names a BackendConfig to use in place of ours.
pub const BACKEND_CONFIG: &str = "cloud.google.com/backend-config";

/// The name of the BackendConfig that raygate makes for `service`.
pub fn config_name(service: &str) -> String {
    format!("{service}-raygate")
}

pub(super) fn login(path: &IngressPath, objects: &Objects) -> Evidence {
    let in_force = match path.service_annotations {
        ServiceAnnotations::Generated => path.annotations.get(BACKEND_CONFIG),
        ServiceAnnotations::Written(annotations) => annotations.get(BACKEND_CONFIG),
        ServiceAnnotations::Unseen => None,
    };
    let named = in_force.map(|text| Json::from_text(text));
    let name = named.as_ref().filter(|named| named["ports"].is_null()).and_then(|named| named["default"].as_str());
    let theirs = name.and_then(|name| objects.find("cloud.google.com", "BackendConfig", path.namespace, name));
    let ours = (in_force.is_none() && path.service_annotations == ServiceAnnotations::Generated)
        || (name == Some(&config_name(path.service)) && !path.annotations.contains_key(BACKEND_CONFIG));
    if theirs.is_some_and(|config| config.value["spec"]["iap"]["enabled"] == true) {
        Evidence::Evident
    } else if ours && theirs.is_none() {
        Evidence::Possible
    } else {
        Evidence::Absent(
            "Identity-Aware Proxy is set for each Service. Annotate the backend with \
             cloud.google.com/backend-config: '{\"default\":\"NAME\"}', NAME being raygate's `<Service>-raygate` or a \
             BackendConfig in the input that enables it",
        )
    }
}
