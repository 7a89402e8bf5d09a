//! Edits a document so that it reads as a new value, and changes as little of its text as possible.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use anyhow::{Context, Result, ensure};

use super::tree::{Child, Collection, Node, Shape};
use super::{Reader, column, comments, line_end, line_start, parse, unfold, write};
use crate::json::{Json, Map, Text};

/// Returns `text` edited to read as `wanted`. New keys go at the end of their mapping. An alias stays an alias while it
/// gives the wanted value, and is written out otherwise. Comments are kept even where their value is removed. The
/// result is read back before it is returned.
pub fn rewrite(text: &str, wanted: &Json) -> Result<String> {
    let root = parse(text)?;
    let mut before = Reader::default();
    let current = before.read(&root)?;
    if current == *wanted {
        return Ok(text.to_owned());
    }
    let mut editor =
        Editor { text, comments: comments::find(text, &root), before, after: Reader::default(), splices: Vec::new() };
    ensure!(editor.descend(&root, &current, wanted), "the document would change its type");
    let out = editor.finish().context("two edits overlap")?;
    drop((root, current));
    ensure!(Reader::default().read(&parse(&out)?)? == *wanted, "the edited text would read differently");
    Ok(out)
}

/// The deepest indentation of a comment that is moved to its own line, so that a long line cannot multiply the output.
const MAX_MARGIN: usize = 80;

struct Editor<'a> {
    text: &'a str,
    comments: Vec<Range<usize>>,
    /// Holds the value of each anchor before the edit.
    before: Reader,
    /// Holds the value that each anchor passed so far will have after the edit.
    after: Reader,
    splices: Vec<(Range<usize>, String)>,
}

/// A child to add: its key, in a mapping, and its value.
type Addition<'v> = (Option<&'v str>, &'v Json);

