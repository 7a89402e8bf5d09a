//! Every `auth.mode`, and whom the policy then admits.

use crate::support::istio::*;
use crate::support::kuberay::pods;
use crate::support::*;

fn with_token() -> String {
    with(CLUSTER, &[("/spec/headGroupSpec/template/spec/containers/0/env", "[{name: RAY_AUTH_MODE, value: token}]")])
}

fn bare(input: &str, ingress: &str) -> Out {
    render_a(input, &format!("platform: none, networkPolicy: {{enabled: false}}, ingress: {{{ingress}}}"))
}

#[test]
fn a_route_to_ray_without_an_evident_login_lists_the_choices() {
    for spec in [
        "platform: none",
        "platform: istio",
        "ingress: {controller: nginx}",
        "ingress: {className: other, controller: istio}",
    ] {
        let out = render_a(CLUSTER, spec).fails("RG059", "ingress.auth.mode");
        assert!(
            ["`forward`", "`annotations`", "`rayToken`", "`kubeflow`", "`none`"]
                .iter()
                .all(|mode| out.stderr.contains(mode))
        );
    }
    render_a(CLUSTER, "ingress: {auth: {mode: forward}, controller: nginx}").fails("RG060", "ingress.auth.url");
    render_a(CLUSTER, "httpRoute: {parentRefs: [{name: g}]}").fails("RG059", "httpRoute.auth.mode");
}

#[test]
fn on_kubeflows_gateway_the_owner_rule_decides_and_the_users_token_stays_out() {
    for spec in ["", "ingress: {auth: {mode: none}}", &format!("ingress: {{source: {{serviceAccount: {GATEWAY}}}}}")] {
        let out = render_a(CLUSTER, spec).says(&[]);
        let (mesh, pods) = (Mesh::kubeflow(&out, "a"), pods(&out.one("RayCluster")));
        assert!(
            mesh.admits(&pods[0], login(OWNER, 8265)) && !mesh.admits(&pods[0], login("stranger@example.com", 8265))
        );
        let filter = out.get("EnvoyFilter", "demo-ray")["spec"].clone();
        assert_eq!(
            pods.iter().map(|pod| pod.matches(&filter["workloadSelector"]["labels"])).collect::<Vec<_>>(),
            [true, false]
        );
        assert_eq!(filter["configPatches"][0]["match"]["listener"]["portNumber"], 8265);
        assert!(filter["configPatches"][0]["patch"].to_string().contains("remove('authorization')"));
    }
    let filter = render_a(&with_token(), "").says(&["RG106"]).get("EnvoyFilter", "demo-ray");
    assert!(filter.to_string().contains("remove('authorization')"));
    render_a(CLUSTER, "ingress: {controller: nginx, auth: {mode: kubeflow}}").fails("RG060", "only its own gateway");
    render_a(CLUSTER, "platform: istio, ingress: {auth: {mode: kubeflow}}").fails("RG060", "only its own gateway");
}

#[test]
fn each_controller_is_admitted_to_the_routed_ports_only() {
    for (ingress, from) in [
        ("controller: istio", GATEWAY),
        ("controller: nginx", "ingress-nginx/ingress-nginx"),
        ("controller: traefik", "traefik/traefik"),
        ("className: kong, source: {serviceAccount: kong/proxy}", "kong/proxy"),
    ] {
        let out =
            render_a(CLUSTER, &format!("platform: istio, ingress: {{auth: {{mode: none}}, {ingress}}}")).says(&[]);
        assert_eq!(Mesh::plain(&out, "a").open_ports(&pods(&out.one("RayCluster"))[0], from), [8265]);
    }
    render_a(CLUSTER, "platform: istio, ingress: {controller: alb, auth: {mode: none}}").fails("RG062", "ipBlocks");
    let out = render_a(
        CLUSTER,
        "platform: istio, ingress: {controller: alb, auth: {mode: none}, source: {ipBlocks: [10.0.0.0/24]}}",
    )
    .says(&[]);
    let admits = |from, ip, port| {
        Mesh::plain(&out, "a").admits(&pods(&out.one("RayCluster"))[0], Request { ip, ..call(from, port) })
    };
    assert!(admits(PLAINTEXT, "10.0.0.9", 8265));
    assert!(
        !admits(PLAINTEXT, "10.0.0.9", 6379)
            && !admits(PLAINTEXT, "10.0.1.9", 8265)
            && !admits("b/default-editor", "10.0.0.9", 8265)
    );
}

#[test]
fn on_kubeflow_a_shared_controller_needs_rays_token_or_trust() {
    let spec = |more: &str| format!("ingress: {{controller: nginx, auth: {{url: 'https://login'}}, {more}}}");
    render_a(CLUSTER, &spec("")).fails("RG061", "ExternalName");
    assert!(render_a(CLUSTER, &spec("source: {trusted: true}")).says(&[]).stdout.contains("request_headers_to_remove"));
    assert!(!render_a(&with_token(), &spec("")).says(&["RG106"]).stdout.contains("request_headers_to_remove"));
    render_a(&with_token(), &spec("hosts: [{paths: [{endpoint: serve}]}]")).fails("RG061", "trusted");
}

