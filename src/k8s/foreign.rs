//! Inspects objects that raygate has no reader for: which pods they may select, and which hosts they name.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;

use super::{Object, cloud, core, envoy_filter, envoy_gateway, gateway_api, istio, networking, security, traefik};
use crate::config::Selector;
use crate::json::Json;
use crate::krm::{Field, Step, each, labels};

/// The objects of these API groups route no traffic to Ray, or only call Ray from a pod of their own.
const HARMLESS_GROUPS: [&str; 13] = [
    "",
    "apps",
    "batch",
    "autoscaling",
    "policy",
    "monitoring.coreos.com",
    "cert-manager.io",
    "kubeflow.org",
    "kueue.x-k8s.io",
    "kpt.dev",
    "raygate.fn",
    "ray.io",
    "telemetry.istio.io",
];

/// These kinds tune calls that have passed a login, or carry UDP, on which Ray does not listen.
const HARMLESS_KINDS: [(&str, &[&str]); 4] = [
    (gateway_api::GROUP, &["BackendTLSPolicy", "UDPRoute"]),
    (envoy_gateway::GROUP, &["BackendTrafficPolicy", "HTTPRouteFilter"]),
    (cloud::GKE, &["HealthCheckPolicy", "GCPGatewayPolicy", "ManagedCertificate", "FrontendConfig"]),
    (traefik::GROUP, &["IngressRouteUDP", "ServersTransport", "ServersTransportTCP", "TLSStore"]),
];

macro_rules! readers {
    ($($kind:ty),* $(,)?) => {
        pub(super) fn has_reader(object: &Object) -> bool {
            $(object.is_a::<$kind>())||*
        }

        /// Calls a generic function for each reader.
        #[cfg(test)]
        macro_rules! for_each_reader {
            ($function:ident, $argument:expr) => { $($function::<$kind>($argument);)* };
        }
        #[cfg(test)]
        pub(super) use for_each_reader;
    };
}

readers![
    core::Service,
    security::AuthorizationPolicy,
    security::PeerAuthentication,
    security::RequestAuthentication,
    envoy_filter::EnvoyFilter,
    istio::DestinationRule,
    istio::ServiceEntry,
    istio::VirtualService,
    istio::Gateway,
    istio::Sidecar,
    networking::Ingress,
    networking::IngressClass,
    networking::NetworkPolicy,
    gateway_api::Route,
    gateway_api::Gateway,
    gateway_api::GatewayClass,
    gateway_api::ListenerSet,
    gateway_api::ReferenceGrant,
    envoy_gateway::SecurityPolicy,
    envoy_gateway::ClientTrafficPolicy,
    envoy_gateway::EnvoyProxy,
    traefik::IngressRoute,
    traefik::TraefikService,
    traefik::Middleware,
    traefik::TlsOption,
    cloud::BackendConfig,
    cloud::BackendPolicy,
    cloud::OpenShiftRoute,
];

/// The pods that an object may select.
pub struct Scope {
    pub field: Field,
    /// Both selectors leave out any term that could not be read, so that they select more pods and never fewer.
    pub pods: Selector,
    pub namespaces: Selector,
}

/// Whether objects of this kind are known to let nobody in.
pub fn is_harmless(group: &str, kind: &str) -> bool {
    let is_built_in = group.ends_with(".k8s.io") && !group.contains("networking.") && group != "discovery.k8s.io";
    is_built_in
        || HARMLESS_GROUPS.contains(&group)
        || HARMLESS_KINDS.iter().any(|(its, kinds)| *its == group && kinds.contains(&kind))
}

impl<'a> Object<'a> {
    /// Whether the object has no reader and is not of a kind that is known to be harmless.
    pub fn is_foreign(&self) -> bool {
        !has_reader(self) && !is_harmless(self.group(), self.kind())
    }

