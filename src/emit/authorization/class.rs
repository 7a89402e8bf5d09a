//! The requests to one port, cut into portions such that the same grants cover all of a portion.
//!
//! A DENY cannot say "unless one of these grants covers the request", so it takes a rule for each portion.

use itertools::{Itertools, chain};
use serde_json::{Value, json};

use crate::model::{Grant, Operation, is_within};

pub struct RequestClass<'g> {
    /// As the operations of a rule, of which one must hold. They may cover a portion that has fewer grants as well.
    pub operations: Vec<Value>,
    pub grants: Vec<&'g Grant>,
}

impl<'g> RequestClass<'g> {
    /// `grants` are those for one port, and `base` is the path at which its dashboard is seen, without a final slash.
    ///
    /// A path has all the grants of the paths above it. So a request that is spelled in a way which no operation
    /// expects falls into a portion with fewer grants, and never with more.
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

/// `operation` within `scope`. It keeps its own `paths`, which lie within the scope's, and leaves out what either does.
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
