//! Edits as CEL that makes JSON patches, each only where the user has set nothing.
//!
//! The expression runs over two variables of equal length: `parts`, the pieces of the object to edit, and `paths`,
//! their JSON pointers. Kubernetes 1.34 has no `flatten`, so it walks them once for each edit.

use std::fmt::Write;

use serde_json::json;

use crate::json::{Json, literal};
use crate::krm::{Field, Step};
use crate::plan::Edit;
use crate::ray::INJECT;

/// An edit whose field is relative to a part.
pub struct Patch {
    pub edit: Edit,
    pub first_part_only: bool,
}

/// The optional value at `steps` of the variable `part`. A JSON string is a CEL string too.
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

fn absent(steps: &[Step]) -> String {
    format!("!{}.hasValue()", select(steps))
}

/// Whether the user has left this field open, in each of its spellings.
fn is_open(field: &Field) -> String {
    let template = Field::new("template");
    if *field == template.join("spec.serviceAccountName") {
        let blank = |field: &Field| format!("{}.orValue(\"\") == \"\"", select(&field.0));
        format!("{} && {}", blank(field), blank(&template.join("spec.serviceAccount")))
    } else if *field == template.join("metadata.labels").key(INJECT) {
        // The label would win over the annotation.
        let annotation = select(&template.join("metadata.annotations").key(INJECT).0);
        format!("{} && {annotation}.orValue(\"true\") == \"true\"", absent(&field.0))
    } else {
        absent(&field.0)
    }
}

pub fn expression(patches: &[Patch]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for Patch { edit, first_part_only } in patches {
        let mut add = |limited: bool, condition: String, path: String, value: &Json| {
            let first = if limited { "i == 0 && " } else { "" };
            let patch = format!("JSONPatch{{op: \"add\", path: variables.paths[i] + {}, value: {value}}}", json!(path));
            let line = format!("variables.parts.transformList(i, part, {first}{condition}, {patch})");
            if !lines.contains(&line) {
                lines.push(line);
            }
        };
        match edit {
            Edit::Set(field, value) => {
                let parents = (1..field.0.len()).map(|end| &field.0[..end]);
                // KubeRay's schema requires a template, and a pod cannot do without its spec.
                for parent in parents.filter(|parent| !["/template", "/template/spec"].contains(&&*pointer(parent))) {
                    add(false, absent(parent), pointer(parent), &literal!({}));
                }
                add(*first_part_only, is_open(field), pointer(&field.0), value);
            }
            Edit::Append(list, entry) => {
                add(*first_part_only, absent(&list.0), pointer(&list.0), &literal!([]));
                let unlisted =
                    format!("!{}.orValue([]).exists(entry, entry.name == {})", select(&list.0), entry["name"]);
                add(*first_part_only, unlisted, format!("{}/-", pointer(&list.0)), entry);
            }
        }
    }
    lines.join(" +\n") + "\n"
}
