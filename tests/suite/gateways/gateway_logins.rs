//! The routes and logins that raygate writes for each implementation of the Gateway API.

use serde_json::json;

use crate::support::audit::{check, command, verdict};
use crate::support::*;

const ALLOW: &str = "issuer: 'https://id.example.com', jwksUri: 'https://id.example.com/keys', \
                     allow: {groups: ['{namespace}'], users: [guest@example.com]}";
const CLIENT: &str = "clientID: ray, clientSecret: ray-login";

/// `route` has further entries of `httpRoute`.
fn spec(platform: &str, route: &str) -> String {
    format!(
        "platform: {platform}, ingress: {{enabled: false}}, httpRoute: {{parentRefs: [{{name: edge, namespace: gateways}}], {route}}}"
    )
}

pub fn gateway(class: &str, listener: &str) -> String {
    format!(
        "{{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {{name: edge, namespace: gateways}}, spec: \
         {{gatewayClassName: {class}, listeners: [{{name: web, port: 443, protocol: HTTPS, {listener}}}]}}}}\n"
    )
}

pub const FROM_ALL: &str = "allowedRoutes: {namespaces: {from: All}}";

pub fn class(name: &str, controller: &str) -> String {
    format!(
        "{{apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {{name: {name}}}, spec: {{controllerName: {controller}}}}}\n"
    )
}

fn envoy() -> String {
    joined(&[CLUSTER, &gateway("eg", FROM_ALL), &class("eg", "gateway.envoyproxy.io/gatewayclass-controller")])
}

#[test]
fn one_file_gives_each_team_its_own_cluster_under_every_login_with_tokens() {
    for (implementation, mode) in [
        ("envoyGateway", format!("mode: oidc, {CLIENT}")),
        ("envoyGateway", "mode: jwt".into()),
        ("istio", "mode: jwt, audiences: [ray]".into()),
    ] {
        for place in ["host: '{name}.{namespace}.example.com'", "host: ray.example.com, path: '/{namespace}/{name}'"] {
            let route = format!("implementation: {implementation}, {place}, auth: {{{mode}, {ALLOW}}}");
            let spec = format!("profiles: {{names: [a, b]}}, {}", spec("none", &route));
            let out = render(CLUSTER, &spec).says(&[]);
            check(&out.stdout, "").are(&[]);
            assert_eq!(render(&out.stdout, &spec).ok().stdout, out.stdout, "{route}");
            for (from, answers) in [
                ("ana@example.com --group a", ["yes", "no"]),
                ("bo@example.com --group staff --group b", ["no", "yes"]),
                ("guest@example.com", ["yes", "yes"]),
                ("a@example.com --group guest@example.com", ["no", "no"]),
                ("anonymous", ["no", "no"]),
            ] {
                let ask = |team| verdict(&out.stdout, &format!("-n {team} --from {from} --to demo --port 8265"));
                assert_eq!(["a", "b"].map(ask), answers, "{route}: {from}");
            }
        }
    }
}

