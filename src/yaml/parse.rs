//! Builds trees from the parser's events.

use granit_parser::{Event, Marker, Parser, ScalarStyle, Span, StrInput, StructureStyle};

use super::tree::{Child, Collection, Document, Key, Node, Shape};
use super::{Fault, Reader, line_end, line_start};

type Result<T> = std::result::Result<T, Fault>;

/// This limit is deeper than any manifest, and shallow enough for recursion.
pub const MAX_DEPTH: usize = 200;
/// The most values in one object. The largest object that etcd stores holds fewer.
const MAX_VALUES: usize = 1_000_000;
/// The most values that may be kept as trees, not as [`Shape::Folded`]. This many take about a gigabyte.
const MAX_UNFOLDED: usize = 6_000_000;
/// The most objects in one text, counting documents and the elements of their `items`.
const MAX_OBJECTS: usize = 300_000;

/// Says where the parser looks for CRDs, whose `spec` it skips. CRDs are most of a repository's bytes.
#[derive(Clone, Copy, PartialEq)]
pub enum Skim {
    /// The parser skips nothing, and does not even fold the elements of a List.
    Nothing,
    /// The parser skips nothing, but folds the elements of a List. See [`Shape::Folded`].
    Elements,
    /// The parser looks for CRDs among the documents of a stream.
    Documents,
    /// The parser looks for CRDs among the elements of a ResourceList's `items`.
    Items,
}

/// Parses a stream one document at a time, so that only one tree needs to be in memory.
pub fn documents(text: &str, skim: Skim) -> impl Iterator<Item = Result<Document>> {
    let mut builder = Builder::new(text, 0, skim);
    let mut given = 0;
    std::iter::from_fn(move || {
        let mut next = builder.document();
        if builder.skimmed_too_much {
            builder = Builder::new(text, 0, Skim::Elements);
            next = (0..given).try_for_each(|_| builder.document().map(drop)).and_then(|()| builder.document());
        }
        given += 1;
        next.transpose()
    })
}

/// Parses the first document of `text`.
pub fn parse(text: &str) -> Result<Node> {
    documents(text, Skim::Elements).next().unwrap_or(Err(Fault::new(0, "there is no YAML document"))).map(|d| d.root)
}

/// Parses a folded `element` of `list` again, and returns it with its tree. Returns `None` if it is not folded.
pub fn unfold(text: &str, list: &Collection, element: &Child) -> Option<Child> {
    let &Child { start, slot, node: Node { end, shape: Shape::Folded(_), .. }, .. } = element else { return None };
    let (from, to) = if list.flow.is_some() { (start, end) } else { (line_start(text, start), line_end(text, end)) };
    match Builder::new(&text[..to], from, Skim::Nothing).document().ok()??.root {
        Node { shape: Shape::Collection(mut alone), .. } if list.flow.is_none() => alone.children.pop(),
        node => Some(Child { start, slot, key: None, node }),
    }
}

struct Builder<'a> {
    text: &'a str,
    /// The offset at which the parser starts.
    from: usize,
    events: Parser<'a, StrInput<'a>>,
    /// The end of the last token read. The parser reports no dashes, colons or commas, so their search starts here.
    cursor: usize,
    skim: Skim,
    /// Skipping a CRD's `spec` proved unsafe, for example because it has an anchor, so the text must be parsed again.
    skimmed_too_much: bool,
    /// Whether the cursor is below the document's own `items`.
    in_items: bool,
    objects: usize,
    /// The number of values in the current object.
    values: usize,
    /// The number of values in the List elements that could not be folded.
    unfolded: usize,
}

/// An event of the parser, with the offsets of its start and its end.
type Located<'a> = (Event<'a>, usize, usize);

impl<'a> Builder<'a> {
    fn new(text: &'a str, from: usize, skim: Skim) -> Self {
        let events = Parser::new_from_str(&text[from..]);
        Self {
            text,
            from,
            events,
            unfolded: 0,
            cursor: 0,
            skim,
            skimmed_too_much: false,
            in_items: false,
            objects: 0,
            values: 0,
        }
    }

    fn offset(&self, marker: &Marker) -> usize {
        marker
            .byte_offset()
            .map(|at| self.from + at)
            .filter(|&at| self.text.is_char_boundary(at))
            .unwrap_or(self.text.len())
    }

