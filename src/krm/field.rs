//! The path to a field of a resource.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Key(String),
    Index(usize),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Field(pub Vec<Step>);

impl Field {
    /// The field at a dotted path from the root.
    pub fn new(dotted: &str) -> Self {
        Self::default().join(dotted)
    }

    pub fn join(&self, dotted: &str) -> Self {
        self.with(dotted.split('.').filter(|key| !key.is_empty()).map(|key| Step::Key(key.into())))
    }

    /// One key, which may hold dots.
    pub fn key(&self, key: &str) -> Self {
        self.with([Step::Key(key.into())])
    }

    pub fn index(&self, index: usize) -> Self {
        self.with([Step::Index(index)])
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
