//! `mesh.mode: ambient`. Who gets in is asked of `can-reach`, which tests/cluster/ambient compares with istiod.

use serde_json::Value;

use crate::support::audit::{check, command, namespace, verdict};
use crate::support::*;

const AMBIENT: &str = "mesh: {mode: ambient}";
const GATEWAY: &str = "ingress: {enabled: false}, kubeflowGateway: {enabled: true}";
const PROFILE: &str =
    "{apiVersion: kubeflow.org/v1, kind: Profile, metadata: {name: a}, spec: {owner: {name: own@x.io}}}\n";
const SUBMIT: &str = "--port 8265 --method POST --path /api/jobs/";

fn user(name: &str) -> String {
    format!("--from istio-system/istio-ingressgateway-service-account --header kubeflow-userid={name}")
}

/// In the profile `a`, with its Profile.
fn rendered(workload: &str, spec: &str) -> Out {
    render_a(&joined(&[workload, PROFILE]), spec).ok()
}

fn name_of(workload: &str) -> String {
    yaml(workload)["metadata"]["name"].as_str().unwrap().into()
}

#[track_caller]
fn expect(out: &Out, to: &str, cases: &[(&str, &str, &str)]) {
    for (caller, request, wanted) in cases {
        assert_eq!(verdict(&out.stdout, &format!("-n a --to {to} {caller} {request}")), *wanted, "{caller} {request}");
    }
}

#[test]
fn the_pods_get_labels_and_an_account_and_nothing_of_the_sidecars() {
    let out = render(CLUSTER, AMBIENT).says(&["RG050", "RG171"]);
    assert!(out.stdout.lines().count() < 220, "{} lines", out.stdout.lines().count());
    assert!(out.all("Service").iter().all(|service| service["spec"]["clusterIP"] != "None"));
    assert!(out.all("EnvoyFilter").is_empty() && out.all("DestinationRule").is_empty());
    let worker = &out.one("RayCluster")["spec"]["workerGroupSpecs"][0];
    assert_eq!(worker["rayStartParams"], yaml("{}"));
    let labels = "{istio.io/dataplane-mode: ambient, sidecar.istio.io/inject: 'false', istio.io/use-waypoint: none}";
    assert_eq!(worker["template"]["metadata"], yaml(&format!("labels: {labels}")));
    // It names no namespace, so it holds in whichever it is applied to.
    for profile in ["a", "b"] {
        let ask = |from| verdict(&out.stdout, &format!("-n {profile} --to demo --from {from}/default-editor {SUBMIT}"));
        assert_eq!([ask(profile), ask("c")], ["yes", "no"]);
    }
}

#[test]
fn each_kind_admits_the_owner_and_its_own_callers_and_no_other_profile() {
    for workload in [CLUSTER, SERVICE, JOB, &cron_job()] {
        for isolation in ["additive", "strict"] {
            let endpoints = "ingress: {enabled: false}, kubeflowGateway: {enabled: true, endpoints: [dashboard]}";
            let spec =
                format!("{AMBIENT}, {endpoints}, access: {{isolation: {isolation}}}, networkPolicy: {{enabled: true}}");
            let out = rendered(workload, &spec);
            check(&out.stdout, "-n a").are(&[]);
            let operator = if workload == CLUSTER { "no" } else { "yes" };
            let cases = [
                (&*user("own@x.io"), SUBMIT, "yes"),
                (&user("own@x.io"), "--port 6379", "no"),
                (&user("other@x.io"), SUBMIT, "no"),
                ("--from a/default-editor", "--port 43210", "yes"),
                ("--from a/default", SUBMIT, if isolation == "strict" { "no" } else { "yes" }),
                ("--from b/default-editor", SUBMIT, "no"),
                ("--from b/default-editor --header kubeflow-userid=own@x.io", SUBMIT, "no"),
                ("--from b/default-editor", "--port 8265 --path /metrics", "no"),
                ("--from plaintext", SUBMIT, "no"),
                ("--from kubeflow/kuberay-operator", SUBMIT, operator),
                ("--from kubeflow/kuberay-operator --trust-domain corp", SUBMIT, operator),
                (&(user("own@x.io") + " --trust-domain corp"), SUBMIT, "yes"),
            ];
            expect(&out, &name_of(workload), &cases);
        }
    }
    let submitter = rendered(JOB, AMBIENT).one("RayJob")["spec"]["submitterPodTemplate"].clone();
    assert_eq!(submitter["metadata"]["labels"]["istio.io/dataplane-mode"], "ambient");
}

