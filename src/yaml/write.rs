//! Writes raygate's own values, quoted so that YAML 1.1 and 1.2 readers agree on them.

use std::fmt::Write;

use serde_json::Value;

use super::value::{Typing, resolve};

/// `value` as a block document.
pub fn document(value: &Value) -> String {
    match after_indicator(value, 0) {
        (inline, body) if inline.is_empty() => body,
        (inline, body) => format!("{}\n{body}", inline.trim_start()),
    }
}

/// `value` as JSON, which every flow context accepts.
pub fn flow(value: &Value) -> String {
    let mut out = String::new();
    for c in value.to_string().chars() {
        // JSON allows these raw. YAML 1.1 forbids them or takes them for line breaks.
        if matches!(c, '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}') {
            let _ = write!(out, "\\u{:04x}", u32::from(c));
        } else {
            out.push(c);
        }
    }
    out
}

/// The lines of one mapping entry whose key stands in column `indent`.
pub fn entry(key: &str, value: &Value, indent: usize) -> String {
    let (inline, body) = after_key(value, indent);
    format!("{:indent$}{}:{inline}\n{body}", "", string(key))
}

/// The lines of one sequence element whose dash stands in column `indent`.
pub fn element(value: &Value, indent: usize) -> String {
    match after_indicator(value, indent + 2) {
        (inline, body) if inline.is_empty() => format!("{:indent$}- {}", "", body.trim_start()),
        (inline, body) => format!("{:indent$}-{inline}\n{body}", ""),
    }
}

/// What follows a key in column `indent`: the rest of its line, and the lines below.
pub fn after_key(value: &Value, indent: usize) -> (String, String) {
    after_indicator(value, if value.is_array() { indent } else { indent + 2 })
}

/// What follows a colon or a dash: the rest of its line, and the lines below in column `indent`.
pub fn after_indicator(value: &Value, indent: usize) -> (String, String) {
    match value {
        Value::Object(map) if !map.is_empty() => {
            (String::new(), map.iter().map(|(k, v)| entry(k, v, indent)).collect())
        }
        Value::Array(items) if !items.is_empty() => (String::new(), items.iter().map(|v| element(v, indent)).collect()),
        Value::String(text) if fits_literal_block(text) => {
            let margin = " ".repeat(indent);
            (" |".into(), text.split_inclusive('\n').flat_map(|line| [&margin, line]).collect())
        }
        Value::String(text) => (format!(" {}", string(text)), String::new()),
        other => (format!(" {other}"), String::new()),
    }
}

fn printable(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}

fn fits_literal_block(text: &str) -> bool {
    text.strip_suffix('\n')
        .is_some_and(|text| text.split('\n').all(|line| printable(line) && !line.is_empty() && line.trim() == line))
}

fn string(text: &str) -> String {
    let plain = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./@".contains(&byte))
        && resolve(text, Typing::Kubernetes).is_string();
    if plain {
        text.to_owned()
    } else if printable(text) && text.contains(['"', '\\']) {
        format!("'{}'", text.replace('\'', "''"))
    } else {
        flow(&text.into())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::yaml::{Reader, tree::parse};

    #[test]
    fn strings_that_yaml_1_1_would_retype_are_quoted() {
        let numbers = ["0644", "1_000", "1e3", "12:30", "2024-01-01", ".inf"];
        for text in ["on", "y", "No", "null", "~", "<<", "=", ""].into_iter().chain(numbers) {
            assert_eq!(document(&json!({text: text})), format!("\"{text}\": \"{text}\"\n"));
        }
    }

    #[test]
    fn any_text_reads_back_the_same() {
        let texts = ["a: b", "a #b", "it's \"x\"\\", " a", "a\nb", "a\nb\n", "a\n\n", "\u{85}\u{2028}é\t", "- a", "*a"];
        for text in texts {
            let value = json!({text: [text, {"k": text}, [text], {}, [], null]});
            let written = document(&value);
            assert_eq!(Reader::default().read(&parse(&written).unwrap()).unwrap(), value, "{written}");
            assert_eq!(serde_yaml::from_str::<Value>(&written).unwrap(), value, "{written}");
        }
    }
}
