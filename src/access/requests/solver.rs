//! Builds the `Space` of some formulas, and limits the work that is done in that space.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::classes::Classes;
use super::diagrams::{Bits, Diagrams};
use super::formula::{Dimension, FIRST_IPV6, Requests, Term, Test};
use super::grammar::Grammar;
use super::space::{Axis, Space, Terms};
use crate::istio::TrustDomains;

/// The steps that a solver starts with. Each question adds steps for itself and for each of its tests, so the total
/// work stays linear in the input, however many workloads one hard policy selects.
const BUDGET: usize = 4_000_000;
const BUDGET_PER_QUESTION: usize = 200_000;
const BUDGET_PER_TEST: usize = 2_000;
/// Between questions, a solver that holds more nodes than this starts afresh.
const KEPT_NODES: usize = 4_000_000;
const MOST_VARIABLES: usize = 1 << 15;

/// The solver's budget ran out. Nothing is known about the sets, so they must not be taken for empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TooComplex;

/// Answers questions about sets, and reuses the work that they have in common.
pub struct Solver {
    diagrams: Diagrams,
    /// A cache of the classes that needed an automaton to find.
    texts: FxHashMap<(Grammar, Vec<Test>), Rc<Classes>>,
}

impl Default for Solver {
    fn default() -> Self {
        Self { diagrams: Diagrams::new(64, BUDGET), texts: FxHashMap::default() }
    }
}

/// The distinct tests of some formulas, by dimension, in the order in which they first appear.
#[derive(Default)]
struct Vocabulary<'f> {
    dimensions: Vec<(&'f Dimension, Vec<&'f Test>)>,
    positions: FxHashMap<&'f Dimension, usize>,
    tests: FxHashSet<(usize, &'f Test)>,
    terms: Terms,
    /// The facts that a short conjunction tests together, each with its rank in the order of the variables.
    paired: FxHashMap<&'f Dimension, usize>,
}

impl<'f> Vocabulary<'f> {
    fn add_dimension(&mut self, dimension: &'f Dimension) -> usize {
        *self.positions.entry(dimension).or_insert_with(|| {
            self.dimensions.push((dimension, Vec::new()));
            self.dimensions.len() - 1
        })
    }

    fn add(&mut self, formula: &'f Requests) {
        if self.terms.insert(Rc::as_ptr(&formula.0), None).is_some() {
            return;
        }
        match &*formula.0 {
            Term::Test(dimension, test) => {
                let position = self.add_dimension(dimension);
                self.dimensions[position].1.extend(self.tests.insert((position, test)).then_some(test));
            }
            Term::Not(inner) => self.add(inner),
            Term::All(parts) | Term::Any(parts) => parts.iter().for_each(|part| self.add(part)),
        }
        let mut facts = Vec::new();
        if matches!(*formula.0, Term::All(_)) && few_facts(formula, &mut 32, &mut facts) && facts.len() > 1 {
            for fact in facts {
                let next = self.paired.len();
                self.paired.entry(fact).or_insert(next);
            }
        }
    }
}

/// Adds the facts of `formula` to `found`, and spends one of `left` on each part. Returns false if `left` runs out.
fn few_facts<'f>(formula: &'f Requests, left: &mut usize, found: &mut Vec<&'f Dimension>) -> bool {
    *left = left.saturating_sub(1);
    *left > 0
        && match &*formula.0 {
            Term::Test(dimension, _) => {
                found.extend(matches!(dimension, Dimension::Fact { .. }).then_some(dimension));
                true
            }
            Term::Not(inner) => few_facts(inner, left, found),
            Term::All(parts) | Term::Any(parts) => parts.iter().all(|part| few_facts(part, left, found)),
        }
}

impl Solver {
    /// Runs `question` in the space of `formulas`.
    /// The question may ask only for the sets of those formulas and their parts.
    pub fn solve<'f, T>(
        &mut self,
        trust: &TrustDomains,
        formulas: impl IntoIterator<Item = &'f Requests>,
        question: impl FnOnce(&mut Space) -> T,
    ) -> Result<T, TooComplex> {
        use Dimension::{Account, Method, Namespace, Path, Peer, Port};
        static ALWAYS: [Dimension; 6] = [Port, Peer, Namespace, Account, Method, Path];
        let mut vocabulary = Vocabulary::default();
        for dimension in &ALWAYS {
            vocabulary.add_dimension(dimension);
        }
        formulas.into_iter().for_each(|formula| vocabulary.add(formula));
        let left = self.diagrams.budget.get().min(BUDGET);
        self.diagrams.budget.set(left + BUDGET_PER_QUESTION + BUDGET_PER_TEST * vocabulary.terms.len());

        // Dimensions that are tested together must be adjacent, or the diagrams grow by a factor for each rule. The
        // order of the rules ensures this, unless a wider rule has named some of the facts earlier.
        vocabulary.dimensions.sort_by_cached_key(|&(dimension, _)| match dimension {
            Dimension::Header(_) => (Dimension::Header(String::new()), None),
            Dimension::Group(_) => (Dimension::Group(String::new()), None),
            Dimension::Fact { .. } => {
                (Dimension::Fact { condition: String::new(), key: String::new() }, vocabulary.paired.get(dimension))
            }
            other => (other.clone(), None),
        });
        let (mut axes, mut first) = (Vec::new(), 0);
        for (dimension, tests) in vocabulary.dimensions {
            let classes = self.classes(trust, dimension, &tests).ok_or(TooComplex)?;
            let count = classes.len().next_power_of_two().trailing_zeros() as usize;
            axes.push(Axis { dimension: dimension.clone(), classes, bits: Bits { first, count } });
            first += count;
        }
        if first > self.diagrams.variables() || self.diagrams.size > KEPT_NODES {
            let variables = Some(first.max(64).next_power_of_two()).filter(|count| *count <= MOST_VARIABLES);
            let variables = variables.and_then(|count| u16::try_from(count).ok()).ok_or(TooComplex)?;
            self.diagrams = Diagrams::new(variables, self.diagrams.budget.get());
        }
        let answer = question(&mut Space::new(&mut self.diagrams, trust, axes, vocabulary.terms));
        if self.diagrams.spend(1) { Ok(answer) } else { Err(TooComplex) }
    }

    fn classes(&mut self, trust: &TrustDomains, dimension: &Dimension, tests: &[&Test]) -> Option<Rc<Classes>> {
        let Some(grammar) = Grammar::of(dimension) else {
            let (least, greatest) = match dimension {
                Dimension::Port => (1, u16::MAX.into()),
                Dimension::Peer => (0, trust.all().len() as u128),
                Dimension::Fact { .. } | Dimension::Group(_) => (0, 1),
                _ => (0, u128::MAX),
            };
            // Plaintext and each address family get classes of their own, even if no test distinguishes them.
            let apart = Test::Between(0, if dimension.is_address() { FIRST_IPV6 - 1 } else { 0 });
            return Some(Rc::new(Classes::of_numbers(least, greatest, &[tests, &[&apart]].concat())));
        };
        let find = || Classes::of_texts(grammar, tests, |steps| self.diagrams.spend(steps)).map(Rc::new);
        if !tests.iter().any(|test| matches!(test, Test::Matches(_))) {
            return find();
        }
        let key = (grammar, tests.iter().copied().cloned().collect());
        if let Some(known) = self.texts.get(&key) {
            return Some(Rc::clone(known));
        }
        let classes = find()?;
        self.texts.insert(key, Rc::clone(&classes));
        Some(classes)
    }
}
