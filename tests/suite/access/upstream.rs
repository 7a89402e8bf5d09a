//! Rules of Kubernetes, Istio, Ray and the controllers that decide whether a policy holds or a route works.

use crate::support::audit::*;
use crate::support::network::network_policy;
use crate::support::*;

const PLAIN: &str = "-n a --platform none";

fn guarded_by(ingress: &str) -> String {
    network_policy("mine", &format!("podSelector: {{}}, ingress: [{{from: [podSelector: {{}}]}}, {{{ingress}}}]"))
}

#[test]
fn a_pods_own_labels_keep_no_other_namespace_out() {
    let but_one = "matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [b]}]";
    let rule = format!("from: [{{namespaceSelector: {{{but_one}}}, podSelector: {{matchLabels: {{app: x}}}}}}]");
    check(&joined(&[CLUSTER, &guarded_by(&rule)]), PLAIN).has("RG070", "plaintext");
}

#[test]
fn a_policy_with_a_port_name_that_the_api_server_refuses_guards_nothing() {
    for name in ["a-name-of-16-long", "two--hyphens", "Capital"] {
        let out =
            command(&format!("check {PLAIN}"), &joined(&[CLUSTER, &guarded_by(&format!("ports: [port: {name}]"))]));
        assert!(out.stdout.contains("at most 15"), "{name}: {out:?}");
    }
}

#[test]
fn the_dashboard_is_where_the_start_command_and_the_sidecar_leave_it() {
    let own = [
        ("/spec/headGroupSpec/rayStartParams", "{dashboard-port: '9999'}"),
        (
            "/spec/headGroupSpec/template/spec/containers/0/command",
            "[sh, -c, ray start --head --dashboard-host=0.0.0.0 --block]",
        ),
    ];
    check(&joined(&[&with(CLUSTER, &own), &guarded_by("ports: [port: 8265]")]), PLAIN).has("RG070", "8265");
    let status =
        [("/spec/headGroupSpec/template/metadata", "{annotations: {proxy.istio.io/config: 'statusPort: 8265'}}")];
    check(&with(CLUSTER, &status), "-n a").has("RG070", "8265");
}

#[test]
fn nginx_reads_a_boolean_as_go_does() {
    for (key, value) in itertools::iproduct!(["ssl-passthrough", "canary"], ["true", "True", "1", "t"]) {
        let ingress = format!(
            "{{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {{name: ray, annotations: {{\
             nginx.ingress.kubernetes.io/auth-url: 'https://login.example.com', nginx.ingress.kubernetes.io/{key}: '{value}'}}}}, \
             spec: {{ingressClassName: nginx, defaultBackend: {{service: {{name: demo-head-svc, port: {{number: 8265}}}}}}}}}}"
        );
        check(&joined(&[CLUSTER, &ingress]), PLAIN).has("RG059", "no login");
    }
}

#[test]
fn a_gate_that_trusts_no_annotation_reports_a_grant_that_claims_to_be_generated() {
    let rule = "rules: [from: [source: {principals: [cluster.local/ns/b/sa/runner]}]]";
    let grant = policy("mine, annotations: {raygate.fn/generated-by: ray-access}", rule);
    check(&joined(&[&render_a(CLUSTER, "").ok().stdout, &grant]), "--no-inline-ignores -n a").has("RG074", "b/runner");
}

#[test]
fn a_route_that_names_the_user_is_a_gain() {
    let (folder, old) = (tempfile::tempdir().unwrap(), render_a(CLUSTER, "").ok().stdout);
    let route = |headers: &str| {
        format!(
            "{{apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {{name: more, namespace: a}}, spec: {{\
             gateways: [kubeflow/kubeflow-gateway], hosts: ['*'], http: [{{match: [uri: {{prefix: /more/}}], \
             route: [{{destination: {{host: demo-dashboard, port: {{number: 8265}}}}, {headers}}}]}}]}}}}"
        )
    };
    let line = format!("diff {} -", write(folder.path(), "old.yaml", &old).display());
    let statuses = ["", "headers: {request: {set: {Kubeflow-UserId: owner@example.com}}}"]
        .map(|it| command(&line, &joined(&[&old, &route(it)])).status);
    assert_eq!(statuses, [0, 1]);
}

