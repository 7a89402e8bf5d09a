//! The guide "Publish a model": each caller gets what it was granted on each gateway, and a refusal everywhere else.

use serde_json::{Value, json};

use super::teams::Teams;
use crate::harness::http::{self, Answer};
use crate::harness::issuer::Issuer;
use crate::harness::traefik::Traefik;
use crate::harness::{Namespace, gateway, manifests, ray, wait_for};
use crate::kinds;
use crate::support::*;

const PARTNER: &str = "partner@example.com";
const WATCHER: &str = "watcher@example.com&group=staff&group=ml-team";
const STRANGER: &str = "stranger@example.com&group=ml-team-2&group=a,ml-team";
const KUBEFLOWS_ISSUER: &str =
    "issuer: 'https://auth.example.com/oidc', jwksUri: 'http://auth.example.com/oidc/.well-known/jwks.json'";

/// Paths that begin as `/chat` does, and that a proxy or Serve may take for another application's.
const LOOKALIKES: [&str; 14] = [
    "/chatter",
    "/chat.json",
    "/chat;x",
    "/chat;x/y",
    "/chat/../embed",
    "/chat/..;/embed",
    "/chat//../embed",
    "/chat/%2e%2e/embed",
    "/chat/..%2fembed",
    "/chat%2f..%2fembed",
    "/chat/..\\embed",
    "//embed",
    "/embed/../chat/../embed",
    "/embed/../chat",
];

/// The RayService `summarizer` with `/chat`, `/embed` and an application that takes every other path, and its code.
pub fn models() -> String {
    let applications = ["chat", "embed", "root"].map(|name| {
        let prefix = format!("/{}", name.replace("root", ""));
        json!({"name": name, "route_prefix": prefix, "import_path": format!("models:{name}")})
    });
    let config = Value::from(json!({"applications": applications}).to_string()).to_string();
    let [service, code] = kinds::service("first");
    let data = json!({"models.py": include_str!("../jobs/models.py")}).to_string();
    joined(&[&with(&service, &[("/spec/serveConfigV2", &config)]), &with(&code, &[("/data", &data)])])
}

fn grants(shop: &Namespace) -> String {
    format!(
        "kubeflow: {{{KUBEFLOWS_ISSUER}}}, access: {{grants: [{{role: serve, users: [{PARTNER}], paths: [/chat]}}, \
         {{role: serve, accounts: [{}/frontend], paths: [/embed]}}, {{role: view, groups: [ml-team]}}]}}",
        shop.name
    )
}

fn by(user: &str, url: &str, options: &[&str]) -> Answer {
    // Under HTTP/2, curl may report a stream error where a refusal overtakes its body.
    http::request(url, &[&["--insecure", "--http1.1", "--path-as-is", &gateway::as_user(user)], options].concat())
}

#[track_caller]
fn is_refused(answer: Answer) {
    assert!(answer.is_denied() || [401, 403, 404].contains(&answer.status), "{answer:?}");
}

/// `call` reaches the application `/chat` with none of its credentials, and no other application by any spelling.
#[track_caller]
fn reaches_chat_alone(call: impl Fn(&str) -> Answer) {
    for path in ["/chat", "/chat/", "/chat/v1/models?a=b"] {
        assert_eq!(wait_for(|| call(path).json()), json!({"application": "chat", "credentials": []}), "{path}");
    }
    ["/embed", "/", "/-/routes"].into_iter().for_each(|path| is_refused(call(path)));
    let answers = LOOKALIKES.map(|path| (path, call(path).json().map(|it| it["application"].clone())));
    let leaks: Vec<_> = answers.iter().filter(|(_, it)| it.as_ref().is_ok_and(|name| name != "chat")).collect();
    assert!(leaks.is_empty(), "{leaks:?}");
}

