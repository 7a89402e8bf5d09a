//! A running Ray cluster, and Ray's command line.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::process::{command, wait_for};
use super::{Namespace, Pod, http};
use crate::support::*;

pub struct Node {
    pub pod: Pod,
    /// What Ray calls the node: its pod's address, unless the manifest gives it a name.
    pub address: String,
}

pub struct Ray {
    pub namespace: String,
    pub head: Node,
    pub workers: Vec<Node>,
}

impl Ray {
    /// Waits until the head and that many workers of the RayCluster `name` are ready.
    #[track_caller]
    pub fn ready(namespace: &Namespace, name: &str, workers: usize) -> Self {
        let nodes = |node_type, count| -> Vec<_> {
            let pods = namespace.ready_pods(&format!("ray.io/cluster={name},ray.io/node-type={node_type}"), count);
            pods.into_iter().map(|pod| Node { address: node_address(&pod), pod }).collect()
        };
        Self { namespace: namespace.name.clone(), head: nodes("head", 1).remove(0), workers: nodes("worker", workers) }
    }

    pub fn worker(&self) -> &Node {
        &self.workers[0]
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        [&self.head].into_iter().chain(&self.workers)
    }

    /// Waits until the dashboard at `url` is this cluster's, and has heard from the agent of each node.
    #[track_caller]
    pub fn answers_at(&self, url: &str, options: &[&str]) {
        let mut expected: Vec<_> = self.nodes().map(|node| node.address.as_str()).collect();
        expected.sort_unstable();
        wait_for(|| {
            let nodes = http::request(&format!("{url}/nodes?view=summary"), options).json()?;
            let mut names: Vec<_> = each(&nodes["data"]["summary"]).filter_map(|node| node["ip"].as_str()).collect();
            names.sort_unstable();
            (names == expected).then_some(()).ok_or(format!("{url} has the nodes {names:?}, not {expected:?}"))
        });
    }

    /// Asks the dashboard for what it must fetch from the worker's agents.
    #[track_caller]
    pub fn asks_each_agent(&self, url: &str, options: &[&str]) {
        let get = |path: &str| {
            http::request(&format!("{url}/api/v0/{path}"), options).json().unwrap()["data"]["result"].take()
        };
        let worker =
            each(&get("nodes")["result"]).find(|node| node["node_ip"] == self.worker().address).unwrap()["node_id"]
                .clone();
        let logs = get(&format!("logs?node_id={}", worker.as_str().unwrap()));
        assert!(each(&logs["raylet"]).any(|file| file == "raylet.out"), "{logs}");
        let environments = get("runtime_envs");
        assert!(
            environments["result"].is_array() && environments["partial_failure_warning"].is_null(),
            "{environments}"
        );
    }

    /// `ray job submit` for a script of `tests/cluster/jobs`. It uploads that script and `files`, and tails the log.
    pub fn submit(&self, url: &str, options: &[&str], script: &str, files: &[&Path]) -> Value {
        let folder = tempfile::tempdir().unwrap();
        for file in files.iter().copied().chain([&*repository("tests/cluster/jobs").join(script)]) {
            std::fs::copy(file, folder.path().join(file.file_name().unwrap())).unwrap();
        }
        let mut ray = client("ray");
        ray.args(["job", "submit", "--address", url]).args(options).arg("--working-dir").arg(folder.path());
        result(&run(ray.args(["--", "python", script]), ""))
    }
}

/// What a script printed after `result: `.
pub fn result(out: &Out) -> Value {
    let line = out.stdout.lines().find_map(|line| line.strip_prefix("result: ")).filter(|_| out.status == 0);
    serde_json::from_str(line.unwrap_or_else(|| panic!("status {}\n{}\n{}", out.status, out.stdout, out.stderr)))
        .unwrap()
}

/// The address that the pod's raylet was started with.
fn node_address(pod: &Pod) -> String {
    let raylet = pod.exec(&["pgrep", "--list-full", "--exact", "raylet"], "").ok().stdout;
    raylet.split(' ').find_map(|word| word.strip_prefix("--node_ip_address=")).unwrap().into()
}

/// `ray` or `python` on the node, outside the mesh, with Ray's token off.
pub fn client(program: &str) -> Command {
    let mut client = command(&format!("timeout 240 {program}"));
    client.env("HOME", std::env::temp_dir()).env("RAY_AUTH_MODE", "disabled");
    client
}
