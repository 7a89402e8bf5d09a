//! Reading a RayAccess.

mod configuration;
mod stray;
