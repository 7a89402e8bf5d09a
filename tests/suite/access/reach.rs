//! `can-reach`, and through it the evaluator.

use crate::support::audit::*;
use crate::support::istio::GATEWAY;
use crate::support::*;

/// A bare cluster in `a` on a plain mesh, with one ALLOW policy of these rules.
fn allowing(rules: &str) -> String {
    joined(&[CLUSTER, &policy("mine", &format!("rules: [{rules}]"))])
}

#[track_caller]
fn ask(input: &str, from: &str, rest: &str) -> String {
    verdict(input, &format!("-n a --platform istio --to demo --from {from} {rest}"))
}

/// On the worker's metrics port, which no Service makes TCP.
#[track_caller]
fn ask_http(input: &str, rest: &str) -> String {
    verdict(input, &format!("-n a --platform istio --to demo/worker --port 8080 --from plaintext {rest}"))
}

#[test]
fn the_table_that_was_seen_on_envoy() {
    for (rule, wanted) in [
        ("{from: [{source: {principals: [cluster.local/ns/*/sa/default-editor]}}]}", "no no no no"),
        ("{from: [{source: {principals: ['*/sa/default-editor']}}]}", "yes yes no no"),
        ("{from: [{source: {serviceAccounts: [default-editor]}}]}", "yes no no no"),
        ("{from: [{source: {namespaces: [a]}}]}", "yes no yes no"),
        ("{}", "yes yes yes yes"),
        ("{from: [{source: {notNamespaces: [a]}}]}", "no yes no yes"),
        ("", "no no no no"),
    ] {
        let callers = ["a/default-editor", "b/default-editor", "a/other", "plaintext"];
        assert_eq!(callers.map(|from| ask(&allowing(rule), from, "--port 6379")).join(" "), wanted, "{rule}");
    }
}

#[test]
fn the_answer_names_the_deciding_rule() {
    let deny = policy(
        "keep-out",
        "action: DENY, rules: [{to: [{operation: {ports: ['1']}}]}, {from: [{source: {namespaces: [b]}}]}]",
    );
    let input = joined(&[&allowing("{}"), &deny]);
    let answer = |from| command(&format!("can-reach -n a --to demo --port 6379 --from {from}"), &input).stdout;
    assert_eq!(answer("b/x"), "no\nDENY rules[1] of AuthorizationPolicy keep-out\n");
    assert_eq!(answer("c/x"), "yes\nALLOW rules[0] of AuthorizationPolicy mine\n");
}

#[test]
fn audit_dry_runs_and_gateway_policies_never_decide() {
    let dry = |spec| with(&policy("dry", spec), &[("/metadata/annotations/istio.io~1dry-run", "'true'")]);
    for extra in [
        policy("p", "action: AUDIT, rules: [{}]"),
        dry("action: DENY, rules: [{}]"),
        dry("action: ALLOW"),
        policy("p", "targetRefs: [{kind: Gateway, name: g}]"),
        policy("p", "selector: {matchLabels: {ray.io/cluster: other}}"),
        with(&policy("p", ""), &[("/metadata/namespace", "b")]),
    ] {
        assert_eq!(ask(&joined(&[CLUSTER, &extra]), "plaintext", "--port 6379"), "yes", "{extra}");
    }
}

#[test]
fn the_root_namespace_reaches_every_other() {
    let input = |namespace| joined(&[CLUSTER, &with(&policy("p", ""), &[("/metadata/namespace", namespace)])]);
    assert_eq!(ask(&input("istio-system"), "b/x", "--port 6379"), "no");
    assert_eq!(ask(&input("mesh"), "b/x", "--port 6379"), "yes");
    assert_eq!(ask(&input("mesh"), "b/x", "--port 6379 --root-namespace mesh"), "no");
}

#[test]
fn cluster_local_means_the_meshs_own_trust_domain() {
    let input = |domain| allowing(&format!("{{from: [{{source: {{principals: [{domain}/ns/b/sa/x]}}}}]}}"));
    assert_eq!(ask(&input("cluster.local"), "b/x", "--port 6379 --trust-domain new"), "yes");
    assert_eq!(ask(&input("old"), "b/x", "--port 6379 --trust-domain new"), "no");
    assert_eq!(ask(&input("old"), "b/x", "--port 6379 --trust-domain new,old"), "yes");
}

