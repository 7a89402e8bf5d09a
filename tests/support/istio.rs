//! A model of how Istio evaluates AuthorizationPolicies. It shares no code with raygate, and panics on any field
//! that it does not know, so that none is ignored.

use serde_json::{Value, json};

use super::kuberay::Pod;
use super::{Out, each};

pub const GATEWAY: &str = "istio-system/istio-ingressgateway-service-account";
pub const OPERATOR: &str = "kubeflow/kuberay-operator";
pub const PLAINTEXT: &str = "";
pub const OWNER: &str = "owner@example.com";

#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// `namespace/account`, or `PLAINTEXT`.
    pub from: &'a str,
    pub ip: &'a str,
    pub port: u16,
    pub method: &'a str,
    pub path: &'a str,
    /// The `kubeflow-userid` header.
    pub user: &'a str,
}

pub fn call(from: &str, port: u16) -> Request<'_> {
    Request { from, ip: "198.51.100.1", port, method: "GET", path: "/", user: "" }
}

pub fn login(user: &str, port: u16) -> Request<'_> {
    Request { user, ..call(GATEWAY, port) }
}

pub struct Mesh {
    namespace: String,
    objects: Vec<Value>,
}

impl Mesh {
    /// `out` applied to `namespace`, with no other policy.
    pub fn plain(out: &Out, namespace: &str) -> Self {
        let here = |object: &Value| object["metadata"]["namespace"].as_str().is_none_or(|own| own == namespace);
        Self { namespace: namespace.into(), objects: out.objects().into_iter().filter(here).collect() }
    }

    /// The same, in a Kubeflow profile with its standing policy.
    pub fn kubeflow(out: &Out, namespace: &str) -> Self {
        let owner = json!({"key": "request.headers[kubeflow-userid]", "values": [OWNER]});
        let rules = json!([
            {"from": [{"source": {"principals": [principal(GATEWAY)]}}], "when": [owner]},
            {"from": [{"source": {"namespaces": [namespace]}}]},
            {"to": [{"operation": {"paths": ["/healthz", "/metrics", "/wait-for-drain"]}}]},
        ]);
        let mut mesh = Self::plain(out, namespace);
        mesh.objects.push(json!({"kind": "AuthorizationPolicy", "spec": {"action": "ALLOW", "rules": rules}}));
        mesh
    }

