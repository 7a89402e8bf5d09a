//! Kubeflow's login: what a user meets at the gateway, and what gets nobody past it.

use serde_json::json;

use crate::harness::kubectl::{get, kubectl};
use crate::harness::{Namespace, Ray, browser, gateway, http, wait_for};
use crate::support::*;

#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn the_gateway_has_the_policies_of_a_real_installation() {
    let real = documents(&read(test_data("kubeflow/installation.yaml")));
    let is_login = |it: &&serde_json::Value| {
        it["apiVersion"].as_str().unwrap().starts_with("security.istio.io/")
            && it["spec"]["selector"]["matchLabels"] == json!({"app": "istio-ingressgateway"})
    };
    assert_eq!(real.iter().filter(is_login).count(), 3);
    for policy in real.iter().filter(is_login) {
        let [kind, name] = [&policy["kind"], &policy["metadata"]["name"]].map(|it| it.as_str().unwrap());
        let mut own = get(&format!("{kind}/{name} --namespace istio-system")).unwrap()["spec"].take();
        if let Some(rule) = own.pointer_mut("/jwtRules/0").and_then(|it| it.as_object_mut()) {
            rule.remove("jwksUri");
            rule["issuer"] = policy["spec"]["jwtRules"][0]["issuer"].clone();
        }
        assert_eq!(own, policy["spec"], "{name}");
    }
}

/// `ray` is the cluster `demo` of `own`, which its owner reaches.
pub fn admits_nobody_else(own: &Namespace, other: &Namespace, ray: &Ray) {
    let path = format!("/ray/{}/demo/", own.name);
    let (page, api) = (format!("{}{path}", gateway::URL), format!("{}{path}api/jobs/", gateway::URL));
    let nobody = browser::open(&page, "login-nobody");
    assert!(nobody.contains("Sign in") && !nobody.contains(&ray.head.address), "{nobody:.500}");
    let stranger = browser::open(&gateway::logged_in(&other.owner(), &path), "login-stranger");
    assert!(stranger.contains("RBAC: access denied"), "{stranger:.500}");

    let forged = gateway::claiming(&own.owner());
    let status = |options: &[&str]| http::request(&api, &[options, &[&forged]].concat()).status;
    assert_eq!(status(&[]), 401);
    assert_eq!(status(&["-HAuthorization: anything"]), 403);
    assert_eq!(status(&[&gateway::as_user(&other.owner())]), 403);
    for open in ["dex", "oauth2"] {
        let url = format!("{}/{open}/..{path}api/jobs/", gateway::URL);
        assert_ne!(http::request(&url, &[&forged, "--path-as-is"]).status, 200, "{open}");
    }

    // Two of Kubeflow's overlays take any account's token for a login.
    let keys = kubectl("get --raw /openid/v1/jwks", "").ok().stdout;
    let issuer = yaml(&kubectl("get --raw /.well-known/openid-configuration", "").ok().stdout)["issuer"].take();
    let rule = json!({
        "issuer": issuer, "jwks": keys, "forwardOriginalToken": true,
        "outputClaimToHeaders": [{"claim": "sub", "header": "kubeflow-userid"}],
    });
    let uid = get(&format!("namespace/{}", own.name)).unwrap()["metadata"]["uid"].take();
    let owner = json!({"apiVersion": "v1", "kind": "Namespace", "name": own.name, "uid": uid});
    let accounts = json!({
        "apiVersion": "security.istio.io/v1", "kind": "RequestAuthentication",
        "metadata": {"name": own.name, "namespace": "istio-system", "ownerReferences": [owner]},
        "spec": {"selector": {"matchLabels": {"app": "istio-ingressgateway"}}, "jwtRules": [rule]},
    });
    kubectl("apply -f -", &accounts.to_string()).ok();
    let token = other.kubectl("create token default-editor", "").ok().stdout;
    let bearer = ["--oauth2-bearer", token.trim()];
    // Once the gateway takes the token, a path with no route is no longer refused.
    wait_for(|| http::request(&format!("{}/nowhere", gateway::URL), &bearer).with_status(404));
    assert_eq!(status(&bearer), 403);
    assert_eq!(http::request(&format!("{page}healthz"), &bearer).status, 403);
    kubectl("delete -f -", &accounts.to_string()).ok();
}
