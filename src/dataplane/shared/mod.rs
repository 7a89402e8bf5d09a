//! What several mesh modes do alike.

mod member;
pub mod network;
pub mod sidecars;
mod use_waypoint;

pub use member::Member;
pub use use_waypoint::{Carried, UseWaypoint};
