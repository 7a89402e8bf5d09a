//! A stand-in for the KubeRay operator: the pods that it would make.

use serde_json::{Value, json};

use super::each;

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
        _ => (
            &spec["jobTemplate"].get("spec").unwrap_or(&spec["jobTemplate"])["rayClusterSpec"],
            format!("{name}-29000000-x7k2p"),
        ),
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

    /// The value of a variable of its Ray container.
    pub fn env(&self, name: &str) -> Option<&str> {
        each(&self.group["template"]["spec"]["containers"][0]["env"]).find(|it| it["name"] == name)?["value"].as_str()
    }

    /// Whether the kernel keeps `port` from programs that ask for any.
    pub fn reserves(&self, port: u16) -> bool {
        let sysctl = |name: &str| {
            let mut all = each(&self.group["template"]["spec"]["securityContext"]["sysctls"]);
            all.find(|it| it["name"] == format!("net.ipv4.{name}")).and_then(|it| it["value"].as_str())
        };
        let holds = |range: &str, between: char| {
            let (first, last) = range.split_once(between).unwrap_or((range, range));
            (first.parse().unwrap()..=last.parse().unwrap()).contains(&port)
        };
        sysctl("ip_local_port_range").is_some_and(|range| !holds(range, ' '))
            || sysctl("ip_local_reserved_ports").is_some_and(|list| list.split(',').any(|range| holds(range, '-')))
    }
}
