//! Many profiles: grants for some of them, output that tells each cause once, and the administrator's objects.

use serde_json::{Value, json};

use crate::support::audit::{check, command, verdict};
use crate::support::*;

const THREE: &str = "profiles: {names: [ads, maps, risk]}";

fn twenty() -> String {
    read(expected_output("twenty-profiles"))
}

fn diff(old: &str, new: &str, flags: &str) -> Out {
    let folder = tempfile::tempdir().unwrap();
    command(&format!("diff {} - {flags}", write(folder.path(), "old.yaml", old).display()), new)
}

#[test]
fn a_grant_holds_in_its_profiles_alone() {
    let platform = twenty();
    for (question, answer) in [
        ("auditor@example.com --to risk/demo --port dashboard", "yes"),
        ("auditor@example.com --to ads/demo --port dashboard", "no"),
        ("lead-ads@example.com --to ads/demo --port dashboard", "yes"),
        ("lead-ads@example.com --to maps/demo --port dashboard", "no"),
        ("tester@example.com --to RayCluster/speech/demo --port serve", "yes"),
        ("tester@example.com --to ads/demo --port serve", "no"),
        ("ci/runner --to maps/demo --port client", "no"),
        ("ads/default-editor --to ads/demo/worker --port agent", "yes"),
    ] {
        assert_eq!(verdict(&platform, &format!("--from {question}")), answer, "{question}");
    }
    let grant = |text: &str| format!("access: {{grants: [{{role: view, users: [{text}}}]}}");
    render(CLUSTER, &format!("{THREE}, {}", grant("a@b], profiles: [rsik]"))).fails("RG165", "Write risk");
    render(CLUSTER, &format!("{THREE}, {}", grant("a@b], profiles: []"))).fails("RG165", "no profile");
    render(CLUSTER, &grant("a@b], profiles: [risk]")).fails("RG010", "grant");
    render_a(CLUSTER, &grant("'{namepsace}@b']")).fails("RG165", "placeholder");
    // One profile's overlay knows nothing of the others.
    assert!(!render_a(CLUSTER, &grant("a@b], profiles: [risk]")).says(&[]).stdout.contains("a@b"));
}

#[test]
fn labels_go_on_every_generated_object_and_on_no_other() {
    let out = render_a(CLUSTER, "runtimeClusters: true, labels: {team: 'on'}").ok();
    for object in out.objects() {
        assert_eq!(object["metadata"]["labels"]["team"] == "on", object["kind"] != "RayCluster", "{object}");
    }
    render_a(CLUSTER, "labels: {team: 'a b'}").fails("RG003", "labels");
    render_a(CLUSTER, "labels: {ray.io/cluster: demo}").fails("RG003", "acts on this label");
}

#[test]
fn without_raygate_each_profile_keeps_its_workloads_and_can_have_it_back() {
    let nothing = format!("{THREE}, selector: {{matchLabels: {{no: one}}}}");
    let by_function = |input: &str, spec: &str| {
        let list = yaml(&function(&resource_list(input, &access("ray-access", spec))).ok().stdout);
        stream(list["items"].as_array().unwrap())
    };
    let by_render = |input: &str, spec: &str| render(input, spec).ok().stdout;
    for run in [&by_function as &dyn Fn(&str, &str) -> String, &by_render] {
        let with_raygate = run(CLUSTER, THREE);
        let without = run(&with_raygate, &nothing);
        let is_applied = |it: &Value| it["metadata"]["annotations"]["config.kubernetes.io/local-config"].is_null();
        let plain = ["ads", "maps", "risk"].map(|name| yaml(&with(CLUSTER, &[("/metadata/namespace", name)])));
        assert_eq!(documents(&without).into_iter().filter(is_applied).collect::<Vec<_>>(), plain);
        assert_eq!(run(&without, &nothing), without);
        let again = run(&without, THREE);
        assert_eq!(documents(&again).len(), documents(&with_raygate).len());
        check(&again, "").are(&[]);
    }
}

