//! Findings: their codes, their severities, and the forms in which they are printed.

mod alike;
mod code;
mod codes;
mod finding;
pub mod sarif;

pub use alike::{alike, also_in, causes, listed, without_namespace};
pub use code::Severity;
pub use codes::Code;
pub use finding::{Finding, Findings, Report, printable, shell_word};
