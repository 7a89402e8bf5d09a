//! Conversions to and from [`Json`].

use std::fmt;
use std::rc::Rc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::{Json, Map};

/// JSON inside a string may have as many values as a manifest.
const MAX_VALUES: usize = 1_000_000;

/// Returns `text`, which is JSON from inside a string, unless it could hold more values than a manifest may have.
pub fn bounded(text: &str) -> Option<&str> {
    (memchr::memchr3_iter(b',', b':', b'[', text.as_bytes()).count() <= MAX_VALUES).then_some(text)
}

impl Json {
    /// Parses `text`. Returns null if `text` is not JSON, or is not [`bounded`].
    pub fn from_text(text: &str) -> Self {
        bounded(text).and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
    }

    pub fn parse<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        serde_json::from_value(self.into())
    }
}

impl From<&Value> for Json {
    fn from(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(truth) => Self::Bool(*truth),
            Value::Number(number) => Self::Number(number.clone()),
            Value::String(text) => text.as_str().into(),
            Value::Array(list) => list.iter().map(Self::from).collect::<Vec<_>>().into(),
            Value::Object(map) => {
                Map::of_distinct(map.iter().map(|(key, value)| (key.as_str().into(), value.into()))).into()
            }
        }
    }
}

impl From<Value> for Json {
    fn from(value: Value) -> Self {
        Self::from(&value)
    }
}

impl From<&Json> for Value {
    fn from(value: &Json) -> Self {
        match value {
            Json::Null => Self::Null,
            Json::Bool(truth) => Self::Bool(*truth),
            Json::Number(number) => Self::Number(number.clone()),
            Json::String(text) => text.as_str().into(),
            Json::Array(list) => list.iter().collect(),
            Json::Object(map) => map.iter().map(|(key, value)| (key.as_str(), value)).collect(),
        }
    }
}

impl From<bool> for Json {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<String> for Json {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<Vec<Self>> for Json {
    fn from(list: Vec<Self>) -> Self {
        Self::Array(Rc::new(list)).shared()
    }
}

impl From<Map> for Json {
    fn from(map: Map) -> Self {
        Self::Object(Rc::new(map)).shared()
    }
}

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Value::deserialize(deserializer).map(Self::from)
    }
}

impl<'de> Deserialize<'de> for Map {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(serde_json::Map::deserialize(deserializer)?.iter().map(|(key, value)| (key, value.into())).collect())
    }
}

/// Writes the value as compact JSON.
impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Removes the null values and empty lists at the top level of a mapping.
pub fn compact(mut value: Value) -> Value {
    if let Value::Object(fields) = &mut value {
        fields.retain(|_, value| !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty()));
    }
    value
}
