//! One base in two profiles, reached through the generated routes on a real Traefik.

use serde_json::json;

use crate::harness::certificates::Authority;
use crate::harness::login::{self, Login};
use crate::harness::traefik::Traefik;
use crate::harness::{Namespace, Ray, dashboard, http, manifests, ray, wait_for, workloads};
use crate::support::*;

/// Profiles that run one base, and a Traefik outside the mesh before them.
struct Site {
    base: String,
    profiles: Vec<Namespace>,
    clusters: Vec<Ray>,
    traefik: Traefik,
    authority: Authority,
}

impl Site {
    fn start(base: String, prefixes: &[&str]) -> Self {
        let profiles: Vec<_> = prefixes.iter().map(|prefix| Namespace::profile(prefix)).collect();
        for profile in &profiles {
            profile.deploy(&base, "");
        }
        let traefik = Traefik::start(&profiles.iter().collect::<Vec<_>>());
        let clusters = profiles.iter().map(|profile| Ray::ready(profile, "demo", 1)).collect();
        Self { base, profiles, clusters, traefik, authority: Authority::new() }
    }

    /// Replaces the routes. Each call must use new hosts, or the old routes could answer for the new.
    fn route(&self, spec: &str, hosts: &[&str]) {
        let secret = stream(&[self.authority.for_hosts(hosts).secret("ray-tls")]);
        for profile in &self.profiles {
            let out = manifests::build(&self.base, &[&profile.name], &format!("failOn: warning, {spec}"));
            profile.kubectl("delete ingresses,httproutes,middlewares --all", "").ok();
            profile.apply(&joined(&[&secret, &out.stdout]));
        }
    }

    /// For each profile, its cluster's host below `domain`.
    fn own_hosts(&self, domain: &str) -> Vec<String> {
        self.profiles.iter().map(|profile| format!("demo.{}.{domain}", profile.name)).collect()
    }
}

/// Each profile has a host of its own and a path on a shared one, all under one certificate and behind the login.
fn behind_a_login(site: &Site, controller: &str, login: &Login) {
    let shared = format!("{controller}.{}", site.traefik.domain());
    let own = site.own_hosts(&shared);
    let spec = format!(
        "ingress: {{controller: {controller}, {1}, tls: [{{secretName: ray-tls}}], \
         auth: {{url: '{0}/auth?allowed_groups={{namespace}}', signIn: '{0}/sign_in'}}, \
         hosts: [{{host: '{{name}}.{{namespace}}.{shared}', paths: [{{path: /}}]}}, {{host: {shared}, paths: [{{path: '/{{namespace}}/{{name}}'}}]}}]}}",
        login.url,
        site.traefik.source()
    );
    site.route(&spec, &[&shared, &own[0], &own[1]]);

    let root = site.authority.root();
    let logged_in = ["--cacert", &root, "--cookie", &login.cookie];
    for (cluster, own) in site.clusters.iter().zip(&own) {
        let prefix = format!("https://{shared}/{}/demo", cluster.namespace);
        for url in [&format!("https://{own}"), &prefix, &format!("{prefix}/")] {
            dashboard::loads(cluster, url, &logged_in);
        }
        for base in [&format!("https://{own}"), &prefix] {
            for (path, cookie) in [("/", "none="), ("/api/jobs/", "none="), ("/api/jobs/", "_oauth2_proxy=wrong")] {
                let answer = http::request(&format!("{base}{path}"), &["--cacert", &root, "--cookie", cookie]);
                assert!(
                    answer.status == 302 && answer.location.starts_with(&format!("{}/sign_in", login.url)),
                    "{answer:?}"
                );
            }
        }
    }

    let first = &site.clusters[0];
    let prefix = format!("https://{shared}/{}/demo", first.namespace);
    dashboard::renders(first, &login.page(&format!("{prefix}#/cluster")), &format!("{controller}-prefix"));
    dashboard::renders(
        &site.clusters[1],
        &login.page(&format!("https://{}/#/cluster", own[1])),
        &format!("{controller}-root"),
    );
    let cookie = json!({"Cookie": login.cookie}).to_string();
    dashboard::takes_a_job(first, &prefix, &["--verify", &root, "--headers", &cookie]);
    if controller == "traefik" {
        // A login in `Authorization`, which Ray would refuse. Under nginx only a sidecar removes it.
        dashboard::loads(
            first,
            &prefix,
            &["--cacert", &root, "--user", &format!("{}:{}", login::USER, login::PASSWORD)],
        );
    }
}

