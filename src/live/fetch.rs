//! Reads the objects that the audit judges from the cluster, in a few calls. No Secret is requested.

use anyhow::{Context, Result, ensure};
use itertools::{Itertools, chain};
use serde::Deserialize;

use super::Kubectl;
use crate::cluster::{FALLBACK_NAMESPACE, Installation, LiveCluster, Notes, Unread, kubeflow, shown_by};
use crate::config::Platform;
use crate::json::Json;
use crate::k8s::is_harmless;
use crate::krm::{Item, Resource};

/// The kinds that raygate generates outside of [`GROUPS`].
const GENERATED: [&str; 13] = [
    "services",
    "serviceaccounts",
    "ingresses.networking.k8s.io",
    "networkpolicies.networking.k8s.io",
    "mutatingadmissionpolicies.admissionregistration.k8s.io",
    "mutatingadmissionpolicybindings.admissionregistration.k8s.io",
    "validatingadmissionpolicies.admissionregistration.k8s.io",
    "validatingadmissionpolicybindings.admissionregistration.k8s.io",
    "backendconfigs.cloud.google.com",
    "gcpbackendpolicies.networking.gke.io",
    "healthcheckpolicies.networking.gke.io",
    "middlewares.traefik.io",
    "securitypolicies.gateway.envoyproxy.io",
];
/// The further kinds that the audit reads, from Kubernetes itself and from groups that are not fetched whole.
const KINDS: [&str; 11] = [
    "namespaces",
    "configmaps",
    "deployments.apps",
    "statefulsets.apps",
    "middlewaretcps.traefik.io",
    "tlsoptions.traefik.io",
    "ingressclasses.networking.k8s.io",
    "profiles.kubeflow.org",
    "podmonitors.monitoring.coreos.com",
    "servicemonitors.monitoring.coreos.com",
    "traefikservices.traefik.io",
];
/// Every kind of these API groups is fetched.
const GROUPS: [&str; 5] =
    ["ray.io", "security.istio.io", "networking.istio.io", "extensions.istio.io", "gateway.networking.k8s.io"];
/// Any other kind is fetched if its name has one of these words, which suggest that it lets callers in. The audit reads
/// such a kind, or reports that it cannot.
const WORDS: [&str; 11] = [
    "policies",
    "route",
    "proxies",
    "ingress",
    "gateway",
    "mapping",
    "tunnel",
    "server",
    "export",
    "balancer",
    "targetgroup",
];

fn is_wanted(kind: &str) -> bool {
    let (name, group) = kind.split_once('.').unwrap_or((kind, ""));
    let is_built_in = !group.contains('.') || (group.ends_with(".k8s.io") && !group.contains("networking."));
    [&KINDS[..], &GENERATED].iter().any(|kinds| kinds.contains(&kind))
        || GROUPS.contains(&group)
        || (!is_built_in && WORDS.iter().any(|word| name.contains(word)))
}

/// Whether raygate may have generated objects of this kind, or the kind shows whether a workload exists.
pub fn shows_what_is_stale(kind: &str) -> bool {
    let group = kind.split_once('.').map_or("", |(_, group)| group);
    let is_of_generated = |it: &&str| *it == kind || kind.strip_prefix('*').is_some_and(|group| it.ends_with(group));
    GENERATED.iter().any(is_of_generated) || GROUPS.contains(&group) || ["pods", "namespaces"].contains(&kind)
}

/// Whether the audit has nothing to judge without this kind.
fn is_essential(kind: &str) -> bool {
    kind.ends_with(".ray.io") || !kind.contains('.')
}

/// Returns the objects of all namespaces that the user may list, and a `LiveCluster` that says what could not be read.
/// With `namespace`, pods are read only there, and the audit judges only its workloads.
pub fn fetch(kubectl: &Kubectl, namespace: Option<&str>) -> Result<(Vec<Item>, LiveCluster)> {
    let (served, down) = kubectl.kinds()?;
    let wanted = served.iter().map(String::as_str).filter(|kind| is_wanted(kind)).collect_vec();
    let (mut items, mut namespace) = (Vec::new(), namespace.map(String::from));
    let down = down.into_iter().map(|group| format!("*.{group}"));
    let mut failed = down.filter(|it| shows_what_is_stale(it) || !is_harmless(&it[2..], "")).collect_vec();
    let mut refused = list(kubectl, &wanted, &["--all-namespaces"], &mut items).or_else(|_| {
        // One kind can fail the whole call, for example when its conversion webhook is down.
        let mut refused = Vec::new();
        for &kind in wanted.iter().sorted_by_key(|kind| !is_essential(kind)) {
            match list(kubectl, &[kind], &["--all-namespaces"], &mut items) {
                Ok(its) => refused.extend(its),
                Err(error) if is_essential(kind) => return Err(error),
                Err(_) => failed.push(kind.into()),
            }
        }
        Ok(refused)
    })?;
    ensure!(
        !failed.iter().any(|kind| is_essential(kind)),
        "the cluster's API for ray.io does not answer. See that `kubectl get rayclusters` works"
    );

    let mut has_pods = namespace.is_none() && list_pods(kubectl, None, &mut items)?;
    refused.extend((namespace.is_none() && !has_pods).then_some("pods"));
    // A user who may not list all workloads is told about the workloads of their own namespace.
    if namespace.is_none() && refused.iter().any(|kind| kind.ends_with(".ray.io") || *kind == "pods") {
        namespace = Some(current_namespace(kubectl)?);
    }
    refused.retain(|kind| *kind != "pods");
    let mut unread = refused.iter().map(|&kind| Unread::refused(kind)).collect_vec();
    if let Some(own) = &namespace {
        has_pods = has_pods || list_pods(kubectl, Some(own), &mut items)?;
        if refused.contains(&"namespaces") {
            let answer = kubectl.run(&["get", "namespace", own, "--output=json"])?;
            items.extend(serde_json::from_slice(&answer.stdout).map(Item::new));
        }
    }
    let root = Installation::new(&shown_by(&resources(&items)), &Notes::default()).root_namespace;
    for there in chain(&namespace, [&root]).unique() {
        let still = list(kubectl, &refused, &[&format!("--namespace={there}")], &mut items)?;
        unread.iter_mut().filter(|it| !still.contains(&&*it.kind)).for_each(|it| it.except.push(there.clone()));
    }
    unread.extend((!has_pods).then(|| Unread::refused("pods")));
    unread.extend(failed.into_iter().map(|kind| Unread { kind, except: Vec::new(), has_failed: true }));
    let platform = platform(&served, &resources(&items), &unread);
    Ok((items, LiveCluster { platform, unread, namespace, workload: None }))
}

