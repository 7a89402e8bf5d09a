//! The running cluster, by way of the user's kubectl. Nothing else in raygate touches one.

mod apply;
mod fetch;
mod kubectl;
pub mod verify;

pub use apply::applied;
pub use fetch::{current_namespace, fetch};
pub use kubectl::Kubectl;
