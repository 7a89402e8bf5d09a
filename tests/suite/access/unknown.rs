//! What raygate does not know stays unknown: a guess removes no finding, and what it cannot read is reported.

use serde_json::{Value, json};

use crate::support::audit::*;
use crate::support::network::network_policy;
use crate::support::*;

const NO_MESH: &str = "platform: none, ingress: {enabled: false}";
const ON_DEMO: &str = "selector: {matchLabels: {ray.io/cluster: demo}}";

fn beside(spec: &str, objects: &str) -> String {
    joined(&[&render_a(CLUSTER, spec).ok().stdout, objects])
}

fn object(api_version: &str, kind: &str, spec: &str) -> String {
    format!("{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: mine, namespace: a}}, spec: {{{spec}}}}}\n")
}

fn virtual_service(gateway: &str, rule: &str) -> String {
    let route = "route: [destination: {host: demo-head-svc, port: {number: 8265}}]";
    let spec = format!("gateways: [{gateway}], hosts: ['*'], http: [{{{route}, {rule}}}]");
    object("networking.istio.io/v1", "VirtualService", &spec)
}

fn http_route(rule: &str) -> String {
    let spec = format!("parentRefs: [{{name: edge, namespace: gateways}}], rules: [{{{rule}}}]");
    object("gateway.networking.k8s.io/v1", "HTTPRoute", &spec)
}

fn diff(old: &str, new: &str) -> Out {
    let folder = tempfile::tempdir().unwrap();
    run(raygate().arg("diff").arg(write(folder.path(), "old.yaml", old)).arg("-"), new)
}

#[test]
fn no_word_in_an_annotation_or_a_label_of_any_object_removes_a_finding() {
    let backend = "backendRefs: [{name: demo-head-svc, port: 8265}]";
    let ingress = "ingressClassName: kong, defaultBackend: {service: {name: demo-head-svc, port: {number: 8265}}}";
    let routes = [
        virtual_service("edge/public", ""),
        http_route(backend),
        object("networking.k8s.io/v1", "Ingress", ingress),
        object("route.openshift.io/v1", "Route", "to: {name: demo-head-svc}, port: {targetPort: 8265}"),
    ];
    let words = ["auth", "sso", "login", "resource-policy", "plugin", "jwt", "kuberay", "waypoint"];
    let mut random = fastrand::Rng::with_seed(23);
    for route in routes {
        let plain = beside(NO_MESH, &route);
        let mut objects = documents(&plain);
        for (object, map) in objects.iter_mut().zip(std::iter::repeat(["annotations", "labels"])) {
            for key in map {
                let [prefix, name] = [&["helm.sh", "example.com"][..], &words].map(|it| random.choice(it).unwrap());
                object["metadata"][key][format!("{prefix}/{name}")] = json!(random.choice(words));
            }
        }
        assert_eq!(check(&stream(&objects), "").has("RG059", "no login").codes(), check(&plain, "").codes(), "{route}");
    }
}

#[test]
fn a_policy_may_be_a_login_only_in_its_targets_namespace() {
    let route = http_route("backendRefs: [{name: demo-head-svc, port: 8265}]");
    let attached = object("kuadrant.io/v1", "AuthPolicy", "targetRefs: [{kind: HTTPRoute, name: mine}]");
    check(&beside(NO_MESH, &joined(&[&route, &attached])), "").has("RG088", "login");
    let elsewhere = attached.replace("namespace: a", "namespace: b");
    check(&beside(NO_MESH, &joined(&[&route, &elsewhere])), "").has("RG059", "no login");
}

