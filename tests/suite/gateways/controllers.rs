//! What each controller gets with no annotation from the user, and what it refuses.

use serde_json::{Value, json};

use crate::support::*;

fn through(controller: &str, ingress: &str) -> Out {
    render_a(
        CLUSTER,
        &format!(
            "platform: none, networkPolicy: {{enabled: false}}, ingress: {{controller: {controller}, auth: {{mode: none}}, {ingress}}}"
        ),
    )
}

fn annotation(object: &Value, suffix: &str) -> Option<String> {
    let annotations = object["metadata"]["annotations"].as_object().unwrap();
    annotations
        .iter()
        .find(|(key, _)| key.ends_with(&format!("/{suffix}")))
        .map(|(_, value)| value.as_str().unwrap().into())
}

#[track_caller]
fn assert_annotations(object: &Value, expected: &[(&str, &str)]) {
    for (suffix, value) in expected {
        assert_eq!(annotation(object, suffix).unwrap_or_default(), *value, "{suffix}");
    }
}

#[test]
fn the_class_stands_in_the_one_form_that_the_controller_reads() {
    for (ingress, field, annotated) in [
        ("controller: istio", None, Some("istio")),
        ("controller: nginx", Some("nginx"), None),
        ("controller: nginx, className: internal", Some("internal"), None),
        ("annotations: {kubernetes.io/ingress.class: nginx}", None, Some("nginx")),
        ("className: traefik", Some("traefik"), None),
        ("className: alb", Some("alb"), None),
        ("className: gce", None, Some("gce")),
        ("controller: gce-internal", None, Some("gce-internal")),
        ("className: haproxy", Some("haproxy"), None),
    ] {
        let object = render_a(
            CLUSTER,
            &format!("platform: none, networkPolicy: {{enabled: false}}, ingress: {{auth: {{mode: none}}, {ingress}}}"),
        )
        .says(&[])
        .one("Ingress");
        assert_eq!(
            (object["spec"]["ingressClassName"].as_str(), annotation(&object, "ingress.class").as_deref()),
            (field, annotated)
        );
    }
    through("generic", "").says(&["RG067"]);
}

#[test]
fn nginx_strips_redirects_and_raises_its_limits() {
    let out = through(
        "nginx",
        "host: r.example.com, path: '/v1.0/{name}/', tls: [{secretName: c}], annotations: {cert-manager.io/issuer: i}",
    )
    .says(&[]);
    let expected = [r"/v1\.0/demo/(.*)", r"/v1\.0/demo$"]
        .map(|path| format!("r.example.com {path} ImplementationSpecific demo-dashboard:8265"));
    assert_eq!(out.paths(), expected);
    let limits = [("proxy-body-size", "100m"), ("proxy-read-timeout", "3600"), ("proxy-send-timeout", "3600")];
    assert_annotations(
        &out.get("Ingress", "demo-ray-prefix"),
        &[&limits[..], &[("rewrite-target", "/$1"), ("use-regex", "true"), ("issuer", "i")]].concat(),
    );
    let redirect = [("permanent-redirect", "https://r.example.com/v1.0/demo/"), ("rewrite-target", ""), ("issuer", "")];
    assert_annotations(&out.get("Ingress", "demo-ray-redirect"), &redirect);

    let any_host =
        through("nginx", "host: '', path: /p, annotations: {nginx.ingress.kubernetes.io/proxy-body-size: 1g}")
            .says(&[]);
    assert_annotations(&any_host.get("Ingress", "demo-ray-redirect"), &[("rewrite-target", "$scheme://$http_host/p/")]);
    assert_annotations(
        &any_host.get("Ingress", "demo-ray-prefix"),
        &[("proxy-body-size", "1g"), ("service-upstream", "")],
    );
}

