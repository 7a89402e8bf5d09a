//! The audit of manifests that were written by hand for the ambient mesh.

use crate::support::audit::{check, command, namespace, policy, verdict};
use crate::support::*;

const ISTIO: &str = "-n a --platform istio";
const SUBMIT: &str = "--port 8265 --method POST --path /api/jobs/";
const PODS: &str = "selector: {matchLabels: {ray.io/cluster: demo}}";
const OWN: &str = "{from: [{source: {serviceAccounts: [default]}}]}";
const AT_SERVICE: &str = "targetRefs: [{group: '', kind: Service, name: ui}]";
const READER: &str =
    "rules: [{from: [{source: {serviceAccounts: [reader]}}], to: [{operation: {methods: [GET], paths: [/]}}]}]";

fn ambient(more: &[&str]) -> String {
    joined(&[&[CLUSTER, &namespace("istio.io/dataplane-mode: ambient")], more].concat())
}

/// Its port 80 leads to the dashboard.
fn service(labels: &str, more: &str) -> String {
    format!(
        "{{apiVersion: v1, kind: Service, metadata: {{name: ui, labels: {{{labels}}}}}, spec: {{{more} \
         selector: {{ray.io/cluster: demo}}, ports: [{{name: http, port: 80, targetPort: 8265}}]}}}}\n"
    )
}

fn gateway(metadata: &str) -> String {
    format!(
        "{{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {{name: way, {metadata}}}, \
         spec: {{gatewayClassName: istio-waypoint, listeners: [{{name: mesh, port: 15008, protocol: HBONE}}]}}}}\n"
    )
}

fn pods_admit(accounts: &str) -> String {
    policy("pods", &format!("{PODS}, rules: [{OWN}, {{from: [{{source: {{serviceAccounts: [{accounts}]}}}}]}}]"))
}

fn ask(input: &str, flags: &str) -> String {
    verdict(input, &format!("{ISTIO} --to demo {flags}"))
}

#[test]
fn ambient_pods_need_no_pins_and_a_pod_may_leave_the_mesh() {
    let guard = policy("pods", &format!("{PODS}, rules: [{OWN}]"));
    check(&ambient(&[&guard]), ISTIO).are(&[]);
    assert_eq!(ask(&ambient(&[&guard]), "--from a/default --port 43210"), "yes");
    for (field, value) in [
        ("labels/istio.io~1dataplane-mode", "none"),
        ("annotations/ambient.istio.io~1bypass-inbound-capture", "'true'"),
    ] {
        let cluster = with(CLUSTER, &[(&format!("/spec/headGroupSpec/template/metadata/{field}"), value)]);
        check(&ambient(&[&guard]).replace(CLUSTER, &cluster), ISTIO).has("RG070", "keeps ztunnel out");
    }
}

#[test]
fn each_rule_that_ztunnel_changes_is_reported_and_judged_as_changed() {
    let open = policy("open", &format!("{PODS}, rules: [{{from: [{{source: {{serviceAccounts: [default, x]}}}}]}}]"));
    let header = "when: [{key: 'request.headers[k]', notValues: [v]}]";
    // The action and rule, the finding, and the verdicts on a/x submitting and on b/y reading.
    for (action, rule, code, wanted) in [
        ("ALLOW", "to: [{operation: {methods: [GET]}}]", "RG172", ["yes", "no"]),
        ("ALLOW", "when: [{key: source.serviceAccount, values: [b/y]}]", "RG172", ["yes", "no"]),
        ("ALLOW", "from: [{source: {namespaces: [b], trustDomains: [other]}}]", "RG173", ["yes", "yes"]),
        ("DENY", "to: [{operation: {ports: ['8265'], paths: [/other]}}]", "RG172", ["no", "no"]),
        ("DENY", "to: [{operation: {paths: [/api/jobs/]}}]", "RG173", ["yes", "no"]),
        ("DENY", &format!("to: [{{operation: {{ports: ['8265']}}}}], {header}"), "RG173", ["yes", "no"]),
        ("CUSTOM, provider: {name: login}", "to: [{operation: {ports: ['8265']}}]", "RG173", ["yes", "no"]),
    ] {
        let input = ambient(&[&open, &policy("rule", &format!("{PODS}, action: {action}, rules: [{{{rule}}}]"))]);
        check(&input, ISTIO).has(code, "ztunnel");
        assert_eq!(
            [ask(&input, &format!("--from a/x {SUBMIT}")), ask(&input, "--from b/y --port 8265")],
            wanted,
            "{rule}"
        );
    }
}

