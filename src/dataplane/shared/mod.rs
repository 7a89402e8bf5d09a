//! What several mesh modes do alike.

pub mod network;
mod planned;
pub mod sidecars;
mod use_waypoint;

pub use planned::PlannedCluster;
pub use use_waypoint::{ServicePorts, UseWaypoint};
