//! Reads and writes plain streams of YAML documents, as files and kustomize's plugin protocol hold them.

use std::io::{self, Write};
use std::rc::Rc;

use super::Excerpt;
use super::item::{Frame, Item, Parts};
use crate::yaml::{self, Fault, Reader, Skim, line_ends, line_start, tree};

/// Where a text comes from.
#[derive(Clone, Copy)]
pub enum From<'a> {
    File(&'a str),
    StandardInput,
    /// kustomize or raygate wrote the text, so its line numbers mean nothing to the user.
    Tool,
}

/// Removes byte order marks, also those that `cat` leaves between files, and makes every line end in `\n`. The last
/// line gets one too, so that texts can be joined and added to.
pub fn cleaned(text: &Excerpt) -> Excerpt {
    const INNER_MARK: &str = "\n\u{feff}";
    let text = match text.trim_start_matches('\u{feff}') {
        rest if !rest.contains('\n') => rest.replace('\r', "\n").into(),
        rest if memchr::memmem::find(rest.as_bytes(), INNER_MARK.as_bytes()).is_some() => {
            rest.replace(INNER_MARK, "\n").into()
        }
        rest => text.part(text.len() - rest.len()..text.len()).unwrap_or_default(),
    };
    match &*text {
        all if all.is_empty() || all.ends_with('\n') => text,
        all if all.contains("\r\n") => [all, "\r\n"].concat().into(),
        all => [all, "\n"].concat().into(),
    }
}

/// Splits a [`cleaned`] text into items. Every byte belongs to one item. Texts that share a `reader` share its limit on
/// aliases.
pub fn read(text: &Excerpt, from: From, reader: &mut Reader) -> Result<Vec<Item>, Fault> {
    // Each item is paired with the offset of its start.
    let mut found: Vec<(usize, Parts)> = Vec::new();
    let (mut objects, mut previous_end) = (0.., 0);
    for document in yaml::documents(text, Skim::Documents) {
        let tree::Document { marker, root } = document?;
        let value = reader.read(&root);
        reader.end_document();
        let value = value.inspect_err(|_| drop(reader.take_doubts(0)))?;
        // A file's header is an item of its own, so that it stays on top and is never copied.
        if found.is_empty() && marker.is_some_and(|at| at > 0 && !has_directive(text)) {
            found.push((0, Parts::default()));
        }
        let start = if found.is_empty() { 0 } else { document_start(text, previous_end, marker) };
        previous_end = root.end;
        let frame = if marker.is_some() { Frame::MarkedDocument } else { Frame::Document };
        let (doubts, skimmed) = (reader.take_doubts(start), root.holds_skimmed());
        let index = if value.is_null() { None } else { objects.next() };
        found.push((start, Parts { frame, value, skimmed, index, doubts, ..Parts::default() }));
    }
    if found.is_empty() && !text.is_empty() {
        found.push((0, Parts::default()));
    }

    let ends: Vec<_> = found.iter().skip(1).map(|(start, _)| *start).chain([text.len()]).collect();
    let file: Option<Rc<str>> = if let From::File(name) = from { Some(name.into()) } else { None };
    let mut next_line = (!matches!(from, From::Tool)).then_some(1);
    let item = |((start, parts), end)| {
        let (text, line) = (text.part(start..end).unwrap_or_default(), next_line);
        next_line = line.map(|line| line + line_ends(&*text));
        Parts { text: Some(text), file: file.clone(), line, ..parts }.into()
    };
    Ok(found.into_iter().zip(ends).map(item).collect())
}

/// A document starts after the `...` that ends the previous document, or else at its own `---`.
fn document_start(text: &str, previous_end: usize, marker: Option<usize>) -> usize {
    let limit = marker.unwrap_or(text.len());
    match text.get(previous_end..limit).and_then(|between| between.find("\n...")) {
        Some(at) => crate::yaml::line_end(text, previous_end + at + 1),
        None => line_start(text, limit),
    }
}

/// Whether a document starts with a directive such as `%YAML`, which may follow only a document that ends in `...`.
fn has_directive(text: &str) -> bool {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    lines.next().is_some_and(|line| line.starts_with('%'))
}

pub fn write(items: &[Item], out: &mut impl Write) -> io::Result<()> {
    // These say whether anything was written, and whether the output so far ends in `...`.
    let (mut started, mut ended) = (false, false);
    for item in items {
        let text = item.text();
        if started && !ended && has_directive(&text) {
            out.write_all(b"...\n")?;
        } else if started && !ended && item.0.frame != Frame::MarkedDocument {
            out.write_all(b"---\n")?;
        }
        out.write_all(text.as_bytes())?;
        ended = match text.trim_end() {
            "" => ended,
            "..." => started,
            text => text.ends_with("\n..."),
        };
        started |= !text.is_empty();
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn joined(files: &[&str]) -> String {
        let items = |text: &&str| read(&cleaned(&(*text).into()), From::Tool, &mut Reader::default()).unwrap();
        let mut out = Vec::new();
        write(&files.iter().flat_map(items).collect::<Vec<_>>(), &mut out).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn a_stream_comes_back_byte_for_byte() {
        for text in [
            "",
            "# only a comment\n",
            "# top\n---\na: 1\n# foot\n--- # two\nb: |\n  ---x\n---\n---\n{\"c\": 0644}\n...\n",
            "a: 1\n...\nb: 2\n...\n%YAML 1.1\n---\nc: 3\n",
            "a: 1\r\n---\r\nb: 2\r\n",
        ] {
            assert_eq!(joined(&[text]), text);
        }
    }

    #[test]
    fn joined_files_stay_separate_documents() {
        let files = ["a: 1", "# c\nb: 2\n", "# d\n%YAML 1.1\n---\nc: 3\n"];
        assert_eq!(joined(&files), "a: 1\n---\n# c\nb: 2\n...\n# d\n%YAML 1.1\n---\nc: 3\n");
    }
}
