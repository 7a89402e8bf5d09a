//! A running pod, and commands and requests made from inside it.

use serde_json::{Value, json};

use super::http::{self, Answer, Request};
use super::kubectl;
use super::process::{command, wait_up_to};
use super::workloads;
use crate::support::*;

#[derive(Clone)]
pub struct Pod {
    pub namespace: String,
    pub name: String,
    pub ip: String,
    pub object: Value,
}

impl Pod {
    /// The manifest of a pod that only waits. Its label `app` is its name.
    pub fn idle(name: &str, account: &str, sidecar: bool) -> Value {
        let labels =
            json!({"app": name, "sidecar.istio.io/inject": sidecar.to_string(), "istio.io/dataplane-mode": "none"});
        json!({
            "apiVersion": "v1", "kind": "Pod",
            "metadata": {"name": name, "labels": labels},
            "spec": {
                "serviceAccountName": account, "terminationGracePeriodSeconds": 1,
                "containers": [{"name": "main", "image": workloads::image(), "command": ["sleep", "infinity"]}],
            },
        })
    }

    /// Waits until exactly `count` pods with these labels are ready, not counting any that are being deleted.
    #[track_caller]
    pub fn ready(namespace: &str, selector: &str, count: usize) -> Vec<Self> {
        let is_ready = |pod: &&Value| {
            let mut conditions = each(&pod["status"]["conditions"]);
            pod["metadata"]["deletionTimestamp"].is_null()
                && conditions.any(|condition| condition["type"] == "Ready" && condition["status"] == "True")
        };
        wait_up_to(300, || {
            let list = kubectl::get(&format!("pods --namespace {namespace} --selector {selector}"))?;
            let pods: Vec<_> = each(&list["items"]).filter(is_ready).map(Self::from).collect();
            let reason = format!("{} pods with {selector} are ready in {namespace}, not {count}", pods.len());
            (pods.len() == count).then_some(pods).ok_or(reason)
        })
    }

    /// Runs a program in the pod's first container.
    pub fn exec(&self, words: &[impl AsRef<str>], input: &str) -> Out {
        let container = self.object["spec"]["containers"][0]["name"].as_str().unwrap();
        let line =
            format!("kubectl exec --stdin --namespace {} {} --container {container} --", self.namespace, self.name);
        run(command(&line).args(words.iter().map(AsRef::as_ref)), input)
    }

    /// Runs a Python script in the pod, for at most four minutes.
    pub fn python(&self, script: &str) -> Out {
        self.exec(&["timeout", "240", "python", "-"], script)
    }

    /// `options` are curl's.
    pub fn request(&self, url: &str, options: &[&str]) -> Answer {
        self.requests(&[Request::new(url, options)]).remove(0)
    }

    /// Makes the requests one after another, for the cost of one `kubectl exec`.
    pub fn requests(&self, requests: &[Request]) -> Vec<Answer> {
        http::answers(&self.exec(&http::curl(requests), ""), requests.len())
    }
}

impl From<&Value> for Pod {
    fn from(object: &Value) -> Self {
        let text = |pointer| object.pointer(pointer).and_then(Value::as_str).unwrap_or_default().to_owned();
        let (namespace, name, ip) = (text("/metadata/namespace"), text("/metadata/name"), text("/status/podIP"));
        Self { namespace, name, ip, object: object.clone() }
    }
}
