//! kubectl, as the cluster's administrator.

use serde_json::Value;

use super::process::command;
use crate::support::*;

/// `line` is split at white space.
pub fn kubectl(line: &str, input: &str) -> Out {
    run(command("kubectl").args(line.split_whitespace()), input)
}

/// What `kubectl get` gives, or why it gives nothing.
pub fn get(what: &str) -> Result<Value, String> {
    let out = kubectl(&format!("get {what} --output json"), "");
    serde_json::from_str(&out.stdout).map_err(|_| out.stderr)
}

/// Installs custom resource definitions, and waits until they are served.
pub fn define(definitions: &str) {
    kubectl("apply --server-side --force-conflicts -f -", definitions).ok();
    kubectl("wait --for=condition=Established --timeout=120s -f -", definitions).ok();
}

/// Prints the events and pods of a namespace, and the end of each container's log. It never panics.
pub fn report(namespace: &str) {
    for what in [
        "rayclusters,rayjobs,rayservices",
        "pods --output wide",
        "events --sort-by .lastTimestamp --field-selector reason!=Pulled,reason!=Created",
    ] {
        show(&format!("get {what} --namespace {namespace}"), "", 40);
    }
    for pod in each(&get(&format!("pods --namespace {namespace}")).unwrap_or_default()["items"]) {
        let containers = each(&pod["spec"]["initContainers"]).chain(each(&pod["spec"]["containers"]));
        for container in containers.filter(|container| container["name"] != "istio-init") {
            let [pod, container] = [&pod["metadata"], container].map(|part| part["name"].as_str().unwrap_or_default());
            show(&format!("logs --namespace {namespace} {pod} --container {container}"), "", 25);
        }
    }
    for deployment in [
        "kubeflow deployment/kuberay-operator --container kuberay-operator",
        "kubeflow deployment/kuberay-operator --container istio-proxy",
        "istio-system deployment/istio-ingressgateway",
    ] {
        show(&format!("logs --tail 5000 --namespace {deployment}"), namespace, 15);
    }
}

/// Prints the last lines of a command's output that hold `word`.
fn show(line: &str, word: &str, count: usize) {
    let out = kubectl(line, "");
    // Ray's nodes call each other every second, and the sidecars log each call.
    let telling = |line: &&str| line.contains(word) && !line.contains("HTTP/2\" 200 - via_upstream");
    let lines: Vec<_> = out.stdout.lines().filter(telling).chain(out.stderr.lines()).collect();
    eprintln!("--- kubectl {line}");
    lines[lines.len().saturating_sub(count)..].iter().for_each(|line| eprintln!("{line:.400}"));
}
