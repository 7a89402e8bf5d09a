//! Ray started with the generated parameters uses only the ports of the generated Service.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use crate::harness::http::{self, Request};
use crate::harness::process::command;
use crate::harness::ray::Node;
use crate::harness::{Namespace, Ray, gateway, workloads};
use crate::support::*;

/// The ports on which Ray takes connections from other pods. A socket without a process is the sidecar's.
fn listening(node: &Node) -> BTreeSet<u64> {
    let table =
        node.pod.exec(&["ss", "--no-header", "--listening", "--tcp", "--numeric", "--processes"], "").ok().stdout;
    let rays = table.lines().filter(|line| line.contains("users:"));
    let sockets = rays.map(|line| line.split_whitespace().nth(3).unwrap().rsplit_once(':').unwrap());
    let open = sockets.filter(|(address, _)| !address.contains("127.0.0.1") && *address != "[::1]");
    open.map(|(_, port)| port.parse().unwrap()).collect()
}

/// A table in which the node's kernel notes each connection that one pod tries to another, however short.
struct Calls(String);

impl Calls {
    fn note(table: &str) -> Self {
        let rules = format!(
            "add table ip {table}
             add set ip {table} calls {{ type ipv4_addr . ipv4_addr . inet_service; flags dynamic; }}
             add chain ip {table} note {{ type filter hook forward priority raw; }}
             add rule ip {table} note tcp flags == syn add @calls {{ ip saddr . ip daddr . tcp dport }}\n"
        );
        run(&mut command("nft --file -"), rules).ok();
        Self(table.into())
    }

    fn ports(&self, from: &Node, to: &Node) -> BTreeSet<u64> {
        let set = yaml(&run(&mut command(&format!("nft --json list set ip {} calls", self.0)), "").ok().stdout);
        let calls = each(&set["nftables"][1]["set"]["elem"]).map(|call| &call["concat"]);
        calls
            .filter(|call| call[0] == from.pod.ip && call[1] == to.pod.ip)
            .map(|call| call[2].as_u64().unwrap())
            .collect()
    }
}

impl Drop for Calls {
    fn drop(&mut self) {
        run(&mut command(&format!("nft delete table ip {}", self.0)), "");
    }
}

/// What each port speaks. A pod's calls to itself pass no sidecar.
fn spoken(node: &Node, ports: &[u64]) -> Vec<&'static str> {
    let both = |port| {
        [http::GRPC, &["--http1.1"]].map(|options| Request::new(&format!("http://{}:{port}/", node.pod.ip), options))
    };
    let answers = node.pod.requests(&ports.iter().flat_map(both).collect::<Vec<_>>());
    let protocol = |pair: &[http::Answer]| match (pair[0].body.contains("grpc-status"), pair[1].status) {
        (true, _) => "grpc",
        (false, 0) => "neither",
        (false, _) => "http",
    };
    answers.chunks(2).map(protocol).collect()
}

#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn thirty_actors_start_and_every_port_is_in_the_service() {
    let profile = Namespace::profile("ports");
    let calls = Calls::note(&profile.name);
    let out = profile.deploy(&workloads::cluster(), "");
    let service = out.get("Service", "demo-fabric");
    let listed: BTreeMap<_, _> = each(&service["spec"]["ports"])
        .map(|port| (port["port"].as_u64().unwrap(), port["appProtocol"].as_str().unwrap()))
        .collect();
    let ray = Ray::ready(&profile, "demo", 1);
    let (url, owner) = (format!("{}/ray/{}/demo", gateway::URL, profile.name), gateway::as_user(&profile.owner()));
    ray.answers_at(&url, &[&owner]);

    let headers = json!({"kubeflow-userid": profile.owner()}).to_string();
    let answers = ray.submit(&url, &["--headers", &headers], "actors.py", &[]);
    assert_eq!(answers, json!(vec![json!([ray.worker().address, 1_000_000]); 30]));
    ray.asks_each_agent(&url, &[&owner]);

    let mut used = BTreeSet::new();
    for (node, peer, at_least) in [(&ray.head, ray.worker(), 10), (ray.worker(), &ray.head, 36)] {
        let (listening, called) = (listening(node), calls.ports(peer, node));
        println!("{}\n  listens on {listening:?}\n  was called on {called:?}", node.address);
        assert!(listening.len() >= at_least);
        let unlisted: Vec<_> = listening.union(&called).filter(|port| !listed.contains_key(port)).collect();
        assert!(unlisted.is_empty(), "the Service lacks {unlisted:?}");
        used.extend(called);

        // A sidecar speaks to Ray what the Service says, and `tcp` carries anything. Idle task workers come and go.
        let ports: Vec<_> = listening.into_iter().filter(|port| listed[port] != "tcp").collect();
        for (port, spoken) in ports.iter().zip(spoken(node, &ports)) {
            assert!(spoken == listed[port] || !self::listening(node).contains(port), "port {port} speaks {spoken}");
        }
    }
    assert!(used.is_superset(&[6379, 6380, 6381, 6382, 6383].into()), "the nodes called only {used:?}");
}
