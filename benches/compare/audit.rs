//! How `render` and `check` grow with policies, Services and groups, and how `check` compares with
//! network-config-analyzer.

use anyhow::Result;
use serde_json::json;

use super::inputs::CLUSTER;
use super::measure::Bench;
use super::shapes::{self, by_caller, by_port, explosive, object};
use super::{SHORT, job, row};

/// Every shape earns findings, and `check` must end with status 0 to be timed.
const CHECK: &str = "raygate check -n team-a --ignore RG070,RG071,RG072,RG084,RG131";

/// `render` on a shape and on ten times as much of it, then `check` on the same two inputs.
pub fn growth(bench: &Bench) -> Result<()> {
    type Shape<'a> = &'a dyn Fn(usize) -> String;
    let around =
        |shape: fn(usize) -> String| move |count| CLUSTER.to_owned() + &(0..count).map(shape).collect::<String>();
    let shapes: [(&str, usize, Shape); 5] = [
        ("8,000 policies, each for a caller", 8000, &around(shapes::by_caller)),
        ("8,000 policies, each for a port", 8000, &around(shapes::by_port)),
        ("8,000 Services of one cluster", 8000, &around(shapes::service)),
        ("4,000 clusters and 4,000 NodePort Services", 4000, &around(shapes::cluster_and_node_port)),
        ("500 groups of one cluster", 500, &shapes::groups),
    ];
    for (name, count, shape) in shapes {
        bench.write("small", &shape(count / 10))?;
        bench.write("large", &shape(count))?;
        for (command, line) in [("render", "raygate render -n team-a"), ("check", CHECK)] {
            let [small, large] = bench.race(&[job(line, "small", "sink"), job(line, "large", "sink")], SHORT)?;
            row(&format!("`{command}` on {name}"), large, ("a tenth", small), (Some(15.0), Some(15.0)));
        }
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
