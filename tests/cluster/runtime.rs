//! `runtimeClusters`: what the profile's editor creates later works, and is closed.

use serde_json::{Value, json};

use crate::harness::kubectl::kubectl;
use crate::harness::{Namespace, Ray, gateway, manifests, mode, wait_for, workloads};
use crate::support::*;

const HEAD: &str = "/spec/headGroupSpec";
const LABEL: &str = "/template/metadata/labels/raygate.fn~1created-at";

pub fn as_editor(profile: &Namespace, verb: &str, manifest: &str) -> Out {
    profile.kubectl(&format!("--as system:serviceaccount:{}:default-editor {verb} -f -", profile.name), manifest)
}

/// What the API server would store.
fn admitted(profile: &Namespace, manifest: &str) -> Value {
    yaml(&as_editor(profile, "create --dry-run=server -o yaml", manifest).ok().stdout)
}

/// The standing objects of `profile`. Its policies go with its namespace.
fn objects_for(profile: &Namespace, spec: &str) -> String {
    let uid = profile.get(&format!("namespace/{}", profile.name)).unwrap()["metadata"]["uid"].take();
    let spec = format!("namespace: {}, runtimeClusters: true, {spec}", profile.name);
    let mut objects = render(&manifests::ambient_namespace(&profile.name), &spec).ok().objects();
    objects.retain(|object| object["kind"] != "Namespace");
    for object in objects.iter_mut().filter(|object| object["metadata"]["namespace"] != *profile.name) {
        object["metadata"]["ownerReferences"] =
            json!([{"apiVersion": "v1", "kind": "Namespace", "name": profile.name, "uid": uid}]);
    }
    stream(&objects)
}

/// A profile with the standing objects, once the API server applies them.
pub fn standing(spec: &str) -> Namespace {
    let profile = Namespace::profile("later");
    kubectl("apply -f -", &objects_for(&profile, &format!("kubernetesVersion: '1.34', {spec}"))).ok();
    wait_for(|| {
        let out = as_editor(&profile, "create --dry-run=server -o yaml", CLUSTER);
        out.stdout.contains("raygate.fn/created-at").then_some(()).ok_or(out.stderr)
    });
    profile
}

