//! What the manifests say the cluster will hold. Planning and auditing both read it from here.
//!
//! The [`Installation`] is what stands there before anything is applied, and the [`Inventory`] adds the manifests.

mod backends;
pub mod controllers;
mod deployments;
mod index;
mod injection;
mod installation;
mod inventory;
pub mod kubeflow;
mod live;
pub mod network;
mod objects;
mod operator;
pub mod peers;
mod policies;
pub mod routes;
mod services;
mod visibility;
pub mod waypoints;

pub use backends::{Selected, has_ray_label};
pub use deployments::Deployments;
pub use index::Index;
pub use injection::{Injection, NamespaceMode, add_injected_labels};
pub use installation::{Installation, Parent, Proxy};
pub use inventory::{FALLBACK_NAMESPACE, Inventory};
pub use objects::{Objects, in_cluster, may_share};
pub use operator::OPERATOR_LABEL;
pub use services::Service;
pub use visibility::Visibility;
