//! Reaches the running cluster through the user's kubectl. No other module of raygate touches a cluster.

mod apply;
mod fetch;
mod kubectl;
pub mod verify;

pub use apply::{applied, lacks_namespace};
pub use fetch::{current_namespace, fetch, shows_what_is_stale};
pub use kubectl::Kubectl;