/// What the partner, the group and a stranger get where the dashboard and Serve have these addresses.
#[track_caller]
fn users_get_their_grants(dashboard: &str, serve: &str) {
    reaches_chat_alone(|path| by(PARTNER, &format!("{serve}{path}"), &["-XPOST"]));
    let (jobs, chat) = (format!("{dashboard}/api/jobs/"), format!("{serve}/chat"));
    wait_for(|| by(WATCHER, &jobs, &[]).json());
    is_refused(by(WATCHER, &jobs, &["--json", r#"{"entrypoint": "true"}"#]));
    is_refused(by(WATCHER, &chat, &[]));
    is_refused(by(PARTNER, &jobs, &[]));
    let claims = ["-Hkubeflow-groups: ml-team", &gateway::claiming(PARTNER)];
    for url in [&jobs, &chat] {
        is_refused(by(STRANGER, url, &claims));
        assert_ne!(http::request(url, &[&["--insecure"], &claims[..]].concat()).status, 200);
    }
}

/// The `openai` client's answer: its pieces with their times, or a status.
fn completion(url: &str, key: &str, issuer: &Issuer) -> Value {
    let mut python = ray::client("python");
    python.env("PYTHONPATH", format!("{}/openai", std::env::var("RAYGATE_TOOLS").unwrap()));
    python.arg(repository("tests/cluster/jobs/completion.py")).args([url, key, &issuer.authority.root()]);
    ray::result(&run(&mut python, ""))
}

#[track_caller]
fn streams(url: &str, key: &str, issuer: &Issuer) {
    let pieces = completion(url, key, issuer);
    assert_eq!(each(&pieces).map(|it| &it[0]).collect::<Vec<_>>(), ["one", "two", "three"], "{pieces}");
    // The application waits two seconds between these, which a proxy that buffers would hide.
    assert!(pieces[2][1].as_f64().unwrap() - pieces[0][1].as_f64().unwrap() > 1.0, "{pieces}");
    assert_eq!(completion(url, "wrong", issuer), 401);
}

/// Renders for the first profile, applies the output and the Sidecars of `setup`, and removes what is stale.
fn deploy(teams: &Teams, spec: &str) {
    let profile = &teams.namespaces[0];
    let input = joined(&[&teams.workload, &teams.platform, &manifests::ambient_namespace(&profile.name)]);
    let spec = format!("namespace: {}, {spec}", profile.name);
    let out = render(&input, &spec).ok();
    let (code, own): (Vec<_>, Vec<_>) = (out.objects().into_iter())
        .filter(|it| !documents(&teams.platform).contains(it))
        .partition(|it| it["kind"] == "ConfigMap");
    profile.apply(&stream(&code));
    crate::harness::kubectl::kubectl("apply -f -", &stream(&own)).ok();
    let setup = run(raygate().arg("setup"), joined(&[&input, &access("a", &spec)])).ok().objects();
    let of_shop = |it: &Value| it["metadata"]["namespace"] == teams.namespaces[1].name;
    setup.into_iter().filter(of_shop).for_each(|it| teams.namespaces[1].apply(&it.to_string()));
    let stale = run(raygate().args(["stale", "-"]), &out.stdout).ok().stdout;
    if !stale.trim().is_empty() {
        crate::harness::kubectl::kubectl("delete -f -", &stale).ok();
    }
}

/// Hosts for the dashboard and for the whole of Serve behind one login, and then the `further` ones.
fn http_route(teams: &Teams, further: &str) -> String {
    let domain = &teams.domain;
    format!(
        "httpRoute: {{parentRefs: [{{name: edge, namespace: {}}}], source: {{trusted: true}}, \
         auth: {{mode: jwt, audiences: [ray], {KUBEFLOWS_ISSUER}}}, hosts: [{{host: ray.{domain}}}, \
         {{host: all.{domain}, paths: [{{endpoint: serve}}]}}, \
         {{host: own-key.{domain}, auth: {{mode: none}}, paths: [{{path: /chat, endpoint: serve}}]}}, {further}]}}",
        teams.gateways.name
    )
}

#[track_caller]
fn gateway_keeps_the_grants(teams: &Teams) {
    let url = |name: &str| format!("https://{name}.{}", teams.domain);
    users_get_their_grants(&url("ray"), &url("all"));
    reaches_chat_alone(|path| http::request(&(url("own-key") + path), &["--insecure", "--path-as-is"]));
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn each_caller_gets_its_grant_and_no_more() {
    let namespaces = ["models", "shop"].map(Namespace::profile);
    let (mut teams, _home) = super::envoy_gateway::start_in_mesh(namespaces, models());
    let (grants, domain) = (grants(&teams.namespaces[1]), teams.domain.clone());
    let [profile, shop] = &teams.namespaces;
    profile.kubectl("create secret generic model-keys --from-literal partner=a-key", "").ok();
    let with_key = format!(
        "{{host: api.{domain}, auth: {{mode: apiKey, keysSecret: model-keys}}, paths: [{{path: /chat, endpoint: serve}}]}}"
    );
    deploy(&teams, &format!("{grants}, {}", http_route(&teams, &with_key)));
    let frontend = shop.caller("frontend");
    profile.wait_until("rayservice.ray.io/summarizer", "/status/serviceStatus", "Running");

    // Kubeflow's gateway.
    let [dashboard, serve] =
        ["ray", "ray-serve"].map(|it| format!("{}/{it}/{}/summarizer", gateway::URL, profile.name));
    users_get_their_grants(&dashboard, &serve);
    let root = by(&profile.owner(), &format!("{serve}/other"), &[]).json().unwrap();
    assert_eq!(root, json!({"application": "root", "credentials": []}));
    streams(&format!("{serve}/chat/v1"), &gateway::token(PARTNER), &teams.issuer);

    // The Deployment, from inside the mesh.
    let inside = |path: &str| {
        frontend.request(&format!("http://summarizer-serve-svc.{}:8000{path}", profile.name), &["--path-as-is"])
    };
    assert_eq!(wait_for(|| inside("/embed/x").json())["application"], "embed");
    for path in
        ["/chat", "/", "/embedded", "/embed;x", "/embed/../chat", "/embed/%2e%2e/chat", "/embed/..%2fchat", "//chat"]
    {
        let answer = inside(path);
        assert!(answer.status == 403 || answer.json().unwrap()["application"] == "embed", "{path}");
    }
    is_refused(frontend.request(&format!("http://summarizer-head-svc.{}:8265/api/jobs/", profile.name), &[]));

    // Envoy Gateway.
    gateway_keeps_the_grants(&teams);
    let api = |path: &str, key: &str| {
        http::request(
            &format!("https://api.{domain}{path}"),
            &["--insecure", "--path-as-is", "-XPOST", "--oauth2-bearer", key],
        )
    };
    reaches_chat_alone(|path| api(path, "a-key"));
    is_refused(api("/chat", &gateway::token(PARTNER)));
    streams(&format!("https://api.{domain}/chat/v1"), "a-key", &teams.issuer);
    let own_key = http::request(&format!("https://own-key.{domain}/chat"), &["--insecure", "--oauth2-bearer", "own"]);
    assert_eq!(own_key.json().unwrap()["credentials"], json!(["Bearer own"]));

    // A Gateway of Istio's.
    teams.gateways = Namespace::plain("gateways");
    super::istio_gateway::start(&mut teams);
    // As RG160 asks, for the host that has no login.
    let rules = format!("rules: [to: [operation: {{hosts: [own-key.{}]}}]]", teams.domain);
    teams.gateways.apply(&audit::policy("own-key", &rules));
    deploy(&teams, &format!("{grants}, {}", http_route(&teams, "")));
    gateway_keeps_the_grants(&teams);

    // Traefik knows no users, so only the route limits its callers. It reads ingress-nginx's annotations too.
    let traefik = Traefik::start(&[&teams.namespaces[0]]);
    for controller in ["traefik", "nginx"] {
        let host = format!("{controller}.{}", traefik.domain());
        let hosts = format!("hosts: [{{host: {host}, paths: [{{path: /chat, endpoint: serve}}]}}]");
        let ingress = format!("controller: {controller}, auth: {{mode: none}}, {}, {hosts}", traefik.source());
        deploy(&teams, &format!("{grants}, ingress: {{{ingress}}}"));
        reaches_chat_alone(|path| http::request(&format!("http://{host}{path}"), &["--path-as-is", "-XPOST"]));
    }
}
