//! A part of a manifest that raygate compares or copies, and does not look into.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::json::Json;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize, derive_more::Display)]
#[serde(transparent)]
pub struct Opaque(pub(super) Json);

impl Opaque {
    pub fn is_set(&self) -> bool {
        !self.0.is_null()
    }

    /// Reads a struct out of it with no account of the other fields. That may find something, and proves nothing.
    pub fn pick<T: DeserializeOwned>(&self) -> Option<T> {
        T::deserialize(&self.0).ok()
    }
}

impl From<serde_json::Value> for Opaque {
    fn from(value: serde_json::Value) -> Self {
        Self(value.into())
    }
}
