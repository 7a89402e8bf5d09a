//! Kubeflow's gateway. It has no login, so a test sends the header that the login would set.

use serde_json::json;

use super::Namespace;
use super::http::{self, Answer};

pub const URL: &str = "http://kubeflow.example.com";

/// curl's option that sends a request for any host to the gateway.
pub const ANY_HOST: [&str; 2] = ["--connect-to", "::kubeflow.example.com:"];

/// curl's option that makes a request `user`'s.
pub fn as_user(user: &str) -> String {
    format!("-Hkubeflow-userid: {user}")
}

/// A request by `user`, for a path of Kubeflow's own host or for a whole URL. `options` are curl's.
pub fn request(user: &str, place: &str, options: &[&str]) -> Answer {
    let url = if place.starts_with('/') { format!("{URL}{place}") } else { place.into() };
    http::request(&url, &[&ANY_HOST[..], &[&as_user(user)], options].concat())
}

/// The address of a Kubeflow at which `user` is logged in, for a browser, which cannot send the header. A host of the
/// profile's own adds it, and hands the request back to the gateway.
pub fn logged_in(profile: &Namespace, user: &str) -> String {
    let host = format!("{}.kubeflow.example.com", profile.name);
    let itself = "istio-ingressgateway.istio-system.svc.cluster.local";
    let login = json!({
        "rewrite": {"authority": "kubeflow.example.com"},
        "headers": {"request": {"set": {"kubeflow-userid": user}}},
        "route": [{"destination": {"host": itself, "port": {"number": 80}}}],
    });
    let route = json!({
        "apiVersion": "networking.istio.io/v1", "kind": "VirtualService", "metadata": {"name": "login"},
        "spec": {"gateways": ["kubeflow/kubeflow-gateway"], "hosts": [host], "http": [login]},
    });
    profile.apply(&route.to_string());
    format!("http://{host}")
}