#[test]
fn a_viewer_reads_through_the_waypoint_and_cannot_go_around_it() {
    let grants = "access: {grants: [{role: view, users: [ana@x.io, own@x.io], accounts: [reader, b/reader]}]}";
    for mesh in [AMBIENT, "mesh: {mode: ambient, waypoint: waypoint}"] {
        let out = rendered(CLUSTER, &format!("{mesh}, {GATEWAY}, {grants}"));
        for viewer in [&user("ana@x.io"), &user("own@x.io"), "--from a/reader", "--from b/reader"] {
            let cases = [(viewer, "--port 8265", "yes"), (viewer, SUBMIT, "no"), (viewer, "--port 10001", "no")];
            expect(&out, "demo", &cases);
        }
        let answer = command("can-reach -n a --to demo --from a/reader --port 8265", &out.stdout).stdout;
        assert!(answer.contains("only through the waypoint") && answer.contains("demo-dashboard"), "{answer}");
        assert!(!check(&out.stdout, "").codes().contains(&"RG174"));

        // Kubeflow admits the profile's own accounts to the pods, so only this DENY holds the viewer to the waypoint.
        let rest: Vec<_> = out.objects().into_iter().filter(|it| it["metadata"]["name"] != "demo-ray-view").collect();
        if mesh == AMBIENT {
            check(&stream(&rest), "").has("RG174", "--from a/reader");
        }
    }
}

#[test]
fn no_waypoint_is_made_where_no_rule_reads_a_request() {
    let ingress = "ingress: {className: nginx, host: ray.example.org, auth: {url: 'https://login.example.org/auth'}}";
    let out = render_a(CLUSTER, &format!("platform: istio, {AMBIENT}, {ingress}")).ok();
    assert!(out.all("Gateway").is_empty());
    assert!(out.all("Service").iter().all(|it| it["metadata"]["labels"]["istio.io/use-waypoint"] == "none"));
    let cases = [
        ("--from ingress-nginx/ingress-nginx", SUBMIT, "yes"),
        ("--from ingress-nginx/ingress-nginx", "--port 6379", "no"),
        ("--from a/demo-ray", "--port 6379", "yes"),
        ("--from a/default", SUBMIT, "no"),
    ];
    expect(&out, "demo", &cases);
}

#[test]
fn kubeflows_waypoint_is_used_where_it_has_one_unless_other_tenants_share_it() {
    let labelled =
        |more: &str| namespace(&format!("istio.io/dataplane-mode: ambient, istio.io/use-waypoint: way{more}"));
    let own = "{apiVersion: v1, kind: Service, metadata: {name: mine}, spec: {selector: {ray.io/cluster: demo}, ports: [{name: http, port: 80, targetPort: 8265}]}}\n";
    let spec = format!("{AMBIENT}, {GATEWAY}, access: {{grants: [{{role: view, accounts: [b/reader]}}]}}");
    let out = rendered(&joined(&[CLUSTER, &labelled(""), own]), &spec);
    assert!(out.all("Gateway").is_empty());
    let targets = out.get("AuthorizationPolicy", "demo-waypoint")["spec"]["targetRefs"].clone();
    assert_eq!(each(&targets).map(|it| &it["name"]).collect::<Vec<_>>(), ["demo-dashboard", "mine"]);
    let cases = [
        (&*user("own@x.io"), SUBMIT, "yes"),
        ("--from b/reader", "--port 8265", "yes"),
        ("--from b/reader", SUBMIT, "no"),
        ("--from b/default-editor", SUBMIT, "no"),
    ];
    expect(&out, "demo", &cases);

    let shared = rendered(&joined(&[CLUSTER, &labelled(", istio.io/use-waypoint-namespace: shared")]), &spec);
    assert_eq!(shared.one("Gateway")["metadata"]["name"], "demo-waypoint");
    expect(&shared, "demo", &[("--from shared/way", SUBMIT, "no")]);

    // Its own policy knows the owner, so one set of manifests serves every profile.
    let named = render(CLUSTER, "mesh: {mode: ambient, waypoint: waypoint}").says(&["RG050"]);
    expect(&named, "demo --owner own@x.io", &[(&user("own@x.io"), SUBMIT, "yes"), (&user("other@x.io"), SUBMIT, "no")]);
}

