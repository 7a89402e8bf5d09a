//! Objects of kinds that raygate cannot read, and that name one of Ray's Services. Any of them may be a route.

use std::collections::HashSet;

use crate::cluster::{Inventory, Service, in_cluster, may_share, routes};
use crate::json::Json;
use crate::krm::{Code, Field, Report, Resource};

/// API groups whose objects are known to carry no traffic in, or that only call Ray from a pod of their own.
const KNOWN_GROUPS: [&str; 7] =
    ["apps", "batch", "monitoring.coreos.com", "cert-manager.io", "kubeflow.org", "security.istio.io", "raygate.fn"];
const KNOWN_KINDS: [&str; 6] =
    ["DestinationRule", "Sidecar", "Middleware", "BackendConfig", "Kptfile", "Kustomization"];

/// `services` are those that select Ray pods.
pub fn check<'s>(inventory: &Inventory, services: impl Iterator<Item = &'s Service<'s>>, report: &mut Report) {
    let is_known = |object: Resource| {
        let group = object.group();
        let built_in = !group.contains('.') || (group.ends_with(".k8s.io") && !group.contains("networking."));
        built_in || KNOWN_GROUPS.contains(&group) || KNOWN_KINDS.contains(&object.kind()) || routes::is_read(object)
    };
    let unread: Vec<_> = inventory.objects.all.iter().filter(|&&object| !is_known(object)).collect();
    if unread.is_empty() {
        return;
    }
    let services: HashSet<_> = services.map(|service| (service.namespace.as_deref(), service.name.as_str())).collect();
    let names: HashSet<_> = services.iter().map(|(_, name)| *name).collect();
    for object in unread {
        let is_rays = |text: &str| {
            // A name, a host name, or a URL.
            let host = text.rsplit("://").next().and_then(|rest| rest.split([':', '/']).next()).unwrap_or_default();
            in_cluster(host).filter(|(_, name)| names.contains(name)).is_some_and(|(there, name)| {
                let there = there.or(object.namespace());
                services.iter().any(|&(namespace, own)| own == name && may_share(namespace, there))
            })
        };
        if let Some((field, text)) = find(&object.value["spec"], Field::new("spec"), &is_rays) {
            let message = format!(
                "raygate cannot read a {}, and this one names {text}, which leads to Ray. If it carries traffic in, \
                 make sure that it has a login",
                object.kind()
            );
            report.add(Code::UnreadRoute, &object.subject().field(&field), message);
        }
    }
}

fn find<'v>(value: &'v Json, at: Field, wanted: &impl Fn(&str) -> bool) -> Option<(Field, &'v str)> {
    match value {
        Json::String(text) => wanted(text).then_some((at, text)),
        Json::Array(items) => items.iter().enumerate().find_map(|(index, item)| find(item, at.index(index), wanted)),
        Json::Object(fields) => fields.iter().find_map(|(key, field)| find(field, at.key(key), wanted)),
        _ => None,
    }
}
