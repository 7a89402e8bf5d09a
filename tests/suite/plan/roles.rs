//! `access.grants`: what each role may do, as `can-reach` finds it in the output.

use crate::support::audit::{check, command, verdict};
use crate::support::istio::GATEWAY;
use crate::support::*;

const GRANTS: &str = "grants: [{role: view, users: [ana@example.com, owner@example.com], \
                      accounts: [b/reader, default-viewer]}, \
                      {role: serve, users: [sam@example.com], accounts: [shop/frontend]}, \
                      {role: metrics, accounts: [monitoring/prometheus]}, \
                      {role: run, users: [ray@example.com], accounts: [ci/runner]}]";

const REQUESTS: [(&str, &str); 8] = [
    ("read", "--port 8265 --path /api/jobs/job-1/logs"),
    ("submit", "--port 8265 --path /api/jobs/ --method POST"),
    ("profile", "--port 8265 --path /worker/traceback"),
    ("later", "--port 8265 --path /api/jobs/job-1/kill"),
    ("serve", "--port 8000 --path /predict --method POST"),
    ("scrape", "--port 8080"),
    ("client", "--port 10001"),
    ("gcs", "--port 6379"),
];

/// The names of the requests that are not refused.
fn may(out: &Out, caller: &str) -> String {
    let caller = caller.replace("--user ", &format!("--from {GATEWAY} --header kubeflow-userid="));
    let passes = |flags| verdict(&out.stdout, &format!("--owner owner@example.com --to demo {caller} {flags}")) != "no";
    REQUESTS.iter().filter(|(_, flags)| passes(flags)).map(|(name, _)| *name).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_role_gives_its_own_requests_and_no_others() {
    for isolation in ["additive", "strict"] {
        let out = render_a(CLUSTER, &format!("access: {{isolation: {isolation}, {GRANTS}}}")).says(&[]);
        for (caller, expected) in [
            ("--user ana@example.com", "read"),
            ("--user owner@example.com", "read"),
            ("--user sam@example.com", "serve"),
            ("--user ray@example.com", "read submit profile later"),
            ("--user eve@example.com", ""),
            ("--from b/reader", "read"),
            ("--from a/default-viewer", "read"),
            ("--from b/default-viewer --header kubeflow-userid=ray@example.com", ""),
            ("--from shop/frontend", "serve"),
            ("--from monitoring/prometheus", "scrape"),
            ("--from ci/runner", "read submit profile later client"),
        ] {
            assert_eq!(may(&out, caller), expected, "{isolation} {caller}");
        }
        check(&out.stdout, "");
    }
}

#[test]
fn diff_and_check_speak_in_roles() {
    let grants = "[{role: view, users: [ana@x.org]}, {role: serve, accounts: [shop/web]}, \
                  {role: metrics, ipBlocks: [10.1.0.0/16]}]";
    let (old, new) = (render_a(CLUSTER, "").ok(), render_a(CLUSTER, &format!("access: {{grants: {grants}}}")).ok());
    let folder = tempfile::tempdir().unwrap();
    let changes = command(&format!("diff {} -", write(folder.path(), "old.yaml", &old.stdout).display()), &new.stdout);
    let gains = |who: &str| Vec::from_iter(changes.stdout.lines().filter(|line| line.starts_with(&format!("+ {who}"))));
    assert_eq!(gains("the user ana"), ["+ the user ana@x.org can now read the dashboard of a/demo (dashboard port)"]);
    assert!(gains("shop/web")[0].contains("call the Serve applications"), "{}", changes.stdout);
    assert!(!changes.stdout.contains("run code") && !changes.stdout.contains("do more than read"));
    check(&new.stdout, "").are(&[]);
}

#[test]
fn a_viewer_keeps_their_other_roles() {
    let grants = "[{role: view, users: [ana@x.org, bo@x.org]}, {role: serve, users: [ana@x.org]}, \
                  {role: run, users: [bo@x.org]}]";
    let out = render_a(CLUSTER, &format!("access: {{grants: {grants}}}")).says(&[]);
    assert_eq!(may(&out, "--user ana@x.org"), "read serve");
    assert_eq!(may(&out, "--user bo@x.org"), "read submit profile later");
}

#[test]
fn a_role_never_shuts_out_the_clusters_own_pods() {
    let spec = "access: {grants: [{role: view, accounts: [a/default-editor]}]}";
    for out in [render_a(CLUSTER, spec).says(&["RG168"]), render(CLUSTER, spec).ok()] {
        assert_eq!(verdict(&out.stdout, "-n a --from a/default-editor --to demo --port 8265 --method POST"), "yes");
        assert!(out.all("AuthorizationPolicy").iter().all(|policy| policy["metadata"]["name"] != "demo-ray-view"));
    }
    render_a(CLUSTER, "access: {grants: [{role: serve, accounts: [web]}]}").says(&["RG168"]);
    render_a(CLUSTER, "access: {isolation: strict, grants: [{role: serve, accounts: [web]}]}").says(&[]);
}

#[test]
fn a_scraper_without_a_sidecar_reaches_only_the_metrics() {
    let spec = "access: {isolation: strict, grants: [{role: metrics, ipBlocks: [10.1.0.0/16]}]}";
    let out = render_a(CLUSTER, spec).says(&[]);
    assert_eq!(may(&out, "--from plaintext --ip 10.1.2.3"), "scrape");
    assert_eq!(may(&out, "--from plaintext --ip 10.2.2.3"), "");
    assert_eq!(may(&out, "--from b/default-editor --ip 10.1.2.3"), "");
}

#[test]
fn the_roles_are_the_same_in_direct_mode() {
    let access = "access: {grants: [{role: view, accounts: [b/reader]}, {role: metrics, ipBlocks: [10.1.0.0/16]}]}";
    let out = render_a(CLUSTER, &format!("mesh: {{mode: direct, serviceRanges: [10.96.0.0/12]}}, {access}")).says(&[]);
    assert_eq!(may(&out, "--from b/reader --ip 10.2.2.3"), "read");
    assert_eq!(may(&out, "--from plaintext --ip 10.1.2.3"), "scrape");
    check(&out.stdout, "").are(&[]);
}

#[test]
fn principals_take_the_short_form() {
    let long = render_a(CLUSTER, "access: {principals: [cluster.local/ns/b/sa/partner]}").ok();
    assert_eq!(render_a(CLUSTER, "access: {principals: [b/partner]}").ok().stdout, long.stdout);
}

#[test]
fn a_grant_that_cannot_hold_is_an_error_with_its_fix() {
    for (grant, code, words) in [
        ("role: view", "RG165", "names nobody"),
        ("role: view, users: [], accounts: [null]", "RG165", "names nobody"),
        ("users: [ana@x.org]", "RG165", "view, serve, metrics or run"),
        ("role: admin, users: [ana@x.org]", "RG003", "view, serve, metrics, run"),
        ("role: view, users: ['*@x.org']", "RG165", "List each login"),
        ("role: view, users: ['ana@x.org, bo@x.org']", "RG165", "entry of its own"),
        ("role: view, users: ['']", "RG165", "not one login"),
        ("role: run, accounts: ['*/default-editor']", "RG165", "NAMESPACE/ACCOUNT"),
        ("role: run, accounts: ['b/*']", "RG165", "NAMESPACE/ACCOUNT"),
        ("role: run, accounts: [ana@x.org]", "RG165", "Move it to `users`"),
        ("role: run, ipBlocks: [10.0.0.0/24]", "RG165", "only the role `metrics`"),
        ("role: metrics, ipBlocks: [0.0.0.0/0]", "RG165", "nearly anyone"),
        ("role: view, accounts: [istio-system/istio-ingressgateway-service-account]", "RG023", "every user"),
    ] {
        render_a(CLUSTER, &format!("access: {{grants: [{{{grant}}}]}}")).fails(code, words);
    }
    let users = "access: {grants: [{role: view, users: [ana@x.org]}]}, ingress: {enabled: false}";
    render_a(CLUSTER, &format!("platform: istio, {users}")).fails("RG166", "platform `kubeflow`");
    render_a(CLUSTER, &format!("kubeflowGateway: {{enabled: false}}, {users}")).fails("RG166", "enabled: true");
    render_a(CLUSTER, "platform: none, access: {grants: [{role: view, accounts: [b/x]}]}").fails("RG165", "no mesh");
    render_a(CLUSTER, "access: {grants: [{role: metrics, users: [ana@x.org]}]}").says(&["RG167"]);
}

#[test]
fn kubeflows_gateway_carries_serve_beside_the_dashboard_or_alone() {
    let prefixes = |spec: &str| -> Vec<String> {
        let routes = render_a(SERVICE, spec).ok().one("VirtualService");
        let rules = each(&routes["spec"]["http"]).filter(|rule| rule["match"][0]["uri"]["prefix"].is_string());
        let line = |rule: &serde_json::Value| {
            format!("{} {}", rule["match"][0]["uri"]["prefix"], rule["route"][0]["destination"]["port"]["number"])
        };
        rules
            .map(|rule| line(rule).replace('"', "").replace(yaml(SERVICE)["metadata"]["name"].as_str().unwrap(), "N"))
            .collect()
    };
    assert_eq!(prefixes("kubeflowGateway: {endpoints: [serve]}"), ["/ray-serve/a/N/ 8000"]);
    assert_eq!(prefixes("kubeflowGateway: {servePath: '/m/{name}'}"), ["/ray/a/N/ 8265", "/m/N/ 8000"]);
}