#[test]
fn a_name_a_note_or_another_packages_waypoint_closes_nothing() {
    let grant = format!("{ON_DEMO}, rules: [from: [source: {{principals: [cluster.local/ns/b/sa/kuberay-tests]}}]]");
    check(&beside("", &policy("mine", &grant)), "-n a").has("RG074", "b/kuberay-tests");

    let other = with(&named(CLUSTER, "open"), &[("/metadata/namespace", "b")]);
    let unmeshed = joined(&[&namespace("").replace("name: a", "name: b"), &other]);
    check(&beside("mesh: {mode: ambient, waypoint: waypoint}", &unmeshed), "").has("RG070", "b/open");

    let folder = tempfile::tempdir().unwrap();
    let config = |spec| format!("-c {}", write(folder.path(), "access.yaml", &access("ray-access", spec)).display());
    let ingress = "ingressClassName: nginx, defaultBackend: {service: {name: demo-head-svc, port: {number: 8265}}}";
    let note = "{raygate.fn/generated-by: x, raygate.fn/installation: 'ingressClass=nginx:kubeflow'}";
    let noted = with(&object("networking.k8s.io/v1", "Ingress", ingress), &[("/metadata/annotations", note)]);
    check(&beside("", &noted), &config("")).has("RG059", "no login");

    let open_route = "platform: none, networkPolicy: {enabled: false}, ingress: {auth: {mode: none}}";
    let published = render_a(&with(CLUSTER, &[("/spec/headGroupSpec/serviceType", "LoadBalancer")]), open_route);
    assert!(command(&format!("check {}", config(open_route)), &published.ok().stdout).stdout.contains("error RG059"));
}

#[test]
fn a_token_that_kubeflows_kuberay_would_drop_may_be_no_login() {
    let cluster = with(CLUSTER, &[("/spec/authOptions", "{mode: token}")]);
    for (spec, doubts) in [("", 1), ("kuberayVersion: 1.7.0", 0)] {
        let input = joined(&[&render_a(&cluster, spec).ok().stdout, &virtual_service("edge/public", "")]);
        assert_eq!(check(&input, "").codes().iter().filter(|code| **code == "RG088").count(), doubts, "{spec}");
    }
}

#[test]
fn a_route_can_undo_kubeflows_login() {
    let behind = |rule| check(&beside("", &virtual_service("kubeflow/kubeflow-gateway", rule)), "");
    behind("headers: {request: {set: {Kubeflow-UserID: owner@example.com}}}").has("RG072", "header");
    behind("headers: {request: {add: {kubeflow-groups: admins}}}").has("RG072", "header");
    behind("match: [uri: {prefix: /dex/ray/}]").has("RG059", "/dex/ray/");
    behind("match: [uri: {prefix: /dexter/}], headers: {request: {remove: [kubeflow-groups]}}").are(&[]);

    let mirror = "filters: [{type: RequestMirror, requestMirror: {backendRef: {name: demo-head-svc, port: 8265}}}]";
    let mirrored = http_route(&format!("backendRefs: [{{name: shop, port: 80, {mirror}}}]"));
    check(&beside(NO_MESH, &mirrored), "").has("RG059", "no login");
}

#[test]
fn whatever_selects_rays_pods_and_cannot_be_read_is_reported_by_check_and_diff() {
    let labels = "{ray.io/cluster: demo}";
    for unread in [
        object("cilium.io/v2", "CiliumNetworkPolicy", &format!("endpointSelector: {{matchLabels: {labels}}}")),
        object("cilium.io/v2", "CiliumNetworkPolicy", "endpointSelector: {}"),
        object("projectcalico.org/v3", "NetworkPolicy", "selector: has(ray.io/cluster)"),
        object("networking.istio.io/v1", "ServiceEntry", &format!("workloadSelector: {{labels: {labels}}}")),
        object(
            "networking.istio.io/v1",
            "Sidecar",
            &format!("workloadSelector: {{labels: {labels}}}, ingress: [{{}}]"),
        ),
    ] {
        check(&beside("", &unread), "").has("RG121", "selects the pods of RayCluster a/demo");
        check(&beside("", &unread.replace("namespace: a", "namespace: b")), "").are(&[]);
        let changed = diff(&beside("", ""), &beside("", &unread));
        assert_eq!((changed.status, changed.codes()), (1, vec!["RG121"]), "{unread}");
        assert_eq!(diff(&beside("", &unread), &beside("", &unread)).status, 0);
    }
    let attached =
        object("networking.gke.io/v1", "HealthCheckPolicy", "targetRef: {kind: Service, name: demo-head-svc}");
    check(&beside("", &attached), "").are(&[]);
    let fleet = object("example.com/v1", "Fleet", &format!("template: {{spec: {}}}", yaml(CLUSTER)["spec"]));
    render_a(&fleet, "").says(&["RG016"]);
}

