//! The checks of the validating policy. A user's value is never overwritten, so one that would leave the pods unguarded
//! is refused.

use serde_json::{Value, json};

use super::patch::select;
use crate::config::{Config, Platform};
use crate::krm::Field;
use crate::plan::{AMBIENT_LABELS, Edit};
use crate::ray::{BYPASSES, Bypass, INJECT, RUNTIME_LABEL, Workload};

/// `edits` are those of a group.
pub fn all(config: &Config, workload: &Workload, edits: &[Edit]) -> Value {
    let (labels, annotations) = (Field::new("template.metadata.labels"), Field::new("template.metadata.annotations"));
    let equals = |value: Value| format!("value == {value}");
    let mut checks = vec![
        (labels.key(RUNTIME_LABEL), equals(json!(workload.name))),
        (Field::new("template.spec.hostNetwork"), equals(json!(false))),
    ];
    if config.is_ambient() {
        checks.extend(AMBIENT_LABELS.map(|(key, value)| (labels.key(key), equals(json!(value)))));
        checks.push((annotations.key("ambient.istio.io/bypass-inbound-capture"), equals(json!("false"))));
        checks.push((annotations.key("istio.io/reroute-virtual-interfaces"), harmless(Bypass::Interface).into()));
    } else if config.spec.platform != Platform::None {
        checks.extend([&labels, &annotations].map(|map| (map.key(INJECT), equals(json!("true")))));
        checks.extend(BYPASSES.map(|(key, how)| (annotations.key(key), harmless(how).into())));
    }
    let validation = |(field, check): (Field, String)| {
        // Under `direct` raygate itself takes ports from the sidecar.
        let planned = edits.iter().find_map(|edit| match edit {
            Edit::Set(its, value) if *its == field => Some(equals(value.into())),
            _ => None,
        });
        let check = planned.unwrap_or(check);
        json!({
            "expression": format!("variables.parts.all(part, {}.optMap(value, {check}).orValue(true))", select(&field.0)),
            "message": format!("raygate: {field} would leave Ray's ports unguarded. Remove it from each group"),
        })
    };
    checks.into_iter().map(validation).collect()
}

/// CEL that holds only for a `value` that takes no port from the sidecar.
fn harmless(bypass: Bypass) -> &'static str {
    match bypass {
        Bypass::Listed => r#"value.trim() == """#,
        Bypass::Unlisted => r#"value.trim() == "*""#,
        Bypass::InterceptionMode => r#"value != "NONE""#,
        // In YAML a backslash or a tag can spell either key.
        Bypass::ProxyConfig => r#"!value.matches(r"interception|status_?[Pp]ort|\\|!!")"#,
        Bypass::Interface => r#"!value.split(",").exists(name, name.trim() in ["eth0", "eth+"])"#,
        Bypass::Template => r#"value.split(",").exists(name, name.trim() == "sidecar")"#,
        Bypass::StatusPort => r#"value.trim() in ["0", "15020"]"#,
    }
}
