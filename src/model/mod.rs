//! Defines the input of a plan, and the plain values that a plan holds: routes, logins, grants and edits.

mod grants;
mod input;
mod login;
pub mod naming;
mod operation;
mod parts;
mod protected;
mod route;

pub use grants::{Caller, Grant};
pub use input::{Input, NAMESPACE_WAYS};
pub use login::{Demand, Guard, Login};
pub use naming::Meta;
pub use operation::{Operation, is_within};
pub use parts::{AppProtocol, Edit, Export, ExposedPort, Service, Template};
pub use protected::{ProtectedPods, ViewerLimit};
pub use route::{Backend, CLUSTER_NAME, Owner, Risk, Route, Target, Via};
