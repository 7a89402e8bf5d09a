//! Exact sets of requests. This module knows nothing of Ray.
//!
//! [`Requests`] describes a set, as a formula over the properties of a request. A [`Solver`] takes all the formulas
//! that a question needs, and cuts each [`Dimension`] into the classes of values that they tell apart. In the resulting
//! [`Space`] a [`Set`] is a binary decision diagram over those classes. So two formulas for one set give equal values,
//! and any set that is not empty yields an example request.

mod authorizer;
mod automaton;
mod classes;
mod diagrams;
mod formula;
mod glob;
mod grammar;
mod identity;
mod onward;
mod rules;
mod solver;
mod space;
#[cfg(test)]
pub(super) mod tests;

pub use authorizer::Admission;
pub use diagrams::Set;
pub use formula::{Dimension, Requests};
pub use grammar::{OTHER_PROFILE, STRANGER};
pub use solver::{Solver, TooComplex};
pub use space::{Class, Space};