#[test]
fn every_endpoint_and_any_service_gets_a_route_behind_the_login() {
    let hosts = "hosts: [{host: ray.example.com, paths: [{path: '/{name}'}, {path: /tools, serviceName: tools, servicePort: web}]}, \
                 {host: serve.example.com, paths: [{endpoint: serve}]}, {host: grpc.example.com, paths: [{endpoint: serveGrpc}]}, \
                 {host: client.example.com, paths: [{endpoint: client}]}]";
    let tools = "{apiVersion: v1, kind: Service, metadata: {name: tools, namespace: a}, spec: {selector: {app: tools}, ports: [{name: web, port: 81}]}}\n";
    let input = joined(&[CLUSTER, tools]);
    let out =
        render_a(&input, &spec("none", &format!("implementation: envoyGateway, {hosts}, auth: {{{CLIENT}, {ALLOW}}}")))
            .says(&[]);
    let describe = |route: &serde_json::Value| {
        let (policy, rule) = (
            out.get("SecurityPolicy", route["metadata"]["name"].as_str().unwrap()),
            each(&route["spec"]["rules"]).last().unwrap(),
        );
        let removed = each(&rule["filters"]).find_map(|it| it["requestHeaderModifier"].get("remove"));
        let callback = policy["spec"]["oidc"]["redirectURL"].as_str().and_then(|url| url.rsplit('%').next());
        json!([
            route["spec"]["hostnames"][0],
            rule["backendRefs"][0]["name"],
            rule["backendRefs"][0]["port"],
            removed,
            callback
        ])
    };
    let hidden = ["Authorization", "Cookie"];
    assert_eq!(
        out.all("HTTPRoute").iter().map(describe).collect::<Vec<_>>(),
        [
            json!(["ray.example.com", "demo-dashboard", 8265, hidden, "/demo/oauth2/callback"]),
            json!(["serve.example.com", "demo-apps", 8000, hidden, "/oauth2/callback"]),
            json!(["grpc.example.com", "demo-apps-grpc", 9000, hidden, null]),
            json!(["client.example.com", "demo-client", 10001, hidden, null]),
            json!(["ray.example.com", "tools", 81, null, "/tools/oauth2/callback"]),
        ]
    );
    assert_eq!(out.get("Service", "demo-client")["spec"]["ports"][0]["appProtocol"], "kubernetes.io/h2c");
    for port in [8265, 8000, 9000, 10001] {
        let ask = |from| verdict(&out.stdout, &format!("--from {from} --to demo --port {port}"));
        assert_eq!(["guest@example.com", "anonymous"].map(ask), ["yes", "no"], "{port}");
    }
    let clash =
        "hosts: [{host: ray.example.com, paths: [{path: /x}, {path: /x/, endpoint: serve}]}], auth: {mode: none}";
    render_a(CLUSTER, &format!("{}, networkPolicy: {{enabled: false}}", spec("none", clash)))
        .fails("RG054", "httpRoute.hosts[0].paths[1]");
}

#[test]
fn the_gateway_is_admitted_as_the_input_shows_it() {
    let auth = format!("auth: {{{ALLOW}}}");
    let out = render_a(&envoy(), &spec("none", &auth)).says(&[]);
    let proxy = |name| {
        format!(
            "--from plaintext --from-namespace envoy-gateway-system --label gateway.envoyproxy.io/owning-gateway-namespace=gateways \
                                --label gateway.envoyproxy.io/owning-gateway-name={name} --to demo --port"
        )
    };
    let answers = [("edge", 8265), ("edge", 6379), ("other", 8265)]
        .map(|(name, port)| verdict(&out.stdout, &format!("{} {port}", proxy(name))));
    assert_eq!(answers, ["yes", "no", "no"]);

    assert!(
        render_a(&envoy(), &spec("istio", &auth))
            .says(&["RG067"])
            .stderr
            .contains("envoy-gateway-system/envoy-gateways-edge-")
    );
    let meshed = "{apiVersion: v1, kind: Namespace, metadata: {name: envoy-gateway-system, labels: {istio-injection: enabled}}}\n";
    render_a(&joined(&[&envoy(), meshed]), &spec("istio", &auth)).says(&[]);

    let istio = joined(&[CLUSTER, &gateway("istio", FROM_ALL)]);
    let out = render_a(&istio, &spec("istio", &auth)).says(&[]);
    let answers =
        [8265, 6379].map(|port| verdict(&out.stdout, &format!("--from gateways/edge-istio --to demo --port {port}")));
    assert_eq!(answers, ["yes", "no"]);
    render_a(&istio, &spec("kubeflow", &auth)).fails("RG061", "httpRoute.source.trusted");
    render_a(&istio, &format!("workloadOverrides: false, {}", spec("istio", &auth)))
        .fails("RG053", "httpRoute.implementation");

    let gke = |class| render_a(&joined(&[CLUSTER, &gateway(class, FROM_ALL)]), &spec("none", "auth: {mode: iap}"));
    let out = gke("gke-l7-global-external-managed").says(&[]);
    assert_eq!(verdict(&out.stdout, "--from plaintext --ip 35.191.0.1 --to demo --port 8265"), "yes");
    gke("gke-l7-rilb").fails("RG062", "httpRoute.source");
}

