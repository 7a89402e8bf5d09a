//! Finds the lines and columns of byte offsets in a text.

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
