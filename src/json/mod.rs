//! The values of manifests, stored so that hundreds of thousands of objects fit in memory.
//!
//! [`Json`] reads like `serde_json::Value`, which remains the type for building and for serde. Unlike with `Value`, a
//! clone copies nothing, a change copies only the path to it, and equal parts of different objects are stored once.

mod convert;
mod de;
mod map;
mod pool;

use std::hash::Hash;
use std::ops::Index;
use std::rc::Rc;

pub use convert::{bounded, compact};
pub use de::{NO_LIST, NO_MAPPING};
use itertools::Either;
pub use map::Map;
pub use pool::{Text, empty_pool};
use serde::Serialize;
use serde_json::Number;

/// Builds a [`Json`] with the syntax of `serde_json::json!`.
macro_rules! literal {
    ($($value:tt)+) => { $crate::json::Json::from(serde_json::json!($($value)+)) };
}
pub(crate) use literal;

#[derive(Clone, Default, PartialEq, Eq, Hash, derive_more::IsVariant, Serialize)]
#[serde(untagged)]
pub enum Json {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    String(Text),
    Array(Rc<Vec<Json>>),
    Object(Rc<Map>),
}

impl Json {
    pub fn as_u64(&self) -> Option<u64> {
        if let Self::Number(number) = self { number.as_u64() } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// Returns a string, a number or a boolean as text, because users often leave the quotes off.
    pub fn as_text(&self) -> Option<Text> {
        match self {
            Self::String(text) => Some(text.clone()),
            Self::Bool(_) | Self::Number(_) => Some(self.to_string().into()),
            _ => None,
        }
    }

    pub fn as_array(&self) -> Option<&Vec<Self>> {
        if let Self::Array(list) = self { Some(list) } else { None }
    }

    pub fn as_array_mut(&mut self) -> Option<&mut Vec<Self>> {
        if let Self::Array(list) = self { Some(Rc::make_mut(list)) } else { None }
    }

    pub fn as_object(&self) -> Option<&Map> {
        if let Self::Object(map) = self { Some(map) } else { None }
    }

    pub fn as_object_mut(&mut self) -> Option<&mut Map> {
        if let Self::Object(map) = self { Some(Rc::make_mut(map)) } else { None }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_object()?.get(key)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        self.as_object_mut()?.get_mut(key)
    }

    /// Sets the field at `path`. Each value along the path that is not a mapping is replaced by one.
    pub fn set(&mut self, path: &[&str], value: impl Into<Self>) {
        let Some((key, rest)) = path.split_first() else { return *self = value.into() };
        if !self.is_object() {
            *self = Map::new().into();
        }
        if let Some(map) = self.as_object_mut() {
            map.get_or_null(key).set(rest, value);
        }
    }

    /// Returns the entries of a mapping. Any other value has none.
    pub fn entries(&self) -> impl Iterator<Item = (&Text, &Self)> {
        self.as_object().map_or(&[][..], |map| &map.entries).iter().map(|(key, value)| (key, value))
    }

    /// The values of a mapping, or the elements of a list.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        match self {
            Self::Object(map) => Either::Left(map.values()),
            _ => Either::Right(self.as_array().map_or(&[][..], Vec::as_slice).iter()),
        }
    }
}

const NULL: &Json = &Json::Null;

/// A missing key reads as null.
impl<K: AsRef<str> + ?Sized> Index<&K> for Json {
    type Output = Self;

    fn index(&self, key: &K) -> &Self {
        self.get(key.as_ref()).unwrap_or(NULL)
    }
}

/// A missing element reads as null.
impl Index<usize> for Json {
    type Output = Self;

    fn index(&self, index: usize) -> &Self {
        self.as_array().and_then(|list| list.get(index)).unwrap_or(NULL)
    }
}

impl PartialEq<str> for Json {
    fn eq(&self, text: &str) -> bool {
        self.as_str() == Some(text)
    }
}

impl PartialEq<&str> for Json {
    fn eq(&self, text: &&str) -> bool {
        self == *text
    }
}

impl PartialEq<bool> for Json {
    fn eq(&self, truth: &bool) -> bool {
        matches!(self, Self::Bool(own) if own == truth)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn a_change_reaches_no_other_holder_of_the_value() {
        let original = json!({"a": {"b": [1]}, "c": {"b": [1]}});
        let first = Json::from(&original);
        let mut second = Json::from(&original);
        second.set(&["a", "new"], true);
        second.get_mut("c").and_then(|c| c.get_mut("b")?.as_array_mut()).unwrap().clear();
        assert_eq!(Value::from(&second.shared()), json!({"a": {"b": [1], "new": true}, "c": {"b": []}}));
        assert_eq!(Value::from(&first), original);
        assert_eq!(Value::from(&Json::from(&original)), original);
    }

    #[test]
    fn equal_parts_are_stored_once_unless_they_would_be_written_differently() {
        let text = r#"[{"a":1,"b":[2]},{"a":1,"b":[2]},{"b":[2],"a":1},[0.0],[-0.0],[0],[false],[],{}]"#;
        let list: Json = serde_json::from_str(text).unwrap();
        assert!(std::ptr::eq(list[0].as_object().unwrap(), list[1].as_object().unwrap()));
        assert_eq!(list[0], list[2]);
        assert_eq!(list.to_string(), text);
    }
}
