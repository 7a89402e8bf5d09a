//! Defines the path to a field of a resource.

use std::fmt;

use crate::json::{Json, Text};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Key(Text),
    Index(usize),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Field(pub Vec<Step>);

impl Step {
    pub fn of_mut<'v>(&self, value: &'v mut Json) -> Option<&'v mut Json> {
        match self {
            Self::Key(key) => value.get_mut(key),
            Self::Index(index) => value.as_array_mut()?.get_mut(*index),
        }
    }
}

impl Field {
    /// The field at a dotted path from the root.
    pub fn new(dotted: &str) -> Self {
        Self::default().join(dotted)
    }

    pub fn join(&self, dotted: &str) -> Self {
        self.with(dotted.split('.').filter(|key| !key.is_empty()).map(|key| Step::Key(key.into())))
    }

    /// Appends one key, which may contain dots.
    pub fn key(&self, key: &str) -> Self {
        self.with([Step::Key(key.into())])
    }

    pub fn index(&self, index: usize) -> Self {
        self.with([Step::Index(index)])
    }

    /// Appends the path of a deserialization error.
    pub fn along(&self, path: &serde_path_to_error::Path) -> Self {
        use serde_path_to_error::Segment;
        self.with(path.iter().filter_map(|segment| match segment {
            Segment::Seq { index } => Some(Step::Index(*index)),
            Segment::Map { key } => Some(Step::Key(key.as_str().into())),
            _ => None,
        }))
    }

    /// Returns this field's value in `object`, or null if the field is missing.
    pub fn of<'v>(&self, object: &'v Json) -> &'v Json {
        self.0.iter().fold(object, |value, step| match step {
            Step::Key(key) => &value[key.as_str()],
            Step::Index(index) => &value[*index],
        })
    }

    pub fn of_mut<'v>(&self, object: &'v mut Json) -> Option<&'v mut Json> {
        self.0.iter().try_fold(object, |value, step| step.of_mut(value))
    }

    fn with(&self, steps: impl IntoIterator<Item = Step>) -> Self {
        Self(self.0.iter().cloned().chain(steps).collect())
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, step)| match step {
            Step::Index(index) => write!(f, "[{index}]"),
            Step::Key(key) if key.contains('.') => write!(f, "[{key}]"),
            Step::Key(key) if position == 0 => f.write_str(key),
            Step::Key(key) => write!(f, ".{key}"),
        })
    }
}
