//! Remembers the recent results of a function, because the workloads of a large input mostly have the same settings.

use std::cell::RefCell;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// A cache is emptied when it holds this many results.
const CAPACITY: usize = 256;

pub struct Cache<K, V>(RefCell<FxHashMap<K, V>>);

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub fn new() -> Self {
        Self(RefCell::default())
    }

    /// Returns the result for `key`. `compute` must depend on nothing but the key.
    pub fn get(&self, key: K, compute: impl FnOnce(&K) -> V) -> V {
        let known = self.0.borrow().get(&key).cloned();
        known.unwrap_or_else(|| {
            let (value, mut results) = (compute(&key), self.0.borrow_mut());
            if results.len() >= CAPACITY {
                results.clear();
            }
            results.insert(key, value.clone());
            value
        })
    }
}

/// Calls [`Cache::get`] on a cache that belongs to this call site and this thread.
macro_rules! cached {
    ($key_type:ty => $value_type:ty, $key:expr, $compute:expr) => {{
        thread_local!(static CACHE: $crate::cache::Cache<$key_type, $value_type> = $crate::cache::Cache::new());
        CACHE.with(|cache| cache.get($key, $compute))
    }};
}
pub(crate) use cached;
