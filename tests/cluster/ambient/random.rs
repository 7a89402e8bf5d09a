//! Random labels and random policies on pods, Services and waypoints.
//!
//! istiod needs only a pod's object and address, so the pods are never scheduled. `RAYGATE_CASES` sets their number,
//! of which the cluster has Service addresses for about 250.

use std::net::Ipv4Addr;

use fastrand::Rng;
use serde_json::{Value, json};

use super::istiod::Way;
use super::{Call, GATEWAY, Judged, agree, ambient_profile};
use crate::harness::Pod;
use crate::support::*;

const CALLS: usize = 24;

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

pub fn gateway(name: &str, traffic: &str) -> String {
    format!(
        "{{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {{name: {name}, labels: \
         {{istio.io/waypoint-for: {traffic}}}}}, spec: {{gatewayClassName: istio-waypoint, listeners: [{{name: mesh, \
         port: 15008, protocol: HBONE}}]}}}}\n"
    )
}

/// One of `fields`, or its negation, with one or two of its values.
fn clause(random: &mut Rng, fields: &[(&str, &[&str])]) -> (String, Value) {
    let (field, values) = pick(random, fields);
    let negated = format!("not{}{}", field[..1].to_uppercase(), &field[1..]);
    let values: Vec<_> = (0..random.usize(1..=2)).map(|_| pick(random, values)).collect();
    (if random.u8(..4) == 0 { negated } else { field.into() }, json!(values))
}

fn rule(random: &mut Rng, on_pods: bool) -> Value {
    let namespaces: &[&str] = &["team-x", "team-*", "*-y", "t*x", "*", "rand*"];
    let principals: &[&str] = &["cluster.local/ns/team-x/sa/a", "*/sa/b", "*/sa/all", "cluster.local/ns/team-*", "*"];
    let sources = [
        ("namespaces", namespaces),
        ("principals", principals),
        ("serviceAccounts", &["a", "team-y/b", "services", "all"]),
        ("trustDomains", &["cluster.local", "other"]),
        ("remoteIpBlocks", &["10.1.0.0/16"]),
        // A waypoint's policy is left without, since which address it sees is not in its configuration.
        ("ipBlocks", &["10.1.0.0/16", "10.2.0.1"]),
    ];
    let operations: [(_, &[_]); 5] = [
        ("ports", &["8265", "80"]),
        ("ports", &["8265", "6379"]),
        ("methods", &["GET", "P*"]),
        ("paths", &["/", "/api/*", "/api/{*}/"]),
        ("hosts", &["*.example.com", "other"]),
    ];
    let conditions: [(_, &[_]); 5] = [
        ("request.headers[x-key]", &["v", "*"]),
        ("source.namespace", namespaces),
        ("source.principal", principals),
        ("source.serviceAccount", &["team-x/a"]),
        ("destination.port", &["8265", "80"]),
    ];
    let mut rule = json!({});
    if random.u8(..4) > 0 {
        let sources = &sources[..if on_pods { 6 } else { 4 }];
        let source = |random: &mut Rng| {
            let further = (random.u8(..4) == 0).then(|| clause(random, &sources[3..]));
            json!({"source": further.into_iter().chain([clause(random, sources)]).collect::<Value>()})
        };
        rule["from"] = (0..random.usize(1..=2)).map(|_| source(random)).collect();
    }
    if random.bool() {
        let operation = |random: &mut Rng| json!({"operation": (0..random.usize(1..=2)).map(|_| clause(random, &operations)).collect::<Value>()});
        rule["to"] = (0..random.usize(1..=2)).map(|_| operation(random)).collect();
    }
    if random.u8(..4) == 0 {
        let (key, values) = pick(random, &conditions);
        rule["when"] = json!([{"key": key, pick(random, &["values", "values", "notValues"]): [pick(random, values)]}]);
    }
    rule
}

fn object(version: &str, kind: &str, name: &str, labels: Value, spec: Value) -> Value {
    json!({"apiVersion": version, "kind": kind, "metadata": {"name": name, "labels": labels}, "spec": spec})
}

fn waypoint_labels(random: &mut Rng, names: &[&str]) -> Value {
    let name = Some(pick(random, names)).filter(|name| !name.is_empty()).map(|name| ("istio.io/use-waypoint", name));
    name.into_iter().chain(random.bool().then_some(("istio.io/ingress-use-waypoint", "true"))).collect()
}

