//! Which backend answers, through a real Traefik: as itself, as a reader of ingress-nginx's annotations, and as a
//! Gateway. Echo servers stand in for Ray and for the login proxy, and EndpointSlices for the operator.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;

use serde_json::json;

use crate::api_server::{ApiServer, URL, wait_for};
use crate::support::*;

const LOGIN: &str = "auth: {url: 'http://192.0.2.9:4180/auth'}";

/// Answers with its name, the path, and whether `Authorization` arrived. The login passes only a known bearer.
fn serve(name: &'static str, address: &str) {
    let listener = TcpListener::bind(address).unwrap();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let path = head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
            let bearer = head.iter().any(|line| line.eq_ignore_ascii_case("authorization: bearer known"));
            let status = if name == "login" && !bearer { "401 Unauthorized" } else { "200 OK" };
            let body = format!("{name} {path}{}", if bearer { " with Authorization" } else { "" });
            drop(write!(
                stream,
                "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            ));
        }
    });
}

/// The body of a 200, the target of a redirect, or else the status.
fn get(url: &str, bearer: &str) -> String {
    let mut curl = Command::new("curl");
    curl.args([
        "-sk",
        "--noproxy",
        "*",
        "--max-time",
        "5",
        "--connect-to",
        "::127.0.0.1:",
        "-w",
        "\n%{http_code} %{redirect_url}",
        url,
    ]);
    let out = run(curl.args(["-H", &format!("Authorization: Bearer {bearer}")]), "").stdout;
    let (body, status) = out.rsplit_once('\n').unwrap();
    match status.split_once(' ').unwrap() {
        ("200", _) => body.into(),
        (status, "") => status.into(),
        (_, target) => format!("redirect {target}"),
    }
}

#[track_caller]
fn expect(server: &ApiServer, answers: &[(&str, &str)]) {
    wait_for(|| {
        let wrong = answers
            .iter()
            .map(|(url, expected)| (url, expected, get(url, "known")))
            .find(|(_, expected, got)| got != **expected);
        wrong.map_or(Ok(()), |(url, expected, got)| {
            Err(format!("{url}: {got:?}, not {expected:?}\n{}", read(server.path("traefik.log"))))
        })
    });
}

/// Renders c1, c10 and a Service that is not Ray into `namespace`, and gives each Service its endpoint.
fn deploy(server: &ApiServer, namespace: &str, spec: &str) {
    let tools = "{apiVersion: v1, kind: Service, metadata: {name: tools, namespace: NS}, spec: {ports: [{name: dashboard, port: 8265}]}}\n";
    let input = joined(&[&named(CLUSTER, "c1"), &named(CLUSTER, "c10"), &tools.replace("NS", namespace)]);
    let mut objects = render(&input, &format!("namespace: {namespace}, platform: none, {spec}")).says(&[]).objects();
    objects.retain(|object| object["kind"] != "RayCluster");
    for (service, address) in [("c1-dashboard", "192.0.2.2"), ("c10-dashboard", "192.0.2.3"), ("tools", "192.0.2.4")] {
        objects.push(json!({
            "apiVersion": "discovery.k8s.io/v1", "kind": "EndpointSlice", "addressType": "IPv4",
            "metadata": {"name": service, "namespace": namespace, "labels": {"kubernetes.io/service-name": service}},
            "endpoints": [{"addresses": [address], "conditions": {"ready": true, "serving": true}}],
            "ports": [{"name": "dashboard", "port": 8265}],
        }));
    }
    server.create_namespaces(&[namespace]);
    server.kubectl("apply -f -", &stream(&objects)).ok();
}

