//! Objects that select pods, found by a pod's labels without a look at all the others.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use crate::krm::{Labels, selects};

pub trait Selects {
    /// Nothing if it may be applied to any.
    fn namespace(&self) -> Option<&str>;
    fn selector(&self) -> &Labels;
}

pub struct Index<T> {
    pub all: Vec<T>,
    /// By the hash of a namespace and of one label of the selector.
    buckets: HashMap<u64, Vec<usize>>,
    hasher: RandomState,
}

impl<T: Selects> Index<T> {
    pub fn new(all: Vec<T>) -> Self {
        let mut counts: HashMap<_, usize> = HashMap::new();
        for label in all.iter().flat_map(Selects::selector) {
            *counts.entry(label).or_default() += 1;
        }
        let (mut buckets, hasher) = (HashMap::<_, Vec<_>>::new(), RandomState::new());
        for (position, object) in all.iter().enumerate() {
            let rarest = object.selector().iter().min_by_key(|label| counts.get(label));
            buckets.entry(hasher.hash_one((object.namespace(), rarest))).or_default().push(position);
        }
        Self { all, buckets, hasher }
    }

    /// Those in one of `namespaces` that select a pod with `labels`, in their order.
    pub fn selecting(&self, namespaces: &[Option<&str>], labels: &Labels) -> Vec<&T> {
        let labelled = || labels.iter().map(Some).chain([None]);
        let keys =
            namespaces.iter().flat_map(|&there| labelled().map(move |label| self.hasher.hash_one((there, label))));
        let mut found: Vec<_> = keys.filter_map(|key| self.buckets.get(&key)).flatten().copied().collect();
        found.sort_unstable();
        found.dedup();
        let found = found.into_iter().map(|position| &self.all[position]);
        found.filter(|object| namespaces.contains(&object.namespace()) && selects(object.selector(), labels)).collect()
    }
}
