//! Plans Ray for a mesh mode, or for no mesh. Each mode has a module, with its edits, objects and what guards a port.
//!
//! What several modes share is in `shared`.

mod ambient;
mod direct;
mod none;
mod shared;
mod sidecar;

pub use shared::{PlannedCluster, network};

use crate::config::MeshMode;
use crate::emit::Object;
use crate::krm::Field;
use crate::model::{Edit, Input, Template};
use crate::ray::{Group, Workload};
use crate::report::Report;

pub struct Dataplane {
    pub plan: fn(&PlannedCluster, &mut Report) -> ClusterOutput,
    /// Returns the edits that put a job's submitter in the mesh. The template has no `pod` if raygate writes it.
    pub enroll: fn(&Input, &Template, &mut Report) -> Vec<Edit>,
    /// Whether a proxy checks who calls any port of these pods that runs code. A NetworkPolicy does not count, since
    /// some network plugins ignore it.
    pub guards_every_port: fn(&Input, &Workload, &Group) -> bool,
    /// Returns, for `runtimeClusters`, the fields of a group that could leave it unguarded, each with CEL for a safe
    /// `value`.
    pub admission: fn() -> Vec<(Field, String)>,
}

pub fn of(input: &Input, workload: &Workload) -> &'static Dataplane {
    match input.mode(workload.namespace.as_deref()) {
        None => &none::NONE,
        Some(MeshMode::Sidecar) => &sidecar::SIDECAR,
        Some(MeshMode::Direct) => &direct::DIRECT,
        Some(MeshMode::Ambient) => &ambient::AMBIENT_MESH,
    }
}

/// The edits and objects that one Ray cluster gets.
pub struct ClusterOutput {
    pub edits: Vec<Edit>,
    /// The objects are in the order in which they are best applied.
    pub objects: Vec<Object>,
}