impl Editor<'_> {
    fn finish(mut self) -> Option<String> {
        // The sort is stable, so at one offset an inner collection's additions come before its parent's.
        self.splices.sort_by_key(|(range, _)| (range.start, range.end));
        let newline = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let (mut out, mut done) = (String::new(), 0);
        for (range, new) in &self.splices {
            out += self.text.get(done..range.start)?;
            out += &new.replace('\n', newline);
            done = range.end;
        }
        Some(out + &self.text[done..])
    }

    fn insert(&mut self, at: usize, new: String) {
        self.splices.push((at..at, new));
    }

    /// Adds `lines`, whose key or dash is in column `indent`, below the line of `end`. Deeper comments and lines of
    /// spaces stay above, because they belong to the old entry and would become part of a new block scalar.
    fn insert_below(&mut self, end: usize, indent: usize, lines: String) {
        let mut at = line_end(self.text, end);
        let mut next = at;
        for line in self.text[at..].split_inclusive('\n') {
            let rest = line.trim_start_matches([' ', '\t']);
            if !rest.starts_with(['#', '\r', '\n']) || !line.ends_with('\n') {
                break;
            }
            next += line.len();
            if line.len() - rest.len() > indent {
                at = next;
            }
        }
        self.insert(at, lines);
    }

    /// Replaces `range` with `new`, followed by the comments that were in `range`.
    fn splice_keeping_comments(&mut self, range: Range<usize>, mut new: String, in_flow: bool) {
        let first = self.comments.partition_point(|comment| comment.start < range.start);
        let inside = self.comments[first..].iter().take_while(|comment| comment.start < range.end);
        let kept: Vec<_> = inside.map(|comment| &self.text[comment.clone()]).collect();
        if !kept.is_empty() {
            let old = &self.text[range.clone()];
            let whole_lines = !in_flow && column(self.text, range.start) == 0;
            let indent = if whole_lines { old.len() - old.trim_start().len() } else { column(self.text, range.start) };
            let margin = " ".repeat(indent.min(MAX_MARGIN) + usize::from(in_flow));
            let kept = kept.join(&format!("\n{margin}"));
            new.extend(match (whole_lines, in_flow) {
                (true, _) => ["", &margin, &kept, "\n"],
                (_, true) => [" ", &kept, "\n", &margin],
                _ => [" ", &kept, "", ""],
            });
        }
        self.splices.push((range, new));
    }

    /// Edits inside `node`. Returns false if the whole node must be replaced instead.
    fn descend(&mut self, node: &Node, current: &Json, wanted: &Json) -> bool {
        match (&node.shape, current, wanted) {
            (Shape::Collection(map), Json::Object(current), Json::Object(wanted))
                if current.is_empty() == wanted.is_empty() =>
            {
                self.edit_mapping(node, map, current, wanted);
            }
            (Shape::Collection(list), Json::Array(current), Json::Array(wanted))
                if current.is_empty() == wanted.is_empty() =>
            {
                self.edit_sequence(node, list, current, wanted);
            }
            (Shape::Alias(_), ..) if self.after.read(node).is_ok_and(|value| value == *wanted) => {}
            (Shape::Scalar { .. } | Shape::Folded(_), ..) if current == wanted => {}
            _ => return false,
        }
        self.after.bind(node.anchor, wanted);
        true
    }

    fn edit_child(&mut self, parent: &Collection, child: &Child, current: &Json, wanted: &Json) {
        let unfolded = (matches!(child.node.shape, Shape::Folded(_)) && current != wanted)
            .then(|| unfold(self.text, parent, child))
            .flatten();
        let child = unfolded.as_ref().unwrap_or(child);
        if !self.descend(&child.node, current, wanted) {
            self.replace(parent, child, wanted);
        }
    }

    fn edit_mapping(&mut self, node: &Node, map: &Collection, current: &Map, wanted: &Map) {
        let mut inherited = Map::new();
        // If a key is repeated, the last one counts.
        let own: HashMap<_, _> =
            map.children.iter().filter_map(|child| Some((&*child.key.as_ref()?.name, child.start))).collect();
        let mut kept = Vec::new();
        for child in &map.children {
            let Some(key) = &child.key else { continue };
            if key.merge {
                // A merge key (`<<`) cannot leave a key out, so one that brings in too much becomes plain entries. So
                // does one that would newly clash with a key above it, because kubectl lets the merge win.
                let earlier = self.before.merged(&child.node).unwrap_or_default();
                let harmless = |(key, value): (&Text, &Json)| {
                    let above = own.get(&**key).is_some_and(|&start| start < child.start);
                    let clashed = earlier.get(key).is_some_and(|was| current.get(key) != Some(was));
                    wanted.get(key).is_some_and(|wanted| !above || clashed || wanted == value)
                };
                let merged = self.after.merged(&child.node).ok().filter(|merged| merged.iter().all(harmless));
                kept.push(merged.is_some());
                inherited.extend(merged.iter().flat_map(Map::iter));
            } else if let (Some(current), Some(wanted)) = (current.get(&key.name), wanted.get(&key.name)) {
                kept.push(true);
                self.after.bind(key.anchor, &key.name.as_str().into());
                if own.get(&*key.name) == Some(&child.start) {
                    self.edit_child(map, child, current, wanted);
                }
            } else {
                kept.push(false);
            }
        }
        let added =
            wanted.iter().filter(|&(key, value)| !own.contains_key(&**key) && inherited.get(key) != Some(value));
        self.resize(node, map, &kept, &added.map(|(key, value)| (Some(key.as_str()), value)).collect::<Vec<_>>());
    }

    fn edit_sequence(&mut self, node: &Node, list: &Collection, current: &[Json], wanted: &[Json]) {
        let mut positions: HashMap<_, BTreeSet<_>> = HashMap::new();
        if current.len() != wanted.len() || current.iter().map(identity).ne(wanted.iter().map(identity)) {
            for (position, value) in wanted.iter().enumerate() {
                positions.entry(identity(value)).or_default().insert(position);
            }
        }
        let stays = |(position, value)| positions.get(&identity(value)).is_none_or(|all| all.contains(&position));
        let in_place = current.len() == wanted.len() && current.iter().enumerate().all(stays);
        let (mut kept, mut next) = (Vec::new(), 0);
        for (index, (child, current)) in list.children.iter().zip(current).enumerate() {
            let later = || positions.get(&identity(current))?.range(next..).next().copied();
            let position = if in_place { Some(index) } else { later() };
            kept.push(position.is_some());
            if let Some(position) = position {
                self.insert_before(list, index, &wanted[next..position]);
                self.edit_child(list, child, current, &wanted[position]);
                next = position + 1;
            }
        }
        self.resize(node, list, &kept, &wanted[next..].iter().map(|value| (None, value)).collect::<Vec<_>>());
    }

    /// Inserts `values` before the element at `index`. In block style they go above that element's comments.
    fn insert_before(&mut self, list: &Collection, index: usize, values: &[Json]) {
        let start = list.children[index].start;
        for value in values {
            let lines = || write::element(value, column(self.text, start));
            match (list.flow, index.checked_sub(1)) {
                (Some(_), _) => self.insert(start, write::flow(value) + ", "),
                (None, Some(above)) => {
                    self.insert_below(list.children[above].node.end, column(self.text, start), lines());
                }
                (None, None) => {
                    self.insert(start, lines().trim_start().to_owned() + &" ".repeat(column(self.text, start)));
                }
            }
        }
    }

    /// Removes the children that are not `kept`, and appends the `added`.
    fn resize(&mut self, node: &Node, collection: &Collection, kept: &[bool], added: &[Addition]) {
        let children = &collection.children;
        let (Some(first), Some(last)) = (children.first(), children.last()) else { return };
        if collection.flow.is_none() {
            children.iter().zip(kept).filter(|(_, kept)| !**kept).for_each(|(child, _)| self.remove_lines(child));
            if !added.is_empty() {
                let indent = column(self.text, first.start);
                let lines = added.iter().map(|&(key, value)| match key {
                    Some(key) => write::entry(key, value, indent),
                    None => write::element(value, indent),
                });
                self.insert_below(node.end, indent, lines.collect());
            }
            return;
        }
        // In flow style a child is removed with the comma before it, but leading children with the comma after them.
        let lead = kept.iter().take_while(|kept| !**kept).count();
        if lead > 0 {
            let end = children.get(lead).map_or(last.node.end, |child| child.start);
            self.splice_keeping_comments(first.start..end, String::new(), true);
        }
        for (pair, _) in children.windows(2).zip(&kept[1..]).skip(lead).filter(|(_, kept)| !**kept) {
            self.splice_keeping_comments(pair[0].node.end..pair[1].node.end, String::new(), true);
        }
        for (position, &(key, value)) in added.iter().enumerate() {
            let comma = if position > 0 || lead < children.len() { ", " } else { "" };
            let key = key.map(|key| format!("{}: ", write::flow(&key.into()))).unwrap_or_default();
            self.insert(last.node.end, format!("{comma}{key}{}", write::flow(value)));
        }
    }

    fn remove_lines(&mut self, child: &Child) {
        let start = line_start(self.text, child.start);
        let range = if self.text[start..child.start].trim().is_empty() {
            start..line_end(self.text, child.node.end)
        } else {
            // The first entry of `- key: value` shares its line with a dash that stays.
            child.start..child.node.end
        };
        self.splice_keeping_comments(range, String::new(), false);
    }

    fn replace(&mut self, parent: &Collection, child: &Child, wanted: &Json) {
        let mut from = child.slot;
        if let Some(anchor) = self.text[from..child.node.end.max(from)].strip_prefix(" &") {
            from += 2 + anchor.find(|c: char| c.is_ascii_whitespace()).unwrap_or(anchor.len());
            self.after.bind(child.node.anchor, wanted);
        }
        let indent = column(self.text, child.start);
        let (inline, body) = match (parent.flow, &child.key) {
            (Some(_), _) => (format!(" {}", write::flow(wanted)), String::new()),
            (None, _) if wanted.is_null() => (String::new(), String::new()),
            (None, Some(_)) => write::after_key(wanted, indent),
            (None, None) => write::after_indicator(wanted, indent + 2),
        };
        if let Some(block) = child.node.collection().filter(|collection| collection.flow.is_none()) {
            self.insert(from, inline);
            block.children.iter().for_each(|child| self.remove_lines(child));
        } else {
            self.splice_keeping_comments(from..child.node.end.max(from), inline, parent.flow.is_some());
        }
        if !body.is_empty() {
            self.insert_below(child.node.end, indent, body);
        }
    }
}

