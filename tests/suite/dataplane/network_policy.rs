//! The NetworkPolicy that `render` makes.

use crate::support::audit::verdict;
use crate::support::*;

const PORTS: [u16; 6] = [6379, 8000, 8080, 8265, 10001, 29500];
const NONE: [u16; 0] = [];
const NGINX: &str = "platform: none, ingress: {controller: nginx, host: ray.example.com, auth: {mode: none}}";

#[test]
fn without_a_mesh_only_the_own_pods_and_the_named_callers_get_in() {
    let from = "[{podLabels: {app: notebook}, role: run}, {namespace: shop, role: serve}]";
    let spec = format!("{NGINX}, networkPolicy: {{enabled: true, from: {from}}}, access: {{metricsFrom: [mon/prom]}}");
    let out = render(CLUSTER, &spec).says(&[]);
    assert_eq!(out.one("RayCluster"), yaml(CLUSTER));
    assert!(out.one("NetworkPolicy")["metadata"]["namespace"].is_null());
    for (namespace, labels, open) in [
        ("a", "{ray.io/cluster: demo}", &PORTS[..]),
        ("a", "{app: notebook}", &[8265, 10001]),
        ("a", "{}", &[]),
        ("b", "{ray.io/cluster: demo, app: notebook}", &[]),
        ("ingress-nginx", "{}", &[8265]),
        ("shop", "{}", &[8000]),
        ("mon", "{}", &[8080]),
    ] {
        assert_eq!(out.open_to(namespace, labels, &PORTS), open, "{namespace} {labels}");
    }
}

#[test]
fn the_operator_and_the_submitter_are_known_by_their_labels() {
    let spec = format!("{NGINX}, networkPolicy: {{enabled: true}}, access: {{operator: ray-system/kuberay-operator}}");
    for (workload, job) in [(JOB.to_owned(), "/spec"), (cron_job(), "/spec/jobTemplate")] {
        let out = render(&workload, &spec).ok();
        let rendered = out.one(yaml(&workload)["kind"].as_str().unwrap());
        let labels = |pod: &str| rendered.pointer(&format!("{job}/{pod}/metadata/labels")).unwrap().to_string();
        assert_eq!(out.open_to("a", &labels("submitterPodTemplate"), &PORTS), [8265]);
        assert_eq!(out.open_to("a", &labels("rayClusterSpec/headGroupSpec/template"), &PORTS), PORTS);
        assert_eq!(out.open_to("ray-system", "app.kubernetes.io/component: kuberay-operator", &PORTS), [8265]);
        assert_eq!(out.open_to("ray-system", "{}", &PORTS), NONE);
        assert!(!out.stdout.contains("istio"));
    }
}

#[test]
fn what_a_network_policy_cannot_enforce_is_refused_or_said() {
    let on = |rest: &str| render(CLUSTER, &format!("{NGINX}, networkPolicy: {{enabled: true{rest}"));
    on(", from: [{namespace: b, role: view}]}").fails("RG003", "runs code");
    on(", from: [{namespace: b}]}").fails("RG003", "role");
    on(", from: [{podLabels: {app: a b}, role: run}]}").fails("RG003", "label value");
    on("}, access: {principals: ['*/sa/x'], allowAnyNamespace: true}").fails("RG150", "every pod");
    on("}, access: {principals: [cluster.local/ns/b/sa/x]}").says(&["RG154"]);
    let alb = "platform: none, networkPolicy: {enabled: true}, ingress: {controller: alb, host: a.example.com, auth: {mode: none}";
    render(CLUSTER, &format!("{alb}}}")).fails("RG062", "NetworkPolicy");
    let out = render(CLUSTER, &format!("{alb}, source: {{ipBlocks: [10.0.0.7]}}}}")).ok();
    assert_eq!(out.one("NetworkPolicy")["spec"]["ingress"][1]["from"], yaml("[ipBlock: {cidr: 10.0.0.7/32}]"));
}

