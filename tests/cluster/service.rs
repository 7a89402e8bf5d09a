//! A RayService: what its application sees of a login, who else may call it, and its upgrade.

use serde_json::{Value, json};

use crate::harness::{Namespace, gateway, mode, wait_for};
use crate::kinds::{self, HOSTS};
use crate::support::*;

const LOGIN: [&str; 3] = [
    "-HAuthorization: Bearer from-the-login",
    "-HCookie: oauth2_proxy_kubeflow=a; theme=dark;oauth2_proxy_kubeflow_0=b; note=oauth2_proxy_kubeflow=c",
    "-HCookie: my_oauth2_proxy_kubeflow=d; oauth2_proxy_kubeflow_12=e",
];
const OTHER_COOKIES: &str = "theme=dark; note=oauth2_proxy_kubeflow=c; my_oauth2_proxy_kubeflow=d";

fn login_in(answer: Value) -> Value {
    json!([answer["headers"]["authorization"], answer["headers"]["cookie"]])
}

#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn a_service_sees_no_login_admits_a_granted_profile_and_is_upgraded() {
    let (profile, other) = (Namespace::profile("serve"), Namespace::profile("guest"));
    let base = |version| kinds::service(version).join("---\n");
    let access = format!("principals: [cluster.local/ns/{}/sa/default-editor]", other.name);
    let spec =
        |auth| format!("namespace: {}, access: {{{access}}}, ingress: {{{HOSTS}, auth: {{{auth}}}}}", profile.name);
    profile.deploy(&base("first"), &spec(""));
    let guest = other.caller("default-editor");
    kinds::serves(&profile, "first");

    let as_owner = |options: &[&str]| gateway::request(&profile.owner(), &kinds::serve_url(&profile), options).json();
    // A waypoint cannot remove a single cookie.
    let other_cookies = (!mode::is_ambient()).then_some(OTHER_COOKIES);
    assert_eq!(login_in(as_owner(&LOGIN[1..]).unwrap()), json!([null, other_cookies]));
    assert_eq!(login_in(as_owner(&["-HCookie: oauth2_proxy_kubeflow=a"]).unwrap()), json!([null, null]));

    // Kubeflow opens these paths to every logged-in user, and the application would answer them.
    for path in ["healthz", "metrics", "wait-for-drain"] {
        let answer = gateway::request(&other.owner(), &(kinds::serve_url(&profile) + path), &["-XPOST"]);
        assert_eq!(answer.status, 403, "{path}");
    }

    // Behind sidecars the grant works once the Sidecar of `setup` is applied. What such a caller sends is no Kubeflow login.
    let serve = format!("http://summarizer-serve-svc.{}:8000/", profile.name);
    if !mode::is_ambient() {
        assert_eq!(wait_for(|| guest.request(&serve, &[]).arrived()).status, 403);
        let setup =
            run(raygate().arg("setup"), joined(&[&base("first"), &crate::support::access("a", &spec(""))])).ok();
        other.apply(&setup.get("Sidecar", "default").to_string());
    }
    let answer = wait_for(|| guest.request(&serve, &LOGIN[..1]).json());
    assert_eq!(answer["headers"]["authorization"], "Bearer from-the-login");
    guest.request(&format!("{serve}healthz"), &[]).json().unwrap();
    wait_for(|| guest.request(&format!("http://summarizer-head-svc.{}:8265/api/version", profile.name), &[]).json());

    profile.deploy(&base("second"), &spec("keepAuthorization: true"));
    kinds::serves(&profile, "second");
    assert_eq!(
        login_in(as_owner(&LOGIN[1..]).unwrap()),
        json!([format!("Bearer {}", gateway::token(&profile.owner())), other_cookies])
    );
    kinds::opens_to_its_owner(&profile, "summarizer");
}