fn resources(items: &[Item]) -> Vec<Resource<'_>> {
    items.iter().map(Item::resource).collect()
}

#[derive(Deserialize)]
struct List {
    #[serde(default)]
    kind: String,
    items: Vec<Json>,
}

/// Adds Ray's pods to `items`. Returns whether the user may list them.
fn list_pods(kubectl: &Kubectl, namespace: Option<&str>, items: &mut Vec<Item>) -> Result<bool> {
    // `--raw` is used because kubectl takes many times as long to print a list as to pass on the server's response.
    let scope = namespace.map(|name| format!("/namespaces/{name}")).unwrap_or_default();
    let answer = kubectl.run(&["get", "--raw", &format!("/api/v1{scope}/pods?labelSelector=ray.io/cluster")])?;
    let Some(found) = serde_json::from_slice::<List>(&answer.stdout).ok().filter(|it| it.kind == "PodList") else {
        // `--raw` fails for a server whose URL has a path of its own.
        let scope = namespace.map_or("--all-namespaces".into(), |name| format!("--namespace={name}"));
        return Ok(list(kubectl, &["pods"], &[&scope, "--selector=ray.io/cluster"], items)?.is_empty());
    };
    for mut pod in found.items {
        pod.set(&["apiVersion"], "v1");
        pod.set(&["kind"], "Pod");
        items.push(Item::new(pod));
    }
    Ok(true)
}

/// Adds the objects of `kinds` to `items`, and returns the kinds that the user may not list.
fn list<'k>(kubectl: &Kubectl, kinds: &[&'k str], flags: &[&str], items: &mut Vec<Item>) -> Result<Vec<&'k str>> {
    if kinds.is_empty() {
        return Ok(Vec::new());
    }
    let answer = kubectl.run(&[&["get", &kinds.join(","), "--output=json", "--chunk-size=0"], flags].concat())?;
    let is_refused = |kind: &&str| {
        let (name, group) = kind.split_once('.').unwrap_or((kind, ""));
        answer.stderr.contains(&format!("cannot list resource {name:?} in API group {group:?}"))
    };
    let refused = kinds.iter().copied().filter(is_refused).collect_vec();
    // After any failure but a refusal, it is unknown which kinds were listed completely.
    let mut errors = answer.stderr.lines().filter(|line| line.to_ascii_lowercase().starts_with("error"));
    if !answer.success && (refused.is_empty() || errors.any(|line| !line.contains("cannot list resource"))) {
        return Err(answer.failure());
    }
    if refused.len() < kinds.len() {
        let list: List = serde_json::from_slice(&answer.stdout).context("cannot read what kubectl printed")?;
        items.extend(list.items.into_iter().map(Item::new));
    }
    Ok(refused)
}

/// Returns the namespace of kubectl's context or, within a pod, the pod's namespace.
pub fn current_namespace(kubectl: &Kubectl) -> Result<String> {
    let answer = kubectl.run(&["config", "view", "--minify", "--output=jsonpath={..namespace}"])?;
    let of_pod = || std::fs::read_to_string("/var/run/secrets/kubernetes.io/serviceaccount/namespace").ok();
    let said = if answer.success { Some(String::from_utf8_lossy(&answer.stdout).into()) } else { of_pod() };
    Ok(said.filter(|name: &String| crate::config::names::namespace(name).is_ok()).unwrap_or(FALLBACK_NAMESPACE.into()))
}

/// Infers the platform from the `served` kinds and the objects. Returns `None` if unread Namespaces may be profiles.
fn platform(served: &[String], objects: &[Resource], unread: &[Unread]) -> Option<Platform> {
    let is_kubeflows = |it: &Resource| {
        kubeflow::owner(&(*it).into()).is_some()
            || (it.is("networking.istio.io", "Gateway") && it.subject().qualified_name() == kubeflow::GATEWAY)
    };
    if !chain(served, unread.iter().map(|it| &it.kind)).any(|kind| kind.ends_with(".security.istio.io")) {
        Some(Platform::None)
    } else if objects.iter().any(is_kubeflows) {
        Some(Platform::Kubeflow)
    } else {
        unread.iter().all(|it| it.kind != "namespaces").then_some(Platform::Istio)
    }
}