#[test]
fn the_last_of_two_namesakes_of_one_group_counts() {
    let [on, off] = ["enabled", "disabled"].map(|value| namespace(&format!("istio-injection: {value}")));
    check(&beside("", &joined(&[&off, &on])), "").are(&[]);
    check(&beside("", &joined(&[&on, &off])), "").has("RG070", "istio-injection");
    let open = object("networking.k8s.io/v1", "NetworkPolicy", "podSelector: {}, ingress: [{}]");
    let namesake = object("projectcalico.org/v3", "NetworkPolicy", "selector: app == 'db'");
    check(&beside(NO_MESH, &joined(&[&open, &namesake])), "").has("RG070", "plaintext");
}

#[test]
fn a_policy_counts_by_the_injectors_labels_and_on_serves_port_of_any_node() {
    let by_name = "selector: {matchLabels: {service.istio.io/canonical-name: kuberay}}, rules: [{}]";
    check(&beside("", &policy("mine", by_name)), "-n a").has("RG070", "6379");
    let on_workers = "selector: {matchLabels: {ray.io/node-type: worker}}, rules: [to: [operation: {ports: ['8000']}]]";
    check(&beside("", &policy("mine", on_workers)), "-n a").has("RG070", "8000");
    let refused = network_policy("mine", "podSelector: {matchLabels: {team: 'a-*'}}");
    check(&beside(NO_MESH, &refused), "-n a").has("RG080", "API server");
}

#[test]
fn each_running_pod_is_judged_in_any_order_and_so_is_the_next() {
    let objects = render_a(CLUSTER, "").ok().objects();
    let template = &objects.last().unwrap()["spec"]["workerGroupSpecs"][0]["template"];
    let pod = |name: &str, excluded: &str| {
        let mut pod = template.clone();
        let own = [("cluster", "demo"), ("group", "cpu"), ("node-type", "worker")];
        own.into_iter().for_each(|(key, value)| pod["metadata"]["labels"][format!("ray.io/{key}")] = json!(value));
        pod["metadata"]["annotations"]["traffic.sidecar.istio.io/excludeInboundPorts"] = json!(excluded);
        pod["spec"]["initContainers"] = json!([{"name": "istio-proxy"}]);
        (pod["apiVersion"], pod["kind"], pod["metadata"]["name"]) = (json!("v1"), json!("Pod"), json!(name));
        (pod["metadata"]["namespace"], pod["metadata"]["creationTimestamp"]) =
            (json!("a"), json!("2026-01-01T00:00:00Z"));
        pod
    };
    let judged = |objects: &[Value], pods: [Value; 2]| check(&stream(&[objects, &pods].concat()), "");
    judged(&objects, [pod("x", ""), pod("y", "")]).are(&[]);
    judged(&objects, [pod("x", "52365"), pod("y", "")]).has("RG070", "52365");
    judged(&objects, [pod("x", ""), pod("y", "52365")]).has("RG070", "52365");
    let mut changed = objects.clone();
    changed.last_mut().unwrap()["spec"]["workerGroupSpecs"][0]["template"]["metadata"]["labels"]["sidecar.istio.io/inject"] =
        json!("false");
    judged(&changed, [pod("x", ""), pod("y", "")]).has("RG070", "workerGroupSpecs[0]");
}

#[test]
fn diff_never_takes_what_it_cannot_judge_for_no_gain() {
    let external = |more: &str| {
        render_with(&access("x", ""), &access("x", &format!("namespace: a, clusters: [name: demo], {more}")))
    };
    let wide = external("access: {allowAnyNamespace: true, principals: ['*']}");
    let out = diff(&external("").ok().stdout, &wide.ok().stdout);
    assert!(out.status == 1 && out.stdout.contains("cannot tell"), "{out:?}");

    let on_istio = "platform: istio, ingress: {enabled: false}";
    let out = diff(&beside(&format!("{on_istio}, runtimeClusters: true"), ""), &beside(on_istio, ""));
    assert_eq!((out.status, out.codes()), (1, vec!["RG016"]));
    let bare = with(CLUSTER, &[("/metadata/namespace", "a")]);
    assert!(diff(&beside(on_istio, ""), &bare).stdout.contains("plaintext callers can now run code"));

    let run = JOB.replace("  name: train", "  generateName: train-");
    let open = with(
        &run,
        &[("/spec/rayClusterSpec/headGroupSpec/template/metadata/labels", "{sidecar.istio.io/inject: 'false'}")],
    );
    assert_eq!([&run, &open].map(|first| diff(&run, &joined(&[first, &run])).status), [0, 1]);
}

