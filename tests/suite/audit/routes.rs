//! `check` finds every kind of way in.

use crate::support::audit::*;
use crate::support::*;

fn object(api: &str, kind: &str, name: &str, body: &str) -> String {
    format!("{{apiVersion: {api}, kind: {kind}, metadata: {{name: {name}, namespace: a}}, {body}}}\n")
}

/// The URLs that lead to the cluster, each with its endpoint and login.
#[track_caller]
fn routes_to(cluster: &str, objects: &[&str]) -> Vec<String> {
    let out = command("explain -n a --platform none -o json", &joined(&[&[cluster], objects].concat())).ok();
    let line = |route: &serde_json::Value| {
        format!("{} {} {}", route["url"], route["endpoint"], route["login"]).replace('"', "")
    };
    each(&yaml(&out.stdout)["workloads"][0]["routes"]).map(line).collect()
}

#[track_caller]
fn routes(objects: &[&str]) -> Vec<String> {
    routes_to(CLUSTER, objects)
}

fn virtual_service(name: &str, spec: &str) -> String {
    object("networking.istio.io/v1", "VirtualService", name, &format!("spec: {{{spec}}}"))
}

const DASHBOARD: &str = "{host: demo-head-svc, port: {number: 8265}}";

#[test]
fn a_virtual_service_leads_in_by_a_delegate_a_match_or_a_mirror() {
    let root = virtual_service(
        "root",
        "hosts: [x], gateways: [g], http: [{match: [{uri: {prefix: /r}}], delegate: {name: leaf}}]",
    );
    let leaf = virtual_service("leaf", &format!("http: [{{route: [{{destination: {DASHBOARD}}}]}}]"));
    assert_eq!(routes(&[&root, &leaf]), ["x/r dashboard none"]);
    assert_eq!(routes(&[&leaf]), [""; 0]);
    let matched = |outer: &str, inner: &str| {
        let rule = format!("{{match: [{{gateways: [{inner}]}}], route: [{{destination: {DASHBOARD}}}]}}");
        routes(&[&virtual_service("v", &format!("hosts: [x], gateways: [{outer}], http: [{rule}]"))])
    };
    assert_eq!(matched("mesh", "edge/g"), ["x/ dashboard none"]);
    assert_eq!(matched("mesh, edge/g", "mesh"), [""; 0]);
    let mirror =
        format!("hosts: [x], gateways: [g], http: [{{route: [{{destination: {{host: web}}}}], mirror: {DASHBOARD}}}]");
    assert_eq!(routes(&[&virtual_service("v", &mirror)]), ["x/ dashboard none"]);
}

#[test]
fn controllers_lead_in_by_kinds_of_their_own() {
    let openshift = "spec: {host: ui, tls: {termination: edge}, to: {name: web}, alternateBackends: [{name: demo-head-svc}], port: {targetPort: dashboard}}";
    assert_eq!(routes(&[&object("route.openshift.io/v1", "Route", "r", openshift)]), ["https://ui/ dashboard none"]);

    let traefik = |kind, name, spec: &str| object("traefik.io/v1alpha1", kind, name, &format!("spec: {{{spec}}}"));
    let route = |rest: &str| {
        traefik("IngressRoute", "r", &format!("routes: [{{match: 'Host(`ui`) && PathPrefix(`/p`)', {rest}}}]"))
    };
    let direct = "services: [{name: demo-head-svc, port: 8265}]";
    assert_eq!(routes(&[&route(direct)]), ["http://ui/p dashboard none"]);
    let guarded = route(&format!("{direct}, middlewares: [{{name: m}}]"));
    assert_eq!(
        routes(&[&guarded, &traefik("Middleware", "m", "basicAuth: {secret: s}")]),
        ["http://ui/p dashboard controller"]
    );
    assert_eq!(routes(&[&guarded, &traefik("Middleware", "m", "compress: {}")]), ["http://ui/p dashboard none"]);
    let weighted = traefik(
        "TraefikService",
        "w",
        "weighted: {services: [{name: w, kind: TraefikService}, {name: demo-head-svc, port: 8265}]}",
    );
    assert_eq!(
        routes(&[&route("services: [{name: w, kind: TraefikService}]"), &weighted]),
        ["http://ui/p dashboard none"]
    );

    let tcp = object("v1", "ConfigMap", "tcp-services", "data: {'9000': 'a/demo-head-svc:10001:PROXY', note: x}");
    assert_eq!(routes(&[&tcp]), ["tcp://*:9000 client none"]);

    let action = r#"'{"type":"forward","forwardConfig":{"targetGroups":[{"serviceName":"demo-head-svc","servicePort":"8265"}]}}'"#;
    let alb = "spec: {ingressClassName: alb, defaultBackend: {service: {name: go, port: {name: use-annotation}}}}";
    let alb = with(
        &object("networking.k8s.io/v1", "Ingress", "i", alb),
        &[("/metadata/annotations/alb.ingress.kubernetes.io~1actions.go", action)],
    );
    assert_eq!(routes(&[&alb]), ["http://*/ dashboard none"]);
}

