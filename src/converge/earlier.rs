//! Tells an earlier run's objects from a user's copies, and warns when a policy from that run is dropped.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::assemble::Change;
use crate::cluster::listing::generated_for;
use crate::config::{Config, names};
use crate::emit::Object;
use crate::json::Json;
use crate::krm::annotations::{GENERATED_FOR, PREVIOUS_NAMES};
use crate::krm::{Field, Id, Resource, each};
use crate::model::naming;
use crate::ray::{Kind, Workload};
use crate::report::{Code, Report};

/// The names of the input's workloads, by kind.
pub struct WorkloadNames<'a>(HashMap<&'a str, HashSet<&'a str>>);

impl<'a> WorkloadNames<'a> {
    pub fn new(resources: &[Resource<'a>]) -> Self {
        let mut names: HashMap<_, HashSet<_>> = HashMap::new();
        for workload in resources.iter().filter(|resource| resource.group() == "ray.io") {
            names.entry(workload.kind()).or_default().insert(workload.name());
        }
        Self(names)
    }

    /// Whether `object`, which has raygate's annotations, also has a generated name. A renamed copy is the user's.
    pub fn is_generated(&self, object: Resource) -> bool {
        if object.annotation(GENERATED_FOR).is_none() || object.annotation(PREVIOUS_NAMES).is_some() {
            return true;
        }
        let mut served = generated_for(&object.into());
        name_without_ending(object)
            .is_none_or(|name| served.any(|(kind, workload)| self.is_named_for(&name, kind, workload)))
    }

    /// Whether `name` is a generated name of `workload`, perhaps with a prefix and suffix that the workload has too.
    fn is_named_for(&self, name: &str, kind: &str, workload: &str) -> bool {
        affixes_of_name(name, kind, workload).any(|(prefix, suffix)| {
            let renamed = format!("{prefix}{workload}{suffix}");
            renamed == workload || self.0.get(kind).is_some_and(|names| names.contains(renamed.as_str()))
        })
    }
}

/// Returns each prefix and suffix that turn one of the workload's generated names into `name`.
fn affixes_of_name<'n>(name: &'n str, kind: &str, workload: &str) -> impl Iterator<Item = (&'n str, &'n str)> {
    let generated = Kind::named(kind).into_iter().flat_map(move |kind| naming::all(kind, workload));
    generated
        .flat_map(move |it| name.match_indices(&it).map(|(at, _)| (&name[..at], &name[at + it.len()..])).collect_vec())
}

/// Returns each prefix and suffix that an overlay may have given to `object`.
pub fn affixes(object: Resource) -> Vec<(String, String)> {
    let Some(name) = name_without_ending(object) else { return Vec::new() };
    let all = generated_for(&object.into()).flat_map(|(kind, workload)| affixes_of_name(&name, kind, workload));
    all.map(|(prefix, suffix)| (prefix.into(), suffix.into())).collect()
}

/// Returns the object's name without the ending that raygate adds for its kind, or `None` if that cannot be told.
fn name_without_ending(object: Resource) -> Option<String> {
    let name = object.name();
    match object.kind() {
        _ if names::ends_in_digest(name) => None,
        "Middleware" => {
            (!["-login", "-slash", "-strip", "-headers"].iter().any(|role| name.contains(role))).then(|| name.into())
        }
        "BackendConfig" | "GCPBackendPolicy" | "HealthCheckPolicy" => (!name.contains("-raygate")).then(|| name.into()),
        "DestinationRule" => (!name.contains("-mtls")).then(|| name.into()),
        "Ingress" => {
            let hosts = each(&object.value["spec"]["rules"]).filter_map(|rule| rule["host"].as_str());
            let parts = hosts.take(1).map(naming::host_part).chain(["-prefix", "-redirect", "-grpc"].map(Into::into));
            let after_stem = |name: String, part: String| name.replacen(&format!("-ray{part}"), "-ray", 1);
            Some(parts.fold(name.into(), after_stem))
        }
        _ => Some(name.into()),
    }
}

