//! Gathers rules into Ingresses, and names those.

use std::collections::{BTreeMap, HashMap, HashSet};

use k8s_openapi::api::networking::v1::{
    HTTPIngressPath, HTTPIngressRuleValue, IngressBackend, IngressRule, IngressServiceBackend, IngressSpec, IngressTLS,
    ServiceBackendPort,
};
use serde_json::json;

use super::{IngressWriter, Rule};
use crate::config::{CLASS_ANNOTATION, Config, Layout, ServicePort, names};
use crate::emit::Object;
use crate::plan::{Meta, Route, naming};

#[derive(Default)]
struct Batch<'a> {
    members: Vec<(&'a Route, Rule)>,
    backend_annotations: BTreeMap<String, Option<String>>,
}

pub(super) fn emit(writer: &dyn IngressWriter, config: &Config, routes: &[&Route]) -> Vec<Object> {
    let per_host = config.spec.ingress.layout == Layout::PerHost;
    let (mut objects, mut services) = (Vec::new(), HashSet::new());
    let mut batches: Vec<Batch> = Vec::new();
    let mut alike: HashMap<_, Vec<usize>> = HashMap::new();
    for &route in routes {
        if services.insert((&route.meta.namespace, &route.backend.service)) {
            objects.extend(writer.service_companion(route));
        }
        for rule in writer.rules(config, route) {
            let host = per_host.then_some(&route.host);
            let key = (&route.meta.namespace, host, rule.suffix, rule.annotations.clone(), rule.companions.clone());
            let candidates = alike.entry(key).or_default();
            let fits = |&index: &usize| {
                let there = &batches[index].backend_annotations;
                rule.backend_annotations.iter().all(|(key, value)| there.get(key).is_none_or(|other| other == value))
            };
            let index = candidates.iter().copied().find(fits).unwrap_or_else(|| {
                candidates.push(batches.len());
                batches.len()
            });
            batches.resize_with(batches.len().max(index + 1), Batch::default);
            batches[index].backend_annotations.extend(rule.backend_annotations.clone());
            batches[index].members.push((route, rule));
        }
    }

    let mut taken = HashSet::new();
    for batch in batches {
        // Named after a workload and not the RayAccess, so that two packages in one namespace keep their own.
        let first = batch.members.iter().min_by_key(|(route, _)| (route.meta.workload.is_none(), &route.meta.name));
        let Some((route, rule)) = first else { continue };
        let mut name = route.meta.name.clone();
        if per_host && !route.host.is_empty() {
            name += &naming::host_part(&route.host);
        }
        name += rule.suffix;
        if !taken.insert((route.meta.namespace.clone(), name.clone())) {
            name = format!("{name}-{}", names::digest(&route.address()));
        }
        let meta = Meta { name: names::fit(&name, 200), ..route.meta.clone() };

        let mut annotations = rule.annotations.clone();
        annotations.extend(
            batch
                .backend_annotations
                .iter()
                .filter_map(|(key, value)| Some((key.as_str().into(), value.as_deref()?.into()))),
        );
        let mut spec = spec(&batch.members);
        match &config.class {
            Some(class) if config.class_annotated || writer.class_is_annotation() => {
                annotations.set(CLASS_ANNOTATION, class);
            }
            class => spec.ingress_class_name.clone_from(class),
        }
        let mut made = writer.ingress_companions(&meta, rule, &mut annotations);
        made.push(Object::new("networking.k8s.io/v1", "Ingress", &meta, json!(spec)).annotated(&annotations));
        let mut workloads: Vec<_> = batch.members.iter().filter_map(|(route, _)| route.meta.workload).collect();
        workloads.sort_unstable();
        workloads.dedup();
        objects.extend(made.into_iter().map(|object| Object { workloads: workloads.clone(), ..object }));
    }
    objects
}

fn spec(members: &[(&Route, Rule)]) -> IngressSpec {
    // Sorted, with the wider hosts last for controllers that take the first match.
    let mut hosts: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut secrets: BTreeMap<_, Vec<&String>> = BTreeMap::new();
    for (route, rule) in members {
        hosts.entry((route.host.is_empty(), route.host.starts_with('*'), &route.host)).or_default().push(path(rule));
        for tls in &route.tls {
            secrets.entry(&tls.secret_name).or_default().extend(&tls.hosts);
        }
    }
    let rules = hosts.into_iter().map(|((any, _, host), paths)| IngressRule {
        host: (!any).then(|| host.clone()),
        http: Some(HTTPIngressRuleValue { paths }),
    });
    let tls = secrets.into_iter().map(|(secret_name, mut hosts)| {
        let mut seen = HashSet::new();
        hosts.retain(|host| seen.insert(*host));
        IngressTLS {
            secret_name: secret_name.clone(),
            hosts: (!hosts.is_empty()).then(|| hosts.into_iter().cloned().collect()),
        }
    });
    let tls = Some(tls.collect::<Vec<_>>()).filter(|tls| !tls.is_empty());
    IngressSpec { rules: Some(rules.collect()), tls, ..IngressSpec::default() }
}

fn path(rule: &Rule) -> HTTPIngressPath {
    let port = match &rule.port {
        ServicePort::Number(number) => ServiceBackendPort { number: Some((*number).into()), name: None },
        ServicePort::Name(name) => ServiceBackendPort { number: None, name: Some(name.clone()) },
    };
    let service = IngressServiceBackend { name: rule.service.clone(), port: Some(port) };
    HTTPIngressPath {
        path: Some(rule.path.clone()),
        path_type: rule.path_type.to_string(),
        backend: IngressBackend { service: Some(service), resource: None },
    }
}
