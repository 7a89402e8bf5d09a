//! Who can send what to which port of a Ray pod. Every audit command uses this module, as does `render`'s own check.
//!
//! `guards` says which requests are admitted, `abilities` says what a request can do, and `requests` has the set
//! algebra for both. `answer` combines them with the Entrances and with the objects that raygate cannot read.

mod abilities;
mod answer;
mod applications;
mod audience;
mod bypass;
mod callers;
mod changes;
mod destination;
mod guards;
mod openings;
mod pods;
mod workload;

mod reach;
mod requests;
mod unknown;

#[cfg(test)]
mod tests;

pub use abilities::Ability;
pub use answer::{RouteVerdicts, Visitor, in_plaintext};
pub use audience::{Audience, Choice};
pub use bypass::WaypointBypass;
pub use callers::{ExampleRequest, Requester, flag_with};
pub use changes::{AccessChange, changes};
pub use destination::Destination;
pub use guards::{WaypointHop, sender};
pub use openings::{CallerKind, Opening};
pub use pods::{Pods, PortGroup, Purpose};
pub use reach::Reach;
pub use requests::{OTHER_PROFILE, STRANGER, TooComplex};
pub use workload::{Access, AuditedWorkload};

pub use crate::config::Ports;
