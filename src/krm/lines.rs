//! Finds the line on which a field of an item stands.

use super::{Field, Step};
use crate::yaml;
use crate::yaml::tree::{self, Node};

pub(super) struct Lines {
    root: Node,
    /// The offset of each line end.
    ends: Vec<usize>,
}

impl Lines {
    /// Parses `text` so that its fields can be found. `dashed` says that it is an element of a block sequence.
    pub fn of(text: &str, dashed: bool) -> Option<Self> {
        let mut root = yaml::parse(text).ok()?;
        if dashed && let tree::Shape::Collection(list) = &mut root.shape {
            root = list.children.pop()?.node;
        }
        Some(Self { root, ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect() })
    }

    /// Counts the lines before `field`. If the text lacks the field, the nearest parent that it has is used.
    pub fn before(&self, text: &str, field: &Field) -> usize {
        let first = self.root.collection().and_then(|all| all.children.first()).map_or(0, |first| first.start);
        let at = field_offset(text, &self.root, &field.0).unwrap_or(first);
        self.ends.partition_point(|&end| end < at)
    }
}

fn field_offset(text: &str, node: &Node, steps: &[Step]) -> Option<usize> {
    let ((step, rest), parent) = steps.split_first().zip(node.collection())?;
    let child = match step {
        Step::Key(key) => node.entry(key),
        Step::Index(index) => parent.children.get(*index),
    }?;
    field_offset(text, &yaml::unfold(text, parent, child).as_ref().unwrap_or(child).node, rest).or(Some(child.start))
}
