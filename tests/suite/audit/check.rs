//! `check`: each finding on a manifest that earns it, and none on one that does not.

use crate::support::audit::*;
use crate::support::*;

const SELECTOR: &str = "selector: {matchLabels: {ray.io/cluster: demo}}";

fn sound() -> String {
    render_a(CLUSTER, "").ok().stdout
}

/// A sound cluster in `a`, and one more policy on it.
#[track_caller]
fn with_rules(rules: &str) -> Findings {
    check(&joined(&[&sound(), &policy("mine", &format!("{SELECTOR}, rules: [{rules}]"))]), "-n a")
}

#[track_caller]
fn with_object(object: &str) -> Findings {
    check(&joined(&[&sound(), &format!("{{metadata: {{name: mine}}, apiVersion: {object}}}\n")]), "-n a")
}

fn ingress(annotations: &str, class: &str, service: &str, port: u16) -> String {
    format!(
        "{{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {{name: mine, annotations: {{{annotations}}}}}, spec: \
         {{ingressClassName: {class}, defaultBackend: {{service: {{name: {service}, port: {{number: {port}}}}}}}}}}}\n"
    )
}

#[test]
fn an_example_has_an_error_only_if_it_has_no_login() {
    for example in kustomize_examples() {
        let config =
            std::fs::read_to_string(repository(&format!("examples/{example}/ray-access.yaml"))).unwrap_or_default();
        let platform = documents(&config).first().and_then(|c| c["spec"]["platform"].as_str().map(String::from));
        let flags = format!("--platform {}", platform.unwrap_or("kubeflow".into()));
        let Findings(results) = check(&read(expected_output(&example)), &flags);
        let errors: Vec<_> = results.iter().filter(|r| r["severity"] == "error").map(|r| &r["tags"]["code"]).collect();
        assert_eq!(errors, if config.contains("mode: none") { vec!["RG059"] } else { vec![] }, "{example}");
    }
    assert_eq!(check(&sound(), "").0, [] as [serde_json::Value; 0]);
}

#[test]
fn who_a_rule_lets_in() {
    let from = |source: &str| format!("{{from: [{{source: {{{source}}}}}]}}");
    let all = ["RG070", "RG071", "RG072"];
    with_rules("{to: [{operation: {ports: ['40017']}}]}").are(&all).has("RG070", "on 40017,");
    with_rules(&from("notNamespaces: [evil]")).are(&all);
    with_rules(&from("ipBlocks: [0.0.0.0/0]")).are(&all);
    with_rules("{to: [{operation: {methods: [PUT], paths: ['/api/packages/*']}}]}")
        .are(&all)
        .has("RG070", "--method PUT");
    with_rules("{to: [{operation: {notPaths: ['/']}}]}").are(&all);
    with_rules("{when: [{key: 'request.headers[kubeflow-userid]', values: [alice]}]}").are(&["RG070", "RG071"]);
    with_rules(&from("principals: ['*']")).are(&["RG071", "RG072"]);
    with_rules(&from("principals: ['*/sa/runner']")).are(&["RG071"]).has("RG071", "other-profile/runner");
    with_rules(&from("principals: ['cluster.local/ns/team-*']")).are(&["RG071"]).has("RG071", "team-other/");
    with_rules(&from("namespaces: ['*-prod']")).are(&["RG071"]);
    with_rules(&from("principals: [cluster.local/ns/b/sa/default-editor]")).are(&["RG071", "RG083"]);
    with_rules(&from("principals: [cluster.local/ns/istio-system/sa/istio-ingressgateway-service-account]"))
        .are(&["RG072"]);
    let gateway = "from: [{source: {serviceAccounts: [istio-system/istio-ingressgateway-service-account]}}]";
    let users =
        |value| format!("{{{gateway}, when: [{{key: 'request.headers[kubeflow-userid]', values: ['{value}']}}]}}");
    with_rules(&users("*@corp.example")).are(&["RG072"]);
    with_rules(&users("bob@corp.example")).are(&[]);
    with_rules(&from("namespaces: [monitoring]")).are(&["RG074"]);
    with_rules(&from("ipBlocks: [10.0.0.0/24]")).are(&["RG073"]);
    with_rules(&from("requestPrincipals: ['*']")).are(&["RG073"]).has("RG073", "JWT");
    with_rules("{to: [{operation: {ports: ['8080']}}]}").are(&["RG075"]);
    let scraper = "from: [{source: {principals: [cluster.local/ns/monitoring/sa/prometheus]}}]";
    with_rules(&format!("{{{scraper}}}")).are(&["RG074"]).has("RG074", "monitoring/prometheus");
    with_rules(&format!("{{{scraper}, to: [{{operation: {{ports: ['8080']}}}}]}}")).are(&[]);
    with_rules(&from("serviceAccounts: [runner]")).are(&[]);
}

