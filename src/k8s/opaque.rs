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
        /// Returns `None` if `value` does not hold `old`.
        fn replace(value: &Json, old: &str, new: &str) -> Option<Json> {
            if *value == *old {
                return Some(new.into());
            }
            let mut children: Option<Vec<Json>> = None;
            for (position, child) in value.children().enumerate() {
                if let Some(child) = replace(child, old, new) {
                    children.get_or_insert_with(|| value.children().cloned().collect())[position] = child;
                }
            }
            Some(match value {
                Json::Object(map) => Map::of_distinct(map.keys().cloned().zip(children?)).into(),
                _ => children?.into(),
            })
        }
        replace(&self.0, old, new).map_or_else(|| self.clone(), Self)
    }
}

impl From<serde_json::Value> for Opaque {
    fn from(value: serde_json::Value) -> Self {
        Self(value.into())
    }
}

impl FromIterator<Self> for Opaque {
    fn from_iter<T: IntoIterator<Item = Self>>(elements: T) -> Self {
        Self(elements.into_iter().map(|it| it.0).collect::<Vec<_>>().into())
    }
}

impl From<Opaque> for Json {
    fn from(value: Opaque) -> Self {
        value.0
    }
}