#[test]
fn the_sidecars_own_ports_are_not_rays() {
    let direct = "mesh: {mode: direct, serviceRanges: [10.96.0.0/12]}";
    let scraped = beside(&format!("{direct}, access: {{metricsFrom: [watch/prometheus]}}"), "");
    let gained = diff(&beside(direct, ""), &scraped).stdout;
    assert!(gained.contains("read the metrics") && !gained.contains("run code"), "{gained}");
}

#[test]
fn the_operator_and_istiod_of_the_input_are_the_ones_that_count() {
    let deployment = |labels: &str, image: &str| {
        let pod = format!(
            "metadata: {{labels: {{{labels}}}}}, spec: {{serviceAccountName: own, containers: [image: '{image}']}}"
        );
        object("apps/v1", "Deployment", &format!("template: {{{pod}}}")).replace("namespace: a", "namespace: system")
    };
    let operator = joined(&[JOB, &deployment("app.kubernetes.io/component: kuberay-operator", "operator:v1.7.0")]);
    let question = "--from system/own --to train --port 8265";
    assert_ne!(verdict(&render_a(&operator, "").ok().stdout, question), "no");
    for spec in ["access: {operator: other/operator}", "workloadOverrides: false"] {
        assert_eq!(verdict(&render_a(&operator, spec).ok().stdout, question), "no", "{spec}");
    }
    let old = joined(&[CLUSTER, &deployment("app: istiod", "pilot:1.24.3-distroless")]);
    assert!(!render_a(&old, "").ok().stdout.contains("erviceAccounts:"));
}

#[test]
fn the_users_own_objects_that_cut_ray_off_are_reported() {
    let sidecar = |selector: &str, hosts: &str| {
        let spec = format!("workloadSelector: {{labels: {{{selector}}}}}, egress: [hosts: [{hosts}]]");
        object("networking.istio.io/v1", "Sidecar", &spec)
    };
    check(&beside("", &sidecar("ray.io/cluster: demo", "storage/*")), "")
        .has("RG084", "do not know the Service demo-groups");
    check(&beside("", &sidecar("ray.io/cluster: demo", "./*")), "").are(&[]);
    let for_another = sidecar("app: notebook-controller", "'*/*'").replace("namespace: a", "namespace: kubeflow");
    render_a(&joined(&[JOB, &for_another]), "").reminds(&["RG100"]);

    let no_egress = network_policy("none", "podSelector: {}, policyTypes: [Egress]");
    let nodes = "podSelector: {matchLabels: {ray.io/is-ray-node: 'yes'}}, policyTypes: [Egress], egress: [{}]";
    let spec = format!("{NO_MESH}, access: {{operator: ray/operator}}");
    render_a(&joined(&[JOB, &no_egress, &network_policy("nodes", nodes)]), &spec).says(&["RG038"]);
}

#[test]
fn a_pipe_inside_a_substitution_does_not_end_the_start_command() {
    let args = "['ray start --head --node-ip-address=$(hostname -i | cut -f1) --dashboard-port=9000 | tee --port=1']";
    let out = render_a(&with(CLUSTER, &[("/spec/headGroupSpec/template/spec/containers/0/args", args)]), "").ok();
    assert_eq!(out.get("Service", "demo-dashboard")["spec"]["ports"][0]["port"], 9000);
}

#[test]
fn a_caller_can_leave_its_jwt_out_and_spell_a_method_as_it_likes() {
    let beside =
        |spec: &str| joined(&[&render_a(CLUSTER, "").ok().stdout, &policy("mine", &format!("{ON_DEMO}, {spec}"))]);
    let without = beside("rules: [{from: [{source: {notRequestPrincipals: ['*']}}]}]");
    check(&without, "-n a").has("RG070", "plaintext");
    assert_eq!(verdict(&without, "-n a --from plaintext --to demo --port 8265"), "yes");
    check(&beside("rules: [{when: [{key: 'request.auth.claims[team]', notValues: [x]}]}]"), "-n a")
        .has("RG070", "plaintext");
    check(&beside("rules: [{from: [{source: {requestPrincipals: ['*']}}]}]"), "-n a").are(&["RG073"]);

    let open = "rules: [{to: [{operation: {ports: ['8265'], methods: [post]}}]}]";
    check(&beside(open), "-n a").has("RG070", "run code");
    // An older Istio would match no request by this DENY.
    let denied = policy("deny", &format!("{ON_DEMO}, action: DENY, {open}"));
    check(&joined(&[&beside(&open.replace("post", "POST")), &denied]), "-n a").has("RG070", "run code");
}

