//! Each login that raygate writes for Envoy Gateway, on the real one.

use serde_json::json;

use super::teams::Teams;
use crate::harness::issuer::Issuer;
use crate::harness::kubectl::{get, kubectl};
use crate::harness::{Namespace, Ray, envoy_gateway, http, wait_for, workloads};
use crate::kinds;
use crate::support::*;

/// With the namespace of Envoy Gateway, which goes when it is dropped.
fn start(namespaces: [Namespace; 2], workload: String) -> (Teams, Namespace) {
    let issuer = Issuer::start();
    let home = envoy_gateway::install(&issuer);
    let (gateways, domain) = (Namespace::plain("gateways"), format!("{}.example.com", home.name));
    let mut teams = Teams { issuer, namespaces, gateways, domain, platform: String::new(), workload };
    let gateway = teams.gateway("eg");
    teams.gateways.apply(&gateway.to_string());
    // As RG160 asks, for Ray Client.
    teams.gateways.apply(
        "{apiVersion: gateway.envoyproxy.io/v1alpha1, kind: ClientTrafficPolicy, metadata: {name: edge}, spec: {\
         targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}], headers: {withUnderscoresAction: Allow}}}",
    );
    let selector = json!({"gateway.envoyproxy.io/owning-gateway-name": "edge"});
    let spec = json!({"selector": selector, "ports": [{"name": "tls", "port": 443, "targetPort": 10443}]});
    home.apply(&json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "edge"}, "spec": spec}).to_string());
    for team in &teams.namespaces {
        team.kubectl("create secret generic ray-login --from-literal client-secret=secret", "").ok();
    }
    teams.platform = stream(&[get("gatewayclass/eg").unwrap(), gateway]);
    (teams, home)
}

/// The same with the proxies in the mesh, for their outbound calls alone.
pub fn start_in_mesh(namespaces: [Namespace; 2], workload: String) -> (Teams, Namespace) {
    let (mut teams, home) = start(namespaces, workload);
    home.apply("{apiVersion: networking.istio.io/v1, kind: Sidecar, metadata: {name: default}, spec: {egress: [{hosts: ['*/*']}]}}");
    let pod = if crate::harness::mode::is_ambient() {
        json!({"labels": {"istio.io/dataplane-mode": "ambient"}, "annotations": {"ambient.istio.io/bypass-inbound-capture": "true"}})
    } else {
        json!({"labels": {"sidecar.istio.io/inject": "true"}, "annotations": {"traffic.sidecar.istio.io/includeInboundPorts": ""}})
    };
    let patch = json!({"spec": {"provider": {"kubernetes": {"envoyDeployment": {"pod": pod}}}}});
    kubectl(&format!("patch --namespace {} envoyproxy/test --type merge --patch {patch}", home.name), "").ok();
    teams.platform = joined(&[&teams.platform, &stream(&[home.get("envoyproxy/test").unwrap()])]);
    (teams, home)
}

