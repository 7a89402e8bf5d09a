//! Protection is never assumed, and never lost, without a word.

use crate::support::audit::*;
use crate::support::*;

const HEAD: &str = "/spec/headGroupSpec/template";
const MESH: &str = "platform: istio, ingress: {enabled: false}";
const NGINX: &str = "platform: none, ingress: {controller: nginx";

fn namespace(labels: &str) -> String {
    format!("{{apiVersion: v1, kind: Namespace, metadata: {{name: a, labels: {{{labels}}}}}}}\n")
}

fn head(pointer: &str, value: &str) -> String {
    with(CLUSTER, &[(&format!("{HEAD}{pointer}"), value)])
}

#[test]
fn a_pod_has_a_sidecar_only_if_the_injector_would_give_it_one() {
    let sound = render_a(CLUSTER, "").ok().stdout;
    for value in ["disabled", "'false'", "Enabled"] {
        let refusing = namespace(&format!("istio-injection: {value}"));
        render_a(&joined(&[&refusing, CLUSTER]), MESH).fails("RG116", "istio-injection");
        let input = joined(&[&refusing, &sound]);
        check(&input, "").has("RG070", "istio-injection");
        assert_eq!(verdict(&input, "--from plaintext --to demo --port 6379"), "yes");
    }
    render(CLUSTER, "namespace: kube-system").fails("RG116", "sidecar");

    let capital = head("/metadata/labels", "{sidecar.istio.io/inject: 'True'}");
    render_a(&capital, MESH).says(&["RG037"]);
    render_a(&joined(&[&namespace("istio-injection: enabled"), &capital]), MESH).says(&[]);
    let unlabelled = render_a(&joined(&[&namespace(""), &capital]), MESH).ok().stdout;
    assert_eq!(verdict(&unlabelled, "--from plaintext --to demo --port 6379"), "yes");
    check(&joined(&[CLUSTER, &policy("none", "")]), "-n a --platform istio").has("RG037", "istio-injection");
}

#[test]
fn whatever_leads_around_the_sidecar_or_the_login_is_reported() {
    for annotation in [
        "proxy.istio.io/config: 'interceptionMode: NONE'",
        "traffic.sidecar.istio.io/excludeInterfaces: eth0",
        "istio.io/reroute-virtual-interfaces: 'net1, eth0'",
        "inject.istio.io/templates: grpc-agent",
        "traffic.sidecar.istio.io/excludeInboundPorts: '40007'",
    ] {
        let out = render_a(&head("/metadata/annotations", &format!("{{{annotation}}}")), MESH).says(&["RG070"]);
        assert_eq!(verdict(&out.stdout, "--from plaintext --to demo --port 40007"), "yes", "{annotation}");
    }
    let on_node = head("/spec/containers/0/ports", "[{name: dashboard, containerPort: 8265, hostPort: 30265}]");
    let on_address = with(CLUSTER, &[("/spec/headGroupSpec/headService", "{spec: {externalIPs: [192.0.2.9]}}")]);
    for (cluster, field) in [(on_node, "hostPort"), (on_address, "externalIPs")] {
        assert!(render_a(&cluster, "").says(&["RG064"]).stderr.contains(field));
        check(&cluster, "--platform none").has("RG059", field);
    }
}

#[test]
fn render_says_what_check_would_fail_on() {
    let hidden = "{apiVersion: networking.istio.io/v1, kind: Sidecar, metadata: {name: mine, namespace: a}, \
                  spec: {egress: [{hosts: [storage/*]}]}}\n";
    assert!(render_a(&joined(&[CLUSTER, hidden]), "").says(&["RG084"]).stderr.contains("warning RG084"));
}

#[test]
fn a_service_that_kustomize_renamed_still_needs_its_login() {
    let service = "{apiVersion: v1, kind: Service, metadata: {name: dev-ui, annotations: \
                   {internal.config.kubernetes.io/previousNames: ui}}, spec: {selector: {ray.io/node-type: head}, ports: [{port: 8265}]}}\n";
    let hosts = "hosts: [{host: x.example.com, paths: [{serviceName: ui, servicePort: 8265}]}]";
    render_a(&joined(&[CLUSTER, service]), &format!("{NGINX}, {hosts}}}")).fails("RG059", "no login");
}

#[test]
fn a_second_ray_access_of_the_same_name_takes_nothing_away_in_silence() {
    let other = with(&named(CLUSTER, "other"), &[("/metadata/labels", "{app: other}")]);
    let base = render_a(CLUSTER, "").ok().stdout;
    let out = render_a(&joined(&[&base, &other]), "selector: {matchLabels: {app: other}}").says(&["RG118"]);
    assert!(out.stderr.contains("demo loses the policy"), "{}", out.stderr);
    let strict = render_a(CLUSTER, "access: {isolation: strict}").ok().stdout;
    assert!(render_a(&strict, "").says(&["RG118"]).stderr.contains("strict isolation"));
    render_a(&other, "selector: {matchLabels: {app: Other}}").says(&["RG119"]);
}

