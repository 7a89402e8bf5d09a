//! How a sidecar decides on a request, after `pilot/pkg/security` of Istio. Nothing here knows Ray.

#[cfg(test)]
mod conformance;
mod decision;
mod matching;
mod mtls;
mod policy;
mod protocol;
mod read;
mod request;
mod trust;

pub use decision::{Decision, Ground, Sidecar, Verdict};

pub use mtls::{Mode, PeerAuthentication};
pub use policy::{Action, Attribute, Author, Clause, Policy, Rule};
pub use protocol::Protocol;
pub use request::Request;
pub use trust::TrustDomains;
