//! Models the Ray clusters that users create later in a namespace as one workload that sets nothing itself.

use super::workload::ManifestSource;
use super::{Job, Kind, Workload};
use crate::json::{Json, literal};
use crate::krm::annotations::ADMITTED_AS;
use crate::krm::{Field, Resource, Subject};
use crate::report::{Code, Report};

/// The workload's name, and the value of [`RUNTIME_LABEL`].
pub const RUNTIME: &str = "runtime";

/// This label marks the pods of the clusters that are created at run time.
pub const RUNTIME_LABEL: &str = "raygate.fn/created-at";
/// This label marks the pods of a run-time cluster whose worker processes take ports from Ray's own range, because of
/// the user's own command or bounds.
pub const BOUNDED_LABEL: (&str, &str) = ("raygate.fn/worker-ports", "bounded");

/// Returns a manifest with a head, a worker group, Serve, an autoscaler and a submitter, so that its plan covers every
/// part that a run-time cluster may have.
pub fn runtime_manifest(namespace: &str) -> Json {
    let ports = [("gcs-server", 6379), ("dashboard", 8265), ("client", 10001), ("serve", 8000)];
    let ports = ports.map(|(name, port)| literal!({"name": name, "containerPort": port}));
    literal!({
        "metadata": {"generateName": RUNTIME, "namespace": namespace},
        "spec": {
            "enableInTreeAutoscaling": true,
            "headGroupSpec": {"template": {"spec": {"containers": [{"ports": ports}]}}},
            "workerGroupSpecs": [{
                "groupName": "workers",

                "template": {"spec": {"containers": [{}]}},
            }],
            "submitterPodTemplate": {"spec": {"restartPolicy": "Never", "containers": [{}]}},
        },
    })
}

impl Workload {
    /// Returns the run-time workload as it is before admission, for planning.
    pub fn runtime(namespace: &str, report: &mut Report) -> Option<Self> {
        let manifest = runtime_manifest(namespace);
        let workload = Self::read_runtime(&manifest, namespace, report)?;
        Some(Self {
            job: Job::read(&manifest, Field::new("spec"), &workload.subject, report).map(Box::new),
            ..workload
        })
    }

    /// Returns the run-time workload as it is after admission, for the audit, if raygate made `policy` for it.
    pub fn admitted_by(policy: Resource, report: &mut Report) -> Option<Self> {
        let text = policy.annotation(ADMITTED_AS)?;
        let manifest = Json::from_text(text);
        let namespace = manifest["metadata"]["namespace"].as_str();
        let namespace = namespace.ok_or("this is no longer as raygate wrote it. Render again");
        let place = policy.subject().at("metadata.annotations").key(ADMITTED_AS);
        Self::read_runtime(&manifest, report.check(Code::InvalidInput, &place, namespace)?, report)
    }

    fn read_runtime(manifest: &Json, namespace: &str, report: &mut Report) -> Option<Self> {
        let subject = Subject {
            api_version: "ray.io/v1".into(),
            kind: Kind::Cluster.name().into(),
            name: RUNTIME.into(),
            namespace: Some(namespace.into()),
            ..Subject::default()
        };
        Some(Self {
            defined: ManifestSource::AtRuntime,
            ..Self::read(Kind::Cluster, manifest, subject, Some(namespace), report)?
        })
    }
}
