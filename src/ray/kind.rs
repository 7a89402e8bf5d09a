//! The four kinds of Ray workload.

use crate::json::Json;
use crate::krm::{Field, Resource, find};
use crate::report::{Code, Report};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[strum(prefix = "Ray")]
pub enum Kind {
    Cluster,
    Service,
    Job,
    CronJob,
}

impl Kind {
    const ALL: [Self; 4] = [Self::Cluster, Self::Service, Self::Job, Self::CronJob];

    /// Returns the kind of a Ray workload. Reports a document without a kind, and one that only looks like a workload
    /// because it is misspelt, is newer than raygate, or has a Ray cluster inside.
    pub fn of(resource: Resource, report: &mut Report) -> Option<Self> {
        let kind = if resource.group() == "ray.io" { Self::named(resource.kind()) } else { None };
        let alike = || Self::ALL.iter().any(|kind| kind.name().eq_ignore_ascii_case(resource.kind()));
        if resource.kind().is_empty() {
            let message = "a document has no `kind`, so it is no Kubernetes object. Correct it, or leave it out";
            report.add(Code::InvalidInput, &resource.subject().at(""), message);
        } else if kind.is_none() && !resource.is_local() && (resource.group() == "ray.io" || alike()) {
            let message = "raygate knows RayCluster, RayService, RayJob and RayCronJob of ray.io, so this gets no \
                           policy and no check. Look at its `kind` and `apiVersion`";
            report.add(Code::Unprotected, &resource.subject().at("kind"), message);
        } else if let Some((field, _)) = kind.is_none().then(|| nested_cluster(resource)).flatten() {
            let message = format!(
                "raygate cannot read a {}, so the Ray cluster that it describes gets no policy and no check. Name that \
                 cluster in `clusters`, or set `runtimeClusters`",
                resource.kind()
            );
            report.add(Code::Unprotected, &resource.subject().field(&field), message);
        }
        kind
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The longest name that KubeRay accepts.
    pub fn longest_name(self) -> usize {
        match self {
            Self::Cluster => 53,
            Self::Service | Self::Job => 47,
            Self::CronJob => 36,
        }
    }

    /// The label that raygate adds to the pod templates of a cluster whose name is random.
    pub fn template_label(self) -> &'static str {
        match self {
            Self::Cluster => "raygate.fn/raycluster",
            Self::Service => "raygate.fn/rayservice",
            Self::Job => "raygate.fn/rayjob",
            Self::CronJob => "raygate.fn/raycronjob",
        }
    }

    /// Returns the field of `workload` that holds the RayJob spec.
    pub(super) fn job_spec(self, workload: &Json) -> Option<Field> {
        match self {
            Self::Cluster | Self::Service => None,
            Self::Job => Some(Field::new("spec")),
            // KubeRay 1.8 moved the spec one level down, beside the job's metadata.
            Self::CronJob if workload["spec"]["jobTemplate"]["spec"].is_null() => Some(Field::new("spec.jobTemplate")),
            Self::CronJob => Some(Field::new("spec.jobTemplate.spec")),
        }
    }

    pub fn cluster_spec(self, workload: &Json) -> Field {
        match self.job_spec(workload) {
            Some(job) => job.key("rayClusterSpec"),
            None if self == Self::Service => Field::new("spec.rayClusterConfig"),
            None => Field::new("spec"),
        }
    }
}

/// Finds the `headGroupSpec` in a custom resource from which another controller makes a Ray cluster.
fn nested_cluster(resource: Resource<'_>) -> Option<(Field, &Json)> {
    let is_head = |key: &str, group: &Json| {
        key == "headGroupSpec" && group["template"]["spec"]["containers"][0]["image"].is_string()
    };
    let is_custom = resource.group().contains('.') && !resource.group().ends_with(".k8s.io");
    (is_custom && !resource.is_local()).then(|| find(&resource.value["spec"], "spec", &is_head))?
}
