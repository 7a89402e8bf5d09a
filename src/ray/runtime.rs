//! The clusters that are created later in a namespace, as one workload that sets nothing itself.

use serde_json::json;

use super::{Job, Kind, Workload};
use crate::krm::{Field, Report, Subject};

/// The workload's name, and the value of [`RUNTIME_LABEL`].
const NAME: &str = "runtime";
/// The worker ports are sized for nodes with this many processors.
const CPUS: u16 = 40;
/// On the pods of those clusters.
pub const RUNTIME_LABEL: &str = "raygate.fn/created-at";

impl Workload {
    /// It has a head, one worker group, Serve and a submitter, so that its plan covers each part that one may have.
    pub fn runtime(namespace: &str, report: &mut Report) -> Option<Self> {
        let ports = [("gcs-server", 6379), ("dashboard", 8265), ("client", 10001), ("serve", 8000)];
        let ports = ports.map(|(name, port)| json!({"name": name, "containerPort": port}));
        let value = json!({
            "metadata": {"generateName": NAME},
            "spec": {
                "headGroupSpec": {"template": {"spec": {"containers": [{"ports": ports}]}}},
                "workerGroupSpecs": [{
                    "groupName": "workers",
                    "rayStartParams": {"num-cpus": CPUS.to_string()},
                    "template": {"spec": {"containers": [{}]}},
                }],
                "submitterPodTemplate": {"spec": {"restartPolicy": "Never", "containers": [{}]}},
            },
        });
        let subject = Subject {
            api_version: "ray.io/v1".into(),
            kind: Kind::Cluster.name().into(),
            name: NAME.into(),
            namespace: Some(namespace.into()),
            ..Subject::default()
        };
        let job = Job::read(&value, Field::new("spec"), &subject, report);
        Some(Self { runtime: true, job, ..Self::read(Kind::Cluster, &value, subject, Some(namespace), report)? })
    }
}
