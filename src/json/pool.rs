//! Stores equal values once, because ten thousand Ray clusters differ in little but their names.
//!
//! The pool remembers recent values only, so it stays small. Pooling saves memory and never changes a value.

use std::borrow::{Borrow, Cow};
use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use arcstr::ArcStr;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Deserializer, Serialize};

use super::Json;

/// A pool is cleared when it holds this many texts or collections.
const CAPACITY: usize = 14_000;

thread_local! {
    static TEXTS: RefCell<FxHashSet<Text>> = RefCell::default();
    static COLLECTIONS: RefCell<FxHashSet<ByParts>> = RefCell::default();
}

/// Frees the values that this thread has pooled.
pub fn empty_pool() {
    TEXTS.take();
    COLLECTIONS.take();
}

fn remember<T: Hash + Eq + Clone>(pool: &mut FxHashSet<T>, new: T) -> T {
    if pool.len() >= CAPACITY {
        pool.clear();
    }
    pool.insert(new.clone());
    new
}

/// A string of one pointer's size, which is cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display, Serialize)]
pub struct Text(ArcStr);

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        TEXTS.with_borrow_mut(|pool| pool.get(text).cloned().unwrap_or_else(|| remember(pool, Self(text.into()))))
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl Text {
    pub fn as_str(&self) -> &str {
        self
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        self
    }
}

impl Borrow<str> for Text {
    fn borrow(&self) -> &str {
        self
    }
}

/// Accepts a number or a boolean too, because users often leave the quotes off.
impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected text in quotes")]
        enum Scalar<'s> {
            Text(#[serde(borrow)] Cow<'s, str>),
            Number(serde_json::Number),
            Bool(bool),
        }
        Ok(match Scalar::deserialize(deserializer)? {
            Scalar::Text(text) => (*text).into(),
            Scalar::Number(number) => number.to_string().into(),
            Scalar::Bool(truth) => truth.to_string().into(),
        })
    }
}

impl Json {
    /// Returns the same value, with each new or changed collection replaced by the pool's equal one, if there is one.
    #[must_use]
    pub fn shared(mut self) -> Self {
        let share = |child: &mut Self| *child = std::mem::take(child).shared();
        // A collection that has another owner is pooled already.
        let is_new = match &mut self {
            Self::Array(list) => Rc::get_mut(list).map(|list| {
                list.iter_mut().for_each(share);
                list.shrink_to_fit();
            }),
            Self::Object(map) => Rc::get_mut(map).map(|map| {
                map.entries.iter_mut().for_each(|(_, child)| share(child));
                if map.entries.capacity() > map.len() {
                    // The allocator would not shrink the vector in place.
                    map.entries = map.entries.drain(..).collect();
                }
            }),
            _ => None,
        };
        if is_new.is_none() {
            return self;
        }
        let new = ByParts(self);
        COLLECTIONS.with_borrow_mut(|pool| pool.get(&new).cloned().unwrap_or_else(|| remember(pool, new))).0
    }
}

/// A pool key that compares the keys and children of a collection in order, and by address where they have one.
#[derive(Clone)]
struct ByParts(Json);

#[derive(PartialEq, Hash)]
enum Part {
    Null,
    Bool(bool),
    Integer(i128),
    Float(u64),
    Address(*const ()),
}

impl Part {
    fn of(value: &Json) -> Self {
        match value {
            Json::Null => Self::Null,
            Json::Bool(truth) => Self::Bool(*truth),
            Json::Number(number) => {
                number.as_i128().map_or_else(|| Self::Float(number.as_f64().map_or(0, f64::to_bits)), Self::Integer)
            }
            Json::String(text) => Self::of_text(text),
            Json::Array(list) => Self::at(list),
            Json::Object(map) => Self::at(map),
        }
    }

    fn of_text(text: &Text) -> Self {
        Self::Address(text.as_ptr().cast())
    }

    fn at<T>(shared: &Rc<T>) -> Self {
        Self::Address(Rc::as_ptr(shared).cast())
    }

    fn of_entry((key, value): &(Text, Json)) -> [Self; 2] {
        [Self::of_text(key), Self::of(value)]
    }
}

impl PartialEq for ByParts {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Json::Array(own), Json::Array(other)) => own.iter().map(Part::of).eq(other.iter().map(Part::of)),
            (Json::Object(own), Json::Object(other)) => {
                own.entries.iter().map(Part::of_entry).eq(other.entries.iter().map(Part::of_entry))
            }
            _ => false,
        }
    }
}

impl Eq for ByParts {}

impl Hash for ByParts {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            Json::Object(map) => map.entries.iter().for_each(|entry| Part::of_entry(entry).hash(state)),
            list => list.children().for_each(|element| Part::of(element).hash(state)),
        }
    }
}
