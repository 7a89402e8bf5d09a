//! Reads and writes the ResourceList of the KRM function protocol, in YAML or JSON.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};

use super::item::{Frame, Item, Parts};
use super::{Excerpt, annotations};
use crate::json::Json;
use crate::yaml;
use crate::yaml::tree::{Child, Node, Shape};
use crate::yaml::{Fault, Reader, Skim, Typing, column, line_end, line_ends, line_start, write};

const NOT_A_LIST: &str = "without a command raygate needs a ResourceList. For plain manifests, use `raygate render`";

pub struct ResourceList {
    pub items: Vec<Item>,
    /// The `functionConfig`, with every scalar as the text that the user typed.
    pub function_config: Option<Item>,
    /// The text before and after the items, without `results`.
    head: String,
    tail: String,
    layout: Layout,
    /// Results that other functions left.
    results: Vec<Json>,
}

enum Layout {
    /// The columns of the top-level keys and of the items' dashes.
    Block { keys: usize, dashes: usize },
    /// `gap` is the white space before each item, and `keys` the column of the top-level keys if in block style.
    Flow { gap: String, keys: Option<usize> },
}

impl ResourceList {
    /// Reads a ResourceList. `text` must be [cleaned](super::stream::cleaned).
    pub fn read(text: &Excerpt) -> Result<Self> {
        let mut documents = yaml::documents(text, Skim::Items);
        let root = documents.next().context("the input is empty")??.root;
        let kind = root.entry("kind").map(|kind| Reader::default().read(&kind.node)).transpose()?;
        ensure!(kind.is_some_and(|kind| kind == "ResourceList"), NOT_A_LIST);
        for other in documents {
            ensure!(Reader::default().read(&other?.root)?.is_null(), "another document follows the ResourceList");
        }
        let mut seen = HashSet::new();
        for field in root.collection().into_iter().flat_map(|top| &top.children) {
            if let Some(key) = field.key.as_ref().filter(|key| !seen.insert(&key.name)) {
                bail!(Fault::new(field.start, format!("the key `{}` stands twice in the list. Keep one", key.name)));
            }
        }
        let listed = root.entry("items").filter(|items| items.node.collection().is_some_and(|list| !list.mapping));
        match listed {
            Some(items) if root.entry("results").is_none() => Self::split(text, &root, items),
            _ => Self::read_after_tidying(text),
        }
    }

    /// Removes `results` from the text and adds a missing `items` list, so that `split` has only one form to handle.
    fn read_after_tidying(text: &str) -> Result<Self> {
        let mut list = Reader::default().read(&yaml::parse(text)?)?;
        let fields = list.as_object_mut().context("the input is not a mapping")?;
        let results = fields.remove("results");
        match fields.get_or_null("items") {
            Json::Array(_) => {}
            items @ Json::Null => *items = Vec::new().into(),
            _ => bail!("`items` is not a list"),
        }
        let text = Excerpt::from(yaml::rewrite(text, &list)?);
        let root = yaml::parse(&text)?;
        let mut list = Self::split(&text, &root, root.entry("items").context("`items` is not spelled out")?)?;
        let ours = |result: &Json| result["tags"]["code"].as_str().is_some_and(|code| code.starts_with("RG"));
        list.results = results.iter().filter_map(Json::as_array).flatten().filter(|r| !ours(r)).cloned().collect();
        Ok(list)
    }

