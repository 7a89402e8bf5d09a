//! Grants as the objects that enforce them. Each mechanism is one [`Enforcer`], in a file or folder of its own.

mod ambient;
mod authorization;
mod network_policy;
mod sidecar;

use super::Object;
use crate::plan::{Input, Protected};
use crate::report::Report;

trait Enforcer {
    /// The objects that admit the granted callers to these pods and no others. None where the mechanism is not in use.
    fn enforce(&self, input: &Input, protected: &Protected, report: &mut Report) -> Vec<Object>;
}

const ENFORCERS: &[&dyn Enforcer] = &[&network_policy::NetworkPolicy, &sidecar::Sidecar, &ambient::Ambient];

pub fn objects(input: &Input, protected: &Protected, report: &mut Report) -> Vec<Object> {
    ENFORCERS.iter().flat_map(|enforcer| enforcer.enforce(input, protected, report)).collect()
}
