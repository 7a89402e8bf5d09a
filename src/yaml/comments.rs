//! Where the comments of a document are. The parser reports none, so they are sought between its tokens.

use std::ops::Range;

use super::tree::{Node, Shape};
use super::unfold;

/// Each comment from its `#` to the end of its line, in the order of the text.
pub fn find(text: &str, root: &Node) -> Vec<Range<usize>> {
    let mut finder = Finder { text, found: Vec::new(), at: 0 };
    if text.contains('#') {
        finder.node(root);
        finder.gap(text.len());
    }
    finder.found
}

struct Finder<'a> {
    text: &'a str,
    found: Vec<Range<usize>>,
    /// All before this offset has been looked at.
    at: usize,
}

impl Finder<'_> {
    fn node(&mut self, node: &Node) {
        if let Shape::Collection(collection) = &node.shape {
            for child in &collection.children {
                self.gap(child.start);
                self.at = self.at.max(child.slot);
                let has_hash = || self.text.get(child.start..child.node.end).is_some_and(|text| text.contains('#'));
                let unfolded = (matches!(child.node.shape, Shape::Folded(_)) && has_hash())
                    .then(|| unfold(self.text, collection, child));
                self.node(&unfolded.flatten().as_ref().unwrap_or(child).node);
            }
            self.gap(node.end);
        } else {
            self.before_scalar(node.end);
            self.at = self.at.max(node.end);
        }
    }

    /// Up to `end` there is no scalar, so every `#` after white space starts a comment.
    fn gap(&mut self, end: usize) {
        while let Some(hash) = self.text.get(self.at..end).and_then(|gap| gap.find('#')) {
            let start = self.at + hash;
            self.at = start + 1;
            if start == 0 || self.text[..start].ends_with(char::is_whitespace) {
                self.at = self.text[start..].find(['\r', '\n']).map_or(self.text.len(), |length| start + length);
                self.found.push(start..self.at);
            }
        }
        self.at = self.at.max(end);
    }

    /// Comments may stand among its anchor and tag, and after the `|` or `>` of a block scalar.
    fn before_scalar(&mut self, end: usize) {
        while let Some(rest) = self.text.get(self.at..end).map(str::trim_ascii_start) {
            let past = |ends: fn(char) -> bool| end - rest.len() + rest.find(ends).unwrap_or(rest.len());
            match rest.chars().next() {
                Some('#') => self.gap(past(|c| c == '\n')),
                Some('&' | '!') => self.at = past(char::is_whitespace),
                Some('|' | '>') => return self.gap(past(|c| c == '\n')),
                _ => return,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::yaml::parse;

    #[test]
    fn a_hash_inside_a_scalar_is_no_comment() {
        let text = "# 1\n'a #': # 2\n  &x # 3\n  \"b # c\" # 4\r\nd: | # 5\n  # e\nf: [ # 6\n  g#h, { # 7\n  } ] # 8";
        let found: Vec<_> = find(text, &parse(text).unwrap()).into_iter().map(|range| &text[range]).collect();
        assert_eq!(found, ["# 1", "# 2", "# 3", "# 4", "# 5", "# 6", "# 7", "# 8"]);
    }
}
