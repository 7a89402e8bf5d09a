//! `explain`, in its three forms.

use serde_json::Value;

use crate::support::audit::*;
use crate::support::*;

fn explained(input: &str, flags: &str) -> Value {
    serde_json::from_str(&command(&format!("explain -o json {flags}"), input).ok().stdout).unwrap()
}

/// The purposes of the ports that the first caller in `role` reaches, with `?` after a conditional one.
fn reached(workload: &Value, role: &str) -> String {
    let row = each(&workload["callers"]).find(|row| row["role"] == role).unwrap_or_else(|| panic!("no {role}"));
    let open = each(&row["access"]).zip(each(&workload["ports"])).filter(|(cell, _)| cell["verdict"] != "no");
    let word = |(cell, port): (&Value, &Value)| {
        format!("{}{}", port["purpose"].as_str().unwrap(), if cell["verdict"] == "yes" { "" } else { "?" })
    };
    open.map(word).collect::<Vec<_>>().join(" ")
}

#[test]
fn json_says_who_reaches_what_and_by_which_urls() {
    let all = explained(&read(expected_output("nginx")), "");
    let workload = &all["workloads"][0];
    let routes: Vec<_> =
        each(&workload["routes"]).map(|r| format!("{} {}", r["url"], r["login"]).replace('"', "")).collect();
    assert_eq!(routes, ["<kubeflow>/ray/team-a/demo/ kubeflow", "https://ray.example.com/team-a/demo/ controller"]);
    assert_eq!(reached(workload, "own profile"), "dashboard gcs client metrics internal internal");
    assert_eq!(reached(workload, "controller"), "dashboard");
    assert!(reached(workload, "owner via gateway").starts_with("dashboard"));
    for role in ["other profile", "stranger via gateway", "operator", "plaintext"] {
        assert_eq!(reached(workload, role), "", "{role}");
    }
    let cell = &workload["callers"][0]["access"][0];
    assert_eq!((&cell["policy"], &cell["rule"]), (&"team-a/demo-ray".into(), &0.into()));

    assert_eq!(
        reached(&explained(&read(expected_output("rayservice")), "")["workloads"][0], "operator"),
        "dashboard serve"
    );
    assert_eq!(reached(&explained(&read(expected_output("kubeflow-gateway")), "")["workloads"][0], "named"), "metrics");
    let alb = &explained(&read(expected_output("alb")), "--platform istio")["workloads"][0];
    assert_eq!((reached(alb, "controller"), reached(alb, "plaintext")), ("dashboard".into(), "dashboard?".into()));
}

#[test]
fn an_opening_that_a_plain_request_would_miss_is_shown() {
    let rules = "rules: [{to: [{operation: {methods: [POST], ports: ['8265']}}]}, {from: [{source: {principals: ['*/sa/ci']}}]}]";
    let all = explained(&joined(&[&render_a(CLUSTER, "").ok().stdout, &policy("mine", rules)]), "-n a");
    assert_eq!(reached(&all["workloads"][0], "plaintext"), "dashboard?");
    assert!(reached(&all["workloads"][0], "by a wildcard").contains("gcs"));
}

#[test]
fn the_table_fits_80_columns() {
    let ports: Vec<_> = (10002..10012).map(|p| format!("{{to: [{{operation: {{ports: ['{p}']}}}}]}}")).collect();
    let scattered =
        joined(&[&render_a(SERVICE, "").ok().stdout, &policy("mine", &format!("rules: [{}]", ports.join(",")))]);
    for input in kustomize_examples().iter().map(|example| read(expected_output(example))).chain([scattered]) {
        let table = command("explain", &input).ok().stdout;
        assert!(table.contains("plaintext") && table.lines().all(|line| line.len() <= 80), "{table}");
    }
}

#[test]
fn the_guide_shows_the_real_table() {
    let table = command("explain", &render(CLUSTER, "namespace: team-a").ok().stdout).ok().stdout;
    let blocks = crate::support::manual::blocks("docs/guides/auditing.md");
    let shown = blocks.iter().find(|it| it.text.contains("| raygate explain\n")).unwrap();
    assert!(shown.text.lines().skip(1).all(|line| table.lines().any(|it| it == line)), "{table}");
}

#[test]
fn mermaid_draws_those_who_get_in_and_keeps_text_as_text() {
    let rendered = render_a(CLUSTER, "").ok().stdout;
    let out = run(raygate().args(["explain", "-o", "mermaid", "--owner", "o\"]) --> x<b>`"]), rendered).ok().stdout;
    assert!(out.starts_with("flowchart LR\n") && out.contains("w0c0 -->|\"a/demo-ray rules#91;0#93;\"| w0\n"), "{out}");
    assert!(
        out.contains("other profile<br>stranger via gateway<br>controller<br>operator<br>plaintext\"]) --x"),
        "{out}"
    );
    assert!(out.contains("http:#8288;//demo.a.ray.localhost/"), "{out}");
    assert!(out.contains("o#34;#93;#41; --#62; x#60;b#62;#96;"), "{out}");
}

#[test]
fn columns_of_one_purpose_are_named_by_what_tells_them_apart() {
    let text = audit::command("explain", &render_a(SERVICE, "").ok().stdout).ok().stdout;
    assert!(
        text.contains("internal 52365") && text.contains("internal 33061...: ") && !text.contains("internal 2"),
        "{text}"
    );
}

#[test]
fn mermaid_never_draws_a_route_to_serve_into_the_dashboard() {
    let service = "{apiVersion: v1, kind: Service, metadata: {name: out}, \
                   spec: {type: LoadBalancer, selector: {ray.io/cluster: demo}, ports: [{name: http, port: 8000}]}}\n";
    let drawn = command("explain -o mermaid --platform none", &joined(&[CLUSTER, service])).ok().stdout;
    let route = drawn.lines().find(|line| line.contains("==>")).unwrap();
    assert!(drawn.contains("w0p0[\"dashboard") && !route.ends_with("w0p0"), "{drawn}");
}
