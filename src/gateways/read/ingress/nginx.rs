//! Reads an Ingress, and the ConfigMap of TCP ports, as ingress-nginx does.

use super::{AnnotatedLogin, Annotations, Controller, IngressPath, MissingLogin};
use crate::cluster::Inventory;
use crate::config::ServicePort;
use crate::gateways::read::{Entrance, EntranceBackend, EntranceReader, ObjectEntrances, Parent};
use crate::json::Text;
use crate::k8s::Object;
use crate::k8s::core::ConfigMap;
use crate::k8s::networking::Ingress;
use crate::krm::{Field, Labels};
use crate::model::{Demand, Login};

pub const PREFIX: &str = "nginx.ingress.kubernetes.io/";
/// The controller asks for no login below this path, unless its ConfigMap names other paths.
const OPEN_PATH: &str = "/.well-known/acme-challenge";

const ANNOTATIONS: Annotations = Annotations {
    prefixes: &[PREFIX],
    logins: "auth-url auth-type auth-secret auth-tls-secret auth-tls-verify-client auth-tls-match-cn enable-global-auth \
             satisfy ssl-passthrough canary",
    addresses: "whitelist-source-range allowlist-source-range",
    // These annotations tune a login, tune the calls that have passed the login, or refuse some of those calls.
    harmless: "auth-signin* auth-response-headers auth-method auth-realm auth-secret-type auth-keepalive* auth-cache-duration \
               auth-always-set-cookie auth-request-redirect auth-tls-verify-depth auth-tls-error-page auth-tls-pass-* \
               ssl-redirect force-ssl-redirect ssl-ciphers ssl-prefer-server-ciphers proxy-* upstream-* service-upstream \
               backend-protocol load-balance affinity* session-cookie-* rewrite-target use-regex app-root server-alias \
               permanent-redirect* temporal-redirect* from-to-www-redirect preserve-trailing-slash use-port-in-redirects \
               x-forwarded-prefix enable-cors cors-* limit-* denylist-source-range client-body-buffer-size canary-* \
               connection-proxy-header http2-push-preload enable-access-log enable-rewrite-log enable-opentelemetry \
               opentelemetry-* enable-opentracing enable-modsecurity enable-owasp-core-rules custom-headers websocket-services",
};

pub(super) const NGINX: Controller = Controller {
    name: Some("ingress-nginx"),
    account: Some(("ingress-nginx", "ingress-nginx")),
    login,
    annotations: Some(ANNOTATIONS),
    may_add: &["global-auth-url", "location-snippet", "server-snippet", "whitelist-source-range"],
    may_undo: &["no-auth-locations"],
};

/// Reads a boolean annotation as the controller does, with the spellings that Go accepts.
fn boolean_annotation(annotations: &Labels, key: &str) -> Option<bool> {
    match annotations.filled(PREFIX, key)? {
        "true" | "True" | "TRUE" | "t" | "T" | "1" => Some(true),
        "false" | "False" | "FALSE" | "f" | "F" | "0" => Some(false),
        _ => None,
    }
}

/// Whether an Ingress of the input that is no canary may have a login.
fn has_main_login(inventory: &Inventory) -> bool {
    let all = inventory.objects.of::<Ingress>().map(Object::annotations);
    let has_login =
        |it: &Labels| ["auth-url", "auth-type", "auth-tls-secret"].iter().any(|key| it.filled(PREFIX, key).is_some());
    all.filter(|it| boolean_annotation(it, "canary") != Some(true)).any(|it| has_login(&it))
}

fn login(path: &IngressPath, inventory: &Inventory) -> AnnotatedLogin {
    let value = |key| path.annotations.filled(PREFIX, key);
    let has = |key| value(key).is_some();
    let unread = |reason: &str| Ok(Demand::Unread(reason.into(), String::new()).into());
    // Plain HTTP asks for no certificate.
    let redirects = boolean_annotation(path.annotations, "ssl-redirect") != Some(false)
        || boolean_annotation(path.annotations, "force-ssl-redirect") == Some(true);
    let client_certificate = path.tls
        && redirects
        && has("auth-tls-secret")
        && value("auth-tls-verify-client").is_none_or(|verify| verify == "on");
    let evident = has("auth-url") || (has("auth-type") && has("auth-secret")) || client_certificate;
    let global = boolean_annotation(path.annotations, "enable-global-auth") == Some(true);
    match lets_others_pass(path) {
        Some(MissingLogin { fix, doubt: Some(_) }) if !has_main_login(inventory) => Err(fix.into()),
        Some(bypass) if evident || global || bypass.doubt.is_some() => Err(bypass),
        _ if evident && value("satisfy") == Some("any") => unread("`satisfy: any`, under which the controller's own list of addresses counts"),
        _ if evident => Ok(ANNOTATIONS.login(path.annotations)),
        _ if global => unread("the controller's global login"),
        _ if has("configuration-snippet") || has("server-snippet") => Ok(crate::model::Guard::of_kind(Login::Unverified)),
        _ => Err("Add nginx's auth-url, auth-type with auth-secret, auth-tls-secret with TLS and its redirect, or enable-global-auth".into()),
    }
}

/// Returns the fix if an annotation or the path lets some callers pass with no login.
pub fn lets_others_pass(path: &IngressPath) -> Option<MissingLogin> {
    let value = |key| path.annotations.filled(PREFIX, key);
    let allows_addresses = value("whitelist-source-range").or(value("allowlist-source-range")).is_some();
    if allows_addresses && value("satisfy") == Some("any") {
        Some("Under `satisfy: any` an allowed address needs no login. Remove that annotation".into())
    } else if boolean_annotation(path.annotations, "ssl-passthrough") == Some(true) {
        Some("Under `ssl-passthrough` nginx acts on no other annotation. Remove that one".into())
    } else if boolean_annotation(path.annotations, "canary") == Some(true) {
        let fix = "A canary Ingress has the login of the main one, not its own. Remove the annotation `canary`";
        Some(MissingLogin { fix, doubt: Some("the login of the main Ingress, of which this is a canary") })
    } else if path.path.starts_with(OPEN_PATH) {
        Some("nginx asks for no login below /.well-known/acme-challenge. Choose another path".into())
    } else {
        None
    }
}

/// Reads a ConfigMap that maps TCP ports to `namespace/service:port`. Such ports can have no login. A flag tells the
/// controller the ConfigMap's name, so any ConfigMap with such entries counts.
pub fn tcp_services<'r>(
    _: &EntranceReader<'r>,
    object: &'r Object<'r>,
    map: &ConfigMap,
    found: &mut ObjectEntrances<'r>,
) {
    let entrance = |(key, value): (&Text, &Text)| {
        let listening = key.parse().ok()?;
        let (namespace, rest) = value.trim().split_once('/')?;
        let (service, rest) = rest.split_once(':')?;
        let port = rest.split(':').next()?;
        let port = port.parse().map_or_else(|_| ServicePort::Name(port.into()), ServicePort::Number);
        Some(Entrance {
            scheme: Some("tcp"),
            port: Some(listening),
            paths: ["".into()].into(),
            backend: EntranceBackend::service(Some(namespace), service, Some(port)),
            ..Entrance::new(object, &Field::new("data").key(key), Parent::ingress_class(Some("nginx")))
        })
    };
    if !object.name().contains("udp") {
        found.entrances.extend(map.data.iter().filter_map(entrance));
    }
}
