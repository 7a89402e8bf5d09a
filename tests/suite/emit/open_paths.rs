//! The three paths that a Kubeflow profile opens to anyone.

use crate::support::audit::{check, verdict};
use crate::support::istio::*;
use crate::support::kuberay::pods;
use crate::support::*;

const PATHS: [&str; 3] = ["/healthz", "/metrics", "/wait-for-drain"];
const ROUTED: &str = "ingress: {hosts: [{host: ui.test}, {host: api.test, paths: [{endpoint: serve}]}]}";

fn posts(request: Request) -> impl Iterator<Item = Request> {
    PATHS.into_iter().map(move |path| Request { path, method: "POST", ..request })
}

#[test]
fn no_outsider_reaches_them_on_any_port_and_those_with_a_grant_keep_them() {
    let access = "metricsFrom: [watch/prometheus], principals: [b/runner], \
                  grants: [{role: serve, accounts: [shop/web], users: [ana@example.com]}]";
    for (namespace, isolation) in ["namespace: a,", ""].into_iter().flat_map(|it| [(it, "additive"), (it, "strict")]) {
        let out = render(SERVICE, &format!("{namespace} access: {{isolation: {isolation}, {access}}}, {ROUTED}")).ok();
        let (mesh, case) = (Mesh::kubeflow(&out, "a"), format!("{namespace} {isolation}"));
        for pod in pods(&out.one("RayService")) {
            let gets_in = |request| posts(request).map(|request| mesh.admits(&pod, request)).collect::<Vec<_>>();
            for port in RAY_PORTS {
                for outsider in [call(PLAINTEXT, port), call("b/default-editor", port), login("eve@example.com", port)]
                {
                    assert_eq!(gets_in(outsider), [false; 3], "{case}: {} to {port}", outsider.from);
                }
                for own in ["a/default-editor", "b/runner"] {
                    assert_eq!(gets_in(call(own, port)), [true; 3], "{case}: {own} to {port}");
                }
            }
            for granted in [call("shop/web", 8000), call(OPERATOR, 8000), login("ana@example.com", 8000)] {
                assert_eq!(gets_in(granted), [true; 3], "{case}: {}", granted.from);
            }
            // A grant of one port opens no path of another.
            for elsewhere in [call("watch/prometheus", 8000), call("shop/web", 45678), login("ana@example.com", 8265)] {
                assert_eq!(gets_in(elsewhere), [false; 3], "{case}: {}", elsewhere.from);
            }
            let scrape = |from| mesh.admits(&pod, Request { path: "/metrics", ..call(from, 8080) });
            assert_eq!([scrape("watch/prometheus"), scrape(PLAINTEXT)], [true, isolation == "additive"], "{case}");
            assert!(mesh.admits(&pod, login(OWNER, 8000)), "{case}");
        }
        let results = check(&out.stdout, "-n a").0;
        assert!(results.iter().all(|it| it["tags"]["code"] != "RG076" && it["tags"]["code"] != "RG077"), "{results:?}");
    }
}

#[test]
fn a_pattern_for_everyone_and_a_range_of_addresses_do_not_spare_the_gateway() {
    for spec in [
        "access: {principals: ['*'], allowAnyNamespace: true}",
        "access: {principals: ['my-domain/*'], allowAnyNamespace: true}",
        "access: {grants: [{role: metrics, ipBlocks: [198.51.100.0/24]}]}",
    ] {
        let out = render_a(SERVICE, spec).ok();
        let (mesh, head) = (Mesh::kubeflow(&out, "a"), pods(&out.one("RayService")).remove(0));
        for port in [8000, 8080] {
            assert!(posts(login("eve@example.com", port)).all(|request| !mesh.admits(&head, request)), "{spec}");
        }
    }
}

#[test]
fn the_profile_and_a_policy_of_the_users_keep_what_they_had() {
    let mine = audit::policy(
        "mine",
        "selector: {matchLabels: {ray.io/cluster: demo}}, rules: [from: [source: {namespaces: [b]}]]",
    );
    for namespace in ["namespace: a", ""] {
        let out = render(&joined(&[CLUSTER, &mine]), namespace).ok();
        for (from, port) in [("a/other", 6379), ("a/other", 8265), ("b/runner", 10001), ("b/runner", 8265)] {
            assert_ne!(
                verdict(&out.stdout, &format!("-n a --from {from} --to demo --port {port}")),
                "no",
                "{from} {port}"
            );
        }
    }
    let out = render_a(CLUSTER, "").ok();
    assert_eq!(verdict(&out.stdout, "--from a/other --to demo --port 8265 --path /healthz"), "yes");
}

#[test]
fn they_are_closed_in_each_mode_and_reported_where_raygate_did_not_render() {
    let question = "-n a --from b/default-editor --to summarizer --port 8000 --method POST --path /healthz";
    for mesh in [
        "mode: direct, serviceRanges: [10.96.0.0/12]",
        "mode: ambient, waypoint: waypoint",
        "mode: ambient",
        "enabled: false",
    ] {
        let out = render_a(SERVICE, &format!("mesh: {{{mesh}}}, {ROUTED}")).ok();
        assert_eq!(verdict(&out.stdout, question), "no", "{mesh}");
        let stranger = question.replace("b/default-editor", &format!("{GATEWAY} --header kubeflow-userid=eve"));
        assert_eq!(verdict(&out.stdout, &stranger), "no", "{mesh}");
    }
    check(SERVICE, "-n a").has("RG076", "through raygate");
    let mut undenied = render_a(SERVICE, "").ok().objects();
    undenied.retain(|object| object["spec"]["action"] != "DENY");
    check(&stream(&undenied), "").has("RG077", "through raygate");
    assert!(render_a(SERVICE, "platform: istio, ingress: {enabled: false}").ok().stdout.find("DENY").is_none());
}

#[test]
fn a_caller_that_is_granted_is_no_finding() {
    for access in [
        "principals: [b/default-editor]",
        "principals: ['cluster.local/ns/b/sa/*']",
        "grants: [{role: serve, accounts: [b/shop]}]",
    ] {
        let out = render_a(SERVICE, &format!("access: {{{access}}}")).says(&[]);
        assert!(
            !check(&out.stdout, "").0.iter().any(|it| it["tags"]["code"] == "RG076" || it["tags"]["code"] == "RG077")
        );
    }
}