#[test]
fn a_route_on_the_gateway_leads_to_a_service_that_passes_the_waypoint() {
    let serve = with(SERVICE, &[("/spec/serveService/spec/ports", "[{name: serve, port: 80, targetPort: 8000}]")]);
    let routes = "ingress: {enabled: false}, kubeflowGateway: {enabled: true, endpoints: [dashboard, serve]}";
    let grants = "access: {grants: [{role: serve, users: [sam@x.io]}]}";
    let out = rendered(&serve, &format!("kuberayVersion: '1.7', {AMBIENT}, {routes}, {grants}"));
    check(&out.stdout, "").are(&[]);
    let sam = user("sam@x.io");
    expect(
        &out,
        &name_of(SERVICE),
        &[(&sam, "--port 8000", "yes"), (&sam, SUBMIT, "no"), (&user("z@x.io"), "--port 8000", "no")],
    );
    let parents: Vec<Value> =
        out.all("HTTPRoute").iter().map(|it| it["spec"]["parentRefs"][0]["port"].clone()).collect();
    assert_eq!(parents, [8265, 80]);

    let by_name = |port| {
        format!(
            "{AMBIENT}, ingress: {{hosts: [{{host: ray.example.org, paths: [{{path: /, serviceName: demo-head-svc, servicePort: {port}}}]}}]}}"
        )
    };
    assert_eq!(rendered(CLUSTER, &by_name(8265)).paths(), ["ray.example.org / Prefix demo-dashboard:8265"]);
    render_a(CLUSTER, &by_name(8080)).fails("RG053", "waypoint");
}

#[test]
fn the_network_policy_admits_the_mesh_on_its_one_port() {
    let access = "access: {metricsFrom: [monitoring/prometheus], grants: [{role: metrics, ipBlocks: [10.8.0.0/24]}]}";
    let out = rendered(CLUSTER, &format!("{AMBIENT}, {GATEWAY}, {access}, networkPolicy: {{enabled: true}}"));
    let ports = [6379, 8080, 8265, 15008];
    assert_eq!(out.open_to("monitoring", "{}", &ports), [15008]);
    assert_eq!(out.open_to("a", "{}", &ports), [15008]);
    assert_eq!(out.open_to("istio-system", "{}", &ports), [0; 0]);
    let cases = [
        ("--from monitoring/prometheus", "--port 8080", "yes"),
        ("--from monitoring/prometheus", SUBMIT, "no"),
        ("--from plaintext --ip 10.8.0.5", "--port 8080", "yes"),
        ("--from plaintext --ip 169.254.7.127", SUBMIT, "no"),
    ];
    expect(&out, "demo", &cases);
}

#[test]
fn switching_modes_leaves_nothing_behind() {
    let rest = format!("{GATEWAY}, access: {{isolation: strict, grants: [{{role: view, accounts: [reader]}}]}}");
    let specs = ["sidecar", "direct", "ambient", "ambient, waypoint: waypoint"]
        .map(|it| format!("mesh: {{mode: {it}}}, {rest}"));
    for workload in [CLUSTER, SERVICE, JOB] {
        let clean = specs.each_ref().map(|spec| rendered(workload, spec));
        for (from, to) in [(0, 2), (1, 2), (2, 0), (2, 1), (2, 3), (3, 2)] {
            assert_eq!(render_a(&clean[from].stdout, &specs[to]).ok().objects(), clean[to].objects(), "{from} to {to}");
        }
        assert_eq!(render_a(&clean[2].stdout, &specs[2]).stdout, clean[2].stdout);
    }
}

