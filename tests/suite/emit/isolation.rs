//! Strict isolation, scrapers, selectors, and several RayAccess objects in one pipeline.

use crate::support::istio::*;
use crate::support::kuberay::pods;
use crate::support::*;

const NONE: [u16; 0] = [];

#[test]
fn strict_shuts_out_the_rest_of_the_profile_and_nobody_who_is_listed() {
    let spec = "access: {isolation: strict, metricsFrom: [monitoring/prometheus], \
                principals: [cluster.local/ns/*/sa/default-editor, cluster.local/ns/b/sa/partner]}";
    for out in [render(SERVICE, spec).ok(), render_a(SERVICE, spec).ok()] {
        let (mesh, pods) = (Mesh::kubeflow(&out, "a"), pods(&out.one("RayService")));
        let head = &pods[0];
        assert_eq!(mesh.open_ports(head, "a/default-editor"), RAY_PORTS);
        assert_eq!(mesh.open_ports(head, "b/partner"), RAY_PORTS);
        assert_eq!(mesh.open_ports(head, OPERATOR), [8000, 8265]);
        assert_eq!(mesh.open_ports(head, "monitoring/prometheus"), [8080, 44217, 44227]);
        for stranger in ["a/default-viewer", "a/default", "b/default-editor", PLAINTEXT] {
            assert!(pods.iter().all(|pod| mesh.open_ports(pod, stranger).is_empty()), "{stranger}");
        }
        assert_eq!(
            RAY_PORTS.into_iter().filter(|&port| mesh.admits(head, login(OWNER, port))).collect::<Vec<_>>(),
            [8265]
        );
        assert!(!mesh.admits(head, login("stranger@example.com", 8265)));
        assert!(!mesh.admits(head, Request { path: "/metrics", ..call(PLAINTEXT, 8080) }));
    }
    let additive = render_a(SERVICE, "").ok();
    assert_eq!(
        Mesh::kubeflow(&additive, "a").open_ports(&pods(&additive.one("RayService"))[0], "a/default-viewer"),
        RAY_PORTS
    );
}

#[test]
fn strict_lets_each_kind_of_controller_through_to_the_routed_port_alone() {
    let spec = "access: {isolation: strict}, ingress: {controller: nginx, host: r.example.com, auth: {mode: none}, \
                source: {serviceAccount: edge/nginx, ipBlocks: [10.0.0.0/24], trusted: true}}";
    for out in [render(CLUSTER, spec).ok(), render_a(CLUSTER, spec).ok()] {
        let (mesh, head) = (Mesh::kubeflow(&out, "a"), pods(&out.one("RayCluster")).remove(0));
        let in_range = |from, port| mesh.admits(&head, Request { ip: "10.0.0.7", ..call(from, port) });
        assert_eq!(mesh.open_ports(&head, "edge/nginx"), [8265]);
        assert!(in_range(PLAINTEXT, 8265) && in_range("a/default-editor", 8265));
        assert!(
            !in_range(PLAINTEXT, 6379) && !in_range("a/default-viewer", 8265) && !in_range("b/default-editor", 8265)
        );
        assert_eq!(mesh.open_ports(&head, PLAINTEXT), NONE);
    }
}

#[test]
fn strict_without_a_route_spares_no_gateway() {
    let out = render(CLUSTER, "access: {isolation: strict}, ingress: {enabled: false}").says(&[]);
    assert!(!out.stdout.contains("istio-ingressgateway"));
    render_a(CLUSTER, "platform: none, access: {isolation: strict}").fails("RG003", "no mesh");
}

