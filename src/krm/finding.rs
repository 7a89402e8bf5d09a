//! Results: what raygate tells the user, and about which field of which resource.

use std::fmt;

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::{Code, Field, Origin, Severity, Step};
use crate::json::Text;

/// The resource, or just the file, that a finding is about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Subject {
    pub api_version: Text,
    pub kind: Text,
    pub name: Text,
    pub namespace: Option<Text>,
    pub file: Option<Text>,
    pub origin: Origin,
}

impl Subject {
    pub fn file(file: Option<&str>) -> Self {
        Self { file: file.map(Into::into), ..Self::default() }
    }

    /// `namespace/name`, or the name alone.
    pub fn qualified_name(&self) -> String {
        self.namespace.as_ref().map_or_else(|| self.name.to_string(), |namespace| format!("{namespace}/{}", self.name))
    }

    /// The field at a dotted path; the empty path is the whole resource.
    pub fn at(&self, dotted: &str) -> Place {
        self.field(&Field::new(dotted))
    }

    pub fn field(&self, field: &Field) -> Place {
        Place { subject: self.clone(), field: field.clone() }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.qualified_name())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub subject: Subject,
    pub field: Field,
}

impl Place {
    pub fn key(&self, key: &str) -> Self {
        self.subject.field(&self.field.key(key))
    }

    pub fn index(&self, index: usize) -> Self {
        self.subject.field(&self.field.index(index))
    }

    /// The place of a deserialization error below this one.
    pub fn along(&self, path: &serde_path_to_error::Path) -> Self {
        use serde_path_to_error::Segment;
        let mut place = self.clone();
        place.field.0.extend(path.iter().filter_map(|segment| match segment {
            Segment::Seq { index } => Some(Step::Index(*index)),
            Segment::Map { key } => Some(Step::Key(key.as_str().into())),
            _ => None,
        }));
        place
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Finding {
    pub code: Code,
    pub place: Place,
    pub message: String,
}

impl Finding {
    /// All but the message: severity, code, file, resource and field.
    pub fn heading(&self) -> String {
        let Place { subject, field } = &self.place;
        let resource = (!subject.kind.is_empty()).then(|| subject.to_string().trim_end().into());
        let field = (!field.0.is_empty()).then(|| field.to_string());
        let file = match subject.origin.line(&self.place.field) {
            Some(line) => Some(format!("{}:{line}", subject.file.as_deref().unwrap_or("<stdin>"))),
            None => subject.file.as_deref().map(Into::into),
        };
        let parts = [Some(format!("{} {}", self.code.severity(), self.code)), file, resource, field];
        printable(&parts.into_iter().flatten().collect::<Vec<_>>().join(": "))
    }

    /// The finding as an element of a ResourceList's `results`.
    pub fn to_result(&self, with_line: bool) -> Value {
        let Place { subject, field } = &self.place;
        let mut result = json!({
            // kpt prints no tags, so the message carries the code too.
            "message": format!("{}: {}", self.code, self.message),
            "severity": self.code.severity().to_string(),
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

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.heading(), self.message)
    }
}

/// Names from a manifest must not start a line of their own, drive the terminal, or turn the text around them.
pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders =
            matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if c.is_control() || reorders { out.extend(c.escape_default()) } else { out.push(c) }
    }
    out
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
        let finding = Finding { code, place: place.clone(), message: printable(&message.into()) };
        if self.findings.insert(finding) {
            self.worst = self.worst.max(Some(code.severity()));
        }
    }

    /// Unwraps `result`, or reports its message and gives nothing.
    pub fn check<T>(&mut self, code: Code, place: &Place, result: Result<T, impl fmt::Display>) -> Option<T> {
        result.map_err(|error| self.add(code, place, format!("{error:#}"))).ok()
    }

    pub fn extend(&mut self, other: Self) {
        for finding in other.findings {
            self.add(finding.code, &finding.place, finding.message);
        }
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
