//! Gathers rules into Ingresses, and names the Ingresses.

use std::collections::{BTreeMap, HashMap, HashSet};

use itertools::Itertools;
use serde_json::{Value, json};

use super::{Rule, orders_certificate};
use crate::config::{CLASS_ANNOTATION, Config, Ingress, Layout, ServicePort, names};
use crate::emit::Object;
use crate::json::compact;
use crate::krm::Labels;
use crate::model::{Input, Meta, Route, naming};

/// Says when two Ingresses of a controller have the same address.
#[derive(PartialEq)]
pub enum Balancer {
    /// All Ingresses share one address.
    Shared,
    /// The Ingresses of a group share one address, but hosts and paths are sorted only within one Ingress.
    OfGroup,
    /// Each Ingress may get a load balancer of its own.
    OfIngress,
}

/// A writer holds what differs between controllers in how routes become Ingresses.
pub struct Writer {
    pub balancer: Balancer,
    /// Whether the controller reads the class from the annotation alone.
    pub class_is_annotation: bool,
    pub rules: fn(&Route, &Config) -> Vec<Rule>,
    /// Returns the supporting objects of a named Ingress. The function may add annotations that refer to them.
    pub companions: fn(&Meta, &Rule, &mut Labels) -> Vec<Object>,
}

impl Writer {
    pub const PLAIN: Self = Self {
        balancer: Balancer::OfIngress,
        class_is_annotation: false,
        rules: |route, _| vec![Rule::plain(route)],
        companions: |_, _, _| Vec::new(),
    };

    /// Returns the workloads that get Ingresses of their own, whose names then stay the same when other workloads come
    /// or go. All other routes share the Ingresses of the first workload by name.
    fn separate_workloads(&self, routes: &[&Route], config: &Config) -> HashSet<Option<usize>> {
        let Ingress { layout, name, .. } = &config.spec.ingress;
        let has_wide_host = self.balancer == Balancer::OfGroup
            && routes.iter().any(|it| it.host.is_empty() || it.host.starts_with('*'));
        if self.balancer == Balancer::OfIngress || has_wide_host || layout.is_some() || name.is_some() {
            return HashSet::new();
        }
        // Only one Ingress can ask cert-manager for a given Secret.
        let needs = routes.iter().flat_map(|route| {
            let ordered = if orders_certificate(route) { &route.tls[..] } else { &[] };
            let secrets = ordered.iter().map(|tls| (None, tls.secret_name.as_ref()));
            let host = (self.balancer == Balancer::OfGroup).then_some((Some(&route.host), None));
            secrets.chain(host).map(|tie| ((&route.meta.namespace, tie), route.meta.workload))
        });
        let tied: HashSet<_> =
            needs.into_group_map().into_values().filter(|it| !it.iter().all_equal()).flatten().collect();
        let own = routes.iter().filter(|it| it.meta.workload.is_some());
        let of_namespace = own.clone().into_group_map_by(|it| &it.meta.namespace);
        let first: HashSet<_> = of_namespace
            .values()
            .filter_map(|all| all.iter().min_by_key(|it| &it.meta.name))
            .map(|it| it.meta.workload)
            .collect();
        own.map(|it| it.meta.workload).filter(|it| !tied.contains(it) && !first.contains(it)).collect()
    }

    pub fn objects(&self, routes: &[&Route], &Input { config, .. }: &Input) -> Vec<Object> {
        let (per_host, apart) =
            (config.spec.ingress.layout == Some(Layout::PerHost), self.separate_workloads(routes, config));

        let mut batches: Vec<Batch> = Vec::new();
        let mut alike: HashMap<_, Vec<usize>> = HashMap::new();
        for &route in routes {
            for rule in (self.rules)(route, config) {
                let host = (per_host.then_some(&route.host), apart.get(&route.meta.workload));
                let key = (&route.meta.namespace, host, rule.suffix, rule.annotations.clone(), rule.companions.clone());
                let candidates = alike.entry(key).or_default();
                let fits = |&index: &usize| {
                    let there = &batches[index].backend_annotations;
                    rule.backend_annotations
                        .iter()
                        .all(|(key, value)| there.get(key).is_none_or(|other| other == value))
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

        let (mut objects, mut taken) = (Vec::new(), HashSet::new());
        for batch in batches {
            // The Ingress is named after a workload and not the RayAccess, so that two packages in one namespace do not
            // overwrite each other.
            let first = batch.members.iter().min_by_key(|(route, _)| (route.meta.workload.is_none(), &route.meta.name));
            let Some((route, rule)) = first else { continue };
            let mut name = config.spec.ingress.name.as_deref().unwrap_or(&route.meta.name).to_owned();
            if per_host && !route.host.is_empty() {
                name += &naming::host_part(&route.host);
            }
            name += rule.suffix;
            if !taken.insert((route.meta.namespace.clone(), name.clone())) {
                name = format!("{name}-{}", names::digest(&route.address()));
            }
            let meta = route.meta.named(names::fit(&name, 200));

            let mut annotations = rule.annotations.clone();
            annotations.extend(
                batch
                    .backend_annotations
                    .iter()
                    .filter_map(|(key, value)| Some((key.as_str().into(), value.as_deref()?.into()))),
            );
            let mut class = config.class.as_deref();
            if let Some(name) = class.take_if(|_| config.class_annotated || self.class_is_annotation) {
                annotations.set(CLASS_ANNOTATION, name);
            }
            let mut made = (self.companions)(&meta, rule, &mut annotations);
            made.push(
                Object::new("networking.k8s.io/v1", "Ingress", &meta, spec(class, &batch.members))
                    .annotated(&annotations),
            );
            // raygate recognizes an object that lists its workloads by whether the object is named after one of them.
            let served = if config.spec.ingress.name.is_none() { batch.members.iter() } else { [].iter() };
            let workloads = served.filter_map(|(route, _)| route.meta.workload).sorted().dedup().collect_vec();
            objects.extend(made.into_iter().map(|object| Object { workloads: workloads.clone(), ..object }));
        }
        objects
    }
}

/// A batch holds the rules that go into one Ingress.
#[derive(Default)]
struct Batch<'a> {
    members: Vec<(&'a Route, Rule)>,
    backend_annotations: BTreeMap<String, Option<String>>,
}

fn spec(class: Option<&str>, members: &[(&Route, Rule)]) -> Value {
    // The hosts are sorted with the wider ones last, for controllers that take the first match.
    let mut hosts: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut secrets: BTreeMap<_, Vec<&String>> = BTreeMap::new();
    for (route, rule) in members {
        hosts.entry((route.host.is_empty(), route.host.starts_with('*'), &route.host)).or_default().push(path(rule));
        for tls in &route.tls {
            secrets.entry(&tls.secret_name).or_default().extend(&tls.hosts);
        }
    }
    let rules = hosts
        .into_iter()
        .map(|((any, _, host), paths)| compact(json!({"host": (!any).then_some(host), "http": {"paths": paths}})));
    let tls = secrets
        .into_iter()
        .map(|(name, hosts)| compact(json!({"hosts": hosts.into_iter().unique().collect_vec(), "secretName": name})));
    compact(json!({"ingressClassName": class, "rules": rules.collect_vec(), "tls": tls.collect_vec()}))
}

fn path(Rule { path, path_type, service, port, .. }: &Rule) -> Value {
    let key = if matches!(port, ServicePort::Number(_)) { "number" } else { "name" };
    json!({"backend": {"service": {"name": service, "port": {key: port}}}, "path": path, "pathType": path_type.to_string()})
}