#[test]
fn more_than_sixteen_accounts() {
    let principals: Vec<_> = (0..40).map(|n| format!("cluster.local/ns/*/sa/user{n}")).collect();
    let spec = |isolation| format!("access: {{isolation: {isolation}, principals: [{}]}}", principals.join(", "));
    for out in [render(CLUSTER, &spec("additive")).ok(), render_a(CLUSTER, &spec("strict")).ok()] {
        let (mesh, head) = (Mesh::plain(&out, "a"), pods(&out.one("RayCluster")).remove(0));
        assert!((0..40).all(|n| mesh.admits(&head, call(&format!("a/user{n}"), 6379))));
        assert!(!mesh.admits(&head, call("a/user40", 6379)) && !mesh.admits(&head, call("b/user39", 6379)));
    }
    render(CLUSTER, &spec("strict")).fails("RG010", "16");
    for pattern in ["cluster.local/ns/b/sa/*", "cluster.local/ns/*/sa/*"] {
        let spec = format!("access: {{isolation: strict, principals: [{pattern}]}}");
        render(CLUSTER, &spec).fails("RG010", "pattern");
        let out = render_a(CLUSTER, &spec).ok();
        let from = if pattern.contains("/b/") { "b/any" } else { "a/any" };
        assert_eq!(Mesh::kubeflow(&out, "a").open_ports(&pods(&out.one("RayCluster"))[0], from), RAY_PORTS);
    }
}

#[test]
fn scrapers_follow_a_moved_metrics_port() {
    let input = with(CLUSTER, &[("/spec/workerGroupSpecs/0/rayStartParams/metrics-export-port", "'9090'")]);
    let out = render_a(&input, "access: {metricsFrom: [monitoring/prometheus]}").says(&[]);
    let (mesh, pods) = (Mesh::kubeflow(&out, "a"), pods(&out.one("RayCluster")));
    assert!(mesh.admits(&pods[1], call("monitoring/prometheus", 9090)));
    assert_eq!(mesh.open_ports(&pods[0], "monitoring/prometheus"), [8080, 44217, 44227]);
}

fn tier(name: &str) -> String {
    with(&named(CLUSTER, name), &[("/metadata/labels/tier", name), ("/metadata/namespace", "a")])
}

#[test]
fn skipped_and_unselected_workloads_are_left_alone_and_reported_under_strict() {
    let skipped = with(&tier("gold"), &[("/metadata/annotations/raygate.fn~1skip", "'true'")]);
    for (input, spec) in [
        (&skipped, ""),
        (&tier("gold"), "selector: {matchLabels: {tier: silver}}, "),
        (&tier("gold"), "selector: {matchExpressions: [{key: tier, operator: NotIn, values: [gold]}]}, "),
        (&tier("gold"), "selector: {matchExpressions: [{key: tier, operator: DoesNotExist}]}, "),
    ] {
        assert_eq!(render(input, spec).says(if spec.is_empty() { &[] } else { &["RG119"] }).stdout, *input);
        render(input, &format!("{spec}access: {{isolation: strict}}")).says(&["RG016"]);
    }
    render(&skipped, "workloadOverrides: false").ok().get("AuthorizationPolicy", "gold-ray");
    render(&tier("gold"), "selector: {matchExpressions: [{key: tier, operator: Exists}]}")
        .ok()
        .get("AuthorizationPolicy", "gold-ray");
    render(&skipped.replace("'true'", "maybe"), "").fails("RG006", "raygate.fn/skip");
    render(&skipped, "selector: {matchExpressions: [{key: tier, operator: In}]}").fails("RG003", "values");
}

#[test]
fn two_configurations_leave_each_others_output_alone() {
    for platform in ["", "platform: none, ingress: {auth: {mode: none}}"] {
        let config = |name: &str| access(name, &format!("selector: {{matchLabels: {{tier: {name}}}}}, {platform}"));
        let (gold, silver) = (config("gold"), config("silver"));
        let input = joined(&[&tier("gold"), &tier("silver")]);
        let both = render_with(&input, &joined(&[&gold, &silver])).says(&[]);
        assert_eq!(both.all("Ingress").len(), 2);
        assert_eq!(render_with(&input, &joined(&[&silver, &gold])).ok().stdout, both.stdout);
        for one in [&gold, &silver] {
            assert_eq!(render_with(&both.stdout, one).says(&[]).stdout, both.stdout);
        }

        let claim = render_with(&both.stdout, &access("all", platform)).fails("RG009", "gold").fails("RG009", "silver");
        assert_eq!(claim.stdout, "");
        let renamed =
            render_with(&both.stdout, &access("all", &format!("replaces: [gold, silver], {platform}"))).says(&[]);
        assert_eq!(renamed.objects(), render_with(&input, &access("all", platform)).objects());
    }
    render_with(CLUSTER, &joined(&[&access("x", ""), &access("x", "")])).fails("RG003", "two RayAccess");
}