#[test]
fn a_login_counts_only_if_it_is_in_force() {
    let with_image = |image: &str| {
        let cluster = with(&head("/spec/containers/0/image", image), &[("/spec/rayVersion", "''")]);
        with(&cluster, &[(&format!("{HEAD}/spec/containers/0/env"), "[{name: RAY_AUTH_MODE, value: token}]")])
    };
    for old in ["rayproject/ray:2.46.0", "mirror.example.com:5000/x/ray-ml:2.51.1.a1b2c3-py311-gpu"] {
        render_a(&with_image(old), &format!("{NGINX}}}")).fails("RG059", "no login");
    }
    render_a(&with_image("rayproject/ray:2.52.0-py311"), &format!("{NGINX}}}")).ok();

    let key = "nginx.ingress.kubernetes.io";
    for passing in
        [format!("{key}/satisfy: any, {key}/whitelist-source-range: 0.0.0.0/0"), format!("{key}/canary: 'true'")]
    {
        let forward = format!("{NGINX}, auth: {{url: 'http://l'}}, annotations: {{{passing}}}}}");
        render_a(CLUSTER, &forward).fails("RG060", "Remove");
        render_a(CLUSTER, &format!("{NGINX}, annotations: {{{key}/auth-url: 'http://l', {passing}}}}}"))
            .fails("RG059", "no login");
    }
}

#[test]
fn a_copy_of_a_generated_object_is_the_users() {
    let first = render_a(CLUSTER, "").ok();
    for kind in ["AuthorizationPolicy", "VirtualService", "Ingress"] {
        for name in ["mine", "demo-ray-copy"] {
            let mut copy = first.get(kind, "demo-ray");
            copy["metadata"]["name"] = name.into();
            // Elsewhere than the original, so that the two do not clash.
            let copy = stream(&[copy]).replace("/ray/a/", "/mine/").replace("demo.a.ray", "mine");
            let again = render_a(&joined(&[&first.stdout, &copy]), "").ok();
            assert_eq!(again.stdout, joined(&[&first.stdout, &copy]), "{kind} {name}");
        }
    }
    // What an overlay renamed together with its workload is still raygate's.
    let mut renamed = first.objects();
    for object in &mut renamed {
        object["metadata"]["name"] = format!("x-{}", object["metadata"]["name"].as_str().unwrap()).into();
    }
    assert_eq!(render_a(&stream(&renamed), "").ok().objects().len(), renamed.len());
}

#[test]
fn two_workloads_cannot_name_one_service() {
    let cluster =
        |name| with(&named(CLUSTER, name), &[("/spec/headGroupSpec/headService", "{metadata: {name: shared}}")]);
    render_a(&joined(&[&cluster("one"), &cluster("two")]), "").fails("RG008", "shared");
}

#[test]
fn a_port_in_a_variable_is_followed_or_reported() {
    let start = |env: &str| {
        let container = format!(
            "{{name: ray, image: x, command: [bash, -c, 'ray start --head --dashboard-port=${{PORT}}'], env: [{env}]}}"
        );
        render_a(&head("/spec/containers/0", &container), "").ok()
    };
    assert!(start("{name: PORT, value: '9100'}").paths()[0].ends_with("demo-dashboard:9100"));
    assert!(start("{name: PORT, valueFrom: {configMapKeyRef: {name: c, key: k}}}").codes().contains(&"RG120"));
}

#[test]
fn a_pattern_must_compile() {
    let path = |path: &str| {
        let annotations = "annotations: {nginx.ingress.kubernetes.io/use-regex: 'true'}";
        render_a(
            CLUSTER,
            &format!(
                "{NGINX}, auth: {{url: 'http://l'}}, {annotations}, pathType: ImplementationSpecific, path: '{path}'}}"
            ),
        )
    };
    for broken in ["/a(", "/a)", "/[a", "/(*)", "/(?!x)("] {
        path(broken).fails("RG052", "regular expression");
    }
    path("/(?!x)(.*)").ok();
}

#[test]
fn a_clash_is_found_in_any_match_of_any_host() {
    let theirs = "{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: theirs}, spec: {parentRefs: [{name: g}], \
                  hostnames: [first.example.com, ray.example.com], rules: [{matches: [{path: {value: /other}}, {path: {value: /demo}}]}]}}\n";
    let spec = "platform: none, networkPolicy: {enabled: false}, ingress: {enabled: false, auth: {mode: none}}, \
                httpRoute: {parentRefs: [{name: g}], host: ray.example.com, path: '/{name}'}";
    render_a(&joined(&[CLUSTER, theirs]), spec).fails("RG054", "ray.example.com/demo");
    render_a(&joined(&[CLUSTER, &theirs.replace("name: g", "name: elsewhere")]), spec).ok();
}
