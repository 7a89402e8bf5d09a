//! Reports objects without a namespace that `kubectl apply -f -` would separate from the workloads that use them.

use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::{Itertools, chain};

use super::verify::RunOutput;
use crate::json::Json;
use crate::krm::{Resource, each};
use crate::report::{Code, Report};

/// The kinds that a pod or a route can name only in its own namespace, each with the fields that hold such a name.
const REFERENCES: [(&str, &[&str]); 6] = [
    ("Secret", &["secretName", "secretRef", "secretKeyRef", "secret", "imagePullSecrets", "clientSecret"]),
    ("ConfigMap", &["configMap", "configMapRef", "configMapKeyRef"]),
    ("ServiceAccount", &["serviceAccountName", "serviceAccount"]),
    ("PersistentVolumeClaim", &["claimName"]),
    ("ResourceClaim", &["resourceClaimName"]),
    ("ResourceClaimTemplate", &["resourceClaimTemplateName"]),
];

pub fn report(RunOutput { generated, edited, unmanaged, others }: &RunOutput, report: &mut Report) {
    let is_loose = |it: &&Resource| it.namespace().is_none() && REFERENCES.iter().any(|(kind, _)| it.kind() == *kind);
    let loose = others.iter().filter(is_loose).collect_vec();
    if loose.is_empty() {
        return;
    }
    let all = chain!(others, unmanaged, generated, edited.iter().map(|(workload, _)| workload));
    let present: HashSet<_> = all.map(|it| (it.kind(), it.name(), it.namespace())).collect();
    let moved = edited.iter().filter(|(_, former)| former.namespace.is_none()).map(|(it, _)| it).collect_vec();
    let given: HashSet<_> = moved.iter().map(|it| it.namespace()).collect();
    let mut needed = HashMap::<_, BTreeSet<_>>::new();
    for user in chain(moved, generated.iter().filter(|it| given.contains(&it.namespace()))) {
        visit_references(&user.value["spec"], "", &mut |kind, name| {
            if !present.contains(&(kind, name, user.namespace())) {
                needed.entry((kind, name)).or_default().extend(user.namespace());
            }
        });
    }
    let is_one_namespace = present.iter().filter_map(|(.., namespace)| *namespace).all_equal();
    for object in loose {
        let Some(namespaces) = needed.get(&(object.kind(), object.name())) else { continue };
        let Some(first) = namespaces.first() else { continue };
        let fix = if namespaces.len() > 1 {
            format!("It is needed in {} namespaces, so put a copy into each", namespaces.len())
        } else if is_one_namespace {
            format!("Apply the output with `kubectl apply -n {first} -f -`, or write `namespace: {first}` here")
        } else {
            format!("Write `namespace: {first}` here, since with -n kubectl refuses the objects of other namespaces")
        };
        let message = format!(
            "what uses this was put into {first}, but `kubectl apply -f -` puts this into the namespace of its \
             context. {fix}"
        );
        report.add(Code::NamespaceParted, &object.subject().at("metadata.namespace"), message);
    }
}

/// Calls `visit` with the kind and name of each object that `value`, which stands under `key`, refers to.
fn visit_references<'v>(value: &'v Json, key: &str, visit: &mut impl FnMut(&'static str, &'v str)) {
    let kind = REFERENCES.iter().find(|(_, fields)| fields.contains(&key));
    if let Some(((kind, _), name)) = kind.zip(value.as_str().or(value["name"].as_str())) {
        visit(kind, name);
    }
    each(value).for_each(|item| visit_references(item, key, visit));
    value.entries().for_each(|(key, field)| visit_references(field, key, visit));
}
