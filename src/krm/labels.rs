//! Holds labels, annotations and other mappings of text to text.

use std::collections::BTreeMap;

use derive_more::{Deref, DerefMut, IntoIterator};
use litemap::LiteMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::json::{Json, Text};

/// Sorted by key. Each workload has dozens, and a `BTreeMap` of one entry takes half a kilobyte.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Hash, Deref, DerefMut, IntoIterator)]
#[into_iterator(owned, ref)]
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(from = "BTreeMap<Text, Text>", into = "BTreeMap<Text, Text>")]
#[schemars(with = "BTreeMap<String, String>", description = "")]
pub struct Labels(LiteMap<Text, Text>);

/// Reads a mapping of labels or annotations, whether or not their values are quoted.
pub fn labels(value: &Json) -> Labels {
    value.entries().filter_map(|(key, value)| Some((key.clone(), value.as_text()?))).collect()
}

pub fn selects(selector: &Labels, labels: &Labels) -> bool {
    selector.iter().all(|(key, value)| labels.0.get(key) == Some(value))
}

impl Labels {
    pub const fn new() -> Self {
        Self(LiteMap::new())
    }

    pub fn of<'t>(entries: impl IntoIterator<Item = (&'t str, &'t str)>) -> Self {
        entries.into_iter().collect()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(Text::as_str)
    }

    /// Returns the trimmed value of the key made of `prefix` and `key`, unless the value is blank.
    pub fn filled(&self, prefix: &str, key: &str) -> Option<&str> {
        self.get(&[prefix, key].concat()).map(str::trim).filter(|value| !value.is_empty())
    }

    pub fn contains_key(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub fn set(&mut self, key: &str, value: &str) {
        self.insert(key.into(), value.into());
    }

    /// Sets `key` unless it is set.
    pub fn set_default(&mut self, key: &str, value: &str) {
        self.try_insert(key.into(), value.into());
    }
}

/// If a key appears twice, the later value wins.
impl<K: Into<Text>, V: Into<Text>> FromIterator<(K, V)> for Labels {
    fn from_iter<T: IntoIterator<Item = (K, V)>>(entries: T) -> Self {
        Self(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }
}

impl From<BTreeMap<Text, Text>> for Labels {
    fn from(map: BTreeMap<Text, Text>) -> Self {
        map.into_iter().collect()
    }
}

impl From<Labels> for BTreeMap<Text, Text> {
    fn from(labels: Labels) -> Self {
        labels.into_iter().collect()
    }
}