#[test]
fn one_cause_is_told_once_and_an_exception_apart() {
    let open = |name: &str, rule: &str| {
        let metadata = format!("{{name: by-hand, namespace: {name}}}");
        format!(
            "{{apiVersion: security.istio.io/v1, kind: AuthorizationPolicy, metadata: {metadata}, spec: {{selector: {{matchLabels: {{ray.io/cluster: demo}}}}, rules: [{rule}]}}}}\n"
        )
    };
    let any = "{from: [{source: {principals: ['*/sa/default-editor']}}]}";
    let input = joined(&[&render(CLUSTER, THREE).stdout, &open("ads", any), &open("maps", "{}"), &open("risk", any)]);
    let text = command("check", &input).stdout;
    assert_eq!(text.matches("error RG071").count(), 2, "{text}");
    assert!(text.contains("The same holds in risk\n") && !text.contains("holds in maps"), "{text}");
    let results = yaml(&command("check -o json", &input).stdout);
    assert_eq!(each(&results).filter(|it| it["tags"]["code"] == "RG071").count(), 3);
}

#[test]
fn twenty_profiles_fit_two_screens_and_a_new_viewer_a_glance() {
    let platform = twenty();
    assert_eq!(command("check", &platform).ok().stdout, "0 errors, 0 warnings\n");
    let text = command("explain", &platform).ok().stdout;
    assert!(text.lines().count() < 100, "{text}");
    for line in [
        "+ in billing, fraud, pricing, risk: auditor@example.com: dashboard (to view)",
        "ray://demo-head-svc:10001",
        "The same holds in",
    ] {
        assert!(text.contains(line), "{line}\n{text}");
    }
    assert!(command("explain -n risk", &platform).stdout.starts_with("RayCluster risk/demo\n"));
    assert_eq!(each(&yaml(&command("explain -o json", &platform).stdout)["workloads"]).count(), 20);

    let config = read(repository("examples/twenty-profiles/ray-access.yaml"));
    for (profiles, widened) in [(", profiles: [maps]", "1 Ray workload"), ("", "20 Ray workloads")] {
        let more = format!("{config}    - {{role: view, users: [new@example.com]{profiles}}}\n");
        let new = render_with(&with(CLUSTER, &[]), &more).ok().stdout;
        let comment = diff(&platform, &new, "-o markdown").stdout;
        assert!(
            comment.lines().count() < 12 && comment.contains(widened) && comment.contains("new@example.com"),
            "{comment}"
        );
    }
}

#[test]
fn a_notebook_is_given_only_addresses_that_the_installed_kuberay_makes() {
    for (spec, address) in
        [("", "http://train-0-job-dashboard:8265"), ("kuberayVersion: '1.7'", "http://train-head-svc:8265")]
    {
        let explained = yaml(&command("explain -o json", &render_a(JOB, spec).ok().stdout).stdout);
        assert_eq!(explained["workloads"][0]["addresses"][0], address);
    }
}

#[test]
fn setup_gives_each_calling_namespace_one_sidecar_that_keeps_its_hosts() {
    let hosts = |out: &Out, namespace: &str| {
        let own: Vec<_> =
            out.all("Sidecar").into_iter().filter(|it| it["metadata"]["namespace"] == namespace).collect();
        assert_eq!(own.len(), 1, "{out:?}");
        own[0]["spec"]["egress"][0]["hosts"].clone()
    };
    assert_eq!(hosts(&command("setup", "").ok(), "kubeflow"), json!(["*/*"]));
    let sidecar = |namespace: &str, host: &str| {
        format!(
            "{{apiVersion: networking.istio.io/v1, kind: Sidecar, metadata: {{name: own, namespace: {namespace}}}, spec: {{egress: [{{hosts: [./*, {host}]}}]}}}}\n"
        )
    };
    let spec = format!(
        "{THREE}, access: {{operator: ray/op, metricsFrom: [ops/prometheus], grants: [{{role: run, accounts: [ci/runner], profiles: [maps]}}]}}"
    );
    let input = joined(&[SERVICE, &sidecar("istio-system", "mesh/*"), &sidecar("ci", "git/*")]);
    let rendered = render(&input, &spec).ok();
    assert_eq!(rendered.stderr.matches("RG101").count(), 2);
    for given in [joined(&[&input, &access("ray-access", &spec)]), rendered.stdout] {
        let out = command("setup -", &given).ok();
        assert_eq!(hosts(&out, "ops"), json!(["./*", "mesh/*", "ads/*", "maps/*", "risk/*"]));
        assert_eq!(hosts(&out, "ci"), json!(["./*", "git/*", "maps/*"]));
        assert_eq!(out.one("EnvoyFilter")["metadata"]["namespace"], "ray");
        render(&joined(&[SERVICE, &sidecar("istio-system", "mesh/*"), &out.stdout]), &spec).reminds(&[]);
    }
    assert_eq!(command("setup -", &access("a", "platform: none, ingress: {enabled: false}")).ok().objects().len(), 0);
}

