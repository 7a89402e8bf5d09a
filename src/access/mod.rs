//! Who can send what to which port of a Ray pod. Every audit command reads this, and so does `render`'s own check.

pub mod callers;
mod deployed;
pub mod foreign;
mod pods;
mod ports;

pub use deployed::{Deployed, Route};
pub use pods::{Pods, PortGroup, Purpose};
pub use ports::Ports;
