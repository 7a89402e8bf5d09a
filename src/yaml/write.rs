//! Writes raygate's own values, quoted so that YAML 1.1 and 1.2 readers agree on them.

use std::fmt::Write;

use super::value::keyword;
use crate::json::Json;

/// The most scalars, and the most levels of brackets, that are written on one line.
const FEW: usize = 3;
const WIDTH: usize = 100;

/// Writes `value` as a block document.
pub fn document(value: &Json) -> String {
    let mut out = String::new();
    push_value(&mut out, value, 0);
    // The value starts with the space or the line break that would follow a key.
    out.remove(0);
    out
}

/// Writes `value` as JSON, which every flow context accepts.
pub fn flow(value: &Json) -> String {
    let mut out = String::new();
    for c in value.to_string().chars() {
        // JSON allows these characters unescaped. YAML 1.1 forbids them or takes them for line breaks.
        if matches!(c, '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}') {
            let _ = write!(out, "\\u{:04x}", u32::from(c));
        } else {
            out.push(c);
        }
    }
    out
}

/// The lines of one mapping entry whose key stands in column `indent`.
pub fn entry(key: &str, value: &Json, indent: usize) -> String {
    let mut out = " ".repeat(indent);
    push_entry(&mut out, key, value, indent);
    out
}

/// The lines of one sequence element whose dash stands in column `indent`.
pub fn element(value: &Json, indent: usize) -> String {
    let mut out = " ".repeat(indent);
    push_element(&mut out, value, indent);
    out
}

/// Returns the text that follows a key in column `indent`: the rest of its line, and the lines below.
pub fn after_key(value: &Json, indent: usize) -> (String, String) {
    after_indicator(value, indent_below_key(value, indent))
}

/// Returns the text that follows a colon or a dash: the rest of its line, and the lines below in column `indent`.
pub fn after_indicator(value: &Json, indent: usize) -> (String, String) {
    let mut out = String::new();
    push_value(&mut out, value, indent);
    out.split_once('\n').map(|(inline, body)| (inline.into(), body.into())).unwrap_or_default()
}

/// Returns the column of `value` below a key in column `indent`. A list's dashes line up with the key.
fn indent_below_key(value: &Json, indent: usize) -> usize {
    if value.is_array() { indent } else { indent + 2 }
}

fn push_entry(out: &mut String, key: &str, value: &Json, indent: usize) {
    push_string(out, key);
    out.push(':');
    let is_small = indent > 0 && has_children(value) && count_if_small(value, FEW).is_some();
    if !(is_small && push_line(out, value, indent + key.len() + 1)) {
        push_value(out, value, indent_below_key(value, indent));
    }
}

/// Writes a sequence element. A small mapping goes on one line, so that a list of such mappings reads as a table.
fn push_element(out: &mut String, value: &Json, indent: usize) {
    out.push('-');
    let row = value.as_object().filter(|map| map.len() > 1);
    let total = row.and_then(|map| map.values().map(|value| count_if_small(value, FEW)).sum::<Option<usize>>());
    if total.is_some_and(|total| total <= FEW) && push_line(out, value, indent + 1) {
        return;
    }
    if has_children(value) {
        push_children(out, value, indent + 2, 1);
    } else {
        push_value(out, value, indent + 2);
    }
}

/// Counts the scalars of `value` if it is small: a few short scalars, or one path to them, within `levels` of brackets.
/// All brackets of such a value close at its end, so it is easy to read in flow style.
fn count_if_small(value: &Json, levels: usize) -> Option<usize> {
    match value.children().take(FEW + 1).count() {
        0 => value.as_str().is_none_or(|text| text.len() <= WIDTH && !text.contains('\n')).then_some(1),
        count if levels == 0 || count > FEW => None,
        count => value.children().map(|child| count_if_small(child, if count == 1 { levels - 1 } else { 0 })).sum(),
    }
}

/// Ends the line, which has reached `column`, with `value` in flow style. Returns false if the value does not fit.
fn push_line(out: &mut String, value: &Json, column: usize) -> bool {
    let start = out.len();
    out.push(' ');
    push_flow(out, value);
    let fits = column + out.len() - start <= WIDTH;
    if fits {
        out.push('\n');
    } else {
        out.truncate(start);
    }
    fits
}

fn push_flow(out: &mut String, value: &Json) {
    match value {
        Json::Object(map) if !map.is_empty() => {
            for (position, (key, value)) in map.iter().enumerate() {
                out.push_str(if position == 0 { "{" } else { ", " });
                push_string(out, key);
                out.push_str(": ");
                push_flow(out, value);
            }
            out.push('}');
        }
        Json::Array(list) if !list.is_empty() => {
            for (position, value) in list.iter().enumerate() {
                out.push_str(if position == 0 { "[" } else { ", " });
                push_flow(out, value);
            }
            out.push(']');
        }
        Json::String(text) => push_string(out, text),
        other => out.push_str(&other.to_string()),
    }
}

