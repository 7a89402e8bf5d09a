//! Follows the addresses of a record through a workload that the user may have changed since.

use std::collections::{HashMap, HashSet};

use crate::json::Json;

/// Returns the name by which a worker group or a container is found again, since users reorder them.
pub fn element_name(element: &Json) -> String {
    element["groupName"].as_str().or(element["name"].as_str()).unwrap_or_default().replace('/', "_")
}

/// Finds the values at recorded addresses. It caches positions, so look up a list's elements before changing the list.
pub struct Finder<'r> {
    /// The address of each list, with each name that the record knows in it.
    recorded: HashSet<(&'r str, &'r str)>,
    /// For the lists in which an element has moved, the first position of each name.
    positions: HashMap<&'r str, HashMap<String, usize>>,
}

/// Returns each step of an address, with the address of its parent.
fn steps(at: &str) -> impl Iterator<Item = (&str, &str)> {
    at.match_indices('/').map(|(slash, _)| (&at[..slash], at[slash + 1..].split('/').next().unwrap_or_default()))
}

impl<'r> Finder<'r> {
    pub fn new(addresses: impl Iterator<Item = &'r str>) -> Self {
        let elements = addresses.flat_map(steps).filter_map(|(list, step)| Some((list, step.split_once('=')?.1)));
        Self { recorded: elements.collect(), positions: HashMap::new() }
    }

    pub fn find<'v>(&mut self, workload: &'v mut Json, at: &'r str) -> Option<&'v mut Json> {
        steps(at).try_fold(workload, |value, (before, step)| match value.as_array() {
            Some(list) => {
                let position = self.position(list, before, step)?;
                value.as_array_mut()?.get_mut(position)
            }
            None => value.get_mut(step),
        })
    }

    fn position(&mut self, list: &[Json], at: &'r str, step: &str) -> Option<usize> {
        let (index, name) = step.split_once('=')?;
        let index: usize = index.parse().ok()?;
        let here = list.get(index).map(element_name);
        if here.as_deref() == Some(name) {
            return Some(index);
        }
        let by_name = || list.iter().enumerate().rev().map(|(position, it)| (element_name(it), position)).collect();
        let moved = self.positions.entry(at).or_insert_with(by_name).get(name).copied();
        // An element at the old position was renamed, unless the record knows it under its own name.
        moved.or(here.filter(|here| !self.recorded.contains(&(at, here.as_str()))).map(|_| index))
    }
}