#[test]
fn what_kubectl_would_apply_or_a_proxy_would_read_is_not_passed_over() {
    let sound = render_a(CLUSTER, "").ok().stdout;
    let local = |spec: &str| {
        with(&policy("mine", spec), &[("/metadata/annotations", "{config.kubernetes.io/local-config: 'true'}")])
    };
    for spec in ["rules: [{}]".into(), format!("{ON_DEMO}, rules: [{{}}]")] {
        check(&joined(&[&sound, &local(&spec)]), "-n a").are(&["RG123"]);
        render_a(&joined(&[CLUSTER, &local(&spec)]), "").says(&["RG123"]);
    }
    function(&resource_list(&joined(&[CLUSTER, &local("rules: [{}]")]), &access("x", "namespace: a"))).says(&[]);

    let settings = |text: &str| {
        format!(
            "{{apiVersion: v1, kind: ConfigMap, metadata: {{name: c, namespace: a}}, data: {{file: \"{text}\"}}}}\n"
        )
    };
    for file in [
        r"location / {\n proxy_pass http://demo-head-svc:8265;\n}",
        r"backend ray\n server one demo-dashboard.a.svc:8265",
    ] {
        check(&joined(&[&sound, &settings(file)]), "").are(&["RG121"]);
    }
    for client in [
        "http://demo-head-svc:8265",
        r"import ray\nray.init('ray://demo-head-svc:10001')",
        r"a: 1\nurl: http://demo-head-svc.b",
    ] {
        check(&joined(&[&sound, &settings(client)]), "").are(&[]);
    }
}

#[test]
fn a_finding_about_a_call_that_fails_names_its_cause() {
    let guard = "{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: own}, spec: {ingress: [{from: [{podSelector: {}}]}]}}\n";
    assert!(render_a(&joined(&[CLUSTER, guard]), "").says(&["RG091"]).stderr.contains("NetworkPolicy own"));
    let off = "{apiVersion: security.istio.io/v1, kind: PeerAuthentication, metadata: {name: 'off'}, spec: {mtls: {mode: DISABLE}}}\n";
    let said = render_a(&joined(&[CLUSTER, off]), "").ok().stderr;
    assert!(said.contains("PeerAuthentication a/off switches mTLS off") && !said.contains("Admit `"), "{said}");
    let variable = with(CLUSTER, &[("/spec/workerGroupSpecs/0/template/spec/serviceAccountName", "'${ACCOUNT}'")]);
    assert!(!check(&variable, "-n a").codes().contains(&"RG085"));

    let local = with(SERVICE, &[("/spec/serveConfigV2", "'http_options: {host: 127.0.0.1}'")]);
    assert!(
        render_a(&local, "kubeflowGateway: {endpoints: [serve]}").says(&["RG027", "RG067"]).stderr.contains("loopback")
    );
    // The operator asks Serve's proxy on the head about its health.
    render_a(&local, "").says(&["RG027"]);
    assert!(
        command("can-reach --platform none --from plaintext --to summarizer --port 8000", &local)
            .stdout
            .contains("loopback")
    );

    // A NetworkPolicy keeps the port closed, and the nodes' calls to it fail all the same.
    let around = with(
        CLUSTER,
        &[(
            "/spec/headGroupSpec/template/metadata/annotations",
            "{traffic.sidecar.istio.io/excludeInboundPorts: '6379'}",
        )],
    );
    assert!(render_a(&around, "networkPolicy: {enabled: true}").ok().codes().contains(&"RG102"));
}

