//! A controller in the mesh, quiet websockets, and Ray's token.

use serde_json::json;

use crate::harness::traefik::Traefik;
use crate::harness::{Namespace, Pod, Ray, dashboard, gateway, http, wait_for, workloads};
use crate::kinds;
use crate::support::*;

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn traefik_with_a_sidecar_and_kubeflows_gateway_keep_a_quiet_websocket() {
    let (profile, edge) = (Namespace::profile("quiet"), Namespace::plain("edge"));
    crate::harness::kubectl::kubectl(&format!("label namespace {} istio-injection=enabled", edge.name), "").ok();
    edge.apply(
        "{apiVersion: networking.istio.io/v1, kind: Sidecar, metadata: {name: default}, spec: {egress: [{hosts: ['*/*']}]}}",
    );
    // Kubeflow denies all that no policy admits, and the world may call a controller.
    edge.apply(
        "{apiVersion: security.istio.io/v1, kind: AuthorizationPolicy, metadata: {name: all}, spec: {rules: [{}]}}",
    );
    let traefik = Traefik::start_in(edge, &[&profile]);
    let host = format!("ray.{}", traefik.domain());
    let source = format!("source: {{serviceAccount: {}/traefik, trusted: true}}", traefik.namespace.name);
    let ingress = format!("controller: traefik, host: {host}, path: /ray, auth: {{mode: none}}, {source}");
    profile.deploy(&kinds::head(), &format!("access: {{isolation: strict}}, ingress: {{{ingress}}}"));
    let ray = Ray::ready(&profile, "demo", 0);
    let through_traefik = format!("http://{host}/ray");
    dashboard::loads(&ray, &through_traefik, &[]);
    kinds::opens_to_its_owner(&profile, "demo");

    let headers = gateway::headers(&profile.owner());
    std::thread::scope(|scope| {
        for url in [through_traefik, format!("{}/ray/{}/demo", gateway::URL, profile.name)] {
            let (ray, headers) = (&ray, &headers);
            scope.spawn(move || assert_eq!(ray.submit(&url, &["--headers", headers], "quiet.py", &[]), "heard"));
        }
    });
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn rays_token_from_auth_options_serves_a_job_and_a_browser() {
    let profile = Namespace::profile("token");
    let traefik = Traefik::start(&[&profile]);
    let changes = [
        ("/spec/entrypoint", "echo done"),
        ("/spec/shutdownAfterJobFinishes", "false"),
        ("/spec/rayClusterSpec/authOptions", "{mode: token}"),
    ];
    let job = with(&workloads::runnable_with(JOB, &json!([])), &changes);
    let host = format!("ray.{}", traefik.domain());
    let paths = "[{path: /ray}, {path: /start, serviceName: start, servicePort: 80}]";
    let ingress = format!("controller: traefik, {}, hosts: [{{host: {host}, paths: {paths}}}]", traefik.source());
    profile.deploy(&job, &format!("kuberayVersion: '1.7', ingress: {{{ingress}}}"));
    kinds::completes(&profile, "train");
    let cluster = profile.get("rayjob.ray.io/train").unwrap()["status"]["rayClusterName"].take();
    let ray = Ray::ready(&profile, cluster.as_str().unwrap(), 0);
    let token = ray.head.pod.exec(&["printenv", "RAY_AUTH_TOKEN"], "").ok().stdout.trim().to_owned();

    // On Kubeflow's gateway a script gets in, and the request of the dashboard's login form does not.
    let as_owner = |path: &str, options: &[&str]| {
        gateway::request(&profile.owner(), &format!("/ray/{}/train/{path}", profile.name), options).status
    };
    assert_eq!(as_owner("api/jobs/", &[]), 401);
    let own_header = format!("-HX-Ray-Authorization: Bearer {token}");
    assert_eq!(as_owner("api/jobs/", &[&own_header]), 200);
    assert_eq!(as_owner("api/jobs/", &["--cookie", &format!("ray-authentication-token={token}")]), 200);
    let form = format!("{}/ray/{}/train/api/authenticate", gateway::URL, profile.name);
    assert_eq!(crate::harness::http::request(&form, &["-XPOST", "--oauth2-bearer", &token]).status, 401);

    // Through Traefik, a page sends what that form sends, and Chromium keeps the cookie.
    let page = format!(
        "<script>r = new XMLHttpRequest(); r.open('POST', '/ray/api/authenticate', false); \
         r.setRequestHeader('Authorization', 'Bearer {token}'); r.send(); location = '/ray/#/cluster'</script>"
    );
    let mut pod = Pod::idle("start", "default", false);
    let serve =
        "cd /tmp && echo \"$0\" >start.html && mkdir start && mv start.html start && exec python -m http.server";
    pod["spec"]["containers"][0]["command"] = json!(["sh", "-c", serve, page]);
    let service = "{apiVersion: v1, kind: Service, metadata: {name: start}, \
                   spec: {selector: {app: start}, ports: [{port: 80, targetPort: 8000}]}}";
    profile.apply(&stream(&[pod, yaml(service)]));
    let start = format!("http://{host}/start/start.html");
    wait_for(|| http::request(&start, &[]).with_status(200));
    assert_eq!(http::request(&format!("http://{host}/ray/api/jobs/"), &[]).status, 401);
    dashboard::renders(&ray, &start, "token");
}
