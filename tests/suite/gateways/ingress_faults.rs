//! Ways in which an ingress controller would lose a login, an address or a request.

use crate::support::audit::check;
use crate::support::*;

fn ingress(entries: &str) -> String {
    format!("{UNGUARDED}, ingress: {{{entries}}}")
}

fn names(out: &Out) -> Vec<String> {
    out.all("Ingress").iter().map(|it| it["metadata"]["name"].as_str().unwrap().into()).collect()
}

#[test]
fn traefik_tells_the_objects_of_two_tenants_apart() {
    let placed = |workload: &str, namespace: &str, name: &str| {
        with(&named(workload, name), &[("/metadata/namespace", namespace)])
    };
    let spec = ingress("controller: traefik, auth: {url: 'http://login/{namespace}'}");
    // Each is rendered by itself, so no comparison of the two can help.
    let keys = [("team-a", "demo"), ("team", "a-demo"), ("team--a", "demo")].map(|(namespace, name)| {
        let out = render(&placed(CLUSTER, namespace, name), &spec).says(&[]);
        let ingress = out.one("Ingress");
        let backend = &ingress["spec"]["rules"][0]["http"]["paths"][0]["backend"]["service"];
        assert_eq!(backend["port"]["name"], out.one("Service")["spec"]["ports"][0]["name"]);
        [&ingress["metadata"]["annotations"]["traefik.ingress.kubernetes.io/router.middlewares"], &backend["port"]]
            .map(ToString::to_string)
    });
    for (one, other) in [(0, 1), (0, 2), (1, 2)] {
        assert!(keys[one][0] != keys[other][0] && keys[one][1] != keys[other][1], "{keys:?}");
    }
    render(&joined(&[&placed(SERVICE, "team-a", "llm"), &placed(SERVICE, "team", "a-llm")]), &spec)
        .fails("RG008", "for one");
}

#[test]
fn an_ingress_keeps_its_name_when_another_workload_joins() {
    let batch = named(CLUSTER, "batch");
    let own_hosts = ["istio", "nginx", "traefik", "alb"].map(|name| format!("controller: {name}"));
    let one_host =
        ["nginx", "traefik"].map(|name| format!("controller: {name}, host: ray.example.com, path: '/{{name}}'"));
    for entries in own_hosts.into_iter().chain(one_host).chain(["controller: gce, name: ray".into()]) {
        let spec = ingress(&format!("{entries}, auth: {{mode: none}}"));
        let alone = names(&render_a(CLUSTER, &spec).says(&[]));
        for both in [[CLUSTER, &batch], [&batch, CLUSTER]] {
            let out = render_a(&joined(&both), &spec).says(&[]);
            assert!(
                alone.iter().all(|name| names(&out).contains(name)),
                "{entries}: {alone:?}, then {:?}",
                names(&out)
            );
            assert_eq!(render_a(&out.stdout, &spec).ok().stdout, out.stdout, "{entries}");
        }
    }
    let both = joined(&[CLUSTER, &batch]);
    assert!(
        render_a(&both, &ingress("controller: gce, auth: {mode: none}"))
            .says(&["RG067"])
            .stderr
            .contains("ingress.name")
    );
    let one_secret =
        "controller: nginx, auth: {mode: none}, tls: [{secretName: tls}], annotations: {cert-manager.io/issuer: x}";
    assert_eq!(names(&render_a(&both, &ingress(one_secret)).says(&[])), ["batch-ray"], "only one Ingress can order it");
}

#[test]
fn a_login_that_nginx_would_skip_is_none() {
    let nginx = |annotations: &str, rest: &str| {
        let annotations =
            annotations.split(", ").filter(|it| !it.is_empty()).map(|it| format!("nginx.ingress.kubernetes.io/{it}"));
        ingress(&format!(
            "controller: nginx, tls: [{{secretName: tls}}], annotations: {{{}}}, {rest}",
            annotations.collect::<Vec<_>>().join(", ")
        ))
    };
    let url = "auth: {url: 'http://login'}";
    render_a(CLUSTER, &nginx("ssl-passthrough: 'true'", url)).fails("RG060", "ssl-passthrough");
    render_a(CLUSTER, &nginx("auth-tls-secret: a/ca", "")).says(&[]);
    render_a(CLUSTER, &nginx("auth-tls-secret: a/ca, ssl-redirect: 'false'", "")).fails("RG059", "no login");
    render_a(CLUSTER, &nginx("auth-tls-secret: a/ca, ssl-redirect: 'false', force-ssl-redirect: 'true'", "")).says(&[]);
    let served_by = |controller: &str| {
        let class = format!(
            "{{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {{name: nginx}}, spec: {{controller: {controller}}}}}\n"
        );
        render_a(&joined(&[CLUSTER, &class]), &nginx("", url))
    };
    served_by("nginx.org/ingress-controller").fails("RG060", "nginx.org");
    served_by("k8s.io/internal-nginx").says(&[]);
}

