//! Kubernetes label selectors.

use schemars::JsonSchema;
use serde::Deserialize;

use super::macros::{choice, section};
use crate::krm::{Labels, Place, selects};
use crate::report::{Code, Report};

choice!(Operator { In = "In", NotIn = "NotIn", Exists = "Exists", DoesNotExist = "DoesNotExist" });

section! {
    Selector {
        match_labels: Labels,
        match_expressions: Vec<Expression>,
    }
}

section! {
    Expression {
        key: String,
        operator: Option<Operator>,
        values: Vec<String>,
    }
}

impl Selector {
    pub fn matches(&self, labels: &Labels) -> bool {
        selects(&self.match_labels, labels)
            && self.match_expressions.iter().all(|expression| {
                let value = labels.get(&expression.key);
                let listed = value.is_some_and(|value| expression.values.iter().any(|it| it == value));
                match expression.operator.unwrap_or_default() {
                    Operator::In => listed,
                    Operator::NotIn => !listed,
                    Operator::Exists => value.is_some(),
                    Operator::DoesNotExist => value.is_none(),
                }
            })
    }

    /// A selector that silently matches nothing would ship workloads with no policy.
    pub(super) fn validate(&self, place: &Place, report: &mut Report) {
        for (index, expression) in self.match_expressions.iter().enumerate() {
            let takes_values = expression.operator.map(|operator| matches!(operator, Operator::In | Operator::NotIn));
            if expression.key.is_empty() || takes_values != Some(!expression.values.is_empty()) {
                report.add(
                    Code::InvalidConfig,
                    &place.key("matchExpressions").index(index),
                    "give a `key` and an `operator`, with `values` for In and NotIn only",
                );
            }
        }
    }
}
