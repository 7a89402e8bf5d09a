//! Finds the objects that raygate generated in a running cluster and that the new manifests no longer hold.
//!
//! Whoever reaches Ray runs code, so an object stays unless it is known to be this package's and to be of no use.

use std::collections::{HashMap, HashSet};

use itertools::{Itertools, chain};

use super::served::{Key, Served, is_used_by, is_workload, runtime, shown};
use crate::cluster::listing::{ListedObject, Listing, generated_for};
use crate::config::Config;
use crate::k8s::Object;
use crate::krm::annotations::{GENERATED_BY, GENERATED_WITH, MANAGED_BY, SKIP};
use crate::krm::{Resource, find, labels};
use crate::ray::{AMBIENT, DATAPLANE_MODE};
use crate::yaml::truth;

/// The package that `stale` is asked about. `new` is all that it now renders, with the namespaces filled in.
pub struct Package<'a> {
    pub new: &'a [Resource<'a>],
    /// The RayAccess objects, each with whether it explicitly says `runtimeClusters: false`.
    pub configs: &'a [(Config, bool)],
    /// The namespaces that the package covers besides those of `new`.
    pub namespaces: &'a [String],
}

pub enum Staleness {
    /// The new manifests give the object's workload other objects.
    Replaced,
    /// The object's workload is gone, or raygate is to stop managing it.
    Released,
    /// The object may be this package's, and stays for this reason.
    Kept(String),
}

struct Judge<'a> {
    package: &'a Package<'a>,
    served: Served<'a>,
    /// The names of the RayAccess objects that made or edited the new manifests.
    makers: HashSet<&'a str>,
    /// The workloads for which the new manifests hold objects or edits.
    rendered: HashSet<Key<'a>>,
    manifests: HashMap<Key<'a>, Resource<'a>>,
    running: HashSet<Key<'a>>,
    /// The namespaces that have an admission policy of raygate's.
    admitting: HashSet<&'a str>,
    /// The cluster's generated objects, by the namespace that they are for.
    generated: HashMap<&'a str, Vec<Resource<'a>>>,
}

/// Judges each of the package's generated objects in `cluster` that the new manifests lack. Those marked `Kept` must
/// stay. The order is that of deletion, in which a route comes before the login and the policy that guard it.
pub fn stale<'a>(package: &'a Package<'a>, cluster: &[Resource<'a>]) -> Vec<(Resource<'a>, Staleness)> {
    let new = package.new.iter().copied();
    let served = Served::new(&chain(new.clone(), cluster.iter().copied()).collect_vec());
    let manifests = new.clone().filter(|&it| is_workload(it)).filter_map(|it| Some((*shown(it).first()?, it)));
    let manifests: HashMap<_, _> = manifests.collect();
    let edited = manifests.iter().filter(|(_, it)| it.annotation(MANAGED_BY).is_some()).map(|(key, _)| *key);
    // An object of the new manifests is for one of their workloads, or else for a cluster that its annotation names.
    let meant = new.clone().filter(|&it| served.is_generated(it)).flat_map(|object| {
        let (held, other): (Vec<_>, Vec<_>) = served.by(object).into_iter().partition(|it| manifests.contains_key(it));
        let is_named = |key: &Key| generated_for(&object.into()).any(|it| it == (key.1, key.2));
        if held.is_empty() { other.into_iter().filter(is_named).collect() } else { held }
    });
    let rendered = chain(edited, meant).collect();
    let generated = cluster.iter().copied().filter(|&it| served.is_generated(it));
    let judge = Judge {
        package,
        makers: new.clone().filter_map(|it| it.annotation(GENERATED_BY).or(it.annotation(MANAGED_BY))).collect(),
        rendered,
        manifests,
        running: cluster.iter().flat_map(|&it| shown(it)).collect(),
        admitting: cluster
            .iter()
            .filter(|it| it.annotation(GENERATED_BY).is_some())
            .filter_map(|&it| Object::from(it).admitted_namespace())
            .collect(),
        generated: generated.filter_map(|it| Some((served.home(it)?, it))).into_group_map(),
        served,
    };

    let ours = new.clone().filter(|&it| judge.served.is_generated(it) || is_workload(it));
    let covered = ours.filter_map(|it| judge.served.home(it));
    let covered: HashSet<_> = chain(covered, package.namespaces.iter().map(String::as_str)).collect();
    // A deleted namespace leaves its admission policies behind, and its objects at a gateway.
    let is_deleted =
        |namespace| cluster.iter().any(|it| it.is("", "Namespace")) && !judge.served.namespaces.contains(namespace);
    let held: HashSet<_> = new.map(Resource::id).collect();
    let pods = cluster.iter().copied().filter(|it| it.is("", "Pod")).into_group_map_by(|it| it.namespace());
    let mut verdicts = Vec::new();
    for (&namespace, objects) in judge.generated.iter().filter(|(it, _)| covered.contains(*it) || is_deleted(**it)) {
        for &object in objects.iter().filter(|it| !held.contains(&it.id())) {
            let mut pods = pods.get(&object.namespace()).into_iter().flatten();
            let is_needed_by = |pod| is_used_by(object, pod) || judge.serves_old_mode(object, pod);
            let verdict = judge.object(object, namespace, is_deleted(namespace)).map(|verdict| {
                match pods.find(|&&pod| !matches!(verdict, Staleness::Kept(_)) && is_needed_by(pod)) {
                    Some(pod) => Staleness::Kept(format!("the pod {} uses it", pod.name())),
                    None => verdict,
                }
            });
            verdicts.extend(verdict.map(|it| (object, it)));
        }
    }
    verdicts.sort_by_cached_key(|(it, _)| {
        (!is_route(*it), it.namespace().is_some(), it.kind().ends_with("Policy"), it.id())
    });
    verdicts
}