#[test]
fn gke_gets_its_timeout_health_check_and_login_on_the_service() {
    let route = format!(
        "implementation: gke, source: {{ipBlocks: [10.0.0.0/23, 35.191.0.0/16]}}, auth: {{mode: iap, {CLIENT}}}"
    );
    let out = render_a(CLUSTER, &spec("none", &route)).says(&[]);
    assert!(!out.stdout.contains("timeouts"));
    let (backend, health) = (out.one("GCPBackendPolicy"), out.one("HealthCheckPolicy"));
    let iap = json!({"enabled": true, "clientID": "ray", "oauth2ClientSecret": {"name": "ray-login"}});
    assert_eq!(backend["spec"]["default"], json!({"timeoutSec": 3600, "iap": iap}));
    assert_eq!(health["spec"]["default"]["config"]["httpHealthCheck"]["requestPath"], "/api/gcs_healthz");
    assert_eq!(verdict(&out.stdout, "--from anonymous --to demo --port 8265"), "no");
    assert_eq!(render_a(&out.stdout, &spec("none", &route)).ok().stdout, out.stdout);

    let theirs = "{apiVersion: networking.gke.io/v1, kind: GCPBackendPolicy, metadata: {name: mine}, \
                  spec: {targetRef: {kind: Service, name: demo-dashboard}, default: {timeoutSec: 5}}}\n";
    render_a(&joined(&[CLUSTER, theirs]), &spec("none", &route)).fails("RG060", "GCPBackendPolicy mine");
}

#[test]
fn a_bad_setting_gets_one_error_that_names_its_field() {
    let issuer = "issuer: 'https://id.example.com', jwksUri: 'https://id.example.com/keys'";
    for (implementation, auth, field, words) in [
        ("envoyGateway", String::new(), "auth.mode", "`oidc`, `jwt`, `forward`"),
        ("envoyGateway", "mode: iap".into(), "auth.mode", "`oidc`, `jwt`, `forward`"),
        ("envoyGateway", format!("mode: oidc, {CLIENT}, {issuer}"), "auth.allow", "everyone: true"),
        ("envoyGateway", format!("mode: oidc, clientID: ray, {ALLOW}"), "auth.clientSecret", "Secret"),
        ("envoyGateway", "mode: jwt, issuer: x, allow: {everyone: true}".into(), "auth.jwksUri", "jwks_uri"),
        ("envoyGateway", format!("mode: jwt, {issuer}, allow: {{}}"), "auth.allow", "`users` or `groups`"),
        (
            "envoyGateway",
            format!("mode: jwt, {issuer}, allow: {{users: ['*@example.com']}}"),
            "auth.allow.users[0]",
            "wildcard",
        ),
        (
            "envoyGateway",
            format!("mode: jwt, {issuer}, allow: {{groups: ['{{namepsace}}']}}"),
            "auth.allow.groups[0]",
            "placeholder",
        ),
        ("envoyGateway", format!("mode: none, {ALLOW}"), "auth.issuer", "would not act"),
        ("envoyGateway", "url: 'https://login.example.com/auth'".into(), "auth.url", "SERVICE.NAMESPACE"),
        ("envoyGateway", "url: 'http://login.auth/', allow: {groups: [a]}".into(), "auth.allow", "`issuer`"),
        ("istio", format!("mode: oidc, {CLIENT}, {ALLOW}"), "auth.mode", "`jwt`, and `forward`"),
        ("istio", "mode: forward".into(), "auth.provider", "extension provider"),
        ("gke", format!("mode: jwt, {ALLOW}"), "auth.mode", "`iap`"),
        ("gke", "mode: iap, allow: {groups: [a]}".into(), "auth.allow", "would not act"),
        ("generic", format!("mode: jwt, {ALLOW}"), "auth.mode", "httpRoute.implementation"),
    ] {
        let route = format!("implementation: {implementation}, source: {{ipBlocks: [10.0.0.0/24]}}, auth: {{{auth}}}");
        let out = render_a(CLUSTER, &spec("none", &route));
        let errors: Vec<_> = out.stderr.lines().filter(|line| line.contains("error RG")).collect();
        let is_it = |line: &str| line.contains(&format!("spec.httpRoute.{field}: ")) && line.contains(words);
        assert!(out.stdout.is_empty() && matches!(errors[..], [only] if is_it(only)), "{route}: {}", out.stderr);
    }
    render_a(CLUSTER, &format!("{UNGUARDED}, ingress: {{controller: nginx, auth: {{{ALLOW}}}}}"))
        .fails("RG053", "httpRoute");
    let in_vain = "auth: {url: 'http://login', allow: {groups: [a]}}";
    render_a(CLUSTER, &format!("{UNGUARDED}, ingress: {{controller: nginx, {in_vain}}}"))
        .fails("RG060", "ingress.auth.allow");
}

