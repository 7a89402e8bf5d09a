//! What a cluster holds beyond its manifests, which `stale` lists, and what it lacks of them, which is RG184.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::live::kubectl::{Cluster, head, profile, refusal};
use crate::support::*;

const VIEWER: &str = "access: {grants: [{role: view, users: [vi@example.com]}]}";
const NO_ROUTE: &str = "ingress: {enabled: false}, kubeflowGateway: {enabled: false}";
const NO_MESH: &str =
    "platform: none, ingress: {controller: nginx, auth: {mode: none}, source: {serviceAccount: edge/proxy}}";
const LIST: &str = "raygate.fn/generated-with";

fn rendered(input: &str, spec: &str) -> Vec<Value> {
    render_a(input, spec).ok().objects()
}

fn id(object: &Value) -> String {
    let metadata = &object["metadata"];
    format!("{} {}/{}", object["kind"], metadata["namespace"], metadata["name"]).replace('"', "")
}

fn is_generated(object: &Value) -> bool {
    object["metadata"]["annotations"]["raygate.fn/generated-by"].is_string() && object["apiVersion"] != "ray.io/v1"
}

fn generated(objects: &[Value]) -> Vec<Value> {
    objects.iter().filter(|it| is_generated(it)).cloned().collect()
}

/// The generated objects of `old` that `new` lacks, of which there must be one.
#[track_caller]
fn dropped(old: &[Value], new: &[Value]) -> BTreeSet<String> {
    let found: BTreeSet<_> = generated(old).iter().map(id).filter(|it| new.iter().all(|new| id(new) != *it)).collect();
    assert!(!found.is_empty());
    found
}

/// After each of `parts` was applied in turn.
fn cluster(parts: &[&[Value]], pods: &[Value]) -> Cluster {
    let profiles = ["a", "b"].map(profile);
    let all: std::collections::BTreeMap<_, _> =
        profiles.iter().chain(parts.iter().copied().flatten()).map(|it| (id(it), it.clone())).collect();
    Cluster::holding(&all.into_values().collect::<Vec<_>>(), pods, "true")
}

#[track_caller]
fn stale(cluster: &Cluster, new: &[Value], flags: &str) -> BTreeSet<String> {
    cluster.ask(&format!("stale - {flags}"), &stream(new)).ok().objects().iter().map(id).collect()
}

fn config(cluster: &Cluster, name: &str, spec: &str) -> String {
    format!("--config {}", cluster.file("access.yaml", &access(name, spec)))
}

fn only_access(spec: &str) -> [Value; 1] {
    [yaml(&access("ray-access", spec))]
}

/// As a release wrote them that did not list a workload's objects.
pub fn without_lists(objects: &[Value]) -> Vec<Value> {
    let mut objects = objects.to_vec();
    for annotations in objects.iter_mut().filter_map(|it| it["metadata"]["annotations"].as_object_mut()) {
        annotations.remove(LIST);
    }
    objects
}

