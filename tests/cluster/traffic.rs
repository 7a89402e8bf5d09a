//! What arrives at which backend through a real Traefik, for paths that are easily confused. Echo servers stand in for
//! Ray and for the login proxy, since they can tell the path and headers that they got.

use serde_json::{Value, json};

use crate::harness::traefik::Traefik;
use crate::harness::{Namespace, Pod, http, manifests, wait_for};
use crate::support::*;

/// A pod with these labels that answers on `port`, as `jobs/echo.py` says.
fn echo(name: &str, port: u16, labels: &Value) -> Value {
    let mut pod = Pod::idle(name, "default", false);
    pod["metadata"]["labels"] = labels.clone();
    let container = &mut pod["spec"]["containers"][0];
    container["command"] = json!(["python", "-c", include_str!("jobs/echo.py"), name, port.to_string()]);
    container["ports"] = json!([{"name": name, "containerPort": port}]);
    pod
}

/// The body of a 200, the target of a redirect, or else the status.
fn get(traefik: &Traefik, url: &str, bearer: &str) -> String {
    let options = ["--insecure", "--connect-to", &format!("::{}:", traefik.pod.ip), "--oauth2-bearer", bearer];
    let answer = http::request(url, &options);
    match answer.status {
        200 => answer.body,
        _ if answer.location.is_empty() => answer.status.to_string(),
        _ => format!("redirect {}", answer.location),
    }
}

#[track_caller]
fn expect(traefik: &Traefik, answers: &[(&str, &str)]) {
    wait_for(|| {
        let wrong = answers
            .iter()
            .map(|(url, expected)| (url, expected, get(traefik, url, "known")))
            .find(|(_, expected, got)| got != **expected);
        wrong.map_or(Ok(()), |(url, expected, got)| Err(format!("{url}: {got:?}, not {expected:?}")))
    });
}

/// Renders c1, c10 and a Service that is not Ray into `namespace`, and gives each Service a pod.
fn deploy(namespace: &Namespace, spec: &str) {
    let tools = "{apiVersion: v1, kind: Service, metadata: {name: tools}, \
                 spec: {selector: {app: tools}, ports: [{name: dashboard, port: 8265}]}}\n";
    let base = joined(&[&named(CLUSTER, "c1"), &named(CLUSTER, "c10"), tools]);
    let out = manifests::build(
        &base,
        &[&namespace.name],
        &format!("platform: none, networkPolicy: {{enabled: false}}, failOn: warning, {spec}"),
    );
    let mut objects = out.objects();
    objects.retain(|object| object["kind"] != "RayCluster");
    for (name, service) in [("c1", "c1-dashboard"), ("c10", "c10-dashboard"), ("tools", "tools")] {
        objects.push(echo(name, 8265, &out.get("Service", service)["spec"]["selector"]));
    }
    namespace.apply(&stream(&objects));
}

#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn each_path_reaches_its_own_backend_behind_the_login() {
    // The doubled hyphen is one that Traefik drops from a Middleware's name.
    let [via_traefik, via_nginx, gateway, tls] = ["via--traefik", "via--nginx", "gateway", "tls"].map(Namespace::plain);
    let traefik = Traefik::start(&[&via_traefik, &via_nginx, &gateway, &tls]);
    traefik.namespace.apply(&echo("login", 4180, &json!({"part-of": "edge"})).to_string());
    let login = format!("auth: {{url: 'http://{}:4180/auth'}}", traefik.domain());

    for (controller, namespace) in [("traefik", &via_traefik), ("nginx", &via_nginx)] {
        let name = format!("{controller}.{}", traefik.domain());
        let host = format!("http://{name}");
        let paths = "[{path: '/v.1/{name}'}, {path: /, serviceName: tools, servicePort: 8265}]";
        deploy(
            namespace,
            &format!("ingress: {{controller: {controller}, {login}, hosts: [{{host: {name}, paths: {paths}}}]}}"),
        );
        let header = if controller == "nginx" { " with Authorization" } else { "" };
        expect(
            &traefik,
            &[
                (&format!("{host}/v.1/c1/api/jobs/?x=1"), &format!("c1 /api/jobs/?x=1{header}")),
                (&format!("{host}/v.1/c10/"), &format!("c10 /{header}")),
                (&format!("{host}/v.1/c1"), &format!("redirect {host}/v.1/c1/")),
                (&format!("{host}/v.1/c10"), &format!("redirect {host}/v.1/c10/")),
                (&format!("{host}/v.1/c100/"), "tools /v.1/c100/ with Authorization"),
                (&format!("{host}/vX1/c1/"), "tools /vX1/c1/ with Authorization"),
            ],
        );
        for path in ["/v.1/c1/", "/v.1/c10/api", "/"] {
            assert_eq!(get(&traefik, &format!("{host}{path}"), "stranger"), "401", "{controller} {path}");
        }
    }

    let route =
        format!("httpRoute: {{parentRefs: [{}], host: gateway.example.com, path: '/v.1/{{name}}'}}", traefik.parent());
    deploy(
        &gateway,
        &format!("{route}, ingress: {{enabled: false, auth: {{mode: annotations}}, annotations: {{a/login: x}}}}"),
    );
    expect(
        &traefik,
        &[
            ("http://gateway.example.com/v.1/c1/api/jobs/?x=1", "c1 /api/jobs/?x=1"),
            ("http://gateway.example.com/v.1/c10/", "c10 /"),
            ("http://gateway.example.com/v.1/c1", "redirect http://gateway.example.com/v.1/c1/"),
            ("http://gateway.example.com/v.1/c100/", "404"),
        ],
    );

    deploy(&tls, &format!("ingress: {{controller: traefik, {login}, host: '{{name}}.example.org', tls: [{{}}]}}"));
    expect(
        &traefik,
        &[
            ("https://c1.example.org/api", "c1 /api"),
            ("https://c10.example.org/", "c10 /"),
            ("http://c1.example.org/", "404"),
        ],
    );
}