#[test]
fn a_login_that_could_not_take_effect_is_an_error() {
    let jwt = |implementation: &str, more: &str| {
        spec("none", &format!("implementation: {implementation}, auth: {{{ALLOW}}}, {more}"))
    };
    render_a(&envoy(), &jwt("istio", "")).fails("RG060", "served by `envoyGateway`");
    let kong = joined(&[CLUSTER, &gateway("kong", FROM_ALL), &class("kong", "konghq.com/kic-gateway-controller")]);
    render_a(&kong, &jwt("envoyGateway", "")).fails("RG060", "httpRoute.implementation");
    render_a(CLUSTER, &jwt("istio", "host: '*.example.com'")).fails("RG060", "wildcard");
    let unplaced = spec("none", "implementation: istio, host: ray.example.com, auth: {provider: login}");
    render(CLUSTER, &unplaced).fails("RG010", "Gateway's namespace");

    let policy = |namespace: &str, kind: &str, name: &str, spec: &str| {
        let target = format!("targetRefs: [{{group: gateway.networking.k8s.io, kind: {kind}, name: {name}}}]");
        let policy = format!(
            "{{apiVersion: gateway.envoyproxy.io/v1alpha1, kind: SecurityPolicy, metadata: {{name: theirs, namespace: {namespace}}}, spec: {{{target}, {spec}}}}}\n"
        );
        joined(&[&envoy(), &policy])
    };
    let own_login = policy("gateways", "Gateway", "edge", "jwt: {providers: [{name: x, issuer: other}]}");
    render_a(&own_login, &jwt("envoyGateway", "")).fails("RG060", "replace the Gateway's own login");
    let relying = render_a(&own_login, &spec("none", "")).says(&[]);
    assert_eq!(relying.all("SecurityPolicy").len(), 1, "with no mode, the Gateway's login is the route's");
    let beside =
        render_a(&policy("gateways", "Gateway", "edge", "basicAuth: {users: {name: x}}"), &jwt("envoyGateway", ""))
            .says(&[]);
    assert!(command("explain", &beside.stdout).stdout.contains("a password"));
    render_a(&policy("a", "HTTPRoute", "demo-ray", "cors: {}"), &jwt("envoyGateway", "")).fails("RG060", "same route");
}

#[test]
fn a_generator_may_not_move_a_login_out_of_the_gateways_namespace() {
    let (folder, home) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    write(folder.path(), "ray.yaml", CLUSTER);
    write(folder.path(), "kustomization.yaml", "namespace: a\ngenerators: [access.yaml]\n");
    let route = format!("implementation: istio, auth: {{{ALLOW}}}");
    let config = write(
        folder.path(),
        "access.yaml",
        &access("ray-access", &format!("files: [ray.yaml], {}", spec("istio", &route))),
    );
    run(raygate().args(["install", "--dir"]).arg(home.path()), "").ok();
    let mut plugin = std::process::Command::new(home.path().join("raygate.fn/v1alpha1/rayaccess/RayAccess"));
    run(plugin.arg(config).env("KUSTOMIZE_PLUGIN_CONFIG_ROOT", folder.path()), "").fails("RG011", "transformers");
}

