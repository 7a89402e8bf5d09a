//! Calls to Ray that must arrive with an identity: DestinationRules, and the Sidecars that callers need.

use crate::support::kuberay::pods;
use crate::support::*;

const PEERS: &str = "peers.raygate.invalid";

fn mutual_hosts(out: &Out) -> Vec<String> {
    let rules = out.all("DestinationRule");
    assert!(rules.iter().all(|rule| rule["spec"]["trafficPolicy"]["tls"]["mode"] == "ISTIO_MUTUAL"));
    // Those with a selector only add the server name for the cluster's own pods.
    let for_all = rules.iter().filter(|rule| rule["spec"]["workloadSelector"].is_null());
    for_all.map(|rule| rule["spec"]["host"].as_str().unwrap().to_owned()).collect()
}

fn sidecar(namespace: &str, host: &str) -> String {
    format!(
        "{{apiVersion: networking.istio.io/v1, kind: Sidecar, metadata: {{name: s, namespace: {namespace}}}, \
         spec: {{egress: [{{hosts: ['./*', '{host}']}}]}}}}\n"
    )
}

#[test]
fn each_headless_service_of_a_cluster_gets_a_rule_that_names_it_alone() {
    assert_eq!(mutual_hosts(&render(CLUSTER, "").ok()), ["demo-groups", "demo-head-svc", PEERS]);
    let head = |service| render_a(&with(CLUSTER, &[("/spec/headGroupSpec/headService", service)]), "").ok();
    assert_eq!(mutual_hosts(&head("{metadata: {name: ui}, spec: {clusterIP: None}}")), ["demo-groups", "ui", PEERS]);
    assert_eq!(mutual_hosts(&head("{metadata: {name: ui}}")), ["demo-groups", PEERS]);

    let outside = with(CLUSTER, &[("/spec/workerGroupSpecs/0/template/spec/hostNetwork", "true")]);
    assert!(mutual_hosts(&render_a(&outside, "").ok()).is_empty());
    assert!(mutual_hosts(&render_a(CLUSTER, "platform: none, ingress: {enabled: false}").ok()).is_empty());
}

#[test]
fn a_head_with_a_random_name_is_reached_through_an_older_service_with_a_rule() {
    for (input, kind, ports) in [
        (named(SERVICE, "w"), "RayService", &[8000, 8265][..]),
        (named(JOB, "w"), "RayJob", &[8265]),
        (named(&cron_job(), "w"), "RayCronJob", &[8265]),
    ] {
        let out = render_a(&input, "").ok();
        let name = mutual_hosts(&out).into_iter().find(|host| host.ends_with("-head")).unwrap();
        let service = out.get("Service", &name);
        assert!(pods(&out.one(kind))[0].matches(&service["spec"]["selector"]));
        assert_eq!(service["spec"]["clusterIP"], "None");
        assert!(service["metadata"]["annotations"]["networking.istio.io/exportTo"].is_null());
        for port in ports {
            assert!(each(&service["spec"]["ports"]).any(|p| p["port"] == *port && p["appProtocol"] == "tcp"));
        }
        // Among Services of one age the first by name wins: ours for the caller, and the HTTP one in the pod.
        assert!(name.replace("-head", "-fabric") < name && name.as_str() < "w-22222-head-svc");
    }
}

#[test]
fn services_name_every_account_of_their_pods() {
    let input = with(CLUSTER, &[("/spec/headGroupSpec/template/spec/serviceAccountName", "scaler")]);
    let service = render(&input, "").ok().get("Service", "demo-groups");
    assert_eq!(
        service["metadata"]["annotations"]["alpha.istio.io/kubernetes-serviceaccounts"],
        "default-editor,scaler"
    );
}

#[test]
fn a_rule_of_the_users_stays_in_charge() {
    for (policy, codes) in [("{tls: {mode: ISTIO_MUTUAL}}", &[][..]), ("{loadBalancer: {simple: RANDOM}}", &["RG102"])]
    {
        let rule = format!(
            "{{apiVersion: networking.istio.io/v1, kind: DestinationRule, metadata: {{name: own}}, \
             spec: {{host: demo-head-svc.a.svc.cluster.local, trafficPolicy: {policy}}}}}\n"
        );
        let rules = render_a(&joined(&[CLUSTER, &rule]), "").says(codes).all("DestinationRule");
        assert_eq!(rules.iter().filter(|it| it["spec"]["host"].to_string().contains("demo-head-svc")).count(), 1);
    }
}

#[test]
fn calls_around_the_sidecar_are_reported() {
    let annotated = |manifest, template: &str, key: &str, value| {
        with(manifest, &[(&format!("{template}/metadata/annotations/traffic.sidecar.istio.io~1{key}"), value)])
    };
    let (head, worker) = ("/spec/headGroupSpec/template", "/spec/workerGroupSpecs/0/template");
    for (template, key, value, codes) in [
        (worker, "excludeOutboundPorts", "'443, 6379'", &["RG102"][..]),
        (head, "excludeOutboundPorts", "'40020'", &["RG102"]),
        (worker, "excludeOutboundIPRanges", "0.0.0.0/0", &["RG102"]),
        (worker, "includeOutboundIPRanges", "''", &["RG102"]),
        (worker, "excludeOutboundPorts", "'443'", &[]),
        // An external Redis.
        (head, "excludeOutboundPorts", "'6379'", &[]),
    ] {
        render_a(&annotated(CLUSTER, template, key, value), "").says(codes);
    }
    let job = with(JOB, &[("/spec/submitterPodTemplate", "{spec: {containers: [{name: s, image: ray}]}}")]);
    render_a(&annotated(&job, "/spec/submitterPodTemplate", "excludeOutboundPorts", "'8265'"), "").says(&["RG102"]);
}

#[test]
fn the_operators_step_is_named_until_the_input_holds_it() {
    let filter = read(repository("kustomization/operator-sidecar/envoy-filter.yaml"));
    let filter = with(&filter, &[("/metadata/namespace", "kubeflow")]);
    let plain = "platform: istio, ingress: {enabled: false}, access: {operator: ray/operator}";
    assert!(render_a(SERVICE, plain).reminds(&["RG100"]).stderr.contains("EnvoyFilter in ray"));
    render_a(JOB, plain).reminds(&[]);
    for workload in [JOB, SERVICE] {
        assert!(render_a(workload, "failOn: warning").reminds(&["RG100"]).stderr.contains("raygate setup"));
        render_a(&joined(&[workload, &sidecar("kubeflow", "*/*"), &filter]), "").reminds(&[]);
        render_a(&joined(&[workload, &sidecar("kubeflow", "b/*")]), "").reminds(&["RG100"]);
    }
}

#[test]
fn a_grant_to_another_profile_comes_with_the_sidecar_that_it_needs() {
    let grant = "access: {principals: [cluster.local/ns/b/sa/default-editor]}";
    let out = render_a(CLUSTER, grant).reminds(&["RG101"]);
    let given = run(raygate().arg("setup"), &out.stdout).ok().get("Sidecar", "default");
    assert_eq!(given["metadata"]["namespace"], "b");
    let given = &stream(&[given]);
    render_a(&joined(&[CLUSTER, given]), grant).reminds(&[]);
    render_a(CLUSTER, "access: {principals: [cluster.local/ns/a/sa/other]}").reminds(&[]);
    render_a(CLUSTER, &format!("platform: istio, ingress: {{enabled: false}}, {grant}")).reminds(&[]);
}