    /// Cuts `text` into its items and the text around them. `entry` is the `items` entry of `root`.
    fn split(text: &Excerpt, root: &Node, entry: &Child) -> Result<Self> {
        let list = entry.node.collection().context("`items` is not a list")?;
        let top = root.collection().context("the input is not a mapping")?;
        let keys = top.flow.is_none().then(|| column(text, entry.start));
        let starts = list.children.iter().map(|child| before_comments(text, child.start));
        let (head, tail, layout, ranges): (String, _, _, Vec<_>) = match (list.flow, list.children.first(), keys) {
            (None, Some(first), Some(keys)) => {
                let tail = after_comments(text, entry.node.end);
                let ranges = starts.clone().zip(starts.skip(1).chain([tail])).collect();
                let layout = Layout::Block { keys, dashes: column(text, first.start) };
                (text[..before_comments(text, first.start)].into(), tail, layout, ranges)
            }
            (_, None, Some(keys)) => {
                let layout = Layout::Block { keys, dashes: keys };
                (format!("{}\n", &text[..entry.slot]), line_end(text, entry.node.end), layout, Vec::new())
            }
            (open, first, keys) => {
                let open = open.context("`items` is not a list")?;
                let gap = first.and_then(|first| text.get(open..first.start)).unwrap_or_default().into();
                let ranges = list.children.iter().map(|child| (child.start, child.node.end)).collect();
                let tail = list.children.last().map_or(open, |last| last.node.end);
                (text[..open].into(), tail, Layout::Flow { gap, keys }, ranges)
            }
        };

        // The fields are read in the order of the text, because an alias may refer to any earlier anchor.
        let (mut reader, mut items, mut function_config) = (Reader::default(), Vec::new(), None);
        let (mut line, mut counted) = (Some(1), 0);
        let mut parts = |reader: &mut Reader, node: &Node, (start, end): (usize, usize)| -> Result<Parts> {
            let value = reader.read(node)?;
            // If an orchestrator wrote this list, its line numbers match none of the user's files.
            if annotations::all(&value).any(|(key, _)| annotations::is_tracking(key)) {
                line = None;
            }
            (line, counted) = (line.map(|line| line + line_ends(text.get(counted..start).unwrap_or_default())), start);
            Ok(Parts {
                text: Some(text.part(start..end).context("an item has no text")?),
                line,
                doubts: reader.take_doubts(start),
                skimmed: node.holds_skimmed(),
                borrows: has_outside_alias(node),
                value,
                ..Parts::default()
            })
        };
        for field in &top.children {
            if std::ptr::eq(field, entry) {
                let frame = if list.flow.is_some() { Frame::Flow } else { Frame::Element };
                for (child, &range) in list.children.iter().zip(&ranges) {
                    items.push(Parts { frame, ..parts(&mut reader, &child.node, range)? }.into());
                }
                continue;
            }
            let found = parts(&mut reader, &field.node, (field.slot, field.node.end.max(field.slot)))?;
            if field.key.as_ref().is_some_and(|key| key.name == "functionConfig") && !found.value.is_null() {
                // The configuration's text serves only to find lines. `borrows` keeps it from being read alone.
                let value = Reader::new(Typing::Text).read(&field.node).unwrap_or(found.value);
                function_config = Some(Parts { value, borrows: true, ..found }.into());
            }
        }
        Ok(Self { items, function_config, head, tail: text[tail..].into(), layout, results: Vec::new() })
    }

    /// Writes the list with `items` in place of its own, and with raygate's `results`.
    pub fn write(&self, items: &[Item], results: impl Iterator<Item = Json>) -> Result<String> {
        let mut out = self.join(items, false)?;
        // An edit to one item must not reach another through an anchor that they share.
        if items.iter().any(|item| item.0.borrows) && !reads_as(&out, items) {
            out = self.join(items, true)?;
        }
        let results: Vec<_> = self.results.iter().cloned().chain(results).collect();
        if results.is_empty() {
            return Ok(out);
        }
        let (at, text) = match self.layout {
            Layout::Block { keys, .. } | Layout::Flow { keys: Some(keys), .. } => {
                let end_marker = self.tail.find("\n...").or(self.tail.find("\n---")).map(|at| at + 1);
                let end_marker = if self.tail.starts_with(['.', '-']) { Some(0) } else { end_marker };
                (end_marker.unwrap_or(self.tail.len()), write::entry("results", &results.into(), keys))
            }
            Layout::Flow { keys: None, .. } => {
                let close = self.tail.find(']').context("`items` has no end")?;
                (close + 1, format!(", \"results\": {}", write::flow(&results.into())))
            }
        };
        out.insert_str(out.len() - self.tail.len() + at, &text);
        Ok(out)
    }

