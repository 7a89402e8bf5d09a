//! Writes the checks of the validating policy. A user's value is never overwritten, so one that would leave the pods
//! unguarded is refused.

use itertools::chain;
use serde::Serialize;
use serde_json::{Value, json};

use super::patch::select;
use crate::krm::Field;
use crate::model::Edit;
use crate::ray::{CaptureExclusion, RUNTIME_LABEL, Workload};

/// Returns the policy's `validations`. `edits` are the edits of one group, and `of_mode` the mesh mode's checks.
pub fn all(workload: &Workload, edits: &[Edit], of_mode: Vec<(Field, String)>) -> Value {
    let always = [
        (Field::new("template.metadata.labels").key(RUNTIME_LABEL), equals(&workload.name)),
        (Field::new("template.spec.hostNetwork"), equals(false)),
    ];
    let validation = |(field, check): (Field, String)| {
        // A value that raygate sets is always accepted, since under `direct` raygate itself excludes ports from the
        // sidecar.
        let planned = edits.iter().find_map(|edit| match edit {
            Edit::Set(its, value) if *its == field => Some(equals(value)),
            _ => None,
        });
        let check = planned.unwrap_or(check);
        json!({
            "expression": format!("variables.parts.all(part, {}.optMap(value, {check}).orValue(true))", select(&field.0)),
            "message": format!("raygate: {field} would leave Ray's ports unguarded. Remove it from each group"),
        })
    };
    chain(always, of_mode).map(validation).collect()
}

pub fn equals(value: impl Serialize) -> String {
    format!("value == {}", json!(value))
}

/// Returns CEL that holds only for a `value` that lets no port bypass the sidecar.
pub fn harmless(bypass: CaptureExclusion) -> &'static str {
    match bypass {
        CaptureExclusion::Listed => r#"value.trim() == """#,
        CaptureExclusion::Unlisted => r#"value.trim() == "*""#,
        CaptureExclusion::InterceptionMode => r#"value != "NONE""#,
        // In YAML a backslash or a tag can spell either key.
        CaptureExclusion::ProxyConfig => r#"!value.matches(r"interception|status_?[Pp]ort|\\|!!")"#,
        CaptureExclusion::Interface => r#"!value.split(",").exists(name, name.trim() in ["eth0", "eth+"])"#,
        CaptureExclusion::Template => r#"value.split(",").exists(name, name.trim() == "sidecar")"#,
        CaptureExclusion::StatusPort => r#"value.trim() in ["0", "15020"]"#,
    }
}