#[test]
fn a_controller_in_the_mesh_addresses_the_service_so_that_it_gets_mtls() {
    let spec = |controller| {
        format!(
            "platform: istio, access: {{operator: o/o}}, ingress: {{controller: {controller}, auth: {{mode: none}}}}"
        )
    };
    let vhost = ("upstream-vhost", "$service_name.$namespace.svc.cluster.local");
    assert_annotations(
        &render_a(CLUSTER, &spec("nginx")).says(&[]).one("Ingress"),
        &[("service-upstream", "true"), vhost],
    );
    assert_annotations(&render_a(SERVICE, &spec("nginx")).says(&[]).one("Ingress"), &[("service-upstream", "")]);
    let service = render_a(CLUSTER, &spec("traefik")).says(&[]).get("Service", "demo-dashboard");
    assert_annotations(&service, &[("service.nativelb", "true"), ("service.passhostheader", "false")]);
    let serve = spec("traefik").replace("auth:", "hosts: [{paths: [{endpoint: serve}]}], auth:");
    assert!(render_a(SERVICE, &serve).says(&["RG067"]).stderr.contains("spec.serveService.metadata.annotations"));
}

#[test]
fn traefik_lists_its_middlewares_in_order_after_the_users() {
    let ingress = "controller: traefik, host: r.example.com, path: '/{name}', auth: {url: 'http://login/{namespace}'}, \
                   annotations: {traefik.ingress.kubernetes.io/router.middlewares: mine@file}";
    let out = render(CLUSTER, &format!("namespace: a--b, platform: none, ingress: {{{ingress}}}")).says(&[]);
    let port = out.one("Service")["spec"]["ports"][0]["name"].as_str().unwrap().to_owned();
    assert_eq!(
        out.paths(),
        ["/demo/ Prefix", "/demo Exact"].map(|it| format!("r.example.com {it} demo-dashboard:{port}"))
    );
    let name = |role: &str| {
        let names = out.all("Middleware").into_iter().map(|it| it["metadata"]["name"].as_str().unwrap().to_owned());
        names.into_iter().find(|it| it.starts_with(&format!("demo-ray-prefix-{role}-"))).unwrap()
    };
    let ours = ["login", "slash", "strip", "headers"].map(|role| format!("a-b-{}@kubernetescrd", name(role)));
    assert_annotations(&out.one("Ingress"), &[("router.middlewares", &format!("mine@file,{}", ours.join(",")))]);
    assert_eq!(out.get("Middleware", &name("login"))["spec"], json!({"forwardAuth": {"address": "http://login/a--b"}}));
    render(CLUSTER, &format!("platform: none, ingress: {{{}}}", ingress.replace("/{namespace}", "")))
        .fails("RG010", "Middleware");
}

#[test]
fn alb_shares_one_balancer_and_rewrites_each_service() {
    let input = joined(&[CLUSTER, &named(CLUSTER, "other")]);
    let out = render_a(&input, "platform: none, networkPolicy: {enabled: false}, ingress: {controller: alb, auth: {mode: none}, host: r.example.com, path: '/r.1/{name}', tls: [{}]}").says(&[]);
    let ingress = out.one("Ingress");
    let presets =
        [("group.name", "ray-access"), ("target-type", "ip"), ("scheme", "internal"), ("ssl-redirect", "443")];
    assert_annotations(
        &ingress,
        &[&presets[..], &[("load-balancer-attributes", "idle_timeout.timeout_seconds=3600")]].concat(),
    );
    for name in ["demo", "other"] {
        let transform = yaml(&annotation(&ingress, &format!("transforms.{name}-dashboard")).unwrap());
        assert_eq!(
            transform[0]["urlRewriteConfig"]["rewrites"],
            json!([{"regex": format!(r"^/r\.1/{name}/(.*)$"), "replace": "/$1"}])
        );
        assert!(out.paths().contains(&format!("r.example.com /r.1/{name} Exact raygate-add-slash:use-annotation")));
        assert!(out.paths().contains(&format!("r.example.com /r.1/{name} Prefix {name}-dashboard:8265")));
    }
    assert_eq!(
        yaml(&annotation(&ingress, "actions.raygate-add-slash").unwrap())["redirectConfig"]["path"],
        "/#{path}/"
    );

    // The rewrite is keyed by Service, so the same Service at `/` needs an Ingress without it.
    let twice = through("alb", "hosts: [{host: a.example.com}, {host: b.example.com, paths: [{path: /p}]}]").says(&[]);
    let rewrites: Vec<_> =
        twice.all("Ingress").iter().map(|ingress| annotation(ingress, "transforms.demo-dashboard").is_some()).collect();
    assert_eq!(rewrites, [false, true]);
}

