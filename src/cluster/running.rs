//! Updates the workloads from a dump of a live cluster, where KubeRay has made what raygate otherwise predicts.

use std::collections::HashMap;

use itertools::Itertools;

use crate::config::Ports;
use crate::k8s::{Object, Objects, pod};
use crate::krm::{Field, Labels, Resource};
use crate::ray::{Group, Kind, Pod, RunningPod, Start, Workload, active_cluster, has_answered_operator};

/// A workload's namespace, kind and name.
type WorkloadKey<'a> = (Option<&'a str>, &'a str, &'a str);

/// Tells which workloads of the input KubeRay made for another workload.
pub(super) struct Owners<'a>(HashMap<WorkloadKey<'a>, Resource<'a>>);

impl<'a> Owners<'a> {
    pub fn new(resources: &[Resource<'a>]) -> Self {
        let workloads = resources.iter().filter(|resource| resource.group() == "ray.io");
        Self(workloads.map(|&one| ((one.namespace(), one.kind(), one.name()), one)).collect())
    }

    /// Returns the user's workload for which KubeRay made `child`, if the input has it. A RayCronJob owns its
    /// RayCluster through a RayJob.
    pub fn root_of(&self, child: Resource<'a>) -> Option<Resource<'a>> {
        let owner = |child: &Resource<'a>| {
            Object::from(*child).owners().find_map(|(kind, name)| self.0.get(&(child.namespace(), kind, name))).copied()
        };
        std::iter::successors(owner(&child), owner).take(2).last()
    }
}

/// Gives each workload its running clusters and pods, and a group for each set of pods that policies can tell apart.
/// Each of `children` is an object that KubeRay made, with the user's workload for which it did.
pub(super) fn observe(workloads: &mut [Workload], children: &[(Resource, Resource)], objects: &Objects) {
    let mut clusters: HashMap<WorkloadKey, Vec<&str>> = HashMap::new();
    for (child, root) in children.iter().filter(|(child, _)| child.kind() == "RayCluster") {
        let names = clusters.entry((root.namespace(), root.kind(), root.name())).or_default();
        // The active cluster goes first, since the Services lead to it during an upgrade.
        let active = active_cluster(*root) == Some(child.name());
        names.insert(if active { 0 } else { names.len() }, child.name());
    }
    let mut pods: HashMap<_, Vec<_>> = HashMap::new();
    for pod in objects.of_kind("", "Pod").filter(|pod| pod.created().is_some()) {
        if let Some(key) = pod.label("ray.io/cluster").zip(pod.label("ray.io/group")) {
            pods.entry((pod.namespace(), key)).or_default().push(pod);
        }
    }
    let groups_of =
        pods.keys().map(|&(namespace, (cluster, group))| ((namespace, cluster), group)).sorted().into_group_map();
    if clusters.is_empty() && pods.is_empty() {
        return;
    }
    for workload in workloads.iter_mut().filter(|it| it.has_kuberay()) {
        let (namespace, name) = (workload.subject.namespace.clone(), workload.name.clone());
        let running = clusters.get(&(namespace.as_deref(), workload.kind.name(), &name)).cloned().unwrap_or_default();
        workload.running_clusters = running.iter().map(|&name| name.into()).collect();
        // The status is on the RayJobs that a RayCronJob starts.
        let mut runs =
            children.iter().filter(|(_, root)| workload.kind == Kind::CronJob && root.subject() == workload.subject);
        workload.has_answered_operator |= runs.any(|(run, _)| has_answered_operator(*run));
        let names = if workload.names_its_cluster() { vec![&*name] } else { running };
        let Some(cluster) = &mut workload.cluster else { continue };
        let mut further = Vec::new();
        for group in std::iter::once(&mut cluster.head).chain(&mut cluster.workers) {
            let real = names.iter().filter_map(|&cluster| pods.get(&(namespace.as_deref(), (cluster, &*group.name))));
            let (mut kinds, mut seen) = (Vec::<Group>::new(), HashMap::new());
            let start = workload.running_pods.len();
            for (name, pod) in real.flatten().map(|it| (it.name(), it.read::<pod::Pod>())) {
                if has_ended(&pod) {
                    continue;
                }
                let own = as_running(name, &pod, group);
                let (name, differs) = (own.name.clone(), first_difference(&pod, &own.pod, group));
                let like = *seen.entry(policy_key(&own.pod)).or_insert_with(|| {
                    kinds.push(own);
                    kinds.len() - 1
                });
                let judged_as = kinds[like].name.clone();
                workload.running_pods.push(RunningPod { name, is_head: group.is_head, judged_as, differs });
            }
            // KubeRay makes the next pod from the template, so keep the template if more of its ports bypass the
            // sidecar.
            let bypassed =
                |it: &Group| it.pod.bypasses().map(|(_, ports)| ports).collect::<Vec<_>>().iter().collect::<Ports>();
            if kinds.first().is_some_and(|first| bypassed(group).without(&bypassed(first)).is_empty()) {
                let (first, own) = (kinds.remove(0), &mut workload.running_pods[start..]);
                own.iter_mut()
                    .filter(|it| it.judged_as == first.name)
                    .for_each(|it| it.judged_as.clone_from(&group.name));
                if own.first().is_some_and(|it| it.differs.is_some()) {
                    let mut next = group.clone();
                    next.name.insert_str(0, "next-");
                    further.push(next);
                }
                group.pod = first.pod;
            }
            further.extend(kinds);
        }
        // KubeRay leaves the pods of a group that is gone from the spec, and they still run Ray.
        let like = cluster.workers.first().unwrap_or(&cluster.head);
        for &name in &names {
            let is_gone =
                |group: &&&str| ***group != cluster.head.name && cluster.workers.iter().all(|it| it.name != ***group);
            let gone = groups_of.get(&(namespace.as_deref(), name)).into_iter().flatten().filter(is_gone);
            let left = gone.filter_map(|&group| pods.get(&(namespace.as_deref(), (name, group)))).flatten();
            let left = left.map(|it| (it.name(), it.read::<pod::Pod>())).filter(|(_, pod)| !has_ended(pod));
            let left = left.map(|(name, pod)| as_running(name, &pod, like)).unique_by(|it| policy_key(&it.pod));
            further.extend(left.update(|it| it.is_head = false));
        }
        cluster.workers.extend(further);
    }
}

fn has_ended(pod: &pod::Pod) -> bool {
    ["Succeeded", "Failed"].contains(&&*pod.status.phase)
}

/// Returns what policies can tell pods apart by. It omits the labels in which KubeRay numbers replicas, and annotations
/// that are not Istio's.
fn policy_key(pod: &Pod) -> (Labels, String, Option<bool>) {
    let labels = pod.labels.iter().filter(|(key, _)| !key.starts_with("ray.io/") || *key == "ray.io/cluster");
    let annotations = pod.annotations.iter().filter(|(key, _)| key.contains("istio.io/"));
    let entries = labels.chain(annotations).map(|(key, value)| (key.clone(), value.clone()));
    (entries.collect(), pod.spec.service_account_name.clone(), pod.has_sidecar)
}

/// Returns the first field of the template that affects access or the mesh, and that the running pod does not match.
fn first_difference(
    running: &pod::Pod,
    pod: &Pod,
    group @ Group { pod: template, params, start, .. }: &Group,
) -> Option<Field> {
    let (main, at) = (running.main().cloned().unwrap_or_default(), &template.field);
    let account = template
        .account()
        .filter(|&name| crate::ray::shortened(name) != crate::ray::shortened(&pod.spec.service_account_name));
    // KubeRay writes its own labels anew, and the injector adds to the lists in its annotations.
    let mut labels =
        template.labels.iter().filter(|(key, _)| !key.contains("ray.io/") && !key.starts_with("app.kubernetes.io/"));
    let mut annotations = template.annotations.iter().filter(|(key, _)| key.starts_with("traffic.sidecar.istio.io/"));
    let lists = |key: &str, part: &str| {
        pod.annotations.get(key).is_some_and(|own| own.split(',').any(|it| it.trim() == part.trim()))
    };
    let token = template
        .env("RAY_AUTH_MODE")
        .filter(|it| !main.env.iter().any(|own| own.name == *it.name && it.value == own.value));
    let command = [&main.args[..], &main.command].concat().join(" ");
    let has_flag = |flag: &str| command.split(flag).skip(1).any(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()));
    let mut ports = params
        .iter()
        .filter(|(key, _)| *start == Start::Generated && key.ends_with("port") && command.contains("ray start"));
    let fields = [
        account.map(|_| at.join("spec.serviceAccountName")),
        labels
            .find(|(key, value)| pod.labels.get(key) != Some(value.as_str()))
            .map(|(key, _)| template.label_field(key)),
        annotations
            .find(|(key, value)| !value.is_empty() && !value.split(',').all(|part| lists(key, part)))
            .map(|(key, _)| at.join("metadata.annotations").key(key)),
        token.map(|_| template.main_field().key("env")),
        ports.find(|(key, value)| !has_flag(&format!("--{key}={value}"))).map(|(key, _)| group.param_field(key)),
    ];
    fields.into_iter().flatten().next()
}

/// Returns a copy of `group` with the name, labels, annotations, account and sidecar of the running `pod`.
fn as_running(name: &str, pod: &pod::Pod, group: &Group) -> Group {
    let mut group = group.clone();
    group.name = name.into();
    let own = &mut group.pod;
    (own.labels, own.annotations) = (pod.metadata.labels.clone(), pod.metadata.annotations.clone());
    own.spec.service_account_name = pod.account().into();
    own.has_sidecar = Some(pod.has_sidecar());
    group
}
