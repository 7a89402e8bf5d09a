//! What the manifests say the cluster will hold. Planning and auditing both read it from here.
//!
//! The [`Installation`] is what stands there before anything is applied, and the [`Inventory`] adds the manifests.

mod assumptions;
mod backends;
mod index;
mod injection;
mod installation;
mod installed;
mod inventory;
pub mod kubeflow;
pub mod listing;
mod live;
pub mod network;
mod objects;
mod operator;
pub mod peers;
mod policies;
mod seen;
mod services;
mod visibility;
pub mod waypoints;

pub use assumptions::{Assumption, Key, Notes, Source};
pub use backends::{Selected, has_ray_label};
pub use index::Index;
pub use injection::{Injection, NamespaceMode, add_injected_labels};
pub use installation::Installation;
pub use installed::{default_gateway_pods, shown_by};
pub use inventory::{FALLBACK_NAMESPACE, Inventory};
pub use objects::{Objects, in_cluster, may_share};
pub use operator::OPERATOR_LABEL;
pub use seen::{AUTHORIZATION, Seen, Unread};
pub use services::Service;
pub use visibility::Visibility;
