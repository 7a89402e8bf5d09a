//! Reads and edits YAML while preserving its text.
//!
//! A document is parsed into a [`tree`] of byte ranges, read as a JSON value, and changed by [`rewrite()`], which
//! splices in only what differs. No general-purpose writer sees a user's text, because such writers retype `0644` and
//! `"on"` and drop comments.

use crate::json::Json;

mod comments;
mod fault;
mod lines;
mod parse;
mod rewrite;
pub mod tree;
mod value;
pub mod write;

pub use fault::Fault;
pub use lines::{column, line_end, line_ends, line_start};
pub use parse::{Skim, documents, parse, unfold};
pub use rewrite::rewrite;
pub use value::{Doubt, Reader, Typing, truth};

/// The value of the first document of `text`, such as YAML inside a string, under the same limits as a manifest.
pub fn read(text: &str, typing: Typing) -> Result<Json, Fault> {
    let first = documents(text, Skim::Nothing).next().transpose()?;
    first.map_or(Ok(Json::Null), |document| Reader::new(typing).read(&document.root))
}

pub fn has_comments(text: &str) -> bool {
    text.contains('#') && parse(text).is_ok_and(|root| !comments::find(text, &root).is_empty())
}
