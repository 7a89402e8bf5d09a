//! Writes edits as CEL that makes JSON patches, each only where the user has set nothing.
//!
//! The expression runs over two variables: the parts of the object to edit, and their JSON
//! pointers. Kubernetes 1.34 has no `flatten`, so it walks them once for each edit.

use std::fmt::Write;

use itertools::Itertools;
use serde_json::json;

use crate::json::{Json, literal};
use crate::krm::{Field, Step};
use crate::model::Edit;
use crate::ray::{AUTH_MODE, INJECT, WORKER_BOUNDS};

/// An edit whose field is relative to a part.
pub struct Patch {
    edit: Edit,
    /// Further CEL conditions for the edit, each followed by `&&`.
    conditions: String,
}

impl Patch {
    pub fn new(edit: Edit) -> Self {
        let sets_token = matches!(&edit, Edit::Append(_, entry) if entry["name"] == AUTH_MODE);
        let patch = Self { edit, conditions: String::new() };
        if sets_token { patch.only_if("variables.tokenOff") } else { patch }
    }

    pub fn only_if(self, condition: &str) -> Self {
        Self { conditions: format!("{}{condition} && ", self.conditions), ..self }
    }
}

/// Returns CEL that holds if the group in `part` bounds or lists its worker ports in `rayStartParams`.
pub fn has_worker_bounds() -> String {
    let has = |flag| format!("{}.hasValue()", select(&Field::new("rayStartParams").key(flag).0));
    format!("({})", WORKER_BOUNDS.into_iter().chain(["worker-port-list"]).map(has).join(" || "))
}

/// Returns CEL for the optional value at `steps` of the variable `part`. A JSON string is a CEL string too.
pub fn select(steps: &[Step]) -> String {
    steps.iter().fold("part".into(), |mut text, step| {
        let _ = match step {
            Step::Key(key) if key.chars().all(char::is_alphanumeric) => write!(text, ".?{key}"),
            Step::Key(key) => write!(text, "[?{}]", json!(key.as_str())),
            Step::Index(index) => write!(text, "[?{index}]"),
        };
        text
    })
}

fn pointer(steps: &[Step]) -> String {
    steps.iter().fold(String::new(), |text, step| match step {
        Step::Key(key) => format!("{text}/{}", key.replace('~', "~0").replace('/', "~1")),
        Step::Index(index) => format!("{text}/{index}"),
    })
}

fn cel_is_absent(steps: &[Step]) -> String {
    format!("!{}.hasValue()", select(steps))
}

/// Returns CEL that holds if the user has not set `field` in any of its spellings.
fn cel_is_unset(field: &Field) -> String {
    let template = Field::new("template");
    if *field == template.join("spec.serviceAccountName") {
        let blank = |field: &Field| format!("{}.orValue(\"\") == \"\"", select(&field.0));
        format!("{} && {}", blank(field), blank(&template.join("spec.serviceAccount")))
    } else if *field == template.join("metadata.labels").key(INJECT) {
        // The label would win over the annotation.
        let annotation = select(&template.join("metadata.annotations").key(INJECT).0);
        format!("{} && {annotation}.orValue(\"true\") == \"true\"", cel_is_absent(&field.0))
    } else if WORKER_BOUNDS.iter().any(|flag| *field == Field::new("rayStartParams").key(flag)) {
        format!("!{}", has_worker_bounds())
    } else {
        cel_is_absent(&field.0)
    }
}

/// Returns CEL expressions that each give a list of JSON patches. `parts` and `paths` name the two variables.
pub fn lines(patches: &[Patch], parts: &str, paths: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for Patch { edit, conditions } in patches {
        let mut add = |condition: String, path: String, value: &Json| {
            let patch =
                format!("JSONPatch{{op: \"add\", path: variables.{paths}[i] + {}, value: {value}}}", json!(path));
            let line = format!("variables.{parts}.transformList(i, part, {condition}, {patch})");
            if !lines.contains(&line) {
                lines.push(line);
            }
        };
        let (Edit::Set(field, value) | Edit::Append(field, value)) = edit;
        // KubeRay's schema requires a template, and a pod cannot do without its spec and its container.
        let is_sure = |path: &str| ["/template", "/template/spec"].contains(&path) || path.contains("/containers");
        for parent in (1..field.0.len()).map(|end| &field.0[..end]).filter(|parent| !is_sure(&pointer(parent))) {
            add(cel_is_absent(parent), pointer(parent), &literal!({}));
        }
        if let Edit::Set(..) = edit {
            add(format!("{conditions}{}", cel_is_unset(field)), pointer(&field.0), value);
        } else {
            add(cel_is_absent(&field.0), pointer(&field.0), &literal!([]));
            let listed = format!("{}.orValue([]).exists(entry, entry.name == {})", select(&field.0), value["name"]);
            add(format!("{conditions}!{listed}"), format!("{}/-", pointer(&field.0)), value);
        }
    }
    lines
}