#[test]
fn what_manifests_cannot_show_is_conditional_never_denied() {
    let custom =
        policy("login", "action: CUSTOM, provider: {name: sso}, rules: [{to: [{operation: {paths: ['/api/*']}}]}]");
    let deny = policy("jwt", "action: DENY, rules: [{from: [{source: {notRequestPrincipals: ['*']}}]}]");
    let by_address = allowing("{from: [{source: {ipBlocks: [10.0.0.0/24]}}]}");
    let by_host = allowing("{to: [{operation: {hosts: ['*.example.com']}}]}");
    for (input, rest, wanted) in [
        (allowing("{when: [{key: 'request.auth.claims[groups]', values: [ml]}]}"), "", "conditional"),
        (joined(&[CLUSTER, &deny]), "", "conditional"),
        (joined(&[CLUSTER, &custom]), "--path /api/jobs/", "conditional"),
        (joined(&[CLUSTER, &custom]), "", "yes"),
        (joined(&[&allowing(""), &custom]), "--path /api/jobs/", "no"),
        (by_address.clone(), "", "conditional"),
        (by_address.clone(), "--ip 10.0.0.7", "yes"),
        (by_address, "--ip 10.0.1.7", "no"),
        (by_host.clone(), "", "conditional"),
        (by_host, "--header Host=A.Example.com", "yes"),
        (
            allowing("{from: [{source: {remoteIpBlocks: [10.0.0.1]}}]}"),
            "--ip 1.1.1.1 --header X-Forwarded-For=10.0.0.1",
            "yes",
        ),
    ] {
        assert_eq!(ask_http(&input, rest), wanted, "{input} {rest}");
    }
}

#[test]
fn a_path_is_judged_as_the_sidecar_normalizes_it() {
    let input = allowing("{to: [{operation: {paths: ['/public/*', '/jobs/{*}/logs'], methods: [GET]}}]}");
    for (rest, wanted) in [
        ("--path /public/a?b", "yes"),
        ("--path /public/../api/jobs/", "no"),
        ("--path /api/../public/x", "yes"),
        ("--path /jobs/1/logs", "yes"),
        ("--path /jobs/1/2/logs", "no"),
        ("--path /public/a --method post", "no"),
    ] {
        assert_eq!(ask_http(&input, rest), wanted, "{rest}");
    }
}

#[test]
fn the_oldest_service_says_whether_rules_can_read_http() {
    let service = |name: &str, port: &str, more: &str| {
        format!(
            "{{apiVersion: v1, kind: Service, metadata: {{name: {name}, {more}}}, spec: {{selector: {{ray.io/cluster: demo}}, ports: [{{{port}}}]}}}}\n"
        )
    };
    let http = "port: 80, targetPort: 8265, appProtocol: http";
    let old = "creationTimestamp: '2026-01-01T00:00:00Z'";
    for (services, wanted) in [
        (vec![], "no"),
        (vec![service("demo-a", http, "")], "yes"),
        (vec![service("demo-a", "port: 8265, name: tcp-ray", "")], "no"),
        (vec![service("demo-z", http, "")], "conditional"),
        (vec![service("demo-z", http, old)], "yes"),
        (vec![service("demo-a", http, ""), service("demo-z", "port: 8265, appProtocol: tcp", old)], "no"),
    ] {
        let input = joined(&[&allowing("{to: [{operation: {methods: [GET]}}]}"), &services.join("---\n")]);
        assert_eq!(ask(&input, "plaintext", "--port 8265"), wanted, "{services:?}");
    }
    // A DENY loses only the field that it cannot read.
    let deny = joined(&[CLUSTER, &policy("p", "action: DENY, rules: [{to: [{operation: {methods: [POST]}}]}]")]);
    assert_eq!((ask(&deny, "b/x", "--port 8265"), ask_http(&deny, "")), ("no".into(), "yes".into()));
}

