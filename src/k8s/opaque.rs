//! A part of a manifest that raygate compares or copies, and does not look into.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::json::{Json, Map};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize, derive_more::Display)]
#[serde(transparent)]
pub struct Opaque(pub(super) Json);

impl Opaque {
    pub fn is_set(&self) -> bool {
        !self.0.is_null()
    }

    /// Reads a struct from the value and ignores all other fields. The result may add a finding, but proves nothing.
    pub fn pick<T: DeserializeOwned>(&self) -> Option<T> {
        T::deserialize(&self.0).ok()
    }

    /// Returns a copy with `new` wherever a value is the text `old`. All parts without that text stay shared.
    #[must_use]
    pub fn replacing(&self, old: &str, new: &str) -> Self {
        fn holds(value: &Json, old: &str) -> bool {
            *value == *old || value.children().any(|child| holds(child, old))
        }
        fn replace(value: &Json, old: &str, new: &str) -> Json {
            match value {
                _ if !holds(value, old) => value.clone(),
                Json::Array(list) => list.iter().map(|it| replace(it, old, new)).collect::<Vec<_>>().into(),
                Json::Object(map) => map.iter().map(|(key, it)| (key, replace(it, old, new))).collect::<Map>().into(),
                _ => new.into(),
            }
        }
        Self(replace(&self.0, old, new))
    }
}

impl From<serde_json::Value> for Opaque {
    fn from(value: serde_json::Value) -> Self {
        Self(value.into())
    }
}

impl From<Opaque> for Json {
    fn from(value: Opaque) -> Self {
        value.0
    }
}
