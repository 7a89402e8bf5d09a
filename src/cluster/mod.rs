//! What the manifests say the cluster will hold. Planning and auditing both read it from here.
//!
//! The [`Installation`] is what stands there before anything is applied, and the [`Inventory`] adds the manifests.

mod added_chains;
mod assumptions;
mod backends;
mod conflict;
mod index;
mod injection;
mod installation;
mod installed;
mod inventory;
pub mod kubeflow;
mod kueue;
pub mod listing;
mod live;
pub mod network;
mod objects;
mod operator;
pub mod peers;
mod policies;
mod seen;
mod services;
mod tenants;
mod visibility;
pub mod waypoints;

pub use added_chains::{AddedChain, ChainFilter, Listener};
pub use assumptions::{Assumption, Key, Notes, Source};
pub use backends::{Selected, has_ray_label};
pub use conflict::Conflict;
pub use index::Index;
pub use injection::{Injection, NamespaceMode, add_injected_labels};
pub use installation::Installation;
pub use installed::{BESIDE_GATEWAY, ENVOY_GATEWAY_HOME, default_gateway_pods, learn, shown_by};
pub use inventory::{FALLBACK_NAMESPACE, Inventory};
pub use objects::{Objects, in_cluster, may_share};
pub use operator::OPERATOR_LABEL;
pub use seen::{AUTHORIZATION, Seen, Unread};
pub use services::Service;
pub use tenants::{Part, Tenants};
pub use visibility::{Host, Visibility};