/// The labels of the pod `name`, and its Service and policies.
fn case(random: &mut Rng, name: &str) -> (Value, Vec<Value>) {
    let selector = json!({"ray.io/cluster": name});
    let port = json!({"name": pick(random, &["http", "http", "ui", "tcp"]), "port": pick(random, &[80, 8265]), "targetPort": 8265});
    let spec =
        json!({"selector": selector, "ports": [port], "clusterIP": if random.u8(..8) == 0 { "None" } else { "" }});
    let mut objects = vec![object("v1", "Service", name, waypoint_labels(random, &["", "", "all", "none"]), spec)];
    for (position, action) in ["ALLOW", "DENY", "ALLOW", "DENY"].into_iter().enumerate() {
        let on_pods = position < 2;
        let mut spec = json!({"action": action, "rules": (0..random.usize(1..=2)).map(|_| rule(random, on_pods)).collect::<Value>()});
        if on_pods {
            spec["selector"] = json!({"matchLabels": selector});
        } else {
            spec["targetRefs"] = json!([{"group": "", "kind": "Service", "name": name}]);
        }
        let policy =
            object("security.istio.io/v1", "AuthorizationPolicy", &format!("{name}-{position}"), json!({}), spec);
        objects.extend((random.u8(..10) < if action == "ALLOW" { 8 } else { 5 }).then_some(policy));
    }
    if random.u8(..5) == 0 {
        let mut spec = json!({"selector": {"matchLabels": selector}, "mtls": {"mode": pick(random, &["STRICT", "PERMISSIVE", "DISABLE"])}});
        if random.bool() {
            spec["portLevelMtls"] = json!({"8265": {"mode": pick(random, &["STRICT", "PERMISSIVE", "DISABLE"])}});
        }
        objects.push(object("security.istio.io/v1", "PeerAuthentication", name, json!({}), spec));
    }
    (waypoint_labels(random, &["", "", "", "all", "services"]), objects)
}

#[test]
#[ignore = "needs the test cluster: run .ci/ambient"]
fn can_reach_agrees_with_istiod_on_random_policies() {
    let cases = std::env::var("RAYGATE_CASES").map_or(60, |count| count.parse().unwrap());
    let profile = ambient_profile("random");
    profile.kubectl(&format!("label namespace {} istio.io/use-waypoint=services", profile.name), "").ok();
    let target = "targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: all}]";
    let on_gateway = audit::policy("all", &format!("{target}, rules: [{{to: [{{operation: {{methods: [GET]}}}}]}}]"));
    let common = joined(&[&gateway("services", "service"), &gateway("all", "all"), &on_gateway]);
    profile.apply(&common);
    let namespace = stream(&[profile.get(&format!("namespace/{}", profile.name)).unwrap()]);
    let own = format!("{}/a", profile.name);

    let (mut judged, mut conditional) = (Vec::new(), 0);
    for seed in 0..cases {
        let (mut random, name) = (Rng::with_seed(seed), format!("case-{seed}"));
        let (mut labels, objects) = case(&mut random, &name);
        let template = json!({"metadata": {"labels": labels}, "spec": {"containers": [{"name": "ray"}]}});
        let cluster =
            object("ray.io/v1", "RayCluster", &name, json!({}), json!({"headGroupSpec": {"template": template}}));
        let manifests = joined(&[&namespace, &common, &stream(&objects), &stream(&[cluster])]);

        let mut pod = Pod::idle(&name, "default", false);
        labels["ray.io/cluster"] = json!(name);
        pod["metadata"] =
            json!({"name": name, "labels": labels, "annotations": {"ambient.istio.io/redirection": "enabled"}});
        pod["spec"]["schedulerName"] = json!("none");
        profile.apply(&stream(&[objects, vec![pod]].concat()));
        let ip = Ipv4Addr::from(0xc612_0001 + seed as u32);
        let status = json!({"status": {"phase": "Running", "podIP": ip, "podIPs": [{"ip": ip}]}});
        profile.kubectl(&format!("patch pod {name} --subresource status --type merge -p {status}"), "").ok();

        for _ in 0..CALLS {
            let caller = pick(&mut random, &["plaintext", "team-x/a", "team-x/b", "team-y/b", "z/c", &own, GATEWAY]);
            let (method, path) = (pick(&mut random, &["GET", "POST"]), pick(&mut random, &["/", "/api/jobs/", "/x"]));
            let call = Call {
                ip: Ipv4Addr::new(10, pick(&mut random, &[1, 2]), 0, 1),
                header: random.bool().then(|| ("x-key".into(), pick(&mut random, &["v", "w"]).into())),
                ..Call::new(caller, pick(&mut random, &[8265, 8265, 8265, 6379]), method, path)
            };
            match call.verdict(&manifests, &format!("-n {} --to {name}", profile.name)).as_str() {
                // On the address of the waypoint.
                "conditional" => conditional += 1,
                verdict => judged.push(Judged { pod: name.clone(), call, admitted: verdict == "yes" }),
            }
        }
    }
    let (_, counts) = agree(&profile, &judged);
    println!("{cases} cases: {counts:?}, and {conditional} conditional");
    assert!([None, Some(Way::Direct), Some(Way::Waypoint)].iter().all(|way| counts[way] > cases as usize));
    assert!(conditional < judged.len() / 20);
}
