//! Real calls to Ray's ports, from a pod for each identity that a policy must tell apart.

use serde_json::json;

use crate::harness::http::{self, Answer, Request};
use crate::harness::kubectl::kubectl;
use crate::harness::mtls::mutual_tls;
use crate::harness::namespace::random_word;
use crate::harness::ray::Node;
use crate::harness::{Namespace, Pod, Ray, gateway};
use crate::support::istio::GATEWAY;
use crate::support::*;

pub struct Target {
    pub name: &'static str,
    pub node: &'static str,
    pub port: u16,
    /// A POST is a gRPC call.
    pub method: &'static str,
    pub path: &'static str,
}

const fn target(name: &'static str, node: &'static str, port: u16, method: &'static str, path: &'static str) -> Target {
    Target { name, node, port, method, path }
}

pub const TARGETS: [Target; 9] = [
    target("gcs", "head", 6379, "POST", "/probe/Probe"),
    target("client", "head", 10001, "POST", "/probe/Probe"),
    target("raylet", "head", 6380, "POST", "/probe/Probe"),
    target("dashboard", "head", 8265, "GET", "/api/jobs/"),
    target("health", "head", 8265, "GET", "/healthz"),
    target("metrics", "head", 8080, "GET", "/metrics"),
    target("worker-raylet", "worker", 6380, "POST", "/probe/Probe"),
    target("worker-agent", "worker", 52365, "GET", "/api/local_raylet_healthz"),
    target("worker-metrics", "worker", 8080, "GET", "/metrics"),
];

impl Target {
    fn node<'a>(&self, ray: &'a Ray) -> &'a Node {
        if self.node == "head" { &ray.head } else { ray.worker() }
    }
}

pub struct Caller {
    pub name: &'static str,
    /// `namespace/account`, or `plaintext`.
    pub identity: String,
    pub pod: Pod,
    /// The `kubeflow-userid` header.
    pub user: String,
}

impl Caller {
    fn call(&self, ray: &Ray) -> Vec<Answer> {
        let user = gateway::claiming(&self.user);
        self.pod.requests(&TARGETS.each_ref().map(|target| {
            let options = if target.method == "POST" { http::GRPC } else { &["--http1.1"] };
            let url = format!("http://{}:{}{}", target.node(ray).pod.ip, target.port, target.path);
            Request::new(&url, &[options, &[&user]].concat())
        }))
    }

    /// An error unless Ray itself answers at every target, which shows that a later refusal is the sidecar's.
    pub fn reaches_ray(&self, ray: &Ray) -> Result<(), String> {
        let silent = TARGETS.iter().zip(self.call(ray)).find(|(target, answer)| !is_rays(answer, target));
        silent.map_or(Ok(()), |(target, answer)| Err(format!("{} to {}: {answer:?}", self.name, target.name)))
    }

    /// For each target, whether Ray answered or its sidecar refused. Anything else fails the test.
    pub fn gets_in(&self, ray: &Ray) -> Vec<bool> {
        let admitted = |(target, answer): (&Target, Answer)| {
            // On a TCP port Envoy closes the connection, which curl reports by where it had got to.
            let closed = answer.status == 0 && [16, 18, 52, 55, 56].contains(&answer.curl_status);
            let refused = closed || answer.body.contains("RBAC: access denied");
            assert!(refused || is_rays(&answer, target), "{} to {}: {answer:?}", self.name, target.name);
            !refused
        };
        TARGETS.iter().zip(self.call(ray)).map(admitted).collect()
    }
}

fn is_rays(answer: &Answer, target: &Target) -> bool {
    match (target.method, target.path) {
        // UNIMPLEMENTED, which only the server can say.
        ("POST", _) => answer.body.contains("grpc-status: 12"),
        // Kubeflow opens this path, and Ray has no such page.
        (_, "/healthz") => answer.body == "404: Not Found",
        _ => answer.status == 200,
    }
}

/// The callers of a cluster in `profile`, and what they leave outside their namespaces.
pub struct Callers {
    pub all: Vec<Caller>,
    /// The label `probe` of what was made in `istio-system`.
    label: String,
}

impl Callers {
    /// `other` is another profile, and `platform` the namespace of a scraper and an ingress controller.
    pub fn start(ray: &Ray, profile: &Namespace, other: &Namespace, platform: &Namespace) -> Self {
        let mut callers = Self { all: Vec::new(), label: format!("probe-{}", random_word()) };
        let (istio, gateway) = GATEWAY.split_once('/').unwrap();
        let pods = [
            ("editor", &*profile.name, Some("default-editor")),
            ("neighbour", &profile.name, Some("default-viewer")),
            ("other-editor", &other.name, Some("default-editor")),
            ("plaintext", &platform.name, None),
            ("balancer", &platform.name, None),
            // The gateway itself calls only where it has a route. This pod has its identity, and calls anywhere.
            ("owner", istio, Some(gateway)),
            ("scraper", &platform.name, Some("prometheus")),
            ("controller", &platform.name, Some("ingress-nginx")),
        ];
        for account in ["prometheus", "ingress-nginx"] {
            platform.kubectl(&format!("create serviceaccount {account}"), "").ok();
        }
        let addresses: Vec<_> = ray.nodes().map(|node| &node.pod.ip).collect();
        let pod_name = |name| format!("{}-{name}", callers.label);
        for (name, namespace, account) in pods {
            let pod = Pod::idle(&pod_name(name), account.unwrap_or("default"), account.is_some());
            let mut objects =
                [vec![pod], mutual_tls(&callers.label, &addresses, TARGETS.map(|target| target.port))].concat();
            objects.iter_mut().for_each(|object| object["metadata"]["labels"]["probe"] = json!(callers.label));
            kubectl(&format!("apply --namespace {namespace} -f -"), &stream(&objects)).ok();
        }
        for (name, namespace, account) in pods {
            let pod = Pod::ready(namespace, &format!("app={}", pod_name(name)), 1).remove(0);
            let identity = account.map_or("plaintext".into(), |account| format!("{namespace}/{account}"));
            if name == "owner" {
                let (identity, pod) = (identity.clone(), pod.clone());
                callers.all.push(Caller { name: "other-user", identity, pod, user: other.owner() });
            }
            // All but that one claim to be the owner, which must count only from the gateway.
            callers.all.push(Caller { name, identity, pod, user: profile.owner() });
        }
        callers
    }

    pub fn named(&self, name: &str) -> &Caller {
        self.all.iter().find(|caller| caller.name == name).unwrap()
    }
}

impl Drop for Callers {
    fn drop(&mut self) {
        let kinds = "pods,serviceentries,destinationrules";
        kubectl(&format!("delete {kinds} --namespace istio-system --selector probe={} --wait=false", self.label), "");
    }
}
