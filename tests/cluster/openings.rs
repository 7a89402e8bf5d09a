//! `check` against a real sidecar, on random pairs of an ALLOW and a DENY: each of its examples gets in, and whoever
//! gets in has been reported.
//!
//! The sidecar alone decides, so a small server stands in for the dashboard, with a port for each pair.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::harness::http::Request;
use crate::harness::mtls::mutual_tls;
use crate::harness::{Namespace, Pod, wait_for};
use crate::support::*;

const PAIRS: u16 = 24;
const FIRST_PORT: u16 = 9000;
const SERVER: &str = "
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
for port in range(FIRST, FIRST + COUNT):
    threading.Thread(target=HTTPServer(('', port), BaseHTTPRequestHandler).serve_forever).start()
";

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

/// A rule for `port`, with up to one test each of the caller, the request line or host, and a header.
fn rule(random: &mut Rng, port: u16, named: &str) -> Value {
    let mut rule = json!({"to": [{"operation": {"ports": [port.to_string()]}}]});
    let editor = format!("cluster.local/ns/{named}/sa/default-editor");
    let (field, value) = match random.bool() {
        true => (pick(random, &["namespaces", "notNamespaces"]), pick(random, &[named, "named-*", "*"])),
        false => (pick(random, &["principals", "notPrincipals"]), pick(random, &[&editor, "*/sa/default-editor", "*"])),
    };
    if random.u8(..4) > 0 {
        rule["from"] = json!([{"source": {field: [value]}}]);
    }
    let (field, value) = match random.u8(..3) {
        0 => (pick(random, &["methods", "notMethods"]), pick(random, &["GET", "POST", "P*"])),
        1 => (pick(random, &["paths", "notPaths"]), pick(random, &["/api/jobs/", "/api/*", "*/", "/api/{*}/{**}"])),
        _ => (pick(random, &["hosts", "notHosts"]), pick(random, &["*.EXAMPLE.com", "ray*"])),
    };
    if random.u8(..4) > 0 {
        rule["to"][0]["operation"][field] = json!([value]);
    }
    if random.u8(..3) == 0 {
        let (field, value) = (pick(random, &["values", "notValues"]), pick(random, &["*", "a*", "*b", "ab"]));
        rule["when"] = json!([{"key": "request.headers[x-key]", field: [value]}]);
    }
    rule
}

fn object(version: &str, kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": version, "kind": kind, "metadata": {"name": name}, "spec": spec})
}

/// What `check` finds on a dashboard at `port`, as the words of each example.
fn examples(namespace: &str, port: u16, policies: &[Value]) -> Vec<Vec<String>> {
    let head = json!({"rayStartParams": {"dashboard-port": port.to_string()}, "template": {"spec": {"containers": [{"name": "ray"}]}}});
    let cluster = object("ray.io/v1", "RayCluster", "demo", json!({"headGroupSpec": head}));
    let out = audit::command(
        &format!("check -o json --platform istio -n {namespace}"),
        &stream(&[policies, &[cluster]].concat()),
    );
    let findings: Value = serde_json::from_str(&out.stdout).unwrap();
    let openings =
        each(&findings).filter(|it| ["RG070", "RG071", "RG074"].iter().any(|code| it["tags"]["code"] == *code));
    let words =
        |it: &Value| Some(it["message"].as_str()?.split_once("can-reach ")?.1.split(' ').map(String::from).collect());
    openings.map(|opening| words(opening).unwrap()).collect()
}

fn flags<'a>(example: &'a [String], name: &'a str) -> impl Iterator<Item = &'a str> {
    example.windows(2).filter(move |pair| pair[0] == name).map(|pair| pair[1].as_str())
}

fn request(server: &Pod, port: u16, method: &str, path: &str, headers: &[&str]) -> Request {
    // curl leaves out a header that ends in a colon, and sends it empty if it ends in a semicolon.
    let header = |header: &&str| {
        header.strip_suffix('=').map_or(format!("-H{}", header.replacen('=', ":", 1)), |name| format!("-H{name};"))
    };
    let options: Vec<_> = headers.iter().map(header).chain([format!("-X{method}"), "--path-as-is".into()]).collect();
    Request::new(&format!("http://{}:{port}{path}", server.ip), &options.iter().map(String::as_str).collect::<Vec<_>>())
}

/// The server knows no method, so 501 is its own answer.
fn admitted(caller: &Pod, requests: &[Request]) -> Vec<bool> {
    let answers = caller.requests(requests).into_iter();
    answers.inspect(|it| assert!([403, 501].contains(&it.status), "{it:?}")).map(|it| it.status == 501).collect()
}

