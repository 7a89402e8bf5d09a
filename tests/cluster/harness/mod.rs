//! What tests do on the test cluster. A test makes profiles of its own, so that several can share one cluster.

pub mod browser;
pub mod certificates;
pub mod dashboard;
pub mod envoy_gateway;
pub mod gateway;
pub mod http;
pub mod issuer;
pub mod kubectl;
pub mod login;
pub mod manifests;
pub mod mode;
pub mod mtls;
pub mod namespace;
pub mod pod;
pub mod process;
pub mod ray;
pub mod traefik;
pub mod workloads;

pub use namespace::Namespace;
pub use pod::Pod;
pub use process::wait_for;
pub use ray::Ray;