fn through_a_gateway(site: &Site) {
    let spec = |place: &str| {
        let (source, parent) = (site.traefik.source(), site.traefik.parent());
        format!(
            "ingress: {{enabled: false, auth: {{mode: none}}, {source}}}, httpRoute: {{parentRefs: [{parent}], {place}}}"
        )
    };
    let shared = format!("gateway.{}", site.traefik.domain());
    let own = site.own_hosts(&shared);
    site.route(&spec(&format!("host: '{{name}}.{{namespace}}.{shared}'")), &[&own[0], &own[1]]);
    for (cluster, own) in site.clusters.iter().zip(&own) {
        dashboard::loads(cluster, &format!("http://{own}"), &[]);
    }
    dashboard::renders(&site.clusters[1], &format!("http://{}/#/cluster", own[1]), "gateway-root");

    site.route(&spec(&format!("host: {shared}, path: '/{{namespace}}/{{name}}'")), &[&shared]);
    let prefix = |cluster: &Ray| format!("http://{shared}/{}/demo", cluster.namespace);
    for cluster in &site.clusters {
        for slash in ["", "/"] {
            dashboard::loads(cluster, &(prefix(cluster) + slash), &[]);
        }
    }
    let first = &site.clusters[0];
    dashboard::renders(first, &format!("{}#/cluster", prefix(first)), "gateway-prefix");
    dashboard::takes_a_job(first, &prefix(first), &[]);
}

#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn each_profiles_dashboard_works_through_each_kind_of_route() {
    let site = Site::start(workloads::cluster(), &["routes-a", "routes-b"]);
    let [a, b] = [0, 1].map(|index| &*site.profiles[index].name);
    through_a_gateway(&site);
    let login = Login::start(&site.traefik, &[a, b]);
    for controller in ["nginx", "traefik"] {
        behind_a_login(&site, controller, &login);
    }

    // `allowed_groups={namespace}` keeps one profile's user out of the other.
    let login = Login::start(&site.traefik, &[b]);
    let options = ["--cacert", &site.authority.root(), "--cookie", &login.cookie];
    let shared = format!("https://traefik.{}", site.traefik.domain());
    dashboard::loads(&site.clusters[1], &format!("{shared}/{b}/demo"), &options);
    assert_eq!(http::request(&format!("{shared}/{a}/demo/api/jobs/"), &options).status, 403);
}

mod experiments {
    use super::*;

    #[test]
    #[ignore = "needs the test cluster: run .ci/experiments"]
    fn rays_own_token_guards_the_dashboard_and_ray_client() {
        let site = Site::start(workloads::cluster_with_token(), &["token"]);
        let (cluster, root, source) = (&site.clusters[0], site.authority.root(), site.traefik.source());
        for controller in ["traefik", "nginx"] {
            let [web, client] = ["web", "client"].map(|name| format!("{name}.{controller}.{}", site.traefik.domain()));
            let spec = format!(
                "ingress: {{controller: {controller}, {source}, tls: [{{secretName: ray-tls}}], \
             hosts: [{{host: {web}, paths: [{{path: /ray}}]}}, {{host: {client}, paths: [{{endpoint: client}}]}}]}}, \
             kubeflowGateway: {{enabled: false}}"
            );
            site.route(&spec, &[&web, &client]);
            dashboard::loads(
                cluster,
                &format!("https://{web}/ray"),
                &["--cacert", &root, "--oauth2-bearer", workloads::TOKEN],
            );
            let jobs = format!("https://{web}/ray/api/jobs/");
            assert_eq!(http::request(&jobs, &["--cacert", &root]).status, 401);
            assert_eq!(http::request(&jobs, &["--cacert", &root, "--oauth2-bearer", "wrong"]).status, 403);

            let folder = tempfile::tempdir().unwrap();
            let empty_message = format!("@{}", write(folder.path(), "message", "\0\0\0\0\0").display());
            let options = [http::GRPC, &["--cacert", &root, "--data-binary", &empty_message]].concat();
            wait_for(|| {
                let answer = http::request(&format!("https://{client}/ray.rpc.RayletDriver/ClusterInfo"), &options);
                answer
                    .body
                    .contains("grpc-status: 16")
                    .then_some(())
                    .ok_or(format!("not refused as unauthenticated: {answer:?}"))
            });
            let mut python = ray::client("python");
            python.arg(repository("tests/cluster/jobs/client.py")).args([&client, &root]);
            python.env("RAY_AUTH_MODE", "token").env("RAY_AUTH_TOKEN", workloads::TOKEN);
            assert_eq!(ray::result(&run(&mut python, "")), cluster.worker().address);
        }
    }
}
