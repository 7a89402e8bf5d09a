//! Reads and writes the record's text. Old formats must stay readable: `docs/contributing/architecture.md` has them,
//! and `tests/stored` holds a sample of each.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::json::{Json, Map, bounded};

const DAMAGED: &str = "this record is damaged. Restore it, or remove it together with the fields that it lists";
/// This prefix on a step of an address says that raygate made the mapping or list.
const MADE: char = '+';
/// This limit is far above what the largest workload needs. Without it a short record could demand unbounded work.
const MAX_EDITS: usize = 1_000_000;
/// This limit is deeper than any field that raygate edits.
const MAX_STEPS: usize = 32;
/// An edit longer than this has its addresses on the next line, so that adding a group changes only that line.
const SHORT_EDIT: usize = 80;

/// One line of the record, which says what raygate did to the mappings or lists at the addresses in `at`.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Line<At> {
    /// The keys that were set, with their new values.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub set: Map,
    /// The earlier values of the keys that existed before.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub was: Map,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub add: Vec<Json>,
    pub at: At,
}

/// What was done at each address. `{}` and `[]` are set where they were made to hold deeper edits.
pub type Edits = IndexMap<String, Line<()>>;

/// One edit, apart from where it was made.
#[derive(PartialEq, Eq, Hash)]
enum Edit<'a> {
    Key { key: &'a str, set: Option<&'a Json>, was: Option<&'a Json> },
    Add(&'a [Json]),
}

/// Writes format 2, which lists each edit once, with all the addresses at which it was made.
pub fn write(edits: &Edits) -> String {
    let is_made = |at: &str, key: &str| {
        let is_empty = |value: &Json| (value.is_object() || value.is_array()) && value.children().next().is_none();
        edits.get(at).is_some_and(|line| line.set.get(key).is_some_and(is_empty) && !line.was.contains_key(key))
    };
    let mut made = HashSet::new();
    let mut marked = Vec::new();
    for at in edits.keys() {
        let mut address = String::new();
        for (slash, _) in at.match_indices('/') {
            let (parent, rest) = (&at[..slash], &at[slash + 1..]);
            let step = rest.split('/').next().unwrap_or(rest);
            address.push('/');
            if is_made(parent, step) {
                made.insert((parent, step));
                address.push(MADE);
            }
            address += step;
        }
        marked.push(address);
    }

    let mut places: IndexMap<Edit, Vec<&str>> = IndexMap::new();
    for ((at, Line { set, was, add, .. }), address) in edits.iter().zip(&marked) {
        let keys = set.keys().chain(was.keys().filter(|key| !set.contains_key(key)));
        let keys = keys.filter(|key| !made.contains(&(at.as_str(), key.as_str())));
        let keys = keys.map(|key| Edit::Key { key, set: set.get(key), was: was.get(key) });
        for edit in keys.chain((!add.is_empty()).then_some(Edit::Add(add))) {
            places.entry(edit).or_default().push(address.strip_prefix("/spec/").unwrap_or(address));
        }
    }
    let mut lines: IndexMap<_, Line<&[&str]>> = IndexMap::new();
    for (edit, at) in &places {
        // Groups often differ only in this key. With the key on its own line, a new group leaves the other edits alone.
        let varies = matches!(edit, Edit::Key { key: "max-worker-port", .. });
        let line = lines.entry((at, varies)).or_insert_with(|| Line { at: at.as_slice(), ..Line::default() });
        match *edit {
            Edit::Key { key, set, was } => {
                line.set.extend(set.map(|value| (key, value)));
                line.was.extend(was.map(|value| (key, value)));
            }
            Edit::Add(elements) => line.add = elements.into(),
        }
    }
    let mut text = String::from("{\"format\":2}\n");
    for (&(_, varies), line) in &lines {
        let object = json!(line).to_string();
        let (edit, places) = object.rsplit_once(",\"at\":[").unwrap_or_default();
        let gap = if varies || edit.len() > SHORT_EDIT { "\n " } else { "" };
        text.extend([edit, ",", gap, "\"at\":[", places, "\n"]);
    }
    // Flux and envsubst would rewrite `${` and `$$`. In JSON a `$` occurs only inside a string.
    text.replace("${", "\\u0024{").replace("$$", "\\u0024\\u0024")
}

/// Parses either format. Addresses come back in full, and each mapping or list that raygate made gets its own line.
pub fn read(text: &str) -> Result<Vec<Line<Vec<String>>>> {
    let mut values = serde_json::Deserializer::from_str(bounded(text).context(DAMAGED)?).into_iter::<Value>();
    let format = values.next().and_then(Result::ok).and_then(|header| header["format"].as_u64()).context(DAMAGED)?;
    if !(1..=2).contains(&format) {
        bail!("a later raygate wrote this record, in format {format}. Upgrade raygate");
    }
    let mut lines = Vec::new();
    let mut edits = 0;
    for value in values {
        let value = value.context(DAMAGED)?;
        if format == 1 {
            let Line::<String> { set, was, add, at } = serde_json::from_value(value).context(DAMAGED)?;
            lines.push(Line { set, was, add, at: vec![at] });
            continue;
        }
        let mut line: Line<Vec<String>> = serde_json::from_value(value).context(DAMAGED)?;
        edits += line.at.len() * (MAX_STEPS + line.set.len() + line.add.len());
        ensure!(edits <= MAX_EDITS && line.at.iter().all(|at| at.matches('/').count() < MAX_STEPS), DAMAGED);
        for at in &mut line.at {
            *at = unmarked(at, !line.add.is_empty(), &mut lines);
        }
        lines.push(line);
    }
    Ok(lines)
}

/// Returns the full address without `+` marks, and adds a line to `lines` for each marked step.
fn unmarked(marked: &str, is_list: bool, lines: &mut Vec<Line<Vec<String>>>) -> String {
    let (mut at, steps) = marked.strip_prefix('/').map_or(("/spec".to_owned(), marked), |steps| (String::new(), steps));
    let mut steps = steps.split('/').peekable();
    while let Some(step) = steps.next() {
        if let Some(key) = step.strip_prefix(MADE) {
            let empty = if is_list && steps.peek().is_none() { Vec::new().into() } else { Map::new().into() };
            lines.push(Line { set: Map::from_iter([(key, empty)]), at: vec![at.clone()], ..Line::default() });
        }
        at.extend(["/", step.trim_start_matches(MADE)]);
    }
    at
}
