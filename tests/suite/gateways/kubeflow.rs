//! Kubeflow's gateway and the Gateway API.

use serde_json::json;

use crate::support::istio::*;
use crate::support::kuberay::pods;
use crate::support::*;

/// What Kubeflow's gateway does with `path`: the first matching route redirects it, or rewrites its prefix.
fn answer(out: &Out, path: &str) -> Option<String> {
    out.all("VirtualService").iter().flat_map(|service| each(&service["spec"]["http"])).find_map(|route| {
        let uri = &route["match"][0]["uri"];
        if uri["exact"] == path {
            return Some(format!("redirect {}", route["redirect"]["uri"].as_str()?));
        }
        let rest = path.strip_prefix(uri["prefix"].as_str()?)?;
        assert_eq!(route["headers"]["request"]["remove"], json!(["authorization"]));
        let to = &route["route"][0]["destination"];
        Some(format!("{}:{} {}{rest}", to["host"].as_str()?, to["port"]["number"], route["rewrite"]["uri"].as_str()?))
    })
}

#[test]
fn each_dashboard_opens_under_its_own_path_of_kubeflows_gateway() {
    let out = render_a(&joined(&[&named(CLUSTER, "c1"), &named(CLUSTER, "c10")]), "").says(&[]);
    assert_eq!(answer(&out, "/ray/a/c1").unwrap(), "redirect /ray/a/c1/");
    assert_eq!(answer(&out, "/ray/a/c1/static/js/main.js").unwrap(), "c1-dashboard:8265 /static/js/main.js");
    assert_eq!(answer(&out, "/ray/a/c10/").unwrap(), "c10-dashboard:8265 /");
    assert_eq!((answer(&out, "/ray/b/c1/"), answer(&out, "/ray/a/c100/")), (None, None));
    assert_eq!(out.get("VirtualService", "c1-ray")["spec"]["gateways"], json!(["kubeflow/kubeflow-gateway"]));

    let own =
        render(CLUSTER, "ingress: {enabled: false}, kubeflowGateway: {enabled: true, path: '/r/{name}'}").says(&[]);
    assert_eq!(answer(&own, "/r/demo/api").unwrap(), "demo-dashboard:8265 /api");
}

#[test]
fn the_virtual_service_exists_only_behind_kubeflows_login() {
    for out in [
        render(CLUSTER, ""),
        render_a(CLUSTER, "platform: istio, ingress: {enabled: false}"),
        render_a(CLUSTER, "kubeflowGateway: {enabled: false}"),
    ] {
        assert!(out.ok().all("VirtualService").is_empty());
    }
    render_a(CLUSTER, "platform: istio, kubeflowGateway: {enabled: true}").fails("RG053", "httpRoute");
    render_a(CLUSTER, "kubeflowGateway: {gateway: other/public}").says(&["RG067"]);
}

#[test]
fn an_http_route_redirects_rewrites_and_admits_its_gateway() {
    let spec = |ingress: &str| {
        format!(
            "platform: istio, httpRoute: {{parentRefs: [{{name: g, namespace: edge, port: 443}}], host: r.example.com, path: '/{{name}}/'}}, ingress: {{{ingress}}}"
        )
    };
    let source = "source: {serviceAccount: edge/g}";
    let out = render_a(
        CLUSTER,
        &spec(&format!(
            "enabled: false, {source}, auth: {{mode: annotations}}, annotations: {{konghq.com/plugins: oidc}}"
        )),
    )
    .says(&[]);
    let route = out.one("HTTPRoute");
    assert_eq!(route["metadata"]["annotations"]["konghq.com/plugins"], "oidc");
    assert_eq!(
        (&route["spec"]["hostnames"], &route["spec"]["parentRefs"]),
        (&json!(["r.example.com"]), &json!([{"name": "g", "namespace": "edge", "port": 443}]))
    );
    let [redirect, forward] = [0, 1].map(|index| route["spec"]["rules"][index].clone());
    assert_eq!(redirect["matches"][0]["path"], json!({"type": "Exact", "value": "/demo"}));
    assert_eq!(redirect["filters"][0]["requestRedirect"]["path"]["replaceFullPath"], "/demo/");
    assert_eq!(forward["filters"][0]["urlRewrite"]["path"]["replacePrefixMatch"], "/");
    assert_eq!(forward["filters"][1]["requestHeaderModifier"]["remove"], json!(["Authorization", "Cookie"]));
    assert_eq!(forward["backendRefs"], json!([{"name": "demo-dashboard", "port": 8265}]));
    assert_eq!(Mesh::plain(&out, "a").open_ports(&pods(&out.one("RayCluster"))[0], "edge/g"), [8265]);

    render_a(CLUSTER, &spec("enabled: false, auth: {mode: none}")).fails("RG062", "serviceAccount");
    render_a(CLUSTER, &spec(&format!("enabled: false, {source}, auth: {{url: 'http://l'}}")))
        .fails("RG053", "HTTPRoute");
    // The Ingress's login does not pass to the route beside it.
    let nginx =
        format!("controller: nginx, {source}, annotations: {{nginx.ingress.kubernetes.io/auth-url: 'http://l'}}");
    render_a(CLUSTER, &spec(&nginx)).fails("RG059", "no login");
    render_a(CLUSTER, &spec(&format!("{nginx}, auth: {{mode: annotations}}"))).fails("RG060", "HTTPRoute");
}

#[test]
fn an_http_route_on_kubeflows_gateway_is_granted_nothing() {
    let out = render_a(
        CLUSTER,
        "httpRoute: {parentRefs: [{name: kubeflow-gateway}]}, ingress: {enabled: false, auth: {mode: kubeflow}}",
    )
    .says(&[]);
    let (mesh, pods) = (Mesh::kubeflow(&out, "a"), pods(&out.one("RayCluster")));
    assert!(mesh.admits(&pods[0], login(OWNER, 8265)) && !mesh.admits(&pods[0], login("stranger@example.com", 8265)));
}