#[test]
fn a_copy_of_a_rendered_group_does_not_keep_old_edits_in_silence() {
    let mut cluster = render_a(CLUSTER, "").ok().one("RayCluster");
    let mut copy = cluster["spec"]["workerGroupSpecs"][0].clone();
    copy["groupName"] = "copy".into();
    cluster["spec"]["workerGroupSpecs"].as_array_mut().unwrap().push(copy);
    render_a(&stream(&[cluster.clone()]), "").says(&[]);
    let moved = render_a(&stream(&[cluster]), "platform: istio, ingress: {enabled: false}").says(&["RG124"]);
    assert!(moved.stderr.contains("workerGroupSpecs[1].template.spec.serviceAccountName"), "{}", moved.stderr);
}

#[test]
fn an_envoy_filter_is_harmless_only_if_it_merges_limits_and_what_admits_everybody_is_never_a_no() {
    let filter = |apply_to: &str, patch: &str| {
        let spec = format!(
            "configPatches: [{{applyTo: {apply_to}, match: {{context: SIDECAR_INBOUND}}, patch: {{{patch}}}}}]"
        );
        object("networking.istio.io/v1alpha3", "EnvoyFilter", &spec)
    };
    let merge =
        |settings| filter("NETWORK_FILTER", &format!("operation: MERGE, value: {{typed_config: {{{settings}}}}}"));
    let admin = object(
        "policy.networking.k8s.io/v1alpha1",
        "AdminNetworkPolicy",
        "subject: {namespaces: {}}, ingress: [action: Allow]",
    );
    for (spec, object, answer) in [
        ("", merge("stream_idle_timeout: 0s"), "no"),
        // An upgrade may have a list of filters of its own, which lacks the policies.
        ("", merge("upgrade_configs: [{upgrade_type: websocket, filters: [name: router]}]"), "conditional"),
        ("", filter("HTTP_FILTER", "operation: REMOVE"), "conditional"),
        (NO_MESH, admin, "conditional"),
    ] {
        let input = beside(spec, &object);
        assert_eq!(verdict(&input, "--from b/default --to demo --port 8265"), answer, "{object}");
        assert_eq!(check(&input, "").codes().contains(&"RG121"), answer != "no", "{object}");
    }
}

#[test]
fn a_published_program_may_lead_to_ray_however_it_gets_rays_address() {
    let map = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: a}, \
               data: {ray: 'http://demo-head-svc:8265', other: 'http://shop:80'}}\n";
    let service = object("v1", "Service", "type: LoadBalancer, selector: {app: proxy}, ports: [port: 80]");
    let may_lead_on = |container: &str, volumes: &str| {
        let pod = format!("containers: [{{name: c, {container}}}], volumes: [{volumes}]");
        let template = format!("template: {{metadata: {{labels: {{app: proxy}}}}, spec: {{{pod}}}}}");
        let input = beside(NO_MESH, &joined(&[map, &service, &object("apps/v1", "Deployment", &template)]));
        command("check", &input).stdout.contains("a route with no proven login leads to these pods")
    };
    let from_key = |key| format!("env: [{{name: TO, valueFrom: {{configMapKeyRef: {{name: settings, key: {key}}}}}}}]");
    assert!(may_lead_on("args: ['--to=http://demo-head-svc:8265']", ""));
    assert!(may_lead_on("envFrom: [configMapRef: {name: settings}]", ""));
    assert!(may_lead_on("", "{name: v, configMap: {name: settings}}"));
    assert!(may_lead_on(&from_key("ray"), ""));
    assert!(!may_lead_on(&from_key("other"), ""));

    let pod =
        "metadata: {labels: {app: proxy}}, spec: {containers: [{name: c, envFrom: [configMapRef: {name: settings}]}]}";
    let unplaced = object("apps/v1", "Deployment", &format!("template: {{{pod}}}")).replace(", namespace: a", "");
    let namesake = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: 0-other}, data: {a: b}}\n";
    let input = beside(NO_MESH, &joined(&[namesake, map, &service, &unplaced]));
    assert!(command("check -n a", &input).stdout.contains("a route with no proven login leads to these pods"));
}