#[test]
fn ztunnel_knows_no_alias_and_no_star_inside_a_namespace() {
    let admitting =
        |source: &str| ambient(&[&policy("pods", &format!("{PODS}, rules: [{{from: [{{source: {source}}}]}}]"))]);
    let local = admitting("{principals: [cluster.local/ns/b/sa/x]}");
    assert_eq!(ask(&local, "--from b/x --port 8265"), "yes");
    assert_eq!(ask(&local, "--from b/x --port 8265 --trust-domain corp"), "no");
    assert_eq!(ask(&admitting("{namespaces: ['t*m']}"), "--from team/x --port 8265"), "no");
    assert_eq!(ask(&admitting("{namespaces: ['t*']}"), "--from team/x --port 8265"), "yes");
}

#[test]
fn a_waypoint_without_a_policy_lets_every_profile_in_under_its_own_identity() {
    // Kubeflow's mesh-wide policy does not hold there, and its profile's policy admits the waypoint.
    let input = ambient(&[&service("istio.io/use-waypoint: way", ""), &gateway("")]);
    check(&input, "-n a").has("RG071", "waypoint that has no ALLOW policy");
    let other = |input: &str| verdict(input, &format!("-n a --to demo --from b/default-editor {SUBMIT}"));
    assert_eq!(other(&input), "yes");
    assert_eq!(verdict(&input, &format!("-n a --to demo --from plaintext {SUBMIT}")), "no");

    let for_pods = gateway("labels: {istio.io/waypoint-for: workload}");
    for closed in [
        input.replace("selector: {ray", "clusterIP: None, selector: {ray"),
        input.replace("use-waypoint: way", "use-waypoint: none"),
        input.replace(&gateway(""), &for_pods),
        joined(&[
            &input,
            &policy("none", "targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: way}]"),
        ]),
    ] {
        assert_eq!(other(&closed), "no", "{closed}");
    }
    let by_namespace = namespace("istio.io/dataplane-mode: ambient, istio.io/use-waypoint: way");
    assert_eq!(other(&joined(&[CLUSTER, &by_namespace, &service("", "")])), "yes");
    let on_every_port = joined(&[CLUSTER, &by_namespace, &for_pods]);
    assert_eq!(verdict(&on_every_port, "-n a --to demo --from b/default-editor --port 6379"), "yes");
}

#[test]
fn a_waypoint_sees_the_services_port_and_the_pod_must_admit_it() {
    let on = |port| policy("way", &format!("{AT_SERVICE}, rules: [{{to: [{{operation: {{ports: ['{port}']}}}}]}}]"));
    let (ui, renamed) =
        (service("istio.io/use-waypoint: way", ""), gateway("annotations: {gateway.istio.io/service-account: proxy}"));
    let answer =
        |parts: &[&str]| command(&format!("can-reach {ISTIO} --to demo --from b/x {SUBMIT}"), &ambient(parts)).stdout;
    assert!(answer(&[&ui, &on(80), &pods_admit("way")]).starts_with("yes"));
    assert!(answer(&[&ui, &on(8265), &pods_admit("way")]).starts_with("no"));
    assert!(answer(&[&ui, &on(80), &pods_admit("way"), &renamed]).contains("does not admit its waypoint, a/proxy"));
}

