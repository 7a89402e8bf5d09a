//! Reading a RayAccess or a ConfigMap.

use crate::support::*;

#[test]
fn every_mistake_is_named_in_one_run() {
    let out = render(
        CLUSTER,
        "platfrom: istio, host: x, ingress: {pathtype: Prefix, controller: ngnix, enabled: maybe, tls: x}, zzz: 1",
    );
    out.fails("RG002", "Did you mean `platform`")
        .fails("RG002", "Did you mean `ingress.host`")
        .fails("RG002", "spec.ingress.pathtype: unknown field `pathtype`. Did you mean `pathType`")
        .fails("RG002", "The fields here are: platform")
        .fails("RG003", "spec.ingress.controller: write one of: istio, nginx")
        .fails("RG003", "spec.ingress.enabled: write true or false")
        .fails("RG003", "spec.ingress.tls: write a list");
}

#[test]
fn invalid_values_name_their_field() {
    for (spec, words) in [
        ("namespace: Team_A", "spec.namespace"),
        ("access: {istioVersion: 1.3}", "quote it"),
        ("access: {operator: kuberay-operator}", "NAMESPACE/ACCOUNT"),
        ("mesh: {workerPorts: 10100-10002}", "lower first"),
        ("ingress: {host: {name}}", "in quotes"),
        ("ingress: {host: a.example.com, hosts: [{host: b.example.com}]}", "replaces"),
        ("ingress: {hosts: [{paths: [{serviceName: s}]}]}", "servicePort"),
        ("ingress: {source: {ipBlocks: [0.0.0.0/0]}}", "nearly anyone"),
        ("ingress: {source: {ipBlocks: ['::/0', 128.0.0.0/1]}}", "ipBlocks[1]"),
        ("ingress: {auth: {mode: none, url: 'https://x'}}", "only mode `forward`"),
        ("ingress: {controller: nginx, className: traefik}", "belongs to traefik"),
        ("httpRoute: {}", "parentRefs"),
        ("clusters: [{name: c, dashboardPort: 70000}]", "65535"),
        ("platform: istio, platform: none", "twice"),
    ] {
        render(CLUSTER, spec).fails("RG003", words);
    }
    render_with(CLUSTER, "# lost\n").fails("RG003", "is empty");
    render_with(CLUSTER, "{apiVersion: raygate.fn/v2, kind: RayAccess}").fails("RG003", "v1alpha1");
}

#[test]
fn absent_empty_and_spelled_out_defaults_agree() {
    let cluster = with(CLUSTER, &[("/metadata/namespace", "a")]);
    let expected = function(&resource_list(&cluster, "")).ok().objects();
    let defaults = "platform: kubeflow, namespace: null, selector: {}, failOn: error, replaces: [], workloadOverrides: true, \
        access: {serviceAccountName: default-editor, principals: [cluster.local/ns/*/sa/default-editor], allowAnyNamespace: false, \
        isolation: additive, istioVersion: 1.25, operator: kubeflow/kuberay-operator, metricsFrom: []}, \
        mesh: {enabled: true, workerPorts: null, nodeAddress: dns, clusterDomain: cluster.local}, \
        ingress: {enabled: true, controller: istio, className: null, annotations: {}, path: /, pathType: Prefix, tls: [], \
        backend: dedicated, hosts: [], layout: merged, auth: {mode: null, url: null, signIn: null}, \
        source: {serviceAccount: null, ipBlocks: [], trusted: false}}, \
        kubeflowGateway: {enabled: null, gateway: kubeflow/kubeflow-gateway, path: '/ray/{namespace}/{name}/'}, \
        httpRoute: null, profiles: null, files: [], clusters: []";
    let map = "{apiVersion: v1, kind: ConfigMap, metadata: {name: function-input}}";
    for config in [
        &access("ray-access", defaults),
        "{apiVersion: raygate.fn/v1alpha1, kind: RayAccess, spec: null}",
        map,
        "{}",
        "null",
    ] {
        assert_eq!(function(&resource_list(&cluster, config)).ok().objects(), expected, "{config}");
    }
}