#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn admission_keeps_a_users_values_and_refuses_those_that_unguard() {
    let urls = "monitoring: {prometheusUrl: 'http://p.ops', grafanaUrl: 'http://g.ops'}";
    let (profile, other) = (standing(urls), Namespace::profile("other"));
    let worker = "/spec/workerGroupSpecs/0";
    let own = [
        (format!("{HEAD}/rayStartParams/node-manager-port"), "'7000'"),
        (format!("{HEAD}/template/spec/containers/0/env"), "[{name: RAY_GRAFANA_HOST, value: mine}]"),
        (format!("{HEAD}/template/spec/serviceAccountName"), "mine"),
        (format!("{worker}/template/spec/serviceAccount"), "old"),
        (format!("{worker}/template/metadata/annotations/sidecar.istio.io~1nativeSidecar"), "'false'"),
    ];
    let changes: Vec<_> = own.iter().map(|(pointer, text)| (pointer.as_str(), *text)).collect();
    let stored = admitted(&profile, &with(CLUSTER, &changes));
    let at = |pointer: String| stored.pointer(&pointer).cloned().unwrap_or_default();
    for (pointer, text) in own.iter().filter(|(pointer, _)| !pointer.ends_with("/env")) {
        assert_eq!(at(pointer.clone()), yaml(text), "{pointer}");
    }
    let env = yaml(
        "[{name: RAY_GRAFANA_HOST, value: mine}, {name: RAY_AUTH_MODE, value: disabled}, {name: RAY_PROMETHEUS_HOST, value: 'http://p.ops'}]",
    );
    assert_eq!(at(own[1].0.clone()), env);
    assert_eq!(at(format!("{worker}/template/spec/serviceAccountName")), Value::Null);
    assert_eq!(at(format!("{worker}/rayStartParams/min-worker-port")), "0");
    assert_eq!([at(format!("{HEAD}{LABEL}")), at(format!("{worker}{LABEL}"))], ["runtime", "runtime"]);

    let main = format!("{worker}/template/spec/containers/0");
    let count = |changes: &[(&str, &str)], words: &str| {
        admitted(&profile, &with(CLUSTER, changes)).to_string().matches(words).count()
    };
    let scaled = ("/spec/enableInTreeAutoscaling", "true");
    assert_eq!(
        count(&[scaled], "disabled"),
        3,
        "the head, the worker and the autoscaler are told to do without a token"
    );
    for sign in [
        ("/spec/authOptions", "{mode: token}"),
        ("/spec/autoscalerOptions/envFrom", "[{secretRef: {name: s}}]"),
        (&format!("{main}/envFrom"), "[{secretRef: {name: s}}]"),
        (&format!("{main}/env"), "[{name: RAY_AUTH_TOKEN, valueFrom: {secretKeyRef: {name: s, key: k}}}]"),
        (&format!("{main}/args"), "['export RAY_AUTH_TOKEN=$(cat /t)']"),
        (&format!("{main}/volumeMounts"), "[{name: t, mountPath: /home/ray/.ray}]"),
    ] {
        assert_eq!(count(&[scaled, sign], "disabled"), 0, "{sign:?}");
    }
    for (change, pods) in [
        ((&*format!("{main}/args"), "['ray start --block']"), 2),
        ((&format!("{worker}/rayStartParams/max-worker-port"), "'10100'"), 2),
        ((&format!("{main}/args"), "['echo ray start; $KUBERAY_GEN_RAY_START_CMD']"), 0),
    ] {
        assert_eq!(count(&[change], "bounded"), pods, "{change:?}");
    }
    let harmless = "{proxy.istio.io/config: 'concurrency: 2', inject.istio.io/templates: 'sidecar,mine', \
                    sidecar.istio.io/interceptionMode: TPROXY, traffic.sidecar.istio.io/excludeInterfaces: net1}";
    assert_eq!(count(&[(&format!("{worker}/template/metadata/annotations"), harmless)], "TPROXY"), 1);

    let untouched = |profile, manifest: &str| admitted(profile, manifest).pointer(&format!("{HEAD}{LABEL}")).is_none();
    let rendered = render(CLUSTER, &format!("namespace: {}", profile.name)).ok().one("RayCluster");
    assert!(untouched(&other, CLUSTER) && untouched(&profile, &stream(&[rendered])));
    assert!(untouched(&profile, &with(CLUSTER, &[("/metadata/annotations/raygate.fn~1skip", "'true'")])));

    for (field, value) in [
        ("metadata/labels/sidecar.istio.io~1inject", "'false'"),
        ("metadata/annotations/sidecar.istio.io~1inject", "'false'"),
        ("metadata/annotations/traffic.sidecar.istio.io~1excludeInboundPorts", "'6380'"),
        ("metadata/annotations/traffic.sidecar.istio.io~1includeInboundPorts", "'8265'"),
        ("metadata/annotations/sidecar.istio.io~1interceptionMode", "NONE"),
        ("metadata/annotations/proxy.istio.io~1config", "'interceptionMode: NONE'"),
        ("metadata/annotations/proxy.istio.io~1config", "'status_port: 8265'"),
        ("metadata/annotations/traffic.sidecar.istio.io~1excludeInterfaces", "'net1, eth0'"),
        ("metadata/annotations/traffic.sidecar.istio.io~1kubevirtInterfaces", "eth0"),
        ("metadata/annotations/istio.io~1reroute-virtual-interfaces", "eth+"),
        ("metadata/annotations/inject.istio.io~1templates", "grpc-agent"),
        ("metadata/annotations/status.sidecar.istio.io~1port", "'8265'"),
        ("metadata/labels/raygate.fn~1created-at", "noon"),
        ("spec/hostNetwork", "true"),
    ] {
        let manifest = with(CLUSTER, &[(&format!("{worker}/template/{field}"), value)]);
        wait_for(|| {
            let out = as_editor(&profile, "create --dry-run=server", &manifest);
            out.stderr.contains("unguarded").then_some(()).ok_or(format!("{field}: {}{}", out.stdout, out.stderr))
        });
    }
}

/// This cluster's API server lacks the stable mutating policies, and takes the validating one.
#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn an_api_server_that_refuses_the_mutating_half_still_admits_clusters() {
    let profile = Namespace::profile("half");
    let refusal = kubectl("apply -f -", &objects_for(&profile, "")).stderr;
    assert!(refusal.contains("no matches for kind \"MutatingAdmissionPolicy\""), "{refusal}");
    // Once this is refused, the validating policy is in force.
    let marked = with(CLUSTER, &[(&format!("{HEAD}{LABEL}"), "noon")]);
    wait_for(|| {
        let out = as_editor(&profile, "create --dry-run=server", &marked);
        out.stderr.contains("unguarded").then_some(()).ok_or(out.stdout)
    });
    assert_eq!(admitted(&profile, CLUSTER).pointer(&format!("{HEAD}{LABEL}")), None);
}

