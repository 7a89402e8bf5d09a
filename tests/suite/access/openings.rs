//! `check` finds what lies between the words of several rules, and says what an opening lets its callers do.
//! The helper `check` puts each example to `can-reach`.

use crate::support::audit::*;
use crate::support::*;

const GATEWAY: &str = "from: [{source: {serviceAccounts: [istio-system/istio-ingressgateway-service-account]}}]";

fn on_ray(name: &str, action: &str, rules: &str) -> String {
    policy(name, &format!("selector: {{matchLabels: {{ray.io/node-type: head}}}}, action: {action}, rules: [{rules}]"))
}

#[track_caller]
fn judged(workload: &str, allow: &str, deny: &str, flags: &str) -> Findings {
    let policies = [on_ray("allow", "ALLOW", allow), on_ray("deny", "DENY", deny)];
    check(&joined(&[&render_a(workload, "").ok().stdout, &policies[0], &policies[1]]), &format!("-n a {flags}"))
}

#[track_caller]
fn pair(allow: &str, deny: &str) -> Findings {
    judged(CLUSTER, allow, deny, "")
}

fn dashboard(fields: &str) -> String {
    format!("{{to: [{{operation: {{ports: ['8265'], {fields}}}}}]}}")
}

fn from(source: &str) -> String {
    format!("{{from: [{{source: {{{source}}}}}]}}")
}

#[test]
fn negations_and_exceptions_leave_openings() {
    pair(&dashboard("notMethods: [GET, POST]"), "").has("RG070", "--method PUT");
    pair(&dashboard("notHosts: ['*.com', ray]"), "").has("RG070", "--header host=");
    pair(&dashboard("methods: [HEAD, POST]"), &dashboard("methods: [HEAD]")).has("RG070", "run code");
    pair(&dashboard("paths: ['/api/*']"), &dashboard("paths: ['*/']")).has("RG070", "--path /api/packages/");
    pair("{}", &from("notNamespaces: ['a', 'lab-*']")).has("RG071", "--from lab-other/");
    pair("{}", &from("notNamespaces: [a, b]")).are(&["RG074", "RG083", "RG091"]).has("RG074", "namespace b");
    pair(&from("namespaces: ['x-*']"), &from("notNamespaces: [a, '*-y']")).has("RG071", "--from x-y/");
    pair(&from("ipBlocks: [0.0.0.0/1, 128.0.0.0/1]"), "").has("RG070", "--ip ");
    pair(&from("ipBlocks: [0.0.0.0/0]"), &from("ipBlocks: ['::/0']")).has("RG070", "plaintext");
    let header = |test: &str| {
        format!("{{when: [{{key: 'request.headers[x-key]', {test}}}], to: [{{operation: {{ports: ['8265']}}}}]}}")
    };
    pair(&header("values: ['k*']"), &header("values: ['*']")).are(&[]);
    pair(&header("values: ['k*']"), &header("notValues: ['*z']")).has("RG070", "x-key=kz");
    pair(&from("ipBlocks: [10.1.0.0/16]"), &from("ipBlocks: [10.0.0.0/8]")).are(&[]);
}

#[test]
fn a_caller_of_another_trust_domain_is_found_too() {
    let (allow, deny) = (from("namespaces: ['*']"), from("principals: ['new/*'], notNamespaces: [a]"));
    judged(CLUSTER, &allow, &deny, "--platform kubeflow --trust-domain new").are(&["RG083", "RG091"]);
    judged(CLUSTER, &allow, &deny, "--platform kubeflow --trust-domain new,old")
        .has("RG071", "--from old/ns/other-profile/");
}

#[test]
fn the_finding_follows_from_what_is_reached() {
    pair(&dashboard("paths: [/api/gcs_healthz, /-/healthz]"), "").are(&["RG075"]);
    pair(&dashboard("paths: [/api/version]"), "").are(&["RG130"]);
    pair("{to: [{operation: {methods: [GET], paths: ['/api/jobs/*']}}]}", "").are(&["RG130"]).has("RG130", "on 8265,");
    pair(&dashboard("paths: ['/api/jobs/*']"), "").has("RG070", "run code");
    pair(&dashboard("methods: [GET]"), "").has("RG070", "do more than read");
    pair(&dashboard("methods: [DELETE], paths: ['/api/jobs/*']"), "").has("RG070", "do more than read");
    judged(SERVICE, "{to: [{operation: {ports: ['8000']}}]}", "", "").has("RG070", "call the Serve applications");

    let groups = |values: &str| format!("{{{GATEWAY}, when: [{{key: 'request.headers[kubeflow-groups]', {values}}}]}}");
    pair(&groups("values: [analysts]"), "").are(&[]);
    pair(&groups("notValues: [interns]"), "").are(&["RG072"]);
    pair(&groups("values: ['*']"), "").are(&["RG072"]);
}

#[test]
fn a_policy_that_is_not_about_ray_fails_no_check() {
    let faulty =
        "rules: [{to: [{operation: {paths: ['/login/**'], ports: ['1-2']}}]}, {from: [{source: {namespaces: [b]}}]}]";
    let elsewhere = with(
        &policy("web", &format!("selector: {{matchLabels: {{app: web}}}}, {faulty}")),
        &[("/metadata/namespace", "b")],
    );
    check(&elsewhere, "").are(&["RG094"]);
    check(&joined(&[&render_a(CLUSTER, "").ok().stdout, &elsewhere]), "").are(&[]);
    let for_ray = policy("ray", &format!("selector: {{matchLabels: {{ray.io/cluster: absent}}}}, {faulty}"));
    check(&for_ray, "").are(&["RG078", "RG079", "RG080"]);
}

#[test]
fn policies_that_explode_the_algebra_are_refused_and_never_closed() {
    let when = |name: String| format!("{{key: 'request.headers[{name}]', values: [x]}}");
    // The first rule fixes the order of the variables, in which the others then need 2^40 nodes.
    let first = format!("{{when: [{}]}}", (0..40).map(|n| when(format!("a{n}"))).collect::<Vec<_>>().join(", "));
    let pairs = (0..40).map(|n| format!("{{when: [{}, {}]}}", when(format!("a{n}")), when(format!("b{n}"))));
    let policies = [on_ray("allow", "ALLOW", &first), on_ray("deny", "DENY", &pairs.collect::<Vec<_>>().join(", "))];
    let input = joined(&[&render_a(CLUSTER, "").ok().stdout, &policies[0], &policies[1]]);
    check(&input, "-n a").are(&["RG131"]);
    assert!(command("setup -n a", &input).ok().stderr.contains("warning RG131"));
    assert_eq!(verdict(&input, "-n a --from a/default-editor --to demo --port 40002"), "yes");
}
