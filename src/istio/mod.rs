//! How a sidecar, a waypoint or ztunnel decides on a request, following `pilot/pkg/security` of Istio.
//! This module knows nothing of Ray.

#[cfg(test)]
mod conformance;
mod decision;
mod login_script;
mod matching;
mod mtls;
mod peer_chains;
mod policy;
mod protocol;
mod read;
mod request;
mod trust;
mod ztunnel;

pub use decision::{Authorizer, DecidedBy, Decision, ProxyKind, Verdict};
pub use login_script::LoginScript;
pub use matching::path_matches;
pub use mtls::{Mode, PeerAuthentication};
pub use peer_chains::PeerChains;
pub use policy::{Action, Attribute, Author, Clause, Policy, Rule, TargetRef};
pub use protocol::Protocol;
pub use read::WAYPOINT_CLASS;
pub use request::Request;
pub use trust::TrustDomains;
pub use ztunnel::ZtunnelChange;