#[test]
fn nginxs_limit_on_a_quiet_stream_is_named_until_the_input_lifts_it() {
    let spec = ingress("controller: nginx, tls: [{}], auth: {mode: none}, hosts: [{paths: [{endpoint: client}]}]");
    render_a(CLUSTER, &spec).reminds(&["RG160"]);
    let settings = "{apiVersion: v1, kind: ConfigMap, metadata: {name: controller, namespace: nginx}, data: {client-body-timeout: '3600'}}\n";
    render_a(&joined(&[CLUSTER, settings]), &spec).reminds(&[]);
    render_a(&joined(&[CLUSTER, &settings.replace("namespace: nginx", "namespace: a")]), &spec).reminds(&["RG160"]);
}

#[test]
fn a_pattern_may_not_take_a_neighbours_requests() {
    let beside = |controller: &str, pattern: &str| {
        let options = format!("{{path: '{pattern}', pathType: ImplementationSpecific}}");
        let other = with(&named(CLUSTER, "other"), &[("/spec/headGroupSpec/ingressOptions", &options)]);
        let annotations = "{nginx.ingress.kubernetes.io/use-regex: 'true', traefik.ingress.kubernetes.io/router.pathmatcher: PathRegexp}";
        let entries = format!(
            "controller: {controller}, host: ray.example.com, path: '/{{name}}', auth: {{mode: none}}, annotations: {annotations}"
        );
        render_a(&joined(&[CLUSTER, &other]), &ingress(&entries))
    };
    for controller in ["nginx", "traefik"] {
        for pattern in ["/(demo|zzzzzzzzzzzz)/.*", "/zzzzzzzzzzzz|/demo/api", "/dem[a-z]+/api/jobs/.*"] {
            beside(controller, pattern).fails("RG055", "Narrow the pattern");
        }
        beside(controller, "/(other|zzzzzzzzzzzz)/.*").says(&[]);
    }
}

#[test]
fn an_alb_is_read_and_joined_as_its_controller_would() {
    let member = |annotations: &str| {
        let annotations = annotations.replace("alb/", "alb.ingress.kubernetes.io/");
        let backend = "{service: {name: demo-head-svc, port: {number: 8265}}}";
        let spec = format!(
            "{{ingressClassName: alb, tls: [{{}}], rules: [{{host: x.example.com, http: {{paths: [{{path: /, backend: {backend}}}]}}}}]}}"
        );
        joined(&[
            CLUSTER,
            &format!(
                "{{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {{name: mine, annotations: {{{annotations}}}}}, spec: {spec}}}\n"
            ),
        ])
    };
    let login = "alb/auth-type: oidc, alb/auth-idp-oidc: '{}'";
    check(&member(login), "--platform none").are(&["RG059", "RG157"]);
    check(&member(&format!("{login}, alb/certificate-arn: arn")), "--platform none").are(&["RG157"]);
    let spec = ingress("controller: alb, auth: {mode: none}");
    render_a(&member("alb/group.name: ray-access, alb/scheme: internet-facing"), &spec)
        .fails("RG053", "whole balancer");
    render_a(&member("alb/group.name: other, alb/scheme: internet-facing"), &spec).ok();
}

#[test]
fn cert_managers_secret_is_not_where_istio_reads_it() {
    let out =
        render_a(CLUSTER, "ingress: {tls: [{secretName: tls}], annotations: {cert-manager.io/cluster-issuer: x}}");
    assert!(out.says(&["RG067"]).stderr.contains("istio-system"));
}
