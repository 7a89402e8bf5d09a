//! RayService, RayJob and RayCronJob: who gets in, and which Service answers.

use serde_json::json;

use crate::support::istio::*;
use crate::support::kuberay::pods;
use crate::support::*;

const NONE: [u16; 0] = [];
const SERVE: &str = "kubeflowGateway: {enabled: false}, ingress: {controller: nginx, auth: {mode: none}, \
                     source: {trusted: true}, hosts: [{host: m.example.com, paths: [{endpoint: serve}]}]}";

#[test]
fn each_kind_admits_its_profile_its_owner_and_what_the_operator_needs() {
    let kinds = [("RayCluster", &[][..]), ("RayService", &[8000, 8265]), ("RayJob", &[8265]), ("RayCronJob", &[8265])];
    let input = joined(&[CLUSTER, SERVICE, JOB, &cron_job()]);
    for spec in ["", "access: {isolation: strict}"] {
        let out = render_a(&input, spec).says(&[]);
        let mesh = Mesh::kubeflow(&out, "a");
        for (kind, operator) in kinds {
            let pods = pods(&out.one(kind));
            assert_eq!(mesh.open_ports(&pods[0], OPERATOR), operator, "{kind}");
            assert!(mesh.admits(&pods[0], login(OWNER, 8265)), "{kind}");
            assert!(!mesh.admits(&pods[0], login("stranger@example.com", 8265)), "{kind}");
            for pod in &pods {
                assert_eq!(Mesh::plain(&out, "a").open_ports(pod, "a/default-editor"), RAY_PORTS);
                assert!(["b/default-editor", PLAINTEXT].iter().all(|from| mesh.open_ports(pod, from).is_empty()));
                assert!(pods.iter().all(|peer| mesh.carries(peer, pod, 45678)), "{kind}");
            }
        }
    }
}

#[test]
fn a_ray_service_is_routed_through_the_operators_services_only() {
    let out = render_a(SERVICE, "").says(&[]);
    assert_eq!(out.paths(), ["summarizer.a.ray.localhost / Prefix summarizer-head-svc:8265"]);
    assert_eq!(out.one("VirtualService")["spec"]["http"][1]["route"][0]["destination"]["host"], "summarizer-head-svc");
}

#[test]
fn serve_can_be_routed_alone_to_head_and_workers() {
    let out = render_a(SERVICE, SERVE).says(&[]);
    assert_eq!(out.paths(), ["m.example.com / Prefix summarizer-serve-svc:8000"]);
    assert!(out.all("VirtualService").is_empty());
    for pod in pods(&out.one("RayService")) {
        assert_eq!(Mesh::kubeflow(&out, "a").open_ports(&pod, "ingress-nginx/ingress-nginx"), [8000]);
    }
    let ports = "[{name: dashboard, containerPort: 8265}, {name: serve, containerPort: 9000}]";
    let head_ports = "/spec/rayClusterConfig/headGroupSpec/template/spec/containers/0/ports";
    let listens = ("/spec/serveConfigV2", "'http_options: {port: 9000}'");
    let moved = with(SERVICE, &[(head_ports, ports), listens, ("/spec/serveService/metadata/name", "front")]);
    let out = render_a(&moved, SERVE).says(&[]);
    assert_eq!(out.paths(), ["m.example.com / Prefix front:9000"]);
    assert!(Mesh::kubeflow(&out, "a").admits(&pods(&out.one("RayService"))[0], call(OPERATOR, 9000)));
    render_a(&with(SERVICE, &[(head_ports, "[{name: dashboard, containerPort: 8265}]")]), SERVE)
        .fails("RG056", "serve");
    render_a(&with(SERVICE, &[listens]), SERVE).fails("RG056", "9000");
    assert_eq!(render_a(CLUSTER, SERVE).says(&[]).paths(), ["m.example.com / Prefix demo-apps:8000"]);
}

#[test]
fn incremental_upgrade_has_a_stable_dashboard_but_no_stable_serve_service() {
    let input = with(SERVICE, &[("/spec/upgradeStrategy/type", "NewClusterWithIncrementalUpgrade")]);
    assert!(render_a(&input, "").says(&["RG059", "RG067"]).stderr.contains("summarizer-gateway"));
    render_a(&input, SERVE).fails("RG053", "Gateway");
}

