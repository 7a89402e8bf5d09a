//! Findings: their codes, their severities, and the forms in which they are printed.

mod code;

mod finding;
mod manual;
pub mod sarif;

pub use code::{Code, Severity};
pub use finding::{Finding, Findings, Report, printable, shell_word};
pub use manual::Entry;