/// Returns the names and kind that identify an element of a Kubernetes list, or the whole element if it has no name.
fn identity(value: &Json) -> [&Json; 3] {
    match [&value["name"], &value["metadata"]["name"], &value["kind"]] {
        [Json::Null, Json::Null, _] => [value; 3],
        names => names,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::literal;

    fn read(text: &str) -> Json {
        Reader::default().read(&parse(text).unwrap()).unwrap()
    }

    /// Each text must become the other, so that taking an edit back restores every byte.
    fn both_ways(before: &str, after: &str) {
        assert_eq!(rewrite(before, &read(after)).unwrap(), after);
        assert_eq!(rewrite(after, &read(before)).unwrap(), before);
    }

    #[test]
    fn block_collections_grow_at_their_own_indentation() {
        both_ways(
            "# top\na:\n     b: 0644 # mode\n     l:\n       - 'x'\n# next\nc: on\n",
            "# top\na:\n     b: 0644 # mode\n     l:\n       - 'x'\n       - k: v\n     new: \"on\"\n# next\nc: on\n",
        );
    }

    #[test]
    fn empty_values_fill_and_keep_their_comment_and_anchor() {
        both_ways("a: {} # why\nb:\nc: &c []\nd: *c\n", "a: # why\n  k: v\nb:\n  k: v\nc: &c\n- x\nd: *c\n");
    }

    #[test]
    fn an_anchor_on_nothing_stays_where_it_is() {
        both_ways("a:\n  b: &x\nc: *x\n", "a:\n  b: &x\n  k: v\nc: *x\n");
        both_ways("a: &x\nb: {c: &y }\n", "a: &x\n  k: v\nb: {c: &y, \"d\": 1 }\n");
    }

    #[test]
    fn flow_collections_stay_flow() {
        both_ways("a: {b: 1, l: [x], e: {}}\n", "a: {b: 1, l: [x, \"z\"], e: {\"k\":1}, \"m\": {\"k\":\"v\"}}\n");
        assert_eq!(rewrite("{a: 1, b: 2, c: 3, d: 4}\n", &literal!({"c": 3})).unwrap(), "{c: 3}\n");
        assert_eq!(rewrite("{a: 1}\n", &literal!({"b": 2})).unwrap(), "{\"b\": 2}\n");
    }

    #[test]
    fn entries_follow_block_scalars() {
        both_ways("a:\n  s: |\n    x\n\nb: 1\n", "a:\n  s: |\n    x\n  k: v\n\nb: 1\n");
        both_ways("a:\n  s: |+\n    x\n\nb: 1\n", "a:\n  s: |+\n    x\n\n  k: v\nb: 1\n");
        both_ways("a:\n  s: |\nb: 1\n", "a:\n  s: |\n  k: v\nb: 1\n");
    }

    #[test]
    fn a_new_block_scalar_takes_in_no_comment_or_line_of_spaces() {
        for below in ["       # more\n", "        \n", "\n# left\n       # deep\n"] {
            let before = format!("a:\n  b: 1 # why\n{below}c: 2\n");
            both_ways(&before, &before.replace("c: 2", "  s: |\n    x\n    y\nc: 2"));
        }
    }

    #[test]
    fn windows_line_ends_and_wide_characters_are_kept() {
        both_ways("é: {}\r\nb: true # ü\r\n", "é:\r\n  k: v\r\nb: false # ü\r\nc: 1\r\n");
    }

    #[test]
    fn an_alias_stays_while_it_reads_right() {
        both_ways("a: &p\n  k: 1\nb: *p\nc:\n  <<: *p\n", "a: &p\n  k: 1\n  m: 2\nb: *p\nc:\n  <<: *p\n");
    }

    #[test]
    fn an_edit_never_leaks_through_an_alias() {
        let wanted = literal!({"a": {"k": 1, "m": 2}, "b": {"k": 1}, "c": {"k": 1, "z": 3}});
        let out = rewrite("a: &p\n  k: 1\nb: *p\nc:\n  <<: *p\n  z: 3\n", &wanted).unwrap();
        assert_eq!(out, "a: &p\n  k: 1\n  m: 2\nb:\n  k: 1\nc:\n  z: 3\n  k: 1\n");
    }

    #[test]
    fn a_merge_never_comes_to_override_a_key_above_it() {
        let wanted = literal!({"a": {"k": 1, "m": 2}, "b": {"m": 3, "k": 1}});
        let out = rewrite("a: &p\n  k: 1\nb:\n  m: 3\n  <<: *p\n", &wanted).unwrap();
        assert_eq!(out, "a: &p\n  k: 1\n  m: 2\nb:\n  m: 3\n  k: 1\n");
    }

    #[test]
    fn a_repeated_key_is_left_as_it_is() {
        both_ways("a: {k: 1}\na: {k: 2}\n", "a: {k: 1}\na: {k: 2}\nb: 1\n");
    }

    #[test]
    fn elements_leave_from_the_middle() {
        let out =
            rewrite("- name: a # 1\n- name: b\n  v: 1\n- name: c # 3\n", &literal!([{"name": "a"}, {"name": "c"}]));
        assert_eq!(out.unwrap(), "- name: a # 1\n- name: c # 3\n");
    }

    #[test]
    fn elements_arrive_in_the_middle_and_their_neighbours_keep_their_text() {
        both_ways("- 0644 # 1\n# 2\n- 'b'\n", "- x\n- 0644 # 1\n- z\n# 2\n- 'b'\n");
        both_ways("[0644, 'b']\n", "[\"x\", 0644, \"z\", 'b']\n");
        assert_eq!(rewrite("- a\n- 'b' # 1\n", &literal!(["b", "c"])).unwrap(), "- 'b' # 1\n- c\n");
    }

    #[test]
    fn comments_outlive_what_they_stand_in() {
        for (text, wanted) in [
            ("a: { # 1\n  # 2\n  } # 3\n", literal!({"a": {"k": "v"}})),
            ("a: [ # 1\n  x, # 2\n  ] # 3\n", literal!({"a": []})),
            ("{a: { # 1\n }, # 2\n b: 1, # 3\n c: 2}\n", literal!({"a": {"k": "v"}, "c": 2})),
            ("k:\n- m: {a: 1, # 1\n    b: 2, # 2\n    c: 3} # 3\n", literal!({"k": [{"m": {"b": 2}}]})),
            ("a: |\n  x\nb: # 1\n  # 2\n  c: '# no' # 3\nd: 1\n", literal!({"a": "x\n", "d": 1})),
            ("a: # 1\n  # 2\n  x # 3\n", literal!({"a": "z"})),
            ("a: # 1\r\n  # 2\r\n  k: v # 3\r\n", literal!({"a": {}})),
        ] {
            let out = rewrite(text, &wanted).unwrap();
            assert_eq!(out.split('#').skip(1).map(|rest| &rest[..2]).collect::<String>(), " 1 2 3", "{out}");
        }
    }
}
