//! Matches Istio's string patterns: `*`, `*suffix`, `prefix*`, or an exact text.

pub fn text_matches(pattern: &str, text: &str) -> bool {
    match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
        (Some(suffix), _) => !text.is_empty() && text.ends_with(suffix),
        (None, Some(prefix)) => text.starts_with(prefix),
        (None, None) => pattern == text,
    }
}

/// Returns `pattern` without its one wildcard. Any other `*` is a literal character.
pub fn literal_part(pattern: &str) -> &str {
    pattern.strip_prefix('*').or(pattern.strip_suffix('*')).unwrap_or(pattern)
}
