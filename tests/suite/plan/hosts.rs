//! The five fields, values from the workload, and many hosts and backends.

use serde_json::json;

use crate::support::istio::*;
use crate::support::kuberay::{Pod, pods};
use crate::support::*;

const HOSTS: &str = "hosts: [{host: '{name}.ray.example.com'}, {host: tools.example.com, paths: [\
                     {serviceName: mlflow, servicePort: 5000}, {path: /grafana, serviceName: grafana, servicePort: http}]}]";

pub fn nginx(ingress: &str) -> String {
    format!("platform: none, ingress: {{controller: nginx, auth: {{mode: none}}, {ingress}}}")
}

#[test]
fn the_five_fields_take_placeholders() {
    let fields = "host: '{name}.{namespace}.Example.com.', path: '/{name}/(.*)', pathType: ImplementationSpecific, \
                  tls: [{secretName: '{name}-tls'}], annotations: {nginx.ingress.kubernetes.io/rewrite-target: /$1, a/b: '{namespace}'}";
    let out = render_a(CLUSTER, &nginx(fields)).says(&[]);
    assert_eq!(out.paths(), ["demo.a.example.com /demo/(.*) ImplementationSpecific demo-dashboard:8265"]);
    let ingress = out.one("Ingress");
    assert_eq!(ingress["spec"]["tls"], json!([{"hosts": ["demo.a.example.com"], "secretName": "demo-tls"}]));
    assert_eq!(ingress["metadata"]["annotations"]["a/b"], "a");
}

#[test]
fn a_workload_sets_its_own_address_but_not_the_gateway_route_or_the_policy() {
    let options = "{host: own.example.com, path: /, pathType: Prefix, tls: [{secretName: own}]}";
    let input = with(CLUSTER, &[("/spec/headGroupSpec/ingressOptions", options)]);
    let (plain, out) = (render_a(CLUSTER, "").ok(), render_a(&input, "").says(&[]));
    assert_eq!(out.paths(), ["own.example.com / Prefix demo-dashboard:8265"]);
    assert_eq!(out.one("Ingress")["spec"]["tls"], json!([{"hosts": ["own.example.com"], "secretName": "own"}]));
    assert!(["VirtualService", "AuthorizationPolicy"].iter().all(|kind| out.all(kind) == plain.all(kind)));
    assert_eq!(render_a(&input, "workloadOverrides: false").ok().one("Ingress"), plain.one("Ingress"));

    let annotated =
        with(&input, &[("/metadata/annotations", "{raygate.fn/host: '{name}.example.com', raygate.fn/path: /x}")]);
    assert_eq!(
        render_a(&annotated, &nginx("")).ok().paths()[0],
        "demo.example.com /x/(.*) ImplementationSpecific demo-dashboard:8265"
    );
    render_a(&annotated, "").fails("RG053", "annotations[raygate.fn/path]");
    render_a(&annotated, "ingress: {enabled: false}").says(&["RG013"]);
}

#[test]
fn the_operators_ingress_is_taken_over_on_every_platform() {
    let input = with(CLUSTER, &[("/spec/headGroupSpec/enableIngress", "true")]);
    for spec in [String::new(), nginx("")] {
        let out = render_a(&input, &spec).says(&["RG065"]);
        assert_eq!(
            (&out.one("RayCluster")["spec"]["headGroupSpec"]["enableIngress"], out.paths().len()),
            (&json!(false), 1)
        );
    }
}

#[test]
fn the_head_service_is_followed_by_name_and_port() {
    let service = "{metadata: {name: front}, spec: {ports: [{name: web, port: 80, targetPort: 9000}]}}";
    let input = with(
        CLUSTER,
        &[
            ("/spec/headGroupSpec/headService", service),
            ("/spec/headGroupSpec/rayStartParams/dashboard-port", "'9000'"),
        ],
    );
    let out = render_a(&input, &nginx("backend: headService, host: ''")).says(&[]);
    assert_eq!((out.paths(), out.all("Service").len()), (vec!["* / Prefix front:80".to_owned()], 0));
    render_a(&input.replace("front", "a-front"), "").says(&["RG067"]);
}

#[test]
fn hosts_merge_into_one_ingress_or_split_and_share_class_and_certificate() {
    let input = joined(&[CLUSTER, &named(CLUSTER, "other"), TOOLS]);
    let merged = render_a(&input, &nginx(&format!("{HOSTS}, tls: [{{secretName: cert}}], layout: merged"))).says(&[]);
    let expected = [
        "demo.ray.example.com / Prefix demo-dashboard:8265",
        "other.ray.example.com / Prefix other-dashboard:8265",
        "tools.example.com / Prefix mlflow:5000",
        "tools.example.com /grafana Prefix grafana:http",
    ];
    assert_eq!(merged.paths(), expected);
    let hosts = ["demo.ray.example.com", "other.ray.example.com", "tools.example.com"];
    assert_eq!(merged.one("Ingress")["spec"]["tls"], json!([{"hosts": hosts, "secretName": "cert"}]));

    let split = render_a(&input, &nginx(&format!("{HOSTS}, tls: [{{secretName: cert}}], layout: perHost"))).says(&[]);
    assert_eq!((split.paths(), split.all("Ingress").len()), (expected.map(String::from).to_vec(), 3));
    for (ingress, host) in split.all("Ingress").iter().zip(hosts) {
        assert_eq!(
            (&ingress["spec"]["ingressClassName"], &ingress["spec"]["tls"]),
            (&json!("nginx"), &json!([{"hosts": [host], "secretName": "cert"}]))
        );
    }
}