/// A Gateway, and empty CRDs for two kinds that Traefik waits for and the test data lacks.
fn gateway() -> String {
    let group = "gateway.networking.k8s.io";
    let crds = [("TLSRoute", "tlsroutes"), ("BackendTLSPolicy", "backendtlspolicies")].map(|(kind, plural)| json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.{group}"), "annotations": {"api-approved.kubernetes.io": "unapproved, a stand-in"}},
        "spec": {"group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural},
                 "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object"}}}]},
    }));
    let object = |kind, spec| json!({"apiVersion": format!("{group}/v1"), "kind": kind, "metadata": {"name": "edge"}, "spec": spec});
    let listener =
        json!({"name": "web", "port": 80, "protocol": "HTTP", "allowedRoutes": {"namespaces": {"from": "All"}}});
    let class = object("GatewayClass", json!({"controllerName": "traefik.io/gateway-controller"}));
    stream(
        &[&crds[..], &[class, object("Gateway", json!({"gatewayClassName": "edge", "listeners": [listener]}))]]
            .concat(),
    )
}

#[test]
#[ignore = "needs Traefik, curl, etcd, kube-apiserver, kubectl, RAYGATE_TEST_DATA and .ci/isolated"]
fn each_path_reaches_its_own_backend_behind_the_login() {
    let mut server = ApiServer::start();
    server.install(&["traefik-3.7.1.yaml", "gateway-api-1.6.0.yaml"]);
    let classes = "{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: traefik}, spec: {controller: traefik.io/ingress-controller}}\n---\n\
                   {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: nginx}, spec: {controller: k8s.io/ingress-nginx}}\n";
    server.kubectl("apply -f -", &format!("---\n{classes}")).ok();
    for (name, address) in
        [("c1", "192.0.2.2:8265"), ("c10", "192.0.2.3:8265"), ("tools", "192.0.2.4:8265"), ("login", "192.0.2.9:4180")]
    {
        serve(name, address);
    }
    server.kubectl("apply -f -", &gateway()).ok();
    let providers = ["kubernetesingress", "kubernetescrd", "kubernetesingressnginx", "kubernetesgateway"]
        .map(|name| format!("--providers.{name}.endpoint={URL}"));
    server.spawn(&format!(
        "traefik --global.checknewversion=false --global.sendanonymoususage=false --entrypoints.web.address=127.0.0.1:80 \
         --entrypoints.websecure.address=127.0.0.1:443 --providers.providersthrottleduration=100ms {}",
        providers.join(" ")
    ));

    for controller in ["traefik", "nginx"] {
        let host = format!("http://{controller}.example.com");
        let paths = "[{path: '/v.1/{name}'}, {path: /, serviceName: tools, servicePort: 8265}]";
        // The doubled hyphen is one that Traefik drops from a Middleware's name.
        deploy(
            &server,
            &format!("via--{controller}"),
            &format!(
                "ingress: {{controller: {controller}, {LOGIN}, hosts: [{{host: {controller}.example.com, paths: {paths}}}]}}"
            ),
        );
        let header = if controller == "nginx" { " with Authorization" } else { "" };
        expect(
            &server,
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
            assert_eq!(get(&format!("{host}{path}"), "stranger"), "401", "{controller} {path}");
        }
    }

    let route =
        "httpRoute: {parentRefs: [{name: edge, namespace: default}], host: gateway.example.com, path: '/v.1/{name}'}";
    deploy(
        &server,
        "gateway",
        &format!("{route}, ingress: {{enabled: false, auth: {{mode: annotations}}, annotations: {{a/login: x}}}}"),
    );
    expect(
        &server,
        &[
            ("http://gateway.example.com/v.1/c1/api/jobs/?x=1", "c1 /api/jobs/?x=1"),
            ("http://gateway.example.com/v.1/c10/", "c10 /"),
            ("http://gateway.example.com/v.1/c1", "redirect http://gateway.example.com/v.1/c1/"),
            ("http://gateway.example.com/v.1/c100/", "404"),
        ],
    );

    deploy(
        &server,
        "tls",
        &format!("ingress: {{controller: traefik, {LOGIN}, host: '{{name}}.example.org', tls: [{{}}]}}"),
    );
    expect(
        &server,
        &[
            ("https://c1.example.org/api", "c1 /api"),
            ("https://c10.example.org/", "c10 /"),
            ("http://c1.example.org/", "404"),
        ],
    );
}