#[test]
fn a_pod_leads_in_by_the_nodes_network_or_a_proxy_beside_ray() {
    let pod = "/spec/headGroupSpec/template/spec";
    assert_eq!(
        routes_to(&with(CLUSTER, &[(&format!("{pod}/hostNetwork"), "true")]), &[]),
        ["<node>:8265 dashboard none"]
    );

    let service = object(
        "v1",
        "Service",
        "s",
        "spec: {type: LoadBalancer, selector: {ray.io/node-type: head}, ports: [{port: 81}]}",
    );
    let beside = |container: &str| {
        let containers = format!("[{{name: ray, image: x}}, {{ports: [{{containerPort: 81}}], {container}}}]");
        check(
            &joined(&[&with(CLUSTER, &[(&format!("{pod}/containers"), &containers)]), &service]),
            "-n a --platform none",
        )
    };
    beside("name: relay, image: alpine/socat, args: ['TCP-LISTEN:81', 'TCP:localhost:8265']").has("RG059", "dashboard");
    beside("name: login, image: oauth2-proxy, args: ['--upstream=http://127.0.0.1:8265']")
        .has("RG088", "container login");
    beside("name: web, image: nginx").has("RG088", "container web");
    assert!(!beside("name: logs, image: fluent-bit").codes().iter().any(|code| ["RG059", "RG088"].contains(code)));
}

#[test]
fn a_policy_on_the_gateway_may_be_a_login() {
    let route = "spec: {parentRefs: [{name: g}], rules: [{backendRefs: [{name: demo-head-svc, port: 8265}]}]}";
    let route = object("gateway.networking.k8s.io/v1", "HTTPRoute", "r", route);
    let login = |gateway: &str, rule: &str| {
        let spec = format!(
            "selector: {{matchLabels: {{gateway.networking.k8s.io/gateway-name: {gateway}}}}}, rules: [{rule}]"
        );
        routes(&[&route, &policy("p", &spec)]).concat()
    };
    let key = "{when: [{key: 'request.headers[x-key]', values: [k]}]}";
    assert_eq!(login("g", key), "*/ dashboard unverified");
    assert_eq!(login("other", key), "*/ dashboard none");
    assert_eq!(login("g", "{to: [{operation: {ports: ['80']}}]}"), "*/ dashboard none");
}

#[test]
fn an_unknown_kind_that_names_a_ray_service_is_reported() {
    let sound = render_a(CLUSTER, "").ok().stdout;
    let with_target = |target: &str| {
        check(&joined(&[&sound, &object("example.com/v1", "Mapping", "m", &format!("spec: {{to: ['{target}']}}"))]), "")
    };
    with_target("demo-head-svc").are(&["RG121"]).has("RG121", "spec.to[0]");
    with_target("http://demo-dashboard.a.svc.cluster.local:8265/").are(&["RG121"]);
    with_target("demo-head-svc.b").are(&[]);
    with_target("mlflow").are(&[]);
}

#[test]
fn only_the_last_policy_of_a_name_holds() {
    let selector = "selector: {matchLabels: {ray.io/cluster: demo}}";
    let wide = policy("wide", &format!("{selector}, rules: [{{}}]"));
    let deny = |rule: &str| policy("guard", &format!("{selector}, action: DENY, rules: [{rule}]"));
    let (all, little) = (deny("{from: [{source: {notNamespaces: [a]}}]}"), deny("{to: [{operation: {ports: ['9']}}]}"));
    let question = "-n a --from plaintext --to demo --port 6379";
    assert_eq!(verdict(&joined(&[CLUSTER, &wide, &little, &all]), question), "no");
    let replaced = joined(&[CLUSTER, &wide, &all, &little]);
    assert_eq!(verdict(&replaced, question), "yes");
    check(&replaced, "-n a").has("RG122", "replaces");
}

#[test]
fn a_negated_group_or_a_long_list_of_services_hides_no_route_of_traefik() {
    let traefik = |kind: &str, spec: &str| {
        format!(
            "{{apiVersion: traefik.io/v1alpha1, kind: {kind}, metadata: {{name: all, namespace: a}}, spec: {{{spec}}}}}\n"
        )
    };
    let others: String = (0..200).map(|number| format!(", {{name: other-{number}, port: 80}}")).collect();
    let weighted = format!(
        "weighted: {{services: [{{name: demo-head-svc, port: 8265}}, {{name: all, kind: TraefikService}}{others}]}}"
    );
    for rule in ["Host(`r.example.com`)", "!(ClientIP(`10.0.0.0/8`))", "!(PathPrefix(`/private`))"] {
        let route = traefik(
            "IngressRoute",
            &format!("routes: [{{match: '{rule}', services: [{{name: all, kind: TraefikService}}]}}]"),
        );
        let input = joined(&[CLUSTER, &route, &traefik("TraefikService", &weighted)]);
        let answer = audit::verdict(&input, "-n a --platform none --from anonymous --to demo --port 8265");
        assert_eq!(answer, "yes", "{rule}");
    }
}
