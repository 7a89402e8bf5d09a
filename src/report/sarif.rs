//! Writes findings as a SARIF 2.1.0 log, which code hosts show beside the lines concerned.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Code, Finding, Findings, Severity};
use crate::krm::Place;

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub fn log(findings: &Findings) -> Value {
    let codes: BTreeSet<_> = findings.iter().map(|finding| finding.code).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "raygate",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": codes.into_iter().map(rule).collect::<Value>(),
            }},
            "results": findings.iter().map(result).collect::<Value>(),
        }],
    })
}

fn level(code: Code) -> &'static str {
    match code.severity() {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    }
}

fn rule(code: Code) -> Value {
    let [meaning, example, fix] = code.texts();
    let help = format!("{meaning}.\n\nExample: {example}.\n\nFix: {fix}.");
    json!({
        "id": code.to_string(),
        "shortDescription": {"text": meaning},
        "fullDescription": {"text": format!("{meaning}. {fix}.")},
        "help": {"text": help, "markdown": help},
        "defaultConfiguration": {"level": level(code)},
    })
}

fn result(Finding { code, place, message, .. }: &Finding) -> Value {
    let Place { subject, field } = place;
    let mut location = json!({});
    if let Some(file) = &subject.file {
        location["physicalLocation"] = json!({"artifactLocation": {"uri": uri(file)}});
        if let Some(line) = subject.origin.line(field) {
            location["physicalLocation"]["region"] = json!({"startLine": line});
        }
    }
    let mut text = message.clone();
    if !subject.kind.is_empty() {
        let name = format!("{subject} {field}");
        location["logicalLocations"] = json!([{"fullyQualifiedName": name.trim_end(), "kind": "resource"}]);
        text = format!("{subject}: {text}");
    }
    // SARIF would take `[words](target)` for a link.
    let text = text.replace("](", "] (");
    let locations = if location == json!({}) { json!([]) } else { json!([location]) };
    json!({"ruleId": code.to_string(), "level": level(*code), "message": {"text": text}, "locations": locations})
}

fn uri(file: &str) -> String {
    let path = file.replace(std::path::MAIN_SEPARATOR, "/");
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    format!("{scheme}{}", utf8_percent_encode(path.trim_start_matches("./"), ESCAPED_IN_PATH))
}