/// Whether `policy` is the DENY of strict isolation, and not the DENY for viewers or for Kubeflow's open paths.
fn is_strict(policy: &Json) -> bool {
    let is_named = |name: &str| name.contains("-ray-strict") || name.contains("-waypoint-strict");
    policy["spec"]["action"] == "DENY" && policy["metadata"]["name"].as_str().is_some_and(is_named)
}

/// Warns of each earlier policy that the output no longer has, if the loss may be unintended.
///
/// Where the output is `stored` and rendered again, a changed RayAccess or a removed workload explains most losses.
pub fn report_lost_policies(
    config: &Config,
    previous: &HashMap<Id, Resource>,
    objects: &[Object],
    workloads: &[Workload],
    stored: bool,
    report: &mut Report,
) {
    let is_policy = |kind: &str| kind == "AuthorizationPolicy" || kind == "NetworkPolicy";
    let policies = objects.iter().filter(|object| object.value["kind"].as_str().is_some_and(is_policy));
    let denying = policies.filter(|policy| is_strict(&policy.value));
    let strict: HashSet<_> = denying.flat_map(|policy| &policy.workloads).collect();
    let mut by_reference: HashMap<_, Vec<_>> = HashMap::new();
    for (index, workload) in workloads.iter().enumerate() {
        by_reference.entry(workload.reference()).or_default().push(index);
    }
    let mut earlier: Vec<_> = previous.iter().filter(|(_, policy)| is_policy(policy.kind())).collect();
    earlier.sort_by_key(|(id, _)| *id);
    for (_, policy) in earlier {
        let Some(served) = policy.annotation(GENERATED_FOR) else { continue };
        let here = |&&index: &&usize| crate::k8s::may_share(workloads[index].namespace.as_deref(), policy.namespace());
        let lost = match by_reference.get(served).into_iter().flatten().find(here) {
            Some(&index) if !workloads[index].managed => Some((&workloads[index], "policy")),
            Some(index) if !stored && is_strict(policy.value) && !strict.contains(index) => {
                Some((&workloads[*index], "strict isolation"))
            }
            _ => None,
        };
        if let Some((workload, what)) = lost {
            let message = format!(
                "{} loses the {what} that an earlier run of a RayAccess named {} gave it. If that was another \
                 RayAccess, give the two different names",
                workload.subject, config.name
            );
            report.add(Code::ProtectionLost, &workload.subject.at(""), message);
        }
    }
}

/// Reports edits that a user copied along with a worker group. The copy has no record, so its edits stay when raygate
/// takes back the original's.
pub fn report_copied_edits(
    workload: &Workload,
    earlier: &Json,
    Change { clean, wanted }: &Change,
    report: &mut Report,
) {
    /// Finds a field that an earlier run set in one group, that this run does not, and that `copy` has too.
    fn stale(at: &Field, [earlier, clean, wanted, copy]: [&Json; 4]) -> Option<Field> {
        if earlier == clean || earlier == wanted || !earlier.is_object() {
            return (earlier != clean && earlier != wanted && earlier == copy).then(|| at.clone());
        }
        earlier.entries().find_map(|(key, _)| stale(&at.key(key), [earlier, clean, wanted, copy].map(|it| &it[key])))
    }
    let groups = workload.groups().filter(|group| !group.is_head).map(|group| &group.field);
    let (copies, edited): (Vec<_>, Vec<_>) = groups.partition(|at| at.of(earlier) == at.of(clean));
    for (copy, at) in copies.into_iter().cartesian_product(edited) {
        if let Some(field) = stale(copy, [at.of(earlier), at.of(clean), at.of(wanted), copy.of(clean)]) {
            let message = "an earlier run gave another group this value, and now takes it back. Here it counts as yours, and \
                           stays. If this group is a copy of a rendered one, remove what raygate had put there";
            report.add(Code::CopiedEdit, &workload.at(&field), message);
        }
    }
}
