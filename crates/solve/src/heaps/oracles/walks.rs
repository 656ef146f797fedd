//! Counts and lists what an automaton accepts.
//!
//! The automaton reads several numbers side by side, each on a *track*, from the highest place down. A *letter* holds one
//! digit of each. To count the tuples between two ends, the automaton is unrolled into a graph with a layer for each
//! place. A node remembers which numbers have so far had the very digits of an end, as only those can still pass it.
//! Each tuple is then one walk through the graph, and the walks are counted layer by layer.

use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Dfa, Digits, Int};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// The walks through an automaton in which the first few numbers lie between two ends.
pub struct Walks {
    /// For each place, the steps from its nodes to those of the next.
    steps: Vec<Vec<Step>>,
    /// For each node after the last place.
    accepted: Vec<bool>,
}

/// An edge of the graph. Nodes are numbered within their layers.
struct Step {
    from: usize,
    to: usize,
    letter: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Node {
    state: u32,
    /// Two bits for each bounded number: whether it still agrees with the low end, and whether with the high end.
    agreements: u32,
}

const AGREES_WITH_LOW: u32 = 1;
const AGREES_WITH_HIGH: u32 = 2;

/// What the ends demand at one place.
struct EndDigits {
    /// How many tracks, from the first, must lie between the ends.
    bounded: usize,
    low: usize,
    high: usize,
}

impl EndDigits {
    /// The [`Node::agreements`] after a letter. `None` if the letter takes a number past an end.
    fn agreements_after(&self, set: &Dfa, before: u32, letter: usize) -> Option<u32> {
        let mut after = 0;
        for track in 0..self.bounded {
            let digit = set.digit(letter, track);
            let shift = 2 * track;
            let on_low = (before >> shift) & AGREES_WITH_LOW != 0;
            let on_high = (before >> shift) & AGREES_WITH_HIGH != 0;
            if (on_low && digit < self.low) || (on_high && digit > self.high) {
                return None;
            }
            if on_low && digit == self.low {
                after |= AGREES_WITH_LOW << shift;
            }
            if on_high && digit == self.high {
                after |= AGREES_WITH_HIGH << shift;
            }
        }
        Some(after)
    }
}

/// The steps from the nodes of one place, and the nodes that they reach. No step leads to the state `dead`.
fn next_layer(
    set: &Dfa,
    dead: Option<u32>,
    nodes: &[Node],
    ends: &EndDigits,
) -> (Vec<Step>, Vec<Node>) {
    let mut steps = Vec::new();
    let mut reached = Vec::new();
    let mut indices = FxHashMap::default();
    for (from, node) in nodes.iter().enumerate() {
        for (letter, &state) in set.row(node.state).iter().enumerate() {
            if Some(state) == dead {
                continue;
            }
            let Some(agreements) = ends.agreements_after(set, node.agreements, letter) else {
                continue;
            };
            let next = Node { state, agreements };
            let to = *indices.entry(next).or_insert(reached.len());
            if to == reached.len() {
                reached.push(next);
            }
            steps.push(Step { from, to, letter });
        }
    }
    (steps, reached)
}

/// For each node that an edge `(from, to)` leads to, the sum of the weights at the starts of such edges.
fn carry_weights<T: Clone + Default>(
    edges: impl Iterator<Item = (usize, usize)>,
    weights: &[T],
    add: fn(&mut T, &T),
) -> Vec<T> {
    let mut sums = Vec::new();
    for (from, to) in edges {
        sums.resize(sums.len().max(to + 1), T::default());
        if let Some(weight) = weights.get(from) {
            add(&mut sums[to], weight);
        }
    }
    sums
}

impl Walks {
    /// The walks in which the first `bounded` numbers lie from `first` to `last`.
    pub fn new(
        set: &Dfa,
        digits: Digits,
        bounded: usize,
        first: &Int,
        last: &Int,
        pace: &Pace,
    ) -> Result<Walks> {
        let low = [digits.write(first)];
        let high = [digits.write(last)];
        let mut length = high[0].len();
        if set.tracks().len() > bounded {
            // A number that the others determine is longer than they by less than the number of states.
            length += set.states();
        }
        let dead = set.dead();
        let mut nodes = vec![Node {
            state: 0,
            agreements: (1u32 << (2 * bounded)) - 1,
        }];
        let mut steps = Vec::new();
        let mut bytes = 0;
        for place in 0..length {
            pace.tick((nodes.len() * set.letters()) as u64)?;
            pace.fit(bytes as u128)?;
            let ends = EndDigits {
                bounded,
                low: set.letter(&low, place, length),
                high: set.letter(&high, place, length),
            };
            let (layer, reached) = next_layer(set, dead, &nodes, &ends);
            bytes += size_of_val(&layer[..]);
            steps.push(layer);
            nodes = reached;
        }
        let accepted = nodes
            .iter()
            .map(|node| set.accepts_in(node.state))
            .collect();
        Ok(Walks { steps, accepted })
    }