#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn each_example_gets_in_and_whoever_gets_in_is_reported() {
    let [own, named, stranger] = ["own", "named", "stranger"].map(Namespace::plain);
    let ports = FIRST_PORT..FIRST_PORT + PAIRS;
    let mut random = Rng::with_seed(1);
    let mut policy = |action: &str, port| {
        let spec = json!({"action": action, "rules": [rule(&mut random, port, &named.name)]});
        object("security.istio.io/v1", "AuthorizationPolicy", &format!("{}-{port}", action.to_lowercase()), spec)
    };
    let pairs: Vec<_> = ports.clone().map(|port| [policy("ALLOW", port), policy("DENY", port)]).collect();

    let mut server = Pod::idle("server", "default", true);
    let script = SERVER.replace("FIRST", &FIRST_PORT.to_string()).replace("COUNT", &PAIRS.to_string());
    server["spec"]["containers"][0]["command"] = json!(["python", "-c", script]);
    let listed: Vec<_> = ports.clone().map(|port| json!({"name": format!("http-{port}"), "port": port})).collect();
    let service = object("v1", "Service", "server", json!({"selector": {"app": "server"}, "ports": listed}));
    own.apply(&stream(&[pairs.concat(), vec![service, server]].concat()));
    let callers = [
        (&stranger, "plaintext"),
        (&stranger, "default-editor"),
        (&stranger, "default"),
        (&named, "default-editor"),
        (&named, "default"),
    ];
    let server = own.ready_pods("app=server", 1).remove(0);
    for (namespace, name) in callers {
        let account = json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": name}});
        let pod = vec![account, Pod::idle(name, name, name != "plaintext")];
        namespace.apply(&stream(&[mutual_tls("server", &[&server.ip], ports.clone()), pod].concat()));
    }

    let examples: Vec<_> = ports.clone().zip(&pairs).map(|(port, pair)| examples(&own.name, port, pair)).collect();
    let (mut confirmed, mut reported, mut refused) = (0, 0, 0);
    for (namespace, name) in callers {
        let pod = namespace.ready_pods(&format!("app={name}"), 1).remove(0);
        let last = [request(&server, ports.end - 1, "GET", "/", &[])];
        wait_for(|| {
            pod.requests(&last).pop().filter(|it| [403, 501].contains(&it.status)).ok_or("no answer".to_owned())
        });
        // The rules tell apart only this much of a caller.
        let stands_for = |from: &str| match from.split_once('/') {
            None => name == "plaintext",
            Some((there, account)) => {
                name == if account == "default-editor" { account } else { "default" }
                    && if there.starts_with("named-") {
                        there == namespace.name
                    } else {
                        namespace.name == stranger.name
                    }
            }
        };
        let (mut requests, mut origins) = (Vec::new(), Vec::new());
        for (port, examples) in ports.clone().zip(&examples) {
            for example in examples.iter().filter(|example| flags(example, "--from").any(stands_for)) {
                let (method, path) = (flags(example, "--method").next(), flags(example, "--path").next());
                let headers: Vec<_> = flags(example, "--header").collect();
                requests.push(request(&server, port, method.unwrap_or("GET"), path.unwrap_or("/"), &headers));
                origins.push((port, Some(example)));
            }
            for (method, path) in [("POST", "/api/jobs/"), ("PUT", "/api/packages/a")] {
                for headers in
                    [["host=ray.example.com", "x-key=ab"], ["host=b.example.com", "x-key=a"], ["host=z", "other=z"]]
                {
                    requests.push(request(&server, port, method, path, &headers));
                    origins.push((port, None));
                }
            }
        }
        for ((port, example), admitted) in origins.into_iter().zip(admitted(&pod, &requests)) {
            let pair = usize::from(port - FIRST_PORT);
            let context = format!("{}/{name}, {example:?}, under {}", namespace.name, json!(pairs[pair]));
            let mut callers = examples[pair].iter().flat_map(|example| flags(example, "--from"));
            match (example, admitted) {
                (Some(_), true) => confirmed += 1,
                (Some(_), false) => panic!("the sidecar refuses {context}"),
                (None, true) if callers.any(|from| (from == "plaintext") == (name == "plaintext")) => reported += 1,
                (None, true) => panic!("check says nothing of {context}"),
                (None, false) => refused += 1,
            }
        }
    }
    println!("{confirmed} examples got in; of the other requests {reported} got in and {refused} were refused");
    assert!(confirmed > PAIRS / 2 && reported > PAIRS && refused > PAIRS);
}
