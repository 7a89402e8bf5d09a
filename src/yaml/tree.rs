//! Describes the structure of a document as byte ranges of its text.

use crate::json::Json;

pub struct Document {
    /// The offset of the document's `---`, if it has one.
    pub marker: Option<usize>,
    pub root: Node,
}

pub struct Node {
    pub end: usize,
    /// The parser's number for this node's anchor, or zero if the node has none.
    pub anchor: usize,
    pub shape: Shape,
}

pub enum Shape {
    /// `plain` scalars are unquoted, so their spelling decides their type.
    Scalar {
        text: String,
        plain: bool,
    },
    Alias(usize),
    Collection(Collection),
    /// A CRD's `spec`, which was checked to be YAML and was not kept. It has no anchor, alias or tag.
    Skimmed,
    /// An element of a List, of which only the value is kept, because its tree takes many times the memory. It has no
    /// anchor, alias or ambiguous key, and [`super::parse::unfold`] builds its tree again.
    Folded(Json),
}

pub struct Collection {
    pub mapping: bool,
    /// The offset just after `{` or `[`, or `None` in block style.
    pub flow: Option<usize>,
    pub children: Vec<Child>,
}

/// An element of a sequence or an entry of a mapping.
pub struct Child {
    /// The offset of the child's key or dash.
    pub start: usize,
    /// The offset just after the child's colon or dash.
    pub slot: usize,
    pub key: Option<Key>,
    pub node: Node,
}

pub struct Key {
    pub name: String,
    /// Whether this is the merge key, `<<`.
    pub merge: bool,
    pub anchor: usize,
}

impl Node {
    pub fn collection(&self) -> Option<&Collection> {
        match &self.shape {
            Shape::Collection(collection) => Some(collection),
            _ => None,
        }
    }

    /// Returns the last entry with the key `name` in this mapping's own text. Merge keys are not followed.
    pub fn entry(&self, name: &str) -> Option<&Child> {
        self.collection()?.children.iter().rfind(|child| child.key.as_ref().is_some_and(|key| key.name == name))
    }

    pub fn is_skimmed(&self) -> bool {
        matches!(self.shape, Shape::Skimmed)
    }

    pub fn holds_skimmed(&self) -> bool {
        let mut found = false;
        self.walk(&mut |node| found |= node.is_skimmed());
        found
    }

    /// Calls `visit` on this node and on every node below it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        for child in self.collection().into_iter().flat_map(|collection| &collection.children) {
            child.node.walk(visit);
        }
    }
}