    /// How many walks are accepted.
    pub fn count(&self) -> Int {
        let mut counts = vec![Int::ONE];
        for layer in &self.steps {
            let edges = layer.iter().map(|step| (step.from, step.to));
            counts = carry_weights(edges, &counts, |sum, more| *sum += more);
        }
        let mut total = Int::ZERO;
        for (count, &is_accepted) in counts.into_iter().zip(&self.accepted) {
            if is_accepted {
                total += count;
            }
        }
        total
    }

    /// The binary digits of the XOR, over all accepted walks, of the number on the second of two binary tracks.
    ///
    /// A digit of that is the parity of the walks with a 1 at its place. An odd number of walks use a step exactly when
    /// an odd number lead to it, and an odd number lead on from it to acceptance.
    pub fn xor(&self) -> Vec<u8> {
        let add_parity: fn(&mut bool, &bool) = |is_odd, more| *is_odd ^= more;
        let mut odd_before = vec![vec![true]];
        for (place, layer) in self.steps.iter().enumerate() {
            let edges = layer.iter().map(|step| (step.from, step.to));
            odd_before.push(carry_weights(edges, &odd_before[place], add_parity));
        }
        let mut odd_after = self.accepted.clone();
        let mut bits = Vec::new();
        for (place, layer) in self.steps.iter().enumerate().rev() {
            let mut bit = 0;
            for step in layer {
                let has_one = step.letter >= 2;
                if has_one && odd_before[place][step.from] && odd_after.get(step.to) == Some(&true)
                {
                    bit ^= 1;
                }
            }
            bits.push(bit);
            let edges_back = layer.iter().map(|step| (step.to, step.from));
            odd_after = carry_weights(edges_back, &odd_after, add_parity);
        }
        bits.reverse();
        bits
    }
}

/// An automaton whose first few tracks have given digits, padded to `length` places.
struct PartlyGiven<'a> {
    set: &'a Dfa,
    given: &'a [Vec<u8>],
    length: usize,
    /// Letters that differ by a multiple of this have the same digits on the given tracks.
    stride: usize,
}

impl PartlyGiven<'_> {
    /// The letters that have the given digits at a place, in ascending order.
    fn letters(&self, place: usize) -> impl Iterator<Item = usize> + use<> {
        let least = self.set.letter(self.given, place, self.length);
        (least..self.set.letters()).step_by(self.stride)
    }

    /// Whether a letter leads from a state to one of `targets`, which are sorted.
    fn leads_into(&self, state: u32, letter: usize, targets: &[u32]) -> bool {
        targets.binary_search(&self.set.row(state)[letter]).is_ok()
    }

    /// For each place and for the end, the sorted states that lie on an accepted walk there.
    fn live_states(&self) -> Vec<Vec<u32>> {
        // First the states that can be reached at each place, then only those from which the end is accepted.
        let dead = self.set.dead();
        let mut live = vec![vec![0]];
        for place in 0..self.length {
            let reached: BTreeSet<u32> = live[place]
                .iter()
                .flat_map(|&state| {
                    self.letters(place)
                        .map(move |letter| self.set.row(state)[letter])
                })
                .filter(|&state| Some(state) != dead)
                .collect();
            live.push(Vec::from_iter(reached));
        }
        live[self.length].retain(|&state| self.set.accepts_in(state));
        for place in (0..self.length).rev() {
            let (so_far, later) = live.split_at_mut(place + 1);
            so_far[place].retain(|&state| {
                self.letters(place)
                    .any(|letter| self.leads_into(state, letter, &later[0]))
            });
        }
        live
    }

    /// The digits that a walk, of states and the letters read in them, has on each track that is not given.
    fn other_numbers(&self, walk: &[(u32, usize)]) -> Vec<Vec<u8>> {
        let digits_on = |track| {
            walk.iter()
                .map(|&(_, letter)| self.set.digit(letter, track) as u8)
                .collect()
        };
        (self.given.len()..self.set.tracks().len())
            .map(digits_on)
            .collect()
    }
}

/// Hands `receive` each way to complete the digits of the first few tracks to an accepted tuple, until it returns
/// false. The other numbers are at most `longer` digits longer. Smaller letters come first.
pub fn complete(
    set: &Dfa,
    radix: usize,
    given: &[Vec<u8>],
    longer: usize,
    receive: &mut dyn FnMut(Vec<Vec<u8>>) -> bool,
) {
    let length = given.iter().map(Vec::len).max().unwrap_or(0) + longer;
    let automaton = PartlyGiven {
        set,
        given,
        length,
        stride: radix.pow(given.len() as u32),
    };
    let live = automaton.live_states();
    if live[0].is_empty() {
        return;
    }
    // A depth-first search, which meets no dead end because it keeps to live states.
    let mut walk: Vec<(u32, usize)> = Vec::new();
    let mut state = 0;
    let mut least_letter = 0;
    loop {
        let place = walk.len();
        if place == length {
            if !receive(automaton.other_numbers(&walk)) {
                return;
            }
        } else if let Some(letter) = automaton.letters(place).find(|&letter| {
            letter >= least_letter && automaton.leads_into(state, letter, &live[place + 1])
        }) {
            walk.push((state, letter));
            state = set.row(state)[letter];
            least_letter = 0;
            continue;
        }
        let Some((earlier_state, letter)) = walk.pop() else {
            return;
        };
        state = earlier_state;
        least_letter = letter + 1;
    }
}
