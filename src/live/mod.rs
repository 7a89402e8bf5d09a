//! The running cluster, by way of the user's kubectl. Nothing else in raygate touches one.

mod apply;
mod fetch;
mod kubectl;
pub mod verify;

pub use apply::{applied, lacks_namespace};
pub use fetch::{current_namespace, fetch, shows_what_is_stale};
pub use kubectl::Kubectl;
