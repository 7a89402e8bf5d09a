//! NetworkPolicy in `check` and `can-reach`, alone and joined with the mesh.

use crate::dataplane::direct::DIRECT;
use crate::support::audit::{check, command, verdict};
use crate::support::network::network_policy;
use crate::support::*;

const NONE: &str = "-n a --platform none";
const OWN_PODS: &str = "{from: [podSelector: {matchLabels: {ray.io/cluster: demo}}]}";

fn guarded(rules: &str) -> String {
    joined(&[CLUSTER, &network_policy("guard", &format!("podSelector: {{}}, ingress: [{OWN_PODS}, {rules}]"))])
}

#[test]
fn without_a_mesh_an_unguarded_gcs_is_a_finding_of_check_alone() {
    check(CLUSTER, NONE).are(&["RG157"]).has("RG157", "GCS on 6379");
    let routed =
        "platform: none, ingress: {controller: nginx, host: a.example.com, auth: {url: 'https://a.example.com/x'}}";
    render_a(CLUSTER, routed).says(&[]);
    let out = render_a(CLUSTER, &format!("{routed}, networkPolicy: {{enabled: true}}")).says(&[]);
    check(&out.stdout, "").are(&[]);
    for (from, port, answer) in [("plaintext", 6379, "no"), ("b/x", 8265, "no"), ("ingress-nginx/x", 8265, "yes")] {
        assert_eq!(verdict(&out.stdout, &format!("--from {from} --to demo --port {port}")), answer, "{from}");
    }
    let head_only = network_policy(
        "head",
        "podSelector: {matchLabels: {ray.io/node-type: head}}, ingress: [from: [podSelector: {}]]",
    );
    check(&joined(&[CLUSTER, &head_only]), NONE).are(&["RG157"]).has("RG157", "agent");
    let on_the_node = with(CLUSTER, &[("/spec/headGroupSpec/template/spec/hostNetwork", "true")]);
    check(&guarded("").replace(CLUSTER, &on_the_node), NONE).has("RG157", "hostNetwork");
}

#[test]
fn a_rule_that_is_too_wide_is_the_finding() {
    for (rule, code, words) in [
        ("{ports: [{port: 6379}]}", "RG070", "6379"),
        ("{ports: [{port: 10500, endPort: 10600}]}", "RG070", "10500-10600"),
        ("{from: [{namespaceSelector: {}, podSelector: {matchLabels: {a: b}}}]}", "RG070", "ingress[1]"),
        ("{from: [ipBlock: {cidr: 0.0.0.0/0}]}", "RG070", "run code"),
        ("{from: [ipBlock: {cidr: 10.0.0.0/8}]}", "RG073", "address"),
        ("{from: [namespaceSelector: {matchLabels: {team: x}}]}", "RG073", "team=x"),
        ("{from: [namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: b}}]}", "RG074", "namespace b"),
    ] {
        check(&guarded(rule), NONE).are(&[code]).has(code, words);
    }
    check(&guarded("{ports: [{port: 6379, protocol: UDP}, {port: 22}]}"), NONE).are(&[]);
    for rule in ["{ports: [{port: '6379'}]}", "{from: [{}]}", "{from: [ipBlock: {cidr: 10.0.0.1}]}"] {
        let out = command(&format!("check {NONE}"), &guarded(rule));
        assert!(out.status == 1 && out.stdout.contains("error RG080"), "{}", out.stdout);
    }
}