#[test]
fn a_mode_that_contradicts_the_namespace_or_the_pods_is_an_error() {
    let (ambient, injected) = ("istio.io/dataplane-mode: ambient", "istio-injection: enabled");
    let run =
        |labels: &str, mode| render_a(&joined(&[CLUSTER, &namespace(labels)]), &format!("mesh: {{mode: {mode}}}"));
    for mode in ["sidecar", "direct"] {
        run(ambient, mode).fails("RG170", "dataplane-mode");
        run(&format!("{ambient}, {injected}"), mode).ok();
    }
    for labels in [injected, "istio.io/rev: canary", "istio.io/dataplane-mode: none"] {
        run(labels, "ambient").fails("RG170", "Namespace");
    }
    for labels in ["", &format!("{ambient}, {injected}"), &format!("{ambient}, istio-injection: disabled")] {
        check(&run(labels, "ambient").ok().stdout, "").are(&["RG091"]);
    }
    for (field, value, code) in [
        ("metadata/labels/sidecar.istio.io~1inject", "'true'", "RG170"),
        ("metadata/labels/istio.io~1dataplane-mode", "none", "RG170"),
        ("metadata/labels/istio.io~1use-waypoint", "other", "RG170"),
        ("spec/hostNetwork", "true", "RG170"),
        ("metadata/annotations/ambient.istio.io~1bypass-inbound-capture", "'true'", "RG150"),
    ] {
        let workload = with(CLUSTER, &[(&format!("/spec/workerGroupSpecs/0/template/{field}"), value)]);
        render_a(&workload, AMBIENT).fails(code, "workerGroupSpecs[0]");
    }
    render_a(CLUSTER, &format!("platform: none, {AMBIENT}")).fails("RG003", "no mesh");
    render_a(CLUSTER, &format!("{AMBIENT}, access: {{istioVersion: '1.24'}}")).fails("RG003", "1.25");
    render_a(CLUSTER, "mesh: {mode: ambient, enabled: false}").fails("RG003", "mesh.enabled");
}

#[test]
fn pods_with_sidecars_are_kept_from_their_namespaces_waypoint() {
    let both = namespace("istio.io/dataplane-mode: ambient, istio-injection: enabled, istio.io/use-waypoint: way");
    for (workload, port) in [(CLUSTER, SUBMIT), (SERVICE, "--port 8000 --path /app")] {
        for mode in ["sidecar", "direct"] {
            let out = rendered(&joined(&[workload, &both]), &format!("mesh: {{mode: {mode}}}"));
            expect(&out, &name_of(workload), &[("--from b/default-editor", port, "no")]);
        }
    }
    render_a(&joined(&[CLUSTER, &both]), "mesh: {mode: ambient, waypoint: other}").fails("RG170", "mesh.waypoint");
}

#[test]
fn init_chooses_the_mode_that_the_namespace_asks_for() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "ray.yaml", &joined(&[CLUSTER, &namespace("istio.io/dataplane-mode: ambient")]));
    run(raygate().args(["init", "-n", "a"]).arg(folder.path()), "").ok();
    assert_eq!(yaml(&read(folder.path().join("ray-access.yaml")))["spec"]["mesh"]["mode"], "ambient");
}

#[test]
fn clusters_that_are_created_later_are_enrolled_too() {
    let out = render_a(PROFILE, &format!("{AMBIENT}, runtimeClusters: true")).ok();
    let guard = out.one("ValidatingAdmissionPolicy").to_string();
    assert!(guard.contains("dataplane-mode") && guard.contains("bypass-inbound-capture"));
    expect(
        &out,
        "runtime",
        &[("--from a/default-editor", "--port 43210", "yes"), ("--from b/default-editor", SUBMIT, "no")],
    );
}

#[test]
fn each_profile_gets_the_mode_of_its_namespace() {
    let ambient = namespace("istio.io/dataplane-mode: ambient");
    let input = joined(&[CLUSTER, &ambient, &named(&namespace("istio-injection: enabled"), "b")]);
    let of = |spec: &str, profile: &str| {
        let objects = render(&input, spec).ok().objects().into_iter();
        objects.filter(|it| it["metadata"]["namespace"] == profile).collect::<Vec<_>>()
    };
    let both = "profiles: {names: [a, b]}";
    assert_eq!(of(both, "a"), of(&format!("profiles: {{names: [a]}}, {AMBIENT}"), "a"));
    assert_eq!(of(both, "b"), of("profiles: {names: [b]}, mesh: {mode: sidecar}", "b"));
    assert!(
        of(both, "a").iter().any(|it| it["kind"] == "Gateway")
            && of(both, "b").iter().all(|it| it["kind"] != "Gateway")
    );
    // Where tenants write the input, they do not choose the mode.
    render_a(&joined(&[CLUSTER, &ambient]), "workloadOverrides: false").fails("RG170", "mesh.mode: ambient");
}

