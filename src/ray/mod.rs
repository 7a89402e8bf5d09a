//! Predicts what KubeRay will make of a workload: its pods, their ports and accounts, and its Services.

mod bypass;
pub mod dashboard;
mod group;
mod group_ports;
mod kind;
mod library_ports;
mod listening;
mod pod;
mod ports;
mod proxy;
mod runtime;
mod services;
mod spec;
mod token;
mod update;
pub mod viewer;
mod without_kuberay;
mod workload;

pub use bypass::{BYPASSES, CaptureExclusion, SIDECAR_PORTS};
pub use group::{ADDRESS, GENERATED_COMMAND, Group, OVERWRITE, Start};
pub use kind::Kind;
pub use library_ports::LibraryPorts;
pub use listening::{PORT_RANGE, RESERVED_PORTS, WORKER_BOUNDS, WORKER_RANGE};
pub use pod::{AMBIENT, DATAPLANE_MODE, INJECT, PEER_LABEL, Pod};
pub use ports::{Port, Role};
pub use runtime::{BOUNDED_LABEL, RUNTIME, RUNTIME_LABEL, runtime_manifest};
pub use services::{KUBEFLOW_KUBERAY, KubeRayService, LATEST_KUBERAY, shortened};
pub use spec::NetworkPolicy;
pub use token::{AUTH_MODE, AUTH_PREFIX, HAS_AUTH_OPTIONS, TOKEN_FOLDER, TokenAuth, name_and_tag};
pub use update::Update;
pub use workload::{Cluster, Job, KUBERAY_CONTROLLER, RunningPod, Workload, active_cluster, has_answered_operator};
