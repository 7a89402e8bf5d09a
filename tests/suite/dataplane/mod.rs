//! Each mesh mode, and the NetworkPolicy.

mod ambient;
mod day_two;
pub mod direct;
mod mesh;
mod mtls;
mod network_policy;
mod peers;
