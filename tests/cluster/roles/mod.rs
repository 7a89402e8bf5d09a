//! Each role on one real Ray head, under strict isolation: what it may do, and that it may do no more.

mod grpc;

use serde_json::json;

use crate::harness::http::Request;
use crate::harness::{Namespace, Pod, Ray, browser, gateway, wait_for, workloads};
use crate::support::*;

const VIEWER: &str = "ana@example.com";
const CUSTOMER: &str = "sam@example.com";
const RUNNER: &str = "ray@example.com";

/// The GET routes that a viewer is refused: they act on a process, or are not for people.
const CLOSED: [&str; 9] =
    ["profile", "traceback", "/delay/", "/test/", "/packages/", "healthz", "/prometheus/sd", "activities", "/api/ray/"];

/// A head without workers that holds `jobs/model.py`, and that file's ConfigMap.
pub fn head_with_model() -> String {
    let env = json!([ {"name": "PYTHONPATH", "value": "/app"}]);
    let pod = "/spec/headGroupSpec/template/spec";
    let cluster = with(
        &workloads::runnable_with(CLUSTER, &env),
        &[
            ("/spec/workerGroupSpecs", "[]"),
            (&format!("{pod}/volumes"), "[{name: app, configMap: {name: app}}]"),
            (&format!("{pod}/containers/0/volumeMounts"), "[{name: app, mountPath: /app}]"),
        ],
    );
    let data = json!({"model.py": include_str!("../jobs/model.py")});
    joined(&[
        &stream(&[json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "app"}, "data": data})]),
        &cluster,
    ])
}

/// A pod without a sidecar that stands in for Prometheus and Grafana, and scrapes as the first would.
fn monitoring(namespace: &Namespace) -> Pod {
    let server = "import http.server as h\n\
                  class A(h.BaseHTTPRequestHandler):\n \
                  def do_GET(s): s.send_response(200); s.send_header('content-type', 'application/json'); \
                  s.end_headers(); s.wfile.write(b'{\"database\": \"ok\", \"status\": \"success\"}')\n\
                  h.ThreadingHTTPServer(('', 3000), A).serve_forever()";
    let mut pod = Pod::idle("grafana", "default", false);
    pod["spec"]["containers"][0]["command"] = json!(["python", "-c", server]);
    let service = "{apiVersion: v1, kind: Service, metadata: {name: grafana}, \
                   spec: {selector: {app: grafana}, ports: [{name: http, port: 3000}]}}";
    namespace.apply(&stream(&[pod, yaml(service)]));
    namespace.ready_pods("app=grafana", 1).remove(0)
}

fn networking(kind: &str, name: &str, spec: serde_json::Value) -> serde_json::Value {
    json!({"apiVersion": "networking.istio.io/v1", "kind": kind, "metadata": {"name": name}, "spec": spec})
}

struct Deployment {
    profile: Namespace,
    guests: Namespace,
    ray: Ray,
    /// The dashboard's, on Kubeflow's gateway.
    path: String,
}

#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn each_role_does_its_own_work_and_no_other() {
    let (profile, guests, ops) = (Namespace::profile("roles"), Namespace::profile("guests"), Namespace::plain("ops"));
    let (scraper, traefik) = (monitoring(&ops), grpc::Edge::start(&profile));
    let (name, guest, owner) = (&profile.name, &guests.name, profile.owner());
    let grants = format!(
        "{{role: view, users: [{VIEWER}, {owner}], accounts: [{guest}/reader]}}, \
         {{role: serve, users: [{CUSTOMER}], accounts: [{guest}/shop]}}, {{role: run, users: [{RUNNER}]}}, \
         {{role: metrics, ipBlocks: [{}/32]}}",
        scraper.ip
    );
    let url = format!("'http://grafana.{}:3000'", ops.name);
    let spec = format!(
        "access: {{isolation: strict, grants: [{grants}]}}, \
         monitoring: {{prometheusUrl: {url}, grafanaUrl: {url}, grafanaPublicUrl: /grafana-{name}}}"
    );
    profile.deploy(&head_with_model(), &format!("{spec}, {}", traefik.ingress("traefik")));
    let deployment =
        Deployment { ray: Ray::ready(&profile, "demo", 0), path: format!("/ray/{name}/demo"), profile, guests };

    let job = deployment.a_runner_starts_a_job_and_serve();
    deployment.a_viewer_is_refused_all_that_acts();
    deployment.no_spelling_of_a_path_gets_around_it();
    deployment.serve_answers_its_own_callers();
    deployment.a_scraper_reads_only_metrics(&scraper);
    deployment.a_viewer_reads_the_pages(&job);
    wait_for(|| {
        let log = ops.kubectl("logs grafana", "").stdout;
        log.contains(&format!("/grafana-{}/d-solo/", deployment.profile.name)).then_some(()).ok_or(log)
    });
    traefik.carries_serve(&deployment.profile, &spec, CUSTOMER, VIEWER);
}