#[test]
fn what_would_leave_a_route_dead_or_without_its_login_is_named() {
    let gateway = |class| logins::gateway(class, "edge");
    let route =
        "ingress: {enabled: false}, httpRoute: {parentRefs: [{name: edge, namespace: edge}], host: ray.example.com";
    let (gce, nginx) = (
        "ingress: {controller: gce, host: ray.example.com, auth: {mode: annotations}",
        "ingress: {controller: nginx, auth: {url: 'http://login.auth.svc:4180'}",
    );
    let other = "targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}], action: CUSTOM, provider: {name: other}, \
                 rules: [to: [operation: {hosts: [wiki.example.com]}]]";
    let login = "{apiVersion: v1, kind: Service, metadata: {name: login, namespace: auth}, spec: {selector: {app: login}, ports: [port: 4180]}}\n---\n\
                 {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: own, namespace: auth}, spec: {podSelector: {}}}\n---\n";
    let tls =
        with(CLUSTER, &[("/spec/headGroupSpec/template/spec/containers/0/env", "[{name: RAY_USE_TLS, value: '1'}]")]);
    for (input, spec, words) in [
        (CLUSTER.into(), format!("{gce}, tls: [hosts: [ray.example.com]]}}"), "needs HTTPS"),
        (
            CLUSTER.into(),
            format!("{gce}, tls: [secretName: tls], className: gce-regional-external}}"),
            "may have no login",
        ),
        (
            gateway("gke-l7-rilb") + CLUSTER,
            format!("{route}, auth: {{mode: iap}}, source: {{ipBlocks: [10.0.0.0/23]}}}}"),
            "health checks",
        ),
        (
            joined(&[&policy("wiki, namespace: edge", other), &(gateway("istio") + CLUSTER)]),
            format!("{route}, auth: {{provider: own}}}}"),
            "the provider other",
        ),
        (format!("{login}{CLUSTER}"), format!("{nginx}, host: ray.example.com}}"), "nobody can log in"),
        (
            tls,
            format!("{nginx}, tls: [secretName: tls], hosts: [{{host: ray.example.com, paths: [endpoint: client]}}]}}"),
            "RAY_USE_TLS",
        ),
    ] {
        let out = render_a(&input, &format!("platform: none, {spec}"));
        assert!(out.stderr.contains(words), "{spec}: {}", out.stderr);
    }
}

#[test]
fn an_alb_keeps_its_idle_timeout_beside_the_users_attributes() {
    let key = "alb.ingress.kubernetes.io/load-balancer-attributes";
    let spec = format!(
        "{UNGUARDED}, ingress: {{controller: alb, host: ray.example.com, auth: {{mode: none}}, annotations: {{{key}: a=b}}}}"
    );
    assert_eq!(
        render_a(CLUSTER, &spec).ok().one("Ingress")["metadata"]["annotations"][key],
        "a=b,idle_timeout.timeout_seconds=3600"
    );
}

#[test]
fn a_gateway_of_another_implementation_is_not_kubeflows_for_its_name() {
    let gateway = logins::gateway("eg", "kubeflow").replace("name: edge", "name: kubeflow-gateway");
    let route = "{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: ray, namespace: a}, spec: {\
                 parentRefs: [{name: kubeflow-gateway, namespace: kubeflow}], rules: [backendRefs: [{name: demo-dashboard, port: 8265}]]}}";
    check(&joined(&[&render_a(CLUSTER, "").ok().stdout, &(gateway + route)]), "").has("RG059", "no login");
}

#[test]
fn a_workload_that_only_kubectl_would_apply_is_named() {
    let local = with(
        CLUSTER,
        &[("/metadata", "{name: open, namespace: a, annotations: {config.kubernetes.io/local-config: 'true'}}")],
    );
    check(&joined(&[&render_a(CLUSTER, "").ok().stdout, &local]), "").are(&["RG123"]);
}
