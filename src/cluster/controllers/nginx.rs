//! ingress-nginx's logins.

use super::path::{Evidence, IngressPath};

pub const PREFIX: &str = "nginx.ingress.kubernetes.io/";

pub(super) fn login(path: &IngressPath) -> Evidence {
    let value = |key| path.get(PREFIX, key);
    let has = |key| value(key).is_some();
    let client_certificate =
        path.tls && has("auth-tls-secret") && value("auth-tls-verify-client").is_none_or(|verify| verify == "on");
    let evident = has("auth-url") || (has("auth-type") && has("auth-secret")) || client_certificate;
    let global = value("enable-global-auth") == Some("true");
    if let Some(bypass) = lets_others_pass(path).filter(|_| evident || global) {
        Evidence::Absent(bypass)
    } else if evident && value("satisfy") != Some("any") {
        Evidence::Evident
    } else if evident || global || has("configuration-snippet") || has("server-snippet") {
        Evidence::Possible
    } else {
        Evidence::Absent(
            "Add nginx's auth-url, auth-type with auth-secret, auth-tls-secret with TLS, or enable-global-auth",
        )
    }
}

/// How to be rid of an annotation under which some callers need no login.
pub fn lets_others_pass(path: &IngressPath) -> Option<&'static str> {
    let value = |key| path.get(PREFIX, key);
    let allows_addresses = value("whitelist-source-range").or(value("allowlist-source-range")).is_some();
    if allows_addresses && value("satisfy") == Some("any") {
        Some("Under `satisfy: any` an allowed address needs no login. Remove that annotation")
    } else if value("canary") == Some("true") {
        Some("A canary Ingress has the login of the main one, not its own. Remove the annotation `canary`")
    } else {
        None
    }
}
