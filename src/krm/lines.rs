//! The line on which each field of an item stands.

use super::{Field, Step};
use crate::yaml;
use crate::yaml::tree::{self, Node};

pub(super) struct Lines {
    root: Node,
    /// The offset of each line end.
    ends: Vec<usize>,
}

impl Lines {
    /// `dashed` says that `text` is an element of a block sequence.
    pub fn of(text: &str, dashed: bool) -> Option<Self> {
        let mut root = yaml::parse(text).ok()?;
        if dashed && let tree::Shape::Collection(list) = &mut root.shape {
            root = list.children.pop()?.node;
        }
        Some(Self { root, ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect() })
    }

    /// The number of lines before `field`, or before the last step towards it that is spelled out.
    pub fn before(&self, field: &Field) -> usize {
        let mut node = &self.root;
        let mut at = node.collection().and_then(|all| all.children.first()).map_or(0, |first| first.start);
        for step in &field.0 {
            let child = match step {
                Step::Key(key) => node.entry(key),
                Step::Index(index) => node.collection().and_then(|list| list.children.get(*index)),
            };
            let Some(child) = child else { break };
            (node, at) = (&child.node, child.start);
        }
        self.ends.partition_point(|&end| end < at)
    }
}