    fn next(&mut self) -> Result<Located<'a>> {
        match self.events.next() {
            Some(Ok((event, Span { start, end, .. }))) => Ok((event, self.offset(&start), self.offset(&end))),
            Some(Err(error)) => Err(Fault::syntax(self.text, self.offset(error.marker()), &error.info())),
            None => Err(Fault::syntax(self.text, self.text.len(), "it ends early")),
        }
    }

    fn document(&mut self) -> Result<Option<Document>> {
        loop {
            match self.next()? {
                (Event::StreamEnd { .. }, ..) => return Ok(None),
                (Event::DocumentStart { explicit, .. }, start, end) => {
                    (self.cursor, self.in_items) = (if explicit { end } else { start }, false);
                    let first = self.next()?;
                    return Ok(Some(Document { marker: explicit.then_some(start), root: self.node(first, 0)? }));
                }
                _ => {}
            }
        }
    }

    fn node(&mut self, (event, start, end): Located<'a>, depth: usize) -> Result<Node> {
        check_depth(depth, start)?;
        self.count_value(depth, start)?;
        let (anchor, shape) = match event {
            Event::Alias { anchor_id, .. } => {
                self.cursor = end;
                (0, Shape::Alias(anchor_id))
            }
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                self.pass_scalar(&value, style, [anchor_id != 0, tag.is_some()], end);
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
            _ => return Err(Fault::syntax(self.text, start, "a value is missing")),
        };
        let node = Node { end: self.cursor, anchor, shape };
        // An object with a skipped `spec` must not be the target of an alias, nor need another object's anchor when it
        // is read again.
        if depth <= 2 && (anchor != 0 || self.may_be_crd_at(depth)) && node.holds_skimmed() {
            node.walk(&mut |inner| {
                self.skimmed_too_much |= inner.anchor != 0 || matches!(inner.shape, Shape::Alias(_));
            });
        }
        Ok(node)
    }

    fn count_value(&mut self, depth: usize, at: usize) -> Result<()> {
        self.values += 1;
        if depth == 0 || (depth == 2 && self.in_items) {
            (self.objects, self.values) = (self.objects + 1, 0);
        }
        if self.objects > MAX_OBJECTS {
            return Err(Fault::limit(at, format!("there are more than {MAX_OBJECTS} objects. Split the input")));
        }
        if self.values > MAX_VALUES {
            return Err(Fault::limit(at, format!("this object has more than {MAX_VALUES} values. Split it")));
        }
        Ok(())
    }

    /// Moves the cursor past a scalar. `properties` says whether the scalar has an anchor and a tag, which are the only
    /// text of an empty scalar.
    fn pass_scalar(&mut self, value: &str, style: ScalarStyle, properties: [bool; 2], end: usize) {
        match style {
            ScalarStyle::Plain { implicit: true, .. } => {
                for _ in properties.into_iter().filter(|has| *has) {
                    self.cursor = self.property_end(self.cursor).unwrap_or(self.cursor);
                }
            }
            ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. } => self.cursor = self.block_scalar_end(value, end),
            _ => self.cursor = end,
        }
    }

    /// Skips the collection that `event` starts.
    fn skim(&mut self, mut event: Located<'a>, depth: usize) -> Result<Node> {
        let mut in_flow = Vec::new();
        loop {
            self.skimmed_too_much |= event.0.is_alias() || event.0.anchor_id().is_some() || event.0.tag().is_some();
            match &event.0 {
                Event::Scalar { value, style, .. } => self.pass_scalar(value, *style, [false; 2], event.2),
                Event::SequenceStart { style, .. } | Event::MappingStart { style, .. } => {
                    check_depth(depth + in_flow.len(), event.1)?;
                    in_flow.push(*style == StructureStyle::Flow);
                }
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } if in_flow.pop() == Some(true) => {
                    self.cursor = event.2;
                }
                _ => {}
            }
            if in_flow.is_empty() {
                return Ok(Node { end: self.cursor, anchor: 0, shape: Shape::Skimmed });
            }
            event = self.next()?;
        }
    }

    fn may_be_crd_at(&self, depth: usize) -> bool {
        match self.skim {
            Skim::Nothing | Skim::Elements => false,
            Skim::Documents => depth == 0,
            Skim::Items => depth == 2 && self.in_items,
        }
    }

    /// Whether `key`, after the `earlier` entries of a mapping at `depth`, is a CRD's `spec`.
    fn is_crd_spec(&self, earlier: &[Child], key: &Key, depth: usize) -> bool {
        let says_crd = |child: &Child| {
            matches!(&child.node.shape, Shape::Scalar { text, .. } if text == "CustomResourceDefinition")
                && child.key.as_ref().is_some_and(|key| key.name == "kind")
        };
        self.may_be_crd_at(depth) && key.name == "spec" && earlier.iter().any(says_crd)
    }

    /// Returns the end of a block scalar's text. The parser's range runs on to the next token, but trailing blank lines
    /// belong to the scalar only under `|+`.
    fn block_scalar_end(&self, value: &str, end: usize) -> usize {
        let before = &self.text[..end];
        let keeps_blank_lines = value.len() - value.trim_ascii_end().len() > 1;
        let last_newline = if keeps_blank_lines { before.rfind('\n').unwrap_or(0) } else { 0 };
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
            let start = if mapping || flow.is_some() { self.skip(self.cursor, &[',']) } else { self.next_dash() };
            self.cursor = start;
            let mut key = None;
            if mapping {
                let read = key.insert(self.key(event, depth)?);
                self.in_items = if depth == 0 { read.name == "items" } else { self.in_items };
                // A second `kind` would win over the first.
                self.skimmed_too_much |=
                    read.name == "kind" && children.iter().any(|child: &Child| child.node.is_skimmed());
                event = self.next()?;
            } else if flow.is_none() {
                self.step_over('-');
            }
            let slot = self.cursor;
            let bulk = matches!(event.0, Event::MappingStart { .. })
                && key.as_ref().is_some_and(|key| self.is_crd_spec(&children, key, depth));
            let node = if bulk { self.skim(event, depth + 1) } else { self.node(event, depth + 1) }?;
            let is_element = !mapping && depth == 1 && self.in_items && self.skim != Skim::Nothing;
            let node = if is_element { self.fold(node, start, flow.is_some())? } else { node };
            children.push(Child { start, slot, key, node });
        }
    }

    /// Replaces the tree of a List element with its value, if the element can be parsed alone. See [`Shape::Folded`].
    fn fold(&mut self, node: Node, start: usize, in_flow: bool) -> Result<Node> {
        // A folded element must read the same without the text around it.
        let mut stands_alone = node.collection().is_some_and(|it| {
            if in_flow {
                it.flow == Some(start + 1)
            } else {
                self.text[line_start(self.text, start)..start].trim().is_empty()
            }
        });
        node.walk(&mut |inner| {
            let mut keys =
                inner.collection().into_iter().flat_map(|it| &it.children).filter_map(|child| child.key.as_ref());
            stands_alone &= inner.anchor == 0
                && !matches!(inner.shape, Shape::Alias(_) | Shape::Skimmed)
                && keys.all(|key| key.anchor == 0);
        });
        let mut reader = Reader::default();
        if stands_alone
            && let Ok(value) = reader.read(&node)
            && reader.take_doubts(0).is_empty()
        {
            return Ok(Node { shape: Shape::Folded(value), ..node });
        }
        self.unfolded += self.values;
        if self.unfolded > MAX_UNFOLDED {
            return Err(Fault::limit(
                start,
                format!("the items with anchors or aliases have more than {MAX_UNFOLDED} values. Split the List"),
            ));
        }
        Ok(node)
    }

    fn key(&mut self, event: Located<'a>, depth: usize) -> Result<Key> {
        let at = event.1;
        let node = self.node(event, depth + 1)?;
        let Shape::Scalar { text, plain } = node.shape else {
            let message = "a key is not text. Quote a value that starts with `{`, such as \"{name}\"";
            return Err(Fault::syntax(self.text, at, message));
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

    /// Returns the offset of the next dash, past any anchor or tag of the sequence itself.
    fn next_dash(&self) -> usize {
        let past = std::iter::successors(Some(self.cursor), |&at| self.property_end(at)).last();
        self.skip(past.unwrap_or(self.cursor), &[])
    }

    /// The end of the anchor or tag that comes next after `at`, if one does.
    fn property_end(&self, at: usize) -> Option<usize> {
        let start = self.skip(at, &[]);
        let rest = Some(&self.text[start..]).filter(|rest| rest.starts_with(['&', '!']))?;
        let verbatim = rest.starts_with("!<");
        let ends = |c: char| c.is_ascii_whitespace() || (!verbatim && ",[]{}".contains(c));
        Some(start + rest.find(ends).unwrap_or(rest.len()))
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

fn check_depth(depth: usize, at: usize) -> Result<()> {
    if depth < MAX_DEPTH {
        Ok(())
    } else {
        Err(Fault::limit(at, format!("this nests deeper than {MAX_DEPTH} levels. Flatten it")))
    }
}
