//! Defines `Item`: one document of a stream, or one element of a ResourceList's `items`, together with its text.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;

use anyhow::{Context, Result};

use super::lines::Lines;
use super::{Excerpt, Field, annotations};
use crate::json::Json;
use crate::yaml::{self, Doubt, Typing, write};

/// A text up to this size is parsed anew for each finding, since its tree would take several times its memory.
const MAX_UNCACHED: usize = 8192;

/// How an item's text is embedded in the stream or list that it came from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Frame {
    /// A document without a `---` of its own.
    #[default]
    Document,
    MarkedDocument,
    /// An element of a block sequence, dash included.
    Element,
    /// An element of a flow sequence.
    Flow,
}

/// An object with its source text. Cloning an item is cheap.
#[derive(Clone)]
pub struct Item(pub(super) Rc<Parts>);

#[derive(Default)]
pub(super) struct Parts {
    /// The source text, or `None` if raygate made the item. The text is then written from `value` when it is needed.
    pub text: Option<Excerpt>,
    pub frame: Frame,
    pub value: Json,
    /// Whether `value` lacks a CRD's `spec`, which the parser skipped.
    pub skimmed: bool,
    pub file: Option<Rc<str>>,
    /// The line of the user's file or input on which `text` starts.
    pub line: Option<usize>,
    /// The item's position among the objects of the user's file.
    pub index: Option<usize>,
    pub doubts: Vec<Doubt>,
    /// Whether the item has an alias of an anchor outside itself, so that its text cannot be parsed alone.
    pub borrows: bool,
    pub lines: OnceCell<Option<Box<Lines>>>,
}

impl From<Parts> for Item {
    fn from(parts: Parts) -> Self {
        Self(Rc::new(parts))
    }
}

impl Item {
    /// Makes an item that has no source text.
    pub fn new(value: Json) -> Self {
        Parts { value: value.shared(), ..Parts::default() }.into()
    }

    pub(super) fn text(&self) -> Cow<'_, str> {
        self.0.text.as_deref().map_or_else(|| write::document(self.value()).into(), Cow::Borrowed)
    }

    /// Returns the item's value, in which a CRD's `spec` may be null.
    pub fn value(&self) -> &Json {
        &self.0.value
    }

    /// Returns the value with any skipped CRD `spec` read again, for writing the item out.
    pub(super) fn whole_value(&self) -> Result<Json> {
        if self.0.skimmed { self.read_again(Typing::Kubernetes) } else { Ok(self.0.value.clone()) }
    }

    /// Returns the value with every scalar as the text that the user typed, if the item can be parsed alone.
    pub fn value_as_typed(&self) -> Result<Json> {
        if self.0.borrows { Ok(self.0.value.clone()) } else { self.read_again(Typing::Text) }
    }

    fn read_again(&self, typing: Typing) -> Result<Json> {
        let value = yaml::read(&self.text(), typing)?;
        if self.0.frame == Frame::Element {
            value.children().next().cloned().context("the item is empty")
        } else {
            Ok(value)
        }
    }

    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref().or(annotations::path(self.value()))
    }

    /// Returns the item's repeated or merged keys on whose value kubectl and kustomize may disagree, each with its
    /// line.
    pub fn doubts(&self) -> impl Iterator<Item = (&Doubt, Option<usize>)> {
        let below = |at| yaml::line_ends(self.text().get(..at).unwrap_or_default());
        self.0.doubts.iter().map(move |doubt| (doubt, self.0.line.map(|first| first + below(doubt.at))))
    }

    /// Returns the item's position among the objects of its file.
    pub fn index(&self) -> Option<usize> {
        let tracked = || annotations::INDEX.iter().find_map(|key| annotations::get(self.value(), key));
        if self.0.file.is_some() { self.0.index } else { tracked()?.parse().ok() }
    }

    /// The line of `field`, or of as much of its path as the text spells out.
    pub(super) fn line_of(&self, field: &Field) -> Option<usize> {
        let (first, Parts { frame, lines, .. }) = (self.0.line?, &*self.0);
        let (text, unkept) = (self.text(), OnceCell::new());
        let lines = if text.len() > MAX_UNCACHED { lines } else { &unkept };
        let lines = lines.get_or_init(|| Lines::of(&text, *frame == Frame::Element).map(Box::new));
        Some(first + lines.as_ref().map_or(0, |lines| lines.before(&text, field)))
    }

    /// Replaces the value of this generated item, and keeps any comments that the user wrote into it.
    pub fn regenerated(&self, value: Json) -> Self {
        let commented = !self.0.borrows && self.0.text.as_deref().is_some_and(yaml::has_comments);
        commented.then(|| self.edited(self.value(), value.clone()).ok()).flatten().unwrap_or_else(|| Self::new(value))
    }

    /// Returns the item edited to `wanted`. The text is first rewritten to `clean`, the value without raygate's earlier
    /// edits, so that each field ends up where a first run would put it.
    pub fn edited(&self, clean: &Json, wanted: Json) -> Result<Self> {
        let Parts { frame, value, file, index, borrows, .. } = &*self.0;
        if wanted == *value {
            return Ok(self.clone());
        }
        if *borrows {
            return Ok(Self::new(wanted));
        }
        let rewrite = |text: &str, value: &Json| match frame {
            Frame::Element => yaml::rewrite(text, &vec![value.clone()].into()),
            _ => yaml::rewrite(text, value),
        };
        let text = &*self.text();
        let taken_back = if clean == value { text.to_owned() } else { rewrite(text, clean)? };
        // Going through `clean` would separate a user's comment from the inserted line that it belongs to.
        let is_commented = || {
            clean != value && yaml::has_comments(text) && !rewrite(&taken_back, value).is_ok_and(|same| same == text)
        };
        let text = if wanted == *clean {
            taken_back
        } else {
            rewrite(if is_commented() { text } else { &taken_back }, &wanted)?
        };
        let (text, value) = (Some(text.as_str().into()), wanted.shared());
        Ok(Parts { text, frame: *frame, value, file: file.clone(), index: *index, ..Parts::default() }.into())
    }
}