#[test]
fn rays_token_counts_only_where_it_is_really_on() {
    let by_options = with(CLUSTER, &[("/spec/authOptions/mode", "token")]);
    bare(&with_token(), "controller: nginx").says(&[]);
    bare(&by_options, "controller: nginx").says(&["RG040"]);
    render_a(&by_options, "platform: none, kuberayVersion: '1.7'").says(&[]);
    render_a(&by_options, "platform: none, kuberayVersion: 1.3.2").fails("RG059", "no login");

    let overridden =
        with(&with_token(), &[("/spec/authOptions/mode", "token")]).replace("value: token", "value: disabled");
    for input in [CLUSTER.to_owned(), with(&with_token(), &[("/spec/rayVersion", "2.44.1")]), overridden] {
        bare(&input, "auth: {mode: rayToken}").fails("RG060", "RAY_AUTH_MODE");
    }
    bare(&with_token(), "hosts: [{paths: [{endpoint: serve}]}]").fails("RG059", "serve");
    bare(&with_token(), "auth: {mode: rayToken}, hosts: [{paths: [{endpoint: serve}]}]")
        .fails("RG060", "does not guard Serve");
    bare(
        &joined(&[&with_token(), &named(&with_token(), "other")]),
        "controller: nginx, host: r.example.com, path: '/{name}'",
    )
    .says(&["RG067"]);
}

#[test]
fn forward_authentication_guards_every_ingress_of_the_configuration() {
    let hosts = "hosts: [{host: r.example.com, paths: [{path: /r}, {serviceName: t, servicePort: 80}]}]";
    let out = bare(CLUSTER, &format!("controller: nginx, {hosts}, auth: {{url: 'https://l/auth?allowed_groups={{namespace}}', signIn: 'https://l/start'}}")).says(&[]);
    assert_eq!(out.all("Ingress").len(), 3);
    for ingress in out.all("Ingress") {
        let annotations = &ingress["metadata"]["annotations"];
        assert_eq!(annotations["nginx.ingress.kubernetes.io/auth-url"], "https://l/auth?allowed_groups=a");
        assert_eq!(annotations["nginx.ingress.kubernetes.io/auth-signin"], "https://l/start");
    }
    bare(
        CLUSTER,
        "controller: nginx, auth: {url: 'https://l'}, annotations: {nginx.ingress.kubernetes.io/auth-url: ''}",
    )
    .fails("RG060", "replace");
    bare(CLUSTER, "controller: nginx, auth: {url: 'https://l?allowed_emails=a@b'}").fails("RG053", "`@`");
    assert!(
        !bare(&with_token(), "controller: traefik, auth: {url: 'https://l'}")
            .says(&[])
            .stdout
            .contains("Authorization")
    );
}

#[test]
fn annotations_count_as_a_login_only_if_they_are_one() {
    let nginx = |pairs: &str| {
        format!("controller: nginx, annotations: {{{}}}", pairs.replace('@', "nginx.ingress.kubernetes.io/"))
    };
    let alb = |pairs: &str| {
        format!("controller: alb, annotations: {{@auth-type: oidc, @auth-idp-oidc: x, {pairs}}}")
            .replace('@', "alb.ingress.kubernetes.io/")
    };
    for evident in
        [nginx("@auth-url: 'https://l'"), nginx("@auth-type: basic, @auth-secret: s"), alb("@certificate-arn: c")]
    {
        bare(CLUSTER, &evident).says(&[]);
    }
    for possible in [
        nginx("@auth-url: 'https://l', @satisfy: any"),
        "controller: traefik, annotations: {traefik.ingress.kubernetes.io/router.middlewares: sso@file}".into(),
        "className: kong, annotations: {konghq.com/plugins: oidc}".into(),
    ] {
        bare(CLUSTER, &possible).fails("RG059", "no login");
        bare(CLUSTER, &format!("{possible}, auth: {{mode: annotations}}")).says(&[]);
    }
    for absent in [
        nginx("@auth-signin: 'https://l', @auth-url: ''"),
        alb(""),
        alb("@certificate-arn: c, @auth-on-unauthenticated-request: allow"),
        alb(r#"@certificate-arn: c, @listen-ports: '[{"HTTP":80},{"HTTPS":443}]'"#),
        "controller: istio, annotations: {a/b: c}".into(),
        "controller: traefik".into(),
        "className: kong".into(),
        "controller: gce, backend: headService, tls: [{}]".into(),
    ] {
        bare(CLUSTER, &absent).fails("RG059", "no login");
        bare(CLUSTER, &format!("{absent}, auth: {{mode: annotations}}")).fails("RG060", "hold no login");
    }
}

#[test]
fn a_login_object_in_the_input_is_looked_into() {
    let middleware = |spec: &str| {
        format!(
            "{CLUSTER}---\n{{apiVersion: traefik.io/v1alpha1, kind: Middleware, metadata: {{name: m}}, spec: {spec}}}\n"
        )
    };
    let traefik =
        "controller: traefik, annotations: {traefik.ingress.kubernetes.io/router.middlewares: a-m@kubernetescrd}";
    bare(&middleware("{basicAuth: {secret: s}}"), traefik).says(&[]);
    bare(&middleware("{compress: {}}"), &format!("{traefik}, auth: {{mode: annotations}}"))
        .fails("RG060", "Middleware");

    let config = |on| {
        format!(
            "{CLUSTER}---\n{{apiVersion: cloud.google.com/v1, kind: BackendConfig, metadata: {{name: b}}, spec: {{iap: {{enabled: {on}}}}}}}\n"
        )
    };
    let gce =
        r#"controller: gce, tls: [secretName: tls], annotations: {cloud.google.com/backend-config: '{"default":"b"}'}"#;
    let out = bare(&config(true), gce).says(&[]);
    assert_eq!(out.one("Service")["metadata"]["annotations"]["cloud.google.com/backend-config"], r#"{"default":"b"}"#);
    out.one("BackendConfig");
    bare(&config(false), &format!("{gce}, auth: {{mode: annotations}}")).fails("RG060", "Identity-Aware");
    bare(CLUSTER, "controller: gce, auth: {mode: annotations}").fails("RG057", "HTTPS");
}
