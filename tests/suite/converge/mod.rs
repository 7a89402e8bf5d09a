//! Running again, and copying a workload into profiles.

mod convergence;
mod guards;
mod profiles;
pub mod stale;
mod teams;