#[test]
fn kuberays_policy_gains_what_it_lacks_and_no_more() {
    let under = |mode: &str| with(JOB, &[("/spec/rayClusterSpec/networkPolicy", &format!("mode: {mode}"))]);
    let out = render_a(&under("DenyAll"), "access: {metricsFrom: [mon/prom]}").says(&[]);
    assert_eq!(out.open_to("istio-system", "{}", &PORTS), [8265]);
    assert_eq!(out.open_to("kubeflow", "{}", &PORTS), [8265]);
    assert_eq!(out.open_to("mon", "{}", &[8080, 8265, 15020, 15090]), [8080, 15020, 15090]);
    assert_eq!(out.open_to("a", "{}", &PORTS), NONE);
    let policy = out.one("NetworkPolicy");
    let ports: Vec<_> =
        each(&policy["spec"]["egress"]).flat_map(|rule| each(&rule["ports"])).map(|p| &p["port"]).collect();
    assert_eq!(ports, [53, 53, 15012]);

    let types = |mode| render_a(&under(mode), "").one("NetworkPolicy")["spec"]["policyTypes"].clone();
    assert_eq!((types("DenyAllEgress"), types("DenyAllIngress")), (yaml("[Egress]"), yaml("[Ingress]")));
    let off = render_a(&under("DenyAll"), "networkPolicy: {enabled: false}").ok();
    assert!(off.all("NetworkPolicy").is_empty() && off.codes().contains(&"RG040"));
    let off = render_a(&under("DenyAll"), "kuberayVersion: '1.7', networkPolicy: {enabled: false}").ok();
    assert!(off.codes().contains(&"RG091"));
    let scaling = with(CLUSTER, &[("/spec/networkPolicy", "{}"), ("/spec/enableInTreeAutoscaling", "true")]);
    render_a(&scaling, "").says(&["RG155"]);
}

#[test]
fn without_a_mesh_it_is_on_by_default_and_cuts_no_known_caller_off_in_silence() {
    const OFF: &str = "networkPolicy.enabled: false";
    let bare =
        |input: &str, spec: &str| render_a(input, &format!("platform: none, ingress: {{enabled: false}}, {spec}"));
    let out = bare(CLUSTER, "").reminds(&[]);
    assert!(out.one("NetworkPolicy")["metadata"]["annotations"].to_string().contains("access.metricsFrom"));
    render_a(CLUSTER, "platform: none, ingress: {controller: nginx, auth: {mode: none}}").reminds(&["RG159"]);
    assert_eq!(verdict(&out.stdout, "--from plaintext --from-namespace b --to demo --port 6379"), "no");
    assert!(bare(CLUSTER, "networkPolicy: {enabled: false}").reminds(&[]).all("NetworkPolicy").is_empty());

    let balancer = "platform: none, ingress: {controller: alb, auth: {mode: none}}";
    render_a(CLUSTER, balancer).fails("RG062", "ipBlocks").fails("RG062", OFF);
    bare(JOB, "").fails("RG062", "access.operator").fails("RG062", OFF);
    bare(JOB, "access: {operator: ray/operator}").says(&[]);

    let own_route = "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: ui}, \
                     spec: {defaultBackend: {service: {name: demo-head-svc, port: {number: 8265}}}}}\n";
    let routed = joined(&[CLUSTER, own_route]);
    bare(&routed, "").fails("RG062", "networkPolicy.from").fails("RG062", OFF);
    bare(&routed, "networkPolicy: {from: [{namespace: edge, role: run}]}").ok();
    // The operator is admitted to these ports, and nobody who arrives by these ways.
    let published = with(SERVICE, &[("/spec/serveService/spec/type", "LoadBalancer")]);
    for input in [&joined(&[SERVICE, &own_route.replace("demo", "summarizer")]), &published] {
        bare(input, "access: {operator: ray/operator}").fails("RG062", "NetworkPolicy of your own");
    }
    let clients = "podSelector: {}, ingress: [{from: [ipBlock: {cidr: 192.0.2.0/24}], ports: [port: 8000]}]";
    bare(&joined(&[&published, &network::network_policy("clients", clients)]), "access: {operator: ray/operator}").ok();

    let monitor = "{apiVersion: monitoring.coreos.com/v1, kind: PodMonitor, metadata: {name: ray}, \
                   spec: {selector: {matchLabels: {ray.io/node-type: head}}}}\n";
    let annotated =
        with(CLUSTER, &[("/spec/headGroupSpec/template/metadata/annotations", "{prometheus.io/scrape: 'true'}")]);
    for input in [joined(&[CLUSTER, monitor]), annotated] {
        bare(&input, "").fails("RG062", "access.metricsFrom");
        bare(&input, "access: {metricsFrom: [watch/prometheus]}").says(&[]);
        render_a(&input, "access: {isolation: strict}").says(&["RG158"]);
        render_a(&input, "").says(&[]);
    }
}

#[test]
fn the_role_serve_never_opens_a_dashboard_on_serves_port() {
    let input = with(CLUSTER, &[("/spec/headGroupSpec/rayStartParams/dashboard-port", "'8000'")]);
    let peers = "networkPolicy: {enabled: true, from: [{role: serve, namespace: shop}]}";
    for platform in ["none", "istio"] {
        render_a(&input, &format!("platform: {platform}, ingress: {{enabled: false}}, {peers}"))
            .fails("RG030", "dashboard");
    }
}
