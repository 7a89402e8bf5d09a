//! Running again changes nothing, and a run after any change equals a run from clean.

use serde_json::json;

use crate::support::kuberay::pods;
use crate::support::*;

const SPECS: [&str; 9] = [
    "",
    "namespace: a",
    "namespace: b, access: {isolation: strict, serviceAccountName: ray, istioVersion: '1.24'}",
    "mesh: {nodeAddress: podIP, workerPorts: 20000-20059}, ingress: {enabled: false}",
    "namespace: a, platform: istio, ingress: {controller: traefik, host: r.example.com, path: '/{name}', auth: {url: 'http://x/'}}",
    "platform: none, access: {operator: ray/operator}, ingress: {enabled: false}",
    "mesh: {enabled: false}, ingress: {hosts: [{host: t.example.com, namespace: tools, paths: [{serviceName: t, servicePort: 80}]}]}",
    "selector: {matchLabels: {no: match}}",
    "profiles: {names: [a, b]}",
];

#[test]
fn any_configuration_after_any_other_gives_the_bytes_of_a_first_run() {
    let awkward = CLUSTER
        .replace("  name: demo\n", "  name: demo\n  annotations: {}\n")
        .replace("  headGroupSpec:\n", "  headGroupSpec:\n    enableIngress: true # the operator's\n")
        .replace("    template:\n", "    template:\n      metadata:\n        labels:\n");
    let input = format!("# header\n---\n{}", joined(&[&awkward, JOB, "{kind: ConfigMap, metadata: {name: c}}\n"]));
    let clean = SPECS.map(|spec| render(&input, spec).ok().stdout);
    for (from, rendered) in SPECS.iter().zip(&clean) {
        for (to, expected) in SPECS.iter().zip(&clean) {
            assert_eq!(render(rendered, to).ok().stdout, *expected, "from {from:?} to {to:?}");
        }
    }
    assert_eq!(clean[7], input);
}

#[test]
fn a_second_function_run_is_byte_identical_results_included() {
    let input = joined(&[CLUSTER, SERVICE, JOB, &cron_job()]);
    for spec in SPECS {
        let block = resource_list(&input, &access("ray-access", spec));
        for list in [format!("{:#}\n", yaml(&block)), yaml(&block).to_string(), block] {
            let first = function(&list).ok();
            assert_eq!(function(&first.stdout).ok().stdout, first.stdout, "{spec}");
        }
    }
}

#[test]
fn a_renamed_moved_or_removed_workload_leaves_nothing_stale() {
    let rendered = render(JOB, "namespace: a").ok().stdout;
    let renamed = rendered.replace("\n  name: train\n", "\n  name: tune\n");
    assert_eq!(
        render(&renamed, "namespace: a").ok().stdout,
        render(&JOB.replace("name: train", "name: tune"), "namespace: a").stdout
    );

    // As an overlay's `namespace:` and `commonLabels` would leave it.
    let moved = rendered
        .replace("\n  namespace: a\n", "\n  namespace: b\n")
        .replace("managed-by: raygate", "managed-by: other");
    assert_eq!(render(&moved, "").ok().objects(), render(&with(JOB, &[("/metadata/namespace", "b")]), "").objects());

    let mut objects = documents(&rendered);
    *objects.last_mut().unwrap() = json!({"kind": "ConfigMap"});
    assert_eq!(render(&stream(&objects), "").ok().objects(), [json!({"kind": "ConfigMap"})]);
}

#[test]
fn an_inserted_value_that_the_user_changes_becomes_theirs() {
    let rendered =
        render_a(CLUSTER, "").ok().stdout.replacen("serviceAccountName: default-editor", "serviceAccountName: mine", 1);
    let out = render_a(&rendered, "access: {serviceAccountName: ray}").ok();
    assert_eq!(pods(&out.one("RayCluster")).iter().map(|pod| pod.account()).collect::<Vec<_>>(), ["mine", "ray"]);
    assert!(render(&out.stdout, "selector: {matchLabels: {no: match}}").stdout.contains("serviceAccountName: mine"));
}