#[test]
fn a_deny_that_closes_the_gap_leaves_no_finding() {
    let strict =
        render_a(CLUSTER, "access: {isolation: strict}, ingress: {enabled: false}, kubeflowGateway: {enabled: false}");
    check(&joined(&[&strict.ok().stdout, &policy("wide", &format!("{SELECTOR}, rules: [{{}}]"))]), "-n a").are(&[]);
    let partial = policy(
        "get",
        &format!("{SELECTOR}, action: DENY, rules: [{{to: [{{operation: {{methods: [GET], ports: ['8265']}}}}]}}]"),
    );
    let wide = policy("wide", &format!("{SELECTOR}, rules: [{{to: [{{operation: {{ports: ['8265']}}}}]}}]"));
    check(&joined(&[&sound(), &partial, &wide]), "-n a").has("RG070", "--method POST");
}

#[test]
fn pods_that_nothing_guards() {
    check(CLUSTER, "-n a --platform istio").are(&["RG070", "RG084"]).has("RG070", "no ALLOW policy");
    let strict = "{apiVersion: security.istio.io/v1, kind: PeerAuthentication, metadata: {name: p}, spec: {mtls: {mode: STRICT}}}\n";
    check(&joined(&[CLUSTER, strict]), "-n a --platform istio").are(&["RG071", "RG084"]);
    let bare = with(CLUSTER, &[("/spec/workerGroupSpecs/0/template/spec/hostNetwork", "true")]);
    check(&render_a(&bare, "").ok().stdout, "").has("RG070", "hostNetwork").has("RG085", "Give those pods a sidecar");
    check(CLUSTER, "--platform none").are(&["RG157"]);
}

#[test]
fn how_a_policy_is_written() {
    let own = "{from: [{source: {serviceAccounts: [x]}}]}";
    with_rules(&format!("{own}, {{to: [{{operation: {{ports: ['6379']}}}}]}}")).has("RG078", "rules[1]");
    with_rules(&format!("{own}, {{to: [{{operation: {{paths: [/healthz]}}}}]}}")).are(&["RG075"]);
    for source in
        ["principals: [cluster.local/ns/*/sa/default-editor]", "serviceAccounts: ['*']", "principals: ['*/ns/b/*']"]
    {
        with_rules(&format!("{{from: [{{source: {{{source}}}}}]}}")).are(&["RG079"]);
    }
    with_rules("{from: [{source: {namespaces: [a]}}]}").are(&["RG083"]);
    for (rule, field) in [
        ("{from: [{source: {serviceAccounts: [x]}}], to: [{operation: {ports: ['10002-10012']}}]}", "ports[0]"),
        ("{from: [{source: {serviceAccounts: [x], namespaces: [a]}}]}", "source"),
        ("{when: [{key: source.namespaces, values: [a]}]}", "key"),
        ("{from: [{source: {ipBlocks: [10.0.0/8]}}]}", "ipBlocks[0]"),
    ] {
        assert!(!with_rules(rule).has("RG080", field).codes().contains(&"RG070"), "{rule}");
    }
    // The API server drops a misspelt field, and what is left admits anyone.
    with_rules("{from: [{source: {principal: [x]}}]}").has("RG080", "source.principal").has("RG070", "plaintext");
    with_rules("{form: [{source: {namespaces: [b]}}]}").has("RG080", "form").has("RG070", "plaintext");

    let misspelt = joined(&[&sound(), &policy("mine", "action: DENY").replace("Policy", "policy")]);
    command("explain", &misspelt).fails("RG080", "no such kind");

    let other = |spec: &str| check(&joined(&[&sound(), &policy("mine", spec)]), "-n a");
    other(&format!("rules: [{own}]")).are(&["RG081"]);
    other(&format!("selector: {{matchLabels: {{ray.io/cluster: dmeo}}}}, rules: [{own}]")).are(&["RG082"]);
    check(&joined(&[&sound(), &policy("mine", &format!("{SELECTOR}, rules: [{own}]"))]), "")
        .has("RG082", "names no namespace");
    let theirs = policy("mlflow", "selector: {matchLabels: {app: mlflow}}, rules: [{}]");
    let pod = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: m}, spec: {template: {metadata: {labels: {app: mlflow}}}}}\n";
    check(&joined(&[&sound(), &theirs, pod]), "-n a").are(&[]);
}

