//! Fits a configuration to its schema: gives scalars their types, and reports every field that does not fit.

use itertools::Itertools;
use serde_json::{Map, Value};

use super::empty::{EMPTY_ENTRY, EMPTY_FIELD, lacks_value};
use super::name_types::check_format;
use crate::krm::Place;
use crate::report::{Code, Report};

/// Whether `schema` allows the JSON type `kind`, such as "array".
pub fn accepts(schema: &Value, kind: &str) -> bool {
    schema["type"] == kind || schema["type"].as_array().is_some_and(|kinds| kinds.iter().any(|each| each == kind))
}

/// Converts `value` to the types that `schema` asks for. Each part that does not fit is reported and left out.
pub fn conform(value: &Value, schema: &Value, place: &Place, report: &mut Report) -> Option<Value> {
    fit(value, "", schema, place, report)
}

/// Does the work of [`conform`]. `key` names the field that holds `value`, or the list of which it is an entry.
fn fit(value: &Value, key: &str, schema: &Value, place: &Place, report: &mut Report) -> Option<Value> {
    let text = match value {
        _ if schema["type"].is_null() => return Some(value.clone()),
        Value::Null => return report.check(Code::InvalidConfig, place, Err(EMPTY_ENTRY)),
        Value::Object(fields) if accepts(schema, "object") => {
            return Some(fit_object(fields, key, schema, place, report));
        }
        Value::Array(items) if accepts(schema, "array") => {
            let each = |(index, item)| fit(item, key, &schema["items"], &place.index(index), report);
            return Some(items.iter().enumerate().filter_map(each).collect());
        }
        Value::Object(_) | Value::Array(_) => None,
        Value::String(text) => Some(text.clone()),
        scalar => Some(scalar.to_string()),
    };
    report.check(Code::InvalidConfig, place, text.iter().try_for_each(|text| check_format(text, schema)))?;
    report.check(
        Code::InvalidConfig,
        place,
        text.and_then(|text| fit_scalar(&text, schema)).ok_or_else(|| expected_type_message(schema)),
    )
}

fn fit_object(fields: &Map<String, Value>, section: &str, schema: &Value, place: &Place, report: &mut Report) -> Value {
    let free = schema.get("additionalProperties").filter(|schema| **schema != false);
    let field = |(key, value): (&String, &Value)| {
        let place = place.key(key);
        let own = match (schema["properties"].get(key), free) {
            (Some(_), _) if lacks_value(section, key, value) => {
                return report.check(Code::InvalidConfig, &place, Err(EMPTY_FIELD));
            }
            // An empty string in place of a name counts as null, and both leave the default in force.
            (Some(own), _) if value.is_null() || (value == "" && check_format("", own).is_err()) => return None,
            (Some(own), _) => own,
            (None, Some(free)) => {
                report.check(Code::InvalidConfig, &place, check_format(key, &schema["propertyNames"]))?;
                free
            }
            (None, None) => return report.check(Code::UnknownField, &place, Err(unknown_field_message(key, schema))),
        };
        Some((key.clone(), fit(value, key, own, &place, report)?))
    };
    Value::Object(fields.iter().filter_map(field).collect())
}

fn fit_scalar(text: &str, schema: &Value) -> Option<Value> {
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

fn expected_type_message(schema: &Value) -> String {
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

fn unknown_field_message(key: &str, schema: &Value) -> String {
    let names = || schema["properties"].as_object().into_iter().flat_map(Map::keys);
    let likeness = |name: &str| strsim::jaro_winkler(&name.to_lowercase(), &key.to_lowercase());
    let nearest = names().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|name| likeness(name) > 0.8);
    // A field that is indented too little matches a field one level down in the schema.
    let lower = names().find(|name| schema["properties"][name]["properties"].get(key).is_some());
    match lower.map(|parent| format!("{parent}.{key}")).or(nearest.cloned()) {
        Some(guess) => format!("unknown field `{key}`. Did you mean `{guess}`?"),
        None => {
            format!("unknown field `{key}`. The fields here are: {}", names().cloned().join(", "))
        }
    }
}
