//! Holds and prints the output of a run.

use std::io::{self, BufWriter, Write};

use itertools::Itertools;

use super::files;
use crate::krm::{Item, stream};
use crate::report::{Report, causes};

/// What a run prints, and whether it succeeded.
#[derive(Debug)]
#[non_exhaustive]
pub struct Output {
    /// The new manifests or, after a failure of the KRM function, its input unchanged.
    pub stdout: Vec<u8>,
    /// The findings, one on each line.
    pub stderr: String,
    /// Whether the exit status is 0.
    pub success: bool,
}

impl Output {
    pub(super) fn new(stdout: impl Into<Vec<u8>>, report: &Report, success: bool) -> Self {
        let mut lines = causes(report.findings()).map(|(finding, also)| {
            format!("raygate: {finding}{}\n", also.map(|it| format!(". {it}")).unwrap_or_default())
        });
        Self { stdout: stdout.into(), stderr: lines.join(""), success }
    }

    pub(super) fn text(stdout: impl Into<Vec<u8>>) -> Self {
        Self::new(stdout, &Report::default(), true)
    }
}

/// An output whose manifests are turned into text one at a time, as they are printed.
pub(super) struct Printout {
    pub items: Vec<Item>,
    /// The text to print after `items`, the messages, and whether the run succeeded.
    pub rest: Output,
    /// Whether a question got no answer. The exit status is then 2, so that it is not mistaken for "no".
    pub unanswered: bool,
}

impl From<Output> for Printout {
    fn from(rest: Output) -> Self {
        Self { items: Vec::new(), rest, unanswered: false }
    }
}

impl Printout {
    /// `None` means that the run failed. It then prints no manifests, which the next command of a pipe would apply.
    pub fn new(items: Option<Vec<Item>>, report: &Report) -> Self {
        Self { rest: Output::new("", report, items.is_some()), items: items.unwrap_or_default(), unanswered: false }
    }

    /// `answer` holds the text to print and whether the exit status is 0, and `None` gives the status 2.
    pub fn answering(answer: Option<(String, bool)>, report: &Report) -> Self {
        let (unanswered, (text, success)) = (answer.is_none(), answer.unwrap_or_default());
        Self { unanswered, ..Output::new(text, report, success).into() }
    }

    /// Prints the output and returns the exit status. Messages come last, so that manifests do not scroll them away.
    pub fn print(&self) -> io::Result<u8> {
        let printed = self.print_stdout();
        // A failure to write the messages is ignored, because the manifests matter more.
        let _ = io::stderr().write_all(self.rest.stderr.as_bytes());
        printed.map(|()| if self.unanswered { 2 } else { u8::from(!self.rest.success) })
    }

    fn print_stdout(&self) -> io::Result<()> {
        let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        stream::write(&self.items, &mut stdout)?;
        stdout.write_all(&self.rest.stdout)?;
        // Input that is too large is passed through whole, without ever being held in memory whole.
        if !self.rest.success && files::is_cut_short(&self.rest.stdout) {
            io::copy(&mut io::stdin(), &mut stdout)?;
        }
        stdout.flush()
    }
}

/// An error that gives exit status 2, such as a mistake in the command line that only the manifests show.
#[derive(Debug, derive_more::Display)]
pub struct Usage(pub anyhow::Error);

impl std::error::Error for Usage {}
