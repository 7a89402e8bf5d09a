//! Reads Ray that KubeRay does not run: the pods of a Deployment, a Job or any other kind whose command has `ray
//! start`.

use std::collections::HashSet;

use super::spec::{self, ClusterSpec, Container, GroupSpec, ServeSpec, Template};
use super::workload::ManifestSource;
use super::{Cluster, Group, Kind, Pod, Workload};
use crate::json::Json;
use crate::k8s::Object;
use crate::krm::{Field, Labels, Resource};
use crate::report::Report;

impl Workload {
    /// Returns a workload for each of `resources` that runs Ray. `given` is the namespace for resources that name none.
    pub fn without_kuberay(resources: &[Resource], given: &str) -> Vec<Self> {
        let mut found: Vec<_> = resources.iter().filter_map(|&it| Some((Object::from(it), read(it, given)?))).collect();
        // An object whose owner is in the input too, such as a Deployment's pod, is audited through that owner.
        let known: HashSet<_> = found.iter().map(|(it, _)| (it.namespace(), it.kind(), it.name())).collect();
        found.retain(|(it, _)| !it.owners().any(|(kind, name)| known.contains(&(it.namespace(), kind, name))));
        found.into_iter().map(|(_, workload)| workload).collect()
    }
}

fn read(resource: Resource, given: &str) -> Option<Workload> {
    let object = Object::from(resource);
    if object.label("ray.io/cluster").is_some() {
        return None;
    }
    let fields = object.template_fields().into_iter();
    let mut groups: Vec<_> = fields.filter_map(|field| read_group(resource, field)).collect();
    groups.sort_by_key(|group| !group.is_head);
    let mut groups = groups.into_iter();
    let cluster = Cluster {
        field: Field::new("spec"),
        // If the head is in another object, the first worker group takes this place.
        head: groups.next()?,
        workers: groups.collect(),
        head_spec: Box::default(),
        spec: ClusterSpec::default(),
        serve_grpc_port: spec::SERVE_GRPC_PORT,
        manifest: Json::Null,
    };
    Some(Workload {
        position: 0,
        kind: Kind::Cluster,
        name: resource.name().into(),
        random_name: false,
        namespace: Some(resource.namespace().unwrap_or(given).into()),
        subject: resource.subject(),
        annotations: Labels::new(),
        cluster: Some(cluster),
        job: None,
        serve: ServeSpec::default(),
        managed_by_other: None,
        queue: None,
        running_clusters: Vec::new(),
        running_pods: Vec::new(),
        has_answered_operator: false,
        defined: ManifestSource::WithoutKubeRay,
        managed: false,
    })
}

/// Returns the command of `container` from each `ray start` onwards.
fn ray_start_commands(container: &Container) -> Vec<String> {
    let command = [&container.command[..], &container.args].concat().join(" ");
    let found = command.match_indices("ray start").filter(|(at, _)| !command[..*at].ends_with(char::is_alphanumeric));
    found.map(|(at, _)| command[at..].into()).collect()
}

fn read_group(resource: Resource, field: Field) -> Option<Group> {
    // The object is no KubeRay workload, so raygate does not report its errors.
    let (subject, report) = (resource.subject(), &mut Report::default());
    let mut template: Template = spec::read(resource.value, &subject.field(&field), report)?;
    let position = template.spec.containers.iter().position(|container| !ray_start_commands(container).is_empty())?;
    let is_head = ray_start_commands(&template.spec.containers[position]).iter().any(|it| it.contains("--head"));
    template.spec.containers.swap(0, position);
    let mut pod = Pod { main_position: position, ..Pod::new(template, field.clone(), &subject, report)? };
    for (key, value) in added_labels(resource, is_head) {
        pod.labels.set_default(key, &value);
    }
    Some(Group::of_pod(pod, &mut GroupSpec::default(), field, is_head, &Labels::new()).with_ports(&subject, report))
}

/// Returns the labels that a controller adds to its first pod, by which a Service can select a head.
fn added_labels(resource: Resource, is_head: bool) -> Vec<(&'static str, String)> {
    let (name, index) = (resource.name().to_owned(), u8::from(!is_head).to_string());
    match resource.kind() {
        "StatefulSet" => vec![
            ("statefulset.kubernetes.io/pod-name", format!("{name}-0")),
            ("apps.kubernetes.io/pod-index", "0".into()),
        ],
        "Job" => vec![("job-name", name.clone()), ("batch.kubernetes.io/job-name", name)],
        "JobSet" => vec![("jobset.sigs.k8s.io/jobset-name", name)],
        "LeaderWorkerSet" => {
            vec![("leaderworkerset.sigs.k8s.io/name", name), ("leaderworkerset.sigs.k8s.io/worker-index", index)]
        }
        _ => Vec::new(),
    }
}