/// The editor creates `cluster`, and then a plain RayJob whose submitter is a pod of the profile.
fn a_plain_cluster_runs_a_job_and_refuses_another_profile(spec: &str, cluster: &str, env: &Value) {
    let (profile, other) = (standing(spec), Namespace::profile("other"));
    as_editor(&profile, "create", cluster).ok();
    let (notebook, stranger) = (profile.caller("default-editor"), other.caller("default-editor"));
    let ray = Ray::ready(&profile, "demo", 1);

    // In ambient mode no route leads to these clusters.
    if !mode::is_ambient() {
        let path = format!("/ray-clusters/{}/demo", profile.name);
        ray.answers_at(&format!("{}{path}", gateway::URL), &[&gateway::as_user(&profile.owner())]);
        ray.asks_each_agent(&format!("{}{path}", gateway::URL), &[&gateway::as_user(&profile.owner())]);
        assert_eq!(gateway::request(&other.owner(), &format!("{path}/"), &[]).status, 403);
    }
    for port in [8265, 6379, 52365] {
        let answer = stranger.request(&format!("http://{}:{port}/", ray.head.pod.ip), &["--max-time", "4"]);
        assert!(answer.status == 0 || answer.status >= 502 || answer.body == "RBAC: access denied", "{answer:?}");
    }

    assert_eq!(crate::kinds::run_task(&ray.head.pod), ray.worker().pod.ip);
    let jobs = "http://demo-head-svc:8265/api/jobs/";
    let body = json!({"submission_id": "by-hand", "entrypoint": "echo done"}).to_string();
    wait_for(|| notebook.request(jobs, &["--json", &body]).with_status(200));
    let container = json!({"name": "submit", "image": workloads::image(), "env": env});
    let spec = json!({
        "entrypoint": "echo done",
        "clusterSelector": {"ray.io/cluster": "demo"},
        "submitterPodTemplate": {"spec": {"restartPolicy": "Never", "containers": [container]}},
    });
    let job = json!({"apiVersion": "ray.io/v1", "kind": "RayJob", "metadata": {"name": "train"}, "spec": spec});
    as_editor(&profile, "create", &job.to_string()).ok();
    wait_for(|| {
        let job = notebook.request(&format!("{jobs}by-hand"), &[]).json()?;
        (job["status"] == "SUCCEEDED").then_some(()).ok_or(job.to_string())
    });
    let done = profile.wait_until("rayjob.ray.io/train", "/status/jobDeploymentStatus", "Complete");
    assert_eq!(done["status"]["jobStatus"], "SUCCEEDED");
}

#[test]
#[ignore = "needs the test cluster: run .ci/e2e"]
fn under_strict_isolation() {
    // The head's workers then take ports from Ray's own range, and the worker's from the kernel.
    let cluster = with(&workloads::cluster(), &[(&format!("{HEAD}/rayStartParams/max-worker-port"), "'10100'")]);
    a_plain_cluster_runs_a_job_and_refuses_another_profile("access: {isolation: strict}", &cluster, &json!([]));
}

mod experiments {
    use super::*;

