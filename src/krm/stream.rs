//! Plain streams of YAML documents, as files and kustomize's plugin protocol hold them.

use anyhow::Result;
use serde_json::Value;

use super::item::{Frame, Item};
use crate::yaml::{Reader, line_start, tree};

/// `text` without a byte order mark and with its last line ended, so that it can be joined and added to.
pub(super) fn normalized(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    [text, if text.is_empty() || text.ends_with('\n') { "" } else { newline }].concat()
}

/// Splits `text` into items. Every byte belongs to one of them.
pub fn read(text: &str, file: Option<&str>) -> Result<Vec<Item>> {
    let text = normalized(text);
    let mut items = Vec::new();
    let mut starts = Vec::new();
    let blank = || Item { file: file.map(Into::into), text: String::new(), ..Item::new(Value::Null) };
    let mut previous_end = 0;
    for document in tree::documents(&text) {
        let document = document?;
        let mut reader = Reader::default();
        let value = reader.read(&document.root)?;
        // A file's header is an item of its own, so that it stays on top and is never copied.
        let header =
            document.marker.filter(|&at| items.is_empty() && at > 0 && !text[..at].lines().any(|l| l.starts_with('%')));
        if header.is_some() {
            items.push(blank());
            starts.push(0);
        }
        starts.push(if items.is_empty() { 0 } else { document_start(&text, previous_end, document.marker) });
        previous_end = document.root.end;
        let frame = Frame::Document { marked: document.marker.is_some() };
        items.push(Item { frame, value, repeated_key: reader.repeated_key, ..blank() });
    }
    if items.is_empty() && !text.is_empty() {
        items.push(blank());
        starts.push(0);
    }
    starts.push(text.len());
    for (item, range) in items.iter_mut().zip(starts.windows(2)) {
        text.get(range[0]..range[1]).unwrap_or_default().clone_into(&mut item.text);
    }
    Ok(items)
}

/// A document starts after the `...` that ends the one before or, without that, at its own `---`.
fn document_start(text: &str, previous_end: usize, marker: Option<usize>) -> usize {
    let limit = marker.unwrap_or(text.len());
    match text.get(previous_end..limit).and_then(|between| between.find("\n...")) {
        Some(at) => crate::yaml::line_end(text, previous_end + at + 1),
        None => line_start(text, limit),
    }
}

pub fn write(items: &[Item]) -> String {
    let mut out = String::new();
    for item in items {
        let ended = out.trim_end().ends_with("\n...");
        if !out.is_empty() && !ended {
            if item.text.starts_with('%') {
                out += "...\n";
            } else if item.frame != (Frame::Document { marked: true }) {
                out += "---\n";
            }
        }
        out += &item.text;
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_comes_back_byte_for_byte() {
        for text in [
            "",
            "# only a comment\n",
            "# top\n---\na: 1\n# foot\n--- # two\nb: |\n  ---x\n---\n---\n{\"c\": 0644}\n...\n",
            "a: 1\n...\nb: 2\n...\n%YAML 1.1\n---\nc: 3\n",
            "a: 1\r\n---\r\nb: 2\r\n",
        ] {
            assert_eq!(write(&read(text, None).unwrap()), text);
        }
    }

    #[test]
    fn joined_files_stay_separate_documents() {
        let files = ["\u{feff}a: 1", "# c\nb: 2\n", "%YAML 1.1\n---\nc: 3\n"];
        let items: Vec<_> = files.iter().flat_map(|text| read(text, None).unwrap()).collect();
        assert_eq!(write(&items), "a: 1\n---\n# c\nb: 2\n...\n%YAML 1.1\n---\nc: 3\n");
    }
}
