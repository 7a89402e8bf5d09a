//! Each login that raygate writes for a Gateway of Istio's, on one that istiod deploys.

use serde_json::json;

use super::teams::Teams;
use crate::harness::issuer::Issuer;
use crate::harness::kubectl::{get, kubectl};
use crate::harness::{Namespace, Ray, http, wait_for, workloads};
use crate::support::*;

/// Makes the oauth2-proxy at `service` the mesh's extension provider `teams`, beside Kubeflow's.
fn register(service: &str) {
    let settings = get("configmap/istio --namespace istio-system").unwrap();
    let mut mesh = yaml(settings["data"]["mesh"].as_str().unwrap());
    let provider = json!({
        "service": service, "port": 4180,
        "includeRequestHeadersInCheck": ["authorization", "cookie"],
        "headersToUpstreamOnAllow": ["authorization"],
        "headersToDownstreamOnDeny": ["content-type", "set-cookie"],
    });
    mesh["extensionProviders"] =
        json!([mesh["extensionProviders"][0], {"name": "teams", "envoyExtAuthzHttp": provider}]);
    let patch = json!({"data": {"mesh": mesh.to_string()}});
    kubectl("patch configmap/istio --namespace istio-system --type merge --patch-file /dev/stdin", &patch.to_string())
        .ok();
}

/// Has istiod deploy the Gateway of `teams`.
pub fn start(teams: &mut Teams) {
    teams.domain = format!("{}.example.com", teams.gateways.name);
    let mut gateway = teams.gateway("istio");
    gateway["metadata"]["annotations"] = json!({"networking.istio.io/service-type": "ClusterIP"});
    let spec = json!({"selector": {"gateway.networking.k8s.io/gateway-name": "edge"}, "ports": [{"name": "https", "port": 443}]});
    let service = json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "edge"}, "spec": spec});
    teams.platform = stream(std::slice::from_ref(&gateway));
    teams.gateways.apply(&stream(&[gateway, service]));
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn each_login_admits_the_team_alone() {
    let (gateways, namespaces) = (Namespace::plain("gateways"), ["team-a", "team-b"].map(Namespace::profile));
    let (domain, workload) = (String::new(), workloads::cluster());
    let mut teams = Teams { issuer: Issuer::start(), namespaces, gateways, domain, platform: String::new(), workload };
    start(&mut teams);

    let jwt = format!("source: {{trusted: true}}, auth: {{mode: jwt, audiences: [ray], {}}}", teams.of_issuer());
    let rendered = teams.deploy("access: {isolation: strict}", &format!("{}, {jwt}", teams.hosts()));
    let clusters = teams.namespaces.each_ref().map(|team| Ray::ready(team, "demo", 1));
    for team in [0, 1] {
        teams.judge_tokens(team, &teams.addresses(team)[0], &rendered[team]);
    }
    let ([dashboard, serve, client], token) = (teams.addresses(0), teams.issuer.token(&teams.member(0)));
    teams.carry_traffic(&clusters[0], &dashboard, &serve, &client, &["--insecure", "--oauth2-bearer", &token]);

    // With the administrator's ALLOW for the whole Gateway, the DENY alone decides, and other hosts stay open.
    teams.gateways.apply(
        "{apiVersion: security.istio.io/v1, kind: AuthorizationPolicy, metadata: {name: all}, spec: {rules: [{}], \
         targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]}}",
    );
    wait_for(|| http::request(&format!("https://other.{}/", teams.domain), &["--insecure"]).with_status(404));
    teams.judge_tokens(0, &dashboard, &rendered[0]);

    register(&teams.start_oauth2_proxy());
    let auth = format!("auth: {{provider: teams, audiences: [ray], {}}}", teams.of_issuer());
    let route = format!("host: '{{namespace}}.{}', source: {{trusted: true}}, {auth}", teams.domain);
    let rendered = teams.deploy("access: {isolation: strict}", &route);
    let url = format!("https://{}.{}", teams.namespaces[0].name, teams.domain);
    wait_for(|| http::request(&url, &["--insecure"]).with_status(302));
    teams.judge_tokens(0, &url, &rendered[0]);
    teams.judge_browsers(0, &clusters[0], &url, "istio-forward");
}
