//! Wherever raygate calls a route closed, a request with no login does not reach Ray through the real gateway.

use serde_json::json;

use crate::harness::issuer::Issuer;
use crate::harness::process::command;
use crate::harness::traefik::Traefik;
use crate::harness::{Namespace, Ray, envoy_gateway, http, wait_for, workloads};
use crate::support::audit::verdict;
use crate::support::logins::{self, Case};
use crate::support::*;

/// A head that asks for no token, and the cases' password under the `key` that the gateway reads.
fn start(key: &str) -> (Namespace, String) {
    let team = Namespace::plain("team");
    let workload = with(&workloads::cluster_without_token(), &[("/spec/workerGroupSpecs", "[]")]);
    let spec = json!({"selector": {"ray.io/cluster": "demo"}, "ports": [{"name": "http", "port": 8265}]});
    let service = json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "dashboard"}, "spec": spec});
    let workload = joined(&[&workload, &stream(&[service])]);
    team.apply(&workload);
    let entry = "ana:{SHA}W6ph5Mm5Pz8GgiULbPgzG37mj9g=";
    let data = json!({key: entry});
    team.apply(
        &json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "users"}, "stringData": data}).to_string(),
    );
    Ray::ready(&team, "demo", 0);
    (team, workload)
}

/// Gives the gateway's pods the Service to which the cluster's DNS leads the hosts of the cases.
fn publish(namespace: &Namespace, label: &str, port: u16) {
    let spec = json!({"selector": {label: "edge"}, "ports": [{"name": "web", "port": 80, "targetPort": port}]});
    namespace
        .apply(&json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "edge"}, "spec": spec}).to_string());
}

/// `platform` holds the Gateway. The case at `open` has no login, and shows when the gateway has read all of them.
fn judge(team: &Namespace, platform: &str, mut cases: Vec<Case>, open: usize) {
    // KubeRay's own Service says that its ports are TCP, and not every gateway sends HTTP to such a port.
    for case in &mut cases {
        case.objects = case.objects.replace("demo-head-svc, port: 8265", "dashboard, port: 8265");
    }
    let reaches = |Case { host, path, .. }: &Case| {
        let spellings = [host.clone(), format!("{host}:1"), host.to_uppercase()];
        let url = format!("http://{host}{path}/api/version");
        spellings
            .iter()
            .any(|it| http::request(&url, &[&format!("-HHost: {it}"), "--max-time", "5"]).body.contains("ray_version"))
    };
    let others = cases.iter().enumerate().filter(|(index, _)| *index != open).map(|(_, it)| &*it.objects);
    run(&mut command("kubectl apply -f -"), others.chain([&*cases[open].objects]).collect::<String>()).ok();
    wait_for(|| reaches(&cases[open]).then_some(()).ok_or("the open route does not answer yet".into()));

    let mut counts = std::collections::BTreeMap::<_, usize>::new();
    for case in &cases {
        let flags = format!("--from anonymous --to demo --port 8265 --platform none -n {}", team.name);
        let (answer, reached) = (verdict(&format!("{}{platform}", case.objects), &flags), reaches(case));
        assert!(answer != "no" || !reached, "this is open: {}", case.objects);
        if answer != "no" && !reached {
            println!("{} is closed, where raygate says {answer}", case.host);
        }
        *counts.entry((answer, reached)).or_default() += 1;
    }
    println!("raygate's answer, and whether Ray was reached: {counts:?}");
    assert!(counts[&("no".into(), false)] >= 5 && counts[&("yes".into(), true)] >= 5);
}

#[test]
#[ignore = "needs the test cluster: run .ci/experiments"]
fn at_istios_gateway_and_at_traefik() {
    let ((team, workload), edge) = (start("users"), Namespace::plain("gateways"));
    let gateway = logins::gateway("istio", &edge.name);
    edge.apply(
        &gateway.replace("name: edge,", "name: edge, annotations: {networking.istio.io/service-type: ClusterIP},"),
    );
    // The cluster's mesh-wide policy would refuse every request.
    edge.apply(
        "{apiVersion: security.istio.io/v1, kind: AuthorizationPolicy, metadata: {name: all}, spec: {rules: [{}], \
         targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]}}",
    );
    publish(&edge, "gateway.networking.k8s.io/gateway-name", 80);
    judge(&team, &(gateway + &workload), logins::istio(&team.name, &edge.name), 0);

    let traefik = Traefik::start(&[&team]);
    let edge = &traefik.namespace.name;
    judge(&team, &(logins::gateway("traefik", edge) + &workload), logins::traefik(&team.name, edge), 1);
}

pub fn at_envoy_gateway() {
    let ((team, workload), issuer) = (start(".htpasswd"), Issuer::start());
    let home = envoy_gateway::install(&issuer);
    let gateway = logins::gateway("eg", &home.name);
    home.apply(&stream(&documents(&gateway)[1..2]));
    publish(&home, "gateway.envoyproxy.io/owning-gateway-name", 10080);
    judge(&team, &(gateway + &workload), logins::envoy_gateway(&team.name, &home.name), 0);
}
