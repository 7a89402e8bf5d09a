//! Objects that raygate cannot read, and that name one of Ray's Services or select its pods. Any of them may let callers in.

use itertools::Itertools;

use crate::cluster::{Inventory, in_cluster, may_share};
use crate::gateways::is_read;
use crate::json::{Json, literal};
use crate::krm::annotations::GENERATED_BY;
use crate::krm::{Field, Labels, Resource, Step, find, labels, selects};
use crate::report::{Code, Report};

/// API groups whose objects are read, carry no traffic in, or only call Ray from a pod of their own.
const KNOWN_GROUPS: [&str; 7] =
    ["apps", "batch", "monitoring.coreos.com", "cert-manager.io", "kubeflow.org", "security.istio.io", "raygate.fn"];
const KNOWN_KINDS: [&str; 5] = ["DestinationRule", "Middleware", "BackendConfig", "Kptfile", "Kustomization"];

/// A file of settings may be a proxy's or a tunnel's. A single address is a client's.
fn is_file(value: &Json) -> bool {
    value.as_str().is_some_and(|text| text.trim().contains('\n'))
}

fn is_known(object: Resource) -> bool {
    if object.is("", "ConfigMap") {
        return !object.value["data"].children().any(is_file);
    }
    let group = object.group();
    let built_in = !group.contains('.') || (group.ends_with(".k8s.io") && !group.contains("networking."));
    built_in
        || KNOWN_GROUPS.contains(&group)
        || KNOWN_KINDS.contains(&object.kind())
        || is_read(object)
        || object.is("networking.k8s.io", "NetworkPolicy")
        || (object.kind() == "Sidecar" && object.value["spec"]["ingress"][0].is_null())
        || (group == "networking.istio.io" && object.annotation(GENERATED_BY).is_some())
}

pub fn check(inventory: &Inventory, report: &mut Report) {
    for (object, field, how) in touching_ray(inventory) {
        let (code, why) = if object.is_local() {
            (
                Code::LocalConfig,
                "this is not judged, since it is marked local-config, but kubectl would apply it. It".into(),
            )
        } else {
            (Code::UnreadObject, format!("raygate cannot read what a {} does, and this one", object.kind()))
        };
        let message = format!("{why} {how}. If it lets callers in, make sure that they are meant to run code");
        report.add(code, &object.subject().field(&field), message);
    }
}

/// Each with the field by which it touches Ray, and what that field does.
pub fn touching_ray<'a>(inventory: &Inventory<'a>) -> Vec<(Resource<'a>, Field, String)> {
    let local = inventory
        .local
        .iter()
        .filter(|&&it| it.kind().ends_with("Policy") || (is_read(it) && it.kind() != "ConfigMap"));
    let unread = inventory.objects.all.iter().filter(|&&object| !is_known(object)).chain(local).copied().collect_vec();
    if unread.is_empty() {
        return Vec::new();
    }
    let groups = inventory.workloads.iter().flat_map(|workload| workload.groups().map(move |it| (workload, it)));
    let pods: Vec<_> = groups.map(|(workload, group)| (workload, workload.pod_labels(group))).collect();
    let of_pods =
        pods.iter().flat_map(|(it, own)| inventory.services().selecting(&[it.namespace.as_deref(), None], own));
    let services =
        of_pods.map(|service| (service.name.as_str(), service.namespace.as_deref())).unique().into_group_map();

    let by_name = |object: Resource<'a>| {
        // A name, a host name, or a URL. One of Ray Client's is a client's own business.
        let is_rays = |word: &&str| {
            let host = word.rsplit("://").next().and_then(|rest| rest.split([':', '/']).next()).and_then(in_cluster);
            let is_near = |(there, name): (Option<&str>, _)| {
                services.get(name).into_iter().flatten().any(|&it| may_share(it, there.or(object.namespace())))
            };
            host.is_some_and(is_near) && !word.starts_with("ray://")
        };
        let named = |value: &'a Json| {
            value.as_str()?.split(|c: char| c.is_whitespace() || "\"',;=(){}".contains(c)).find(is_rays)
        };
        let part = if object.kind() == "ConfigMap" { "data" } else { "spec" };
        let (field, text) =
            find(&object.value[part], part, &|_, value| (part == "spec" || is_file(value)) && named(value).is_some())?;
        // What attaches to a Service leads nobody to it.
        let attaches = matches!(field.0.get(1), Some(Step::Key(key)) if key.starts_with("targetRef"));
        (!attaches).then_some((object, field, format!("names {}, which leads to Ray", named(text)?)))
    };
    let by_selector = |object: Resource<'a>| {
        let root = Some(&*inventory.installation.root_namespace);
        let namespace = object.namespace().filter(|&namespace| Some(namespace) != root);
        let selected = |key: &str, value: &Json| {
            let selector = selector(key, value)?;
            let mut near = pods.iter().filter(|(workload, _)| may_share(workload.namespace.as_deref(), namespace));
            near.find(|(_, own)| selects(&selector, own)).map(|(workload, _)| &workload.subject)
        };
        let Json::Object(spec) = &object.value["spec"] else { return None };
        // A policy of Istio's that has no selector takes every pod.
        let all = (object.group() == "security.istio.io"
            && !spec.keys().any(|key| key == "selector" || key.starts_with("targetRef")))
        .then(|| literal!({}));
        let (key, workload) = spec
            .iter()
            .map(|(key, value)| (key.as_str(), value))
            .chain(Some("selector").zip(all.as_ref()))
            .find_map(|(key, value)| Some((key, selected(key, value)?)))?;
        Some((object, Field::new("spec").key(key), format!("selects the pods of {workload}")))
    };
    unread.into_iter().filter_map(|object| by_name(object).or_else(|| by_selector(object))).collect()
}

/// The labels that a pod needs at least, if this is a selector of pods. Only an expression that tells of Ray counts.
fn selector(key: &str, value: &Json) -> Option<Labels> {
    let key = key.to_ascii_lowercase();
    let (is_for_pods, text) =
        (["", "pod", "workload", "endpoint"].contains(&key.strip_suffix("selector")?), value.to_string());
    let exact = ["matchLabels", "labels"].into_iter().find_map(|key| value.get(key)).map(labels);
    let takes_all = || (text.contains("ray.io/") || ["{}", r#""all()""#].contains(&&*text)).then(Labels::new);
    is_for_pods.then(|| exact.or_else(takes_all))?
}
