//! YAML that keeps its text.
//!
//! A document is parsed into a [`tree`] of byte ranges, read as a JSON value, and changed by [`rewrite()`],
//! which splices in only what differs. No general-purpose writer sees a user's text, because those retype
//! `0644` and `"on"` and drop comments.

mod comments;
mod fault;
mod parse;
mod rewrite;
pub mod tree;
mod value;
pub mod write;

pub use fault::Fault;
pub use rewrite::rewrite;
pub use value::{Doubt, Reader, Typing, truth};

/// The value of the first document of `text`, such as YAML inside a string, under the same limits as a manifest.
pub fn read(text: &str, typing: Typing) -> Result<serde_json::Value, Fault> {
    Reader::new(typing).read(&tree::parse(text)?)
}

pub fn has_comments(text: &str) -> bool {
    text.contains('#') && tree::parse(text).is_ok_and(|root| !comments::find(text, &root).is_empty())
}

/// The offset at which the line that holds `at` starts.
pub fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

/// The offset just after the line that holds `at`.
pub fn line_end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |newline| at + newline + 1)
}

/// The column of `at`, counted from zero.
pub fn column(text: &str, at: usize) -> usize {
    at - line_start(text, at)
}

/// How many lines end in `text`.
pub fn line_ends(text: impl AsRef<[u8]>) -> usize {
    memchr::memchr_iter(b'\n', text.as_ref()).count()
}
