//! What holds of the audit for any input, on seeded output of every mode, platform, role and isolation.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::audit::*;
use crate::support::generator::{Generator, rounds};
use crate::support::istio::GATEWAY;
use crate::support::*;

const DATAPLANES: [(&str, &str); 7] = [
    ("kubeflow", "sidecar"),
    ("kubeflow", "direct"),
    ("kubeflow", "ambient"),
    ("istio", "sidecar"),
    ("istio", "direct"),
    ("istio", "ambient"),
    ("none", "sidecar"),
];
const ROLES: [&str; 4] = ["view", "serve", "metrics", "run"];

struct Case {
    generator: Generator,
    platform: &'static str,
    role: &'static str,
    /// The flags of an audit, and the name of the workload.
    flags: String,
    objects: Vec<Value>,
}

impl Case {
    /// Any 56 seeds in a row have every combination. The role goes to `guests/granted`, and on Kubeflow to `ana`.
    fn rendered(seed: u64) -> Self {
        let mut generator = Generator::new(seed);
        let at = usize::try_from(seed).unwrap();
        let ((platform, mode), role, strict) = (DATAPLANES[at % 7], ROLES[at % 4], at / 28 % 2 == 1);
        let mut spec = json!({"platform": platform, "namespace": "a", "kuberayVersion": "1.7", "access": {"operator": "ops/operator"}});
        if platform == "none" {
            let role = if role == "view" { "metrics" } else { role };
            spec["networkPolicy"]["from"] = json!([{"namespace": "guests", "role": role}]);
        } else {
            spec["mesh"]["mode"] = mode.into();
            spec["access"]["isolation"] = if strict { "strict" } else { "additive" }.into();
            let users = Vec::from_iter((platform == "kubeflow").then_some("ana"));
            spec["access"]["grants"] = json!([{"role": role, "accounts": ["guests/granted"], "users": users}]);
        }
        spec["ingress"]["enabled"] = (platform == "kubeflow").into();
        let config = with(&access("ray-access", ""), &[("/spec", &spec.to_string())]);
        let out = render_with(&stream(&[generator.workload("demo")]), &config);
        assert_eq!(out.status, 0, "seed {seed}: {spec}\n{}", out.stderr);
        Self { generator, platform, role, flags: format!("-n a --platform {platform}"), objects: out.objects() }
    }

    /// The same, with one or two hand-written objects that may let somebody in or shut somebody out.
    fn disturbed(seed: u64) -> Self {
        let mut case = Self::rendered(seed);
        for index in 0..case.generator.0.usize(1..3) {
            let object = case.disturbance(&format!("mine-{index}"));
            case.objects.push(object);
        }
        case
    }

    fn disturbance(&mut self, name: &str) -> Value {
        let pick = &mut self.generator;
        let port = pick.pick(&[8265, 6379, 8000, 8080, 45678]);
        let (version, kind, spec) = match pick.0.u8(..6) {
            0 => {
                let from = pick
                    .pick(&["{}", "{from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: b}}}]}"]);
                let mut rule = yaml(from);
                rule["ports"] = json!([{"port": port}]);
                ("networking.k8s.io/v1", "NetworkPolicy", json!({"ingress": [rule]}))
            }
            1 => {
                let service = json!({"name": format!("{name}-none"), "port": {"number": 8265}});
                (
                    "networking.k8s.io/v1",
                    "Ingress",
                    json!({"ingressClassName": "nginx", "defaultBackend": {"service": service}}),
                )
            }
            2 => {
                let ports = json!([{"name": "tcp", "port": port}]);
                ("v1", "Service", json!({"type": "NodePort", "selector": {"ray.io/node-type": "head"}, "ports": ports}))
            }
            _ => {
                let source = pick.pick(&[
                    "",
                    "namespaces: [b]",
                    "principals: ['*']",
                    "serviceAccounts: [b/runner]",
                    "notNamespaces: [a]",
                ]);
                let from = Vec::from_iter((!source.is_empty()).then(|| json!({"source": yaml(source)})));
                let mut operation = yaml(pick.pick(&["{}", "methods: [POST]", "paths: [/api/*]"]));
                operation["ports"] = json!([port.to_string()]);
                let action = pick.pick(&["ALLOW", "ALLOW", "DENY"]);
                (
                    "security.istio.io/v1",
                    "AuthorizationPolicy",
                    json!({"action": action, "rules": [{"from": from, "to": [{"operation": operation}]}]}),
                )
            }
        };
        json!({"apiVersion": version, "kind": kind, "metadata": {"name": name, "namespace": "a"}, "spec": spec})
    }

    fn ask(&self, line: &str, objects: &[Value]) -> Value {
        let out = command(&format!("{line} -o json {}", self.flags), &stream(objects));
        serde_json::from_str(&out.stdout).unwrap_or_else(|_| panic!("{}", out.stderr))
    }

    fn findings(&self, objects: &[Value]) -> BTreeSet<String> {
        each(&self.ask("check", objects))
            .map(|it| format!("{} {} {}", it["tags"]["code"], it["resourceRef"], it["field"]))
            .collect()
    }

    /// For each caller and each range of ports on each kind of pod, the verdict and what the caller can do.
    fn verdicts(&self, objects: &[Value]) -> BTreeSet<String> {
        let workload = &self.ask("explain", objects)["workloads"][0];
        let mut found = BTreeSet::new();
        for row in each(&workload["callers"]) {
            for (cell, ports) in each(&row["access"]).zip(each(&workload["ports"])) {
                found.insert(format!(
                    "{} {} {} {} {}",
                    row["from"], row["user"], ports["purpose"], cell["verdict"], cell["can"]
                ));
            }
        }
        found
    }
}

