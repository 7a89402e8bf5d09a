//! Edits a workload and records the edits in `raygate.fn/inserted`, so that a later run can take them back.

mod finder;
mod format;

use std::collections::{HashMap, HashSet, VecDeque};
use std::rc::Rc;

use anyhow::{Context, Result, bail};
use finder::{Finder, element_name};
use format::{Edits, Line};

use crate::json::{Json, Map};
use crate::krm::annotations::{self, INSERTED, MANAGED_BY, WARNINGS};
use crate::krm::{Field, Step};
use crate::model::Edit;

/// Makes the edits, and marks the workload with them and with their `manager`.
pub fn apply(workload: &mut Json, manager: &str, edits: &[Edit]) -> Result<()> {
    let mut lines = Edits::new();
    // Annotations that end up empty are dropped, so an empty mapping of the user's must be noted.
    if let Some(empty) = workload["metadata"].get("annotations").filter(|v| v.as_object().is_none_or(Map::is_empty)) {
        line(&mut lines, "/metadata").was.insert("annotations", empty.clone());
    }
    for edit in edits {
        match edit {
            Edit::Set(field, value) => {
                let Some((Step::Key(key), parents)) = field.0.split_last() else { bail!("{field} is not a key") };
                let (at, parent) = descend(workload, parents, Map::new().into(), &mut lines)?;
                set(parent, &at, key, value.clone(), &mut lines).with_context(|| not_a("mapping", parents))?;
            }
            Edit::Append(field, value) => {
                let (at, list) = descend(workload, &field.0, Vec::new().into(), &mut lines)?;
                list.as_array_mut().with_context(|| not_a("list", &field.0))?.push(value.clone());
                line(&mut lines, &at).add.push(value.clone());
            }
        }
    }
    annotations::set(workload, MANAGED_BY, manager);
    if !lines.is_empty() {
        annotations::set(workload, INSERTED, format::write(&lines));
    }
    Ok(())
}

/// Keeps the order that each list has in `earlier`, where the user has put elements among or after raygate's. In `env`
/// the order decides what a `$(NAME)` means.
pub fn keep_order(earlier: &Json, workload: &mut Json, edits: &[Edit]) {
    let lists = edits.iter().filter_map(|edit| if let Edit::Append(field, _) = edit { Some(field) } else { None });
    for field in lists.collect::<HashSet<_>>() {
        let Some((before, after)) =
            field.of(earlier).as_array().zip(field.of_mut(workload).and_then(Json::as_array_mut))
        else {
            continue;
        };
        let mut positions: HashMap<_, VecDeque<_>> = HashMap::new();
        for (position, element) in before.iter().enumerate() {
            positions.entry(element_name(element)).or_default().push_back(position);
        }
        let mut position = |element: &Json| positions.get_mut(&element_name(element))?.pop_front();
        let mut placed: Vec<_> = after.drain(..).map(|element| (position(&element), element)).collect();
        if !placed.iter().filter_map(|(position, _)| *position).is_sorted() {
            placed.sort_by_key(|(position, _)| position.unwrap_or(usize::MAX));
        }
        after.extend(placed.into_iter().map(|(_, element)| element));
    }
}

fn not_a(kind: &str, steps: &[Step]) -> String {
    format!("{} is not a {kind}. Make it one", Field(steps.into()))
}

fn line<'a>(lines: &'a mut Edits, at: &str) -> &'a mut Line<()> {
    lines.entry(at.into()).or_default()
}

/// Sets `key` in the `mapping` at the address `at`, and records that in `lines`. Returns `None` if it is no mapping.
fn set(mapping: &mut Json, at: &str, key: &str, value: Json, lines: &mut Edits) -> Option<()> {
    let was = mapping.as_object_mut()?.insert(key, value.clone());
    // Whether `metadata.annotations` already exists depends on the orchestrator, and the record must not.
    if (at, key) != ("/metadata", "annotations") {
        let line = line(lines, at);
        line.set.insert(key, value);
        line.was.extend(was.map(|was| (key, was)));
    }
    Some(())
}

/// Returns the address and the value at `steps`. Missing parents are made as mappings, and the last step as `empty`.
fn descend<'a>(
    mut value: &'a mut Json,
    steps: &[Step],
    empty: Json,
    lines: &mut Edits,
) -> Result<(String, &'a mut Json)> {
    let mut at = String::new();
    let mut empty = Some(empty);
    for (depth, step) in steps.iter().enumerate() {
        let (segment, next) = match step {
            Step::Key(key) => {
                if value[key.as_str()].is_null() {
                    let made = empty.take_if(|_| depth + 1 == steps.len()).unwrap_or_else(|| Map::new().into());
                    set(value, &at, key, made, lines).with_context(|| not_a("mapping", &steps[..depth]))?;
                }
                (key.to_string(), value.get_mut(key))
            }
            Step::Index(index) => (format!("{index}={}", element_name(&value[*index])), step.of_mut(value)),
        };
        at = format!("{at}/{segment}");
        value = next.with_context(|| not_a("list", &steps[..depth]))?;
    }
    Ok((at, value))
}

/// Returns the workload without raygate's marks, and without every inserted value that is still as it was inserted.
pub fn undo(workload: &Json) -> Result<Json> {
    let lines = annotations::get(workload, INSERTED).map(format::read).transpose()?.unwrap_or_default();
    let mut lines: Vec<_> = lines.iter().flat_map(|line| line.at.iter().map(move |at| (at.as_str(), line))).collect();
    let mut clean = workload.clone();
    annotations::remove(&mut clean, |key| [MANAGED_BY, INSERTED, WARNINGS].contains(&key));
    let mut finder = Finder::new(lines.iter().map(|(at, _)| *at));
    // Undo the deepest edits first, so that a mapping or list that raygate made is empty when its turn comes.
    lines.sort_by_key(|(at, _)| std::cmp::Reverse(at.matches('/').count()));
    for (at, line) in &lines {
        match finder.find(&mut clean, at) {
            Some(Json::Array(list)) => Rc::make_mut(list).retain(|element| !line.add.contains(element)),
            Some(Json::Object(mapping)) => {
                let mapping = Rc::make_mut(mapping);
                for (key, value) in line.set.iter() {
                    match (mapping.get(key) == Some(value), line.was.get(key)) {
                        (true, Some(was)) => drop(mapping.insert(key, was.clone())),
                        (true, None) => drop(mapping.remove(key)),
                        (false, _) => {}
                    }
                }
            }
            _ => {}
        }
    }
    // A template's `local-config` mark may have been the last annotation.
    if let Some(metadata) = clean.get_mut("metadata").and_then(Json::as_object_mut) {
        let was = lines.iter().filter(|(at, _)| **at == *"/metadata").find_map(|(_, line)| line.was.get("annotations"));
        match (metadata.get("annotations").is_none_or(|now| now.as_object().is_some_and(Map::is_empty)), was) {
            (true, Some(was)) => drop(metadata.insert("annotations", was.clone())),
            (true, None) => drop(metadata.remove("annotations")),
            (false, _) => {}
        }
    }
    Ok(clean)
}
