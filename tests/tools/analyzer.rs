//! `can-reach` against network-config-analyzer, on random NetworkPolicies.

use std::process::Command;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::audit::verdict;
use crate::support::*;

const NAMESPACES: [(&str, &str); 3] = [("a", "red"), ("b", "red"), ("c", "blue")];
/// Namespace, name and the label `app`. The first is the head.
const PODS: [(&str, &str, &str); 4] = [("a", "head", "ray"), ("a", "near", "x"), ("b", "far", "x"), ("c", "away", "z")];
const PORTS: [u16; 4] = [6379, 6380, 8265, 10001];

fn selector(random: &mut Rng, key: &str, values: &[&str]) -> Value {
    let value = random.choice(values).unwrap();
    match random.u8(..8) {
        0..3 => json!({}),
        3 | 4 => json!({"matchLabels": {key: value}}),
        5 | 6 => {
            let (operator, other) = (random.choice(["In", "NotIn"]), random.choice(values));
            json!({"matchExpressions": [{"key": key, "operator": operator, "values": [value, other]}]})
        }
        _ => {
            let (key, operator) = (random.choice([key, "absent"]), random.choice(["Exists", "DoesNotExist"]));
            json!({"matchExpressions": [{"key": key, "operator": operator}]})
        }
    }
}

fn some(random: &mut Rng, each: impl Fn(&mut Rng) -> Value) -> Value {
    (0..random.u8(..3)).map(|_| each(random)).collect()
}

fn peer(random: &mut Rng) -> Value {
    let pods = selector(random, "app", &["ray", "x", "z"]);
    let namespaces = match random.bool() {
        true => selector(random, "team", &["red", "blue"]),
        false => selector(random, "kubernetes.io/metadata.name", &["a", "b", "c"]),
    };
    match random.u8(..3) {
        0 => json!({"podSelector": pods}),
        1 => json!({"namespaceSelector": namespaces}),
        // The analyzer tests for a pod's key in the policy's own namespace only.
        _ if pods.to_string().contains("Exist") => json!({"podSelector": {}, "namespaceSelector": namespaces}),
        _ => json!({"podSelector": pods, "namespaceSelector": namespaces}),
    }
}

fn port(random: &mut Rng) -> Value {
    let number = random.choice(PORTS).unwrap();
    match random.u8(..7) {
        0 => json!({"port": number, "protocol": "UDP"}),
        1 => json!({"protocol": "TCP"}),
        2 => json!({"port": "dashboard"}),
        3 => json!({"port": number, "endPort": random.choice([number + 1, 10001]).unwrap().max(number)}),
        _ => json!({"port": number}),
    }
}

fn policy(random: &mut Rng, number: usize) -> Value {
    let rules =
        |random: &mut Rng, side: &str| some(random, |it| json!({side: some(it, peer), "ports": some(it, port)}));
    let mut spec = json!({"podSelector": selector(random, "app", &["ray", "ray", "x", "z"])});
    let types = random.choice([&[][..], &["Ingress"], &["Egress"], &["Ingress", "Egress"]]).unwrap();
    (spec["ingress"], spec["egress"]) = (rules(random, "from"), rules(random, "to"));
    if !types.is_empty() {
        spec["policyTypes"] = json!(types);
    }
    // The analyzer refuses rules that policyTypes leaves out. And unlike the API server, it takes an empty list of
    // egress rules for an egress policy.
    for (field, name) in [("ingress", "Ingress"), ("egress", "Egress")] {
        if spec[field] == json!([]) || !(types.is_empty() || types.contains(&name)) {
            spec.as_object_mut().unwrap().remove(field);
        }
    }
    let metadata = json!({"name": format!("p{number}"), "namespace": random.choice(["a", "a", "a", "b", "c"])});
    json!({"apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicy", "metadata": metadata, "spec": spec})
}

/// Whether the analyzer's words, such as `{protocols:TCP, UDP,dst_ports:1-80,443}`, take in this TCP port.
fn allows(connections: &str, port: u16) -> bool {
    let part = regex::Regex::new(r"\{(?:protocols:([^}]*?))?,?(?:dst_ports:([0-9,-]+))?\}").unwrap();
    assert!(part.is_match(connections) || connections == "All connections", "{connections}");
    let holds = |range: &str| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        (first.parse().unwrap()..=last.parse().unwrap()).contains(&port)
    };
    let is_listed = part.captures_iter(connections).any(|found| {
        found.get(1).is_none_or(|names| names.as_str().contains("TCP") != names.as_str().starts_with("all but"))
            && found.get(2).is_none_or(|ranges| ranges.as_str().split(',').any(holds))
    });
    is_listed != connections.starts_with("All")
}

#[test]
#[ignore = "needs network-config-analyzer: run .ci/run"]
fn network_policies_are_judged_as_network_config_analyzer_does() {
    let tools = std::env::var("RAYGATE_TOOLS").expect("this test needs network-config-analyzer: source .ci/tools");
    let containers = json!([{"name": "main", "image": "ray", "ports": [{"name": "dashboard", "containerPort": 8265}]}]);
    let namespaces = NAMESPACES.map(|(name, team)| {
        let labels = json!({"team": team, "kubernetes.io/metadata.name": name});
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}})
    });
    let pods = PODS.map(|(namespace, name, app)| {
        let metadata = json!({"name": name, "namespace": namespace, "labels": {"app": app}});
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"containers": containers}})
    });
    let template = json!({"metadata": {"labels": {"app": "ray"}}, "spec": {"containers": containers}});
    let cluster = json!({
        "apiVersion": "ray.io/v1", "kind": "RayCluster", "metadata": {"name": "demo", "namespace": "a"},
        "spec": {"headGroupSpec": {"template": template}},
    });

    let (cases, mut admitted) = (60, 0);
    for seed in 0..cases {
        let mut random = Rng::with_seed(seed);
        let policies: Vec<_> = (0..random.usize(1..5)).map(|number| policy(&mut random, number)).collect();
        let folder = tempfile::tempdir().unwrap();
        let file = write(folder.path(), "all.yaml", &stream(&[&namespaces[..], &pods, &policies].concat()));
        // Given a file for every kind of resource, it asks no cluster.
        let mut analyzer = Command::new(format!("{tools}/analyzer/bin/nca"));
        analyzer.arg("--connectivity").arg(&file).arg("--resource_list").arg(&file);
        let map = run(analyzer.args(["--output_format", "txt_no_fw_rules"]), "").ok().stdout;

        let input = stream(&[&namespaces[..], std::slice::from_ref(&cluster), &policies].concat());
        for (namespace, name, app) in &PODS[1..] {
            let start = format!("{namespace}/{name}[Pod] => a/head[Pod] : ");
            for port in PORTS {
                let theirs = map.lines().filter_map(|line| line.strip_prefix(&start)).any(|words| allows(words, port));
                let flags = format!("--platform none --from {namespace}/x --label app={app} --to demo --port {port}");
                assert_eq!(verdict(&input, &flags), if theirs { "yes" } else { "no" }, "{flags}\n{input}\n{map}");
                admitted += u64::from(theirs);
            }
        }
    }
    assert!((2 * cases..10 * cases).contains(&admitted), "{admitted} of {} calls get in", 12 * cases);
}
