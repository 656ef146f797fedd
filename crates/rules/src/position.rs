//! The one type of position, for games of every kind, and a move in it.

use crate::game::Game;
use crate::ruleset::Ruleset;
use crate::words::brief;
use lastmove_base::error::{Error, Result};
use lastmove_check::Int;
use lastmove_syntax::position::{Group, Part, State};
use rustc_hash::FxHashMap;
use std::cmp::Ordering;

/// A sum of parts that belong to a game. Copies and runs of heaps stay symbolic.
#[derive(Clone, Debug, PartialEq)]
pub struct Position(pub Vec<Part>);

/// One heap of each size from `low` to `high`. `None` if there is no such size.
fn run_of_heaps(low: Int, high: Int) -> Option<Part> {
    let group = match low.cmp(&high) {
        Ordering::Less => Group::Run(low, high),
        Ordering::Equal => Group::One([low].into()),
        Ordering::Greater => return None,
    };
    Some(Part {
        group,
        copies: Int::ONE,
    })
}

impl Position {
    /// The position that has only this part.
    pub fn of(state: State) -> Position {
        Position(vec![Part::one(state)])
    }

    /// The part, if there is exactly one.
    pub fn single(&self) -> Option<&State> {
        let [part] = &self.0[..] else {
            return None;
        };
        match &part.group {
            Group::One(state) if part.copies.is_one() => Some(state),
            _ => None,
        }
    }

    /// Raises each coordinate of `corner` to the largest that a heap has.
    pub fn widen(&self, corner: &mut [Int]) {
        // The first heap of a run is its largest.
        for state in self.0.iter().filter_map(|part| part.group.states().next()) {
            for (largest, coordinate) in corner.iter_mut().zip(state) {
                if *largest < coordinate {
                    *largest = coordinate;
                }
            }
        }
    }

    /// Each part once, and each heap of a run, with the index of its place.
    pub fn indexed_parts(&self) -> impl Iterator<Item = (usize, State)> {
        self.0
            .iter()
            .enumerate()
            .flat_map(|(index, part)| part.group.states().map(move |state| (index, state)))
    }

    /// Each part once, and each heap of a run.
    pub fn heaps(&self) -> impl Iterator<Item = State> {
        self.0.iter().flat_map(|part| part.group.states())
    }

    /// The parts that come an odd number of times, which decide a sum in normal play, and the others, which cancel in pairs.
    pub fn odd_and_even(&self) -> (Position, Vec<Part>) {
        let mut is_odd: FxHashMap<&Group, bool> = FxHashMap::default();
        for part in &self.0 {
            *is_odd.entry(&part.group).or_default() ^= &part.copies % 2u8 == 1;
        }
        let (odd, even) = self.0.iter().cloned().partition(|part| is_odd[&part.group]);
        (Position(odd), even)
    }

    /// The position after one copy of `heap`, which is in part `index`, has been replaced.
    pub fn replace(&self, index: usize, heap: &State, option: Vec<Part>) -> Position {
        let Part { group, copies } = &self.0[index];
        let mut parts = self.0[..index].to_vec();
        if !copies.is_one() {
            parts.push(Part {
                group: group.clone(),
                copies: copies - 1,
            });
        }
        match group {
            Group::One(_) => parts.extend(option),
            Group::Run(low, high) => {
                parts.extend(run_of_heaps(low.clone(), &heap[0] - 1));
                parts.extend(option);
                parts.extend(run_of_heaps(&heap[0] + 1, high.clone()));
            }
        }
        parts.extend_from_slice(&self.0[index + 1..]);
        Position(parts)
    }

    /// As the user would type it, given the text of one part.
    pub fn text(&self, state_text: impl Fn(&[Int]) -> String) -> String {
        sum_text(self.0.iter(), state_text)
    }
}

/// The sum of these parts as the user would type it, given the text of one part.
fn sum_text<'p>(
    parts: impl Iterator<Item = &'p Part> + Clone,
    state_text: impl Fn(&[Int]) -> String,
) -> String {
    let part_text = |Part { group, copies }: &Part| {
        let once = match group {
            Group::One(state) => state_text(state),
            Group::Run(low, high) => format!("{low}..{high}"),
        };
        if copies.is_one() {
            once
        } else {
            format!("[{once}] * {copies}")
        }
    };
    if let [only] = Vec::from_iter(parts.clone().take(2))[..]
        && (matches!(only.group, Group::One(_)) || !only.copies.is_one())
    {
        return part_text(only);
    }
    let mut text = String::from("[");
    for (index, part) in parts.enumerate() {
        if index > 0 {
            text += ", ";
        }
        text += &part_text(part);
    }
    text + "]"
}

/// A move in a sum. It is kept apart from the position after it, which may be long.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// The index of the part that it is made in.
    pub part: usize,
    /// That part or, in a run, one of its heaps.
    pub from: State,
    /// What takes its place.
    pub left: Vec<Part>,
    pub score: i64,
}

impl Change {
    /// A move that scores nothing.
    pub fn new(part: usize, from: State, left: Vec<Part>) -> Change {
        Change {
            part,
            from,
            left,
            score: 0,
        }
    }

    /// How many stones it takes, in a game on heaps.
    pub fn amount(&self, game: &Game) -> Int {
        game.piles(&self.from).iter().sum::<Int>() - game.stones(&self.left)
    }

    /// The position after this move of the game's first player, unless the referee vetoes it. Each move that is shown to
    /// the user comes through here. `parameters` has the values of the open ones.
    pub fn made(
        &self,
        rules: &dyn Ruleset,
        position: &Position,
        parameters: &[Int],
    ) -> Result<Position> {
        if rules.allows(&self.from, rules.first, &self.left, parameters) == Some(false) {
            let from = brief(&rules.state_text(&self.from));
            let to = brief(&rules.text(&Position(self.left.clone())));
            return Err(Error::undecided(format!(
                "the rules as written have no move from {from} to {to}; this is a fault in lastmove"
            )));
        }
        Ok(position.replace(self.part, &self.from, self.left.clone()))
    }

    /// The text of the position that [`Change::made`] gives, without a copy of the other parts.
    pub fn text_after(&self, rules: &dyn Ruleset, position: &Position) -> Result<String> {
        let (before, after) = (&position.0[..self.part], &position.0[self.part + 1..]);
        let alone = Position(vec![position.0[self.part].clone()]);
        let in_that = Change {
            part: 0,
            ..self.clone()
        };
        let left = in_that.made(rules, &alone, &[])?;
        let parts = before.iter().chain(&left.0).chain(after);
        Ok(sum_text(parts, |state| rules.state_text(state)))
    }
}