fn has_children(value: &Json) -> bool {
    value.as_object().is_some_and(|map| !map.is_empty()) || value.as_array().is_some_and(|list| !list.is_empty())
}

/// Writes the children of `value`. The first child is indented by `first` spaces, and the others by `indent`.
fn push_children(out: &mut String, value: &Json, indent: usize, first: usize) {
    let margins = std::iter::once(first).chain(std::iter::repeat(indent));
    let pad = |out: &mut String, width| out.extend(std::iter::repeat_n(' ', width));
    for ((key, value), width) in value.entries().zip(margins.clone()) {
        pad(out, width);
        push_entry(out, key, value, indent);
    }
    for (value, width) in value.as_array().into_iter().flatten().zip(margins) {
        pad(out, width);
        push_element(out, value, indent);
    }
}

/// Writes what follows a colon or a dash: a space or a line break, then `value` with its lines in column `indent`.
fn push_value(out: &mut String, value: &Json, indent: usize) {
    match value {
        _ if has_children(value) => {
            out.push('\n');
            push_children(out, value, indent, indent);
        }
        Json::String(text) if fits_literal_block(text) => {
            let margin = " ".repeat(indent);
            out.extend([" |\n"].into_iter().chain(text.split_inclusive('\n').flat_map(|line| [&margin, line])));
        }
        Json::String(text) => {
            out.push(' ');
            push_string(out, text);
            out.push('\n');
        }
        other => {
            let _ = writeln!(out, " {other}");
        }
    }
}

fn printable(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}

fn fits_literal_block(text: &str) -> bool {
    let fits = |line: &str| printable(line) && !line.is_empty() && !line.ends_with(' ');
    !text.starts_with(' ') && text.strip_suffix('\n').is_some_and(|text| text.split('\n').all(fits))
}

fn push_string(out: &mut String, text: &str) {
    let plain = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.' | b'/' | b'@'))
        && keyword(text).is_none();
    if plain {
        out.push_str(text);
    } else if !printable(text) {
        out.push_str(&flow(&text.into()));
    } else if text.contains(['"', '\\']) {
        out.extend(["'", &text.replace('\'', "''"), "'"]);
    } else {
        out.extend(["\"", text, "\""]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::literal;
    use crate::yaml::{Reader, parse};

    #[test]
    fn strings_that_yaml_1_1_would_retype_are_quoted() {
        let numbers = ["0644", "1_000", "1e3", "12:30", "2024-01-01", ".inf"];
        for text in ["on", "y", "No", "null", "~", "<<", "=", ""].into_iter().chain(numbers) {
            assert_eq!(document(&literal!({text: text})), format!("\"{text}\": \"{text}\"\n"));
        }
    }

    #[test]
    fn only_small_collections_stand_on_one_line() {
        let ports = literal!([{"name": "a,b", "port": 1}, {"to": {"ports": ["1", "on"]}}]);
        let value = literal!({"top": [1], "spec": {"ports": ports, "many": [1, 2, 3, 4], "wide": ["x".repeat(91)]}});
        let wanted = "top:\n- 1\nspec:\n  ports:\n  - {name: \"a,b\", port: 1}\n  - to: {ports: [\"1\", \"on\"]}\n  \
                      many:\n  - 1\n  - 2\n  - 3\n  - 4\n  wide:\n  - ";
        assert_eq!(document(&value), format!("{wanted}{}\n", "x".repeat(91)));
    }

    #[test]
    fn the_shape_decides_the_layout_whatever_the_keys() {
        for key in ["backend", "service", "uri", "other"] {
            let written = |value| entry(key, &value, 2).replace(key, "k");
            assert_eq!(written(literal!([{key: {"a": 1, "b": 2}}])), "  k: [{k: {a: 1, b: 2}}]\n");
            assert_eq!(written(literal!({"a": 1, key: {"b": 2}})), "  k:\n    a: 1\n    k: {b: 2}\n");
            assert_eq!(written(literal!([{"a": 1, key: {"b": 2}}])), "  k:\n  - {a: 1, k: {b: 2}}\n");
            assert_eq!(written(literal!([{key: {"a": [1]}}])), "  k:\n  - k: {a: [1]}\n");
        }
    }

    #[test]
    fn any_text_reads_back_the_same() {
        let texts = [
            "a: b",
            "a #b",
            "it's \"x\"\\",
            " a",
            "a\nb",
            "a\nb\n",
            "a\n b\n",
            " a\nb\n",
            "a\n\n",
            "\u{85}\u{2028}é\t",
            "- a",
            "*a",
        ];
        for text in texts {
            let value = literal!({text: [text, {"k": text}, [text], {}, [], null, {"k": [text], text: 1}]});
            let written = document(&value);
            assert_eq!(Reader::default().read(&parse(&written).unwrap()).unwrap(), value, "{written}");
            assert_eq!(serde_yaml::from_str::<Json>(&written).unwrap(), value, "{written}");
        }
    }
}
