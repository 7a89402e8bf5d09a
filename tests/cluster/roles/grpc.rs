//! Serve's gRPC through Traefik, as itself and as ingress-nginx, and through Kubeflow's gateway.

use crate::harness::certificates::Authority;
use crate::harness::traefik::Traefik;
use crate::harness::{Namespace, kubectl, manifests, ray, wait_for};
use crate::support::*;

pub struct Edge(Traefik);

impl Edge {
    pub fn start(profile: &Namespace) -> Self {
        Self(Traefik::start(&[profile]))
    }

    fn host(&self, controller: &str) -> String {
        format!("{controller}.{}", self.0.domain())
    }

    pub fn ingress(&self, controller: &str) -> String {
        let source =
            if controller == "istio" { String::new() } else { format!("auth: {{mode: none}}, {},", self.0.source()) };
        format!(
            "ingress: {{controller: {controller}, {source} tls: [{{secretName: {}}}], \
             hosts: [{{host: {}, paths: [{{endpoint: serveGrpc}}]}}]}}",
            self.0.namespace.name,
            self.host(controller)
        )
    }

    pub fn carries_serve(&self, profile: &Namespace, spec: &str, customer: &str, viewer: &str) {
        let (authority, controllers) = (Authority::new(), ["traefik", "nginx", "istio"]);
        let hosts = controllers.map(|controller| self.host(controller));
        let mut secret = authority.for_hosts(&hosts.each_ref().map(String::as_str)).secret(&self.0.namespace.name);
        profile.apply(&secret.to_string());
        // Istio reads it in the gateway's namespace, from where it goes with the profile.
        let uid = profile.get(&format!("namespace/{}", profile.name)).unwrap()["metadata"]["uid"].take();
        secret["metadata"]["ownerReferences"] =
            serde_json::json!([{"apiVersion": "v1", "kind": "Namespace", "name": profile.name, "uid": uid}]);
        kubectl::kubectl("apply --namespace istio-system -f -", &secret.to_string()).ok();

        for (controller, host) in controllers.into_iter().zip(&hosts) {
            let spec = format!("{spec}, {}", self.ingress(controller));
            profile.apply(&manifests::build(&super::head_with_model(), &[&profile.name], &spec).stdout);
            let proxy = if controller == "istio" { "kubeflow.example.com" } else { &self.0.pod.ip };
            let greet = |user: &str| {
                let mut python = ray::client("python");
                python.arg(repository("tests/cluster/jobs/greet.py"));
                run(
                    python.args([
                        &format!("{proxy}:443"),
                        host,
                        &authority.root(),
                        &crate::harness::gateway::token(user),
                    ]),
                    "",
                )
                .ok()
                .stdout
            };
            wait_for(|| {
                let answer = greet(customer);
                (answer == "hello ana\n").then_some(()).ok_or(format!("{controller}: {answer}"))
            });
            if controller == "istio" {
                assert_eq!(greet(viewer), "PERMISSION_DENIED\n");
            }
        }
    }
}