#[test]
fn rendered_output_is_closed_but_for_what_a_role_gives() {
    let mut admitted = 0;
    for seed in 0..rounds(56) {
        let case = Case::rendered(seed);
        let results = case.ask("check", &case.objects);
        assert!(each(&results).all(|it| it["severity"] != "error"), "seed {seed}: {results:#}");
        let workload = &case.ask("explain", &case.objects)["workloads"][0];
        for row in each(&workload["callers"]) {
            let (from, user) = (row["from"].as_str().unwrap(), row["user"].as_str().unwrap_or_default());
            let is_granted = from == "guests/granted" || user == "ana";
            if from.starts_with("a/")
                || from == "ops/operator"
                || user == "owner@example.com"
                || (is_granted && case.role == "run")
            {
                continue;
            }
            for can in each(&row["access"]).flat_map(|cell| each(&cell["can"])) {
                // Kubeflow's own policy lets anyone scrape.
                let is_meant = (is_granted && (can == case.role || can == "health"))
                    || (can == "metrics" && case.platform == "kubeflow");
                assert!(is_meant, "seed {seed}: {from} {user} can {can}");
                admitted += usize::from(can == case.role);
            }
        }
        // `explain` chooses its callers, so these are asked for by name.
        let text = stream(&case.objects);
        let from = ["plaintext", "b/default-editor", GATEWAY][usize::try_from(seed).unwrap() % 3];
        let request = "--method POST --path /api/jobs/ --header kubeflow-userid=eve";
        for target in ["demo --port 8265", "demo --port 45678"] {
            assert_eq!(
                verdict(&text, &format!("--from {from} --to {target} {request} {}", case.flags)),
                "no",
                "seed {seed}"
            );
        }
    }
    assert!(admitted > 20, "{admitted}");
}

#[test]
fn what_no_component_acts_on_removes_no_finding_and_changes_no_verdict() {
    const WORDS: [&str; 8] = ["auth", "policy", "login", "waypoint", "kuberay-operator", "oidc", "istiod", "ambient"];
    let mut found = 0;
    for seed in 0..rounds(42) {
        let mut case = Case::disturbed(seed);
        let mut more = case.objects.clone();
        for object in &mut more {
            let (key, value) = (format!("example.com/{}", case.generator.pick(&WORDS)), case.generator.pick(&WORDS));
            object["metadata"][case.generator.pick(&["labels", "annotations"])][key] = value.into();
        }
        for (version, kind) in [
            ("v1", "ConfigMap"),
            ("v1", "Secret"),
            ("v1", "ServiceAccount"),
            ("apps/v1", "Deployment"),
            ("example.com/v1", "LoginPolicy"),
        ] {
            let name = case.generator.pick(&[&WORDS[..], &["demo-ray", "mine-0"]].concat());
            let metadata = json!({"name": name, "namespace": case.generator.pick(&["a", "istio-system", "kubeflow"])});
            more.push(json!({"apiVersion": version, "kind": kind, "metadata": metadata, "spec": {"note": name}}));
        }
        let (before, after) = (case.findings(&case.objects), case.findings(&more));
        assert!(before.is_subset(&after), "seed {seed}: {:?}", before.difference(&after));
        assert_eq!(case.verdicts(&case.objects), case.verdicts(&more), "seed {seed}");
        found += before.len();
    }
    assert!(found > 40, "{found}");
}

#[test]
fn the_order_of_the_input_changes_no_verdict_and_no_code() {
    for seed in 100..100 + rounds(28) {
        let mut case = Case::disturbed(seed);
        let mut shuffled = case.objects.clone();
        case.generator.0.shuffle(&mut shuffled);
        assert_eq!(case.verdicts(&case.objects), case.verdicts(&shuffled), "seed {seed}");
        assert_eq!(case.findings(&case.objects), case.findings(&shuffled), "seed {seed}");
    }
}

#[test]
fn where_can_reach_goes_from_no_to_yes_diff_reports_a_gain() {
    let (folder, mut gains) = (tempfile::tempdir().unwrap(), 0);
    for seed in 200..200 + rounds(56) {
        let mut case = Case::disturbed(seed);
        let mut changed = case.objects.clone();
        match changed.iter().position(|it| it["kind"].as_str().unwrap().ends_with("Policy")) {
            Some(first) if case.generator.one_in(3) => drop(changed.remove(first)),
            _ => changed.push(case.disturbance("new")),
        }
        let (old, new) = (stream(&case.objects), stream(&changed));
        let path = write(folder.path(), "old.yaml", &old);
        if command(&format!("diff {} - {}", path.display(), case.flags), &new).status == 1 {
            gains += 1;
            continue;
        }
        let port = changed.last().unwrap().to_string();
        let port = ["6379", "8000", "8080", "45678"].into_iter().find(|it| port.contains(it)).unwrap_or("8265");
        // A gain is one of an ability, so the request is one that means something on its port.
        let path = if ["6379", "45678"].contains(&port) { "/ray.rpc" } else { "/api/jobs/" };
        for from in ["plaintext", "b/runner", "c/default"] {
            let question = format!("--from {from} --to demo --port {port} --method POST --path {path} {}", case.flags);
            assert!(verdict(&new, &question) != "yes" || verdict(&old, &question) != "no", "seed {seed}: {question}");
        }
    }
    assert!(gains > 10, "{gains}");
}
