//! Publishing a model: routes that keep their path, grants for groups, workloads and paths, and a login for each host.

use crate::support::audit::{check, command, verdict};
use crate::support::*;

const MODELS: &str = include_str!("../../../examples/publish-model/rayservice.yaml");
const GUIDE: &str = "docs/guides/publish-a-model.md";
const JWT: &str = "mode: jwt, issuer: 'https://id.example.com', jwksUri: 'https://id.example.com/keys'";

fn published() -> String {
    let config = manual::blocks(GUIDE).remove(0).text;
    assert_eq!(config, read(repository("examples/publish-model/ray-access.yaml")));
    command("render -n team-a", &joined(&[MODELS, &config])).says(&[]).stdout
}

fn gets_in(rendered: &str, from: &str, request: &str) -> bool {
    verdict(rendered, &format!("--from {from} --to models {request}")) != "no"
}

fn on_gateway(implementation: &str, route: &str) -> String {
    format!(
        "platform: istio, access: {{operator: ray/operator, GRANTS}}, ingress: {{enabled: false}}, httpRoute: {{\
         implementation: {implementation}, parentRefs: [{{name: edge, namespace: gateways}}], {route}}}"
    )
}

#[test]
fn the_guides_callers_get_their_grants_and_no_more() {
    let rendered = published();
    check(&rendered, "").are(&[]);
    let requests = [
        "--port serve --method POST --path /chat/v1",
        "--port serve --path /embed",
        "--port serve --path /chatter",
        "--port dashboard --path /api/jobs/",
        "--port dashboard --method POST --path /api/jobs/",
    ];
    for (from, granted) in [
        ("partner@example.com", Some(0)),
        ("shop/frontend", Some(1)),
        ("ana@example.com --group staff --group ml-team", Some(3)),
        ("ana@example.com --group ml-team-2", None),
        ("shop/other", None),
    ] {
        for (index, request) in requests.iter().enumerate() {
            // Anyone may hold a key to `/chat`, so that answer stays conditional for a user.
            let answer = verdict(&rendered, &format!("--from {from} --to models {request}"));
            let may_hold_a_key = index == 0 && from.contains('@') && answer == "conditional";
            assert!(may_hold_a_key || (answer != "no") == (granted == Some(index)), "{from} {request}: {answer}");
        }
    }
    let questions = manual::blocks(GUIDE).into_iter().find(|it| it.text.contains("can-reach")).unwrap().text;
    let status = |line: &str| command(&line.replace("raygate ", "").replace("out.yaml", ""), &rendered).status;
    assert_eq!(questions.lines().map(status).collect::<Vec<_>>(), [0, 1]);
}

#[test]
fn explain_and_diff_speak_of_groups_and_paths() {
    let rendered = published();
    let text = command("explain", &rendered).ok().stdout;
    assert_eq!(text.matches("leads to every Serve application").count(), 1, "{text}");
    assert!(text.contains("the group ml-team") && text.contains("must be /embed"), "{text}");
    assert!(text.contains("controller: envoy-gateway-system/edge"), "{text}");
    let gains = command("diff /dev/null -", &rendered).stdout;
    assert!(gains.contains("shop/frontend can now call the Serve applications of RayService team-a/models at /embed"));
    assert!(gains.contains("every user in the group ml-team can now read the dashboard"), "{gains}");
    assert!(!gains.contains("shop/frontend can now reach the health checks"), "{gains}");
}

#[test]
fn a_route_keeps_an_applications_prefix_on_every_controller_and_is_never_redirected() {
    for controller in ["nginx", "traefik", "alb", "gce", "generic"] {
        let spec = |path: &str| {
            let hosts = format!("hosts: [{{host: m.example.com, paths: [{{endpoint: serve, {path}}}]}}]");
            format!("{UNGUARDED}, ingress: {{controller: {controller}, auth: {{mode: none}}, {hosts}}}")
        };
        let kept = render_a(MODELS, &spec("path: /chat")).ok().stdout;
        assert!(!kept.to_lowercase().contains("redirect"), "{controller}: {kept}");
        let answer = |path| verdict(&kept, &format!("--from anonymous --to models --port serve --path {path}"));
        // The audit does not know whether a controller resolves `..` before it passes a path on.
        assert!(answer("/chat/v1") == "yes" && answer("/embed") != "yes", "{controller}");
        assert!(!command("explain", &kept).stdout.contains("every Serve application"), "{controller}");
        if ["nginx", "traefik", "alb"].contains(&controller) {
            let stripped = render_a(MODELS, &spec("path: /chat, stripPrefix: true")).ok().stdout;
            assert!(!stripped.to_lowercase().contains("redirect"), "{controller}: {stripped}");
            assert!(command("explain", &stripped).stdout.contains("every Serve application"), "{controller}");
        }
    }
}

