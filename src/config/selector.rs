//! Matches label selectors against objects whose labels the manifests may show only in part.

use std::fmt;

use anyhow::{Result, bail};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use serde_json::{Value, json};

use super::{Expression, names};
use crate::json::{Text, compact};
use crate::krm::Labels;

#[derive(Clone, Debug, Default)]
pub struct Selector(Vec<Requirement>);

#[derive(Clone, Debug)]
struct Requirement {
    key: String,
    /// `None` matches any value.
    values: Option<Vec<String>>,
    negated: bool,
}

impl super::LabelSelector {
    /// Returns the selector as Kubernetes spells it.
    pub fn to_value(&self) -> Value {
        let expression = |it: &Expression| {
            let operator = it.operator.map(|operator| operator.to_string());
            compact(json!({"key": it.key, "operator": operator, "values": it.values}))
        };
        let labels = Some(&self.match_labels).filter(|it| !it.is_empty());
        compact(
            json!({"matchLabels": labels, "matchExpressions": self.match_expressions.iter().map(expression).collect::<Value>()}),
        )
    }
}

impl Selector {
    pub fn read(selector: LabelSelector) -> Result<Self> {
        let exact = selector.match_labels.into_iter().flatten();
        let mut all: Vec<_> =
            exact.map(|(key, value)| Requirement { key, values: Some(vec![value]), negated: false }).collect();
        for expression in selector.match_expressions.into_iter().flatten() {
            let values = expression.values.filter(|values| !values.is_empty());
            let negated = match (expression.operator.as_str(), &values) {
                ("In", Some(_)) | ("Exists", None) => false,
                ("NotIn", Some(_)) | ("DoesNotExist", None) => true,
                _ => bail!("the operators are In and NotIn, with `values`, and Exists and DoesNotExist, without"),
            };
            all.push(Requirement { key: expression.key, values, negated });
        }
        for Requirement { key, values, .. } in &all {
            names::label_key(key)?;
            // A value with `$` is a variable, which is substituted before the API server sees it.
            values
                .iter()
                .flatten()
                .filter(|it| !it.contains('$'))
                .try_for_each(|value| names::label_value(value).map(drop))?;
        }
        Ok(Self(all))
    }

    /// Makes a selector for the objects that have all of `labels`.
    pub fn of(labels: &Labels) -> Self {
        let exact = |(key, value): (&Text, &Text)| Requirement {
            key: key.to_string(),
            values: Some(vec![value.to_string()]),
            negated: false,
        };
        Self(labels.iter().map(exact).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether an object with `labels` is selected. Returns `None` if the labels are not `complete` and the answer
    /// depends on a missing one.
    pub fn selects(&self, labels: &Labels, complete: bool) -> Option<bool> {
        let mut answer = Some(true);
        for Requirement { key, values, negated } in &self.0 {
            let value = labels.get(key);
            if value.is_none() && !complete {
                answer = None;
            } else if value.is_some_and(|value| values.as_ref().is_none_or(|any| any.iter().any(|it| it == value)))
                == *negated
            {
                return Some(false);
            }
        }
        answer
    }

    /// Returns the values that the selector lists for `key`, also those under `NotIn`.
    pub fn values(&self, key: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |one| one.key == key).flat_map(|one| one.values.iter().flatten()).map(String::as_str)
    }

    /// Returns the first label that must have one of some listed values, with those values.
    pub fn required_label(&self) -> Option<(&str, &[String])> {
        self.0.iter().filter(|one| !one.negated).find_map(|one| Some((&*one.key, one.values.as_deref()?)))
    }

    /// Returns the labels that every selected object must have.
    pub fn exact(&self) -> Labels {
        let single =
            |one: &Requirement| Some((one.key.clone(), one.values.as_deref().filter(|it| it.len() == 1)?[0].clone()));
        self.0.iter().filter(|one| !one.negated).filter_map(single).collect()
    }

    /// Whether the selector tests no label other than `key`.
    pub fn reads_only(&self, key: &str) -> bool {
        self.0.iter().all(|one| one.key == key)
    }
}

/// Writes the selector in the syntax of kubectl's `--selector`.
impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = self.0.iter().map(|Requirement { key, values, negated }| match (values.as_deref(), negated) {
            (None, false) => key.clone(),
            (None, true) => format!("!{key}"),
            (Some([value]), false) => format!("{key}={value}"),
            (Some(values), false) => format!("{key} in ({})", values.join(",")),
            (Some(values), true) => format!("{key} notin ({})", values.join(",")),
        });
        f.write_str(&each.collect::<Vec<_>>().join(","))
    }
}
