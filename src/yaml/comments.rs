//! Finds the comments of a document. The parser reports none, so this module searches between the parser's tokens.

use std::ops::Range;

use super::tree::{Node, Shape};
use super::unfold;

/// Returns the range of each comment, from its `#` to the end of its line, in the order of the text.
pub fn find(text: &str, root: &Node) -> Vec<Range<usize>> {
    let mut finder = Finder { text, found: Vec::new(), at: 0 };
    if text.contains('#') {
        finder.search_node(root);
        finder.search_gap(text.len());
    }
    finder.found
}

struct Finder<'a> {
    text: &'a str,
    found: Vec<Range<usize>>,
    /// The text before this offset has been searched.
    at: usize,
}

impl Finder<'_> {
    fn search_node(&mut self, node: &Node) {
        if let Shape::Collection(collection) = &node.shape {
            for child in &collection.children {
                self.search_gap(child.start);
                self.at = self.at.max(child.slot);
                let has_hash = || self.text.get(child.start..child.node.end).is_some_and(|text| text.contains('#'));
                let unfolded = (matches!(child.node.shape, Shape::Folded(_)) && has_hash())
                    .then(|| unfold(self.text, collection, child));
                self.search_node(&unfolded.flatten().as_ref().unwrap_or(child).node);
            }
            self.search_gap(node.end);
        } else {
            self.search_before_scalar(node.end);
            self.at = self.at.max(node.end);
        }
    }

    /// Searches up to `end`. No scalar lies before `end`, so every `#` after white space starts a comment.
    fn search_gap(&mut self, end: usize) {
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

    /// Finds the comments around a scalar's anchor and tag, and after the `|` or `>` of a block scalar.
    fn search_before_scalar(&mut self, end: usize) {
        while let Some(rest) = self.text.get(self.at..end).map(str::trim_ascii_start) {
            let past = |ends: fn(char) -> bool| end - rest.len() + rest.find(ends).unwrap_or(rest.len());
            match rest.chars().next() {
                Some('#') => self.search_gap(past(|c| c == '\n')),
                Some('&' | '!') => self.at = past(char::is_whitespace),
                Some('|' | '>') => return self.search_gap(past(|c| c == '\n')),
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
