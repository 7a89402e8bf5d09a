//! Findings, and the report that collects them during a run.

use std::fmt;

use indexmap::IndexSet;
use itertools::Itertools;
use serde_json::{Value, json};

use super::{Code, Severity};
use crate::krm::{Item, Origin, Place, Subject};
use crate::yaml::Doubt;

#[derive(Clone, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{}: {message}", self.heading())]
pub struct Finding {
    pub code: Code,
    /// The severity of the code, except that `render` lowers an error to a warning in an object that it cannot fix.
    pub severity: Severity,
    pub place: Place,
    pub message: String,
}

impl Finding {
    /// Formats everything but the message: severity, code, file, resource and field.
    pub fn heading(&self) -> String {
        let Place { subject, field } = &self.place;
        let resource = (!subject.kind.is_empty()).then(|| subject.to_string().trim_end().into());
        let field = (!field.0.is_empty()).then(|| field.to_string());
        let file = match subject.origin.line(&self.place.field) {
            Some(line) => Some(format!("{}:{line}", subject.file.as_deref().unwrap_or("<stdin>"))),
            None => subject.file.as_deref().map(Into::into),
        };
        let parts = [Some(format!("{} {}", self.severity, self.code)), file, resource, field];
        printable(&parts.into_iter().flatten().join(": "))
    }

    /// The finding as an element of a ResourceList's `results`.
    pub fn to_result(&self, with_line: bool) -> Value {
        let Place { subject, field } = &self.place;
        let mut result = json!({
            // kpt prints no tags, so the message carries the code too.
            "message": format!("{}: {}", self.code, self.message),
            "severity": self.severity.to_string(),
            "tags": {"code": self.code.to_string()},
        });
        if !subject.kind.is_empty() {
            result["resourceRef"] =
                json!({"apiVersion": subject.api_version, "kind": subject.kind, "name": subject.name});
            if let Some(namespace) = &subject.namespace {
                result["resourceRef"]["namespace"] = json!(namespace);
            }
        }
        if !field.0.is_empty() {
            result["field"] = json!({"path": field.to_string()});
        }
        if let Some(file) = &subject.file {
            result["file"] = json!({"path": file});
            if let Origin::Item(item, _) = &subject.origin
                && let Some(index) = item.index()
            {
                result["file"]["index"] = json!(index);
            }
        }
        if with_line && let Some(line) = subject.origin.line(field) {
            result["tags"]["line"] = json!(line.to_string());
        }
        result
    }
}

/// Escapes control and bidirectional characters, so that a name from a manifest cannot start a new line, control the
/// terminal or reorder the text around it.
pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders =
            matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders { out.extend(c.escape_default()) } else { out.push(c) }
    }
    out
}

pub fn shell_word(text: &str) -> String {
    let plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./@=:".contains(&byte));
    if plain { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

pub type Findings = indexmap::set::Slice<Finding>;

/// All findings of a run, in order, each once.
#[derive(Clone, Debug, Default)]
pub struct Report {
    findings: IndexSet<Finding>,
    /// The worst severity so far.
    worst: Option<Severity>,
}

impl Report {
    pub fn add(&mut self, code: Code, place: &Place, message: impl Into<String>) {
        let (severity, message) = (code.severity(), printable(&message.into()));
        self.push(Finding { code, severity, place: place.clone(), message });
    }

    pub fn push(&mut self, finding: Finding) {
        self.worst = self.worst.max(Some(finding.severity));
        self.findings.insert(finding);
    }

    /// Unwraps `result`, or reports its error and returns `None`.
    pub fn check<T>(&mut self, code: Code, place: &Place, result: Result<T, impl fmt::Display>) -> Option<T> {
        result.map_err(|error| self.add(code, place, format!("{error:#}"))).ok()
    }

    /// Calls [`Self::check`] on each of `items`, the list at `place`. Returns the values that pass, with their places.
    pub fn check_each<I, T>(
        &mut self,
        code: Code,
        place: &Place,
        items: impl IntoIterator<Item = I>,
        read: impl Fn(I) -> anyhow::Result<T>,
    ) -> Vec<(T, Place)> {
        let places = (0..).map(|index| place.index(index));
        items.into_iter().zip(places).filter_map(|(item, at)| Some((self.check(code, &at, read(item))?, at))).collect()
    }

    /// Reports the keys on whose value tools disagree. `repeated` is the code for a key that appears twice.
    pub fn add_doubts(&mut self, item: &Item, repeated: Code, subject: &Subject) {
        for (Doubt { key, merged, .. }, line) in item.doubts() {
            let place = Subject { origin: line.map_or(Origin::Unknown, Origin::Line), ..subject.clone() }.at("");
            if *merged {
                let message = format!(
                    "this merge key brings in another `{key}` than the one above it. raygate and kustomize take the \
                     one above, and kubectl the merged one. Put `<<` first in its mapping"
                );
                self.add(Code::AmbiguousMerge, &place, message);
            } else {
                self.add(repeated, &place, format!("the key `{key}` stands twice in one mapping. Keep one"));
            }
        }
    }

    pub fn extend(&mut self, other: Self) {
        other.findings.into_iter().for_each(|finding| self.push(finding));
    }

    pub fn findings(&self) -> &Findings {
        self.findings.as_slice()
    }

    pub fn reaches(&self, severity: Severity) -> bool {
        self.worst >= Some(severity)
    }

    pub fn has_errors(&self) -> bool {
        self.reaches(Severity::Error)
    }
}
