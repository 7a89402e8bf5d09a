//! Binary decision diagrams. Each diagram is stored once, and each operation is cached and counted against a budget.
//!
//! Similar workloads need the same operations on the same diagrams, so all but the first cost only look-ups.

use std::cell::Cell;
use std::rc::Rc;

use biodivine_lib_bdd::{Bdd, BddNode, BddPointer, BddVariable, BddVariableSet, op_function};
use rustc_hash::FxHashMap;

/// A set of requests in one [`super::Space`]. Equal sets are equal values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Set(usize);

impl Set {
    pub const NONE: Self = Self(0);
    pub const EVERY: Self = Self(1);

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }
}

/// The variables that encode the number of a dimension's class, the highest bit first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Bits {
    pub first: usize,
    pub count: usize,
}

impl Bits {
    pub fn holds(self, variable: usize) -> bool {
        (self.first..self.first + self.count).contains(&variable)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum SetOperation {
    And(Set, Set),
    Or(Set, Set),
    Minus(Set, Set),
    Forget(Set, Bits),
    Numbers(Bits, Vec<(usize, usize)>),
}

type BoolOperator = fn(Option<bool>, Option<bool>) -> Option<bool>;

pub(super) struct Diagrams {
    variables: BddVariableSet,
    all: Vec<Rc<Bdd>>,
    positions: FxHashMap<Rc<Bdd>, Set>,
    results: FxHashMap<SetOperation, Set>,
    /// How many nodes `all` holds.
    pub size: usize,
    /// The steps that are left. At zero every result is meaningless, and no result is cached.
    pub budget: Cell<usize>,
}

impl Diagrams {
    pub fn new(variables: u16, budget: usize) -> Self {
        let (all, positions, results) = Default::default();
        let variables = BddVariableSet::new_anonymous(variables);
        let mut diagrams = Self { variables, all, positions, results, size: 0, budget: Cell::new(budget) };
        diagrams.intern(diagrams.variables.mk_false());
        diagrams.intern(diagrams.variables.mk_true());
        diagrams
    }

    pub fn variables(&self) -> usize {
        self.variables.num_vars().into()
    }

    /// Takes `steps` from the budget, and returns whether any budget is left.
    pub fn spend(&self, steps: usize) -> bool {
        self.budget.set(self.budget.get().saturating_sub(steps));
        self.budget.get() > 0
    }

    fn intern(&mut self, diagram: Bdd) -> Set {
        self.positions.get(&diagram).copied().unwrap_or_else(|| {
            let (set, diagram) = (Set(self.all.len()), Rc::new(diagram));
            self.size += diagram.size();
            self.all.push(Rc::clone(&diagram));
            self.positions.insert(diagram, set);
            set
        })
    }

    fn memoized(&mut self, operation: SetOperation, work: impl FnOnce(&mut Self) -> Bdd) -> Set {
        if let Some(known) = self.results.get(&operation) {
            return *known;
        }
        let Some(diagram) = self.spend(1).then(|| work(self)) else { return Set::NONE };
        if !self.spend(1) {
            return Set::NONE;
        }
        let set = self.intern(diagram);
        self.results.insert(operation, set);
        set
    }

    /// Wraps `operator` so that it spends the budget.
    /// The library calls it at every step, and stops where it gets an answer.
    fn metered(&self, operator: BoolOperator) -> impl Fn(Option<bool>, Option<bool>) -> Option<bool> {
        move |left, right| if self.spend(1) { operator(left, right) } else { Some(false) }
    }

    fn apply(&mut self, operation: SetOperation, left: Set, right: Set, operator: BoolOperator) -> Set {
        self.memoized(operation, |this| Bdd::binary_op(&this.all[left.0], &this.all[right.0], this.metered(operator)))
    }

    pub fn and(&mut self, left: Set, right: Set) -> Set {
        match (left, right) {
            (Set::NONE, _) | (_, Set::NONE) => Set::NONE,
            (Set::EVERY, other) | (other, Set::EVERY) => other,
            _ if left == right => left,
            _ => self.apply(SetOperation::And(left.min(right), left.max(right)), left, right, op_function::and),
        }
    }

    pub fn or(&mut self, left: Set, right: Set) -> Set {
        match (left, right) {
            (Set::EVERY, _) | (_, Set::EVERY) => Set::EVERY,
            (Set::NONE, other) | (other, Set::NONE) => other,
            _ if left == right => left,
            _ => self.apply(SetOperation::Or(left.min(right), left.max(right)), left, right, op_function::or),
        }
    }

    pub fn minus(&mut self, left: Set, right: Set) -> Set {
        match (left, right) {
            (Set::NONE, _) | (_, Set::EVERY) => Set::NONE,
            (_, Set::NONE) => left,
            _ if left == right => Set::NONE,
            _ => self.apply(SetOperation::Minus(left, right), left, right, op_function::and_not),
        }
    }

    /// Returns everything that differs from a member of `set` only in `bits`.
    pub fn forget(&mut self, set: Set, bits: Bits) -> Set {
        if set == Set::NONE || set == Set::EVERY || bits.count == 0 {
            return set;
        }
        self.memoized(SetOperation::Forget(set, bits), |this| {
            let (outer, inner) = (this.metered(op_function::and), this.metered(op_function::or));
            let forgotten = |variable: BddVariable| bits.holds(variable.to_index());
            // Unlike a plain operation, a nested one may leave its nodes in another order, and equal sets unequal.
            let nested = Bdd::binary_op_nested(&this.all[set.0], &this.all[Set::EVERY.0], forgotten, outer, inner);
            nested.and(&this.all[Set::EVERY.0])
        })
    }

    /// Returns the set in which `bits` encode a number in one of the ascending, half-open `ranges`.
    pub fn numbers(&mut self, bits: Bits, ranges: &[(usize, usize)]) -> Set {
        self.memoized(SetOperation::Numbers(bits, ranges.into()), |this| {
            let mut nodes = this.variables.mk_true().to_nodes();
            let root = this.add_tree(bits, 0, ranges, &mut nodes);
            // An operation merges equal nodes and puts them in canonical order, so that equal sets compare equal.
            match Bdd::from_nodes(&nodes) {
                Ok(tree) if !root.is_zero() => tree.and(&this.all[Set::EVERY.0]),
                Ok(_) => this.variables.mk_false(),
                // A failure must not be taken for the empty set, so it ends the budget.
                Err(_) => {
                    this.budget.set(0);
                    this.variables.mk_false()
                }
            }
        })
    }

    /// Adds to `nodes` the decision tree for the numbers from `lowest` on that the remaining `bits` can encode.
    fn add_tree(&self, bits: Bits, lowest: usize, ranges: &[(usize, usize)], nodes: &mut Vec<BddNode>) -> BddPointer {
        let end = lowest + (1 << bits.count);
        let ranges = &ranges[ranges.partition_point(|range| range.1 <= lowest)..];
        match ranges.first() {
            Some(&(first, last)) if first <= lowest && end <= last => BddPointer::one(),
            Some(&(first, last)) if first < end && first < last && bits.count > 0 && self.spend(1) => {
                let rest = Bits { first: bits.first + 1, count: bits.count - 1 };
                let [low, high] = [lowest, lowest.midpoint(end)].map(|half| self.add_tree(rest, half, ranges, nodes));
                nodes.push(BddNode::mk_node(BddVariable::from_index(bits.first), low, high));
                BddPointer::from_index(nodes.len() - 1)
            }
            _ => BddPointer::zero(),
        }
    }

    /// Returns the variables that are true in the least member of `set`, in ascending order.
    pub fn least(&self, set: Set) -> Option<Vec<usize>> {
        let diagram = &self.all[set.0];
        let (mut at, mut ones) = (diagram.root_pointer(), Vec::new());
        while !at.is_terminal() {
            let low = diagram.low_link_of(at);
            ones.extend(low.is_zero().then(|| diagram.var_of(at).to_index()));
            at = if low.is_zero() { diagram.high_link_of(at) } else { low };
        }
        (at.is_one() && self.spend(1)).then_some(ones)
    }

    /// Returns the numbers that `bits` encode in members of `set`, as ascending, half-open ranges.
    pub fn spelled(&mut self, set: Set, bits: Bits) -> Vec<(usize, usize)> {
        let set = self.forget(set, Bits { first: 0, count: bits.first });
        let diagram = &self.all[set.0];
        let mut ranges: Vec<(usize, usize)> = Vec::new();
        let mut pending: Vec<(BddPointer, usize, usize)> = vec![(diagram.root_pointer(), 0, 0)];
        while let Some((at, depth, least)) = pending.pop() {
            let width = 1 << (bits.count - depth);
            if at.is_one() || (!at.is_zero() && !bits.holds(diagram.var_of(at).to_index())) {
                match ranges.last_mut() {
                    Some((_, end)) if *end == least => *end += width,
                    _ => ranges.push((least, least + width)),
                }
            } else if !at.is_zero() {
                let decides = diagram.var_of(at).to_index() == bits.first + depth;
                let (low, high) = if decides { (diagram.low_link_of(at), diagram.high_link_of(at)) } else { (at, at) };
                pending.extend([(high, depth + 1, least + width / 2), (low, depth + 1, least)]);
            }
        }
        ranges
    }

    /// Returns the variables on which membership in `set` depends.
    pub fn support(&self, set: Set) -> impl Iterator<Item = usize> {
        self.all[set.0].support_set().into_iter().map(BddVariable::to_index)
    }
}