#[test]
fn a_route_that_would_publish_an_application_below_its_own_is_refused() {
    let nested = MODELS.replace("route_prefix: /embed", "route_prefix: /chat/admin");
    let hosts = "hosts: [{host: m.example.com, paths: [{path: /chat, endpoint: serve}]}]";
    render_a(&nested, &format!("ingress: {{{hosts}}}")).fails("RG055", "/chat/admin");
}

#[test]
fn a_grant_for_one_workload_changes_no_others_objects() {
    let input = joined(&[MODELS, CLUSTER]);
    let of_demo = |spec: &str| {
        let objects = render_a(&input, spec).ok().objects().into_iter();
        objects.filter(|it| it["metadata"]["name"].as_str().unwrap().starts_with("demo")).collect::<Vec<_>>()
    };
    let grant = |name| format!("access: {{grants: [{{role: serve, users: [p@example.com], workloads: [{name}]}}]}}");
    assert_eq!(of_demo(&grant("models")), of_demo(""));
    render_a(&input, &grant("modles")).fails("RG165", "modles");
}

#[test]
fn roles_hold_on_envoy_gateway_and_on_istios() {
    let hosts = "hosts: [{host: ray.example.com}, {host: m.example.com, paths: [{endpoint: serve}]}]";
    let grants = "grants: [{role: view, groups: [ml]}, {role: serve, users: [p@example.com], paths: [/chat]}]";
    for implementation in ["envoyGateway", "istio"] {
        let spec = on_gateway(implementation, &format!("auth: {{{JWT}}}, {hosts}")).replace("GRANTS", grants);
        let rendered = render_a(MODELS, &spec).ok().stdout;
        let requests = [
            "8265 --path /api/jobs/",
            "8265 --method POST --path /api/jobs/",
            "8000 --path /chat",
            "8000 --path /embed",
        ];
        let answers = |from| requests.map(|it| gets_in(&rendered, from, &format!("--port {it}")));
        assert_eq!(answers("a@example.com --group ml"), [true, false, false, false], "{implementation}");
        assert_eq!(answers("p@example.com"), [false, false, true, false], "{implementation}");
    }
}

#[test]
fn a_login_that_cannot_enforce_a_role_or_take_a_key_is_an_error() {
    let forward = on_gateway("traefik", "auth: {url: 'http://login.auth:4180/'}");
    render_a(MODELS, &forward.replace("GRANTS", "grants: [{role: view, users: [a@example.com]}]"))
        .fails("RG166", "issuer");
    let beside_kubeflows =
        "ingress: {controller: nginx, auth: {url: 'https://login.example.com/'}, source: {trusted: true}}";
    render_a(MODELS, &format!("{beside_kubeflows}, access: {{grants: [{{role: view, users: [a@example.com]}}]}}"))
        .fails("RG053", "");
    let key = |endpoint| {
        format!(
            "hosts: [{{host: m.example.com, auth: {{mode: apiKey, keysSecret: keys}}, paths: [{{endpoint: {endpoint}}}]}}]"
        )
    };
    let rendered = |implementation, endpoint| {
        render_a(MODELS, &on_gateway(implementation, &key(endpoint)).replace(", GRANTS", ""))
    };
    assert_eq!(rendered("envoyGateway", "serve").one("SecurityPolicy")["spec"]["apiKeyAuth"]["sanitize"], true);
    assert!(rendered("istio", "serve").stderr.contains("It offers `jwt`"));
    assert_eq!([rendered("istio", "serve").status, rendered("envoyGateway", "dashboard").status], [1, 1]);
}

#[test]
fn a_prefix_of_accounts_holds_in_the_profiles_own_namespace() {
    let spec = "access: {isolation: strict, principals: ['cluster.local/ns/*/sa/ws-*']}";
    let rendered = render_a(MODELS, spec).ok().stdout;
    let answers = ["a/ws-ana", "b/ws-ana", "a/other"].map(|from| gets_in(&rendered, from, "--port dashboard"));
    assert_eq!(answers, [true, false, false]);
}

#[test]
fn the_sidecar_admits_a_controller_only_to_the_applications_that_its_routes_publish() {
    let hosts = "hosts: [{host: m.example.com, paths: [{path: /chat, endpoint: serve}]}]";
    for (source, from, health) in [
        ("serviceAccount: edge/traefik", "edge/traefik", false),
        ("ipBlocks: [10.0.0.0/24]", "plaintext --ip 10.0.0.5", true),
    ] {
        for isolation in ["additive", "strict"] {
            let ingress = format!(
                "controller: traefik, auth: {{url: 'https://login.example.com/'}}, source: {{{source}, trusted: true}}"
            );
            let spec = format!("access: {{isolation: {isolation}}}, ingress: {{{ingress}, {hosts}}}");
            let rendered = render_a(MODELS, &spec).ok().stdout;
            let answers = ["/chat/v1", "/embed", "/-/healthz"]
                .map(|path| gets_in(&rendered, from, &format!("--port serve --path {path}")));
            assert_eq!(answers, [true, false, health], "{spec}");
        }
    }
}