#[test]
fn a_way_around_a_waypoint_is_reported() {
    let (ui, limits) = (service("istio.io/use-waypoint: way", ""), policy("way", &format!("{AT_SERVICE}, {READER}")));
    check(&ambient(&[&ui, &limits, &pods_admit("way")]), ISTIO).are(&[]);
    // The waypoint's policy does not speak of this one, so it is meant to call the pods.
    check(&ambient(&[&ui, &limits, &pods_admit("way, batch")]), ISTIO).are(&[]);
    check(&ambient(&[&ui, &limits, &pods_admit("way, reader")]), ISTIO).are(&["RG174"]).has("RG174", "--from a/reader");
    check(&ambient(&[&ui, &limits]), ISTIO).has("RG174", "no ALLOW policy selects the pod");
    check(&ambient(&[&ui, &limits]), "-n a").has("RG174", "ns-owner-access-istio");
}

#[test]
fn kubeflows_owner_is_shut_out_without_a_waypoint_that_the_gateway_passes() {
    check(&ambient(&[]), "-n a").are(&["RG172"]).has("RG172", "owner");
    let route = "{apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: ui}, spec: {hosts: ['*'], \
                 gateways: [kubeflow/kubeflow-gateway], http: [{route: [{destination: {host: ui}}]}]}}\n";
    let owner = policy(
        "owner",
        &format!(
            "{AT_SERVICE}, rules: [{{from: [{{source: {{serviceAccounts: [istio-system/istio-ingressgateway-service-account]}}}}], \
             when: [{{key: 'request.headers[kubeflow-userid]', values: [owner@example.com]}}]}}]"
        ),
    );
    let with_labels = |labels| check(&ambient(&[route, &owner, &service(labels, "")]), "-n a");
    with_labels("istio.io/use-waypoint: way").has("RG091", "ingress-use-waypoint");
    with_labels("istio.io/use-waypoint: way, istio.io/ingress-use-waypoint: 'true'").are(&[]);
}

#[test]
fn sidecar_output_in_an_ambient_namespace_is_reported() {
    let output = render_a(CLUSTER, "").ok().stdout;
    let inside = |labels| check(&joined(&[&output, &namespace(labels)]), "");
    inside("istio.io/dataplane-mode: ambient").are(&["RG175"]);
    inside("istio.io/dataplane-mode: ambient, istio-injection: disabled")
        .has("RG175", "They get none")
        .has("RG091", "ztunnel");
    inside("istio.io/dataplane-mode: ambient, istio.io/use-waypoint: way").has("RG071", "waypoint");
}

#[test]
fn a_network_policy_sees_only_the_port_of_ztunnel() {
    let admitting = |port: u16| {
        let spec = format!("podSelector: {{}}, ingress: [{{ports: [{{port: {port}}}]}}]");
        ambient(&[&format!(
            "{{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {{name: n}}, spec: {{{spec}}}}}\n"
        )])
    };
    let both = |input: &str| ["b/x", "plaintext"].map(|from| ask(input, &format!("--from {from} --port 8265")));
    assert_eq!(both(&admitting(15008)), ["yes", "no"]);
    assert_eq!(both(&admitting(8265)), ["no", "yes"]);
    check(&admitting(8265), ISTIO).has("RG085", "15008");
}

#[test]
fn a_running_pod_is_in_the_mesh_only_if_the_node_agent_says_so() {
    let pod = |annotations: &str| {
        let metadata = "name: p, namespace: a, creationTimestamp: '2026-01-01T00:00:00Z'";
        let labels = "ray.io/cluster: demo, ray.io/group: headgroup, ray.io/node-type: head";
        format!(
            "{{apiVersion: v1, kind: Pod, metadata: {{{metadata}, labels: {{{labels}}}, annotations: {{{annotations}}}}}}}\n"
        )
    };
    let cluster = with(CLUSTER, &[("/metadata/namespace", "a")]);
    let stranger =
        |pod: &str| ask(&ambient(&[&pods_admit("x"), pod]).replace(CLUSTER, &cluster), "--from b/x --port 8265");
    assert_eq!(stranger(&pod("ambient.istio.io/redirection: enabled")), "no");
    assert_eq!(stranger(&pod("")), "yes");
}