#[test]
fn direct_is_closed_by_both_guards_together_and_open_without_one() {
    for workload in [CLUSTER, SERVICE, JOB, &cron_job()] {
        let out = render_a(workload, &format!("{DIRECT}, access: {{isolation: strict}}, ingress: {{enabled: false}}"));
        assert!(!out.stderr.contains("warning RG0") || out.codes().contains(&"RG068"), "{}", out.stderr);
        assert!(check(&out.ok().stdout, "").codes().iter().all(|code| *code == "RG077"));
    }
    let out = render_a(CLUSTER, DIRECT).says(&[]);
    for (question, answer) in [
        ("--from a/default-editor --port 8265", "yes"),
        ("--from a/default-editor --port 6379", "conditional"),
        ("--from a/default-editor --port 6379 --label app=notebook", "no"),
        ("--from a/default-editor --port 29500 --label ray.io/cluster=demo", "yes"),
        ("--from b/default-editor --port 6379 --label ray.io/cluster=demo", "no"),
        ("--from plaintext --port 8265 --path /healthz", "no"),
        ("--from plaintext --from-namespace a --port 8265", "no"),
    ] {
        assert_eq!(verdict(&out.stdout, &format!("--to demo {question}")), answer, "{question}");
    }
    let rest: Vec<_> = out.objects().into_iter().filter(|object| object["kind"] != "NetworkPolicy").collect();
    check(&stream(&rest), "").has("RG070", "no NetworkPolicy");
    let open = joined(&[CLUSTER, &network_policy("all", "podSelector: {}, ingress: [{}]")]);
    assert!(render_a(&open, DIRECT).says(&["RG070"]).stderr.contains("NetworkPolicy all"));
}

#[test]
fn a_policy_that_stops_the_cluster_is_a_finding() {
    let under = |spec: &str| joined(&[CLUSTER, &network_policy("deny", &format!("podSelector: {{}}, {spec}"))]);
    check(&under("policyTypes: [Ingress]"), NONE).are(&["RG085"]);
    check(&under("ingress: [{from: [podSelector: {}], ports: [port: 6379]}]"), NONE).has("RG085", "10002-19999");
    let inward = under("ingress: [from: [podSelector: {}]], egress: [to: [podSelector: {}]]");
    check(&inward, NONE).are(&["RG155"]).has("RG155", "DNS");
    let out = render_a(&inward, "").ok();
    check(&out.stdout, "").has("RG155", "istiod").has("RG091", "gateway's namespace");

    let routed = render_a(
        &guarded(""),
        "platform: none, networkPolicy: {enabled: false}, ingress: {className: nginx, auth: {url: 'http://x'}}",
    )
    .ok();
    check(&routed.stdout, NONE).has("RG067", "ingress controller");

    let job = |mode: &str| with(JOB, &[("/spec/rayClusterSpec/networkPolicy", &format!("mode: {mode}"))]);
    check(&job("DenyAllIngress"), NONE).are(&[]);
    check(&job("DenyAll"), NONE).are(&["RG155"]);
    check(&job("DenyAllEgress"), NONE).has("RG157", "GCS");
}

#[test]
fn can_reach_follows_the_callers_egress() {
    let leaving = |selector: &str| {
        let policy = network_policy(
            "out",
            &format!("podSelector: {selector}, policyTypes: [Egress], egress: [ports: [port: 8265]]"),
        );
        joined(&[CLUSTER, &with(&policy, &[("/metadata/namespace", "b")])])
    };
    let some = "{matchLabels: {app: x}}";
    for (selector, question, answer) in [
        ("{}", "--from b/x --port 8265", "yes"),
        ("{}", "--from b/x --port 6379", "no"),
        ("{}", "--from c/x --port 6379", "yes"),
        (some, "--from b/x --port 8265", "yes"),
        (some, "--from b/x --port 6379", "conditional"),
        (some, "--from b/x --port 6379 --label app=x", "no"),
        (some, "--from b/x --port 6379 --label app=y", "yes"),
    ] {
        assert_eq!(
            verdict(&leaving(selector), &format!("{NONE} --to demo {question}")),
            answer,
            "{selector} {question}"
        );
    }
}

#[test]
fn a_port_that_no_service_lists_is_never_a_plain_yes() {
    let question = "--from a/default-editor --to demo/worker --port 23456";
    assert_eq!(verdict(&render_a(CLUSTER, "").stdout, question), "conditional");
    assert_eq!(verdict(&render_a(CLUSTER, "mesh: {extraPorts: [23456]}").stdout, question), "yes");
}
