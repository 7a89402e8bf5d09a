//! What a tree means, with aliases and merge keys resolved.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Number, Value};

use super::tree::{Collection, MAX_DEPTH, Node, Shape};

/// Roughly how many bytes the aliases of one document may stand for.
const MAX_EXPANSION: usize = 64 << 20;

/// How unquoted scalars get their type.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Typing {
    /// As kubectl reads them, by YAML 1.1: `on` is true and `0644` is octal.
    #[default]
    Kubernetes,
    /// As they were typed, except for null. The configuration's schema then decides.
    Text,
}

#[derive(Default)]
pub struct Reader {
    typing: Typing,
    anchors: HashMap<usize, Value>,
    expanded: usize,
    /// The first key met that stands twice in one mapping. The later value is the one read.
    pub repeated_key: Option<String>,
}

impl Reader {
    pub fn new(typing: Typing) -> Self {
        Self { typing, ..Self::default() }
    }

    pub fn read(&mut self, node: &Node) -> Result<Value> {
        let value = match &node.shape {
            Shape::Scalar { text, plain: true } => resolve(text, self.typing),
            Shape::Scalar { text, plain: false } => Value::from(text.as_str()),
            Shape::Alias(anchor) => {
                let value = self.anchors.get(anchor).context("an alias stands inside its own anchor")?;
                self.expanded += weight(value, 0)?;
                ensure!(self.expanded < MAX_EXPANSION, "its aliases expand to more than 64 MiB");
                value.clone()
            }
            Shape::Collection(collection) if collection.mapping => Value::Object(self.mapping(collection)?),
            Shape::Collection(list) => {
                list.children.iter().map(|child| self.read(&child.node)).collect::<Result<_>>()?
            }
        };
        self.bind(node.anchor, &value);
        Ok(value)
    }

    /// Makes later aliases of `anchor` read as `value`.
    pub fn bind(&mut self, anchor: usize, value: &Value) {
        if anchor != 0 {
            self.anchors.insert(anchor, value.clone());
        }
    }

    /// The entries that the value of a merge key brings in.
    pub fn merged(&mut self, node: &Node) -> Result<Map<String, Value>> {
        let sources = match self.read(node)? {
            Value::Array(sources) => sources,
            source => vec![source],
        };
        let mut merged = Map::new();
        for source in sources {
            let Value::Object(source) = source else { bail!("a merge key (`<<`) needs a mapping or a list of them") };
            for (key, value) in source {
                merged.entry(key).or_insert(value);
            }
        }
        Ok(merged)
    }

    fn mapping(&mut self, collection: &Collection) -> Result<Map<String, Value>> {
        let (mut own, mut inherited) = (Map::new(), Map::new());
        for child in &collection.children {
            let Some(key) = &child.key else { continue };
            if key.anchor != 0 {
                self.bind(key.anchor, &Value::from(key.name.as_str()));
            }
            if key.merge {
                inherited.extend(self.merged(&child.node)?);
            } else if own.insert(key.name.clone(), self.read(&child.node)?).is_some() {
                self.repeated_key.get_or_insert_with(|| key.name.clone());
            }
        }
        if inherited.is_empty() {
            return Ok(own);
        }
        inherited.extend(own);
        Ok(inherited)
    }
}

fn weight(value: &Value, depth: usize) -> Result<usize> {
    ensure!(depth < MAX_DEPTH, "its aliases nest deeper than {MAX_DEPTH} levels");
    let inner = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(|item| weight(item, depth + 1)).sum::<Result<_>>()?,
        Value::Object(map) => map.iter().map(|(key, v)| Ok(key.len() + weight(v, depth + 1)?)).sum::<Result<_>>()?,
        _ => 0,
    };
    Ok(size_of::<Value>() + inner)
}

/// The value of an unquoted scalar.
pub fn resolve(text: &str, typing: Typing) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        _ if typing == Typing::Text => text.into(),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => true.into(),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => false.into(),
        _ => number(text).map_or_else(|| text.into(), Value::Number),
    }
}

/// The spellings of true and false that YAML 1.1 and Istio share.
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
    match u64::from_str_radix(digits, radix).map(i128::from) {
        Ok(size) => Number::from_i128(if text.starts_with('-') { -size } else { size }),
        Err(_) => Number::from_f64(text.parse().ok()?),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::yaml::tree::parse;

    fn read(text: &str, typing: Typing) -> Result<Value> {
        Reader::new(typing).read(&parse(text)?)
    }

    #[test]
    fn scalars_read_as_kubectl_reads_them() {
        let value = read("[0644, on, 'on', 1_000, 0x1F, -3, 1.5, 1Gi, 2.44.1, ~, !!str 5, 0]", Typing::Kubernetes);
        assert_eq!(value.unwrap(), json!([420, true, "on", 1000, 31, -3, 1.5, "1Gi", "2.44.1", null, "5", 0]));
    }

    #[test]
    fn text_typing_keeps_the_spelling() {
        assert_eq!(read("[1.30, on, 0644, null]", Typing::Text).unwrap(), json!(["1.30", "on", "0644", null]));
    }

    #[test]
    fn own_keys_win_over_merged_ones_also_as_kpt_writes_them() {
        let value = read("a: &a {p: 1, q: 1}\nb:\n  q: 2\n  !!merge <<: *a\n", Typing::Kubernetes).unwrap();
        assert_eq!(value["b"], json!({"p": 1, "q": 2}));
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