#[test]
fn a_contributor_gets_in_only_where_kubeflows_policy_admits_them() {
    let contributor = |metadata: &str, spec: &str| {
        let rule = "when: [{key: 'request.headers[kubeflow-userid]', values: [bo@x.io]}]";
        format!(
            "{{apiVersion: security.istio.io/v1, kind: AuthorizationPolicy, metadata: {{name: bo, {metadata}, \
             annotations: {{user: bo@x.io, role: edit}}}}, spec: {{{}}}}}\n",
            spec.replace("RULE", rule)
        )
    };
    for (metadata, spec, answer) in [
        ("namespace: a", "rules: [{RULE}]", "yes"),
        ("namespace: b", "rules: [{RULE}]", "no"),
        ("namespace: a", "action: AUDIT, rules: [{RULE}]", "no"),
        ("namespace: a", "selector: {matchLabels: {app: other}}, rules: [{RULE}]", "no"),
        ("namespace: a", "rules: [{RULE, to: [operation: {methods: [GET]}]}]", "no"),
    ] {
        let out = rendered(&joined(&[CLUSTER, &contributor(metadata, spec)]), AMBIENT);
        expect(&out, "demo", &[(&user("bo@x.io"), SUBMIT, answer), (&user("own@x.io"), SUBMIT, "yes")]);
    }
}

#[test]
fn the_jobs_of_a_profile_share_one_waypoint_and_keep_their_own_grants() {
    let jobs: Vec<_> = (0..50).map(|number| named(JOB, &format!("job-{number}"))).collect();
    let spec = format!("{AMBIENT}, access: {{grants: [{{role: run, users: [bo@x.io], workloads: [job-1]}}]}}");
    let out = rendered(&jobs.join("---\n"), &spec);
    // A job that is rendered later names the same object, so applying it restarts nothing.
    assert_eq!(out.one("Gateway"), rendered(JOB, AMBIENT).one("Gateway"));
    check(&out.stdout, "").are(&[]);
    expect(&out, "job-1", &[(&user("bo@x.io"), SUBMIT, "yes"), ("--from b/default-editor", SUBMIT, "no")]);
    expect(&out, "job-2", &[(&user("bo@x.io"), SUBMIT, "no"), (&user("own@x.io"), SUBMIT, "yes")]);
}

#[test]
fn explain_shows_the_addresses_that_a_sidecar_can_call() {
    let explained = yaml(&command("explain -o json", &rendered(CLUSTER, AMBIENT).stdout).ok().stdout);
    assert_eq!(
        explained["workloads"][0]["addresses"],
        yaml("['http://demo-dashboard:8265', 'ray://demo-client:10001']")
    );
}

#[test]
fn setup_gives_the_operators_step_until_the_input_shows_it() {
    let operator = |labels: &str| {
        format!(
            "{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: ray-operator, namespace: ray-system}}, spec: {{template: {{\
             metadata: {{labels: {{app.kubernetes.io/component: kuberay-operator, {labels}}}}}, spec: {{serviceAccountName: op}}}}}}}}\n"
        )
    };
    let setup = |labels| command("setup -n a", &joined(&[JOB, PROFILE, &operator(labels), &access("a", AMBIENT)])).ok();
    let before = setup("");
    for text in [&before.stdout, &before.stderr] {
        assert!(text.contains("kubectl patch deployment ray-operator --namespace ray-system"), "{text}");
    }
    let after = setup("istio.io/dataplane-mode: ambient, sidecar.istio.io/inject: 'false'");
    assert!(after.stdout.contains("needs no object") && !after.stderr.contains("RG100"), "{after:?}");
}

#[test]
fn envoy_gateways_proxies_must_be_ambient_too() {
    let route = "ingress: {enabled: false}, httpRoute: {implementation: envoyGateway, parentRefs: [{name: edge, namespace: edge}], \
                 host: ray.example.com, auth: {mode: none}, source: {trusted: true}}";
    for (label, is_refused) in [("istio-injection: enabled", true), ("istio.io/dataplane-mode: ambient", false)] {
        let home = named(&namespace(label), "envoy-gateway-system");
        let said = rendered(&joined(&[CLUSTER, &home]), &format!("{AMBIENT}, {route}")).stderr;
        assert_eq!(said.contains("Put the proxies in the ambient mesh"), is_refused, "{said}");
    }
}
