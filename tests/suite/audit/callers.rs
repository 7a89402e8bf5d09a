//! Callers that the input shows, and that raygate's output would shut out.

use crate::support::audit::{check, verdict};
use crate::support::*;

const MODELS: &str = include_str!("../../../examples/publish-model/rayservice.yaml");

/// A Deployment in the namespace `shop`, with a sidecar, whose container has these entries.
fn frontend(container: &str) -> String {
    format!(
        "{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: web, namespace: shop}}, spec: {{template: {{\
         metadata: {{labels: {{sidecar.istio.io/inject: 'true'}}}}, \
         spec: {{serviceAccountName: frontend, containers: [{{name: web, image: shop, {container}}}]}}}}}}}}\n"
    )
}

#[test]
fn a_caller_is_named_with_the_grant_that_admits_it_and_is_not_admitted_unasked() {
    for container in [
        "env: [{name: URL, value: 'http://models-serve-svc.a:8000/embed'}]",
        "args: ['--url=http://models-serve-svc.a.svc.cluster.local:8000/embed/v1']",
        "command: [sh, -c, 'curl models-serve-svc.a.svc:8000/embed']",
    ] {
        let input = joined(&[MODELS, &frontend(container)]);
        let out = render_a(&input, "").says(&["RG161"]);
        let question = |path| format!("--from shop/frontend --to models --port serve --path {path}");
        assert_eq!(verdict(&out.stdout, &question("/embed")), "no");
        check(&out.stdout, "").has("RG161", "accounts: [shop/frontend]");

        let grant = out.stderr.split('`').find(|it| it.starts_with("{role")).unwrap();
        let granted = render_a(&input, &format!("access: {{grants: [{grant}]}}")).says(&[]).stdout;
        assert_eq!(["/embed", "/chat"].map(|path| verdict(&granted, &question(path)) != "no"), [true, false]);
    }
}

#[test]
fn a_name_that_leads_elsewhere_is_no_call() {
    for host in ["models-serve-svc", "models-serve-svc.b", "old-models-serve-svc.a", "models-serve-svc.a.example.com"] {
        let caller = frontend(&format!("env: [{{name: URL, value: 'http://{host}:8000/'}}]"));
        render_a(&joined(&[MODELS, &caller]), "").says(&[]);
    }
}

#[test]
fn a_role_that_the_pods_lose_with_the_account_default_is_named() {
    let binding = |namespace| {
        format!(
            "{{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {{name: reader, namespace: a}}, \
             roleRef: {{kind: Role, name: secrets}}, subjects: [{{kind: ServiceAccount, name: default, namespace: {namespace}}}]}}\n"
        )
    };
    assert!(render_a(&joined(&[MODELS, &binding("a")]), "").says(&["RG041"]).stderr.contains("reader"));
    render_a(&joined(&[MODELS, &binding("b")]), "").says(&[]);
}

#[test]
fn a_caller_of_two_workloads_is_told_both_grants() {
    let caller =
        frontend("env: [{name: URLS, value: 'http://models-serve-svc.a:8000/v1;http://other-serve-svc.a:8000/v1'}]");
    let said = render_a(&joined(&[MODELS, &named(MODELS, "other"), &caller]), "").says(&["RG161"]).stderr;
    assert!(said.contains("workloads: [models]") && said.contains("workloads: [other]"), "{said}");
}

#[test]
fn the_operator_and_the_scraper_are_named_by_the_accounts_that_the_input_shows() {
    let operator = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: kuberay, namespace: ray-system}, spec: {template: {\
                    metadata: {labels: {app.kubernetes.io/component: kuberay-operator}}, spec: {serviceAccountName: kuberay}}}}\n";
    let said = render_a(&joined(&[MODELS, operator]), "access: {operator: kubeflow/other}").says(&["RG027"]).stderr;
    assert!(said.contains("access.operator: ray-system/kuberay"), "{said}");

    let scraper = "{apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: k8s, namespace: monitoring}, \
                   spec: {serviceAccountName: prom}}\n";
    let spec = "access: {isolation: strict}, monitoring: {prometheusUrl: 'http://prometheus.monitoring:9090'}";
    assert!(render_a(&joined(&[MODELS, scraper]), spec).says(&["RG158"]).stderr.contains("Name monitoring/prom in"));
}
