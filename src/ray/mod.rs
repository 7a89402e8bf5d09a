//! What KubeRay will make of a workload: its pods, their ports and accounts, and its Services.

mod autoscaler;
pub mod dashboard;
mod group;
mod group_ports;
mod kind;
mod listening;
mod pod;
mod ports;
mod proxy;
mod runtime;
mod services;
mod spec;
pub mod viewer;
mod workload;

pub use group::{ADDRESS, Group, Start};
pub use kind::Kind;
pub use pod::{AMBIENT, DATAPLANE_MODE, INJECT, Pod};
pub use ports::{Port, Role};
pub use runtime::{RUNTIME_LABEL, runtime_manifest};
pub use services::{KUBEFLOW_KUBERAY, KubeRayService, LATEST_KUBERAY, shortened};
pub use spec::NetworkPolicy;
pub use workload::{AUTH_MODE, Cluster, Job, Token, Workload};