#[test]
fn a_cluster_that_cannot_work() {
    check(CLUSTER, "-n a").are(&["RG084"]).has("RG084", "10002-19999, 32768-");
    let plain = render_a(CLUSTER, "platform: istio, ingress: {enabled: false}").ok().objects();
    let changed = |pointer, value| {
        let text = |object: &serde_json::Value| match stream(std::slice::from_ref(object)) {
            text if object["kind"] == "RayCluster" => with(&text, &[(pointer, value)]),
            text => text,
        };
        check(&plain.iter().map(text).collect::<Vec<_>>().join("---\n"), "--platform istio")
    };
    changed("/spec/workerGroupSpecs/0/template/spec/serviceAccountName", "other")
        .are(&["RG085"])
        .has("RG085", "the cpu pods cannot reach the head pods on 6379, 33061-");
    let address = "/spec/headGroupSpec/rayStartParams/node-ip-address";
    changed(address, "x.demo-groups.b.svc.cluster.local").are(&["RG086"]);
    changed(address, "x.other.a.svc.cluster.local").are(&["RG032", "RG086"]);
    changed(address, "$(hostname -I | tr -d ' ').demo-groups.$NS.svc.cluster.local").are(&["RG087"]);
    changed(address, "$(hostname -I | cut -f1).demo-groups.$NS.svc.cluster.local").are(&[]);

    check(JOB, "-n a").has("RG027", "operator");
    check(&joined(&[JOB, &policy("none", "")]), "-n a --platform istio").has("RG038", "submitter");
}

#[test]
fn routes_without_a_login() {
    let route =
        |annotations, class| check(&joined(&[&sound(), &ingress(annotations, class, "demo-head-svc", 8265)]), "-n a");
    route("", "nginx").are(&["RG059"]);
    route("cert-manager.io/issuer: x", "haproxy").are(&["RG059"]);
    route("nginx.ingress.kubernetes.io/auth-url: 'http://x'", "traefik").are(&["RG059"]);
    route("nginx.ingress.kubernetes.io/auth-url: 'http://x'", "nginx")
        .are(&["RG067"])
        .has("RG067", "admits no controller");
    route("haproxy.org/auth-type: basic-auth", "haproxy").are(&["RG088"]);
    route("", "istio").are(&[]);

    let destination = "http: [{route: [{destination: {host: demo-dashboard.a.svc.cluster.local}}]}]";
    with_object(&format!(
        "networking.istio.io/v1, kind: VirtualService, spec: {{gateways: [edge/public], {destination}}}"
    ))
    .are(&["RG059"]);
    with_object(&format!("networking.istio.io/v1, kind: VirtualService, spec: {{gateways: [mesh], {destination}}}"))
        .are(&[]);
    with_object(
        "v1, kind: Service, spec: {type: LoadBalancer, selector: {ray.io/cluster: demo}, ports: [{port: 8265}]}",
    )
    .are(&["RG064"]);

    let alias = "{apiVersion: v1, kind: Service, metadata: {name: alias, namespace: b}, spec: {externalName: demo-head-svc.a.svc}}\n";
    let foreign = with(&ingress("", "nginx", "alias", 8265), &[("/metadata/namespace", "b")]);
    check(&joined(&[&sound(), alias, &foreign]), "").are(&["RG059"]);
    for field in ["/spec/headGroupSpec/enableIngress=true", "/spec/headGroupSpec/serviceType=NodePort"] {
        check(&with(CLUSTER, &[field.split_once('=').unwrap()]), "--platform none").are(&["RG059", "RG157"]);
    }
    let token = with(CLUSTER, &[("/spec/authOptions/mode", "token")]);
    check(&joined(&[&token, &ingress("", "nginx", "demo-head-svc", 8265)]), "--platform none").are(&["RG157"]);
}

