//! Kubeflow's gateway, behind its login.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};
use std::time::Instant;

use serde_json::json;

use super::http::{self, Answer};
use super::wait_for;

pub const URL: &str = "http://kubeflow.example.com";
const ISSUER: &str = "https://auth.example.com";

/// curl's option that sends a request for any host to the gateway.
pub const ANY_HOST: [&str; 2] = ["--connect-to", "::kubeflow.example.com:"];

/// An ID token of `user`, which holds for at least half an hour.
pub fn token(user: &str) -> String {
    static KNOWN: LazyLock<Mutex<HashMap<String, (String, Instant)>>> = LazyLock::new(Mutex::default);
    let mut known = KNOWN.lock().unwrap();
    known.retain(|_, (_, since)| since.elapsed().as_secs() < 1800);
    let ask = || http::request(&format!("{ISSUER}/token?user={user}"), &["--insecure"]).with_status(200);
    known.entry(user.into()).or_insert_with(|| (wait_for(ask).body, Instant::now())).0.clone()
}

/// curl's option that makes a request `user`'s.
pub fn as_user(user: &str) -> String {
    format!("-HAuthorization: Bearer {}", token(user))
}

/// The same for `--headers` of Ray's command line.
pub fn headers(user: &str) -> String {
    json!({"Authorization": format!("Bearer {}", token(user))}).to_string()
}

/// curl's option that only claims to be `user`, in the header that the gateway writes.
pub fn claiming(user: &str) -> String {
    format!("-Hkubeflow-userid: {user}")
}

/// A request by `user`, for a path of Kubeflow's own host or for a whole URL. `options` are curl's.
pub fn request(user: &str, place: &str, options: &[&str]) -> Answer {
    let url = if place.starts_with('/') { format!("{URL}{place}") } else { place.into() };
    http::request(&url, &[&ANY_HOST[..], &[&as_user(user)], options].concat())
}

/// The address at which a browser logs in as `user`, and is sent on to this path of Kubeflow's.
pub fn logged_in(user: &str, path: &str) -> String {
    let escaped = |text: &str| {
        ["%", "#", "?", "&"]
            .iter()
            .fold(text.to_owned(), |text, it| text.replace(it, &format!("%{:X}", it.as_bytes()[0])))
    };
    format!("{ISSUER}/login?user={user}&next={}", escaped(&format!("{URL}/oauth2/start?rd={}", escaped(path))))
}