impl Deployment {
    fn status(&self, user: &str, method: &str, path: &str) -> u16 {
        gateway::request(user, &format!("{}{path}", self.path), &["--path-as-is", "-X", method]).status
    }

    fn a_runner_starts_a_job_and_serve(&self) -> String {
        let send = |method: &str, path: &str, body: serde_json::Value| {
            let options = ["-X", method, "--json", &body.to_string()];
            wait_for(|| gateway::request(RUNNER, &format!("{}{path}", self.path), &options).with_status(200))
        };
        let servicer = "ray.serve.generated.serve_pb2_grpc.add_UserDefinedServiceServicer_to_server";
        let config = json!({
            "http_options": {"host": "0.0.0.0"},
            "grpc_options": {"grpc_servicer_functions": [servicer]},
            "applications": [{"name": "model", "import_path": "model:app"}],
        });
        let job = send("POST", "/api/jobs/", json!({"entrypoint": "echo written-by-the-job"})).json().unwrap();
        send("PUT", "/api/serve/applications/", config);
        job["submission_id"].as_str().unwrap().into()
    }

    /// The routes come from the server's own log. The owner stands for a contributor, whom Kubeflow admits to all.
    fn a_viewer_is_refused_all_that_acts(&self) {
        let log = self.ray.head.pod.exec(&["cat", "/tmp/ray/session_latest/logs/dashboard.log"], "").ok().stdout;
        let route = regex::Regex::new(r"<ResourceRoute \[(\w+)\] <\w+Resource +(/[^ >]*)").unwrap();
        let routes: Vec<_> = route.captures_iter(&log).map(|found| found.extract::<2>().1).collect();
        assert!(log.contains(&format!("Registered {} routes", routes.len())), "{routes:?}");
        assert!(routes.contains(&["POST", "/api/jobs/"]) && routes.contains(&["GET", "/worker/traceback"]));
        let parameter = regex::Regex::new(r"\{\w+\}").unwrap();
        let mut wrong = Vec::new();
        for [method, path] in routes.into_iter().chain([["GET", "/api/v0/added_later"]]) {
            let closed = method != "GET" || path.ends_with("later") || CLOSED.iter().any(|part| path.contains(part));
            let path =
                parameter.replace_all(&path.replace("{media_type}", "file"), "x").replace("/static", "/static/x");
            for user in [VIEWER, &self.profile.owner()] {
                let answer =
                    gateway::request(user, &format!("{}{path}", self.path), &["-X", method, "--max-time", "5"]);
                if (answer.body == "RBAC: access denied") != closed {
                    wrong.push(format!("{user} {method} {path}: {}", answer.status));
                }
            }
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
        assert_eq!([CUSTOMER, "eve@example.com", ""].map(|user| self.status(user, "GET", "/")), [403; 3]);
    }

    fn no_spelling_of_a_path_gets_around_it(&self) {
        assert_eq!(self.status(RUNNER, "GET", "/api/gcs_healthz"), 200);
        for path in [
            "/api/gcs_healthz",
            "//api/gcs_healthz",
            "/api//gcs_healthz",
            "/api/%67cs_healthz",
            "/api/gcs_healthz?/static/x",
            "/api/gcs_healthz;/static/x",
            "/static/../api/gcs_healthz",
            "/static//../../api/gcs_healthz",
            "/static/%2e%2e/api/gcs_healthz",
            "/static/.%2E/api/gcs_healthz",
            "/static/%252e%252e/api/gcs_healthz",
            "/static/..%2fapi%2fgcs_healthz",
            "/static/..%5capi%5cgcs_healthz",
            "/static/..\\api\\gcs_healthz",
            "/static/..;/api/gcs_healthz",
        ] {
            for user in [VIEWER, &self.profile.owner()] {
                let status = self.status(user, "GET", path);
                assert!([400, 403, 404].contains(&status), "{user} {path}: {status}");
            }
        }
        for method in ["POST", "post", "PUT", "DELETE", "PATCH", "OPTIONS"] {
            assert!([400, 403].contains(&self.status(VIEWER, method, "/api/jobs/")), "{method}");
        }
    }

    fn serve_answers_its_own_callers(&self) {
        let (name, path) = (&self.profile.name, format!("/ray-serve/{}/demo", self.profile.name));
        let login = ["-XPOST", "-HCookie: oauth2_proxy_kubeflow=a"];
        let answer = wait_for(|| gateway::request(CUSTOMER, &format!("{path}/predict"), &login).json());
        assert_eq!(
            json!([answer["path"], answer["headers"]["authorization"], answer["headers"]["cookie"]]),
            json!(["/predict", null, null])
        );
        assert_eq!(gateway::request(CUSTOMER, &path, &login).json().unwrap()["path"], "/");
        for user in [VIEWER, RUNNER, &self.profile.owner()] {
            assert_eq!(gateway::request(user, &path, &[]).status, 403, "{user}");
        }

        let egress = json!([{"hosts": ["./*", format!("{name}/*")]}]);
        let sidecar = networking("Sidecar", "default", json!({"egress": egress}));
        self.guests.apply(&sidecar.to_string());
        let jobs = format!("http://demo-dashboard.{name}:8265/api/jobs/");
        let requests = [
            Request::new(&format!("http://demo-apps.{name}:8000/"), &[]),
            Request::new(&jobs, &[]),
            Request::new(&jobs, &["-XPOST", &gateway::claiming(RUNNER)]),
        ];
        for (account, expected) in [("shop", [200, 403, 403]), ("reader", [403, 200, 403])] {
            let (caller, granted) = (self.guests.caller(account), expected.iter().position(|it| *it == 200).unwrap());
            // Until its sidecar has the Sidecar above, it calls as plaintext and is refused everywhere.
            wait_for(|| caller.requests(&requests[granted..=granted]).remove(0).with_status(200));
            let answers = caller.requests(&requests);
            let statuses = answers.iter().map(|it| if it.is_denied() { 403 } else { it.status });
            assert_eq!(Vec::from_iter(statuses), expected, "{account}");
        }
    }

    fn a_scraper_reads_only_metrics(&self, scraper: &Pod) {
        let url = |port: u16| format!("http://{}:{port}/metrics", self.ray.head.pod.ip);
        for port in [8080, 44227] {
            let answer = wait_for(|| scraper.request(&url(port), &[]).with_status(200));
            assert!(answer.body.contains("# TYPE"), "{port}");
        }
        let answers = scraper.requests(&[8265, 8000, 52365].map(|port| Request::new(&url(port), &[])));
        // The agent's port is TCP to the sidecar, which refuses by closing the connection.
        assert!(answers[0].is_denied() && answers[1].is_denied() && answers[2].status == 0, "{answers:?}");
        // Istio takes every call from an ambient pod's own node for a probe of the kubelet, and checks none.
        let from_node = crate::harness::http::request(&url(8080), &[]).status;
        assert_eq!(from_node, if crate::harness::mode::is_ambient() { 200 } else { 403 });
    }

    fn a_viewer_reads_the_pages(&self, job: &str) {
        let nodes = gateway::request(VIEWER, &format!("{}/api/v0/nodes", self.path), &[]).json().unwrap();
        let node = nodes["data"]["result"]["result"][0]["node_id"].as_str().unwrap();
        let log = format!("logs/viewer?nodeId={node}&fileName=job-driver-{job}.log");
        for (page, words) in [
            ("overview", "d-solo"),
            ("jobs", "echo written-by-the-job"),
            ("cluster", "ALIVE"),
            ("actors", "ServeController"),
            (&log, "written-by-the-job"),
        ] {
            wait_for(|| {
                let picture = format!("viewer-{}", page.split('/').next().unwrap());
                let shown = browser::open(&gateway::logged_in(VIEWER, &format!("{}/#/{page}", self.path)), &picture);
                shown.contains(words).then_some(()).ok_or(format!("{picture} lacks {words}: {shown:.300}"))
            });
        }
    }
}
