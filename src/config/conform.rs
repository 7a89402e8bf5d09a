//! Fits a configuration to its schema: gives scalars their types, and reports every field that does not fit.

use itertools::Itertools;
use serde_json::{Map, Value};

use crate::krm::Place;
use crate::report::{Code, Report};

pub fn accepts(schema: &Value, kind: &str) -> bool {
    schema["type"] == kind || schema["type"].as_array().is_some_and(|kinds| kinds.iter().any(|each| each == kind))
}

/// `value` in the types that `schema` asks for. Null means "the default", and gives nothing.
pub fn conform(value: &Value, schema: &Value, place: &Place, report: &mut Report) -> Option<Value> {
    let text = match value {
        Value::Null => return None,
        _ if schema["type"].is_null() => return Some(value.clone()),
        Value::Object(fields) if accepts(schema, "object") => return Some(object(fields, schema, place, report)),
        Value::Array(items) if accepts(schema, "array") => {
            let each = |(index, item)| conform(item, &schema["items"], &place.index(index), report);
            return Some(items.iter().enumerate().filter_map(each).collect());
        }
        Value::Object(_) | Value::Array(_) => None,
        Value::String(text) => Some(text.clone()),
        scalar => Some(scalar.to_string()),
    };
    report.check(
        Code::InvalidConfig,
        place,
        text.and_then(|text| scalar(&text, schema)).ok_or_else(|| expected(schema)),
    )
}

fn object(fields: &Map<String, Value>, schema: &Value, place: &Place, report: &mut Report) -> Value {
    let mut out = Map::new();
    for (key, value) in fields {
        let place = place.key(key);
        let free = schema.get("additionalProperties").filter(|schema| **schema != false);
        match schema["properties"].get(key).or(free) {
            Some(schema) => out.extend(conform(value, schema, &place, report).map(|value| (key.clone(), value))),
            None => report.add(Code::UnknownField, &place, unknown(key, schema)),
        }
    }
    Value::Object(out)
}

fn scalar(text: &str, schema: &Value) -> Option<Value> {
    if let Some(words) = schema["enum"].as_array() {
        return words.iter().find(|word| *word == text).cloned();
    }
    if accepts(schema, "boolean") {
        return crate::yaml::truth(text).map(Value::Bool);
    }
    if accepts(schema, "integer") && text.bytes().all(|byte| byte.is_ascii_digit()) {
        return text.parse::<u16>().ok().filter(|&port| port > 0).map(Value::from);
    }
    accepts(schema, "string").then(|| text.into())
}

fn expected(schema: &Value) -> String {
    if let Some(words) = schema["enum"].as_array() {
        return format!("write one of: {}", words.iter().filter_map(Value::as_str).join(", "));
    }
    let forms = [
        ("object", "a mapping"),
        ("array", "a list, such as [a, b]"),
        ("boolean", "true or false"),
        ("integer", "a port from 1 to 65535"),
    ];
    let form = forms.into_iter().find(|(kind, _)| accepts(schema, kind));
    format!("write {}", form.map_or("text, in quotes if it starts with `{` or `[`", |(_, form)| form))
}

fn unknown(key: &str, schema: &Value) -> String {
    let names = || schema["properties"].as_object().into_iter().flat_map(Map::keys);
    let likeness = |name: &str| strsim::jaro_winkler(&name.to_lowercase(), &key.to_lowercase());
    let nearest = names().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|name| likeness(name) > 0.8);
    // A field that is indented too little is spelled right, one level down.
    let lower = names().find(|name| schema["properties"][name]["properties"].get(key).is_some());
    match lower.map(|parent| format!("{parent}.{key}")).or(nearest.cloned()) {
        Some(guess) => format!("unknown field `{key}`. Did you mean `{guess}`?"),
        None => {
            format!("unknown field `{key}`. The fields here are: {}", names().cloned().join(", "))
        }
    }
}
