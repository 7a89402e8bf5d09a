//! Grants as AuthorizationPolicies on the pods' sidecars.

use super::Enforcer;
use super::authorization::{self, Attachment};
use crate::emit::Object;
use crate::plan::{Input, Protected};
use crate::report::Report;

pub struct Sidecar;

impl Enforcer for Sidecar {
    fn enforce(&self, input: &Input, protected: &Protected, report: &mut Report) -> Vec<Object> {
        if !input.has_sidecars() {
            return Vec::new();
        }
        authorization::of_requests(input, protected, &Attachment::Pods(&protected.selector), None, report)
    }
}
