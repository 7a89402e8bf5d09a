//! Turns a tree into its value, with aliases and merge keys resolved.

use std::collections::HashMap;

use serde_json::Number;

use super::Fault;
use super::parse::MAX_DEPTH;
use super::tree::{Collection, Node, Shape};
use crate::json::{Json, Map};

type Result<T> = std::result::Result<T, Fault>;

/// Roughly how many MiB of memory the anchors and aliases of one input may take.
const MAX_EXPANSION: usize = 128;

/// The bytes that one value takes once it is no longer shared, as when serde reads it.
const VALUE_BYTES: usize = size_of::<serde_json::Value>();

/// How unquoted scalars get their type.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Typing {
    /// Scalars are typed as kubectl types them, by YAML 1.1: `on` is true and `0644` is octal.
    #[default]
    Kubernetes,
    /// Every scalar except null stays text. The configuration's schema then decides its type.
    Text,
}

/// A key on whose value tools disagree.
pub struct Doubt {
    pub key: String,
    /// If true, a later merge key brings in another value, which kubectl prefers and kustomize does not. If false, the
    /// key appears twice.
    pub merged: bool,
    /// The byte offset of the second key, or of the merge key.
    pub at: usize,
}

/// Reads trees as values. It keeps the anchors that it has passed, and limits what their aliases expand to.
#[derive(Default)]
pub struct Reader {
    typing: Typing,
    /// The value and the size of each anchor, by the parser's number.
    anchors: HashMap<usize, (Json, Weight)>,
    expanded: usize,
    /// The offset of the entry that is being read.
    at: usize,
    doubts: Vec<Doubt>,
}

impl Reader {
    pub fn new(typing: Typing) -> Self {
        Self { typing, ..Self::default() }
    }

    pub fn read(&mut self, node: &Node) -> Result<Json> {
        let value = match &node.shape {
            Shape::Scalar { text, plain: true } => resolve(text, self.typing),
            Shape::Scalar { text, plain: false } => Json::from(text.as_str()),
            Shape::Alias(anchor) => {
                let inside = || Fault::new(self.at, "this alias stands inside its own anchor. Write the value out");
                let (value, weight) = self.anchors.get(anchor).ok_or_else(inside)?;
                self.expanded = add_expansion(self.expanded, *weight, self.at)?;
                value.clone()
            }
            Shape::Collection(collection) if collection.mapping => self.mapping(collection)?.into(),
            Shape::Collection(list) => {
                let mut elements = Vec::with_capacity(list.children.len());
                for child in &list.children {
                    self.at = child.start;
                    elements.push(self.read(&child.node)?);
                }
                elements.into()
            }
            Shape::Skimmed => Json::Null,
            Shape::Folded(value) => value.clone(),
        };
        if node.anchor != 0 {
            self.expanded = add_expansion(self.expanded, Weight::of(&value), self.at)?;
            self.bind(node.anchor, &value);
        }
        Ok(value)
    }

    /// Makes later aliases of `anchor` read as `value`.
    pub fn bind(&mut self, anchor: usize, value: &Json) {
        if anchor != 0 {
            self.anchors.insert(anchor, (value.clone(), Weight::of(value)));
        }
    }

    fn record_doubt(&mut self, key: &str, merged: bool, at: usize) {
        if self.doubts.iter().all(|doubt| doubt.merged != merged) {
            self.doubts.push(Doubt { key: key.into(), merged, at });
        }
    }

    /// Takes the first doubt of each kind since the last call, with offsets counted from `start`.
    pub fn take_doubts(&mut self, start: usize) -> Vec<Doubt> {
        self.doubts.drain(..).map(|doubt| Doubt { at: doubt.at.saturating_sub(start), ..doubt }).collect()
    }

    /// Forgets the document's anchors. The memory that they took still counts towards `MAX_EXPANSION`.
    pub fn end_document(&mut self) {
        self.anchors.clear();
    }

    /// Returns the entries that `node`, the value of a merge key (`<<`), brings in.
    pub fn merged(&mut self, node: &Node) -> Result<Map> {
        let value = self.read(node)?;
        let mut merged = Map::new();
        for source in value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
            let Json::Object(source) = source else {
                return Err(Fault::new(self.at, "a merge key (`<<`) needs a mapping or a list of them. Give it one"));
            };
            for (key, value) in source.iter() {
                if !merged.contains_key(key) {
                    merged.insert(key, value.clone());
                }
            }
        }
        Ok(merged)
    }

    fn mapping(&mut self, collection: &Collection) -> Result<Map> {
        let (mut own, mut inherited) = (Map::with_capacity(collection.children.len()), Map::new());
        for child in &collection.children {
            let Some(key) = &child.key else { continue };
            self.at = child.start;
            if key.anchor != 0 {
                self.bind(key.anchor, &Json::from(key.name.as_str()));
            }
            if key.merge {
                let merged = self.merged(&child.node)?;
                if let Some((key, _)) = merged.iter().find(|(key, value)| own.get(key).is_some_and(|own| own != *value))
                {
                    self.record_doubt(key, true, child.start);
                }
                inherited.extend(merged.iter());
            } else if own.insert(&key.name, self.read(&child.node)?).is_some() {
                self.record_doubt(&key.name, false, child.start);
            }
        }
        if inherited.is_empty() {
            return Ok(own);
        }
        inherited.extend(own.iter());
        Ok(inherited)
    }
}