#[test]
fn a_monitor_scrapes_or_a_finding_gives_the_setting() {
    let monitor = |kind: &str, key: &str, port: &str| {
        format!(
            "{{apiVersion: monitoring.coreos.com/v1, kind: {kind}, metadata: {{name: m, namespace: ops}}, spec: {{namespaceSelector: {{any: true}}, \
                 selector: {{matchLabels: {{ray.io/node-type: head}}}}, {key}: [{{port: {port}}}]}}}}\n"
        )
    };
    let server = "{apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: p, namespace: ops}, \
                  spec: {podMetadata: {labels: {sidecar.istio.io/inject: 'false'}}}}\n";
    for (kind, key) in [("PodMonitor", "podMetricsEndpoints"), ("ServiceMonitor", "endpoints")] {
        let input = joined(&[CLUSTER, &monitor(kind, key, "metrics")]);
        render_a(&input, "").says(&[]);
        let strict = render_a(&input, "access: {isolation: strict}").says(&["RG158"]);
        check(&strict.stdout, "").has("RG158", "access.metricsFrom");
        render_a(&input, "access: {isolation: strict, grants: [{role: metrics, ipBlocks: [10.0.0.0/24]}]}").says(&[]);
        let named = "access: {isolation: strict, metricsFrom: [ops/prometheus]}";
        render_a(&input, named).says(&[]);
        assert!(render_a(&joined(&[&input, server]), named).says(&["RG158"]).stderr.contains("ipBlocks"));
        let labelled =
            |labels| format!("{{apiVersion: v1, kind: Namespace, metadata: {{name: ops, labels: {{{labels}}}}}}}\n");
        render_a(&joined(&[&input, server, &labelled("istio.io/dataplane-mode: ambient")]), named).says(&[]);
        let asking = server.replace("'false'", "'true'");
        render_a(&joined(&[&input, &asking, &labelled("")]), named).says(&[]);
        render_a(&joined(&[&input, server, &asking.replace("name: p,", "name: second,")]), named).says(&[]);
        render_a(&joined(&[&input, &asking, &labelled("istio-injection: disabled")]), named).says(&["RG158"]);
        assert!(
            render_a(&joined(&[CLUSTER, &monitor(kind, key, "as-metrics")]), "")
                .says(&["RG158"])
                .stderr
                .contains("no port")
        );
    }
}

#[test]
fn a_certificate_lands_where_the_controller_reads_it_or_a_finding_says_so() {
    let certificate = |namespace: &str| {
        format!(
            "{{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {{name: c, namespace: {namespace}}}, spec: {{secretName: tls}}}}\n"
        )
    };
    let spec = |controller: &str, more: &str| {
        format!(
            "platform: none, networkPolicy: {{enabled: false}}, ingress: {{controller: {controller}, auth: {{mode: none}}, tls: [{{secretName: tls}}], {more}}}"
        )
    };
    for (controller, reads, other) in [("nginx", "a", "istio-system"), ("istio", "istio-system", "a")] {
        render_a(&joined(&[CLUSTER, &certificate(reads)]), &spec(controller, "")).says(&[]);
        let out = render_a(&joined(&[CLUSTER, &certificate(other)]), &spec(controller, "")).says(&["RG067"]);
        assert!(out.stderr.contains(&format!("reads it in {reads}")), "{out:?}");
    }
    let ordered = "annotations: {cert-manager.io/cluster-issuer: ca}";
    render_a(CLUSTER, &spec("nginx", ordered)).says(&[]);
    assert!(render_a(CLUSTER, &spec("alb", ordered)).stderr.contains("ACM"));
}

#[test]
fn the_version_is_cargos_wherever_it_stands() {
    let version = env!("CARGO_PKG_VERSION");
    for file in ["helm-plugin/plugin.yaml", "functions/ray-access/metadata.yaml"] {
        assert_eq!(yaml(&read(repository(file)))["version"], version, "{file}");
    }
    assert!(read(repository("CHANGELOG.md")).contains(&format!("\n## {version}")));
    assert_eq!(command("--version", "").stdout, format!("raygate {version}\n"));
}
