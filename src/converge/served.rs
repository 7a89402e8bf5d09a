//! Finds the workloads that an object of a running cluster was generated for.

use std::collections::{HashMap, HashSet};

use itertools::{Itertools, chain};

use super::earlier::{WorkloadNames, affixes};
use crate::cluster::listing::{Listing, generated_for, is_owned_by_controller};
use crate::config::names;
use crate::k8s::{Object, Objects, in_cluster};
use crate::krm::annotations::{GENERATED_BY, GENERATED_FOR};
use crate::krm::{Resource, find};
use crate::ray::{Kind, RUNTIME, RUNTIME_LABEL};

/// A workload's namespace, kind and name.
pub type Key<'a> = (&'a str, &'a str, &'a str);

/// Returns whether `object` is in KubeRay's API group, `ray.io`. Every kind of that group counts as a workload here.
pub fn is_workload(object: Resource) -> bool {
    object.group() == "ray.io"
}

/// Returns whether `object` has raygate's `generated-by` annotation, and is neither a workload nor owned by another
/// object. An owned object does not count, because its controller may have copied the annotation.
fn is_marked(object: Resource) -> bool {
    object.annotation(GENERATED_BY).is_some() && !is_workload(object) && !is_owned_by_controller(&object.into())
}

/// Returns the key of the one workload that stands for all the Ray clusters that users create later in `namespace`.
pub fn runtime(namespace: &str) -> Key<'_> {
    (namespace, Kind::Cluster.name(), RUNTIME)
}

/// Returns the keys of the workloads that a Ray object or a pod is, or belongs to by its labels. A pod may outlast its
/// workload.
pub fn shown(object: Resource<'_>) -> Vec<Key<'_>> {
    let (Some(namespace), true) = (object.namespace(), is_workload(object) || object.is("", "Pod")) else {
        return Vec::new();
    };
    let labelled = |kind: &'static str, label: &str| {
        let part = &object.value[if is_workload(object) { "spec" } else { "metadata" }];
        let (_, name) = find(part, "", &|key, value| key == label && value.is_string())?;
        Some((namespace, kind, name.as_str()?))
    };
    let kinds = [Kind::Cluster, Kind::Service, Kind::Job, Kind::CronJob];
    let own = if is_workload(object) {
        Some((namespace, object.kind(), object.name().trim_end_matches('-')))
    } else {
        labelled(Kind::Cluster.name(), "ray.io/cluster")
    };
    let random = if is_workload(object) { object.value["metadata"]["generateName"].as_str() } else { None };
    let random = random.map(|name| (namespace, object.kind(), name.trim_end_matches('-')));
    let by_label = kinds.into_iter().filter_map(|kind| labelled(kind.name(), kind.template_label()));
    chain!(own, random, by_label, labelled(Kind::Cluster.name(), RUNTIME_LABEL)).collect()
}

/// The workloads and generated objects of a cluster and of the new manifests together.
pub struct Served<'a> {
    pub namespaces: HashSet<&'a str>,
    /// The names of the workloads, by namespace and kind.
    names: HashMap<(&'a str, &'a str), HashSet<&'a str>>,
    workloads: WorkloadNames<'a>,
    /// Each namespace with a prefix and a suffix that an overlay has used there.
    overlays: HashSet<(Option<&'a str>, String, String)>,
}

