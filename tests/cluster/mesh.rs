//! A Ray cluster works behind its sidecars, and its owner uses it through Kubeflow's gateway.

use crate::harness::{Namespace, Ray, dashboard, gateway, workloads};

#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn ray_runs_under_strict_isolation_and_only_the_owner_passes_the_gateway() {
    let profile = Namespace::profile("mesh");
    profile.deploy(&workloads::cluster(), "access: {isolation: strict}");
    let ray = Ray::ready(&profile, "demo", 1);

    // Kubeflow's login passes the user's token on, and Ray refuses any request that has one.
    let owner = [&*gateway::as_user(&profile.owner()), gateway::ANY_HOST[0], gateway::ANY_HOST[1]];
    let url = format!("{}/ray/{}/demo", gateway::URL, profile.name);
    // The Ingress cannot remove that header, so on its host the EnvoyFilter must.
    for url in [&url, &format!("{url}/"), &format!("http://demo.{}.ray.localhost/", profile.name)] {
        dashboard::loads(&ray, url, &owner);
        for user in ["team-b@example.com", "nobody@example.com"] {
            let answer = gateway::request(user, url, &["--location"]);
            assert_eq!((answer.status, &*answer.body), (403, "RBAC: access denied"), "{url} {user}");
        }
    }
    let headers = gateway::headers(&profile.owner());
    dashboard::takes_a_job(&ray, &url, &["--headers", &headers]);
    ray.asks_each_agent(&url, &owner);
}