#[test]
fn a_pattern_may_take_the_paths_of_each_of_its_alternatives() {
    let reaches = |pattern: &str, path: &str| {
        let rule = format!(
            "match: [uri: {{regex: '{pattern}'}}], route: [destination: {{host: models-serve-svc, port: {{number: 8000}}}}]"
        );
        let route = object(
            "networking.istio.io/v1",
            "VirtualService",
            &format!("gateways: [edge/public], hosts: ['*'], http: [{{{rule}}}]"),
        );
        let spec = "platform: none, ingress: {enabled: false}, networkPolicy: {enabled: false}";
        let input = joined(&[&render_a(&named(SERVICE, "models"), spec).ok().stdout, &route]);
        verdict(&input, &format!("--from anonymous --to models --port 8000 --path {path}")) != "no"
    };
    assert!(reaches("/chat(/.*)?|/embed/.*", "/embed/x"));
    assert!(reaches("/chat/.*|/embed/.*", "/embed/x"));
    assert!(reaches("/chat/(a|b)", "/chat/a"));
    assert!(!reaches("/chat/(a|b)", "/embed/x"));
}

#[test]
fn only_a_user_at_the_gateway_is_taken_to_have_rays_token() {
    let open = policy("open", &format!("{ON_DEMO}, rules: [{{}}]"));
    let cluster = with(CLUSTER, &[("/spec/authOptions", "{mode: token}")]);
    let input = joined(&[&render_a(&cluster, "kuberayVersion: 1.7.0").ok().stdout, &open]);
    let as_user = |from| verdict(&input, &format!("--from {from} --to demo --port 8265 --header kubeflow-userid=x"));
    assert_eq!(as_user("b/default"), "conditional");
    assert_eq!(as_user("istio-system/istio-ingressgateway-service-account"), "yes");
}

#[test]
fn an_operators_account_counts_under_its_older_field_too() {
    for account in [
        "serviceAccount: own",
        "serviceAccount: own, serviceAccountName: ''",
        "serviceAccount: old, serviceAccountName: own",
    ] {
        let pod = format!(
            "metadata: {{labels: {{app.kubernetes.io/component: kuberay-operator}}}}, spec: {{{account}, containers: [name: c]}}"
        );
        let operator = object("apps/v1", "Deployment", &format!("template: {{{pod}}}"))
            .replace("namespace: a", "namespace: system");
        let out = render_a(&joined(&[JOB, &operator]), "").ok().stdout;
        assert_ne!(verdict(&out, "--from system/own --to train --port 8265"), "no", "{account}");
    }
}

#[test]
fn a_running_pod_differs_if_its_port_only_starts_with_the_templates() {
    let cluster = with(CLUSTER, &[("/spec/headGroupSpec/rayStartParams/metrics-export-port", "'4000'")]);
    let objects = render_a(&cluster, "").ok().objects();
    let differs = |port: &str| {
        let mut pod = objects.last().unwrap()["spec"]["headGroupSpec"]["template"].clone();
        let own = [("cluster", "demo"), ("group", "headgroup"), ("node-type", "head")];
        own.into_iter().for_each(|(key, value)| pod["metadata"]["labels"][format!("ray.io/{key}")] = json!(value));
        let flags = format!("--min-worker-port=0 --max-worker-port=0 --metrics-export-port={port}");
        pod["spec"]["containers"][0]["args"] = json!([format!("ray start --head {flags}")]);
        pod["spec"]["initContainers"] = json!([{"name": "istio-proxy"}]);
        (pod["apiVersion"], pod["kind"], pod["metadata"]["name"]) = (json!("v1"), json!("Pod"), json!("head"));
        (pod["metadata"]["namespace"], pod["metadata"]["creationTimestamp"]) =
            (json!("a"), json!("2026-01-01T00:00:00Z"));
        command("check", &stream(&[&objects[..], &[pod]].concat())).stdout.contains("metrics-export-port")
    };
    assert!(differs("40001") && !differs("4000"));
}

#[test]
fn a_head_services_target_port_of_zero_is_its_port() {
    let service = "{spec: {ports: [{name: dashboard, port: 8265, targetPort: 0}]}}";
    let cluster = with(CLUSTER, &[("/spec/headGroupSpec/headService", service)]);
    let backend = "ingressClassName: nginx, defaultBackend: {service: {name: demo-head-svc, port: {name: dashboard}}}";
    let input = joined(&[&cluster, &object("networking.k8s.io/v1", "Ingress", backend)]);
    check(&input, "-n a --platform none").are(&["RG059", "RG157"]);
}
