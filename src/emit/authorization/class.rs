//! Divides the requests to one port into classes, such that the same grants cover every request of a class.
//!
//! A DENY cannot say "unless one of these grants covers the request", so it takes a rule for each class.

use itertools::{Itertools, chain};
use serde_json::{Value, json};

use crate::model::{Grant, Operation, is_within};

pub struct RequestClass<'g> {
    /// A request of the class matches one of these operations. They may also match a class that has fewer grants.
    pub operations: Vec<Value>,
    pub grants: Vec<&'g Grant>,
}

impl<'g> RequestClass<'g> {
    /// Returns the classes for the `grants` of one port. `base` is the dashboard's path, without a final slash.
    ///
    /// A path has all the grants of the paths above it. So a request that is spelled in a way which no operation
    /// expects falls into a class with fewer grants, and never with more.
    pub fn all(grants: &[&'g Grant], base: &str) -> Vec<Self> {
        let class = |operations, covers: &dyn Fn(&Grant) -> bool| Self {
            operations,
            grants: grants.iter().copied().filter(|it| it.is_whole() || covers(it)).collect(),
        };
        if grants.iter().any(|it| it.only_reads()) {
            let Operation { methods, paths } = Operation::reading(base);
            let beyond = vec![json!({"notMethods": methods}), json!({"notPaths": paths})];
            return vec![class(vec![json!({})], &|_| true), class(beyond, &|_| false)];
        }
        let prefixes = grants.iter().filter_map(|it| it.path.as_deref()).sorted().dedup().collect_vec();
        let below = |own: Option<&str>| {
            let deeper = prefixes.iter().filter(|&&it| own.is_none_or(|own| it != own && is_within(it, own)));
            let deeper = deeper.flat_map(|it| Operation::below(it).paths).collect_vec();
            let operation = json!({"paths": own.map(|it| Operation::below(it).paths), "notPaths": deeper});
            class(vec![operation], &|it| own.zip(it.path.as_deref()).is_some_and(|(own, its)| is_within(own, its)))
        };
        chain([None], prefixes.iter().copied().map(Some)).map(below).collect()
    }

    pub fn users(&self) -> Vec<&'g str> {
        self.grants.iter().filter_map(|it| it.caller.user()).unique().collect()
    }

    pub fn groups(&self) -> Vec<&'g str> {
        self.grants.iter().filter_map(|it| it.caller.group()).unique().collect()
    }
}

/// Narrows `scope` to `operation`. The operation's `paths` must lie within the scope's, and the `notPaths` are joined.
pub fn within(scope: &Value, operation: &Value) -> Value {
    let mut both = scope.clone();
    for (key, value) in operation.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
        match (both[key].as_array_mut(), value.as_array()) {
            (Some(left_out), Some(further)) if key == "notPaths" => left_out.extend(further.iter().cloned()),
            _ => both[key] = value.clone(),
        }
    }
    crate::json::compact(both)
}
