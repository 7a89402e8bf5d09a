//! Who can reach Ray, judged from manifests as they are: `check`, `explain` and `can-reach`.
//!
//! All of them ask their questions of `access`.

mod checks;
mod explain;
mod question;

pub use checks::{EXAMPLE, check, report_if_empty};
pub use explain::Explanation;
pub use question::Question;

/// The columns of a terminal.
const WIDTH: usize = 80;

/// `text` after `lead`, with its further lines indented as far. No name or path is broken.
pub fn wrapped(lead: &str, text: &str) -> String {
    let indent = " ".repeat(lead.len().min(WIDTH / 4));
    let options = textwrap::Options::new(WIDTH).initial_indent(lead).subsequent_indent(&indent).break_words(false);
    textwrap::fill(&crate::krm::printable(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation))
}
