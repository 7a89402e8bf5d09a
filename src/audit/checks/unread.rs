//! Objects that raygate cannot read, and that name one of Ray's Services or select its pods. Any of them may let callers in.

use std::collections::HashSet;

use crate::cluster::{Inventory, in_cluster, may_share, routes};
use crate::json::Json;
use crate::krm::annotations::GENERATED_BY;
use crate::krm::{Field, Labels, Resource, Step, find, labels, selects};
use crate::report::{Code, Report};

/// API groups whose objects are read, carry no traffic in, or only call Ray from a pod of their own.
const KNOWN_GROUPS: [&str; 7] =
    ["apps", "batch", "monitoring.coreos.com", "cert-manager.io", "kubeflow.org", "security.istio.io", "raygate.fn"];
const KNOWN_KINDS: [&str; 5] = ["DestinationRule", "Middleware", "BackendConfig", "Kptfile", "Kustomization"];

fn is_known(object: Resource) -> bool {
    let group = object.group();
    let built_in = !group.contains('.') || (group.ends_with(".k8s.io") && !group.contains("networking."));
    built_in
        || KNOWN_GROUPS.contains(&group)
        || KNOWN_KINDS.contains(&object.kind())
        || routes::is_read(object)
        || object.is("networking.k8s.io", "NetworkPolicy")
        || (object.kind() == "Sidecar" && object.value["spec"]["ingress"][0].is_null())
        || (group == "networking.istio.io" && object.annotation(GENERATED_BY).is_some())
}

pub fn check(inventory: &Inventory, report: &mut Report) {
    for (object, field, how) in touching_ray(inventory) {
        let message = format!(
            "raygate cannot read a {}, and this one {how}. If it lets callers in, make sure that they are meant to run \
             code",
            object.kind()
        );
        report.add(Code::UnreadObject, &object.subject().field(&field), message);
    }
}

/// Each with the field by which it touches Ray, and what that field does.
pub fn touching_ray<'a>(inventory: &Inventory<'a>) -> Vec<(Resource<'a>, Field, String)> {
    let unread: Vec<_> = inventory.objects.all.iter().copied().filter(|&object| !is_known(object)).collect();
    if unread.is_empty() {
        return Vec::new();
    }
    let groups = inventory.workloads.iter().flat_map(|workload| workload.groups().map(move |it| (workload, it)));
    let pods: Vec<_> = groups.map(|(workload, group)| (workload, workload.pod_labels(group))).collect();
    let of_pods =
        pods.iter().flat_map(|(it, own)| inventory.services().selecting(&[it.namespace.as_deref(), None], own));
    let services: HashSet<_> = of_pods.map(|service| (service.namespace.as_deref(), service.name.as_str())).collect();
    let names: HashSet<_> = services.iter().map(|(_, name)| *name).collect();

    let by_name = |object: Resource<'a>| {
        let is_rays = |_: &str, value: &Json| {
            // A name, a host name, or a URL.
            let host = value.as_str().and_then(|text| text.rsplit("://").next()?.split([':', '/']).next());
            host.and_then(in_cluster).filter(|(_, name)| names.contains(name)).is_some_and(|(there, name)| {
                let there = there.or(object.namespace());
                services.iter().any(|&(namespace, own)| own == name && may_share(namespace, there))
            })
        };
        let (field, text) = find(&object.value["spec"], "spec", &is_rays)?;
        // What attaches to a Service leads nobody to it.
        let attaches = matches!(field.0.get(1), Some(Step::Key(key)) if key.starts_with("targetRef"));
        (!attaches).then(|| (object, field, format!("names {}, which leads to Ray", text.as_str().unwrap_or_default())))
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
        let (key, workload) = spec.iter().find_map(|(key, value)| Some((key, selected(key, value)?)))?;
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
