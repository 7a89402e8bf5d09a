//! Kubeflow's gateway. It has no login, so a test sends the header that the login would set.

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