/// The memory and the depth of nesting that a value takes once its aliases are expanded.
#[derive(Clone, Copy)]
struct Weight {
    bytes: usize,
    depth: usize,
}

impl Weight {
    fn of(value: &Json) -> Self {
        let own = Self { bytes: VALUE_BYTES, depth: 0 };
        let add = |sum: Self, key: usize, inner: Self| Self {
            bytes: sum.bytes + key + inner.bytes,
            depth: sum.depth.max(inner.depth + 1),
        };
        match value {
            Json::String(text) => Self { bytes: own.bytes + text.len(), ..own },
            Json::Array(items) => items.iter().fold(own, |sum, item| add(sum, 0, Self::of(item))),
            Json::Object(map) => map.iter().fold(own, |sum, (key, v)| add(sum, own.bytes + key.len(), Self::of(v))),
            _ => own,
        }
    }
}

fn add_expansion(spent: usize, Weight { bytes, depth }: Weight, at: usize) -> Result<usize> {
    let excess = match spent + bytes {
        _ if depth >= MAX_DEPTH => format!("nest deeper than {MAX_DEPTH} levels"),
        total if total > MAX_EXPANSION << 20 => format!("expand to more than {MAX_EXPANSION} MiB"),
        total => return Ok(total),
    };
    Err(Fault::limit(at, format!("the aliases up to here {excess}. Use fewer")))
}

/// Returns the value of an unquoted scalar.
fn resolve(text: &str, typing: Typing) -> Json {
    match keyword(text) {
        Some(Json::Null) => Json::Null,
        _ if typing == Typing::Text => text.into(),
        word => word.or_else(|| number(text).map(Json::Number)).unwrap_or_else(|| text.into()),
    }
}

/// Returns the null or boolean that YAML 1.1 reads `text` as, if there is one.
pub fn keyword(text: &str) -> Option<Json> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Json::Null),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => Some(true.into()),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => Some(false.into()),
        _ => None,
    }
}

/// Reads the spellings of true and false that YAML 1.1 and Istio share.
pub fn truth(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "yes" | "y" | "on" => Some(true),
        "false" | "no" | "n" | "off" => Some(false),
        _ => None,
    }
}

fn number(text: &str) -> Option<Number> {
    if !text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | '.')) {
        return None;
    }
    let text = text.replace('_', "");
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let (radix, digits) = [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((radix, unsigned.strip_prefix(prefix).filter(|rest| !rest.is_empty())?)))
        .unwrap_or((10, unsigned));
    // Rust would take a second sign here, and YAML does not.
    if digits.starts_with('+') {
        return None;
    }
    match u64::from_str_radix(digits, radix).map(i128::from) {
        Ok(size) => Number::from_i128(if text.starts_with('-') { -size } else { size }),
        Err(_) => Number::from_f64(text.parse().ok()?),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::literal;
    use crate::yaml::read;

    #[test]
    fn scalars_read_as_kubectl_reads_them() {
        let value = read("[0644, on, 'on', 1_000, 0x1F, -3, 1.5, 1Gi, 2.44.1, ~, !!str 5, 0]", Typing::Kubernetes);
        assert_eq!(value.unwrap(), literal!([420, true, "on", 1000, 31, -3, 1.5, "1Gi", "2.44.1", null, "5", 0]));
        assert_eq!(read("[+5, ++5, 0+5, 0x+5]", Typing::Kubernetes).unwrap(), literal!([5, "++5", "0+5", "0x+5"]));
    }

    #[test]
    fn text_typing_keeps_the_spelling() {
        assert_eq!(read("[1.30, on, 0644, null]", Typing::Text).unwrap(), literal!(["1.30", "on", "0644", null]));
    }

    #[test]
    fn own_keys_win_over_merged_ones_also_as_kpt_writes_them() {
        let value = read("a: &a {p: 1, q: 1}\nb:\n  q: 2\n  !!merge <<: *a\n", Typing::Kubernetes).unwrap();
        assert_eq!(value["b"], literal!({"p": 1, "q": 2}));
    }

    #[test]
    fn runaway_aliases_and_nesting_are_errors() {
        let levels: Vec<_> = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
        let error = read(&format!("a0: &a0 x\n{}", levels.concat()), Typing::Kubernetes).unwrap_err();
        assert!(error.to_string().contains("expand"));
        assert!(read("a: &a [*a]", Typing::Kubernetes).is_err());
        assert!(read(&"[".repeat(5000), Typing::Kubernetes).is_err());
    }
}
