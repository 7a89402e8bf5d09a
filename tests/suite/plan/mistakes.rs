//! Routing mistakes that are caught at build time.

use crate::plan::hosts::nginx;
use crate::support::*;

fn paths(paths: &str) -> String {
    nginx(&format!("hosts: [{{host: r.example.com, paths: [{paths}]}}]"))
}

#[test]
fn one_run_reports_every_mistake() {
    let hosts = "{host: same.example.com}, {host: 'bad_host'}, {host: ''}, {host: '{name}.example.com', paths: [{path: nope}]}, \
                 {host: t.example.org, paths: [{serviceName: mlflow, servicePort: 1}]}, {host: '{name}.deep.example.com'}";
    let spec = format!("ingress: {{hosts: [{hosts}], tls: [{{hosts: ['*.example.com']}}]}}");
    let out = render_a(&joined(&[CLUSTER, &named(CLUSTER, "other"), TOOLS]), &spec);
    assert_eq!(
        (out.status, out.codes()),
        (1, vec!["RG051", "RG052", "RG054", "RG056", "RG057", "RG058"]),
        "{}",
        out.stderr
    );
}

#[test]
fn two_routes_on_one_host_and_path() {
    let placed = |name, namespace| with(&named(CLUSTER, name), &[("/metadata/namespace", namespace)]);
    render(&joined(&[&placed("a-b", "c"), &placed("a", "b-c")]), &nginx("host: '{name}-{namespace}.example.com'"))
        .fails("RG054", "a-b-c");
    render_a(CLUSTER, &paths("{path: /p}, {path: /p/, serviceName: s, servicePort: 80}"))
        .fails("RG054", "r.example.com/p");
    render_a(
        CLUSTER,
        &paths(
            "{path: /p, serviceName: s, servicePort: 80}, {path: /p, pathType: Exact, serviceName: t, servicePort: 80}",
        ),
    )
    .says(&[]);

    let theirs = "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: mine, namespace: z}, \
                  spec: {ingressClassName: nginx, rules: [{host: r.example.com, http: {paths: [{path: '/p/(.*)'}]}}]}}\n";
    render_a(&joined(&[CLUSTER, theirs]), &paths("{path: /p}")).fails("RG054", "Ingress z/mine");
    render_a(&joined(&[CLUSTER, &theirs.replace("nginx", "other")]), &paths("{path: /p}")).says(&[]);
}

#[test]
fn one_route_shadowing_another() {
    let service = |path: &str| format!("{{path: '{path}', serviceName: s, servicePort: 80}}");
    render_a(CLUSTER, &paths(&format!("{{path: /ray}}, {}", service("/ray/x")))).fails("RG055", "/ray/x");
    render_a(CLUSTER, &paths(&format!("{{path: /}}, {}", service("/api")))).fails("RG055", "/api");
    let pattern = "annotations: {nginx.ingress.kubernetes.io/use-regex: 'true'}, hosts: [{host: r.example.com, paths: [\
                   {path: '/(.*)', pathType: ImplementationSpecific}, {path: /g, serviceName: s, servicePort: 80}]}]";
    render_a(CLUSTER, &nginx(pattern)).fails("RG055", "/g");
    for fine in [
        format!("{{path: /}}, {}", service("/grafana")),
        format!("{{path: /ray}}, {}, {}", service("/"), service("/ray2")),
    ] {
        render_a(CLUSTER, &paths(&fine)).says(&[]);
    }
}

#[test]
fn a_backend_port_that_the_service_will_lack() {
    let head = "/spec/headGroupSpec";
    for (field, value) in [
        ("template/spec/containers/0/ports", "[{name: gcs, containerPort: 6379}]"),
        ("rayStartParams/dashboard-port", "'9000'"),
    ] {
        let input = with(CLUSTER, &[(&format!("{head}/{field}"), value)]);
        render_a(&input, &nginx("backend: headService")).fails("RG056", "name: dashboard");
        render_a(&input, &nginx("")).says(&[]);
    }
    render_a(TOOLS, &paths("{serviceName: grafana, servicePort: web}")).fails("RG056", "grafana");
    render_a(&with(CLUSTER, &[("/spec/headGroupSpec/rayStartParams/dashboard-host", "127.0.0.1")]), "")
        .says(&["RG067"]);
}

