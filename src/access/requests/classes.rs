//! The values of one dimension, in classes that no test of the current question tells apart.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::automaton::Automaton;
use super::formula::Test;
use super::glob::Glob;
use super::grammar::Grammar;

/// Half-open ranges in ascending order.
pub(super) type Ranges = Vec<(usize, usize)>;

pub(super) enum Classes {
    /// The lowest number of each class, ascending, and the greatest number of all.
    Numbers(Vec<u128>, u128),
    Texts(Texts),
}

#[derive(Default)]
pub(super) struct Texts {
    /// An example of each class, the most readable first. `None` stands for an absent value.
    pub examples: Vec<Option<String>>,
    /// The classes that consist of one value which a test names.
    pub named: FxHashMap<String, usize>,
    /// The classes that no value or glob matches, ascending.
    pub others: Vec<usize>,
    /// The classes that each glob matches, ascending.
    matched: FxHashMap<Glob, Vec<usize>>,
}

impl Classes {
    pub fn of_numbers(lowest: u128, greatest: u128, tests: &[&Test]) -> Self {
        let cuts = tests.iter().flat_map(|test| match test {
            Test::Between(first, last) => [Some(*first), last.checked_add(1)],
            _ => [None, None],
        });
        let mut starts: Vec<_> = cuts.flatten().filter(|cut| (lowest..=greatest).contains(cut)).collect();
        starts.push(lowest);
        starts.sort_unstable();
        starts.dedup();
        Self::Numbers(starts, greatest)
    }

    /// Finds the classes of `tests`, which must hold no duplicates. Returns `None` if `spend` refuses the work.
    pub fn of_texts(grammar: Grammar, tests: &[&Test], spend: impl FnMut(usize) -> bool) -> Option<Self> {
        let values = tests.iter().filter_map(|test| if let Test::Is(value) = test { Some(value) } else { None });
        let values: Vec<_> = values.map(String::as_str).filter(|value| grammar.holds(value)).collect();
        let globs = tests.iter().filter_map(|test| if let Test::Matches(glob) = test { Some(glob) } else { None });
        let globs: Vec<_> = globs.collect();

        // Each example, with the positions of the globs and then the values that it matches.
        let mut examples: Vec<(String, Vec<usize>)> = Vec::new();
        let usual = || grammar.preferred().iter().chain(&values).map(|&text| text.to_owned());
        if globs.is_empty() {
            let positions: FxHashMap<_, _> = values.iter().zip(0..).map(|(&value, at)| (value, at)).collect();
            let mut others =
                (0..=values.len()).map(|n| format!("{}{n}", if grammar == Grammar::Path { "/" } else { "" }));
            let other = others.find(|text| !positions.contains_key(text.as_str()));
            for text in usual().chain(other) {
                let position = positions.get(text.as_str()).copied();
                examples.push((text, position.into_iter().collect()));
            }
        } else {
            let spelled: Vec<_> = values.iter().map(|value| Glob::of_text(value)).collect();
            let automaton = Automaton::new(globs.iter().copied().chain(&spelled));
            let shortest = automaton.explore(grammar, spend)?;
            let filled = globs.iter().filter_map(|glob| String::from_utf8(glob.example(grammar.filler())).ok());
            examples.extend(usual().chain(filled).map(|text| (text.clone(), automaton.matches(&text))));
            examples.extend(shortest);
        }

        let mut found = Texts::default();
        if grammar == Grammar::Value {
            (found.examples, found.others) = (vec![None], vec![0]);
        }
        let (mut matched, mut seen) = (vec![Vec::new(); globs.len()], FxHashSet::default());
        for (text, positions) in examples.iter().filter(|(text, at)| grammar.holds(text) && seen.insert(at.clone())) {
            let class = found.examples.len();
            found.others.extend(positions.is_empty().then_some(class));
            for &position in positions {
                match matched.get_mut(position) {
                    Some(classes) => classes.push(class),
                    None => drop(found.named.insert(text.clone(), class)),
                }
            }
            found.examples.push(Some(text.clone()));
        }
        found.matched = globs.into_iter().cloned().zip(matched).collect();
        Some(Self::Texts(found))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(starts, _) => starts.len(),
            Self::Texts(found) => found.examples.len(),
        }
    }

    /// Returns the lowest and the greatest number of a class.
    pub fn bounds(&self, class: usize) -> Option<(u128, u128)> {
        let Self::Numbers(starts, greatest) = self else { return None };
        Some((*starts.get(class)?, starts.get(class + 1).map_or(*greatest, |next| next - 1)))
    }

    /// Returns the classes that pass `test`, which must be one of the tests that the classes were made for.
    pub fn passing(&self, test: &Test) -> Ranges {
        match (self, test) {
            (Self::Numbers(starts, _), Test::Between(first, last)) => {
                vec![(starts.partition_point(|start| start < first), starts.partition_point(|start| start <= last))]
            }
            (Self::Texts(found), Test::Is(value)) => ranges(found.named.get(value).copied()),
            (Self::Texts(found), Test::Matches(glob)) => ranges(found.matched.get(glob).into_iter().flatten().copied()),
            (Self::Texts(found), Test::NamedAmong(all)) => {
                ranges(found.named.iter().filter(|it| all.contains_key(it.0)).map(|it| *it.1).sorted())
            }
            (Self::Texts(found), Test::Present) => {
                vec![(usize::from(found.examples.first() == Some(&None)), found.examples.len())]
            }
            _ => Vec::new(),
        }
    }
}

/// Joins ascending numbers into half-open ranges.
pub(super) fn ranges(numbers: impl IntoIterator<Item = usize>) -> Ranges {
    let mut ranges: Ranges = Vec::new();
    for number in numbers {
        match ranges.last_mut() {
            Some((_, end)) if *end == number => *end += 1,
            _ => ranges.push((number, number + 1)),
        }
    }
    ranges
}