#[test]
fn where_kuberay_versions_differ_the_version_decides() {
    let name = format!("{}-model", "x".repeat(39));
    let backend = |out: Out| out.paths()[0].split(' ').next_back().unwrap().to_owned();
    let (long, short) = (format!("{name}-head-svc:8265"), format!("{}-head-svc:8265", &name[4..]));
    assert_eq!(backend(render_a(&named(SERVICE, &name), "").says(&["RG040"])), short);
    assert_eq!(backend(render_a(&named(SERVICE, &name), "kuberayVersion: 1.3.2").says(&[])), short);
    assert_eq!(backend(render_a(&named(SERVICE, &name), "kuberayVersion: '1.7'").says(&[])), long);

    render_a(JOB, "ingress: {backend: headService}").fails("RG053", "dedicated");
    assert_eq!(
        backend(render_a(JOB, "kuberayVersion: '1.7', ingress: {backend: headService}").says(&[])),
        "train-head-svc:8265"
    );
    let bare = "platform: none, networkPolicy: {enabled: false}, ingress: {auth: {mode: none}}";
    assert_eq!(backend(render_a(JOB, bare).says(&["RG040"])), "train-head-svc:8265");
    render_a(&cron_job(), bare).fails("RG053", "raygate.fn/raycronjob");
}

#[test]
fn the_submitter_gets_the_account_and_a_sidecar_that_lets_its_job_end() {
    for (input, kind, pointer) in [(JOB.to_owned(), "RayJob", "/spec"), (cron_job(), "RayCronJob", "/spec/jobTemplate")]
    {
        let template =
            render_a(&input, "").says(&[]).one(kind).pointer(pointer).unwrap()["submitterPodTemplate"].clone();
        assert_eq!(template["metadata"]["labels"], json!({"sidecar.istio.io/inject": "true"}));
        assert_eq!(template["metadata"]["annotations"], json!({"sidecar.istio.io/nativeSidecar": "true"}));
        assert_eq!(
            (&template["spec"]["serviceAccountName"], &template["spec"]["restartPolicy"]),
            (&json!("default-editor"), &json!("Never"))
        );
        assert_eq!(template["spec"]["containers"][0]["image"], "rayproject/ray:2.52.0");
    }
    render_a(JOB, "access: {istioVersion: '1.22'}").says(&["RG038"]);
    for metadata in
        ["{annotations: {sidecar.istio.io/nativeSidecar: 'false'}}", "{labels: {sidecar.istio.io/inject: 'false'}}"]
    {
        let template = format!("{{metadata: {metadata}, spec: {{containers: [{{name: s}}]}}}}");
        render_a(&with(JOB, &[("/spec/submitterPodTemplate", &template)]), "").says(&["RG038"]);
    }
    for mode in ["HTTPMode", "SidecarMode", "InteractiveMode"] {
        let out = render_a(&with(JOB, &[("/spec/submissionMode", mode)]), "").says(&[]);
        assert!(out.one("RayJob")["spec"]["submitterPodTemplate"].is_null());
    }
}

#[test]
fn a_submitter_with_an_account_of_its_own_reaches_the_dashboard_alone() {
    let own =
        with(JOB, &[("/spec/submitterPodTemplate/spec", "{serviceAccountName: submit, containers: [{name: s}]}")]);
    let istio = "platform: istio, ingress: {enabled: false}, access: {operator: ray-system/operator}";
    for (input, spec, from) in
        [(&*own, "access: {isolation: strict}", "a/submit"), (JOB, istio, "a/train-job-submitter")]
    {
        let out = render_a(input, spec).says(&[]);
        assert_eq!(
            format!(
                "a/{}",
                out.one("RayJob")["spec"]["submitterPodTemplate"]["spec"]["serviceAccountName"].as_str().unwrap()
            ),
            from
        );
        assert_eq!(Mesh::plain(&out, "a").open_ports(&pods(&out.one("RayJob"))[0], from), [8265]);
    }
    render_a(JOB, "platform: istio, ingress: {enabled: false}").says(&["RG027"]);
}

