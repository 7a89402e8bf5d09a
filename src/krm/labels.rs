//! Labels, annotations and other mappings of text to text.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::as_text;
use crate::json::{Json, Text};

/// Sorted by key. Each workload has dozens, and a `BTreeMap` of one entry takes half a kilobyte.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Labels(Vec<(Text, Text)>);

/// A mapping of labels or annotations, whether or not their values are quoted.
pub fn labels(value: &Json) -> Labels {
    value.as_object().into_iter().flatten().filter_map(|(key, value)| Some((key.clone(), as_text(value)?))).collect()
}

pub fn selects(selector: &Labels, labels: &Labels) -> bool {
    selector.iter().all(|(key, value)| labels.get(key) == Some(value))
}

impl Labels {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn position(&self, key: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(own, _)| own.as_str().cmp(key))
    }

    pub fn contains_key(&self, key: &str) -> bool {
        self.position(key).is_ok()
    }

    pub fn get(&self, key: &str) -> Option<&String> {
        Some(self.get_key_value(key)?.1)
    }

    pub fn get_key_value(&self, key: &str) -> Option<(&String, &String)> {
        let (key, value) = &self.0[self.position(key).ok()?];
        Some((key.as_string(), value.as_string()))
    }

    pub fn insert(&mut self, key: String, value: String) {
        self.extend([(key, value)]);
    }

    /// Sets `key` unless it is set.
    pub fn set_default(&mut self, key: &str, value: &str) {
        if let Err(position) = self.position(key) {
            self.0.insert(position, (key.into(), value.into()));
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<String> {
        Some(self.0.remove(self.position(key).ok()?).1.to_string())
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&str, &str) -> bool) {
        self.0.retain(|(key, value)| keep(key, value));
    }

    pub fn iter(&self) -> Entries<'_> {
        self.0.iter().map(|(key, value)| (key.as_string(), value.as_string()))
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.iter().map(|(key, _)| key)
    }
}

type Entries<'a> = std::iter::Map<std::slice::Iter<'a, (Text, Text)>, fn(&(Text, Text)) -> (&String, &String)>;

impl<'a> IntoIterator for &'a Labels {
    type Item = (&'a String, &'a String);
    type IntoIter = Entries<'a>;

    fn into_iter(self) -> Entries<'a> {
        self.iter()
    }
}

impl IntoIterator for Labels {
    type Item = (String, String);
    type IntoIter = std::iter::Map<std::vec::IntoIter<(Text, Text)>, fn((Text, Text)) -> (String, String)>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter().map(|(key, value)| (key.to_string(), value.to_string()))
    }
}

/// Of two values for one key, the later wins.
impl Extend<(String, String)> for Labels {
    fn extend<T: IntoIterator<Item = (String, String)>>(&mut self, entries: T) {
        self.0.extend(entries.into_iter().map(|(key, value)| (key.as_str().into(), value.as_str().into())));
        self.0.sort_by(|one, other| one.0.cmp(&other.0));
        self.0.dedup_by(|later, earlier| {
            let repeats = later.0 == earlier.0;
            if repeats {
                std::mem::swap(later, earlier);
            }
            repeats
        });
    }
}

impl FromIterator<(String, String)> for Labels {
    fn from_iter<T: IntoIterator<Item = (String, String)>>(entries: T) -> Self {
        let mut labels = Self::new();
        labels.extend(entries);
        labels
    }
}

impl<const N: usize> From<[(String, String); N]> for Labels {
    fn from(entries: [(String, String); N]) -> Self {
        entries.into_iter().collect()
    }
}

impl fmt::Debug for Labels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

impl Serialize for Labels {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self)
    }
}

impl<'de> Deserialize<'de> for Labels {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(BTreeMap::<String, String>::deserialize(deserializer)?.into_iter().collect())
    }
}

impl JsonSchema for Labels {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Labels".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        BTreeMap::<String, String>::json_schema(generator)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_acts_as_a_sorted_map() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut labels, mut model) = (Labels::new(), BTreeMap::new());
        for step in 0..1000 {
            let mut entry = |n: usize| (random.u8(..20).to_string(), format!("{step}.{n}"));
            let (several, (key, value), (gone, _)) = ([0, 1, 2].map(&mut entry), entry(3), entry(4));
            labels.extend(several.clone());
            model.extend(several);
            labels.set_default(&key, &value);
            model.entry(key).or_insert(value);
            assert_eq!(labels.remove(&gone), model.remove(&gone));
            assert!(labels.iter().eq(&model));
        }
    }
}