impl<'a> Served<'a> {
    pub fn new(all: &[Resource<'a>]) -> Self {
        let objects = &Objects::new(all.to_vec());
        let namespaces = all.iter().filter_map(|it| it.namespace().or(it.is("", "Namespace").then(|| it.name())));
        let mut names = HashMap::<_, HashSet<_>>::new();
        for (namespace, kind, name) in all.iter().flat_map(|&it| shown(it)) {
            names.entry((namespace, kind)).or_default().insert(name);
        }
        // A prefix and suffix on more than two kinds are an overlay's, since a user copies only an object or two.
        let marked = all.iter().copied().filter(|&it| is_marked(it));
        let used = marked.clone().flat_map(|it| {
            affixes(it).into_iter().map(move |(prefix, suffix)| ((it.namespace(), prefix, suffix), it.kind()))
        });
        let widely = used.unique().map(|(overlay, _)| overlay).counts().into_iter().filter(|(_, kinds)| *kinds > 2);
        let listed = marked
            .filter_map(|it| Some((it.namespace(), Listing::read(&it.into()).filter(|it| it.is_borne_out(objects))?)));
        let listed = listed.map(|(namespace, it)| (namespace, it.prefix.into(), it.suffix.into()));
        let overlays = chain(widely.map(|(overlay, _)| overlay), listed).collect();
        Self { namespaces: namespaces.collect(), names, workloads: WorkloadNames::new(all), overlays }
    }

    /// Whether raygate gave `object` its name, with or without an overlay's help. A renamed copy is the user's.
    pub fn is_generated(&self, object: Resource<'a>) -> bool {
        let is_overlays = |(prefix, suffix)| self.overlays.contains(&(object.namespace(), prefix, suffix));
        let has_name = || {
            generated_for(&object.into()).any(|(_, name)| object.name().contains(name))
                && (self.workloads.is_generated(object) || affixes(object).into_iter().any(is_overlays))
        };
        is_marked(object) && (object.annotation(GENERATED_FOR).is_none() || self.has_digest(object) || has_name())
    }

    /// Whether the name of `object` ends in a digest, before any suffix that an overlay has added.
    fn has_digest(&self, object: Resource) -> bool {
        let suffixes = chain([""], self.overlays.iter().map(|(.., suffix)| suffix.as_str()));
        suffixes.filter_map(|it| object.name().strip_suffix(it)).any(names::ends_in_digest)
    }

    /// Returns the namespace of the workloads that `object` is for, if that can be told.
    pub fn home(&self, object: Resource<'a>) -> Option<&'a str> {
        let at_gateways = ["EnvoyFilter", "ReferenceGrant", "AuthorizationPolicy", "RequestAuthentication"];
        let is_at_gateway = at_gateways.contains(&object.kind()) && self.has_digest(object);
        let (Some((kind, name)), true) = (generated_for(&object.into()).next(), is_at_gateway) else {
            return Object::from(object).admitted_namespace().or(object.namespace());
        };
        // The object's name starts with `NAMESPACE.`, after any prefix of an overlay's, if raygate knew the namespace.
        let Some((lead, _)) = object.name().split_once('.') else {
            let having = self.names.iter().filter(|((_, its), names)| *its == kind && names.contains(name));
            return having.map(|((namespace, _), _)| *namespace).exactly_one().ok();
        };
        let unprefixed = self
            .overlays
            .iter()
            .filter_map(|(there, prefix, _)| lead.strip_prefix(prefix.as_str()).filter(|rest| Some(*rest) == *there));
        let mut homes = chain(unprefixed, self.namespaces.get(lead).copied()).unique().peekable();
        if homes.peek().is_none() && !self.namespaces.iter().any(|it| lead.ends_with(&format!("-{it}"))) {
            return Some(lead);
        }
        homes.exactly_one().ok()
    }

    /// Returns each workload that `object` may be for. An overlay renames a workload, and not the annotation that names
    /// it.
    pub fn by(&self, object: Resource<'a>) -> Vec<Key<'a>> {
        let Some(home) = self.home(object) else { return Vec::new() };
        if Object::from(object).admitted_namespace().is_some() {
            return vec![runtime(home)];
        }
        let own = object.name().replacen(&format!("{home}."), "", 1);
        let starts_as_generated = |name: &str| generated_for(&object.into()).any(|(_, it)| name.starts_with(it));
        let mut all = Vec::new();
        for (kind, former) in generated_for(&object.into()) {
            let is_renamed = |name: &&str| {
                name.match_indices(former).any(|(at, _)| {
                    let rest = own.strip_prefix(&name[..at]).and_then(|it| it.strip_suffix(&name[at + former.len()..]));
                    rest.is_some_and(starts_as_generated)
                })
            };
            let known = self.names.get(&(home, kind)).into_iter().flatten().copied();
            let mut names = known.filter(is_renamed).sorted().collect_vec();
            names.extend((names.is_empty() || starts_as_generated(&own)).then_some(former));
            all.extend(names.into_iter().map(|name| (home, kind, name)));
        }
        all
    }
}

/// Whether `pod` runs as the ServiceAccount `object`, or its containers name the Service that `object` is or
/// configures. Nodes that an early release rendered call each other through the Service `…-fabric`.
pub fn is_used_by(object: Resource, pod: Resource) -> bool {
    let spec = &pod.value["spec"];
    let service = match object.kind() {
        "ServiceAccount" => return spec["serviceAccountName"] == object.name(),
        "Service" => Some(object.name()),
        "DestinationRule" => {
            let host = object.value["spec"]["host"].as_str().map(|it| it.trim_start_matches("*."));
            host.and_then(in_cluster).map(|(_, name)| name)
        }
        _ => None,
    };
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '-';
    service.is_some_and(|name| spec["containers"].to_string().split(|c| !is_part(c)).any(|word| word == name))
}
