//! The policies that are tried, and whom each must admit.

use serde_json::Value;

use super::probe::Callers;
use crate::harness::{manifests, workloads};
use crate::support::*;

const ALL: &str = "*";
/// Of the paths that Kubeflow opens to anyone, raygate leaves these.
const METRICS: &str = "metrics worker-metrics";
/// Kubeflow's owner rule reads a header, so it holds on every port that is HTTP.
const HTTP: &str = "dashboard metrics worker-metrics";

/// With the raylet on a port that the probes know, as in Kubeflow's example.
pub fn cluster() -> String {
    let raylet =
        ["headGroupSpec", "workerGroupSpecs/0"].map(|it| format!("/spec/{it}/rayStartParams/node-manager-port"));
    with(&workloads::cluster(), &raylet.each_ref().map(|pointer| (pointer.as_str(), "'6380'")))
}

pub struct Case {
    pub name: &'static str,
    pub objects: Vec<Value>,
    /// `kubeflow` has the profile's standing policy, and `istio` has none.
    pub platform: &'static str,
    /// Callers, and the targets that they reach. `*` is all of either. Every other probe must be refused.
    admitted: Vec<(&'static str, &'static str)>,
}

impl Case {
    pub fn workload(&self) -> &Value {
        self.objects.iter().find(|object| object["kind"] == "RayCluster").unwrap()
    }

    pub fn admits(&self, caller: &str, target: &str) -> bool {
        let has = |list: &str, name| list == ALL || list.split(' ').any(|word| word == name);
        self.admitted.iter().any(|(callers, targets)| has(callers, caller) && has(targets, target))
    }
}

fn case(
    name: &'static str,
    platform: &'static str,
    objects: Vec<Value>,
    admitted: &[(&'static str, &'static str)],
) -> Case {
    Case { name, objects, platform, admitted: admitted.to_vec() }
}

fn generated(profiles: &[&str], spec: &str) -> Vec<Value> {
    manifests::build(&cluster(), profiles, spec).objects()
}

/// `both` are the profile of the running cluster and another.
pub fn generated_cases(both: [&str; 2], callers: &Callers) -> Vec<Case> {
    let strict = format!("isolation: strict, metricsFrom: [{}]", callers.named("scraper").identity);
    let in_mesh = format!("serviceAccount: {}", callers.named("controller").identity);
    // Pods often have addresses in a balancer's range, which must admit plaintext only.
    let [balancer, pod] = ["balancer", "other-editor"].map(|name| &callers.named(name).pod.ip);
    let outside = format!("ipBlocks: [{balancer}/32, {pod}/32]");
    let nginx =
        |source| format!("ingress: {{controller: nginx, auth: {{mode: none}}, source: {{trusted: true, {source}}}}}");
    let (editor, scraper, routed) = (("editor", ALL), ("scraper", METRICS), "dashboard health");
    vec![
        // With no profile, so that it is raygate's rule that admits the editor.
        case("the default policy alone", "istio", generated(&both, ""), &[editor]),
        case("Istio 1.24 alone", "istio", generated(&both, "access: {istioVersion: '1.24'}"), &[editor]),
        case(
            "the default policy",
            "kubeflow",
            generated(&both, ""),
            &[editor, ("neighbour", ALL), ("owner", HTTP), (ALL, METRICS)],
        ),
        case(
            "strict, with a controller in the mesh",
            "kubeflow",
            generated(&both, &format!("access: {{{strict}}}, {}", nginx(in_mesh))),
            &[editor, scraper, ("controller", routed), ("owner", "dashboard")],
        ),
        case(
            "strict with no namespace, and a balancer",
            "kubeflow",
            generated(&[], &format!("access: {{{strict}}}, {}", nginx(outside))),
            &[editor, scraper, ("balancer", routed)],
        ),
    ]
}

/// Policies that people write instead. Each must be seen to go wrong, or the probes prove nothing.
pub fn controls(profile: &str) -> Vec<Case> {
    let written = |principal: &str| {
        let mut objects = generated(&[profile], "");
        objects.retain(|object| object["spec"]["action"] != "DENY");

        let policy = objects.iter_mut().find(|object| object["kind"] == "AuthorizationPolicy").unwrap();
        policy["spec"]["rules"] = yaml(&format!("[{{from: [{{source: {{principals: ['{principal}']}}}}]}}]"));
        objects
    };
    vec![
        case("the generic principal, taken literally", "istio", written("cluster.local/ns/*/sa/default-editor"), &[]),
        case("its seeming fix", "istio", written("*/sa/default-editor"), &[("editor other-editor", ALL)]),
        // Its `from` and `to` are two rules, so anyone reaches those ports. Nor is the dashboard's HTTP, so the owner does not.
        case(
            "Kubeflow's example",
            "kubeflow",
            documents(&read(test_data("kubeflow/raycluster_example.yaml"))),
            &[("editor neighbour", ALL), (ALL, "gcs metrics raylet worker-raylet worker-agent worker-metrics")],
        ),
    ]
}