    pub fn admits(&self, pod: &Pod, request: Request) -> bool {
        let policies = |action: &'static str| {
            let policies =
                self.objects.iter().filter(|object| object["kind"] == "AuthorizationPolicy").map(|p| &p["spec"]);
            policies.filter(move |spec| spec["action"] == action && pod.matches(&spec["selector"]["matchLabels"]))
        };
        let http = self.is_http(pod, request.port);
        let matches =
            |spec: &Value| each(&spec["rules"]).any(|rule| self.rule(rule, request, http, spec["action"] == "DENY"));
        !policies("DENY").any(matches) && (policies("ALLOW").next().is_none() || policies("ALLOW").any(matches))
    }

    /// Whether the sidecar of `caller` gives mTLS to a call to the address of a pod like `called`.
    pub fn carries(&self, caller: &Pod, called: &Pod, port: u16) -> bool {
        let of_kind = |kind: &'static str| self.objects.iter().filter(move |object| object["kind"] == kind);
        let is_mutual = |host: &Value| {
            let mut rules = of_kind("DestinationRule").map(|rule| &rule["spec"]);
            rules.any(|rule| rule["host"] == *host && rule["trafficPolicy"]["tls"]["mode"] == "ISTIO_MUTUAL")
        };
        let is_listed = of_kind("Service").any(|service| {
            let mut ports = each(&service["spec"]["ports"]).filter(|entry| entry["port"] == port);
            service["spec"]["clusterIP"] == "None"
                && called.matches(&service["spec"]["selector"])
                && ports.any(|entry| entry["appProtocol"].is_null() || entry["appProtocol"] == "tcp")
                && is_mutual(&service["metadata"]["name"])
        });
        let filters = of_kind("EnvoyFilter").filter(|it| caller.matches(&it["spec"]["workloadSelector"]["labels"]));
        let values = filters.flat_map(|it| each(&it["spec"]["configPatches"])).map(|patch| &patch["patch"]["value"]);
        let matchers = values.flat_map(|value| each(&value["filter_chain_matcher"]["matcher_list"]["matchers"]));
        let mut patterns =
            matchers.filter_map(|it| it.pointer("/predicate/single_predicate/value_match/safe_regex/regex"));
        let matches = |pattern: &Value| {
            let whole =
                regex::bytes::RegexBuilder::new(&format!("^(?:{})$", pattern.as_str().unwrap())).unicode(false).build();
            whole.unwrap().is_match(port.to_string().as_bytes())
        };
        is_listed || (patterns.any(matches) && of_kind("ServiceEntry").any(|it| is_mutual(&it["spec"]["hosts"][0])))
    }

    /// Those of `ports` on which `from` gets in.
    pub fn open_ports(&self, pod: &Pod, from: &str) -> Vec<u16> {
        RAY_PORTS.into_iter().filter(|&port| self.admits(pod, call(from, port))).collect()
    }

    /// Among Services of one age the first by name sets the protocol, and KubeRay's head Service says TCP. On a port
    /// that none lists, the sidecar detects it.
    fn is_http(&self, pod: &Pod, port: u16) -> bool {
        let services = self
            .objects
            .iter()
            .filter(|object| object["kind"] == "Service" && pod.matches(&object["spec"]["selector"]));
        let listed = services.filter_map(|service| {
            let entry = each(&service["spec"]["ports"]).find(|entry| entry["port"] == port)?;
            Some((service["metadata"]["name"].as_str()?.to_owned(), entry["appProtocol"] != "tcp"))
        });
        let kuberay = (pod.labels["ray.io/node-type"] == "head" && [6379, 8000, 8080, 8265, 10001].contains(&port))
            .then(|| (format!("{}-head-svc", pod.labels["ray.io/cluster"].as_str().unwrap()), false));
        listed.chain(kuberay).min().is_none_or(|(_, http)| http)
    }

    /// On a TCP port an ALLOW rule with an HTTP field matches nothing, and a DENY rule loses that field.
    fn rule(&self, rule: &Value, request: Request, http: bool, denies: bool) -> bool {
        let is_lost =
            |key: &str| !http && ["paths", "methods", "request."].iter().any(|it| key.to_lowercase().contains(it));
        let fields = |fields: &Value| {
            let mut fields = fields.as_object().unwrap().iter();
            fields.all(|(key, values)| if is_lost(key) { denies } else { self.field(key, values, request) })
        };
        let any = |list: &Value, key| list.is_null() || each(list).any(|entry| fields(&entry[key]));
        let condition = |condition: &Value| {
            let key = condition["key"].as_str().unwrap();
            let holds = |values: &Value| self.field(key, values, request);
            let is_met = || condition.get("values").is_none_or(holds) && !condition.get("notValues").is_some_and(holds);
            if is_lost(key) { denies } else { is_met() }
        };
        for source in each(&rule["from"]).map(|from| from["source"].as_object().unwrap()) {
            let has = |part: &str| source.keys().any(|key| key.to_lowercase().contains(part));
            assert!(!source.is_empty(), "istiod refuses an empty source");
            assert!(!(has("accounts") && (has("principals") || has("namespaces"))), "istiod refuses {source:?}");
        }
        any(&rule["from"], "source") && any(&rule["to"], "operation") && each(&rule["when"]).all(condition)
    }

    fn field(&self, key: &str, values: &Value, request: Request) -> bool {
        if let Some(rest) = key.strip_prefix("not") {
            return !self.field(&format!("{}{}", rest[..1].to_lowercase(), &rest[1..]), values, request);
        }
        assert!(key != "serviceAccounts" || each(values).count() <= 16, "istiod refuses more than 16 accounts");
        each(values).map(|value| value.as_str().unwrap()).any(|value| match key {
            "principals" | "source.principal" => text_matches(value, &principal(request.from)),
            "namespaces" | "source.namespace" => {
                request.from.split_once('/').is_some_and(|(namespace, _)| namespace == value)
            }
            "serviceAccounts" if value.contains('/') => request.from == value,
            "serviceAccounts" | "source.serviceAccount" => request.from == format!("{}/{value}", self.namespace),
            "ipBlocks" => {
                value.parse::<ipnet::IpNet>().unwrap().contains(&request.ip.parse::<std::net::IpAddr>().unwrap())
            }
            "ports" => value.parse::<u16>().unwrap() == request.port,
            "paths" => text_matches(value, request.path),
            "methods" => value == request.method,
            "request.headers[kubeflow-userid]" => text_matches(value, request.user),
            _ => panic!("the model does not know {key}"),
        })
    }
}

pub const RAY_PORTS: [u16; 10] = [6379, 8000, 8080, 8265, 10001, 10002, 44217, 44227, 45678, 52365];

fn principal(account: &str) -> String {
    account
        .split_once('/')
        .map(|(namespace, name)| format!("cluster.local/ns/{namespace}/sa/{name}"))
        .unwrap_or_default()
}

fn text_matches(pattern: &str, text: &str) -> bool {
    match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
        _ if text.is_empty() => false,
        (Some(suffix), _) => text.ends_with(suffix),
        (_, Some(prefix)) => text.starts_with(prefix),
        _ => pattern == text,
    }
}
