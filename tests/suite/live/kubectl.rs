//! `--live` and `verify` as far as they need no cluster, through a script in kubectl's place. `tests/cluster` has the rest.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::*;

const KINDS: &str =
    "pods secrets services rayclusters.ray.io authorizationpolicies.security.istio.io tunnelbindings.example.com";
const QUESTION: &str = "can-reach --live -n a --to demo --port 8265 --from b/default-editor";

pub struct Cluster(tempfile::TempDir);

impl Cluster {
    /// `script` is the body of a shell script, which runs beside the files `objects` and `pods`.
    fn answering(script: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let text = format!(
            "#!/bin/sh\ncd '{}'\nPATH=/usr/bin:/bin\necho \"$*\" >> calls\n{script}\n",
            folder.path().display()
        );
        std::fs::set_permissions(write(folder.path(), "kubectl", &text), PermissionsExt::from_mode(0o755)).unwrap();
        Self(folder)
    }

    /// It holds these objects and pods, and serves their kinds and no others. `after` ends each listing.
    pub fn holding(objects: &[Value], pods: &[Value], after: &str) -> Self {
        let this = Self::answering(&format!(
            "case \"$*\" in *api-resources*) cat kinds;; */pods?*) cat pods;; \
             'get '*--all-namespaces*) for kind in $(echo $2 | tr , ' '); do cat $kind.json; done 2>/dev/null | \
             paste -sd, | sed 's/.*/{{\"items\": [&]}}/'; {after};; *) echo '{{\"items\": []}}'; {after};; esac"
        ));
        let mut kinds = std::collections::BTreeMap::from([("pods".to_owned(), String::new())]);
        for object in objects {
            *kinds.entry(resource(object)).or_default() += &format!("{object}\n");
        }
        for (kind, lines) in &kinds {
            write(this.0.path(), &format!("{kind}.json"), lines);
        }
        write(this.0.path(), "kinds", &kinds.into_keys().collect::<Vec<_>>().join("\n"));
        write(this.0.path(), "pods", &json!({"kind": "PodList", "items": pods}).to_string());
        this
    }

    /// Its path, as a word of a command line.
    pub fn file(&self, name: &str, text: &str) -> String {
        write(self.0.path(), name, text).display().to_string()
    }

    /// The rendered base runs in the profile `a`, as far as `keep` leaves its objects. `after` ends each listing.
    fn running(keep: impl Fn(&Value) -> bool, after: &str) -> Self {
        let this = Self::answering(&format!(
            "case \"$*\" in *api-resources*) printf '%s\\n' {KINDS};; */pods?*) cat pods;; \
             *--all-namespaces*) cat objects; {after};; *) echo '{{\"items\": []}}'; {after};; esac"
        ));
        let out = render_a(CLUSTER, "").ok();
        let head = head(&out.one("RayCluster"));
        let objects: Value = out.objects().into_iter().chain([profile("a")]).filter(keep).collect();
        write(this.0.path(), "objects", &json!({"items": objects}).to_string());
        write(this.0.path(), "pods", &json!({"kind": "PodList", "items": [head]}).to_string());
        this
    }

    pub fn ask(&self, line: &str, input: &str) -> Out {
        run(raygate().args(line.split_whitespace()).env("PATH", self.0.path()), input)
    }

    pub fn calls(&self) -> String {
        read(self.0.path().join("calls"))
    }
}

/// The running head of the RayCluster `demo` in `a`.
pub fn head(cluster: &Value) -> Value {
    let template = &cluster["spec"]["headGroupSpec"]["template"];
    let mut labels = template["metadata"]["labels"].clone();
    (labels["ray.io/cluster"], labels["ray.io/group"], labels["ray.io/node-type"]) =
        (json!("demo"), json!("headgroup"), json!("head"));
    let mut main = template["spec"]["containers"][0].clone();
    main["image"] = json!("ray:$(own)");
    json!({
        "status": {"phase": "Running", "podIP": "192.0.2.7"},
        "metadata": {"name": "demo-head", "namespace": "a", "labels": labels, "annotations": template["metadata"]["annotations"], "creationTimestamp": "2026-01-01T00:00:00Z"},
        "spec": {"serviceAccountName": "default-editor", "nodeName": "gpu", "containers": [main, {"name": "istio-proxy"}]},
    })
}

pub fn profile(name: &str) -> Value {
    let labels = json!({"app.kubernetes.io/part-of": "kubeflow-profile", "istio-injection": "enabled"});
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels, "annotations": {"owner": "ana@example.com"}}})
}

/// The kind of `object`, as kubectl lists it.
fn resource(object: &Value) -> String {
    let kind = object["kind"].as_str().unwrap().to_lowercase();
    let plural = format!("{kind}s").replace("cys", "cies").replace("rys", "ries").replace("sss", "sses");
    let group = object["apiVersion"].as_str().unwrap().split_once('/');
    group.map_or(plural.clone(), |(group, _)| format!("{plural}.{group}"))
}

/// What kubectl says to a user who may not list a kind.
pub fn refusal(resource: &str, group: &str) -> String {
    format!(
        r#"echo 'Error from server (Forbidden): cannot list resource "{resource}" in API group "{group}"' >&2; exit 1"#
    )
}

fn is_no_policy(object: &Value) -> bool {
    object["kind"] != "AuthorizationPolicy"
}

#[test]
fn it_reads_in_three_calls_with_the_users_context_and_asks_for_no_secret() {
    let cluster = Cluster::running(|_| true, "true");
    assert!(cluster.ask(&format!("{QUESTION} --context other --kubeconfig /c"), "").stdout.starts_with("no\n"));
    let calls = cluster.calls();
    assert!(calls.lines().all(|it| it.starts_with("--context=other --kubeconfig=/c ")), "{calls}");
    assert_eq!((calls.lines().count(), calls.contains("secrets"), calls.contains("tunnelbindings")), (3, false, true));
    assert_eq!(cluster.ask("check --context other", "").status, 2);
}