    /// Returns a scope for each of the object's pod selectors. With `takes_all`, a selector that is missing or cannot
    /// be read selects all pods.
    pub fn scopes(&self, takes_all: bool) -> Vec<Scope> {
        let value = self.resource.value;
        let listed = each(&value["specs"]).enumerate().map(|(index, spec)| (Field::new("specs").index(index), spec));
        let specs = listed.chain(value["specs"].is_null().then(|| (Field::new("spec"), &value["spec"])));
        let of_spec = |(at, spec): (Field, &Json)| {
            let selectors = spec.entries().filter(|(key, it)| is_pod_selector_key(key) && !it.is_null());
            let found: Vec<_> = selectors.filter_map(|(key, it)| scope(at.key(key), it, takes_all)).collect();
            let is_attached = spec.entries().any(|(key, _)| key.starts_with("targetRef"));
            let all = Scope { field: at, pods: Selector::default(), namespaces: Selector::default() };
            if found.is_empty() && takes_all && !is_attached { vec![all] } else { found }
        };
        specs.flat_map(of_spec).collect()
    }

    /// Calls `visit` for each string at or below `field`, except under `metadata`, `status`, `kind` and `targetRef*`.
    pub fn texts(&self, field: &Field, mut visit: impl FnMut(&Field, &'a str)) {
        fn below<'a>(value: &'a Json, at: &mut Field, visit: &mut impl FnMut(&Field, &'a str)) {
            let is_passed = |key: &str| key.starts_with("targetRef") || ["metadata", "status", "kind"].contains(&key);
            let keys = value.entries().filter(|(key, _)| !is_passed(key)).map(|(key, it)| (Step::Key(key.clone()), it));
            for (step, child) in keys.chain(each(value).enumerate().map(|(index, it)| (Step::Index(index), it))) {
                at.0.push(step);
                below(child, at, visit);
                at.0.pop();
            }
            value.as_str().into_iter().for_each(|text| visit(at, text));
        }
        below(self.at(field), &mut field.clone(), &mut visit);
    }
}

fn is_pod_selector_key(key: &str) -> bool {
    let stem = key.strip_suffix("Selector").or(key.strip_suffix("selector"));
    key == "subject" || stem.is_some_and(|stem| ["", "pod", "workload", "endpoint"].contains(&stem))
}

/// Reads the selector `value`. Without `takes_all`, one that cannot be read gives `None`, unless it mentions `ray.io/`
/// or is Calico's `all()`.
fn scope(field: Field, value: &Json, takes_all: bool) -> Option<Scope> {
    // An AdminNetworkPolicy's subject has two selectors.
    let (pods, namespaces) = match (value.get("pods"), value.get("namespaces")) {
        (Some(pods), _) => (selector(&pods["podSelector"]), selector(&pods["namespaceSelector"])),
        (None, Some(namespaces)) => (None, selector(namespaces)),
        (None, None) => (selector(value), None),
    };
    let is_telling = || pods.is_some() || value.to_string().contains("ray.io/") || *value == "all()";
    (takes_all || is_telling()).then(|| Scope {
        field,
        pods: pods.unwrap_or_default(),
        namespaces: namespaces.unwrap_or_default(),
    })
}

/// Reads a label selector in the form that Kubernetes, Istio or a Service uses.
fn selector(value: &Json) -> Option<Selector> {
    let has_only = |keys: &[&str]| value.is_object() && value.entries().all(|(key, _)| keys.contains(&key.as_str()));
    let mut selector: LabelSelector = if has_only(&["matchLabels", "matchExpressions"]) {
        value.parse().ok()?
    } else {
        let exact = if has_only(&["labels"]) { &value["labels"] } else { value };
        let is_plain = exact.is_object() && exact.children().all(Json::is_string);
        let pairs = labels(exact).into_iter().map(|(key, value)| (key.to_string(), value.to_string()));
        LabelSelector { match_labels: Some(is_plain.then(|| pairs.collect())?), ..LabelSelector::default() }
    };
    // A network plugin gives pods labels of its own, which no manifest shows.
    let is_shown = |key: &str| !key.starts_with("io.") && !key.contains(':') && !key.contains("projectcalico.org/");
    selector.match_labels.iter_mut().for_each(|all| all.retain(|key, _| is_shown(key)));
    selector.match_expressions.iter_mut().for_each(|all| all.retain(|it| is_shown(&it.key)));
    Selector::read(selector).ok()
}
