//! A stand-in for the KubeRay operator: the pods that it would make, and their start commands.

use std::process::Command;

use serde_json::{Value, json};

use super::{each, run};

pub struct Pod {
    pub labels: Value,
    pub group: Value,
}

/// The head, then one pod for each worker group. Only a RayCluster's pods carry its own name.
pub fn pods(workload: &Value) -> Vec<Pod> {
    let (spec, metadata) = (&workload["spec"], &workload["metadata"]);
    let name = metadata["name"]
        .as_str()
        .map_or_else(|| format!("{}b4k9z", metadata["generateName"].as_str().unwrap()), String::from);
    let (cluster, name) = match workload["kind"].as_str().unwrap() {
        "RayCluster" => (spec, name.to_owned()),
        "RayService" => (&spec["rayClusterConfig"], format!("{name}-x7k2p")),
        "RayJob" => (&spec["rayClusterSpec"], format!("{name}-x7k2p")),
        _ => (&spec["jobTemplate"]["rayClusterSpec"], format!("{name}-29000000-x7k2p")),
    };
    let groups = [("head", &cluster["headGroupSpec"])]
        .into_iter()
        .chain(each(&cluster["workerGroupSpecs"]).map(|g| ("worker", g)));
    let pod = |(node_type, group): (&str, &Value)| {
        let mut labels = group["template"]["metadata"]["labels"].clone();
        labels["ray.io/cluster"] = json!(name);
        labels["ray.io/node-type"] = json!(node_type);
        Pod { labels, group: group.clone() }
    };
    groups.map(pod).collect()
}

impl Pod {
    pub fn matches(&self, selector: &Value) -> bool {
        selector.as_object().into_iter().flatten().all(|(key, value)| self.labels[key] == *value)
    }

    pub fn param(&self, flag: &str) -> Option<&str> {
        self.group["rayStartParams"][flag].as_str()
    }

    pub fn account(&self) -> &str {
        self.group["template"]["spec"]["serviceAccountName"].as_str().unwrap_or("default")
    }

    /// The arguments that `ray start` gets: KubeRay passes unquoted `--key=value` words to `bash -c`.
    pub fn arguments(&self, namespace: &str, ip: &str) -> Vec<String> {
        let params = self.group["rayStartParams"].as_object().unwrap();
        let words: Vec<_> = params.iter().map(|(key, value)| format!("--{key}={}", value.as_str().unwrap())).collect();
        let mut bash = Command::new("bash");
        bash.args(["-c", "--", &format!("ray() {{ printf '%s\\n' \"$@\"; }}; ray start {}", words.join(" "))]);
        for variable in each(&self.group["template"]["spec"]["containers"][0]["env"]) {
            let value = match variable["valueFrom"]["fieldRef"]["fieldPath"].as_str() {
                Some("status.podIP") => ip,
                Some("metadata.namespace") => namespace,
                _ => variable["value"].as_str().unwrap_or_default(),
            };
            bash.env(variable["name"].as_str().unwrap(), value);
        }
        run(&mut bash, "").ok().stdout.lines().map(Into::into).collect()
    }
}