/// As kustomize with the name references renames them.
fn renamed(objects: &[Value], prefix: &str, suffix: &str) -> Vec<Value> {
    let text = json!(objects).to_string();
    let text = text.replace(r#""ray.io/cluster":"demo""#, &format!(r#""ray.io/cluster":"{prefix}demo{suffix}""#));
    let mut objects: Vec<Value> = serde_json::from_str(&text).unwrap();
    for name in objects.iter_mut().map(|it| &mut it["metadata"]["name"]) {
        *name = json!(format!("{prefix}{}{suffix}", name.as_str().unwrap()));
    }
    objects
}

/// The messages of `check --live` on missing objects.
fn missing(cluster: &Cluster) -> Vec<String> {
    let found = yaml(&cluster.ask("check --live -o json", "").stdout);
    let found = each(&found).filter(|it| it["tags"]["code"] == "RG183" || it["tags"]["code"] == "RG184");
    found.inspect(|it| assert_eq!(it["severity"], "error")).map(|it| it["message"].as_str().unwrap().into()).collect()
}

#[test]
fn a_removed_grant_or_route_is_listed_before_and_after_the_apply_and_routes_come_first() {
    let old = rendered(CLUSTER, VIEWER);
    let pods = [head(old.last().unwrap())];
    for new in ["", NO_ROUTE].map(|spec| rendered(CLUSTER, spec)) {
        for parts in [&[&old[..]][..], &[&without_lists(&old), &new]] {
            assert_eq!(stale(&cluster(parts, &pods), &new, ""), dropped(&old, &new));
        }
    }
    let running = cluster(&[&old], &pods);
    let listed = running.ask("stale - --context other", &stream(&old));
    assert!(running.calls().lines().all(|it| it.starts_with("--context=other ")), "{listed:?}");
    let running = cluster(&[&old], &pods);
    assert_eq!(running.ask("stale -", &stream(&old)).ok().stdout, "");
    let listed = running.ask("stale -", &stream(&rendered(CLUSTER, NO_ROUTE))).objects();
    assert_eq!([&listed[0]["kind"], &listed.last().unwrap()["kind"]], ["VirtualService", "AuthorizationPolicy"]);
    assert!(running.calls().lines().all(|it| it.starts_with("get ") || it.starts_with("api-resources")));
}

#[test]
fn every_object_of_every_example_is_found_once_its_workloads_are_gone() {
    let mut count = 0;
    for example in kustomize_examples().into_iter().filter(|it| it != "twenty-profiles") {
        let mut objects = generated(&documents(&read(expected_output(&example))));
        for object in objects.iter_mut().filter(|it| !it["apiVersion"].to_string().contains("admission")) {
            let namespace = &mut object["metadata"]["namespace"];
            *namespace = json!(namespace.as_str().unwrap_or("a"));
        }
        let all = |pointer| objects.iter().filter_map(|it| it.pointer(pointer)).collect::<Vec<_>>();
        let (namespaces, makers) = (all("/metadata/namespace"), all("/metadata/annotations/raygate.fn~1generated-by"));
        let namespaces: BTreeSet<_> = namespaces.iter().filter_map(|it| it.as_str()).collect();
        let spec = format!("runtimeClusters: false, profiles: {{names: {}}}", json!(namespaces));
        let new: Vec<_> = makers.iter().take(1).map(|it| yaml(&access(it.as_str().unwrap(), &spec))).collect();
        assert_eq!(stale(&cluster(&[&objects], &[]), &new, ""), dropped(&objects, &[]), "{example}");
        count += 1;
    }
    assert!(count > 15);
}

#[test]
fn a_workload_keeps_its_objects_until_it_and_its_pods_are_gone() {
    let (old, new) = (rendered(&joined(&[CLUSTER, JOB]), ""), rendered(JOB, ""));
    let demo = old.iter().find(|it| it["kind"] == "RayCluster").unwrap();
    let out = cluster(&[&old], &[]).ask("stale -", &stream(&new)).ok();
    assert!(out.stdout.is_empty() && out.stderr.contains("RayCluster a/demo runs and is not in NEW"), "{out:?}");
    let left = generated(&old);
    let while_it_ends = stale(&cluster(&[&left, &new], &[head(demo)]), &new, "");
    assert!(while_it_ends.is_empty(), "{while_it_ends:?}");
    assert_eq!(stale(&cluster(&[&left, &new], &[]), &new, ""), dropped(&old, &new));

    // Each run of a job with a `generateName` needs the objects of that name.
    let mut run = rendered(&with(JOB, &[("/metadata", "{generateName: nightly-}")]), "");
    run.last_mut().unwrap()["metadata"]["name"] = json!("nightly-x7k2q");
    assert!(stale(&cluster(&[&run], &[]), &only_access(""), "-n a").is_empty());
    run.retain(|it| it["kind"] != "Ingress");
    assert!(missing(&cluster(&[&run], &[]))[0].contains("Ingress nightly"));
}

#[test]
fn another_package_keeps_all_that_it_needs_though_its_ray_access_has_the_same_name() {
    let mine = rendered(CLUSTER, VIEWER);
    let their_cluster = with(&named(CLUSTER, "theirs"), &[("/metadata/namespace", "a")]);
    let named_ingress = rendered(&named(CLUSTER, "other"), "ingress: {name: shared}");
    let routes = "ingress: {hosts: [{host: t.test, paths: [{path: /, serviceName: web, servicePort: 80}]}]}";
    for theirs in [
        rendered(&named(CLUSTER, "demo-view"), ""),
        renamed(&mine, "dev-", ""),
        renamed(&mine, "", "-v2"),
        render(CLUSTER, "namespace: b").ok().objects(),
        render("", "namespace: b, clusters: [{name: later}]").ok().objects(),
        [rendered("", "clusters: [{name: theirs}]"), documents(&their_cluster)].concat(),
        rendered("", "runtimeClusters: true"),
        without_lists(&rendered("", "runtimeClusters: true")),
        without_lists(&named_ingress),
        named_ingress.clone(),
        rendered("", routes),
    ] {
        let both = cluster(&[&theirs, &mine], &[]);
        let flags = config(&both, "ray-access", VIEWER);
        assert_eq!(stale(&both, &mine, &flags), BTreeSet::new(), "{}", id(&theirs[0]));
    }

    // The lists show that a named Ingress is not the other workload's.
    let (old, theirs) = (rendered(CLUSTER, "ingress: {name: mine}"), named_ingress);
    let new = rendered(CLUSTER, "ingress: {enabled: false}");
    assert_eq!(stale(&cluster(&[&theirs, &old, &new], &[]), &new, ""), dropped(&old, &new));
}

#[test]
fn a_renamed_ray_access_answers_for_what_it_replaces() {
    let old = render_with(CLUSTER, &access("former", "namespace: a, ingress: {name: shared}")).ok().objects();
    let new = rendered(CLUSTER, NO_ROUTE);
    let (running, mut expected) = (cluster(&[&old, &new], &[]), dropped(&old, &new));
    assert_eq!(stale(&running, &new, &config(&running, "ray-access", "replaces: [former]")), expected);
    assert!(expected.remove("Ingress a/shared"));
    assert_eq!(stale(&running, &new, ""), expected);
}

#[test]
fn runtime_clusters_end_only_in_so_many_words_and_running_ones_keep_their_policy() {
    let (old, new) = (rendered(CLUSTER, "runtimeClusters: true"), rendered(CLUSTER, ""));
    let running = cluster(&[&old], &[]);
    assert!(stale(&running, &new, &config(&running, "ray-access", "")).is_empty());
    let off = |it: &Cluster| stale(it, &new, &config(it, "ray-access", "runtimeClusters: false"));
    assert_eq!(off(&running), dropped(&old, &new));
    assert!(off(&running).iter().any(|it| it.starts_with("EnvoyFilter istio-system/")));

    let pod = json!({"metadata": {"name": "p", "namespace": "a", "labels": {"raygate.fn/created-at": "runtime"}}});
    let admission = dropped(&old, &new).into_iter().filter(|it| it.contains("Admission")).collect();
    assert_eq!(off(&cluster(&[&old], &[pod])), admission);
}

#[test]
fn a_removed_profile_is_cleared_when_it_is_named_or_its_namespace_is_deleted() {
    let profiles = |names| render("", &format!("runtimeClusters: true, profiles: {{names: [{names}]}}")).ok().objects();
    let (old, new) = (profiles("a, c"), profiles("a"));
    let running = cluster(&[&old], &[]);
    assert!(stale(&running, &new, "").is_empty());
    assert_eq!(stale(&running, &only_access("runtimeClusters: false"), "-n c"), dropped(&old, &new));
    let left: Vec<_> = old.iter().filter(|it| it["metadata"]["namespace"] != "c").cloned().collect();
    assert_eq!(stale(&cluster(&[&left], &[]), &new, ""), dropped(&left, &new));
}

#[test]
fn an_overlays_names_are_followed_and_copies_and_controllers_objects_are_left() {
    let (old, new) = (rendered(CLUSTER, VIEWER), rendered(CLUSTER, NO_ROUTE));
    for (prefix, suffix) in [("dev-", ""), ("", "-v2")] {
        let [old, new] = [&without_lists(&old), &new].map(|it| renamed(it, prefix, suffix));
        assert_eq!(stale(&cluster(&[&old, &new], &[]), &new, ""), dropped(&old, &new));
        assert_eq!(stale(&cluster(&[&generated(&old)], &[]), &only_access(""), "-n a"), dropped(&old, &[]));
    }
    let mut others = renamed(&old[..1], "my-", "");
    let mut made = old.iter().find(|it| it["kind"] == "Service").unwrap().clone();
    made["metadata"]["name"] = json!("demo-waypoint");
    made["metadata"]["ownerReferences"] = json!([{"kind": "Gateway", "name": "demo-waypoint"}]);
    others.push(made);
    assert!(stale(&cluster(&[&old, &others], &[]), &old, "").is_empty());
    assert!(missing(&cluster(&[&old, &others], &[])).is_empty());
}

#[test]
fn older_pods_keep_what_they_were_started_with() {
    let folder = repository("tests/stored/304807a");
    let [stored, source, access] = ["rendered.yaml", "source.yaml", "ray-access.yaml"].map(|it| read(folder.join(it)));
    let in_a = |text: &str| documents(&text.replace("team-a", "a"));
    let (old, new) = (in_a(&stored), in_a(&render_with(&source, &access).ok().stdout));
    let pod = head(old.iter().find(|it| it["kind"] == "RayCluster").unwrap());
    assert!(stale(&cluster(&[&old, &new], &[pod]), &new, "").is_empty());
    assert_eq!(stale(&cluster(&[&old, &new], &[]), &new, ""), dropped(&old, &new));

    // Under `direct`, only the NetworkPolicy guards the ports that pass the sidecar by.
    let (old, new) = (rendered(CLUSTER, "mesh: {mode: direct}"), rendered(CLUSTER, ""));
    let policy = "NetworkPolicy a/demo-ray";
    assert!(!stale(&cluster(&[&old, &new], &[head(old.last().unwrap())]), &new, "").contains(policy));
    assert!(stale(&cluster(&[&old, &new], &[head(new.last().unwrap())]), &new, "").contains(policy));

    // Pods that still run in the other data plane keep all but their routes, in either direction.
    let modes = [
        rendered(CLUSTER, "ingress: {enabled: false}"),
        rendered(CLUSTER, "mesh: {mode: ambient}, ingress: {enabled: false}"),
    ];
    for (old, new) in [(&modes[0], &modes[1]), (&modes[1], &modes[0])] {
        let early = stale(&cluster(&[old, new], &[head(old.last().unwrap())]), new, "");
        assert!(early.iter().all(|it| it.starts_with("HTTPRoute")), "{early:?}");
        assert_eq!(stale(&cluster(&[old, new], &[head(new.last().unwrap())]), new, ""), dropped(old, new));
    }
}

#[test]
fn a_build_that_failed_or_skipped_raygate_removes_nothing() {
    let old = rendered(CLUSTER, "ingress: {name: shared}");
    let running = cluster(&[&old], &[]);
    let (same, unplaced) = (config(&running, "ray-access", ""), render(CLUSTER, "").ok().stdout);
    for (flags, new, words) in [
        (&*same, "", "there are no manifests"),
        ("-n a", CLUSTER, "nothing that raygate made"),
        ("", &unplaced, "Name it with -n"),
        ("", &access("ray-access", ""), "Name it with -n"),
    ] {
        let out = running.ask(&format!("stale - {flags}"), new);
        assert!((out.status, &*out.stdout) == (2, "") && out.stderr.contains(words), "{out:?}");
    }
    assert!(stale(&running, &documents(CLUSTER), &format!("-n a {same}")).is_empty());
    let none = config(&running, "ray-access", "selector: {matchLabels: {no: match}}");
    assert_eq!(stale(&running, &documents(CLUSTER), &format!("-n a {none}")), dropped(&old, &[]));
    assert!(stale(&running, &documents(&unplaced), "-n a").contains("Ingress a/shared"));
}

#[test]
fn a_kind_that_may_not_be_listed_gives_stale_no_answer_and_is_not_missing() {
    let all = rendered(CLUSTER, "");
    let mut shown = all.clone();
    for filter in shown.iter_mut().filter(|it| it["kind"] == "EnvoyFilter") {
        filter["metadata"]["name"] = json!("another");
    }
    let running = Cluster::holding(&shown, &[], &refusal("envoyfilters", "networking.istio.io"));
    let out = running.ask("stale -", &stream(&all));
    assert!((out.status, &*out.stdout) == (2, "") && out.stderr.contains("may not list envoyfilters"), "{out:?}");
    assert!(missing(&running).is_empty());
    assert_eq!(missing(&cluster(&[&shown], &[])).len(), 1);
}

#[test]
fn each_missing_object_is_named_once() {
    let theirs = documents(&with(CLUSTER, &[("/metadata/namespace", "a")]));
    let external = rendered("", "clusters: [{name: demo}]");
    for all in [
        rendered(CLUSTER, VIEWER),
        renamed(&rendered(CLUSTER, "ingress: {name: shared}"), "dev-", "-v2"),
        rendered(CLUSTER, NO_MESH),
        rendered("", "runtimeClusters: true"),
        [&external[..], &theirs].concat(),
        [renamed(&external, "dev-", ""), theirs.clone()].concat(),
    ] {
        assert_eq!(missing(&cluster(&[&all], &[])), [""; 0]);
        assert_eq!(all.iter().filter(|it| it["metadata"]["annotations"][LIST].is_string()).count(), 2);
        for gone in generated(&all) {
            let left: Vec<_> = all.iter().filter(|it| **it != gone).cloned().collect();
            let said = missing(&cluster(&[&left], &[]));
            let words = [&gone["kind"], &gone["metadata"]["name"]].map(|it| it.as_str().unwrap());
            assert!(said.len() == 1 && words.iter().all(|it| said[0].contains(it)), "{words:?}: {said:?}");
        }
    }
}

#[test]
fn verify_fails_for_a_missing_object_also_where_it_starts_no_probe() {
    let mut all = rendered(&joined(&[CLUSTER, JOB]), VIEWER);
    all.retain(|it| it["metadata"]["name"] != "demo-ray-view");
    let out = cluster(&[&all], &[]).ask("verify -n a -o json", "");
    let problems: Vec<_> = each(&yaml(&out.stdout)["workloads"]).map(|it| each(&it["problems"]).count()).collect();
    assert!(out.status == 1 && problems == [1, 0] && out.stdout.contains("demo-ray-view"), "{out:?}");

    let mut half = rendered("", "runtimeClusters: true");
    half.retain(|it| !it["kind"].to_string().contains("Mutating"));
    for half in [without_lists(&half), half] {
        for line in ["check --live", "verify -n a"] {
            let out = cluster(&[&half], &[]).ask(line, "");
            assert!(out.status == 1 && out.stdout.matches("kubernetesVersion").count() == 1, "{out:?}");
        }
    }
}

#[test]
fn setup_calls_a_sidecar_its_own_only_where_the_cluster_had_none() {
    let mut objects = rendered(CLUSTER, "access: {principals: [cluster.local/ns/b/sa/app]}");
    let sidecar = |namespace: &str| {
        let metadata = json!({"name": "default", "namespace": namespace});
        json!({"apiVersion": "networking.istio.io/v1", "kind": "Sidecar", "metadata": metadata, "spec": {"egress": [{"hosts": ["./*"]}]}})
    };
    let label = |out: Out| out.get("Sidecar", "default")["metadata"]["labels"]["raygate.fn/setup"].clone();
    assert_eq!(label(run(raygate().arg("setup"), stream(&objects))), "shared");
    objects.push(sidecar("istio-system"));
    assert_eq!(label(cluster(&[&objects], &[]).ask("setup --live", "")), "own");
    assert_eq!(label(cluster(&[&objects, &[sidecar("b")]], &[]).ask("setup --live", "")), "shared");
}
