//! An index that finds the objects which select a pod, without a scan of all objects.

use std::collections::HashMap;
use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::json::Text;
use crate::krm::{Labels, selects};

pub struct Index<T> {
    pub all: Vec<T>,
    /// Each object's namespace and selector. The namespace is `None` if the object may be applied to any.
    scopes: Vec<(Option<Text>, Labels)>,
    /// Positions in `all`, keyed by the hash of the namespace and the selector's rarest label.
    buckets: HashMap<u64, Vec<usize>>,
}

impl<T> Index<T> {
    pub fn new(all: Vec<T>, scope: impl Fn(&T) -> (Option<&str>, &Labels)) -> Self {
        let counts = all.iter().flat_map(|object| scope(object).1).counts();
        let keys = all.iter().map(&scope).map(|(namespace, selector)| {
            FxBuildHasher.hash_one((namespace, selector.iter().min_by_key(|label| counts.get(label))))
        });
        let buckets = keys.zip(0..).into_group_map();
        let scopes =
            all.iter().map(&scope).map(|(there, selector)| (there.map(Into::into), selector.clone())).collect();
        Self { all, scopes, buckets }
    }

    /// Returns the objects in `namespaces` that select a pod with `labels`, in the order of `all`.
    pub fn selecting(&self, namespaces: &[Option<&str>], labels: &Labels) -> Vec<&T> {
        let keys = labels.iter().map(Some).chain([None]).cartesian_product(namespaces);
        let found = keys.filter_map(|(label, there)| self.buckets.get(&FxBuildHasher.hash_one((there, label))));
        let fits =
            |(there, selector): &(Option<Text>, _)| namespaces.contains(&there.as_deref()) && selects(selector, labels);
        found
            .flatten()
            .filter(|&&at| fits(&self.scopes[at]))
            .sorted_unstable()
            .dedup()
            .map(|&at| &self.all[at])
            .collect()
    }
}