#[test]
fn invalid_hosts_and_paths_say_what_to_change() {
    let long = format!("{}-{{name}}.example.com", "x".repeat(60));
    for (host, words) in [
        ("https://r.example.com", "scheme"),
        ("r.example.com:8443", "port"),
        ("10.0.0.1", "address"),
        ("*", "any host"),
        ("{namepsace}.example.com", "`{namespace}`"),
        (&long, "63"),
    ] {
        render_a(CLUSTER, &nginx(&format!("host: '{host}'"))).fails("RG051", words);
    }
    for (fields, words) in [
        ("path: ray", "Start it with"),
        ("path: '/{Name}'", "not a placeholder"),
        ("path: '/a b'", "white space"),
        ("path: /a//b", "Kubernetes refuses"),
        ("path: '/{name}/(.*)'", "ImplementationSpecific"),
        ("pathType: Exact", "cannot load"),
    ] {
        render_a(CLUSTER, &nginx(fields)).fails("RG052", words);
    }
}

#[test]
fn tls_must_cover_each_host() {
    render_a(CLUSTER, &nginx("host: '{name}.{namespace}.example.com', tls: [{hosts: ['*.example.com']}]"))
        .fails("RG057", "one label");
    let out = render_a(
        CLUSTER,
        &nginx(
            "host: '{name}.{namespace}.example.com', tls: [{hosts: [other.org]}, {hosts: ['*.{namespace}.example.com']}]",
        ),
    );
    assert_eq!(out.says(&[]).one("Ingress")["spec"]["tls"], serde_json::json!([{"hosts": ["*.a.example.com"]}]));
}

#[test]
fn a_catch_all_on_kubeflows_gateway() {
    render_a(CLUSTER, "ingress: {host: ''}").fails("RG058", "ingress.host");
    render_a(&with(CLUSTER, &[("/metadata/annotations/raygate.fn~1host", "''")]), "").fails("RG058", "raygate.fn/host");
    render_a(CLUSTER, "ingress: {host: '*.example.com'}").says(&["RG067"]);
    for path in ["/", "/pipeline/{name}"] {
        render_a(CLUSTER, &format!("kubeflowGateway: {{path: '{path}'}}")).fails("RG058", "own pages");
    }
    render_a(CLUSTER, "platform: istio, ingress: {host: '', auth: {mode: none}}").says(&[]);
}

#[test]
fn what_the_users_manifests_open_is_a_warning() {
    render_a(&with(CLUSTER, &[("/spec/headGroupSpec/headService/spec/type", "LoadBalancer")]), "").says(&["RG064"]);
    for (object, code) in [
        ("v1, kind: Service, spec: {type: NodePort, ports: [{port: 8265}], selector: {ray.io/cluster: demo}}", "RG064"),
        ("networking.k8s.io/v1, kind: Ingress, spec: {defaultBackend: {service: {name: demo-head-svc}}}", "RG059"),
        (
            "gateway.networking.k8s.io/v1, kind: HTTPRoute, spec: {parentRefs: [name: g], rules: [{backendRefs: [{name: demo-dashboard}]}]}",
            "RG059",
        ),
        (
            "networking.istio.io/v1, kind: VirtualService, spec: {gateways: [g], http: [{route: [{destination: {host: demo-head-svc.a.svc}}]}]}",
            "RG059",
        ),
        (
            "security.istio.io/v1, kind: AuthorizationPolicy, spec: {rules: [{to: [{operation: {ports: ['6379']}}]}]}",
            "RG070",
        ),
    ] {
        let object = format!("{{metadata: {{name: mine}}, apiVersion: {object}}}\n");
        render_a(&joined(&[CLUSTER, &object]), "").says(&[code]);
        render_a(
            &joined(&[CLUSTER, &object.replace("name: mine", "name: mine, namespace: z").replace(".a.svc", "")]),
            "",
        )
        .says(&[]);
    }
}