    #[test]
    #[ignore = "needs the test cluster: run .ci/experiments"]
    fn each_cluster_has_its_own_url_and_no_other_name_leads_anywhere() {
        let (profile, other) = (standing("kubeflowGateway: {endpoints: [dashboard, serve]}"), standing(""));
        let head =
            |name: &str| named(&with(&workloads::cluster_without_token(), &[("/spec/workerGroupSpecs", "[]")]), name);
        profile.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: own}}");
        let bare = [
            ("/metadata/annotations/raygate.fn~1skip", "'true'"),
            ("/spec/headGroupSpec/template/metadata/labels", "{sidecar.istio.io/inject: 'false'}"),
        ];
        let own_account = [("/spec/headGroupSpec/template/spec/serviceAccountName", "own")];
        as_editor(
            &profile,
            "create",
            &joined(&[&head("one"), &with(&head("two"), &own_account), &with(&head("bare"), &bare)]),
        )
        .ok();
        as_editor(&other, "create", &head("theirs")).ok();
        let path = |name: &str| format!("/ray-clusters/{}/{name}", profile.name);
        for name in ["one", "two"] {
            let (ray, url) = (Ray::ready(&profile, name, 0), format!("{}{}", gateway::URL, path(name)));
            crate::harness::dashboard::loads(&ray, &url, &[&gateway::as_user(&profile.owner())]);
            for _ in 0..5 {
                assert!(
                    gateway::request(&profile.owner(), &format!("{url}/api/v0/nodes"), &[])
                        .body
                        .contains(&format!("\"{}\"", ray.head.address))
                );
            }
            assert_eq!(gateway::request(&other.owner(), &format!("{url}/"), &[]).status, 403);
        }
        assert_eq!(gateway::request(&profile.owner(), &format!("/ray/{}/runtime/", profile.name), &[]).status, 404);
        let one = Ray::ready(&profile, "one", 0);
        let (url, headers) = (format!("{}{}", gateway::URL, path("one")), gateway::headers(&profile.owner()));
        assert_eq!(one.submit(&url, &["--headers", &headers], "mirror.py", &[]), "deployed");
        let serve = format!("/ray-clusters-serve/{}/one/x", profile.name);
        let seen =
            wait_for(|| gateway::request(&profile.owner(), &serve, &["-HCookie: oauth2_proxy_kubeflow=a"]).json());
        assert_eq!(seen, json!({"path": "/x", "headers": [], "bytes": 0}));

        // The editor names a Service like a head's, and aims it at another profile's head and at a pod with no sidecar.
        let (theirs, bare) = (Ray::ready(&other, "theirs", 0).head.pod, Ray::ready(&profile, "bare", 0).head.pod);
        profile.kubectl(&format!("label pod {} raygate.fn/created-at=runtime", bare.name), "").ok();
        for (name, pod) in [("abroad", &theirs), ("plain", &bare)] {
            let (metadata, ports) =
                (json!({"name": format!("{name}-head-svc")}), json!([{"name": "http", "port": 8265}]));
            let address =
                json!({"ip": pod.ip, "targetRef": {"kind": "Pod", "name": pod.name, "namespace": pod.namespace}});
            profile.apply(&stream(&[
                json!({"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": {"ports": ports}}),
                json!({"apiVersion": "v1", "kind": "Endpoints", "metadata": metadata, "subsets": [{"addresses": [address], "ports": ports}]}),
            ]));
        }
        for name in ["abroad", "plain", "bare"] {
            for user in [profile.owner(), other.owner()] {
                // Once the gateway knows the address, it is the handshake that fails.
                wait_for(|| {
                    let answer = gateway::request(&user, &format!("{}/api/version", path(name)), &[]);
                    assert_eq!(answer.status, 503, "{name}: {answer:?}");
                    answer.body.contains("remote connection failure").then_some(()).ok_or(format!("{name}: {answer:?}"))
                });
            }
        }
        assert_eq!(gateway::request(&profile.owner(), &format!("{}/", path("nobody")), &[]).status, 503);
    }

    #[test]
    #[ignore = "needs the test cluster: run .ci/experiments"]
    fn in_direct_mode() {
        let mesh = "mesh: {mode: direct, serviceRanges: [198.51.100.0/24]}";
        a_plain_cluster_runs_a_job_and_refuses_another_profile(
            mesh,
            &workloads::cluster_without_token(),
            &json!([{"name": "RAY_AUTH_MODE", "value": "disabled"}]),
        );
    }

    #[test]
    #[ignore = "needs the test cluster: run .ci/experiments"]
    fn a_job_with_a_generated_name_and_a_cluster_of_its_own() {
        let profile = standing("access: {isolation: strict}");

        let submitter = format!(
            "{{spec: {{restartPolicy: Never, containers: [{{name: submit, image: '{}'}}]}}}}",
            workloads::image()
        );
        let changes = [
            ("/metadata", "{generateName: train-}"),
            ("/spec/entrypoint", "echo done"),
            ("/spec/rayClusterSpec/workerGroupSpecs", "[]"),
            ("/spec/submitterPodTemplate", &submitter),
        ];
        let name = as_editor(&profile, "create -o name", &with(&workloads::runnable(JOB), &changes)).ok().stdout;
        let done = profile.wait_until(name.trim(), "/status/jobDeploymentStatus", "Complete");
        assert_eq!(done["status"]["jobStatus"], "SUCCEEDED");
    }
}