#[test]
fn a_config_map_says_all_that_a_ray_access_can() {
    let data = r#"{namespace: a, spec.platform: istio, access.istioVersion: "1.30", mesh.enabled: "false",
        access.principals: "cluster.local/ns/b/sa/x, cluster.local/ns/*/sa/y", ingress.className: nginx,
        ingress.annotations.example.com/a.b: "true", ingress.tls.0.secretName: cert, "ingress.hosts[0].host": r.example.com,
        ingress.hosts.0.paths: "[{path: /r}, {path: /s, serviceName: s, servicePort: 80}]", ingress.auth.mode: none}"#;
    let spec = "namespace: a, platform: istio, mesh: {enabled: no}, \
        access: {istioVersion: 1.30, principals: [cluster.local/ns/b/sa/x, cluster.local/ns/*/sa/y]}, \
        ingress: {className: nginx, annotations: {example.com/a.b: true}, tls: [{secretName: cert}], auth: {mode: none}, \
        hosts: [{host: r.example.com, paths: [{path: /r}, {path: /s, serviceName: s, servicePort: '80'}]}]}";
    let from_map =
        |data: &str| function(&resource_list(CLUSTER, &format!("{{apiVersion: v1, kind: ConfigMap, data: {data}}}")));
    assert_eq!(from_map(data).ok().objects(), render(CLUSTER, spec).ok().objects());
    from_map("{ingress.hots: x}").fails("RG002", "Did you mean `host");
    from_map("{ingress.tls.secretName: x}").fails("RG003", "index");
}

#[test]
fn the_namespace_comes_from_the_first_place_that_has_one() {
    let folder = tempfile::tempdir().unwrap();
    let config = write(folder.path(), "c.yaml", &access("x", "namespace: from-spec"));
    let own = with(CLUSTER, &[("/metadata/namespace", "own")]);
    for (input, flag, variable, expected) in [
        (&*own, "flag", "variable", "own"),
        (CLUSTER, "flag", "variable", "flag"),
        (CLUSTER, "", "variable", "variable"),
        (CLUSTER, "", "", "from-spec"),
    ] {
        let mut command = raygate();
        command.args(["render", "-c"]).arg(&config).env("RAYGATE_NAMESPACE", variable);
        let out = run(command.args(["-n", flag].iter().filter(|_| !flag.is_empty())), input)
            .says(if expected == "own" { &["RG042"] } else { &[] });
        assert!(out.objects().iter().all(|object| object["metadata"]["namespace"] == expected));
        assert!(out.paths()[0].starts_with(&format!("demo.{expected}.ray.localhost ")));
    }
    assert_eq!(render(CLUSTER, "").says(&["RG050"]).paths(), ["demo.ray.localhost / Prefix demo-dashboard:8265"]);
    render(CLUSTER, "ingress: {host: '{name}.{namespace}.example.com'}").fails("RG010", "spec.namespace");
    render(CLUSTER, "kubeflowGateway: {enabled: true}").fails("RG010", "kubeflowGateway.path");
    run(raygate().arg("render").env("RAYGATE_NAMESPACE", "Bad Name"), CLUSTER).fails("RG003", "RAYGATE_NAMESPACE");
}

#[test]
fn the_published_schema_is_the_one_that_the_binary_enforces() {
    let schema = run(raygate().arg("schema"), "").ok().stdout;
    assert!(
        schema == read(repository("functions/ray-access/schema.json")),
        "run: raygate schema > functions/ray-access/schema.json"
    );
    fn fields(schema: &serde_json::Value, manual: &str) {
        for (name, field) in schema["properties"].as_object().into_iter().flatten() {
            assert!(manual.contains(name.as_str()), "docs/reference/configuration.md lacks {name}");
            fields(field, manual);
            fields(&field["items"], manual);
        }
    }
    fields(&yaml(&schema), &read(repository("docs/reference/configuration.md")));
}

