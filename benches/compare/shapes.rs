//! Objects that every Ray pod must be compared with, so that a careless algorithm takes quadratic time.

use serde_json::{Value, json};

use super::inputs::CLUSTER;

pub fn object(version: &str, kind: &str, name: &str, spec: &Value) -> String {
    format!(
        "---\n{}\n",
        json!({"apiVersion": version, "kind": kind, "metadata": {"name": name, "namespace": "team-a"}, "spec": spec})
    )
}

fn policy(number: usize, action: &str, rule: &Value) -> String {
    let spec = json!({"selector": {"matchLabels": {"ray.io/cluster": "demo"}}, "action": action, "rules": [rule]});
    object("security.istio.io/v1beta1", "AuthorizationPolicy", &format!("{}-{number}", action.to_lowercase()), &spec)
}

/// Each admits an account of its own to a path of its own, and every tenth has a DENY beside it.
pub fn by_caller(number: usize) -> String {
    let from = json!([{"source": {"principals": [format!("cluster.local/ns/team-{number}/sa/app-{number}")]}}]);
    let rule =
        |path: &str| json!({"from": from, "to": [{"operation": {"paths": [format!("/api/jobs/{number}/{path}")]}}]});
    let deny = number.is_multiple_of(10).then(|| policy(number, "DENY", &rule("stop")));
    policy(number, "ALLOW", &rule("*")) + &deny.unwrap_or_default()
}

pub fn by_port(number: usize) -> String {
    policy(number, "ALLOW", &json!({"to": [{"operation": {"ports": [(10002 + number).to_string()]}}]}))
}

pub fn service(number: usize) -> String {
    let port = json!({"name": if number.is_multiple_of(2) { "tcp" } else { "grpc" }, "port": 10002 + number});
    object("v1", "Service", &format!("s{number}"), &json!({"selector": {"ray.io/cluster": "demo"}, "ports": [port]}))
}

/// The ALLOW fixes the order of the variables, in which the DENY rules then need 2^40 nodes.
pub fn explosive() -> String {
    let when = |name: &str, number| json!({"key": format!("request.headers[{name}{number}]"), "values": ["x"]});
    let denials =
        (0..40).map(|number| policy(number, "DENY", &json!({"when": [when("a", number), when("b", number)]})));
    policy(0, "ALLOW", &json!({"when": (0..40).map(|number| when("a", number)).collect::<Value>()}))
        + &denials.collect::<String>()
}

/// A cluster, and beside it a Service that publishes some other program.
pub fn cluster_and_node_port(number: usize) -> String {
    let spec = json!({"type": "NodePort", "selector": {"app": format!("app-{number}")}, "ports": [{"port": 80}]});
    let cluster = CLUSTER.replace("name: demo", &format!("name: ray-{number}"));
    format!("---\n{cluster}{}", object("v1", "Service", &format!("s{number}"), &spec))
}

/// One cluster whose groups differ in a label, so that no two can be judged as one.
pub fn groups(count: usize) -> String {
    let pod = |group: &str| {
        let spec = json!({"containers": [{"name": "ray", "image": "rayproject/ray:2.52.0"}]});
        json!({"metadata": {"labels": {"machine": group}}, "spec": spec})
    };
    let names = (0..count).map(|number| format!("g{number}"));
    let workers: Value = names.map(|name| json!({"groupName": name, "template": pod(&name)})).collect();
    let spec = json!({"headGroupSpec": {"template": pod("head")}, "workerGroupSpecs": workers});
    object("ray.io/v1", "RayCluster", "demo", &spec)
}