#[test]
fn a_policy_that_the_cluster_lacks_is_not_assumed() {
    let cluster = Cluster::running(is_no_policy, "true");
    assert!(cluster.ask(QUESTION, "").stdout.starts_with("yes\n"));
    let found = cluster.ask("check --live", "");
    assert!(found.status == 1 && found.stdout.contains("RG183"), "{found:?}");
    let mended = cluster.ask("diff --live -", &render_a(CLUSTER, "").stdout);
    assert!(mended.status == 0 && mended.stdout.contains("can no longer run code"), "{mended:?}");
}

#[test]
fn what_may_not_be_read_is_named_and_never_reads_as_closed() {
    let cluster = Cluster::running(is_no_policy, &refusal("authorizationpolicies", "security.istio.io"));
    let answer = cluster.ask(QUESTION, "");
    assert!(
        answer.stdout.starts_with("conditional\n") && answer.stderr.contains("authorizationpolicies"),
        "{answer:?}"
    );
    assert!(cluster.ask(&QUESTION.replace("b/default-editor", "anonymous"), "").stdout.starts_with("conditional\n"));
    let explained = yaml(&cluster.ask("explain --live -n a -o json", "").stdout);
    let cells = each(&explained["workloads"][0]["callers"]).flat_map(|row| each(&row["access"]));
    assert!(cells.clone().count() > 0 && cells.clone().all(|it| it["verdict"] == "conditional"), "{explained}");
    let found = cluster.ask("check --live -n a", "");
    assert!(found.status == 1 && found.stdout.contains("error RG180") && !found.stdout.contains("RG183"), "{found:?}");
    assert_eq!(cluster.ask("diff --live -n a -", &render_a(CLUSTER, "").stdout).status, 1);
}

#[test]
fn a_cluster_that_cannot_be_read_gives_one_message_and_status_2() {
    let none = Cluster(tempfile::tempdir().unwrap());
    let failing =
        |cause: &str| Cluster::answering(&format!("echo 'E0101 memcache.go: trying' >&2; echo '{cause}' >&2; exit 1"));
    let half = Cluster::running(|_| true, "echo 'Error from server (Timeout): too slow' >&2; exit 1");
    for (cluster, words) in [
        (none, "kubectl is not on the PATH"),
        (
            failing("Unable to connect to the server: dial tcp: i/o timeout"),
            "cannot reach the cluster: Unable to connect",
        ),
        (failing("error: You must be logged in to the server (Unauthorized)"), "Log in again"),
        (half, "too slow"),
    ] {
        for line in [QUESTION, "check --live", "explain --live", "diff --live -", "verify -n a"] {
            let out = cluster.ask(line, "");
            assert!(
                (out.status, out.stderr.lines().count(), &*out.stdout) == (2, 1, "") && out.stderr.contains(words),
                "{line}: {out:?}"
            );
        }
    }
}

#[test]
fn a_dry_run_creates_nothing_and_shows_probes_that_are_labelled_bounded_and_only_read() {
    let cluster = Cluster::running(|_| true, "true");
    let out = cluster.ask("verify demo -n a --dry-run", "").ok();
    assert!(cluster.calls().lines().all(|it| it.starts_with("get ") || it.starts_with("api-resources")));
    assert!(out.objects().iter().all(|it| {
        ["verify", "deadline"].iter().all(|key| it["metadata"]["labels"][format!("raygate.fn/{key}")].is_string())
    }));
    let accounts: Vec<_> = out.all("Pod").iter().map(|it| it["spec"]["serviceAccountName"].clone()).collect();
    assert_eq!(accounts, ["default-editor", "default", "probe", "default"]);
    for spec in out.all("Pod").into_iter().map(|mut it| it["spec"].take()) {
        let container = &spec["containers"][0];
        assert_eq!(
            [&container["image"], &spec["nodeName"], &spec["activeDeadlineSeconds"]],
            [&json!("ray:$(own)"), &json!("gpu"), &json!(180)]
        );
        let calls = yaml(container["command"][4].as_str().unwrap());
        assert!(each(&calls).count() > 4 && each(&calls).all(|it| it["address"] == "192.0.2.7"), "{calls}");
    }
    assert_eq!(
        cluster.ask("verify -n a --dry-run --image mine", "").all("Pod")[0]["spec"]["containers"][0]["image"],
        "mine"
    );
    let unknown = cluster.ask("verify other -n a", "");
    assert!(unknown.status == 2 && unknown.stderr.contains("It has: RayCluster/demo"), "{unknown:?}");
}

#[test]
fn a_kind_or_a_group_that_cannot_be_listed_is_named_and_the_rest_is_judged() {
    let failing =
        "case \"$*\" in *tunnelbindings*) echo 'Error from server: conversion webhook failed' >&2; exit 1;; esac";
    let cluster = Cluster::running(is_no_policy, failing);
    let found = cluster.ask("check --live", "");
    assert!(found.stdout.contains("tunnelbindings.example.com") && found.stdout.contains("RG183"), "{found:?}");

    let cluster = Cluster::running(is_no_policy, "true");
    let down = "unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: stale, security.istio.io/v1: stale";
    let script =
        read(cluster.0.path().join("kubectl")).replace(";; */pods", &format!("; echo '{down}' >&2; exit 1;; */pods"));
    write(cluster.0.path(), "kubectl", &script);
    let answer = cluster.ask(QUESTION, "");
    assert!(answer.stdout.starts_with("conditional\n") && answer.stderr.contains("*.security.istio.io"), "{answer:?}");
    assert!(!answer.stderr.contains("metrics"));
}
