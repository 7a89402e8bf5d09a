//! Defines the error for a text that cannot be read as YAML.

use super::{line_end, line_start};

#[derive(Debug, derive_more::Display)]
#[display("{message}")]
pub struct Fault {
    /// The byte offset of the error in the text.
    pub at: usize,
    /// Whether the text is too large or too deep for raygate. Such a text may still be valid YAML.
    pub exceeds_limit: bool,
    message: String,
}

impl Fault {
    pub fn new(at: usize, message: impl Into<String>) -> Self {
        Self { at, exceeds_limit: false, message: message.into() }
    }

    pub(super) fn limit(at: usize, message: String) -> Self {
        Self { at, exceeds_limit: true, message }
    }

    /// Wraps the parser's message, unless the text shows a clearer cause: a Helm template or a non-ASCII space.
    pub(super) fn syntax(text: &str, at: usize, found: &str) -> Self {
        // The parser fails on the line of the cause, or on the next line.
        let start = line_start(text, line_start(text, at).saturating_sub(1));
        let near = &text[start..line_end(text, at)];
        // `{{name}}` is more likely a placeholder with doubled braces than a Helm action.
        let is_action = |&found: &usize| near[found + 2..].starts_with(['-', ' ', '.', '$', '/']);
        if let Some(action) = near.match_indices("{{").map(|(found, _)| found).find(is_action) {
            Self::new(start + action, "this is a Helm template, not yet YAML. Give raygate what `helm template` prints")
        } else if let Some(space) = near.find(|c: char| c.is_whitespace() && !c.is_ascii()) {
            Self::new(start + space, "this line has a non-breaking or wide space, which YAML takes for text. Retype it")
        } else {
            Self::new(at, format!("this is not valid YAML: {found}"))
        }
    }
}

impl std::error::Error for Fault {}
