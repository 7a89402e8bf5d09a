//! raygate finds Ray workloads in a set of Kubernetes manifests, and adds the routes, Istio policies and mesh settings
//! that they need, in a form that works in every Kubeflow profile.
//!
//! The command line is the main interface. [`run_function`] offers the KRM function to other Rust programs.

mod access;
mod audit;
mod cache;
mod cli;
mod cluster;
mod config;
mod converge;
mod dataplane;
mod emit;
mod gateways;
mod istio;
mod json;
mod k8s;
mod krm;
mod live;
mod model;
mod plan;
mod ray;
mod report;
mod yaml;

#[cfg(fuzzing)]
pub use cli::fuzzing::assert_sound;
pub use cli::{Output, main, run_function};
