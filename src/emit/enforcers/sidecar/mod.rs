//! Grants as AuthorizationPolicies on the pods' sidecars.

mod allow;
mod callers;
mod policy;
mod roles;
mod strict;

use super::Enforcer;
use crate::emit::Object;
use crate::krm::Report;
use crate::plan::{Input, Meta, Protected};

pub struct Sidecar;

impl Enforcer for Sidecar {
    fn enforce(&self, input: &Input, protected: &Protected, report: &mut Report) -> Vec<Object> {
        if !input.installation.has_mesh() {
            return Vec::new();
        }
        let Protected { meta, selector, .. } = protected;
        let mut allow = allow::rules(input, protected, report);
        allow.extend(roles::allowed(input, protected, report));
        let mut objects = vec![policy::emit(input.config, meta, selector, "ALLOW", &allow)];
        if protected.strict {
            let meta = Meta { name: format!("{}-strict", meta.name), ..meta.clone() };
            objects.push(policy::emit(input.config, &meta, selector, "DENY", &strict::rules(input, protected, report)));
        }
        let capped = roles::denied(input, protected, report);
        if !capped.is_empty() {
            let meta = Meta { name: format!("{}-view", meta.name), ..meta.clone() };
            objects.push(policy::emit(input.config, &meta, selector, "DENY", &capped));
        }
        objects
    }
}
