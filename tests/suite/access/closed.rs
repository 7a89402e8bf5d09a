//! The property that matters most, on generated input, by the tests' own model of Istio and by raygate's evaluator.

use serde_json::Value;

use crate::support::audit::*;
use crate::support::generator::{Generator, rounds};
use crate::support::istio::*;
use crate::support::kuberay::pods;
use crate::support::*;

const OUTSIDERS: [&str; 10] = [
    PLAINTEXT,
    "b/default-editor",
    "b/default",
    "b/runner",
    "aa/default-editor",
    "ingress-nginx/ingress-nginx",
    "traefik/traefik",
    "monitoring/prometheus",
    GATEWAY,
    OPERATOR,
];

const BETWEEN_NODES: [u16; 5] = [6379, 10002, 10060, 45678, 52365];

#[test]
fn only_those_who_are_granted_get_in_and_a_clusters_own_pods_always_do() {
    let (mut refusals, mut admissions, mut cells) = (0, 0, 0);
    for seed in 0..rounds(50) {
        let mut generator = Generator::new(seed);
        let workloads: Vec<_> =
            ["demo", "demo-2"][..=generator.0.usize(..2)].iter().map(|name| generator.workload(name)).collect();
        let (spec, granted) = generator.access();
        let config = with(&access("ray-access", ""), &[("/spec", &spec.to_string())]);
        let out = render_with(&stream(&workloads), &config).ok();
        let mesh = if spec["platform"] == "kubeflow" { Mesh::kubeflow(&out, "a") } else { Mesh::plain(&out, "a") };

        let explained =
            command(&format!("explain -o json --platform {}", spec["platform"].as_str().unwrap()), &out.stdout);
        let explained: Value = serde_json::from_str(&explained.ok().stdout).unwrap();
        let edited = out.objects().into_iter().filter(|object| object["apiVersion"] == "ray.io/v1");
        let edited: Vec<_> = edited.collect();
        assert_eq!([edited.len(), each(&explained["workloads"]).count()], [workloads.len(); 2], "seed {seed}");
        // A profile's own policy admits the whole namespace, and would hide a pod that ours forgets.
        let ours_alone = Mesh::plain(&out, "a");
        for (workload, explained) in edited.iter().zip(each(&explained["workloads"])) {
            let pods = pods(workload);
            for (pod, port) in
                pods.iter().flat_map(|pod| RAY_PORTS.into_iter().chain([6390, 7001, 10060]).map(move |p| (pod, p)))
            {
                // Only a named principal is granted every port. The others have no business with Ray's own.
                let may = |from: &str| match from {
                    "b/runner" => granted.contains(&from),
                    OPERATOR => workload["kind"] != "RayCluster" && !BETWEEN_NODES.contains(&port),
                    "monitoring/prometheus" => {
                        granted.contains(&from) && !BETWEEN_NODES.contains(&port) && port != 8265
                    }
                    _ => granted.contains(&from) && !BETWEEN_NODES.contains(&port),
                };
                for from in OUTSIDERS.into_iter().filter(|from| !may(from)) {
                    for path in ["/", "/api/jobs/", "/healthz/x", "/healthz", "/metrics", "/wait-for-drain"] {
                        let request =
                            Request { path, method: "POST", user: "stranger@example.com", ..call(from, port) };
                        assert!(!mesh.admits(pod, request), "seed {seed}: {from:?} reaches {port}");
                        refusals += 1;
                    }
                }
                let own = pods.iter().map(|peer| format!("a/{}", peer.account()));
                for from in own.chain(may("b/runner").then(|| "b/runner".into())) {
                    let request = call(&from, port);
                    assert!(mesh.admits(pod, request) && ours_alone.admits(pod, request), "seed {seed}: {from} {port}");
                    admissions += 1;
                }
            }
            for row in each(&explained["callers"]) {
                let from = row["from"].as_str().unwrap().replace("plaintext", PLAINTEXT);
                for (cell, ports) in each(&row["access"]).zip(each(&explained["ports"])) {
                    let on_head = ports["pods"][0] == "head";
                    let port = ports["numbers"][0].as_str().unwrap().split('-').next().unwrap().parse().unwrap();
                    let request = Request { user: row["user"].as_str().unwrap_or_default(), ..call(&from, port) };
                    let wanted = if mesh.admits(&pods[0], request) { "yes" } else { "no" };
                    assert!(!on_head || cell["verdict"] == wanted, "seed {seed}: {from} to {port}: {cell}");
                    cells += usize::from(on_head);
                }
            }
        }
        let found = check(&out.stdout, &format!("--platform {}", spec["platform"].as_str().unwrap()));
        assert!(found.codes().is_empty(), "seed {seed}: {:?}", found.0);
        if seed % 5 == 0 && spec["access"]["isolation"] != "strict" {
            let opened = joined(&[&out.stdout, &policy("open", "rules: [{to: [{operation: {ports: ['40002']}}]}]")]);
            check(&opened, &format!("--platform {}", spec["platform"].as_str().unwrap())).has("RG070", "40002");
        }
    }
    assert!(refusals > 30_000 && admissions > 5_000 && cells > 1_000, "{refusals} {admissions} {cells}");
}
