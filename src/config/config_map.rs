//! Reads a ConfigMap with dotted keys, as `kpt fn eval -- ingress.host=…` passes it, as a RayAccess's `spec`.

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};

use super::conform::accepts;
use super::empty::EMPTY_ENTRY;
use crate::krm::Subject;
use crate::report::{Code, Report};
use crate::yaml;
use crate::yaml::Typing;

const MAX_INDEX: usize = 1000;

pub fn to_spec(data: &Value, schema: &Value, subject: &Subject, report: &mut Report) -> Value {
    let mut spec = json!({});
    for (key, value) in data.as_object().into_iter().flatten() {
        let path = key.strip_prefix("spec.").unwrap_or(key).replace('[', ".").replace(']', "");
        report.check(Code::InvalidConfig, &subject.at("data").key(key), set_path(&mut spec, schema, &path, value));
    }
    without_gaps(spec)
}

/// Removes the nulls from the lists in `value`. A null is left wherever the ConfigMap's keys skip an index.
fn without_gaps(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().filter(|item| !item.is_null()).map(without_gaps).collect(),
        Value::Object(fields) => fields.into_iter().map(|(key, field)| (key, without_gaps(field))).collect(),
        scalar => scalar,
    }
}

/// Sets the field at the dotted `path`. The schema tells the path's dots from those in an annotation or label key.
fn set_path(target: &mut Value, schema: &Value, path: &str, value: &Value) -> Result<()> {
    const CONFLICT: &str = "another key sets this field too. Keep one of them";
    if path.is_empty() {
        ensure!(target.is_null(), CONFLICT);
        *target = parse_leaf(value, schema)?;
        ensure!(
            without_gaps(target.clone()) == *target,
            "an entry of a list here has no value. Write one, or remove it"
        );
        return Ok(());
    }
    let (first, rest) = path.split_once('.').unwrap_or((path, ""));
    if accepts(schema, "array") {
        let index = first.parse().ok().filter(|&index: &usize| index < MAX_INDEX);
        let index = index.context("this is a list. Give an index, as in `ingress.tls.0.secretName`")?;
        if target.is_null() {
            *target = json!([]);
        }
        let items = target.as_array_mut().context(CONFLICT)?;
        items.resize(items.len().max(index + 1), Value::Null);
        set_path(&mut items[index], &schema["items"], rest, value)?;
        ensure!(!items[index].is_null(), EMPTY_ENTRY);
        return Ok(());
    }
    let (key, schema, rest) = match schema["properties"].get(first) {
        Some(schema) => (first, schema, rest),
        None if schema["properties"].is_object() => (first, &Value::Null, ""),
        None => (path, &schema["additionalProperties"], ""),
    };
    if target.is_null() {
        *target = Value::Object(Map::new());
    }
    set_path(target.as_object_mut().context(CONFLICT)?.entry(key).or_insert(Value::Null), schema, rest, value)
}

/// Parses the value of one key. A list is written as `a,b` or as YAML, and a mapping as YAML.
fn parse_leaf(value: &Value, schema: &Value) -> Result<Value> {
    let Some(text) = value.as_str() else { return Ok(value.clone()) };
    if accepts(schema, "array") && !text.trim_start().starts_with(['[', '-']) {
        return Ok(text.split(',').map(str::trim).filter(|item| !item.is_empty()).collect());
    }
    if accepts(schema, "array") || accepts(schema, "object") {
        return yaml::read(text, Typing::Text).map(|value| Value::from(&value)).map_err(|fault| {
            let fix = if fault.exceeds_limit { "this value is too large" } else { "write this value as YAML" };
            anyhow::Error::new(fault).context(fix)
        });
    }
    Ok(value.clone())
}
