//! Serve over gRPC, and Grafana's panels.

use serde_json::json;

use crate::support::audit::verdict;
use crate::support::*;

fn scorer() -> String {
    with(SERVICE, &[("/spec/serveConfigV2", "'grpc_options: {port: 9100, grpc_servicer_functions: [a.add]}'")])
}

fn ingress(settings: &str) -> String {
    format!("ingress: {{{settings}, tls: [{{}}], hosts: [{{host: g.example.com, paths: [{{endpoint: serveGrpc}}]}}]}}")
}

#[test]
fn each_controller_that_can_speaks_grpc_to_serves_own_port() {
    let open = "auth: {mode: none}, source: {serviceAccount: edge/proxy}";
    for (controller, sign) in [("istio", "appProtocol: grpc"), ("nginx", "GRPC"), ("traefik", "h2c"), ("alb", "GRPC")] {
        let spec = format!("platform: istio, {}", ingress(&format!("controller: {controller}, {open}")));
        let out = render_a(&scorer(), &spec).ok();
        let port = &out.get("Service", "summarizer-0-svc-apps-grpc")["spec"]["ports"][0];
        assert_eq!(port["port"], 9100);
        let named = if controller == "traefik" { port["name"].as_str().unwrap() } else { "9100" };
        assert_eq!(out.paths(), [format!("g.example.com / Prefix summarizer-0-svc-apps-grpc:{named}")]);
        assert!(out.stdout.contains(sign), "{controller}");
        let passes = |port| verdict(&out.stdout, &format!("--from edge/proxy --to summarizer --port {port}")) != "no";
        assert_eq!([9100, 8000, 8265].map(passes), [true, false, false]);
    }
    render_a(&scorer(), &ingress(&format!("controller: gce, {open}"))).fails("RG053", "Serve's gRPC");
}

#[test]
fn a_cluster_need_not_declare_the_port() {
    let out = render_a(CLUSTER, &ingress("controller: istio")).ok();
    assert_eq!(out.paths(), ["g.example.com / Prefix demo-apps-grpc:9000"]);
    assert_eq!(out.get("Service", "demo-apps-grpc")["spec"]["ports"][0]["name"], "serve-extra");
}

#[test]
fn rays_token_is_no_login_for_serves_grpc() {
    let cluster = with(CLUSTER, &[("/spec/authOptions", "{mode: token}")]);
    render_a(&cluster, &format!("platform: none, {}", ingress("controller: nginx"))).fails("RG059", "no login");
}

#[test]
fn the_role_serve_covers_grpc() {
    let out = render_a(&scorer(), "access: {grants: [{role: serve, accounts: [shop/web]}]}").says(&[]);
    let passes = |port| verdict(&out.stdout, &format!("--from shop/web --to summarizer --port {port}")) != "no";
    assert_eq!([9100, 8000, 8265].map(passes), [true, true, false]);
}

#[test]
fn the_head_learns_of_grafana_and_browsers_get_a_route_to_it() {
    let urls = "prometheusUrl: 'http://prometheus.ops:9090', grafanaUrl: 'http://grafana.ops:3000/'";
    let env = "/spec/headGroupSpec/template/spec/containers/0/env";
    let cluster = with(CLUSTER, &[(env, "[{name: RAY_PROMETHEUS_HOST, value: mine}]")]);
    let out = render_a(&cluster, &format!("monitoring: {{{urls}, grafanaPublicUrl: /grafana/}}")).says(&[]);
    let head = out.one("RayCluster");
    let own = each(head.pointer(env).unwrap()).filter(|variable| variable["name"].as_str().unwrap().ends_with("_HOST"));
    assert_eq!(Vec::from_iter(own.map(|variable| &variable["value"])), ["mine", "http://grafana.ops:3000", "/grafana"]);
    let rule = &out.get("VirtualService", "ray-access-grafana")["spec"]["http"][1];
    assert_eq!((&rule["match"][0]["uri"], &rule["rewrite"]), (&json!({"prefix": "/grafana/"}), &json!(null)));
    assert_eq!(rule["route"][0]["destination"]["host"], "grafana.ops.svc.cluster.local");

    let public = |url: &str| render_a(CLUSTER, &format!("monitoring: {{{urls}, grafanaPublicUrl: '{url}'}}"));
    assert_eq!(public("https://grafana.example.com").ok().all("VirtualService").len(), 1);
    for path in ["/", "/jupyter", "//elsewhere.example.com"] {
        assert_eq!(public(path).status, 1, "{path}");
    }
}

#[test]
fn a_moved_port_that_no_container_declares_is_reported() {
    let moved = with(SERVICE, &[("/spec/serveConfigV2", "'{http_options: {port: 9090}, applications: []}'")]);
    assert!(render_a(&moved, "").says(&["RG107"]).stderr.contains("containerPort: 9090"));
}
