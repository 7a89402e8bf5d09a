//! Models what the manifests say the cluster will hold. Planning and auditing both read it from here.
//!
//! The [`Installation`] is what the cluster holds before anything is applied, and the [`Inventory`] adds the manifests.

mod assumptions;
mod backends;
mod clients;
mod conflict;
mod envoy_filters;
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
mod operator;
pub mod peers;
mod policies;
mod running;
mod services;
mod tenants;
mod unknown;
mod visibility;
pub mod waypoints;

pub use assumptions::{Assumption, AssumptionKey, AssumptionSource, Notes};
pub use backends::{SelectedPods, has_ray_label};
pub use clients::{Call, Calls, Client, Operator, pod_settings};
pub use conflict::Conflict;
pub use envoy_filters::{AddedChain, EnvoyFilter, Listener};
pub use index::Index;
pub use injection::{Injection, NamespaceMode, add_injected_labels};
pub use installation::Installation;
pub use installed::{BESIDE_GATEWAY, ENVOY_GATEWAY_HOME, default_gateway_pods, learn, shown_by};
pub use inventory::{FALLBACK_NAMESPACE, Inventory};
pub use live::{AUTHORIZATION, LiveCluster, Unread};
pub use operator::OPERATOR_LABEL;
pub use services::Service;
pub use tenants::{Component, Tenants};
pub use unknown::{Cause, Effect, Unknown};
pub use visibility::{Host, Visibility};