#[test]
fn an_empty_value_is_not_all() {
    for (spec, field) in [
        ("access: {grants: [{role: run, users: [cy], profiles: null}]}", "grants[0].profiles"),
        ("access: {principals: null}", "access.principals"),
        ("access: {principals: [null]}", "principals[0]"),
        ("access: {isolation: null}", "access.isolation"),
        ("selector: null", "spec.selector"),
        ("selector: {matchLabels: {}}", "matchLabels"),
        ("selector: {matchLabels: {shared: null}}", "matchLabels.shared"),
        ("networkPolicy: {from: [{role: run, podLabels: {app: null}}]}", "podLabels.app"),
        ("networkPolicy: {from: [{role: run, podLabels: {}}]}", "podLabels"),
        ("networkPolicy: {from: [{role: run, namespace: ''}]}", "from[0].namespace"),
        ("ingress: {hosts: [{paths: []}]}", "hosts[0].paths"),
        ("ingress: {hosts: [{paths: [{endpoint: null}]}]}", "endpoint"),
        ("httpRoute: {parentRefs: [{name: g, sectionName: null}]}", "sectionName"),
        ("httpRoute: {parentRefs: [{name: g}], auth: {audiences: []}}", "audiences"),
    ] {
        render_a(CLUSTER, spec).fails("RG003", &format!("{field}: this")).fails("RG003", "has no value");
    }
    let sections = "access: null, mesh: null, ingress: {auth: null, className: ''}, labels: null, monitoring: null";
    assert_eq!(render_a(CLUSTER, sections).says(&[]).stdout, render_a(CLUSTER, "").stdout);

    let from_map = |data: &str| render_with(CLUSTER, &format!("{{apiVersion: v1, kind: ConfigMap, data: {{{data}}}}}"));
    from_map("namespace: a, access.metricsFrom.2: m/prometheus").ok();
    for data in ["selector: ''", "access.principals.0: null", "networkPolicy.from.0.podLabels: ''"] {
        from_map(data).fails("RG003", "has no value");
    }
    for annotation in ["{raygate.fn/host: ''}", "{raygate.fn/path: null}"] {
        let out = render_a(&with(CLUSTER, &[("/metadata/annotations", annotation)]), "");
        assert!(out.status == 1 && out.stderr.contains("has no value"), "{}", out.stderr);
    }
}

#[test]
fn a_name_that_the_api_server_would_refuse_is_refused() {
    let parents = |list: &str| format!("httpRoute: {{parentRefs: [{list}]}}");
    let port = |name: &str| format!("ingress: {{hosts: [{{paths: [{{serviceName: s, servicePort: {name}}}]}}]}}");
    let many: Vec<_> = (0..33).map(|index| format!("{{name: g{index}}}")).collect();
    for (spec, words) in [
        ("labels: {Example.com/team: ml}".into(), "not a valid label key"),
        ("labels: {team: 'a b'}".into(), "not a valid label value"),
        ("selector: {matchLabels: {Example.com/team: ml}}".into(), "not a valid label key"),
        ("networkPolicy: {from: [{role: run, podLabels: {A.b/c: d}}]}".into(), "not a valid label key"),
        ("ingress: {annotations: {a/b/c: d}}".into(), "not a valid annotation key"),
        (parents("{name: g, sectionName: HTTPS_443}"), "parentRefs[0].sectionName"),
        (parents("{name: g, group: gateway.networking.k8s.io/v1}"), "not an API group"),
        (parents("{name: g, kind: 'Gate way'}"), "not a kind"),
        (parents("{name: g}, {name: g, sectionName: https}"), "more than once"),
        (parents(&many.join(", ")), "at most 32"),
        ("ingress: {auth: {url: 'https://login:port/x'}}".into(), "whole URL"),
        ("ingress: {auth: {url: 'https://[::1/x'}}".into(), "whole URL"),
        ("ingress: {source: {ipBlocks: ['::ffff:10.0.0.0/120']}}".into(), "form of IPv6"),
        (port("http--alt"), "servicePort"),
        (port("80-80"), "servicePort"),
    ] {
        render_a(CLUSTER, &spec).fails("RG003", words);
    }
    render_a(CLUSTER, "labels: {example.com/Team_1: ''}, ingress: {annotations: {Example.com/a: b}}").ok();
}

#[test]
fn render_warns_where_kubectl_would_part_a_workload_from_what_it_uses() {
    let user = with(CLUSTER, &[("/spec/headGroupSpec/template/spec/imagePullSecrets", "[{name: hub}]")]);
    let secret = |metadata: &str| format!("{{apiVersion: v1, kind: Secret, metadata: {{{metadata}}}}}\n");
    let (used, abroad) = (secret("name: hub"), secret("name: x, namespace: b"));
    let said = |parts: &[&str]| render_a(&joined(parts), "").says(&["RG126"]).stderr;
    assert!(said(&[&user, &used]).contains("`kubectl apply -n a -f -`"));
    assert!(said(&[&user, &used, &abroad]).contains("Write `namespace: a` here"));
    render_a(&joined(&[&user, &secret("name: unused")]), "").says(&[]);
    render_a(&joined(&[&user, &secret("name: hub, namespace: a")]), "").says(&[]);
    let stored = function(&resource_list(&joined(&[&user, &used]), &access("x", "namespace: a"))).ok();
    assert!(!stored.stdout.contains("RG126"));
}