fn oidc(teams: &Teams) -> String {
    format!("auth: {{mode: oidc, clientID: ray, clientSecret: ray-login, {}}}", teams.of_issuer())
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn without_a_mesh_each_login_admits_the_team_alone() {
    let (teams, _home) = start(["team-a", "team-b"].map(Namespace::plain), workloads::cluster_without_token());
    let rendered = teams.deploy("platform: none", &format!("{}, {}", teams.hosts(), oidc(&teams)));
    let clusters = teams.namespaces.each_ref().map(|team| Ray::ready(team, "demo", 1));
    for team in [0, 1] {
        teams.judge_tokens(team, &teams.addresses(team)[0], &rendered[team]);
    }
    let [dashboard, serve, client] = teams.addresses(0);
    teams.judge_browsers(0, &clusters[0], &dashboard, "envoy-oidc");
    let (folder, login) = (tempfile::tempdir().unwrap(), teams.issuer.login(&teams.member(0), &serve));
    let jar = folder.path().join("cookies").display().to_string();
    http::request(&login, &["--insecure", "--location", "--cookie-jar", &jar]);
    teams.carry_traffic(&clusters[0], &dashboard, &serve, &client, &["--insecure", "--cookie", &jar]);

    // The NetworkPolicy admits this Gateway's proxies, and no other pod.
    let direct = format!("http://{}:8265/api/jobs/", clusters[0].head.pod.ip);
    assert_eq!(teams.namespaces[1].caller_without_sidecar().request(&direct, &["--connect-timeout", "3"]).status, 0);

    let host = |name: &str| format!("host: '{name}-{{namespace}}.{}'", teams.domain);
    let url = |name: &str| format!("https://{name}-{}.{}", teams.namespaces[0].name, teams.domain);
    let rendered = teams.deploy(
        "platform: none",
        &format!("{}, auth: {{mode: jwt, audiences: [ray], {}}}", host("jwt"), teams.of_issuer()),
    );
    teams.judge_tokens(0, &url("jwt"), &rendered[0]);

    let proxy = teams.start_oauth2_proxy();
    let rendered = teams.deploy(
        "platform: none",
        &format!("{}, auth: {{url: 'http://{proxy}:4180', audiences: [ray], {}}}", host("both"), teams.of_issuer()),
    );
    teams.judge_tokens(0, &url("both"), &rendered[0]);
    teams.judge_browsers(0, &clusters[0], &url("both"), "envoy-forward");

    let ask = format!("auth: {{url: 'http://{proxy}:4180/check'}}");
    teams.deploy("platform: none", &format!("{}, {ask}", host("ask")));
    let [own, other] = [0, 1].map(|team| teams.issuer.token(&teams.member(team)));
    let jobs = format!("{}/api/jobs/", url("ask"));
    wait_for(|| http::request(&jobs, &["--insecure", "--oauth2-bearer", &own]).with_status(200));
    assert_eq!([Some(&*other), None].map(|token| teams.status(&jobs, token, &[])), [200, 302]);
    let jobs = format!("{}/api/jobs/", url("both"));
    teams.deploy(
        "platform: none",
        &format!("{}, auth: {{mode: jwt, audiences: [ray], {}}}", host("both"), teams.of_issuer()),
    );
    wait_for(|| http::request(&jobs, &["--insecure", "--oauth2-bearer", &own]).with_status(200));

    // What the Gateway's own policy asks still holds beside the route's.
    teams.gateways.kubectl("create secret generic keys --from-literal one=key", "").ok();
    teams.gateways.apply(
        "{apiVersion: gateway.envoyproxy.io/v1alpha1, kind: SecurityPolicy, metadata: {name: keys}, spec: {\
         targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}], \
         apiKeyAuth: {credentialRefs: [{name: keys}], extractFrom: [{headers: [x-key]}]}}}",
    );
    wait_for(|| http::request(&jobs, &["--insecure", "--oauth2-bearer", &own]).with_status(401));
    assert_eq!([&own, &other].map(|token| teams.status(&jobs, Some(token), &["-Hx-key: key"])), [200, 403]);
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn proxies_with_a_sidecar_are_admitted_to_a_profile_by_their_account() {
    let (teams, _home) = start_in_mesh(["team-a", "team-b"].map(Namespace::profile), kinds::head());
    let route = format!("{}, {}, source: {{trusted: true}}", teams.hosts(), oidc(&teams));
    let rendered = teams.deploy("access: {isolation: strict}", &route);
    let clusters = teams.namespaces.each_ref().map(|team| Ray::ready(team, "demo", 0));
    for team in [0, 1] {
        teams.judge_tokens(team, &teams.addresses(team)[0], &rendered[team]);
    }
    teams.judge_browsers(1, &clusters[1], &teams.addresses(1)[0], "envoy-in-mesh");
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn what_raygate_calls_closed_is_closed() {
    super::closed::at_envoy_gateway();
}
