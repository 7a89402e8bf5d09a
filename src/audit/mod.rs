//! Who can reach Ray, judged from manifests as they are: `check`, `explain`, `can-reach` and `diff`.
//!
//! All of them ask their questions of `access`.

mod checks;
mod diff;
mod explain;
mod question;
mod setup;
mod urls;

pub use checks::running::{OF_THE_CLUSTER, recreate};
pub use checks::{AffectedWorkloads, check, report_if_empty};
pub use diff::Diff;
pub use explain::Explanation;
use itertools::Itertools;
pub use question::{Port, Question, port, reason};
pub use setup::setup;

use crate::access::{AuditedWorkload, ExampleRequest, flag_with};
use crate::report::{Code, Report};

/// The words that start the example command at the end of a finding.
pub const EXAMPLE: &str = "Example: can-reach";

/// The columns of a terminal.
const WIDTH: usize = 80;

/// Wraps `text` after `lead`, and indents the following lines to match. No name or path is broken.
pub fn wrapped(lead: &str, text: &str) -> String {
    let indent = " ".repeat(lead.len().min(WIDTH / 4));
    let options = textwrap::Options::new(WIDTH).initial_indent(lead).subsequent_indent(&indent).break_words(false);
    textwrap::fill(&crate::report::printable(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation))
}

/// Returns the `can-reach` command that sends the example request to the pods with this name.
fn can_reach(audited: &AuditedWorkload, pods: &str, witness: &ExampleRequest) -> String {
    let workload = audited.workload;
    let kind = if workload.names_its_cluster() && workload.has_kuberay() {
        String::new()
    } else {
        format!("{}/", workload.kind_name())
    };
    let (from, to) =
        (flag_with("from", &witness.caller.name()), flag_with("to", &format!("{kind}{}/{pods}", workload.name)));
    let flags = [format!("-n {}", audited.namespace), from, to, format!("--port {}", witness.request.port)];
    format!("can-reach {}", flags.into_iter().chain(witness.flags()).join(" "))
}

/// Returns the `can-reach` command as the last sentence of a finding. The sentence starts with [`EXAMPLE`].
fn example(audited: &AuditedWorkload, pods: &str, witness: &ExampleRequest) -> String {
    format!("Example: {}", can_reach(audited, pods, witness))
}

fn report_too_complex(audited: &AuditedWorkload, report: &mut Report) {
    let message = "the policies on these pods combine too many conditions for raygate to work out who gets in, so do \
                   not take them for closed. Test fewer different headers, claims and wildcards, or ask about single \
                   requests with `can-reach`";
    report.add(Code::TooComplex, &audited.workload.subject.at(""), message);
}