#[test]
fn worker_groups_may_be_reordered_renamed_and_copied_between_runs() {
    let mut cluster = yaml(CLUSTER);
    let mut gpu = cluster["spec"]["workerGroupSpecs"][0].clone();
    gpu["groupName"] = json!("gpu");
    gpu["rayStartParams"] = json!({"min-worker-port": "0"});
    cluster["spec"]["workerGroupSpecs"].as_array_mut().unwrap().push(gpu);
    let rendered = render_a(&stream(&[cluster.clone()]), "").ok().one("RayCluster");
    let changes: [fn(&mut Vec<serde_json::Value>); 3] =
        [|groups| groups.reverse(), |groups| groups[0]["groupName"] = json!("new"), |groups| drop(groups.remove(0))];
    for change in changes {
        let [after, clean] = [&rendered, &cluster].map(|value| {
            let mut value = value.clone();
            change(value["spec"]["workerGroupSpecs"].as_array_mut().unwrap());
            render_a(&stream(&[value]), "mesh: {externalPorts: [40000]}").ok().objects()
        });
        assert_eq!(after, clean);
    }

    let mut copied = rendered.clone();
    copied["spec"]["workerGroupSpecs"][1] = rendered["spec"]["workerGroupSpecs"][0].clone();
    copied["spec"]["workerGroupSpecs"][1]["groupName"] = json!("copy");
    let out = render_a(&stream(&[copied]), "").says(&[]);
    let pods = pods(&out.one("RayCluster"));
    assert!(
        pods[2].reserves(50051) && crate::support::istio::Mesh::plain(&out, "a").carries(&pods[0], &pods[2], 45678)
    );
}

#[test]
fn a_users_object_of_the_same_name_is_an_error() {
    let input = joined(&[CLUSTER, "{apiVersion: v1, kind: Service, metadata: {name: demo-dashboard}}\n"]);
    assert_eq!(render_a(&input, "").fails("RG008", "demo-dashboard").stdout, "");
    render_a(&joined(&[CLUSTER, CLUSTER]), "").fails("RG007", "twice");
}

#[test]
fn a_record_that_cannot_be_read_stops_the_run() {
    let rendered = render_a(CLUSTER, "").ok().stdout;
    render_a(&rendered.replace("{\"format\":2}", "{\"format\":3}"), "").fails("RG012", "Upgrade");
    render_a(&rendered.replacen("{\"set\"", "{set", 1), "").fails("RG012", "damaged");
}

/// `tests/stored` is never refreshed: it stands for what users have rendered and committed.
#[test]
fn a_package_stored_in_any_format_can_be_taken_back_whole() {
    for folder in files_in(&repository("tests/stored")) {
        let [stored, source, config] =
            ["rendered.yaml", "source.yaml", "ray-access.yaml"].map(|name| read(folder.join(name)));
        assert_eq!(render(&stored, "selector: {matchLabels: {no: match}}").ok().stdout, format!("---\n{source}"));
        let again = render_with(&stored, &config).ok().objects();
        assert_eq!(again, render_with(&source, &config).ok().objects());
        // The changelog says how to keep these two for the pods that need them.
        for object in
            documents(&stored).into_iter().filter(|it| !it["metadata"]["name"].to_string().contains("-fabric"))
        {
            let same = |other: &serde_json::Value| {
                other["kind"] == object["kind"] && other["metadata"]["name"] == object["metadata"]["name"]
            };
            assert!(again.iter().any(same), "{} is no longer generated", object["metadata"]["name"]);
        }
    }
}

#[test]
fn the_record_tells_each_edit_once_and_holds_nothing_that_flux_would_substitute() {
    let cluster = render_a(CLUSTER, "").ok().one("RayCluster");
    let record = cluster["metadata"]["annotations"]["raygate.fn/inserted"].as_str().unwrap();
    assert!(record.matches("min-worker-port").count() == 1 && !record.contains("${"), "{record}");
}