#[test]
fn gke_gets_one_balancer_and_a_backend_config_for_each_service() {
    for controller in ["gce", "gce-internal"] {
        let spec = format!(
            "platform: none, networkPolicy: {{enabled: false}}, ingress: {{name: ray, controller: {controller}, auth: {{mode: annotations}}, tls: [{{secretName: c}}]}}"
        );
        let out = render_a(&joined(&[CLUSTER, &named(CLUSTER, "other")]), &spec).says(&[]);
        assert_annotations(&out.one("Ingress"), &[("ingress.allow-http", "false")]);
        for service in out.all("Service") {
            assert_annotations(&service, &[("neg", r#"{"ingress":true}"#)]);
            let name = yaml(&annotation(&service, "backend-config").unwrap())["default"].clone();
            let config = out.get("BackendConfig", name.as_str().unwrap());
            assert_eq!(
                (&config["spec"]["timeoutSec"], &config["spec"]["iap"]),
                (&json!(3600), &json!({"enabled": true}))
            );
        }
    }
    assert!(through("gce", "").says(&[]).one("BackendConfig")["spec"]["iap"].is_null());
    through("gce", "layout: perHost, hosts: [{host: a.example.com}, {host: b.example.com}]").says(&["RG067"]);
}

#[test]
fn ray_client_is_grpc_on_a_host_of_its_own_with_tls() {
    let client = "hosts: [{host: d.example.com}, {host: c.example.com, paths: [{endpoint: client}]}], tls: [{}]";
    assert_annotations(
        &through("nginx", client).says(&[]).get("Ingress", "demo-ray-grpc"),
        &[("backend-protocol", "GRPC")],
    );
    assert_annotations(&through("nginx", client).get("Ingress", "demo-ray"), &[("backend-protocol", "")]);
    assert_annotations(
        &through("alb", client).says(&[]).get("Ingress", "demo-ray-grpc"),
        &[("backend-protocol-version", "GRPC")],
    );
    assert_annotations(
        &through("traefik", client).says(&[]).get("Service", "demo-client"),
        &[("service.serversscheme", "h2c")],
    );
    assert_eq!(
        through("istio", client).says(&[]).get("Service", "demo-client")["spec"]["ports"][0]["appProtocol"],
        "grpc"
    );

    through("nginx", "hosts: [{paths: [{endpoint: client}]}]").fails("RG057", "needs TLS");
    through("nginx", "hosts: [{paths: [{endpoint: client, path: /c}]}], tls: [{}]").fails("RG053", "under a path");
    through("nginx", "hosts: [{paths: [{endpoint: client}, {path: /d}]}], tls: [{}]").fails("RG053", "host of its own");
    through("gce", client).fails("RG053", "Use nginx or traefik");
    through("generic", client).fails("RG053", "ingress.controller");
}

#[test]
fn what_a_controller_cannot_do_names_the_alternative() {
    for (controller, alternative) in [
        ("istio", "kubeflowGateway"),
        ("gce", "httpRoute"),
        ("gce-internal", "httpRoute"),
        ("generic", "ImplementationSpecific"),
    ] {
        through(controller, "path: /p").fails("RG053", alternative);
    }
    for (controller, alternative) in
        [("istio", "CUSTOM"), ("alb", "auth-type"), ("gce", "Identity-Aware"), ("generic", "annotations")]
    {
        render_a(CLUSTER, &format!("platform: none, ingress: {{controller: {controller}, auth: {{url: 'http://x'}}}}"))
            .fails("RG053", alternative);
    }
    for controller in ["istio", "nginx", "traefik", "alb", "gce"] {
        through(controller, "path: '/p/(.*)', pathType: ImplementationSpecific").fails("RG052", "spec.ingress.path");
    }
    through("gce", "path: /*, pathType: ImplementationSpecific").says(&[]);
    through("gce", "path: /, pathType: ImplementationSpecific").fails("RG052", "one page only");
}