#[test]
fn routes_that_lead_nowhere() {
    let route = |cluster: &str, service, port| check(&joined(&[cluster, &ingress("", "istio", service, port)]), "-n a");
    route(&sound(), "dmeo-head-svc", 8265).are(&["RG089"]);
    route(&sound(), "demo-dashboard", 80).are(&["RG056"]);
    route(&sound(), "mlflow", 5000).are(&["RG090"]);
    route(&with(CLUSTER, &[("/spec/headGroupSpec/rayStartParams/dashboard-port", "'9000'")]), "demo-head-svc", 8265)
        .has("RG056", "no pod");
    route(CLUSTER, "demo-head-svc", 8265).has("RG091", "appProtocol: http");
}

#[test]
fn output_that_a_later_layer_left_stale() {
    let after = |input: &str, change: &dyn Fn(&mut serde_json::Value)| {
        let mut objects = documents(input);
        objects.iter_mut().for_each(change);
        check(&stream(&objects), "")
    };
    let moved = |object: &mut serde_json::Value| object["metadata"]["namespace"] = "b".into();
    after(&sound(), &moved).are(&["RG092"]).has("RG092", "namespace a, and it is now in b");
    after(&render(CLUSTER, "").ok().stdout, &moved).are(&[]);
    let renamed = |object: &mut serde_json::Value| {
        object["metadata"]["name"] = format!("x-{}", object["metadata"]["name"].as_str().unwrap()).into();
    };
    after(&sound(), &renamed).has("RG092", "no longer selects").has("RG093", "called demo");
    check(
        &render_a(CLUSTER, &format!("{UNGUARDED}, ingress: {{className: nginx, auth: {{url: 'http://x'}}}}"))
            .ok()
            .stdout,
        "",
    )
    .are(&["RG095", "RG157"]);
}

#[test]
fn status_and_flags() {
    let warned = joined(&[&sound(), &policy("mine", "rules: [{from: [{source: {serviceAccounts: [x]}}]}]")]);
    let text = command("check -n a", &warned).ok().stdout;
    assert!(text.starts_with("warning RG081: ") && text.ends_with("0 errors, 1 warning\n"), "{text}");
    assert_eq!(command("check -n a --fail-on warning", &warned).status, 1);
    assert_eq!(command("check -n a --fail-on warning --ignore RG081", &warned).status, 0);
    assert_eq!(command("check --ignore RG001", &warned).status, 2);
    check("", "").are(&["RG001"]);
    check("a: [", "").are(&["RG001"]);
    check(TOOLS, "").are(&["RG094"]);
    check(&with(CLUSTER, &[("/spec/headGroupSpec", "[]")]), "").are(&["RG006"]);
}

#[test]
fn as_a_validator_it_changes_nothing() {
    let config = |spec: &str| access("check", spec).replace("RayAccess", "RayAccessCheck");
    let list = resource_list(CLUSTER, &config("namespace: a"));
    let failed = function(&list).fails("RG084", "10002-19999");
    assert!(failed.stdout.starts_with(&list));
    assert_eq!(yaml(&failed.stdout)["results"][0]["tags"]["code"], "RG084");
    let list = resource_list(CLUSTER, &config("platform: none, ignore: [RG157]"));
    assert_eq!(function(&list).ok().stdout, list);
    function(&resource_list(CLUSTER, &config("ignore: [RG084]"))).ok();
    function(&resource_list(CLUSTER, &config("platfrom: none"))).fails("RG002", "platform");
    let list = resource_list(CLUSTER, "");
    assert_eq!(command("check --platform none --ignore RG157", &list).ok().stdout, list);
    assert_eq!(yaml(&command("check", &list).stdout)["results"][0]["tags"]["code"], "RG084");
    check(&list, "").are(&["RG084"]);
}

#[test]
fn the_function_says_what_another_policy_opens() {
    let built = |rules: &str, spec| render_a(&joined(&[CLUSTER, &policy("mine", &format!("rules: [{rules}]"))]), spec);
    let wide = "{from: [{source: {principals: ['*/sa/default-editor']}}]}";
    assert!(built(wide, "").says(&["RG071"]).stderr.contains("other-profile/default-editor"));
    built(wide, "failOn: warning").stderr.find("warning RG071").unwrap();
    built(wide, "access: {isolation: strict}").says(&[]);
    built("{to: [{operation: {ports: ['5000']}}]}", "").says(&[]);
    // Any of Ray's processes may draw this port.
    built("{to: [{operation: {ports: ['45678']}}]}", "").says(&["RG070"]);
    built("{from: [{source: {namespaces: [istio-system]}}]}", "").says(&["RG072"]);
}
