//! One document of a stream, or one element of a ResourceList's `items`, together with its text.

use std::cell::OnceCell;
use std::rc::Rc;

use anyhow::{Context, Result};
use serde_json::Value;

use super::origin::{Lines, Origin};
use super::{Code, Field, Report, Resource, Subject, annotations, as_text, list_items};
use crate::yaml::{self, Doubt, Typing, write};

/// How an item's text stands in its surroundings.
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

/// Cheap to clone.
#[derive(Clone)]
pub struct Item(pub(super) Rc<Parts>);

#[derive(Default)]
pub(super) struct Parts {
    pub text: String,
    pub frame: Frame,
    pub value: Value,
    /// `value` lacks a CRD's `spec`.
    pub skimmed: bool,
    pub file: Option<Rc<str>>,
    /// The line of the user's file or input on which `text` starts.
    pub line: Option<usize>,
    /// Its position among the objects of the user's file.
    pub index: Option<usize>,
    pub doubts: Vec<Doubt>,
    /// It has an alias of an anchor outside itself, so its text cannot be parsed alone.
    pub borrows: bool,
    /// raygate wrote `text`, which holds nothing but `value`.
    pub written: bool,
    pub lines: OnceCell<Option<Lines>>,
}

impl From<Parts> for Item {
    fn from(parts: Parts) -> Self {
        Self(Rc::new(parts))
    }
}

impl Item {
    /// An item that raygate writes.
    pub fn new(value: Value) -> Self {
        Parts { text: write::document(&value), value, written: true, ..Parts::default() }.into()
    }

    /// Its value, in which a CRD's `spec` may be null.
    pub fn value(&self) -> &Value {
        &self.0.value
    }

    /// Its value in full, to be written out anew.
    pub(super) fn whole_value(&self) -> Result<Value> {
        if self.0.skimmed { self.read_again(Typing::Kubernetes) } else { Ok(self.0.value.clone()) }
    }

    /// The value with every scalar as it was typed.
    pub fn value_as_typed(&self) -> Result<Value> {
        if self.0.borrows { Ok(self.0.value.clone()) } else { self.read_again(Typing::Text) }
    }

    fn read_again(&self, typing: Typing) -> Result<Value> {
        let mut value = yaml::read(&self.0.text, typing)?;
        if self.0.frame == Frame::Element {
            value = value.get_mut(0).context("the item is empty")?.take();
        }
        Ok(value)
    }

    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref().or(annotations::path(self.value()))
    }

    /// Its position among the objects of its file.
    pub(super) fn index(&self) -> Option<usize> {
        let tracked =
            || annotations::INDEX.iter().find_map(|key| as_text(&self.value()["metadata"]["annotations"][key]));
        if self.0.file.is_some() { self.0.index } else { tracked()?.parse().ok() }
    }

    /// The line of `field`, or of as much of its path as the text spells out.
    pub(super) fn line_of(&self, field: &Field) -> Option<usize> {
        let (first, Parts { text, frame, lines, .. }) = (self.0.line?, &*self.0);
        let lines = lines.get_or_init(|| Lines::of(text, *frame == Frame::Element));
        Some(first + lines.as_ref().map_or(0, |lines| lines.before(field)))
    }

    /// Reports keys on whose value tools disagree. `repeated` is the code for one that stands twice.
    pub fn report_doubts(&self, repeated: Code, subject: &Subject, report: &mut Report) {
        for Doubt { key, merged, at } in &self.0.doubts {
            let below = yaml::line_ends(self.0.text.get(..*at).unwrap_or_default());
            let origin = self.0.line.map_or(Origin::Unknown, |first| Origin::Line(first + below));
            let place = Subject { origin, ..subject.clone() }.at("");
            if *merged {
                let message = format!(
                    "this merge key brings in another `{key}` than the one above it. raygate and kustomize take the \
                     one above, and kubectl the merged one. Put `<<` first in its mapping"
                );
                report.add(Code::AmbiguousMerge, &place, message);
            } else {
                report.add(repeated, &place, format!("the key `{key}` stands twice in one mapping. Keep one"));
            }
        }
    }

    /// The item as one object, whatever it holds.
    pub fn resource(&self) -> Resource<'_> {
        Resource { value: self.value(), item: self, member: None }
    }

    /// The item itself or, for a List, what it holds. A document of comments alone has none.
    pub fn resources(&self) -> Vec<Resource<'_>> {
        fn collect<'a>(resource: Resource<'a>, out: &mut Vec<Resource<'a>>) {
            match list_items(resource.value) {
                Some(values) => {
                    for (index, value) in values.iter().enumerate() {
                        collect(Resource { value, member: resource.member.or(Some(index)), ..resource }, out);
                    }
                }
                None if resource.value.is_null() => {}
                None => out.push(resource),
            }
        }
        let mut out = Vec::new();
        collect(self.resource(), &mut out);
        out
    }

    /// The item changed to `wanted`, by way of `clean`: itself without raygate's earlier edits.
    /// The detour puts each field where a first run would put it.
    pub fn edited(&self, clean: &Value, wanted: Value) -> Result<Self> {
        let Parts { text, frame, value, file, index, borrows, .. } = &*self.0;
        if wanted == *value {
            return Ok(self.clone());
        }
        if *borrows {
            return Ok(Self::new(wanted));
        }
        let rewrite = |text: &str, value: &Value| match frame {
            Frame::Element => yaml::rewrite(text, &Value::Array(vec![value.clone()])),
            _ => yaml::rewrite(text, value),
        };
        let taken_back = if clean == value { text.clone() } else { rewrite(text, clean)? };
        // The detour would part a comment from the inserted line that the user wrote it for.
        let is_commented = || {
            clean != value && yaml::has_comments(text) && !rewrite(&taken_back, value).is_ok_and(|same| same == *text)
        };
        let text = if wanted == *clean {
            taken_back
        } else {
            rewrite(if is_commented() { text } else { &taken_back }, &wanted)?
        };
        Ok(Parts { text, frame: *frame, value: wanted, file: file.clone(), index: *index, ..Parts::default() }.into())
    }
}
