//! The structure of a document, as byte ranges of its text.

use anyhow::{Context, Result, bail, ensure};
use granit_parser::{Event, Parser, ScalarStyle, Span, StrInput, StructureStyle};

use super::line_end;

/// Deeper than any manifest, and shallow enough for recursion.
pub const MAX_DEPTH: usize = 200;

pub struct Document {
    /// The offset of its `---`.
    pub marker: Option<usize>,
    pub root: Node,
}

pub struct Node {
    pub end: usize,
    /// The parser's number for this node's anchor; zero for none.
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
}

pub struct Collection {
    pub mapping: bool,
    /// The offset just after `{` or `[`; none in block style.
    pub flow: Option<usize>,
    pub children: Vec<Child>,
}

/// An element of a sequence or an entry of a mapping.
pub struct Child {
    /// The offset of its key or its dash.
    pub start: usize,
    /// The offset just after its colon or its dash.
    pub slot: usize,
    pub key: Option<Key>,
    pub node: Node,
}

pub struct Key {
    pub name: String,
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

    /// The entry that this mapping spells out under `name`.
    pub fn entry(&self, name: &str) -> Option<&Child> {
        self.collection()?.children.iter().rfind(|child| child.key.as_ref().is_some_and(|key| key.name == name))
    }

    /// Calls `visit` on this node and on all below it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        for child in self.collection().into_iter().flat_map(|collection| &collection.children) {
            child.node.walk(visit);
        }
    }
}

/// Parses a stream one document at a time, so that only one tree need be alive.
pub fn documents(text: &str) -> impl Iterator<Item = Result<Document>> {
    let mut builder = Builder { text, events: Parser::new_from_str(text), cursor: 0 };
    std::iter::from_fn(move || builder.document().transpose())
}

/// Parses the first document of `text`.
pub fn parse(text: &str) -> Result<Node> {
    Ok(documents(text).next().context("there is no YAML document")??.root)
}

struct Builder<'a> {
    text: &'a str,
    events: Parser<'a, StrInput<'a>>,
    /// The end of the last token read. The parser reports no dashes, colons or commas; they are sought from here.
    cursor: usize,
}

type Located<'a> = (Event<'a>, usize, usize);

impl<'a> Builder<'a> {
    fn next(&mut self) -> Result<Located<'a>> {
        let (event, Span { start, end, .. }) = self.events.next().context("the YAML ends early")??;
        let offset = |marker: granit_parser::Marker| {
            marker.byte_offset().filter(|&at| self.text.is_char_boundary(at)).unwrap_or(self.text.len())
        };
        Ok((event, offset(start), offset(end)))
    }

    fn document(&mut self) -> Result<Option<Document>> {
        loop {
            match self.next()? {
                (Event::StreamEnd { .. }, ..) => return Ok(None),
                (Event::DocumentStart { explicit, .. }, start, end) => {
                    self.cursor = if explicit { end } else { start };
                    let first = self.next()?;
                    return Ok(Some(Document { marker: explicit.then_some(start), root: self.node(first, 0)? }));
                }
                _ => {}
            }
        }
    }

    fn node(&mut self, (event, start, end): Located<'a>, depth: usize) -> Result<Node> {
        ensure!(depth < MAX_DEPTH, "the YAML nests deeper than {MAX_DEPTH} levels");
        let (anchor, shape) = match event {
            Event::Alias { anchor_id, .. } => {
                self.cursor = end;
                (0, Shape::Alias(anchor_id))
            }
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                match style {
                    ScalarStyle::Plain { implicit: true, .. } => {}
                    ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. } => {
                        self.cursor = self.block_scalar_end(&value, end);
                    }
                    _ => self.cursor = end,
                }
                let plain = match tag {
                    Some(tag) => matches!(tag.suffix(), "int" | "float" | "bool" | "null" | "merge"),
                    None => matches!(style, ScalarStyle::Plain { .. }),
                };
                (anchor_id, Shape::Scalar { text: value.into_owned(), plain })
            }
            Event::SequenceStart { style, anchor_id, .. } => {
                let flow = (style == StructureStyle::Flow).then_some(end);
                (anchor_id, self.collection(false, flow, depth)?)
            }
            Event::MappingStart { style, anchor_id, .. } => {
                self.cursor = start;
                let flow = (style == StructureStyle::Flow).then_some(end);
                (anchor_id, self.collection(true, flow, depth)?)
            }
            _ => bail!("the YAML has no value at byte {start}"),
        };
        Ok(Node { end: self.cursor, anchor, shape })
    }

    /// The parser's range runs on to the next token. Blank lines belong to the scalar only under `|+`.
    fn block_scalar_end(&self, value: &str, end: usize) -> usize {
        let before = &self.text[..end];
        let keeps_blank_lines = value.len() - value.trim_ascii_end().len() > 1;
        let last_newline = before.rfind('\n').filter(|_| keeps_blank_lines).unwrap_or(0);
        last_newline.max(before.trim_ascii_end().len())
    }

    fn collection(&mut self, mapping: bool, flow: Option<usize>, depth: usize) -> Result<Shape> {
        self.cursor = flow.unwrap_or(self.cursor);
        let mut children = Vec::new();
        loop {
            let mut event = self.next()?;
            if matches!(event.0, Event::SequenceEnd { .. } | Event::MappingEnd { .. }) {
                self.cursor = flow.map_or(self.cursor, |_| event.2.max(self.cursor));
                return Ok(Shape::Collection(Collection { mapping, flow, children }));
            }
            let start = if mapping || flow.is_some() { self.skip(self.cursor, &[',']) } else { self.dash() };
            self.cursor = start;
            let mut key = None;
            if mapping {
                key = Some(self.key(event, depth)?);
                event = self.next()?;
            } else if flow.is_none() {
                self.step_over('-');
            }
            let slot = self.cursor;
            children.push(Child { start, slot, key, node: self.node(event, depth + 1)? });
        }
    }

    fn key(&mut self, event: Located<'a>, depth: usize) -> Result<Key> {
        let at = event.1;
        let node = self.node(event, depth + 1)?;
        let Shape::Scalar { text, plain } = node.shape else {
            let line = self.text[..at].matches('\n').count() + 1;
            bail!("line {line} has a key that is not text. Quote a value that starts with `{{`, such as \"{{name}}\"");
        };
        self.step_over(':');
        Ok(Key { merge: plain && text == "<<", name: text, anchor: node.anchor })
    }

    fn step_over(&mut self, indicator: char) {
        let at = self.skip(self.cursor, &[]);
        if self.text[at..].starts_with(indicator) {
            self.cursor = at + 1;
        }
    }

    /// The next dash, past any anchor or tag of the sequence itself.
    fn dash(&self) -> usize {
        let mut at = self.skip(self.cursor, &[]);
        while self.text[at..].starts_with(['&', '!']) {
            at = self.skip(self.text[at..].find([' ', '\t', '\r', '\n']).map_or(self.text.len(), |n| at + n), &[]);
        }
        at
    }

    /// The first offset from `at` that is not white space, a comment or one of `also`.
    fn skip(&self, mut at: usize, also: &[char]) -> usize {
        loop {
            let rest = self.text[at..].trim_start_matches(|c: char| c.is_ascii_whitespace() || also.contains(&c));
            at = self.text.len() - rest.len();
            if !rest.starts_with('#') {
                return at;
            }
            at = line_end(self.text, at);
        }
    }
}