#[test]
fn a_route_that_the_gateway_would_not_take_is_an_error() {
    let selector =
        |name| format!("allowedRoutes: {{namespaces: {{from: Selector, selector: {{matchLabels: {{{name}}}}}}}}}");
    for (listener, parent, refusal) in [
        (String::new(), "", Some("no route from this namespace")),
        (selector("kubernetes.io/metadata.name: b"), "", Some("no route from this namespace")),
        (selector("kubernetes.io/metadata.name: a"), "", None),
        (selector("shared: 'true'"), "", None),
        (format!("{FROM_ALL}, hostname: '*.example.org'"), "", Some("for this host")),
        (format!("{FROM_ALL}, hostname: '*.example.com'"), "sectionName: web, port: 443", None),
        (FROM_ALL.into(), "sectionName: other", Some("`sectionName`")),
        ("allowedRoutes: {namespaces: {from: All}, kinds: [{kind: GRPCRoute}]}".into(), "", Some("kind of route")),
    ] {
        let route = format!(
            "parentRefs: [{{name: edge, namespace: gateways, {parent}}}], host: a.b.example.com, auth: {{mode: none}}"
        );
        let out = render_a(
            &joined(&[CLUSTER, &gateway("eg", &listener)]),
            &format!("{UNGUARDED}, ingress: {{enabled: false}}, httpRoute: {{{route}}}"),
        );
        match refusal {
            Some(words) => out.fails("RG069", words),
            None => out.says(&[]),
        };
    }
}

#[test]
fn traefiks_gateway_gets_a_login_and_a_port_that_says_http() {
    let input = joined(&[SERVICE, &gateway("traefik", FROM_ALL)]);
    let out = render_a(
        &input,
        &format!("networkPolicy: {{enabled: false}}, {}", spec("none", "auth: {url: 'http://login.auth/check'}")),
    )
    .says(&[]);
    let rule = &out.one("HTTPRoute")["spec"]["rules"][0];
    assert_eq!(rule["filters"][0]["extensionRef"]["name"], out.one("Middleware")["metadata"]["name"]);
    assert_eq!(
        out.get("Service", rule["backendRefs"][0]["name"].as_str().unwrap())["spec"]["ports"][0]["appProtocol"],
        "http"
    );
    assert!(command("explain", &out.stdout).stdout.contains("(dashboard, login: controller)"));
}

#[test]
fn the_operators_gateway_is_admitted_to_serve_alone() {
    let gradual = |class: &str| {
        let strategy =
            format!("{{type: NewClusterWithIncrementalUpgrade, clusterUpgradeOptions: {{gatewayClassName: {class}}}}}");
        with(SERVICE, &[("/spec/upgradeStrategy", &strategy)])
    };
    let pods = "plaintext --from-namespace a --label gateway.networking.k8s.io/gateway-name=summarizer-gateway";
    for (platform, from) in [("istio", "a/summarizer-gateway-istio"), ("none", pods)] {
        let spec = format!("platform: {platform}, ingress: {{enabled: false}}, access: {{operator: ray/operator}}");
        let out = render_a(&gradual("istio"), &spec).says(&["RG059"]);
        let answers = [8000, 8265, 6379]
            .map(|port| verdict(&out.stdout, &format!("--from {from} --to summarizer --port {port}")));
        assert_eq!(answers, ["yes", "no", "no"], "{platform}");
        assert!(render_a(&gradual("other"), &spec).stderr.contains("role `serve`"));

        let login = "{apiVersion: security.istio.io/v1, kind: AuthorizationPolicy, metadata: {name: login}, spec: {action: DENY, \
                     targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: summarizer-gateway}], \
                     rules: [{from: [{source: {notRequestPrincipals: ['*']}}]}]}}\n";
        let out = render_a(&joined(&[&gradual("istio"), login]), &spec).says(&[]);
        assert_eq!(verdict(&out.stdout, "-n a --from anonymous --to summarizer --port 8000"), "no");
    }
}