#[test]
fn the_narrowest_peer_authentication_wins() {
    let peer = |namespace: &str, spec: &str| {
        format!(
            "{{apiVersion: security.istio.io/v1, kind: PeerAuthentication, metadata: {{name: p{}, namespace: {namespace}}}, spec: {{{spec}}}}}\n",
            spec.len()
        )
    };
    let (strict, own) =
        (peer("istio-system", "mtls: {mode: STRICT}"), "selector: {matchLabels: {ray.io/cluster: demo}}");
    for (peers, wanted) in [
        (vec![strict.clone()], "no"),
        (vec![strict.clone(), peer("a", "mtls: {mode: PERMISSIVE}")], "yes"),
        (vec![strict.clone(), peer("a", &format!("{own}, mtls: {{mode: UNSET}}"))], "no"),
        (vec![strict.clone(), peer("a", &format!("{own}, portLevelMtls: {{6379: {{mode: DISABLE}}}}"))], "yes"),
        (vec![strict, peer("a", "portLevelMtls: {6379: {mode: DISABLE}}")], "no"),
        (vec![peer("istio-system", &format!("{own}, mtls: {{mode: STRICT}}"))], "yes"),
    ] {
        assert_eq!(ask(&joined(&[CLUSTER, &peers.join("---\n")]), "plaintext", "--port 6379"), wanted, "{peers:?}");
    }
    let disabled = joined(&[&allowing("{from: [{source: {namespaces: [a]}}]}"), &peer("a", "mtls: {mode: DISABLE}")]);
    assert_eq!(ask(&disabled, "a/default", "--port 6379"), "no");
}

#[test]
fn kubeflow_admits_the_owner_its_namespace_and_three_paths() {
    let rendered = render_a(CLUSTER, "").ok().stdout;
    let profile = "{apiVersion: kubeflow.org/v1, kind: Profile, metadata: {name: a}, spec: {owner: {name: carol}}}\n";
    let ask = |input: &str, rest: &str| verdict(input, &format!("--to demo --port 8265 --from {rest}"));
    assert_eq!(ask(&rendered, &format!("{GATEWAY} --header kubeflow-userid=alice --owner alice")), "yes");
    assert_eq!(ask(&rendered, &format!("{GATEWAY} --header kubeflow-userid=bob --owner alice")), "no");
    assert_eq!(ask(&joined(&[&rendered, profile]), &format!("{GATEWAY} --header kubeflow-userid=carol")), "yes");
    assert_eq!(ask(&rendered, "b/default-editor --header kubeflow-userid=alice --owner alice"), "no");
    assert_eq!(ask(&rendered, "a/anything"), "yes");
    assert_eq!(ask(&rendered, "plaintext --path /healthz"), "no");
    assert_eq!(verdict(CLUSTER, "-n a --to demo/cpu --port 52365 --from plaintext --path /healthz"), "yes");
    assert_eq!(ask(&rendered, "kubeflow/notebook-controller-service-account --path /x/api/kernels"), "yes");
    assert_eq!(ask(&render_a(CLUSTER, "access: {isolation: strict}").ok().stdout, "plaintext --path /healthz"), "no");
}

#[test]
fn a_port_without_a_sidecar_is_open_whatever_the_policy() {
    let annotation = "/spec/headGroupSpec/template/metadata/annotations/traffic.sidecar.istio.io~1excludeInboundPorts";
    let input = joined(&[&with(CLUSTER, &[(annotation, "'6379'")]), &policy("p", "")]);
    assert_eq!(
        (ask(&input, "plaintext", "--port 6379"), ask(&input, "plaintext", "--port 8265")),
        ("yes".into(), "no".into())
    );
}

#[test]
fn notes_say_what_would_surprise() {
    let notes = |rest: &str| command(&format!("can-reach --to demo {rest}"), CLUSTER).stdout;
    assert!(notes("--from a/default --port 6379").contains("names no namespace"));
    assert!(notes("-n a --from a/default --port 10002").contains("in plaintext, and that gets: no"));
    assert!(notes("-n a --from plaintext --port 8265 --path /healthz").contains("a TCP port"));
}

#[test]
fn a_question_that_fits_no_single_workload_is_a_usage_error() {
    let two = render(CLUSTER, "profiles: {names: [a, b]}").ok().stdout;
    for (rest, words) in [
        ("--to dmeo", "RayCluster a/demo"),
        ("--to demo", "--namespace"),
        ("-n a --to demo/gpu", "head, cpu"),
        ("-n a --to RayJob/demo", "no workload"),
        ("-n a --to demo --header x", "NAME=VALUE"),
    ] {
        let out = command(&format!("can-reach --from a/default-editor --port 6379 {rest}"), &two);
        assert!(out.status == 2 && out.stdout.is_empty() && out.stderr.contains(words), "{rest}: {}", out.stderr);
    }
    let ask = |rest| verdict(&two, &format!("--from a/default-editor --port 45678 {rest}"));
    assert_eq!((ask("-n a --to RayCluster/demo/cpu"), ask("-n b --to demo/worker")), ("yes".into(), "no".into()));
    let broken = command("can-reach --from plaintext --to demo --port 1", "a: [").cannot_answer("RG001", "YAML");
    assert_eq!(broken.stdout, "");
}
