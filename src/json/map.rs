//! A mapping that keeps the order of its keys. Most mappings are so small that a linear search beats a hash table.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use super::{Json, Text};

/// A mapping with more entries than this gets a hash index.
const SMALL: usize = 32;

#[derive(Clone, Default)]
pub struct Map {
    pub(super) entries: Vec<(Text, Json)>,
    #[allow(clippy::box_collection, reason = "a small mapping then pays for one pointer")]
    positions: Option<Box<HashMap<Text, usize>>>,
}

impl Map {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with_capacity(capacity: usize) -> Self {
        Self { entries: Vec::with_capacity(capacity), positions: None }
    }

    /// Makes a mapping of `entries`, whose keys must all differ.
    pub fn of_distinct(entries: impl Iterator<Item = (Text, Json)>) -> Self {
        let mut map = Self { entries: entries.collect(), positions: None };
        map.rebuild_index();
        map
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    fn position(&self, key: &str) -> Option<usize> {
        match &self.positions {
            Some(positions) => positions.get(key).copied(),
            None => self.entries.iter().position(|(own, _)| own.as_str() == key),
        }
    }

    fn rebuild_index(&mut self) {
        let positions = || self.entries.iter().map(|(key, _)| key.clone()).zip(0..).collect();
        self.positions = (self.len() > SMALL).then(|| Box::new(positions()));
    }

    pub fn contains_key(&self, key: &str) -> bool {
        self.position(key).is_some()
    }

    pub fn get(&self, key: &str) -> Option<&Json> {
        self.position(key).map(|position| &self.entries[position].1)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Json> {
        self.position(key).map(|position| &mut self.entries[position].1)
    }

    /// The value of `key`, which is added as null if it is missing.
    pub fn get_or_null(&mut self, key: &str) -> &mut Json {
        let position = self.position(key).unwrap_or_else(|| {
            let (key, position) = (Text::from(key), self.len());
            self.entries.push((key.clone(), Json::Null));
            match &mut self.positions {
                Some(positions) => drop(positions.insert(key, position)),
                None => self.rebuild_index(),
            }
            position
        });
        &mut self.entries[position].1
    }

    /// Sets `key` and returns its earlier value. An existing key keeps its position.
    pub fn insert(&mut self, key: &str, value: Json) -> Option<Json> {
        let count = self.len();
        let earlier = std::mem::replace(self.get_or_null(key), value);
        (self.len() == count).then_some(earlier)
    }

    pub fn remove(&mut self, key: &str) -> Option<Json> {
        let (_, value) = self.entries.remove(self.position(key)?);
        self.rebuild_index();
        Some(value)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&str, &Json) -> bool) {
        self.entries.retain(|(key, value)| keep(key, value));
        self.rebuild_index();
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Text, &Json)> {
        self.entries.iter().map(|(key, value)| (key, value))
    }

    pub fn keys(&self) -> impl Iterator<Item = &Text> {
        self.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl Iterator<Item = &Json> {
        self.entries.iter().map(|(_, value)| value)
    }
}

impl<K: AsRef<str>, V: Borrow<Json>> Extend<(K, V)> for Map {
    fn extend<T: IntoIterator<Item = (K, V)>>(&mut self, entries: T) {
        for (key, value) in entries {
            self.insert(key.as_ref(), value.borrow().clone());
        }
    }
}

impl<K: AsRef<str>> FromIterator<(K, Json)> for Map {
    fn from_iter<T: IntoIterator<Item = (K, Json)>>(entries: T) -> Self {
        let entries = entries.into_iter();
        let mut map = Self::with_capacity(entries.size_hint().0);
        map.extend(entries);
        map
    }
}

/// Equality ignores the order of the keys.
impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().all(|(key, value)| other.get(key) == Some(value))
    }
}

impl Eq for Map {}

impl Hash for Map {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let mut sorted: Vec<_> = self.iter().collect();
        sorted.sort_unstable_by_key(|(key, _)| *key);
        sorted.hash(state);
    }
}

#[cfg(test)]
mod tests {
    use indexmap::IndexMap;

    use super::*;

    #[test]
    fn it_acts_as_an_ordered_hash_map_on_both_sides_of_its_index() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut map, mut model) = (Map::new(), IndexMap::new());
        for step in 0..5000 {
            let (key, value) = (random.usize(..2 * SMALL).to_string(), Json::from(step.to_string()));
            assert_eq!(map.get(&key), model.get(&key));
            if random.bool() {
                assert_eq!(map.insert(&key, value.clone()), model.insert(key, value));
            } else {
                assert_eq!(map.remove(&key), model.shift_remove(&key));
            }
            assert!(map.iter().map(|(key, value)| (key.to_string(), value.clone())).eq(model.clone()));
        }
    }
}