#[test]
fn ingresses_merge_only_within_a_namespace_and_under_equal_annotations() {
    let placed = |namespace| with(CLUSTER, &[("/metadata/namespace", namespace)]);
    let spanning = joined(&[&placed("a"), &placed("b")]);
    assert_eq!(render(&spanning, "").says(&[]).all("Ingress").len(), 2);
    assert_eq!(
        render_a(&joined(&[CLUSTER, &named(CLUSTER, "other")]), &nginx("annotations: {a/b: '{name}'}"))
            .ok()
            .all("Ingress")
            .len(),
        2
    );

    let tools = |more: &str| nginx(&format!("hosts: [{{{more}, paths: [{{serviceName: t, servicePort: 80}}]}}]"));
    render(&spanning, &tools("host: t.example.com")).fails("RG010", "hosts[0].namespace");
    assert_eq!(
        render(&spanning, &tools("host: t.example.com, namespace: tools")).ok().one("Ingress")["metadata"]["namespace"],
        "tools"
    );
    assert_eq!(
        render(&spanning, &tools("host: '{namespace}.example.com'")).ok().paths(),
        ["a.example.com / Prefix t:80", "b.example.com / Prefix t:80"]
    );
}

#[test]
fn moving_from_one_host_to_a_list_changes_nothing_for_that_host() {
    for layout in ["merged", "perHost"] {
        let single = render_a(CLUSTER, &nginx(&format!("layout: {layout}, host: r.example.com, path: /p"))).ok();
        let listed = format!("layout: {layout}, hosts: [{{host: r.example.com, paths: [{{path: /p}}]}}");
        assert_eq!(render_a(CLUSTER, &nginx(&format!("{listed}]"))).ok().stdout, single.stdout);
        let more = render_a(
            CLUSTER,
            &nginx(&format!("{listed}, {{host: t.example.com, paths: [{{serviceName: t, servicePort: 80}}]}}]")),
        )
        .ok();
        let [single, more] = [single, more].map(|it| crate::converge::stale::without_lists(&it.objects()));
        assert!(single.iter().all(|object| more.contains(object)));
    }
}

#[test]
fn on_kubeflow_a_backend_admits_the_controller_to_its_pod_port_and_never_the_gateway() {
    let grafana = Pod { labels: json!({"app": "grafana"}), group: json!(null) };
    let out = render_a(TOOLS, &format!("ingress: {{controller: nginx, source: {{trusted: true}}, {HOSTS}}}")).says(&[]);
    let admits = |from, port| Mesh::kubeflow(&out, "a").admits(&grafana, call(from, port));
    assert!(admits("ingress-nginx/ingress-nginx", 3000));
    assert!(
        !admits("ingress-nginx/ingress-nginx", 80)
            && !admits("ingress-nginx/ingress-nginx", 5000)
            && !admits(GATEWAY, 3000)
    );

    assert!(render_a(TOOLS, &format!("ingress: {{{HOSTS}}}")).says(&["RG024"]).all("AuthorizationPolicy").is_empty());
    assert!(
        render_a(TOOLS, &format!("platform: istio, ingress: {{{HOSTS}}}"))
            .says(&["RG066"])
            .all("AuthorizationPolicy")
            .is_empty()
    );

    let spec = format!("ingress: {{controller: nginx, source: {{trusted: true}}, {HOSTS}}}");
    render_a("kind: Other\n", &spec).says(&["RG066"]);
    let by_name = TOOLS.replace("targetPort: 3000", "targetPort: web");
    render_a(&by_name, &spec).says(&["RG066"]);
    let pod = "{apiVersion: apps/v1, kind: Deployment, spec: {template: {metadata: {labels: {app: grafana}}, spec: {containers: [{ports: [{name: web, containerPort: 3001}]}]}}}}\n";
    let out = render_a(&joined(&[&by_name, pod]), &spec).says(&[]);
    assert!(Mesh::kubeflow(&out, "a").admits(&grafana, call("ingress-nginx/ingress-nginx", 3001)));
}

#[test]
fn a_service_that_leads_to_ray_is_a_ray_endpoint() {
    let service = |spec: &str| {
        format!(
            "{{apiVersion: v1, kind: Service, metadata: {{name: mine}}, spec: {{ports: [{{port: 8265}}], {spec}}}}}\n"
        )
    };
    let spec = |name: &str, port: &str, auth: &str| {
        format!(
            "platform: istio, ingress: {{controller: nginx, {auth} hosts: [{{host: r.example.com, paths: [{{serviceName: {name}, servicePort: {port}}}]}}]}}"
        )
    };
    let labelled = with(CLUSTER, &[("/spec/headGroupSpec/template/metadata/labels/app", "ml")]);
    for (name, extra) in [
        ("demo-head-svc", String::new()),
        ("demo-dashboard", String::new()),
        ("elsewhere-head-svc", String::new()),
        ("mine", service("selector: {app: ml}")),
        ("mine", service("selector: {sidecar.istio.io/inject: 'true'}")),
        ("mine", service("selector: {ray.io/cluster: elsewhere}")),
        ("mine", service("type: ExternalName, externalName: demo-head-svc.a.svc.cluster.local")),
    ] {
        render_a(&joined(&[&labelled, &extra]), &spec(name, "8265", "")).fails("RG059", "dashboard");
    }
    let out = render_a(CLUSTER, &spec("demo-head-svc", "dashboard", "auth: {mode: none},")).says(&[]);
    assert_eq!(
        Mesh::plain(&out, "a").open_ports(&pods(&out.one("RayCluster"))[0], "ingress-nginx/ingress-nginx"),
        [8265]
    );
    render_a(CLUSTER, &spec("demo-head-svc", "6379", "auth: {mode: none},")).fails("RG053", "gcs-server");
    render_a(&joined(&[CLUSTER, &service("selector: {app: web}")]), &spec("mine", "8265", "")).says(&["RG066"]);
}