fn is_route(object: Resource) -> bool {
    ["Ingress", "HTTPRoute", "VirtualService"].contains(&object.kind())
}

impl<'a> Judge<'a> {
    /// Judges one generated object. Returns `None` if the object plainly belongs to another package.
    fn object(&self, object: Resource<'a>, namespace: &'a str, is_deleted: bool) -> Option<Staleness> {
        let (maker, served) = (object.annotation(GENERATED_BY)?, self.served.by(object));
        if !self.makers.contains(maker) && self.configs(maker).next().is_none() {
            // Only one RayAccess can edit a workload, so `maker` has handed the workload over.
            let is_taken = |key| self.manifests.get(key).is_some_and(|it| it.annotation(MANAGED_BY).is_some());
            return (!served.is_empty() && served.iter().all(is_taken)).then_some(Staleness::Replaced);
        }
        if is_deleted {
            return Some(Staleness::Released);
        }
        let reason = if served.is_empty() {
            self.reason_to_keep_shared(object, maker, namespace)
        } else {
            // Admission only edits new clusters, so it can end while the old ones keep their policy.
            let ends_admission = Object::from(object).admitted_namespace().is_some() && self.is_runtime_off(maker);
            if ends_admission { None } else { served.iter().find_map(|&key| self.reason_to_keep(key, maker)) }
        };
        let is_replaced = served.iter().any(|key| self.rendered.contains(key));
        Some(reason.map_or(if is_replaced { Staleness::Replaced } else { Staleness::Released }, Staleness::Kept))
    }

    /// Whether `pod` needs `object` because it has not yet followed its workload into or out of ambient mode. Such a pod
    /// needs all objects of its old mode but the routes.
    fn serves_old_mode(&self, object: Resource<'a>, pod: Resource<'a>) -> bool {
        let is_ambient = |part| find(part, "", &|key, value| key == DATAPLANE_MODE && value == AMBIENT).is_some();
        let differs = |key: &Key<'a>| {
            self.manifests
                .get(key)
                .is_some_and(|new| is_ambient(&new.value["spec"]) != is_ambient(&pod.value["metadata"]["labels"]))
        };
        !is_route(object) && shown(pod).iter().any(|key| differs(key) && self.served.by(object).contains(key))
    }

    fn configs(&self, maker: &str) -> impl Iterator<Item = &(Config, bool)> {
        self.package.configs.iter().filter(move |(config, _)| config.owns(maker))
    }

    /// Whether `maker` spells out `runtimeClusters: false`. The default does not count, since another package's
    /// RayAccess of this name may have it on.
    fn is_runtime_off(&self, maker: &str) -> bool {
        self.configs(maker).any(|(_, is_off)| *is_off)
    }

    /// Returns why a workload still needs the objects that `maker` made for it and that the new manifests lack.
    fn reason_to_keep(&self, key @ (namespace, kind, name): Key<'a>, maker: &str) -> Option<String> {
        if self.rendered.contains(&key) {
            return None;
        }
        if key == runtime(namespace) {
            return if self.admitting.contains(namespace) && !self.is_runtime_off(maker) {
                Some(format!("runtimeClusters is on in {namespace}. To end it, give --config `runtimeClusters: false`"))
            } else {
                self.running.contains(&key).then(|| format!("clusters that were created later run in {namespace}"))
            };
        }
        let Some(&manifest) = self.manifests.get(&key) else {
            return self.running.contains(&key).then(|| format!("{kind} {namespace}/{name} runs and is not in NEW"));
        };
        // A build that skipped raygate looks the same, so only the RayAccess can say that this is meant.
        let leaves_out = |(config, _): &(Config, bool)| {
            config.selector.selects(&labels(&manifest.value["metadata"]["labels"]), true) == Some(false)
                || (config.obeys_workloads() && manifest.annotation(SKIP).and_then(truth) == Some(true))
        };
        (!self.configs(maker).any(leaves_out)).then(|| {
            format!("NEW gives {kind} {namespace}/{name} nothing. If that is meant, give --config a RayAccess that leaves it out")
        })
    }

    /// Returns why `object`, which serves no single workload, may belong to another package with a RayAccess of this
    /// name.
    fn reason_to_keep_shared(&self, object: Resource<'a>, maker: &str, namespace: &'a str) -> Option<String> {
        if object.annotation(GENERATED_WITH).is_some() {
            let has_workloads = self.rendered.iter().any(|key| key.0 == namespace);
            return has_workloads.then(|| "it was rendered without a workload, unlike NEW".into());
        }
        let beside = self.generated.get(namespace)?.iter().filter(|it| it.annotation(GENERATED_BY) == Some(maker));
        let by_workload = beside.flat_map(|&it| self.served.by(it).into_iter().map(move |key| (key, it)));
        let by_workload = by_workload.into_group_map().into_iter().sorted_by_key(|(key, _)| *key);
        // Older releases wrote no `generated-with` list, and without one any workload may use the object.
        let may_use = |objects: &[Resource]| {
            let listings = objects.iter().filter_map(|&it| Listing::read(&it.into())).collect_vec();
            listings.is_empty() || listings.iter().any(|it| it.objects.contains(&ListedObject::of(&object.into())))
        };
        by_workload.filter(|(_, objects)| may_use(objects)).find_map(|(key, _)| self.reason_to_keep(key, maker))
    }
}
