//! Finds a text for each combination of globs that some text matches, by running all the globs at once.

use rustc_hash::FxHashSet;

use super::glob::{Glob, GlobToken, Span};
use super::grammar::{Grammar, Tail};

/// A node of a trie. Globs with the same start share their nodes, so that a thousand suffixes cost one star.
#[derive(Default)]
struct Node {
    /// The edges that consume one byte.
    edges: Vec<(GlobToken, usize)>,
    stars: Vec<(GlobToken, usize)>,
    /// The bytes that the node consumes without moving on, if a star leads to the node.
    repeats: Option<Span>,
    /// The positions of the globs that end at this node.
    ends: Vec<usize>,
}

pub(super) struct Automaton(Vec<Node>);

/// The nodes that a text leads to, ascending.
type State = Vec<usize>;

impl Automaton {
    pub fn new<'g>(globs: impl IntoIterator<Item = &'g Glob>) -> Self {
        let mut nodes = vec![Node::default()];
        for (position, glob) in globs.into_iter().enumerate() {
            let mut at = 0;
            for &token in &glob.0 {
                // A query is optional, so the glob also matches a text that ends before the `?`.
                nodes[at].ends.extend((token == GlobToken::Query).then_some(position));
                let repeats = if let GlobToken::Many(span) = token { Some(span) } else { None };
                let new = nodes.len();
                let edges = if repeats.is_some() { &mut nodes[at].stars } else { &mut nodes[at].edges };
                at = edges.iter().find(|edge| edge.0 == token).map_or(new, |edge| edge.1);
                if at == new {
                    edges.push((token, new));
                    nodes.push(Node { repeats, ..Node::default() });
                }
            }
            nodes[at].ends.push(position);
        }
        Self(nodes)
    }

    /// Adds the nodes behind each star, since a star may match nothing.
    fn close(&self, state: &mut State) {
        let mut next = 0;
        while let Some(&at) = state.get(next) {
            state.extend(self.0[at].stars.iter().map(|edge| edge.1));
            next += 1;
        }
        state.sort_unstable();
        state.dedup();
    }

    fn start(&self) -> State {
        let mut state = vec![0];
        self.close(&mut state);
        state
    }

    /// Sets `next` to the state that `byte` leads to.
    fn step(&self, state: &State, byte: u8, next: &mut State) {
        let takes = |token| match token {
            GlobToken::Byte(wanted) => wanted == byte,
            GlobToken::Letter(wanted) => wanted == byte.to_ascii_lowercase(),
            GlobToken::One => Span::Segment.takes(byte),
            GlobToken::Query => byte == b'?',
            GlobToken::Many(_) => false,
        };
        next.clear();
        for &at in state {
            let node = &self.0[at];
            next.extend(node.repeats.filter(|span| span.takes(byte)).map(|_| at));
            next.extend(node.edges.iter().filter(|edge| takes(edge.0)).map(|edge| edge.1));
        }
        self.close(next);
    }

    /// Sets `ended` to the globs that end in `state`.
    fn ended(&self, state: &State, ended: &mut Vec<usize>) {
        ended.clear();
        for &at in state {
            ended.extend(&self.0[at].ends);
        }
        ended.sort_unstable();
        ended.dedup();
    }

    /// Returns the positions of the globs that match `text`.
    pub fn matches(&self, text: &str) -> Vec<usize> {
        let (mut state, mut next) = (self.start(), State::new());
        for byte in text.bytes() {
            self.step(&state, byte, &mut next);
            std::mem::swap(&mut state, &mut next);
        }
        let mut ended = Vec::new();
        self.ended(&state, &mut ended);
        ended
    }

    /// Sets `choices` to one byte for each different way in which a text may continue from `state`.
    fn choices(&self, state: &State, grammar: Grammar, choices: &mut Vec<u8>) {
        choices.clear();
        for (token, _) in state.iter().flat_map(|&at| &self.0[at].edges) {
            let bytes = match *token {
                GlobToken::Byte(byte) => [byte, byte],
                GlobToken::Letter(byte) => [byte, byte.to_ascii_uppercase()],
                _ => continue,
            };
            for byte in bytes {
                if !choices.contains(&byte) {
                    choices.push(byte);
                }
            }
        }
        let named = choices.len();
        for group in grammar.alphabet() {
            let other = group.iter().find(|byte| !choices[..named].contains(byte));
            choices.extend(other);
        }
        // The bytes that no glob names go first, because they make simpler examples.
        choices.rotate_left(named);
    }

    /// Returns the shortest text of `grammar` for each combination of globs, with the positions of those globs. Returns
    /// `None` if `spend` refuses the work.
    pub fn explore(&self, grammar: Grammar, mut spend: impl FnMut(usize) -> bool) -> Option<Vec<(String, Vec<usize>)>> {
        // Each entry also holds the index of the entry that it was reached from, and the byte of that step.
        let mut queue = vec![(self.start(), Tail::Empty, 0, 0)];
        let (mut seen, mut after) = (FxHashSet::default(), (State::new(), Tail::Empty));
        let (mut found, mut known) = (Vec::new(), FxHashSet::default());
        let (mut next, mut ended, mut choices) = (0, Vec::new(), Vec::new());
        while let Some((state, tail, ..)) = queue.get_mut(next) {
            let (state, tail) = (std::mem::take(state), *tail);
            self.ended(&state, &mut ended);
            if grammar.ends(tail) && !known.contains(&ended) {
                known.insert(ended.clone());
                found.push((next, ended.clone()));
            }
            self.choices(&state, grammar, &mut choices);
            for &byte in &choices {
                let Some(tail) = grammar.step(tail, byte) else { continue };
                self.step(&state, byte, &mut after.0);
                after.1 = tail;
                if !spend(state.len() + after.0.len()) {
                    return None;
                }
                if !seen.contains(&after) {
                    seen.insert(after.clone());
                    queue.push((after.0.clone(), tail, next, byte));
                }
            }
            next += 1;
        }
        let text = |last: usize| {
            let entries = std::iter::successors(Some(last), |&at| Some(queue[at].2)).take_while(|&at| at > 0);
            let mut bytes: Vec<_> = entries.map(|at| queue[at].3).collect();
            bytes.reverse();
            String::from_utf8_lossy(&bytes).into_owned()
        };
        Some(found.into_iter().map(|(last, ended)| (text(last), ended)).collect())
    }
}
