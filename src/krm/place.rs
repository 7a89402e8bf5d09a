//! Names the resource and the field that a finding is about.

use super::{Field, Origin};
use crate::json::Text;

/// The resource, or just the file, that a finding is about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{kind} {}", self.qualified_name())]
pub struct Subject {
    pub api_version: Text,
    pub kind: Text,
    pub name: Text,
    pub namespace: Option<Text>,
    pub file: Option<Text>,
    pub origin: Origin,
}

impl Subject {
    pub fn file(file: Option<&str>) -> Self {
        Self { file: file.map(Into::into), ..Self::default() }
    }

    /// Makes a subject that comes from no file.
    pub fn named(api_version: &str, kind: &str, name: &str) -> Self {
        Self { api_version: api_version.into(), kind: kind.into(), name: name.into(), ..Self::default() }
    }

    /// Returns `namespace/name`, or the name alone if there is no namespace.
    pub fn qualified_name(&self) -> String {
        self.namespace.as_ref().map_or_else(|| self.name.to_string(), |namespace| format!("{namespace}/{}", self.name))
    }

    /// Returns the place of the field at a dotted path. The empty path means the whole resource.
    pub fn at(&self, dotted: &str) -> Place {
        self.field(&Field::new(dotted))
    }

    pub fn field(&self, field: &Field) -> Place {
        Place { subject: self.clone(), field: field.clone() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub subject: Subject,
    pub field: Field,
}

impl Place {
    pub fn key(&self, key: &str) -> Self {
        self.subject.field(&self.field.key(key))
    }

    pub fn index(&self, index: usize) -> Self {
        self.subject.field(&self.field.index(index))
    }

    /// Appends the path of a deserialization error to this place's field.
    pub fn along(&self, path: &serde_path_to_error::Path) -> Self {
        self.subject.field(&self.field.along(path))
    }
}