#[test]
fn a_job_with_a_cluster_selector_is_a_caller_of_that_cluster() {
    let job = "{apiVersion: ray.io/v1, kind: RayJob, metadata: {name: visit}, spec: {clusterSelector: {ray.io/cluster: demo}}}\n";
    let spec = "platform: istio, ingress: {enabled: false}, access: {operator: ray-system/operator, isolation: strict}";
    let out = render(&joined(&[job, CLUSTER, &named(CLUSTER, "other")]), spec).says(&[]);
    assert_eq!(out.all("AuthorizationPolicy").len(), 4, "the job has no pods to select");
    for from in ["ray-system/operator", "a/visit-job-submitter"] {
        assert_eq!(Mesh::plain(&out, "a").open_ports(&pods(&out.get("RayCluster", "demo"))[0], from), [8265]);
        assert_eq!(Mesh::plain(&out, "a").open_ports(&pods(&out.get("RayCluster", "other"))[0], from), NONE);
    }
    assert!(render(job, spec).says(&["RG038", "RG039"]).all("AuthorizationPolicy").is_empty());
    render(&job.replace("ray.io/cluster", "name"), spec).fails("RG006", "ray.io/cluster");
}

#[test]
fn what_would_stall_the_operator_or_mix_runs_is_reported() {
    let ports = "/spec/rayClusterSpec/headGroupSpec/template/spec/containers/0/ports";
    render_a(&with(JOB, &[(ports, "[{name: gcs, containerPort: 6379}]")]), "").says(&["RG027"]);
    let with_address = with(SERVICE, &[("/spec/rayClusterConfig/headGroupSpec/headService", "{}")]);
    render_a(&with_address, "").says(&[]);
    render_a(&with_address, "mesh: {enabled: false}").says(&["RG027"]);
    render_a(&with(&cron_job(), &[("/spec/jobTemplate/shutdownAfterJobFinishes", "false")]), "").says(&["RG068"]);
    let label = "/spec/rayClusterSpec/headGroupSpec/template/metadata/labels/raygate.fn~1rayjob";
    render_a(&with(JOB, &[(label, "another")]), "").fails("RG006", "another");
}

#[test]
fn kinds_that_share_a_name_share_no_object_and_no_pod() {
    let input = joined(&[&named(CLUSTER, "x"), &named(SERVICE, "x"), &named(JOB, "x")]);
    // KubeRay's own Services do share a name.
    let out = render(&input, "ingress: {enabled: false}").says(&["RG108"]);
    assert_eq!(Mesh::plain(&out, "a").open_ports(&pods(&out.one("RayJob"))[0], OPERATOR), [8265]);
    assert_eq!(Mesh::plain(&out, "a").open_ports(&pods(&out.one("RayCluster"))[0], OPERATOR), NONE);
    render_a(&input, "").fails("RG054", "x.a.ray.localhost");
    render(&joined(&[&named(CLUSTER, "x-job"), &named(JOB, "x")]), "ingress: {enabled: false}")
        .fails("RG008", "x-job-ray");
}

#[test]
fn a_generated_name_is_followed_by_a_label() {
    for (manifest, kind) in [(JOB, "RayJob"), (CLUSTER, "RayCluster")] {
        let input = with(manifest, &[("/metadata", "{generateName: run-}")]);
        let out = render_a(&input, "").says(&["RG068"]);
        assert_eq!(render_a(&out.stdout, "").stdout, out.stdout);
        let (mesh, head) = (Mesh::plain(&out, "a"), pods(&out.one(kind)).remove(0));
        assert_eq!(
            (mesh.open_ports(&head, "a/default-editor"), mesh.open_ports(&head, PLAINTEXT)),
            (RAY_PORTS.into(), vec![])
        );
        assert!(Mesh::kubeflow(&out, "a").admits(&head, login(OWNER, 8265)));
    }
    render_a(&with(SERVICE, &[("/metadata", "{generateName: run-}")]), "").fails("RG053", "a name");
}