#[test]
fn ray_client_needs_envoy_gateway_to_take_underscores() {
    let spec = "platform: none, ingress: {enabled: false}, httpRoute: {implementation: envoyGateway, auth: {mode: none}, \
                parentRefs: [{name: edge, namespace: g}], hosts: [{host: c.example.com, paths: [{endpoint: client}]}]}";
    assert!(render_a(CLUSTER, spec).ok().stderr.contains("withUnderscoresAction"));
    let policy = "{apiVersion: gateway.envoyproxy.io/v1alpha1, kind: ClientTrafficPolicy, metadata: {name: p, namespace: g}, spec: {\
                  targetRefs: [{kind: Gateway, name: edge}], headers: {withUnderscoresAction: Allow}}}\n";
    assert!(!render_a(&joined(&[CLUSTER, policy]), spec).ok().stderr.contains("RG160"));
}

#[test]
fn a_login_on_istios_gateway_is_enforced_or_refused_and_spares_other_listeners() {
    let route = format!("implementation: istio, host: ray.example.com, auth: {{mode: jwt, audiences: [ray], {ALLOW}}}");
    let (own, usual) = (spec("none", &route), gateway("istio", FROM_ALL));
    let render = |gateway: &str, spec: &str| render_a(&joined(&[CLUSTER, gateway]), spec);
    let by_hand =
        usual.replace("listeners:", "addresses: [{type: Hostname, value: own.gateways.svc.cluster.local}], listeners:");
    render(&by_hand, &own).fails("RG060", "does not deploy");
    assert_eq!(render(&gateway("istio-agentgateway", FROM_ALL), &own).status, 1);

    let through_set = own.replace("name: edge", "kind: ListenerSet, name: more");
    render(&usual, &through_set).fails("RG060", "ListenerSet");
    let set = format!(
        "{{apiVersion: gateway.networking.k8s.io/v1, kind: ListenerSet, metadata: {{name: more, namespace: gateways}}, spec: \
         {{parentRef: {{name: edge}}, listeners: [{{name: more, port: 8443, protocol: HTTPS, {FROM_ALL}}}]}}}}"
    );
    let out = render(&joined(&[&usual, &set]), &through_set).ok();
    assert!(out.all("AuthorizationPolicy").iter().all(|it| it["spec"]["targetRefs"][0]["name"] == "edge"));
    assert_eq!(verdict(&out.stdout, "--from anonymous --to demo --port 8265"), "no");

    let out =
        render(&usual.replace("listeners: [", "listeners: [{name: database, port: 5432, protocol: TCP}, "), &own).ok();
    let deny = out.all("AuthorizationPolicy").into_iter().find(|it| it["spec"]["action"] == "DENY").unwrap();
    assert!(each(&deny["spec"]["rules"]).all(|it| it["to"][0]["operation"]["notPorts"] == json!(["5432"])), "{deny}");
    assert_eq!(verdict(&out.stdout, "--from anonymous --to demo --port 8265"), "no");
}

#[test]
fn on_gke_a_login_holds_for_every_route_to_its_service_in_any_order() {
    let host = |name, mode| {
        format!("{{host: {name}.example.com, auth: {{mode: {mode}}}, paths: [{{path: /, endpoint: dashboard}}]}}")
    };
    let source = "source: {ipBlocks: [35.191.0.0/16, 130.211.0.0/22]}";
    for is_open_first in [true, false] {
        let hosts = |mode| {
            let (open, guarded) = (host("open", "none"), host("guarded", mode));
            if is_open_first { format!("hosts: [{open}, {guarded}]") } else { format!("hosts: [{guarded}, {open}]") }
        };
        let by_gateway = spec("none", &format!("implementation: gke, {source}, {}", hosts("iap")));
        let by_ingress = format!(
            "platform: none, ingress: {{controller: gce, tls: [secretName: c], {source}, {}}}",
            hosts("annotations")
        );
        for spec in [by_gateway, by_ingress] {
            let out = render_a(CLUSTER, &spec).ok();
            assert!(out.stderr.contains("the login of guarded.example.com/ is set on the Service"), "{out:?}");
            assert_eq!(verdict(&out.stdout, "--from anonymous --to demo --port 8265"), "no", "{spec}");
        }
    }
}
