//! The four kinds of Ray workload.

use crate::krm::Resource;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Cluster,
    Service,
    Job,
    CronJob,
}

impl Kind {
    const ALL: [Self; 4] = [Self::Cluster, Self::Service, Self::Job, Self::CronJob];

    pub fn of(resource: Resource) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| resource.is("ray.io", kind.name()))
    }

    /// Whether a resource that is no workload looks like one: a misspelling, or a kind newer than raygate.
    pub fn is_near_miss(resource: Resource) -> bool {
        resource.group() == "ray.io" || Self::ALL.iter().any(|kind| kind.name().eq_ignore_ascii_case(resource.kind()))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Cluster => "RayCluster",
            Self::Service => "RayService",
            Self::Job => "RayJob",
            Self::CronJob => "RayCronJob",
        }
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
    pub(super) fn template_label(self) -> &'static str {
        match self {
            Self::Cluster => "raygate.fn/raycluster",
            Self::Service => "raygate.fn/rayservice",
            Self::Job => "raygate.fn/rayjob",
            Self::CronJob => "raygate.fn/raycronjob",
        }
    }

    pub(super) fn job_spec(self) -> Option<&'static str> {
        match self {
            Self::Cluster | Self::Service => None,
            Self::Job => Some("spec"),
            Self::CronJob => Some("spec.jobTemplate"),
        }
    }

    pub(super) fn cluster_spec(self) -> &'static str {
        match self {
            Self::Cluster => "spec",
            Self::Service => "spec.rayClusterConfig",
            Self::Job => "spec.rayClusterSpec",
            Self::CronJob => "spec.jobTemplate.rayClusterSpec",
        }
    }
}
