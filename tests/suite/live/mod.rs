//! The commands that read a running cluster.

mod dumps;
pub mod kubectl;