    /// Writes the list without `results`. `write_out_borrowers` expands items that have an alias of an outside anchor.
    fn join(&self, items: &[Item], write_out_borrowers: bool) -> Result<String> {
        let size: usize = items.iter().map(|item| item.0.text.as_deref().map_or(0, str::len)).sum();
        let mut out = String::with_capacity(self.head.len() + size + self.tail.len());
        out += &self.head;
        for (position, item) in items.iter().enumerate() {
            let verbatim = |frame| item.0.frame == frame && !(item.0.borrows && write_out_borrowers);
            match &self.layout {
                Layout::Block { .. } if verbatim(Frame::Element) => out += &item.text(),
                Layout::Block { dashes, .. } => out += &as_element(item, *dashes)?,
                Layout::Flow { gap, .. } => {
                    out.extend([if position > 0 { "," } else { "" }, gap]);
                    out += &if verbatim(Frame::Flow) {
                        item.text().into_owned()
                    } else {
                        write::flow(&item.whole_value()?)
                    };
                }
            }
        }
        if let (Layout::Block { keys, .. }, []) = (&self.layout, items) {
            out.extend([&" ".repeat(*keys), "  []\n"]);
        }
        Ok(out + &self.tail)
    }
}

/// Writes an item as an element of a block sequence. The item's own text is kept if indenting it preserves its value.
fn as_element(item: &Item, dash: usize) -> Result<String> {
    let Some(text) = &item.0.text else { return Ok(write::element(item.value(), dash)) };
    let lines = text.lines().filter(|line| line.trim_end() != "---");
    let margins = std::iter::once(format!("{:dash$}- ", "")).chain(std::iter::repeat(" ".repeat(dash + 2)));
    let text: String = margins.zip(lines).flat_map(|(margin, line)| [margin, line.into(), "\n".into()]).collect();
    let (reads, value) = (yaml::parse(&text).and_then(|root| Reader::default().read(&root)), item.whole_value()?);
    Ok(if reads.is_ok_and(|list| list[0] == value) { text } else { write::element(&value, dash) })
}

fn reads_as(text: &str, items: &[Item]) -> bool {
    let Ok(list) = yaml::parse(text).and_then(|root| Reader::default().read(&root)) else { return false };
    let same = |(read, item): (&Json, &Item)| item.whole_value().is_ok_and(|value| value == *read);
    list["items"].as_array().is_some_and(|read| read.len() == items.len() && read.iter().zip(items).all(same))
}

/// Returns the start of the line of the dash at `at`, or of the comments right above that dash.
fn before_comments(text: &str, at: usize) -> usize {
    let (start, dash) = (line_start(text, at), column(text, at));
    let heads = |line: &&str| line.trim_start().starts_with('#') && line.len() - line.trim_start().len() <= dash;
    start - text[..start].split_inclusive('\n').rev().take_while(heads).map(str::len).sum::<usize>()
}

/// The end of the line that holds `at`, and of the blank and comment lines after it.
fn after_comments(text: &str, at: usize) -> usize {
    let end = line_end(text, at);
    let trivia =
        text[end..].split_inclusive('\n').take_while(|line| line.trim().is_empty() || line.trim().starts_with('#'));
    end + trivia.map(str::len).sum::<usize>()
}

fn has_outside_alias(item: &Node) -> bool {
    let (mut anchors, mut borrows) = (HashSet::new(), false);
    item.walk(&mut |node| {
        anchors.insert(node.anchor);
        borrows |= matches!(node.shape, Shape::Alias(anchor) if !anchors.contains(&anchor));
    });
    borrows
}
