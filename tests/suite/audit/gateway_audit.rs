//! Logins of the Gateway API in manifests that raygate did not write: their precedence, their scope, and who passes.

use serde_json::Value;

use crate::gateways::gateway_logins::{FROM_ALL, class, gateway};
use crate::support::audit::command;
use crate::support::*;

const OIDC: &str = "oidc: {provider: {issuer: 'https://id'}, clientID: ray}";
const JWT: &str = "jwt: {providers: [{name: id, issuer: 'https://id'}]}";
const ON_ROUTE: &str = "targetRefs: [{group: gateway.networking.k8s.io, kind: HTTPRoute, name: ray}]";
const ON_GATEWAY: &str = "targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]";

fn object(api: &str, kind: &str, namespace: &str, spec: &str) -> String {
    let name = spec.bytes().fold(0_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    format!(
        "{{apiVersion: {api}, kind: {kind}, metadata: {{name: p{name}, namespace: {namespace}}}, spec: {{{spec}}}}}\n"
    )
}

fn envoy(namespace: &str, target: &str, spec: &str) -> String {
    object("gateway.envoyproxy.io/v1alpha1", "SecurityPolicy", namespace, &format!("{target}, {spec}"))
}

fn istio(spec: &str) -> String {
    object("security.istio.io/v1", "AuthorizationPolicy", "gateways", &format!("{ON_GATEWAY}, {spec}"))
}

/// A route to the dashboard at ray.example.com/demo, with these objects around it.
fn manifests(class: &str, objects: &[String]) -> String {
    let route = "{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: ray, namespace: a, labels: {team: a}}, spec: {\
                 parentRefs: [{name: edge, namespace: gateways}], hostnames: [ray.example.com], \
                 rules: [{name: main, matches: [{path: {value: /demo}}], backendRefs: [{name: demo-head-svc, port: 8265}]}]}}\n";
    let envoy = self::class("eg", "gateway.envoyproxy.io/gatewayclass-controller");
    joined(
        &[
            &[CLUSTER, route, &envoy, &gateway(class, FROM_ALL)][..],
            &objects.iter().map(String::as_str).collect::<Vec<_>>(),
        ]
        .concat(),
    )
}

fn route(class: &str, objects: &[String]) -> Value {
    let out = command("explain -n a --platform none -o json", &manifests(class, objects)).ok();
    serde_json::from_str::<Value>(&out.stdout).unwrap()["workloads"][0]["routes"][0].take()
}

fn groups(values: &str) -> String {
    let claims = format!("[{{name: groups, valueType: StringArray, values: [{values}]}}]");
    format!("authorization: {{rules: [{{action: Allow, principal: {{jwt: {{provider: id, claims: {claims}}}}}}}]}}")
}

#[test]
fn envoy_gateways_policies_count_with_their_precedence() {
    let section = |target: &str, name: &str| target.replace("}]", &format!(", sectionName: {name}}}]"));
    let by_label = |team| format!("targetSelectors: [{{kind: HTTPRoute, matchLabels: {{team: {team}}}}}]");
    let (login, cors) = (|| envoy("gateways", ON_GATEWAY, OIDC), |target: &str| envoy("a", target, "cors: {}"));
    let by_address = "authorization: {rules: [{action: Allow, principal: {clientCIDRs: [10.0.0.0/8]}}]}";
    for (expected, objects) in [
        ("none", vec![]),
        ("controller", vec![envoy("a", ON_ROUTE, OIDC)]),
        ("controller", vec![login()]),
        ("none", vec![envoy("b", ON_ROUTE, OIDC)]),
        ("none", vec![envoy("a", ON_GATEWAY, OIDC)]),
        ("none", vec![login(), cors(ON_ROUTE)]),
        ("none", vec![login(), cors(&by_label("a"))]),
        ("controller", vec![login(), cors(&by_label("b"))]),
        ("controller", vec![login(), envoy("a", ON_ROUTE, "mergeType: StrategicMerge, cors: {}")]),
        ("none", vec![login(), envoy("gateways", &section(ON_GATEWAY, "web"), "cors: {}")]),
        ("none", vec![envoy("gateways", &section(ON_GATEWAY, "other"), OIDC)]),
        ("none", vec![envoy("a", ON_ROUTE, OIDC), cors(&section(ON_ROUTE, "main"))]),
        ("controller", vec![envoy("a", ON_ROUTE, OIDC), cors(&section(ON_ROUTE, "other"))]),
        ("none", vec![envoy("a", ON_ROUTE, OIDC), cors(ON_ROUTE)]),
        ("none", vec![envoy("a", ON_ROUTE, &JWT.replace("{providers", "{optional: true, providers"))]),
        (
            "controller",
            vec![envoy(
                "a",
                ON_ROUTE,
                &format!("{}, {}", JWT.replace("{providers", "{optional: true, providers"), groups("a")),
            )],
        ),
        (
            "none",
            vec![envoy(
                "a",
                ON_ROUTE,
                "oidc: {passThroughAuthHeader: true}, jwt: {failOpen: true, providers: [{name: id}]}",
            )],
        ),
        ("none", vec![envoy("a", ON_ROUTE, "extAuth: {failOpen: true, http: {}}")]),
        ("controller", vec![envoy("a", ON_ROUTE, "extAuth: {http: {}}")]),
        ("unverified", vec![envoy("a", ON_ROUTE, by_address)]),
        ("none", vec![object("gateway.envoyproxy.io/v1alpha1", "BackendTrafficPolicy", "a", ON_ROUTE)]),
        ("unverified", vec![object("kuadrant.io/v1", "AuthPolicy", "a", ON_ROUTE)]),
        ("none", vec![envoy("a", ON_ROUTE, OIDC), class("eg", "konghq.com/kic-gateway-controller")]),
    ] {
        assert_eq!(route("eg", &objects)["login"], expected, "{objects:#?}");
    }
    assert_eq!(route("istio", &[login()])["login"], "none");
}

#[test]
fn istios_policies_count_as_far_as_they_cover_the_route() {
    let deny = |operation: &str| {
        istio(&format!(
            "action: DENY, rules: [{{from: [{{source: {{notRequestPrincipals: ['*']}}}}], to: [{{operation: {{{operation}}}}}]}}]"
        ))
    };
    let custom = |rule: &str| istio(&format!("action: CUSTOM, provider: {{name: login}}, rules: [{{{rule}}}]"));
    let with_token = "{from: [{source: {requestPrincipals: ['*']}}]}";
    let checks = object(
        "security.istio.io/v1",
        "RequestAuthentication",
        "gateways",
        &format!("{ON_GATEWAY}, jwtRules: [{{issuer: id}}]"),
    );
    for (expected, objects) in [
        ("none", vec![checks]),
        ("controller", vec![deny("hosts: [ray.example.com, 'ray.example.com:*']")]),
        ("unverified", vec![deny("hosts: [ray.example.com]")]),
        ("none", vec![deny("hosts: [other.example.com, 'other.example.com:*']")]),
        ("controller", vec![deny("paths: [/demo, '/demo/*']")]),
        ("none", vec![deny("paths: ['/demo/admin/*']")]),
        ("none", vec![deny("paths: ['/demo2*']")]),
        ("none", vec![deny("methods: [GET]")]),
        ("controller", vec![deny("notPaths: [/demo/healthz, '/other/*']")]),
        ("unverified", vec![deny("notPaths: ['/demo/api/*']")]),
        ("none", vec![deny("ports: ['80']")]),
        ("none", vec![deny("ports: ['443']").replace("namespace: gateways", "namespace: a")]),
        ("none", vec![deny("ports: ['443']").replace("name: p", "annotations: {istio.io/dry-run: 'true'}, name: p")]),
        ("controller", vec![custom("")]),
        ("none", vec![custom("to: [{operation: {hosts: [other.example.com]}}]")]),
        ("unverified", vec![custom("when: [{key: 'request.headers[authorization]', notValues: ['*']}]")]),
        ("controller", vec![istio(&format!("rules: [{with_token}, {{to: [{{operation: {{paths: [/healthz]}}}}]}}]"))]),
        ("none", vec![istio(&format!("rules: [{with_token}]")), istio("rules: [{}]")]),
        ("none", vec![istio(&format!("rules: [{with_token}, {{to: [{{operation: {{paths: ['/demo/api/*']}}}}]}}]"))]),
    ] {
        assert_eq!(route("istio", &objects)["login"], expected, "{objects:#?}");
    }
}

#[test]
fn identity_aware_proxy_counts_on_the_routes_own_service() {
    let iap = |service: &str, enabled| {
        let spec = format!("targetRef: {{kind: Service, name: {service}}}, default: {{iap: {{enabled: {enabled}}}}}");
        route("gke-l7-rilb", &[object("networking.gke.io/v1", "GCPBackendPolicy", "a", &spec)])["login"].take()
    };
    assert_eq!(
        [iap("demo-head-svc", true), iap("demo-head-svc", false), iap("other", true)],
        ["controller", "none", "none"]
    );
}

#[test]
fn explain_says_who_passes_and_diff_when_they_become_more() {
    let login = |jwt: &str, rest: &str| vec![envoy("a", ON_ROUTE, &format!("{jwt}, {rest}"))];
    let team = login(JWT, &groups("a"));
    assert_eq!(route("eg", &team)["passes"], serde_json::json!(["a token of https://id, groups=a"]));
    let folder = tempfile::tempdir().unwrap();
    let old = write(folder.path(), "old.yaml", &manifests("eg", &team));
    for (new, status, words) in [
        (team.clone(), 0, "does not change"),
        (login(JWT, &groups("a, b")), 1, "callers with a token of https://id, groups=b\n"),
        (login(JWT, ""), 1, "callers with a token of https://id\n"),
        (login(&JWT.replace("https://id", "https://other"), &groups("a")), 1, "https://other"),
        (
            login(&JWT.replace("name: id", "name: id, remoteJWKS: {uri: 'https://other/keys'}"), &groups("a")),
            1,
            "wider login",
        ),
        (login(&JWT.replace("name: id", "name: id, audiences: [ray]"), &groups("a")), 0, "admits nobody new"),
        (vec![], 1, "login: none, in place of controller"),
    ] {
        let out = command(&format!("diff -n a --platform none {} -", old.display()), &manifests("eg", &new));
        assert!(out.status == status && out.stdout.contains(words), "{new:?}: {}", out.stdout);
    }
}

#[test]
fn the_guides_way_from_nginx_keeps_the_host_and_a_login_at_each_step() {
    let blocks = crate::support::manual::blocks("docs/guides/gateway-api.md");
    let [last, nginx] = [0, 2].map(|index| yaml(&blocks[index].text));
    let [mut first, mut both] = [last.clone(), last.clone()];
    both["spec"]["ingress"] = nginx["ingress"].clone();
    first["spec"] = serde_json::json!({"platform": "none", "ingress": nginx["ingress"]});
    for (mut config, ways) in [(first, &["Ingress"][..]), (both, &["Ingress", "HTTPRoute"]), (last, &["HTTPRoute"])] {
        config["spec"]["namespace"] = "a".into();
        let out = render_with(CLUSTER, &config.to_string()).says(&[]);
        let explained = yaml(&command("explain -o json", &out.stdout).stdout);
        let routes = each(&explained["workloads"][0]["routes"]);
        assert!(routes.clone().all(|it| it["login"] == "controller"), "{explained}");
        assert!(routes.clone().all(|it| it["url"].as_str().unwrap().ends_with("demo.a.ray.example.com/")));
        assert!(routes.map(|it| it["via"].as_str().unwrap().split('/').next().unwrap()).eq(ways.iter().copied()));
        assert_eq!(crate::support::audit::verdict(&out.stdout, "--from anonymous --to demo --port 8265"), "no");
    }
}
