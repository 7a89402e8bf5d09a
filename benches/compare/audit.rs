//! How `check` grows with the policies, ports and Services around one cluster, and how it compares with
//! network-config-analyzer.

use anyhow::Result;
use serde_json::{Value, json};

use super::inputs::CLUSTER;
use super::measure::Bench;
use super::{SHORT, job, row};

/// Every shape earns findings, and `check` must end with status 0 to be timed.
const CHECK: &str = "raygate check -n team-a --ignore RG070,RG071,RG072,RG084,RG131";

fn object(version: &str, kind: &str, name: &str, spec: &Value) -> String {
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
fn by_caller(number: usize) -> String {
    let from = json!([{"source": {"principals": [format!("cluster.local/ns/team-{number}/sa/app-{number}")]}}]);
    let rule =
        |path: &str| json!({"from": from, "to": [{"operation": {"paths": [format!("/api/jobs/{number}/{path}")]}}]});
    let deny = number.is_multiple_of(10).then(|| policy(number, "DENY", &rule("stop")));
    policy(number, "ALLOW", &rule("*")) + &deny.unwrap_or_default()
}

fn by_port(number: usize) -> String {
    policy(number, "ALLOW", &json!({"to": [{"operation": {"ports": [(10002 + number).to_string()]}}]}))
}

fn service(number: usize) -> String {
    let port = json!({"name": if number.is_multiple_of(2) { "tcp" } else { "grpc" }, "port": 10002 + number});
    object("v1", "Service", &format!("s{number}"), &json!({"selector": {"ray.io/cluster": "demo"}, "ports": [port]}))
}

/// The ALLOW fixes the order of the variables, in which the DENY rules then need 2^40 nodes.
fn explosive() -> String {
    let when = |name: &str, number| json!({"key": format!("request.headers[{name}{number}]"), "values": ["x"]});
    let denials =
        (0..40).map(|number| policy(number, "DENY", &json!({"when": [when("a", number), when("b", number)]})));
    policy(0, "ALLOW", &json!({"when": (0..40).map(|number| when("a", number)).collect::<Value>()}))
        + &denials.collect::<String>()
}

pub fn growth(bench: &Bench) -> Result<()> {
    let shapes = [
        ("policies, each for a caller", by_caller as fn(_) -> _),
        ("policies, each for a port", by_port),
        ("Services", service),
    ];
    for (name, shape) in shapes {
        for (file, count) in [("small", 800), ("large", 8000)] {
            bench.write(file, &format!("{CLUSTER}{}", (0..count).map(shape).collect::<String>()))?;
        }
        let [small, large] = bench.race(&[job(CHECK, "small", "sink"), job(CHECK, "large", "sink")], SHORT)?;
        row(&format!("`check` on 8,000 {name}"), large, ("800", small), (Some(15.0), Some(15.0)));
    }
    bench.write("small", CLUSTER)?;
    bench.write("large", &format!("{CLUSTER}{}", explosive()))?;
    let [plain, refused] = bench.race(&[job(CHECK, "small", "sink"), job(CHECK, "large", "sink")], SHORT)?;
    row("`check` refusing policies that explode the algebra", refused, ("none", plain), (None, None));
    Ok(())
}

/// It knows no Ray, so Deployments with the labels of Ray's pods stand beside the cluster. Both tools get all of it.
pub fn analyzer(bench: &Bench) -> Result<()> {
    let deployment = |name: &str| {
        let labels = json!({"ray.io/cluster": "demo", "ray.io/node-type": name});
        let pod = json!({"metadata": {"labels": labels}, "spec": {"containers": [{"name": "ray", "image": "ray"}]}});
        object("apps/v1", "Deployment", name, &json!({"selector": {"matchLabels": labels}, "template": pod}))
    };
    let policies = (0..5).flat_map(|number| [by_caller(number), by_port(number + 5)]);
    let objects: String = ["head", "worker"].map(deployment).into_iter().chain(policies).collect();
    bench.write("small.yaml", &format!("{CLUSTER}{objects}"))?;
    let theirs = "nca --connectivity --resource_list small.yaml";
    let [own, other] = bench.race(&[job(CHECK, "small.yaml", "sink"), job(theirs, "small.yaml", "out")], SHORT)?;
    row("`check` on 1 RayCluster and 11 policies", own, ("`nca --connectivity`", other), (Some(0.02), None));
    Ok(())
}
